//! Arithmetic that gives the same bits everywhere: fixed point, vectors, angles, tiles and dice.

mod angle;
mod dice;
mod fx;
#[cfg(test)]
mod tests;
mod tile;
mod vector;

pub(crate) use angle::Angle;
pub(crate) use dice::{Dice, DiceKey, DiceState};
pub use fx::Fx;
pub(crate) use tile::{Rect, Tile};
pub use vector::Vec2;
