//! Peers on one network in memory, on virtual time.

use std::time::Duration;

use super::ledger::{Game, Terms, Toy};
use super::peer::{Health, Peer, TURN};
use crate::codec;
use crate::math::Dice;
use crate::session::message::Message;
use crate::session::report::Phase;
use crate::session::roster::Holder;
use crate::session::{Config, Invite, Session, Settings, Status, Transport};
use crate::transport::{Conditions, MemoryNetwork};
use crate::turn::{Ending, Lineup, LineupSeat, Role};

pub(super) fn ms(millis: u32) -> Duration {
    Duration::from_millis(millis.into())
}

/// A link with this delay and no fault.
pub(super) fn delayed(millis: u32) -> Conditions {
    Conditions { delay: ms(millis), ..Conditions::default() }
}

pub(super) fn cut() -> Conditions {
    Conditions { loss_percent: 100, ..Conditions::default() }
}

/// A peer's place in `peers` is its number on the network.
pub(super) struct Party<G: Game = Toy> {
    pub network: MemoryNetwork,
    pub peers: Vec<Peer<G>>,
    pub configs: Vec<Config>,
    pub dice: Dice,
    pub now: Duration,
    pub frame: Duration,
    /// How many orders each player gives.
    pub orders_a_second: u32,
    /// What was done to it, for the account of a failure.
    pub story: Vec<String>,
}

impl Party {
    /// Two teams of toy players whose match has just begun, 40 ms apart there and back.
    pub fn playing(players: usize, settings: Settings) -> Self {
        Self::playing_on(players, settings, Terms::default())
    }

    pub fn playing_on(players: usize, settings: Settings, terms: Terms) -> Self {
        let mut party = Self::gathered(players, settings);
        party.start(terms);
        party.run_until(5_000, |party| party.all(|peer| peer.ledger().ticks > 0));
        party
    }

    pub fn gathered(players: usize, settings: Settings) -> Self {
        let mut party = Self::hosted(1, Config::default(), settings);
        for _ in 1..players {
            let guest = party.join(Config::default());
            party.run_until(2_000, |party| party.peers[guest].session.status() == Status::Live);
        }
        party.run(200);
        party
    }
}

impl<G: Game> Party<G> {
    pub fn hosted(seed: u64, config: Config, settings: Settings) -> Self {
        let network = MemoryNetwork::new(seed);
        network.set_conditions(delayed(20));
        let memory = network.endpoint(0);
        let session = Session::host(config.clone(), settings, seed, memory.identity()).unwrap();
        Self {
            network,
            peers: vec![Peer::new(session, memory, 0)],
            configs: vec![config],
            dice: Dice::new(seed, "party"),
            now: Duration::ZERO,
            frame: ms(10),
            orders_a_second: 2,
            story: Vec::new(),
        }
    }

    pub fn host(&self) -> Option<usize> {
        let hosts = (0..self.peers.len()).filter(|&at| self.peers[at].is_host());
        hosts.max_by_key(|&at| self.peers[at].session.led)
    }

    pub fn invite(&self) -> Option<Invite> {
        self.peers[self.host()?].session.invite()
    }

    /// Adds a peer that has the present host's invite, and returns its number.
    pub fn join(&mut self, config: Config) -> usize {
        self.join_by(&self.invite().unwrap(), config)
    }

    pub fn join_by(&mut self, invite: &Invite, config: Config) -> usize {
        let memory = self.network.endpoint(self.peers.len() as u64);
        let session = Session::join(config.clone(), invite, memory.identity()).unwrap();
        self.peers.push(Peer::new(session, memory, 0));
        self.configs.push(config);
        self.peers.len() - 1
    }

    pub fn watch(&mut self) -> usize {
        self.join(Config { role: Role::Spectator, ..Config::default() })
    }

    pub fn players(&self) -> Vec<usize> {
        (0..self.peers.len()).filter(|&at| self.configs[at].role == Role::Player).collect()
    }

    /// Seats the players in their order, the first half against the second.
    pub fn start(&mut self, terms: Terms) {
        let count = self.players().len();
        self.start_on_teams(terms, |seat| u8::from(2 * seat >= count));
    }

    pub fn start_on_teams(&mut self, terms: Terms, team_of: impl Fn(usize) -> u8) {
        let players = self.players();
        let seats = players.iter().enumerate().map(|(seat, &at)| LineupSeat {
            member: self.peers[at].session.member(),
            team: team_of(seat),
        });
        let lineup = Lineup { seats: seats.collect() };
        let owner = self.peers.iter_mut().find(|peer| peer.session.is_owner()).unwrap();
        owner.session.say(codec::encode(&terms)).unwrap();
        owner.session.start(lineup).unwrap();
    }

    pub fn kill(&mut self, at: usize) {
        self.peers[at].wire = None;
    }

    /// Starts a new process from a peer's saved ticket, and returns the old one, dead or alive.
    pub fn restart(&mut self, at: usize) -> Peer<G> {
        let (old, memory) = (&self.peers[at], self.network.endpoint(at as u64));
        let started_at_ms = self.now.as_millis() as u64;
        let config = Config { started_at_ms, ..self.configs[at].clone() };
        let ticket = old.ticket.clone().expect("the peer was never admitted");
        let session = Session::rejoin(config, &ticket, memory.identity()).unwrap();
        let mut new = Peer::new(session, memory, old.last_order.run + 1);
        (new.ticket, new.health) =
            (Some(ticket), Health { is_stopped: false, pace_percent: None, ..old.health });
        std::mem::replace(&mut self.peers[at], new)
    }

    pub fn set_link(&self, from: usize, to: usize, conditions: Option<Conditions>) {
        // Two processes of one peer are on one machine.
        let conditions = if from == to { Some(Conditions::default()) } else { conditions };
        self.network.set_link(from as u64, to as u64, conditions);
    }

    /// Sets every link to and from a peer.
    pub fn set_links_of(&self, at: usize, conditions: Option<Conditions>) {
        for other in 0..self.peers.len() {
            self.set_link(at, other, conditions);
            self.set_link(other, at, conditions);
        }
    }

    pub fn step(&mut self) {
        self.now += self.frame;
        let chance = self.orders_a_second * self.frame.as_millis() as u32;
        for peer in &mut self.peers {
            if self.dice.below(1_000) < chance {
                peer.play(&mut self.dice, false);
            }
            peer.frame(self.now, self.frame);
        }
    }

    pub fn run(&mut self, millis: u32) {
        let end = self.now + ms(millis);
        while self.now < end {
            self.step();
        }
    }

    /// Fails if one of these peers waits more than a frame too long for a tick.
    #[track_caller]
    pub fn run_without_stall(&mut self, peers: &[usize], millis: u32) {
        let (end, longest) = (self.now + ms(millis), TURN + self.frame);
        let mut last: Vec<_> =
            peers.iter().map(|&at| (at, self.peers[at].ledger().ticks, self.now)).collect();
        while self.now < end {
            self.step();
            for (at, ticks, time) in &mut last {
                assert!(self.now <= *time + longest, "peer {at} stalled after tick {ticks}");
                if self.peers[*at].ledger().ticks > *ticks {
                    (*ticks, *time) = (self.peers[*at].ledger().ticks, self.now);
                }
            }
        }
    }

    /// Sends what only a modified game would.
    pub fn forge(&mut self, from: usize, to: usize, message: Message) {
        let (now, to) =
            (self.peers[from].session.shared.now, self.peers[to].session.shared.post.me);
        let post = &mut self.peers[from].session.shared.post;
        post.reach(now, to);
        post.send(to.key, message);
    }

    /// Returns the milliseconds that it took.
    #[track_caller]
    pub fn run_until(&mut self, most_ms: u32, is_done: impl Fn(&Self) -> bool) -> u32 {
        let began = self.now;
        while !is_done(self) {
            assert!(self.now < began + ms(most_ms), "it did not happen within {most_ms} ms");
            self.step();
        }
        (self.now - began).as_millis() as u32
    }

    pub fn present(&self) -> impl Iterator<Item = &Peer<G>> {
        self.peers.iter().filter(|peer| peer.is_present())
    }

    pub fn all(&self, test: impl Fn(&Peer<G>) -> bool) -> bool {
        self.present().all(test)
    }

    /// Whether everyone present runs live turns that tick, each player at its own seat.
    pub fn is_playing(&self) -> bool {
        self.all(Peer::is_playing)
    }

    /// Lets every order run, ends the match, and checks that all present end it alike.
    #[track_caller]
    pub fn finish(&mut self) -> Ending {
        self.orders_a_second = 0;
        self.run_until(30_000, |party| party.is_playing() && party.all(Peer::has_run_own_orders));
        self.peers.iter_mut().for_each(|peer| peer.play(&mut self.dice, true));
        self.run_until(30_000, |party| party.all(|peer| peer.ending().is_some()));
        let first = self.present().next().unwrap();
        for peer in self.present() {
            assert_eq!(peer.ending(), first.ending());
            assert_eq!(peer.ledger().result, first.ledger().result);
            assert_eq!(peer.ledger().seat_changes, first.ledger().seat_changes);
        }
        first.ending().unwrap().clone()
    }
}

impl<G: Game> Peer<G> {
    pub fn holder(&self) -> Option<Holder> {
        Some(self.session.shared.log.roster.seat(self.session.seat()?)?.holder)
    }

    pub fn is_playing(&self) -> bool {
        let roster = &self.session.shared.log.roster;
        self.session.status() == Status::Live
            && (roster.phase, roster.pause) == (Phase::Playing, None)
            && self.holder().is_none_or(|holder| holder == Holder::Person)
    }
}

/// A test that fails shows where everybody stood.
impl<G: Game> Drop for Party<G> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            println!("{}\nat {:.2?}:", self.story.join("\n"), self.now);
            for (at, peer) in self.peers.iter().enumerate() {
                println!("{at}: {}", peer.describe());
            }
        }
    }
}
