//! What only a modified host could send.

use super::*;
use crate::codec;
use crate::play::table::{Table, Word};
use crate::room::Request;
use crate::turn::{Entry, Role};

/// An open room's table, and a guest that has heard only who leads the room.
fn open_table_and_newcomer() -> (Table, Match) {
    let game = Game::Own(OwnGame::default());
    let mut party = Party::hosted(named("host", game.clone()), room_for(2, 2, 100));
    party.run_until_all(1_000, |peer| peer.game.room().is_some());
    party.join(named("guest", game));
    let mut guest = party.peers.remove(1).game;
    let (name, profile) = Default::default();
    guest.take_entry(1, Entry::Joined { member: 0, role: Role::Player, name, profile });
    guest.take_entry(1, Entry::Owner { member: 0 });
    (party.peers[0].game.table.clone(), guest)
}

fn hear(guest: &mut Match, word: &Word) {
    guest.take_entry(2, Entry::Room { member: 0, bytes: codec::encode(word) });
}

#[test]
fn a_room_whose_tick_has_an_impossible_length_is_neither_entered_nor_loaded() {
    for (tick_micros, is_sound) in [(0, false), (1_000, true), (u32::MAX, false)] {
        let (mut table, mut guest) = open_table_and_newcomer();
        table.charter.as_mut().unwrap().tick_micros = tick_micros;
        assert_eq!(Table::from_bytes(&table.to_bytes(&[])).is_ok(), is_sound);
        hear(&mut guest, &Word::Open(table.charter.unwrap(), table.room.into()));
        assert_eq!(guest.room().is_some(), is_sound);
    }
}

#[test]
fn a_room_has_no_seats_until_it_is_open() {
    let (table, mut guest) = open_table_and_newcomer();
    hear(&mut guest, &Word::Ask(Request::Layout(vec![0, 1])));
    assert_eq!(guest.table.room.seats(), []);
    assert!(Table::from_bytes(&guest.table.to_bytes(&[])).is_ok());
    let error = Table::from_bytes(&Table { charter: None, ..table }.to_bytes(&[])).unwrap_err();
    assert_eq!(error.to_string(), "the room is in use before it is open");
}
