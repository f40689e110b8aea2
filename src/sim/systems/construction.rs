//! Putting a building up, mending it and calling it off.

use super::{Birth, share_of, work_of};
use crate::rules::{KindId, Stat};
use crate::sim::state::{Route, Slot, Task, Verb};
use crate::sim::{EventKind, Refusal, World};

/// The tenths of its health that a building gains as it goes up; it starts with the rest.
pub(super) const TENTHS_BUILT: i32 = 9;

impl World {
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
