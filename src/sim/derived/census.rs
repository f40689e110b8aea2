//! Running counts of what each owner has, so that no check has to walk the units.

use crate::owner::{MAX_PLAYERS, Owner};
use crate::rules::{KindId, MAX_RESOURCES, UpgradeId};
use crate::sim::World;
use crate::sim::diplomacy::Side;
use crate::sim::state::{Job, Slot};

#[derive(Default)]
pub(in crate::sim) struct Census {
    /// By [`Owner::index`].
    holdings: [Holdings; Owner::COUNT],
    troops: [i32; MAX_PLAYERS + 1],
}

#[derive(Default)]
pub(in crate::sim) struct Holdings {
    /// By kind.
    finished: Vec<i32>,
    /// By kind, those unfinished or queued too.
    committed: Vec<i32>,
    /// By upgrade, the levels in some queue.
    researching: Vec<i32>,
    /// The most units, each with a full queue, pass 32 bits.
    supply_used: i64,
    pub supply_given: i32,
    pub income: [i64; MAX_RESOURCES],
    pub vital: i32,
}

impl Census {
    pub fn of(&self, owner: Owner) -> &Holdings {
        &self.holdings[owner.index()]
    }

    pub fn troops(&self, side: Side) -> u32 {
        self.troops[usize::from(side)] as u32
    }
}

impl Holdings {
    pub fn finished(&self, kind: KindId) -> u32 {
        self.finished[kind.index()] as u32
    }

    /// Finished, unfinished and queued.
    pub fn committed(&self, kind: KindId) -> u32 {
        self.committed[kind.index()] as u32
    }

    pub fn supply_used(&self) -> i32 {
        i32::try_from(self.supply_used).unwrap_or(i32::MAX)
    }

    pub fn is_researching(&self, upgrade: UpgradeId) -> bool {
        self.researching[upgrade.index()] > 0
    }
}

impl World {
    pub(in crate::sim) fn take_census(&mut self) {
        let (kinds, upgrades) = (self.rules.kinds.len(), self.rules.upgrades.len());
        let nothing = |_| Holdings {
            finished: vec![0; kinds],
            committed: vec![0; kinds],
            researching: vec![0; upgrades],
            ..Holdings::default()
        };
        self.census = Census { holdings: std::array::from_fn(nothing), ..Census::default() };
        for slot in 0..self.state.units.rows() {
            if self.state.units.is_alive(slot) {
                self.count(slot, 1);
            }
        }
    }

    /// Runs a change to a unit's kind, owner, queue or completion, and keeps the counts true.
    pub(in crate::sim) fn recount<T>(
        &mut self,
        slot: Slot,
        change: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.count(slot, -1);
        let result = change(self);
        self.count(slot, 1);
        result
    }

    /// Adds a unit and its queue to the counts, or with a `sign` of -1 takes them off.
    pub(in crate::sim) fn count(&mut self, slot: Slot, sign: i32) {
        let (rules, units) = (&self.rules, &self.state.units);
        let (id, owner) = (units.kind[slot], units.owner[slot]);
        let (kind, held) = (rules.kind(id), &mut self.census.holdings[owner.index()]);
        held.committed[id.index()] += sign;
        held.supply_used += i64::from(sign * kind.supply_used);
        held.vital += sign * i32::from(kind.vital);
        if units.is_finished(slot) {
            held.finished[id.index()] += sign;
            held.supply_given += sign * kind.supply_given;
            for (income, amount) in held.income.iter_mut().zip(kind.income) {
                *income += i64::from(sign * amount);
            }
        }
        let workshop = self.state.workshops.get(&units.id(slot));
        for &job in workshop.into_iter().flat_map(|workshop| &workshop.jobs) {
            held.supply_used += i64::from(sign * job.supply(rules, kind));
            match job {
                Job::Train(made) | Job::Become(made) => held.committed[made.index()] += sign,
                Job::Research(upgrade, _) => held.researching[upgrade.index()] += sign,
            }
        }
        if self.profiles[id.index()].is_troop {
            self.census.troops[usize::from(self.sides.of(owner))] += sign;
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::math::Tile;
    use crate::owner::Owner;
    use crate::sim::state::{Job, Workshop};
    use crate::sim::tests::Arena;

    #[test]
    fn supply_past_32_bits_reads_as_the_most_and_comes_back_exactly() {
        let rules = "units.hive = { supply = 1000, trains = 'hive' }";
        let mut arena = Arena::on(rules, Arena::map(400, 400, &[]), &[0, 1]);
        let places = (0..130_000).map(|at| Tile::new(at % 400, at / 400).centre());
        let hives = arena.spawn_all("hive", Owner::seat(0), places);
        let jobs = vec![Job::Train(arena.kind("hive")); 16];
        let world = &mut arena.world;
        for &hive in &hives {
            world
                .state
                .workshops
                .insert(hive, Workshop { jobs: jobs.clone(), ..Workshop::default() });
        }
        world.take_census();
        assert_eq!(world.supply(0).0, i32::MAX);
        (0..10_000).for_each(|slot| world.count(slot, -1));
        assert_eq!(world.supply(0).0, 120_000 * 17_000);
    }
}
