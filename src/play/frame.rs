//! The frame loop: takes the session's steps apart into tasks and runs them within a budget.

use std::time::{Duration, Instant};

use super::steps::Purpose;
use super::table::Table;
use super::{GameStep, Match, MatchEvent, Status};
use crate::error::Result;
use crate::room::Phase;
use crate::turn::{Answer, Entry, Input, Lineup, LineupSeat, Step};

/// A piece of a step. The loop can stop between two, for the game's answer or for a file.
pub(super) enum Task {
    Take {
        turn: u32,
        entry: Entry,
    },
    EndTurn {
        ticks: bool,
    },
    /// Sets up for the table's game: at its start, or before loading it part-way.
    Stage {
        from_start: bool,
    },
    Tick(Vec<Input>),
    /// Follows a tick's rule step.
    AfterTick,
    Save(Purpose),
    Load(Vec<u8>, Purpose),
    Hash(Purpose),
}

impl Match {
    /// Begins a frame: runs the turns that are due, for about `budget` at most and at least one.
    /// It stops early for a step of the game's. An error means that the match is over, and why.
    pub fn update(&mut self, budget: Option<Duration>) -> Result<()> {
        self.deadline = budget.and_then(|budget| Instant::now().checked_add(budget));
        let outcome = self.or_fail(|this| {
            this.link.begin_frame()?;
            this.hear_news()?;
            this.run(true)
        });
        self.tend_lobby();
        outcome
    }

    /// Carries on the frame, within its budget, up to the next step that the game must take.
    /// There is none while an answer is owed or a rule step is open.
    pub fn next_step(&mut self) -> Result<Option<GameStep>> {
        self.or_fail(|this| this.run(false))?;
        Ok(self.exchange.step.take())
    }

    /// A failure is final, so that a game never plays on from a state that is only half right.
    pub(super) fn or_fail(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if self.failure.is_none()
            && let Err(error) = work(self)
        {
            self.link.leave();
            self.failure = Some(error);
        }
        self.failure.clone().map_or(Ok(()), Err)
    }

    fn run(&mut self, mut is_first: bool) -> Result<()> {
        while !self.waits_for_game() {
            if !self.has_files() {
                return self.check_open();
            }
            if let Some(task) = self.tasks.pop_front() {
                self.perform(task)?;
                continue;
            }
            self.speak_up()?;
            if !std::mem::take(&mut is_first) && self.deadline.is_some_and(|at| Instant::now() > at)
            {
                break;
            }
            let step = self.link.session().poll_step(self.link.now());
            match step {
                Some(step) => self.plan(step)?,
                None => return self.check_open(),
            }
        }
        Ok(())
    }

    /// A session that closed with a cause fails the match, once the turns in hand have been run.
    fn check_open(&mut self) -> Result<()> {
        self.hear_news()?;
        let is_drained = !self.has_files() || self.playhead().waiting == 0;
        self.closed_by.clone().filter(|_| is_drained).map_or(Ok(()), Err)
    }

    fn has_files(&mut self) -> bool {
        let missing = self.table.charter.as_ref().and_then(|charter| self.files.missing(charter));
        missing.inspect(|&hash| self.files.fetch(hash, &mut self.link.session())).is_none()
    }

    fn plan(&mut self, step: Step) -> Result<()> {
        match step {
            Step::Advance(turn) => {
                let take = |entry| Task::Take { turn: turn.number, entry };
                self.tasks.extend(turn.entries.into_iter().map(take));
                self.tasks.push_back(Task::EndTurn { ticks: turn.ticks });
            }
            Step::Save => self.tasks.push_back(Task::Save(Purpose::Session)),
            Step::Hash => self.tasks.push_back(Task::Hash(Purpose::Session)),
            Step::Reset => self.replace_table(Table::default()),
            Step::Load { snapshot, .. } => {
                let Ok((table, state)) = Table::from_bytes(&snapshot) else {
                    return self.link.session().answer(Answer::LoadFailed);
                };
                self.replace_table(table);
                if self.table.game.is_some() && self.stage.is_none() {
                    self.tasks.push_back(Task::Stage { from_start: false });
                }
                self.tasks.push_back(Task::Load(state.to_vec(), Purpose::Session));
            }
        }
        Ok(())
    }

    fn replace_table(&mut self, table: Table) {
        let first_turn = table.game.as_ref().map(|game| game.first_turn);
        if self.stage.as_ref().is_some_and(|stage| Some(stage.first_turn) != first_turn) {
            self.strike_stage();
        }
        (self.table, self.start_is_sent) = (table, false);
        self.asked.clear();
        self.raise(MatchEvent::RoomChanged);
    }

    fn perform(&mut self, task: Task) -> Result<()> {
        match task {
            Task::Take { turn, entry } => self.take_entry(turn, entry),
            Task::EndTurn { ticks } => self.end_turn(ticks),
            Task::Stage { from_start } => self.set_stage(from_start)?,
            Task::Tick(inputs) => self.tick(inputs)?,
            Task::AfterTick => self.after_tick(),
            Task::Save(purpose) => self.ask_simulation(GameStep::Save, purpose)?,
            Task::Load(state, purpose) => self.ask_simulation(GameStep::Load(state), purpose)?,
            Task::Hash(purpose) => self.ask_simulation(GameStep::Hash, purpose)?,
        }
        Ok(())
    }

    /// Puts `tasks` ahead of the rest, in their order.
    pub(super) fn do_next<const N: usize>(&mut self, tasks: [Task; N]) {
        tasks.into_iter().rev().for_each(|task| self.tasks.push_front(task));
    }

    /// Tells the session what this peer's state calls for, between two steps.
    fn speak_up(&mut self) -> Result<()> {
        self.report_stage()?;
        self.open_tape()?;
        self.record();
        if self.is_leader() && self.status() == Status::Live {
            self.lead();
        }
        if self.config.autoplay {
            self.autoplay_in_room();
        }
        Ok(())
    }

    /// Has the session follow the room. What it refuses now is asked again in the next frame.
    fn lead(&mut self) {
        let (seats, mut session) = (self.table.room.seats(), self.link.session());
        if session.wants_advert()
            && let Some(listing) = self.listing()
        {
            session.advertise(listing.to_bytes());
        }
        if self.table.charter.is_some() {
            let _ = session.set_max_players(seats.len() as u8);
        }
        let start_is_due = self.table.room.phase() == Phase::Playing && self.table.game.is_none();
        if start_is_due && !self.start_is_sent {
            let seats = seats.iter().map(|it| LineupSeat { member: it.member(), team: it.team });
            let lineup = Lineup { seats: seats.collect() };
            self.start_is_sent = session.start(lineup).is_ok();
        }
    }
}
