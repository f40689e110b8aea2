//! A replay file, opened and checked but not played.

use std::path::Path;
use std::sync::Arc;

use super::ReplayHeader;
use crate::error::{Result, ensure};
use crate::replay::{Fact, Recording};
use crate::rules::Rules;
use crate::turn::{Input, SeatEvent};

/// One recorded game, with its rules and its map.
pub struct Replay {
    pub(super) header: ReplayHeader,
    pub(super) rules: Option<Arc<Rules>>,
    pub(super) recording: Recording,
}

/// Something that happened to a seat's person.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Handover {
    /// The last tick before it, as in the event that the match raised.
    pub tick: u32,
    /// Counted from 0.
    pub seat: u8,
    /// How the seat changed hands; `None` when its person became the host.
    pub change: Option<SeatEvent>,
}

impl Replay {
    /// Reads a file. One that was cut short after its header is no error.
    pub fn load(path: &Path) -> Result<Self> {
        Self::of(Recording::open(path)?).map_err(|error| error.within(path.display()))
    }

    /// As [`load`](Self::load), from the bytes of a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::of(Recording::read(bytes)?)
    }

    fn of(mut recording: Recording) -> Result<Self> {
        let header = ReplayHeader::from_bytes(&std::mem::take(&mut recording.header))?;
        let fits =
            header.first_tick.checked_add(recording.ticks).is_some_and(|last| last < u32::MAX);
        ensure!(fits, Corrupt, "the replay is damaged: it is too long");
        Ok(Self { rules: header.rules()?.map(Arc::new), header, recording })
    }

    /// What it says of its game before the first tick.
    pub fn header(&self) -> &ReplayHeader {
        &self.header
    }

    /// The rules, with the recipe applied. `None` for a game's own simulation.
    pub fn rules(&self) -> Option<&Arc<Rules>> {
        self.rules.as_ref()
    }

    /// The last whole tick that it holds.
    pub fn last_tick(&self) -> u32 {
        self.header.first_tick + self.recording.ticks
    }

    /// Whether the file ends before its writer finished it.
    pub fn is_truncated(&self) -> bool {
        self.recording.truncated
    }

    /// Whether only the game that recorded it can play it: it has a rule step or its own simulation.
    pub fn needs_game_code(&self) -> bool {
        self.rules.as_ref().is_none_or(|rules| rules.play.rule_step)
    }

    /// How many orders it holds.
    #[doc(hidden)]
    pub fn order_count(&self) -> usize {
        let is_order = |fact: &Fact| matches!(fact, Fact::Input(Input::Order { .. }));
        self.recording.facts().filter(|(_, fact)| is_order(fact)).count()
    }

    /// How many hashes playing it checks.
    #[doc(hidden)]
    pub fn fingerprint_count(&self) -> usize {
        self.recording.fingerprints.len() + usize::from(self.recording.final_hash.is_some())
    }

    /// Every drop, return, departure and change of host, in order.
    pub fn handovers(&self) -> Vec<Handover> {
        let handovers = self.recording.facts().filter_map(|(ticks_before, fact)| {
            let (seat, change) = match fact {
                Fact::Input(Input::Seat { seat, change }) => (seat, Some(change)),
                Fact::Leader(member) => {
                    let mut seats = self.header.lineup.seats.iter();
                    (seats.position(|seat| seat.member() == Some(member))? as u8, None)
                }
                _ => return None,
            };
            Some(Handover { tick: self.header.first_tick + ticks_before, seat, change })
        });
        handovers.collect()
    }

    /// What the tick after `tick` takes.
    pub(super) fn inputs_after(&self, tick: u32) -> Vec<Input> {
        self.recording.inputs_after(tick - self.header.first_tick)
    }

    /// The hash that the state had after `tick`, if that was noted.
    pub(super) fn fingerprint(&self, tick: u32) -> Option<u64> {
        let last = self.recording.final_hash.filter(|_| tick == self.last_tick());
        last.or_else(|| self.recording.fingerprint(tick - self.header.first_tick))
    }
}
