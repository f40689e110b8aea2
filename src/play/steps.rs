//! Asking the simulation to tick, save, load and hash. Instep's world answers at once; a game's
//! own simulation polls each step and answers when it can.

use super::frame::Task;
use super::{Match, Status, feed};
use crate::error::{Error, ErrorKind, Result, ensure};
use crate::sim::World;
use crate::turn::{Answer, Input};

/// What the game must do next.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GameStep {
    /// Run the rule step on the world, and end it. The only step of a game with a rules file.
    RuleStep,
    /// Build the first state from the room's lineup.
    Start,
    /// Take these in order, then run one tick.
    Tick(Vec<Input>),
    /// Write out the whole state, and answer with [`Match::answer_save`].
    Save,
    /// Replace the whole state with this one, and answer with [`Match::answer_load`].
    Load(Vec<u8>),
    /// Hash each section of the state, and answer with [`Match::answer_hash`].
    Hash,
}

/// Who wants an answer.
pub(super) enum Purpose {
    Session,
    /// The replay wants a fingerprint.
    Replay,
    /// A saved game is being carried on.
    Resume,
    /// The sync test saves, ticks with these inputs and hashes; then loads and does both again.
    BeforeTest(Vec<Input>),
    FirstRun,
    Rewind,
    SecondRun,
}

/// The step that the game has not taken yet, and the answer that it owes.
#[derive(Default)]
pub(super) struct Exchange {
    pub step: Option<GameStep>,
    owed: Option<(&'static str, Purpose)>,
    first_run: Vec<u64>,
}

impl Match {
    /// Answers a save step with the whole state.
    pub fn answer_save(&mut self, state: Vec<u8>) -> Result<()> {
        self.settle("save", Ok(Answer::Saved(state)))
    }

    /// Answers a load step. If the state could not be read, another peer's is asked for.
    pub fn answer_load(&mut self, loaded: bool) -> Result<()> {
        let failure = || ErrorKind::Corrupt.because("the game could not load the state");
        self.settle("load", if loaded { Ok(Answer::Loaded) } else { Err(failure()) })
    }

    /// Answers a hash step, with a hash for each section that the game named.
    pub fn answer_hash(&mut self, sections: &[u64]) -> Result<()> {
        let (named, given) = (self.section_names().len(), sections.len());
        ensure!(named == given, InvalidArgument, "{given} hashes answer for {named} sections");
        self.settle("hash", Ok(Answer::Hashed(sections.to_vec())))
    }

    fn settle(&mut self, step: &str, answer: Result<Answer>) -> Result<()> {
        let was_taken = self.exchange.step.is_none();
        let owed = self.exchange.owed.take_if(|(name, _)| was_taken && *name == step);
        let (_, purpose) = owed.ok_or_else(|| {
            ErrorKind::WrongState.because(format!("no {step} step is waiting for its answer"))
        })?;
        self.or_fail(|this| this.use_answer(purpose, answer))
    }

    pub(super) fn waits_for_game(&mut self) -> bool {
        let in_rule_step = self.world().is_some_and(|world| world.in_rule_step());
        self.exchange.step.take_if(|step| *step == GameStep::RuleStep && !in_rule_step);
        in_rule_step || self.exchange.step.is_some() || self.exchange.owed.is_some()
    }

    /// Whether the simulation stands exactly where the table says that it does.
    pub(super) fn is_between_turns(&self) -> bool {
        self.tasks.is_empty() && self.exchange.step.is_none() && self.exchange.owed.is_none()
    }

    pub(super) fn tick(&mut self, inputs: Vec<Input>) -> Result<()> {
        let catching_up = self.status() == Status::CatchingUp;
        let Some(world) = self.world_mut() else {
            self.exchange.step = Some(GameStep::Tick(inputs));
            return Ok(());
        };
        world.set_catching_up(catching_up);
        feed::tick(world, &inputs)?;
        self.exchange.step = world.in_rule_step().then_some(GameStep::RuleStep);
        Ok(())
    }

    /// Puts a save, load or hash step to whatever simulates. Between games nothing does.
    pub(super) fn ask_simulation(&mut self, step: GameStep, purpose: Purpose) -> Result<()> {
        let stage = self.stage.as_mut().filter(|_| self.table.game.is_some());
        if stage.is_some() && self.config.own_game().is_some() {
            let name = match step {
                GameStep::Save => "save",
                GameStep::Load(_) => "load",
                _ => "hash",
            };
            (self.exchange.step, self.exchange.owed) = (Some(step), Some((name, purpose)));
            return Ok(());
        }
        let world = stage.as_ref().and_then(|stage| stage.world.as_ref());
        let answer = match step {
            GameStep::Save => Ok(Answer::Saved(world.map(World::snapshot).unwrap_or_default())),
            GameStep::Load(state) => {
                stage.map_or(Ok(()), |stage| stage.load(&state)).map(|()| Answer::Loaded)
            }
            _ => Ok(Answer::Hashed(world.map(World::section_hashes).unwrap_or_default())),
        };
        self.use_answer(purpose, answer)
    }

    fn use_answer(&mut self, purpose: Purpose, answer: Result<Answer>) -> Result<()> {
        match (purpose, answer) {
            (Purpose::Session, answer) => {
                let answer = answer.map_or(Answer::LoadFailed, |answer| self.with_table(answer));
                self.link.session().answer(answer)?;
            }
            (Purpose::Resume, Err(error)) => return Err(error.within("the saved game")),
            (_, Err(error)) => return Err(error.within("sync test")),
            (Purpose::BeforeTest(inputs), Ok(Answer::Saved(state))) => self.do_next([
                Task::Tick(inputs.clone()),
                Task::Hash(Purpose::FirstRun),
                Task::Load(state, Purpose::Rewind),
                Task::Tick(inputs),
                Task::Hash(Purpose::SecondRun),
            ]),
            (Purpose::Replay, Ok(Answer::Hashed(hashes))) => self.note_hash(&hashes),
            (Purpose::FirstRun, Ok(Answer::Hashed(hashes))) => self.exchange.first_run = hashes,
            (Purpose::SecondRun, Ok(Answer::Hashed(hashes))) => {
                return self.sync_test_fault(&hashes).map_or(Ok(()), Err);
            }
            (_, Ok(_)) => {}
        }
        Ok(())
    }

    /// To the session, the table and the simulation are one state.
    fn with_table(&mut self, answer: Answer) -> Answer {
        match answer {
            Answer::Saved(state) => Answer::Saved(self.table.to_bytes(&state)),
            Answer::Hashed(sections) => {
                if self.world().is_none() && self.table.game.is_some() {
                    // A game's own simulation cannot be asked for its last hash once it is over.
                    self.note_hash(&sections);
                }
                // The session keeps 2,048 of these, so they have no room to spare.
                Answer::Hashed([&[self.table.hash()], &sections[..]].concat())
            }
            Answer::Loaded | Answer::LoadFailed => {
                self.stage.iter_mut().for_each(|stage| stage.forget_reports());
                answer
            }
        }
    }

    fn sync_test_fault(&self, second_run: &[u64]) -> Option<Error> {
        let runs = self.section_names().into_iter().zip(&self.exchange.first_run).zip(second_run);
        let differing = runs.filter(|((_, first), second)| first != second);
        let names: Vec<_> = differing.map(|((name, _), _)| name).collect();
        (!names.is_empty()).then(|| {
            ErrorKind::Desync.because(format!(
                "sync test: tick {} gave another result after a save and a load, in {}; something \
                 that the tick uses is not saved, or is not deterministic",
                self.tick_count(),
                names.join(", ")
            ))
        })
    }

    pub(super) fn section_names(&self) -> Vec<String> {
        match self.config.own_game() {
            Some(own) => own.sections.clone(),
            None => World::section_names().into_iter().map(String::from).collect(),
        }
    }
}
