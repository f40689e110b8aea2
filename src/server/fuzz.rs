//! Both ends of the room list, with no socket.

use std::hint::black_box;
use std::time::Duration;

use super::Limits;
use super::directory::{self, DIRECTORY, Entry, Page, Query};
use super::list::Source;
use super::rooms::Rooms;
use crate::error::Result;
use crate::play::Listing;
use crate::session::Transport;
use crate::transport::MemoryNetwork;

pub(crate) fn sample_query() -> Vec<u8> {
    DIRECTORY.packet(&Query { game_id: "game".into(), first: 3 })
}

/// A whole list.
pub(crate) fn sample_pages() -> [Vec<u8>; 2] {
    let advert = Listing { leader: "leader".into(), seats: 4, ..Listing::default() }.to_bytes();
    [(0, Some(5)), (5, None)].map(|(first, next)| {
        let (room, advert) = (first + 1, advert.clone());
        let entry = Entry { room, players: 2, has_password: false, is_playing: true, advert };
        DIRECTORY.packet(&Page { first, next, ends_answer: true, entries: vec![entry] })
    })
}

/// A server with no rooms answers, and a client reads that.
pub(crate) fn answer_query(packet: &[u8]) -> Result<()> {
    let query = DIRECTORY.read_packet(packet)?;
    let rooms = Rooms::new(MemoryNetwork::new(1).endpoint(0).identity(), Limits::default());
    let pages: Vec<_> = directory::pages(&rooms, &query).collect();
    read_pages(pages.iter().map(Vec::as_slice)).expect("a server's own pages are sound");
    Ok(())
}

/// A client hears one packet a second. The error is the one that its list ends with.
pub(crate) fn read_pages<'a>(packets: impl Iterator<Item = &'a [u8]>) -> Result<()> {
    let network = MemoryNetwork::new(1);
    let (mut server, end) = (network.endpoint(0), network.endpoint(1));
    let client = end.identity().contact;
    let mut source = Source::new(end, server.identity().contact, "game");
    for (now, packet) in (0..).map(Duration::from_secs).zip(packets) {
        server.send(now, &client, packet);
        source.update(now);
    }
    black_box(&source.rooms);
    source.outcome.unwrap_or(Ok(()))
}
