//! Whether an order may be carried out, and by which of its units. The dry run and the real thing
//! share this code, so they cannot disagree.

use super::{Command, Order, Refusal, Verdict};
use crate::math::Vec2;
use crate::owner::Owner;
use crate::rules::{AbilityId, Aim, Kind, KindId, ResourceId};
use crate::sim::state::{Job, Memory, Seat, Slot};
use crate::sim::{UnitId, World};

/// The most tasks that wait behind a unit's current one.
const MAX_QUEUED_TASKS: usize = 64;

impl World {
    /// A dry run: why the order would be refused if it ran now.
    pub fn check(&self, seat: u8, order: &Order) -> Result<(), Refusal> {
        self.find_actors(seat, order, &mut Vec::new())
    }

    /// Fills the empty `slots` with the units that will carry out a seat's order.
    pub(super) fn find_actors(&self, seat: u8, order: &Order, slots: &mut Vec<Slot>) -> Verdict {
        let own = self.seat(seat).ok_or(Refusal::SeatIsOut)?;
        let commands = |(number, seat_state): (u8, &Seat)| {
            seat_state.out_since.is_none() && self.may_command(seat, Owner::seat(number))
        };
        Refusal::SeatIsOut.unless((0..).zip(self.seats()).any(commands))?;
        let units = &self.state.units;
        slots.extend(order.units.iter().filter_map(|&id| units.find(id)));
        Refusal::NotYours
            .unless(slots.iter().all(|&slot| self.may_command(seat, units.owner[slot])))?;
        // A building under fog is somebody else's, whether or not it still stands.
        let is_remembered = |&id: &UnitId| self.remembered(own.team, id).is_some();
        let has_dead = slots.len() < order.units.len();
        Refusal::NotYours.unless(!(has_dead && order.units.iter().any(is_remembered)))?;
        match order.command {
            Command::Give(to, resource, amount) => {
                Refusal::SeatIsOut.unless(own.out_since.is_none())?;
                self.check_gift(seat, to, resource, amount)
            }
            Command::Custom(..) => Refusal::Forbidden.unless(self.rules.play.rule_step),
            _ => self.keep_able_actors(order, slots),
        }
    }

    /// Narrows `slots` to those that can obey, whoever is asking.
    pub(in crate::sim) fn keep_able_actors(&self, order: &Order, slots: &mut Vec<Slot>) -> Verdict {
        self.check_arguments(&order.command)?;
        // The first reason that says more than "unable" is the one worth telling.
        let mut reason = if slots.is_empty() { Refusal::NoUnits } else { Refusal::Unable };
        slots.retain(|&slot| {
            let verdict = self.check_unit(slot, order);
            if reason == Refusal::Unable {
                reason = verdict.err().unwrap_or(reason);
            }
            verdict.is_ok()
        });
        reason.unless(!slots.is_empty())?;
        let units = &self.state.units;
        let burden = |slot: Slot| match order.command {
            Command::Build(_, at) | Command::Cast(_, at, _) => {
                Some((units.position[slot] - at).length_squared())
            }
            Command::Train(_) | Command::Research(_) | Command::Upgrade(_) => {
                Some(self.jobs(units.id(slot)).len() as u64)
            }
            _ => None,
        };
        let fittest = slots.iter().filter_map(|&slot| Some((burden(slot)?, slot))).min();
        slots.retain(|&slot| fittest.is_none_or(|(_, fittest)| slot == fittest));
        if let Command::Build(kind, at) = order.command {
            self.check_site(units.owner[slots[0]], kind, at.tile())?;
        }
        Ok(())
    }

    fn check_arguments(&self, command: &Command) -> Verdict {
        let on_map = |point: Vec2| Refusal::OffMap.unless(self.map.area().contains(point.tile()));
        let known = |index: usize, count: usize| Refusal::Malformed.unless(index < count);
        let rules = &self.rules;
        match *command {
            Command::Move(to) | Command::AttackMove(to) | Command::Patrol(to) => on_map(to),
            Command::Rally(to, _) => on_map(to),
            Command::Build(kind, at) => known(kind.index(), rules.kinds.len()).and(on_map(at)),
            Command::Train(kind) | Command::Upgrade(kind) => known(kind.index(), rules.kinds.len()),
            Command::Research(upgrade) => known(upgrade.index(), rules.upgrades.len()),
            Command::Cast(id, at, _) => known(id.index(), rules.abilities.len()).and(on_map(at)),
            _ => Ok(()),
        }
    }

    fn check_unit(&self, slot: Slot, order: &Order) -> Verdict {
        let units = &self.state.units;
        let (kind, id) = (self.kind_of(slot), units.id(slot));
        let able = |able: bool| Refusal::Unable.unless(able);
        if let Command::Cancel(place) = order.command {
            let has_job = usize::from(place.unwrap_or(0)) < self.jobs(id).len();
            return Refusal::NothingToCancel.unless(has_job || !units.is_finished(slot));
        }
        able(units.is_finished(slot) || matches!(order.command, Command::Rally(..)))?;
        let waiting = self.state.agendas.get(&id).map_or(0, |tasks| tasks.len());
        Refusal::QueueFull.unless(!order.queued || waiting < MAX_QUEUED_TASKS)?;
        match order.command {
            Command::Move(_) | Command::AttackMove(_) | Command::Patrol(_) | Command::Hold => {
                able(!kind.is_building())
            }
            Command::Stop => Ok(()),
            Command::Attack(target) => self.check_attack(slot, kind, target),
            Command::Gather(deposit) => self.check_gather(slot, deposit).map(drop),
            Command::Build(building, _) => self.check_build(slot, building),
            Command::Repair(target) => self.check_repair(slot, kind, target),
            Command::Train(trainee) => self.check_job(slot, Job::Train(trainee)),
            Command::Research(upgrade) => self.check_job(slot, self.next_research(slot, upgrade)),
            Command::Upgrade(better) => self.check_job(slot, Job::Become(better)),
            Command::Rally(..) => able(!kind.trains.is_empty()),
            Command::Cast(ability, _, target) => self.check_cast(slot, ability, target),
            Command::Trade(market) => self.check_trade(slot, kind, market),
            Command::Cancel(_) | Command::Give(..) | Command::Custom(..) => able(false),
        }
    }

    /// A dead target and a hidden one get one answer, so that asking tells nothing through fog.
    fn seen_target(&self, slot: Slot, target: UnitId) -> Result<Slot, Refusal> {
        let found = self.state.units.find(target);
        found.filter(|&target| self.sees(self.side_of(slot), target)).ok_or(Refusal::TargetUnseen)
    }

    /// A target in sight, or a building as it was last seen.
    fn known_target(&self, slot: Slot, target: UnitId) -> Result<Memory, Refusal> {
        self.last_known(self.side_of(slot), target).ok_or(Refusal::TargetUnseen)
    }

    fn check_attack(&self, slot: Slot, kind: &Kind, target: UnitId) -> Verdict {
        Refusal::Unable.unless(kind.weapon.is_some())?;
        let target = self.known_target(slot, target)?;
        Refusal::TargetIsAlly.unless(self.hostile(self.state.units.owner[slot], target.owner))?;
        Refusal::WrongTarget.unless(self.profile(slot).can_hit(&self.profiles[target.kind.index()]))
    }

    /// The deposit as the unit's side knows it, if the unit may gather there.
    pub(in crate::sim) fn check_gather(&self, slot: Slot, id: UnitId) -> Result<Memory, Refusal> {
        let gathering = self.kind_of(slot).gathering.as_ref().ok_or(Refusal::Unable)?;
        let (deposit, units) = (self.known_target(slot, id)?, &self.state.units);
        let (resource, _) = self.rules.kind(deposit.kind).deposit.ok_or(Refusal::WrongTarget)?;
        Refusal::WrongTarget.unless(gathering.resources.contains(&resource))?;
        let is_own = self.is_seat_or_its_team(units.owner[slot], deposit.owner);
        Refusal::NotYours.unless(is_own || deposit.owner == Owner::NEUTRAL)?;
        Refusal::WrongTarget.unless(units.find(id).is_none_or(|row| units.is_finished(row)))?;
        Ok(deposit)
    }

    pub(in crate::sim) fn check_build(&self, slot: Slot, building: KindId) -> Verdict {
        Refusal::Unable.unless(self.kind_of(slot).builds.contains(&building))?;
        self.check_purchase(self.state.units.owner[slot], building, None)
    }

    fn check_repair(&self, slot: Slot, kind: &Kind, target: UnitId) -> Verdict {
        Refusal::Unable.unless(kind.repairs || !kind.builds.is_empty())?;
        let target = self.seen_target(slot, target)?;
        let units = &self.state.units;
        Refusal::TargetIsNotAlly.unless(self.allied(units.owner[slot], units.owner[target]))?;
        Refusal::WrongTarget.unless(self.kind_of(target).is_building())?;
        let may_finish = !units.is_finished(target) && kind.builds.contains(&units.kind[target]);
        Refusal::Unable.unless(kind.repairs || may_finish)
    }

    pub(in crate::sim) fn check_cast(&self, slot: Slot, id: AbilityId, target: UnitId) -> Verdict {
        self.check_readiness(slot, id)?;
        let Aim::Unit { affects, filter } = self.rules.abilities[id.index()].aim else {
            return Ok(());
        };
        let target = self.seen_target(slot, target)?;
        let owners = &self.state.units.owner;
        if !self.affects(affects, owners[slot], owners[target]) {
            let allied = self.allied(owners[slot], owners[target]);
            return Err(if allied { Refusal::TargetIsAlly } else { Refusal::TargetIsNotAlly });
        }
        Refusal::WrongTarget.unless(self.is_touched(target, owners[slot], affects, filter))
    }

    fn check_trade(&self, slot: Slot, kind: &Kind, market: UnitId) -> Verdict {
        Refusal::Unable.unless(kind.trade.is_some())?;
        let market = self.seen_target(slot, market)?;
        let units = &self.state.units;
        Refusal::TargetIsNotAlly.unless(self.allied(units.owner[slot], units.owner[market]))?;
        Refusal::WrongTarget.unless(self.serves_trader(market, slot))?;
        self.home_market(slot, market).map(drop).ok_or(Refusal::NoHomeMarket)
    }

    fn check_gift(&self, from: u8, to: u8, resource: ResourceId, amount: i32) -> Verdict {
        Refusal::Forbidden.unless(self.rules.play.gifts)?;
        Refusal::Malformed.unless(resource.index() < self.rules.resources.len() && amount > 0)?;
        let receiver = self.seat(to).filter(|seat| to != from && seat.out_since.is_none());
        let receiver = receiver.ok_or(Refusal::WrongTarget)?;
        let giver = &self.seats()[usize::from(from)];
        Refusal::TargetIsNotAlly.unless(giver.team == receiver.team)?;
        Refusal::CannotAfford.unless(giver.bank[resource.index()] >= amount)
    }
}
