//! Every unit's stats with its upgrades and effects applied. Units that differ in nothing share
//! one sheet, so an army's stats stay in the cache.

use crate::owner::Owner;
use crate::rules::{Kind, KindId, Modifier, Rules, Stat, Stats};
use crate::sim::World;
use crate::sim::state::{Seat, Slot};

#[derive(Clone, Copy, Default)]
pub(in crate::sim) struct Sheet {
    pub stats: Stats,
    pub stunned: bool,
}

#[derive(Default)]
pub(in crate::sim) struct Sheets {
    /// One for each kind and patron, and after those the private ones.
    sheets: Vec<Sheet>,
    shared: usize,
    spare: Vec<u32>,
    of_slot: Vec<u32>,
}

impl Sheets {
    #[inline]
    pub fn of(&self, slot: Slot) -> &Sheet {
        &self.sheets[self.of_slot[slot] as usize]
    }

    /// Gives the unit the sheet at `index`, and keeps its private one for another.
    fn point(&mut self, slot: Slot, index: u32) {
        if slot >= self.of_slot.len() {
            self.of_slot.resize(slot + 1, 0);
        }
        let old = std::mem::replace(&mut self.of_slot[slot], index);
        if old as usize >= self.shared {
            self.spare.push(old);
        }
    }

    pub fn release(&mut self, slot: Slot) {
        self.point(slot, 0);
    }

    fn keep(&mut self, sheet: Sheet) -> u32 {
        let index = self.spare.pop().unwrap_or_else(|| {
            self.sheets.push(sheet);
            self.sheets.len() as u32 - 1
        });
        self.sheets[index as usize] = sheet;
        index
    }
}

fn shared_index(rules: &Rules, kind: KindId, patron: Owner) -> usize {
    patron.index() * rules.kinds.len() + kind.index()
}

fn times(modifier: &Modifier, count: i32) -> Modifier {
    let (add, percent) =
        (modifier.add.saturating_mul(count), modifier.percent.saturating_mul(count));
    Modifier { add, percent, ..*modifier }
}

fn researched<'a>(
    rules: &'a Rules,
    seat: Option<&'a Seat>,
    kind: KindId,
) -> impl Iterator<Item = Modifier> + 'a {
    let levels = seat.into_iter().flat_map(|seat| &seat.upgrades);
    let upgrades = levels.map(|(upgrade, &level)| (&rules.upgrades[upgrade.index()], level));
    let fitting = upgrades.filter(move |(upgrade, _)| upgrade.filter.admits(rules.kind(kind).tags));
    fitting.flat_map(|(upgrade, level)| {
        upgrade.modifiers.iter().map(move |one| times(one, level.into()))
    })
}

impl World {
    pub(in crate::sim) fn derive_sheets(&mut self) {
        let rules = &self.rules;
        let plain = |kind: &Kind| Sheet { stats: kind.stats, stunned: false };
        let shared = Owner::COUNT * rules.kinds.len();
        let sheets = rules.kinds.iter().map(plain).cycle().take(shared).collect();
        let units = &self.state.units;
        let index = |slot| shared_index(rules, units.kind[slot], units.patron[slot]) as u32;
        self.sheets = Sheets {
            sheets,
            shared,
            spare: Vec::new(),
            of_slot: (0..units.rows()).map(index).collect(),
        };
        let under_effects = self.state.effects.iter().map(|active| active.unit);
        let special: Vec<_> = under_effects.chain(self.state.tweaks.keys().copied()).collect();
        (0..self.seats().len() as u8).for_each(|seat| self.derive_shared_sheets(seat));
        special.into_iter().for_each(|unit| self.derive_sheet(unit.slot()));
    }

    fn derive_shared_sheets(&mut self, number: u8) {
        let (rules, seat) = (&self.rules, self.state.seats.get(usize::from(number)));
        for (id, kind) in rules.kinds() {
            let stats = kind.stats.modified(researched(rules, seat, id));
            self.sheets.sheets[shared_index(rules, id, Owner::seat(number))].stats = stats;
        }
    }

    pub(in crate::sim) fn derive_sheet(&mut self, slot: Slot) {
        let (rules, units) = (&self.rules, &self.state.units);
        let (id, kind, patron) = (units.id(slot), units.kind[slot], units.patron[slot]);
        let (effects, tweaks) = (self.effects_on(id), self.state.tweaks.get(&id));
        let index = if effects.is_empty() && tweaks.is_none() {
            shared_index(rules, kind, patron) as u32
        } else {
            let effects =
                effects.iter().map(|active| (&rules.effects[active.effect.index()], active.stacks));
            let stunned = effects.clone().any(|(effect, _)| effect.stuns);
            let timed = effects.flat_map(|(effect, stacks)| {
                effect.modifiers.iter().map(move |one| times(one, stacks.into()))
            });
            let tweaks = tweaks.into_iter().flatten().map(|tweak| tweak.modifier);
            let modifiers =
                researched(rules, self.seat_of(patron), kind).chain(timed).chain(tweaks);
            let stats = rules.kind(kind).stats.modified(modifiers);
            self.sheets.keep(Sheet { stats, stunned })
        };
        self.sheets.point(slot, index);
    }

    /// Works a unit's stats out again. It keeps its share of full health.
    pub(in crate::sim) fn restat(&mut self, slot: Slot) {
        self.restat_from(slot, self.stat(slot, Stat::MaxHealth));
    }

    fn restat_from(&mut self, slot: Slot, old_max: i32) {
        self.derive_sheet(slot);
        let (stats, units) = (&self.sheets.of(slot).stats, &mut self.state.units);
        if units.health[slot] > 0 {
            let max = i64::from(stats[Stat::MaxHealth]);
            units.health[slot] =
                (i64::from(units.health[slot]) * max / i64::from(old_max)).clamp(1, max) as i32;
        }
        units.mana[slot] = units.mana[slot].min(stats[Stat::MaxMana]);
    }

    /// After research.
    pub(in crate::sim) fn restat_seat(&mut self, seat: u8) {
        let units = &self.state.units;
        let own = units.living().filter(|&slot| units.patron[slot] == Owner::seat(seat));
        let own: Vec<_> = own.map(|slot| (slot, self.stat(slot, Stat::MaxHealth))).collect();
        self.derive_shared_sheets(seat);
        own.into_iter().for_each(|(slot, old_max)| self.restat_from(slot, old_max));
    }
}
