//! The dedicated server: rooms that it sequences for any game, their public list, and a town square.
//!
//! All share one socket and one thread. `docs/server.md` is the manual.

mod config;
mod directory;
#[cfg(any(test, fuzzing))]
pub(crate) mod fuzz;
mod list;
mod rooms;
pub(crate) mod square;
#[cfg(test)]
mod tests;

pub use config::{Limits, ServerConfig};
pub use list::RoomList;
pub use square::{SquareEvent, SquarePlayer, Visitor, VisitorConfig};

use std::collections::BTreeMap;
use std::time::Duration;

use crate::error::{ErrorKind, Result};
use crate::session::{Contact, Incoming, Invite, PeerKey, Rate, Traffic, Transport, time_of};
use crate::session::{FOUNDING, Founding, Porter, is_session_packet, room_greeted_by};
use crate::transport::{self, Beat, Udp, keep_secret, random_u64};
use directory::DIRECTORY;
use rooms::Rooms;
use square::Square;

/// Bounds one round, so that turns are sealed whatever is thrown at the socket.
const MAX_PACKETS_A_ROUND: usize = 16 << 10;
/// Longer than a silent connection lasts.
const FORGET_AFTER: Duration = Duration::from_secs(30);
const RUBBISH: &str = "it was sent what no Instep client sends";

/// A server that does its work in [`poll`](Self::poll).
pub struct Server {
    udp: Udp,
    rooms: Rooms,
    square: Square,
    porter: Porter,
    clients: BTreeMap<PeerKey, Client>,
    beat: Beat,
    cut_off: u64,
}

struct Client {
    /// The room that its session packets go to.
    room: Option<u64>,
    pages: Rate,
    heard_at: Duration,
}

/// What a server holds now, and has done since it started.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Stats {
    /// Clients that have finished their handshake.
    pub connections: usize,
    /// Rooms, listed or not.
    pub rooms: usize,
    /// Those with a game on.
    pub matches: usize,
    /// Players in the town square.
    pub visitors: usize,
    /// The rooms' turns, which are kept for those who rejoin.
    pub log_bytes: usize,
    /// Clients cut off for a flood or for rubbish.
    pub cut_off: u64,
    /// Whole datagrams, without their UDP and IP headers.
    pub traffic: Traffic,
}

impl Server {
    /// The span in which handshakes are limited and work is measured.
    pub const TICK: Duration = Duration::from_micros(transport::TICK);
    /// How often to poll while there are turns to seal.
    pub const ROUND: Duration = Duration::from_millis(5);

    /// Starts to listen.
    pub fn open(config: &ServerConfig) -> Result<Self> {
        let udp = Udp::with_secret(config.listen, keep_secret(&config.key_path)?)?;
        let udp = udp.serving(config.limits.admission(), config.public);
        Ok(Self {
            rooms: Rooms::new(udp.identity(), config.limits),
            square: Square::new(config.square_map.clone())?,
            porter: Porter::new(udp.identity().contact, random_u64()?),
            udp,
            clients: BTreeMap::new(),
            beat: Beat::default(),
            cut_off: 0,
        })
    }

    /// What clients reach it by. It stays the same for as long as the key and the address do.
    pub fn invite(&self) -> Invite {
        Invite { host: self.udp.identity().contact, room: 0 }
    }

    /// How often to poll now. A packet waits this long at most. Waking costs more than most rounds'
    /// work, and the square acts only once a tick.
    pub fn round(&self) -> Duration {
        if self.rooms.count() == 0 { Self::TICK / 2 } else { Self::ROUND }
    }

    /// Receives, seals the turns that are due, and sends. `now` counts from the opening.
    pub fn poll(&mut self, now: Duration) {
        for _ in 0..MAX_PACKETS_A_ROUND {
            match self.udp.receive(now) {
                Some(Incoming::Packet { from, bytes }) => self.route(now, from, bytes),
                Some(Incoming::Refused { key, .. }) => self.forget_offender(key),
                None => break,
            }
        }
        if let steps @ 1.. = self.beat.advance(time_of(now)) {
            self.tick(now, steps);
        }
        for key in self.rooms.advance(now, |to, packet| self.udp.send(now, to, packet)) {
            self.cut_off(now, key, RUBBISH);
        }
        self.udp.flush(now);
    }

    fn tick(&mut self, now: Duration, steps: u32) {
        self.rooms.tend(now);
        self.square.tick(time_of(now), steps, &mut |to, packet| self.udp.send(now, to, packet));
        self.clients.retain(|_, client| now < client.heard_at + FORGET_AFTER);
    }

    fn route(&mut self, now: Duration, from: Contact, packet: Vec<u8>) {
        let client = self.clients.entry(from.key).or_insert(Client {
            room: None,
            pages: directory::PAGE_RATE,
            heard_at: now,
        });
        client.heard_at = now;
        // A key has one room at a time, so that one connection cannot take a place in many.
        let is_open = |&room: &u64| self.rooms.has(room);
        client.room =
            client.room.filter(is_open).or_else(|| room_greeted_by(&packet).filter(is_open));
        if let Some(room) = client.room.filter(|_| is_session_packet(&packet)) {
            return self.rooms.deliver(now, room, Incoming::Packet { from, bytes: packet });
        }
        let mut send = |to: &Contact, packet: &[u8]| self.udp.send(now, to, packet);
        let outcome = if self.square.claims(from.key, &packet) {
            self.square.receive(time_of(now), from, &packet)
        } else if is_session_packet(&packet) {
            self.porter.turn_away(from, &packet, &mut send);
            Ok(())
        } else if packet.starts_with(&FOUNDING.magic) {
            FOUNDING.read_packet(&packet).map(|request| {
                let Founding::Ask(plan) = request else { return };
                let answer = match self.rooms.found(now, from, &mut client.room, plan) {
                    Ok(()) => Founding::Opened,
                    Err(error) => Founding::Declined(error.to_string()),
                };
                send(&from, &FOUNDING.packet(&answer));
            })
        } else {
            DIRECTORY.read_packet(&packet).map(|query| {
                let mut pages = directory::pages(&self.rooms, &query);
                while client.pages.take(time_of(now), 1)
                    && let Some(page) = pages.next()
                {
                    send(&from, &page);
                }
            })
        };
        match outcome {
            Ok(()) => {}
            Err(error)
                if matches!(error.kind(), ErrorKind::Incompatible | ErrorKind::LimitExceeded) =>
            {
                self.cut_off(now, from.key, &error.to_string());
            }
            Err(_) => self.cut_off(now, from.key, RUBBISH),
        }
    }

    fn cut_off(&mut self, now: Duration, key: PeerKey, why: &str) {
        self.udp.cut_off(now, key, why);
        self.forget_offender(key);
    }

    fn forget_offender(&mut self, key: PeerKey) {
        let Some(client) = self.clients.remove(&key) else { return };
        self.cut_off += 1;
        self.square.expel(key);
        client.room.inspect(|&room| self.rooms.expel(room, key));
    }

    /// Opens no more rooms, and gives each up once it has no game on.
    pub fn drain(&mut self) {
        self.rooms.is_draining = true;
    }

    /// Whether it has drained.
    pub fn is_finished(&self) -> bool {
        self.rooms.is_draining && self.rooms.count() == 0
    }

    /// Tells those who are still connected.
    pub fn close(mut self, now: Duration) {
        self.udp.cut_off_all(now, "the server has shut down");
    }

    /// It looks at every room and connection, so ask about once a second.
    pub fn stats(&self) -> Stats {
        Stats {
            connections: self.udp.open_connections(),
            rooms: self.rooms.count(),
            matches: self.rooms.overviews().filter(|room| room.is_playing).count(),
            visitors: self.square.head_count(),
            log_bytes: self.rooms.overviews().map(|room| room.log_bytes).sum(),
            cut_off: self.cut_off,
            traffic: self.udp.traffic(),
        }
    }
}
