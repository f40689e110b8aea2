//! The snapshot format and the hash, which cover exactly the same bytes.

use std::sync::Arc;

use super::section::{Label, List, Section};
use super::{MAX_UNITS, State};
use crate::codec::{self, Format};
use crate::error::{ErrorKind, Result, ensure};
use crate::map::Map;
use crate::rules::Rules;
use crate::sim::World;

pub(crate) const MAX_SNAPSHOT_BYTES: usize = 256 << 20;

const SNAPSHOT: Format = Format { name: "snapshot", magic: *b"INSN", version: 1 };
const MAP: Label = (1, "map");
/// Ends the sections; the hash follows.
const END_TAG: u16 = 0;
/// A guess at all but the plain sections, so that a snapshot is seldom moved while it is written.
const SMALL_SECTIONS: usize = 1 << 16;

/// What a world was made from, ready to be written and hashed.
pub(in crate::sim) struct Origin {
    rules_hash: u64,
    map_bytes: List<u8>,
    map_hash: u64,
}

impl Origin {
    pub fn new(rules: &Rules, map: &Map) -> Self {
        Self::of_bytes(rules.hash(), map.to_body())
    }

    fn of_bytes(rules_hash: u64, bytes: Vec<u8>) -> Self {
        Self { rules_hash, map_hash: codec::hash(&bytes), map_bytes: super::section::Plain(bytes) }
    }
}

fn fold(hash: u64, tag: u16, section_hash: u64) -> u64 {
    codec::chain(hash ^ u64::from(tag), &section_hash.to_le_bytes())
}

impl World {
    pub(super) fn each_section<'a>(&'a self, visit: &mut impl FnMut(Label, &'a dyn Section)) {
        visit(MAP, &self.origin.map_bytes);
        self.state.each(visit);
    }

    /// The fingerprint of the whole state, the rules and the map.
    pub fn hash(&self) -> u64 {
        let mut hash = fold(self.origin.rules_hash, MAP.0, self.origin.map_hash);
        self.state.each(&mut |(tag, _), section| {
            if !section.is_blank() {
                hash = fold(hash, tag, section.hash());
            }
        });
        hash
    }

    /// The names of what [`World::section_hashes`] gives.
    pub(crate) fn section_names() -> Vec<&'static str> {
        let mut names = Vec::new();
        State::default().each(&mut |(_, name), _| names.push(name));
        names
    }

    /// A fingerprint of each part of the state, to tell where two worlds differ.
    pub(crate) fn section_hashes(&self) -> Vec<u64> {
        let mut hashes = Vec::new();
        self.state.each(&mut |_, section| {
            hashes.push(if section.is_blank() { 0 } else { section.hash() })
        });
        hashes
    }

    /// The whole state and the map, but not the rules.
    pub fn snapshot(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.snapshot_into(&mut bytes);
        bytes
    }

    /// Replaces `bytes` with a snapshot, keeping their allocation.
    pub(crate) fn snapshot_into(&self, bytes: &mut Vec<u8>) {
        bytes.clear();
        let mut size = SMALL_SECTIONS;
        self.each_section(&mut |_, section| size += section.plain_size());
        bytes.reserve(size);
        bytes.extend(SNAPSHOT.header());
        bytes.extend(Self::REVISION.to_le_bytes());
        bytes.extend(self.origin.rules_hash.to_le_bytes());
        self.each_section(&mut |(tag, _), section| {
            if !section.is_blank() {
                bytes.extend(tag.to_le_bytes());
                bytes.extend([0; 4]);
                let start = bytes.len();
                section.write(bytes);
                let length = (bytes.len() - start) as u32;
                bytes[start - 4..start].copy_from_slice(&length.to_le_bytes());
            }
        });
        bytes.extend(END_TAG.to_le_bytes());
        bytes.extend(self.hash().to_le_bytes());
    }

    /// A world that carries on from a snapshot, which must have been taken under these rules.
    pub fn restore(rules: Arc<Rules>, bytes: &[u8]) -> Result<Self> {
        let rules_hash = rules.hash();
        let (map_bytes, state) = read(bytes, rules_hash)?;
        let map = Arc::new(Map::from_body(map_bytes)?);
        state.check_sense(&rules, &map)?;
        Ok(Self::assemble(rules, map, Origin::of_bytes(rules_hash, map_bytes.to_vec()), state))
    }

    /// Replaces the state with a snapshot's, keeping the threads and what is known of the map.
    /// On an error nothing changes.
    pub(crate) fn reload(&mut self, bytes: &[u8]) -> Result<()> {
        let (map_bytes, state) = read(bytes, self.origin.rules_hash)?;
        if map_bytes == self.origin.map_bytes.as_slice() {
            state.check_sense(&self.rules, &self.map)?;
            self.replace_state(state);
        } else {
            let mut other = Self::restore(Arc::clone(&self.rules), bytes)?;
            std::mem::swap(&mut other.workers, &mut self.workers);
            std::mem::swap(&mut other.log, &mut self.log);
            *self = other;
        }
        self.log.replace_world(self.state.tick);
        Ok(())
    }
}

fn take<'a>(bytes: &mut &'a [u8], count: usize) -> Result<&'a [u8]> {
    bytes
        .split_off(..count)
        .ok_or_else(|| ErrorKind::Truncated.because("the snapshot is cut short"))
}

fn take_array<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N]> {
    take(bytes, N).map(bytemuck::pod_read_unaligned)
}

/// The sections by tag, once the whole snapshot is known to be there and undamaged.
fn split(bytes: &[u8], rules_hash: u64) -> Result<Vec<(u16, &[u8])>> {
    let size = bytes.len();
    ensure!(
        size <= MAX_SNAPSHOT_BYTES,
        LimitExceeded,
        "the snapshot has {size} bytes; the limit is {MAX_SNAPSHOT_BYTES}"
    );
    let (_, mut bytes) = SNAPSHOT.open(bytes)?;
    let revision = u16::from_le_bytes(take_array(&mut bytes)?);
    ensure!(
        revision == World::REVISION,
        Incompatible,
        "the snapshot is of simulation revision {revision}; this Instep runs {}",
        World::REVISION
    );
    let their_rules = u64::from_le_bytes(take_array(&mut bytes)?);
    let (mut sections, mut hash) = (Vec::new(), their_rules);
    while let tag = u16::from_le_bytes(take_array(&mut bytes)?)
        && tag != END_TAG
    {
        let in_order = sections.last().is_none_or(|&(last, _)| last < tag);
        ensure!(in_order, Corrupt, "the snapshot is damaged: its sections are out of order");
        let length = u32::from_le_bytes(take_array(&mut bytes)?);
        let section = take(&mut bytes, length as usize)?;
        hash = fold(hash, tag, codec::hash(section));
        sections.push((tag, section));
    }
    let whole = u64::from_le_bytes(take_array(&mut bytes)?) == hash && bytes.is_empty();
    ensure!(whole, Corrupt, "the snapshot is damaged: it does not match its own hash");
    ensure!(
        their_rules == rules_hash,
        Incompatible,
        "the snapshot was taken under other rules (hash {their_rules:016x}, not {rules_hash:016x})"
    );
    Ok(sections)
}

/// The map's bytes and the state, with columns of one length but not yet checked for sense.
fn read(bytes: &[u8], rules_hash: u64) -> Result<(&[u8], State)> {
    let mut sections = split(bytes, rules_hash)?.into_iter().peekable();
    let map = sections.next_if(|&(tag, _)| tag == MAP.0).map_or(&[][..], |(_, bytes)| bytes);
    let (mut state, mut result) = (State::default(), Ok(()));
    state.each_mut(&mut |(tag, name), section| {
        if let Some((_, bytes)) = sections.next_if(|&(found, _)| found == tag && result.is_ok()) {
            result = section.read(bytes).map_err(|error| error.within(format!("snapshot {name}")));
        }
    });
    result?;
    if let Some((tag, _)) = sections.next() {
        let message = format!("the snapshot has a section {tag}, from a newer Instep");
        return Err(ErrorKind::Incompatible.because(message));
    }
    // Free rows at the end count too, and a row's generation is 0 again only after it wraps.
    let mut rows = 0;
    state.units.each(&mut |_, column| rows = rows.max(column.rows().unwrap_or(0)));
    let mut even = rows <= MAX_UNITS;
    state.units.each(&mut |_, column| even &= [Some(0), Some(rows)].contains(&column.rows()));
    ensure!(even, Corrupt, "the snapshot is damaged: its columns differ in length");
    state.units.each_mut(&mut |_, column| column.set_rows(rows));
    Ok((map, state))
}
