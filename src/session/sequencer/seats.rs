//! The course of a match: loading, seats lent and returned, pauses, forfeits and the result.

use super::guest::{Guest, Trust};
use super::{Mandate, Sequencer, Shared};
use crate::session::config::HostLoss;
use crate::session::limits::{MAX_LAG, MS, SECOND, Time};
use crate::session::report::Phase;
use crate::session::roster::{Holder, Note};
use crate::turn::{Ending, Entry, MemberId, Pause, SeatEvent, Standing};

/// Longer than any simulation may lag, so only a peer that withholds its verdict is not heard.
const VERDICT_PATIENCE: Time = MAX_LAG + 5 * SECOND;

impl Sequencer {
    /// Charges the time without a host to the host that was lost.
    pub(super) fn account_for_wait(&mut self, lost_host: MemberId, mandate: &Mandate) {
        let roster = &self.draft;
        let (Some(seat), Some(team)) = (roster.seat_of(lost_host), roster.team_of(lost_host))
        else {
            return;
        };
        let is_absent =
            mandate.countdown_ended && mandate.backers.iter().all(|&(id, _)| id != lost_host);
        let has_opponents =
            roster.seats.iter().any(|seat| seat.team != team && seat.member.is_some());
        if is_absent
            && (roster.is_duel() || (roster.settings.host_loss == HostLoss::Wait && has_opponents))
        {
            self.surrender(team);
        } else if roster.is_duel() {
            self.put(Note::Waited { seat, time: mandate.waited });
        }
    }

    fn guest_at(&self, seat: u8) -> Option<(MemberId, &Guest)> {
        let member = self.draft.seat(seat)?.member?;
        Some((member, self.guests.get(&member)?))
    }

    pub(super) fn keeps_up(&self, now: Time, guest: &Guest) -> bool {
        guest.is_heard(now) && guest.ran + self.draft.turns_in(MAX_LAG) >= self.draft.turn
    }

    /// Whether the person at `seat` may keep it.
    fn is_able(&self, now: Time, seat: u8) -> bool {
        self.guest_at(seat).is_some_and(|(_, guest)| {
            self.keeps_up(now, guest) && guest.is_ready && guest.ran >= self.draft.started_at
        })
    }

    /// Whether the person at `seat` may have it back, which asks for more.
    fn is_fit(&self, now: Time, seat: u8) -> bool {
        self.is_able(now, seat)
            && self.guest_at(seat).is_some_and(|(member, guest)| {
                let is_current = guest.is_live && self.holds_recent_turns(guest);
                is_current && guest.trust == Trust::Proven && self.draft.voters.has(member)
            })
    }

    fn seats_held_by(&self, holder: Holder) -> impl Iterator<Item = u8> {
        (0..)
            .zip(&self.draft.seats)
            .filter(move |(_, seat)| seat.holder == holder)
            .map(|(seat, _)| seat)
    }

    pub(super) fn tend_match(&mut self, shared: &Shared) {
        let now = shared.now;
        match self.draft.phase {
            Phase::Room => {}
            Phase::Loading => self.tend_loading(shared),
            Phase::Playing => match self.ending(now) {
                Some(ending) => self.end(ending),
                None => {
                    self.tend_pause(now);
                    self.tend_seats(now);
                }
            },
        }
    }

    fn tend_loading(&mut self, shared: &Shared) {
        let now = shared.now;
        let patience = Time::from(self.draft.settings.loading_ms) * MS;
        let is_overdue = now >= *self.waiting_since.get_or_insert(now) + patience;
        let late: Vec<u8> =
            self.seats_held_by(Holder::Person).filter(|&seat| !self.is_able(now, seat)).collect();
        // Play should not begin before everybody who loaded could outlive the host.
        let is_secure = self.seats_held_by(Holder::Person).filter_map(|seat| self.guest_at(seat));
        let is_secure =
            is_secure.map(|(member, _)| member).all(|member| shared.log.settled.voters.has(member));
        if (late.is_empty() && is_secure) || is_overdue {
            late.into_iter()
                .for_each(|seat| self.put(Entry::Seat { seat, change: SeatEvent::LentToAi }));
            self.put(Entry::Begin);
            self.waiting_since = None;
        }
    }

    fn tend_pause(&mut self, now: Time) {
        let Some(pause) = self.draft.pause else { return };
        let is_spent = self.draft.time_left(pause) == 0;
        match pause {
            Pause::Asked { seat }
                if is_spent || self.seats_held_by(Holder::Person).all(|it| it != seat) =>
            {
                self.put(Entry::Resumed)
            }
            Pause::Absent { seat } if !self.draft.is_duel() || self.is_fit(now, seat) => {
                self.put(Entry::Resumed)
            }
            Pause::Absent { seat } if is_spent => {
                self.put(Entry::Seat { seat, change: SeatEvent::Surrendered });
                self.put(Entry::Resumed);
            }
            _ => {}
        }
    }

    fn tend_seats(&mut self, now: Time) {
        for seat in 0..self.draft.seats.len() as u8 {
            match self.draft.seats[usize::from(seat)].holder {
                Holder::Person if self.is_able(now, seat) => {}
                Holder::Person if !self.draft.is_duel() => {
                    self.put(Entry::Seat { seat, change: SeatEvent::LentToAi })
                }
                Holder::Person if !matches!(self.draft.pause, Some(Pause::Absent { .. })) => {
                    self.put(Entry::Paused(Pause::Absent { seat }));
                }
                Holder::Lent if self.is_fit(now, seat) => {
                    self.put(Entry::Seat { seat, change: SeatEvent::Returned })
                }
                _ => {}
            }
        }
    }

    /// The result that most people report, once it is confirmed or no more reports can be expected.
    fn ending(&mut self, now: Time) -> Option<Ending> {
        let seats = &self.draft.seats;
        let verdicts = || seats.iter().filter_map(|seat| seat.verdict.as_ref());
        let backing = |result: &Vec<u8>| verdicts().filter(|&other| other == result).count();
        let result = verdicts().max_by_key(|result| backing(result))?;
        let since = *self.waiting_since.get_or_insert(now);
        let is_present =
            |&seat: &u8| self.guest_at(seat).is_some_and(|(_, guest)| self.keeps_up(now, guest));
        let present =
            || (0..seats.len() as u8).filter(is_present).map(|seat| &seats[usize::from(seat)]);
        let agreeing = || present().filter(|seat| seat.verdict.as_ref() == Some(result));
        let (agree, all) = (agreeing().count(), present().count());
        let prevails = 2 * agree > all || agreeing().any(|seat| seat.member == Some(self.me));
        let standing = match () {
            () if 2 * backing(result) > usize::from(self.draft.people) => Standing::Confirmed,
            () if agree == all || (prevails && now > since + VERDICT_PATIENCE) => Standing::Claimed,
            () => return None,
        };
        Some(Ending { standing, result: result.clone() })
    }

    pub(super) fn end(&mut self, ending: Ending) {
        self.put(Entry::End(ending));
        self.waiting_since = None;
    }
}
