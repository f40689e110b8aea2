//! The room: who sits where, with which picks, and when the next game starts.
//!
//! It is a state machine fed by sealed entries, so every peer holds the same room, and rejoining
//! and host migration cover it with no code of their own.

mod factions;
mod lobby;
mod request;
mod series;
#[cfg(test)]
mod tests;

pub(crate) use request::MAX_SEAT_DATA_BYTES;
pub use request::Request;
pub(crate) use request::check_chat;
pub(crate) use series::Series;

use crate::codec::{Decode, Encode, record};
use crate::error::{Result, ensure};
use crate::owner::MAX_PLAYERS;
use crate::rules::{FactionMode, Strength};
use crate::turn::MemberId;

/// What a game and its recipe allow.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub(crate) struct Terms {
    pub min_seats: u8,
    pub max_seats: u8,
    /// The exact number of teams; `None` allows any split.
    pub sides: Option<u8>,
    pub factions: u16,
    pub perks: u16,
    pub mode: FactionMode,
    pub shared_factions: bool,
    pub best_of: u8,
}

/// What the room's creator chose about starting.
#[derive(Clone, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub(crate) struct Schedule {
    /// How many people must be seated and ready.
    pub people: u8,
    pub countdown_ms: u32,
    pub draft_pick_ms: u32,
}

/// One place in the match.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Seat {
    /// The column that the seat is in, from 0.
    pub team: u8,
    /// Who sits here.
    pub person: Option<Person>,
    /// Who plays while nobody sits here: the AI at this strength, or no one.
    pub ai: Option<Strength>,
    /// What has been chosen for this seat.
    pub picks: Picks,
    /// Newcomers fill the seats that are kept for people first. In a resumed match this is the
    /// name of the person who had the seat; otherwise it is empty.
    pub kept_for: Option<String>,
}
record!(Seat { team person ai picks kept_for });

/// What a person, or the leader for an AI, chooses.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Picks {
    /// `None` leaves it to the dice.
    pub faction: Option<u16>,
    /// `None` leaves it to the dice.
    pub perk: Option<u16>,
    /// For the game's own use: a colour, a deck.
    pub data: Vec<u8>,
}
record!(Picks { faction perk data });

/// A player or a spectator.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Person {
    /// The number that names them for as long as they stay.
    pub member: MemberId,
    /// As they gave it.
    pub name: String,
    /// The game's own blob for this person.
    pub profile: Vec<u8>,
    /// Whether they are content to start.
    pub ready: bool,
    /// A player who found no seat watches until there is one.
    pub came_to_play: bool,
}
record!(Person { member name profile ready came_to_play });

/// Where the room is on its way round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
#[non_exhaustive]
pub enum Phase {
    /// People sit down, pick and get ready.
    Lobby,
    /// Seats pick factions in turn.
    Draft,
    /// Everyone is ready; anyone can still call it off.
    Countdown,
    /// A game is being loaded or played.
    Playing,
    /// A game is over, and the leader may call a rematch.
    Results,
}

/// The seats of one game, with nothing left to chance.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lineup {
    /// The seed of this game; each game of a room has its own.
    pub seed: u64,
    /// As they were at the start.
    pub seats: Vec<Seat>,
}
record!(Lineup { seed seats });

/// The state that all peers share outside the simulation.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Room {
    terms: Terms,
    schedule: Schedule,
    recipe: String,
    seed: u64,
    phase: Phase,
    /// Until the countdown ends, or the dice pick for the drafting seat.
    timer_ms: u32,
    leader: Option<MemberId>,
    seats: Vec<Seat>,
    spectators: Vec<Person>,
    /// Whether the seats' factions came from a draft that still stands.
    drafted: bool,
    /// Whether the next game carries on a saved one, which fixes teams, picks and recipe.
    resuming: bool,
    lineup: Lineup,
    games_played: u32,
    wins: [u8; MAX_PLAYERS],
}

/// A room that is not open yet has no seats, so people wait in it as spectators.
impl Default for Room {
    fn default() -> Self {
        Self {
            terms: Terms::of_factions(0, 0),
            schedule: Schedule::default(),
            recipe: String::new(),
            seed: 0,
            phase: Phase::Lobby,
            timer_ms: 0,
            leader: None,
            seats: Vec::new(),
            spectators: Vec::new(),
            drafted: false,
            resuming: false,
            lineup: Lineup::default(),
            games_played: 0,
            wins: [0; MAX_PLAYERS],
        }
    }
}

impl Room {
    /// A room with nobody in it.
    pub(crate) fn new(
        (recipe, terms): (String, Terms),
        schedule: Schedule,
        seed: u64,
        seats: Vec<Seat>,
    ) -> Result<Self> {
        let room = Self { terms, schedule, recipe, seed, seats, ..Self::default() };
        room.check_sense()?;
        Ok(room)
    }

    /// Where the room is on its way round.
    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// What is left of the countdown, or of the drafting seat's time.
    pub fn timer_ms(&self) -> u32 {
        self.timer_ms
    }

    /// The member who sets the recipe and the layout, kicks, and calls a rematch.
    pub fn leader(&self) -> Option<MemberId> {
        self.leader
    }

    /// The seats, in order.
    pub fn seats(&self) -> &[Seat] {
        &self.seats
    }

    /// Those who only watch.
    pub fn spectators(&self) -> &[Person] {
        &self.spectators
    }

    /// The recipe's canonical code; empty for the plain game.
    pub fn recipe(&self) -> &str {
        &self.recipe
    }

    /// The seats of the game being played, or of the last one.
    pub fn lineup(&self) -> &Lineup {
        &self.lineup
    }

    /// Where `member` sits.
    pub fn seat_of(&self, member: MemberId) -> Option<u8> {
        self.numbered_seats().find(|(_, seat)| seat.member() == Some(member)).map(|(at, _)| at)
    }

    /// The player or spectator with this number.
    pub fn person(&self, member: MemberId) -> Option<&Person> {
        self.players().chain(&self.spectators).find(|person| person.member == member)
    }

    pub(crate) fn terms(&self) -> &Terms {
        &self.terms
    }

    pub(crate) fn people_awaited(&self) -> u8 {
        self.schedule.people
    }

    pub(crate) fn is_resuming(&self) -> bool {
        self.resuming
    }

    /// Whether it is as a room is until it opens, but for who waits in it.
    pub(crate) fn is_shut(&self) -> bool {
        *self
            == Self { leader: self.leader, spectators: self.spectators.clone(), ..Self::default() }
    }

    /// Refuses an open room that breaks its own terms.
    pub(crate) fn check_sense(&self) -> Result<()> {
        let lineup = Some(&self.lineup.seats).filter(|seats| !seats.is_empty());
        for seats in [&self.seats].into_iter().chain(lineup) {
            self.terms.check_layout(&seats.iter().map(|seat| seat.team).collect::<Vec<_>>())?;
            seats.iter().try_for_each(|seat| self.terms.check_picks(&seat.picks))?;
        }
        let (people, seats) = (self.schedule.people, self.seats.len());
        let fits = usize::from(people) <= seats;
        ensure!(fits, InvalidArgument, "{people} players do not fit in {seats} seats");
        let has_lineup = lineup.is_some_and(|seats| seats.len() == self.seats.len());
        let needs_lineup = self.resuming || self.phase == Phase::Playing;
        ensure!(has_lineup || !needs_lineup, Corrupt, "the room's game has no seats");
        Ok(())
    }

    fn players(&self) -> impl Iterator<Item = &Person> {
        self.seats.iter().filter_map(|seat| seat.person.as_ref())
    }

    fn numbered_seats(&self) -> impl Iterator<Item = (u8, &Seat)> {
        (0..).zip(&self.seats)
    }

    fn team(&self, team: u8) -> impl Iterator<Item = (u8, &Seat)> {
        self.numbered_seats().filter(move |(_, seat)| seat.team == team)
    }
}

impl Seat {
    pub(crate) fn empty(team: u8) -> Self {
        let ai = Some(Strength::Normal);
        Self { team, person: None, ai, picks: Picks::default(), kept_for: None }
    }

    pub(crate) fn member(&self) -> Option<MemberId> {
        self.person.as_ref().map(|person| person.member)
    }
}

impl Terms {
    /// One game at a time, with free picks, on any number of seats and teams.
    pub fn of_factions(factions: u16, perks: u16) -> Self {
        Self {
            min_seats: 1,
            max_seats: MAX_PLAYERS as u8,
            sides: None,
            factions,
            perks,
            mode: FactionMode::Chosen,
            shared_factions: false,
            best_of: 1,
        }
    }

    fn check_layout(&self, teams: &[u8]) -> Result<()> {
        let (least, most) = (self.min_seats.max(1), self.max_seats.min(MAX_PLAYERS as u8));
        let seats = teams.len();
        let fits = (usize::from(least)..=usize::from(most)).contains(&seats);
        ensure!(fits, InvalidArgument, "this game and map seat {least} to {most}, not {seats}");
        let columns = self.sides.unwrap_or(MAX_PLAYERS as u8).min(MAX_PLAYERS as u8);
        let in_range = teams.iter().all(|&team| team < columns);
        ensure!(in_range, InvalidArgument, "this game's teams are 1 to {columns}");
        let filled = (0..self.sides.unwrap_or(0)).all(|team| teams.contains(&team));
        ensure!(filled, InvalidArgument, "each of this game's {columns} teams needs a seat");
        Ok(())
    }

    fn check_picks(&self, picks: &Picks) -> Result<()> {
        let lists = [("faction", picks.faction, self.factions), ("perk", picks.perk, self.perks)];
        for (noun, pick, count) in lists {
            let number = pick.map_or(0, |pick| u32::from(pick) + 1);
            let exists = number <= u32::from(count);
            ensure!(exists, InvalidArgument, "there is no {noun} {number}; the game has {count}");
        }
        let size = picks.data.len();
        ensure!(
            size <= MAX_SEAT_DATA_BYTES,
            LimitExceeded,
            "a seat's data is {size} bytes; the limit is {MAX_SEAT_DATA_BYTES}"
        );
        Ok(())
    }
}
