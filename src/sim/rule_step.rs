//! What a game's own code may do to the world, between ticks and on every machine alike.

use super::state::{Slot, Source, Tweak, UNIT_SLOTS};
use super::systems::{Birth, Blow};
use super::{Event, EventKind, Order, UnitId, World};
use crate::error::{ErrorKind, Result, ensure};
use crate::map::Terrain;
use crate::math::{Angle, Dice, Tile, Vec2};
use crate::owner::Owner;
use crate::rules::{EffectId, KindId, Modifier, ResourceId};

/// The most bytes of its own that a game can keep in the world.
const MAX_BLOB_BYTES: usize = 16 << 20;
/// The most modifiers that the rule step can have on one unit.
pub(super) const MAX_TWEAKS: usize = 256;

/// The open rule step. Each call takes effect at once; one that fails changes nothing.
pub(crate) struct RuleStep<'a> {
    world: &'a mut World,
}

impl World {
    pub(crate) fn in_rule_step(&self) -> bool {
        self.in_rule_step
    }

    pub(crate) fn rule_step(&mut self) -> Result<RuleStep<'_>> {
        ensure!(self.in_rule_step, WrongState, "this call is only allowed during the rule step");
        Ok(RuleStep { world: self })
    }

    pub(crate) fn end_rule_step(&mut self) -> Result<()> {
        self.rule_step()?;
        self.in_rule_step = false;
        self.close_tick();
        if self.state.tick == 0 {
            self.refresh_vision();
        }
        Ok(())
    }

    /// The custom orders of the last tick, each with its seat.
    pub(crate) fn custom_orders(&self) -> &[(u8, Order)] {
        &self.custom_orders
    }

    pub(crate) fn game_blob(&self) -> &[u8] {
        &self.state.game_blob
    }

    /// The game's own numbers for a unit; zeros until it sets them.
    pub(crate) fn game_slots(&self, unit: UnitId) -> [i32; UNIT_SLOTS] {
        self.state.game_slots.get(&unit).copied().unwrap_or_default()
    }
}

impl RuleStep<'_> {
    pub fn dice(&mut self) -> &mut Dice {
        &mut self.world.dice
    }

    /// A finished unit or building. One that moves goes to the nearest open ground.
    pub fn spawn(&mut self, kind: KindId, owner: Owner, at: Vec2, facing: Angle) -> Result<UnitId> {
        self.check_kind(kind)?;
        self.check_owner(owner)?;
        self.check_tile(at.tile())?;
        let slot = self.world.spawn(Birth { facing, ..Birth::new(kind, owner, at) })?;
        Ok(self.world.state.units.id(slot))
    }

    /// Takes a unit out of the world without a death.
    pub fn remove(&mut self, unit: UnitId) -> Result<()> {
        let slot = self.find(unit)?;
        self.world.dismiss(slot);
        self.world.settle();
        Ok(())
    }

    /// Takes exactly `amount` health, from friend or foe. `attacker`, if alive, gets the kill.
    pub fn damage(&mut self, unit: UnitId, amount: i32, attacker: UnitId) -> Result<()> {
        let slot = self.find(unit)?;
        ensure!(amount >= 0, InvalidArgument, "damage cannot be negative, and {amount} is");
        self.world.wound(slot, Blow::exact(self.source(attacker), amount));
        self.world.settle();
        Ok(())
    }

    pub fn heal(&mut self, unit: UnitId, amount: i32, healer: UnitId) -> Result<()> {
        let slot = self.find(unit)?;
        ensure!(amount >= 0, InvalidArgument, "healing cannot be negative, and {amount} is");
        self.world.heal(slot, amount, self.source(healer));
        Ok(())
    }

    /// Puts a unit that moves on the open ground nearest to `at`.
    pub fn place(&mut self, unit: UnitId, at: Vec2) -> Result<()> {
        let slot = self.find(unit)?;
        self.check_tile(at.tile())?;
        let moves = !self.world.kind_of(slot).is_building();
        ensure!(moves, InvalidArgument, "a building cannot be moved: remove it and spawn another");
        self.world.teleport(slot, at)
    }

    /// Gives an order to units of any owner. They pay from their owners' banks.
    pub fn order(&mut self, order: &Order) -> Result<()> {
        let slots = order.units.iter().filter_map(|&id| self.world.state.units.find(id));
        let mut actors = slots.collect();
        self.world.keep_able_actors(order, &mut actors)?;
        self.world.carry_out(order, &actors);
        self.world.settle();
        Ok(())
    }

    /// Changes a stat for `ticks`, or for good.
    pub fn modify(&mut self, unit: UnitId, modifier: Modifier, ticks: Option<u32>) -> Result<()> {
        let slot = self.find(unit)?;
        let state = &mut self.world.state;
        let until = state.tick.saturating_add(ticks.unwrap_or(u32::MAX));
        let tweaks = state.tweaks.entry(unit).or_default();
        let like =
            |tweak: &&mut Tweak| tweak.until == until && tweak.modifier.stat == modifier.stat;
        if let Some(Tweak { modifier: sum, .. }) = tweaks.iter_mut().find(like) {
            sum.add = sum.add.saturating_add(modifier.add);
            sum.percent = sum.percent.saturating_add(modifier.percent);
        } else {
            let room = tweaks.len() < MAX_TWEAKS;
            ensure!(room, LimitExceeded, "a unit can have {MAX_TWEAKS} timed modifiers at most");
            tweaks.push(Tweak { modifier, until });
        }
        self.world.restat(slot);
        Ok(())
    }

    pub fn apply_effect(&mut self, unit: UnitId, effect: EffectId, source: UnitId) -> Result<()> {
        let slot = self.find(unit)?;
        let known = effect.index() < self.world.rules.effects.len();
        ensure!(known, InvalidArgument, "the rules have no such effect");
        self.world.apply_effect(slot, effect, self.source(source));
        self.world.settle();
        Ok(())
    }

    pub fn change_kind(&mut self, unit: UnitId, kind: KindId) -> Result<()> {
        let slot = self.find(unit)?;
        self.check_kind(kind)?;
        let changed = self.world.change_kind(slot, kind);
        ensure!(changed, InvalidArgument, "a unit keeps its footprint and domain when it changes");
        Ok(())
    }

    pub fn change_owner(&mut self, unit: UnitId, owner: Owner) -> Result<()> {
        let slot = self.find(unit)?;
        self.check_owner(owner)?;
        self.world.change_owner(slot, owner);
        Ok(())
    }

    /// Units that can no longer stand there step aside.
    pub fn change_tile(&mut self, tile: Tile, terrain: Terrain) -> Result<()> {
        self.check_tile(tile)?;
        self.world.change_tile(tile, terrain);
        Ok(())
    }

    /// Adds to a seat's bank. A negative amount takes away, down to nothing.
    pub fn grant(&mut self, seat: u8, resource: ResourceId, amount: i32) -> Result<()> {
        let number = u32::from(seat) + 1;
        ensure!(
            self.world.seat(seat).is_some(),
            InvalidArgument,
            "this match has no seat {number}"
        );
        let known = resource.index() < self.world.rules.resources.len();
        ensure!(known, InvalidArgument, "the rules have no such resource");
        self.world.earn(Owner::seat(seat), resource, amount, None);
        Ok(())
    }

    /// Raises a custom event: about a unit, for those who see it, or else for everybody.
    pub fn raise(&mut self, code: u32, amount: i32, unit: UnitId, at: Vec2) {
        let event = match self.world.state.units.find(unit) {
            Some(slot) => self.world.event_about(EventKind::Custom, slot),
            None => Event { at, ..Event::new(EventKind::Custom, Owner::NEUTRAL) },
        };
        self.world.raise(event.with(code, amount));
    }

    /// Ends the match with a winning team, or as a draw.
    pub fn end_match(&mut self, winner: Option<u8>) -> Result<()> {
        self.check_owner(winner.map_or(Owner::NEUTRAL, Owner::team))?;
        ensure!(self.world.outcome().is_none(), WrongState, "the match is already decided");
        self.world.decide(winner);
        Ok(())
    }

    pub fn set_game_slot(&mut self, unit: UnitId, index: usize, value: i32) -> Result<()> {
        self.find(unit)?;
        ensure!(index < UNIT_SLOTS, InvalidArgument, "a unit has {UNIT_SLOTS} slots, from 0");
        self.world.state.game_slots.entry(unit).or_default()[index] = value;
        Ok(())
    }

    pub fn set_game_blob(&mut self, bytes: &[u8]) -> Result<()> {
        let size = bytes.len();
        ensure!(
            size <= MAX_BLOB_BYTES,
            LimitExceeded,
            "the blob has {size} bytes; the limit is {MAX_BLOB_BYTES}"
        );
        bytes.clone_into(&mut self.world.state.game_blob);
        Ok(())
    }

    fn find(&self, unit: UnitId) -> Result<Slot> {
        let missing =
            || ErrorKind::InvalidArgument.because(format!("unit {} is not alive", unit.0));
        self.world.state.units.find(unit).ok_or_else(missing)
    }

    fn source(&self, unit: UnitId) -> Source {
        let units = &self.world.state.units;
        units.find(unit).map_or_else(Source::default, |slot| units.source(slot))
    }

    fn check_kind(&self, kind: KindId) -> Result<()> {
        let known = kind.index() < self.world.rules.kinds.len();
        ensure!(known, InvalidArgument, "the rules have no such kind");
        Ok(())
    }

    fn check_owner(&self, owner: Owner) -> Result<()> {
        ensure!(self.world.has_owner(owner), InvalidArgument, "this match has no {owner}");
        Ok(())
    }

    fn check_tile(&self, tile: Tile) -> Result<()> {
        let (Tile { x, y }, on_map) = (tile, self.world.map.area().contains(tile));
        ensure!(on_map, InvalidArgument, "tile {x},{y} is off the map");
        Ok(())
    }
}
