//! The small game that inputs are tried in, and what is done with a world that one gives.

use std::hint::black_box;
use std::sync::{Arc, LazyLock};

use crate::analysis::Scout;
use crate::error::Result;
use crate::map::Map;
use crate::rules::{Rulebook, Rules, Strength};
use crate::sim::{Control, SeatSetup, Setup, Viewer, World, first_difference};

pub(super) const GAME_TEXT: &str = include_str!("game.toml");
pub(super) const MAP_TEXT: &str = include_str!("map.toml");
/// Valid input may ask for a world of any size, which would only slow the search down.
pub(super) const MOST_UNITS: usize = 400;
pub(super) const LONGEST_SIDE: u32 = 96;

pub(super) static BOOK: LazyLock<Rulebook> =
    LazyLock::new(|| Rulebook::parse(GAME_TEXT, "game.toml").expect("the sample is valid"));
pub(super) static RULES: LazyLock<Arc<Rules>> =
    LazyLock::new(|| BOOK.rules("").expect("the sample is valid").into());
pub(super) static MAP: LazyLock<Arc<Map>> =
    LazyLock::new(|| Map::parse(MAP_TEXT.as_bytes()).expect("the sample is valid").into());

/// Two teams, of which only the first seat is a person's.
pub(super) fn setup(seats: u8) -> Setup {
    let seat = |number: u8| SeatSetup {
        team: Some(number % 2),
        control: if number == 0 { Control::Person } else { Control::Ai(Strength::Hard) },
        ..SeatSetup::default()
    };
    Setup { seed: 7, seats: (0..seats).map(seat).collect() }
}

/// Whether a world of these is quick to make and to tick.
pub(super) fn is_small(rules: &Rules, map: &Map) -> bool {
    let loadouts = [&rules.start].into_iter().chain(&rules.factions).chain(&rules.perks);
    let placed = loadouts.flat_map(|loadout| &loadout.units).map(|&(_, count)| count);
    let units: u32 = placed.chain(map.waves.iter().map(|wave| wave.count)).sum();
    map.size().0.max(map.size().1) <= LONGEST_SIDE && units as usize <= MOST_UNITS
}

pub(super) fn play_on(rules: Arc<Rules>, map: Arc<Map>) -> Result<()> {
    if !is_small(&rules, &map) {
        return Ok(());
    }
    let seats = (map.seat_cap().min(4) as u8).clamp(rules.play.min_seats, rules.play.max_seats);
    play(World::new(rules, map, &setup(seats))?, 24)
}

/// Ticks a world and reads its views. Its snapshot must then be accepted, and carry on alike.
pub(super) fn play(mut world: World, ticks: u32) -> Result<()> {
    end_rule_step(&mut world)?;
    let mut scout = Scout::new(&world);
    look(&world);
    for left in (0..ticks).rev() {
        if world.unit_count() > MOST_UNITS {
            return Ok(());
        }
        tick(&mut world)?;
        scout.observe(&world, left == 0);
    }
    look(&world);
    let twin = World::restore(world.rules().clone(), &world.snapshot());
    let mut twin = twin.expect("a world that made sense still does");
    tick(&mut world)?;
    tick(&mut twin)?;
    assert!(world.hash() == twin.hash(), "{:?}", first_difference(&world, &twin, &[]));
    Ok(())
}

fn tick(world: &mut World) -> Result<()> {
    world.tick()?;
    end_rule_step(world)
}

pub(super) fn end_rule_step(world: &mut World) -> Result<()> {
    if world.in_rule_step() { world.end_rule_step() } else { Ok(()) }
}

fn look(world: &World) {
    for unit in world.units(Viewer::All) {
        black_box((unit.activity(), unit.pose(), unit.target(), unit.cargo()));
        black_box((unit.cooldowns().last(), unit.effects().last(), unit.rally_point()));
    }
    let viewer = Viewer::Team(0);
    black_box((world.shots(viewer).count(), world.last_seen_buildings(viewer).count()));
    black_box(world.possible_kinds());
}
