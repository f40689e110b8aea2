//! The two ways into a room: an invite for a newcomer, and a ticket for one who was there.

use std::fmt;
use std::str::FromStr;

use data_encoding::BASE32_NOPAD_NOCASE;

use super::contact::{Contact, Identity};
use crate::codec::{self, Decode, Encode, Format, record};
use crate::error::{Error, ErrorKind, Result, ensure};

const INVITE: Format = Format { name: "invite", magic: *b"INSV", version: 1 };
const TICKET: Format = Format { name: "ticket", magic: *b"INSK", version: 1 };
const MAX_BYTES: usize = 16 << 10;

/// Where a host is, the key that it must prove, and the room's secret number.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Invite {
    pub(crate) host: Contact,
    pub(crate) room: u64,
}

/// All that a restarted game needs to take its place back. It holds a private key.
#[derive(Clone, PartialEq, Eq)]
pub struct Ticket {
    pub(crate) owner: Identity,
    pub(super) room: u64,
    pub(super) incarnation: u64,
    pub(super) peers: Vec<Contact>,
}
record!(Ticket { owner room incarnation peers });

fn seal(format: &Format, value: &impl Encode) -> Vec<u8> {
    let mut bytes = format.packet(value);
    bytes.extend(checksum(&bytes));
    bytes
}

fn open<T: Decode<()>>(format: &Format, bytes: &[u8]) -> Result<T> {
    let name = format.name;
    let (_, mut body) = format.open(bytes)?;
    let value =
        codec::decode_front::<T, MAX_BYTES>(&mut body).map_err(|error| error.within(name))?;
    let sum = checksum(&bytes[..bytes.len() - body.len()]);
    ensure!(body.len() >= sum.len(), Truncated, "the {name} is cut short");
    ensure!(body == sum, Corrupt, "the {name} is damaged: its checksum does not match");
    Ok(value)
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    (codec::hash(bytes) as u32).to_le_bytes()
}

impl Invite {
    /// An invite to a Steam lobby, which names the host and the room once one is inside.
    pub(crate) fn to_lobby(id: u64) -> Option<Self> {
        const LOBBY_ACCOUNT_TYPE: u64 = 8;
        let invite = Self { host: Contact::numbered(id), room: 0 };
        (id >> 52 & 0xF == LOBBY_ACCOUNT_TYPE).then_some(invite)
    }

    pub(crate) fn lobby(&self) -> Option<u64> {
        Some(self.host.number()).filter(|&id| Self::to_lobby(id).as_ref() == Some(self))
    }
}

impl fmt::Display for Invite {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.lobby() {
            Some(id) => write!(formatter, "{id}"),
            None => formatter.write_str(&BASE32_NOPAD_NOCASE.encode(&seal(&INVITE, self))),
        }
    }
}

impl FromStr for Invite {
    type Err = Error;

    /// Letter case and white space do not matter, since invites are pasted from chat.
    fn from_str(text: &str) -> Result<Self> {
        let code: String = text.trim_start_matches('\u{feff}').split_whitespace().collect();
        if let Ok(id) = code.parse() {
            let message = format!("{id} is neither an Instep invite nor the id of a Steam lobby");
            return Self::to_lobby(id).ok_or_else(|| ErrorKind::Corrupt.because(message));
        }
        let bytes = BASE32_NOPAD_NOCASE.decode(code.as_bytes()).map_err(|error| {
            ErrorKind::Corrupt.because(format!("this is not a whole Instep invite: {error}"))
        })?;
        open(&INVITE, &bytes)
    }
}

impl Invite {
    /// Reads the invites of one or more servers, with commas between them.
    pub fn list(text: &str) -> Result<Vec<Self>> {
        let codes = text.split(',').filter(|code| !code.trim().is_empty());
        let mut servers = codes.map(str::parse).collect::<Result<Vec<Self>>>()?;
        ensure!(!servers.is_empty(), InvalidArgument, "no server's invite was given");
        let are_servers = servers.iter().all(Self::is_to_server);
        ensure!(are_servers, InvalidArgument, "this is an invite to a room, not to a server");
        servers.sort_by_key(|server| server.host);
        servers.dedup();
        Ok(servers)
    }

    /// A server's own invite names no room.
    pub(crate) fn is_to_server(&self) -> bool {
        self.room == 0 && self.lobby().is_none()
    }
}

impl Ticket {
    /// The bytes to save.
    pub fn to_bytes(&self) -> Vec<u8> {
        seal(&TICKET, self)
    }

    /// Reads saved bytes, and refuses any that are cut or damaged.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        open(&TICKET, bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_invite_survives_pasting_and_no_typing_mistake_passes() {
        let invite = Invite { host: Contact::numbered(7), room: u64::MAX - 5 };
        let code = invite.to_string();
        let pasted = format!("\u{feff} {}\r\n{} ", &code[..40], code[40..].to_lowercase());
        assert_eq!(pasted.parse(), Ok(invite));
        for place in 0..code.len() {
            let mut wrong = code.clone();
            wrong.replace_range(place..=place, if &code[place..=place] == "Q" { "A" } else { "Q" });
            for bad in [&wrong, &code[..place]] {
                let message = bad.parse::<Invite>().unwrap_err().to_string();
                assert!(message.contains("invite"), "{message}");
            }
        }
    }

    #[test]
    fn a_released_ticket_and_invite_still_name_their_room_and_its_peers() {
        let invite: Invite = include_str!("../../tests/compat/1/tug.invite").parse().unwrap();
        let ticket = Ticket::from_bytes(include_bytes!("../../tests/compat/1/tug.ticket")).unwrap();
        assert_eq!((invite.host.number(), ticket.owner.contact.number()), (1, 2));
        assert_eq!(ticket.room, invite.room);
        assert!(ticket.peers.contains(&invite.host));
    }

    #[test]
    fn a_cut_or_foreign_ticket_is_named() {
        let owner = Identity { contact: Contact::numbered(1), secret: [9; 32] };
        let ticket = Ticket { owner, room: 3, incarnation: 4, peers: vec![Contact::numbered(2)] };
        let bytes = ticket.to_bytes();
        assert!(Ticket::from_bytes(&bytes) == Ok(ticket));
        let kind = |bytes: &[u8]| Ticket::from_bytes(bytes).err().map(|error| error.kind());
        (0..bytes.len())
            .for_each(|cut| assert_eq!(kind(&bytes[..cut]), Some(ErrorKind::Truncated)));
        assert_eq!(kind(b"# notes"), Some(ErrorKind::Corrupt));
    }
}
