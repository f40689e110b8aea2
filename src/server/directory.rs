//! The room list on the wire, and the server's side of it.
//!
//! A page holds all the listed rooms in a span of numbers, so a client can take pages in any order,
//! twice or never, and need only ask again from where it has a gap.

use super::rooms::Rooms;
use crate::codec::{self, Decode, Encode, Format};
use crate::session::{MAX_PACKET, Rate, SECOND};

pub(super) const DIRECTORY: Format = Format { name: "room list", magic: *b"INSD", version: 1 };
/// For one client. What it asks beyond that goes unanswered.
pub(super) const PAGE_RATE: Rate = Rate::new(64, 2 * SECOND);
const PAGES_AN_ANSWER: usize = 16;
/// Leaves room for the header and a page's own fields.
const PAGE_BYTES: usize = MAX_PACKET - 40;

#[derive(Encode, Decode)]
pub(super) struct Query {
    pub game_id: String,
    pub first: u64,
}

#[derive(Encode, Decode)]
pub(super) struct Page {
    pub first: u64,
    /// Where the next page begins, if there is one.
    pub next: Option<u64>,
    /// Whether the next page has to be asked for.
    pub ends_answer: bool,
    pub entries: Vec<Entry>,
}

/// What the server knows of a room itself, and what the room's owner says of it.
#[derive(Encode, Decode)]
pub(super) struct Entry {
    pub room: u64,
    pub players: u8,
    pub has_password: bool,
    pub is_playing: bool,
    pub advert: Vec<u8>,
}

/// The packets that answer `query`. Each is made only when it is taken.
pub(super) fn pages(rooms: &Rooms, query: &Query) -> impl Iterator<Item = Vec<u8>> {
    let entries = rooms.listed(&query.game_id, query.first).map(|(room, overview)| Entry {
        room,
        players: overview.players as u8,
        has_password: overview.has_password,
        is_playing: overview.is_playing,
        advert: overview.advert.to_vec(),
    });
    let (mut entries, mut next) = (entries.peekable(), Some(query.first));
    (1..=PAGES_AN_ANSWER).map_while(move |number| {
        let (first, mut size) = (next?, 0);
        let mut fits = |entry: &Entry| {
            size += codec::encode(entry).len();
            size <= PAGE_BYTES
        };
        let taken = std::iter::from_fn(|| entries.next_if(&mut fits)).collect();
        next = entries.peek().map(|entry| entry.room);
        let ends_answer = number == PAGES_AN_ANSWER;
        Some(DIRECTORY.packet(&Page { first, next, ends_answer, entries: taken }))
    })
}
