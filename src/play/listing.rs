//! What a public list says of a room.

use std::collections::BTreeMap;

use super::{Invite, Match, Search, Steam};
use crate::codec::{self, Decode, Encode, Format, record};
use crate::error::Result;
use crate::room::Phase;

const LISTING: Format = Format { name: "room listing", magic: *b"INSL", version: 1 };
const MAX_BYTES: usize = 16 << 10;
/// A whole listing must fit in one packet to a server.
const MAX_TEXT_BYTES: usize = 200;

/// A public room, as its own members describe it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Listing {
    /// The players in it.
    pub people: u8,
    /// How many seats it has.
    pub seats: u8,
    /// Whether joining takes a password.
    pub has_password: bool,
    /// Whether a game is on, so that only spectators can join.
    pub started: bool,
    /// The leader's name.
    pub leader: String,
    /// The game's name for itself.
    pub game_id: String,
    /// The version of the game's own code.
    pub game_version: String,
    /// The rules' name; empty for a game's own simulation.
    pub rules: String,
    /// The sizes of the teams, such as `3v3`.
    pub format: String,
    /// The recipe's code, cut at 200 bytes; empty for the plain game.
    pub recipe: String,
}
record!(Listing {
    people seats has_password started leader game_id game_version rules format recipe
});

/// What a listed room's creator knows of it that a later leader might not.
#[derive(Clone, Debug, Encode, Decode)]
pub(super) struct Notice {
    pub rules: String,
    pub has_password: bool,
}

impl Listing {
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        LISTING.packet(self)
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self> {
        codec::decode::<_, MAX_BYTES>(LISTING.open(bytes)?.1)
    }
}

fn shortened(text: &str) -> String {
    text[..text.floor_char_boundary(MAX_TEXT_BYTES)].to_owned()
}

impl Match {
    /// `None` for a room that is not listed, and until this machine is in it.
    pub(crate) fn listing(&self) -> Option<Listing> {
        let Notice { rules, has_password } = self.table.charter.as_ref()?.notice.clone()?;
        let (room, mut teams) = (&self.table.room, BTreeMap::<u8, u8>::new());
        room.seats().iter().for_each(|seat| *teams.entry(seat.team).or_default() += 1);
        let leader = room.leader().and_then(|member| room.person(member));
        Some(Listing {
            people: room.seats().iter().filter(|seat| seat.person.is_some()).count() as u8,
            seats: room.seats().len() as u8,
            has_password,
            started: room.phase() == Phase::Playing,
            leader: leader.map(|person| person.name.clone()).unwrap_or_default(),
            game_id: self.config.game_id.clone(),
            game_version: self.config.game_version.clone(),
            rules: shortened(&rules),
            format: teams.values().map(u8::to_string).collect::<Vec<_>>().join("v"),
            recipe: shortened(room.recipe()),
        })
    }
}

impl Steam {
    /// The rooms of the last search that ended, open ones first, or why it failed. A room whose
    /// listing cannot be read, such as a newer Instep's, is left out.
    pub fn rooms(&self) -> Result<Vec<(Listing, Invite)>> {
        if let Some(Search::Failed(error)) = self.search() {
            return Err(error);
        }
        let read =
            |(invite, bytes): (_, Vec<u8>)| Some((Listing::from_bytes(&bytes).ok()?, invite));
        Ok(self.found().into_iter().filter_map(read).collect())
    }
}
