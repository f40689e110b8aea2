//! What a map brings: placed things, lanes, regions and waves. And spawners.

use std::sync::Arc;

use super::*;
use crate::map::{Region, Thing, Wave};
use crate::math::Rect;
use crate::rules::{Rulebook, Rules};
use crate::sim::{Setup, World};

const RULES: &str = "
match = { fog = false, troop_cap = [3, 5] }
[units]
creep = { speed = 10, damage = 1, bounty.gold = 4 }
den = { footprint = 2, spawner = { unit = 'creep', every = 1, count = 2 } }
lair = { footprint = 2, spawner = { unit = 'creep', every = 1, for_team = false } }";

/// Two lanes from west to east; the first has a bend.
fn two_lanes() -> Map {
    let mut map = open_map();
    map.lanes = vec![lane(&[[5, 20], [30, 10], [58, 20]]), lane(&[[5, 50], [58, 50]])];
    map.starts[1].tile = Tile::new(60, 3);
    map
}

fn wave(kind: &str, owner: Owner) -> Wave {
    Wave { kind: kind.into(), owner, lane: 0, count: 3, start_ms: 1000, gap_ms: 500 }
}

fn thing(kind: &str, owner: Owner, x: i32) -> Thing {
    Thing { kind: kind.into(), owner, tile: Tile::new(x, 30) }
}

#[test]
fn placed_things_are_there_at_the_start_unless_their_owner_is_absent() {
    let mut map = open_map();
    let owners = [Owner::NEUTRAL, Owner::seat(1), Owner::team(0), Owner::seat(2), Owner::team(5)];
    map.things = (1..).zip(owners).map(|(n, owner)| thing("Creep", owner, 10 * n)).collect();
    let arena = arena_on(RULES, map, &[0, 1]);
    let there: Vec<_> =
        arena.world.units(Viewer::All).map(|it| (it.owner(), it.position())).collect();
    assert_eq!(there, [0, 1, 2].map(|n| (owners[n], point(10.5 + 10.0 * n as f64, 30.5))));
}

#[test]
fn a_unit_steps_out_of_a_forest_of_buildings_that_is_placed_after_it() {
    let mut map = open_map();
    let forest = Rect::new(Tile::new(10, 10), 30, 30);
    let tree = |tile| Thing { kind: "tree".into(), owner: Owner::NEUTRAL, tile };
    map.things =
        [thing("elk", Owner::NEUTRAL, 25)].into_iter().chain(forest.tiles().map(tree)).collect();
    let arena = arena_on("[units]\nelk = {}\ntree.footprint = 1", map, &[0, 1]);
    assert!(!forest.contains(arena.place_of(arena.every("elk")[0]).tile()));
}

#[test]
fn a_map_that_does_not_fit_the_match_is_refused_with_the_cause() {
    let rules = Arc::new(Rules::parse(&format!("version = 1\n{RULES}"), "test.toml").unwrap());
    type Spoil = fn(&mut Map);
    let faults: [(Spoil, &str); 4] = [
        (|map| map.things = vec![thing("crep", Owner::NEUTRAL, 5)], "names `crep`"),
        (|map| map.waves = vec![wave("crep", Owner::NEUTRAL)], "names `crep`"),
        (|map| map.things = vec![thing("den", Owner::NEUTRAL, 5); 2], "den has no room at 5,30"),
        (|map| map.starts.truncate(2), "has 2 starts, too few for 3 seats"),
    ];
    for (spoil, cause) in faults {
        let mut map = two_lanes();
        spoil(&mut map);
        let error = World::new(Arc::clone(&rules), Arc::new(map), &Setup::new(1, 3)).err().unwrap();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_command_that_shapes_the_map_is_refused_on_a_map_that_it_cannot_shape() {
    let setup = Setup::new(1, 2);
    let rules = |game, recipe| Arc::new(Rulebook::builtin(game).unwrap().rules(recipe).unwrap());
    let file = |recipe| setup.generate_map(&rules("tug", recipe)).unwrap().to_text();
    let start = |game, recipe, text: &str| {
        let map = Arc::new(Map::parse(text.as_bytes()).unwrap());
        World::new(rules(game, recipe), map, &setup).map(drop).map_err(|error| error.to_string())
    };
    let (plain, mined) = (file(""), file("-nt-gm"));
    assert_eq!(start("tug", "-rs", &plain), Ok(()));
    assert!(start("tug", "-rs-nt", &plain).unwrap_err().contains("-nt shapes the map"));
    assert_eq!(start("tug", "-gm-rs-nt", &mined), Ok(()));
    assert!(start("tug", "-gm-ol", &mined).unwrap_err().contains("-ol shapes the map"));
    assert_eq!(start("tug", "-nt-ol", &format!("recipe = 'OL -nt'\n{plain}")), Ok(()));

    let bare = Map::filled(96, 96, crate::map::Terrain::Ground).to_text();
    assert_eq!(start("skirmish", "-nc", &bare), Ok(()));
    assert!(start("skirmish", "-sea", &bare).unwrap_err().contains("-sea shapes the map"));
}

#[test]
fn the_monsters_of_a_version_1_map_never_join_the_third_player() {
    let terrain = format!("{}\n", ".".repeat(16)).repeat(16);
    let text = format!(
        "version = 1
        starts = [{{ at = [1, 1] }}, {{ at = [14, 1] }}]
        things = [{{ kind = 'creep', owner = 2, at = [8, 8] }}]
        terrain = '''\n{terrain}'''"
    );
    let mut map = Map::parse(text.as_bytes()).unwrap();
    map.starts.push(map.starts[0].clone());
    let arena = arena_on(RULES, map, &[0, 1, 2]);
    assert_eq!(arena.unit(arena.every("creep")[0]).owner(), Owner::NEUTRAL);
}

#[test]
fn a_wave_appears_on_time_and_marches_by_each_point_of_its_lane() {
    let mut map = two_lanes();
    map.waves = vec![wave("creep", Owner::seat(1))];
    let mut arena = arena_on(RULES, map, &[0, 1]);
    let creep = arena.await_a("creep", 20);
    for (x, y) in [(5, 20), (30, 10), (58, 20)] {
        arena.run_until(100, |arena| arena.place_of(creep).is_within(Fx::from_int(4), point(x, y)));
    }
    let spawned = arena.raised(EventKind::Spawned);
    let made: Vec<_> = spawned.iter().map(|event| (event.owner, event.tick)).collect();
    assert_eq!(made, [20, 30, 40].map(|tick| (Owner::seat(1), tick)));
}

#[test]
fn a_seat_stands_while_a_wave_is_to_come_for_it() {
    let mut map = two_lanes();
    map.waves = vec![wave("throne", Owner::seat(1))];
    let mut arena = arena_on(RULES, map, &[0, 1]);
    for _ in 0..3 {
        assert_eq!(arena.world.outcome(), None);
        let throne = arena.await_a("throne", 20);
        arena.slay(throne);
        arena.run(1);
    }
    assert_eq!(arena.world.outcome().unwrap().winner, Some(0));
}

#[test]
fn a_spawner_sends_the_teams_troops_down_the_nearest_lane_away_from_home() {
    for (seat, y, end) in [(0, 45, point(58, 50)), (1, 45, point(5, 50)), (0, 25, point(58, 20))] {
        let mut arena = arena_on(RULES, two_lanes(), &[0, 1]);
        arena.put("den", seat, 20, y);
        assert_eq!(arena.run_until(30, |arena| arena.every("creep").len() == 2), 20);
        let creep = arena.every("creep")[0];
        assert_eq!(arena.unit(creep).owner(), Owner::team(seat));
        arena.run_until(200, |arena| arena.place_of(creep).is_within(Fx::from_int(4), end));
    }
}

#[test]
fn a_spawner_can_keep_its_troops_for_the_seat() {
    let mut arena = arena_on(RULES, two_lanes(), &[0, 1]);
    arena.put("lair", 0, 20, 45);
    let creep = arena.await_a("creep", 20);
    arena.walk(creep, 10, 30);
    assert!(arena.is_near(creep, 10, 30));
}

#[test]
fn a_troops_kills_pay_the_seat_that_sent_it() {
    let mut arena = arena_on(RULES, two_lanes(), TWO_AGAINST_ONE);
    arena.put("den", 1, 20, 45);
    let victim = arena.put("creep", 2, 30, 50);
    arena.set_health(victim, 1);
    arena.run_until(100, |arena| arena.health_of(victim) == 0);
    assert_eq!([0, 1, 2].map(|seat| arena.gold_of(seat)), [0, 4, 0]);
}

#[test]
fn room_under_the_troop_cap_goes_to_whichever_spawner_is_next_due() {
    let mut arena = arena_on(RULES, two_lanes(), TWO_AGAINST_ONE);
    for seat in [0, 1] {
        arena.put("den", seat, 10 + 5 * seat, 45);
        arena.run(10);
    }
    arena.run(105);
    assert_eq!(arena.every("creep").len(), 5);
    let creep = arena.every("creep")[0];
    arena.slay(creep);
    arena.run(20);
    assert_eq!(arena.every("creep").len(), 5);
    assert_eq!(arena.unit(arena.every("creep")[0]).patron(), Owner::seat(1));
}

#[test]
fn an_impact_can_reach_a_territory() {
    let mut map = open_map();
    let area = Rect::new(Tile::new(0, 0), 20, 64);
    map.regions = vec![Region { name: "west".into(), area, owner: Owner::team(0) }];
    let purge =
        "timers.purge = { for = 'each_seat', impacts = { reach = 'territory', damage = 9 } }";
    let mut arena = arena_on(purge, map, &[0, 1]);
    let foes = [19, 20].map(|x| arena.put("throne", 1, x, 2 * x));
    arena.run(1);
    assert_eq!(foes.map(|foe| arena.health_of(foe)), [91, 100]);
}
