//! What a sealed turn holds, and the polled steps that drive any simulation from turns.
//!
//! A room's log is one run of turns, sealed at a steady rate from the moment it opens:
//!
//! ```text
//! Joined Owner Room ... | Start ... | Begin, ticking turns ... End | Room ... | Start ...
//!          room            loading            playing                  room      a rematch
//! ```

mod input;
mod step;

pub use input::{Input, SeatEvent};
pub use step::{Answer, Step};

use crate::codec::{Decode, Encode};

/// A peer's number in a room, below 128. It lasts through drops and rejoins, and is given to
/// somebody else only after that member left.
pub type MemberId = u8;

/// Everything that happens at one point of the log, the same for every peer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Turn {
    /// Counts from 1, through rooms, pauses and rematches.
    pub number: u32,
    /// Whether the simulation runs one tick after taking the entries. It does from
    /// [`Entry::Begin`] until [`Entry::End`], except while paused.
    pub ticks: bool,
    pub entries: Vec<Entry>,
}

/// One sealed fact. The order of the variants is part of the wire format; no file holds one.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub enum Entry {
    /// An order, which may come in a turn that does not tick and then waits for the next tick.
    Order {
        seat: u8,
        bytes: Vec<u8>,
    },
    /// A seat changes hands or leaves the game.
    Seat {
        seat: u8,
        change: SeatEvent,
    },
    /// A member's word to the room: a pick, a line of chat. Only the room can read it.
    Room {
        member: MemberId,
        bytes: Vec<u8>,
    },
    /// `profile` is the game's own blob for this person.
    Joined {
        member: MemberId,
        role: Role,
        name: String,
        profile: Vec<u8>,
    },
    Left {
        member: MemberId,
        why: Departure,
    },
    /// `member` runs the room from here on: the host, or a person when a server is the host.
    Owner {
        member: MemberId,
    },
    /// A match is set, and its people load it.
    Start(Lineup),
    /// Loading is over.
    Begin,
    Paused(Pause),
    Resumed,
    /// Ticks now come at this percentage of their usual rate.
    Speed {
        percent: u16,
    },
    /// A vote, or its withdrawal. One that passes is followed by [`SeatEvent::Surrendered`].
    SurrenderVote {
        seat: u8,
        yes: bool,
    },
    /// The match is over, and everybody is back in the room.
    End(Ending),
    /// The session's own bookkeeping. Simulations skip it and recordings leave it out.
    Session(Vec<u8>),
}

/// What a member is in the room for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
#[non_exhaustive]
pub enum Role {
    /// May take a seat.
    Player,
    /// Only watches.
    Spectator,
    /// Seals turns, but has no seat, vote or simulation.
    Server,
}

/// Why a member is no longer in the room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
#[non_exhaustive]
pub enum Departure {
    /// It asked to leave.
    Quit,
    /// The room's owner removed it.
    Kicked,
    /// Silent for too long, with no seat to keep.
    TimedOut,
    /// Broke the protocol or its limits.
    Misbehaved,
    /// Could not be brought back in step.
    OutOfSync,
}

/// Who sits where in a match.
#[derive(Clone, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub struct Lineup {
    pub seats: Vec<LineupSeat>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub struct LineupSeat {
    /// `None` is an AI.
    pub member: Option<MemberId>,
    pub team: u8,
}

/// Why ticks have stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
#[expect(missing_docs, reason = "each variant's comment covers its field")]
#[non_exhaustive]
pub enum Pause {
    /// The seat asked, and spends its pause budget.
    Asked { seat: u8 },
    /// A duellist dropped, and spends its countdown.
    Absent { seat: u8 },
}

#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Ending {
    pub standing: Standing,
    /// What the simulations reported; empty after a desync.
    pub result: Vec<u8>,
}

/// How far a result can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
#[non_exhaustive]
pub enum Standing {
    /// More than half of the match's people reported it.
    Confirmed,
    /// Those still present reported it.
    Claimed,
    /// The simulations disagreed and the match was stopped.
    Desynced,
}
