//! Seats changing hands and falling, and the end of the match.

use crate::map::Wave;
use crate::owner::{MAX_PLAYERS, Owner};
use crate::sim::state::{Presence, SeatChange};
use crate::sim::{Control, Event, EventKind, Outcome, World};

impl World {
    pub(in crate::sim) fn hand_over(&mut self, number: u8, change: SeatChange) {
        let Some(seat) = self.state.seats.get_mut(usize::from(number)) else { return };
        let before = (seat.control, seat.presence);
        match change {
            SeatChange::Returned => {
                (seat.control, seat.presence) = (Control::Person, Presence::Present)
            }
            SeatChange::LentToAi if seat.has_person() => seat.presence = Presence::Lent,
            SeatChange::Left if seat.control == Control::Person => seat.presence = Presence::Left,
            _ => {}
        }
        let surrenders = change == SeatChange::Surrendered && seat.out_since.is_none();
        if surrenders || before != (seat.control, seat.presence) {
            self.raise(
                Event::new(EventKind::SeatChanged, Owner::seat(number)).with(change as u32, 0),
            );
        }
        if surrenders {
            self.knock_out(number);
        }
    }

    /// Whether this seat, or some seat of this team, still stands.
    pub(super) fn is_in_the_match(&self, owner: Owner) -> bool {
        self.seats_behind(owner).any(|seat| self.seats()[usize::from(seat)].out_since.is_none())
    }

    pub(in crate::sim) fn find_fallen_seats(&mut self) {
        for number in 0..self.seats().len() as u8 {
            let holders = [Owner::seat(number), self.team_of(Owner::seat(number))];
            let is_to_come = |wave: &Wave| {
                holders.contains(&wave.owner) && self.sent_by(wave, self.state.tick) < wave.count
            };
            let stands = holders.iter().any(|&holder| self.census.of(holder).vital > 0)
                || self.map.waves.iter().any(is_to_come);
            let seat = &mut self.state.seats[usize::from(number)];
            seat.had_vital |= stands;
            if seat.had_vital && !stands && seat.out_since.is_none() {
                self.knock_out(number);
            }
        }
    }

    fn knock_out(&mut self, number: u8) {
        self.state.seats[usize::from(number)].out_since = Some(self.state.tick);
        self.raise(Event::new(EventKind::KnockedOut, Owner::seat(number)));
    }

    pub(in crate::sim) fn judge(&mut self) {
        if self.outcome().is_some() {
            return;
        }
        self.find_fallen_seats();
        let teams = || (0..MAX_PLAYERS as u8).filter(|&team| self.has_owner(Owner::team(team)));
        let standing = || teams().filter(|&team| self.is_in_the_match(Owner::team(team)));
        // A team that has the match to itself plays on until it falls.
        if standing().count() < teams().count().min(2) {
            self.decide(standing().next());
        } else if self.rules.play.time_limit.is_some_and(|limit| self.state.tick >= limit) {
            let best = standing().map(|team| self.vital_health(team)).max();
            let mut leaders = standing().filter(|&team| Some(self.vital_health(team)) == best);
            let winner = leaders.next().filter(|_| leaders.next().is_none());
            self.decide(winner);
        } else {
            self.disband_the_fallen();
        }
    }

    /// While others play on, what a seat leaves behind would only be in their way.
    fn disband_the_fallen(&mut self) {
        if self.seats().iter().all(|seat| seat.out_since != Some(self.state.tick)) {
            return;
        }
        for slot in 0..self.state.units.rows() {
            let owner = self.state.units.owner[slot];
            if owner != Owner::NEUTRAL && !self.is_in_the_match(owner) {
                self.dismiss(slot);
            }
        }
        self.settle();
    }

    fn vital_health(&self, team: u8) -> i64 {
        let vital = self
            .state
            .units
            .living()
            .filter(|&slot| self.side_of(slot) == team && self.kind_of(slot).vital);
        vital.map(|slot| i64::from(self.state.units.health[slot])).sum()
    }

    pub(in crate::sim) fn decide(&mut self, winner: Option<u8>) {
        *self.state.outcome = Some(Outcome { winner, tick: self.state.tick });
        self.raise(Event::new(EventKind::Decided, winner.map_or(Owner::NEUTRAL, Owner::team)));
    }
}
