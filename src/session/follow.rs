//! The guest's side: takes the host's turns, and tells it how far this peer has come.

use super::contact::PeerKey;
use super::limits::{HEARTBEAT, HOST_SILENCE, MAX_SNAPSHOT_BYTES, MS, SECOND, Time};
use super::log::{Sealed, Splice};
use super::message::{Progress, ToGuest, ToHost, Welcome};
use super::report::{Desync, Event, Evidence};
use super::roster::{Epoch, host_of};
use super::search::Searching;
use super::{Session, Tie};
use crate::codec;
use crate::error::{Error, ErrorKind, Result};
use crate::turn::{Departure, Role};

/// How long a peer waits for a snapshot of which nothing arrives.
const SNAPSHOT_PATIENCE: Time = 90 * SECOND;
/// A leaver waits this long for its last requests to be sealed, and as long again for an answer.
pub(super) const LEAVE_PATIENCE: Time = SECOND;

pub(super) struct Following {
    pub host: PeerKey,
    pub epoch: Epoch,
    /// The first turn sealed after this peer was welcomed.
    pub first_turn: u32,
    /// When a server is next told how to list the room.
    pub advert_at: Time,
    sync: u32,
    heard_at: Time,
    progress_at: Time,
    /// When this peer last had a simulation.
    running_at: Time,
    has_said_leave: bool,
}

impl Following {
    /// Stricter than the host's timeout, so that nobody is sent back to a host that has just died.
    pub fn hears_host(&self, now: Time) -> bool {
        now < self.heard_at + HOST_SILENCE / 2
    }
}

impl Session {
    pub(super) fn accept_welcome(&mut self, host: PeerKey, welcome: Welcome) {
        let Welcome { sync, member, epoch, head, splice, next_request, keeps_state, .. } = welcome;
        if let Err(error) = self.splice(splice) {
            return self.close(Some(error.within("the host's welcome")));
        }
        if self.member.replace(member) != Some(member) {
            self.events.extend([Event::Admitted { member }, Event::TicketChanged]);
        } else {
            self.events.push_back(Event::HostFound { host: host_of(epoch) });
        }
        self.admitted_at.get_or_insert(head.saturating_add(1));
        self.runner.news.clear();
        if !keeps_state || self.runner.ran().is_none() {
            self.runner.discard();
        }
        self.outbox.resume_from(next_request);
        self.promised = epoch;
        let now = self.shared.now;
        self.tie = Tie::Following(Following {
            host,
            epoch,
            first_turn: head.saturating_add(1),
            advert_at: 0,
            sync,
            heard_at: now,
            progress_at: 0,
            running_at: now,
            has_said_leave: false,
        });
        self.resume_fetches();
        self.tend_links();
    }

    /// Drops the turns that another log does not share, and the state if it has run them.
    pub(super) fn splice(&mut self, splice: Splice) -> Result<()> {
        let kept = match splice {
            Splice::After(turn) => Some(turn),
            Splice::Restart { diverged, .. } => {
                self.events.extend(diverged.then_some(Event::Rewound));
                None
            }
        };
        self.shared.log.splice(splice)?;
        self.runner.cut_after(kept);
        Ok(())
    }

    pub(super) fn append(&mut self, sealed: Sealed) {
        let (now, log) = (self.shared.now, &mut self.shared.log);
        let interval = log.roster.interval();
        // A host's own turns cross no network, so one that wants no delay runs them as it seals.
        self.runner.jitter.is_bypassed =
            self.sequencer.is_some() && log.roster.settings.min_delay_ms == 0;
        match log.append(sealed) {
            Ok(()) => self.runner.jitter.arrive(now, log.head(), interval),
            Err(error) => self.close(Some(error.within("a turn from the host"))),
        }
    }

    pub(super) fn take_turn(&mut self, sealed: Sealed, unsettled: u32) {
        if let Tie::Following(following) = &mut self.tie {
            (following.heard_at, following.progress_at) = (self.shared.now, 0);
        }
        self.append(sealed);
        let log = &mut self.shared.log;
        log.settle(log.head().saturating_sub(unsettled));
        if matches!(&self.tie, Tie::Following(following) if log.settled.has_let_go(following.host))
        {
            self.lose_host();
        }
    }

    pub(super) fn obey(&mut self, message: ToGuest) {
        match message {
            ToGuest::Beat => {
                if let Tie::Following(following) = &mut self.tie {
                    following.heard_at = self.shared.now;
                }
            }
            ToGuest::Report { turn, chain, figures } => {
                self.figures = figures;
                if self.shared.log.chain_at(turn).is_some_and(|own| own != chain) {
                    self.lose_host();
                }
            }
            ToGuest::Snapshot { turn, chain, packed } => {
                self.runner.offer_snapshot(turn, chain, packed)
            }
            ToGuest::Replay => self.runner.allow_replay(),
            ToGuest::Proven => self.runner.set_proven(),
            ToGuest::Reload => self.runner.discard(),
            // Unpacking the evidence would hold up every room of a server, which has no use for it.
            ToGuest::Desync(_) if self.role() == Role::Server => {}
            ToGuest::Desync(desync) => {
                let evidence = desync.evidence.as_ref().and_then(|evidence| unpack(evidence).ok());
                self.events.push_back(Event::Desync(Box::new(Desync { evidence, ..*desync })));
            }
            ToGuest::Dismissed(why) => self.close(Some(explain_departure(Some(why)))),
        }
    }

    pub(super) fn lose_host(&mut self) {
        match &self.tie {
            // The host may yet read the farewell, and then counts on this peer never to vote.
            Tie::Following(following) if following.has_said_leave => return self.close(None),
            Tie::Following(_) => self.events.push_back(Event::HostLost),
            _ => {}
        }
        let mut searching = Searching::new(self.shared.now);
        if self.sequencer.take().is_some_and(|sequencer| sequencer.outvoted) {
            searching.give_way(self.shared.now);
        }
        self.figures.clear();
        self.tie = Tie::Searching(searching);
    }

    pub(super) fn follow(&mut self) {
        let (now, is_host) = (self.shared.now, self.sequencer.is_some());
        if self.leaving_since.is_some_and(|since| now > since + 2 * LEAVE_PATIENCE) {
            return self.close(None);
        }
        let Tie::Following(following) = &mut self.tie else { return };
        // On a narrow link, one large turn may take longer to arrive than a host may be silent.
        let arriving_at = self.shared.post.channel(following.host).map_or(0, |it| it.live_heard_at);
        following.heard_at = following.heard_at.max(arriving_at);
        if !is_host && now > following.heard_at + HOST_SILENCE {
            return self.lose_host();
        }
        let (post, log, host) = (&mut self.shared.post, &self.shared.log, following.host);
        let me =
            log.roster.member_with(post.me.key).filter(|me| me.incarnation == post.incarnation);
        if let Some(me) = me {
            let done = log.settled.turn.min(self.runner.ran().unwrap_or(u32::MAX));
            self.outbox.observe(me.next_request, log.head(), done);
        }
        while let Some(request) = self.outbox.next_unsent() {
            post.send(host, ToHost::Request(request).into());
        }
        #[cfg(test)]
        if super::tests::Bug::DropsUnsettledRequests.is_planted() {
            self.outbox.observe(u32::MAX, 0, 0);
        }
        // Fingerprints wait for the next report of progress, to share its packet.
        if is_host || now >= following.progress_at + HEARTBEAT {
            self.runner.news.drain(..).for_each(|news| post.send(host, news.into()));
            let simulation = self.runner.simulation(now, log);
            post.send(
                host,
                ToHost::Progress(Progress { sync: following.sync, held: log.head(), simulation })
                    .into(),
            );
            following.progress_at = now;
        }
        let may_leave = |since| self.outbox.is_all_sealed() || now > since + LEAVE_PATIENCE;
        if self.leaving_since.is_some_and(may_leave)
            && !std::mem::replace(&mut following.has_said_leave, true)
        {
            post.send(host, ToHost::Leave.into());
        }
    }

    pub(super) fn watch_simulation(&mut self) {
        let (now, log, has_simulation) =
            (self.shared.now, &self.shared.log, self.role() != Role::Server);
        let Tie::Following(following) = &mut self.tie else { return };
        if self.runner.proves_too_slow(now, log) {
            self.events.push_back(Event::TooSlow);
        }
        let arriving_at =
            self.shared.post.channel(following.host).map_or(0, |channel| channel.bulk_heard_at);
        let is_served = !self.runner.is_starved() || !has_simulation;
        following.running_at = if is_served { now } else { following.running_at.max(arriving_at) };
        if now
            > following.running_at
                + SNAPSHOT_PATIENCE
                + Time::from(log.roster.settings.spectator_delay_ms) * MS
        {
            self.close(Some(
                ErrorKind::Network.because("no peer could supply the state of the match"),
            ));
        }
    }

    pub(super) fn announce_ending(&mut self) {
        let settled = &self.shared.log.settled;
        let Some((turn, ending)) =
            settled.ending.as_ref().filter(|(turn, _)| *turn > self.told_ending)
        else {
            return;
        };
        let me = settled.member_with(self.shared.post.me.key);
        let was_there =
            self.admitted_at <= Some(*turn) || me.is_none_or(|me| me.joined_at <= *turn);
        if self.runner.ran() >= Some(*turn) || self.role() == Role::Server {
            self.told_ending = *turn;
            self.events.extend(was_there.then(|| Event::Ended(ending.clone())));
        }
    }
}

fn unpack(evidence: &Evidence) -> Result<Evidence> {
    let unpack = |packed| codec::decompress(packed, MAX_SNAPSHOT_BYTES);
    Ok(Evidence {
        turn: evidence.turn,
        odd: unpack(&evidence.odd)?,
        witness: unpack(&evidence.witness)?,
    })
}

pub(super) fn explain_departure(why: Option<Departure>) -> Error {
    match why {
        Some(Departure::Kicked) => ErrorKind::Refused.because("the room's owner kicked this peer"),
        Some(Departure::Quit) => ErrorKind::Refused.because("this seat was given up"),
        Some(Departure::Misbehaved) => {
            ErrorKind::Refused.because("the host cut this peer off for breaking the protocol")
        }
        Some(Departure::OutOfSync) => {
            ErrorKind::Desync.because("no snapshot brought this peer in step")
        }
        Some(Departure::TimedOut) | None => ErrorKind::Refused
            .because("the room no longer keeps a place for this ticket; join with an invite"),
    }
}
