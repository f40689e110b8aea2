//! The one way to limit how often something may be done.

use super::limits::{SECOND, Time};

/// So many a second, of which `burst`'s worth can be saved up.
#[derive(Clone, Copy)]
pub struct Rate {
    a_second: u32,
    burst: Time,
    /// When all that was taken will have been paid off.
    paid_at: Time,
}

impl Rate {
    pub const fn new(a_second: u32, burst: Time) -> Self {
        Self { a_second, burst, paid_at: 0 }
    }

    /// Takes `count`, if there are that many.
    pub fn take(&mut self, now: Time, count: usize) -> bool {
        let paid_at = self.paid_at.max(now) + count as Time * SECOND / Time::from(self.a_second);
        let is_allowed = paid_at <= now + self.burst;
        if is_allowed {
            self.paid_at = paid_at;
        }
        is_allowed
    }
}
