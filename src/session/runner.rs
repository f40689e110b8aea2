//! Walks this peer's simulation along the log, one polled step at a time.

use std::collections::VecDeque;

use super::config::check_sizes;
use super::jitter::Jitter;
use super::limits::{MAX_SECTIONS, MAX_SNAPSHOT_BYTES, MS, SECOND, Time};
use super::log::Log;
use super::message::{Saved, Simulation, ToHost};
use super::roster::Note;
use crate::codec;
use crate::error::{ErrorKind, Result, ensure};
use crate::turn::{Answer, MemberId, Step, Turn};

const TRAIL_LENGTH: usize = 2048;
/// How many hashes before a disputed turn go to the host.
const TRAIL_SENT: usize = 200;
/// After loading, an empty queue proves nothing until this many turns have been run.
const TURNS_TO_PROVE_PACE: u32 = 5;
const PACE_PERIOD: Time = 10 * SECOND;

#[derive(Clone, Copy)]
enum Chore {
    Load { turn: u32 },
    Hash { report: bool },
    Save { disputed: Option<u32> },
}

enum State {
    /// `snapshot` holds its turn, the running hash there and its packed bytes.
    Blank {
        snapshot: Option<(u32, u64, Vec<u8>)>,
        may_replay: bool,
    },
    Running {
        proven: bool,
    },
}

pub(super) struct Runner {
    pub jitter: Jitter,
    /// What the host must be told.
    pub news: Vec<ToHost>,
    state: State,
    /// The last turn given out.
    ran: u32,
    loaded_at: u32,
    /// The turn at which the game last said that its scene is up.
    ready_at: u32,
    chores: VecDeque<Chore>,
    /// The chore that waits for its answer, and whether that still matters.
    owed: Option<(Chore, bool)>,
    trail: VecDeque<(u32, Vec<u64>)>,
    drained_at: Time,
    /// When a spell of catching up was last looked at, with the turn and backlog then.
    pace: Option<(Time, u32, u32)>,
}

const BLANK: State = State::Blank { snapshot: None, may_replay: false };

impl Runner {
    pub fn new() -> Self {
        Self {
            jitter: Jitter::default(),
            news: Vec::new(),
            state: BLANK,
            ran: 0,
            loaded_at: 0,
            ready_at: 0,
            chores: VecDeque::new(),
            owed: None,
            trail: VecDeque::new(),
            drained_at: 0,
            pace: None,
        }
    }

    pub fn last_turn(&self) -> u32 {
        self.ran
    }

    pub fn ran(&self) -> Option<u32> {
        matches!(self.state, State::Running { .. }).then_some(self.ran)
    }

    pub fn proven(&self) -> Option<u32> {
        matches!(self.state, State::Running { proven: true }).then_some(self.ran)
    }

    /// Whether a snapshot is expected that history should not hold up.
    pub fn awaits_snapshot(&self) -> bool {
        matches!(self.state, State::Blank { may_replay: false, .. })
    }

    /// Whether there is no state, and none on its way in through the game.
    pub fn is_starved(&self) -> bool {
        self.ran().is_none() && self.owed.is_none()
    }

    pub fn set_ready(&mut self) {
        self.ready_at = self.ran;
    }

    pub fn is_ready(&self, log: &Log) -> bool {
        self.ready_at >= log.roster.started_at
    }

    pub fn is_behind(&self, now: Time, log: &Log) -> bool {
        self.ran < log.head() && self.jitter.due(self.ran + 1) + 500 * MS < now
    }

    pub fn simulation(&self, now: Time, log: &Log) -> Simulation {
        let Some(lag) = self.ran().map(|ran| log.head() - ran) else { return Simulation::Absent };
        match self.is_ready(log) {
            false => Simulation::Loading(lag),
            true if now > self.drained_at + SECOND => Simulation::Behind(lag),
            true => Simulation::Live(lag),
        }
    }

    /// Gives the state up for lost.
    pub fn discard(&mut self) {
        self.state = BLANK;
        self.owed = self.owed.map(|(chore, _)| (chore, false));
        self.chores.clear();
        self.trail.clear();
        self.news.clear();
        self.news.push(ToHost::WantSnapshot);
    }

    /// The log's turns after `turn` are gone, or all of them.
    pub fn cut_after(&mut self, turn: Option<u32>) {
        let is_loading_it =
            |turn| matches!(self.owed, Some((Chore::Load { turn: at }, _)) if at > turn);
        if turn.is_none_or(|turn| self.ran > turn || is_loading_it(turn)) {
            self.discard();
        }
        self.ready_at = self.ready_at.min(turn.unwrap_or(self.ready_at));
        self.jitter.restart();
    }

    pub fn offer_snapshot(&mut self, turn: u32, chain: u64, packed: Vec<u8>) {
        if let State::Blank { snapshot, .. } = &mut self.state {
            *snapshot = Some((turn, chain, packed));
        }
    }

    pub fn allow_replay(&mut self) {
        if let State::Blank { may_replay, .. } = &mut self.state {
            *may_replay = true;
        }
    }

    pub fn set_proven(&mut self) {
        if let State::Running { proven } = &mut self.state {
            *proven = true;
        }
    }

    /// `saver` is this member, and the first turn whose checkpoint the current host still wants.
    pub fn poll(&mut self, now: Time, log: &Log, saver: Option<(MemberId, u32)>) -> Option<Step> {
        if self.owed.is_some() {
            return None;
        }
        if self.ran().is_none() {
            return self.restore(log);
        }
        if let Some(chore) = self.chores.pop_front() {
            self.owed = Some((chore, true));
            return Some(if matches!(chore, Chore::Save { .. }) { Step::Save } else { Step::Hash });
        }
        if self.ran == log.head() || self.jitter.due(self.ran + 1) > now {
            if self.ran >= self.loaded_at + TURNS_TO_PROVE_PACE {
                self.drained_at = now;
            }
            return None;
        }
        let turn = log.turn(self.ran + 1)?;
        self.ran += 1;
        self.plan_chores(&turn, log, saver);
        Some(Step::Advance(turn))
    }

    fn restore(&mut self, log: &Log) -> Option<Step> {
        let State::Blank { snapshot, may_replay } = &mut self.state else { return None };
        if let Some((turn, chain, packed)) = snapshot.take_if(|(turn, ..)| *turn <= log.head()) {
            let snapshot = codec::decompress(&packed, MAX_SNAPSHOT_BYTES).ok();
            let Some(snapshot) = snapshot.filter(|_| log.chain_at(turn) == Some(chain)) else {
                self.discard();
                return None;
            };
            self.owed = Some((Chore::Load { turn }, true));
            return Some(Step::Load { turn, snapshot });
        }
        (*may_replay && log.base() == 0).then(|| {
            self.begin_at(0, true);
            self.news.push(ToHost::Replaying);
            Step::Reset
        })
    }

    fn begin_at(&mut self, turn: u32, proven: bool) {
        self.state = State::Running { proven };
        (self.ran, self.loaded_at, self.drained_at, self.pace) = (turn, turn, 0, None);
    }

    fn plan_chores(&mut self, turn: &Turn, log: &Log, saver: Option<(MemberId, u32)>) {
        let settings = &log.roster.settings;
        let mut report = turn.ticks && turn.number.is_multiple_of(settings.turns_in(1000));
        let mut save = None;
        for note in turn.entries.iter().filter_map(Note::of) {
            let Note::Checkpoint { savers, disputed } = note else { continue };
            report = true;
            if saver.is_some_and(|(me, first)| savers.has(me) && turn.number >= first) {
                save = Some(Chore::Save { disputed });
            }
        }
        if report || (turn.ticks && turn.number.is_multiple_of(settings.hash_every)) {
            self.chores.push_back(Chore::Hash { report });
        }
        self.chores.extend(save);
    }

    pub fn answer(&mut self, answer: Answer) -> Result<()> {
        let wrong = |message| Err(ErrorKind::WrongState.because(message));
        let Some((chore, matters)) = self.owed else { return wrong("no step waits for an answer") };
        match (chore, answer) {
            (Chore::Load { .. }, Answer::Loaded | Answer::LoadFailed)
            | (Chore::Hash { .. }, Answer::Hashed(_))
            | (Chore::Save { .. }, Answer::Saved(_))
                if !matters => {}
            (Chore::Load { turn }, Answer::Loaded) => {
                self.begin_at(turn, false);
                self.chores.push_back(Chore::Hash { report: true });
            }
            (Chore::Load { .. }, Answer::LoadFailed) => self.discard(),
            (Chore::Hash { report }, Answer::Hashed(sections)) => {
                self.take_hash(sections, report)?
            }
            (Chore::Save { disputed }, Answer::Saved(bytes)) => self.take_save(&bytes, disputed)?,
            _ => return wrong("this answer does not fit the step that waits"),
        }
        self.owed = None;
        Ok(())
    }

    fn take_hash(&mut self, sections: Vec<u64>, report: bool) -> Result<()> {
        let count = sections.len();
        ensure!(
            count <= MAX_SECTIONS,
            LimitExceeded,
            "a hash has {count} sections; the limit is {MAX_SECTIONS}"
        );
        if report {
            let hash = codec::hash_encoded(&sections).to_le_bytes();
            self.news.push(ToHost::Fingerprint { turn: self.ran, hash });
        }
        if self.trail.len() == TRAIL_LENGTH {
            self.trail.pop_front();
        }
        self.trail.push_back((self.ran, sections));
        Ok(())
    }

    fn take_save(&mut self, bytes: &[u8], disputed: Option<u32>) -> Result<()> {
        check_sizes(&[("snapshot", bytes.len(), MAX_SNAPSHOT_BYTES)])?;
        let end = self.trail.partition_point(|(turn, _)| Some(*turn) <= disputed);
        let trail = self.trail.range(end.saturating_sub(TRAIL_SENT)..end).cloned().collect();
        let saved = Saved { turn: self.ran, packed: codec::compress(bytes), trail };
        self.news.push(ToHost::Saved(Box::new(saved)));
        Ok(())
    }

    /// Whether a whole period of catching up has just passed without gaining on the match.
    pub fn proves_too_slow(&mut self, now: Time, log: &Log) -> bool {
        if self.ran().is_none() || now <= self.drained_at + SECOND {
            self.pace = None;
            return false;
        }
        let current = (now, self.ran, log.head() - self.ran);
        let (since, ran, backlog) = *self.pace.get_or_insert(current);
        if now < since + PACE_PERIOD {
            return false;
        }
        self.pace = Some(current);
        self.ran > ran && current.2 >= backlog
    }
}
