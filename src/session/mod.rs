//! Keeps up to eight people and their spectators on one log of sealed turns.
//!
//! A session sees only bytes, and has no socket, thread or clock: time and packets are arguments,
//! and steps and events are polled. `docs/networking.md` states what it guarantees.

mod actions;
mod config;
mod contact;
mod election;
mod follow;
mod founding;
mod invite;
mod jitter;
mod limits;
mod link;
mod log;
mod members;
mod message;
mod outbox;
mod rate;
mod report;
mod roster;
mod runner;
mod search;
mod sequencer;
#[cfg(feature = "udp")]
mod serving;
mod sharing;
#[cfg(test)]
pub(crate) mod tests;
mod turn_store;
mod unread;
mod upkeep;
mod view;

pub use config::{Build, Config, HostLoss, OnDesync, Settings};
pub use contact::{Address, Contact, Identity, Incoming, MAX_PACKET, PeerKey, Transport};
#[cfg(feature = "udp")]
pub(crate) use founding::{FOUNDING, Founding, RoomPlan};
pub use invite::{Invite, Ticket};
pub(crate) use limits::{
    MAX_NAME_BYTES, MAX_ORDER_BYTES, MAX_PROFILE_BYTES, MAX_SNAPSHOT_BYTES, MS, SECOND, Time,
    time_of,
};
pub(crate) use link::Lane;
#[cfg(feature = "udp")]
pub(crate) use link::{Porter, is_session_packet, room_greeted_by};
pub use report::{Desync, Event, PeerInfo, Playhead, Status, Traffic};
#[cfg(feature = "udp")]
pub(crate) use serving::Overview;
pub(crate) use unread::Unread;
#[cfg(feature = "udp")]
pub(crate) use {
    config::check_sizes,
    link::{Channel, RecentMin},
    rate::Rate,
};

use std::collections::VecDeque;
use std::time::Duration;

use crate::codec;
use crate::error::{Error, ErrorKind, Result, ensure};
use crate::turn::{Answer, MemberId, Role, Step};
use follow::Following;
use founding::Founder;
use link::{Arrival, Post};
use log::Log;
use message::{Application, Figures, Message};
use outbox::Outbox;
use roster::{Epoch, FIRST_EPOCH, Roster};
use runner::Runner;
use search::Searching;
use sequencer::{Mandate, Sequencer, Shared};
use sharing::Sharing;

/// The session's clock starts here, so that 0 can stand for long ago.
const DAWN: Time = 3600 * SECOND;
const CHORES_EVERY: Time = 100 * MS;
/// Bounds one pump, whatever is thrown at the transport.
const MAX_PACKETS_A_PUMP: usize = 4096;

/// This peer's tie to a host, which may be itself.
enum Tie {
    Following(Following),
    Searching(Box<Searching>),
    /// Delivering its last words, until `deadline` at the latest.
    Closing {
        deadline: Time,
    },
    Closed,
}

/// One peer's part in a room and its matches.
pub struct Session {
    build: Build,
    application: Application,
    secret: [u8; 32],
    origin: Option<Duration>,
    shared: Shared,
    tie: Tie,
    /// Until a server has opened the room that this peer asks for.
    founder: Option<Founder>,
    sequencer: Option<Box<Sequencer>>,
    runner: Runner,
    outbox: Outbox,
    sharing: Sharing,
    events: VecDeque<Event>,
    member: Option<MemberId>,
    /// The first turn sealed after this run was first let in.
    admitted_at: Option<u32>,
    /// No host of an earlier epoch is followed.
    promised: Epoch,
    /// The last epoch that this peer hosted.
    led: Epoch,
    hellos: u32,
    /// Whom to ask for the host: the invite's or ticket's peers, and later the room's.
    contacts: Vec<Contact>,
    figures: Vec<Figures>,
    /// On a server, what the room's owner last gave for the room list.
    advert: Vec<u8>,
    /// The turn of the last ending that the game was told of.
    told_ending: u32,
    /// When the game asked to leave.
    leaving_since: Option<Time>,
    chores_at: Time,
}

impl Session {
    /// Opens a room. `room` must be hard to guess, since it is the invite's secret.
    pub fn host(config: Config, settings: Settings, room: u64, me: Identity) -> Result<Self> {
        settings.validate()?;
        ensure!(config.role != Role::Spectator, InvalidArgument, "a spectator cannot host");
        let password_hash = codec::chain(room, config.password.as_bytes());
        let roster = Roster::new(settings, config.build.clone(), password_hash);
        let mut session = Self::new(config, room, me, Vec::new())?;
        session.shared.log = Log::new(roster);
        session.shared.post.is_server = session.role() == Role::Server;
        session.take_office(&Mandate { epoch: FIRST_EPOCH, ..Mandate::default() });
        session.update();
        Ok(session)
    }

    pub fn join(config: Config, invite: &Invite, me: Identity) -> Result<Self> {
        ensure!(config.role != Role::Server, InvalidArgument, "a server cannot join a room");
        ensure!(
            invite.host.key != me.contact.key,
            InvalidArgument,
            "the invite is to this peer itself"
        );
        Self::new(config, invite.room, me, vec![invite.host])
    }

    /// Takes back the place that `ticket` names. `me` must have the ticket's key.
    pub fn rejoin(mut config: Config, ticket: &Ticket, me: Identity) -> Result<Self> {
        let is_owner = me.contact.key == ticket.owner.contact.key;
        ensure!(
            is_owner,
            InvalidArgument,
            "the ticket belongs to another key than this transport's"
        );
        config.started_at_ms = config.started_at_ms.max(ticket.incarnation.saturating_add(1));
        let mut session = Self::new(config, ticket.room, me, ticket.peers.clone())?;
        session.application.has_ticket = true;
        session.shared.post.succeed(DAWN, ticket.owner.contact);
        Ok(session)
    }

    fn new(config: Config, room: u64, me: Identity, contacts: Vec<Contact>) -> Result<Self> {
        config.validate()?;
        let Config { build, role, name, profile, password, started_at_ms } = config;
        let log = Log::new(Roster::new(Settings::default(), Build::default(), 0));
        Ok(Self {
            build,
            application: Application { role, name, profile, password, has_ticket: false },
            secret: me.secret,
            origin: None,
            shared: Shared { now: DAWN, post: Post::new(me.contact, room, started_at_ms), log },
            tie: Tie::Searching(Searching::new(DAWN)),
            founder: None,
            sequencer: None,
            runner: Runner::new(),
            outbox: Outbox::default(),
            sharing: Sharing::default(),
            events: VecDeque::new(),
            member: None,
            admitted_at: None,
            promised: 0,
            led: 0,
            hellos: 0,
            contacts,
            figures: Vec::new(),
            advert: Vec::new(),
            told_ending: 0,
            leaving_since: None,
            chores_at: 0,
        })
    }

    /// Receives, runs the timers and sends. `now` counts from any origin; call it every few
    /// milliseconds.
    pub fn pump(&mut self, now: Duration, transport: &mut dyn Transport) {
        for incoming in std::iter::from_fn(|| transport.receive(now)).take(MAX_PACKETS_A_PUMP) {
            self.deliver(now, incoming);
        }
        self.advance(now, |to, packet| transport.send(now, to, packet));
        transport.flush(now);
    }

    /// The first half of a pump, for sessions that share a transport.
    pub fn deliver(&mut self, now: Duration, incoming: Incoming) {
        self.set_clock(now);
        match incoming {
            _ if matches!(self.tie, Tie::Closed) => {}
            _ if self.founder.is_some() => self.hear_server(incoming),
            Incoming::Packet { from, bytes } => {
                self.shared.post.receive(self.shared.now, from, &bytes)
            }
            Incoming::Refused { key, error } => self.shared.post.refused(key, error),
        }
        self.dispatch();
    }

    /// The second half.
    pub fn advance(&mut self, now: Duration, transmit: impl FnMut(&Contact, &[u8])) {
        self.set_clock(now);
        match self.tie {
            Tie::Closed => {}
            _ if self.founder.is_some() => self.ask_for_room(transmit),
            _ => {
                self.update();
                self.shared.post.flush(self.shared.now, transmit);
            }
        }
    }

    /// `None` while nothing is due, or an answer is owed.
    pub fn poll_step(&mut self, now: Duration) -> Option<Step> {
        self.set_clock(now);
        let saver = match &self.tie {
            Tie::Following(following) => self.member.map(|member| (member, following.first_turn)),
            _ => None,
        };
        self.runner.poll(self.shared.now, &self.shared.log, saver)
    }

    pub fn answer(&mut self, answer: Answer) -> Result<()> {
        self.runner.answer(answer)
    }

    pub fn poll_event(&mut self) -> Option<Event> {
        self.announce_ending();
        self.events.pop_front()
    }

    fn set_clock(&mut self, now: Duration) {
        self.origin.get_or_insert(now);
        self.shared.now = self.clock_at(now);
    }

    fn clock_at(&self, now: Duration) -> Time {
        let elapsed = now.saturating_sub(self.origin.unwrap_or(now));
        self.shared.now.max(DAWN + time_of(elapsed))
    }

    fn update(&mut self) {
        self.dispatch();
        self.follow();
        self.dispatch();
        self.lead();
        self.search();
        if self.shared.now >= self.chores_at {
            self.chores_at = self.shared.now + CHORES_EVERY;
            self.tend_links();
            self.fetch_history();
            self.chase_files();
            self.watch_simulation();
        }
        self.dispatch();
        if let Tie::Closing { deadline } = self.tie {
            let mut channels = self
                .shared
                .log
                .roster
                .members
                .iter()
                .filter_map(|m| self.shared.post.channel(m.key));
            let is_done =
                channels.all(|c| c.is_idle(Lane::Live) || self.shared.now > c.heard_at + SECOND);
            if is_done || self.shared.now > deadline {
                self.close(None);
            }
        }
    }

    fn dispatch(&mut self) {
        while let Some((key, arrival)) = self.shared.post.poll() {
            match arrival {
                _ if matches!(self.tie, Tie::Closed | Tie::Closing { .. }) => {}
                Arrival::Message(message) => self.receive(key, message),
                Arrival::Reset => self.lose_link(key, false),
                Arrival::Broken => self.lose_link(key, true),
                Arrival::Refused(error) => self.note_refusal(key, error),
                Arrival::Replaced
                    if key == self.shared.post.me.key
                        || self.host_key().is_none_or(|host| host == key) =>
                {
                    self.close(Some(
                        ErrorKind::Refused.because("a newer connection has taken this seat"),
                    ));
                }
                Arrival::Replaced => {}
            }
        }
    }

    fn receive(&mut self, from: PeerKey, message: Message) {
        let is_from_host = self.host_key() == Some(from);
        match message {
            Message::Turn { unsettled, sealed } if is_from_host => {
                self.take_turn(sealed, unsettled)
            }
            Message::ToGuest(message) if is_from_host => self.obey(message),
            Message::Turn { .. } | Message::ToGuest(_) => {}
            Message::Advert(advert) => self.take_advert(from, advert),
            Message::ToHost(message) => {
                if let Some(sequencer) = &mut self.sequencer {
                    sequencer.receive(&mut self.shared, from, message);
                }
            }
            Message::Search(message) => self.receive_search(from, message),
            Message::Aside { seat, aside } => self.take_aside(from, seat, aside),
            Message::WantHistory { last } => self.serve_history(from, last),
            Message::History(history) => self.take_history(history),
            Message::WantFile { hash } => self.serve_file(from, hash),
            Message::File { hash, bytes } => self.take_file(from, hash, bytes),
        }
    }

    fn lose_link(&mut self, key: PeerKey, broken: bool) {
        if let Some(sequencer) = &mut self.sequencer {
            sequencer.lose_link(&mut self.shared, key, broken);
        }
        match &mut self.tie {
            Tie::Following(following) if following.host == key => self.lose_host(),
            Tie::Searching(searching) => searching.forget_hello_to(key),
            _ => {}
        }
    }

    fn host_key(&self) -> Option<PeerKey> {
        match &self.tie {
            Tie::Following(following) => Some(following.host),
            _ => None,
        }
    }

    fn lead(&mut self) {
        while let Some(sequencer) = &mut self.sequencer {
            if sequencer.is_deposed(&self.shared) {
                return self.lose_host();
            }
            let Some(sealed) = sequencer.seal(&mut self.shared) else {
                return sequencer.feed(&mut self.shared);
            };
            sequencer.report(&mut self.shared);
            self.append(sealed);
            let has_left = self.shared.log.settled.has_let_go(self.shared.post.me.key);
            if let Some(mut retired) = self.sequencer.take_if(|_| has_left) {
                retired.feed(&mut self.shared);
                self.tie = Tie::Closing { deadline: self.shared.now + SECOND };
            }
        }
    }

    fn close(&mut self, cause: Option<Error>) {
        if !matches!(self.tie, Tie::Closed) {
            self.announce_ending();
            (self.tie, self.sequencer) = (Tie::Closed, None);
            self.events.push_back(Event::Closed(cause.filter(|_| self.leaving_since.is_none())));
        }
    }
}
