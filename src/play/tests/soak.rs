//! Eight peers fight on under faults, while the heap that they hold is counted.

use allocation_counter::measure;

use super::*;
use crate::math::{Dice, Fx, Vec2};
use crate::owner::Owner;
use crate::sim::{Command, Order, Viewer, World};

const PEERS: usize = 8;
/// These peers are never restarted, which would hide what they leak.
const VETERANS: usize = 4;
const FRAME: Duration = Duration::from_millis(25);
const FRAMES_A_SECOND: u32 = 40;
const TICKS_A_SECOND: u32 = 20;
/// The faults take the first minute of a round. In the rest, a reloaded peer's buffers fill again.
const ROUND_SECONDS: u32 = 180;
/// Builders are left to put their houses up for this long.
const BUILDING_TICKS: u32 = 120 * TICKS_A_SECOND;
/// For all eight together, whose queues keep the size of their worst moment.
const SLACK_BYTES: i64 = 256 << 10;
/// A route cache keeps 320 fields, each with two bytes for a tile.
const FULL_CACHE_BYTES: i64 = 320 * 2 * 64 * 64;

/// A `tug` that nobody can win, with armies that soon reach their size.
fn endless_tug() -> Game {
    let changes = [
        ("units.castle.invulnerable", "true"),
        ("units.tower.invulnerable", "true"),
        ("units.structure.invulnerable", "true"),
        ("units.structure.limit", "1"),
        ("start.bank.gold", "5000"),
        ("match.time_limit", "10000"),
        ("match.troop_cap", "12"),
        ("map.lanes", "1"),
        ("map.size", "64"),
    ];
    let change = |book: Rulebook, (key, value)| book.with_value(key, value).unwrap();
    Game::Rulebook(changes.into_iter().fold(Rulebook::builtin("tug").unwrap(), change))
}

struct Soak {
    party: Party,
    dice: Dice,
    /// The bytes that the party holds.
    heap: i64,
    /// Beside those of autoplay.
    orders: u32,
    new_hosts: u32,
    /// As the first peer saw them.
    returns: u32,
    fighting_seconds: u32,
}

impl Soak {
    fn new(ticks: u32) -> Self {
        let party = Party::playing(&endless_tug(), room_for(PEERS as u8, PEERS as u8, ticks));
        let dice = Dice::new(1, "soak");
        Self { party, dice, heap: 0, orders: 0, new_hosts: 0, returns: 0, fighting_seconds: 0 }
    }

    /// Beside its autoplay, everyone walks a builder about.
    fn give_orders(&mut self) {
        for Peer { game, .. } in self.party.peers.iter_mut().filter(|peer| !peer.is_frozen) {
            let Some((seat, world)) = game.seat().zip(game.world()) else { continue };
            let builder = world.units(Viewer::All).find(|it| it.owner() == Owner::seat(seat));
            let Some(builder) = builder else { continue };
            let [x, y] = [0; 2].map(|_| Fx::from_int(self.dice.between(-1, 2)));
            let place = builder.position() + Vec2::new(x, y);
            let order = Order::new(Command::Move(place), [builder.id()]);
            let may_interrupt = builder.is_idle() || world.tick_count() > BUILDING_TICKS;
            if may_interrupt && game.status() == Status::Live {
                // It may be off the map.
                self.orders += u32::from(game.order(&order).is_ok());
            }
        }
    }

    fn read_events(&mut self) {
        for (at, peer) in self.party.peers.iter_mut().enumerate() {
            assert_eq!(peer.error, None, "peer {at}");
            peer.game.world_mut().into_iter().for_each(|world| world.events().clear());
            for (_, event) in std::mem::take(&mut peer.events) {
                match event {
                    MatchEvent::Desync => panic!("{}", peer.game.desync().unwrap()),
                    MatchEvent::Seat { change: SeatEvent::Returned, .. } if at == 0 => {
                        self.returns += 1;
                    }
                    _ => {}
                }
            }
        }
    }

    fn play(&mut self, seconds: u32) {
        for _ in 0..seconds {
            self.read_events();
            for frame in 0..FRAMES_A_SECOND {
                if frame % (FRAMES_A_SECOND / 2) == 0 {
                    self.give_orders();
                }
                self.party.network.advance(FRAME);
                self.party.peers.iter_mut().for_each(Peer::frame);
            }
            let witness = self.party.present().map(|peer| peer.game.units_fighting()).max();
            self.fighting_seconds += u32::from(witness > Some(0));
        }
    }

    /// Takes a peer away for a part of 20 s. Any but a veteran may come back as a new process.
    fn drop_out(&mut self, victim: usize, is_killed: bool) {
        let away = 3 + self.dice.below(8);
        self.party.peers[victim].is_frozen = true;
        self.play(away);
        self.party.peers[victim].is_frozen = false;
        if is_killed && victim >= VETERANS {
            self.party.restart(victim);
        }
        self.play(20 - away);
    }

    fn host(&self) -> usize {
        self.party.peers.iter().position(|peer| peer.game.is_leader()).unwrap()
    }

    fn play_round(&mut self) {
        self.party.network.set_conditions(Conditions {
            delay: Duration::from_millis((10 + self.dice.below(70)).into()),
            jitter: Duration::from_millis(self.dice.below(40).into()),
            loss_percent: 1 + self.dice.below(10) as u8,
            duplicate_percent: self.dice.below(5) as u8,
            ..Conditions::default()
        });
        let host = self.host();
        let [dropped, killed] =
            [0, VETERANS].map(|first| first + self.dice.below(VETERANS as u32) as usize);
        self.drop_out(host, true);
        self.new_hosts += u32::from(self.host() != host);
        self.drop_out(dropped, false);
        self.drop_out(killed, true);
        self.play(ROUND_SECONDS - 60);
    }

    /// What all the peers' logs take, and their replays.
    fn history_bytes(&self) -> [i64; 2] {
        let each = || self.party.peers.iter().map(|peer| peer.game.history_bytes());
        [0, 1].map(|part| each().map(|bytes| bytes[part] as i64).sum())
    }

    fn play_counted_round(&mut self, round: u32) {
        let orders_before = self.orders;
        let counted = measure(|| self.play_round());
        let peak = self.heap + counted.bytes_max as i64;
        self.heap += counted.bytes_current;
        let [logs, replays] = self.history_bytes();
        let (rest, game) = (self.heap - logs - replays, &self.party.peers[0].game);
        let (tick, units) = (game.tick_count(), game.world().unwrap().unit_count());
        println!("tick={tick} units={units} logs={logs} replays={replays} rest={rest} peak={peak}");
        let (fighting, orders) =
            (std::mem::take(&mut self.fighting_seconds), self.orders - orders_before);
        assert!(fighting > ROUND_SECONDS / 2, "round {round} had {fighting} s of fighting");
        assert!(orders > PEERS as u32 * ROUND_SECONDS, "round {round} had {orders} orders");
    }

    /// Empties the route caches, by putting a copy in each world's place. Returns what is then
    /// held beside logs and replays.
    fn bare_heap(&mut self) -> i64 {
        let mut largest_cache = 0;
        for stage in self.party.peers.iter_mut().flat_map(|peer| &mut peer.game.stage) {
            let (rules, world) = (stage.rules.clone().unwrap(), stage.world.as_mut().unwrap());
            let copying = measure(|| *world = World::restore(rules, &world.snapshot()).unwrap());
            self.heap += copying.bytes_current;
            largest_cache = largest_cache.max(-copying.bytes_current);
        }
        let bare = self.heap - self.history_bytes().iter().sum::<i64>();
        println!("bare={bare} largest_cache={largest_cache}");
        assert!(largest_cache < FULL_CACHE_BYTES, "a world held {largest_cache} bytes to spare");
        bare
    }
}

fn soak(rounds: u32) {
    let ticks = rounds * ROUND_SECONDS * TICKS_A_SECOND;
    let mut soak = None;
    let heap = measure(|| soak = Some(Soak::new(ticks))).bytes_current;
    let mut soak = Soak { heap, ..soak.unwrap() };
    soak.play_counted_round(1);
    let at_first = soak.bare_heap();
    (2..=rounds).for_each(|round| soak.play_counted_round(round));
    let growth = soak.bare_heap() - at_first;
    let Soak { new_hosts, returns, orders, .. } = soak;
    println!("growth={growth} new_hosts={new_hosts} returns={returns} orders={orders}");
    assert!(new_hosts == rounds && returns >= 2 * rounds);
    let result = soak.party.finish(rounds * 10_000);
    assert_eq!((result.standing, result.last_state.unwrap().0), (Standing::Confirmed, ticks));
    soak.party.run_until_all(5_000, |peer| peer.game.replay_is_whole());
    assert!(growth < SLACK_BYTES, "the heap grew by {growth} bytes");
}

#[test]
fn eight_peers_play_six_minutes_under_faults() {
    soak(2);
}

#[test]
#[ignore = "long check"]
fn eight_peers_play_two_hours_under_faults() {
    soak(40);
}
