//! Eight peers fight on under faults, while the heap that they hold is counted.

use allocation_counter::measure;

use super::*;
use crate::math::{Dice, Fx, Vec2};
use crate::owner::Owner;
use crate::sim::{Command, Order, Viewer};

const PEERS: usize = 8;
/// These peers are never restarted, which would hide what they leak.
const VETERANS: usize = 4;
const FRAME: Duration = Duration::from_millis(25);
const FRAMES_A_SECOND: u32 = 40;
const TICKS_A_SECOND: u32 = 20;
/// The faults take the first minute of a round. In the rest, a reloaded peer's buffers fill again.
const ROUND_SECONDS: u32 = 180;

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
    /// As the first peer saw them.
    new_hosts: u32,
    returns: u32,
    fighting_seconds: u32,
}

impl Soak {
    fn new(ticks: u32) -> Self {
        let party = Party::playing(&endless_tug(), room_for(PEERS as u8, PEERS as u8, ticks));
        Self { party, dice: Dice::new(1, "soak"), new_hosts: 0, returns: 0, fighting_seconds: 0 }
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
            if builder.is_idle() && game.status() == Status::Live {
                // It may be off the map.
                let _ = game.order(&order);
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
                    MatchEvent::Leader { .. } if at == 0 => self.new_hosts += 1,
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

    fn play_round(&mut self) {
        self.party.network.set_conditions(Conditions {
            delay: Duration::from_millis((10 + self.dice.below(70)).into()),
            jitter: Duration::from_millis(self.dice.below(40).into()),
            loss_percent: 1 + self.dice.below(10) as u8,
            duplicate_percent: self.dice.below(5) as u8,
            ..Conditions::default()
        });
        let host = self.party.peers.iter().position(|peer| peer.game.is_leader()).unwrap();
        let [dropped, killed] =
            [0, VETERANS].map(|first| first + self.dice.below(VETERANS as u32) as usize);
        self.drop_out(host, true);
        self.drop_out(dropped, false);
        self.drop_out(killed, true);
        self.play(ROUND_SECONDS - 60);
    }

    fn log_bytes(&self) -> i64 {
        self.party.peers.iter().map(|peer| peer.game.link.session().log_bytes() as i64).sum()
    }
}

/// Returns what the peers held beside their logs after each round.
fn soak(rounds: u32) -> Vec<i64> {
    let ticks = rounds * ROUND_SECONDS * TICKS_A_SECOND;
    let mut soak = None;
    let mut heap = measure(|| soak = Some(Soak::new(ticks))).bytes_current;
    let (mut soak, mut held) = (soak.unwrap(), Vec::new());
    for round in 1..=rounds {
        heap += measure(|| soak.play_round()).bytes_current;
        let (logs, fighting) = (soak.log_bytes(), std::mem::take(&mut soak.fighting_seconds));
        let game = &soak.party.peers[0].game;
        let (tick, units) = (game.tick_count(), game.world().unwrap().unit_count());
        println!(
            "tick={tick} units={units} fighting_s={fighting} logs={logs} rest={}",
            heap - logs
        );
        assert!(fighting > ROUND_SECONDS / 2, "round {round} had {fighting} s of fighting");
        held.push(heap - logs);
    }
    println!("new_hosts={} returns={}", soak.new_hosts, soak.returns);
    assert!(soak.new_hosts >= rounds && soak.returns >= 2 * rounds);
    let result = soak.party.finish(rounds * 10_000);
    assert_eq!((result.standing, result.last_state.unwrap().0), (Standing::Confirmed, ticks));
    soak.party.run_until_all(5_000, |peer| peer.game.replay_is_whole());
    held
}

#[test]
fn eight_peers_play_six_minutes_under_faults() {
    let held = soak(2);
}

#[test]
#[ignore = "long check"]
fn eight_peers_play_two_hours_under_faults() {
    let held = soak(40);
}
