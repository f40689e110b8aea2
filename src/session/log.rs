//! This peer's copy of the sealed turns, and how two copies are brought into line.

use super::limits::{MAX_ORDER_BYTES, MAX_SEATS};
use super::members::Members;
use super::message::Seen;
use super::roster::Roster;
use super::turn_store::TurnStore;
use crate::codec::{self, Decode, Encode};
use crate::error::{Result, ensure};
use crate::turn::{Entry, Turn};

const MAX_POSITION_TURNS: u32 = 8192;
const HISTORY_CHUNK_BYTES: usize = 64 << 10;

/// A turn as it is stored and sent. Its number and epoch follow from the turns before it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub(super) struct Sealed {
    pub ticks: bool,
    /// The entries, one after another.
    pub body: Box<[u8]>,
}

impl Sealed {
    fn entries(&self) -> Result<Vec<Entry>> {
        let (mut rest, mut entries) = (&self.body[..], Vec::new());
        while !rest.is_empty() {
            entries.push(codec::decode_front::<Entry, { 2 * MAX_ORDER_BYTES }>(&mut rest)?);
        }
        Ok(entries)
    }

    pub fn chain_after(&self, previous: u64) -> u64 {
        codec::chain(previous.wrapping_add(self.ticks.into()), &self.body)
    }
}

/// The running hashes of a log from its last settled turn on.
#[derive(Clone, Debug, Encode, Decode)]
pub(super) struct Position {
    pub settled: u32,
    chains: Vec<u32>,
}

/// Where another log takes up this one.
#[derive(Clone, Debug, Encode, Decode)]
pub(super) enum Splice {
    /// They agree up to this turn.
    After(u32),
    /// They cannot be shown to share a turn. `diverged` if their settled turns are known to differ.
    Restart { roster: Box<Roster>, diverged: bool },
}

/// Turns from before the oldest that a peer holds.
#[derive(Clone, Debug, Encode, Decode)]
pub(super) struct History {
    chain_before: u64,
    turns: Vec<Sealed>,
}

pub(super) struct Log {
    turns: TurnStore,
    /// After the newest turn.
    pub roster: Roster,
    /// After the newest turn that no election can discard.
    pub settled: Roster,
}

impl Log {
    pub fn new(roster: Roster) -> Self {
        Self { turns: TurnStore::after(roster.turn, roster.chain), settled: roster.clone(), roster }
    }

    /// The turn before the first one held.
    pub fn base(&self) -> u32 {
        self.turns.base()
    }

    /// The memory that the turns take.
    #[cfg(any(test, feature = "udp"))]
    pub fn bytes(&self) -> usize {
        self.turns.bytes()
    }

    #[cfg(test)]
    pub fn held_bytes(&self) -> usize {
        self.turns.held_bytes()
    }

    pub fn head(&self) -> u32 {
        self.roster.turn
    }

    /// Whether this peer has yet to learn anything of the room.
    pub fn is_blank(&self) -> bool {
        self.head() == 0
    }

    /// Both sets must agree to anything while a change of voters is unsettled.
    pub fn voters(&self) -> [Members; 2] {
        [self.settled.voters, self.roster.voters]
    }

    pub fn sealed(&self, number: u32) -> Option<Sealed> {
        self.turns.get(number)
    }

    pub fn turn(&self, number: u32) -> Option<Turn> {
        let sealed = self.sealed(number)?;
        Some(Turn { number, ticks: sealed.ticks, entries: sealed.entries().ok()? })
    }

    pub fn chain_at(&self, number: u32) -> Option<u64> {
        self.turns.chain_at(number)
    }

    /// Whether this log may be the one that was seen. Turns before those in hand are long settled.
    pub fn bears_out(&self, seen: Seen) -> bool {
        seen.turn < self.base() || self.chain_at(seen.turn) == Some(seen.chain)
    }

    pub fn append(&mut self, sealed: Sealed) -> Result<()> {
        let chain = sealed.chain_after(self.roster.chain);
        sealed.entries()?.iter().for_each(|entry| self.roster.apply(entry));
        self.roster.close(sealed.ticks, chain);
        self.turns.push(&sealed, chain);
        Ok(())
    }

    fn roll_forward(turns: &TurnStore, roster: &mut Roster, until: u32) {
        for number in roster.turn + 1..=until {
            let Some((sealed, chain)) = turns.get(number).zip(turns.chain_at(number)) else {
                break;
            };
            sealed.entries().iter().flatten().for_each(|entry| roster.apply(entry));
            roster.close(sealed.ticks, chain);
        }
    }

    pub fn settle(&mut self, until: u32) {
        Self::roll_forward(&self.turns, &mut self.settled, until);
    }

    pub fn position(&self) -> Position {
        let settled = self.settled.turn;
        let turns = settled..=self.head().min(settled + MAX_POSITION_TURNS);
        let chains = turns.filter_map(|turn| self.chain_at(turn)).map(|chain| chain as u32);
        Position { settled, chains: chains.collect() }
    }

    /// How a log at `position` can become a copy of this one.
    pub fn splice_for(&self, position: &Position) -> Splice {
        let theirs = (position.settled..=self.head()).zip(&position.chains);
        let shared = theirs
            .filter(|&(turn, &chain)| self.chain_at(turn).map(|own| own as u32) == Some(chain));
        match shared.last() {
            Some((turn, _)) if turn > 0 || self.is_blank() => Splice::After(turn),
            _ => {
                let diverged = position.settled > 0 && position.settled >= self.base();
                Splice::Restart { roster: Box::new(self.settled.clone()), diverged }
            }
        }
    }

    pub fn splice(&mut self, splice: Splice) -> Result<()> {
        match splice {
            Splice::After(turn) => {
                let is_held = (self.settled.turn..=self.head()).contains(&turn);
                ensure!(is_held, Corrupt, "turn {turn} is not open to change");
                if turn < self.head() {
                    self.turns.drop_after(turn);
                    self.roster = self.settled.clone();
                    Self::roll_forward(&self.turns, &mut self.roster, turn);
                }
            }
            Splice::Restart { roster, .. } => {
                roster.settings.validate()?;
                ensure!(roster.turn < u32::MAX / 2, Corrupt, "the log is impossibly long");
                ensure!(roster.seats.len() <= MAX_SEATS, Corrupt, "the log has too many seats");
                *self = Self::new(*roster);
            }
        }
        Ok(())
    }

    /// Some of the turns that end with `last`.
    pub fn history(&self, last: u32) -> Option<History> {
        let (mut turns, mut size) = (Vec::new(), 0);
        while let Some(sealed) = self.sealed(last - turns.len() as u32) {
            size += sealed.body.len() + 2;
            turns.push(sealed);
            if size >= HISTORY_CHUNK_BYTES {
                break;
            }
        }
        turns.reverse();
        let chain_before = self.chain_at(last - turns.len() as u32)?;
        (!turns.is_empty()).then_some(History { chain_before, turns })
    }

    /// Takes earlier turns, if their running hash leads to the turns in hand.
    pub fn prepend(&mut self, History { chain_before, turns }: History) -> bool {
        let Some(base) = self.base().checked_sub(turns.len() as u32) else { return false };
        let (mut earlier, mut chain) = (TurnStore::after(base, chain_before), chain_before);
        for sealed in &turns {
            chain = sealed.chain_after(chain);
            earlier.push(sealed, chain);
        }
        let is_readable = turns.iter().all(|sealed| sealed.entries().is_ok());
        if Some(chain) != self.chain_at(self.base()) || !is_readable {
            return false;
        }
        self.turns.prepend(earlier);
        true
    }
}

impl Splice {
    /// The last turn that the spliced log holds.
    pub fn turn(&self) -> u32 {
        match self {
            Self::After(turn) => *turn,
            Self::Restart { roster, .. } => roster.turn,
        }
    }
}
