//! The requests that drive a simulation, in live play and catching up alike.

use super::Turn;

/// What the simulation must do next. `Save`, `Load` and `Hash` wait for their [`Answer`], which
/// may come in a later frame; the others count as done when the next step is polled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// Take the entries in order, then run a tick if the turn ticks.
    Advance(Turn),
    /// Write out the whole state.
    Save,
    /// Replace the whole state with one that was saved after `turn`.
    Load { turn: u32, snapshot: Vec<u8> },
    /// Hash the whole state.
    Hash,
    /// Go back to the state before turn 1.
    Reset,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Saved(Vec<u8>),
    Loaded,
    /// The snapshot could not be read, and another is wanted.
    LoadFailed,
    /// One hash for each section of the state (at most 256), so that a mismatch can be located.
    Hashed(Vec<u64>),
}
