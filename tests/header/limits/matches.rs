//! Rooms, matches and playbacks.

use super::party::{OWN, Party};
use super::*;

fn send(game: *mut InstepMatch, seat: u32, size: usize) -> InstepResult {
    let order = vec![7u8; size];
    match seat {
        0 => unsafe { instep_match_send(game, order.as_ptr().cast(), size) },
        _ => unsafe { instep_match_send_for_bot(game, seat, order.as_ptr().cast(), size) },
    }
}

#[test]
fn each_setting_of_a_room_has_its_range() {
    type Setting = fn(&mut InstepRoomConfig) -> &mut u32;
    let settings: [(usize, Setting); 5] = [
        (8, |room| &mut room.people),
        (64, |room| &mut room.max_spectators),
        (1_000, |room| &mut room.hash_every),
        (2_000, |room| &mut room.min_delay_ms),
        (1_800_000, |room| &mut room.spectator_delay_ms),
    ];
    capped(128, || {
        for (limit, setting) in settings {
            holds_as(INSTEP_ERROR_INVALID_ARGUMENT, limit, &limit.to_string(), |value| {
                Party::new().host(1, |_, room| *setting(room) = value as u32)
            });
        }
        holds_as(INSTEP_ERROR_INVALID_ARGUMENT, 64, "to 64", |count| {
            Party::new().host(1, |config, _| config.threads = count as u32)
        });
        let host = |own: InstepOwnSimulation| {
            Party::new().host(1, |config, _| config.own_simulation = &own)
        };
        let tick = |micros: usize| InstepOwnSimulation { tick_microseconds: micros as u32, ..OWN };
        holds_as(INSTEP_ERROR_INVALID_ARGUMENT, 1_000_000, "1000 to 1000000", |micros| {
            host(tick(micros))
        });
        ok(host(tick(1_000)));
        fails(host(tick(999)), INSTEP_ERROR_INVALID_ARGUMENT, "1000 to 1000000");
        let section_names = [c"part".as_ptr(); 256];
        holds(255, "limit is 255", |count| {
            let (section_count, section_names) = (count as u32, section_names.as_ptr());
            host(InstepOwnSimulation { section_count, section_names, ..OWN })
        });
    });
}

#[test]
fn a_room_works_with_every_name_profile_and_blob_at_its_limit() {
    type Text = fn(&mut InstepMatchConfig) -> &mut *const std::ffi::c_char;
    let texts: [Text; 4] =
        [|it| &mut it.name, |it| &mut it.password, |it| &mut it.game_id, |it| &mut it.game_version];
    capped(128, || unsafe {
        let (longest, too_long, bytes) = (letters(64), letters(65), vec![7u8; 16 * KIB + 1]);
        let (blob, mut party) = (bytes.as_ptr().cast(), Party::new());
        for field in texts {
            is_over(party.host(1, |it, _| *field(it) = too_long.as_ptr()), "limit is 64");
        }
        let fill = |config: &mut InstepMatchConfig, size| {
            texts.iter().for_each(|field| *field(config) = longest.as_ptr());
            (config.profile, config.profile_length, config.autoplay) = (blob, size, 0);
        };
        is_over(party.host(1, |config, _| fill(config, 4 * KIB + 1)), "limit is 4096");
        holds(16 * KIB, "limit is 16384", |size| {
            party.host(8, |config, room| {
                fill(config, 4 * KIB);
                (room.data, room.data_length) = (blob, size);
            })
        });
        for _ in 1..8 {
            let mut config = party.config();
            fill(&mut config, 4 * KIB);
            party.join(config);
        }
        party.run(3);
        for &game in &party.games {
            holds(KIB, "limit is 1024", |size| instep_room_set_seat_data(game, 0, blob, size));
            ok(instep_room_set_ready(game, 1));
        }
        party.run(3);

        let last = party.games[7];
        assert_eq!(crate::matches::state(last).under_way, 1);
        let name = text(|name, room, n| instep_room_member_name(last, 1, name, room, n));
        assert_eq!(name, longest.to_str().unwrap());
        assert_eq!(get(|n| instep_room_member_profile(last, 1, null_mut(), 0, n)), 4 * KIB);
        assert_eq!(get(|n| instep_room_seat_data(last, 1, null_mut(), 0, n)), KIB);
        assert_eq!(get(|n| instep_room_data(last, null_mut(), 0, n)), 16 * KIB);
        holds(512, "limit is 512", |size| {
            instep_match_save(last, letters(size).as_ptr(), null(), 0, null_mut(), 0, &mut 0)
        });
        let label = letters(512);
        let save = list(|save: *mut u8, room, n| {
            instep_match_save(last, label.as_ptr(), null(), 0, save.cast(), room, n)
        });
        let start = save.len().min(INSTEP_SAVE_HEADER_BYTES as usize);
        ok(instep_save_header(save.as_ptr().cast(), start, &mut sized!(InstepSaveHeader {})));
    });
}

#[test]
fn a_line_has_512_bytes_and_the_newest_4096_events_wait() {
    capped(128, || unsafe {
        let mut party = Party::playing(2);
        let (host, guest) = (party.games[0], party.games[1]);
        holds(512, "limit is 512", |size| instep_room_chat(host, letters(size).as_ptr()));
        holds(512, "limit is 512", |size| instep_match_team_chat(guest, letters(size).as_ptr()));
        party.run(1);
        assert_eq!(party.chat(), [letters(512).to_str().unwrap(); 2]);
        for (said, oldest) in [(4096, "0"), (4097, "1")] {
            for number in 0..said {
                ok(instep_room_chat(host, CString::new(number.to_string()).unwrap().as_ptr()));
                party.run(u32::from(number % 50 == 0));
            }
            party.run(1);
            let chat = party.chat();
            assert_eq!((chat.len(), &*chat[0]), (4096, oldest));
        }
    });
}

#[test]
fn an_order_has_64_kib_and_a_burst_128_kib_or_960_orders() {
    capped(128, || {
        let mut party = Party::playing(2);
        let (host, rate) = (party.games[0], "60 and 8192 bytes a second");
        holds(64 * KIB, "limit is 65536", |size| send(host, 0, size));
        ok(send(host, 0, 64 * KIB));
        is_over(send(host, 0, 1), rate);
        (0..960).for_each(|_| ok(send(host, 3, 1)));
        is_over(send(host, 3, 1), rate);
        party.run(3);
        assert_eq!(party.received.iter().sum::<usize>(), 128 * KIB + 960);
    });
}

#[test]
fn at_most_4096_orders_or_512_kib_wait_to_run() {
    capped(128, || {
        for (count, size) in [(4096, 1), (8, 64 * KIB)] {
            let mut party = Party::playing(1);
            let host = party.games[0];
            (0..count).for_each(|number| ok(send(host, 2 + number % 7, size)));
            is_over(send(host, 0, 1), "4096 orders of 524288 bytes");
            party.run(10);
            assert_eq!(party.received.iter().sum::<usize>(), count as usize * size);
        }
    });
}

#[test]
fn the_speed_of_a_match_and_of_a_playback_and_a_packet_have_their_ranges() {
    capped(128, || unsafe {
        let mut party = Party::playing(1);
        let host = party.games[0];
        let file = list(|file: *mut u8, room, n| instep_match_replay(host, file.cast(), room, n));
        let replay = get(|replay| instep_replay_parse(file.as_ptr().cast(), file.len(), replay));
        let config = sized!(InstepPlaybackConfig { game_id: c"".as_ptr() });
        let playback = get(|playback| instep_playback_new(replay, &config, playback));
        let speeds: [(u32, &dyn Fn(u32) -> InstepResult); 2] = [
            (25, &|percent| instep_match_set_speed(host, percent)),
            (10, &|percent| instep_playback_set_speed(playback, percent)),
        ];
        for (least, set) in speeds {
            let range = format!("{least} to 800");
            holds_as(INSTEP_ERROR_INVALID_ARGUMENT, 800, &range, |percent| set(percent as u32));
            fails(set(least - 1), INSTEP_ERROR_INVALID_ARGUMENT, &range);
            ok(set(least));
        }

        ok(party.host(1, |config, _| config.transport = INSTEP_TRANSPORT_CUSTOM));
        let (custom, packet) = (party.games[1], [0u8; 1151]);
        holds(1150, "1150", |size| instep_match_deliver(custom, 9, packet.as_ptr().cast(), size));
    });
}

#[test]
fn a_state_of_256_mib_reaches_a_late_spectator() {
    capped(2048, || {
        let mut party = Party::playing(1);
        party.state = vec![0; 256 * MIB + 1];
        party.join(InstepMatchConfig { spectate: 1, ..party.config() });
        party.run(10);
        assert_eq!((party.state.len(), &party.received[..]), (256 * MIB, &[256 * MIB][..]));
    });
}
