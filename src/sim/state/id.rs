//! Unit ids.

use std::fmt;

use bytemuck::{Pod, Zeroable};

use crate::codec::{Decode, Encode};

/// The most units that a world holds at once.
pub(crate) const MAX_UNITS: usize = 1 << (32 - GENERATION_BITS);

const GENERATION_BITS: u32 = 14;
pub(super) const GENERATION_MASK: u16 = (1 << GENERATION_BITS) - 1;

/// A unit's row in every column.
pub(crate) type Slot = usize;

/// Names one unit for as long as it lives, and no other until its row has been used 8,192 times.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Encode, Decode, Pod, Zeroable)]
#[repr(transparent)]
#[expect(clippy::exhaustive_structs, reason = "it is the number in the header")]
pub struct UnitId(pub u32);

impl UnitId {
    /// No unit.
    pub const NONE: Self = Self(0);

    /// The slot takes the high bits, so that id order is slot order.
    pub(in crate::sim) fn new(slot: Slot, generation: u16) -> Self {
        Self((slot as u32) << GENERATION_BITS | u32::from(generation & GENERATION_MASK))
    }

    pub(in crate::sim) fn slot(self) -> Slot {
        (self.0 >> GENERATION_BITS) as Slot
    }

    pub(in crate::sim) fn generation(self) -> u16 {
        self.0 as u16 & GENERATION_MASK
    }
}

impl fmt::Debug for UnitId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
