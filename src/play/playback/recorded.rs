//! Recording a world that is ticked directly, with no session.

use std::path::Path;
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use super::ReplayHeader;
use super::header::Simulation;
use crate::error::{Result, ensure};
use crate::map::Map;
use crate::play::feed;
use crate::play::lineup::lineup_of;
use crate::replay::Recorder;
use crate::rules::Rules;
use crate::sim::{Order, Setup, World};
use crate::turn::Input;

/// A world that runs as fast as it is ticked, and keeps a replay of itself.
pub struct RecordedWorld {
    world: World,
    recorder: Recorder,
    orders: Vec<Input>,
    is_finished: bool,
}

impl RecordedWorld {
    /// The world at tick 0. Given a path, the replay is written there as the game goes.
    pub fn new(
        rules: Arc<Rules>,
        map: Arc<Map>,
        setup: &Setup,
        threads: usize,
        path: Option<&Path>,
    ) -> Result<Self> {
        let name = &rules.name;
        ensure!(
            !rules.play.rule_step,
            Incompatible,
            "{name} has a rule step, so it needs the game's own code"
        );
        let setup = setup.resolved(&rules)?;
        let mut world = World::new(rules, map, &setup)?;
        world.set_threads(threads)?;
        let header = ReplayHeader {
            game_id: String::new(),
            game_version: String::new(),
            recorded_at: path.and_then(|_| UNIX_EPOCH.elapsed().ok()).unwrap_or_default().as_secs(),
            tick_micros: world.rules().tick_ms * 1000,
            first_tick: 0,
            lineup: lineup_of(&setup),
            data: Vec::new(),
            simulation: Simulation::of(&world),
            first_state: None,
        };
        let recorder = Recorder::new(&header.to_bytes(), header.ticks_per_second(), path)?;
        Ok(Self { world, recorder, orders: Vec::new(), is_finished: false })
    }

    /// The world as of the last tick.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Queues an order for the next tick, where it may be refused; see [`World::check`].
    pub fn submit(&mut self, seat: u8, order: &Order) -> Result<()> {
        self.orders.push(Input::Order { seat, bytes: order.to_bytes()? });
        Ok(())
    }

    /// Runs one tick.
    pub fn tick(&mut self) -> Result<()> {
        ensure!(!self.is_finished, WrongState, "the replay has been finished");
        let orders = std::mem::take(&mut self.orders);
        feed::tick(&mut self.world, &orders)?;
        self.world.events().clear();
        let number = self.world.tick_count();
        if self.recorder.wants_fingerprint(number) {
            self.recorder.fingerprint(number, self.world.hash());
        }
        orders.into_iter().for_each(|order| self.recorder.input(order));
        self.recorder.tick()
    }

    /// Ends the game, marks the replay as whole, and returns the bytes of its file.
    pub fn finish(&mut self) -> Result<Vec<u8>> {
        self.is_finished = true;
        self.recorder.finish(Some(self.world.hash()))?;
        Ok(self.recorder.to_bytes())
    }
}
