//! The visitor's side of the square, with time and packets as arguments.

use std::time::Duration;

use super::picture::{Picture, SquareEvent};
use super::wire::{CHAT_BURST, Card, DOOR, Door, MAX_NEWS_BYTES, News, Tag, Word};
use super::{KEEP_ALIVE, TICK};
use crate::codec;
use crate::error::{Error, Result, ensure};
use crate::room::check_chat;
use crate::session::{Channel, Contact, Incoming, Lane, Rate, Transport, Unread};
use crate::session::{MS, SECOND, Time};

const KNOCK_EVERY: Time = 200 * MS;
/// Less than the server's, so that it is always this end that starts afresh.
const PATIENCE: Time = 5 * SECOND;

pub(super) struct Visit {
    server: Contact,
    game_id: String,
    card: Card,
    /// Counts up from a number that no other run of this identity is likely to have had.
    serial: u32,
    knocks_at: Time,
    channel: Channel,
    /// This visitor's id, while it is in.
    pub me: Option<u16>,
    /// Whether the game has been told that the server is silent.
    is_lost: bool,
    pub picture: Picture,
    pub events: Unread<SquareEvent>,
    pub wish: [i8; 2],
    /// The wish that the server has, and when another may follow.
    wished: ([i8; 2], Time),
    chat: Rate,
    failure: Option<Error>,
}

impl Visit {
    pub fn new(
        server: Contact,
        game_id: String,
        card: Card,
        serial: u32,
        now: Time,
    ) -> Result<Self> {
        card.check(&game_id)?;
        let (knocks_at, me, is_lost, picture, events, wish, wished, failure) = Default::default();
        let (channel, chat) = (Channel::new(now), Rate::new(1, CHAT_BURST * SECOND));
        Ok(Self {
            server,
            game_id,
            card,
            serial,
            knocks_at,
            channel,
            me,
            is_lost,
            picture,
            events,
            wish,
            wished,
            chat,
            failure,
        })
    }

    fn tag(&self) -> Tag {
        let [tag @ .., _] = self.serial.to_le_bytes();
        tag
    }

    pub fn round_trip(&self) -> Duration {
        Duration::from_micros(self.channel.round_trip())
    }

    pub fn say(&mut self, now: Time, line: &str) -> Result<()> {
        check_chat(line)?;
        ensure!(self.me.is_some(), WrongState, "this visitor is not in the square yet");
        let is_allowed = self.chat.take(now, 1);
        ensure!(is_allowed, LimitExceeded, "chat is limited to a line a second, in bursts of five");
        self.send(&Word::Say(line.to_owned()));
        Ok(())
    }

    pub(super) fn send(&mut self, word: &Word) {
        self.channel.send(Lane::Live, codec::encode(word).into());
    }

    /// Once this fails, it always does.
    pub fn update(&mut self, now: Time, transport: &mut dyn Transport) -> Result<()> {
        if self.failure.is_none() {
            self.failure = self.exchange(now, transport).err();
            if self.failure.is_some() {
                self.lose(now);
            }
        }
        self.failure.clone().map_or(Ok(()), Err)
    }

    fn exchange(&mut self, now: Time, transport: &mut dyn Transport) -> Result<()> {
        let clock = Duration::from_micros(now);
        // Before reading: after a long frame, what waits in the socket is from a visit that is over.
        if !self.is_lost && now > self.channel.heard_at + PATIENCE {
            self.lose(now);
        }
        while let Some(incoming) = transport.receive(clock) {
            match incoming {
                Incoming::Packet { from, bytes } if from.key == self.server.key => {
                    self.receive(now, &bytes)?
                }
                // One that shuts down may come back. One that cut this visitor off says so again.
                Incoming::Refused { key, .. } if key == self.server.key && self.me.is_some() => {
                    self.lose(now)
                }
                Incoming::Refused { key, error } if key == self.server.key => return Err(error),
                _ => {}
            }
        }
        self.picture.advance(now, &mut self.events);
        let tag = self.tag();
        if self.me.is_some() {
            if self.wish != self.wished.0 && now >= self.wished.1 {
                self.wished = (self.wish, now + TICK);
                self.send(&Word::Walk(self.wish));
            }
            let mut send = |packet: &[u8]| transport.send(clock, &self.server, packet);
            self.channel.write(now, tag, Some(KEEP_ALIVE), &mut send);
        } else if now >= self.knocks_at {
            self.knocks_at = now + KNOCK_EVERY;
            transport.send(clock, &self.server, &DOOR.packet(&Door::Knock(tag)));
        }
        transport.flush(clock);
        Ok(())
    }

    fn lose(&mut self, now: Time) {
        // A visit that never began keeps its tag, since its knocks may be on their way.
        if self.me.take().is_some() {
            (self.serial, self.channel) = (self.serial.wrapping_add(1), Channel::new(now));
        }
        (self.is_lost, self.wished) = (true, Default::default());
        self.picture.blank();
        self.events.push(SquareEvent::Lost);
    }

    fn receive(&mut self, now: Time, packet: &[u8]) -> Result<()> {
        match Door::read(packet).transpose()? {
            Some(Door::Shut(tag, reason)) if tag == self.tag() => return Err(reason.error()),
            None if Channel::tag_of(packet) == Some(self.tag()) => {}
            _ => return Ok(()),
        }
        for bytes in self.channel.read(now, packet, MAX_NEWS_BYTES)? {
            match codec::decode::<News, { 4 * MAX_NEWS_BYTES }>(&bytes)? {
                News::Welcome { id, size } => {
                    (self.me, self.is_lost, self.picture) = (Some(id), false, Picture::new(size));
                    self.events.push(SquareEvent::Entered);
                    self.send(&Word::Enter {
                        game_id: self.game_id.clone(),
                        card: self.card.clone(),
                    });
                }
                News::Tick(tick, changes) => self.picture.take(now, tick, changes),
            }
        }
        Ok(())
    }

    /// If this is lost, the server finds out by the silence.
    pub fn leave(&mut self, now: Time, transport: &mut dyn Transport) {
        let clock = Duration::from_micros(now);
        transport.send(clock, &self.server, &DOOR.packet(&Door::Leave(self.tag())));
        transport.flush(clock);
    }
}
