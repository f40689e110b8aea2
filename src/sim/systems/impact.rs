//! Impacts: the one building block of spells, weapon riders, deaths and timers.

use super::{Birth, Blow, percent_of};
use crate::math::Vec2;
use crate::owner::Owner;
use crate::rules::{Action, Affects, Belongs, Filter, Impact, KindId, Reach, Stat};
use crate::sim::state::{Slot, Source};
use crate::sim::{UnitId, World};

impl World {
    #[inline]
    pub(super) fn unleash(&mut self, impacts: &[Impact], source: Source, at: Vec2, target: UnitId) {
        for impact in impacts {
            if impact.chance >= 100 || self.dice.chance(impact.chance) {
                self.unleash_one(impact, source, at, target);
            }
        }
    }

    fn unleash_one(&mut self, impact: &Impact, source: Source, at: Vec2, target: UnitId) {
        let mut touched = self.scratch.borrow_list();
        let units = &self.state.units;
        let is_for_units =
            |action: &Action| !matches!(action, Action::Spawn { .. } | Action::Grant(_));
        match impact.reach {
            _ if !impact.actions.iter().any(is_for_units) => {}
            Reach::Target => touched.extend(units.find(target)),
            Reach::Source => touched.extend(units.find(source.unit)),
            Reach::Radius(radius) => self.find_within(at, radius, &mut touched),
            Reach::Territory => {
                touched.extend(units.living().filter(|&slot| {
                    self.is_in_territory(source.owner, units.position[slot].tile())
                }))
            }
            Reach::Everywhere => touched.extend(units.living()),
        }
        touched.retain(|&slot| self.is_touched(slot, source.owner, impact.affects, impact.filter));
        for action in &impact.actions {
            match *action {
                Action::Spawn { kind, count, belongs } => {
                    self.summon(kind, count, belongs, source, at)
                }
                Action::Grant(amounts) => self.earn_all(source.owner, &amounts, None),
                _ => touched.iter().for_each(|&slot| self.touch(slot, action, source)),
            }
        }
        self.scratch.return_list(touched);
    }

    /// Whether an impact, an aura or a spell of `actor` can pick this unit.
    pub(in crate::sim) fn is_touched(
        &self,
        slot: Slot,
        actor: Owner,
        affects: Affects,
        filter: Filter,
    ) -> bool {
        let (kind, owner) = (self.kind_of(slot), self.state.units.owner[slot]);
        self.affects(affects, actor, owner)
            && filter.admits(kind.tags)
            && !(kind.invulnerable && self.hostile(actor, owner))
    }

    fn touch(&mut self, slot: Slot, action: &Action, source: Source) {
        let full_health = self.stat(slot, Stat::MaxHealth);
        let points = |amount: i32, percent| amount.saturating_add(percent_of(full_health, percent));
        match *action {
            _ if self.state.units.health[slot] <= 0 => {}
            Action::Damage { amount, percent, damage_type } => {
                let blow = Blow::exact(source, points(amount, percent));
                self.harm(slot, self.against_armour(slot, blow, damage_type));
            }
            Action::Heal { amount, percent } => self.heal(slot, points(amount, percent), source),
            Action::Apply(effect) => self.apply_effect(slot, effect, source),
            Action::Become(kind) => drop(self.change_kind(slot, kind)),
            Action::Spawn { .. } | Action::Grant(_) => {}
        }
    }

    /// Any that find no room are not made.
    fn summon(&mut self, kind: KindId, count: u32, belongs: Belongs, maker: Source, at: Vec2) {
        let owner = match belongs {
            Belongs::Owner => maker.owner,
            Belongs::Team => self.team_of(maker.owner),
            Belongs::Neutral => Owner::NEUTRAL,
        };
        let patron = if belongs == Belongs::Neutral { owner } else { maker.patron };
        let birth = Birth { patron, maker, ..Birth::new(kind, owner, at) };
        for index in 0..count {
            let birth = birth.among_others(index, &self.rules);
            let Some(slot) = self.spawn_if_room(birth) else { return };
            if owner.as_team().is_some() {
                self.send_down_a_lane(slot);
            }
        }
    }
}
