//! Spawners, which send troops down the nearest lane, free and unasked.

use super::{Birth, work_of};
use crate::rules::Stat;
use crate::sim::World;
use crate::sim::state::Slot;

impl World {
    /// One tick of a spawner's work. At a cap it misses its turn: if it waited for room, the oldest
    /// spawners would take it all.
    pub(super) fn muster(&mut self, slot: Slot) {
        let Some(spawner) =
            self.kind_of(slot).spawner.clone().filter(|_| !self.sheets.of(slot).stunned)
        else {
            return;
        };
        let needed = work_of(spawner.every);
        let work = self.state.units.muster[slot].saturating_add(self.stat(slot, Stat::WorkRate));
        self.state.units.muster[slot] = work % needed;
        let (keeper, at) = (self.state.units.owner[slot], self.state.units.position[slot]);
        let owner = if spawner.for_team { self.team_of(keeper) } else { keeper };
        if work < needed || !self.has_room_for(owner, spawner.kind) {
            return;
        }
        let march = self.nearest_march(keeper, at);
        let towards = march.map_or(self.map.area().centre(), |march| march.point);
        let birth = Birth { owner, ..self.birth_beside(slot, spawner.kind, towards) };
        for index in 0..spawner.count {
            let birth = birth.among_others(index, &self.rules);
            let Some(troop) = self.spawn_if_room(birth) else { return };
            self.assign(troop, march.unwrap_or_default(), false);
        }
    }
}
