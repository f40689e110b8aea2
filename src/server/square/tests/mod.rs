//! The square and its visitors on virtual time.

mod limits;
mod visits;

use std::collections::BTreeMap;
use std::time::Duration;

use super::picture::{SquareEvent, SquarePlayer};
use super::town::Square;
use super::visit::Visit;
use super::walking::{Course, Ground, PARTS, step_towards};
use super::wire::{Card, Changes, DOOR, Door, News, Sighting, Word};
use super::{MAX_VISITORS, TICK};
use crate::codec;
use crate::error::{Error, ErrorKind};
use crate::map::{Map, Terrain};
use crate::math::Dice;
use crate::session::{Contact, Incoming, MS, SECOND, Time, Transport};
use crate::transport::{Beat, Conditions, Memory, MemoryNetwork};

const SERVER: u64 = 1_000_000;

struct Client {
    visit: Visit,
    end: Memory,
    is_frozen: bool,
    events: Vec<SquareEvent>,
    failure: Option<Error>,
}

struct Town {
    network: MemoryNetwork,
    end: Memory,
    square: Square,
    clients: Vec<Client>,
    now: Time,
    beat: Beat,
    /// By tick and id.
    truth: BTreeMap<(Time, u16), Course>,
    /// Packets and bytes, by receiver.
    sent: BTreeMap<u64, [usize; 2]>,
    cut_off: BTreeMap<u64, Error>,
}

impl Town {
    fn new(map: Option<Map>, visitors: u64) -> Self {
        let network = MemoryNetwork::new(1);
        network.set_conditions(Conditions {
            delay: Duration::from_millis(40),
            ..Conditions::default()
        });
        let (end, square) = (network.endpoint(SERVER), Square::new(map).unwrap());
        let (clients, now, beat, truth, sent, cut_off) = Default::default();
        let mut town = Self { network, end, square, clients, now, beat, truth, sent, cut_off };
        (0..visitors).for_each(|id| town.arrive(id, "game", vec![id as u8]));
        town.run(SECOND);
        town
    }

    fn arrive(&mut self, id: u64, game: &str, profile: Vec<u8>) {
        let (card, serial) =
            (Card { name: format!("p{id}"), profile }, self.clients.len() as u32 * 100);
        let visit =
            Visit::new(self.end.identity().contact, game.into(), card, serial, self.now).unwrap();
        let end = self.network.endpoint(id);
        self.clients.push(Client {
            visit,
            end,
            is_frozen: false,
            events: Vec::new(),
            failure: None,
        });
    }

    fn run(&mut self, time: Time) {
        for _ in 0..time / (10 * MS) {
            self.now += 10 * MS;
            let (now, clock) = (self.now, Duration::from_micros(self.now));
            while let Some(Incoming::Packet { from, bytes }) = self.end.receive(clock) {
                if !self.cut_off.contains_key(&from.number())
                    && self.square.claims(from.key, &bytes)
                    && let Err(error) = self.square.receive(now, from, &bytes)
                {
                    self.square.expel(from.key);
                    self.cut_off.insert(from.number(), error);
                }
            }
            if let steps @ 1.. = self.beat.advance(now) {
                self.square.tick(now, steps, &mut |to, packet| {
                    let [packets, bytes] = self.sent.entry(to.number()).or_default();
                    (*packets, *bytes) = (*packets + 1, *bytes + packet.len());
                    self.end.send(clock, to, packet);
                });
                self.truth.extend(
                    self.square.walkers().map(|walker| ((now / TICK, walker.id), walker.course)),
                );
            }
            for client in self.clients.iter_mut().filter(|client| !client.is_frozen) {
                client.failure = client.visit.update(now, &mut client.end).err();
                client.events.extend(std::iter::from_fn(|| client.visit.events.pop()));
            }
        }
    }

    fn id(&self, client: usize) -> u16 {
        self.clients[client].visit.me.unwrap()
    }

    fn seen(&self, by: usize) -> Vec<SquarePlayer> {
        self.clients[by].visit.picture.players().collect()
    }

    fn own(&self, client: usize) -> SquarePlayer {
        self.seen(client).into_iter().find(|player| player.id == self.id(client)).unwrap()
    }

    fn send_raw(&mut self, client: usize, packet: &[u8]) {
        let to = self.end.identity().contact;
        self.clients[client].end.send(Duration::from_micros(self.now), &to, packet);
    }

    /// How far the client's picture is from where the server had everyone at the time on show.
    fn error(&self, client: usize) -> f32 {
        let shown = self.clients[client].visit.picture.shown;
        let error = |player: &SquarePlayer| {
            let Course { at, step } = self.truth[&(shown / TICK, player.id)];
            let into_tick = (shown % TICK) as f32 / TICK as f32;
            let off = |axis: usize| {
                (f32::from(at[axis]) + f32::from(step[axis]) * into_tick) / PARTS as f32
                    - player.place[axis]
            };
            off(0).hypot(off(1))
        };
        self.seen(client).iter().map(error).fold(0.0, f32::max)
    }

    /// Everyone turns about every two seconds. Returns the first client's worst error.
    fn wander(&mut self, seconds: u64) -> f32 {
        let (mut dice, mut worst) = (Dice::new(self.now, "wander"), 0.0f32);
        for _ in 0..seconds * 50 {
            for client in &mut self.clients {
                if dice.chance(1) {
                    client.visit.wish = [0; 2].map(|_| dice.between(-127, 128) as i8);
                }
            }
            self.run(20 * MS);
            worst = worst.max(self.error(0));
        }
        worst
    }
}
