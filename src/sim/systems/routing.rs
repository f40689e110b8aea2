//! Serving requests for routes, under a budget that depends on the state alone.

use crate::math::Rect;
use crate::nav::{LegEnd, Mover, Nav};
use crate::sim::World;
use crate::sim::state::{Leg, Routing, Slot};

/// Fewer than the pathfinder keeps fields for, so an admitted goal's field is at hand.
pub(in crate::sim) const MOST_ADMITTED: usize = 256;

struct Budget {
    legs: usize,
    /// Goals that have no flow field yet.
    new_goals: usize,
}

impl World {
    pub(in crate::sim) fn serve_routes(&mut self) {
        let units = self.unit_count();
        let mut budget = Budget { legs: 128 + units / 64, new_goals: 4 + units / 4096 };
        let askers = std::mem::take(&mut self.scratch.askers);
        let first = askers.partition_point(|&slot| slot < self.state.routing.cursor as Slot);
        let mut first_unserved = None;
        for &slot in askers[first..].iter().chain(&askers[..first]) {
            if self.state.units.route[slot].waiting != 0 && !self.serve(slot, &mut budget) {
                first_unserved.get_or_insert(slot);
            }
            if budget.legs == 0 {
                first_unserved.get_or_insert(slot + 1);
                break;
            }
        }
        self.state.routing.cursor = first_unserved.unwrap_or(0) as u32;
        self.scratch.askers = askers;
    }

    fn serve(&mut self, slot: Slot, budget: &mut Budget) -> bool {
        let (mover, from) = (self.profile(slot).mover, self.state.units.position[slot]);
        let route = &mut self.state.units.route[slot];
        let goal = route.goal();
        budget.legs -= 1;
        let leg = match self.nav.straight_leg(mover, from, goal) {
            Some(leg) => leg,
            None if self.state.routing.admit((mover, goal), self.state.tick, budget) => {
                self.nav.next_leg(mover, from, goal)
            }
            None => return false,
        };
        (route.to, route.waiting) = (leg.to, 0);
        route.leg = match leg.end {
            LegEnd::Onward => Leg::ONWARD,
            LegEnd::Goal => Leg::GOAL,
            LegEnd::Nearest => Leg::NEAREST,
        };
        true
    }

    /// Buildings and terrain block routes through here, since each field then needs repair.
    pub(super) fn change_ground(&mut self, change: impl FnOnce(&mut Nav)) {
        change(&mut self.nav);
        self.state.routing.admitted.clear();
    }
}

impl Routing {
    fn admit(&mut self, goal: (Mover, Rect), tick: u32, budget: &mut Budget) -> bool {
        let admitted = &mut self.admitted;
        match admitted.binary_search_by_key(&goal, |&(known, _)| known) {
            Ok(index) => admitted[index].1 = tick,
            Err(_) if budget.new_goals == 0 => return false,
            Err(index) => {
                budget.new_goals -= 1;
                admitted.insert(index, (goal, tick));
                if admitted.len() > MOST_ADMITTED {
                    let oldest = (0..admitted.len()).min_by_key(|&index| admitted[index].1);
                    admitted.remove(oldest.unwrap_or(0));
                }
            }
        }
        true
    }
}
