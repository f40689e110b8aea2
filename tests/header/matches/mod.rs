//! Matches and rooms, as a C caller sees them.

mod replays;
mod server;
mod survival;

use std::ffi::{CStr, CString};
use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};

use instep::ffi::*;

use crate::support::{fails, get, list, ok, rows, sized, text};

type Handle = *mut InstepMatch;

pub fn state(game: Handle) -> InstepMatchState {
    let mut state = sized!(InstepMatchState {});
    ok(unsafe { instep_match_state(game, &mut state) });
    state
}

fn room(game: Handle) -> InstepRoomState {
    let mut room = sized!(InstepRoomState {});
    ok(unsafe { instep_room_state(game, &mut room) });
    room
}

fn seats(game: Handle) -> Vec<InstepRoomSeat> {
    rows(|buffer, capacity, stride, length| unsafe {
        instep_room_seats(game, buffer, capacity, stride, length)
    })
}

/// The events of one kind that wait, each with its text.
pub fn events(game: Handle, kind: u32) -> Vec<(InstepMatchEvent, String)> {
    let next = || {
        let mut event = sized!(InstepMatchEvent {});
        ok(unsafe { instep_match_next_event(game, &mut event) });
        let words = text(|buffer, capacity, length| unsafe {
            instep_match_event_text(game, buffer, capacity, length)
        });
        (event.kind != 0).then_some((event, words))
    };
    std::iter::from_fn(next).filter(|(event, _)| event.kind == kind).collect()
}

fn hash(game: Handle) -> u64 {
    let world = get(|world| unsafe { instep_match_world(game, world) });
    get(|hash| unsafe { instep_world_hash(world, hash) })
}

fn invite(game: Handle) -> CString {
    let invite = text(|buffer, capacity, length| unsafe {
        instep_match_invite(game, buffer, capacity, length)
    });
    CString::new(invite).unwrap()
}

/// Runs frames in real time, with `between` before each.
fn run_until(games: &[Handle], between: impl Fn(), is_done: fn(InstepMatchState) -> bool) {
    let started = Instant::now();
    while !games.iter().all(|&game| is_done(state(game))) {
        assert!(started.elapsed() < Duration::from_secs(60));
        std::thread::sleep(Duration::from_millis(2));
        between();
        games.iter().for_each(|&game| ok(unsafe { instep_match_update(game, 5_000) }));
    }
}

/// A host of a 2v2 of `tug` and a guest with no rules, on a simulated network.
struct Pair {
    network: *mut InstepNetwork,
    host: Handle,
    guest: Handle,
}

impl Pair {
    fn new() -> Self {
        let network = get(|network| unsafe { instep_network_new(1, network) });
        let conditions = sized!(InstepConditions { delay_ms: 30, loss_percent: 5 });
        ok(unsafe { instep_network_set_conditions(network, &conditions) });
        let rules = get(|rules| unsafe { instep_rules_builtin(c"tug".as_ptr(), rules) });
        let config = |name: &CStr, peer_id, rules| {
            let (transport, name) = (INSTEP_TRANSPORT_SIMULATED, name.as_ptr());
            sized!(InstepMatchConfig { transport, network, peer_id, rules, name })
        };
        let setup = sized!(InstepSetup { seed: 7, seat_count: 4 });
        let room = sized!(InstepRoomConfig { setup: &setup, people: 2 });
        let host =
            get(|host| unsafe { instep_match_host(&config(c"host", 1, rules), &room, host) });
        unsafe { instep_rules_free(rules) };
        let (config, invite) = (config(c"guest", 2, null_mut()), invite(host));
        let guest = get(|guest| unsafe { instep_match_join(&config, invite.as_ptr(), guest) });
        fails(
            unsafe { instep_room_set_ready(guest, 1) },
            INSTEP_ERROR_WRONG_STATE,
            "not in the room",
        );
        let pair = Self { network, host, guest };
        pair.run(3);
        pair
    }

    fn run(&self, seconds: u32) {
        for _ in 0..seconds * 100 {
            ok(unsafe { instep_network_advance(self.network, 10_000) });
            ok(unsafe { instep_match_update(self.host, 0) });
            ok(unsafe { instep_match_update(self.guest, 0) });
        }
    }

    fn start(&self) {
        ok(unsafe { instep_room_set_ready(self.host, 1) });
        ok(unsafe { instep_room_set_ready(self.guest, 1) });
        self.run(2);
        assert_eq!(room(self.guest).phase, INSTEP_PHASE_COUNTDOWN);
        self.run(4);
    }
}

impl Drop for Pair {
    fn drop(&mut self) {
        unsafe {
            instep_network_free(self.network);
            instep_match_free(self.host);
            instep_match_free(self.guest);
        }
    }
}

#[test]
fn people_arrange_a_room_and_play_what_they_picked() {
    let pair = Pair::new();
    let Pair { host, guest, .. } = pair;
    unsafe {
        ok(instep_room_set_layout(host, [1, 1, 2, 2].as_ptr(), 4));
        ok(instep_room_set_recipe(host, c"-NT".as_ptr()));
        ok(instep_room_set_ai(host, 4, INSTEP_STRENGTH_HARD));
        ok(instep_room_pick_faction(host, 0, 2));
        pair.run(1);
        ok(instep_room_pick_faction(guest, 0, 2));
        fails(instep_room_set_ready(guest, 1), INSTEP_ERROR_REFUSED, "host in seat 1 has that one");
        let free = list(|buffer, capacity, length| {
            instep_room_available_factions(guest, 0, buffer, capacity, length)
        });
        assert!(free.contains(&1) && !free.contains(&2));
        fails(instep_room_sit(guest, 1), INSTEP_ERROR_REFUSED, "taken");
        fails(instep_room_kick(guest, 1), INSTEP_ERROR_REFUSED, "leader");
        fails(instep_room_pick_perk(guest, 0, 99), INSTEP_ERROR_INVALID_ARGUMENT, "no perk 99");
        ok(instep_room_pick_perk(guest, 0, 3));
        ok(instep_room_set_seat_data(guest, 0, b"blue".as_ptr().cast(), 4));
        ok(instep_room_sit(guest, 3));
        ok(instep_room_chat(guest, c"ready?".as_ptr()));
        pair.start();

        let (chat, words) = events(host, INSTEP_MATCH_EVENT_CHAT).remove(0);
        let name = text(|buffer, capacity, length| {
            instep_room_member_name(host, chat.member, buffer, capacity, length)
        });
        assert_eq!((&*name, &*words), ("guest", "ready?"));
        let data = list::<u8>(|buffer, capacity, length| {
            instep_room_seat_data(host, 3, buffer.cast(), capacity, length)
        });
        let recipe =
            text(|buffer, capacity, length| instep_room_recipe(guest, buffer, capacity, length));
        assert_eq!((&data[..], &*recipe), (&b"blue"[..], "-nt"));
        instep_rules_free(get(|rules| instep_room_rules(guest, rules)));
    }
    let seats = seats(host);
    assert_eq!((seats[2].member, seats[2].faction, seats[2].perk), (state(guest).member, 2, 3));
    assert_eq!((seats[3].control, seats[3].strength), (INSTEP_CONTROL_AI, INSTEP_STRENGTH_HARD));
    assert_eq!((seats[2].seat, state(guest).team, room(guest).people), (3, 2, 2));
    assert_eq!((state(guest).seat, state(guest).under_way, state(host).is_leader), (3, 1, 1));
}

#[test]
fn a_lent_world_is_read_through_the_ordinary_calls_and_ordered_through_the_match() {
    let pair = Pair::new();
    let Pair { host, guest, .. } = pair;
    let world = get(|world| unsafe { instep_match_world(guest, world) });
    fails(unsafe { instep_world_hash(world, &mut 0) }, INSTEP_ERROR_WRONG_STATE, "no world");
    pair.start();
    unsafe {
        fails(instep_world_tick(world), INSTEP_ERROR_WRONG_STATE, "belongs to a match");
        let units: Vec<InstepUnit> = rows(|buffer, capacity, stride, length| {
            instep_world_units(world, 0, buffer, capacity, stride, length)
        });
        let [theirs, mine] =
            [1, 2].map(|seat| units.iter().find(|unit| unit.owner == seat).unwrap());
        let stop = |unit: &InstepUnit| {
            sized!(InstepOrder { kind: INSTEP_ORDER_STOP, units: &unit.id, unit_count: 1 })
        };
        assert_eq!(instep_match_submit(guest, &stop(theirs)), INSTEP_ERROR_REFUSED);
        ok(instep_match_submit(guest, &stop(mine)));
        assert_eq!(state(guest).pending_orders, 1);
        let bytes = list::<u8>(|buffer, capacity, length| {
            instep_match_pending_order(guest, 1, buffer.cast(), capacity, length)
        });
        let mut order = sized!(InstepOrder {});
        let ids = list(|buffer, capacity, length| {
            instep_order_decode(
                bytes.as_ptr().cast(),
                bytes.len(),
                &mut order,
                buffer,
                capacity,
                length,
            )
        });
        assert_eq!((order.kind, ids), (INSTEP_ORDER_STOP, vec![mine.id]));

        ok(instep_match_set_paused(guest, 1));
        pair.run(2);
        assert!(state(host).paused_by == 2 && state(host).countdown_ms > 100_000);
        let peers: Vec<InstepPeer> = rows(|buffer, capacity, stride, length| {
            instep_match_peers(host, buffer, capacity, stride, length)
        });
        assert!(peers[0].is_host == 1 && (50..150).contains(&peers[1].ping_ms), "{peers:?}");
        ok(instep_match_set_paused(guest, 0));
        ok(instep_match_vote_surrender(guest, 1));
        pair.run(3);
        assert_eq!((state(host).ending, state(host).winner), (INSTEP_ENDING_CONFIRMED, 1));
        assert_eq!((hash(host), seats(guest)[0].team_wins), (hash(guest), 1));
        ok(instep_room_rematch(host));
    }
    pair.run(5);
    assert_eq!((state(guest).under_way, state(guest).ending, room(guest).games_played), (1, 0, 1));
}

#[test]
fn an_offline_game_at_top_speed_runs_on_after_long_frames() {
    unsafe {
        let rules = get(|rules| instep_rules_builtin(c"tug".as_ptr(), rules));
        let config = sized!(InstepMatchConfig { rules, autoplay: 1 });
        let setup = sized!(InstepSetup {});
        let room = sized!(InstepRoomConfig { setup: &setup });
        let game = get(|game| instep_match_offline(&config, &room, game));
        run_until(&[game], || (), |state| state.under_way != 0);
        ok(instep_match_set_speed(game, 800));
        // These deepen the jitter buffer until it holds back many of the short turns.
        for _ in 0..6 {
            std::thread::sleep(Duration::from_millis(200));
            ok(instep_match_update(game, 0));
        }
        run_until(&[game], || (), |state| state.tick > 400);
        instep_match_free(game);
        instep_rules_free(rules);
    }
}

#[test]
fn an_online_save_is_listed_by_its_header_and_carried_on_offline() {
    let pair = Pair::new();
    pair.start();
    let tick = state(pair.guest).tick;
    unsafe {
        let save = list::<u8>(|buffer, capacity, length| {
            instep_match_save(
                pair.guest,
                c"mine".as_ptr(),
                null(),
                0,
                buffer.cast(),
                capacity,
                length,
            )
        });
        let (start, size) = (save.as_ptr().cast(), INSTEP_SAVE_HEADER_BYTES as usize);
        let (mut header, mut team) = (sized!(InstepSaveHeader {}), 0);
        ok(instep_save_header(start, size.min(save.len()), &mut header));
        let label = text(|buffer, capacity, length| {
            instep_save_text(start, save.len(), INSTEP_SAVE_TEXT_LABEL, buffer, capacity, length)
        });
        let name = text(|buffer, capacity, length| {
            instep_save_seat(start, save.len(), 2, &mut team, buffer, capacity, length)
        });
        assert_eq!(
            (header.tick, header.seat_count, &*label, &*name, team),
            (tick, 4, "mine", "guest", 2)
        );

        let config = sized!(InstepMatchConfig { name: c"guest".as_ptr(), autoplay: 1 });
        let mut room =
            sized!(InstepRoomConfig { save: start, save_length: 100, tick_limit: tick + 5 });
        fails(
            instep_match_offline(&config, &room, &mut null_mut()),
            INSTEP_ERROR_TRUNCATED,
            "save",
        );
        room.save_length = save.len();
        let alone = get(|alone| instep_match_offline(&config, &room, alone));
        run_until(&[alone], || (), |state| state.ending != 0);
        assert_eq!((state(alone).tick, state(alone).seat), (tick + 5, 2));
        instep_match_free(alone);
    }
}

#[test]
fn a_game_carries_the_packets_itself() {
    let rules = get(|rules| unsafe { instep_rules_builtin(c"tug".as_ptr(), rules) });
    let config = |peer_id| {
        sized!(InstepMatchConfig {
            transport: INSTEP_TRANSPORT_CUSTOM,
            peer_id,
            rules,
            autoplay: 1,
            manual: 1
        })
    };
    let setup = sized!(InstepSetup {});
    let room = sized!(InstepRoomConfig {
        setup: &setup,
        people: 2,
        tick_limit: 20,
        countdown_ms: INSTEP_ZERO
    });
    let host = get(|host| unsafe { instep_match_host(&config(11), &room, host) });
    let guest =
        get(|guest| unsafe { instep_match_join(&config(22), invite(host).as_ptr(), guest) });
    let carry = |from, from_id, to, to_id| loop {
        let (mut packet, mut peer) = ([0xAA_u8; INSTEP_MAX_PACKET_BYTES as usize], 0);
        let length = get(|length| unsafe {
            instep_match_next_packet(
                from,
                &mut peer,
                packet.as_mut_ptr().cast(),
                packet.len(),
                length,
            )
        });
        if length == 0 {
            break;
        }
        assert_eq!(peer, to_id);
        assert!(packet[length..].iter().all(|&byte| byte == 0xAA), "it wrote past the packet");
        ok(unsafe { instep_match_deliver(to, from_id, packet.as_ptr().cast(), length) });
    };
    let between = || {
        carry(host, 11, guest, 22);
        carry(guest, 22, host, 11);
    };
    run_until(&[host, guest], between, |state| state.ending == INSTEP_ENDING_CONFIRMED);
    assert_eq!(hash(host), hash(guest));
    unsafe {
        instep_match_free(host);
        instep_match_free(guest);
        instep_rules_free(rules);
    }
}

#[test]
fn a_wrong_invite_or_config_makes_no_match() {
    let (config, mut game) = (sized!(InstepMatchConfig {}), null_mut());
    let setup = sized!(InstepSetup {});
    let room = sized!(InstepRoomConfig { setup: &setup });
    let invalid = INSTEP_ERROR_INVALID_ARGUMENT;
    unsafe {
        let junk = instep_match_join(&config, c"hello".as_ptr(), &mut game);
        fails(junk, INSTEP_ERROR_CORRUPT, "invite");
        fails(instep_match_join(&config, null(), &mut game), invalid, "null");
        fails(
            instep_match_rejoin(&config, b"junk".as_ptr().cast(), 4, &mut game),
            INSTEP_ERROR_CORRUPT,
            "ticket",
        );
        fails(instep_match_offline(&config, &room, &mut game), invalid, "needs rules");
        fails(
            instep_match_offline(&config, &sized!(InstepRoomConfig {}), &mut game),
            invalid,
            "setup",
        );
        let nowhere = sized!(InstepMatchConfig { listen: c"nowhere".as_ptr() });
        fails(instep_match_host(&nowhere, &room, &mut game), invalid, "listen");
        fails(instep_match_update(game, 0), invalid, "null");
    }
    assert!(game.is_null());
}
