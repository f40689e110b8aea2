//! Banks: paying, earning, gifts and pickups.

use super::percent_of;
use crate::owner::Owner;
use crate::rules::{Amounts, ResourceId};
use crate::sim::orders::Verdict;
use crate::sim::state::{Seat, Slot, Source};
use crate::sim::{Event, EventKind, Refusal, World};

impl World {
    pub(in crate::sim) fn seat_of(&self, owner: Owner) -> Option<&Seat> {
        self.seat(owner.as_seat()?)
    }

    pub(super) fn seat_mut(&mut self, owner: Owner) -> Option<&mut Seat> {
        self.state.seats.get_mut(usize::from(owner.as_seat()?))
    }

    /// Only seats have banks, so other owners can afford only what is free.
    pub(in crate::sim) fn check_funds(&self, owner: Owner, price: &Amounts) -> Verdict {
        let bank = self.seat_of(owner).map(|seat| seat.bank).unwrap_or_default();
        Refusal::CannotAfford.unless(bank.iter().zip(price).all(|(held, price)| held >= price))
    }

    pub(super) fn charge(&mut self, owner: Owner, price: &Amounts) {
        self.add_to_bank(owner, &price.map(i32::saturating_neg));
    }

    pub(super) fn refund(&mut self, owner: Owner, price: &Amounts) {
        let percent = self.rules.play.refund_percent;
        self.add_to_bank(owner, &price.map(|amount| percent_of(amount, percent)));
    }

    fn add_to_bank(&mut self, owner: Owner, amounts: &Amounts) {
        for (held, amount) in
            self.seat_mut(owner).into_iter().flat_map(|seat| &mut seat.bank).zip(amounts)
        {
            *held = held.saturating_add(*amount).max(0);
        }
    }

    /// Pays a seat, or each seat of a team, without an event. A bank never goes below nothing.
    pub(super) fn pay(&mut self, owner: Owner, resource: ResourceId, amount: i32) {
        for number in self.seats_behind(owner) {
            let (seat, index) = (&mut self.state.seats[usize::from(number)], resource.index());
            seat.bank[index] = seat.bank[index].saturating_add(amount).max(0);
            seat.earned[index] = seat.earned[index].saturating_add(amount.max(0));
        }
    }

    /// Pays, and tells the owner's team; `through` is the unit that brought it in.
    pub(in crate::sim) fn earn(
        &mut self,
        owner: Owner,
        resource: ResourceId,
        amount: i32,
        through: Option<Slot>,
    ) {
        if amount == 0 || owner == Owner::NEUTRAL {
            return;
        }
        self.pay(owner, resource, amount);
        let kind = EventKind::Earned;
        let event = through.map_or(Event::new(kind, owner), |slot| self.event_about(kind, slot));
        self.raise_privately(Event { owner, ..event }.with(resource.0, amount));
    }

    pub(super) fn earn_all(&mut self, owner: Owner, amounts: &Amounts, through: Option<Slot>) {
        for (resource, &amount) in (0..).map(ResourceId).zip(amounts) {
            self.earn(owner, resource, amount, through);
        }
    }

    pub(in crate::sim) fn give(&mut self, from: u8, to: u8, resource: ResourceId, amount: i32) {
        let (giver, receiver) = (Owner::seat(from), Owner::seat(to));
        let mut amounts = Amounts::default();
        amounts[resource.index()] = amount;
        self.charge(giver, &amounts);
        self.add_to_bank(receiver, &amounts);
        let event = Event::new(EventKind::Earned, receiver).with_other(Source::of(giver));
        self.raise_privately(event.with(resource.0, amount));
    }

    /// Pays a pickup to the collector with the lowest id that touches it.
    pub(super) fn offer_pickup(&mut self, slot: Slot) {
        let (kind, units) = (self.kind_of(slot), &self.state.units);
        let Some(amounts) = kind.pickup else { return };
        let collector = self.least_within(units.position[slot], kind.radius, |other| {
            (self.kind_of(other).collects && units.patron[other] != Owner::NEUTRAL).then_some(())
        });
        if let Some(collector) = collector {
            self.earn_all(units.patron[collector], &amounts, Some(collector));
            self.dismiss(slot);
        }
    }
}
