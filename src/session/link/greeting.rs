//! Opening a link.
//!
//! Two ends first trade greetings, which name the room and each end's side of the link. When one
//! end restarts or forgets the link, its side gets a higher name and both start afresh.

use super::{Arrival, Channel, Link, Post};
use crate::codec::{self, Decode, Encode, Format};
use crate::error::ErrorKind;
use crate::session::contact::Contact;
use crate::session::limits::{HEARTBEAT, Time};

/// Every version must answer a greeting of another with its own bare header, and never answer that.
pub(super) const WIRE: Format = Format { name: "packet", magic: *b"INSW", version: 1 };

/// One end of a link. A higher one replaces a lower.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
pub(super) struct Side {
    pub incarnation: u64,
    pub serial: u32,
}

#[derive(Encode, Decode)]
pub(super) enum Greeting {
    Open {
        room: u64,
        mine: Side,
        yours: Option<Side>,
        is_reply: bool,
    },
    NoSuchRoom,
    /// From a newer run of the receiver itself.
    Succeeds {
        room: u64,
        incarnation: u64,
    },
}

impl Greeting {
    pub fn to_packet(&self) -> Vec<u8> {
        WIRE.packet(self)
    }
}

impl Post {
    pub(super) fn receive_greeting(&mut self, now: Time, from: Contact, packet: &[u8]) {
        let Some((&[a, b, c, d, low, high], body)) = packet.split_first_chunk() else { return };
        let (version, room) = (u16::from_le_bytes([low, high]), self.room);
        if [a, b, c, d] != WIRE.magic {
            return;
        }
        if version != WIRE.version {
            self.replies.extend((!body.is_empty()).then(|| (from, WIRE.header())));
            let age = if version > WIRE.version { "a newer" } else { "an older" };
            let message = format!(
                "the host runs {age} Instep: protocol {version} there, {} here",
                WIRE.version
            );
            return self.refused(from.key, ErrorKind::Incompatible.because(message));
        }
        match codec::decode::<Greeting, 256>(body) {
            Ok(Greeting::Succeeds { room: named, incarnation }) => {
                if (from.key, named) == (self.me.key, room) && incarnation > self.incarnation {
                    self.arrivals.push_back((from.key, Arrival::Replaced));
                }
            }
            _ if from.key == self.me.key => {}
            Ok(Greeting::Open { room: named, mine, yours, is_reply }) if named == room => {
                self.open(now, from, mine, yours, is_reply);
            }
            Ok(Greeting::Open { .. }) => {
                self.replies.push((from, Greeting::NoSuchRoom.to_packet()))
            }
            Ok(Greeting::NoSuchRoom) => {
                self.refused(from.key, ErrorKind::Refused.because("the host has no such room"));
            }
            // A bare header: the peer has forgotten the link.
            Err(_) => {
                let link = self.links.get_mut(&from.key);
                let link = link.filter(|link| now >= link.greeted_at + HEARTBEAT);
                self.replies.extend(link.map(|link| (from, link.greeting(now, room, false))));
            }
        }
    }

    fn open(
        &mut self,
        now: Time,
        from: Contact,
        theirs: Side,
        yours: Option<Side>,
        is_reply: bool,
    ) {
        if yours.is_some_and(|side| side.incarnation > self.incarnation) {
            return self.arrivals.push_back((from.key, Arrival::Replaced));
        }
        let room = self.room;
        let Some(link) = self.link_to(now, from) else { return };
        let is_reset = link.theirs.is_some_and(|known| theirs > known);
        if is_reset {
            link.channel = Channel::new(now);
        }
        if Some(theirs) > link.theirs {
            let sides = (link.mine.min(theirs), link.mine.max(theirs));
            let [a, b, c, ..] = codec::hash_encoded(&sides).to_le_bytes();
            (link.theirs, link.tag, link.address) = (Some(theirs), [a, b, c], from.address);
            link.channel.heard_at = now;
        }
        let reply = (!is_reply).then(|| (from, link.greeting(now, room, true)));
        self.replies.extend(reply);
        self.arrivals.extend(is_reset.then_some((from.key, Arrival::Reset)));
    }
}

impl Link {
    pub(super) fn greeting(&mut self, now: Time, room: u64, is_reply: bool) -> Vec<u8> {
        self.greeted_at = now;
        Greeting::Open { room, mine: self.mine, yours: self.theirs, is_reply }.to_packet()
    }
}
