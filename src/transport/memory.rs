//! A network inside one process, whose faults all follow from a seed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::lock;
use crate::math::Dice;
use crate::session::{Address, Contact, Identity, Incoming, Transport};

/// A narrow link drops what would wait longer than this.
const MAX_QUEUE: Duration = Duration::from_millis(500);
/// What a packet costs on a narrow link besides its own bytes.
const HEADER_BYTES: usize = 58;

/// How packets fare in one direction. The default is a perfect link.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conditions {
    /// The least time that a packet takes.
    pub delay: Duration,
    /// Up to this much is added to each packet's delay, which also reorders them.
    pub jitter: Duration,
    /// 100 cuts the link.
    pub loss_percent: u8,
    /// How many packets arrive twice.
    pub duplicate_percent: u8,
    /// 0 is unlimited.
    pub bytes_a_second: u32,
}

/// Joins endpoints that share one clock.
#[derive(Clone)]
pub struct MemoryNetwork(Arc<Mutex<Network>>);

struct Network {
    dice: Dice,
    usual: Conditions,
    /// By sender and receiver.
    special: BTreeMap<(u64, u64), Conditions>,
    busy_until: BTreeMap<(u64, u64), Duration>,
    /// For each peer behind NAT, those that it has sent to.
    pinholes: BTreeMap<u64, BTreeSet<u64>>,
    /// By address: the peer there, and its packets by time of arrival.
    sockets: BTreeMap<Address, (u64, Inbox)>,
    serial: u64,
}

type Inbox = BTreeMap<(Duration, u64), (Contact, Vec<u8>)>;

/// One peer's end of a [`MemoryNetwork`].
pub struct Memory {
    network: MemoryNetwork,
    contact: Contact,
}

impl MemoryNetwork {
    /// A perfect network, until it is given conditions.
    pub fn new(seed: u64) -> Self {
        let (usual, special, busy_until, pinholes, sockets) = Default::default();
        let dice = Dice::new(seed, "network");
        Self(Arc::new(Mutex::new(Network {
            dice,
            usual,
            special,
            busy_until,
            pinholes,
            sockets,
            serial: 0,
        })))
    }

    /// The same `id` has the same key, and the same address unless an endpoint still holds that.
    pub fn endpoint(&self, id: u64) -> Memory {
        let sockets = &mut lock(&self.0).sockets;
        let mut address = Address::default();
        address.0[..8].copy_from_slice(&id.to_le_bytes());
        while sockets.contains_key(&address) && address.0[8] < u8::MAX {
            address.0[8] += 1;
        }
        sockets.insert(address, (id, Inbox::new()));
        Memory { network: self.clone(), contact: Contact { address, ..Contact::numbered(id) } }
    }

    /// Sets how packets fare on every link that has no conditions of its own.
    pub fn set_conditions(&self, conditions: Conditions) {
        lock(&self.0).usual = conditions;
    }

    /// Sets how packets fare from one peer to another; `None` is the usual again.
    #[cfg(test)]
    pub fn set_link(&self, from: u64, to: u64, conditions: Option<Conditions>) {
        let special = &mut lock(&self.0).special;
        match conditions {
            Some(conditions) => special.insert((from, to), conditions),
            None => special.remove(&(from, to)),
        };
    }

    /// From now on the peer hears only those that it has sent to.
    #[cfg(test)]
    pub fn put_behind_nat(&self, id: u64) {
        lock(&self.0).pinholes.entry(id).or_default();
    }
}

impl Network {
    fn carry(&mut self, now: Duration, from: Contact, to: &Contact, packet: &[u8]) {
        let (sender, receiver) = (from.number(), to.number());
        self.pinholes.get_mut(&sender).map(|open| open.insert(receiver));
        let Some((_, inbox)) = self.sockets.get_mut(&to.address).filter(|(id, _)| *id == receiver)
        else {
            return;
        };
        let link = *self.special.get(&(sender, receiver)).unwrap_or(&self.usual);
        let is_shut_out = self.pinholes.get(&receiver).is_some_and(|open| !open.contains(&sender));
        if is_shut_out || self.dice.chance(link.loss_percent.into()) {
            return;
        }
        let mut leaves = now;
        if link.bytes_a_second > 0 {
            let busy_until = self.busy_until.entry((sender, receiver)).or_default();
            if *busy_until > now + MAX_QUEUE {
                return;
            }
            leaves = now.max(*busy_until)
                + Duration::from_secs((packet.len() + HEADER_BYTES) as u64) / link.bytes_a_second;
            *busy_until = leaves;
        }
        for _ in 0..=u8::from(self.dice.chance(link.duplicate_percent.into())) {
            self.serial += 1;
            let arrives = leaves + link.delay + link.jitter * self.dice.below(1001) / 1000;
            inbox.insert((arrives, self.serial), (from, packet.to_vec()));
        }
    }
}

impl Transport for Memory {
    fn identity(&self) -> Identity {
        Identity { contact: self.contact, secret: [0; 32] }
    }

    fn receive(&mut self, now: Duration) -> Option<Incoming> {
        let mut network = lock(&self.network.0);
        let (_, inbox) = network.sockets.get_mut(&self.contact.address)?;
        let (from, bytes) = inbox.first_entry().filter(|packet| packet.key().0 <= now)?.remove();
        Some(Incoming::Packet { from, bytes })
    }

    fn send(&mut self, now: Duration, to: &Contact, packet: &[u8]) {
        lock(&self.network.0).carry(now, self.contact, to, packet);
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        lock(&self.network.0).sockets.remove(&self.contact.address);
    }
}
