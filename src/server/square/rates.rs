//! How much one identity may send. It outlasts a visit, so that leaving buys nothing.

use super::PATIENCE;
use super::wire::CHAT_BURST;
use crate::error::{Result, ensure};
use crate::session::{Rate, SECOND, Time};

/// Lines that were said in good time arrive together after an outage.
const LONGEST_BURST: Time = CHAT_BURST * SECOND + PATIENCE;
/// What a packet counts for at least, which limits their number too.
const LEAST_PACKET: usize = 64;

pub(super) struct Rates {
    bytes: Rate,
    lines: Rate,
    entries: Rate,
    /// When the last packet came.
    now: Time,
}

impl Default for Rates {
    fn default() -> Self {
        Self {
            bytes: Rate::new(32 << 10, 2 * SECOND),
            lines: Rate::new(1, LONGEST_BURST),
            entries: Rate::new(1, 3 * SECOND),
            now: 0,
        }
    }
}

impl Rates {
    /// Comes before anything in the packet is paid for.
    pub fn pay_for_packet(&mut self, now: Time, packet: &[u8]) -> Result<()> {
        self.now = now;
        let is_allowed = self.bytes.take(self.now, packet.len().max(LEAST_PACKET));
        ensure!(is_allowed, LimitExceeded, "it was sent a flood");
        Ok(())
    }

    pub fn pay_for_line(&mut self) -> Result<()> {
        ensure!(self.lines.take(self.now, 1), LimitExceeded, "it was sent too much chat");
        Ok(())
    }

    pub fn may_enter(&mut self) -> bool {
        self.entries.take(self.now, 1)
    }

    pub fn is_paid_off(&self, now: Time) -> bool {
        now > self.now + LONGEST_BURST
    }
}
