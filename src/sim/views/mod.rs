//! What a renderer and an interface may read. Everything here takes `&World`, so looking can
//! never change a result.

mod unit;

use std::collections::BTreeSet;

pub(crate) use unit::{Activity, Unit};

use super::derived::reachable_kinds;
use super::state::{Memory, Slot};
use super::{UnitId, World};
use crate::math::{Fx, Tile, Vec2};
use crate::owner::Owner;
use crate::rules::{KindId, Stat};

/// Whose eyes a view uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Viewer {
    /// No fog.
    All,
    /// A team of this match.
    Team(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fog {
    Unexplored,
    Explored,
    Visible,
}

/// A projectile in flight. It is at `from` at tick `fired`, and at `to` at tick `lands`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ShotView {
    pub source: UnitId,
    pub source_kind: KindId,
    pub owner: Owner,
    pub target: UnitId,
    pub from: Vec2,
    pub to: Vec2,
    pub fired: u32,
    pub lands: u32,
}

fn fraction(part: i32, whole: i32) -> Fx {
    Fx::ratio(part, whole.max(1)).clamp(Fx::ZERO, Fx::ONE)
}

impl ShotView {
    /// The share of its flight that is behind it.
    pub fn flown_at(&self, tick: u32) -> Fx {
        let ticks_to = |tick: u32| tick.saturating_sub(self.fired) as i32;
        fraction(ticks_to(tick), ticks_to(self.lands))
    }
}

impl World {
    pub(crate) fn unit(&self, id: UnitId) -> Option<Unit<'_>> {
        self.state.units.find(id).map(|slot| Unit { world: self, slot })
    }

    /// The units in sight, in id order: the rows of every bulk view.
    pub(crate) fn units(&self, viewer: Viewer) -> impl Iterator<Item = Unit<'_>> {
        let all = self.state.units.living().map(|slot| Unit { world: self, slot });
        all.filter(move |unit| unit.is_seen_by(viewer))
    }

    /// The units in sight that reach within `radius` of a point, in id order.
    pub(crate) fn units_within(&self, viewer: Viewer, centre: Vec2, radius: Fx) -> Vec<Unit<'_>> {
        let mut slots = Vec::new();
        self.find_within(centre, radius, &mut slots);
        let found = slots.into_iter().map(|slot| Unit { world: self, slot });
        found.filter(|unit| unit.is_seen_by(viewer)).collect()
    }

    /// The unit in sight under a point, give or take `slack`; one that moves wins over a building.
    pub(crate) fn pick(&self, viewer: Viewer, point: Vec2, slack: Fx) -> Option<Unit<'_>> {
        self.units_within(viewer, point, slack).into_iter().min_by_key(|unit| {
            (self.kind_of(unit.slot).is_building(), (unit.position() - point).length_squared())
        })
    }

    /// The units in sight whose centres lie in the box between two corners, in id order.
    pub(crate) fn pick_box(&self, viewer: Viewer, one: Vec2, other: Vec2) -> Vec<Unit<'_>> {
        let between =
            |value: Fx, one: Fx, other: Fx| (one.min(other)..=one.max(other)).contains(&value);
        let inside = |at: Vec2| between(at.x, one.x, other.x) && between(at.y, one.y, other.y);
        self.units(viewer).filter(|unit| inside(unit.position())).collect()
    }

    pub(crate) fn shots(&self, viewer: Viewer) -> impl Iterator<Item = ShotView> {
        let views = self.state.shots.iter().map(|shot| ShotView {
            source: shot.source.unit,
            source_kind: shot.source.kind,
            owner: shot.source.owner,
            target: shot.target,
            from: shot.from,
            to: self.landing_point(shot),
            fired: shot.fired,
            lands: shot.lands,
        });
        views.filter(move |shot| {
            let part = shot.flown_at(self.state.tick);
            self.fog(viewer, (shot.from + (shot.to - shot.from) * part).tile()) == Fog::Visible
        })
    }

    /// Other sides' buildings that are now under fog, as they were last seen.
    pub(crate) fn last_seen_buildings(&self, viewer: Viewer) -> impl Iterator<Item = &Memory> {
        let team = match viewer {
            Viewer::All => None,
            Viewer::Team(team) => Some(team),
        };
        team.into_iter().flat_map(move |team| {
            self.memories_of(team).iter().filter(move |memory| self.is_under_fog(team, memory))
        })
    }

    pub(crate) fn fog(&self, viewer: Viewer, tile: Tile) -> Fog {
        match viewer {
            Viewer::All => Fog::Visible,
            Viewer::Team(team) => self.fog_at(team, tile),
        }
    }

    /// Supply in use, counting what is queued, and supply available.
    pub(crate) fn supply(&self, seat: u8) -> (i32, i32) {
        let held = self.census.of(Owner::seat(seat));
        (held.supply_used(), held.supply_given.min(self.rules.play.supply_cap))
    }

    /// Every kind that can appear in this match, unless a rule step spawns others.
    pub(crate) fn possible_kinds(&self) -> BTreeSet<KindId> {
        let present = self.units(Viewer::All).map(Unit::kind);
        reachable_kinds(&self.rules, &self.map, self.seats(), present)
    }

    pub(super) fn stat(&self, slot: Slot, stat: Stat) -> i32 {
        self.sheets.of(slot).stats[stat]
    }
}
