//! Following a route, leg by leg, and knowing when to stop.

use super::{Actor, Deeds, Intent};
use crate::math::{Fx, Rect, Vec2};
use crate::nav::Mover;
use crate::sim::derived::Profile;
use crate::sim::state::{Leg, Route, Slot};

/// A unit tests straight lines up to this long itself; longer ones wait for the route budget.
const OWN_LINE: Fx = Fx::from_int(20);
/// Near a corner the crowd carries a unit to where a better leg starts, so it asks more often.
const NEAR_CORNER: Fx = Fx::from_int(4);
const CORNER_PERIOD: u32 = 8;
/// Ticks between checks that a leg is still the best, since ways open and close.
const LEG_PERIOD: u32 = 128;
/// A target that has moved no further than this many tiles is not worth a new route.
const GOAL_SLACK: i32 = 3;
const ON_THE_SPOT: Fx = Fx::ratio(1, 32);
/// As near as walls and other units may let it come to the end of a leg.
const CLOSE_ENOUGH: Fx = Fx::ratio(3, 4);
/// After this many ticks of pressing against a crowd, anywhere within the group's spread will do.
const PATIENCE: i32 = 32;

pub(super) enum Progress {
    Going(Intent),
    There,
    /// It can get no nearer.
    Stuck,
}

impl Actor<'_> {
    /// Makes for a point along with a group that will fill a disc of radius `spread`.
    #[inline]
    pub(super) fn go_to(&mut self, point: Vec2, spread: Fx) -> Progress {
        if !self.can_walk() {
            return Progress::Going(Intent::Rest);
        }
        let aim = self.follow_route(point, Rect::around(point.tile(), 1));
        let crowded = i32::from(self.route.crowded);
        let near_enough = ON_THE_SPOT + (spread + Fx::ONE) * crowded / PATIENCE;
        let end = if self.route.leg == Leg::ONWARD { point } else { aim };
        if self.route.crowded == u8::MAX {
            Progress::Stuck
        } else if self.route.leg != Leg::NONE && self.position.is_within(near_enough, end) {
            Progress::There
        } else {
            Progress::Going(Intent::Walk(aim))
        }
    }

    /// Walks towards another unit; `None` if it can get no nearer.
    pub(super) fn approach(&mut self, other: Slot) -> Option<Intent> {
        self.walk_up_to(self.world.profile(other), self.world.state.units.position[other])
    }

    /// Walks towards a unit, a building or a site for one.
    pub(super) fn walk_up_to(&mut self, other: &Profile, at: Vec2) -> Option<Intent> {
        let point = other.outline(at, self.position).0;
        let intent = self.head_for(point, other.site(at))?;
        // The leg may lead to another side of a building, with a neighbour before the nearest.
        let leaves_the_leg = other.is_building()
            && self.route.leg == Leg::GOAL
            && matches!(intent, Intent::Walk(aim) if aim == point)
            && self.position.tile() != self.route.to.tile();
        let is_barred = leaves_the_leg && !self.is_open_up_to(point);
        Some(if is_barred { Intent::Walk(self.route.to) } else { intent })
    }

    /// Whether no wall stands before a point that is itself on the edge of one.
    fn is_open_up_to(&self, edge: Vec2) -> bool {
        let short = edge + (self.position - edge).with_length(ON_THE_SPOT);
        self.world.nav.is_line_open(
            Mover { clearance: 1, ..self.profile.mover },
            self.position,
            short,
        )
    }

    /// Walks towards `point`, which is the nearest part of whatever covers `goal`.
    pub(super) fn head_for(&mut self, point: Vec2, goal: Rect) -> Option<Intent> {
        if !self.can_walk() {
            return (!self.profile.is_building()).then_some(Intent::Rest);
        }
        let aim = self.follow_route(point, goal);
        let last_steps = Fx::from_int(i32::from(self.profile.mover.clearance) + 1);
        match self.route.leg {
            Leg::GOAL if self.position.is_within(last_steps, point) => Some(Intent::Walk(point)),
            Leg::NEAREST
                if self.position.is_within(CLOSE_ENOUGH, aim) || self.route.crowded == u8::MAX =>
            {
                None
            }
            _ => Some(Intent::Walk(aim)),
        }
    }

    /// Where to walk now. Until it has a leg it sets off in a straight line.
    #[inline]
    fn follow_route(&mut self, point: Vec2, goal: Rect) -> Vec2 {
        let known = self.route.goal();
        if known != goal
            && !(self.route.leg == Leg::ONWARD && known.grown(GOAL_SLACK).contains(goal.min))
        {
            *self.route = Route::towards(goal);
        }
        let is_stale = match self.route.leg {
            Leg::NONE => true,
            Leg::ONWARD if self.position.is_within(NEAR_CORNER, self.route.to) => {
                self.is_turn(CORNER_PERIOD) || self.position.is_within(CLOSE_ENOUGH, self.route.to)
            }
            _ => self.is_turn(LEG_PERIOD),
        };
        if is_stale && self.route.waiting == 0 {
            self.ask_the_way(point, goal);
        }
        if self.route.waiting != 0 {
            self.deeds |= Deeds::ASK_THE_WAY;
        }
        match self.route.leg {
            Leg::NONE => point,
            Leg::GOAL if goal.contains(self.route.to.tile()) => point,
            _ => self.route.to,
        }
    }

    fn ask_the_way(&mut self, point: Vec2, goal: Rect) {
        match self.straight_way(point, goal) {
            Some(to) => {
                *self.route = Route {
                    to,
                    leg: Leg::GOAL,
                    crowded: self.route.crowded,
                    ..Route::towards(goal)
                }
            }
            None => self.route.waiting = 1,
        }
    }

    /// The end of a short straight walk to `point` or, if a building is there, to its side.
    fn straight_way(&self, point: Vec2, goal: Rect) -> Option<Vec2> {
        let (nav, mover) = (&self.world.nav, self.profile.mover);
        let to = if nav.is_blocked(goal.min) && !nav.is_open(mover, goal.min) {
            goal.grown(mover.clearance.into()).nearest_to(self.position.tile()).centre()
        } else if goal.contains(point.tile()) {
            point
        } else {
            goal.centre()
        };
        (self.position.is_within(OWN_LINE, to) && nav.is_line_open(mover, self.position, to))
            .then_some(to)
    }

    /// Whether nothing but units stands between it and the other.
    pub(super) fn can_charge(&self, other: Slot) -> bool {
        let at = self.world.state.units.position[other];
        self.straight_way(at, self.world.profile(other).site(at)).is_some()
    }
}
