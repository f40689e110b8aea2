//! Whole matches on a simulated network and its clock.

mod desyncs;
mod forgeries;
mod hosts;
mod limits;
mod own_simulation;
mod players;
mod replays;
mod rooms;
mod saves;
mod soak;
mod storms;
mod survival;
mod toy;

use std::time::Duration;

use super::*;
use crate::error::{ErrorKind, Result};
use crate::room::Room;
use crate::rules::Rulebook;
use crate::sim::Setup;
use toy::Toy;

const FRAME_MS: u32 = 10;

struct Peer {
    game: Match,
    id: u64,
    events: Vec<(u32, MatchEvent)>,
    error: Option<Error>,
    /// A frozen peer neither simulates nor moves packets, like one that is stopped or dead.
    is_frozen: bool,
    /// A stalled peer's game runs no frame, while its network thread goes on.
    is_stalled: bool,
    toy: Toy,
}

struct Party {
    network: SimulatedNetwork,
    peers: Vec<Peer>,
    next_id: u64,
}

fn named(name: &str, game: Game) -> MatchConfig {
    MatchConfig { name: name.to_owned(), game, ..MatchConfig::default() }
}

fn builtin(name: &str) -> Game {
    Game::Rulebook(Rulebook::builtin(name).unwrap())
}

fn autoplaying(name: &str, game: Game) -> MatchConfig {
    MatchConfig { autoplay: true, ..named(name, game) }
}

fn watcher(game: Game) -> MatchConfig {
    MatchConfig { spectate: true, ..named("watcher", game) }
}

fn seat_change(seat: u8, change: SeatEvent) -> MatchEvent {
    MatchEvent::Seat { seat, change }
}

/// Two teams, with no countdown.
fn room_for(people: u8, seats: u8, tick_limit: u32) -> RoomConfig {
    let mut setup = Setup::new(7, seats);
    (0..).zip(&mut setup.seats).for_each(|(at, seat)| seat.team = Some(at * 2 / seats));
    let tick_limit = Some(tick_limit);
    RoomConfig { people, countdown_ms: 0, tick_limit, ..RoomConfig::new(setup) }
}

impl Peer {
    fn new(game: Match, id: u64) -> Self {
        let (events, toy) = Default::default();
        Self { game, id, events, error: None, is_frozen: false, is_stalled: false, toy }
    }

    fn frame(&mut self) {
        if self.is_stalled {
            self.game.link.begin_frame().unwrap();
        } else if !self.is_frozen {
            self.error = self.game.update(None).and_then(|()| self.toy.serve(&mut self.game)).err();
            self.events.extend(std::iter::from_fn(|| self.game.next_event()));
        }
    }

    fn room(&self) -> &Room {
        self.game.room().unwrap()
    }

    fn tick_of(&self, wanted: &MatchEvent) -> Option<u32> {
        self.events.iter().find(|(_, event)| event == wanted).map(|&(tick, _)| tick)
    }

    fn saw(&self, wanted: &MatchEvent) -> bool {
        self.tick_of(wanted).is_some()
    }

    fn results(&self) -> Vec<GameResult> {
        let ended = |(_, event): &(_, MatchEvent)| match event {
            MatchEvent::Ended(result) => Some(*result),
            _ => None,
        };
        self.events.iter().filter_map(ended).collect()
    }

    fn state(&self) -> (u32, u64) {
        let hash = self.game.world().map_or(self.toy.sum, |world| world.hash());
        (self.game.tick_count(), hash)
    }
}

impl Party {
    fn hosted(config: MatchConfig, room: RoomConfig) -> Self {
        let network = SimulatedNetwork::new(1);
        network.set_conditions(Conditions {
            delay: Duration::from_millis(20),
            ..Conditions::default()
        });
        let host = Match::host(config, room, Network::Simulated(network.clone(), 1)).unwrap();
        Self { network, peers: vec![Peer::new(host, 1)], next_id: 2 }
    }

    /// `room.people` autoplayers, called P0 and so on, with their game under way.
    fn playing(game: &Game, room: RoomConfig) -> Self {
        let people = room.people;
        let mut party = Self::hosted(autoplaying("P0", game.clone()), room);
        (1..people).for_each(|at| party.join(autoplaying(&format!("P{at}"), game.clone())));
        party.run_until_all(10_000, |peer| peer.game.is_under_way());
        party
    }

    fn join(&mut self, config: MatchConfig) {
        let invite = self.present().find_map(|peer| peer.game.invite()).unwrap();
        let network = Network::Simulated(self.network.clone(), self.next_id);
        self.peers.push(Peer::new(Match::join(config, &invite, network).unwrap(), self.next_id));
        self.next_id += 1;
    }

    /// Replaces a peer with a new process that has only its ticket.
    fn restart(&mut self, at: usize) {
        let Peer { game, id, .. } = self.peers.remove(at);
        let ticket = Ticket::from_bytes(&game.ticket().unwrap().to_bytes()).unwrap();
        let (config, network) = (game.config.clone(), Network::Simulated(self.network.clone(), id));
        drop(game);
        self.peers.insert(at, Peer::new(Match::rejoin(config, &ticket, network).unwrap(), id));
    }

    fn at_seat(&mut self, seat: u8) -> &mut Peer {
        self.peers.iter_mut().find(|peer| peer.game.seat() == Some(seat)).unwrap()
    }

    fn present(&self) -> impl Iterator<Item = &Peer> {
        self.peers.iter().filter(|peer| !peer.is_frozen && !peer.is_stalled)
    }

    fn run(&mut self, ms: u32) {
        for _ in 0..ms / FRAME_MS {
            self.network.advance(Duration::from_millis(FRAME_MS.into()));
            self.peers.iter_mut().for_each(Peer::frame);
        }
    }

    /// Returns the milliseconds that it took.
    #[track_caller]
    fn run_until(&mut self, most_ms: u32, is_done: impl Fn(&Self) -> bool) -> u32 {
        let mut ms = 0;
        while !is_done(self) {
            assert!(ms < most_ms, "not within {most_ms} ms:\n{}", self.describe());
            self.run(FRAME_MS);
            ms += FRAME_MS;
        }
        ms
    }

    #[track_caller]
    fn run_until_all(&mut self, most_ms: u32, is_done: impl Fn(&Peer) -> bool) -> u32 {
        self.run_until(most_ms, |party| party.present().all(&is_done))
    }

    /// Plays to the end, where everyone present must hold the state that was reported.
    #[track_caller]
    fn finish(&mut self, most_ms: u32) -> GameResult {
        self.run_until_all(most_ms, |peer| {
            peer.game.result().is_some() && !peer.results().is_empty()
        });
        let first = self.present().next().unwrap();
        let result = first.game.result().unwrap();
        for peer in self.present() {
            assert_eq!(peer.game.result(), Some(result));
            assert_eq!(peer.state(), result.last_state.unwrap_or(first.state()));
        }
        result
    }

    fn describe(&self) -> String {
        let describe = |peer: &Peer| {
            let (game, phase) = (&peer.game, peer.game.room().map(Room::phase));
            let (status, tick, error) = (game.status(), game.tick_count(), &peer.error);
            format!(
                "{} frozen={} {status:?} {phase:?} tick {tick} {error:?}\n",
                peer.id, peer.is_frozen
            )
        };
        self.peers.iter().map(describe).collect()
    }
}
