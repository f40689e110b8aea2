//! Messages to and from every other peer, over packets that may be lost, repeated or reordered.

mod channel;
mod flow;
mod greeting;
mod lane;
#[cfg(feature = "udp")]
mod porter;

pub(super) use channel::MAX_LOOSE_BYTES;
pub(crate) use channel::{Channel, Lane};
pub(crate) use flow::RecentMin;
#[cfg(feature = "udp")]
pub(crate) use porter::{Porter, is_session_packet, room_greeted_by};

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::sync::Arc;

use super::contact::{Address, Contact, PeerKey};
use super::limits::{HEARTBEAT, MAX_ORDER_BYTES, MAX_SERVED_BYTES, MAX_SNAPSHOT_BYTES};
use super::limits::{MEMBER_SILENCE, SECOND, Time};
use super::message::{Aside, Message};
use super::rate::Rate;
use super::report::Traffic;
use crate::error::{Error, Result};
use greeting::{Greeting, Side, WIRE};

const MAX_LINKS: usize = 192;
/// A peer that asks for more than this without taking any is cut off.
const MAX_WAITING: usize = 8192;
/// Room for a file, a snapshot and the two states of a desync, and for a snapshot coming in.
const MAX_HELD_BY_SERVER: usize = 5 * MAX_SERVED_BYTES;
/// What one peer may spend on applying to the room.
const APPLICATIONS: Rate = Rate::new(20, 7 * SECOND);
/// Long enough for a standby link to lose one of its keep-alives.
const WORKS_FOR: Time = 7 * SECOND;

/// What came of a packet.
pub(super) enum Arrival {
    Message(Message),
    /// The peer started afresh, and all that was under way is lost.
    Reset,
    /// The peer has met a newer run of this peer, or is one.
    Replaced,
    Refused(Error),
    /// The peer broke the protocol, and its link is gone.
    Broken,
}

/// How a link is kept.
#[derive(Clone, Copy, Default)]
pub(super) struct Upkeep {
    pub keep_alive: Option<Time>,
    /// Whether the peer may send snapshots and files.
    pub may_send_bulk: bool,
    pub is_to_server: bool,
}

struct Link {
    address: Address,
    /// The address last given for the peer by somebody else.
    listed: Address,
    mine: Side,
    theirs: Option<Side>,
    tag: [u8; 3],
    greeted_at: Time,
    applications: Rate,
    upkeep: Upkeep,
    channel: Channel,
}

pub(super) struct Post {
    pub me: Contact,
    pub room: u64,
    pub incarnation: u64,
    pub traffic: Traffic,
    /// A server holds its peers to tighter limits, and notes who broke the protocol.
    pub is_server: bool,
    pub offenders: Vec<PeerKey>,
    serial: u32,
    links: BTreeMap<PeerKey, Link>,
    /// Messages to this peer itself arrive here too.
    arrivals: VecDeque<(PeerKey, Arrival)>,
    replies: Vec<(Contact, Vec<u8>)>,
    /// Where an older run of this peer may still be, and the times at which to tell it to stop.
    elder: Option<(Contact, Range<Time>)>,
}

impl Post {
    pub fn new(me: Contact, room: u64, incarnation: u64) -> Self {
        let (traffic, is_server, offenders, serial, links, arrivals, replies, elder) =
            Default::default();
        Self {
            me,
            room,
            incarnation,
            traffic,
            is_server,
            offenders,
            serial,
            links,
            arrivals,
            replies,
            elder,
        }
    }

    /// A hung game may still be hosting at the old address, and a host takes nobody else's word
    /// that it has been replaced.
    pub fn succeed(&mut self, now: Time, elder: Contact) {
        self.elder = (elder != self.me).then_some((elder, now..now + 2 * SECOND));
    }

    pub fn channel(&self, key: PeerKey) -> Option<&Channel> {
        self.links.get(&key).map(|link| &link.channel)
    }

    /// Whether the link to `key` was lately seen to carry packets both ways.
    pub fn works(&self, now: Time, key: PeerKey) -> bool {
        self.channel(key).is_some_and(|channel| now < channel.echoed_at + WORKS_FOR)
    }

    pub fn contact(&self, key: PeerKey) -> Option<Contact> {
        let address = self.links.get(&key).map(|link| link.address);
        if key == self.me.key {
            Some(self.me)
        } else {
            address.map(|address| Contact { key, address })
        }
    }

    pub fn incarnation_of(&self, key: PeerKey) -> Option<u64> {
        let theirs = || Some(self.links.get(&key)?.theirs?.incarnation);
        if key == self.me.key { Some(self.incarnation) } else { theirs() }
    }

    /// Opens a link if there is none. A new address is believed only while the old one is silent.
    pub fn reach(&mut self, now: Time, contact: Contact) {
        if contact.key == self.me.key {
            return;
        }
        let Some(link) = self.link_to(now, contact) else { return };
        let is_silent = link.theirs.is_none() || now > link.channel.heard_at + 3 * SECOND;
        if link.listed != contact.address && is_silent {
            link.address = contact.address;
        }
        link.listed = contact.address;
    }

    /// Tries an address without giving the known one up. A restarted peer's answer moves the link.
    pub fn greet(&mut self, now: Time, contact: Contact) {
        let link = self.links.get_mut(&contact.key);
        self.replies.extend(link.map(|link| (contact, link.greeting(now, self.room, false))));
    }

    fn link_to(&mut self, now: Time, Contact { key, address }: Contact) -> Option<&mut Link> {
        if self.links.len() < MAX_LINKS && !self.links.contains_key(&key) {
            self.serial += 1;
            let link = Link {
                address,
                listed: address,
                mine: Side { incarnation: self.incarnation, serial: self.serial },
                theirs: None,
                tag: [0; 3],
                greeted_at: 0,
                applications: APPLICATIONS,
                upkeep: Upkeep::default(),
                channel: Channel::new(now),
            };
            self.links.insert(key, link);
        }
        self.links.get_mut(&key)
    }

    /// Sets how each link is kept, and forgets those that are unwanted (`None`) and silent.
    pub fn tend(&mut self, now: Time, upkeep: impl Fn(PeerKey) -> Option<Upkeep>) {
        self.links.retain(|&key, link| {
            let upkeep = upkeep(key);
            link.upkeep = upkeep.unwrap_or_default();
            let waiting = link.channel.waiting(Lane::Live) + link.channel.waiting(Lane::Bulk);
            let is_stale = upkeep.is_none() && now > link.channel.heard_at + MEMBER_SILENCE;
            let keep = !is_stale && waiting <= MAX_WAITING;
            self.arrivals.extend((!keep).then_some((key, Arrival::Reset)));
            keep
        });
    }

    pub fn send(&mut self, to: PeerKey, message: Message) {
        if to == self.me.key {
            self.arrivals.push_back((to, Arrival::Message(message)));
        } else if let Some(link) = self.links.get_mut(&to) {
            let bytes = message.to_bytes();
            match message.lane() {
                // The server would take it for an offence.
                _ if link.upkeep.is_to_server && bytes.len() > MAX_SERVED_BYTES => {}
                Some(lane) => link.channel.send(lane, bytes.into()),
                None => link.channel.send_loose(bytes),
            }
            if self.is_server && link.channel.held_bytes() > MAX_HELD_BY_SERVER {
                self.break_off(to);
            }
        }
    }

    /// Sends to a guest. An ally's pending order waits for the next turn's packet, which saves one.
    pub fn send_aside(&mut self, to: PeerKey, seat: u8, aside: Aside) {
        let message = Message::Aside { seat, aside };
        match self.links.get_mut(&to).filter(|_| message.lane().is_none()) {
            Some(link) => link.channel.send_loose_later(message.to_bytes()),
            None => self.send(to, message),
        }
    }

    /// Sends one reliable message to many, who share its bytes.
    pub fn send_to_all(&mut self, keys: impl IntoIterator<Item = PeerKey>, message: Message) {
        let bytes: Arc<[u8]> = message.to_bytes().into();
        let (lane, mut to_me) = (message.lane().unwrap_or(Lane::Live), false);
        for key in keys {
            to_me |= key == self.me.key;
            if let Some(link) = self.links.get_mut(&key) {
                link.channel.send(lane, bytes.clone());
            }
        }
        if to_me {
            self.send(self.me.key, message);
        }
    }

    /// Charges a peer for applying to the room. False, with its link ended, if it does so too often.
    pub fn charge(&mut self, now: Time, key: PeerKey, price: usize) -> bool {
        let Some(link) = self.links.get_mut(&key) else { return true };
        let is_solvent = link.applications.take(now, price);
        if !is_solvent {
            self.break_off(key);
        }
        is_solvent
    }

    /// Ends the link to a peer that broke the protocol, and forgets what else it has said.
    pub fn break_off(&mut self, key: PeerKey) {
        self.links.remove(&key);
        self.arrivals.retain(|(from, _)| *from != key);
        self.arrivals.push_back((key, Arrival::Broken));
        self.offenders.extend(self.is_server.then_some(key));
    }

    #[cfg(feature = "udp")]
    pub fn held_bytes(&self) -> usize {
        self.links.values().map(|link| link.channel.held_bytes()).sum()
    }

    pub fn poll(&mut self) -> Option<(PeerKey, Arrival)> {
        self.arrivals.pop_front()
    }

    pub fn receive(&mut self, now: Time, from: Contact, packet: &[u8]) {
        self.traffic.packets_received += 1;
        self.traffic.bytes_received += packet.len() as u64;
        match packet.first() {
            Some(first) if first & channel::DATA != 0 => {
                if self.receive_data(now, from, packet).is_err() {
                    self.break_off(from.key);
                }
            }
            _ => self.receive_greeting(now, from, packet),
        }
    }

    fn receive_data(&mut self, now: Time, from: Contact, packet: &[u8]) -> Result<()> {
        let link = self.links.get_mut(&from.key);
        let Some(link) = link else {
            // A greeting would give the room's secret away; the sender gets one if it is wanted.
            self.replies.push((from, WIRE.header()));
            return Ok(());
        };
        if link.theirs.is_none() {
            // The peer talks to an earlier run of this one, and may have moved since that knew it.
            link.address = from.address;
            return Ok(());
        }
        if Channel::tag_of(packet) != Some(link.tag) {
            if now >= link.greeted_at + HEARTBEAT {
                self.replies.push((from, link.greeting(now, self.room, false)));
            }
            return Ok(());
        }
        link.address = from.address;
        let limit = match link.upkeep.may_send_bulk {
            true if self.is_server => MAX_SERVED_BYTES,
            true => 3 * MAX_SNAPSHOT_BYTES,
            false => 2 * MAX_ORDER_BYTES,
        };
        for bytes in link.channel.read(now, packet, limit)? {
            self.arrivals.push_back((from.key, Arrival::Message(Message::from_bytes(&bytes)?)));
        }
        Ok(())
    }

    pub fn refused(&mut self, key: PeerKey, error: Error) {
        if self.links.contains_key(&key) {
            self.arrivals.push_back((key, Arrival::Refused(error)));
        }
    }

    pub fn flush(&mut self, now: Time, mut transmit: impl FnMut(&Contact, &[u8])) {
        let mut transmit = |to: &Contact, packet: &[u8]| {
            self.traffic.packets_sent += 1;
            self.traffic.bytes_sent += packet.len() as u64;
            transmit(to, packet);
        };
        if let Some((elder, times)) = &mut self.elder
            && times.contains(&now)
        {
            times.start = now + HEARTBEAT;
            let (room, incarnation) = (self.room, self.incarnation);
            transmit(elder, &Greeting::Succeeds { room, incarnation }.to_packet());
        }
        self.replies.drain(..).for_each(|(to, packet)| transmit(&to, &packet));
        for (&key, link) in &mut self.links {
            let to = Contact { key, address: link.address };
            if link.theirs.is_some() {
                let keep_alive = link.upkeep.keep_alive;
                link.channel.set_metered(self.is_server || link.upkeep.is_to_server);
                link.channel.write(now, link.tag, keep_alive, &mut |packet| transmit(&to, packet));
            } else if now >= link.greeted_at + link.upkeep.keep_alive.unwrap_or(HEARTBEAT) {
                link.channel.drop_stale_loose();
                transmit(&to, &link.greeting(now, self.room, false));
            }
        }
    }
}
