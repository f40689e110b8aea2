//! What a server asks of the sessions that it hosts.

use super::config::Config;
use super::contact::{Identity, PeerKey};
use super::founding::RoomPlan;
use super::report::Phase;
use super::{Session, Tie};
use crate::codec;
use crate::error::Result;
use crate::turn::Role;

/// A room as its server sees it.
pub(crate) struct Overview<'a> {
    pub advert: &'a [u8],
    pub players: usize,
    pub spectators: usize,
    pub has_password: bool,
    pub is_playing: bool,
    /// Whether the players have elected one of their own.
    pub has_moved: bool,
    pub log_bytes: usize,
    /// The log, and the files, snapshots and messages in hand.
    pub held_bytes: usize,
}

impl Session {
    /// Opens the room that a creator asked for, as a host that neither plays nor simulates.
    pub(crate) fn serve(plan: RoomPlan, me: Identity) -> Result<Self> {
        let RoomPlan { room, settings, build, password } = plan;
        let (role, name) = (Role::Server, "server".to_owned());
        Self::host(Config { build, role, name, password, ..Config::default() }, settings, room, me)
    }

    pub(crate) fn overview(&self) -> Overview<'_> {
        let (post, log) = (&self.shared.post, &self.shared.log);
        let count = |role| log.roster.members.iter().filter(|member| member.role == role).count();
        let files: usize = self.sharing.files.values().map(|file| file.len()).sum();
        let snapshots = self.sequencer.as_ref().map_or(0, |sequencer| sequencer.held_bytes());
        Overview {
            advert: &self.advert,
            players: count(Role::Player),
            spectators: count(Role::Spectator),
            has_password: log.roster.password_hash != codec::chain(post.room, &[]),
            is_playing: log.roster.phase != Phase::Room,
            has_moved: matches!(self.tie, Tie::Following(_)) && self.sequencer.is_none(),
            log_bytes: log.bytes(),
            held_bytes: log.bytes() + files + snapshots + post.held_bytes(),
        }
    }

    pub(crate) fn is_listed_for(&self, game_id: &str) -> bool {
        let is_open = self.sequencer.is_some() && self.leaving_since.is_none();
        let is_offered = !self.advert.is_empty() && self.owner_key().is_some();
        is_open && is_offered && self.build.game_id == game_id
    }

    /// Whether it has no more to say.
    pub(crate) fn has_closed(&self) -> bool {
        matches!(self.tie, Tie::Closed)
    }

    /// Treats a peer as one that broke the protocol.
    pub(crate) fn expel(&mut self, key: PeerKey) {
        self.shared.post.break_off(key);
        self.dispatch();
    }

    /// Those who have broken the protocol since the last call.
    pub(crate) fn take_offenders(&mut self) -> Vec<PeerKey> {
        std::mem::take(&mut self.shared.post.offenders)
    }
}
