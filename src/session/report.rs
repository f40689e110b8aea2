//! What a session tells its game apart from the turns: local news and figures.

use std::sync::Arc;
use std::time::Duration;

use crate::codec::{Decode, Encode};
use crate::error::Error;
use crate::turn::{Ending, MemberId, Role};

/// News for this peer alone. Nothing here may reach the simulation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// The host let this peer in, or back in.
    Admitted {
        member: MemberId,
    },
    /// The ticket has changed and should be saved again.
    TicketChanged,
    /// No host is heard. The session keeps looking for it, or for a successor.
    HostLost,
    /// Turns flow again, from the same host or a new one.
    HostFound {
        host: MemberId,
    },
    /// This peer's simulation is not gaining on the match, so the AI keeps its seat.
    TooSlow,
    /// Turns that were given out as settled are no longer part of the match.
    Rewound,
    /// The answer to a fetch; `None` if the host has no such file.
    Fetched {
        hash: u64,
        bytes: Option<Arc<[u8]>>,
    },
    /// An ally's ping or line of team chat.
    Whisper {
        seat: u8,
        bytes: Vec<u8>,
    },
    /// An order that an ally has given and that is not sealed yet. It may be missed.
    AllyOrder {
        seat: u8,
        bytes: Vec<u8>,
    },
    Desync(Box<Desync>),
    /// The match's end is settled, and this peer's simulation has reached it.
    Ended(Ending),
    /// The session is over: after a leave, or with the cause. Turns in hand can still be run.
    Closed(Option<Error>),
}

/// Two simulations of one match disagreed.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Desync {
    /// The peer that differs from `witness`.
    pub odd: MemberId,
    pub witness: MemberId,
    /// Whether a majority sides with the witness. If not, blame cannot be told.
    pub blamed: bool,
    /// Whether the odd peer is reloaded and the match goes on.
    pub repaired: bool,
    /// The first tick, counted from the match's start, after which their hashes differed.
    pub first_tick: u32,
    /// Which sections of the hash differed then.
    pub sections: Vec<u8>,
    /// Given to the two peers and the host.
    pub evidence: Option<Evidence>,
}

/// Both states, saved after the same turn, about a second after they parted.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Evidence {
    pub turn: u32,
    pub odd: Vec<u8>,
    pub witness: Vec<u8>,
}

/// How this peer stands with its room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// Not yet admitted.
    Connecting,
    /// Waiting for a snapshot.
    Fetching,
    /// Running turns faster than the match, to reach it.
    CatchingUp,
    /// Running turns as they come.
    Live,
    /// No host is heard.
    Interrupted,
    /// Over, after a leave or an error.
    Closed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub enum Phase {
    Room,
    Loading,
    Playing,
}

/// Where this peer's simulation stands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Playhead {
    /// The last turn given out.
    pub turn: u32,
    /// Turns in hand and not yet given out.
    pub waiting: u32,
    /// How long ago the first of them fell due; zero while the jitter buffer holds it back.
    pub overdue: Duration,
    /// How much of the time between that turn and the next has passed, from 0 to 1.
    pub fraction: f32,
    /// The jitter buffer's depth.
    pub buffer: Duration,
}

/// One member, for the interface. The figures are of its link to the host.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PeerInfo {
    /// Its number in the room.
    pub member: MemberId,
    /// As its person gave it.
    pub name: String,
    /// Whether it plays, watches or serves.
    pub role: Role,
    /// Its seat in the running match.
    pub seat: Option<u8>,
    /// Whether it seals the turns.
    pub is_host: bool,
    /// Whether the host hears it.
    pub connected: bool,
    /// Whether this peer has a working link of its own to it.
    pub direct: bool,
    /// The round trip.
    pub ping_ms: u16,
    /// How many of its recent packets the host missed.
    pub loss_percent: u8,
    /// How many turns its simulation is behind the host's clock.
    pub lag_turns: u32,
    /// What is left of its pause budget.
    pub pause_left: Duration,
}

/// What this peer has sent and received, without the transport's own headers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// To all peers.
    pub packets_sent: u64,
    /// In those packets.
    pub bytes_sent: u64,
    /// From all peers.
    pub packets_received: u64,
    /// In those packets.
    pub bytes_received: u64,
}
