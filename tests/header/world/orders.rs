//! Orders, their dry run, and the events and queues that they lead to.

use std::ptr::null_mut;

use instep::ffi::*;

use super::*;
use crate::support::*;

#[test]
fn an_order_for_someone_elses_unit_is_refused_and_changes_nothing() {
    let arena = Arena::new();
    let (theirs, before) = (arena.find(2, c"scout").id, hash(arena.world));
    let stop = sized!(InstepOrder { kind: INSTEP_ORDER_STOP });
    for seat in [1, 3] {
        fails(arena.submit(seat, theirs, stop), INSTEP_ERROR_REFUSED, "belongs to someone else");
    }
    let unknown = InstepOrder { kind: 99, ..stop };
    fails(arena.submit(2, theirs, unknown), INSTEP_ERROR_INVALID_ARGUMENT, "order kind 99");
    let vast = InstepOrder { unit_count: u32::MAX, ..stop };
    fails(
        unsafe { instep_world_submit(arena.world, 2, &vast) },
        INSTEP_ERROR_LIMIT_EXCEEDED,
        "limit",
    );
    assert_eq!(hash(arena.world), before);
}

#[test]
fn a_dry_run_says_why_a_site_will_not_do() {
    let arena = Arena::new();
    let (scout, before) = (arena.find(1, c"scout").id, hash(arena.world));
    let check = |column| {
        let (id, x, y) = (arena.kind(c"hall"), centre(column), centre(4));
        let order = sized!(InstepOrder {
            kind: INSTEP_ORDER_BUILD,
            units: &scout,
            unit_count: 1,
            id,
            x,
            y
        });
        get(|refusal| unsafe { instep_world_check(arena.world, 1, &order, refusal) })
    };
    assert_eq!(
        [check(10), check(5), check(60)],
        [0, INSTEP_REFUSAL_SITE_BLOCKED, INSTEP_REFUSAL_OFF_MAP]
    );
    let reason = text(|text, room, n| unsafe { instep_refusal_text(check(5), text, room, n) });
    assert_eq!((reason.as_str(), hash(arena.world)), ("the site is blocked", before));
}

#[test]
fn queued_moves_are_walked_in_turn() {
    let arena = Arena::new();
    let scout = arena.find(1, c"scout");
    arena.walk(scout, 18, 8);
    let (x, y) = (centre(18), centre(16));
    ok(arena.submit(1, scout.id, sized!(InstepOrder { kind: INSTEP_ORDER_MOVE, queued: 1, x, y })));
    arena.run(10);
    let midway = arena.unit(scout.id);
    assert_eq!((midway.action, midway.y / INSTEP_ONE), (INSTEP_ACTION_WALKING, 8));
    arena.run(60);
    let arrived = arena.unit(scout.id);
    assert_eq!((arrived.x / INSTEP_ONE, arrived.y / INSTEP_ONE), (18, 16));
    assert_eq!(arrived.flags, INSTEP_UNIT_NO_TASK);
}

#[test]
fn a_queue_is_paid_for_listed_cancelled_and_worked_through() {
    let arena = Arena::new();
    let (world, hall, scout) = (arena.world, arena.find(1, c"hall").id, arena.kind(c"scout"));
    let boots = arena.id(INSTEP_LIST_UPGRADES, c"boots");
    let jobs = || {
        rows(|rows, room, stride, n| unsafe {
            instep_world_unit_jobs(world, hall, rows, room, stride, n)
        })
    };
    let give = |kind, id| {
        ok(arena.submit(1, hall, sized!(InstepOrder { kind, id, x: centre(12), y: centre(2) })))
    };
    give(INSTEP_ORDER_RALLY, 0);
    give(INSTEP_ORDER_RESEARCH, boots);
    (0..4).for_each(|_| give(INSTEP_ORDER_TRAIN, scout));
    arena.run(1);
    let research = InstepJob { kind: INSTEP_JOB_RESEARCH, id: boots, level: 1 };
    let train = InstepJob { kind: INSTEP_JOB_TRAIN, id: scout, level: 0 };
    assert_eq!((jobs(), arena.gold(1)), (vec![research, train, train, train], 10));
    let refused = arena.events(1).pop().unwrap();
    assert_eq!(
        (refused.kind, refused.detail),
        (INSTEP_EVENT_ORDER_REFUSED, INSTEP_REFUSAL_CANNOT_AFFORD)
    );

    give(INSTEP_ORDER_CANCEL, 2);
    arena.run(1);
    assert_eq!(
        (jobs().len(), arena.gold(1), arena.unit(hall).action),
        (3, 40, INSTEP_ACTION_PRODUCING)
    );
    arena.run(70);
    let levels =
        list(|levels, room, n| unsafe { instep_world_upgrade_levels(world, 1, levels, room, n) });
    assert_eq!((jobs(), levels), (vec![], vec![1]));
    let told: Vec<_> =
        arena.events(1).iter().map(|it| (it.kind, it.unit_kind, it.detail)).collect();
    let (researched, trained) =
        ((INSTEP_EVENT_RESEARCHED, arena.kind(c"hall"), boots), (INSTEP_EVENT_SPAWNED, scout, 0));
    assert_eq!(told, [researched, trained, trained]);
    let (mut x, mut y) = (0, 0);
    ok(unsafe { instep_world_unit_rally(world, hall, &mut x, &mut y) });
    assert_eq!((x, y), (centre(12), centre(2)));
}

#[test]
fn a_cast_shows_as_a_cooldown_and_an_effect_and_a_gift_in_the_bank() {
    let arena = Arena::new();
    let (world, scout) = (arena.world, arena.find(2, c"scout").id);
    let (sprint, quick) =
        (arena.id(INSTEP_LIST_ABILITIES, c"sprint"), arena.id(INSTEP_LIST_EFFECTS, c"quick"));
    let speed = arena.stat(scout, INSTEP_STAT_SPEED);
    arena.events(0);
    ok(arena.submit(2, scout, sized!(InstepOrder { kind: INSTEP_ORDER_CAST, id: sprint })));
    let gift = sized!(InstepOrder { kind: INSTEP_ORDER_GIVE, id: 1, amount: 25, to_seat: 3 });
    ok(unsafe { instep_world_submit(world, 2, &gift) });
    arena.run(5);

    let abilities = rows(|rows, room, stride, n| unsafe {
        instep_world_unit_cooldowns(world, scout, rows, room, stride, n)
    });
    assert!(
        matches!(abilities[..], [InstepCooldown { ability, ticks_left: 90..100, uses: 1 }] if ability == sprint)
    );
    let effects = rows(|rows, room, stride, n| unsafe {
        instep_world_unit_effects(world, scout, rows, room, stride, n)
    });
    assert!(
        matches!(effects[..], [InstepActiveEffect { effect, stacks: 1, ticks_left: 30..40 }] if effect == quick)
    );
    assert_eq!(arena.stat(scout, INSTEP_STAT_SPEED), speed * 11 / 10);
    assert_eq!([arena.gold(2), arena.gold(3)], [75, 125]);
    assert_eq!(arena.events(1), [], "the other team saw none of it");
}

#[test]
fn events_name_who_killed_whom_and_wait_until_they_are_taken() {
    let arena = Arena::new();
    let (archer, victim) = (arena.find(1, c"archer"), arena.find(2, c"scout"));
    arena.walk(victim, 13, 13);
    arena.run(140);
    let (mut one, mut waiting) = (InstepEvent::default(), 0);
    let stride = size_of::<InstepEvent>();
    ok(unsafe { instep_world_take_events(arena.world, 0, null_mut(), 0, 0, &mut waiting) });
    let short = unsafe { instep_world_take_events(arena.world, 0, &mut one, 1, stride, &mut 0) };
    assert_eq!(short, INSTEP_ERROR_BUFFER_TOO_SMALL);

    let events = arena.events(0);
    assert_eq!((events.len(), arena.events(0).len()), (waiting, 0));
    let kill = events.iter().find(|event| event.kind == INSTEP_EVENT_KILLED).unwrap();
    assert_eq!((kill.unit, kill.unit_kind, kill.owner), (victim.id, victim.kind, 2));
    assert_eq!((kill.other, kill.other_kind, kill.other_owner), (archer.id, archer.kind, 1));
    assert_eq!(arena.unit(victim.id), InstepUnit::default());
}

#[test]
fn a_right_click_means_the_most_particular_order_that_would_be_taken() {
    let arena = Arena::new();
    let [hall, scout, archer] = [c"hall", c"scout", c"archer"].map(|kind| arena.find(1, kind).id);
    let enemy = arena.find(2, c"scout");
    let meaning = |unit: u32, target| {
        let (x, y) = (centre(10), centre(10));
        let click = sized!(InstepOrder { units: &unit, unit_count: 1, x, y, target });
        get(|kind| unsafe { instep_world_suggest(arena.world, 1, &click, kind) })
    };
    assert_eq!(meaning(scout, 0), INSTEP_ORDER_MOVE);
    assert_eq!(meaning(hall, 0), INSTEP_ORDER_RALLY);
    assert_eq!(meaning(scout, hall), INSTEP_ORDER_MOVE, "it needs no work");
    assert_eq!(meaning(enemy.id, 0), 0);
    assert_eq!(meaning(archer, enemy.id), INSTEP_ORDER_MOVE, "it is out of sight");

    let (id, x, y) = (arena.kind(c"hall"), 12 * INSTEP_ONE + 9, 8 * INSTEP_ONE);
    let mut ghost = (0, 0);
    ok(unsafe { instep_world_site_centre(arena.world, id, x, y, &mut ghost.0, &mut ghost.1) });
    ok(arena.submit(1, scout, sized!(InstepOrder { kind: INSTEP_ORDER_BUILD, id, x, y })));
    arena.run(12);
    let site = arena.units(0).into_iter().find(|it| it.action == INSTEP_ACTION_UNDER_CONSTRUCTION);
    assert_eq!(site.map(|site| (site.x, site.y)), Some(ghost));
    assert_eq!(meaning(scout, site.unwrap().id), INSTEP_ORDER_REPAIR);

    arena.walk(enemy, 13, 13);
    let is_seen = || arena.units(1).iter().any(|unit| unit.id == enemy.id);
    (0..200).take_while(|_| !is_seen()).for_each(|_| arena.run(1));
    assert_eq!(meaning(archer, enemy.id), INSTEP_ORDER_ATTACK);
}
