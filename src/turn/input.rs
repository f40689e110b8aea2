//! What a tick takes. Replays and saves store these, so both enums gain variants only at the end.

use super::Entry;
use crate::codec::{Decode, Encode};

/// Something that a tick takes.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Input {
    /// The seat gave this order. Any client can send any bytes, so the simulation validates it.
    Order { seat: u8, bytes: Vec<u8> },
    /// The seat changed hands, or is out.
    Seat { seat: u8, change: SeatEvent },
}

/// What became of a seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
#[non_exhaustive]
pub enum SeatEvent {
    /// Its person dropped, and may come back.
    LentToAi,
    /// Its person has it back.
    Returned,
    /// Its person is gone for good.
    Left,
    /// By vote or by forfeit.
    Surrendered,
    /// A game's own simulation reported that the seat is out.
    Eliminated,
}

impl Entry {
    /// `None` for an entry that no tick takes.
    pub fn into_input(self) -> Option<Input> {
        match self {
            Self::Order { seat, bytes } => Some(Input::Order { seat, bytes }),
            Self::Seat { seat, change } => Some(Input::Seat { seat, change }),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::SeatEvent::*;
    use super::*;
    use crate::codec::encode;

    #[test]
    fn the_stored_numbers_are_pinned() {
        assert_eq!(encode(&Input::Order { seat: 7, bytes: vec![9] }), [0, 7, 1, 9]);
        for (number, change) in (0..).zip([LentToAi, Returned, Left, Surrendered, Eliminated]) {
            assert_eq!(encode(&Input::Seat { seat: 7, change }), [1, 7, number]);
        }
    }
}
