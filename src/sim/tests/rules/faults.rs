//! Faults that lockstep games have shipped: each is a way for something local to reach the state.

use std::sync::Arc;

use super::*;
use crate::rules::{Rulebook, Rules};
use crate::sim::{Setup, World, first_difference};

pub(super) fn copy_of(world: &World) -> World {
    World::restore(Arc::clone(world.rules()), &world.snapshot()).unwrap()
}

#[track_caller]
pub(super) fn assert_same(ours: &World, theirs: &World) {
    if ours.hash() != theirs.hash() {
        panic!("tick {}: {:?}", ours.tick_count(), first_difference(ours, theirs, &[]));
    }
}

/// A match between AIs.
pub(super) fn match_of(rules: Rules, seed: u64, seats: u8) -> World {
    let setup = Setup::new(seed, seats);
    let map = Arc::new(setup.generate_map(&rules).unwrap());
    World::new(Arc::new(rules), map, &setup).unwrap()
}

#[test]
fn a_route_does_not_depend_on_who_asked_first_or_on_any_cache() {
    let map = Arena::map(64, 64, &[[30, 0, 2, 20], [30, 21, 2, 35]]);
    let mut arena = arena_on("[units]\nwalker = {}\ngiant.radius = 0.9", map, &[0, 1]);
    let [giant, walker] = [("giant", 10), ("walker", 30)].map(|(it, y)| arena.put(it, 0, 20, y));
    let goal = Command::Move(point(40, 10));
    arena.order(0, goal.clone(), &[giant]);
    arena.run(5);
    arena.order(0, goal, &[walker]);
    let (mut late, mut forgetful) = (copy_of(&arena.world), copy_of(&arena.world));
    for _ in 0..300 {
        arena.run(1);
        forgetful.nav.forget();
        for other in [&mut late, &mut forgetful] {
            other.tick().unwrap();
            assert_same(&arena.world, other);
        }
    }
    assert!(arena.is_near(walker, 40, 10) && !arena.is_near(giant, 40, 10));
}

#[test]
fn no_count_differs_after_joining_while_units_with_claims_die_and_are_redirected() {
    let mut arena = duel(
        "start.bank.gold = 400
        effects.hardy.percent.health = 50
        [units]
        hall = { footprint = 3, trains = 'serf', supply_given = 4, depot = 'gold', income.gold = 1 }
        hut = { footprint = 2, supply_given = 2, build_time = 1, cost.gold = 9, limit = 2 }
        seam = { footprint = 2, deposit.gold = 35 }
        [units.serf]
        supply = 1
        build_time = 0.5
        builds = 'hut'
        gathers = { resources = 'gold', time = 0.3 }
        auras = { effect = 'hardy', radius = 2 }",
    );
    let halls = [20, 26].map(|y| arena.put("hall", 0, 20, y));
    let seam = arena.put_for("seam", Owner::NEUTRAL, 25, 20);
    arena.tell(0, Command::Rally(point(25, 20), seam), &halls);
    let mut joined = copy_of(&arena.world);
    for tick in 0..400 {
        let serfs = arena.every("serf");
        let (command, units) = match tick % 30 {
            7 => (arena.build("hut", 14 + tick / 30, 16), serfs.clone()),
            19 => (Command::Cancel(None), [&halls[..], &arena.every("hut")].concat()),
            23 => (Command::Gather(seam), serfs.clone()),
            _ => (arena.train("serf"), halls.to_vec()),
        };
        let victim =
            if tick == 250 { halls.last() } else { serfs.first().filter(|_| tick % 45 == 0) };
        let mut twin = Arena { world: joined, events: Vec::new() };
        for arena in [&mut arena, &mut twin] {
            victim.into_iter().for_each(|&victim| arena.slay(victim));
            let order = Order::new(command.clone(), units.clone());
            arena.world.submit_sealed(0, &order.to_bytes().unwrap());
            arena.run(1);
        }
        assert_eq!(arena.world.supply(0), twin.world.supply(0));
        assert!(arena.world.snapshot() == twin.world.snapshot(), "at tick {tick}");
        joined = copy_of(&arena.world);
    }
    assert!(arena.refusals().contains(&(Refusal::NoSupply as u32)));
    assert!(
        !arena.raised(EventKind::Built).is_empty() && !arena.raised(EventKind::Earned).is_empty()
    );
}

#[test]
fn among_forty_equal_targets_the_lowest_id_is_first_also_after_a_load() {
    for loads in [false, true] {
        let mut arena = duel(
            "[units]
            bow = { damage = 100, range = 6, cooldown = 0.5, turn_rate = 3600 }
            post = { speed = 0 }",
        );
        arena.put("bow", 0, 32, 32);
        let places = [(5, 0), (-3, 4), (0, -5), (-4, -3), (3, 4)].into_iter().cycle().take(40);
        let posts =
            arena.spawn_all("post", Owner::seat(1), places.map(|(x, y)| point(32 + x, 32 + y)));
        for _ in 0..420 {
            if loads {
                arena.world = copy_of(&arena.world);
            }
            arena.run(1);
        }
        let fallen: Vec<_> = arena.raised(EventKind::Killed).iter().map(|it| it.unit).collect();
        assert_eq!(fallen, posts);
    }
}

#[test]
fn seven_gold_among_three_equal_claimants_goes_by_id_also_after_a_load() {
    for loads in [false, true] {
        let mut arena = duel(
            "[units]
            miner = { gathers = { resources = 'gold', load = 3, time = 1 } }
            seam = { footprint = 1, deposit.gold = 7 }",
        );
        let seam = arena.put_for("seam", Owner::NEUTRAL, 20, 20);
        let miners =
            [(21.5, 20.5), (19.5, 20.5), (20.5, 19.5)].map(|(x, y)| arena.put("miner", 0, x, y));
        arena.tell(0, Command::Gather(seam), &miners);
        if loads {
            arena.world = copy_of(&arena.world);
        }
        arena.run(25);
        assert_eq!(miners.map(|miner| arena.unit(miner).cargo().unwrap().1), [3, 3, 1]);
    }
}

/// Asks all that an interface can, and returns how much it was told.
fn look_at_everything(world: &mut World) -> usize {
    let mut answers = world.events().drain(..).count() + world.possible_kinds().len();
    let teams = world.seats().iter().map(|seat| Viewer::Team(seat.team));
    for viewer in teams.chain([Viewer::All]) {
        for unit in world.units(viewer).step_by(5) {
            let (at, seat) = (unit.position(), unit.owner().as_seat().unwrap_or(0));
            std::hint::black_box((unit.activity(), unit.pose(), unit.target(), world.supply(seat)));
            std::hint::black_box((world.fog(viewer, at.tile()), world.pick(viewer, at, Fx::ONE)));
            let builds = world.rules.kind(unit.kind()).builds.iter();
            let ghosts = builds.map(|&kind| Order::new(Command::Build(kind, at), [unit.id()]));
            answers += ghosts.filter(|ghost| world.check(seat, ghost).is_ok()).count()
                + usize::from(world.has_line_of_sight(at.tile(), Tile::new(9, 9)))
                + world.units_within(viewer, at, Fx::from_int(9)).len();
        }
        answers += world.shots(viewer).count()
            + world.last_seen_buildings(viewer).count()
            + world.pick_box(viewer, point(0, 0), point(60, 60)).len();
    }
    answers
}

#[test]
fn looking_changes_nothing() {
    for (game, recipe) in [("skirmish", "-wb"), ("tug", "-fg-rs-fs")] {
        let rules = Rulebook::builtin(game).unwrap().rules(recipe).unwrap();
        let [mut watched, mut unwatched] = [(); 2].map(|()| match_of(rules.clone(), 3, 4));
        for tick in 0..1500 {
            watched.set_catching_up(tick % 2 == 0);
            assert!(look_at_everything(&mut watched) > 0);
            watched.tick().unwrap();
            unwatched.tick().unwrap();
        }
        assert_same(&watched, &unwatched);
    }
}

#[test]
fn the_layout_of_a_rules_file_leaves_the_match_unchanged() {
    let text = Rulebook::builtin("tug").unwrap().text().to_owned();
    let resaved = format!("\u{feff}{}", crate::rules::reordered(&text).replace('\n', " # !\r\n"));
    let [plain, resaved] = [text, resaved].map(|text| {
        let mut world = match_of(Rules::parse(&text, "tug.toml").unwrap(), 1, 4);
        (0..1500).for_each(|_| world.tick().unwrap());
        world
    });
    assert_same(&plain, &resaved);
}

/// A later release raises that version, and must still come to the same hashes.
#[test]
fn the_version_of_the_map_format_is_no_part_of_a_worlds_hash() {
    let snapshot = duel("").world.snapshot();
    assert!(!snapshot.windows(4).any(|bytes| bytes == b"IMAP"));
}
