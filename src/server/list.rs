//! A client's view of the public rooms of one or more servers.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::time::{Duration, Instant};

use super::directory::{DIRECTORY, Entry, Page, Query};
use crate::error::{Error, ErrorKind, Result, ensure};
use crate::play::Listing;
use crate::session::{Contact, Incoming, Invite, MAX_NAME_BYTES, Transport, check_sizes};
use crate::transport::{Udp, unpack};

const RENEW_EVERY: Duration = Duration::from_secs(2);
const ASK_AGAIN_AFTER: Duration = Duration::from_millis(500);
/// A server that stays silent for this long has its rooms taken off the list.
const PATIENCE: Duration = Duration::from_secs(5);
const MAX_SERVERS: usize = 256;
/// For one server, so that none can fill a client's memory or hold up its frame.
const MAX_ROOMS: usize = 16 << 10;
const MAX_PACKETS_AN_UPDATE: usize = 64;

/// The public rooms of one game on some servers, as one list that renews itself. It has no thread.
pub struct RoomList {
    sources: Vec<Source<Udp>>,
    opened: Instant,
}

pub(super) struct Source<T> {
    transport: T,
    server: Contact,
    /// What to ask next.
    query: Query,
    ask_at: Duration,
    unanswered_since: Option<Duration>,
    /// `None` until the whole list has come once, or has failed to.
    pub outcome: Option<Result<()>>,
    pub rooms: BTreeMap<u64, Listing>,
}

impl RoomList {
    /// Starts to ask `servers` for their rooms with this game id.
    pub fn open(servers: &[Invite], game_id: &str) -> Result<Self> {
        let count = servers.len();
        let fits = (1..=MAX_SERVERS).contains(&count);
        ensure!(fits, InvalidArgument, "a list takes 1 to {MAX_SERVERS} servers, not {count}");
        check_sizes(&[("game id", game_id.len(), MAX_NAME_BYTES)])?;
        let source = |server: &Invite| {
            let udp = Udp::for_servers(std::slice::from_ref(server), None)?;
            Ok(Source::new(udp, server.host, game_id))
        };
        let sources = servers.iter().map(source).collect::<Result<_>>()?;
        Ok(Self { sources, opened: Instant::now() })
    }

    /// Call it once a frame. It fails while no server at all answers, and keeps trying.
    pub fn update(&mut self) -> Result<()> {
        self.update_at(self.opened.elapsed())
    }

    pub(super) fn update_at(&mut self, now: Duration) -> Result<()> {
        self.sources.iter_mut().for_each(|source| source.update(now));
        let all_fail = self.failures().count() == self.sources.len();
        self.failures().next().filter(|_| all_fail).cloned().map_or(Ok(()), Err)
    }

    /// Whether every server has given its rooms, or failed to.
    pub fn is_complete(&self) -> bool {
        self.sources.iter().all(|source| source.outcome.is_some())
    }

    /// Why some servers' rooms are missing.
    pub fn failures(&self) -> impl Iterator<Item = &Error> {
        self.sources.iter().filter_map(|source| source.outcome.as_ref()?.as_ref().err())
    }

    /// Each room with its invite, in an order that changes only as rooms come and go.
    pub fn rooms(&self) -> impl Iterator<Item = (&Listing, Invite)> {
        self.sources.iter().flat_map(|source| {
            let invite = |room| Invite { host: source.server, room };
            source.rooms.iter().map(move |(&room, listing)| (listing, invite(room)))
        })
    }
}

impl<T: Transport> Source<T> {
    pub fn new(transport: T, server: Contact, game_id: &str) -> Self {
        Self {
            transport,
            server,
            query: Query { game_id: game_id.to_owned(), first: 0 },
            ask_at: Duration::ZERO,
            unanswered_since: None,
            outcome: None,
            rooms: BTreeMap::new(),
        }
    }

    pub fn update(&mut self, now: Duration) {
        for _ in 0..MAX_PACKETS_AN_UPDATE {
            let page = match self.transport.receive(now) {
                Some(Incoming::Packet { from, .. }) if from != self.server => continue,
                Some(Incoming::Refused { key, .. }) if key != self.server.key => continue,
                Some(Incoming::Packet { bytes, .. }) => DIRECTORY.read_packet(&bytes),
                Some(Incoming::Refused { error, .. }) => Err(error),
                None => break,
            };
            page.and_then(|page| self.take(now, page)).unwrap_or_else(|error| self.fail(error));
        }
        let is_silent = self.unanswered_since.is_some_and(|since| now > since + PATIENCE);
        if is_silent && !matches!(self.outcome, Some(Err(_))) {
            let address = unpack(self.server.address);
            self.fail(ErrorKind::Network.because(format!("no server answers at {address}")));
        }
        if now >= self.ask_at {
            self.transport.send(now, &self.server, &DIRECTORY.packet(&self.query));
            self.ask_at = now + ASK_AGAIN_AFTER;
            self.unanswered_since.get_or_insert(now);
        }
        self.transport.flush(now);
    }

    fn take(&mut self, now: Duration, page: Page) -> Result<()> {
        let Page { first, next, ends_answer, entries } = page;
        ensure!(next.is_none_or(|next| next > first), Corrupt, "the room list is damaged");
        let span = (Bound::Included(first), next.map_or(Bound::Unbounded, Bound::Excluded));
        self.rooms.extract_if(span, |_, _| true).for_each(drop);
        let space = MAX_ROOMS - self.rooms.len();
        let rooms = entries.iter().filter_map(|entry| Some((entry.room, self.listing_of(entry)?)));
        self.rooms.extend(rooms.take(space).collect::<Vec<_>>());
        if first == self.query.first {
            (self.query.first, self.unanswered_since) = (next.unwrap_or(0), None);
            if next.is_none() {
                (self.outcome, self.ask_at) = (Some(Ok(())), now + RENEW_EVERY);
            } else if ends_answer {
                self.ask_at = now;
            }
        }
        Ok(())
    }

    /// The server's word outranks the leader's. A listing that cannot be read is left out.
    fn listing_of(&self, entry: &Entry) -> Option<Listing> {
        let mut listing = Listing::from_bytes(&entry.advert).ok()?;
        (listing.people, listing.started) = (entry.players, entry.is_playing);
        (listing.has_password, listing.game_id) = (entry.has_password, self.query.game_id.clone());
        Some(listing)
    }

    fn fail(&mut self, error: Error) {
        (self.outcome, self.query.first) = (Some(Err(error)), 0);
        self.rooms.clear();
    }
}
