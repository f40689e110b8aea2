//! Sound data that is tiny beside what it stands for, and must not be taken for a false claim.

use super::party::Party;
use super::worlds::aviary;
use super::*;
use crate::world::{Arena, arena_rules, hash, snapshot};

#[track_caller]
fn is_restored(arena: &Arena) {
    let (rules, bytes) = (arena.rules, snapshot(arena.world));
    let (start, size) = (bytes.as_ptr().cast(), bytes.len());
    let copy = get(|copy| unsafe { instep_world_restore(rules, start, size, copy) });
    assert_eq!(hash(copy), hash(arena.world));
    unsafe { instep_world_free(copy) };
}

#[test]
fn a_world_on_the_largest_empty_map_is_restored() {
    capped(512, || unsafe {
        let (rules, map) = (arena_rules(false), get(|map| aviary(0, map)));
        let setup = sized!(InstepSetup { seat_count: 2, map });
        is_restored(&Arena { rules, world: get(|world| instep_world_new(rules, &setup, world)) });
    });
}

#[test]
fn a_world_with_300_000_tiny_orders_waiting_is_restored() {
    capped(256, || {
        let arena = Arena::new();
        let (scout, hold) =
            (arena.find(1, c"scout").id, sized!(InstepOrder { kind: INSTEP_ORDER_HOLD }));
        (0..300_000).for_each(|_| ok(arena.submit(1, scout, hold)));
        is_restored(&arena);
    });
}

#[test]
fn a_state_of_64_mib_of_zeros_is_saved_resumed_and_opens_the_replay() {
    capped(1024, || unsafe {
        let (saver, state) = (Party::playing(1), vec![0u8; 64 * MIB]);
        let (mut save, mut save_length) = (vec![0u8; MIB], 0);
        let (game, zeros, room) = (saver.games[0], state.as_ptr().cast(), save.as_mut_ptr().cast());
        ok(instep_match_save(game, null(), zeros, state.len(), room, MIB, &mut save_length));

        let mut party = Party::new();
        ok(party.host(1, |_, config| {
            (config.setup, config.save, config.save_length) = (null(), room, save_length)
        }));
        party.run(2);
        assert_eq!(party.received, [state.len()]);
        let (mut file, mut size) = (vec![0u8; MIB], 0);
        ok(instep_match_replay(party.games[0], file.as_mut_ptr().cast(), MIB, &mut size));
        ok(made(
            |replay| instep_replay_parse(file.as_ptr().cast(), size, replay),
            instep_replay_free,
        ));
    });
}
