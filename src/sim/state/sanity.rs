//! Checks that a decoded state makes sense, so that ticking it cannot panic, and ends. It may be slow.

use super::{Input, Job, Leg, Route, Seat, Slot, Source, State, Task, UnitId, Verb};
use crate::error::{Result, ensure};
use crate::map::Map;
use crate::math::{Rect, Vec2};
use crate::owner::{MAX_PLAYERS, Owner};
use crate::rules::{KindId, Rules};
use crate::sim::rule_step::MAX_TWEAKS;
use crate::sim::systems::{MAX_JOBS, MOST_ADMITTED, Planes};

struct Sense<'a> {
    state: &'a State,
    rules: &'a Rules,
    map: &'a Map,
    /// By code, whether an owner is in the match.
    owners: [bool; 256],
}

type Check = fn(&Sense) -> bool;

impl State {
    pub(super) fn check_sense(&self, rules: &Rules, map: &Map) -> Result<()> {
        let mut owners = [false; 256];
        let seats = (0..).zip(self.seats.iter().take(MAX_PLAYERS));
        let present =
            seats.flat_map(|(number, seat)| [Owner::seat(number), Owner::team(seat.team)]);
        present.chain([Owner::NEUTRAL]).for_each(|owner| owners[usize::from(owner.code())] = true);
        let sense = Sense { state: self, rules, map, owners };
        let checks: [(&str, Check); 8] = [
            ("seats", |sense| sense.seats()),
            ("units", |sense| (0..sense.state.units.rows()).all(|slot| sense.row(slot))),
            ("buildings", |sense| sense.buildings()),
            ("queues", |sense| sense.queues()),
            ("orders", |sense| sense.inbox()),
            ("effects and shots", |sense| sense.effects()),
            ("fog", |sense| sense.fog()),
            ("routes and tiles", |sense| sense.ground()),
        ];
        for (part, holds) in checks {
            ensure!(holds(&sense), Corrupt, "the snapshot is damaged: its {part} make no sense");
        }
        Ok(())
    }
}

impl Sense<'_> {
    fn on_map(&self, point: Vec2) -> bool {
        self.map.area().contains(point.tile())
    }

    fn kind(&self, kind: KindId) -> bool {
        kind.index() < self.rules.kinds.len()
    }

    fn owner(&self, owner: Owner) -> bool {
        self.owners[usize::from(owner.code())]
    }

    fn source(&self, source: Source) -> bool {
        self.kind(source.kind) && self.owner(source.owner) && self.owner(source.patron)
    }

    fn alive(&self, unit: &UnitId) -> bool {
        self.state.units.find(*unit).is_some()
    }

    fn seats(&self) -> bool {
        let (rules, seats) = (self.rules, &self.state.seats);
        let sound = |seat: &Seat| {
            usize::from(seat.team) < MAX_PLAYERS
                && seat.faction.is_none_or(|faction| faction.index() < rules.factions.len())
                && seat.perk.is_none_or(|perk| perk.index() < rules.perks.len())
                && seat.upgrades.keys().all(|upgrade| upgrade.index() < rules.upgrades.len())
                && seat.bank.iter().all(|&held| held >= 0)
                && self.on_map(seat.start)
                && seat.alarm.is_none_or(|(_, at)| self.on_map(at))
        };
        let winner = self.state.outcome.and_then(|outcome| outcome.winner);
        (1..=MAX_PLAYERS).contains(&seats.len())
            && seats.iter().all(sound)
            && winner.is_none_or(|team| self.owner(Owner::team(team)))
            && self.state.brains.len() == seats.len()
    }

    fn row(&self, slot: Slot) -> bool {
        let units = &self.state.units;
        let (fight, cargo) = (units.fight[slot], units.cargo[slot]);
        units.id(slot).generation() == units.generation[slot]
            && self.source(units.source(slot))
            && self.on_map(units.position[slot])
            && (units.health[slot] > 0) == units.is_alive(slot)
            && (units.mana[slot]
                | units.unbuilt[slot]
                | units.muster[slot]
                | fight.swing
                | cargo.amount)
                >= 0
            && (cargo.resource as usize) < self.rules.resources.len().max(1)
            && usize::from(fight.spell) <= self.rules.abilities.len()
            && self.task(&units.task[slot])
            && self.route(&units.route[slot])
    }

    fn task(&self, task: &Task) -> bool {
        let detail = usize::from(task.detail);
        let known = match task.verb {
            Verb::BUILD => self.rules.kinds.get(detail).is_some_and(|kind| kind.is_building()),
            Verb::CAST => detail < self.rules.abilities.len(),
            _ => true,
        };
        known && task.work >= 0 && self.on_map(task.point) && self.on_map(task.second_point)
    }

    fn route(&self, route: &Route) -> bool {
        // One that has a leg may ask for the next at any time.
        let has_goal = route.waiting != 0 || route.leg != Leg::NONE;
        self.on_map(route.to) && (!has_goal || route.goal().overlaps(self.map.area()))
    }

    /// No tiles, unless the kind is a building.
    fn site(&self, kind: KindId, at: Vec2) -> Rect {
        Rect::around(at.tile(), self.rules.kind(kind).footprint)
    }

    /// Each lies whole on the map, clear of the others.
    fn buildings(&self) -> bool {
        let (units, map) = (&self.state.units, self.map);
        let mut covered = vec![false; map.terrain.len()];
        let claim =
            |tile| map.index(tile).is_some_and(|at| !std::mem::replace(&mut covered[at], true));
        let sites = units.living().map(|slot| self.site(units.kind[slot], units.position[slot]));
        sites.flat_map(Rect::tiles).all(claim)
    }

    fn queues(&self) -> bool {
        let job = |job: &Job| match *job {
            Job::Train(kind) | Job::Become(kind) => self.kind(kind),
            Job::Research(upgrade, _) => upgrade.index() < self.rules.upgrades.len(),
        };
        let state = self.state;
        let keys = state.agendas.keys().chain(state.workshops.keys());
        keys.chain(state.tweaks.keys()).chain(state.game_slots.keys()).all(|unit| self.alive(unit))
            && state.agendas.values().flatten().all(|task| self.task(task))
            && state.tweaks.values().all(|tweaks| tweaks.len() <= MAX_TWEAKS)
            && state.workshops.values().all(|workshop| {
                workshop.jobs.len() <= MAX_JOBS
                    && workshop.jobs.iter().all(job)
                    && workshop.rally.is_none_or(|rally| self.on_map(rally.point))
            })
    }

    /// An order names each unit once. All else about it is checked when it is obeyed.
    fn inbox(&self) -> bool {
        self.state.inbox.iter().all(|input| match input {
            Input::Order(_, order) => order.units.is_sorted_by(|one, next| one < next),
            _ => true,
        })
    }

    fn effects(&self) -> bool {
        let (effects, shots) = (&self.state.effects, &self.state.shots);
        effects.is_sorted_by(|one, next| (one.unit, one.effect) < (next.unit, next.effect))
            && effects.iter().all(|on| {
                let known = on.effect.index() < self.rules.effects.len();
                known
                    && (1..=255).contains(&on.stacks)
                    && self.alive(&on.unit)
                    && self.source(on.source)
            })
            && shots.iter().all(|shot| {
                self.source(shot.source) && self.on_map(shot.from) && self.on_map(shot.aim)
            })
    }

    fn fog(&self) -> bool {
        let state = self.state;
        let teams = state.seats.iter().map(|seat| usize::from(seat.team) + 1).max().unwrap_or(0);
        let planes = if self.rules.play.fog { teams } else { 0 };
        let words = planes * Planes::of(self.map).words;
        (state.visible.len(), state.explored.len(), state.memories.len()) == (words, words, planes)
            && state.memories.iter().all(|team| team.is_sorted_by_key(|memory| memory.id))
            && state.memories.iter().flatten().all(|memory| {
                self.kind(memory.kind)
                    && self.owner(memory.owner)
                    && self.on_map(memory.position)
                    && self.map.area().covers(self.site(memory.kind, memory.position))
            })
    }

    fn ground(&self) -> bool {
        let admitted = &self.state.routing.admitted;
        admitted.len() <= MOST_ADMITTED
            && admitted.is_sorted_by(|one, next| one.0 < next.0)
            && self.state.terrain.keys().all(|&tile| self.map.area().contains(tile))
    }
}
