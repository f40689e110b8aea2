//! What players and spectators do during a game.

use super::*;
use crate::math::Vec2;
use crate::sim::{Command, Order, Viewer};

#[test]
fn team_chat_and_pings_reach_only_teammates_and_chat_reaches_all() {
    let mut party = Party::playing(&toy::game(), room_for(4, 4, 200));
    let (member, seat) = (party.peers[0].game.member().unwrap(), 0);
    let ping = Ping { at: Vec2::ZERO, code: 4 };
    party.peers[0].game.request(Request::Chat("hello".into())).unwrap();
    party.peers[0].game.chat_to_team("left lane").unwrap();
    party.peers[0].game.ping(ping).unwrap();
    party.run(1_000);
    for peer in &party.peers {
        let is_teammate = peer.game.seat().unwrap() < 2;
        assert!(peer.saw(&MatchEvent::Chat { member, text: "hello".into(), to_team: false }));
        let team_line = MatchEvent::Chat { member, text: "left lane".into(), to_team: true };
        assert_eq!(peer.saw(&team_line), is_teammate);
        assert_eq!(peer.saw(&MatchEvent::Ping { seat, ping }), is_teammate);
    }
}

#[test]
fn a_pause_stops_ticks_and_keeps_orders_and_speed_changes_their_rate() {
    let mut party = Party::playing(&toy::game(), room_for(3, 4, 1_000));
    party.peers[1].game.set_paused(true).unwrap();
    party.run(1_000);
    let tick = party.peers[0].game.tick_count();
    party.peers[2].game.send(None, vec![5]).unwrap();
    party.run(2_000);
    assert_eq!((party.peers[0].game.tick_count(), party.peers[0].game.fraction()), (tick, 1.0));
    party.peers[1].game.set_paused(false).unwrap();
    party.peers[0].game.set_speed(200).unwrap();
    party.run(2_000);
    let tick = party.peers[1].game.tick_count();
    party.run(5_000);
    assert!((195..=205).contains(&(party.peers[1].game.tick_count() - tick)));
    assert!(party.peers.iter().all(|peer| peer.toy.inputs.len() == 1));
}

#[test]
fn an_order_for_someone_elses_unit_is_refused_before_it_is_sent() {
    let mut party = Party::playing(&builtin("skirmish"), room_for(2, 2, 100));
    party.peers[0].game.config.autoplay = false;
    party.run(1_000);
    let game = &mut party.peers[0].game;
    let unit_of = |seat| {
        let mut units = game.world().unwrap().units(Viewer::All);
        units.find(|unit| unit.owner() == crate::owner::Owner::seat(seat)).unwrap().id()
    };
    let [mine, theirs] = [0, 1].map(|seat| Order::new(Command::Stop, [unit_of(seat)]));
    assert_eq!(game.order(&theirs).unwrap_err().kind(), ErrorKind::Refused);
    game.order(&mine).unwrap();
    assert_eq!(game.pending_orders(), [mine.to_bytes().unwrap()]);
    party.run(1_000);
    assert!(party.peers[0].game.pending_orders().is_empty());
}

#[test]
fn a_pause_ends_when_its_players_budget_is_spent() {
    let mut room = room_for(3, 4, 1_000);
    room.settings.pause_budget_ms = 5_000;
    let mut party = Party::playing(&toy::game(), room);
    party.peers[1].game.set_paused(true).unwrap();
    let paused = party.run_until_all(6_000, |peer| peer.saw(&MatchEvent::Resumed));
    assert!(paused >= 5_000, "{paused}");
    assert!(party.peers[1].game.set_paused(true).unwrap_err().to_string().contains("budget"));
    party.peers[2].game.set_paused(true).unwrap();
}

#[test]
fn an_ally_sees_a_pending_order_straight_across_or_through_the_host() {
    let [direct, relayed] = [true, false].map(|direct_links| {
        let mut room = room_for(4, 4, 200);
        room.settings.direct_links = direct_links;
        let mut party = Party::playing(&toy::game(), room);
        party.run(3_000);
        let ally = party.at_seat(3).game.member();
        let peers = party.at_seat(2).game.peers();
        let link = peers.iter().find(|peer| Some(peer.member) == ally).unwrap();
        assert_eq!(link.direct, direct_links);

        party.at_seat(2).game.send(None, vec![9]).unwrap();
        let shown = MatchEvent::AllyOrder { seat: 2, bytes: vec![9] };
        let took = party.run_until(1_000, |party| party.present().any(|peer| peer.saw(&shown)));
        assert!(party.at_seat(3).saw(&shown) && party.at_seat(3).toy.inputs.is_empty());
        party.run(1_000);
        assert_eq!(party.present().filter(|peer| peer.saw(&shown)).count(), 1);
        took
    });
    assert!(direct < relayed, "{direct} ms and {relayed} ms");
}

#[test]
fn a_delayed_spectator_is_never_ahead_of_its_delay_and_cannot_order() {
    let mut room = room_for(2, 2, 500);
    room.settings.spectator_delay_ms = 5_000;
    let mut party = Party::playing(&toy::game(), room);
    party.run(10_000);
    party.join(watcher(toy::game()));
    while party.peers[0].toy.ticks < 450 {
        party.run(FRAME_MS);
        assert!(party.peers[2].toy.ticks + 95 <= party.peers[0].toy.ticks);
    }
    assert!(party.peers[2].toy.ticks > 330);
    let spectator = &mut party.peers[2].game;
    let attempts =
        [spectator.send(None, vec![1]), spectator.set_paused(true), spectator.vote_surrender(true)];
    assert!(attempts.into_iter().all(|it| it.unwrap_err().to_string().contains("spectator")));
    party.finish(10_000);
}

#[test]
fn a_full_house_plays_on_whatever_its_four_spectators_do() {
    let mut party = Party::playing(&toy::game(), room_for(8, 8, 1_000));
    (0..5).for_each(|_| party.join(watcher(toy::game())));
    party.run(2_000);
    assert_eq!(party.peers.extract_if(.., |peer| peer.error.is_some()).count(), 1);
    (party.peers[8].is_frozen, party.peers[9].is_stalled) = (true, true);
    for _ in 0..400 {
        let before = party.peers[3].toy.ticks;
        party.run(100);
        assert!(party.peers[3].toy.ticks > before);
    }
    assert_eq!(party.finish(15_000).standing, Standing::Confirmed);
}

#[test]
fn the_largest_order_runs_whole_and_one_byte_more_is_refused() {
    let mut party = Party::playing(&toy::game(), room_for(3, 4, 200));
    let game = &mut party.peers[1].game;
    let (seat, bytes) = (game.seat().unwrap(), vec![7; 64 << 10]);
    let error = game.send(None, vec![7; bytes.len() + 1]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::LimitExceeded);
    game.send(None, bytes.clone()).unwrap();
    party.finish(15_000);
    let inputs = [Input::Order { seat, bytes }];
    assert!(party.peers.iter().all(|peer| peer.toy.inputs == inputs));
}

#[test]
fn a_game_is_under_way_for_a_late_guest_only_once_it_has_the_world() {
    let mut party = Party::playing(&builtin("tug"), room_for(2, 2, 1_000));
    party.run(500);
    party.join(watcher(Game::AnyRules));
    party.run_until(5_000, |party| party.peers[2].game.is_under_way());
    assert!(party.peers[2].game.world().is_some());
}

#[test]
fn offline_an_order_runs_in_the_very_next_tick() {
    let game = Game::Own(OwnGame { tick_micros: 10_000, ..OwnGame::default() });
    let mut game = Match::offline(autoplaying("me", game), room_for(1, 2, 1_000)).unwrap();
    let (mut ticks, mut waiting) = (0, 0);
    for _ in 0..5_000 {
        std::thread::sleep(Duration::from_millis(2));
        game.update(None).unwrap();
        while let Some(step) = game.next_step().unwrap() {
            match step {
                GameStep::Tick(inputs) => {
                    assert_eq!(inputs.len(), std::mem::take(&mut waiting), "tick {ticks}");
                    ticks += 1;
                }
                GameStep::Hash => game.answer_hash(&[0]).unwrap(),
                _ => {}
            }
        }
        match ticks {
            0 => {}
            1..30 => waiting += game.send(None, vec![1]).map(|()| 1).unwrap(),
            _ => return,
        }
    }
    panic!("only {ticks} ticks ran");
}
