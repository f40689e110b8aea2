//! Servers and their clients on real loopback sockets, which deliver at once, so the clock can be
//! virtual.

mod abuse;
mod hosting;
mod limits;

use std::net::Ipv4Addr;
use std::time::Duration;

use super::{Limits, RoomList, Server, ServerConfig};
use crate::error::Error;
use crate::play::Listing;
use crate::session::{Config, Event, Invite, Session, Settings, Status, Transport};
use crate::transport::{Udp, random_u64};
use crate::turn::{Answer, Lineup, LineupSeat, Step};

/// A session, with a simulation whose state never changes.
struct Peer {
    session: Session,
    udp: Udp,
    events: Vec<Event>,
    state: Vec<u8>,
    listing: Option<Listing>,
    is_frozen: bool,
    /// When it last ran a turn, and the longest that it has waited for one.
    turn_at: Option<Duration>,
    longest_gap: Duration,
}

impl Peer {
    fn new(session: Session, udp: Udp) -> Self {
        let (events, state, listing, is_frozen, turn_at, longest_gap) = Default::default();
        Self { session, udp, events, state, listing, is_frozen, turn_at, longest_gap }
    }

    fn step(&mut self, now: Duration) {
        self.session.pump(now, &mut self.udp);
        while let Some(step) = self.session.poll_step(now) {
            let answer = match step {
                Step::Hash => Answer::Hashed(vec![self.state.len() as u64]),
                Step::Save => Answer::Saved(self.state.clone()),
                Step::Load { snapshot, .. } => {
                    self.state = snapshot;
                    Answer::Loaded
                }
                Step::Reset | Step::Advance(_) => {
                    let gap = now - self.turn_at.replace(now).unwrap_or(now);
                    self.longest_gap = self.longest_gap.max(gap);
                    continue;
                }
            };
            self.session.answer(answer).unwrap();
        }
        self.session.ready();
        if let Some(listing) = self.listing.as_ref().filter(|_| self.session.wants_advert()) {
            self.session.advertise(listing.to_bytes());
        }
        self.events.extend(std::iter::from_fn(|| self.session.poll_event()));
    }

    fn is_live(&self) -> bool {
        self.session.status() == Status::Live
    }

    fn error(&self) -> Option<&Error> {
        self.events
            .iter()
            .find_map(|it| if let Event::Closed(why) = it { why.as_ref() } else { None })
    }

    #[track_caller]
    fn assert_undisturbed(&self) {
        assert!(self.is_live() && !self.events.contains(&Event::HostLost), "{:?}", self.events);
        assert!(self.longest_gap <= Duration::from_millis(60), "{:?}", self.longest_gap);
    }
}

#[derive(Default)]
struct Scene {
    now: Duration,
    servers: Vec<Server>,
    peers: Vec<Peer>,
    list: Option<RoomList>,
}

impl Scene {
    fn new(servers: &[Limits]) -> Self {
        let open = |&limits| {
            let directory = tempfile::tempdir().unwrap();
            let (listen, key_path) =
                ((Ipv4Addr::LOCALHOST, 0).into(), directory.path().join("key"));
            Server::open(&ServerConfig { listen, key_path, limits, ..ServerConfig::default() })
                .unwrap()
        };
        Self { servers: servers.iter().map(open).collect(), ..Self::default() }
    }

    fn invites(&self) -> Vec<Invite> {
        self.servers.iter().map(Server::invite).collect()
    }

    fn step(&mut self) {
        self.now += Server::ROUND;
        self.servers.iter_mut().for_each(|server| server.poll(self.now));
        self.peers.iter_mut().filter(|peer| !peer.is_frozen).for_each(|peer| peer.step(self.now));
        self.list.iter_mut().for_each(|list| _ = list.update_at(self.now));
    }

    #[track_caller]
    fn run_until(&mut self, seconds: u64, is_done: impl Fn(&Self) -> bool) {
        let deadline = self.now + Duration::from_secs(seconds);
        while !is_done(self) {
            assert!(self.now < deadline, "it did not happen within {seconds} s");
            self.step();
        }
    }

    fn run_for(&mut self, seconds: u64) {
        let end = self.now + Duration::from_secs(seconds);
        self.run_until(seconds + 1, |scene| scene.now >= end);
    }

    /// Adds a peer, and runs until it is in its room. A refused one is taken out again.
    fn admit(&mut self, peer: Peer) -> Result<usize, String> {
        let at = self.peers.len();
        self.peers.push(peer);
        self.run_until(60, |it| it.peers[at].is_live() || it.peers[at].error().is_some());
        match self.peers[at].error().map(Error::to_string) {
            Some(message) => {
                self.peers.pop();
                Err(message)
            }
            None => Ok(at),
        }
    }

    fn found_on(&mut self, servers: &[Invite], config: Config) -> Result<usize, String> {
        let (udp, room) = (Udp::for_servers(servers, None).unwrap(), random_u64().unwrap());
        let session = Session::found(config, Settings::default(), room, servers, udp.identity());
        self.admit(Peer::new(session.unwrap(), udp))
    }

    fn found(&mut self) -> Result<usize, String> {
        self.found_on(&self.invites(), Config::default())
    }

    fn join(&mut self, invite: &Invite, config: Config) -> Result<usize, String> {
        let udp = Udp::for_invite(invite).unwrap();
        self.admit(Peer::new(Session::join(config, invite, udp.identity()).unwrap(), udp))
    }

    /// Starts a match of new peers in two teams, and returns its invite.
    fn start_match(&mut self, players: usize) -> Invite {
        let first = self.found().unwrap();
        let invite = self.peers[first].session.invite().unwrap();
        (1..players).for_each(|_| _ = self.join(&invite, Config::default()).unwrap());
        let seat =
            |(at, peer): (u8, &Peer)| LineupSeat { member: peer.session.member(), team: at % 2 };
        let seats = (0..).zip(&self.peers[first..]).map(seat).collect();
        self.peers[first].session.start(Lineup { seats }).unwrap();
        self.run_for(2);
        self.peers.iter_mut().for_each(|peer| peer.longest_gap = Duration::ZERO);
        invite
    }
}
