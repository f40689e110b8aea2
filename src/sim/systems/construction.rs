//! Where a building may stand, and putting it up, mending it and calling it off.

use std::collections::BTreeSet;

use super::{Birth, share_of, work_of};
use crate::map::{Domain, Terrain};
use crate::math::{Fx, Rect, Tile};
use crate::nav::Mover;
use crate::owner::Owner;
use crate::rules::{Kind, KindId, Stat};
use crate::sim::state::{Route, Slot, Task, Verb};
use crate::sim::{EventKind, Refusal, World};

/// The tenths of its health that a building gains as it goes up; it starts with the rest.
pub(super) const TENTHS_BUILT: i32 = 9;

impl World {
    pub(in crate::sim) fn territory(&self, owner: Owner) -> impl Iterator<Item = Rect> + Clone {
        let holds = move |holder: Owner| {
            holder != Owner::NEUTRAL
                && (self.is_seat_or_its_team(owner, holder)
                    || self.is_seat_or_its_team(holder, owner))
        };
        self.map.regions.iter().filter(move |region| holds(region.owner)).map(|region| region.area)
    }

    pub(super) fn is_in_territory(&self, owner: Owner, tile: Tile) -> bool {
        self.territory(owner).any(|area| area.contains(tile))
    }

    /// Goes by what the owner knows, so that a build ghost tells nothing through fog.
    pub(in crate::sim) fn check_site(
        &self,
        owner: Owner,
        id: KindId,
        tile: Tile,
    ) -> Result<(), Refusal> {
        let kind = self.rules.kind(id);
        let (site, placement) = (Rect::around(tile, kind.footprint), kind.placement);
        Refusal::OffMap.unless(self.map.area().covers(site))?;
        Refusal::OutsideTerritory.unless(
            !placement.in_territory || site.tiles().all(|tile| self.is_in_territory(owner, tile)),
        )?;
        Refusal::SiteBlocked
            .unless(self.is_ground_fit(kind, site) && !self.seems_occupied(owner, site))?;
        let is_wet = |tile| self.terrain_at(tile).carries(Domain::Water);
        Refusal::NeedsShore.unless(!placement.on_shore || site.grown(1).tiles().any(is_wet))?;
        Refusal::BlocksLane.unless(!placement.keeps_lanes_open || !self.cuts_a_lane(site))
    }

    pub(in crate::sim) fn is_ground_fit(&self, kind: &Kind, site: Rect) -> bool {
        let wanted = if kind.domain == Domain::Water { Terrain::Water } else { Terrain::Ground };
        site.tiles().all(|tile| self.terrain_at(tile) == wanted)
    }

    /// Whether a building would close a lane to a walker, or to any troop or wave that is wider or
    /// swims.
    fn cuts_a_lane(&self, site: Rect) -> bool {
        let waves = self.map.waves.iter().filter_map(|wave| self.rules.kind_named(&wave.kind));
        let troops = self.profiles.iter().filter(|profile| profile.is_troop);
        let marchers = waves.map(|kind| &self.profiles[kind.index()]).chain(troops);
        let movers: BTreeSet<Mover> =
            marchers.map(|profile| profile.mover).chain([Mover::WALKER]).collect();
        let lanes = || self.map.lanes.iter().map(|lane| &lane.points);
        movers.into_iter().filter(|mover| mover.domain != Domain::Air).any(|mover| {
            // A site with an open way all round it and no lane point under it can cut nothing.
            let closed = site.grown(i32::from(mover.clearance) - 1);
            let is_islet = closed.grown(1).tiles().all(|tile| self.nav.is_open(mover, tile))
                && !lanes().flatten().any(|&point| closed.contains(point));
            let cuts = |pair: &[Tile]| self.nav.would_cut(mover, site, pair[0], pair[1]);
            !is_islet && lanes().flat_map(|points| points.windows(2)).any(cuts)
        })
    }

    /// Buildings block a site, and so do enemies on the ground; friends step aside.
    fn seems_occupied(&self, owner: Owner, site: Rect) -> bool {
        let (side, units) = (self.sides.of(owner), &self.state.units);
        let mut occupied = self
            .memories_of(side)
            .iter()
            .any(|memory| site.overlaps(self.profiles[memory.kind.index()].site(memory.position)));
        self.visit_within(site.centre(), Fx::from_int(site.width()), |slot| {
            let profile = self.profile(slot);
            let is_in_the_way = profile.mover.domain != Domain::Air
                && profile.is_solid
                && self.side_of(slot) != side;
            occupied |= (profile.is_building() || is_in_the_way)
                && site.overlaps(profile.site(units.position[slot]))
                && self.sees(side, slot);
        });
        occupied
    }

    /// The builder has reached its site. It pays only now, so one that never arrives costs nothing.
    pub(super) fn break_ground(&mut self, builder: Slot) {
        let (task, maker) = (self.state.units.task[builder], self.state.units.source(builder));
        let id = KindId(task.detail);
        let birth = Birth { maker, unfinished: true, ..Birth::new(id, maker.owner, task.point) };
        let allowed = self
            .check_build(builder, id)
            .and_then(|()| self.check_site(maker.owner, id, task.point.tile()));
        let building =
            match allowed.and_then(|()| self.spawn(birth).map_err(|_| Refusal::SiteBlocked)) {
                Ok(building) => building,
                Err(refusal) => return self.give_up(builder, refusal),
            };
        let (price, builds_itself) =
            (self.rules.kind(id).cost, self.rules.kind(id).placement.builds_itself);
        self.charge(maker.owner, &price);
        if builds_itself {
            self.finish_task(builder);
        } else {
            let units = &mut self.state.units;
            (units.task[builder], units.route[builder]) =
                (Task::on(Verb::REPAIR, units.id(building)), Route::default());
        }
    }

    /// One tick of a worker's time at a building.
    pub(super) fn repair(&mut self, worker: Slot) {
        let units = &self.state.units;
        let is_allied = |&building: &Slot| self.allied(units.owner[worker], units.owner[building]);
        let Some(building) = self.standing(units.task[worker].target).filter(is_allied) else {
            return self.finish_task(worker);
        };
        if !units.is_finished(building) {
            self.raise_walls(building, worker);
        } else if self.kind_of(worker).repairs
            && units.health[building] < self.stat(building, Stat::MaxHealth)
        {
            self.mend_for_pay(building, worker);
        } else {
            self.finish_task(worker);
        }
    }

    pub(super) fn raise_walls(&mut self, building: Slot, worker: Slot) {
        let before = self.state.units.unbuilt[building];
        let after = (before - self.stat(worker, Stat::WorkRate)).max(0);
        let gained = share_of(self.stat(building, Stat::MaxHealth), TENTHS_BUILT, 10);
        let missing = |unbuilt| share_of(gained, unbuilt, work_of(self.kind_of(building).ticks));
        self.mend(building, missing(before) - missing(after));
        self.recount(building, |world| world.state.units.unbuilt[building] = after);
        if after == 0 {
            self.raise(
                self.event_about(EventKind::Built, building)
                    .with_other(self.state.units.source(worker)),
            );
        }
    }

    /// Mends as fast as the building went up, a second's worth at a time, from the worker's bank.
    fn mend_for_pay(&mut self, building: Slot, worker: Slot) {
        let second = self.rules.ticks_per_second();
        let work =
            self.state.units.task[worker].work.saturating_add(self.stat(worker, Stat::WorkRate));
        self.state.units.task[worker].work = work % work_of(second);
        if work < work_of(second) {
            return;
        }
        let (kind, units, full) =
            (self.kind_of(building), &self.state.units, self.stat(building, Stat::MaxHealth));
        let seconds = work / work_of(second);
        let amount = share_of(full, second as i32 * seconds, kind.ticks as i32).max(1);
        let (health, payer) = (units.health[building], units.patron[worker]);
        // By what the whole health so far is worth, so that no rounding adds up.
        let worth = |cost, health| {
            share_of(share_of(cost, self.rules.play.repair_percent, 100), health, full)
        };
        let price = kind
            .cost
            .map(|cost| worth(cost, health.saturating_add(amount).min(full)) - worth(cost, health));
        match self.check_funds(payer, &price) {
            Ok(()) => {
                self.charge(payer, &price);
                self.heal(building, amount, self.state.units.source(worker));
            }
            Err(refusal) => self.give_up(worker, refusal),
        }
    }

    /// Calls off an unfinished building.
    pub(in crate::sim) fn abandon(&mut self, building: Slot) {
        let price = self.kind_of(building).cost;
        self.refund(self.state.units.owner[building], &price);
        self.dismiss(building);
        self.settle();
    }
}
