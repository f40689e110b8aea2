//! Everything that a snapshot holds and the hash covers.

mod difference;
mod id;
mod records;
mod sanity;
mod seat;
mod section;
mod snapshot;
mod task;
mod units;

use std::collections::{BTreeMap, VecDeque};

pub(crate) use difference::{Difference, first_difference};
pub(crate) use id::MAX_UNITS;
pub(super) use id::Slot;
pub use id::UnitId;
pub(super) use records::{ActiveEffect, Input, Rally, Routing, Shot, Source, Tweak, Workshop};
pub(crate) use records::{Job, Memory, UNIT_SLOTS};
pub use seat::Outcome;
pub(crate) use seat::{Presence, Seat, SeatChange};
pub(super) use section::set_rows;
use section::{Encoded, List, Table, sections};
pub(crate) use snapshot::MAX_SNAPSHOT_BYTES;
pub(super) use snapshot::Origin;
pub(super) use task::{Fight, Leg, Phase, Route, Stance, Task, Verb};
pub(super) use units::{Cargo, Units};

use super::ai::Brain;
use crate::map::Terrain;
use crate::math::{DiceState, Tile};

sections! {
    /// The numbers are permanent tags: a new section takes a new one. A section that holds only
    /// defaults is left out, so adding one changes no old snapshot or hash. A `record!` can gain
    /// `later` fields; the layout of any other struct is for good.
    pub(super) struct State {
        /// Ticks run so far.
        2 => tick: u32,
        3 => dice: Encoded<DiceState>,
        4 => seats: Encoded<Vec<Seat>>,
        5 => outcome: Encoded<Option<Outcome>>,
        /// What the next tick starts with.
        6 => inbox: Encoded<Vec<Input>>,
        /// Tasks that wait behind a unit's current one.
        7 => agendas: Table<VecDeque<Task>>,
        8 => workshops: Table<Workshop>,
        /// In order of unit, then effect.
        9 => effects: List<ActiveEffect>,
        10 => tweaks: Table<Vec<Tweak>>,
        /// In order of firing.
        11 => shots: List<Shot>,
        12 => routing: Encoded<Routing>,
        /// A bit for each tile that a team sees, one plane after another.
        13 => visible: List<u64>,
        14 => explored: List<u64>,
        /// For each team, in id order, other sides' buildings as it last saw them.
        15 => memories: Encoded<Vec<Vec<Memory>>>,
        /// Tiles that the rule step has changed.
        16 => terrain: Encoded<BTreeMap<Tile, Terrain>>,
        /// One for each seat.
        17 => brains: Encoded<Vec<Brain>>,
        18 => game_slots: Table<[i32; UNIT_SLOTS]>,
        19 => game_blob: List<u8>,
        ..units: Units
    }
}
