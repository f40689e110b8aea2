//! The packets that open a link.

use crate::codec::{Decode, Encode, Format};

/// Every version must answer a greeting of another with its own bare header, and never answer that.
pub(super) const WIRE: Format = Format { name: "packet", magic: *b"INSW", version: 1 };

/// One end of a link. A higher one replaces a lower.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
pub(super) struct Side {
    pub incarnation: u64,
    pub serial: u32,
}

#[derive(Encode, Decode)]
pub(super) enum Greeting {
    Open {
        room: u64,
        mine: Side,
        yours: Option<Side>,
        is_reply: bool,
    },
    NoSuchRoom,
    /// From a newer run of the receiver itself.
    Succeeds {
        room: u64,
        incarnation: u64,
    },
}

impl Greeting {
    pub fn to_packet(&self) -> Vec<u8> {
        WIRE.packet(self)
    }
}
