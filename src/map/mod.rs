//! Maps: validated, immutable terrain with starts, lanes, regions, waves and placed things.

mod bytes;
mod file;
mod generate;
mod model;
mod moving_ai;
mod plan;
mod preview;
#[cfg(test)]
mod tests;
mod text;
mod validate;
mod writer;

pub use file::MapUpgrade;
pub(crate) use generate::{MAX_LANES, MIN_SIZE};
pub use model::Map;
pub(crate) use model::{Domain, Lane, Region, Start, Terrain, Thing, Wave};
pub use moving_ai::RouteQuery;
pub(crate) use plan::{MAX_RECIPE_BYTES, Plan, Scatter, Site, Style, could_be_recipe};
pub(crate) use validate::{MAX_HEIGHT, MAX_LIST, MAX_SIDE, MAX_THINGS, check_sides};
