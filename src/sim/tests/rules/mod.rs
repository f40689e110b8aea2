//! Every rule of the game, each shown in a running world.

mod caps;
mod combat;
mod commands;
mod construction;
mod damaged;
mod economy;
mod faults;
mod ground;
mod lanes;
mod magic;
mod nonsense;
mod orders;
mod production;
mod rule_step;
mod secrets;
mod sight;
mod teams;
mod tug;
mod tutorial;

use super::{Arena, point};
use crate::map::{Lane, Map};
use crate::math::{Fx, Tile, Vec2};
use crate::owner::Owner;
use crate::rules::{AbilityId, EffectId, ResourceId, Stat, UpgradeId};
use crate::sim::{Command, EventKind, Order, Refusal, UnitId, Viewer};

const GOLD: ResourceId = ResourceId(0);
/// Seats 0 and 1 against seat 2.
const TWO_AGAINST_ONE: &[u8] = &[0, 0, 1];

fn open_map() -> Map {
    Arena::map(64, 64, &[])
}

fn lane(points: &[[i32; 2]]) -> Lane {
    Lane { name: "lane".into(), points: points.iter().map(|&[x, y]| Tile::new(x, y)).collect() }
}

/// Only a `throne` is vital in it, so other deaths knock nobody out.
fn arena_on(rules: &str, map: Map, teams: &[u8]) -> Arena {
    Arena::on(&format!("{rules}\n[units.throne]\nvital = true"), map, teams)
}

/// Seat 0 against seat 1, on open ground.
fn duel(rules: &str) -> Arena {
    arena_on(rules, open_map(), &[0, 1])
}

impl Arena {
    fn put(&mut self, kind: &str, seat: u8, x: impl Into<f64>, y: impl Into<f64>) -> UnitId {
        self.spawn(kind, seat, point(x, y))
    }

    fn put_for(&mut self, kind: &str, owner: Owner, x: i32, y: i32) -> UnitId {
        self.spawn_all(kind, owner, [point(x, y)])[0]
    }

    /// Gives an order, and runs the tick that takes it in.
    #[track_caller]
    fn tell(&mut self, seat: u8, command: Command, units: &[UnitId]) {
        assert_eq!(self.check(seat, command.clone(), units), Ok(()));
        self.order(seat, command, units);
        self.run(1);
    }

    fn queue(&mut self, seat: u8, command: Command, unit: UnitId) {
        self.world.submit(seat, Order::new(command, [unit]).queued()).unwrap();
    }

    #[track_caller]
    fn refuses(&self, seat: u8, command: Command, units: &[UnitId], reason: Refusal) {
        assert_eq!(self.check(seat, command, units), Err(reason));
    }

    /// The reasons in the refusal events so far.
    fn refusals(&self) -> Vec<u32> {
        self.raised(EventKind::OrderRefused).iter().map(|event| event.detail).collect()
    }

    /// 0 once it is dead.
    fn health_of(&self, unit: UnitId) -> i32 {
        self.world.unit(unit).map_or(0, |unit| unit.health())
    }

    fn set_health(&mut self, unit: UnitId, health: i32) {
        self.world.state.units.health[unit.slot()] = health;
    }

    /// A death with no killer.
    fn slay(&mut self, unit: UnitId) {
        let blow = crate::sim::systems::Blow::exact(Default::default(), i32::MAX);
        self.world.wound(unit.slot(), blow);
        self.world.settle();
        self.world.close_tick();
    }

    fn stat_of(&self, unit: UnitId, stat: Stat) -> i32 {
        self.unit(unit).stats()[stat]
    }

    fn place_of(&self, unit: UnitId) -> Vec2 {
        self.unit(unit).position()
    }

    fn is_near(&self, unit: UnitId, x: impl Into<f64>, y: impl Into<f64>) -> bool {
        self.place_of(unit).is_within(Fx::ONE, point(x, y))
    }

    /// Sends a unit of seat 0 somewhere, and returns the ticks until it stops.
    #[track_caller]
    fn walk(&mut self, unit: UnitId, x: impl Into<f64>, y: impl Into<f64>) -> u32 {
        self.tell(0, Command::Move(point(x, y)), &[unit]);
        1 + self.run_until(2000, |arena| arena.unit(unit).is_idle())
    }

    fn gold_of(&self, seat: u8) -> i32 {
        self.world.seat(seat).unwrap().bank[GOLD.index()]
    }

    fn set_gold(&mut self, seat: u8, gold: i32) {
        self.world.state.seats[usize::from(seat)].bank[GOLD.index()] = gold;
    }

    /// The living units of a kind.
    fn every(&self, kind: &str) -> Vec<UnitId> {
        let kind = self.kind(kind);
        let units = self.world.units(Viewer::All);
        units.filter(|unit| unit.kind() == kind).map(|unit| unit.id()).collect()
    }

    /// Runs until there is one, and returns the first.
    #[track_caller]
    fn await_a(&mut self, kind: &str, most: u32) -> UnitId {
        self.run_until(most, |arena| !arena.every(kind).is_empty());
        self.every(kind)[0]
    }

    /// The tick and the amount of each blow that this unit took.
    fn blows_on(&self, unit: UnitId) -> Vec<(u32, i32)> {
        let blows = self.raised(EventKind::Hit).into_iter().filter(|event| event.unit == unit);
        blows.map(|event| (event.tick, event.amount)).collect()
    }

    fn ability_named(&self, name: &str) -> AbilityId {
        self.world.rules.abilities().find(|(_, it)| it.name == name).unwrap().0
    }

    fn effect_named(&self, name: &str) -> EffectId {
        self.world.rules.effects().find(|(_, it)| it.name == name).unwrap().0
    }

    fn upgrade_named(&self, name: &str) -> UpgradeId {
        self.world.rules.upgrades().find(|(_, it)| it.name == name).unwrap().0
    }

    fn is_under(&self, unit: UnitId, effect: &str) -> bool {
        self.unit(unit).effects().any(|(id, ..)| id == self.effect_named(effect))
    }

    fn cast_on(&self, ability: &str, target: UnitId) -> Command {
        Command::Cast(self.ability_named(ability), Vec2::ZERO, target)
    }

    fn cast_at(&self, ability: &str, at: Vec2) -> Command {
        Command::Cast(self.ability_named(ability), at, UnitId::NONE)
    }

    fn build(&self, kind: &str, x: i32, y: i32) -> Command {
        Command::Build(self.kind(kind), point(x, y))
    }

    fn train(&self, kind: &str) -> Command {
        Command::Train(self.kind(kind))
    }
}
