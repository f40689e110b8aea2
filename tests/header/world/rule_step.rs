//! A game's own rules.

use std::ptr::{null, null_mut};

use instep::ffi::*;

use super::*;
use crate::support::*;

/// In its first rule step.
fn open_arena() -> Arena {
    Arena::under(arena_rules(true))
}

fn next_step(arena: &Arena) {
    ok(unsafe { instep_rule_step_end(arena.world) });
    arena.run(1);
}

#[test]
fn changes_are_refused_outside_the_step_and_floats_and_hashes_inside_it() {
    let arena = open_arena();
    let (world, scout, view) = (arena.world, arena.find(1, c"scout").id, sized!(InstepView {}));
    assert_eq!(state(world).in_rule_step, 1);
    unsafe {
        for result in [
            instep_world_tick(world),
            instep_world_hash(world, &mut 0),
            instep_world_snapshot(world, null_mut(), 0, &mut 0),
            instep_world_take_events(world, 0, null_mut(), 0, 0, &mut 0),
            instep_view_transforms(world, &view, 1.0, null_mut(), 0, &mut 0),
        ] {
            fails(result, INSTEP_ERROR_WRONG_STATE, "until the rule step has ended");
        }
        ok(instep_rule_step_end(world));
        let before = hash(world);
        for result in [
            instep_rule_step_end(world),
            instep_rule_step_roll(world, 6, &mut 0),
            instep_rule_step_damage(world, scout, 1, 0),
            instep_rule_step_set_blob(world, null(), 0),
            instep_rule_step_events(world, null_mut(), 0, 0, &mut 0),
            instep_rule_step_orders(world, null_mut(), 0, 0, &mut 0),
        ] {
            fails(result, INSTEP_ERROR_WRONG_STATE, "only allowed during the rule step");
        }
        assert_eq!(hash(world), before);
    }
}

#[test]
fn the_step_changes_units() {
    let arena = open_arena();
    let (world, archer) = (arena.world, arena.find(1, c"archer").id);
    let (scout, dragon) = (arena.kind(c"scout"), arena.kind(c"dragon"));
    unsafe {
        let unit =
            get(|unit| instep_rule_step_spawn(world, scout, 0, centre(24), centre(5), 99, unit));
        ok(instep_rule_step_damage(world, unit, 50, 0));
        ok(instep_rule_step_heal(world, unit, 20, 0));
        assert_eq!((arena.unit(unit).health, arena.unit(unit).facing), (70, 99));
        ok(instep_rule_step_place(world, unit, centre(24), centre(9)));
        ok(instep_rule_step_change_owner(world, unit, 3));
        ok(instep_rule_step_change_kind(world, unit, dragon));
        let near = rows(|rows, room, stride, n| {
            instep_world_units_within(
                world,
                0,
                centre(24),
                centre(10),
                INSTEP_ONE,
                rows,
                room,
                stride,
                n,
            )
        });
        assert!(near.iter().map(|it| (it.id, it.owner, it.kind)).eq([(unit, 3, dragon)]));

        ok(instep_rule_step_modify(world, unit, INSTEP_STAT_ARMOUR, 4, 50, 2));
        ok(instep_rule_step_apply_effect(world, unit, 1, 0));
        assert_eq!(arena.stat(unit, INSTEP_STAT_ARMOUR), 6);
        let (x, y) = (centre(30), centre(9));
        let order =
            sized!(InstepOrder { kind: INSTEP_ORDER_MOVE, units: &unit, unit_count: 1, x, y });
        ok(instep_rule_step_submit(world, &order));
        (0..6).for_each(|_| next_step(&arena));
        assert_eq!(
            (arena.stat(unit, INSTEP_STAT_ARMOUR), arena.unit(unit).action),
            (0, INSTEP_ACTION_WALKING)
        );

        ok(instep_rule_step_damage(world, unit, 1000, archer));
        ok(instep_rule_step_remove(world, archer));
        fails(instep_rule_step_heal(world, unit, 1, 0), INSTEP_ERROR_INVALID_ARGUMENT, "not alive");
        let events =
            rows(|rows, room, stride, n| instep_rule_step_events(world, rows, room, stride, n));
        let told: Vec<_> = events.iter().map(|it| (it.kind, it.unit, it.other)).collect();
        assert!(told.contains(&(INSTEP_EVENT_KILLED, unit, archer)), "{told:?}");
        assert!(told.contains(&(INSTEP_EVENT_REMOVED, archer, 0)), "{told:?}");
    }
}

#[test]
fn the_step_changes_the_ground_the_banks_and_the_outcome() {
    let arena = open_arena();
    let world = arena.world;
    unsafe {
        let sees = |row| {
            get(|clear| {
                instep_world_line_of_sight(
                    world,
                    centre(20),
                    centre(15),
                    centre(20),
                    centre(row),
                    clear,
                )
            })
        };
        assert_eq!([sees(18), sees(22)], [1, 0]);
        ok(instep_rule_step_change_tile(world, 20, 2, INSTEP_TERRAIN_WATER));
        let terrain = list(|tiles, room, n| instep_world_terrain(world, tiles, room, n));
        assert_eq!(u32::from(terrain[2 * 48 + 20]), INSTEP_TERRAIN_WATER);
        ok(instep_rule_step_grant(world, 2, 1, -30));
        ok(instep_rule_step_raise(world, 77, -5, 0, 3, 4));
        ok(instep_rule_step_end_match(world, 1));
        ok(instep_rule_step_end(world));
    }
    assert_eq!((arena.gold(2), state(world).winner), (70, 1));
    let told: Vec<_> = arena.events(2).iter().map(|it| (it.kind, it.detail, it.amount)).collect();
    assert!(told.contains(&(INSTEP_EVENT_CUSTOM, 77, -5)), "{told:?}");
    assert!(told.contains(&(INSTEP_EVENT_TILE_CHANGED, INSTEP_TERRAIN_WATER, 0)), "{told:?}");
}

#[test]
fn a_custom_order_reaches_the_step_whole_and_once() {
    let arena = open_arena();
    let (world, scout) = (arena.world, arena.find(1, c"scout").id);
    let orders = || {
        rows(|rows, room, stride, n| unsafe {
            instep_rule_step_orders(world, rows, room, stride, n)
        })
    };
    ok(unsafe { instep_rule_step_end(world) });
    let (data, x) = (b"abc".as_ptr().cast(), centre(2));
    ok(arena.submit(
        1,
        scout,
        sized!(InstepOrder { kind: INSTEP_ORDER_CUSTOM, id: 5, x, data, data_length: 3 }),
    ));
    arena.run(1);
    let wanted = InstepCustomOrder {
        seat: 1,
        id: 5,
        x,
        first_unit: scout,
        unit_count: 1,
        data_length: 3,
        ..Default::default()
    };
    assert_eq!(orders(), [wanted]);
    assert_eq!(
        list(|ids, room, n| unsafe { instep_rule_step_order_units(world, 0, ids, room, n) }),
        [scout]
    );
    assert_eq!(
        list(|bytes: *mut u8, room, n| unsafe {
            instep_rule_step_order_data(world, 0, bytes.cast(), room, n)
        }),
        b"abc"
    );
    next_step(&arena);
    assert_eq!(orders(), []);
}

#[test]
fn slots_the_blob_and_the_dice_are_hashed_and_saved() {
    let scout = open_arena().find(1, c"scout").id;
    let changes: [&dyn Fn(*mut InstepWorld) -> InstepResult; 4] = [
        &|_| INSTEP_OK,
        &|world| unsafe { instep_rule_step_set_slot(world, scout, 7, -9) },
        &|world| unsafe { instep_rule_step_set_blob(world, b"score".as_ptr().cast(), 5) },
        &|world| unsafe { instep_rule_step_roll(world, 6, &mut 0) },
    ];
    let after = |changes: &[&dyn Fn(*mut InstepWorld) -> InstepResult]| {
        let arena = open_arena();
        changes.iter().for_each(|change| ok(change(arena.world)));
        ok(unsafe { instep_rule_step_end(arena.world) });
        arena
    };
    let hashes = changes.map(|change| hash(after(&[change]).world));
    assert_eq!(std::collections::BTreeSet::from(hashes).len(), 4);

    let (bytes, copy) = (snapshot(after(&changes).world), after(&[]));
    ok(unsafe { instep_world_reload(copy.world, bytes.as_ptr().cast(), bytes.len()) });
    assert_eq!(get(|value| unsafe { instep_world_unit_slot(copy.world, scout, 7, value) }), -9);
    assert_eq!(
        list(|bytes: *mut u8, room, n| unsafe {
            instep_world_blob(copy.world, bytes.cast(), room, n)
        }),
        b"score"
    );
}
