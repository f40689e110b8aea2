//! The game's own transport: it passes packets in and out, and vouches for who sent them.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::lock;
use crate::error::{Result, ensure};
use crate::session::{Contact, Identity, Incoming, MAX_PACKET, Transport};

/// Past this, the oldest packet is dropped, as a socket would drop one.
const MAX_QUEUED: usize = 8192;

type Queue = Mutex<VecDeque<(u64, Vec<u8>)>>;

/// The game's end of a transport of its own, on which peers are known by number.
#[derive(Clone, Default)]
pub struct Mailbox {
    incoming: Arc<Queue>,
    outgoing: Arc<Queue>,
}

/// The session's end.
pub struct Custom {
    id: u64,
    mailbox: Mailbox,
}

fn push(queue: &Queue, peer: u64, packet: &[u8]) {
    let mut queue = lock(queue);
    if queue.len() == MAX_QUEUED {
        queue.pop_front();
    }
    queue.push_back((peer, packet.to_vec()));
}

impl Custom {
    /// `id` must be this player's for the whole match, also after a restart.
    pub fn new(id: u64) -> (Self, Mailbox) {
        let mailbox = Mailbox::default();
        (Self { id, mailbox: mailbox.clone() }, mailbox)
    }
}

impl Mailbox {
    /// Hands the session a packet that peer `from` sent.
    pub fn deliver(&self, from: u64, packet: &[u8]) -> Result<()> {
        let size = packet.len();
        ensure!(
            size <= MAX_PACKET,
            LimitExceeded,
            "the packet has {size} bytes; none has over {MAX_PACKET}"
        );
        push(&self.incoming, from, packet);
        Ok(())
    }

    /// Takes the next packet to send, with the peer that it is for.
    pub fn collect(&self) -> Option<(u64, Vec<u8>)> {
        lock(&self.outgoing).pop_front()
    }

    /// The size of the packet that [`Mailbox::collect`] would take.
    pub(crate) fn next_len(&self) -> Option<usize> {
        lock(&self.outgoing).front().map(|(_, packet)| packet.len())
    }
}

impl Transport for Custom {
    fn identity(&self) -> Identity {
        Identity { contact: Contact::numbered(self.id), secret: [0; 32] }
    }

    fn receive(&mut self, _: Duration) -> Option<Incoming> {
        let (from, bytes) = lock(&self.mailbox.incoming).pop_front()?;
        Some(Incoming::Packet { from: Contact::numbered(from), bytes })
    }

    fn send(&mut self, _: Duration, to: &Contact, packet: &[u8]) {
        push(&self.mailbox.outgoing, to.number(), packet);
    }
}
