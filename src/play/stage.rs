//! One game as this machine holds it: building its world, and reporting on it to the session.

use std::sync::Arc;

use super::events::Verdict;
use super::frame::Task;
use super::lineup::setup_of;
use super::steps::Purpose;
use super::tape::Tape;
use super::{GameStep, Match, MatchEvent};
use crate::codec;
use crate::error::{Result, ensure};
use crate::owner::MAX_PLAYERS;
use crate::rules::Rules;
use crate::sim::{Autoplay, World};

pub(super) struct Stage {
    pub first_turn: u32,
    pub first_tick: u32,
    /// The last tick that the simulation has finished.
    pub tick: u32,
    /// With the recipe applied. A game's own simulation has neither rules nor a world.
    pub rules: Option<Arc<Rules>>,
    pub world: Option<World>,
    threads: usize,
    /// Opened once there is a simulation to describe.
    pub tape: Option<Tape>,
    pub autoplay: Option<Autoplay>,
    pub scene_is_ready: bool,
    /// What a game's own simulation has reported since it was last loaded.
    pub own_verdict: Option<Verdict>,
    told_ready: bool,
    told_verdict: bool,
    told_out: [bool; MAX_PLAYERS],
}

impl Stage {
    pub fn load(&mut self, state: &[u8]) -> Result<()> {
        match (&mut self.world, &self.rules) {
            (Some(world), _) => world.reload(state)?,
            (None, Some(rules)) => self.hold(World::restore(rules.clone(), state)?)?,
            (None, None) => {}
        }
        Ok(())
    }

    /// Since the start, or since the save that this game carries on.
    pub fn ticks_played(&self) -> u32 {
        self.tick.saturating_sub(self.first_tick)
    }

    fn hold(&mut self, mut world: World) -> Result<()> {
        world.set_threads(self.threads.max(1))?;
        self.world = Some(world);
        Ok(())
    }

    /// After a load, the session wants to hear everything again.
    pub fn forget_reports(&mut self) {
        (self.told_ready, self.told_verdict, self.own_verdict) = (false, false, None);
        self.told_out = Default::default();
        self.tape.iter_mut().for_each(Tape::rewind);
    }
}

impl Match {
    pub(super) fn set_stage(&mut self, from_start: bool) -> Result<()> {
        self.strike_stage();
        self.cut_earlier_tapes(self.table.game.as_ref().map_or(u32::MAX, |game| game.first_turn));
        let Some(game) = &self.table.game else { return Ok(()) };
        let is_own = self.config.own_game().is_some();
        let has_rules = self.table.charter.as_ref().is_some_and(|it| it.rules.is_some());
        ensure!(is_own != has_rules, Incompatible, "the host runs another kind of simulation");
        let mut stage = Stage {
            first_turn: game.first_turn,
            first_tick: game.first_tick,
            tick: game.tick,
            rules: has_rules.then(|| self.files.cook(self.table.room.recipe())).transpose()?,
            world: None,
            threads: self.config.threads,
            tape: None,
            autoplay: None,
            scene_is_ready: !self.config.loads_scene,
            own_verdict: None,
            told_ready: false,
            told_verdict: false,
            told_out: Default::default(),
        };
        if let Some(rules) = stage.rules.clone().filter(|_| from_start) {
            let setup = setup_of(self.table.room.lineup());
            let map = match &self.files.map {
                Some(map) => setup.furnish_map(&rules, map)?,
                None => setup.generate_map(&rules)?,
            };
            stage.hold(World::new(rules, Arc::new(map), &setup)?)?;
        }
        let in_rule_step = stage.world.as_ref().is_some_and(World::in_rule_step);
        self.exchange.step =
            is_own.then_some(GameStep::Start).or(in_rule_step.then_some(GameStep::RuleStep));
        self.stage = Some(stage);
        self.raise(MatchEvent::Started);
        Ok(())
    }

    pub(super) fn after_tick(&mut self) {
        let (Some(stage), Some(game)) = (&mut self.stage, &self.table.game) else { return };
        stage.tick = game.tick;
        if stage.tape.as_ref().is_some_and(|tape| tape.wants_fingerprint(stage.ticks_played())) {
            self.do_next([Task::Hash(Purpose::Replay)]);
        }
        if self.config.autoplay {
            self.autoplay_in_game();
        }
    }

    /// Whether ticking has stopped, which it does at the same tick on every peer.
    pub(super) fn is_over(&self) -> bool {
        self.table.is_at_tick_limit() || self.world().is_some_and(|it| it.outcome().is_some())
    }

    /// Tells the session, once, that the scene is up, who is knocked out and how the game ended.
    pub(super) fn report_stage(&mut self) -> Result<()> {
        let is_over = self.is_over();
        let (Some(stage), Some(game)) = (&mut self.stage, &self.table.game) else { return Ok(()) };
        stage.tick = game.tick;
        if stage.scene_is_ready && !std::mem::replace(&mut stage.told_ready, true) {
            self.link.session().ready();
        }
        let seats = stage.world.iter().filter(|_| !is_over).flat_map(World::seats);
        for (((number, seat), state), told) in
            (0..).zip(seats).zip(game.seats).zip(&mut stage.told_out)
        {
            if seat.out_since.is_some() && !state.is_out && !*told {
                *told = self.link.session().eliminate(number).is_ok();
            }
        }
        if (is_over || stage.own_verdict.is_some()) && !stage.told_verdict {
            let verdict = stage.world.as_ref().map(Verdict::of).or(stage.own_verdict);
            let result = codec::encode(&verdict.unwrap_or_default());
            stage.told_verdict = self.link.session().finish(result).is_ok();
        }
        Ok(())
    }
}
