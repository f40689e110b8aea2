//! Whether an owner may have one more of a kind: prerequisites, limits, supply and the troop cap.

use smallvec::SmallVec;

use crate::owner::Owner;
use crate::rules::{KindId, Requirement};
use crate::sim::diplomacy::Side;
use crate::sim::orders::Verdict;
use crate::sim::state::Job;
use crate::sim::{Refusal, World};

impl World {
    /// A kind and all that it can grow into, by upgrades or by levels.
    fn family(&self, kind: KindId) -> SmallVec<[KindId; 16]> {
        let mut family = SmallVec::from_elem(kind, 1);
        let mut visited = 0;
        while let Some(kind) = family.get(visited).map(|&kind| self.rules.kind(kind)) {
            for heir in kind.upgrades_to.iter().copied().chain(kind.level_up.map(|(_, next)| next))
            {
                if !family.contains(&heir) {
                    family.push(heir);
                }
            }
            visited += 1;
        }
        family
    }

    /// Whether one more of this kind is within its limit, given the kind that it `replaces`.
    fn is_within_limit(&self, owner: Owner, id: KindId, replaces: Option<KindId>) -> bool {
        let Some(limit) = self.rules.kind(id).limit else { return true };
        let (family, units) = (self.family(id), &self.state.units);
        let count: u32 = family.iter().map(|&kind| self.census.of(owner).committed(kind)).sum();
        // One that is being upgraded is in that count as both kinds.
        let doubles = self.state.workshops.iter().filter(|(unit, workshop)| {
            units.owner[unit.slot()] == owner
                && family.contains(&units.kind[unit.slot()])
                && matches!(workshop.jobs.last(), Some(Job::Become(next)) if family.contains(next))
        });
        replaces.is_some_and(|kind| family.contains(&kind))
            || count - (doubles.count() as u32) < limit
    }

    pub(in crate::sim) fn check_requirements(
        &self,
        owner: Owner,
        requirements: &[Requirement],
    ) -> Verdict {
        let is_met = |requirement: &Requirement| match *requirement {
            Requirement::Kind(kind) => {
                self.family(kind).iter().any(|&kind| self.census.of(owner).finished(kind) > 0)
            }
            Requirement::Upgrade(upgrade) => {
                self.seat_of(owner).is_some_and(|seat| seat.level(upgrade) > 0)
            }
        };
        Refusal::MissingRequirement.unless(requirements.iter().all(is_met))
    }

    /// Whether the owner may have one of this kind now: one more, or in place of the kind that an
    /// upgrade `replaces`.
    pub(in crate::sim) fn check_purchase(
        &self,
        owner: Owner,
        id: KindId,
        replaces: Option<KindId>,
    ) -> Verdict {
        let kind = self.rules.kind(id);
        self.check_requirements(owner, &kind.requires)?;
        Refusal::LimitReached.unless(self.is_within_limit(owner, id, replaces))?;
        self.check_funds(owner, &kind.cost)?;
        let freed = replaces.map_or(0, |kind| self.rules.kind(kind).supply_used);
        Refusal::NoSupply.unless(kind.supply_used - freed <= self.spare_supply(owner))
    }

    fn spare_supply(&self, owner: Owner) -> i32 {
        let held = self.census.of(owner);
        (held.supply_given.min(self.rules.play.supply_cap) - held.supply_used()).max(0)
    }

    pub(in crate::sim) fn troop_cap(&self, side: Side) -> u32 {
        let seats = self.seats().iter().filter(|seat| seat.team == side).count();
        self.rules.play.troop_cap[seats.saturating_sub(1)]
    }

    /// Whether one more, made for free, is within each cap that its kind counts against. Only seats
    /// have limits and supply.
    pub(super) fn has_room_for(&self, owner: Owner, id: KindId) -> bool {
        let side = self.sides.of(owner);
        let is_troop = self.profiles[id.index()].is_troop;
        let fits_the_seat = || {
            self.is_within_limit(owner, id, None)
                && self.rules.kind(id).supply_used <= self.spare_supply(owner)
        };
        (!is_troop || self.census.troops(side) < self.troop_cap(side))
            && (owner.as_seat().is_none() || fits_the_seat())
    }
}
