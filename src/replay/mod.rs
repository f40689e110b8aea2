//! The replay file: a header, each tick's inputs and some fingerprints, all as plain bytes.
//!
//! It has two layers. `records` is a stream in which any prefix is a shorter match; `blocks`
//! compresses and checksums that stream so that any prefix of the file can still be read.

pub(crate) mod blocks;
mod recorder;
mod records;
#[cfg(test)]
mod tests;

use std::path::Path;

pub(crate) use recorder::Recorder;

use crate::codec;
use crate::error::{ErrorKind, Result, ensure};
use crate::turn::{Entry, Input, MemberId};
use records::{Reader, Record};

/// The most bytes in a replay, before unpacking and after.
pub(crate) const MAX_REPLAY_BYTES: usize = 256 << 20;

/// What a replay keeps of a turn's entries.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fact {
    Input(Input),
    /// The room has a new leader, which marks a host's loss.
    Leader(MemberId),
}

impl Fact {
    pub fn of(entry: Entry) -> Option<Self> {
        match entry {
            Entry::Owner { member } => Some(Self::Leader(member)),
            other => other.into_input().map(Self::Input),
        }
    }
}

/// A replay in memory, checked from end to end.
pub(crate) struct Recording {
    /// What the match started from; only `play` can read it.
    pub header: Vec<u8>,
    /// How many whole ticks it holds.
    pub ticks: u32,
    /// Whether the file ends before its writer finished it.
    pub truncated: bool,
    /// The state's hash after the last tick and any facts that followed it.
    pub final_hash: Option<u64>,
    /// The state's hash just after these ticks, in order.
    pub fingerprints: Vec<(u32, u64)>,
    stream: Vec<u8>,
    /// For each tick that facts follow, where in `stream` they start.
    busy_ticks: Vec<(u32, u32)>,
}

impl Recording {
    pub fn open(path: &Path) -> Result<Self> {
        let file = codec::read_file(path, MAX_REPLAY_BYTES)?;
        Self::read(&file).map_err(|error| error.within(path.display()))
    }

    pub fn read(file: &[u8]) -> Result<Self> {
        let (stream, is_cut) = blocks::unpack(file)?;
        let mut reader = Reader::new(&stream);
        let Some(header) = reader.header()? else {
            return Err(ErrorKind::Truncated.because("the replay is truncated inside its header"));
        };
        let (mut ticks, mut ending) = (0u32, None);
        let (mut fingerprints, mut busy_ticks) = (Vec::new(), Vec::<(u32, u32)>::new());
        let mut start = reader.offset();
        while let Some((wait, record)) = reader.next()? {
            ensure!(ending.is_none(), Corrupt, "the replay is damaged: it goes on after its end");
            ensure!(wait < u32::MAX - ticks, Corrupt, "the replay is damaged: it is too long");
            ticks += wait;
            match record {
                Record::Fact(_) if busy_ticks.last().is_none_or(|&(last, _)| last < ticks) => {
                    busy_ticks.push((ticks, start as u32));
                }
                Record::Fact(_) | Record::Nothing => {}
                Record::Fingerprint(hash) => fingerprints.push((ticks, hash)),
                Record::End(hash) => ending = Some(hash),
            }
            start = reader.offset();
        }
        if ending.is_none() {
            // What follows the last whole tick may be only part of a turn.
            busy_ticks.retain(|&(tick, _)| tick < ticks);
        }
        let (truncated, final_hash) = (is_cut || ending.is_none(), ending.flatten());
        Ok(Self { header, ticks, truncated, final_hash, fingerprints, stream, busy_ticks })
    }

    /// What the simulation took after `tick` ticks had run, and before the next.
    pub fn inputs_after(&self, tick: u32) -> Vec<Input> {
        let input = |fact| if let Fact::Input(input) = fact { Some(input) } else { None };
        let found = self.busy_ticks.binary_search_by_key(&tick, |&(tick, _)| tick);
        let facts = found.map_or(Vec::new(), |index| self.facts_at(self.busy_ticks[index].1));
        facts.into_iter().filter_map(input).collect()
    }

    /// The facts of the tick whose first is at `offset` in the stream.
    fn facts_at(&self, offset: u32) -> Vec<Fact> {
        let mut reader = Reader::new(&self.stream[offset as usize..]);
        let mut facts = Vec::new();
        while let Ok(Some((wait, record))) = reader.next()
            && (wait == 0 || facts.is_empty())
        {
            if let Record::Fact(fact) = record {
                facts.push(fact);
            }
        }
        facts
    }

    pub fn fingerprint(&self, tick: u32) -> Option<u64> {
        let found = self.fingerprints.binary_search_by_key(&tick, |&(tick, _)| tick);
        found.ok().map(|index| self.fingerprints[index].1)
    }

    /// Every fact, with the number of ticks that had run before it.
    pub fn facts(&self) -> impl Iterator<Item = (u32, Fact)> {
        self.busy_ticks.iter().flat_map(|&(tick, offset)| {
            self.facts_at(offset).into_iter().map(move |fact| (tick, fact))
        })
    }
}
