//! Abilities: when one may be cast, what a cast costs, and casting unasked.

use std::sync::Arc;

use super::share_of;
use crate::math::{Fx, Vec2};
use crate::rules::{Ability, AbilityId, Affects, Aim, Filter, Stat};
use crate::sim::orders::Verdict;
use crate::sim::state::{Slot, Task, Verb};
use crate::sim::{Event, EventKind, Refusal, UnitId, World};

/// How far a unit looks for a hurt ally when its spell reaches the whole map.
const HEALERS_REACH: Fx = Fx::from_int(16);

impl World {
    /// All that a cast needs but a target.
    pub(in crate::sim) fn check_readiness(&self, slot: Slot, id: AbilityId) -> Verdict {
        let (ability, units) = (&self.rules.abilities[id.index()], &self.state.units);
        let place = self.place_of_ability(slot, id).ok_or(Refusal::Unable)?;
        let patron = units.patron[slot];
        self.check_requirements(patron, &ability.requires)?;
        let casts = self.seat_of(patron).and_then(|seat| seat.casts.get(&id)).copied().unwrap_or(0);
        Refusal::LimitReached.unless(ability.uses.is_none_or(|uses| casts < uses))?;
        Refusal::CoolingDown.unless(units.ready[slot][place] <= self.state.tick)?;
        Refusal::NoMana.unless(units.mana[slot] >= ability.mana)?;
        self.check_funds(patron, &ability.cost)
    }

    fn place_of_ability(&self, slot: Slot, id: AbilityId) -> Option<usize> {
        self.kind_of(slot).abilities.iter().position(|&known| known == id)
    }

    pub(in crate::sim) fn cast_task(&self, id: AbilityId, point: Vec2, target: UnitId) -> Task {
        let task = Task { detail: id.0, ..Task::new(Verb::CAST) };
        match self.rules.abilities[id.index()].aim {
            Aim::Caster => task,
            Aim::Point => Task { point, ..task },
            Aim::Unit { .. } => Task { target, ..task },
        }
    }

    /// The end of a cast's wind-up. Nothing is paid until now, so a broken cast costs nothing.
    pub(super) fn cast(&mut self, slot: Slot) {
        let (task, fight) = (self.state.units.task[slot], &mut self.state.units.fight[slot]);
        let Some(id) = fight.ability() else { return };
        let target = std::mem::take(&mut fight.spell_target);
        (fight.spell, fight.channelled) = (0, 0);
        let is_ordered = task.verb == Verb::CAST;
        match self.check_cast(slot, id, target) {
            Ok(()) => self.release(slot, id, is_ordered.then_some(task.point), target),
            Err(refusal) if is_ordered => {
                self.refuse(self.state.units.owner[slot], Some(slot), refusal)
            }
            Err(_) => {}
        }
        if is_ordered {
            self.finish_task(slot);
        }
    }

    fn release(&mut self, slot: Slot, id: AbilityId, point: Option<Vec2>, target: UnitId) {
        let rules = Arc::clone(&self.rules);
        let (ability, units) = (&rules.abilities[id.index()], &self.state.units);
        let (source, aimed_at) = (units.source(slot), units.find(target));
        let aimed_at = if ability.aim == Aim::Caster { Some(slot) } else { aimed_at };
        let Some(at) = aimed_at.map(|other| units.position[other]).or(point) else { return };
        let other = aimed_at
            .filter(|_| ability.aim != Aim::Point)
            .map(|other| units.source(other))
            .unwrap_or_default();
        let event = self.event_about(EventKind::Cast, slot).with_other(other).with(id.0, 0);
        self.raise(Event {
            at,
            seen_by: event.seen_by | self.teams_seeing_tile(at.tile()),
            ..event
        });

        let place = self.place_of_ability(slot, id).unwrap_or(0);
        self.state.units.ready[slot][place] = self.state.tick.saturating_add(ability.cooldown);
        self.state.units.mana[slot] -= ability.mana;
        self.charge(source.patron, &ability.cost);
        if let Some(seat) = self.seat_mut(source.patron).filter(|_| ability.uses.is_some()) {
            *seat.casts.entry(id).or_default() += 1;
        }
        self.unleash(&ability.impacts, source, at, other.unit);
    }

    /// Starts the first automatic ability that is ready and has something to be cast at.
    pub(super) fn cast_unasked(&mut self, slot: Slot) {
        let units = &self.state.units;
        let is_free = matches!(
            units.task[slot].verb,
            Verb::IDLE | Verb::HOLD | Verb::ATTACK | Verb::ATTACK_MOVE | Verb::PATROL | Verb::MARCH
        );
        if !is_free || units.fight[slot].spell != 0 || self.sheets.of(slot).stunned {
            return;
        }
        let choice = self.kind_of(slot).abilities.iter().find_map(|&id| {
            let ability = &self.rules.abilities[id.index()];
            (ability.automatic && self.check_readiness(slot, id).is_ok()).then_some(id)?;
            Some((id, self.unasked_target(slot, id, ability)?))
        });
        if let Some((id, target)) = choice {
            let units = &mut self.state.units;
            (units.fight[slot].spell, units.fight[slot].spell_target) =
                (id.0 + 1, units.id(target));
        }
    }

    /// The most hurt ally for a friendly spell. For any other, the weapon's target or, without a
    /// weapon, the nearest enemy.
    fn unasked_target(&self, slot: Slot, id: AbilityId, ability: &Ability) -> Option<Slot> {
        let units = &self.state.units;
        let at = units.position[slot];
        let is_allowed = |other: Slot| self.check_cast(slot, id, units.id(other)).is_ok();
        if let Aim::Unit { affects: Affects::Allies | Affects::Own, .. } = ability.aim {
            return self.least_within(at, ability.range.unwrap_or(HEALERS_REACH), |other| {
                let share = share_of(units.health[other], 1000, self.stat(other, Stat::MaxHealth));
                (share < 1000 && is_allowed(other)).then_some(share)
            });
        }
        if !self.profile(slot).is_armed() {
            let sight = Fx::from_bits(self.stat(slot, Stat::Sight));
            let is_foe = |other: Slot| {
                self.is_touched(other, units.owner[slot], Affects::Enemies, Filter::default())
                    && self.sees(self.side_of(slot), other)
            };
            return self.least_within(at, ability.range.unwrap_or(sight).min(sight), |other| {
                (is_foe(other) && is_allowed(other))
                    .then(|| (units.position[other] - at).length_squared())
            });
        }
        let weapon_range = Fx::from_bits(self.stat(slot, Stat::Range)) + Fx::ONE;
        let range = if ability.aim == Aim::Caster {
            weapon_range
        } else {
            ability.range.unwrap_or(Fx::MAX)
        };
        let target = units.find(units.fight[slot].target)?;
        (self.measure(self.profile(slot), at, target, range).1 && is_allowed(target))
            .then_some(target)
    }
}
