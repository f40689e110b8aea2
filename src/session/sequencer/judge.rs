//! Compares fingerprints, finds the odd peer, gathers the evidence, and repairs or stops.

use std::collections::BTreeMap;

use super::guest::{Guest, Trust};
use super::{Sequencer, Shared};
use crate::session::config::OnDesync;
use crate::session::limits::{MAX_LAG, MAX_REPAIRS, MS, SECOND, Time};
use crate::session::link::Lane;
use crate::session::members::Members;
use crate::session::message::{Saved, ToGuest};
use crate::session::report::{Desync, Evidence, Phase};
use crate::session::roster::Note;
use crate::turn::{Ending, MemberId, Standing};

type Hash = [u8; 8];

/// How long a report has to reach everybody before the match is stopped.
const REPORT_PATIENCE: Time = 5 * SECOND;

#[derive(Default)]
struct Check {
    /// From sound, seated simulations.
    votes: Vec<(MemberId, Hash)>,
    /// From spectators and freshly loaded simulations, which are only measured against the votes.
    pleas: Vec<(MemberId, Hash)>,
}

struct Dispute {
    turn: u32,
    odd: MemberId,
    witness: MemberId,
    blamed: bool,
}

struct Inquiry {
    dispute: Dispute,
    checkpoint: u32,
    deadline: Time,
    /// The odd peer's and the witness's.
    saved: [Option<Saved>; 2],
}

#[derive(Default)]
pub(super) struct Judge {
    checks: BTreeMap<u32, Check>,
    disputes: Vec<Dispute>,
    inquiry: Option<Inquiry>,
    stop_by: Option<Time>,
}

impl Judge {
    pub fn has_checkpoint_in(&self, turn: u32) -> bool {
        self.inquiry.as_ref().is_some_and(|inquiry| inquiry.checkpoint == turn)
    }

    fn is_stopping(&self) -> bool {
        let mut disputes =
            self.disputes.iter().chain(self.inquiry.iter().map(|inquiry| &inquiry.dispute));
        self.stop_by.is_some() || disputes.any(|dispute| !dispute.blamed)
    }
}

impl Sequencer {
    pub(super) fn compare(&mut self, shared: &mut Shared, member: MemberId, turn: u32, hash: Hash) {
        let may_vote = self.may_vote(member);
        let memory = 2 * MAX_LAG + Time::from(self.draft.settings.spectator_delay_ms) * MS;
        // Earlier turns were reported to another host, so only the laggards' would be seen here.
        let oldest =
            self.draft.turn.saturating_sub(self.draft.turns_in(memory)).max(self.first_turn);
        let Some(guest) = self.guests.get_mut(&member) else { return };
        if !(oldest..=guest.fed).contains(&turn) || guest.trust == Trust::Suspect {
            return;
        }
        if guest.trust != Trust::Proven {
            guest.trust = Trust::Unproven;
        }
        guest.last_report = turn;
        let checks = &mut self.judge.checks;
        checks.extract_if(..oldest, |_, _| true).for_each(drop);
        let check = checks.entry(turn).or_default();
        let list = if may_vote && guest.trust == Trust::Proven {
            &mut check.votes
        } else {
            &mut check.pleas
        };
        list.retain(|&(other, _)| other != member);
        list.push((member, hash));
        self.weigh(shared, turn);
    }

    pub(super) fn forget_reports_of(&mut self, member: MemberId) {
        for check in self.judge.checks.values_mut() {
            check.votes.retain(|&(other, _)| other != member);
            check.pleas.retain(|&(other, _)| other != member);
        }
    }

    fn weigh(&mut self, shared: &mut Shared, turn: u32) {
        let Some(Check { votes, pleas }) = self.judge.checks.get(&turn) else { return };
        let backers = |hash| votes.iter().filter(move |vote| vote.1 == hash).map(|vote| vote.0);
        let Some(&(_, leading)) = votes.iter().max_by_key(|vote| backers(vote.1).count()) else {
            return;
        };
        let dissenters: Vec<_> =
            votes.iter().filter(|vote| vote.1 != leading).map(|vote| vote.0).collect();
        if (dissenters.is_empty() && pleas.is_empty()) || self.judge.is_stopping() {
            return;
        }
        let is_expected = |&(&id, guest): &(&MemberId, &Guest)| {
            guest.last_report < turn
                && self.is_witness(shared.now, id)
                && self.keeps_up(shared.now, guest)
        };
        let expected = self.guests.iter().filter(is_expected).count();
        let has_majority = 2 * backers(leading).count() > votes.len() + expected;
        let witnesses = backers(leading).filter(|&member| self.is_witness(shared.now, member));
        let witness =
            witnesses.max_by_key(|member| self.guests[member].ran).or(backers(leading).next());
        let Some(witness) = witness else { return };
        // One team must not be able to overwrite its opponents' state by agreeing among itself.
        let is_across = |member| self.draft.team_of(member) != self.draft.team_of(witness);
        let is_partisan =
            !backers(leading).any(is_across) && dissenters.iter().copied().any(is_across);
        if has_majority && !is_partisan {
            for odd in dissenters {
                self.suspect(odd);
                self.judge.disputes.push(Dispute { turn, odd, witness, blamed: true });
            }
            self.hear_pleas(shared, turn, leading);
        } else if let Some(&odd) = dissenters.first().filter(|_| expected == 0) {
            self.judge.disputes.insert(0, Dispute { turn, odd, witness, blamed: false });
        }
    }

    fn suspect(&mut self, member: MemberId) {
        self.set_trust(member, Trust::Suspect);
        self.forget_reports_of(member);
    }

    fn hear_pleas(&mut self, shared: &mut Shared, turn: u32, agreed: Hash) {
        let pleas = self.judge.checks.get_mut(&turn).map(|check| std::mem::take(&mut check.pleas));
        for (member, hash) in pleas.into_iter().flatten() {
            let is_seated = self.may_vote(member);
            let Some(guest) = self.guests.get_mut(&member) else { continue };
            if hash != agreed && matches!(guest.trust, Trust::Proven | Trust::Unproven) {
                self.suspect(member);
                self.tell(shared, member, ToGuest::Reload);
            } else if guest.trust == Trust::Unproven {
                (guest.trust, guest.shunned) = (Trust::Proven, Members::default());
                // A spectator that keeps going wrong is given up in the end.
                guest.tries = if is_seated { 0 } else { guest.tries };
                self.tell(shared, member, ToGuest::Proven);
            }
        }
    }

    pub(super) fn take_evidence(&mut self, member: MemberId, saved: &Saved) {
        let Some(inquiry) =
            self.judge.inquiry.as_mut().filter(|inquiry| inquiry.checkpoint == saved.turn)
        else {
            return;
        };
        let parties = [inquiry.dispute.odd, inquiry.dispute.witness];
        if let Some(index) = parties.iter().position(|&party| party == member) {
            inquiry.saved[index] = Some(saved.clone());
        }
    }

    pub(super) fn pursue_inquiry(&mut self, shared: &mut Shared) {
        if let Some(deadline) = self.judge.stop_by {
            return self.stop_when_reported(shared, deadline);
        }
        // A report that was expected may never come, which can also decide a check.
        if self.draft.turn.is_multiple_of(self.draft.turns_in(SECOND)) {
            let is_open = |check: &Check| {
                !check.pleas.is_empty() || check.votes.iter().any(|v| v.1 != check.votes[0].1)
            };
            let open =
                self.judge.checks.iter().filter(|(_, check)| is_open(check)).map(|(&turn, _)| turn);
            open.collect::<Vec<_>>().into_iter().for_each(|turn| self.weigh(shared, turn));
        }
        if let Some(inquiry) = self.judge.inquiry.take() {
            let mut parties =
                [inquiry.dispute.odd, inquiry.dispute.witness].into_iter().zip(&inquiry.saved);
            match parties.all(|(party, saved)| {
                saved.is_some() || self.has_stalled(shared, party, inquiry.deadline)
            }) {
                true => self.conclude(shared, inquiry),
                false => self.judge.inquiry = Some(inquiry),
            }
        } else if !self.judge.disputes.is_empty() {
            let dispute = self.judge.disputes.remove(0);
            let savers = Members::from_iter([dispute.odd, dispute.witness]);
            self.put(Note::Checkpoint { savers, disputed: Some(dispute.turn) });
            let (checkpoint, deadline) = (self.draft.turn + 1, shared.now + MAX_LAG);
            self.judge.inquiry =
                Some(Inquiry { dispute, checkpoint, deadline, saved: [None, None] });
        }
    }

    fn conclude(
        &mut self,
        shared: &mut Shared,
        Inquiry { dispute, checkpoint, saved, .. }: Inquiry,
    ) {
        let Dispute { turn, odd, witness, blamed } = dispute;
        let (roster, seat) = (&self.draft, self.draft.seat_of(odd));
        let repairs = seat.and_then(|seat| roster.seat(seat)).map_or(0, |seat| seat.repairs);
        let repaired =
            blamed && roster.settings.on_desync == OnDesync::Repair && repairs < MAX_REPAIRS;
        let (mut first_turn, mut sections, mut evidence) = (turn, Vec::new(), None);
        if let [Some(of_odd), Some(of_witness)] = saved {
            (first_turn, sections) =
                first_difference(&of_odd, &of_witness).unwrap_or((turn, sections));
            evidence =
                Some(Evidence { turn: checkpoint, odd: of_odd.packed, witness: of_witness.packed });
        }
        let since =
            (first_turn.saturating_add(1)..=roster.turn).filter_map(|turn| shared.log.sealed(turn));
        let first_tick =
            roster.ticks.saturating_sub(since.filter(|sealed| sealed.ticks).count() as u32);
        let summary =
            Desync { odd, witness, blamed, repaired, first_tick, sections, evidence: None };
        let keys = |is_party: bool| {
            let told = self.guests.iter().filter(|(_, guest)| guest.is_connected(shared.now));
            told.filter(|(id, _)| [odd, witness, self.me].contains(id) == is_party)
                .map(|(_, guest)| guest.key)
                .collect::<Vec<_>>()
        };
        let (parties, others) = (keys(true), keys(false));
        shared.post.send_to_all(
            parties,
            ToGuest::Desync(Box::new(Desync { evidence, ..summary.clone() })).into(),
        );
        shared.post.send_to_all(others, ToGuest::Desync(Box::new(summary)).into());
        if repaired {
            seat.into_iter().for_each(|seat| self.put(Note::Repaired { seat }));
            self.suspect(odd);
            self.tell(shared, odd, ToGuest::Reload);
        } else {
            self.judge.stop_by = Some(shared.now + REPORT_PATIENCE);
        }
    }

    fn stop_when_reported(&mut self, shared: &mut Shared, deadline: Time) {
        let connected = self.guests.values().filter(|guest| guest.is_connected(shared.now));
        let mut channels = connected.filter_map(|guest| shared.post.channel(guest.key));
        if shared.now < deadline && !channels.all(|channel| channel.is_idle(Lane::Bulk)) {
            return;
        }
        if self.draft.phase != Phase::Room {
            self.end(Ending { standing: Standing::Desynced, result: Vec::new() });
        }
        // The room goes on from the host's side of the matter.
        self.judge = Judge::default();
        let keeper = self.draft.owner.filter(|&owner| self.is_witness(shared.now, owner));
        let keeper = keeper
            .or_else(|| self.guests.keys().copied().find(|&id| self.is_witness(shared.now, id)));
        for member in
            self.guests.keys().copied().filter(|&id| Some(id) != keeper).collect::<Vec<_>>()
        {
            self.set_trust(member, Trust::Suspect);
            self.tell(shared, member, ToGuest::Reload);
        }
    }
}

/// The first turn whose hashes differ, and in which sections.
fn first_difference(one: &Saved, other: &Saved) -> Option<(u32, Vec<u8>)> {
    let others: BTreeMap<_, _> =
        other.trail.iter().map(|(turn, sections)| (turn, sections)).collect();
    one.trail.iter().find_map(|(turn, ours)| {
        let theirs = others.get(turn).filter(|theirs| **theirs != ours)?;
        let differs = |&index: &u8| ours.get(usize::from(index)) != theirs.get(usize::from(index));
        Some((*turn, (0..=u8::MAX).filter(differs).collect()))
    })
}
