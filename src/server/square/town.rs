//! The server's side of the square: who is there, and a tick that walks and tells them.

use std::collections::BTreeMap;

use super::guest::{Guest, Person, Walker};
use super::rates::Rates;
use super::walking::{Ground, step_towards};
use super::wire::{DOOR, Door, Reason, Tag, Word};
use super::{LAST_ID, MAX_VISITORS, TICK};
use crate::codec;
use crate::error::{ErrorKind, Result};
use crate::map::Map;
use crate::session::{Channel, Contact, PeerKey, Time};

/// After a longer halt of the server, players have simply stood still.
const MAX_STEPS_AT_ONCE: u32 = 100;

pub(crate) struct Square {
    ground: Ground,
    ids: BTreeMap<PeerKey, u16>,
    guests: BTreeMap<u16, Guest>,
    rates: BTreeMap<PeerKey, Rates>,
    /// The guests who have entered, by id.
    people: BTreeMap<u16, Person>,
    walkers: BTreeMap<u16, Walker>,
    last_id: u16,
    /// At most one a tick for each caller.
    replies: BTreeMap<Contact, Vec<u8>>,
    round: u32,
}

impl Square {
    /// With no map, the square is open ground.
    pub fn new(map: Option<Map>) -> Result<Self> {
        let (ids, guests, rates, people, walkers, last_id, replies, round) = Default::default();
        let ground = Ground::new(map)?;
        Ok(Self { ground, ids, guests, rates, people, walkers, last_id, replies, round })
    }

    pub fn head_count(&self) -> usize {
        self.people.len()
    }

    /// Whether a packet is a knock, or comes from a visitor.
    pub fn claims(&self, from: PeerKey, packet: &[u8]) -> bool {
        packet.starts_with(&DOOR.magic) || self.ids.contains_key(&from)
    }

    /// An error is the sender's fault.
    pub fn receive(&mut self, now: Time, from: Contact, packet: &[u8]) -> Result<()> {
        let rates = self.rates.entry(from.key).or_default();
        rates.pay_for_packet(now, packet)?;
        let current = self.ids.get(&from.key).map(|id| self.guests[id].tag);
        match (Door::read(packet).transpose()?, Channel::tag_of(packet)) {
            (Some(Door::Knock(tag)), _) if current != Some(tag) && rates.may_enter() => {
                self.admit(now, from, tag)
            }
            (Some(Door::Leave(tag)), _) if current == Some(tag) => self.expel(from.key),
            (Some(_), _) => {}
            (None, Some(tag)) if current == Some(tag) => self.hear(now, from, packet)?,
            (None, Some(tag)) => self.shut(from, tag, Reason::Replaced),
            (None, None) => {
                return Err(ErrorKind::Corrupt.because("this is no packet of the square"));
            }
        }
        Ok(())
    }

    fn shut(&mut self, to: Contact, tag: Tag, reason: Reason) {
        self.replies.insert(to, DOOR.packet(&Door::Shut(tag, reason)));
    }

    /// An identity's newest visit replaces its older one.
    fn admit(&mut self, now: Time, from: Contact, tag: Tag) {
        self.expel(from.key);
        if self.guests.len() == MAX_VISITORS {
            return self.shut(from, tag, Reason::Full);
        }
        let mut ids = (self.last_id + 1..=LAST_ID).chain(1..);
        let id = ids.find(|id| !self.guests.contains_key(id)).expect("half of them are free");
        self.last_id = id;
        self.ids.insert(from.key, id);
        self.guests.insert(id, Guest::new(now, from, tag, id, self.ground.size()));
    }

    fn hear(&mut self, now: Time, from: Contact, packet: &[u8]) -> Result<()> {
        let id = self.ids[&from.key];
        let Some(guest) = self.guests.get_mut(&id) else { return Ok(()) };
        guest.contact = from;
        for word in guest.hear(now, packet, self.rates.entry(from.key).or_default())? {
            match (word, self.people.get_mut(&id)) {
                (Word::Enter { game_id, card }, _) => {
                    let (game, course) = (codec::hash(game_id.as_bytes()), self.ground.entrance());
                    let person = Person { key: from.key, card, wish: [0; 2], lines: Vec::new() };
                    self.people.insert(id, person);
                    self.walkers.insert(
                        id,
                        Walker { id, game, course, is_off_course: false, has_spoken: false },
                    );
                }
                (Word::Walk(wish), Some(person)) => person.wish = step_towards(wish),
                (Word::Say(line), Some(person)) => person.lines.push(line),
                (_, None) => {}
            }
        }
        Ok(())
    }

    pub fn expel(&mut self, key: PeerKey) {
        let Some(id) = self.ids.remove(&key) else { return };
        self.guests.remove(&id);
        self.walkers.remove(&id);
        if self.people.remove(&id).is_some() {
            self.guests.values_mut().for_each(|other| other.forget(id));
        }
    }

    /// Runs the last `steps` ticks up to `now`, and tells everyone of them.
    pub fn tick(&mut self, now: Time, steps: u32, send: &mut impl FnMut(&Contact, &[u8])) {
        self.rates.retain(|_, rates| !rates.is_paid_off(now));
        let stalled = self.guests.values().filter(|guest| guest.has_stalled(now));
        for key in stalled.map(|guest| guest.contact.key).collect::<Vec<_>>() {
            self.expel(key);
        }
        self.walk(steps);
        self.tell(now, send);
        std::mem::take(&mut self.replies).iter().for_each(|(to, packet)| send(to, packet));
    }

    fn walk(&mut self, steps: u32) {
        for (walker, person) in self.walkers.values_mut().zip(self.people.values()) {
            let told = walker.course;
            for left in (0..steps.min(MAX_STEPS_AT_ONCE)).rev() {
                // Nobody was told of the ticks that were missed, so they bring no new wish.
                let wish = if left == 0 { person.wish } else { walker.course.step };
                walker.course = self.ground.walk(walker.course, wish);
            }
            walker.is_off_course = !told.foretells(walker.course, steps);
            walker.has_spoken = !person.lines.is_empty();
        }
    }

    fn tell(&mut self, now: Time, send: &mut impl FnMut(&Contact, &[u8])) {
        self.round += 1;
        let walkers: Vec<Walker> = self.walkers.values().copied().collect();
        for (id, guest) in &mut self.guests {
            if let Some(me) = self.walkers.get(id) {
                let changes = guest.look(self.round, me, &walkers, |id| &self.people[&id]);
                guest.tell(now, (now / TICK) as u32, changes);
            }
            guest.flush(now, send);
        }
        self.people.values_mut().for_each(|person| person.lines.clear());
    }

    #[cfg(test)]
    pub(super) fn walkers(&self) -> impl Iterator<Item = &Walker> {
        self.walkers.values()
    }
}
