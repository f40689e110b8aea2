//! Encrypted links as QUIC datagrams. Every peer both dials and accepts on one socket.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use quinn_proto::{
    ConnectionEvent, ConnectionHandle, DatagramEvent, Endpoint, EndpointConfig, EndpointEvent,
    Event, RandomConnectionIdGenerator, Transmit,
};

use super::connection::{Peer, Stage};
use super::gate::{Admission, Gate, Verdict, network_of};
use super::socket::{Socket, listening_like, pack, unpack};
use super::tls::{Credentials, proven_key, random};
use crate::error::{ErrorKind, Result, ensure};
use crate::session::{Contact, Identity, Incoming, Invite, PeerKey, Ticket, Traffic};
use crate::session::{Transport, time_of};

/// Short, since every packet carries one, but enough to survive a change of address.
const CONNECTION_ID_BYTES: usize = 3;
const MAX_DATAGRAMS_A_CALL: usize = 4096;

pub struct Udp {
    socket: Socket,
    identity: Identity,
    credentials: Credentials,
    endpoint: Endpoint,
    gate: Gate,
    /// A server only answers, so that no client can aim it at another machine.
    dials: bool,
    origin: Instant,
    peers: BTreeMap<ConnectionHandle, Peer>,
    by_key: BTreeSet<(PeerKey, ConnectionHandle)>,
    arrivals: VecDeque<Incoming>,
    buffer: Vec<u8>,
}

impl Udp {
    /// Listens with a fresh key. Port 0 picks one.
    pub fn bind(address: SocketAddr) -> Result<Self> {
        Self::with_secret(address, random()?)
    }

    pub fn with_secret(address: SocketAddr, secret: [u8; 32]) -> Result<Self> {
        Self::new(Socket::bind(address)?, secret)
    }

    /// A guest's end, with a fresh key, on any port.
    pub fn for_invite(invite: &Invite) -> Result<Self> {
        Self::bind(listening_like(unpack(invite.host.address), 0))
    }

    /// A client's end that can reach all of `servers`. Without a `secret` it has a fresh key.
    pub fn for_servers(servers: &[Invite], secret: Option<[u8; 32]>) -> Result<Self> {
        let addresses = || servers.iter().map(|server| unpack(server.host.address));
        let widest = addresses().max_by_key(|it| (it.is_ipv6(), !it.ip().is_loopback()));
        let are_servers = servers.iter().all(Invite::is_to_server);
        ensure!(are_servers, InvalidArgument, "this is an invite to a room, not to a server");
        let widest = widest
            .ok_or_else(|| ErrorKind::InvalidArgument.because("no server's invite was given"))?;
        Self::with_secret(listening_like(widest, 0), secret.map_or_else(random, Ok)?)
    }

    /// Has the ticket's key, and its old port if that is free, where the others are still calling.
    pub fn for_ticket(ticket: &Ticket) -> Result<Self> {
        let old = unpack(ticket.owner.contact.address);
        let bind = |port| Socket::bind(listening_like(old, port));
        Self::new(bind(old.port()).or_else(|_| bind(0))?, ticket.owner.secret)
    }

    /// Makes this a server's end. `public` is where clients find it, if not where it listens.
    pub fn serving(mut self, admission: Admission, public: Option<SocketAddr>) -> Self {
        self.socket.deepen();
        self.identity.contact.address = pack(public.unwrap_or(self.socket.address));
        Self { gate: Gate::new(admission), dials: false, ..self }
    }

    fn new(socket: Socket, secret: [u8; 32]) -> Result<Self> {
        let address = socket.address;
        let credentials = Credentials::new(&secret)?;
        let mut config = EndpointConfig::default();
        config.cid_generator(|| Box::new(RandomConnectionIdGenerator::new(CONNECTION_ID_BYTES)));
        let accepting = Arc::new(credentials.for_accepting()?);
        Ok(Self {
            socket,
            identity: Identity {
                contact: Contact { key: credentials.key, address: pack(address) },
                secret,
            },
            credentials,
            endpoint: Endpoint::new(Arc::new(config), Some(accepting), false, None),
            gate: Gate::new(Admission::PEER),
            dials: true,
            origin: Instant::now(),
            peers: BTreeMap::new(),
            by_key: BTreeSet::new(),
            arrivals: VecDeque::new(),
            buffer: Vec::new(),
        })
    }

    /// Whole datagrams, without their UDP and IP headers.
    pub fn traffic(&self) -> Traffic {
        self.socket.traffic
    }

    pub fn open_connections(&self) -> usize {
        self.peers.values().filter(|peer| peer.stage == Stage::Open).count()
    }

    /// Hangs up on `key`, telling it why, and does so again if it soon calls back.
    pub fn cut_off(&mut self, now: Duration, key: PeerKey, why: &str) {
        for handle in self.handles_of(key).collect::<Vec<_>>() {
            self.peers.entry(handle).and_modify(|peer| peer.cut_off(self.origin, now, why));
        }
        self.arrivals.retain(|it| !matches!(it, Incoming::Packet { from, .. } if from.key == key));
    }

    pub fn cut_off_all(&mut self, now: Duration, why: &str) {
        self.peers.values_mut().for_each(|peer| peer.cut_off(self.origin, now, why));
        self.flush(now);
    }

    fn handles_of(&self, key: PeerKey) -> impl Iterator<Item = ConnectionHandle> {
        let range = (key, ConnectionHandle(0))..=(key, ConnectionHandle(usize::MAX));
        self.by_key.range(range).map(|&(_, handle)| handle)
    }

    fn dial(&mut self, now: Duration, to: &Contact) -> Option<ConnectionHandle> {
        let config = self.dials.then(|| self.credentials.for_dialling(to.key))?.ok()?;
        let (handle, connection) =
            self.endpoint.connect(self.origin + now, config, unpack(to.address), "instep").ok()?;
        self.peers.insert(handle, Peer { key: Some(to.key), ..Peer::new(now, connection) });
        self.by_key.insert((to.key, handle));
        Some(handle)
    }

    fn respond(&mut self, transmit: Option<Transmit>) {
        transmit.inspect(|transmit| {
            self.socket.send(transmit.destination, &self.buffer[..transmit.size])
        });
    }

    fn take_datagram(&mut self, now: Duration, from: SocketAddr, datagram: &[u8]) {
        self.buffer.clear();
        let instant = self.origin + now;
        match self.endpoint.handle(instant, from, None, None, datagram.into(), &mut self.buffer) {
            Some(DatagramEvent::ConnectionEvent(handle, event)) => {
                self.take_event(now, from, handle, event);
            }
            Some(DatagramEvent::NewConnection(call)) => {
                self.gate.hear(now, call).into_iter().for_each(|verdict| self.answer(now, verdict));
            }
            Some(DatagramEvent::Response(transmit)) => self.respond(Some(transmit)),
            None => {}
        }
    }

    fn answer(&mut self, now: Duration, verdict: Verdict) {
        self.buffer.clear();
        match verdict {
            Verdict::Answer(call) => {
                let network = network_of(call.remote_address());
                match self.endpoint.accept(call, self.origin + now, &mut self.buffer, None) {
                    Ok((handle, connection)) => {
                        let (network, rate) = (Some(network), self.gate.admission.packets);
                        self.peers
                            .insert(handle, Peer { network, rate, ..Peer::new(now, connection) });
                    }
                    Err(error) => {
                        self.gate.release(network);
                        self.respond(error.response);
                    }
                }
            }
            Verdict::Retry(call) => match self.endpoint.retry(call, &mut self.buffer) {
                Ok(transmit) => self.respond(Some(transmit)),
                Err(error) => self.endpoint.ignore(error.into_incoming()),
            },
            Verdict::Refuse(call) => {
                let refusal = self.endpoint.refuse(call, &mut self.buffer);
                self.respond(Some(refusal));
            }
            Verdict::Ignore(call) => self.endpoint.ignore(call),
        }
    }

    fn take_event(
        &mut self,
        now: Duration,
        sender: SocketAddr,
        handle: ConnectionHandle,
        event: ConnectionEvent,
    ) {
        let peer = self.peers.get_mut(&handle).filter(|peer| !peer.connection.is_drained());
        let Some(peer) = peer else { return };
        peer.connection.handle_event(event);
        peer.transmit_soon(now);
        peer.note_timeout(self.origin);
        let mut is_new = false;
        while let Some(event) = peer.connection.poll() {
            match event {
                Event::Connected if peer.stage == Stage::Handshake => {
                    (peer.key, is_new) = (proven_key(&peer.connection), true);
                    peer.enter(now, Stage::Open);
                    self.by_key.extend(peer.key.map(|key| (key, handle)));
                    peer.first_packet.take().into_iter().for_each(|packet| peer.send(now, packet));
                }
                Event::ConnectionLost { reason } => {
                    let refusal = peer.key.zip(peer.lose(now, reason));
                    self.arrivals
                        .extend(refusal.map(|(key, error)| Incoming::Refused { key, error }));
                }
                _ => {}
            }
        }
        let Some(key) = peer.key.filter(|_| peer.stage == Stage::Open) else { return };
        let (address, mut packets) = (peer.connection.remote_address(), 0);
        while let Some(packet) = peer.connection.datagrams().recv() {
            let from = Contact { key, address: pack(address) };
            self.arrivals.push_back(Incoming::Packet { from, bytes: packet.into() });
            (peer.heard_at, packets) = (now, packets + 1);
        }
        // What fails to decrypt may be a stranger's, so only the peer's own address pays for it.
        let cost = packets.max(usize::from(sender == address));
        if peer.rate.as_mut().is_some_and(|rate| !rate.take(time_of(now), cost)) {
            let why = "it was sent too many packets";
            self.cut_off(now, key, why);
            self.arrivals
                .push_back(Incoming::Refused { key, error: ErrorKind::Refused.because(why) });
        } else if is_new && !self.dials && self.is_banned(key) {
            self.cut_off(now, key, "this key was cut off a moment ago");
        }
    }

    fn is_banned(&self, key: PeerKey) -> bool {
        self.handles_of(key).any(|handle| self.peers[&handle].stage == Stage::CutOff)
    }
}

impl Transport for Udp {
    fn identity(&self) -> Identity {
        self.identity.clone()
    }

    fn receive(&mut self, now: Duration) -> Option<Incoming> {
        let mut datagram = [0; 2048];
        for _ in 0..MAX_DATAGRAMS_A_CALL {
            if !self.arrivals.is_empty() {
                break;
            }
            let (size, from) = self.socket.receive(&mut datagram)?;
            self.take_datagram(now, from, &datagram[..size]);
        }
        self.arrivals.pop_front()
    }

    fn send(&mut self, now: Duration, to: &Contact, packet: &[u8]) {
        // Both ends may have dialled, and one may have restarted: the last heard is the live one.
        let peers = self.handles_of(to.key).map(|handle| (handle, &self.peers[&handle]));
        let usable = peers.filter(|(_, peer)| {
            pack(peer.connection.remote_address()) == to.address
                && !(peer.stage == Stage::Open && peer.connection.is_closed())
        });
        let best = usable.max_by_key(|(_, peer)| (peer.stage == Stage::Open, peer.heard_at));
        let handle = best.map(|(handle, _)| handle).or_else(|| self.dial(now, to));
        if let Some(peer) = handle.and_then(|handle| self.peers.get_mut(&handle)) {
            peer.send(now, Bytes::copy_from_slice(packet));
        }
    }

    fn flush(&mut self, now: Duration) {
        while let Some(verdict) = self.gate.poll(now) {
            self.answer(now, verdict);
        }
        let instant = self.origin + now;
        self.gate.handshakes = 0;
        self.peers.retain(|&handle, peer| {
            let mut is_over = peer.has_expired(now);
            self.gate.handshakes += usize::from(peer.key.is_none());
            if peer.is_due(now) {
                if peer.timeout_at.is_some_and(|time| time <= now) {
                    peer.connection.handle_timeout(instant);
                    peer.transmit_soon(now);
                }
                while let Some(event) = peer.connection.poll_endpoint_events() {
                    let event = Some(event).filter(|event| !event.is_drained());
                    let reply = event.and_then(|event| self.endpoint.handle_event(handle, event));
                    reply.into_iter().for_each(|reply| peer.connection.handle_event(reply));
                }
                if peer.transmit_at.take_if(|time| *time <= now).is_some() {
                    self.buffer.clear();
                    while let Some(transmit) =
                        peer.connection.poll_transmit(instant, 1, &mut self.buffer)
                    {
                        self.socket.send(transmit.destination, &self.buffer[..transmit.size]);
                        self.buffer.clear();
                    }
                }
                peer.note_timeout(self.origin);
                is_over |= peer.stage != Stage::CutOff && peer.connection.is_drained();
            }
            if is_over {
                self.endpoint.handle_event(handle, EndpointEvent::drained());
                peer.key.inspect(|&key| _ = self.by_key.remove(&(key, handle)));
                peer.network.inspect(|&network| self.gate.release(network));
            }
            !is_over
        });
    }
}

/// A number that nobody can guess.
pub fn random_u64() -> Result<u64> {
    random().map(u64::from_le_bytes)
}

impl Invite {
    /// The same invite with another address for the host, such as that of a forwarded port.
    pub fn at(mut self, address: SocketAddr) -> Self {
        self.host.address = pack(address);
        self
    }
}
