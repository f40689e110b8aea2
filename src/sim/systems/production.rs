//! Queues of training, research and upgrades.

use super::{Birth, work_of};
use crate::math::{Fx, Vec2};
use crate::rules::{Amounts, Kind, KindId, Rules, Stat, UpgradeId};
use crate::sim::orders::Verdict;
use crate::sim::state::{Job, Rally, Slot, Task, Verb};
use crate::sim::{EventKind, Refusal, UnitId, World};

pub(in crate::sim) const MAX_JOBS: usize = 16;

impl Job {
    pub(in crate::sim) fn price(self, rules: &Rules) -> Amounts {
        match self {
            Self::Train(kind) | Self::Become(kind) => rules.kind(kind).cost,
            Self::Research(upgrade, level) => {
                rules.upgrades[upgrade.index()].cost.map(|cost| cost.saturating_mul(level.into()))
            }
        }
    }

    /// The supply that it holds while it waits in the queue of a `maker`.
    pub(in crate::sim) fn supply(self, rules: &Rules, maker: &Kind) -> i32 {
        match self {
            Self::Train(kind) => rules.kind(kind).supply_used,
            Self::Become(kind) => (rules.kind(kind).supply_used - maker.supply_used).max(0),
            Self::Research(..) => 0,
        }
    }
}

impl World {
    pub(in crate::sim) fn jobs(&self, unit: UnitId) -> &[Job] {
        self.state.workshops.get(&unit).map_or(&[], |workshop| &workshop.jobs)
    }

    pub(in crate::sim) fn job_ticks(&self, job: Job) -> u32 {
        match job {
            Job::Train(kind) | Job::Become(kind) => self.rules.kind(kind).ticks,
            Job::Research(upgrade, _) => self.rules.upgrades[upgrade.index()].ticks,
        }
    }

    pub(in crate::sim) fn next_research(&self, slot: Slot, upgrade: UpgradeId) -> Job {
        let level =
            self.seat_of(self.state.units.owner[slot]).map_or(0, |seat| seat.level(upgrade));
        Job::Research(upgrade, level.saturating_add(1))
    }

    pub(in crate::sim) fn check_job(&self, slot: Slot, job: Job) -> Verdict {
        let (maker, owner) = (self.kind_of(slot), self.state.units.owner[slot]);
        Refusal::Unable.unless(match job {
            Job::Train(kind) => maker.trains.contains(&kind),
            Job::Become(kind) => maker.upgrades_to.contains(&kind),
            Job::Research(upgrade, _) => {
                maker.researches.contains(&upgrade) && owner.as_seat().is_some()
            }
        })?;
        // Nothing waits behind an upgrade, since the new kind may not be able to do it.
        let jobs = self.jobs(self.state.units.id(slot));
        Refusal::QueueFull
            .unless(jobs.len() < MAX_JOBS && !matches!(jobs.last(), Some(Job::Become(_))))?;
        match job {
            Job::Train(kind) => self.check_purchase(owner, kind, None),
            Job::Become(kind) => {
                self.check_purchase(owner, kind, Some(self.state.units.kind[slot]))
            }
            Job::Research(id, level) => {
                let upgrade = &self.rules.upgrades[id.index()];
                Refusal::LimitReached
                    .unless(level <= upgrade.levels && !self.census.of(owner).is_researching(id))?;
                self.check_requirements(owner, &upgrade.requires)?;
                self.check_funds(owner, &job.price(&self.rules))
            }
        }
    }

    pub(in crate::sim) fn add_job(&mut self, slot: Slot, job: Job) {
        let id = self.state.units.id(slot);
        self.charge(self.state.units.owner[slot], &job.price(&self.rules));
        self.recount(slot, |world| world.state.workshops.entry(id).or_default().jobs.push(job));
    }

    /// Cancels the job at this place in the queue, or the last.
    pub(in crate::sim) fn cancel_job(&mut self, slot: Slot, place: Option<usize>) {
        let place = place.unwrap_or(self.jobs(self.state.units.id(slot)).len().saturating_sub(1));
        if let Some(job) = self.take_job(slot, place) {
            self.refund(self.state.units.owner[slot], &job.price(&self.rules));
        }
    }

    fn take_job(&mut self, slot: Slot, place: usize) -> Option<Job> {
        self.recount(slot, |world| {
            let workshop = world.state.workshops.get_mut(&world.state.units.id(slot))?;
            workshop.work = if place == 0 { 0 } else { workshop.work };
            (place < workshop.jobs.len()).then(|| workshop.jobs.remove(place))
        })
    }

    pub(in crate::sim) fn set_rally(&mut self, slot: Slot, rally: Rally) {
        self.state.workshops.entry(self.state.units.id(slot)).or_default().rally = Some(rally);
    }

    pub(in crate::sim) fn run_workshops(&mut self) {
        let (mut workshops, mut ready) =
            (std::mem::take(&mut self.state.workshops), self.scratch.borrow_list());
        for (unit, workshop) in workshops.iter_mut() {
            let (slot, Some(&job)) = (unit.slot(), workshop.jobs.first()) else { continue };
            if self.state.units.health[slot] > 0 && !self.sheets.of(slot).stunned {
                let needed = work_of(self.job_ticks(job));
                workshop.work =
                    workshop.work.saturating_add(self.stat(slot, Stat::WorkRate)).min(needed);
                ready.extend((workshop.work == needed).then_some(slot));
            }
        }
        self.state.workshops = workshops;
        ready.iter().for_each(|&slot| self.finish_job(slot));
        self.scratch.return_list(ready);
    }

    fn finish_job(&mut self, slot: Slot) {
        let maker = self.state.units.source(slot);
        let job = self.jobs(maker.unit)[0];
        match job {
            // A trainee with nowhere to stand waits in the queue.
            Job::Train(kind) if !self.turn_out(slot, kind) => return,
            Job::Train(_) => {}
            Job::Become(kind) => drop(self.change_kind(slot, kind)),
            Job::Research(upgrade, level) => {
                if let Some(seat) = maker.owner.as_seat() {
                    self.state.seats[usize::from(seat)].upgrades.insert(upgrade, level);
                    self.restat_seat(seat);
                    self.raise_privately(
                        self.event_about(EventKind::Researched, slot).with(upgrade.0, level.into()),
                    );
                }
            }
        }
        self.take_job(slot, 0);
    }

    fn turn_out(&mut self, slot: Slot, kind: KindId) -> bool {
        let maker = self.state.units.source(slot);
        let rally = self.state.workshops.get(&maker.unit).and_then(|workshop| workshop.rally);
        let birth = self.birth_beside(
            slot,
            kind,
            rally.map_or(self.map.area().centre(), |rally| rally.point),
        );
        let Ok(trainee) = self.spawn(birth) else { return false };
        if let Some(Rally { point, deposit }) = rally {
            let deposit = self.check_gather(trainee, deposit);
            let walk = Task::going(Verb::MOVE, point, self.profile(trainee).radius * 6);
            self.assign(trainee, deposit.map_or(walk, |deposit| self.gather_task(&deposit)), false);
        }
        true
    }

    /// On the maker's side that faces `towards`.
    pub(super) fn birth_beside(&self, slot: Slot, kind: KindId, towards: Vec2) -> Birth {
        let (maker, centre) = (self.state.units.source(slot), self.state.units.position[slot]);
        let facing = (towards - centre).angle();
        let way = facing.direction();
        let gap = self.profile(slot).radius + self.rules.kind(kind).radius + Fx::ratio(1, 8);
        let at = centre + way * (gap / way.x.abs().max(way.y.abs()));
        Birth { facing, maker, patron: maker.patron, ..Birth::new(kind, maker.owner, at) }
    }
}
