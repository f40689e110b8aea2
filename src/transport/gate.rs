//! Which calls are answered, and how fast. A handshake costs as much as a hundred packets, so calls
//! wait their turn.

use std::collections::{BTreeMap, VecDeque};
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use quinn_proto::Incoming as Call;

use super::beat::Beat;
use crate::session::{Rate, time_of};

/// With this many handshakes waiting or open, a caller must first prove its address.
const BUSY: usize = 128;
const MAX_WAITING: usize = 1024;
/// The caller is about to give this call up and make another.
const LONGEST_WAIT: Duration = Duration::from_secs(2);

/// What one socket puts up with.
#[derive(Clone, Copy)]
pub struct Admission {
    pub connections: usize,
    pub connections_per_network: usize,
    pub handshakes_a_tick: usize,
    /// A connection that passes it is cut off.
    pub packets: Option<Rate>,
}

impl Admission {
    /// For a player's own socket.
    pub(super) const PEER: Self = Self {
        connections: 4096,
        connections_per_network: 4096,
        handshakes_a_tick: 32,
        packets: None,
    };
}

/// What counts as one address: under IPv6 every home has a /64 to choose from.
pub fn network_of(address: SocketAddr) -> IpAddr {
    match address.ip() {
        IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
        ip => ip,
    }
}

pub(super) enum Verdict {
    Answer(Call),
    /// Have the caller prove its address, so that forged calls use up nobody's place.
    Retry(Call),
    Refuse(Call),
    Ignore(Call),
}

pub(super) struct Gate {
    pub admission: Admission,
    /// How many answered calls have yet to prove a key.
    pub handshakes: usize,
    waiting: VecDeque<(Duration, Call)>,
    /// The callers that wait or are connected, by network and in all.
    callers: BTreeMap<IpAddr, usize>,
    caller_count: usize,
    beat: Beat,
    /// In the present tick.
    answered: usize,
}

impl Gate {
    pub fn new(admission: Admission) -> Self {
        let (handshakes, waiting, callers, caller_count, beat, answered) = Default::default();
        Self { admission, handshakes, waiting, callers, caller_count, beat, answered }
    }

    /// `None` if the call now waits its turn.
    pub fn hear(&mut self, now: Duration, call: Call) -> Option<Verdict> {
        let network = network_of(call.remote_address());
        let places = [
            (self.caller_count, self.admission.connections),
            (
                self.callers.get(&network).copied().unwrap_or(0),
                self.admission.connections_per_network,
            ),
        ];
        let is_busy = self.waiting.len() + self.handshakes >= BUSY
            || places.iter().any(|&(taken, limit)| 2 * taken >= limit);
        if places.iter().any(|(taken, limit)| taken >= limit) {
            return Some(Verdict::Refuse(call));
        } else if self.waiting.len() >= MAX_WAITING {
            return Some(Verdict::Ignore(call));
        } else if is_busy && !call.remote_address_validated() {
            return Some(Verdict::Retry(call));
        }
        *self.callers.entry(network).or_default() += 1;
        self.caller_count += 1;
        self.waiting.push_back((now, call));
        None
    }

    /// The next waiting call whose turn has come. An answered one keeps its place until `release`.
    pub fn poll(&mut self, now: Duration) -> Option<Verdict> {
        if let Some((_, call)) = self.waiting.pop_front_if(|(since, _)| now > *since + LONGEST_WAIT)
        {
            self.release(network_of(call.remote_address()));
            return Some(Verdict::Ignore(call));
        }
        if self.beat.advance(time_of(now)) > 0 {
            self.answered = 0;
        }
        let has_turn = self.answered < self.admission.handshakes_a_tick;
        let (_, call) = self.waiting.pop_front_if(|_| has_turn)?;
        self.answered += 1;
        Some(Verdict::Answer(call))
    }

    pub fn release(&mut self, network: IpAddr) {
        let count = self.callers.remove(&network).unwrap_or(0);
        self.callers.extend((count > 1).then(|| (network, count - 1)));
        self.caller_count -= count.min(1);
    }
}
