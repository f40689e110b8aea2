//! Invites and tickets, and a peer that tries to enter a room by one.

use std::time::Duration;

use data_encoding::BASE32_NOPAD;

use super::packets::{guest, host};
use super::{Form, text_of};
use crate::codec;
use crate::error::Result;
use crate::play::{Match, Network, SimulatedNetwork};
use crate::session::{Invite, Ticket};

const CHECKSUM_BYTES: usize = 4;
const STEAM_LOBBY: &str = "109775241000000001";

pub(super) const INVITES: &[Form] = &[
    Form {
        name: "text",
        seeds: || Ok(vec![sample()?.0.to_string().into(), STEAM_LOBBY.into()]),
        run: |input| {
            drop(Invite::list(text_of(input)?));
            use_invite(text_of(input)?)
        },
    },
    Form {
        name: "inside the checksum",
        seeds: || {
            let bytes = BASE32_NOPAD.decode(sample()?.0.to_string().as_bytes());
            Ok(vec![unsealed(&bytes.expect("an invite is in base 32"))])
        },
        run: |input| use_invite(&BASE32_NOPAD.encode(&sealed(input))),
    },
];

pub(super) const TICKETS: &[Form] = &[
    Form { name: "file", seeds: || Ok(vec![sample()?.1.to_bytes()]), run: use_ticket },
    Form {
        name: "inside the checksum",
        seeds: || Ok(vec![unsealed(&sample()?.1.to_bytes())]),
        run: |input| use_ticket(&sealed(input)),
    },
];

fn sealed(bytes: &[u8]) -> Vec<u8> {
    [bytes, &codec::hash(bytes).to_le_bytes()[..CHECKSUM_BYTES]].concat()
}

fn unsealed(bytes: &[u8]) -> Vec<u8> {
    bytes[..bytes.len() - CHECKSUM_BYTES].to_vec()
}

/// Opens a room, and runs it for a second beside the peer that `enter` makes.
fn meet(enter: impl FnOnce(&Match, SimulatedNetwork) -> Result<Match>) -> Result<[Match; 2]> {
    let network = SimulatedNetwork::new(1);
    let host = host(Network::Simulated(network.clone(), 0), false)?;
    let mut peers = [enter(&host, network.clone())?, host];
    for _ in 0..5 {
        network.advance(Duration::from_millis(200));
        peers.iter_mut().try_for_each(|peer| peer.update(None))?;
    }
    Ok(peers)
}

fn join(invite: &Invite, network: SimulatedNetwork) -> Result<Match> {
    Match::join(guest(false), invite, Network::Simulated(network, 1))
}

fn sample() -> Result<(Invite, Ticket)> {
    let [guest, host] = meet(|host, network| join(&host.invite().expect("it hosts"), network))?;
    Ok(host.invite().zip(guest.ticket()).expect("the guest has joined"))
}

fn use_invite(text: &str) -> Result<()> {
    let invite: Invite = text.parse()?;
    assert_eq!(invite.to_string().parse().as_ref(), Ok(&invite));
    if invite.lobby().is_some() {
        return Ok(());
    }
    meet(|_, network| join(&invite, network)).map(drop)
}

/// The room may well turn the ticket down: it is a new room, which has never met its owner.
fn use_ticket(bytes: &[u8]) -> Result<()> {
    let ticket = Ticket::from_bytes(bytes)?;
    assert!(Ticket::from_bytes(&ticket.to_bytes()).as_ref() == Ok(&ticket));
    let number = ticket.owner.contact.number();
    drop(meet(|_, network| {
        Match::rejoin(guest(false), &ticket, Network::Simulated(network, number))
    }));
    Ok(())
}
