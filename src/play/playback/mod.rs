//! Watching a replay: its clock, its controls, and what a game reads from it.

mod analysis;
mod drive;
mod header;
mod keyframes;
mod recorded;
mod replay;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::{Duration, Instant};

pub use header::ReplayHeader;
pub(super) use header::Simulation;
pub use recorded::RecordedWorld;
pub use replay::{Handover, Replay};

use super::{GameStep, Save};
use crate::analysis::Scout;
use crate::error::{Error, Result, ensure};
use crate::sim::World;
use drive::{Chore, Runner};
use keyframes::Keyframes;

const SLOWEST_PERCENT: u32 = 10;
const FASTEST_PERCENT: u32 = 800;
const DEFAULT_MEMORY_CAP: usize = 128 << 20;

/// What the watching game brings to a replay.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PlaybackConfig {
    /// The game's id and code version, if it takes the steps that a replay with a rule step or a
    /// simulation of its own needs. They must then be the replay's.
    pub game_code: Option<(String, String)>,
    /// The most bytes of saved states to keep for seeking; 0 is 128 MiB.
    pub memory_cap: usize,
    /// Threads for the world; 0 is one.
    pub threads: usize,
}

/// A replay being watched.
///
/// Its frame loop is that of a match: call [`update`](Self::update) once a frame, then
/// [`next_step`](Self::next_step) until it gives nothing, then read events and views. What is left
/// of each frame's budget goes to the *first pass*, which runs ahead on a second world, checks the
/// fingerprints and saves the states that seeks start from.
pub struct Playback {
    replay: Arc<Replay>,
    shown: Runner,
    /// Runs the first pass, and is dropped at its end. A game's own simulation has only one state,
    /// so there the first pass goes as far as the playback has been.
    ahead: Option<Runner>,
    keyframes: Keyframes,
    /// Sees each tick of the first pass. A game's own simulation has none.
    scout: Option<Scout>,
    /// The furthest tick that either runner has finished with.
    reached: Option<u32>,
    /// The replay's last tick, or the one whose fingerprint did not match.
    last_tick: u32,
    has_diverged: bool,

    /// The moment on show, in microseconds since tick 0. Tick `n` ends at `n` tick lengths.
    playhead: u64,
    speed_percent: u32,
    is_paused: bool,
    is_seeking: bool,

    /// What is left to do for the tick that a runner is at, and whether that is the one ahead.
    chore: Option<(Chore, bool)>,
    /// The step that the game has not taken yet.
    step: Option<GameStep>,
    deadline: Option<Instant>,
    failure: Option<Error>,
}

impl Playback {
    /// Starts at the first tick, playing at normal speed.
    pub fn new(replay: Arc<Replay>, config: &PlaybackConfig) -> Result<Self> {
        config.check_code(&replay)?;
        let header = &replay.header;
        let runner = || {
            let mut world = header.world(replay.rules())?;
            world.iter_mut().try_for_each(|world| world.set_threads(config.threads.max(1)))?;
            Ok::<_, Error>(Runner { world, tick: None })
        };
        let cap = if config.memory_cap == 0 { DEFAULT_MEMORY_CAP } else { config.memory_cap };
        let shown = runner()?;
        Ok(Self {
            scout: shown.world.as_ref().map(Scout::new),
            shown,
            ahead: replay.rules().map(|_| runner()).transpose()?,
            keyframes: Keyframes::new(header.first_tick, header.ticks_per_second(), cap),
            reached: None,
            last_tick: replay.last_tick(),
            has_diverged: false,
            playhead: u64::from(header.first_tick) * u64::from(header.tick_micros),
            speed_percent: 100,
            is_paused: false,
            is_seeking: false,
            chore: None,
            step: None,
            deadline: None,
            failure: None,
            replay,
        })
    }

    /// Begins a frame, `elapsed` after the last: runs the ticks that are due and then the first
    /// pass, for about `budget` at most. It stops early for a step of the game's.
    ///
    /// A fingerprint that does not match is reported once, and the replay then ends at that tick.
    /// Any other error is final.
    pub fn update(&mut self, elapsed: Duration, budget: Option<Duration>) -> Result<()> {
        self.deadline = budget.and_then(|budget| Instant::now().checked_add(budget));
        if !self.is_paused && !self.is_seeking && self.shown.tick.is_some() {
            let played = elapsed.as_micros() * u128::from(self.speed_percent) / 100;
            // What the last frame had no time for is forgotten, so a slow machine just plays slower.
            let playhead = self.playhead.min(self.end_of(self.tick_count()));
            self.playhead = playhead.saturating_add(played.try_into().unwrap_or(u64::MAX));
            self.playhead = self.playhead.min(self.end_of(self.last_tick));
        }
        self.run(true)
    }

    /// Carries on the frame, within its budget, up to the next step that the game must take.
    /// There is none while an answer is owed or a rule step is open.
    pub fn next_step(&mut self) -> Result<Option<GameStep>> {
        self.run(false)?;
        Ok(self.step.take())
    }

    /// Heads for `tick`, or the nearest that the replay has. The next frames get there.
    pub fn seek(&mut self, tick: u32) {
        self.playhead = self.end_of(tick.clamp(self.replay.header.first_tick, self.last_tick));
        self.is_seeking = true;
    }

    /// Pauses, and moves by this many ticks. Forwards their events are raised as usual; backwards
    /// it is a seek.
    pub fn move_by(&mut self, ticks: i32) {
        let was_seeking = self.is_seeking;
        self.seek(self.due_tick().saturating_add_signed(ticks));
        (self.is_paused, self.is_seeking) = (true, was_seeking || ticks < 0);
    }

    /// Stops the clock or starts it again. Seeks and the first pass go on.
    pub fn set_paused(&mut self, paused: bool) {
        self.is_paused = paused;
    }

    /// From 10 to 800 percent.
    pub fn set_speed(&mut self, percent: u32) -> Result<()> {
        ensure!(
            (SLOWEST_PERCENT..=FASTEST_PERCENT).contains(&percent),
            InvalidArgument,
            "a replay plays at {SLOWEST_PERCENT} to {FASTEST_PERCENT} percent, not {percent}"
        );
        self.speed_percent = percent;
        Ok(())
    }

    /// The game at the tick on show, for a live match to carry on with `seat` as the person's. A
    /// game's own simulation passes its state, having taken every step that it was given.
    pub fn take_over(&self, seat: u8, own_state: &[u8]) -> Result<Save> {
        let is_settled = self.is_between_ticks() && !self.is_seeking;
        ensure!(is_settled, WrongState, "a seek or a step is unfinished; keep updating");
        let state = self.shown.world.as_ref().map_or_else(|| own_state.to_vec(), World::snapshot);
        Save::of_position(&self.replay.header, seat, self.tick_count(), state)
    }

    /// What is being watched.
    pub fn replay(&self) -> &Replay {
        &self.replay
    }

    /// The world on show or, during a rule step, the one whose step it is. A game's own simulation
    /// has none.
    pub fn world(&self) -> Option<&World> {
        self.runner(self.is_ahead_at_work()).world.as_ref()
    }

    /// The same world, to read its events or run its rule step. Any other change is a desync.
    pub fn world_mut(&mut self) -> Option<&mut World> {
        self.runner_mut(self.is_ahead_at_work()).world.as_mut()
    }

    /// The tick on show.
    pub fn tick_count(&self) -> u32 {
        self.shown.tick.unwrap_or(self.replay.header.first_tick)
    }

    /// The tick that the step last given is for, which in the first pass is not the one on show.
    pub(crate) fn step_tick(&self) -> u32 {
        self.runner(self.is_ahead_at_work()).tick.unwrap_or(self.replay.header.first_tick)
    }

    /// How far to draw between the last two ticks, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        let left = self.end_of(self.tick_count()).saturating_sub(self.playhead);
        let left = if self.is_seeking { 0 } else { left };
        1.0 - left as f32 / self.replay.header.tick_micros as f32
    }

    /// The last tick that can be played.
    pub fn last_tick(&self) -> u32 {
        self.last_tick
    }

    /// How far the first pass has come. Seeks up to there are quick.
    pub fn first_pass_tick(&self) -> u32 {
        self.reached.unwrap_or(self.replay.header.first_tick)
    }

    /// Whether the last tick is where a fingerprint did not match.
    pub fn has_diverged(&self) -> bool {
        self.has_diverged
    }

    /// Whether a seek has not arrived yet.
    pub fn is_seeking(&self) -> bool {
        self.is_seeking
    }

    /// Whether the clock is stopped.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// The speed, in percent.
    pub fn speed_percent(&self) -> u32 {
        self.speed_percent
    }

    /// The bytes of saved states that it holds.
    pub fn memory_used(&self) -> usize {
        self.keyframes.bytes()
    }

    fn end_of(&self, tick: u32) -> u64 {
        u64::from(tick) * u64::from(self.replay.header.tick_micros)
    }

    /// The tick that the playhead is in.
    fn due_tick(&self) -> u32 {
        self.playhead.div_ceil(self.replay.header.tick_micros.into()) as u32
    }
}

impl PlaybackConfig {
    fn check_code(&self, replay: &Replay) -> Result<()> {
        let ReplayHeader { game_id, game_version, .. } = &replay.header;
        let part = if replay.rules.is_some() { "rule step" } else { "simulation" };
        let needs = format!(
            "the replay needs a game's own code: the {part} of {game_id:?}, version {game_version:?}"
        );
        if replay.needs_game_code() {
            ensure!(self.game_code.is_some(), Incompatible, "{needs}");
            let (id, version) = self.game_code.clone().unwrap_or_default();
            let is_same = (&id, &version) == (game_id, game_version);
            ensure!(is_same, Incompatible, "{needs}; this is {id:?}, version {version:?}");
        }
        Ok(())
    }
}
