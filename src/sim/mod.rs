//! The simulation: a deterministic state machine that knows nothing of networks or files.
//!
//! `state` is what a snapshot holds. `derived` is rebuilt from it and never changes a result.
//! `orders` is the only way in for players and the AI, and `systems` is what a tick does.

mod ai;
mod battle;
mod derived;
mod diplomacy;
pub(crate) mod draw;
mod events;
pub(crate) mod figures;
mod opening;
mod orders;
mod rule_step;
mod setup;
mod state;
mod systems;
#[cfg(test)]
pub(crate) mod tests;
mod views;
mod workers;
mod world;

pub use ai::Autoplay;
pub use battle::Battle;
pub(crate) use events::{Event, EventKind};
pub use orders::{Command, Order, Refusal};
pub(crate) use rule_step::RuleStep;
pub use setup::{Control, SeatSetup, Setup};
pub(crate) use state::{Difference, Job, MAX_SNAPSHOT_BYTES, SeatChange, first_difference};
pub(crate) use state::{MAX_UNITS, Presence, Seat, UNIT_SLOTS};
pub use state::{Outcome, UnitId};
pub(crate) use views::{Activity, Fog, Unit, Viewer};
pub(crate) use workers::check_threads;
pub use world::World;
