//! Recording the current game from the turns that can no longer be discarded.

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::playback::Simulation;
use super::table::Table;
use super::{Match, MatchEvent, ReplayHeader, Standing};
use crate::codec;
use crate::error::{ErrorKind, Result, ensure};
use crate::replay::Recorder;
use crate::sim::World;
use crate::turn::{Input, Turn};

/// A long history is recorded over several frames, with a look at the clock this often.
const TURNS_A_BATCH: u32 = 256;

pub(super) struct Tape {
    recorder: Recorder,
    first_turn: u32,
    next_turn: u32,
    /// What a resumed game's first tick takes beyond what is in the log.
    first_inputs: Vec<Input>,
    /// The newest hash, and the ticks played by then.
    last_hash: Option<(u32, u64)>,
    /// The next turn is from before this peer came, and has not been fetched yet.
    lacks_history: bool,
    is_finished: bool,
}

impl Tape {
    pub fn wants_fingerprint(&self, ticks: u32) -> bool {
        self.recorder.wants_fingerprint(ticks)
    }

    fn push(&mut self, turn: Turn) -> Result<()> {
        if self.next_turn == self.first_turn {
            self.first_inputs.iter().for_each(|input| self.recorder.input(input.clone()));
        }
        self.next_turn += 1;
        self.recorder.push(turn)
    }

    /// Starts again without the fingerprints so far, which may be of a state that was wrong.
    pub fn rewind(&mut self) {
        self.recorder.restart(0);
        (self.next_turn, self.last_hash, self.is_finished) = (self.first_turn, None, false);
    }
}

/// `match.replay` for a room's first game, `match-2.replay` for its second.
fn path_of_game(path: &Path, games_before: u32) -> PathBuf {
    if games_before == 0 {
        return path.to_owned();
    }
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{}", u64::from(games_before) + 1));
    path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
}

impl Match {
    /// A replay of the current game so far, or of the last one.
    pub fn replay(&self) -> Result<Vec<u8>> {
        let tape =
            self.tape().ok_or_else(|| ErrorKind::WrongState.because("no game has started"))?;
        ensure!(!tape.lacks_history, WrongState, "the earlier turns are still on their way");
        Ok(tape.recorder.to_bytes())
    }

    /// Whether the last game's replay is whole. After a rejoin the earlier turns take a while.
    pub fn replay_is_whole(&self) -> bool {
        self.tape().is_some_and(|tape| tape.is_finished)
    }

    fn tape(&self) -> Option<&Tape> {
        self.stage.as_ref()?.tape.as_ref()
    }

    /// What the current game started from, once its simulation is here.
    fn replay_header(&self) -> Option<ReplayHeader> {
        let Table { charter: Some(charter), game: Some(game), room, .. } = &self.table else {
            return None;
        };
        let simulation = match self.config.own_game() {
            Some(own) => Simulation::own(own.sections.clone()),
            None => Simulation::of(self.world()?),
        };
        Some(ReplayHeader {
            game_id: self.config.game_id.clone(),
            game_version: self.config.game_version.clone(),
            recorded_at: self.link.wall_clock_ms() / 1000,
            tick_micros: charter.tick_micros,
            first_tick: game.first_tick,
            lineup: room.lineup().clone(),
            data: charter.data.clone(),
            simulation,
            first_state: self.resumption().map(|saved| saved.state.clone()),
        })
    }

    pub(super) fn open_tape(&mut self) -> Result<()> {
        if self.stage.as_ref().is_none_or(|stage| stage.tape.is_some()) {
            return Ok(());
        }
        let Some(header) = self.replay_header() else { return Ok(()) };
        let room = &self.table.room;
        let first_inputs = self.resumption().map_or(Vec::new(), |it| it.first_inputs(room));
        let path = self.config.record_path.as_ref().map(|it| path_of_game(it, room.games_played()));
        let open = |path| Recorder::new(&header.to_bytes(), header.ticks_per_second(), path);
        let recorder = open(path.as_deref()).or_else(|error| {
            self.raise(MatchEvent::WriteFailed(error));
            open(None)
        })?;
        if let Some(stage) = &mut self.stage {
            stage.tape = Some(Tape {
                recorder,
                first_turn: stage.first_turn,
                next_turn: stage.first_turn,
                first_inputs,
                last_hash: None,
                lacks_history: false,
                is_finished: false,
            });
        }
        Ok(())
    }

    /// Takes the hashes of the simulation's sections, as they are after the present tick.
    pub(super) fn note_hash(&mut self, sections: &[u64]) {
        let (Some(stage), Some(game)) = (&mut self.stage, &self.table.game) else { return };
        let of_sections = || codec::hash_encoded(sections);
        let hash = stage.world.as_ref().map_or_else(of_sections, World::hash);
        let ticks = game.tick.saturating_sub(stage.first_tick);
        if let Some(tape) = &mut stage.tape {
            tape.recorder.fingerprint(ticks, hash);
            tape.last_hash = Some((ticks, hash));
        }
    }

    pub(super) fn record(&mut self) {
        let Some(stage) = &mut self.stage else { return };
        let played = stage.ticks_played();
        let Some(tape) = stage.tape.as_mut().filter(|tape| !tape.is_finished) else { return };
        let mut written = Ok(());
        while tape.recorder.ticks() < played {
            let session = self.link.session();
            let turn = session.turn(tape.next_turn);
            tape.lacks_history = turn.is_none() && tape.next_turn <= session.settled();
            let turn = turn.filter(|it| it.number <= session.settled());
            drop(session);
            let Some(turn) = turn else { break };
            written = written.and(tape.push(turn));
            let is_late = || self.deadline.is_some_and(|at| Instant::now() > at);
            if tape.next_turn.is_multiple_of(TURNS_A_BATCH) && is_late() {
                break;
            }
        }
        if let Some(result) = self.table.result.filter(|_| tape.recorder.ticks() == played) {
            let own = tape.last_hash.filter(|&(ticks, _)| ticks == played).map(|(_, hash)| hash);
            let hash = stage.world.as_ref().map(World::hash).or(own);
            let hash = hash.filter(|_| result.standing != Standing::Desynced);
            written = written.and(tape.recorder.finish(hash));
            tape.is_finished = true;
        }
        if let Err(error) = written {
            self.raise(MatchEvent::WriteFailed(error));
        }
    }

    /// Puts the stage away, closing a replay that is still open where it stands.
    pub(super) fn strike_stage(&mut self) {
        let tape = self.stage.take().and_then(|stage| stage.tape);
        if self.config.record_path.is_some() && tape.as_ref().is_some_and(|it| it.lacks_history) {
            let lost = "the replay is lost: a new game began before its earlier turns had come";
            self.raise(MatchEvent::WriteFailed(ErrorKind::Network.because(lost)));
        }
        if let Some(mut tape) = tape.filter(|tape| !tape.is_finished && tape.recorder.ticks() > 0)
            && let Err(error) = tape.recorder.finish(None)
        {
            self.raise(MatchEvent::WriteFailed(error));
        }
    }
}

impl Drop for Match {
    fn drop(&mut self) {
        self.strike_stage();
    }
}
