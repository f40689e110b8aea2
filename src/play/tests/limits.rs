//! Limits that only a modified game can pass, and that the session cannot see.

use super::*;
use crate::codec;
use crate::memory_cap::capped;
use crate::play::events::Whisper;
use crate::play::table::Word;
use crate::room::Request;

#[test]
fn nobody_hears_a_line_of_over_512_bytes() {
    capped(128, || {
        let mut party = Party::playing(&toy::game(), room_for(4, 4, 200));
        let game = &mut party.at_seat(1).game;
        for line in [513, 512].map(|size| "x".repeat(size)) {
            let mut session = game.link.session();
            session.say(codec::encode(&Word::Ask(Request::Chat(line.clone())))).unwrap();
            session.whisper(codec::encode(&Whisper::Chat(line))).unwrap();
        }
        party.run(1_000);
        let size = |(_, event): &(_, MatchEvent)| match event {
            MatchEvent::Chat { text, .. } => Some(text.len()),
            _ => None,
        };
        assert_eq!(party.at_seat(0).events.iter().filter_map(size).collect::<Vec<_>>(), [512; 2]);
    });
}
