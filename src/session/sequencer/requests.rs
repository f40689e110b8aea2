//! Turns each member's numbered requests into entries, once each and in order.

use super::{Sequencer, Shared};
use crate::session::limits::{MAX_NOTE_BYTES, MAX_PENDING_BYTES, MAX_PENDING_REQUESTS, MS, Time};
use crate::session::message::{Act, Request};
use crate::session::report::Phase;
use crate::session::roster::{Holder, Note};
use crate::turn::{Departure, Entry, Lineup, MemberId, Pause, Role, SeatEvent};

/// A spectator gets this fraction of a player's rate, so that a crowd cannot swell the turns.
const SPECTATOR_COST: usize = 32;

impl Sequencer {
    pub(super) fn enqueue(&mut self, shared: &mut Shared, member: MemberId, request: Request) {
        let is_oversized =
            self.role_of(member) == Some(Role::Spectator) && request.size() > MAX_NOTE_BYTES;
        let Some(guest) = self.guests.get_mut(&member) else { return };
        guest.request_bytes += request.size();
        let is_flood =
            guest.requests.len() >= MAX_PENDING_REQUESTS || guest.request_bytes > MAX_PENDING_BYTES;
        if is_flood || is_oversized || request.validate().is_err() {
            return self.dismiss(shared, member, Departure::Misbehaved);
        }
        let round_trip = shared.post.channel(guest.key).map_or(0, |channel| channel.round_trip());
        let delay = (Time::from(self.draft.settings.min_delay_ms) * MS).saturating_sub(round_trip);
        guest.requests.push_back((shared.now + delay, request));
    }

    pub(super) fn seal_requests(&mut self, shared: &mut Shared) {
        let asking = self.guests.iter().filter(|(_, guest)| !guest.requests.is_empty());
        for member in asking.map(|(&member, _)| member).collect::<Vec<_>>() {
            while let Some(request) = self.next_request(shared.now, member) {
                self.grant(shared, member, request);
            }
        }
    }

    fn next_request(&mut self, now: Time, member: MemberId) -> Option<Request> {
        let cost = if self.role_of(member) == Some(Role::Spectator) { SPECTATOR_COST } else { 1 };
        let guest = self.guests.get_mut(&member)?;
        let (not_before, request) = guest.requests.front()?;
        // An order waits for the match to begin, and for its person to have the seat back.
        let must_wait = match *request {
            Request::InMatch { round, act: Act::Order { seat, .. } }
                if round == self.draft.round =>
            {
                let seat = self.draft.seat(seat);
                self.draft.phase == Phase::Loading
                    || seat.is_some_and(|seat| {
                        seat.member == Some(member) && seat.holder == Holder::Lent
                    })
            }
            _ => false,
        };
        if must_wait || now < *not_before || !guest.allowance.take(now, request, cost) {
            return None;
        }
        guest.request_bytes -= request.size();
        guest.requests.pop_front().map(|(_, request)| request)
    }

    fn grant(&mut self, shared: &mut Shared, member: MemberId, request: Request) {
        let roster = &self.draft;
        let is_owner = roster.owner == Some(member);
        let is_current = |round| round == roster.round && roster.phase != Phase::Room;
        let drives = |seat| {
            roster
                .seat(seat)
                .is_some_and(|s| s.member == Some(member) && s.holder == Holder::Person)
        };
        match request {
            Request::Say(bytes) => self.put(Entry::Room { member, bytes }),
            Request::InMatch { round, act: Act::Order { seat, bytes } }
                if is_current(round) && drives(seat) =>
            {
                self.put(Entry::Order { seat, bytes });
            }
            Request::InMatch { act: Act::Finish(seen, _) | Act::Eliminate(seen, _), .. }
                if !shared.log.bears_out(seen) =>
            {
                self.put(Note::Took(member));
            }
            Request::InMatch { round, act } if is_current(round) => {
                self.put(Note::Took(member));
                self.act(member, act);
            }
            Request::Start(lineup) if is_owner && roster.phase == Phase::Room => {
                self.put(Note::Took(member));
                self.start(lineup);
            }
            Request::Kick(target) if is_owner && target != member && target != self.me => {
                self.put(Note::Took(member));
                self.dismiss(shared, target, Departure::Kicked);
            }
            Request::MaxPlayers(count) if is_owner => {
                self.put(Note::Took(member));
                self.put(Note::MaxPlayers(count));
            }
            _ => self.put(Note::Took(member)),
        }
    }

    fn start(&mut self, lineup: Lineup) {
        let is_missing = |member| self.role_of(member) != Some(Role::Player);
        let missing =
            (0..).zip(&lineup.seats).filter(|(_, seat)| seat.member.is_some_and(is_missing));
        let missing: Vec<u8> = missing.map(|(seat, _)| seat).collect();
        self.put(Entry::Start(lineup));
        missing
            .into_iter()
            .for_each(|seat| self.put(Entry::Seat { seat, change: SeatEvent::Left }));
        self.waiting_since = None;
    }

    fn act(&mut self, member: MemberId, act: Act) {
        let roster = &self.draft;
        let (is_owner, own) = (roster.owner == Some(member), roster.seat_of(member));
        let holder = |seat| roster.seat(seat).map(|seat| seat.holder);
        let playing = own
            .filter(|&seat| holder(seat) == Some(Holder::Person) && roster.phase == Phase::Playing);
        match (act, own, playing) {
            (Act::Order { seat, bytes }, ..)
                if is_owner && matches!(holder(seat), Some(Holder::Ai | Holder::Lent)) =>
            {
                self.put(Entry::Order { seat, bytes });
            }
            (Act::Finish(_, result), Some(seat), _) => self.put(Note::Verdict { seat, result }),
            (Act::Eliminate(_, seat), ..)
                if (is_owner || own == Some(seat))
                    && holder(seat).is_some_and(|it| it != Holder::Out) =>
            {
                self.put(Entry::Seat { seat, change: SeatEvent::Eliminated });
            }
            (Act::Pause(true), _, Some(seat))
                if roster.pause.is_none() && roster.time_left(Pause::Asked { seat }) > 0 =>
            {
                self.put(Entry::Paused(Pause::Asked { seat }));
            }
            (Act::Pause(false), _, Some(seat)) if roster.pause == Some(Pause::Asked { seat }) => {
                self.put(Entry::Resumed);
            }
            (Act::Speed(percent), ..) if is_owner => self.put(Entry::Speed { percent }),
            (Act::Surrender(yes), _, Some(seat)) => self.vote(seat, yes),
            _ => {}
        }
    }

    /// A dropped teammate still counts, and votes are counted only when one is cast.
    fn vote(&mut self, seat: u8, yes: bool) {
        self.put(Entry::SurrenderVote { seat, yes });
        let team = self.draft.seats[usize::from(seat)].team;
        let people = || {
            self.draft.seats.iter().filter(|seat| {
                seat.team == team && matches!(seat.holder, Holder::Person | Holder::Lent)
            })
        };
        if yes && 2 * people().filter(|seat| seat.votes_surrender).count() > people().count() {
            self.surrender(team);
        }
    }

    pub(super) fn surrender(&mut self, team: u8) {
        for seat in 0..self.draft.seats.len() as u8 {
            if self
                .draft
                .seat(seat)
                .is_some_and(|seat| seat.team == team && seat.holder != Holder::Out)
            {
                self.put(Entry::Seat { seat, change: SeatEvent::Surrendered });
            }
        }
    }
}
