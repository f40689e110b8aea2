//! The units, in columns.

use bytemuck::{Pod, Zeroable};

use super::id::GENERATION_MASK;
use super::section::{Column, Section, sections};
use super::{Fight, Route, Slot, Source, Stance, Task, UnitId};
use crate::math::{Angle, Vec2};
use crate::owner::Owner;
use crate::rules::{KindId, MAX_ABILITIES};

sections! {
    /// A free row holds defaults in every column but its generation. A column's layout is for
    /// good, the length of an array too: what outgrows one takes another column.
    pub(in crate::sim) struct Units {
        /// Odd while the row holds a unit.
        100 => generation: Column<u16>,
        101 => kind: Column<KindId>,
        102 => owner: Column<Owner>,
        /// The seat whose upgrades it has and that its kills pay: for a team's troops, the sender.
        103 => patron: Column<Owner>,
        104 => position: Column<Vec2>,
        105 => facing: Column<Angle>,
        /// Zero or less from a fatal blow until the end of that tick.
        106 => health: Column<i32>,
        107 => mana: Column<i32>,
        108 => task: Column<Task>,
        109 => fight: Column<Fight>,
        110 => route: Column<Route>,
        111 => stance: Column<Stance>,
        /// The work left until a building is finished, in hundredths of a tick.
        112 => unbuilt: Column<i32>,
        113 => cargo: Column<Cargo>,
        114 => experience: Column<i32>,
        /// The tick at which it dies by itself; 0 for never.
        115 => expires: Column<u32>,
        /// The tick from which each of its kind's abilities can be cast.
        116 => ready: Column<[u32; MAX_ABILITIES]>,
        /// A spawner's work towards its next troops, in hundredths of a tick.
        117 => muster: Column<i32>,
        /// How far others pushed it in the last tick, in the bits of an `Fx`.
        118 => drift: Column<[i16; 2]>,
    }
}

/// What a gatherer or trader carries, or what is left in a deposit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(in crate::sim) struct Cargo {
    pub amount: i32,
    pub resource: u32,
}

impl Units {
    /// Rows, free ones included.
    pub fn rows(&self) -> usize {
        self.generation.len()
    }

    pub fn is_alive(&self, slot: Slot) -> bool {
        self.generation[slot] & 1 == 1
    }

    pub fn is_finished(&self, slot: Slot) -> bool {
        self.unbuilt[slot] == 0
    }

    /// In id order.
    pub fn living(&self) -> impl Iterator<Item = Slot> {
        (0..self.rows()).filter(|&slot| self.is_alive(slot))
    }

    pub fn id(&self, slot: Slot) -> UnitId {
        UnitId::new(slot, self.generation[slot])
    }

    pub fn find(&self, id: UnitId) -> Option<Slot> {
        let generation = id.generation();
        (generation & 1 == 1 && self.generation.get(id.slot()) == Some(&generation))
            .then(|| id.slot())
    }

    pub fn source(&self, slot: Slot) -> Source {
        let (kind, owner, patron) = (self.kind[slot], self.owner[slot], self.patron[slot]);
        Source { unit: self.id(slot), kind, owner, patron }
    }

    /// Brings a free row, or the one past the last, to life.
    pub fn occupy(&mut self, slot: Slot) {
        if slot == self.rows() {
            self.each_mut(&mut |_, column| column.set_rows(slot + 1));
        }
        self.generation[slot] += 1;
    }

    pub fn vacate(&mut self, slot: Slot) {
        let generation = self.generation[slot];
        self.each_mut(&mut |_, column: &mut dyn Section| column.clear_row(slot));
        self.generation[slot] = (generation + 1) & GENERATION_MASK;
    }
}
