//! What each kind of task asks of a unit in one tick.

use super::travel::Progress;
use super::{Actor, Deeds, Intent};
use crate::math::{Angle, Fx, Rect, Vec2};
use crate::rules::{AbilityId, Aim, Stat};
use crate::sim::derived::Profile;
use crate::sim::state::{Phase, Route, Slot, Verb};
use crate::sim::systems::work_of;

/// From a worker's edge to what it works on.
const WORK_RANGE: Fx = Fx::ratio(1, 4);
/// Wider, because a ship cannot always come alongside its dock.
const TRADE_RANGE: Fx = Fx::from_int(2);
/// How near a lane's point a marcher must come before it makes for the next.
const LANE_SLACK: Fx = Fx::from_int(3);
/// A cast starts once the caster faces this near its aim.
const CASTING_ARC: i32 = Angle::of_turn(1, 16).0 as i32;

impl Actor<'_> {
    #[inline]
    pub(super) fn follow_task(&mut self, spare_swing: i32) -> Intent {
        match self.task.verb {
            Verb::IDLE => self.guard_post(spare_swing),
            Verb::HOLD => self.skirmish(spare_swing, false).unwrap_or(Intent::Brace),
            Verb::ATTACK_MOVE | Verb::PATROL | Verb::MARCH => {
                self.skirmish(spare_swing, true).unwrap_or_else(|| self.move_on())
            }
            Verb::MOVE => self.move_on(),
            Verb::ATTACK => self.hunt(spare_swing),
            Verb::GATHER => self.gather(),
            Verb::BUILD => self.go_to_site(),
            Verb::REPAIR => self.work_on_target(WORK_RANGE),
            Verb::TRADE => self.work_on_target(TRADE_RANGE),
            Verb::CAST => self.go_to_cast(),
            _ => self.done(),
        }
    }

    /// Fights what comes near, never further from its post than its leash, and walks back.
    #[inline]
    fn guard_post(&mut self, spare_swing: i32) -> Intent {
        let (post, leash, phase) = (self.task.point, self.profile.leash, self.task.phase);
        let tether = if phase == Phase::BACK { leash / 2 } else { leash };
        if phase != Phase::START && !self.position.is_within(tether, post) {
            self.fight.break_off(self.profile.wind_up);
        } else if let Some(intent) = self.skirmish(spare_swing, leash > Fx::ZERO) {
            if let Intent::Walk(_) = intent {
                self.task.point = if phase == Phase::START { self.position } else { post };
                self.task.phase = Phase::AWAY;
            }
            return intent;
        }
        if phase == Phase::START {
            return Intent::Rest;
        }
        self.task.phase = Phase::BACK;
        match self.go_to(post, self.profile.radius * 4) {
            Progress::Going(intent) => intent,
            Progress::There | Progress::Stuck => self.done(),
        }
    }

    #[inline]
    fn move_on(&mut self) -> Intent {
        if self.task.verb == Verb::MARCH && self.has_passed_lane_point() {
            return self.next_lane_point();
        }
        let spread = if self.task.verb == Verb::MARCH { LANE_SLACK } else { self.task.spread() };
        match (self.go_to(self.task.point, spread), self.task.verb) {
            (Progress::Going(intent), _) => intent,
            (_, Verb::MARCH) => self.next_lane_point(),
            (_, Verb::PATROL) => {
                std::mem::swap(&mut self.task.point, &mut self.task.second_point);
                *self.route = Route::default();
                Intent::Rest
            }
            _ => self.done(),
        }
    }

    /// A fight may have carried it beyond the point, and it should not turn back for that.
    fn has_passed_lane_point(&self) -> bool {
        let (point, next) = (self.task.point, self.task.second_point);
        let nearer = (next - self.position).length_squared() < (next - point).length_squared();
        point != next
            && (self.position.is_within(LANE_SLACK, point)
                || (nearer && self.position.is_within(LANE_SLACK * 4, point)))
    }

    fn next_lane_point(&mut self) -> Intent {
        let (lane, phase, index) = (self.task.detail, self.task.phase, self.task.work);
        match self.world.march(lane, phase, index.saturating_add(1)) {
            Some(task) => {
                (*self.task, *self.route) = (task, Route::default());
                Intent::Walk(task.point)
            }
            None => self.done(),
        }
    }

    /// Walks up to the task's target and asks for [`Deeds::WORK`] there, or when it is gone.
    fn work_on_target(&mut self, range: Fx) -> Intent {
        let Some(target) = self.world.state.units.find(self.task.target) else {
            return self.go_and_look().unwrap_or_else(|| {
                self.deeds |= Deeds::WORK;
                Intent::Rest
            });
        };
        let (point, in_reach) = self.measure(target, range);
        if !in_reach {
            return self.approach(target).unwrap_or_else(|| self.done());
        }
        self.turn_towards(point);
        self.deeds |= Deeds::WORK;
        Intent::Brace
    }

    fn gather(&mut self) -> Intent {
        let Some(gathering) = &self.world.kind_of(self.slot).gathering else {
            return self.done();
        };
        let intent = self.work_on_target(WORK_RANGE);
        if let (Intent::Brace, Phase::START) = (intent, self.task.phase) {
            self.task.work = self.task.work.saturating_add(self.stats[Stat::WorkRate]);
            if self.task.work < work_of(gathering.ticks) {
                self.deeds.remove(Deeds::WORK);
            }
        }
        intent
    }

    fn go_to_site(&mut self) -> Intent {
        let building = &self.world.profiles[usize::from(self.task.detail)];
        if self.is_beside(building, self.task.point) {
            self.deeds |= Deeds::WORK;
            return Intent::Rest;
        }
        self.walk_up_to(building, self.task.point).unwrap_or_else(|| self.done())
    }

    fn go_to_cast(&mut self) -> Intent {
        let ability = &self.world.rules.abilities[usize::from(self.task.detail)];
        let range = ability.range.unwrap_or(Fx::MAX);
        let aim = match ability.aim {
            Aim::Caster => self.position,
            Aim::Point if self.position.is_within(range + self.profile.radius, self.task.point) => {
                self.task.point
            }
            Aim::Point => {
                let goal = Rect::around(self.task.point.tile(), 1);
                return self.head_for(self.task.point, goal).unwrap_or_else(|| self.done());
            }
            Aim::Unit { .. } => {
                let Some(target) = self.target_in_sight() else { return self.done() };
                let (point, in_range) = self.measure(target, range);
                if !in_range {
                    return self.approach(target).unwrap_or_else(|| self.done());
                }
                point
            }
        };
        if self.turn_towards(aim) > CASTING_ARC {
            return Intent::Brace;
        }
        (self.fight.spell, self.fight.spell_target) = (self.task.detail + 1, self.task.target);
        self.channel(AbilityId(self.task.detail))
    }

    /// One tick of a cast's wind-up.
    pub(super) fn channel(&mut self, ability: AbilityId) -> Intent {
        let units = &self.world.state.units;
        if let Some(target) = units.find(self.fight.spell_target) {
            self.turn_towards(units.position[target]);
        }
        let wind_up = self.world.rules.abilities[ability.index()].wind_up.min(u16::MAX.into());
        if u32::from(self.fight.channelled) < wind_up {
            self.fight.channelled += 1;
        } else {
            self.deeds |= Deeds::CAST;
        }
        Intent::Brace
    }

    pub(super) fn target_in_sight(&self) -> Option<Slot> {
        self.world.in_sight(self.side, self.task.target)
    }

    /// Walks to where its side last saw the task's target, or ends the task if there is no way.
    /// `None` if there is no more to find out.
    pub(super) fn go_and_look(&mut self) -> Option<Intent> {
        let memory = self.world.remembered(self.side, self.task.target)?;
        let building = &self.world.profiles[memory.kind.index()];
        if self.is_beside(building, memory.position) {
            return None;
        }
        Some(self.walk_up_to(building, memory.position).unwrap_or_else(|| self.done()))
    }

    fn is_beside(&self, building: &Profile, at: Vec2) -> bool {
        let (point, _) = building.outline(at, self.position);
        point.is_within(self.profile.arm_towards(building) + WORK_RANGE, self.position)
    }
}
