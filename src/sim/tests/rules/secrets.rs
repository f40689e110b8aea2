//! What becomes of a building under fog changes nothing that those who remember it can notice.

use super::*;
use crate::map::Thing;
use crate::sim::Activity;

const RULES: &str = "
abilities.bolt = { aim = 'unit', impacts = { damage = 1 } }
[units]
scout = { sight = 5, speed = 10 }
bow = { sight = 5, speed = 10, damage = 10, range = 12, abilities = 'bolt' }
mason = { sight = 5, speed = 10, repairs = true, gathers = { resources = 'gold', time = 1 } }
hut = { footprint = 3, sight = 2, trains = 'mason' }
seam = { footprint = 3, deposit.gold = 99, invulnerable = true }";

/// Two worlds in which seat 0 has seen a building and left. In the second it has fallen since.
fn with_and_without(kind: &str, owner: Owner) -> ([Arena; 2], UnitId) {
    let mut building = UnitId::NONE;
    let arenas = [false, true].map(|falls| {
        let mut arena = duel(RULES);
        let scout = arena.put("scout", 0, 36, 20);
        arena.put("bow", 0, 5, 20.5);
        arena.put("mason", 0, 5, 20.5);
        arena.put("hut", 0, 5, 30);
        building = arena.put_for(kind, owner, 40, 20);
        arena.walk(scout, 36, 50);
        if falls {
            arena.slay(building);
        }
        arena.run(8);
        arena
    });
    (arenas, building)
}

fn sign_of(arena: &Arena, unit: UnitId) -> (Activity, UnitId, bool, i32) {
    let unit = arena.unit(unit);
    (unit.activity().0, unit.target(), unit.is_idle(), unit.position().x.floor())
}

/// Checks that a unit does the same in both worlds until it comes in sight of the site.
#[track_caller]
fn approaches_alike(arenas: &mut [Arena; 2], kind: &str) -> [UnitId; 2] {
    let units = arenas.each_ref().map(|arena| *arena.every(kind).last().unwrap());
    for _ in 0..200 {
        arenas.iter_mut().for_each(|arena| arena.run(1));
        let [standing, fallen] = [0, 1].map(|world| sign_of(&arenas[world], units[world]));
        assert_eq!(standing, fallen);
        if standing.3 >= 33 {
            return units;
        }
    }
    panic!("it never came in sight of the site");
}

#[test]
fn no_dry_run_tells_whether_a_remembered_building_still_stands() {
    for (kind, owner) in [("hut", Owner::seat(1)), ("seam", Owner::NEUTRAL)] {
        let (arenas, it) = with_and_without(kind, owner);
        let answers = arenas.each_ref().map(|arena| {
            let own = [arena.every("bow")[0], arena.every("mason")[0]];
            let on_it = [Command::Attack, Command::Gather, Command::Repair].map(|verb| verb(it));
            let on_it = on_it.into_iter().chain([arena.cast_on("bolt", it)]);
            let mut answers: Vec<_> = on_it.map(|command| arena.check(0, command, &own)).collect();
            answers.push(arena.check(0, Command::Stop, &[it]));
            answers
        });
        assert_eq!(answers[0], answers[1], "{kind}");
    }
}

#[test]
fn an_attacker_learns_that_a_building_has_fallen_only_on_seeing_its_site() {
    let (mut arenas, hut) = with_and_without("hut", Owner::seat(1));
    for arena in &mut arenas {
        arena.tell(0, Command::Attack(hut), &arena.every("bow"));
    }
    let [_, bow] = approaches_alike(&mut arenas, "bow");
    arenas[0].run_until(40, |arena| arena.health_of(hut) < 100);
    arenas[1].run_until(20, |arena| arena.unit(bow).is_idle());
}

#[test]
fn a_gatherer_learns_that_a_deposit_is_spent_only_on_seeing_its_site() {
    let (mut arenas, seam) = with_and_without("seam", Owner::NEUTRAL);
    for arena in &mut arenas {
        arena.tell(0, Command::Gather(seam), &arena.every("mason"));
    }
    let [first, second] = approaches_alike(&mut arenas, "mason");
    arenas[0].run_until(60, |arena| arena.unit(first).cargo().is_some());
    arenas[1].run_until(20, |arena| arena.unit(second).is_idle());
}

/// A mason that is sent to a seam which everybody has known of from the start, and which is gone.
fn sent_to_a_spent_seam(mut map: Map) -> (Arena, UnitId) {
    let tile = Tile::new(40, 20);
    map.things.push(Thing { kind: "seam".into(), owner: Owner::NEUTRAL, tile });
    let mut arena = arena_on(RULES, map, &[0, 1]);
    let (mason, seam) = (arena.put("mason", 0, 5, 20.5), arena.every("seam")[0]);
    arena.slay(seam);
    arena.tell(0, Command::Gather(seam), &[mason]);
    (arena, mason)
}

#[test]
fn a_gatherer_that_cannot_see_a_spent_deposit_finds_out_beside_its_site() {
    let mut map = open_map();
    map.heights.chunks_mut(64).for_each(|row| row[39..].fill(1));
    let (mut arena, mason) = sent_to_a_spent_seam(map);
    arena.run_until(200, |arena| arena.unit(mason).is_idle());
    assert!(arena.is_near(mason, 38.5, 20.5));
    assert_eq!(arena.world.last_seen_buildings(Viewer::Team(0)).count(), 0);
}

#[test]
fn a_gatherer_with_no_way_to_a_spent_deposit_gives_up_and_learns_nothing() {
    let (mut arena, mason) =
        sent_to_a_spent_seam(Arena::map(64, 64, &[[25, 5, 1, 59], [25, 5, 39, 1]]));
    arena.run_until(200, |arena| arena.unit(mason).is_idle());
    assert_eq!(arena.world.last_seen_buildings(Viewer::Team(0)).count(), 1);
}

#[test]
fn a_building_that_falls_in_sight_leaves_no_ghost() {
    let mut arena = duel(RULES);
    let (bow, hut) = (arena.put("bow", 0, 36, 20), arena.put("hut", 1, 40, 20));
    arena.slay(hut);
    assert_eq!(arena.world.last_seen_buildings(Viewer::Team(0)).count(), 0);
    arena.refuses(0, Command::Attack(hut), &[bow], Refusal::TargetUnseen);
}
