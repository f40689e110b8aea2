//! Making a new host when the old one is gone.
//!
//! A seeker that hears a majority asks it to promise a new epoch. Each promise carries the turns
//! that the candidate may lack, and the candidate adopts the longest log of the newest epoch.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::config::HostLoss;
use super::contact::PeerKey;
use super::limits::{MS, SECOND, Time};
use super::log::Position;
use super::members::Members;
use super::message::{Promise, Search};
use super::report::Phase;
use super::roster::{Epoch, Member, epoch_after};
use super::search::Searching;
use super::sequencer::{Mandate, Sequencer, Shared};
use super::{Session, Tie};
use crate::error::Result;
use crate::turn::{MemberId, Role};

/// Each candidate gives those ahead of it this long to stand.
const STAGGER: Time = 300 * MS;
/// How long a candidate with a majority waits for the rest, whose logs may be longer.
const STRAGGLER_PATIENCE: Time = 400 * MS;
const BID_PATIENCE: Time = 2 * SECOND;

pub(super) struct Bid {
    epoch: Epoch,
    at: Time,
    asked: Members,
    /// Each backer's incarnation, and whether it remembers its past.
    backers: BTreeMap<MemberId, (u64, bool)>,
    best: Option<Promise>,
    waited: Time,
}

impl Session {
    fn as_member(&self) -> Option<&Member> {
        self.shared.log.roster.member_with(self.shared.post.me.key)
    }

    /// False after a restart, until this run has caught up and its return is settled.
    pub(super) fn remembers(&self) -> bool {
        let Shared { post, log, .. } = &self.shared;
        let me = log.settled.member_with(post.me.key);
        me.is_some_and(|me| me.incarnation == post.incarnation) && self.reach().is_some()
    }

    /// The epoch and number of the last turn, if this peer could supply the state after it. A log
    /// that nobody can play from must not replace one that somebody can.
    pub(super) fn reach(&self) -> Option<(Epoch, u32)> {
        let log = &self.shared.log;
        let has_state = log.base() == 0 || self.runner.proven().is_some();
        has_state.then_some((log.roster.epoch, log.head()))
    }

    /// The best successor is the one that the most players can reach.
    pub(super) fn working_links(&self) -> u8 {
        let (now, post) = (self.shared.now, &self.shared.post);
        self.contacts.iter().filter(|contact| post.works(now, contact.key)).count() as u8
    }

    /// Whether the countdown has ended with no host in sight. In the room, only the host goes on.
    fn may_carry_on(&self, searching: &Searching) -> bool {
        let roster = &self.shared.log.roster;
        // A peer with no state would be left with a match that it cannot play, if its backers went.
        let has_cause = match roster.phase {
            Phase::Room => self.as_member().is_some_and(|me| me.id == roster.host),
            _ => self.reach().is_some(),
        };
        has_cause
            && self.shared.now
                >= searching.since.max(searching.host_seen_at) + self.search_countdown()
    }

    pub(super) fn may_stand(&self) -> bool {
        let (Tie::Searching(searching), Some(me)) = (&self.tie, self.as_member()) else {
            return false;
        };
        let roster = &self.shared.log.roster;
        let waits =
            roster.settings.host_loss == HostLoss::Wait && roster.member(roster.host).is_some();
        let is_allowed = !waits || me.id == roster.host || self.may_carry_on(searching);
        is_allowed && me.role != Role::Spectator && self.leaving_since.is_none()
    }

    /// More than half of the voters remember their past, or all are present.
    fn is_majority(&self, present: impl Iterator<Item = (MemberId, bool)> + Clone) -> bool {
        let remembering: Members =
            present.clone().filter(|&(_, remembers)| remembers).map(|(id, _)| id).collect();
        let all: Members = present.map(|(id, _)| id).collect();
        let elects = |voters: Members| {
            remembering.has_majority_in(voters) || (voters.count() > 0 && all.has_all_of(voters))
        };
        #[cfg(test)]
        if super::tests::Bug::ElectsWithoutMajority.is_planted() && all.count() > 1 {
            return true;
        }
        self.shared.log.voters().into_iter().all(elects)
    }

    pub(super) fn campaign(&mut self) {
        let (Tie::Searching(searching), Some(me)) = (&self.tie, self.as_member().map(|me| me.id))
        else {
            return;
        };
        if searching.bid.is_some() {
            return self.decide(me);
        }
        let now = self.shared.now;
        let peers: Vec<_> = searching.present(now).filter(|(_, seek)| seek.hears.has(me)).collect();
        let present =
            peers.iter().map(|(id, seek)| (*id, seek.remembers)).chain([(me, self.remembers())]);
        let is_backed =
            self.may_stand() && (self.is_majority(present) || self.may_carry_on(searching));
        let own_merit = (self.remembers(), self.working_links(), Reverse(me));
        let ahead = peers.iter().filter(|(id, seek)| {
            seek.stands && (seek.remembers, seek.links, Reverse(*id)) > own_merit
        });
        let highest = peers.iter().map(|(_, seek)| seek.promised).fold(self.promised, Epoch::max);
        let asked: Members = peers.iter().map(|(id, _)| *id).collect();
        // The guest that heard the host last misses it last, and has the longest log.
        let roster = &self.shared.log.roster;
        let is_awaited = |id| id != me && id != roster.host && !asked.has(id);
        let patience = if roster.voters.iter().any(is_awaited) { STRAGGLER_PATIENCE } else { 0 };
        let delay = patience + ahead.count() as Time * STAGGER;
        let Tie::Searching(searching) = &mut self.tie else { return };
        searching.backed_since = is_backed.then(|| searching.backed_since.unwrap_or(now));
        if searching
            .backed_since
            .is_some_and(|since| now >= since.max(searching.not_before) + delay)
        {
            self.stand(me, epoch_after(highest, me), asked);
        }
    }

    fn stand(&mut self, me: MemberId, epoch: Epoch, asked: Members) {
        let own = (self.shared.post.incarnation, self.remembers());
        let Tie::Searching(searching) = &mut self.tie else { return };
        let (now, log) = (self.shared.now, &self.shared.log);
        let (backers, waited) = (BTreeMap::from([(me, own)]), now - searching.since);
        searching.bid = Some(Bid { epoch, at: now, asked, backers, best: None, waited });
        searching.forget_hello();
        self.promised = epoch;
        let keys = asked.iter().filter_map(|id| log.roster.member(id)).map(|member| member.key);
        let prepare =
            Search::Prepare { epoch, branch: log.roster.branch, position: log.position() };
        self.shared.post.send_to_all(keys, prepare.into());
    }

    /// Only a seeker promises, so nobody votes while it hears the host.
    pub(super) fn promise(
        &mut self,
        candidate: PeerKey,
        epoch: Epoch,
        branch: Epoch,
        position: &Position,
    ) {
        let (remembers, reach) = (self.remembers(), self.reach());
        let Tie::Searching(searching) = &mut self.tie else { return };
        let (now, log) = (self.shared.now, &self.shared.log);
        let may_host =
            log.roster.member_with(candidate).is_some_and(|member| member.role != Role::Spectator);
        if !may_host || branch != log.roster.branch || epoch <= self.promised {
            return;
        }
        self.promised = epoch;
        searching.bid = None;
        searching.give_way(now);
        searching.forget_hello();
        let splice = log.splice_for(position);
        let promise = Promise {
            epoch,
            remembers,
            waited: now - searching.since,
            reach,
            settled: log.settled.turn,
            turns: (splice.turn() + 1..=log.head()).filter_map(|turn| log.sealed(turn)).collect(),
            splice,
        };
        self.shared.post.send(candidate, Search::Promise(Box::new(promise)).into());
    }

    pub(super) fn count_promise(&mut self, from: PeerKey, promise: Promise) {
        let own_reach = self.reach();
        let Tie::Searching(searching) = &mut self.tie else { return };
        let Some(bid) = searching.bid.as_mut().filter(|bid| bid.epoch == promise.epoch) else {
            return;
        };
        let roster = &self.shared.log.roster;
        let Some(backer) = roster.member_with(from).filter(|backer| bid.asked.has(backer.id))
        else {
            return;
        };
        let incarnation = self.shared.post.incarnation_of(from).unwrap_or_default();
        bid.backers.insert(backer.id, (incarnation, promise.remembers));
        bid.waited = bid.waited.max(promise.waited);
        let to_beat = bid.best.as_ref().map_or(own_reach, |best| best.reach);
        if promise.reach > to_beat && backer.role != Role::Spectator {
            bid.best = Some(promise);
        }
    }

    fn decide(&mut self, me: MemberId) {
        let Tie::Searching(searching) = &self.tie else { return };
        let Some(bid) = &searching.bid else { return };
        let (now, may_carry_on) = (self.shared.now, self.may_carry_on(searching));
        let is_complete = bid.asked.iter().all(|id| bid.backers.contains_key(&id));
        let is_enough = now >= bid.at + STRAGGLER_PATIENCE && self.is_majority(bid.present());
        if !(is_complete || is_enough || now >= bid.at + BID_PATIENCE) {
            return;
        }
        let Tie::Searching(searching) = &mut self.tie else { return };
        let Some(mut bid) = searching.bid.take() else { return };
        searching.not_before = now + STAGGER;
        searching.forget_hello();
        // The adopted log may name other voters, so the count comes after it.
        let has_log = match bid.best.take() {
            Some(best) => self.adopt(best).is_ok(),
            None => self.reach().is_some(),
        };
        let (is_elected, roster) = (self.is_majority(bid.present()), &self.shared.log.roster);
        let is_seated = |(member, _)| roster.seat_of(member).is_some();
        let has_players = roster.phase == Phase::Room || bid.present().any(is_seated);
        if has_log
            && (is_elected || (may_carry_on && has_players))
            && self.as_member().is_some_and(|member| member.id == me)
        {
            let backers =
                bid.backers.iter().map(|(&id, &(incarnation, _))| (id, incarnation)).collect();
            self.take_office(&Mandate {
                epoch: bid.epoch,
                backers,
                countdown_ended: may_carry_on,
                carried_on: !is_elected,
                waited: bid.waited,
            });
        }
    }

    fn adopt(&mut self, Promise { splice, turns, settled, .. }: Promise) -> Result<()> {
        self.splice(splice)?;
        turns.into_iter().try_for_each(|sealed| self.shared.log.append(sealed))?;
        self.shared.log.settle(settled);
        Ok(())
    }

    pub(super) fn take_office(&mut self, mandate: &Mandate) {
        let (me, epoch) = (self.shared.post.me, mandate.epoch);
        (self.promised, self.led) = (epoch, epoch);
        self.sequencer = Some(Box::new(Sequencer::new(&self.shared, mandate)));
        if !self.shared.log.is_blank() {
            // The epoch's first turn goes in at once: until then the log has the old voters.
            let first = self.sequencer.as_mut().map(|sequencer| sequencer.close_turn());
            first.into_iter().for_each(|sealed| self.append(sealed));
            if mandate.carried_on {
                self.shared.log.settle(self.shared.log.head());
            }
        }
        self.follow_lead(me.key, me, epoch);
        for member in self.shared.log.roster.members.iter().filter(|member| member.key != me.key) {
            self.shared.post.send(member.key, Search::HostIs { host: me, epoch }.into());
        }
    }
}

impl Bid {
    fn present(&self) -> impl Iterator<Item = (MemberId, bool)> + Clone {
        self.backers.iter().map(|(&id, &(_, remembers))| (id, remembers))
    }
}
