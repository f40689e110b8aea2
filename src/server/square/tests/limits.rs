//! What the square refuses.

use super::*;
use crate::memory_cap::capped;

#[test]
fn a_map_is_refused_if_it_is_too_large_or_has_no_ground() {
    let kind = |width, terrain| {
        Square::new(Some(Map::filled(width, 8, terrain))).err().map(|error| error.kind())
    };
    assert_eq!(kind(256, Terrain::Road), None);
    assert_eq!(kind(257, Terrain::Road), Some(ErrorKind::LimitExceeded));
    assert_eq!(kind(8, Terrain::Water), Some(ErrorKind::InvalidMap));
}

#[test]
fn a_name_has_64_bytes_and_a_profile_4_kib() {
    capped(128, || {
        let mut town = Town::new(None, 1);
        let server = town.end.identity().contact;
        let visit = |name: usize, profile: usize| {
            let card = Card { name: "n".repeat(name), profile: vec![0; profile] };
            Visit::new(server, "game".into(), card, 500, SECOND)
        };
        for refused in [visit(65, 4096), visit(64, 4097)] {
            assert_eq!(refused.err().unwrap().kind(), ErrorKind::LimitExceeded);
        }
        town.arrive(1, "game", Vec::new());
        town.clients[1].visit = visit(64, 4096).unwrap();
        town.run(2 * SECOND);
        assert_eq!(town.seen(0).len(), 2);
    });
}

#[test]
fn a_visitor_that_breaks_the_limits_is_cut_off_alone() {
    capped(128, || {
        let misdeeds: [fn(&mut Town); 6] = [
            |town| (0..2000).for_each(|_| town.send_raw(1, &DOOR.packet(&Door::Leave([9; 3])))),
            |town| {
                (0..2000u16).for_each(|visit| {
                    town.send_raw(1, &DOOR.packet(&Door::Knock([visit as u8, 7, 7])))
                })
            },
            |town| town.send_raw(1, b"rubbish"),
            |town| (0..20).for_each(|_| town.clients[1].visit.send(&Word::Say("spam".into()))),
            |town| town.clients[1].visit.send(&Word::Say("x".repeat(513))),
            |town| {
                town.clients[1]
                    .visit
                    .send(&Word::Enter { game_id: String::new(), card: Card::default() })
            },
        ];
        for misdeed in misdeeds {
            let mut town = Town::new(None, 2);
            misdeed(&mut town);
            town.clients[0].visit.wish = [127, 0];
            town.run(2 * SECOND);
            assert!(town.cut_off.keys().eq([&1]));
            assert_eq!((town.square.head_count(), town.seen(0).len()), (1, 1));
            assert!(town.own(0).place[0] > 31.0 && town.clients[0].failure.is_none());
        }
    });
}

#[test]
fn coming_and_going_buys_no_more_chat_or_entries() {
    let mut town = Town::new(None, 2);
    for visit in 0..50 {
        let (now, client) = (town.now, &mut town.clients[1]);
        client.visit.leave(now, &mut client.end);
        client.visit = Visit::new(
            town.end.identity().contact,
            "game".into(),
            Card::default(),
            500 + visit,
            now,
        )
        .unwrap();
        town.run(200 * MS);
        (0..5).for_each(|_| _ = town.clients[1].visit.say(town.now, "spam"));
        town.run(100 * MS);
    }
    let count =
        |is_it: fn(&&SquareEvent) -> bool| town.clients[0].events.iter().filter(is_it).count();
    assert!((10..=30).contains(&count(|event| matches!(event, SquareEvent::Chat(..)))));
    assert!(count(|event| matches!(event, SquareEvent::Appeared(_))) < 20);
}

#[test]
fn a_crowd_that_shouts_at_once_floods_nobody() {
    capped(128, || {
        let mut town = Town::new(None, 40);
        town.sent.clear();
        for client in &mut town.clients {
            (0..5).for_each(|_| client.visit.say(town.now, &"x".repeat(512)).unwrap());
        }
        town.run(SECOND);
        let [_, bytes] = town.sent[&0];
        assert!((2560..10_000).contains(&bytes), "{bytes} bytes");
    });
}

#[test]
fn garbled_packets_never_panic_either_end() {
    capped(128, || {
        let mut dice = Dice::new(5, "garble");
        for _ in 0..40 {
            let mut town = Town::new(None, 2);
            for _ in 0..20 {
                let mut packet = vec![0x80 | dice.word() as u8, 100, 0, 0];
                packet.extend((0..dice.below(40)).map(|_| dice.below(24) as u8));
                town.send_raw(1, &packet);
                let to = town.clients[1].end.identity().contact;
                town.end.send(Duration::from_micros(town.now), &to, &packet);
                town.run(TICK);
            }
            assert_eq!(town.own(0).place, [24.5; 2]);
        }
    });
}

#[test]
fn a_full_square_and_another_version_are_named() {
    capped(128, || {
        let mut town = Town::new(None, 0);
        for id in 10..9 + MAX_VISITORS as u64 {
            town.square
                .receive(town.now, Contact::numbered(id), &DOOR.packet(&Door::Knock([0; 3])))
                .unwrap();
        }
        (0..2).for_each(|id| town.arrive(id, "game", Vec::new()));
        town.run(SECOND);
        assert_eq!(town.clients[0].failure, None);
        assert_eq!(town.clients[1].failure.as_ref().unwrap().to_string(), "the square is full");

        town.send_raw(0, &[&DOOR.magic[..], &[2, 0]].concat());
        town.run(SECOND);
        assert_eq!(town.cut_off[&0].kind(), ErrorKind::Incompatible);
        assert!(!town.square.claims(Contact::numbered(2).key, b"INSW, for a room"));
    });
}
