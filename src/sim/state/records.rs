//! The entries of the state's lists and tables.

use bytemuck::{Pod, Zeroable};

use super::{SeatChange, UnitId};
use crate::codec::{Decode, Encode, record};
use crate::math::{Rect, Vec2};
use crate::nav::Mover;
use crate::owner::Owner;
use crate::rules::{EffectId, KindId, Modifier, UpgradeId};
use crate::sim::Order;

/// How many numbers the game's own code can keep with each unit.
pub(crate) const UNIT_SLOTS: usize = 8;

/// Something from outside that the next tick deals with.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub(in crate::sim) enum Input {
    Order(u8, Order),
    /// Bytes from this seat that are no order.
    Rubbish(u8),
    Seat(u8, SeatChange),
}

/// Who did something. It outlives the unit, since a shot may land after its archer has died.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(in crate::sim) struct Source {
    pub unit: UnitId,
    pub kind: KindId,
    pub owner: Owner,
    pub patron: Owner,
}

/// A projectile. Only its landing matters to the state; views draw the flight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(in crate::sim) struct Shot {
    pub source: Source,
    pub target: UnitId,
    pub from: Vec2,
    /// Where the target stood when it was fired.
    pub aim: Vec2,
    pub fired: u32,
    pub lands: u32,
    pub damage: i32,
    pub critical: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(in crate::sim) struct ActiveEffect {
    pub unit: UnitId,
    pub effect: EffectId,
    pub stacks: u16,
    /// The tick at whose end it is gone.
    pub until: u32,
    pub source: Source,
}

/// A modifier that the rule step put on one unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::sim) struct Tweak {
    pub modifier: Modifier,
    /// The tick at whose end it is gone.
    pub until: u32,
}
record!(Tweak { modifier until });

/// A unit's production queue.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(in crate::sim) struct Workshop {
    /// All paid for.
    pub jobs: Vec<Job>,
    /// On the first job, in hundredths of a tick.
    pub work: i32,
    pub rally: Option<Rally>,
}
record!(Workshop { jobs work rally });

#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub(crate) enum Job {
    Train(KindId),
    /// With the level that it leads to.
    Research(UpgradeId, u8),
    Become(KindId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::sim) struct Rally {
    pub point: Vec2,
    pub deposit: UnitId,
}
record!(Rally { point deposit });

/// A unit as a team last saw it. Only other sides' buildings are kept so.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Memory {
    pub id: UnitId,
    pub kind: KindId,
    pub owner: Owner,
    pub position: Vec2,
    pub health: i32,
}
record!(Memory { id kind owner position health });

/// What the route budget has to remember, so that it never depends on a cache.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(in crate::sim) struct Routing {
    /// The slot at which the next tick starts serving requests.
    pub cursor: u32,
    /// Goals whose flow fields are paid for, in order, with the tick of their last use.
    pub admitted: Vec<((Mover, Rect), u32)>,
}
record!(Routing { cursor admitted });

impl Source {
    /// No unit, only an owner: a timer, or the rule step.
    pub fn of(owner: Owner) -> Self {
        Self { owner, patron: owner, ..Self::default() }
    }
}
