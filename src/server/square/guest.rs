//! The server's side of one visit: what the visitor has said, and what it has been told.

use super::rates::Rates;
use super::walking::{Course, PARTS};
use super::wire::{Card, Changes, MAX_WORD_BYTES, News, Sighting, Tag, Word};
use super::{KEEP_ALIVE, LAST_ID, PATIENCE};
use crate::codec;
use crate::error::{Result, ensure};
use crate::room::check_chat;
use crate::session::{Channel, Contact, Lane, PeerKey, Time};

/// A player comes into view at the first distance and leaves it at the second, so that one who
/// walks along the edge does not flicker.
const VIEW_TILES: [u64; 2] = [16, 18];
/// Of cards, and again of chat, so that a crowd's never hold up its courses. Further cards wait for
/// a later tick, and further lines go unheard.
const BYTES_A_TICK: usize = 1024;
/// Five seconds of news that the visitor has made no room for.
const MAX_WAITING: usize = 100;

/// A visitor as the others see them.
pub(super) struct Person {
    pub key: PeerKey,
    pub card: Card,
    /// The step that they would take on open ground.
    pub wish: [i8; 2],
    /// Said since the last tick.
    pub lines: Vec<String>,
}

/// The part of a visitor that every other one's view reads at every tick.
#[derive(Clone, Copy)]
pub(super) struct Walker {
    pub id: u16,
    /// The hash of the game's id: players of different games never meet.
    pub game: u64,
    pub course: Course,
    /// Whether those who were told of the last tick would now draw the player wrongly.
    pub is_off_course: bool,
    pub has_spoken: bool,
}

pub(super) struct Guest {
    pub contact: Contact,
    pub tag: Tag,
    channel: Channel,
    knocked_at: Time,
    has_entered: bool,
    told_at: Time,
    /// By id: the last round of telling in which that player was in view, or 0 if its card is unsent.
    seen_in: Vec<u32>,
    in_view: Vec<u16>,
}

impl Guest {
    pub fn new(now: Time, contact: Contact, tag: Tag, id: u16, size: [u16; 2]) -> Self {
        let mut channel = Channel::new(now);
        channel.send(Lane::Live, codec::encode(&News::Welcome { id, size }).into());
        Self {
            contact,
            tag,
            channel,
            knocked_at: now,
            has_entered: false,
            told_at: now,
            seen_in: vec![0; usize::from(LAST_ID) + 1],
            in_view: Vec::new(),
        }
    }

    /// The words that a packet completes. An error is the visitor's fault.
    pub fn hear(&mut self, now: Time, packet: &[u8], rates: &mut Rates) -> Result<Vec<Word>> {
        let messages = self.channel.read(now, packet, MAX_WORD_BYTES)?;
        let words = messages.iter().map(|bytes| codec::decode::<Word, MAX_WORD_BYTES>(bytes));
        words.map(|word| self.check(word?, rates)).collect()
    }

    fn check(&mut self, word: Word, rates: &mut Rates) -> Result<Word> {
        let is_entry = matches!(word, Word::Enter { .. });
        ensure!(is_entry != self.has_entered, WrongState, "a visitor enters first, and once");
        self.has_entered = true;
        match &word {
            Word::Enter { game_id, card } => card.check(game_id)?,
            Word::Walk(_) => {}
            Word::Say(line) => {
                check_chat(line)?;
                rates.pay_for_line()?;
            }
        }
        Ok(word)
    }

    /// Whether the visitor has gone silent, never entered or has stopped taking news.
    pub fn has_stalled(&self, now: Time) -> bool {
        let since = if self.has_entered { self.channel.heard_at } else { self.knocked_at };
        now > since + PATIENCE || self.channel.waiting(Lane::Live) > MAX_WAITING
    }

    /// The next player with this id is somebody else.
    pub fn forget(&mut self, id: u16) {
        self.seen_in[usize::from(id)] = 0;
    }

    /// What has changed around `me` since the round before.
    pub fn look<'a>(
        &mut self,
        round: u32,
        me: &Walker,
        walkers: &[Walker],
        person: impl Fn(u16) -> &'a Person,
    ) -> Changes {
        let mut changes = Changes::default();
        let has_room = self.channel.waiting(Lane::Live) == 0;
        let [mut card_room, mut chat_room] = [if has_room { BYTES_A_TICK } else { 0 }; 2];
        let before = self.in_view.len();
        // A visitor's own card goes first, so that it is in view from its first tick.
        for other in [me].into_iter().chain(walkers.iter().filter(|other| other.id != me.id)) {
            let seen_in = &mut self.seen_in[usize::from(other.id)];
            let was_in_view = *seen_in != 0 && *seen_in + 1 == round;
            let reach = VIEW_TILES[usize::from(was_in_view)] * PARTS as u64;
            if other.game != me.game || me.course.distance_squared(other.course) > reach * reach {
                continue;
            }
            if *seen_in == 0 {
                if card_room == 0 {
                    continue;
                }
                let Person { key, card, .. } = person(other.id);
                let size = key.0.len() + card.name.len() + card.profile.len();
                card_room = card_room.saturating_sub(size);
                changes.cards.push((other.id, *key, card.clone()));
            }
            if other.is_off_course || !was_in_view {
                changes.courses.push(Sighting::new(other.id, other.course));
            }
            if other.has_spoken && chat_room > 0 {
                for line in &person(other.id).lines {
                    chat_room = chat_room.saturating_sub(line.len() + size_of_val(&other.id));
                    changes.lines.push((other.id, line.clone()));
                }
            }
            *seen_in = round;
            self.in_view.push(other.id);
        }
        let is_gone = |&id: &u16| self.seen_in[usize::from(id)] != round;
        changes.vanished = self.in_view.drain(..before).filter(is_gone).collect();
        changes
    }

    /// A quiet tick is told now and then, which keeps the visitor's clock.
    pub fn tell(&mut self, now: Time, tick: u32, changes: Changes) {
        if !changes.is_empty() || now >= self.told_at + KEEP_ALIVE {
            self.channel.send(Lane::Live, codec::encode(&News::Tick(tick, changes)).into());
            self.told_at = now;
        }
    }

    pub fn flush(&mut self, now: Time, send: &mut impl FnMut(&Contact, &[u8])) {
        self.channel.write(now, self.tag, None, &mut |packet| send(&self.contact, packet));
    }
}
