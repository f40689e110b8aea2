//! The ways that packets travel: in memory, by encrypted UDP, by Steam or by the game's own means.

mod custom;
mod memory;
mod steam;

pub use custom::{Custom, Mailbox};
#[cfg(test)]
pub use memory::Memory;
pub use memory::{Conditions, MemoryNetwork};
pub(crate) use steam::{Lobby, Poster, Relay};
pub use steam::{Search, Steam, SteamRunBy};

#[cfg(feature = "udp")]
mod beat;
#[cfg(feature = "udp")]
mod connection;
#[cfg(feature = "udp")]
mod gate;
#[cfg(feature = "udp")]
mod key_file;
#[cfg(feature = "udp")]
mod socket;
#[cfg(all(test, feature = "udp"))]
mod tests;
#[cfg(feature = "udp")]
mod tls;
#[cfg(feature = "udp")]
mod udp;

#[cfg(feature = "udp")]
pub use {
    beat::{Beat, TICK},
    gate::{Admission, network_of},
    key_file::keep_secret,
    socket::unpack,
    udp::{Udp, random_u64},
};

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Queues of packets stay usable whatever panicked while holding them.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
