//! Soldiers muster at a post, defend the perimeter, and go out in waves. Ships do the same.

use super::mind::{Mind, tiles};
use super::survey::{Sighting, might_near};
use super::talents::Role;
use crate::codec::{Decode, Encode, record};
use crate::math::{Fx, Vec2};
use crate::owner::Owner;
use crate::sim::state::{Slot, Verb};
use crate::sim::{Command, UnitId};

/// Units this near each other are in one fight.
const FIGHT: Fx = tiles(14);
/// An order for a point this near is as good as one for the point itself.
const SAME_PLACE: Fx = tiles(4);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode)]
enum Plan {
    #[default]
    Muster,
    Attack,
    Retreat,
}

/// An army or a fleet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Force {
    plan: Plan,
    /// When the plan began, or the attack last fought or gained ground.
    since: u32,
    /// Attacks so far.
    waves: u16,
    goal: Goal,
    /// Where the attack stood at that time.
    front: Vec2,
}
record!(Force { plan since waves goal front });

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub(super) struct Goal {
    pub at: Vec2,
    /// None if it is only a place to look at.
    pub target: UnitId,
}

/// Enemies inside the perimeter.
#[derive(Clone, Copy, Debug)]
pub(super) struct Threat {
    pub at: Vec2,
    pub might: i64,
    /// It is at the seat's own base, and stronger than the defenders there.
    pub is_dire: bool,
    /// Only ships, which soldiers may never reach.
    is_afloat: bool,
}

impl Mind<'_> {
    /// The worst one, on land if there is any; an ally's counts for half.
    pub fn find_threat(&mut self) -> Option<Threat> {
        let (survey, reach) = (self.survey, self.tuning.perimeter);
        if let Some(foe) =
            self.pick(&survey.foes).filter(|it| self.talent(it.kind).role == Role::Soldier)
        {
            let place = self.roll(self.brain.met.len());
            self.brain.met[place] = Some(foe.kind);
        }
        let at_ward = |&(ward, owner): &(Vec2, Owner)| {
            let intruders =
                survey.foes.iter().filter(|it| it.at.is_within(reach, ward) && self.is_hostile(it));
            let (is_afloat, at) = intruders
                .map(|it| (self.talent(it.kind).role == Role::Ship, it.at))
                .min_by_key(|&(is_afloat, at)| (is_afloat, (at - ward).length_squared()))?;
            let is_ours = self.world.is_seat_or_its_team(self.me, owner);
            let might = might_near(&survey.foes, at, FIGHT);
            let is_dire = is_ours && might > might_near(&survey.friends, ward, reach);
            let weight = (!is_afloat, if is_ours { might } else { might / 2 });
            Some((weight, Threat { at, might, is_dire, is_afloat }))
        };
        let seen = survey.wards.iter().filter_map(at_ward).max_by_key(|&(weight, _)| weight);
        // Something out of sight may be shooting.
        let alarm = self.seat.alarm.filter(|&(tick, _)| self.ticks_since(tick) < self.seconds(4));
        seen.map(|(_, threat)| threat).or(alarm.map(|(_, at)| Threat {
            at,
            might: 0,
            is_dire: false,
            is_afloat: false,
        }))
    }

    /// Monsters are left in peace until they go for somebody.
    fn is_hostile(&self, foe: &Sighting) -> bool {
        let is_roused = |slot: Slot| {
            self.units.fight[slot].target != UnitId::NONE || self.task(slot).verb == Verb::MARCH
        };
        foe.might > 0
            && (foe.owner != Owner::NEUTRAL || self.units.find(foe.id).is_some_and(is_roused))
    }

    /// Where soldiers wait: at the side of the base that faces the middle of the map.
    pub fn post(&self) -> Vec2 {
        let home = self.home();
        let out = (self.tuning.perimeter * 2 / 3).min(tiles(12));
        self.on_map(home + (self.world.map.area().centre() - home).with_length(out))
    }

    pub fn lead_forces(&mut self, threat: Option<Threat>) {
        let survey = self.survey;
        // With nothing else left to fight or work with, workers fight.
        let has_work =
            !survey.deposits.is_empty() || self.can_recruit() || !survey.soldiers.is_empty();
        let soldiers = if has_work { &survey.soldiers } else { &survey.militia };
        let on_land = threat.filter(|it| !it.is_afloat);
        self.brain.army = self.lead(self.brain.army, soldiers, self.post(), on_land);
        if let Some(&ship) = survey.ships.first() {
            let harbour = self.nearest_water(ship, self.home());
            let threat =
                threat.filter(|it| self.nearest_water(ship, it.at).is_within(tiles(8), it.at));
            self.brain.fleet = self.lead(self.brain.fleet, &survey.ships, harbour, threat);
        }
    }

    fn lead(
        &mut self,
        mut force: Force,
        members: &[Slot],
        post: Vec2,
        threat: Option<Threat>,
    ) -> Force {
        let (mut field, mut reserve) =
            (std::mem::take(&mut self.lists.field), std::mem::take(&mut self.lists.reserve));
        field.clear();
        reserve.clear();
        for &slot in members.iter().filter(|&&slot| self.can_be_called_away(slot)) {
            if self.is_in_field(&force, slot) { field.push(slot) } else { reserve.push(slot) }
        }
        self.review(&mut force, &mut field, &reserve, threat);
        if force.plan == Plan::Muster
            && threat.is_none()
            && self.is_ready(&force, &reserve)
            && let Some(goal) = self.choose_goal(reserve[0], post, false)
        {
            let waves = force.waves.saturating_add(1);
            force = Force { plan: Plan::Attack, since: self.tick, waves, goal, front: post };
        }
        let joins =
            force.plan == Plan::Attack && threat.is_none() && reserve.len() * 3 >= field.len();
        if joins {
            field.append(&mut reserve);
        }
        if force.plan != Plan::Attack {
            reserve.append(&mut field);
        }
        field.sort_unstable();
        reserve.sort_unstable();
        self.advance(&force, &field);
        match threat {
            _ if force.plan == Plan::Retreat => self.fall_back(&reserve, post),
            Some(threat) => self.send(&reserve, threat.at, Fx::ZERO),
            None => self.send(&reserve, post, room_for(reserve.len())),
        }
        (self.lists.field, self.lists.reserve) = (field, reserve);
        force
    }

    fn is_in_field(&self, force: &Force, slot: Slot) -> bool {
        let (task, at) = (self.task(slot), self.position(slot));
        force.plan == Plan::Attack
            && (matches!(task.verb, Verb::HOLD | Verb::ATTACK)
                || self.is_heading(slot, force.goal.at)
                || at.is_within(FIGHT, force.front)
                || at.is_within(FIGHT, force.goal.at))
    }

    fn is_ready(&self, force: &Force, soldiers: &[Slot]) -> bool {
        let tuning = self.tuning;
        let wanted = u64::from(tuning.attack_with)
            + u64::from(tuning.attack_growth) * u64::from(force.waves);
        let (used, _) = self.world.supply(self.number);
        let is_full = used > 0 && i64::from(used) * 10 >= i64::from(self.rules.play.supply_cap) * 9;
        let has_rested = force.waves == 0 || self.ticks_since(force.since) >= self.seconds(20);
        let is_impatient = self.ticks_since(force.since) >= tuning.patience;
        !soldiers.is_empty()
            && has_rested
            && (soldiers.len() as u64 >= wanted || is_full || is_impatient || !self.can_recruit())
    }

    /// Decides whether the plan still holds, and where an attack goes next.
    fn review(
        &self,
        force: &mut Force,
        field: &mut [Slot],
        reserve: &[Slot],
        threat: Option<Threat>,
    ) {
        let change = |force: &mut Force, plan| (force.plan, force.since) = (plan, self.tick);
        if force.plan == Plan::Retreat && self.ticks_since(force.since) >= self.seconds(8) {
            change(force, Plan::Muster);
        }
        if force.plan != Plan::Attack {
            return;
        }
        if field.is_empty() {
            return change(force, Plan::Muster);
        }
        // The soldier at the middle of the column stands for it.
        let from_goal =
            |&slot: &Slot| ((self.position(slot) - force.goal.at).length_squared(), slot);
        let leader = *field.select_nth_unstable_by_key(field.len() / 2, from_goal).1;
        let (here, home) = (self.position(leader), self.home());
        let (ours, theirs) = (
            might_near(&self.survey.friends, here, FIGHT),
            might_near(&self.survey.foes, here, FIGHT),
        );
        let nerve = i64::from(self.tuning.retreat_percent);
        if nerve > 0
            && theirs * 100 > ours * nerve
            && self.can_recruit()
            && !here.is_within(FIGHT * 2, home)
        {
            return change(force, Plan::Retreat);
        }
        let is_needed = |threat: Threat| {
            threat.is_dire
                && threat.might > self.might_of(reserve)
                && (threat.at.distance(here) < force.goal.at.distance(here)
                    || threat.might * 2 > self.might_of(field))
        };
        if threat.is_some_and(is_needed) {
            return change(force, Plan::Muster);
        }
        let is_fighting =
            field.iter().any(|&slot| self.is_fighting(slot) && self.units.fight[slot].swing > 0);
        if is_fighting || !here.is_within(SAME_PLACE, force.front) {
            (force.front, force.since) = (here, self.tick);
        }
        let is_stuck = self.ticks_since(force.since) >= self.seconds(20);
        if is_stuck || !self.still_stands(leader, force.goal) {
            match self.choose_goal(leader, here, is_stuck) {
                Some(goal) => (force.goal, force.since) = (goal, self.tick),
                None => change(force, Plan::Muster),
            }
        }
    }

    fn advance(&mut self, force: &Force, field: &[Slot]) {
        let (goal, front) = (force.goal.at, force.front);
        let is_calm = self.tuning.tactics && might_near(&self.survey.foes, front, FIGHT) == 0;
        // Those who have run ahead wait, unless the rest are not coming.
        let waits = is_calm && self.ticks_since(force.since) < self.seconds(6);
        let (lead, remaining) = (room_for(field.len()) + tiles(3), front.distance(goal));
        let is_ahead = |mind: &Self, slot: Slot| {
            let at = mind.position(slot);
            let lead = if mind.task(slot).verb == Verb::HOLD { lead / 2 } else { lead };
            waits
                && remaining > lead
                && at.is_within(remaining - lead, goal)
                && !mind.is_fighting(slot)
        };
        self.order_some(Command::Hold, field, |mind, slot| {
            is_ahead(mind, slot) && mind.task(slot).verb != Verb::HOLD
        });
        let has_arrived =
            |mind: &Self, slot| mind.is_idle(slot) && mind.position(slot).is_within(lead, goal);
        self.order_some(Command::AttackMove(goal), field, |mind, slot| {
            !is_ahead(mind, slot) && !has_arrived(mind, slot) && mind.is_free_to_go(slot, goal)
        });
        if force.goal.target != UnitId::NONE {
            self.order_some(Command::Attack(force.goal.target), field, |mind, slot| {
                has_arrived(mind, slot) && !mind.is_fighting(slot)
            });
        }
    }

    /// Sends those that are not there, on their way or fighting.
    fn send(&mut self, slots: &[Slot], to: Vec2, room: Fx) {
        self.order_some(Command::AttackMove(to), slots, |mind, slot| {
            !mind.position(slot).is_within(room + SAME_PLACE, to) && mind.is_free_to_go(slot, to)
        });
    }

    fn fall_back(&mut self, slots: &[Slot], post: Vec2) {
        self.order_some(Command::Move(post), slots, |mind, slot| {
            mind.task(slot).verb != Verb::MOVE && !mind.position(slot).is_within(FIGHT, post)
        });
    }

    fn is_free_to_go(&self, slot: Slot, to: Vec2) -> bool {
        let is_engaged = self.is_fighting(slot) || self.task(slot).verb == Verb::ATTACK;
        !is_engaged && !self.is_heading(slot, to)
    }

    fn is_heading(&self, slot: Slot, to: Vec2) -> bool {
        let task = self.task(slot);
        task.verb == Verb::ATTACK_MOVE && task.point.is_within(SAME_PLACE, to)
    }

    fn is_fighting(&self, slot: Slot) -> bool {
        self.units.fight[slot].target != UnitId::NONE
    }

    fn might_of(&self, slots: &[Slot]) -> i64 {
        slots.iter().map(|&slot| self.talent(self.units.kind[slot]).might).sum()
    }
}

/// The radius that so many units stand in.
fn room_for(count: usize) -> Fx {
    tiles(3 + count.isqrt() as i32 * 2 / 3)
}
