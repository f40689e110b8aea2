//! A short game of `tug`, watched in every way.

use std::sync::LazyLock;

use super::*;
use crate::replay::{Recorder, Recording};
use crate::sim::EventKind;

const TICKS: u32 = 450;
const TICK: Duration = Duration::from_millis(50);

/// The replay, and the hash after each tick.
static GAME: LazyLock<(Vec<u8>, Vec<u64>)> = LazyLock::new(|| {
    let (mut game, mut dice) = (four_on_four("tug", &[], Control::Person), Dice::new(1, "hands"));
    let mut hashes = vec![game.world().hash()];
    for tick in 0..TICKS {
        let seat = (tick % 8) as u8;
        game.submit(seat, &fidget(game.world(), seat, &mut dice).unwrap()).unwrap();
        game.tick().unwrap();
        hashes.push(game.world().hash());
    }
    (game.finish().unwrap(), hashes)
});

fn watch() -> Playback {
    open(&GAME.0, &PlaybackConfig::default())
}

fn event_kinds(playback: &mut Playback) -> Vec<EventKind> {
    playback.world_mut().unwrap().events().drain(..).map(|event| event.kind).collect()
}

/// The game's replay, written again with a change to its header or to each turn.
fn rewritten(
    change_header: impl Fn(&mut ReplayHeader),
    keeps_inputs: impl Fn(u32) -> bool,
) -> Vec<u8> {
    let original = Recording::read(&GAME.0).unwrap();
    let mut header = ReplayHeader::from_bytes(&original.header).unwrap();
    change_header(&mut header);
    let mut recorder = Recorder::new(&header.to_bytes(), 20, None).unwrap();
    for number in 1..=TICKS {
        let inputs = original.inputs_after(number - 1).into_iter();
        inputs.filter(|_| keeps_inputs(number)).for_each(|input| recorder.input(input));
        recorder.tick().unwrap();
        recorder.fingerprint(number, GAME.1[number as usize]);
    }
    recorder.to_bytes()
}

#[test]
fn the_clock_follows_the_speed_and_stops_for_a_pause_and_at_the_end() {
    let mut playback = watch();
    playback.update(Duration::ZERO, None).unwrap();
    let mut after = |percent, paused, elapsed| {
        playback.set_speed(percent).unwrap();
        playback.set_paused(paused);
        playback.update(elapsed, None).unwrap();
        assert_eq!(playback.world().unwrap().hash(), GAME.1[playback.tick_count() as usize]);
        (playback.tick_count(), playback.fraction())
    };
    assert_eq!(after(100, false, TICK * 10), (10, 1.0));
    assert_eq!(after(50, false, TICK), (11, 0.5));
    assert_eq!(after(800, true, TICK * 100), (11, 0.5));
    assert_eq!(after(800, false, TICK), (19, 0.5));
    assert_eq!(after(800, false, Duration::MAX), (TICKS, 1.0));
    assert_eq!(playback.set_speed(801).unwrap_err().kind(), ErrorKind::InvalidArgument);
}

#[test]
fn a_seek_either_way_lands_on_the_hash_of_playing_there_under_any_cap() {
    let mut roomy = watch();
    hash_after_seek(&mut roomy, 0);
    for memory_cap in [0, roomy.memory_used() / 3, 1] {
        let mut playback = open(&GAME.0, &PlaybackConfig { memory_cap, ..Default::default() });
        for tick in [333, 0, TICKS, 1, 200, 199, 201, 219, 40, TICKS - 1] {
            assert_eq!(hash_after_seek(&mut playback, tick), GAME.1[tick as usize], "tick {tick}");
            assert_eq!(event_kinds(&mut playback), [EventKind::WorldReplaced]);
        }
        assert!(memory_cap <= 1 || playback.memory_used() <= memory_cap);
    }
}

#[test]
fn stepping_moves_one_tick_either_way_and_pauses() {
    let mut playback = watch();
    hash_after_seek(&mut playback, 100);
    for (ticks, tick) in [(1, 101), (1, 102), (-1, 101), (-500, 0), (i32::MAX, TICKS)] {
        event_kinds(&mut playback);
        playback.move_by(ticks);
        playback.update(TICK * 9, None).unwrap();
        assert_eq!(playback.world().unwrap().hash(), GAME.1[tick as usize]);
        assert_eq!(event_kinds(&mut playback).contains(&EventKind::WorldReplaced), ticks < 0);
    }
}

#[test]
fn with_no_time_to_spare_a_frame_makes_one_move_and_the_first_pass_reports_its_progress() {
    let mut playback = watch();
    playback.set_paused(true);
    let mut progress = vec![0];
    while playback.first_pass_tick() < TICKS {
        playback.update(TICK, Some(Duration::ZERO)).unwrap();
        progress.push(playback.first_pass_tick());
    }
    assert!(progress.windows(2).all(|pair| pair[1] - pair[0] <= 1));
    assert_eq!((playback.tick_count(), playback.world().unwrap().hash()), (0, GAME.1[0]));
}

#[test]
fn plain_play_raises_every_event_although_the_first_pass_is_ahead() {
    let events = |budget| {
        let (mut playback, mut events) = (watch(), Vec::new());
        while playback.tick_count() < TICKS {
            playback.update(TICK * 45, budget).unwrap();
            events.extend(playback.world_mut().unwrap().events().drain(..));
        }
        events
    };
    let unhurried = events(None);
    assert!(unhurried.iter().all(|event| !event.catching_up) && !unhurried.is_empty());
    assert_eq!(unhurried, events(Some(Duration::ZERO)));
}

#[test]
fn a_cut_file_plays_to_its_last_whole_turn() {
    // A power cut can leave zeros where the rest should be.
    for zeros in [0, 4096] {
        let file = [&GAME.0[..GAME.0.len() - 700], &vec![0; zeros]].concat();
        let mut playback = open(&file, &PlaybackConfig::default());
        let last = playback.last_tick();
        assert!(playback.replay().is_truncated() && (1..TICKS).contains(&last), "{last}");
        assert_eq!(hash_after_seek(&mut playback, last), GAME.1[last as usize]);
    }
}

#[test]
fn a_replay_that_plays_otherwise_says_so_once_and_ends_there() {
    let lossy = rewritten(|_| {}, |tick| tick < 250);
    let mut playback = open(&lossy, &PlaybackConfig::default());
    let error = playback.update(TICK, None).unwrap_err();
    assert!(error.kind() == ErrorKind::Desync && error.to_string().contains("tick 400"), "{error}");
    assert_eq!((playback.last_tick(), playback.has_diverged()), (400, true));
    assert_eq!(hash_after_seek(&mut playback, 240), GAME.1[240]);
    assert_ne!(hash_after_seek(&mut playback, 400), GAME.1[400]);
}

#[test]
fn a_header_that_cannot_be_played_is_named() {
    let refusal = |change: fn(&mut ReplayHeader)| {
        let replay = Replay::from_bytes(&rewritten(change, |_| true));
        let playback = replay.and_then(|replay| Playback::new(replay.into(), &Default::default()));
        playback.err().unwrap().to_string()
    };
    assert!(refusal(|header| header.tick_micros = 0).contains("damaged"));
    assert!(refusal(|header| header.first_tick = 7).contains("damaged"));
    assert!(refusal(|header| header.first_tick = u32::MAX - 5).contains("too long"));
    assert!(refusal(|header| header.lineup.seats.truncate(1)).contains("seats"));
    let newer = refusal(|header| {
        if let Simulation::World(source) = &mut header.simulation {
            source.revision += 1;
        }
    });
    assert!(newer.contains("newer Instep"), "{newer}");
    let own = refusal(|header| {
        (header.game_id, header.game_version) = ("coins".into(), "1.2".into());
        header.simulation = Simulation::own(Vec::new());
    });
    assert!(own.contains(r#"own code: the simulation of "coins", version "1.2""#), "{own}");
}
