//! The world, and the order of a tick.

use std::sync::Arc;

use super::ai::Desk;
use super::derived::{Bodies, Census, FreeSlots, Profile, Relief, Sheets};
use super::diplomacy::{Side, Sides};
use super::events::EventLog;
use super::state::{Origin, Seat, Slot, State};
use super::systems::Scratch;
use super::workers::Workers;
use super::{Order, Outcome};
use crate::error::{Result, ensure};
use crate::map::{Map, Terrain};
use crate::math::{Angle, Dice, Tile, Vec2};
use crate::nav::Nav;
use crate::rules::{Kind, Rules};

/// One match's simulation. The same rules, map, setup and orders give the same bits everywhere.
pub struct World {
    pub(super) rules: Arc<Rules>,
    pub(super) map: Arc<Map>,
    pub(super) origin: Origin,
    pub(super) state: State,

    // Functions of the above.
    pub(super) dice: Dice,
    pub(super) nav: Nav,
    pub(super) relief: Relief,
    pub(super) profiles: Vec<Profile>,
    pub(super) sides: Sides,
    pub(super) census: Census,
    pub(super) sheets: Sheets,
    pub(super) bodies: Bodies,
    pub(super) free_slots: FreeSlots,

    // Alive within one tick and its rule step.
    pub(super) scratch: Scratch,
    pub(super) desk: Desk,
    pub(super) custom_orders: Vec<(u8, Order)>,
    pub(super) in_rule_step: bool,

    // Local to this machine.
    pub(super) previous_positions: Vec<Vec2>,
    pub(super) previous_facings: Vec<Angle>,
    pub(super) log: EventLog,
    pub(super) workers: Workers,
}

impl World {
    /// Raised by any change of results, in the steps that `docs/compatibility.md` gives.
    pub(crate) const REVISION: u16 = 1;

    pub(super) fn assemble(rules: Arc<Rules>, map: Arc<Map>, origin: Origin, state: State) -> Self {
        let mut world = Self {
            origin,
            state: State::default(),
            dice: Dice::resume(*state.dice),
            nav: Nav::new(&map),
            relief: Relief::new(&map),
            profiles: Profile::all(&rules),
            sides: Sides::new(&[]),
            census: Census::default(),
            sheets: Sheets::default(),
            bodies: Bodies::default(),
            free_slots: FreeSlots::default(),
            scratch: Scratch::default(),
            desk: Desk::default(),
            custom_orders: Vec::new(),
            in_rule_step: false,
            previous_positions: Vec::new(),
            previous_facings: Vec::new(),
            log: EventLog::default(),
            workers: Workers::default(),
            rules,
            map,
        };
        world.replace_state(state);
        world
    }

    /// Takes on another state on the same map, and derives everything else from it again.
    pub(super) fn replace_state(&mut self, state: State) {
        let old_sites = self.building_sites();
        let old = std::mem::replace(&mut self.state, state);
        // Touching only what differs keeps most of the routing caches through a seek.
        let sites = self.building_sites();
        old_sites.difference(&sites).for_each(|&site| self.nav.set_blocked(site, false));
        sites.difference(&old_sites).for_each(|&site| self.nav.set_blocked(site, true));
        for &tile in old.terrain.keys().chain(self.state.terrain.keys()) {
            self.nav.set_terrain(tile, self.terrain_at(tile));
        }
        self.dice = Dice::resume(*self.state.dice);
        self.sides = Sides::new(&self.state.seats);
        self.free_slots = FreeSlots::new(&self.state.units);
        self.take_census();
        self.derive_sheets();
        self.index_bodies();
        self.previous_positions.clone_from(&self.state.units.position);
        self.previous_facings.clone_from(&self.state.units.facing);
        self.custom_orders.clear();
        self.in_rule_step = false;
    }

    /// Lets a tick use this many threads, which never changes a result. The default is one.
    pub fn set_threads(&mut self, threads: usize) -> Result<()> {
        self.workers = Workers::new(threads)?;
        Ok(())
    }

    /// Runs one tick. Under rules that have a rule step, the step is open afterwards.
    pub fn tick(&mut self) -> Result<()> {
        ensure!(!self.in_rule_step, WrongState, "the rule step must end before the next tick");
        ensure!(self.state.tick < u32::MAX - 1, LimitExceeded, "the match has run out of ticks");
        self.workers.for_units(self.state.units.rows()).run(|| self.run_systems());
        self.in_rule_step = self.rules.play.rule_step;
        Ok(())
    }

    fn run_systems(&mut self) {
        self.state.tick += 1;
        self.log.begin_tick();
        self.read_inbox();
        self.run_ai();
        self.act();
        self.resolve_deeds();
        self.land_shots();
        self.pass_seconds();
        self.run_workshops();
        self.run_schedule();
        self.settle();
        self.judge();
        self.serve_routes();
        self.close_tick();
        self.refresh_vision_if_due();
    }

    /// Leaves everything derived just as a restore of this state would build it.
    pub(super) fn close_tick(&mut self) {
        self.expire_effects();
        *self.state.dice = self.dice.state();
        self.index_bodies();
    }

    /// Ticks run so far.
    pub fn tick_count(&self) -> u32 {
        self.state.tick
    }

    /// How the match ended, once it has. A decided world can still be ticked.
    pub fn outcome(&self) -> Option<Outcome> {
        *self.state.outcome
    }

    /// Living units, buildings included.
    pub fn unit_count(&self) -> usize {
        self.state.units.rows() - self.free_slots.len()
    }

    pub(crate) fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    /// The map as it was at the start; see also [`World::terrain_at`].
    pub(crate) fn map(&self) -> &Arc<Map> {
        &self.map
    }

    pub(crate) fn terrain_at(&self, tile: Tile) -> Terrain {
        self.state.terrain.get(&tile).copied().unwrap_or_else(|| self.map.terrain_at(tile))
    }

    pub(crate) fn seats(&self) -> &[Seat] {
        &self.state.seats
    }

    pub(crate) fn seat(&self, seat: u8) -> Option<&Seat> {
        self.state.seats.get(usize::from(seat))
    }

    pub(super) fn kind_of(&self, slot: Slot) -> &Kind {
        self.rules.kind(self.state.units.kind[slot])
    }

    pub(super) fn profile(&self, slot: Slot) -> &Profile {
        &self.profiles[self.state.units.kind[slot].index()]
    }

    pub(super) fn side_of(&self, slot: Slot) -> Side {
        self.sides.of(self.state.units.owner[slot])
    }
}
