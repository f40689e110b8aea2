//! Recording each game from the turns that can no longer be discarded.

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::link::Link;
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
    /// How many ticks this peer has played, which the recorder never passes.
    played: u32,
    /// Set when the game ends, with its last hash if that is known.
    ending: Option<Option<u64>>,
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

    /// Records the settled turns that are in hand, and finishes once they reach the game's end.
    fn catch_up(&mut self, link: &Link, deadline: Option<Instant>) -> Result<()> {
        let mut written = Ok(());
        while self.recorder.ticks() < self.played {
            let session = link.session();
            let is_settled = self.next_turn <= session.settled();
            let turn = is_settled.then(|| session.turn(self.next_turn)).flatten();
            drop(session);
            self.lacks_history = is_settled && turn.is_none();
            let Some(turn) = turn else { break };
            written = written.and(self.push(turn));
            let is_late = || deadline.is_some_and(|at| Instant::now() > at);
            if self.next_turn.is_multiple_of(TURNS_A_BATCH) && is_late() {
                break;
            }
        }
        if let Some(hash) = self.ending.filter(|_| self.recorder.ticks() == self.played) {
            written = written.and(self.recorder.finish(hash));
            self.is_finished = true;
        }
        written
    }

    /// Closes a replay that is still open where it stands.
    fn cut(mut self) -> Result<()> {
        ensure!(!self.lacks_history, Network, "the replay is lost: its earlier turns never came");
        let is_open = !self.is_finished && self.recorder.ticks() > 0;
        if is_open { self.recorder.finish(None) } else { Ok(()) }
    }

    /// Starts again without the fingerprints so far, which may be of a state that was wrong.
    pub fn rewind(&mut self) {
        self.recorder.restart();
        (self.next_turn, self.is_finished) = (self.first_turn, false);
        (self.ending, self.last_hash) = (None, None);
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

    /// What the log and the replay take: the two things that grow as a game goes on.
    #[cfg(test)]
    pub(super) fn history_bytes(&self) -> [usize; 2] {
        [self.link.session().log_bytes(), self.tape().map_or(0, |it| it.recorder.held_bytes())]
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
                played: 0,
                ending: None,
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
        self.update_tape();
        let current = self.stage.iter_mut().flat_map(|stage| &mut stage.tape);
        let open = self.earlier_tapes.iter_mut().chain(current).filter(|tape| !tape.is_finished);
        let failed = open.filter_map(|tape| tape.catch_up(&self.link, self.deadline).err());
        for error in failed.collect::<Vec<_>>() {
            self.raise(MatchEvent::WriteFailed(error));
        }
        self.earlier_tapes.retain(|tape| !tape.is_finished);
    }

    /// Tells the current tape how far its game has come.
    fn update_tape(&mut self) {
        let Some(stage) = &mut self.stage else { return };
        let played = stage.ticks_played();
        let Some(tape) = stage.tape.as_mut().filter(|tape| tape.ending.is_none()) else { return };
        tape.played = played;
        tape.ending = self.table.result.map(|result| {
            let own = tape.last_hash.filter(|&(ticks, _)| ticks == played).map(|(_, hash)| hash);
            let hash = stage.world.as_ref().map(World::hash).or(own);
            hash.filter(|_| result.standing != Standing::Desynced)
        });
    }

    /// Puts the stage away. A game that was seen to its end still gets its file, once the turns
    /// that it lacks have come.
    pub(super) fn strike_stage(&mut self) {
        let tape = self.stage.take().and_then(|stage| stage.tape);
        match tape.filter(|tape| !tape.is_finished && self.config.record_path.is_some()) {
            Some(tape) if tape.ending.is_some() => self.earlier_tapes.push(tape),
            Some(tape) => self.cut_tape(tape),
            None => {}
        }
    }

    /// Gives up waiting for the games that started at `turn` or later, whose ends may not stand.
    pub(super) fn cut_earlier_tapes(&mut self, turn: u32) {
        let kept = self.earlier_tapes.partition_point(|tape| tape.first_turn < turn);
        self.earlier_tapes.split_off(kept).into_iter().for_each(|tape| self.cut_tape(tape));
    }

    fn cut_tape(&mut self, tape: Tape) {
        if let Err(error) = tape.cut() {
            self.raise(MatchEvent::WriteFailed(error));
        }
    }
}

impl Drop for Match {
    fn drop(&mut self) {
        self.strike_stage();
        self.cut_earlier_tapes(0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_game_of_a_room_has_a_file_of_its_own() {
        let paths = [0, 1, u32::MAX].map(|games| path_of_game(Path::new("a/b.replay"), games));
        assert_eq!(paths, ["a/b.replay", "a/b-2.replay", "a/b-4294967296.replay"].map(Path::new));
    }
}
