//! When each turn is due: the host's steady beat, held back just enough to cover late arrivals.

use std::collections::VecDeque;

use super::limits::{MS, SECOND, Time};
use super::link::RecentMin;

const MIN_DEPTH: Time = 4 * MS;
/// Anything later is an outage, which no buffer should try to cover.
const MAX_DEPTH: Time = 400 * MS;
/// Lateness is remembered as the worst of each such spell, so that one hitch counts once.
const SPELL: Time = 250 * MS;
const REMEMBERED_SPELLS: usize = 80;
/// The depth covers all but this many of those spells, so about one turn in 150 is late.
const UNCOVERED_SPELLS: usize = 2;
/// The depth shrinks by at most this share of the time that passes, which no player can see.
const SHRINK_DIVISOR: Time = 50;

#[derive(Default)]
pub(super) struct Jitter {
    /// Turns are due on the beat itself, however late some have been.
    pub is_bypassed: bool,
    /// The place on the host's beat of each recent turn, ending with `head`.
    beats: VecDeque<Time>,
    head: u32,
    earliest: RecentMin,
    /// From the beat to this clock, for a turn that is not delayed.
    offset: i64,
    depth: Time,
    spells: VecDeque<Time>,
    spell_ends_at: Time,
    wanted_depth: Time,
    recovering_until: Time,
}

impl Jitter {
    pub fn depth(&self) -> Time {
        if self.is_bypassed { 0 } else { self.depth.max(MIN_DEPTH) }
    }

    /// A new host has a new beat, but this peer's own link is much the same.
    pub fn restart(&mut self) {
        (self.beats, self.earliest) = Default::default();
    }

    /// Turn `number` came at `now`, and was sealed `interval` after the one before.
    pub fn arrive(&mut self, now: Time, number: u32, interval: Time) {
        let beat = self.beats.back().map_or(0, |last| last + interval);
        self.beats.push_back(beat);
        self.head = number;
        while self.beats.len() > 2 && self.beats[0] + SECOND < beat {
            self.beats.pop_front();
        }
        let offset = now as i64 - beat as i64;
        self.offset = self.earliest.add(now, SECOND, offset);
        let lateness = (offset - self.offset) as Time;
        if lateness > MAX_DEPTH {
            self.recovering_until = now + SECOND;
        }
        if now < self.recovering_until {
            return;
        }
        self.remember(now, lateness);
        self.depth = self.wanted_depth.max(self.depth.saturating_sub(interval / SHRINK_DIVISOR));
    }

    fn remember(&mut self, now: Time, lateness: Time) {
        if now >= self.spell_ends_at {
            self.spells.truncate(REMEMBERED_SPELLS - 1);
            self.spells.push_front(lateness);
            self.spell_ends_at = now + SPELL;
        } else if lateness > self.spells[0] {
            self.spells[0] = lateness;
        } else {
            return;
        }
        let mut worst = [0; UNCOVERED_SPELLS + 1];
        for &spell in &self.spells {
            if spell > worst[0] {
                worst[0] = spell;
                worst.sort_unstable();
            }
        }
        self.wanted_depth = worst[0] + MIN_DEPTH;
    }

    /// When a turn in hand is due. One too old to be remembered is long overdue.
    pub fn due(&self, number: u32) -> Time {
        let age = self.head.checked_sub(number).map(|age| age as usize);
        let beat = age.and_then(|age| self.beats.iter().rev().nth(age));
        beat.map_or(0, |beat| (beat + self.depth()).saturating_add_signed(self.offset))
    }
}
