//! A replay being watched: its frames and its controls.

use std::ffi::{c_char, c_void};
use std::time::Duration;

use super::InstepReplay;
use crate::error::{ErrorKind, Result};
use crate::ffi::boundary::{Guarded, Record, borrow, create, free, handle, optional_text};
use crate::ffi::boundary::{out_struct, read_struct, with, with_mut, write_bytes};
use crate::ffi::matches::{frame_budget, read_state};
use crate::ffi::numbers::player;
use crate::ffi::world::{HoldsWorld, lend};
use crate::ffi::{InstepFlag, InstepResult, InstepWorld};
use crate::play::{GameStep, Playback, PlaybackConfig};
use crate::sim::World;

/// A replay being watched.
pub struct InstepPlayback(Guarded<HeldPlayback>);
handle!(InstepPlayback, HeldPlayback, "playback");

/// A playback, with the step last polled, whose details are read by further calls.
pub(crate) struct HeldPlayback {
    pub(super) inner: Playback,
    pub(super) step: Option<GameStep>,
}

impl HoldsWorld for HeldPlayback {
    fn held_world(&mut self) -> Result<&mut World> {
        let none = || ErrorKind::WrongState.because("a game's own simulation has no world");
        self.inner.world_mut().ok_or_else(none)
    }
}

/// What the watching game brings to a replay.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct InstepPlaybackConfig {
    /// The struct's sizeof.
    pub size: u32,
    /// Threads for the world; 1 by default.
    pub threads: u32,
    /// The most bytes of saved states to keep for seeking; 128 MiB by default.
    pub memory_cap: usize,
    /// Setting this, even to "", says that the game takes the steps that a replay with a rule step
    /// or a simulation of its own needs. For such a replay it must be the one recorded.
    pub game_id: *const c_char,
    /// So must this.
    pub game_version: *const c_char,
}
impl Record for InstepPlaybackConfig {}

/// Where a playback stands.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct InstepPlaybackState {
    /// The struct's sizeof.
    pub size: u32,
    /// The tick on show.
    pub tick: u32,
    /// How far to draw between the last two ticks, from 0 to 1.
    pub fraction: f32,
    /// The last tick that can be played.
    pub last_tick: u32,
    /// How far the first pass has come. Seeks up to there are quick.
    pub first_pass_tick: u32,
    /// The speed of the clock.
    pub speed_percent: u32,
    /// The clock is stopped.
    pub paused: InstepFlag,
    /// A seek has not arrived yet.
    pub seeking: InstepFlag,
    /// `last_tick` is where a fingerprint did not match.
    pub diverged: InstepFlag,
    /// There is a world to draw.
    pub has_world: InstepFlag,
    /// The bytes of saved states that it holds.
    pub memory_used: u64,
}
impl Record for InstepPlaybackState {}

/// Starts to watch a replay from its first tick, at normal speed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_playback_new(
    replay: *const InstepReplay,
    config: *const InstepPlaybackConfig,
    playback: *mut *mut InstepPlayback,
) -> InstepResult {
    unsafe {
        create(playback, || {
            let config = read_struct(config, "config")?.translate()?;
            Ok(HeldPlayback { inner: Playback::new(borrow(replay)?.clone(), &config)?, step: None })
        })
    }
}

/// Begins a frame, `elapsed_microseconds` after the last: runs the ticks that are due and then the
/// first pass, for about `budget_microseconds` at most (0 is no limit). It stops early for a step of
/// the game's. A fingerprint that does not match gives `INSTEP_ERROR_DESYNC` once, and the replay
/// then ends at that tick; any other error is final.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_playback_update(
    playback: *mut InstepPlayback,
    elapsed_microseconds: u32,
    budget_microseconds: u32,
) -> InstepResult {
    let elapsed = Duration::from_micros(elapsed_microseconds.into());
    let budget = frame_budget(budget_microseconds);
    unsafe { with_mut(playback, |held| held.inner.update(elapsed, budget)) }
}

/// Reads where the playback stands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_playback_state(
    playback: *const InstepPlayback,
    state: *mut InstepPlaybackState,
) -> InstepResult {
    unsafe { with(playback, |held| out_struct(state, "state")?.set(state_of(&held.inner))) }
}

/// Lends the playback's world, for views, events and the rule step. The handle lasts as long as the
/// playback. During a rule step it leads to the world whose step that is, which may be the first
/// pass's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_playback_world(
    playback: *mut InstepPlayback,
    world: *mut *mut InstepWorld,
) -> InstepResult {
    unsafe { lend(playback, world) }
}

/// Heads for `tick`, or the nearest that the replay has. The next frames get there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_playback_seek(
    playback: *mut InstepPlayback,
    tick: u32,
) -> InstepResult {
    unsafe { control(playback, |playback| playback.seek(tick)) }
}

/// Pauses, and moves by this many ticks. Forwards their events are raised as usual; backwards it is
/// a seek.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_playback_move_by(
    playback: *mut InstepPlayback,
    ticks: i32,
) -> InstepResult {
    unsafe { control(playback, |playback| playback.move_by(ticks)) }
}

/// Stops the clock or starts it again. Seeks and the first pass go on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_playback_set_paused(
    playback: *mut InstepPlayback,
    paused: InstepFlag,
) -> InstepResult {
    unsafe { control(playback, |playback| playback.set_paused(paused != 0)) }
}

/// Sets the speed, from 10 to 800 percent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_playback_set_speed(
    playback: *mut InstepPlayback,
    percent: u32,
) -> InstepResult {
    unsafe { with_mut(playback, |held| held.inner.set_speed(percent)) }
}

/// Saves the game at the tick on show for `InstepRoomConfig.save`, with `seat` kept for whoever
/// carries it on. A game's own simulation passes its state, once the frame has no more steps.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_playback_take_over(
    playback: *const InstepPlayback,
    seat: u32,
    state: *const c_void,
    state_length: usize,
    buffer: *mut c_void,
    capacity: usize,
    length: *mut usize,
) -> InstepResult {
    unsafe {
        with(playback, |held| {
            let state = read_state(state, state_length)?;
            let save = held.inner.take_over(player("seat", seat)?, state)?;
            write_bytes(&save.to_bytes(), buffer, capacity, length)
        })
    }
}

/// Frees a playback, and the world that it lent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_playback_free(playback: *mut InstepPlayback) {
    unsafe { free(playback) }
}

unsafe fn control(
    playback: *mut InstepPlayback,
    change: impl FnOnce(&mut Playback),
) -> InstepResult {
    unsafe {
        with_mut(playback, |held| {
            change(&mut held.inner);
            Ok(())
        })
    }
}

impl InstepPlaybackConfig {
    unsafe fn translate(self) -> Result<PlaybackConfig> {
        let id = unsafe { optional_text(self.game_id, "game_id")? };
        let version = unsafe { optional_text(self.game_version, "game_version")? };
        Ok(PlaybackConfig {
            game_code: id.map(|id| (id.to_owned(), version.unwrap_or_default().to_owned())),
            memory_cap: self.memory_cap,
            threads: self.threads as usize,
        })
    }
}

fn state_of(playback: &Playback) -> InstepPlaybackState {
    InstepPlaybackState {
        size: 0,
        tick: playback.tick_count(),
        fraction: playback.fraction(),
        last_tick: playback.last_tick(),
        first_pass_tick: playback.first_pass_tick(),
        speed_percent: playback.speed_percent(),
        paused: playback.is_paused().into(),
        seeking: playback.is_seeking().into(),
        diverged: playback.has_diverged().into(),
        memory_used: playback.memory_used() as u64,
        has_world: playback.world().is_some().into(),
    }
}
