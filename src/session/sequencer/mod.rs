//! The host's side: seals turns on its own clock and sends them to all. It never simulates.
//!
//! The host's own player is a guest like any other, whose messages skip the network.

mod admit;
mod feed;
mod guest;
mod judge;
mod requests;
mod seats;
mod supply;

use std::collections::BTreeMap;

use super::contact::PeerKey;
use super::limits::{GUEST_SILENCE, MS, SECOND, Time};
use super::link::Post;
use super::log::{Log, Sealed};
use super::members::Members;
use super::message::{Message, Progress, Simulation, ToHost};
use super::roster::{Epoch, Note, Roster, host_of};
use crate::codec;
use crate::turn::{Departure, Entry, MemberId, Role};
use guest::{Guest, Trust};

/// A host that wakes later than this gives the time up, instead of sealing a burst of turns.
const MAX_OVERSLEEP: Time = 500 * MS;

/// What the sequencer shares with the rest of the session.
pub(super) struct Shared {
    pub now: Time,
    pub post: Post,
    pub log: Log,
}

/// How an epoch was won.
#[derive(Default)]
pub(super) struct Mandate {
    pub epoch: Epoch,
    /// Those who promised, and their incarnations.
    pub backers: Vec<(MemberId, u64)>,
    pub countdown_ended: bool,
    /// Whether the backers are no majority.
    pub carried_on: bool,
    pub waited: Time,
}

pub(super) struct Sequencer {
    me: MemberId,
    /// The first turn of this epoch.
    first_turn: u32,
    /// The roster with the open turn's entries applied, and those entries.
    draft: Roster,
    body: Vec<u8>,
    seal_at: Time,
    report_at: Time,
    /// When the present wait (for loading, or for the other verdicts) began.
    waiting_since: Option<Time>,
    guests: BTreeMap<MemberId, Guest>,
    /// Those who quit will never vote again, so they stand in nobody's way.
    quitters: Members,
    /// A member has promised a later epoch.
    pub outvoted: bool,
    judge: judge::Judge,
    supply: supply::Supply,
}

impl Sequencer {
    pub fn new(shared: &Shared, mandate: &Mandate) -> Self {
        let roster = &shared.log.roster;
        let guests = roster.members.iter().map(|member| {
            let backer = mandate.backers.iter().find(|(id, _)| *id == member.id);
            let is_lost = member.id == roster.host && backer.is_none();
            let heard_at = if is_lost { shared.now - GUEST_SILENCE } else { shared.now };
            let incarnation = backer.map_or(member.incarnation, |&(_, incarnation)| incarnation);
            let guest = Guest::new(member.key, incarnation, heard_at, roster.turn);
            (member.id, Guest { vouched: backer.is_some(), ..guest })
        });
        let mut sequencer = Self {
            me: host_of(mandate.epoch),
            first_turn: roster.turn + 1,
            draft: roster.clone(),
            body: Vec::new(),
            seal_at: shared.now,
            report_at: shared.now,
            waiting_since: None,
            guests: guests.collect(),
            quitters: Members::default(),
            outvoted: false,
            judge: judge::Judge::default(),
            supply: supply::Supply::default(),
        };
        let backers = mandate.backers.iter().map(|&(member, _)| member);
        let voters = backers.filter(|&member| sequencer.may_vote(member)).collect();
        let carried_on = mandate.carried_on.then_some(voters);
        sequencer.put(Note::Epoch { epoch: mandate.epoch, host: sequencer.me, carried_on });
        sequencer.account_for_wait(roster.host, mandate);
        sequencer
    }

    pub fn epoch(&self) -> Epoch {
        self.draft.epoch
    }

    fn put(&mut self, entry: impl Into<Entry>) {
        let entry = entry.into();
        self.draft.apply(&entry);
        codec::encode_into(&entry, &mut self.body);
    }

    fn role_of(&self, member: MemberId) -> Option<Role> {
        self.draft.member(member).map(|member| member.role)
    }

    fn tell(&self, shared: &mut Shared, member: MemberId, message: impl Into<Message>) {
        self.guests.get(&member).inspect(|guest| shared.post.send(guest.key, message.into()));
    }

    /// The guest that has been welcomed on the present link to `key`.
    pub fn member_with(&self, key: PeerKey) -> Option<MemberId> {
        self.guests
            .iter()
            .find(|(_, guest)| guest.key == key && guest.sync.is_some())
            .map(|(&id, _)| id)
    }

    pub fn receive(&mut self, shared: &mut Shared, from: PeerKey, message: ToHost) {
        match (self.member_with(from), message) {
            (_, ToHost::Hello(hello)) => self.admit(shared, from, &hello),
            (None, _) => {}
            (Some(member), ToHost::Progress(progress)) => {
                self.note_progress(shared.now, member, progress)
            }
            (Some(member), ToHost::Request(request)) => self.enqueue(shared, member, request),
            (Some(member), ToHost::Fingerprint { turn, hash }) => {
                self.compare(shared, member, turn, hash)
            }
            (Some(member), ToHost::WantSnapshot) => self.want_snapshot(member),
            (Some(member), ToHost::Replaying) => self.set_trust(member, Trust::Proven),
            (Some(member), ToHost::Saved(saved)) => {
                self.take_evidence(member, &saved);
                self.take_snapshot(member, *saved);
            }
            (Some(member), ToHost::Relay { to, aside }) => self.relay(shared, member, to, aside),
            (Some(member), ToHost::Leave) => self.dismiss(shared, member, Departure::Quit),
        }
    }

    /// The link to `key` started afresh, or was `broken` off for rubbish.
    pub fn lose_link(&mut self, shared: &mut Shared, key: PeerKey, broken: bool) {
        let Some((&member, guest)) = self.guests.iter_mut().find(|(_, guest)| guest.key == key)
        else {
            return;
        };
        guest.sync = None;
        if broken {
            self.dismiss(shared, member, Departure::Misbehaved);
        }
    }

    fn set_trust(&mut self, member: MemberId, trust: Trust) {
        self.guests.entry(member).and_modify(|guest| guest.trust = trust);
    }

    fn note_progress(&mut self, now: Time, member: MemberId, progress: Progress) {
        let Some(guest) = self.guests.get_mut(&member) else { return };
        if guest.sync != Some(progress.sync) || !(guest.held..=guest.fed).contains(&progress.held) {
            return;
        }
        (guest.heard_at, guest.held) = (now, progress.held);
        guest.is_live = matches!(progress.simulation, Simulation::Live(_));
        if let Simulation::Loading(lag) | Simulation::Behind(lag) | Simulation::Live(lag) =
            progress.simulation
        {
            guest.ran = progress.held.saturating_sub(lag);
            guest.is_ready = !matches!(progress.simulation, Simulation::Loading(_));
        }
    }

    /// Whether half of the voters are among the guests that pass `test`.
    ///
    /// A restarted guest may have forgotten a promise, so it counts only once its return is
    /// settled by the others.
    fn half_agree(&self, log: &Log, test: impl Fn(&Guest) -> bool) -> bool {
        let counted =
            self.guests.iter().filter(|&(&id, guest)| test(guest) && Self::counts(log, id, guest));
        let agreed: Members = counted.map(|(&id, _)| id).chain(self.quitters.iter()).collect();
        log.voters().into_iter().all(|voters| agreed.has_half_of(voters))
    }

    fn counts(log: &Log, id: MemberId, guest: &Guest) -> bool {
        let settled = log.settled.member(id);
        guest.vouched
            || settled.is_some_and(|m| m.incarnation == guest.incarnation && m.key == guest.key)
    }

    pub fn is_deposed(&self, shared: &Shared) -> bool {
        let is_backing =
            |guest: &Guest| guest.is_heard(shared.now) || guest.key == shared.post.me.key;
        self.outvoted || !self.half_agree(&shared.log, is_backing)
    }

    /// The next turn, if it is due. The caller appends it to the log.
    pub fn seal(&mut self, shared: &mut Shared) -> Option<Sealed> {
        let now = shared.now;
        if now < self.seal_at {
            return None;
        }
        if now > self.seal_at + MAX_OVERSLEEP {
            self.seal_at = now;
        }
        self.settle(&mut shared.log);
        if self.waits_for_lone_player() {
            self.seal_at = now + self.draft.interval();
            return None;
        }
        self.tend_members(shared);
        self.seal_requests(shared);
        self.tend_match(shared);
        self.pursue_inquiry(shared);
        self.supply_snapshots(shared);
        Some(self.close_turn())
    }

    pub fn close_turn(&mut self) -> Sealed {
        let sealed =
            Sealed { ticks: self.draft.is_ticking(), body: std::mem::take(&mut self.body).into() };
        self.draft.close(sealed.ticks, sealed.chain_after(self.draft.chain));
        self.seal_at += self.draft.interval();
        sealed
    }

    /// With nobody else in the room, a stalled game is waited for.
    fn waits_for_lone_player(&self) -> bool {
        let stalled = |guest: &Guest| {
            guest.trust == Trust::Proven
                && self.draft.turn > guest.ran + self.draft.turns_in(SECOND)
        };
        self.guests.len() == 1
            && self.draft.is_ticking()
            && self.guests.get(&self.me).is_some_and(stalled)
    }

    fn settle(&self, log: &mut Log) {
        // Turns of earlier epochs are settled only through one of this epoch.
        let candidates = self.first_turn.max(log.settled.turn + 1)..=log.head();
        let held = |&turn: &u32| self.half_agree(log, |guest| guest.held >= turn);
        if let Some(turn) = candidates.take_while(held).last() {
            log.settle(turn);
        }
    }
}
