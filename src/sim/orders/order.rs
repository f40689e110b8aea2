//! An order and its bytes.

use crate::codec::{self, Decode, Encode, record};
use crate::error::{Result, ensure};
use crate::math::{Fx, Vec2};
use crate::rules::{AbilityId, KindId, ResourceId, UpgradeId};
use crate::sim::UnitId;

/// The most bytes that one order may take.
const MAX_ORDER_BYTES: usize = 64 << 10;
/// Points lie on a grid of 32nds of a tile.
const GRID_SHIFT: i32 = 11;

/// A command for some units.
///
/// Units that have died or cannot do it are passed over. One that the seat may not command gets
/// the whole order refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Order {
    pub(crate) command: Command,
    /// In id order, each once.
    pub(crate) units: Vec<UnitId>,
    pub(crate) queued: bool,
}
record!(Order { command units queued });

/// What an [`Order`] asks for. New commands go at the end: replays store their position.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
#[non_exhaustive]
pub enum Command {
    /// Go there, ignoring enemies.
    Move(Vec2),
    /// Go there, fighting whatever is on the way.
    AttackMove(Vec2),
    /// Attack an enemy in sight, or a building seen before.
    Attack(UnitId),
    /// Drop every task.
    Stop,
    /// Stand still, fighting only what is in range.
    Hold,
    /// Go back and forth between here and there, fighting.
    Patrol(Vec2),
    /// Carry this deposit's resource to the nearest depot, again and again.
    Gather(UnitId),
    /// One of the units goes there, pays and puts the building up.
    Build(KindId, Vec2),
    /// Mend an allied building, or help to finish it.
    Repair(UnitId),
    /// The least busy of the units adds this kind to its queue.
    Train(KindId),
    /// The least busy of the units researches the next level of this.
    Research(UpgradeId),
    /// One of the units becomes this kind, keeping its id.
    Upgrade(KindId),
    /// Call off an unfinished building, or the job at this place in a queue (`None`: the last).
    Cancel(Option<u8>),
    /// Send what the units train to this point, or to gather from this deposit if there is one.
    Rally(Vec2, UnitId),
    /// One of the units casts this at the point or on the unit, whichever the ability needs.
    Cast(AbilityId, Vec2, UnitId),
    /// Trade between this market and the owner's own.
    Trade(UnitId),
    /// Give this seat, a teammate, an amount of a resource. Needs no units.
    Give(u8, ResourceId, i32),
    /// Means nothing to Instep: the game's rule step reads the code, point, unit and bytes.
    Custom(u32, Vec2, UnitId, Vec<u8>),
}

impl Command {
    fn with_coordinates(mut self, change: impl Fn(i32) -> i32) -> Self {
        if let Self::Move(point)
        | Self::AttackMove(point)
        | Self::Patrol(point)
        | Self::Build(_, point)
        | Self::Rally(point, _)
        | Self::Cast(_, point, _)
        | Self::Custom(_, point, ..) = &mut self
        {
            let [x, y] = [point.x, point.y].map(|part| Fx::from_bits(change(part.to_bits())));
            *point = Vec2::new(x, y);
        }
        self
    }
}

/// An order as it travels and as replays keep it, with its point in steps of the grid.
struct Packed {
    command: Command,
    queued: bool,
    /// Each is the step from the slot before and a generation: two bytes, as a rule.
    units: Vec<(u32, u16)>,
}
record!(Packed { command queued units });

impl Order {
    /// An order that replaces whatever the units are doing. Its point is rounded down to a 32nd of
    /// a tile, which halves the bytes that it takes.
    pub fn new(command: Command, units: impl IntoIterator<Item = UnitId>) -> Self {
        let mut units: Vec<UnitId> = units.into_iter().collect();
        units.sort_unstable();
        units.dedup();
        let command = command.with_coordinates(|bits| bits >> GRID_SHIFT << GRID_SHIFT);
        Self { command, units, queued: false }
    }

    /// The same order, to be carried out after the units' other tasks.
    #[must_use]
    pub fn queued(self) -> Self {
        Self { queued: true, ..self }
    }

    pub(crate) fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut previous = 0;
        let pack = |unit: &UnitId| {
            let step = unit.slot() - std::mem::replace(&mut previous, unit.slot());
            (step as u32, unit.generation())
        };
        let bytes = codec::encode(&Packed {
            command: self.command.clone().with_coordinates(|bits| bits >> GRID_SHIFT),
            queued: self.queued,
            units: self.units.iter().map(pack).collect(),
        });
        check_size(bytes.len())?;
        Ok(bytes)
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self> {
        check_size(bytes.len())?;
        let Packed { command, queued, units } = codec::decode::<_, { 8 * MAX_ORDER_BYTES }>(bytes)?;
        let command = command.with_coordinates(|steps| steps.saturating_mul(1 << GRID_SHIFT));
        let mut slot = 0u32;
        let unpack = |(step, generation)| {
            slot = slot.wrapping_add(step);
            UnitId::new(slot as usize, generation)
        };
        Ok(Self { queued, ..Self::new(command, units.into_iter().map(unpack)) })
    }
}

fn check_size(bytes: usize) -> Result<()> {
    ensure!(
        bytes <= MAX_ORDER_BYTES,
        LimitExceeded,
        "the order takes {bytes} bytes; the limit is {MAX_ORDER_BYTES}"
    );
    Ok(())
}
