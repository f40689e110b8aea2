//! The town square, where players wait and meet.
//!
//! Lockstep does not suit strangers who come and go, so the server walks everyone and streams the
//! result. Both ends move a player along a straight course by the same integer steps, and only a
//! change of course is sent. Time and packets are arguments, except in [`Visitor`].

#[cfg(any(test, fuzzing))]
pub(crate) mod fuzz;
mod guest;
mod picture;
mod rates;
#[cfg(test)]
mod tests;
mod town;
mod visit;
mod visitor;
mod walking;
mod wire;

pub use picture::{SquareEvent, SquarePlayer};
pub(crate) use town::Square;
pub use visitor::{Visitor, VisitorConfig};

use crate::session::{SECOND, Time};
use crate::transport::TICK;

/// The longest that either end says nothing.
const KEEP_ALIVE: Time = SECOND;
/// How long the server waits for a silent visitor.
const PATIENCE: Time = 10 * SECOND;
const MAX_VISITORS: usize = 1024;
/// Ids go round twice as many as can be present, so that one is seldom reused soon.
const LAST_ID: u16 = 2 * MAX_VISITORS as u16;
