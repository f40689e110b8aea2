//! What a renderer and an interface may read. Everything here takes `&World`, so looking can
//! never change a result.

use std::collections::BTreeSet;

use super::state::{Job, Memory, Phase, Slot, Stance, Verb};
use super::{UnitId, World};
use crate::math::{Angle, Fx, Tile, Vec2};
use crate::owner::Owner;
use crate::rules::{AbilityId, EffectId, KindId, ResourceId, Stat, Stats};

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

/// What to animate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Activity {
    Idle,
    Walking,
    /// Progress runs through the weapon's whole cycle; the blow lands at its wind-up.
    Attacking,
    Casting,
    Gathering,
    /// Walking with a load.
    Carrying,
    /// Building or repairing.
    Working,
    UnderConstruction,
    /// Training, researching, upgrading or mustering troops.
    Producing,
    Stunned,
}

/// A unit at the last two ticks, to interpolate between.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pose {
    pub previous_position: Vec2,
    pub position: Vec2,
    pub previous_facing: Angle,
    pub facing: Angle,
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

/// One living unit.
#[derive(Clone, Copy)]
pub(crate) struct Unit<'a> {
    world: &'a World,
    pub(super) slot: Slot,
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

impl<'a> Unit<'a> {
    pub fn id(self) -> UnitId {
        self.world.state.units.id(self.slot)
    }

    #[inline]
    pub fn kind(self) -> KindId {
        self.world.state.units.kind[self.slot]
    }

    #[inline]
    pub fn owner(self) -> Owner {
        self.world.state.units.owner[self.slot]
    }

    /// The seat that sent it, for a team's troops; otherwise its owner.
    pub fn patron(self) -> Owner {
        self.world.state.units.patron[self.slot]
    }

    #[inline]
    pub fn position(self) -> Vec2 {
        self.world.state.units.position[self.slot]
    }

    #[inline]
    pub fn pose(self) -> Pose {
        Pose {
            previous_position: self.world.previous_positions[self.slot],
            position: self.position(),
            previous_facing: self.world.previous_facings[self.slot],
            facing: self.world.state.units.facing[self.slot],
        }
    }

    pub fn health(self) -> i32 {
        self.world.state.units.health[self.slot]
    }

    pub fn mana(self) -> i32 {
        self.world.state.units.mana[self.slot]
    }

    pub fn experience(self) -> i32 {
        self.world.state.units.experience[self.slot]
    }

    /// With every upgrade and effect applied.
    pub fn stats(self) -> &'a Stats {
        &self.world.sheets.of(self.slot).stats
    }

    pub fn is_finished(self) -> bool {
        self.world.state.units.is_finished(self.slot)
    }

    /// It has no task, though it may be defending its post.
    pub fn is_idle(self) -> bool {
        self.world.state.units.task[self.slot].verb == Verb::IDLE
    }

    /// What it carries or, for a deposit, what is left.
    pub fn cargo(self) -> Option<(ResourceId, i32)> {
        let cargo = self.world.state.units.cargo[self.slot];
        (cargo.amount > 0).then_some((ResourceId(cargo.resource as u16), cargo.amount))
    }

    /// What it is casting on, fighting or working on; none if nothing.
    pub fn target(self) -> UnitId {
        let units = &self.world.state.units;
        let fight = units.fight[self.slot];
        let targets = [fight.spell_target, fight.target, units.task[self.slot].target];
        let side = self.world.side_of(self.slot);
        let is_there = |&target: &UnitId| {
            units.find(target).is_some() || self.world.remembered(side, target).is_some()
        };
        targets.into_iter().find(is_there).unwrap_or_default()
    }

    /// Its production queue.
    pub fn jobs(self) -> &'a [Job] {
        self.world.jobs(self.id())
    }

    pub fn rally_point(self) -> Option<Vec2> {
        Some(self.world.state.workshops.get(&self.id())?.rally?.point)
    }

    /// Its abilities, each with the ticks until it has cooled down.
    pub fn cooldowns(self) -> impl Iterator<Item = (AbilityId, u32)> {
        let state = &self.world.state;
        let left = state.units.ready[self.slot].map(|ready| ready.saturating_sub(state.tick));
        self.world.kind_of(self.slot).abilities.iter().copied().zip(left)
    }

    /// The effects on it, each with its stacks and its ticks left, if it ends.
    pub fn effects(self) -> impl Iterator<Item = (EffectId, u16, Option<u32>)> {
        let tick = self.world.state.tick;
        self.world.effects_on(self.id()).iter().map(move |active| {
            let left = (active.until != u32::MAX).then(|| active.until.saturating_sub(tick));
            (active.effect, active.stacks, left)
        })
    }

    /// What it is doing, and how far along that is, from 0 to 1.
    pub fn activity(self) -> (Activity, Fx) {
        let (world, slot) = (self.world, self.slot);
        let (units, kind) = (&world.state.units, world.kind_of(slot));
        let (task, fight, stance) = (&units.task[slot], &units.fight[slot], units.stance[slot]);
        let of_ticks = |work: i32, ticks: u32| fraction(work, super::systems::work_of(ticks));
        if !self.is_finished() {
            (Activity::UnderConstruction, Fx::ONE - of_ticks(units.unbuilt[slot], kind.ticks))
        } else if world.sheets.of(slot).stunned {
            (Activity::Stunned, Fx::ZERO)
        } else if let Some(ability) = fight.ability() {
            let wind_up = world.rules.abilities[ability.index()].wind_up;
            (Activity::Casting, of_ticks(i32::from(fight.channelled) * 100, wind_up))
        } else if stance == Stance::WALKING {
            (Activity::Walking, Fx::ZERO)
        } else if fight.swing > 0 || fight.target != UnitId::NONE {
            (Activity::Attacking, fraction(fight.swing, world.profile(slot).cooldown))
        } else if let (Verb::GATHER, Phase::START, 1.., Some(gathering)) =
            (task.verb, task.phase, task.work, &kind.gathering)
        {
            (Activity::Gathering, of_ticks(task.work, gathering.ticks))
        } else if stance == Stance::HAULING {
            (if self.cargo().is_some() { Activity::Carrying } else { Activity::Walking }, Fx::ZERO)
        } else if task.verb == Verb::REPAIR {
            (Activity::Working, Fx::ZERO)
        } else if let Some(&job) = self.jobs().first() {
            (
                Activity::Producing,
                of_ticks(world.state.workshops[&self.id()].work, world.job_ticks(job)),
            )
        } else if let Some(spawner) = &kind.spawner {
            (Activity::Producing, of_ticks(units.muster[slot], spawner.every))
        } else {
            (Activity::Idle, Fx::ZERO)
        }
    }

    #[inline]
    pub fn is_seen_by(self, viewer: Viewer) -> bool {
        match viewer {
            Viewer::All => true,
            Viewer::Team(team) => self.world.sees(team, self.slot),
        }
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
        (held.supply_used, held.supply_given.min(self.rules.play.supply_cap))
    }

    /// Every kind that can appear in this match, unless a rule step spawns others.
    pub(crate) fn possible_kinds(&self) -> BTreeSet<KindId> {
        let present = self.units(Viewer::All).map(Unit::kind);
        super::derived::reachable_kinds(&self.rules, &self.map, self.seats(), present)
    }

    pub(super) fn stat(&self, slot: Slot, stat: Stat) -> i32 {
        self.sheets.of(slot).stats[stat]
    }
}
