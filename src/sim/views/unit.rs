//! One living unit, as a renderer and an interface read it.

use super::{Viewer, fraction};
use crate::math::{Angle, Fx, Vec2};
use crate::owner::Owner;
use crate::rules::{AbilityId, EffectId, KindId, ResourceId, Stats};
use crate::sim::state::{Job, Phase, Slot, Stance, Verb};
use crate::sim::systems::work_of;
use crate::sim::{UnitId, World};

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

/// One living unit.
#[derive(Clone, Copy)]
pub(crate) struct Unit<'a> {
    pub(super) world: &'a World,
    pub(in crate::sim) slot: Slot,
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
        let of_ticks = |work: i32, ticks: u32| fraction(work, work_of(ticks));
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
