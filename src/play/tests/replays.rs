//! Recording a live match.

use super::*;
use crate::replay::{Fact, Recording};

fn recording_of(peer: &Peer) -> Recording {
    Recording::read(&peer.game.replay().unwrap()).unwrap()
}

/// The takeovers, returns and changes of leader that a peer saw from `first_tick` on.
fn upheavals(peer: &Peer, first_tick: u32) -> Vec<(u32, Fact)> {
    let sealed = |(tick, event): &(u32, MatchEvent)| match *event {
        MatchEvent::Seat { seat, change } => {
            Some((*tick, Fact::Input(Input::Seat { seat, change })))
        }
        MatchEvent::Leader { member } => Some((*tick, Fact::Leader(member))),
        _ => None,
    };
    peer.events.iter().filter_map(sealed).filter(|&(tick, _)| tick >= first_tick).collect()
}

#[test]
fn players_spectators_and_replays_agree_on_takeovers_migrations_and_the_final_hash() {
    for game in [builtin("tug"), toy::game()] {
        let mut party = Party::playing(&game, room_for(4, 4, 450));
        party.run(3_000);
        party.join(watcher(game.clone()));
        party.run(2_000);
        party.peers[0].is_frozen = true;
        party.run(6_000);
        party.restart(0);
        party.join(watcher(game));
        let result = party.finish(20_000);
        party.run_until_all(5_000, |peer| peer.game.replay_is_whole());

        let whole = recording_of(&party.peers[1]);
        let recorded =
            whole.facts().filter(|(_, it)| !matches!(it, Fact::Input(Input::Order { .. })));
        let recorded: Vec<_> = recorded.collect();
        assert_eq!(recorded.len(), 3, "a new leader, a takeover and a return: {recorded:?}");
        party.peers[1..5].iter().for_each(|peer| assert_eq!(upheavals(peer, 1), recorded));
        let listed =
            Replay::from_bytes(&party.peers[0].game.replay().unwrap()).unwrap().handovers();
        assert!(listed.iter().map(|it| it.tick).eq(recorded.iter().map(|&(tick, _)| tick)));
        assert_eq!((whole.ticks, whole.fingerprints.len()), (450, 2));
        let final_hash = result.last_state.map(|(_, hash)| hash).or(whole.final_hash);
        assert!(final_hash.is_some());
        for recording in party.peers.iter().map(recording_of) {
            assert!(recording.facts().eq(whole.facts()));
            assert_eq!((recording.ticks, recording.final_hash), (450, final_hash));
        }
    }
}

/// A duel with 180 kB of orders behind it, which a spectator has just joined over a narrow line.
fn watched_late(spectator: MatchConfig) -> Party {
    let mut party = Party::playing(&toy::game(), room_for(2, 2, 1_000));
    let mut dice = crate::math::Dice::new(1, "orders");
    for _ in 0..30 {
        party.peers[0].game.send(None, (0..6_000).map(|_| dice.word() as u8).collect()).unwrap();
        party.run(1_000);
    }
    party.network.set_conditions(Conditions { bytes_a_second: 50_000, ..Conditions::default() });
    party.join(spectator);
    party.run_until(5_000, |party| party.peers[2].toy.ticks > 0);
    party
}

#[test]
fn a_late_spectator_is_given_no_replay_until_the_earlier_turns_have_come() {
    let mut party = watched_late(watcher(toy::game()));
    let error = party.peers[2].game.replay().unwrap_err();
    assert!(error.to_string().contains("earlier turns"), "{error}");
    party.run_until(20_000, |party| party.peers[2].game.replay().is_ok());
}

#[test]
fn a_rematch_does_not_cost_a_late_spectator_its_replay() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("a.replay");
    let config = MatchConfig { record_path: Some(path.clone()), ..watcher(toy::game()) };
    let mut party = watched_late(config);
    party.peers[..2].iter_mut().for_each(|peer| peer.game.finish(None).unwrap());
    party.run_until(2_000, |party| party.peers[0].game.replay_is_whole());
    let whole = recording_of(&party.peers[0]);
    party.peers[0].game.request(Request::Rematch).unwrap();
    party.run_until_all(3_000, |peer| peer.room().games_played() == 1 && peer.game.is_under_way());
    assert!(!path.exists(), "the earlier turns came before the rematch");
    party.run(20_000);
    let failed = |(_, event): &&(_, MatchEvent)| matches!(event, MatchEvent::WriteFailed(_));
    assert_eq!(party.peers[2].events.iter().find(failed), None);
    let late = Recording::open(&path).unwrap();
    assert_eq!(
        (late.truncated, late.ticks, late.final_hash),
        (false, whole.ticks, whole.final_hash)
    );
    assert!(late.facts().eq(whole.facts()));
}

#[test]
fn a_replay_is_taken_over_from_any_tick_and_recorded_on_from_there() {
    let mut party = Party::playing(&builtin("tug"), room_for(3, 4, 100));
    party.finish(10_000);
    party.run_until_all(1_000, |peer| peer.game.replay_is_whole());
    let watch = |file: Vec<u8>, tick| {
        let replay = Replay::from_bytes(&file).unwrap();
        let mut playback = Playback::new(replay.into(), &PlaybackConfig::default()).unwrap();
        playback.seek(tick);
        assert_eq!(playback.take_over(0, &[]).unwrap_err().kind(), ErrorKind::WrongState);
        playback.update(Duration::ZERO, None).unwrap();
        playback
    };
    for (seat, tick) in [(3, 0), (2, 57), (0, 100)] {
        let playback = watch(party.peers[1].game.replay().unwrap(), tick);
        assert!(playback.take_over(4, &[]).unwrap_err().to_string().contains("no seat 5"));
        let save = playback.take_over(seat, &[]).unwrap().to_bytes();
        let resume = Some(Save::from_bytes(&save).unwrap());
        let config = MatchConfig { loads_scene: true, ..autoplaying("me", Game::AnyRules) };
        let mut live = Party::hosted(config, RoomConfig { resume, ..room_for(1, 2, 150) });
        live.run_until_all(1_000, |peer| peer.game.world().is_some());
        assert_eq!(live.peers[0].state(), (tick, playback.world().unwrap().hash()));
        live.peers[0].game.scene_ready().unwrap();
        live.finish(10_000);
        live.run_until_all(1_000, |peer| peer.game.replay_is_whole());

        let Peer { game, .. } = &live.peers[0];
        let seats = (0..).zip(game.world().unwrap().seats());
        let people: Vec<u8> = seats.filter(|(_, it)| it.has_person()).map(|(at, _)| at).collect();
        assert_eq!((game.seat(), people), (Some(seat), vec![seat]));
        let sequel = watch(game.replay().unwrap(), 150);
        assert_eq!(sequel.world().unwrap().hash(), live.peers[0].state().1);
    }
}

#[test]
fn the_file_grows_as_the_match_goes_and_each_game_of_a_room_has_its_own() {
    let directory = tempfile::tempdir().unwrap();
    let [first, second] = ["a.replay", "a-2.replay"].map(|name| directory.path().join(name));
    let config = MatchConfig { record_path: Some(first.clone()), ..autoplaying("P0", toy::game()) };
    let mut room = room_for(1, 2, 300);
    room.settings.hash_every = 1_000;
    let mut party = Party::hosted(config, room);
    party.run_until_all(15_000, |peer| peer.toy.ticks == 250);
    let so_far = Recording::open(&first).unwrap();
    assert_eq!((so_far.truncated, so_far.ticks, so_far.fingerprints.len()), (true, 240, 1));

    party.finish(5_000);
    party.peers[0].game.request(Request::Rematch).unwrap();
    party.run(3_000);
    drop(party);
    let [first, second] = [first, second].map(|path| Recording::open(&path).unwrap());
    assert_eq!((first.truncated, first.ticks), (false, 300));
    assert!(!second.truncated && (40..60).contains(&second.ticks));
}
