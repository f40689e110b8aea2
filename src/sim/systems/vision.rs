//! Fog of war: what each team sees, has seen and remembers.

use std::mem::take;

use crate::map::{Domain, Map};
use crate::math::{Rect, Tile};
use crate::rules::Stat;
use crate::sim::derived::MAX_SIGHT;
use crate::sim::diplomacy::{NEUTRAL_SIDE, Side};
use crate::sim::state::{Memory, Slot};
use crate::sim::{Fog, UnitId, World};

/// Ticks between refreshes.
const PERIOD: u32 = 4;

/// The layout of one team's bits. A margin all round saves clipping each field of view. It is
/// saved and hashed with them, so `MAX_SIGHT` changes only with a revision.
#[derive(Clone, Copy)]
pub(in crate::sim) struct Planes {
    words_per_row: usize,
    pub words: usize,
}

impl Planes {
    #[inline]
    pub fn of(map: &Map) -> Self {
        let words_per_row = map.width as usize / 64 + 2;
        Self { words_per_row, words: words_per_row * (map.height + 2 * MAX_SIGHT) as usize }
    }

    /// The word and the bit of a tile that is on the map.
    #[inline]
    fn locate(self, tile: Tile) -> (usize, u32) {
        let (x, y) = ((tile.x + MAX_SIGHT) as usize, (tile.y + MAX_SIGHT) as usize);
        (y * self.words_per_row + x / 64, x as u32 % 64)
    }

    #[inline]
    fn has(self, planes: &[u64], team: Side, tile: Tile) -> bool {
        let (word, bit) = self.locate(tile);
        planes.get(usize::from(team) * self.words + word).is_some_and(|word| word >> bit & 1 == 1)
    }

    #[inline]
    fn stamp(self, plane: &mut [u64], centre: Tile, view: &[u64]) {
        let (first, bit) = self.locate(centre.offset(-MAX_SIGHT, -(view.len() as i32 / 2)));
        for (words, &row) in plane[first..].chunks_mut(self.words_per_row).zip(view) {
            let row = u128::from(row) << bit;
            words[0] |= row as u64;
            words[1] |= (row >> 64) as u64;
        }
    }
}

impl World {
    pub(in crate::sim) fn refresh_vision_if_due(&mut self) {
        if self.state.tick.is_multiple_of(PERIOD) {
            self.refresh_vision();
        }
    }

    /// Without fog there are no planes, and so nothing to do.
    pub(in crate::sim) fn refresh_vision(&mut self) {
        let words = Planes::of(&self.map).words;
        let (mut visible, mut explored) =
            (take(&mut self.state.visible), take(&mut self.state.explored));
        let mut memories = take(&mut self.state.memories);
        let teams = (0..).zip(
            visible.chunks_mut(words).zip(explored.chunks_mut(words)).zip(memories.iter_mut()),
        );
        self.workers.share(teams, |(team, ((visible, explored), memories))| {
            self.look_around(team, visible);
            explored.iter_mut().zip(&*visible).for_each(|(explored, visible)| *explored |= visible);
            self.remember(team, visible, memories);
        });
        (self.state.visible, self.state.explored, self.state.memories) =
            (visible, explored, memories);
    }

    fn look_around(&self, team: Side, plane: &mut [u64]) {
        let (planes, units) = (Planes::of(&self.map), &self.state.units);
        let mut spare = [0; _];
        plane.fill(0);
        for slot in units.living().filter(|&slot| self.side_of(slot) == team) {
            let (tile, profile) = (units.position[slot].tile(), self.profile(slot));
            let sight = self.stat(slot, Stat::Sight) >> 16;
            let radius = if units.is_finished(slot) { sight } else { sight.min(profile.footprint) };
            let eye = if profile.mover.domain == Domain::Air {
                u8::MAX
            } else {
                self.map.height_at(tile)
            };
            planes.stamp(plane, tile, self.relief.view(&self.map, tile, eye, radius, &mut spare));
        }
        // Whoever attacks a team shows itself, so that high ground is no safe perch.
        for (slot, fight) in units.fight.iter().enumerate().filter(|(_, fight)| fight.swing > 0) {
            let (word, bit) = planes.locate(units.position[slot].tile());
            if plane[word] >> bit & 1 == 0
                && units.find(fight.target).is_some_and(|target| self.side_of(target) == team)
            {
                plane[word] |= 1 << bit;
            }
        }
    }

    fn remember(&self, team: Side, plane: &[u64], memories: &mut Vec<Memory>) {
        let planes = Planes::of(&self.map);
        let is_seen = |site: Rect| site.tiles().any(|tile| planes.has(plane, 0, tile));
        memories
            .retain(|memory| !is_seen(self.profiles[memory.kind.index()].site(memory.position)));
        let others = self.bodies.buildings.grid.items().iter().filter(|body| body.side() != team);
        let seen = others.filter(|body| is_seen(self.profile(body.slot()).site(body.position)));
        memories.extend(seen.map(|body| self.memory_of(body.slot())));
        memories.sort_unstable_by_key(|memory| (memory.id, memory.position));
    }

    /// The side has found out, without seeing its site, that a building is gone.
    pub(super) fn forget(&mut self, side: Side, building: UnitId) {
        if let Some(memories) = self.state.memories.get_mut(usize::from(side)) {
            memories.retain(|memory| memory.id != building);
        }
    }

    pub(in crate::sim) fn memory_of(&self, slot: Slot) -> Memory {
        let units = &self.state.units;
        let (id, kind, owner) = (units.id(slot), units.kind[slot], units.owner[slot]);
        Memory { id, kind, owner, position: units.position[slot], health: units.health[slot] }
    }

    /// Other sides' buildings as this side last saw them, in id order.
    pub(in crate::sim) fn memories_of(&self, side: Side) -> &[Memory] {
        self.state.memories.get(usize::from(side)).map_or(&[], Vec::as_slice)
    }

    /// Neutral units are bound only by their own range of sight.
    #[inline]
    pub(in crate::sim) fn sees(&self, side: Side, slot: Slot) -> bool {
        if !self.rules.play.fog || side == NEUTRAL_SIDE {
            return true;
        }
        let (planes, at) = (Planes::of(&self.map), self.state.units.position[slot]);
        let is_lit = |tile| planes.has(&self.state.visible, side, tile);
        is_lit(at.tile())
            || self.side_of(slot) == side
            || (self.profile(slot).is_building() && self.profile(slot).site(at).tiles().any(is_lit))
    }

    /// The unit, if it stands and the side sees it.
    pub(in crate::sim) fn in_sight(&self, side: Side, unit: UnitId) -> Option<Slot> {
        self.standing(unit).filter(|&slot| self.sees(side, slot))
    }

    /// Whether a memory is all that the side has to go by. The building may be long gone.
    pub(in crate::sim) fn is_under_fog(&self, side: Side, memory: &Memory) -> bool {
        let site = self.profiles[memory.kind.index()].site(memory.position);
        match self.standing(memory.id) {
            Some(slot) => !self.sees(side, slot),
            None => site.tiles().all(|tile| self.fog_at(side, tile) != Fog::Visible),
        }
    }

    /// A building that the side has seen and does not see now.
    pub(in crate::sim) fn remembered(&self, side: Side, unit: UnitId) -> Option<&Memory> {
        let memories = self.memories_of(side);
        let place = memories.binary_search_by_key(&unit, |memory| memory.id).ok()?;
        Some(&memories[place]).filter(|memory| self.is_under_fog(side, memory))
    }

    /// The unit as the side sees or remembers it. What goes by this tells nothing through fog.
    pub(in crate::sim) fn last_known(&self, side: Side, unit: UnitId) -> Option<Memory> {
        let seen = self.in_sight(side, unit).map(|slot| self.memory_of(slot));
        seen.or_else(|| self.remembered(side, unit).copied())
    }

    /// A bit for each team that sees the unit.
    pub(in crate::sim) fn teams_seeing(&self, slot: Slot) -> u8 {
        self.teams_that(|team| self.sees(team, slot))
    }

    pub(super) fn teams_seeing_tile(&self, tile: Tile) -> u8 {
        self.teams_that(|team| self.fog_at(team, tile) == Fog::Visible)
    }

    fn teams_that(&self, sees: impl Fn(Side) -> bool) -> u8 {
        if !self.rules.play.fog {
            return u8::MAX;
        }
        (0..self.state.memories.len() as u8)
            .fold(0, |teams, team| teams | u8::from(sees(team)) << team)
    }

    pub(in crate::sim) fn fog_at(&self, team: Side, tile: Tile) -> Fog {
        let has = |planes: &[u64]| Planes::of(&self.map).has(planes, team, tile);
        if !self.map.area().contains(tile) {
            Fog::Unexplored
        } else if !self.rules.play.fog || has(&self.state.visible) {
            Fog::Visible
        } else if has(&self.state.explored) {
            Fog::Explored
        } else {
            Fog::Unexplored
        }
    }
}
