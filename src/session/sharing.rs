//! What travels beside the log: files, earlier turns, and words between allies.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Session;
use super::config::check_sizes;
use super::contact::PeerKey;
use super::limits::{MAX_NOTE_BYTES, SECOND, Time};
use super::link::{Lane, MAX_LOOSE_BYTES};
use super::log::History;
use super::message::{Aside, Message, ToHost};
use super::report::Event;
use super::roster::Holder;
use super::unread::MAX_UNREAD_EVENTS;
use crate::codec;
use crate::error::Result;

const HISTORY_PATIENCE: Time = SECOND;
const FILE_PATIENCE: Time = 3 * SECOND;
const MAX_QUEUED_FILES: usize = 8;
const MAX_PASSED_ON: usize = 256;

#[derive(Default)]
pub(super) struct Sharing {
    pub files: BTreeMap<u64, Arc<[u8]>>,
    /// What the game has asked for.
    wanted: BTreeSet<u64>,
    /// What guests have asked of a host that first has to get it from the room's owner.
    passed_on: BTreeSet<(u64, PeerKey)>,
    passed_on_at: Time,
    history_at: Time,
    history_tries: usize,
}

impl Session {
    /// Makes a file (rules, a map, a save) available to guests, and returns its hash.
    pub fn offer(&mut self, bytes: Arc<[u8]>) -> u64 {
        let hash = codec::hash(&bytes);
        self.sharing.files.insert(hash, bytes);
        hash
    }

    /// Asks the host for a file. [`Event::Fetched`] answers, and this peer then offers it too.
    pub fn fetch(&mut self, hash: u64) {
        if let Some(bytes) = self.sharing.files.get(&hash).cloned() {
            self.events.push_back(Event::Fetched { hash, bytes: Some(bytes) });
        } else if self.sharing.wanted.insert(hash) {
            self.host_key()
                .inspect(|&host| self.shared.post.send(host, Message::WantFile { hash }));
        }
    }

    pub(super) fn resume_fetches(&mut self) {
        std::mem::take(&mut self.sharing.wanted).into_iter().for_each(|hash| self.fetch(hash));
        self.sharing.history_at = 0;
    }

    pub(super) fn owner_key(&self) -> Option<PeerKey> {
        let roster = &self.shared.log.roster;
        Some(roster.member(roster.owner?)?.key)
    }

    /// Whether `key` is this peer's host, or a guest of this peer.
    fn deals_with(&self, key: PeerKey) -> bool {
        self.host_key() == Some(key)
            || self.sequencer.as_ref().is_some_and(|host| host.member_with(key).is_some())
    }

    pub(super) fn serve_file(&mut self, to: PeerKey, hash: u64) {
        let is_greedy =
            self.shared.post.channel(to).is_some_and(|c| c.waiting(Lane::Bulk) > MAX_QUEUED_FILES);
        if !self.deals_with(to) {
            return;
        }
        let bytes = self.sharing.files.get(&hash).filter(|_| !is_greedy).cloned();
        let may_pass_on =
            self.sequencer.is_some() && !is_greedy && self.sharing.passed_on.len() < MAX_PASSED_ON;
        match self.owner_key().filter(|&owner| may_pass_on && owner != self.shared.post.me.key) {
            Some(owner) if bytes.is_none() => {
                if self.sharing.passed_on.iter().all(|&(asked, _)| asked != hash) {
                    self.shared.post.send(owner, Message::WantFile { hash });
                    self.sharing.passed_on_at = self.shared.now;
                }
                self.sharing.passed_on.insert((hash, to));
            }
            _ => self.shared.post.send(to, Message::File { hash, bytes }),
        }
    }

    /// Asks again for a file that does not come: its owner may have dropped, or been replaced.
    pub(super) fn chase_files(&mut self) {
        let Some((&(hash, _), owner)) = self.sharing.passed_on.first().zip(self.owner_key()) else {
            return;
        };
        let Some(channel) = self.shared.post.channel(owner) else { return };
        if self.shared.now > channel.bulk_heard_at.max(self.sharing.passed_on_at) + FILE_PATIENCE {
            self.shared.post.send(owner, Message::WantFile { hash });
            self.sharing.passed_on_at = self.shared.now;
        }
    }

    pub(super) fn take_file(&mut self, from: PeerKey, hash: u64, bytes: Option<Arc<[u8]>>) {
        let bytes = bytes.filter(|bytes| codec::hash(bytes) == hash);
        let mut was_asked_for = false;
        if self.owner_key() == Some(from) {
            let askers: Vec<_> =
                self.sharing.passed_on.extract_if(.., |&(asked, _)| asked == hash).collect();
            was_asked_for = !askers.is_empty();
            self.shared.post.send_to_all(
                askers.into_iter().map(|(_, key)| key),
                Message::File { hash, bytes: bytes.clone() },
            );
        }
        if self.host_key() == Some(from) && self.sharing.wanted.remove(&hash) {
            was_asked_for = true;
            self.events.push_back(Event::Fetched { hash, bytes: bytes.clone() });
        }
        self.sharing.files.extend(bytes.filter(|_| was_asked_for).map(|bytes| (hash, bytes)));
    }

    /// A guest gets the earlier turns from its host, and a host from each of its guests in turn.
    pub(super) fn fetch_history(&mut self) {
        let (now, last) = (self.shared.now, self.shared.log.base());
        if last == 0 || self.runner.awaits_snapshot() || now < self.sharing.history_at {
            return;
        }
        self.sharing.history_tries += 1;
        let guest = self.contacts.get(self.sharing.history_tries % self.contacts.len().max(1));
        let source =
            if self.sequencer.is_some() { guest.map(|guest| guest.key) } else { self.host_key() };
        let is_free = |&key: &PeerKey| {
            let post = &self.shared.post;
            post.works(now, key) && post.channel(key).is_some_and(|c| c.waiting(Lane::Live) == 0)
        };
        if let Some(source) = source.filter(is_free) {
            self.sharing.history_at = now + HISTORY_PATIENCE;
            self.shared.post.send(source, Message::WantHistory { last });
        }
    }

    pub(super) fn serve_history(&mut self, to: PeerKey, last: u32) {
        let log = &self.shared.log;
        let horizon =
            self.sequencer.as_ref().and_then(|host| Some(host.horizon(log, host.member_with(to)?)));
        let is_clear =
            self.shared.post.channel(to).is_some_and(|channel| channel.waiting(Lane::Bulk) == 0);
        if self.deals_with(to) && is_clear && horizon.is_none_or(|horizon| last <= horizon) {
            log.history(last)
                .into_iter()
                .for_each(|history| self.shared.post.send(to, Message::History(history)));
        }
    }

    pub(super) fn take_history(&mut self, history: History) {
        if self.shared.log.prepend(history) {
            self.sharing.history_at = 0;
            self.fetch_history();
        }
    }

    /// Sends a ping or a line of team chat to each ally. It does not enter the log.
    pub fn whisper(&mut self, bytes: Vec<u8>) -> Result<()> {
        check_sizes(&[("whisper", bytes.len(), MAX_NOTE_BYTES)])?;
        let seat = self.own_seat()?;
        self.tell_allies(seat, &Aside::Whisper(bytes));
        Ok(())
    }

    pub(super) fn show_allies(&mut self, seat: u8, order: &[u8]) {
        if order.len() < MAX_LOOSE_BYTES {
            self.tell_allies(seat, &Aside::Order(order.to_vec()));
        }
    }

    fn tell_allies(&mut self, seat: u8, aside: &Aside) {
        let (now, host, roster) = (self.shared.now, self.host_key(), &self.shared.log.roster);
        let Some(me) = self.member else { return };
        let present = roster.seats.iter().filter(|seat| seat.holder != Holder::Lent);
        for ally in present
            .filter_map(|seat| roster.member(seat.member?))
            .filter(|ally| roster.are_allies(me, ally.id))
        {
            let post = &mut self.shared.post;
            if self.sequencer.is_none() && post.works(now, ally.key) {
                post.send(ally.key, Message::Aside { seat, aside: aside.clone() });
            } else if let Some(host) = host {
                post.send(host, ToHost::Relay { to: ally.id, aside: aside.clone() }.into());
            }
        }
    }

    pub(super) fn take_aside(&mut self, from: PeerKey, seat: u8, aside: Aside) {
        let roster = &self.shared.log.roster;
        let Some(sender) = roster.seat(seat).and_then(|seat| roster.member(seat.member?)) else {
            return;
        };
        let is_genuine = sender.key == from || self.host_key() == Some(from);
        let is_ally = self.member.is_some_and(|me| roster.are_allies(me, sender.id));
        let (Aside::Whisper(bytes) | Aside::Order(bytes)) = &aside;
        if is_genuine
            && is_ally
            && bytes.len() <= MAX_NOTE_BYTES
            && self.events.len() < MAX_UNREAD_EVENTS
        {
            self.events.push_back(match aside {
                Aside::Whisper(bytes) => Event::Whisper { seat, bytes },
                Aside::Order(bytes) => Event::AllyOrder { seat, bytes },
            });
        }
    }
}
