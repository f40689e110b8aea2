//! The steady tick by which handshakes are counted and a server works.

use crate::session::{MS, Time};

pub const TICK: Time = 50 * MS;

#[derive(Default)]
pub struct Beat {
    tick: Time,
}

impl Beat {
    /// How many ticks have begun since the last call.
    pub fn advance(&mut self, now: Time) -> u32 {
        (now / TICK).saturating_sub(std::mem::replace(&mut self.tick, now / TICK)) as u32
    }
}
