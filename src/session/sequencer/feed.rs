//! What the host sends to its guests unasked: turns, reports and their allies' words.

use super::{Sequencer, Shared};
use crate::session::limits::{HEARTBEAT, MAX_NOTE_BYTES, MS, SECOND, Time};
use crate::session::link::{Lane, MAX_LOOSE_BYTES, Post};
use crate::session::log::Log;
use crate::session::message::{Aside, Figures, Message, ToGuest};
use crate::turn::MemberId;

/// How many messages may wait on a link before no more turns are queued for it.
const FEED_QUEUE: usize = 64;

impl Sequencer {
    /// The newest turn that `member` may see.
    pub fn horizon(&self, log: &Log, member: MemberId) -> u32 {
        let roster = &log.roster;
        if self.draft.seat_of(member).is_some() || member == self.me {
            return roster.turn;
        }
        let delay = roster.turns_in(Time::from(roster.settings.spectator_delay_ms) * MS);
        roster.turn.saturating_sub(delay).max(roster.open_until)
    }

    /// Sends each guest the turns that it lacks, as far as its link takes them.
    pub fn feed(&mut self, shared: &mut Shared) {
        let Shared { now, post, log } = shared;
        let behind = self.guests.iter().filter(|(_, guest)| guest.sync.is_some());
        let behind =
            behind.filter(|(_, guest)| guest.fed < log.head() || *now >= guest.fed_at + HEARTBEAT);
        let horizons: Vec<_> = behind.map(|(&id, _)| (id, self.horizon(log, id))).collect();
        for (id, horizon) in horizons {
            let Some(guest) = self.guests.get_mut(&id) else { continue };
            if id == self.me {
                (guest.fed, guest.fed_at) = (horizon, *now);
            }
            let has_room = |post: &Post, key| {
                post.channel(key).is_some_and(|c| c.waiting(Lane::Live) < FEED_QUEUE)
            };
            while guest.is_heard(*now) && guest.fed < horizon && has_room(post, guest.key) {
                let Some(sealed) = log.sealed(guest.fed + 1) else { break };
                (guest.fed, guest.fed_at) = (guest.fed + 1, *now);
                let unsettled = guest.fed.saturating_sub(log.settled.turn);
                post.send(guest.key, Message::Turn { unsettled, sealed });
            }
            if guest.is_heard(*now) && *now >= guest.fed_at + HEARTBEAT {
                guest.fed_at = *now;
                post.send(guest.key, ToGuest::Beat.into());
            }
        }
    }

    /// Tells everybody how everybody's link is doing, once a second. It rides with a turn.
    pub fn report(&mut self, shared: &mut Shared) {
        if shared.now < self.report_at {
            return;
        }
        self.report_at = shared.now + SECOND;
        let connected = || self.guests.iter().filter(|(_, guest)| guest.is_connected(shared.now));
        let figures = connected().map(|(&member, guest)| {
            let channel = shared.post.channel(guest.key);
            Figures {
                member,
                ping_ms: channel.map_or(0, |channel| (channel.round_trip() / MS) as u16),
                loss_percent: channel.map_or(0, |channel| channel.loss_percent()),
                lag_turns: self.draft.turn.saturating_sub(guest.ran),
            }
        });
        let figures: Vec<_> = figures.collect();
        for (_, guest) in connected() {
            let Some(chain) = shared.log.chain_at(guest.held) else { continue };
            let report = ToGuest::Report { turn: guest.held, chain, figures: figures.clone() };
            shared.post.send(guest.key, report.into());
        }
    }

    pub(super) fn relay(&self, shared: &mut Shared, from: MemberId, to: MemberId, aside: Aside) {
        let fits = match &aside {
            Aside::Whisper(bytes) => bytes.len() <= MAX_NOTE_BYTES,
            Aside::Order(bytes) => bytes.len() < MAX_LOOSE_BYTES,
        };
        let Some(guest) = self.guests.get(&to) else { return };
        // Asides must leave room in the queue for turns.
        let channel = shared.post.channel(guest.key);
        let is_clear = channel.is_none_or(|channel| channel.waiting(Lane::Live) < FEED_QUEUE / 2);
        if let Some(seat) =
            self.draft.seat_of(from).filter(|_| fits && is_clear && self.draft.are_allies(from, to))
        {
            shared.post.send_aside(guest.key, seat, aside);
        }
    }
}
