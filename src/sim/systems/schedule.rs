//! What happens by the clock: income, timers and a map's waves.

use std::sync::Arc;

use super::Birth;
use crate::map::Wave;
use crate::math::{Fx, Rect, Tile, Vec2};
use crate::owner::{MAX_PLAYERS, Owner};
use crate::rules::{Behalf, Place, ResourceId, Timer};
use crate::sim::state::{Phase, Source};
use crate::sim::{Event, EventKind, UnitId, World};

impl World {
    pub(in crate::sim) fn run_schedule(&mut self) {
        let (rules, map, tick) = (Arc::clone(&self.rules), Arc::clone(&self.map), self.state.tick);
        if tick.is_multiple_of(rules.play.income_every) {
            (0..self.seats().len() as u8).for_each(|seat| self.pay_income(seat));
        }
        for (number, timer) in (0u32..).zip(&rules.timers) {
            let since = tick.checked_sub(timer.start.max(1));
            if since.is_some_and(|since| since.is_multiple_of(timer.every.unwrap_or(0))) {
                self.raise(Event::new(EventKind::TimerFired, Owner::NEUTRAL).with(number, 0));
                self.fire(timer);
            }
        }
        for wave in &map.waves {
            self.send_wave(wave);
        }
    }

    fn pay_income(&mut self, number: u8) {
        let (rules, owner) = (Arc::clone(&self.rules), Owner::seat(number));
        for index in 0..rules.resources.len() {
            let Some(seat) = self.seat(number).filter(|seat| seat.out_since.is_none()) else {
                return;
            };
            let fixed =
                seat.loadouts(&rules).map(|loadout| &loadout.income).chain([&rules.play.income]);
            let held =
                [owner, Owner::team(seat.team)].map(|holder| self.census.of(holder).income[index]);
            let total: i64 = fixed.map(|income| i64::from(income[index])).chain(held).sum();
            self.pay(
                owner,
                ResourceId(index as u16),
                total.clamp(i32::MIN.into(), i32::MAX.into()) as i32,
            );
        }
    }

    fn fire(&mut self, timer: &Timer) {
        let owners: (fn(u8) -> Owner, usize) = match timer.on_behalf_of {
            Behalf::Neutral => (|_| Owner::NEUTRAL, 1),
            Behalf::EachSeat => (Owner::seat, MAX_PLAYERS),
            Behalf::EachTeam => (Owner::team, MAX_PLAYERS),
        };
        for owner in (0..owners.1 as u8).map(owners.0) {
            if (owner == Owner::NEUTRAL || self.is_in_the_match(owner))
                && let Some(at) = self.spot(timer.place, owner)
            {
                self.unleash(&timer.impacts, Source::of(owner), at, UnitId::NONE);
            }
        }
    }

    /// None if the map has no such place.
    fn spot(&mut self, place: Place, owner: Owner) -> Option<Vec2> {
        match place {
            Place::Start => {
                let seat = self.seats_behind(owner).next().and_then(|seat| self.seat(seat));
                Some(seat.map_or(self.map.area().centre(), |seat| seat.start))
            }
            Place::Anywhere => Some(self.spot_in(self.map.area())),
            Place::Territory => {
                let index = self.dice.below(self.territory(owner).count() as u32);
                let area = self.territory(owner).nth(index as usize)?;
                Some(self.spot_in(area))
            }
            Place::Lane => {
                let lanes = &self.map.lanes;
                let points = &lanes.get(self.dice.below(lanes.len() as u32) as usize)?.points;
                let index = self.dice.below(points.len() as u32 - 1) as usize;
                let (from, to) = (points[index].centre(), points[index + 1].centre());
                Some(from + (to - from) * Fx::ratio(self.dice.between(0, 256), 256))
            }
        }
    }

    fn spot_in(&mut self, Rect { min, end }: Rect) -> Vec2 {
        Tile::new(self.dice.between(min.x, end.x), self.dice.between(min.y, end.y)).centre()
    }

    /// How many of a wave have appeared by the end of this tick.
    pub(super) fn sent_by(&self, wave: &Wave, tick: u32) -> u32 {
        let now = u64::from(tick) * u64::from(self.rules.tick_ms);
        let Some(since) = now.checked_sub(wave.start_ms.into()).filter(|_| tick > 0) else {
            return 0;
        };
        since
            .checked_div(wave.gap_ms.into())
            .map_or(wave.count, |gaps| (gaps + 1).min(wave.count.into()) as u32)
    }

    fn send_wave(&mut self, wave: &Wave) {
        let due = self.sent_by(wave, self.state.tick) - self.sent_by(wave, self.state.tick - 1);
        if due == 0 || !(wave.owner == Owner::NEUTRAL || self.is_in_the_match(wave.owner)) {
            return;
        }
        let march = |index| self.march(wave.lane, Phase::AWAY, index);
        let (Some(kind), Some(start), Some(march)) =
            (self.rules.kind_named(&wave.kind), march(0), march(1))
        else {
            return;
        };
        let facing = (march.point - start.point).angle();
        let birth = Birth { facing, ..Birth::new(kind, wave.owner, start.point) };
        for index in 0..due {
            let Ok(slot) = self.spawn(birth.among_others(index, &self.rules)) else { return };
            self.assign(slot, march, false);
        }
    }
}
