//! What all peers share beside the simulation. It changes only by sealed entries, and is saved and
//! hashed with the simulation.

use super::listing::Notice;
use super::{GameResult, SeatState, Settings};
use crate::codec::{self, Decode, Encode, Format, record};
use crate::error::{Result, ensure};
use crate::owner::MAX_PLAYERS;
use crate::room::{Phase, Request, Room};
use crate::sim::MAX_SNAPSHOT_BYTES;
use crate::turn::{Input, Pause, SeatEvent};

const STATE: Format = Format { name: "match state", magic: *b"ISMS", version: 1 };
/// Memory that a decoded table or word may claim.
pub(super) const TABLE_LIMIT: usize = 16 << 20;
// The session carries both, and its layer cannot name either.
const _: () = assert!(MAX_SNAPSHOT_BYTES + TABLE_LIMIT == crate::session::MAX_SNAPSHOT_BYTES);
pub(crate) const MAX_MATCH_DATA_BYTES: usize = 16 << 10;

#[derive(Clone, Debug, Default, Encode, Decode)]
pub(super) struct Table {
    /// `None` until the room is open.
    pub charter: Option<Charter>,
    pub room: Room,
    pub game: Option<Progress>,
    pub result: Option<GameResult>,
}

/// What the room's creator fixed for good. Large things are named by the hash of their bytes.
#[derive(Clone, Debug, Encode, Decode)]
pub(super) struct Charter {
    /// `None` for a game's own simulation.
    pub rules: Option<u64>,
    /// The hash of what the rules mean: a guest whose own have it fetches none.
    pub rules_hash: Option<u64>,
    pub map: Option<u64>,
    /// The [`Resumption`] that the first game starts from.
    pub resumption: Option<u64>,
    pub tick_micros: u32,
    pub tick_limit: Option<u32>,
    pub data: Vec<u8>,
    /// `None` keeps the room out of public lists.
    pub notice: Option<Notice>,
}

/// How far the current game has come.
#[derive(Clone, Debug, Default, Encode, Decode)]
pub(super) struct Progress {
    /// The turn that started it, which tells it from the room's other games.
    pub first_turn: u32,
    pub first_tick: u32,
    pub tick: u32,
    pub has_begun: bool,
    /// The orders and seat changes that the next tick takes.
    pub waiting: Vec<Input>,
    pub seats: [SeatState; MAX_PLAYERS],
    pub pause: Option<Pause>,
    pub speed_percent: u16,
}

/// A saved game, less its room.
#[derive(Clone, Debug)]
pub(super) struct Resumption {
    pub tick: u32,
    pub waiting: Vec<Input>,
    pub state: Vec<u8>,
}
record!(Resumption { tick waiting state });

/// What a member says to the room.
#[derive(Encode, Decode)]
pub(super) enum Word {
    Open(Charter, Box<Room>),
    Ask(Request),
}

impl Charter {
    /// Refuses what no creator of a room could have sent.
    pub fn check_sense(&self, room: &Room) -> Result<()> {
        Settings { turn_micros: self.tick_micros, ..Settings::default() }.validate()?;
        room.check_sense()
    }
}

impl Table {
    /// The table, then the simulation's state.
    pub fn to_bytes(&self, state: &[u8]) -> Vec<u8> {
        [&STATE.header(), &codec::encode(self), state].concat()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<(Self, &[u8])> {
        let (_, mut rest) = STATE.open(bytes)?;
        let table: Self = codec::decode_front::<_, TABLE_LIMIT>(&mut rest)?;
        match &table.charter {
            Some(charter) => charter.check_sense(&table.room)?,
            None => ensure!(table.room.is_shut(), Corrupt, "the room is in use before it is open"),
        }
        let may_play = table.charter.is_some() && table.room.phase() == Phase::Playing;
        ensure!(
            table.game.is_none() || may_play,
            Corrupt,
            "the match state has a game but no room"
        );
        Ok((table, rest))
    }

    pub fn hash(&self) -> u64 {
        codec::hash_encoded(self)
    }

    pub fn is_at_tick_limit(&self) -> bool {
        let limit = self.charter.as_ref().and_then(|charter| charter.tick_limit);
        self.game.as_ref().zip(limit).is_some_and(|(game, limit)| game.tick >= limit)
    }
}

impl Resumption {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        codec::decode::<_, { MAX_SNAPSHOT_BYTES + TABLE_LIMIT }>(bytes)
    }

    /// What the first tick takes: what was waiting, then each seat going to whoever came back.
    pub fn first_inputs(&self, room: &Room) -> Vec<Input> {
        let changes = (0..).zip(&room.lineup().seats).filter_map(|(seat, place)| {
            let absent = place.kept_for.as_ref().map(|_| SeatEvent::LentToAi);
            let change = place.person.as_ref().map(|_| SeatEvent::Returned).or(absent)?;
            Some(Input::Seat { seat, change })
        });
        self.waiting.iter().cloned().chain(changes).collect()
    }
}
