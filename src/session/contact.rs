//! Who a peer is, where it is, and the transport that carries packets there.

use std::time::Duration;

use crate::codec::{Decode, Encode};
use crate::error::Error;

/// The largest packet that a session sends. It fits one QUIC datagram on any path.
pub const MAX_PACKET: usize = 1150;

/// A peer's lasting identity, which its transport vouches for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
pub struct PeerKey(pub [u8; 32]);

/// Where a peer can be reached. Only its transport can read it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
pub struct Address(pub [u8; 18]);

/// Invites and tickets store it, and an [`Identity`], so neither can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
pub struct Contact {
    pub key: PeerKey,
    pub address: Address,
}

/// A peer's contact, and what its transport needs to prove that key again after a restart.
#[derive(Clone, PartialEq, Eq, Encode, Decode)]
pub struct Identity {
    pub contact: Contact,
    pub secret: [u8; 32],
}

pub enum Incoming {
    Packet {
        from: Contact,
        bytes: Vec<u8>,
    },
    /// Whoever is at the address that was dialled for `key` is not that peer.
    #[cfg_attr(not(feature = "udp"), allow(dead_code, reason = "only UDP dials addresses"))]
    Refused {
        key: PeerKey,
        error: Error,
    },
}

/// Carries packets between authenticated peers. It may lose, repeat and reorder them, but must not
/// alter one or mistake its sender. No call blocks.
pub trait Transport: Send {
    fn identity(&self) -> Identity;

    fn receive(&mut self, now: Duration) -> Option<Incoming>;

    /// Sends at most [`MAX_PACKET`] bytes, connecting first if need be.
    fn send(&mut self, now: Duration, to: &Contact, packet: &[u8]);

    /// Ends a round of receiving and sending.
    fn flush(&mut self, _now: Duration) {}
}

impl Contact {
    /// The contact of a peer on a transport that knows its peers by number.
    pub fn numbered(id: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&id.to_le_bytes());
        Self { key: PeerKey(key), address: Address::default() }
    }

    /// Undoes [`Contact::numbered`].
    pub fn number(&self) -> u64 {
        u64::from_le_bytes(std::array::from_fn(|index| self.key.0[index]))
    }
}
