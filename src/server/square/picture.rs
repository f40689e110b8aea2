//! What a visitor sees: the players in view, carried along their courses between news.

use std::collections::{BTreeMap, VecDeque};

use super::walking::{Course, PARTS};
use super::wire::{Card, Changes};
use super::{KEEP_ALIVE, LAST_ID, TICK};
use crate::session::{PeerKey, RecentMin, SECOND, Time, Unread};

/// The picture runs this far behind the quickest news, so that a turn is known before it is drawn.
const BEHIND: Time = TICK;

/// A player in view.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SquarePlayer {
    /// Theirs for as long as they stay in the square.
    pub id: u16,
    /// In tiles.
    pub place: [f32; 2],
    /// In tiles a second.
    pub velocity: [f32; 2],
}

/// News of the square. The numbers are players' ids.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SquareEvent {
    /// This visitor is in, perhaps again. Earlier ids mean nothing.
    Entered,
    /// The server is silent or has shut down, and nobody is in view. The visitor keeps knocking.
    Lost,
    /// A player came into view.
    Appeared(u16),
    /// A player left the view or the square.
    Vanished(u16),
    /// A player in view, who may be this one, said a line.
    Chat(u16, String),
}

type Events = Unread<SquareEvent>;

#[derive(Default)]
pub(super) struct Picture {
    pub size: [u16; 2],
    pub cards: BTreeMap<u16, (PeerKey, Card)>,
    /// Each with the server's time at which it began.
    courses: BTreeMap<u16, (Time, Course)>,
    coming: VecDeque<(Time, Changes)>,
    newest: Time,
    quickest: RecentMin,
    /// This machine's clock less the server's, by the news that came quickest.
    offset: i64,
    /// The server's time that is on show.
    pub shown: Time,
    /// In tiles: the furthest that a player has been shown from where the server had them then.
    pub worst_error: f32,
}

impl Picture {
    pub fn new(size: [u16; 2]) -> Self {
        Self { size, ..Self::default() }
    }

    /// The cards stay, for the events that have not been read.
    pub fn blank(&mut self) {
        *self = Self { cards: std::mem::take(&mut self.cards), ..Self::default() };
    }

    pub fn take(&mut self, now: Time, tick: u32, changes: Changes) {
        self.newest = Time::from(tick) * TICK;
        self.offset = self.quickest.add(now, 5 * SECOND, now as i64 - self.newest as i64);
        self.coming.push_back((self.newest, changes));
    }

    /// Never goes back, and stops where news is overdue.
    pub fn advance(&mut self, now: Time, events: &mut Events) {
        let time = (now as i64 - self.offset - BEHIND as i64).max(0) as Time;
        let drawn = self.shown;
        self.shown = drawn.max(time.min(self.newest + KEEP_ALIVE + 2 * TICK));
        while let Some((time, changes)) = self.coming.pop_front_if(|(time, _)| *time <= self.shown)
        {
            self.apply(time, drawn, changes, events);
        }
    }

    fn apply(&mut self, time: Time, drawn: Time, changes: Changes, events: &mut Events) {
        for (id, key, card) in changes.cards.into_iter().filter(|card| card.0 <= LAST_ID) {
            self.hide(id, events);
            self.cards.insert(id, (key, card));
        }
        for (id, course) in changes.courses.into_iter().map(|sighting| sighting.unpack()) {
            match self.courses.insert(id, (time, course)) {
                Some(old) => {
                    let [[x, y], [true_x, true_y]] =
                        [old, (time, course)].map(|known| self.place(known, time.max(drawn)));
                    self.worst_error = self.worst_error.max((x - true_x).hypot(y - true_y));
                }
                None => events.push(SquareEvent::Appeared(id)),
            }
        }
        changes.lines.into_iter().for_each(|(id, line)| events.push(SquareEvent::Chat(id, line)));
        changes.vanished.into_iter().for_each(|id| self.hide(id, events));
    }

    fn hide(&mut self, id: u16, events: &mut Events) {
        if self.courses.remove(&id).is_some() {
            events.push(SquareEvent::Vanished(id));
        }
    }

    fn place(&self, (began, course): (Time, Course), time: Time) -> [f32; 2] {
        let ticks = time.saturating_sub(began) as f32 / TICK as f32;
        [0, 1].map(|axis| {
            let parts = f32::from(course.at[axis]) + f32::from(course.step[axis]) * ticks;
            (parts / PARTS as f32).clamp(0.0, self.size[axis].into())
        })
    }

    pub fn players(&self) -> impl ExactSizeIterator<Item = SquarePlayer> {
        let speed = |part: i8| f32::from(part) * (SECOND / TICK) as f32 / PARTS as f32;
        self.courses.iter().map(move |(&id, &known)| SquarePlayer {
            id,
            place: self.place(known, self.shown),
            velocity: known.1.step.map(speed),
        })
    }
}
