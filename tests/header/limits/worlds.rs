//! Worlds and their rule steps.

use super::*;
use crate::world::{Arena, arena_rules, centre, hash, snapshot, state};

#[test]
fn a_world_has_8_seats_and_64_threads() {
    capped(256, || {
        let rules = get(|rules| unsafe { instep_rules_builtin(c"skirmish".as_ptr(), rules) });
        holds(8, "8 seats", |count| {
            let setup = sized!(InstepSetup { seat_count: count as u32 });
            made(|world| unsafe { instep_world_new(rules, &setup, world) }, instep_world_free)
        });
        let arena = Arena::new();
        holds_as(INSTEP_ERROR_INVALID_ARGUMENT, 64, "to 64", |count| unsafe {
            instep_world_set_threads(arena.world, count as u32)
        });
        arena.run(1);
    });
}

/// A map of the greatest size, on which seat 1 has `count` birds, four tiles apart.
pub fn aviary(count: usize, map: *mut *mut InstepMap) -> InstepResult {
    let tile = |at: i32| InstepTile { x: at % 512 * 4, y: at / 512 * 4 };
    let bird = |at| InstepThing { kind: name("bird"), owner: 1, tile: tile(at) };
    let things: Vec<_> = (0..count as i32).map(bird).collect();
    let starts = [1, 2].map(|at| InstepStart { tile: tile(at), team: 0 });
    let definition = sized!(InstepMapDefinition {
        width: 2048,
        height: 2048,
        starts: starts.as_ptr(),
        start_count: starts.len(),
        start_stride: size_of::<InstepStart>(),
        things: things.as_ptr(),
        thing_count: count,
        thing_stride: size_of::<InstepThing>(),
    });
    unsafe { instep_map_new(&definition, map) }
}

#[test]
fn the_largest_map_holds_262144_units_that_take_an_order_for_10000_and_are_restored() {
    capped(1024, || unsafe {
        let (rules, mut map) = (arena_rules(true), null_mut());
        holds(262_144, "limit is 262144", |count| aviary(count, &mut map));
        let seats = [InstepSeatSetup { control: INSTEP_CONTROL_PERSON, ..Default::default() }; 2];
        let seat_stride = size_of::<InstepSeatSetup>() as u32;
        let setup = sized!(InstepSetup { seat_count: 2, map, seats: seats.as_ptr(), seat_stride });
        let world = get(|world| instep_world_new(rules, &setup, world));
        let arena = Arena { rules, world };
        let (birds, kind) = (arena.units(0), arena.kind(c"bird"));
        let spawn = || instep_rule_step_spawn(world, kind, 1, centre(2), centre(2), 0, &mut 0);
        is_over(spawn(), "limit of 262144 units");
        ok(instep_rule_step_remove(world, birds[1].id));
        ok(spawn());
        ok(instep_rule_step_end(world));

        let order = |step: usize, unit_count: u32| {
            let ids: Vec<_> = birds.iter().step_by(step).map(|bird| bird.id).collect();
            let (kind, units, x) = (INSTEP_ORDER_MOVE, ids.as_ptr(), centre(1000));
            instep_world_submit(world, 1, &sized!(InstepOrder { kind, units, unit_count, x }))
        };
        is_over(order(1, 40_000), "limit is 65536");
        is_over(order(1, 262_144), "limit of 65536");
        ok(order(26, 10_000));
        arena.run(1);
        ok(instep_rule_step_end(world));
        let is_busy = |bird: &&InstepUnit| bird.flags & INSTEP_UNIT_NO_TASK == 0;
        assert_eq!(arena.units(0).iter().filter(is_busy).count(), 10_000);

        let bytes = snapshot(world);
        let copy =
            get(|copy| instep_world_restore(rules, bytes.as_ptr().cast(), bytes.len(), copy));
        assert_eq!((hash(copy), state(copy).unit_count), (hash(world), 262_144));
    });
}

#[test]
fn a_rule_step_keeps_16_mib_8_slots_and_256_timed_modifiers() {
    capped(192, || unsafe {
        let arena = Arena::under(arena_rules(true));
        let (world, scout) = (arena.world, arena.find(1, c"scout").id);
        let blob = vec![7u8; 16 * MIB + 1];
        holds(16 * MIB, "limit is 16777216", |size| {
            instep_rule_step_set_blob(world, blob.as_ptr().cast(), size)
        });
        holds_as(INSTEP_ERROR_INVALID_ARGUMENT, 7, "slot", |slot| {
            instep_rule_step_set_slot(world, scout, slot as u32, 1)
        });
        let modify = |ticks| instep_rule_step_modify(world, scout, INSTEP_STAT_ARMOUR, 1, 0, ticks);
        (1..=256).for_each(|ticks| ok(modify(ticks)));
        is_over(modify(257), "256 timed modifiers");
        ok(instep_rule_step_end(world));

        let (before, bytes) = (hash(world), snapshot(world));
        arena.run(1);
        ok(instep_rule_step_end(world));
        ok(instep_world_reload(world, bytes.as_ptr().cast(), bytes.len()));
        assert_eq!((hash(world), arena.stat(scout, INSTEP_STAT_ARMOUR)), (before, 256));
        assert_eq!(get(|length| instep_world_blob(world, null_mut(), 0, length)), 16 * MIB);
    });
}

#[test]
fn the_newest_65536_events_wait() {
    capped(128, || unsafe {
        let arena = Arena::under(arena_rules(true));
        for (raised, oldest) in [(65_536, 0), (65_537, 1)] {
            (0..raised).for_each(|n| ok(instep_rule_step_raise(arena.world, n, 0, 0, 0, 0)));
            ok(instep_rule_step_end(arena.world));
            let events = arena.events(0);
            assert_eq!((events.len(), events[0].detail), (65_536, oldest));
            arena.run(1);
        }
    });
}

/// No world is this large: at the limit, the bytes are read and found to be no snapshot.
#[test]
fn a_snapshot_has_256_mib() {
    capped(384, || {
        let (arena, zeros) = (Arena::new(), vec![0u8; 256 * MIB + 1]);
        let reload =
            |size| unsafe { instep_world_reload(arena.world, zeros.as_ptr().cast(), size) };
        fails(reload(256 * MIB + 1), INSTEP_ERROR_LIMIT_EXCEEDED, "limit is 268435456");
        fails(reload(256 * MIB), INSTEP_ERROR_CORRUPT, "not an Instep snapshot");
    });
}
