//! Queuing what players send, and turning orders into the units' tasks.

use super::{Command, Order, Refusal, Verdict};
use crate::error::Result;
use crate::math::{Fx, Rect};
use crate::owner::Owner;
use crate::sim::state::{Input, Job, Rally, SeatChange, Slot, Task, Verb};
use crate::sim::{Event, EventKind, World};

impl World {
    /// Checks an order and queues it for the next tick, which checks it again.
    pub fn submit(&mut self, seat: u8, order: Order) -> Result<()> {
        order.to_bytes()?;
        self.check(seat, &order)?;
        self.state.inbox.push(Input::Order(seat, order));
        Ok(())
    }

    /// Queues an order from a sealed turn. Whatever is wrong with it becomes an event.
    pub(crate) fn submit_sealed(&mut self, seat: u8, bytes: &[u8]) {
        let order = Order::from_bytes(bytes);
        self.state
            .inbox
            .push(order.map_or(Input::Rubbish(seat), |order| Input::Order(seat, order)));
    }

    /// Takes effect in the next tick, in its place among the orders.
    pub(crate) fn change_seat(&mut self, seat: u8, change: SeatChange) {
        self.state.inbox.push(Input::Seat(seat, change));
    }

    pub(in crate::sim) fn read_inbox(&mut self) {
        self.custom_orders.clear();
        let mut inbox = std::mem::take(&mut *self.state.inbox);
        for input in inbox.drain(..) {
            match input {
                Input::Order(seat, order) => self.obey(seat, order),
                Input::Rubbish(seat) => self.refuse(Owner::seat(seat), None, Refusal::Malformed),
                Input::Seat(seat, change) => self.hand_over(seat, change),
            }
        }
        *self.state.inbox = inbox;
    }

    /// Carries out a seat's order now, or raises the reason why not.
    pub(in crate::sim) fn obey(&mut self, seat: u8, order: Order) {
        match self.try_order(seat, &order) {
            Err(refusal) => self.refuse(Owner::seat(seat), None, refusal),
            Ok(()) if matches!(order.command, Command::Custom(..)) => {
                self.custom_orders.push((seat, order));
            }
            Ok(()) => {}
        }
    }

    /// Checks a seat's order and carries it out, unless it is one for the rule step.
    pub(in crate::sim) fn try_order(&mut self, seat: u8, order: &Order) -> Verdict {
        let mut actors = self.scratch.borrow_list();
        let verdict = self.find_actors(seat, order, &mut actors);
        match order.command {
            _ if verdict.is_err() => {}
            Command::Give(to, resource, amount) => self.give(seat, to, resource, amount),
            Command::Custom(..) => {}
            _ => self.carry_out(order, &actors),
        }
        self.scratch.return_list(actors);
        verdict
    }

    pub(in crate::sim) fn refuse(&mut self, owner: Owner, unit: Option<Slot>, refusal: Refusal) {
        let kind = EventKind::OrderRefused;
        let event = unit.map_or(Event::new(kind, owner), |slot| self.event_about(kind, slot));
        self.raise_privately(event.with(refusal as u32, 0));
    }

    /// Gives a checked order to the units that can obey it.
    pub(in crate::sim) fn carry_out(&mut self, order: &Order, actors: &[Slot]) {
        let spread = self.spread_of(actors);
        for &slot in actors {
            match order.command {
                Command::Train(kind) => self.add_job(slot, Job::Train(kind)),
                Command::Research(upgrade) => self.add_job(slot, self.next_research(slot, upgrade)),
                Command::Upgrade(kind) => self.add_job(slot, Job::Become(kind)),
                Command::Cancel(_) if !self.state.units.is_finished(slot) => self.abandon(slot),
                Command::Cancel(place) => self.cancel_job(slot, place.map(usize::from)),
                Command::Rally(point, deposit) => self.set_rally(slot, Rally { point, deposit }),
                _ => self.assign(slot, self.task_for(slot, &order.command, spread), order.queued),
            }
        }
    }

    /// The radius of the disc that these units fill when they stand close together.
    fn spread_of(&self, actors: &[Slot]) -> Fx {
        let area: u64 = actors.iter().map(|&slot| self.profile(slot).radius.squared()).sum();
        Fx::from_wide_bits((area * 3 / 2).isqrt() as i64)
    }

    fn task_for(&self, slot: Slot, command: &Command, spread: Fx) -> Task {
        match *command {
            Command::Move(to) => Task::going(Verb::MOVE, to, spread),
            Command::AttackMove(to) => Task::going(Verb::ATTACK_MOVE, to, spread),
            Command::Patrol(to) => Task::going(Verb::PATROL, to, spread),
            Command::Hold => Task::new(Verb::HOLD),
            Command::Attack(target) => Task::on(Verb::ATTACK, target),
            Command::Gather(deposit) => {
                self.check_gather(slot, deposit).map(|it| self.gather_task(&it)).unwrap_or_default()
            }
            Command::Repair(target) => Task::on(Verb::REPAIR, target),
            Command::Trade(market) => {
                let home = self.home_market(slot, market.slot());
                let other = home.map(|home| self.state.units.id(home)).unwrap_or_default();
                Task { other, ..Task::on(Verb::TRADE, market) }
            }
            Command::Build(kind, at) => {
                let site = Rect::around(at.tile(), self.rules.kind(kind).footprint);
                Task { point: site.centre(), detail: kind.0, ..Task::new(Verb::BUILD) }
            }
            Command::Cast(ability, point, target) => self.cast_task(ability, point, target),
            _ => Task::new(Verb::IDLE),
        }
    }

    /// A queued task takes the place of one that would never end, such as a patrol.
    pub(in crate::sim) fn assign(&mut self, slot: Slot, task: Task, queued: bool) {
        let id = self.state.units.id(slot);
        if queued && self.state.units.task[slot].verb.ends() {
            let agenda = self.state.agendas.entry(id).or_default();
            agenda.pop_back_if(|last| !last.verb.ends());
            agenda.push_back(task);
        } else {
            self.state.agendas.remove(&id);
            self.begin(slot, task);
        }
    }

    /// Moves on to the unit's next queued task, or to rest.
    pub(in crate::sim) fn finish_task(&mut self, slot: Slot) {
        let id = self.state.units.id(slot);
        let agenda = self.state.agendas.get_mut(&id);
        let next = agenda.and_then(|tasks| tasks.pop_front());
        if next.is_none() {
            self.state.agendas.remove(&id);
        }
        self.begin(slot, next.unwrap_or_default());
    }

    /// Ends a unit's task for a reason that its owner should hear.
    pub(in crate::sim) fn give_up(&mut self, slot: Slot, refusal: Refusal) {
        self.refuse(self.state.units.owner[slot], Some(slot), refusal);
        self.finish_task(slot);
    }

    /// Drops what the unit was doing, a blow or a cast that has not landed included.
    fn begin(&mut self, slot: Slot, mut task: Task) {
        let wind_up = self.profile(slot).wind_up;
        let units = &mut self.state.units;
        if task.verb == Verb::PATROL {
            task.second_point = units.position[slot];
        }
        let fight = &mut units.fight[slot];
        if task.verb != Verb::ATTACK || task.target != fight.target {
            fight.break_off(wind_up);
        }
        units.route[slot] = Default::default();
        units.task[slot] = task;
    }
}
