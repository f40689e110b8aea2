//! Carries packets between peers in memory, slipping in those of an input and noting the real ones.

use std::collections::BTreeMap;
use std::time::Duration;

use super::{DIVIDER, front, parts};
use crate::error::Result;
use crate::play::SimulatedNetwork;
use crate::session::{Channel, Contact, Incoming, Transport};

const FRAME: Duration = Duration::from_millis(100);
/// How long a scene goes on after the last packet that was slipped in.
const AFTERMATH: u8 = 12;

/// A part of an input is these four bytes, and then a packet or a message.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Occasion {
    frame: u8,
    from: u8,
    to: u8,
    /// A message gets a sound packet round it, so that it is always read.
    is_message: bool,
}

/// Each peer is alone on a network with stand-ins for the others.
pub(super) struct Relay<'a> {
    networks: Vec<SimulatedNetwork>,
    /// By the peer whose network it is on, and the one that it stands for.
    stand_ins: BTreeMap<(u8, u8), Box<dyn Transport>>,
    /// By sender and receiver, the tag of their link and a reader of its packets.
    links: BTreeMap<(u8, u8), ([u8; 3], Channel)>,
    extras: Vec<(Occasion, &'a [u8])>,
    /// While there are no extras: one real packet or message of each shape, as an input.
    specimens: BTreeMap<Vec<u8>, Vec<u8>>,
    pub frame: u8,
}

impl<'a> Relay<'a> {
    pub fn new(peers: u8, input: Option<&'a [u8]>) -> Result<Self> {
        let networks: Vec<_> = (0..peers).map(|_| SimulatedNetwork::new(1)).collect();
        let pairs = (0..peers).flat_map(|at| (0..peers).map(move |other| (at, other)));
        let stand_in = |(at, other): (u8, u8)| {
            let end = networks[usize::from(at)].packets.endpoint(other.into());
            ((at, other), Box::new(end) as Box<dyn Transport>)
        };
        let stand_ins = pairs.filter(|(at, other)| at != other).map(stand_in).collect();
        let extra = |part| {
            let ([frame, from, to, form], bytes) = front(part)?;
            let (from, to, is_message) = (from % peers, to % peers, form % 2 == 1);
            Ok((Occasion { frame, from, to, is_message }, bytes))
        };
        let extras = input.into_iter().flat_map(parts).map(extra).collect::<Result<_>>()?;
        let (links, specimens) = Default::default();
        Ok(Self { networks, stand_ins, links, extras, specimens, frame: 0 })
    }

    pub fn network(&self, peer: u8) -> SimulatedNetwork {
        self.networks[usize::from(peer)].clone()
    }

    pub fn end(&self, peer: u8) -> impl Transport + use<> {
        self.networks[usize::from(peer)].packets.endpoint(peer.into())
    }

    pub fn now(&self) -> Duration {
        FRAME * self.frame.into()
    }

    /// Starts the next frame, unless the scene has had `most` or nothing more can come of it.
    pub fn next_frame(&mut self, most: u8) -> bool {
        self.frame += 1;
        self.networks.iter().for_each(|network| network.advance(FRAME));
        let frames = self.extras.iter().map(|(occasion, _)| occasion.frame);
        self.frame <= frames.max().map_or(most, |last| last.saturating_add(AFTERMATH).min(most))
    }

    /// Passes on what this peer has sent.
    pub fn carry(&mut self, from: u8) {
        let (now, frame) = (self.now(), self.frame);
        for to in (0..self.networks.len() as u8).filter(|&to| to != from) {
            let (mut packets, mut occasion) =
                (Vec::new(), Occasion { frame, from, to, is_message: false });
            while let Some(Incoming::Packet { bytes, .. }) = self.stand_in(from, to).receive(now) {
                packets.push(bytes);
            }
            self.overhear(occasion, &packets);
            let mut extras = Vec::new();
            for &(wanted, bytes) in &self.extras {
                occasion.is_message = wanted.is_message;
                match self.links.get(&(from, to)) {
                    _ if wanted != occasion => {}
                    Some(&(tag, _)) if wanted.is_message => {
                        let mut channel = Channel::new(0);
                        channel.send_loose(bytes.to_vec());
                        channel.write(0, tag, None, &mut |packet| extras.push(packet.to_vec()));
                    }
                    _ => extras.push(bytes.to_vec()),
                }
            }
            let receiver: Contact = self.stand_in(from, to).identity().contact;
            for packet in extras.iter().chain(&packets) {
                self.stand_in(to, from).send(now, &receiver, packet);
            }
        }
    }

    fn stand_in(&mut self, beside: u8, other: u8) -> &mut dyn Transport {
        &mut **self.stand_ins.get_mut(&(beside, other)).expect("every pair has one")
    }

    fn overhear(&mut self, Occasion { frame, from, to, .. }: Occasion, packets: &[Vec<u8>]) {
        let specimen = |form: u8, bytes: &[u8], telling: usize| {
            let size = (bytes.len() + 1).ilog2() as u8;
            let start = &bytes[..telling.min(bytes.len())];
            let shape = [&[from.min(1), to.min(1), form, size], start].concat();
            (shape, [&[frame, from, to, form], bytes].concat())
        };
        let (mut found, mut messages) = (Vec::new(), Vec::new());
        for packet in packets {
            let known = self.links.get(&(from, to)).map(|&(tag, _)| tag);
            let tag = Channel::tag_of(packet);
            if let Some(tag) = tag.filter(|_| tag != known) {
                self.links.insert((from, to), (tag, Channel::new(0)));
            }
            if self.extras.is_empty() {
                let link = self.links.get_mut(&(from, to)).filter(|_| tag.is_some());
                let read = link.and_then(|(_, reader)| reader.read(0, packet, usize::MAX).ok());
                messages.extend(read.iter().flatten().map(|message| specimen(1, message, 3)));
                found.push(specimen(0, packet, 1));
            }
        }
        // Some messages count only behind another, as the first turns do behind a welcome.
        if messages.len() > 2 {
            let (shapes, parts): (Vec<_>, Vec<_>) = messages.iter().cloned().unzip();
            found.push((shapes.concat(), parts.join(DIVIDER)));
        }
        for (shape, input) in found.into_iter().chain(messages) {
            self.specimens.entry(shape).or_insert(input);
        }
    }

    pub fn into_specimens(self) -> Vec<Vec<u8>> {
        self.specimens.into_values().collect()
    }
}
