//! Snapshots that match their own hash, and hold what no match could have come to.

use super::faults::copy_of;
use super::*;
use crate::map::Terrain;
use crate::math::Rect;
use crate::nav::Mover;
use crate::rules::{KindId, Modifier};
use crate::sim::World;
use crate::sim::rule_step::MAX_TWEAKS;
use crate::sim::state::{Input, Job, Leg, Outcome, Route, State, Task, Tweak, Verb};
use crate::sim::systems::{MAX_JOBS, MOST_ADMITTED};

const HALL: usize = 0;
const BOW: usize = 1;
const FORT: usize = 2;
const NO_KIND: KindId = KindId(9);
const OFF_MAP: Vec2 = Vec2::new(Fx::from_int(64), Fx::ZERO);

type Damage = fn(&mut State);
type Filler = fn(&mut State, usize);

/// A bow has shot at a fort, which has seen the hall and is poisoned.
fn sound_world() -> World {
    let mut arena = duel(
        "match.fog = true
        effects.venom.duration = 60
        [units]
        hall = { footprint = 3, trains = 'bow' }
        bow = { damage = 1, range = 9, projectile_speed = 2, on_hit.apply = 'venom' }
        fort = { footprint = 2, health = 900, sight = 12 }",
    );
    let hall = arena.put("hall", 0, 20, 20);
    arena.put("bow", 0, 23, 20);
    arena.put("fort", 1, 28, 20);
    arena.tell(0, Command::Rally(point(9, 9), UnitId::NONE), &[hall]);
    arena.run_until(400, |it| {
        !it.world.state.effects.is_empty() && !it.world.state.shots.is_empty()
    });
    arena.world
}

fn restore_after(world: &World, damage: impl FnOnce(&mut State)) -> Result<World, String> {
    let mut world = copy_of(world);
    damage(&mut world.state);
    World::restore(world.rules().clone(), &world.snapshot()).map_err(|error| error.to_string())
}

fn jobs(state: &mut State) -> &mut Vec<Job> {
    &mut state.workshops.values_mut().next().unwrap().jobs
}

fn ask_for_way(state: &mut State, goal: Tile) {
    let route = Route::towards(Rect::around(goal, 1));
    state.units.route[BOW] = Route { waiting: 1, ..route };
}

#[test]
fn each_part_that_makes_no_sense_is_named() {
    let damages: &[(&str, Damage)] = &[
        ("seats", |state| state.seats.clear()),
        ("seats", |state| state.seats[0].team = 8),
        ("seats", |state| state.seats[0].bank[0] = -1),
        ("seats", |state| state.seats[0].start = OFF_MAP),
        ("seats", |state| _ = state.seats[0].upgrades.insert(UpgradeId(0), 1)),
        ("seats", |state| *state.outcome = Some(Outcome { winner: Some(2), tick: 1 })),
        ("seats", |state| state.brains.truncate(1)),
        ("units", |state| state.units.kind[BOW] = NO_KIND),
        ("units", |state| state.units.owner[BOW] = Owner::seat(2)),
        ("units", |state| state.units.position[BOW] = OFF_MAP),
        ("units", |state| state.units.generation[BOW] = u16::MAX),
        ("units", |state| state.units.health[BOW] = 0),
        ("units", |state| state.units.muster[BOW] = -1),
        ("units", |state| state.units.cargo[BOW].resource = 8),
        ("units", |state| state.units.fight[BOW].spell = 1),
        ("units", |state| state.units.task[BOW] = Task::new(Verb::CAST)),
        ("units", |state| state.units.task[BOW] = Task { detail: 9, ..Task::new(Verb::BUILD) }),
        ("units", |state| state.units.route[BOW] = Route { leg: Leg::GOAL, ..Route::default() }),
        ("units", |state| ask_for_way(state, OFF_MAP.tile())),
        ("buildings", |state| state.units.position[FORT] = state.units.position[HALL]),
        ("buildings", |state| state.units.position[HALL] = Vec2::ZERO),
        ("queues", |state| jobs(state).push(Job::Train(NO_KIND))),
        ("queues", |state| _ = state.workshops.insert(UnitId(u32::MAX), Default::default())),
        ("orders", |state| {
            let units = vec![state.units.id(BOW); 2];
            state.inbox.push(Input::Order(0, Order { units, ..Order::new(Command::Stop, []) }));
        }),
        ("effects and shots", |state| state.effects[0].effect = EffectId(1)),
        ("effects and shots", |state| state.effects[0].unit = UnitId::NONE),
        ("effects and shots", |state| state.shots[0].source.kind = NO_KIND),
        ("effects and shots", |state| state.shots[0].aim = OFF_MAP),
        ("fog", |state| _ = state.visible.pop()),
        ("fog", |state| state.memories[1][0].kind = NO_KIND),
        ("fog", |state| state.memories[1][0].position = Vec2::ZERO),
        ("routes and tiles", |state| _ = state.terrain.insert(Tile::new(-1, 0), Terrain::Wall)),
    ];
    let world = sound_world();
    for (number, (part, damage)) in damages.iter().enumerate() {
        let expected = format!("the snapshot is damaged: its {part} make no sense");
        assert_eq!(restore_after(&world, damage).err(), Some(expected), "damage {number}");
    }
}

#[test]
fn a_list_may_be_as_long_as_play_can_make_it_and_no_longer() {
    let fillers: [(usize, Filler); 3] = [
        (MAX_JOBS, |state, count| *jobs(state) = vec![Job::Train(state.units.kind[BOW]); count]),
        (MAX_TWEAKS, |state, count| {
            let modifier = Modifier { stat: Stat::Armour, add: 1, percent: 0 };
            state.tweaks.insert(state.units.id(BOW), vec![Tweak { modifier, until: 999 }; count]);
        }),
        (MOST_ADMITTED, |state, count| {
            let goals = Rect::new(Tile::new(0, 0), 1, count as i32).tiles();
            let admit = |tile| ((Mover::WALKER, Rect::around(tile, 1)), 0);
            state.routing.admitted = goals.map(admit).collect();
        }),
    ];
    let world = sound_world();
    for (most, fill) in fillers {
        restore_after(&world, |state| fill(state, most)).unwrap().tick().unwrap();
        assert!(restore_after(&world, |state| fill(state, most + 1)).is_err(), "{most}");
    }
}
