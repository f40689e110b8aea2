//! Closing in on a target and swinging at it.

use super::{Actor, Deeds, Intent};
use crate::math::{Angle, Fx, Vec2};
use crate::rules::Stat;
use crate::sim::UnitId;
use crate::sim::state::{Route, Slot};

/// Ticks between a unit's looks for a better target.
const LOOK_PERIOD: u32 = 8;
/// How far out of range a target may slip once a swing has begun.
const FOLLOW_THROUGH: Fx = Fx::ONE;
/// A swing starts once the unit faces this near its target.
const STRIKING_ARC: i32 = Angle::of_turn(1, 16).0 as i32;

impl Actor<'_> {
    /// Lets the weapon recover, and returns how much of this tick is left for a new swing.
    #[inline]
    pub(super) fn cool_down(&mut self) -> i32 {
        let rate = self.stats[Stat::AttackRate];
        if self.fight.swing <= self.profile.wind_up {
            return rate;
        }
        let over = self.fight.swing.saturating_add(rate) - self.profile.cooldown;
        self.fight.swing = if over > 0 { 0 } else { self.fight.swing + rate };
        over.min(rate).max(0)
    }

    #[inline]
    fn is_winding_up(&self) -> bool {
        (1..=self.profile.wind_up).contains(&self.fight.swing)
    }

    /// Fights an enemy of its own choice, if there is one.
    #[inline]
    pub(super) fn skirmish(&mut self, spare_swing: i32, may_chase: bool) -> Option<Intent> {
        let (units, has_looked) = (&self.world.state.units, self.is_turn(LOOK_PERIOD));
        if !self.profile.is_armed() || (self.fight.target == UnitId::NONE && !has_looked) {
            return None;
        }
        let may_chase = may_chase && self.can_walk();
        let mut target = units.find(self.fight.target);
        if target.is_none() || (has_looked && !self.is_winding_up()) {
            target = self.reconsider(target, may_chase);
            let id = target.map_or(UnitId::NONE, |slot| units.id(slot));
            if id != self.fight.target {
                self.fight.break_off(self.profile.wind_up);
                self.fight.target = id;
            }
        }
        let point = match self.swing_at(target?, spare_swing) {
            Ok(intent) => return Some(intent),
            Err(point) => point,
        };
        if !may_chase {
            self.fight.target = UnitId::NONE;
            return None;
        }
        // The leg that it leaves will be no use after the fight.
        *self.route = Route::default();
        Some(Intent::Walk(point))
    }

    /// Fights the task's target and no other.
    pub(super) fn hunt(&mut self, spare_swing: i32) -> Intent {
        let Some(target) = self.target_in_sight() else {
            self.fight.break_off(self.profile.wind_up);
            return self.go_and_look().unwrap_or_else(|| self.done());
        };
        if !self.may_hit(target) {
            return self.done();
        }
        self.fight.target = self.task.target;
        self.swing_at(target, spare_swing)
            .unwrap_or_else(|_| self.approach(target).unwrap_or_else(|| self.done()))
    }

    /// One tick of attacking, or else the point of the target that is out of range.
    #[inline]
    fn swing_at(&mut self, target: Slot, spare_swing: i32) -> Result<Intent, Vec2> {
        let is_winding_up = self.is_winding_up();
        let slack = if is_winding_up { FOLLOW_THROUGH } else { Fx::ZERO };
        let (point, in_range) = self.measure(target, self.distance(Stat::Range) + slack);
        if !in_range {
            self.fight.swing = if is_winding_up { 0 } else { self.fight.swing };
            return Err(point);
        }
        let is_facing = self.turn_towards(point) <= STRIKING_ARC;
        if is_winding_up
            || (self.fight.swing == 0 && is_facing && self.world.sees(self.side, target))
        {
            self.fight.swing += spare_swing;
            if self.fight.swing > self.profile.wind_up {
                self.deeds |= Deeds::STRIKE;
            }
        }
        Ok(Intent::Brace)
    }
}
