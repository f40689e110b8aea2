//! How long a killed player needs to be back in an hour-old match of 1,000 units.
//!
//! The hour passes on a simulated network's clock. During each rejoin that clock follows the real
//! one, so the work of both machines counts, done in turn on one thread.

use std::time::{Duration, Instant};

use instep::play::{Conditions, Game, Match, MatchConfig, MatchEvent, Network};
use instep::play::{RoomConfig, SeatEvent, SimulatedNetwork};
use instep::{Control, Result, Rulebook, Setup};

const TICK: Duration = Duration::from_millis(50);
const TICKS_AN_HOUR: u32 = 72_000;
const ONE_WAY: Duration = Duration::from_millis(40);
const BYTES_A_SECOND: u32 = 500_000;
const REJOINS: usize = 5;
const PATIENCE: Duration = Duration::from_secs(60);

/// `tug` with no end, and with blows so weak that both sides stay at a raised cap.
fn crowded_tug() -> Result<Rulebook> {
    let mut book = Rulebook::builtin("tug")?
        .with_value("units.castle.invulnerable", "true")?
        .with_value("match.time_limit", "7200")?
        .with_value("match.troop_cap", "[480, 480, 480, 480]")?;
    for name in ["normal", "pierce", "magic", "siege"] {
        let weak = "{ light = 5, heavy = 5, fortified = 5 }";
        book = book.with_value(&format!("damage_types.{name}"), weak)?;
    }
    Ok(book)
}

fn autoplaying(game: Game) -> MatchConfig {
    let mut config = MatchConfig::default();
    (config.game, config.autoplay) = (game, true);
    config
}

fn frame<const N: usize>(
    network: &SimulatedNetwork,
    elapsed: Duration,
    peers: [&mut Match; N],
) -> Result<()> {
    network.advance(elapsed);
    peers.into_iter().try_for_each(|peer| peer.update(None))
}

fn is_back(event: MatchEvent) -> bool {
    matches!(event, MatchEvent::Seat { change: SeatEvent::Returned, .. })
}

fn main() -> Result<()> {
    let network = SimulatedNetwork::new(1);
    let mut link = Conditions::default();
    (link.delay, link.bytes_a_second) = (ONE_WAY, BYTES_A_SECOND);
    network.set_conditions(link);
    let line = |peer| Network::Simulated(network.clone(), peer);
    // Two people on one side, since a duel would pause for the absent one.
    let mut room = RoomConfig::new(Setup::new(1, 8));
    for (number, seat) in (0..).zip(&mut room.setup.seats) {
        seat.team = Some(number / 4);
        seat.control = if number < 2 { Control::Person } else { seat.control };
    }
    let config = autoplaying(Game::Rulebook(crowded_tug()?));
    let mut host = Match::host(config.clone(), room, line(1))?;
    let mut guest = Match::join(config.clone(), &host.invite().expect("an invite"), line(2))?;
    while guest.tick_count() < 100 {
        frame(&network, TICK, [&mut host, &mut guest])?;
    }
    let mut due = TICKS_AN_HOUR;
    for _ in 0..REJOINS {
        let ticket = guest.ticket().expect("a ticket");
        drop(guest);
        while host.tick_count() < due {
            frame(&network, TICK, [&mut host])?;
            assert!(host.result().is_none(), "the match ended at tick {}", host.tick_count());
        }
        let (started, mut passed) = (Instant::now(), Duration::ZERO);
        guest = Match::rejoin(config.clone(), &ticket, line(2))?;
        while !std::iter::from_fn(|| guest.next_event()).any(|(_, event)| is_back(event)) {
            assert!(passed < PATIENCE, "the seat did not come back");
            std::thread::sleep(Duration::from_millis(2));
            let before = std::mem::replace(&mut passed, started.elapsed());
            frame(&network, passed - before, [&mut host, &mut guest])?;
        }
        let (tick, units) = (host.tick_count(), host.world().map_or(0, |it| it.unit_count()));
        println!("tick={tick} units={units} rejoin_ms={}", started.elapsed().as_millis());
        due = tick + 100;
    }
    Ok(())
}
