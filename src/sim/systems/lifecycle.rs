//! Units coming into the world and leaving it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::construction::TENTHS_BUILT;
use super::{share_of, work_of};
use crate::error::{ErrorKind, Result, ensure};
use crate::math::{Angle, Fx, Rect, Tile, Vec2};
use crate::owner::Owner;
use crate::rules::{KindId, Rules, Stat};
use crate::sim::state::{Cargo, Slot, Source, set_rows};
use crate::sim::{EventKind, MAX_UNITS, UnitId, World};

#[derive(Clone, Copy)]
pub(in crate::sim) struct Birth {
    pub kind: KindId,
    pub owner: Owner,
    pub patron: Owner,
    pub at: Vec2,
    pub facing: Angle,
    pub maker: Source,
    pub unfinished: bool,
}

impl Birth {
    pub fn new(kind: KindId, owner: Owner, at: Vec2) -> Self {
        Self {
            kind,
            owner,
            patron: owner,
            at,
            facing: Angle(0),
            maker: Source::default(),
            unfinished: false,
        }
    }

    /// Moved to the place of the one with this number, so that any number stand apart.
    pub(super) fn among_others(self, index: u32, rules: &Rules) -> Self {
        let radius = rules.kind(self.kind).radius;
        let distance = radius * Fx::from_int(index as i32).sqrt() * Fx::ratio(6, 5);
        Self { at: self.at + Angle::of_seed(index as u16).direction() * distance, ..self }
    }
}

impl World {
    /// A building goes exactly there, and anything else on the nearest open ground.
    pub(in crate::sim) fn spawn(&mut self, birth: Birth) -> Result<Slot> {
        let (kind, profile) = (self.rules.kind(birth.kind), &self.profiles[birth.kind.index()]);
        let site = profile.is_building().then(|| profile.site(birth.at));
        let position = match site {
            Some(site) => {
                let is_carried =
                    site.tiles().all(|tile| self.terrain_at(tile).carries(kind.domain));
                (is_carried && self.is_vacant(site)).then(|| site.centre())
            }
            None => self.footing(birth.kind, birth.at),
        };
        let Tile { x, y } = birth.at.tile();
        let no_room =
            || ErrorKind::InvalidArgument.because(format!("{} has no room at {x},{y}", kind.name));
        let position = position.ok_or_else(no_room)?;
        ensure!(
            self.unit_count() < MAX_UNITS,
            LimitExceeded,
            "{} would pass the limit of {MAX_UNITS} units",
            kind.name
        );

        let units = &mut self.state.units;
        let slot = self.free_slots.take().unwrap_or(units.rows());
        units.occupy(slot);
        (units.kind[slot], units.owner[slot], units.patron[slot]) =
            (birth.kind, birth.owner, birth.patron);
        (units.position[slot], units.facing[slot]) = (position, birth.facing);
        units.unbuilt[slot] = if birth.unfinished { work_of(kind.ticks).max(1) } else { 0 };
        set_rows(&mut self.previous_positions, units.rows(), position);
        set_rows(&mut self.previous_facings, units.rows(), birth.facing);
        (self.previous_positions[slot], self.previous_facings[slot]) = (position, birth.facing);
        self.endow(slot);
        self.derive_sheet(slot);
        let (stats, units) = (&self.sheets.of(slot).stats, &mut self.state.units);
        let missing =
            if birth.unfinished { share_of(stats[Stat::MaxHealth], TENTHS_BUILT, 10) } else { 0 };
        (units.health[slot], units.mana[slot]) =
            (stats[Stat::MaxHealth] - missing, stats[Stat::MaxMana]);
        self.count(slot, 1);
        self.bodies.note_stray(slot);
        if let Some(site) = site {
            self.change_ground(|nav| nav.set_blocked(site, true));
            self.clear_the_ground(site);
        }
        self.raise(self.event_about(EventKind::Spawned, slot).with_other(birth.maker));
        Ok(slot)
    }

    /// For what nobody has ordered: `None` at a cap, or where there is no ground for it.
    pub(super) fn spawn_if_room(&mut self, birth: Birth) -> Option<Slot> {
        self.has_room_for(birth.owner, birth.kind).then(|| self.spawn(birth).ok())?
    }

    /// Starts the lifetime and fills the deposit of a unit's kind.
    pub(super) fn endow(&mut self, slot: Slot) {
        let (kind, units) = (self.rules.kind(self.state.units.kind[slot]), &mut self.state.units);
        units.expires[slot] =
            kind.lifetime.map_or(0, |ticks| self.state.tick.saturating_add(ticks));
        if let Some((resource, amount)) = kind.deposit {
            units.cargo[slot] = Cargo { amount, resource: resource.0.into() };
        }
    }

    /// The point itself if this kind can stand there, or else the middle of the nearest such tile.
    pub(super) fn footing(&self, kind: KindId, at: Vec2) -> Option<Vec2> {
        let tile = self.nav.nearest_open(self.profiles[kind.index()].mover, at.tile())?;
        Some(if tile == at.tile() { at } else { tile.centre() })
    }

    /// Whether the site is on the map and free of buildings.
    pub(in crate::sim) fn is_vacant(&self, site: Rect) -> bool {
        site.tiles().all(|tile| self.map.area().contains(tile) && !self.nav.is_blocked(tile))
    }

    pub(in crate::sim) fn building_sites(&self) -> BTreeSet<Rect> {
        let buildings = self.state.units.living().filter(|&slot| self.profile(slot).is_building());
        buildings.map(|slot| self.profile(slot).site(self.state.units.position[slot])).collect()
    }

    /// The unit, unless it is gone or about to go.
    pub(super) fn standing(&self, unit: UnitId) -> Option<Slot> {
        self.state.units.find(unit).filter(|&slot| self.state.units.health[slot] > 0)
    }

    /// The unit dies when the world next settles, and until then only finishes what it had begun.
    pub(super) fn kill(&mut self, slot: Slot, killer: Source) {
        self.doom(slot, Some(killer));
    }

    /// The unit leaves without a death when the world next settles.
    pub(in crate::sim) fn dismiss(&mut self, slot: Slot) {
        self.doom(slot, None);
    }

    fn doom(&mut self, slot: Slot, killer: Option<Source>) {
        if std::mem::take(&mut self.state.units.health[slot]) > 0 {
            self.scratch.leaving.push((slot, killer));
        }
    }

    /// Takes away the doomed, and any that their deaths kill, and lets new effects take hold.
    pub(in crate::sim) fn settle(&mut self) {
        // Deaths that spawn what other deaths kill could go on for ever; past this they stay quiet.
        let longest_chain = self.unit_count();
        let mut next = 0;
        while let Some(&(slot, killer)) = self.scratch.leaving.get(next) {
            let (source, at) = (self.state.units.source(slot), self.state.units.position[slot]);
            match killer {
                Some(killer) => self.mourn(slot, killer),
                None => self.raise(self.event_about(EventKind::Removed, slot)),
            }
            let was_finished = self.state.units.is_finished(slot);
            self.remove(slot);
            if let Some(killer) = killer.filter(|_| was_finished && next < longest_chain)
                && !self.rules.kind(source.kind).on_death.is_empty()
            {
                let rules = Arc::clone(&self.rules);
                self.unleash(&rules.kind(source.kind).on_death, source, at, killer.unit);
            }
            next += 1;
        }
        self.scratch.leaving.clear();
        self.settle_effects();
    }

    fn mourn(&mut self, slot: Slot, killer: Source) {
        self.raise(self.event_about(EventKind::Killed, slot).with_other(killer));
        let (fallen, kind) = (self.state.units.source(slot), self.kind_of(slot));
        let (bounty, experience) = (kind.bounty, kind.experience);
        if let Some(seat) = self.seat_mut(fallen.patron) {
            seat.losses = seat.losses.saturating_add(1);
        }
        if self.allied(killer.owner, fallen.owner) {
            return;
        }
        if let Some(seat) = self.seat_mut(killer.patron) {
            seat.kills = seat.kills.saturating_add(1);
        }
        let victor = self.standing(killer.unit);
        self.earn_all(killer.patron, &bounty, victor);
        if let Some(victor) = victor {
            self.gain_experience(victor, experience);
        }
    }

    fn remove(&mut self, slot: Slot) {
        self.count(slot, -1);
        if self.profile(slot).is_building() {
            let site = self.profile(slot).site(self.state.units.position[slot]);
            self.change_ground(|nav| nav.set_blocked(site, false));
        }
        let (id, state) = (self.state.units.id(slot), &mut self.state);
        state.agendas.remove(&id);
        state.workshops.remove(&id);
        state.tweaks.remove(&id);
        state.game_slots.remove(&id);
        state.units.vacate(slot);
        self.sheets.release(slot);
        self.free_slots.give_back(slot);
    }
}
