//! The session's sizes and deadlines.

use std::time::Duration;

/// Microseconds on this peer's own clock.
pub(crate) type Time = u64;
pub(crate) const MS: Time = 1_000;
pub(crate) const SECOND: Time = 1_000_000;

pub(crate) const fn time_of(duration: Duration) -> Time {
    duration.as_micros() as Time
}

pub(super) const MAX_SEATS: usize = crate::owner::MAX_PLAYERS;
pub(super) const MAX_SPECTATORS: u32 = 64;
pub(crate) const MAX_NAME_BYTES: usize = 64;
pub(crate) const MAX_PROFILE_BYTES: usize = 4 << 10;
/// An order, or a word to the room.
pub(crate) const MAX_ORDER_BYTES: usize = 64 << 10;
/// A whisper or a result.
pub(super) const MAX_NOTE_BYTES: usize = 1 << 10;
/// A simulation's state at its limit, and the room that travels with it.
pub(crate) const MAX_SNAPSHOT_BYTES: usize = (256 + 16) << 20;
/// A packed snapshot or a file that passes through a server.
pub(super) const MAX_SERVED_BYTES: usize = 16 << 20;
pub(super) const MAX_SECTIONS: usize = 256;
/// What one member may have sent that is not yet sealed.
pub(super) const MAX_PENDING_BYTES: usize = 512 << 10;
pub(super) const MAX_PENDING_REQUESTS: usize = 4096;
pub(super) const MAX_REPAIRS: u8 = 3;

/// A guest that hears no turn for this long looks for a host.
pub(super) const HOST_SILENCE: Time = 1_500 * MS;
/// A guest that is silent for this long loses its seat to the AI, and no longer backs the host.
pub(super) const GUEST_SILENCE: Time = 2 * SECOND;
/// A member with no seat to keep is removed after this much silence.
pub(super) const MEMBER_SILENCE: Time = 10 * SECOND;
/// The longest gap between words on a host link.
pub(super) const HEARTBEAT: Time = 200 * MS;
pub(super) const JOIN_PATIENCE: Time = 20 * SECOND;
/// A simulation this far behind counts as dropped.
pub(super) const MAX_LAG: Time = 30 * SECOND;
