//! What a game can read from its session.

use std::time::Duration;

use super::contact::{Contact, Identity};
use super::invite::{Invite, Ticket};
use super::message::{Act, Request};
use super::report::{PeerInfo, Phase, Playhead, Status, Traffic};
use super::{Session, Tie};
use crate::turn::{MemberId, Pause, Role, Turn};

impl Session {
    /// An invite to the present host.
    pub fn invite(&self) -> Option<Invite> {
        let (post, key) = (&self.shared.post, self.host_key()?);
        let listed = self.shared.log.roster.member_with(key).and_then(|host| host.address);
        let own = listed.filter(|_| key == post.me.key).map(|address| Contact { key, address });
        Some(Invite { host: own.or(post.contact(key))?, room: post.room })
    }

    pub fn ticket(&self) -> Option<Ticket> {
        let post = &self.shared.post;
        (self.member.is_some() || self.application.has_ticket).then(|| Ticket {
            owner: Identity { contact: post.me, secret: self.secret },
            room: post.room,
            incarnation: post.incarnation,
            peers: self.contacts.clone(),
        })
    }

    pub fn status(&self) -> Status {
        match self.tie {
            Tie::Closed | Tie::Closing { .. } => Status::Closed,
            Tie::Searching(_) if self.shared.log.is_blank() => Status::Connecting,
            Tie::Searching(_) => Status::Interrupted,
            Tie::Following(_) if self.role() == Role::Server => Status::Live,
            Tie::Following(_) if self.runner.ran().is_none() => Status::Fetching,
            Tie::Following(_) if self.runner.is_behind(self.shared.now, &self.shared.log) => {
                Status::CatchingUp
            }
            Tie::Following(_) => Status::Live,
        }
    }

    pub fn member(&self) -> Option<MemberId> {
        self.member
    }

    pub(super) fn role(&self) -> Role {
        let listed = self.shared.log.roster.member_with(self.shared.post.me.key).map(|me| me.role);
        listed.unwrap_or(self.application.role)
    }

    pub fn seat(&self) -> Option<u8> {
        let roster = &self.shared.log.roster;
        roster.seat_of(roster.member_with(self.shared.post.me.key)?.id)
    }

    pub fn is_owner(&self) -> bool {
        self.member.is_some() && self.shared.log.roster.owner == self.member
    }

    #[cfg(test)]
    pub fn settings(&self) -> Option<&super::Settings> {
        (!self.shared.log.is_blank()).then_some(&self.shared.log.roster.settings)
    }

    #[cfg(test)]
    pub fn log_bytes(&self) -> usize {
        self.shared.log.held_bytes()
    }

    pub fn playhead(&self, now: Duration) -> Playhead {
        let (log, jitter, turn) = (&self.shared.log, &self.runner.jitter, self.runner.last_turn());
        let passed = self.clock_at(now).saturating_sub(jitter.due(turn));
        let waiting = self.runner.ran().map_or(0, |ran| log.head() - ran);
        let overdue = self.clock_at(now).saturating_sub(jitter.due(turn + 1));
        Playhead {
            turn,
            waiting,
            overdue: Duration::from_micros(if waiting == 0 { 0 } else { overdue }),
            fraction: (passed as f32 / log.roster.interval() as f32).min(1.0),
            buffer: Duration::from_micros(jitter.depth()),
        }
    }

    /// The time left of a pause, of an absent duellist, or of the wait for a host.
    pub fn countdown(&self) -> Option<Duration> {
        let roster = &self.shared.log.roster;
        let left = match &self.tie {
            Tie::Searching(searching) if roster.phase != Phase::Room => {
                (searching.since + self.search_countdown()).saturating_sub(self.shared.now)
            }
            _ => roster.time_left(roster.pause?),
        };
        Some(Duration::from_micros(left))
    }

    pub fn peers(&self) -> Vec<PeerInfo> {
        let (now, post, roster) = (self.shared.now, &self.shared.post, &self.shared.log.roster);
        let peers = roster.members.iter().map(|member| {
            let figures = self.figures.iter().find(|figures| figures.member == member.id);
            let seat = roster.seat_of(member.id);
            PeerInfo {
                member: member.id,
                name: member.name.clone(),
                role: member.role,
                seat,
                is_host: self.host_key() == Some(member.key),
                connected: figures.is_some(),
                direct: post.works(now, member.key),
                ping_ms: figures.map_or(0, |figures| figures.ping_ms),
                loss_percent: figures.map_or(0, |figures| figures.loss_percent),
                lag_turns: figures.map_or(0, |figures| figures.lag_turns),
                pause_left: Duration::from_micros(
                    seat.map_or(0, |seat| roster.time_left(Pause::Asked { seat })),
                ),
            }
        });
        peers.collect()
    }

    pub fn traffic(&self) -> Traffic {
        self.shared.post.traffic
    }

    /// This peer's own orders that its simulation has yet to run.
    pub fn pending_orders(&self) -> impl Iterator<Item = &[u8]> {
        let own = self.seat();
        self.outbox.not_run_by(self.runner.last_turn()).filter_map(move |request| match request {
            Request::InMatch { act: Act::Order { seat, bytes }, .. } if Some(*seat) == own => {
                Some(&bytes[..])
            }
            _ => None,
        })
    }

    /// No election can discard the turns up to this one, so they may be recorded.
    pub fn settled(&self) -> u32 {
        self.shared.log.settled.turn
    }

    /// After a rejoin, the earlier turns are missing until they have been fetched.
    pub fn turn(&self, number: u32) -> Option<Turn> {
        self.shared.log.turn(number)
    }
}
