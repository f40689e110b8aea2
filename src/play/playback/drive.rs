//! Moving a simulation through a replay: playing, seeking and the first pass are all one runner
//! heading for a tick, from where it is or from the nearest saved state.

use std::time::Instant;

use super::{Playback, Simulation};
use crate::codec;
use crate::error::{ErrorKind, Result, ensure};
use crate::play::{GameStep, feed};
use crate::sim::World;

/// One copy of the simulation.
pub(super) struct Runner {
    /// `None` for a game's own simulation, which the game holds.
    pub world: Option<World>,
    /// `None` until it has started.
    pub tick: Option<u32>,
}

/// What stands between a runner and its next move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Chore {
    /// Its tick, or its start, is over once the game has taken its step.
    Arrive,
    /// The first state follows once the game has taken its start step.
    Resume,
    AwaitHash,
    AwaitSave,
    AwaitLoad,
}

impl Playback {
    /// Answers a save step with the whole state.
    pub fn answer_save(&mut self, state: &[u8]) -> Result<()> {
        self.settle(Chore::AwaitSave, "save")?;
        self.keyframes.insert(self.tick_count(), state);
        Ok(())
    }

    /// Answers a load step. A state that could not be read ends the playback.
    pub fn answer_load(&mut self, loaded: bool) -> Result<()> {
        self.settle(Chore::AwaitLoad, "load")?;
        if !loaded {
            let message =
                format!("the game could not load its state of tick {}", self.tick_count());
            self.failure = Some(ErrorKind::Corrupt.because(message));
        } else if self.reached.is_none() {
            self.chore = Some((Chore::Arrive, false));
        }
        self.failure.clone().map_or(Ok(()), Err)
    }

    /// Answers a hash step, with a hash for each section that the game named when it recorded.
    pub fn answer_hash(&mut self, sections: &[u64]) -> Result<()> {
        if let Simulation::Own(own) = &self.replay.header.simulation {
            let (named, given) = (own.sections.len(), sections.len());
            ensure!(named == given, InvalidArgument, "{given} hashes answer for {named} sections");
        }
        self.settle(Chore::AwaitHash, "hash")?;
        self.compare(false, codec::hash_encoded(sections))
    }

    fn settle(&mut self, chore: Chore, step: &str) -> Result<()> {
        let is_owed = self.step.is_none() && self.chore == Some((chore, false));
        ensure!(is_owed, WrongState, "no {step} step is waiting for its answer");
        self.chore = None;
        Ok(())
    }

    pub(super) fn runner(&self, is_ahead: bool) -> &Runner {
        self.ahead.as_ref().filter(|_| is_ahead).unwrap_or(&self.shown)
    }

    pub(super) fn runner_mut(&mut self, is_ahead: bool) -> &mut Runner {
        self.ahead.as_mut().filter(|_| is_ahead).unwrap_or(&mut self.shown)
    }

    pub(super) fn is_ahead_at_work(&self) -> bool {
        let world = self.ahead.as_ref().and_then(|ahead| ahead.world.as_ref());
        self.chore == Some((Chore::Arrive, true)) && world.is_some_and(World::in_rule_step)
    }

    /// Whether the simulation stands exactly at the tick on show.
    pub(super) fn is_between_ticks(&self) -> bool {
        self.shown.tick.is_some() && self.step.is_none() && self.chore.is_none()
    }

    /// Works until the game must act, nothing is left or the budget is spent. The frame's first
    /// move is made whatever the budget.
    pub(super) fn run(&mut self, is_first: bool) -> Result<()> {
        if self.failure.is_none()
            && let Err(error) = self.work(is_first)
        {
            if error.kind() == ErrorKind::Desync {
                return Err(error);
            }
            self.failure = Some(error);
        }
        self.failure.clone().map_or(Ok(()), Err)
    }

    fn work(&mut self, mut is_first: bool) -> Result<()> {
        while !self.waits_for_game() {
            if let Some((chore, is_ahead)) = self.chore.take() {
                if chore == Chore::Resume {
                    self.step = self.replay.header.first_state.clone().map(GameStep::Load);
                    self.chore = Some((Chore::AwaitLoad, false));
                } else {
                    self.arrive(is_ahead)?;
                }
                continue;
            }
            self.note_arrivals();
            let is_late = || self.deadline.is_some_and(|deadline| Instant::now() > deadline);
            if !std::mem::take(&mut is_first) && is_late() {
                break;
            } else if self.shown.tick.is_none() {
                self.start();
            } else if self.shown.tick != Some(self.due_tick()) {
                self.head_for(false, self.due_tick())?;
            } else if self.ahead.is_some() {
                self.head_for(true, self.last_tick)?;
            } else {
                break;
            }
        }
        Ok(())
    }

    fn waits_for_game(&mut self) -> bool {
        let Some((chore, _)) = self.chore else { return false };
        let in_rule_step = self.world().is_some_and(World::in_rule_step);
        self.step.take_if(|step| *step == GameStep::RuleStep && !in_rule_step);
        in_rule_step || self.step.is_some() || !matches!(chore, Chore::Arrive | Chore::Resume)
    }

    /// Ends a seek, or the first pass, that has got where it was going.
    fn note_arrivals(&mut self) {
        if self.is_seeking && self.shown.tick == Some(self.due_tick()) {
            self.is_seeking = false;
            self.shown.world.iter_mut().for_each(World::announce_replacement);
        }
        self.ahead.take_if(|_| self.reached == Some(self.last_tick));
    }

    fn start(&mut self) {
        let header = &self.replay.header;
        self.shown.tick = Some(header.first_tick);
        (self.step, self.chore) = match (&self.shown.world, &header.first_state) {
            (Some(world), _) => (rule_step_of(world), Some((Chore::Arrive, false))),
            (None, None) => (Some(GameStep::Start), Some((Chore::Arrive, false))),
            (None, Some(_)) => (Some(GameStep::Start), Some((Chore::Resume, false))),
        };
    }

    /// Makes one move towards `target`: a load if that gets nearer, or else a tick.
    fn head_for(&mut self, is_ahead: bool, target: u32) -> Result<()> {
        let keyframe = self.keyframes.latest(target).expect("the first state is always kept");
        // Plain play never jumps, so that every event is raised.
        let may_jump = is_ahead || self.is_seeking;
        match self.runner(is_ahead).tick {
            Some(tick) if tick < target && !(may_jump && tick < keyframe) => {
                self.tick(is_ahead, tick)
            }
            _ => self.load(is_ahead, keyframe),
        }
    }

    fn load(&mut self, is_ahead: bool, tick: u32) -> Result<()> {
        let state = self.keyframes.state(tick)?;
        let runner = self.runner_mut(is_ahead);
        runner.tick = Some(tick);
        if let Some(world) = &mut runner.world {
            return world.reload(&state);
        }
        (self.step, self.chore) = (Some(GameStep::Load(state)), Some((Chore::AwaitLoad, false)));
        Ok(())
    }

    fn tick(&mut self, is_ahead: bool, from: u32) -> Result<()> {
        let (inputs, is_seeking) = (self.replay.inputs_after(from), self.is_seeking);
        let runner = self.runner_mut(is_ahead);
        runner.tick = Some(from + 1);
        self.step = match &mut runner.world {
            Some(world) => {
                if is_ahead {
                    world.events().clear();
                }
                world.set_catching_up(is_seeking);
                feed::tick(world, &inputs)?;
                rule_step_of(world)
            }
            None => Some(GameStep::Tick(inputs)),
        };
        self.chore = Some((Chore::Arrive, is_ahead));
        Ok(())
    }

    fn arrive(&mut self, is_ahead: bool) -> Result<()> {
        let tick = self.runner(is_ahead).tick;
        if tick > self.reached { self.reach_new_tick(is_ahead) } else { Ok(()) }
    }

    /// The first pass's work, done once for each tick and in order, by whichever runner gets
    /// there first.
    fn reach_new_tick(&mut self, is_ahead: bool) -> Result<()> {
        let runner = self.ahead.as_ref().filter(|_| is_ahead).unwrap_or(&self.shown);
        self.reached = runner.tick;
        if let Some((scout, world)) = self.scout.as_mut().zip(runner.world.as_ref()) {
            scout.observe(world, self.reached == Some(self.last_tick));
        }
        match (self.replay.fingerprint(self.first_pass_tick()), &runner.world) {
            (Some(_), Some(world)) => self.compare(is_ahead, world.hash()),
            (Some(_), None) => {
                (self.step, self.chore) = (Some(GameStep::Hash), Some((Chore::AwaitHash, false)));
                Ok(())
            }
            (None, _) => {
                self.keep_state_if_due(is_ahead);
                Ok(())
            }
        }
    }

    fn compare(&mut self, is_ahead: bool, hash: u64) -> Result<()> {
        self.keep_state_if_due(is_ahead);
        let tick = self.first_pass_tick();
        let Some(recorded) = self.replay.fingerprint(tick).filter(|&recorded| recorded != hash)
        else {
            return Ok(());
        };
        (self.last_tick, self.has_diverged) = (tick, true);
        self.playhead = self.playhead.min(self.end_of(tick));
        let cause = if self.replay.needs_game_code() {
            "the game's own code has changed or is not deterministic"
        } else {
            "the machine that recorded it was out of sync"
        };
        Err(ErrorKind::Desync.because(format!(
            "the replay does not play as it was recorded: tick {tick} gives hash {hash:016x}, not \
             {recorded:016x}; most likely {cause}"
        )))
    }

    fn keep_state_if_due(&mut self, is_ahead: bool) {
        let tick = self.first_pass_tick();
        if !self.keyframes.is_due(tick) {
            return;
        }
        match self.runner(is_ahead).world.as_ref().map(World::snapshot) {
            Some(state) => self.keyframes.insert(tick, &state),
            None => {
                (self.step, self.chore) = (Some(GameStep::Save), Some((Chore::AwaitSave, false)))
            }
        }
    }
}

fn rule_step_of(world: &World) -> Option<GameStep> {
    world.in_rule_step().then_some(GameStep::RuleStep)
}
