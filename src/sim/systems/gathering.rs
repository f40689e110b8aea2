//! The two ends of a gatherer's or a trader's round.

use super::{percent_of, share_of};
use crate::map::Domain;
use crate::math::Fx;
use crate::rules::ResourceId;
use crate::sim::state::{Cargo, Memory, Phase, Route, Slot, Task, Verb};
use crate::sim::{Refusal, World};

/// How far from a spent deposit its gatherers look for another.
const NEXT_DEPOSIT_REACH: Fx = Fx::from_int(14);
/// The distance for which the rules give a trip's pay.
const TRADE_UNIT: Fx = Fx::from_int(10);

impl World {
    pub(in crate::sim) fn gather_task(&self, deposit: &Memory) -> Task {
        let Memory { id, kind, position: point, .. } = *deposit;
        let detail = self.rules.kind(kind).deposit.map_or(0, |(resource, _)| resource.0);
        Task { other: id, point, detail, ..Task::on(Verb::GATHER, id) }
    }

    /// The gatherer has filled a load or reached its depot, or what it made for is gone.
    pub(super) fn gather(&mut self, slot: Slot) {
        let task = self.state.units.task[slot];
        let reached = self.standing(task.target);
        match (task.phase, reached) {
            (Phase::START, Some(deposit)) => self.take_load(slot, deposit),
            // It has come right up to the site, which higher ground may hide even so.
            (Phase::START, None) => self.forget(self.side_of(slot), task.target),
            (_, reached) => {
                if reached.is_some_and(|depot| self.takes_cargo(depot, slot)) {
                    self.unload(slot);
                }
            }
        }
        let units = &self.state.units;
        if units.cargo[slot].amount > 0 && (reached.is_some() || task.phase == Phase::BACK) {
            match self.nearest_landmark(units.position[slot], |depot| self.takes_cargo(depot, slot))
            {
                Some(depot) => self.turn_round(
                    slot,
                    Task { phase: Phase::BACK, target: units.id(depot), work: 0, ..task },
                ),
                None => self.finish_task(slot),
            }
        } else {
            match self.next_deposit(slot, &task).filter(|_| !self.is_wanted_elsewhere(slot)) {
                Some(deposit) => self.turn_round(slot, self.gather_task(&deposit)),
                None => self.finish_task(slot),
            }
        }
    }

    /// A queued order follows the load in hand, since a round never ends by itself.
    fn is_wanted_elsewhere(&self, slot: Slot) -> bool {
        self.state.agendas.get(&self.state.units.id(slot)).is_some_and(|tasks| !tasks.is_empty())
    }

    fn turn_round(&mut self, slot: Slot, task: Task) {
        (self.state.units.task[slot], self.state.units.route[slot]) = (task, Route::default());
    }

    fn take_load(&mut self, slot: Slot, deposit: Slot) {
        let load = self.kind_of(slot).gathering.as_ref().map_or(0, |gathering| gathering.load);
        let cargo = &mut self.state.units.cargo;
        let held =
            if cargo[slot].resource == cargo[deposit].resource { cargo[slot].amount } else { 0 };
        let taken = (load - held).min(cargo[deposit].amount).max(0);
        cargo[deposit].amount -= taken;
        cargo[slot] = Cargo { amount: held + taken, resource: cargo[deposit].resource };
        if cargo[deposit].amount == 0 && self.kind_of(deposit).deposit.is_some() {
            self.dismiss(deposit);
        }
    }

    fn unload(&mut self, slot: Slot) {
        let Cargo { amount, resource } = std::mem::take(&mut self.state.units.cargo[slot]);
        let patron = self.state.units.patron[slot];
        self.earn(patron, ResourceId(resource as u16), amount, Some(slot));
    }

    fn takes_cargo(&self, depot: Slot, gatherer: Slot) -> bool {
        let units = &self.state.units;
        self.is_seat_or_its_team(units.owner[gatherer], units.owner[depot])
            && self
                .kind_of(depot)
                .depot
                .contains(&ResourceId(units.cargo[gatherer].resource as u16))
    }

    /// The task's own deposit or, when that is known to be spent, the nearest like it.
    fn next_deposit(&self, slot: Slot, task: &Task) -> Option<Memory> {
        let side = self.side_of(slot);
        let suits = |deposit: &Memory| {
            let resource = self.rules.kind(deposit.kind).deposit.map(|(resource, _)| resource);
            resource == Some(ResourceId(task.detail))
                && deposit.position.is_within(NEXT_DEPOSIT_REACH, task.point)
                && self.check_gather(slot, deposit.id).is_ok()
        };
        self.last_known(side, task.other).filter(suits).or_else(|| {
            let seen = self.nearest_landmark(task.point, |deposit| {
                suits(&self.memory_of(deposit)) && self.sees(side, deposit)
            });
            let seen = seen.map(|deposit| self.memory_of(deposit));
            let remembered = self.memories_of(side).iter().copied().filter(suits);
            let remembered = remembered.filter(|memory| self.is_under_fog(side, memory));
            remembered
                .chain(seen)
                .min_by_key(|it| ((it.position - task.point).length_squared(), it.id))
        })
    }

    /// Ships trade only at markets that stand at or on the water.
    pub(in crate::sim) fn serves_trader(&self, market: Slot, trader: Slot) -> bool {
        let (kind, units) = (self.kind_of(market), &self.state.units);
        let is_port = kind.placement.on_shore || kind.domain == Domain::Water;
        kind.market
            && units.is_finished(market)
            && self.allied(units.owner[market], units.owner[trader])
            && (is_port || self.kind_of(trader).domain != Domain::Water)
    }

    /// The trader's own market that is nearest to it, other than the far one.
    pub(in crate::sim) fn home_market(&self, trader: Slot, far: Slot) -> Option<Slot> {
        let units = &self.state.units;
        self.nearest_landmark(units.position[trader], |market| {
            market != far
                && units.owner[market] == units.owner[trader]
                && self.serves_trader(market, trader)
        })
    }

    /// The trader has reached a market, or found it gone. It loads at the far one, by the distance
    /// home, and is paid on reaching home.
    pub(super) fn trade(&mut self, slot: Slot) {
        let (units, task) = (&self.state.units, self.state.units.task[slot]);
        let serving = |unit| self.standing(unit).filter(|&market| self.serves_trader(market, slot));
        let (Some(here), Some((resource, rate))) = (serving(task.target), self.kind_of(slot).trade)
        else {
            return self.give_up(slot, Refusal::WrongTarget);
        };
        if task.phase == Phase::BACK {
            let next = serving(task.other)
                .map(|_| Task { other: task.target, ..Task::on(Verb::TRADE, task.other) });
            self.unload(slot);
            return match next {
                _ if self.is_wanted_elsewhere(slot) => self.finish_task(slot),
                Some(task) => self.turn_round(slot, task),
                None => self.give_up(slot, Refusal::WrongTarget),
            };
        }
        let Some(home) = serving(task.other).or_else(|| self.home_market(slot, here)) else {
            return self.give_up(slot, Refusal::NoHomeMarket);
        };
        let distance = units.position[home].distance(units.position[here]);
        let percent = if units.owner[here] == units.owner[slot] {
            100
        } else {
            self.rules.play.ally_trade_percent
        };
        let amount = percent_of(share_of(rate, distance.to_bits(), TRADE_UNIT.to_bits()), percent);
        let back = Task {
            phase: Phase::BACK,
            other: task.target,
            ..Task::on(Verb::TRADE, units.id(home))
        };
        self.state.units.cargo[slot] = Cargo { amount, resource: resource.0.into() };
        self.turn_round(slot, back);
    }
}
