//! The limits, as an honest peer meets them and as the host holds a modified one to them.

use std::time::Duration;

use super::party::Party;
use crate::codec;
use crate::error::ErrorKind;
use crate::math::Dice;
use crate::memory_cap::capped;
use crate::session::limits::{MAX_ORDER_BYTES, MAX_PROFILE_BYTES, MAX_SNAPSHOT_BYTES};
use crate::session::message::{Act, Message, Request, ToGuest, ToHost};
use crate::session::{Build, Config, Contact, Identity, Incoming, Session, Settings};
use crate::session::{Status, Transport};
use crate::turn::{Departure, Entry, Role};

/// What the ledger's label adds to an early order.
const LABEL_BYTES: usize = 3;

fn quiet(players: usize) -> Party {
    let mut party = Party::playing(players, Settings::default());
    party.orders_a_second = 0;
    party.run(20_000);
    party
}

fn forged_order(seat: u8, bytes: Vec<u8>) -> Message {
    ToHost::Request(Request::InMatch { round: 1, act: Act::Order { seat, bytes } }).into()
}

#[track_caller]
fn refusal(party: &mut Party, config: Config) -> String {
    let at = party.join(config);
    party.run_until(1_000, |party| !party.peers[at].is_present());
    party.peers[at].error().unwrap().to_string()
}

#[test]
fn an_order_at_the_limit_runs_whole_one_byte_more_is_refused_and_nobody_is_dropped() {
    capped(128, || {
        let mut party = quiet(4);
        let largest = vec![9; MAX_ORDER_BYTES - LABEL_BYTES];
        let error = party.peers[1].order(&[&largest[..], &[9]].concat(), false).unwrap_err();
        assert_eq!(error.to_string(), "the order has 65537 bytes; the limit is 65536");
        for peer in &mut party.peers {
            peer.order(&largest[1..], false).unwrap();
            peer.order(&largest, false).unwrap();
            assert_eq!(peer.order(&[9; 9], false).unwrap_err().kind(), ErrorKind::LimitExceeded);
        }
        party.run(2_000);
        party.finish();
        assert_eq!(party.peers[0].ledger().seat_changes, []);
    });
}

#[test]
fn after_a_burst_a_seat_may_give_60_orders_or_8_kib_a_second() {
    capped(128, || {
        for (size, a_second) in [(LABEL_BYTES, 60), (1 << 10, 8)] {
            let mut party = quiet(2);
            let order = vec![0; size - LABEL_BYTES];
            let mut give = |seconds: u32| {
                let before = party.peers[1].last_order.count;
                for _ in 0..100 * seconds {
                    while party.peers[1].order(&order, false).is_ok() {}
                    party.step();
                }
                party.peers[1].last_order.count - before
            };
            assert!(give(1).abs_diff(17 * a_second) <= 1);
            assert!(give(5).abs_diff(5 * a_second) <= 1);
            party.run(1_000);
            party.finish();
        }
    });
}

#[test]
fn the_host_holds_a_modified_guest_to_its_rate_and_cuts_off_a_flood_or_a_huge_order() {
    capped(128, || {
        let mut party = quiet(4);
        let say = |size| Message::from(ToHost::Request(Request::Say(vec![0; size])));
        (0..2_000).for_each(|_| party.forge(1, 0, say(1)));
        (0..12).for_each(|_| party.forge(2, 0, say(MAX_ORDER_BYTES)));
        party.forge(3, 0, forged_order(3, vec![0; MAX_ORDER_BYTES + 1]));
        party.run(2_000);
        let host = &party.peers[0].session;
        let entries = || (1..).map_while(|number| host.turn(number)).flat_map(|turn| turn.entries);
        let said = entries().filter(|entry| matches!(entry, Entry::Room { member: 1, .. })).count();
        assert!((17 * 60..=18 * 60).contains(&said), "{said}");
        for member in [2, 3] {
            assert!(entries().any(|it| it == Entry::Left { member, why: Departure::Misbehaved }));
        }
    });
}

#[test]
fn a_guest_speaks_only_for_its_own_seat() {
    let mut party = quiet(4);
    let spectator = party.watch();
    party.run(1_000);
    let orders = party.peers[0].ledger().last_orders;
    for liar in [1, spectator] {
        // The ledger would choke on these bytes.
        party.forge(liar, 0, forged_order(2, Vec::new()));
        party.forge(liar, 0, forged_order(200, Vec::new()));
        party.forge(liar, 0, ToHost::Request(Request::Kick(2)).into());
        party.forge(liar, 2, ToGuest::Dismissed(Departure::Kicked).into());
        party.forge(liar, 2, Message::Turn { unsettled: 0, sealed: Default::default() });
    }
    party.run_without_stall(&[0, 2, 3], 2_000);
    assert_eq!(party.peers[2].ledger().last_orders, orders);
    assert_eq!(party.peers[2].ledger().seat_changes, []);
}

#[test]
fn a_room_refuses_a_ninth_player_a_fifth_spectator_and_a_player_after_the_start() {
    capped(128, || {
        let mut party = Party::gathered(8, Settings::default());
        assert_eq!(refusal(&mut party, Config::default()), "the room is full");
        (0..4).for_each(|_| _ = party.watch());
        party.run(500);
        let spectator = Config { role: Role::Spectator, ..Config::default() };
        assert_eq!(refusal(&mut party, spectator), "the room has no place for another spectator");
        let refusal = refusal(&mut Party::playing(2, Settings::default()), Config::default());
        assert_eq!(refusal, "the match has started; only spectators can join now");
    });
}

#[test]
fn a_match_takes_64_spectators_and_no_more() {
    capped(128, || {
        let mut party = Party::playing(8, Settings { max_spectators: 64, ..Settings::default() });
        (0..64).for_each(|_| _ = party.watch());
        party.run_without_stall(&[0, 1, 7], 2_000);
        let spectator = Config { role: Role::Spectator, ..Config::default() };
        assert_eq!(refusal(&mut party, spectator), "the room has no place for another spectator");
        party.finish();
        assert_eq!(party.present().count(), 72);
    });
}

#[test]
fn the_host_turns_away_a_modified_guest_whose_name_or_profile_is_past_its_limit() {
    capped(128, || {
        let mut party = Party::gathered(1, Settings::default());
        for (name, profile, is_let_in) in [(65, 0, false), (0, 4097, false), (64, 4096, true)] {
            let guest = party.join(Config::default());
            let application = &mut party.peers[guest].session.application;
            (application.name, application.profile) = ("n".repeat(name), vec![0; profile]);
            party.run(1_000);
            let expected = if is_let_in { Status::Live } else { Status::Closed };
            assert_eq!(party.peers[guest].session.status(), expected);
        }
    });
}

#[test]
fn a_spectator_says_1_kib_at_a_time_at_a_32nd_of_a_seats_rate() {
    capped(128, || {
        let mut party = quiet(2);
        let spectator = party.watch();
        party.run(1_000);
        let session = &mut party.peers[spectator].session;
        assert_eq!(session.say(vec![0; 1025]).unwrap_err().kind(), ErrorKind::LimitExceeded);
        (0..6).for_each(|_| session.say(vec![0; 1024]).unwrap());
        let speaker = session.member().unwrap();
        let is_its_word =
            |entry: &Entry| matches!(entry, Entry::Room { member, .. } if *member == speaker);
        for (millis, heard) in [(3_000, 4), (4_000, 5), (4_000, 6)] {
            party.run(millis);
            let turns = (1..).map_while(|number| party.peers[0].session.turn(number));
            let entries = turns.flat_map(|turn| turn.entries);
            assert_eq!(entries.filter(is_its_word).count(), heard);
        }
    });
}

#[test]
fn a_snapshot_that_would_unpack_past_the_limit_is_left_packed_and_another_is_fetched() {
    capped(128, || {
        let mut party = quiet(2);
        // No true snapshot can overtake it.
        party.peers.iter_mut().for_each(|peer| peer.health.pace_percent = Some(0));
        let joiner = party.watch();
        party.run_until(1_000, |party| party.peers[joiner].session.status() == Status::Fetching);
        let log = &party.peers[0].session.shared.log;
        let (turn, chain) = (log.head(), log.chain_at(log.head()).unwrap());
        let mut packed = (MAX_SNAPSHOT_BYTES as u32 + 1).to_le_bytes().to_vec();
        packed.resize(MAX_SNAPSHOT_BYTES / 250, 0);
        party.forge(0, joiner, ToGuest::Snapshot { turn, chain, packed }.into());
        party.run(2_500);
        assert!(party.peers[joiner].session.traffic().bytes_received > 1 << 20);
        party.peers.iter_mut().for_each(|peer| peer.health.pace_percent = None);
        party.finish();
        assert_eq!((party.present().count(), party.peers[joiner].loads), (3, 1));
    });
}

#[test]
fn a_guest_is_told_of_a_wrong_password_and_of_all_that_differs() {
    let build = Build { revision: 1, rules_hash: Some(1), ..Build::default() };
    let host = Config { build: build.clone(), password: "open".into(), ..Config::default() };
    let mut party = Party::hosted(1, host.clone(), Settings::default());
    party.run(100);
    let guess = Config { password: "shut".into(), ..host.clone() };
    assert_eq!(refusal(&mut party, guess), "the password is wrong");
    let build = Build { revision: 2, rules_hash: Some(255), game_version: "b".into(), ..build };
    assert_eq!(
        refusal(&mut party, Config { build, ..host }),
        "the host differs: simulation revision 1 there, 2 here; rules hash 0000000000000001 \
         there, 00000000000000ff here; game version \"\" there, \"b\" here"
    );
}

#[test]
fn a_join_keeps_trying_for_20_seconds_and_names_another_protocol_at_once() {
    let mut party = Party::gathered(1, Settings::default());
    let (invite, mut host) = (party.invite().unwrap(), party.peers[0].wire.take().unwrap());
    let [patient, told] = [(); 2].map(|()| party.join_by(&invite, Config::default()));
    party.run(100);
    host.now = party.now;
    host.send(party.now, &party.peers[told].session.shared.post.me, b"INSW\x02\0");
    party.run(100);
    let error = party.peers[told].error().unwrap();
    assert_eq!(error.to_string(), "the host runs a newer Instep: protocol 2 there, 1 here");
    assert!(party.run_until(20_000, |party| !party.peers[patient].is_present()) > 19_500);
    assert_eq!(party.peers[patient].error().unwrap().kind(), ErrorKind::Network);
}

#[test]
fn a_host_tells_a_caller_of_another_protocol_its_own_and_does_not_answer_that() {
    let me = Identity { contact: Contact::numbered(1), secret: [0; 32] };
    let mut host = Session::host(Config::default(), Settings::default(), 1, me).unwrap();
    let mut answers_to = |packet: &[u8]| {
        let (from, mut answers) = (Contact::numbered(2), Vec::new());
        host.deliver(Duration::ZERO, Incoming::Packet { from, bytes: packet.to_vec() });
        host.advance(Duration::ZERO, |_, answer| answers.push(answer.to_vec()));
        answers
    };
    assert_eq!(answers_to(b"INSW\x02\0a greeting of the future"), [b"INSW\x01\0"]);
    assert!(answers_to(b"INSW\x02\0").is_empty());
}

#[test]
fn a_config_or_setting_past_its_limit_is_named() {
    let me = Identity { contact: Contact::numbered(1), secret: [0; 32] };
    let error =
        |config, settings| Some(Session::host(config, settings, 1, me.clone()).err()?.to_string());
    let named = |size| Config { name: "n".repeat(size), ..Config::default() };
    assert_eq!(error(named(64), Settings::default()), None);
    assert_eq!(
        error(named(65), Settings::default()).unwrap(),
        "the name has 65 bytes; the limit is 64"
    );
    let config = Config { profile: vec![0; MAX_PROFILE_BYTES + 1], ..Config::default() };
    assert!(error(config, Settings::default()).unwrap().contains("profile"));
    let settings = Settings { max_spectators: 65, ..Settings::default() };
    assert_eq!(error(named(0), settings).unwrap(), "the number of spectators is 65, not 0 to 64");
}

#[test]
fn a_short_message_cannot_claim_much_memory() {
    capped(128, || {
        for size in [100, 200_000] {
            let mut bytes = Message::File { hash: 1, bytes: Some([].into()) }.to_bytes();
            bytes.pop();
            codec::encode_into(&(200u64 << 20), &mut bytes);
            bytes.resize(size, 0);
            let error = Message::from_bytes(&bytes).unwrap_err();
            assert_eq!(error.to_string(), "the data is damaged: it claims an impossible size");
        }
    });
}

/// A peer's transport alters its packets, which reaches every decoder with nearly sound input.
fn garble(seeds: std::ops::Range<u64>) {
    for seed in seeds {
        let mut party = Party::playing(4, Settings::default());
        party.watch();
        let liar = seed as usize % 2;
        party.run(300);
        for victim in [3, 0, 2, liar, 4] {
            party.kill(victim);
            party.restart(victim);
            party.peers.iter_mut().for_each(|peer| peer.trusts_nothing = true);
            party.peers[liar].wire.as_mut().unwrap().garbler = Some(Dice::new(seed, "garble"));
            party.run(2_000);
        }
    }
}

#[test]
fn garbled_packets_never_panic_anyone() {
    capped(128, || {
        garble(0..200);
    });
}

#[test]
#[ignore = "long check"]
fn many_garbled_packets_never_panic_anyone() {
    garble(200..10_000);
}
