//! Gets a snapshot from a sound simulation to each guest that has none.

use std::collections::BTreeMap;

use super::guest::{Guest, Trust};
use super::{Sequencer, Shared};
use crate::session::limits::{SECOND, Time};
use crate::session::members::Members;
use crate::session::message::{Saved, ToGuest};
use crate::session::roster::Note;
use crate::turn::{Departure, MemberId, Role};

/// How long a donor that is up to date has to start sending. It doubles with each miss.
const DONOR_PATIENCE: Time = 3 * SECOND;
/// With no donor for this long, guests rebuild the state from the log.
const REPLAY_AFTER: Time = 3 * SECOND;
const MAX_TRIES: u8 = 8;

struct Errand {
    turn: u32,
    donor: MemberId,
    deadline: Time,
}

#[derive(Default)]
pub(super) struct Supply {
    errand: Option<Errand>,
    misses: u32,
    /// Snapshots by turn, with their donors, that a delayed spectator may not see yet.
    in_hand: BTreeMap<u32, (MemberId, Vec<u8>)>,
    replay_at: Option<Time>,
}

impl Sequencer {
    /// The size of the snapshots that wait for delayed spectators.
    #[cfg(feature = "udp")]
    pub fn held_bytes(&self) -> usize {
        self.supply.in_hand.values().map(|(_, packed)| packed.len()).sum()
    }

    fn guests_with(&self, trust: Trust) -> Members {
        self.guests
            .iter()
            .filter(|(_, g)| g.trust == trust && g.sync.is_some())
            .map(|(&id, _)| id)
            .collect()
    }

    /// Whether `member` has a simulation that others may be judged and loaded by.
    pub(super) fn is_witness(&self, now: Time, member: MemberId) -> bool {
        let is_sound = |guest: &Guest| guest.trust == Trust::Proven && guest.is_connected(now);
        self.guests.get(&member).is_some_and(is_sound) && self.may_vote(member)
    }

    /// Whether `member` is past `deadline` without sending.
    pub(super) fn has_stalled(&self, shared: &Shared, member: MemberId, deadline: Time) -> bool {
        let Some(guest) = self.guests.get(&member).filter(|guest| guest.is_connected(shared.now))
        else {
            return true;
        };
        let sending_at = shared.post.channel(guest.key).map_or(0, |channel| channel.bulk_heard_at);
        shared.now > deadline.max(sending_at + DONOR_PATIENCE)
    }

    /// One that has been sent for already will do.
    pub(super) fn want_snapshot(&mut self, member: MemberId) {
        if self.guests.get(&member).is_some_and(|it| !matches!(it.trust, Trust::Awaiting(_))) {
            self.set_trust(member, Trust::Wanting);
        }
    }

    pub(super) fn take_snapshot(&mut self, donor: MemberId, saved: Saved) {
        if self
            .supply
            .errand
            .take_if(|errand| (errand.donor, errand.turn) == (donor, saved.turn))
            .is_some()
        {
            self.supply.in_hand.insert(saved.turn, (donor, saved.packed));
            self.supply.misses = 0;
        }
    }

    pub(super) fn supply_snapshots(&mut self, shared: &mut Shared) {
        self.deliver(shared);
        if let Some(errand) = self.supply.errand.take() {
            if !self.has_stalled(shared, errand.donor, errand.deadline) {
                self.supply.errand = Some(errand);
                return;
            }
            self.supply.misses = (self.supply.misses + 1).min(4);
            for guest in
                self.guests.values_mut().filter(|guest| guest.trust == Trust::Awaiting(errand.turn))
            {
                guest.trust = Trust::Wanting;
                guest.shunned.set(errand.donor, true);
            }
        }
        let has_simulation = |&id: &MemberId| self.role_of(id) != Some(Role::Server);
        let wanting: Members =
            self.guests_with(Trust::Wanting).iter().filter(has_simulation).collect();
        let Some(first) = wanting.iter().next() else { return self.supply.replay_at = None };
        let donor = self.choose_donor(shared.now, self.guests[&first].shunned);
        match donor.filter(|_| self.draft.has_ticked) {
            Some(donor) if !self.judge.has_checkpoint_in(self.draft.turn + 1) => {
                self.send_for(shared.now, donor, wanting)
            }
            Some(_) => {}
            None => self.order_replay(shared, wanting),
        }
    }

    /// The host itself if it is up to date, which saves a hop; else the furthest.
    fn choose_donor(&self, now: Time, shunned: Members) -> Option<MemberId> {
        let witnesses = self.guests.iter().filter(|&(&id, _)| self.is_witness(now, id));
        let head_start = |id| if id == self.me { self.draft.turns_in(SECOND / 4) } else { 0 };
        witnesses
            .max_by_key(|&(&id, guest)| (!shunned.has(id), guest.ran + head_start(id)))
            .map(|(&id, _)| id)
    }

    fn send_for(&mut self, now: Time, donor: MemberId, wanting: Members) {
        let turn = self.draft.turn + 1;
        let lag = Time::from(turn.saturating_sub(self.guests[&donor].ran)) * self.draft.interval();
        let deadline = now + lag + (DONOR_PATIENCE << self.supply.misses);
        (self.supply.errand, self.supply.replay_at) =
            (Some(Errand { turn, donor, deadline }), None);
        self.put(Note::Checkpoint { savers: Members::from_iter([donor]), disputed: None });
        wanting.iter().for_each(|member| self.set_trust(member, Trust::Awaiting(turn)));
    }

    /// Before the first tick the log is the cheapest way in, and with no donor it is the only one.
    fn order_replay(&mut self, shared: &mut Shared, wanting: Members) {
        let due = *self.supply.replay_at.get_or_insert(shared.now + REPLAY_AFTER);
        if !self.draft.has_ticked || shared.now >= due {
            wanting.iter().for_each(|member| self.tell(shared, member, ToGuest::Replay));
            self.supply.replay_at = None;
        }
    }

    fn deliver(&mut self, shared: &mut Shared) {
        for (turn, (donor, packed)) in std::mem::take(&mut self.supply.in_hand) {
            let awaiting = self.guests_with(Trust::Awaiting(turn));
            let due: Members =
                awaiting.iter().filter(|&id| self.horizon(&shared.log, id) >= turn).collect();
            let mut keys = Vec::new();
            for member in due.iter() {
                let Some(guest) = self.guests.get_mut(&member) else { continue };
                (guest.trust, guest.tries) = (Trust::Unproven, guest.tries + 1);
                guest.shunned.set(donor, true);
                match guest.tries > MAX_TRIES {
                    true => self.dismiss(shared, member, Departure::OutOfSync),
                    false => keys.push(guest.key),
                }
            }
            if let Some(chain) = shared.log.chain_at(turn).filter(|_| !keys.is_empty()) {
                shared.post.send_to_all(
                    keys,
                    ToGuest::Snapshot { turn, chain, packed: packed.clone() }.into(),
                );
            }
            if due != awaiting {
                self.supply.in_hand.insert(turn, (donor, packed));
            }
        }
    }
}
