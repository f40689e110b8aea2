//! The room's seats as the world's, and back.

use crate::room::{Lineup, Person, Picks, Seat};
use crate::rules::{FactionId, PerkId};
use crate::sim::{Control, SeatSetup, Setup};

pub(crate) fn control_of(seat: &Seat) -> Control {
    if seat.person.is_some() {
        Control::Person
    } else {
        seat.ai.map_or(Control::Passive, Control::Ai)
    }
}

pub(super) fn setup_of(lineup: &Lineup) -> Setup {
    let seats = lineup.seats.iter().map(|seat| SeatSetup {
        team: Some(seat.team),
        faction: seat.picks.faction.map(FactionId),
        perk: seat.picks.perk.map(PerkId),
        control: control_of(seat),
    });
    Setup { seed: lineup.seed, seats: seats.collect() }
}

/// The seat that `setup` describes, with nobody in it yet.
pub(super) fn empty_seat(setup: &SeatSetup, team: u8) -> Seat {
    let (faction, perk) = (setup.faction.map(|id| id.0), setup.perk.map(|id| id.0));
    let open = Seat { picks: Picks { faction, perk, data: Vec::new() }, ..Seat::empty(team) };
    match setup.control {
        Control::Person => open,
        Control::Ai(strength) => Seat { ai: Some(strength), ..open },
        Control::Passive => Seat { ai: None, ..open },
    }
}

/// Undoes [`setup_of`], for a setup whose teams are decided. Its people have no names.
pub(super) fn lineup_of(setup: &Setup) -> Lineup {
    let seats = (0..).zip(&setup.seats).map(|(member, seat)| {
        let person = Person { member, ready: true, came_to_play: true, ..Person::default() };
        let person = (seat.control == Control::Person).then_some(person);
        Seat { person, ..empty_seat(seat, seat.team.unwrap_or(member)) }
    });
    Lineup { seed: setup.seed, seats: seats.collect() }
}
