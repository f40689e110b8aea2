//! After a game: the score, the rematch, and a saved game's room.

use super::{Lineup, Phase, Room, Schedule, Terms};
use crate::codec::record;
use crate::error::{Result, ensure};
use crate::rules::FactionMode;
use crate::turn::MemberId;

/// What a save keeps of a room: the game under way, and what its rematches follow from.
#[derive(Clone, Debug)]
pub(crate) struct Series {
    pub recipe: String,
    seed: u64,
    lineup: Lineup,
    games_played: u32,
    /// By team. A missing one has none.
    wins: Vec<u8>,
}
record!(Series { recipe seed lineup games_played wins });

impl Series {
    /// For a game that is known only from its replay.
    pub fn of_one_game(mut lineup: Lineup, recipe: String) -> Self {
        lineup.seats.iter_mut().for_each(|seat| seat.kept_for = None);
        Self { recipe, seed: lineup.seed, lineup, games_played: 0, wins: Vec::new() }
    }
}

impl Room {
    /// The games that `team` has won in this series.
    pub fn wins(&self, team: u8) -> u8 {
        self.wins.get(usize::from(team)).copied().unwrap_or(0)
    }

    /// The length of the series; 1 for a single game.
    pub fn best_of(&self) -> u8 {
        self.terms.best_of
    }

    /// The team that has won more than half of the series.
    pub fn series_winner(&self) -> Option<u8> {
        (0..).zip(self.wins).find(|&(_, wins)| wins > self.terms.best_of / 2).map(|(team, _)| team)
    }

    /// How many games have ended in this room.
    pub fn games_played(&self) -> u32 {
        self.games_played
    }

    /// Ends the game. A draw counts for nobody.
    pub(crate) fn finish(&mut self, winner: Option<u8>) {
        if let Some(wins) = winner.and_then(|team| self.wins.get_mut(usize::from(team))) {
            *wins = wins.saturating_add(1);
        }
        self.games_played = self.games_played.saturating_add(1);
        self.resuming = false;
        self.enter(Phase::Results, 0);
        self.move_on();
    }

    pub(super) fn return_to_lobby(&mut self, by: MemberId, ready: bool) -> Result<()> {
        self.check_leader(by)?;
        ensure!(self.phase == Phase::Results, Refused, "no game has just ended");
        if self.series_winner().is_some() {
            self.wins = Default::default();
        }
        if !ready {
            self.undo_draft();
        }
        // Those who left are not waited for.
        self.schedule.people = self.schedule.people.min(self.players().count() as u8);
        self.set_all_ready(ready);
        self.enter(Phase::Lobby, 0);
        Ok(())
    }

    /// What a save keeps of this room.
    pub(crate) fn series(&self) -> Series {
        let mut lineup = self.lineup.clone();
        if !self.resuming {
            // Only in a resumed game does a kept seat stand for somebody who is away.
            lineup.seats.iter_mut().for_each(|seat| seat.kept_for = None);
        }
        let Self { seed, games_played, .. } = *self;
        Series { recipe: self.recipe.clone(), seed, lineup, games_played, wins: self.wins.into() }
    }

    /// An empty room in which people gather to carry on a saved game.
    pub(crate) fn resumed(series: Series, terms: Terms, schedule: Schedule) -> Result<Self> {
        let Series { recipe, seed, lineup, games_played, wins } = series;
        let mut seats = lineup.seats.clone();
        for seat in &mut seats {
            // Somebody who missed the last sitting still has a seat.
            seat.kept_for = seat.person.take().map(|person| person.name).or(seat.kept_for.take());
        }
        let room = Self {
            drafted: terms.mode == FactionMode::Drafted,
            resuming: true,
            lineup,
            games_played,
            wins: std::array::from_fn(|team| wins.get(team).copied().unwrap_or(0)),
            ..Self::new((recipe, terms), schedule, seed, seats)?
        };
        room.check_sense()?;
        Ok(room)
    }
}
