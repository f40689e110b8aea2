//! Changing a living unit's kind, owner or place, and the ground under it.

use crate::error::{ErrorKind, Result};
use crate::map::Terrain;
use crate::math::{Fx, Rect, Tile, Vec2};
use crate::nav::Mover;
use crate::owner::Owner;
use crate::rules::KindId;
use crate::sim::state::{Route, Slot, Source, Task};
use crate::sim::{Event, EventKind, World};

impl World {
    /// The unit keeps its id and its share of health. False if footprint or domain would change.
    pub(in crate::sim) fn change_kind(&mut self, slot: Slot, id: KindId) -> bool {
        let (old_id, old, new) =
            (self.state.units.kind[slot], self.kind_of(slot), self.rules.kind(id));
        if (old.footprint, old.domain) != (new.footprint, new.domain) {
            return false;
        }
        if id != old_id {
            let wind_up = self.profile(slot).wind_up;
            self.state.units.fight[slot].break_off(wind_up);
            self.recount(slot, |world| world.state.units.kind[slot] = id);
            self.endow(slot);
            self.restat(slot);
            self.bodies.note_stray(slot);
            self.step_aside(slot);
            self.raise(self.event_about(EventKind::KindChanged, slot).with(old_id.0, 0));
        }
        true
    }

    pub(super) fn gain_experience(&mut self, slot: Slot, amount: i32) {
        if self.kind_of(slot).level_up.is_none() {
            return;
        }
        let total = self.state.units.experience[slot].saturating_add(amount);
        self.state.units.experience[slot] = total;
        // The rules are checked: each level takes more than the last, and fits where that stood.
        while let Some((needed, next)) = self.kind_of(slot).level_up
            && total >= needed
        {
            self.change_kind(slot, next);
        }
    }

    /// The old owner gets its queue refunded, and the unit forgets its tasks.
    pub(in crate::sim) fn change_owner(&mut self, slot: Slot, owner: Owner) {
        let (id, old) = (self.state.units.id(slot), self.state.units.owner[slot]);
        let seen_by = self.teams_seeing(slot);
        (0..self.jobs(id).len()).for_each(|_| self.cancel_job(slot, None));
        self.state.workshops.remove(&id);
        self.assign(slot, Task::default(), false);
        self.recount(slot, |world| {
            (world.state.units.owner[slot], world.state.units.patron[slot]) = (owner, owner)
        });
        self.restat(slot);
        let event = self.event_about(EventKind::OwnerChanged, slot).with_other(Source::of(old));
        self.raise(Event { seen_by: event.seen_by | seen_by, ..event });
    }

    pub(in crate::sim) fn teleport(&mut self, slot: Slot, to: Vec2) -> Result<()> {
        let nowhere = || ErrorKind::InvalidArgument.because("the map has no ground for this unit");
        let to = self.footing(self.state.units.kind[slot], to).ok_or_else(nowhere)?;
        self.previous_positions[slot] = to;
        self.put(slot, to);
        Ok(())
    }

    fn put(&mut self, slot: Slot, at: Vec2) {
        (self.state.units.position[slot], self.state.units.route[slot]) = (at, Route::default());
        self.bodies.note_stray(slot);
    }

    pub(in crate::sim) fn change_tile(&mut self, tile: Tile, terrain: Terrain) {
        if terrain == self.map.terrain_at(tile) {
            self.state.terrain.remove(&tile);
        } else {
            self.state.terrain.insert(tile, terrain);
        }
        self.change_ground(|nav| nav.set_terrain(tile, terrain));
        self.clear_the_ground(Rect::around(tile, 1));
        let event =
            Event { at: tile.centre(), ..Event::new(EventKind::TileChanged, Owner::NEUTRAL) };
        self.raise(event.with(terrain as u32, 0));
    }

    /// Moves off whoever can no longer stand in or beside these tiles.
    pub(super) fn clear_the_ground(&mut self, tiles: Rect) {
        let reach = Fx::from_int(tiles.width() + 2 * i32::from(Mover::MAX_CLEARANCE));
        self.index_strays_if_many();
        self.for_each_within(tiles.centre(), reach, Self::step_aside);
    }

    fn step_aside(&mut self, slot: Slot) {
        let (kind, at) = (self.state.units.kind[slot], self.state.units.position[slot]);
        if !self.profile(slot).is_building()
            && let Some(footing) = self.footing(kind, at).filter(|&footing| footing != at)
        {
            self.put(slot, footing);
        }
    }
}
