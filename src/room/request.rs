//! What people ask of the room, and when the answer is no.

use super::{Phase, Picks, Room, Seat, Terms};
use crate::codec::{Decode, Encode};
use crate::error::{ErrorKind, Result, ensure};
use crate::owner::Owner;
use crate::rules::{FactionMode, Strength};
use crate::turn::MemberId;

/// The longest line of chat, in bytes of UTF-8.
pub(crate) const MAX_CHAT_BYTES: usize = 512;
/// The most that a game can attach to a seat.
pub(crate) const MAX_SEAT_DATA_BYTES: usize = 1024;

/// Something that a person asks of the room. A `seat` is one's own, or for the leader an empty one.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Request {
    /// Move to this empty seat, with one's picks.
    Sit(u8),
    /// Choose a seat's faction, or `None` for the dice; in a draft, make one's pick.
    Faction { seat: u8, faction: Option<u16> },
    /// Choose a seat's perk, or `None` for the dice.
    Perk { seat: u8, perk: Option<u16> },
    /// Attach the game's own bytes to a seat.
    Data { seat: u8, data: Vec<u8> },
    /// Be ready, or stop being.
    Ready(bool),
    /// Say this to everyone.
    Chat(String),
    /// The leader: say who plays a seat while it is empty; `None` is nobody.
    Ai { seat: u8, strength: Option<Strength> },
    /// The leader: have these seats, each in the given team.
    Layout(Vec<u8>),
    /// The leader: play the recipe with this code.
    Recipe(String),
    /// The leader: put this member out.
    Kick(MemberId),
    /// The leader, after a game: everyone returns with the same picks, ready.
    Rematch,
    /// The leader, after a game: everyone returns to the lobby, not ready.
    Reopen,
}

/// Gives a recipe's canonical code and its terms, since the room does not read rules.
pub(crate) type Cookbook<'a> = &'a dyn Fn(&str) -> Result<(String, Terms)>;

impl Room {
    /// Carries out a request whole, or changes nothing and says why.
    pub(crate) fn ask(&mut self, by: MemberId, request: &Request, recipes: Cookbook) -> Result<()> {
        ensure!(self.person(by).is_some(), Refused, "you are not in the room");
        match *request {
            Request::Sit(seat) => self.sit(by, seat),
            Request::Faction { seat, faction } => self.pick_faction(by, seat, faction),
            Request::Perk { seat, perk } => self.pick(by, seat, |picks| picks.perk = perk),
            Request::Data { seat, ref data } => {
                self.pick(by, seat, |picks| picks.data.clone_from(data))
            }
            Request::Ready(ready) => self.set_ready(by, ready),
            Request::Chat(ref line) => check_chat(line),
            Request::Ai { seat, strength } => self.set_ai(by, seat, strength),
            Request::Layout(ref teams) => self.set_layout(by, teams),
            Request::Recipe(ref code) => self.set_recipe(by, code, recipes),
            Request::Kick(member) => self.check_kick(by, member),
            Request::Rematch => self.return_to_lobby(by, true),
            Request::Reopen => self.return_to_lobby(by, false),
        }?;
        self.move_on();
        Ok(())
    }

    fn sit(&mut self, by: MemberId, seat: u8) -> Result<()> {
        let from = usize::from(self.unready_seat_of(by)?);
        let taken = self.seat(seat)?.person.is_some();
        ensure!(!taken, Refused, "{} is taken", Owner::seat(seat));
        let to = usize::from(seat);
        self.seats[to].person = self.seats[from].person.take();
        if !self.resuming {
            self.seats[to].picks = std::mem::take(&mut self.seats[from].picks);
            self.undo_draft();
        }
        Ok(())
    }

    fn pick_faction(&mut self, by: MemberId, seat: u8, faction: Option<u16>) -> Result<()> {
        match (self.terms.mode, self.phase) {
            (_, Phase::Draft) => self.draft_pick(by, seat, faction),
            (FactionMode::Chosen, _) => self.pick(by, seat, |picks| picks.faction = faction),
            (FactionMode::Drafted, _) => Err(ErrorKind::Refused
                .because("factions are picked in the draft, which starts when all are ready")),
            _ => Err(ErrorKind::Refused.because("this recipe leaves factions to the dice")),
        }
    }

    fn pick(&mut self, by: MemberId, seat: u8, change: impl FnOnce(&mut Picks)) -> Result<()> {
        let mut picks = self.seat(seat)?.picks.clone();
        match self.seat(seat)?.member() {
            Some(member) if member == by => self.unready_seat_of(by).map(drop)?,
            Some(_) => {
                let message = format!("{} is someone else's", Owner::seat(seat));
                return Err(ErrorKind::Refused.because(message));
            }
            None => self.check_may_arrange(by)?,
        }
        ensure!(!self.resuming, Refused, "a resumed match keeps its picks");
        change(&mut picks);
        self.terms.check_picks(&picks)?;
        if self.seat(seat)?.person.is_none() {
            // Nobody presses Ready for an AI, so its clash is caught here.
            self.check_no_clash(seat, picks.faction)?;
        }
        self.seats[usize::from(seat)].picks = picks;
        Ok(())
    }

    fn set_ready(&mut self, by: MemberId, ready: bool) -> Result<()> {
        let seat = self.seat_of_player(by)?;
        let open = matches!(self.phase, Phase::Lobby | Phase::Countdown);
        ensure!(open, Refused, "the room has moved on from getting ready");
        if ready && !self.resuming {
            self.check_no_clash(seat, self.seat(seat)?.picks.faction)?;
        }
        self.seats[usize::from(seat)].person.iter_mut().for_each(|person| person.ready = ready);
        if !ready {
            self.enter(Phase::Lobby, 0);
        }
        Ok(())
    }

    fn set_ai(&mut self, by: MemberId, seat: u8, strength: Option<Strength>) -> Result<()> {
        self.check_may_arrange(by)?;
        self.seat(seat)?;
        self.seats[usize::from(seat)].ai = strength;
        Ok(())
    }

    fn set_layout(&mut self, by: MemberId, teams: &[u8]) -> Result<()> {
        self.check_may_arrange(by)?;
        self.terms.check_layout(teams)?;
        let people = self.players().count().max(usize::from(self.schedule.people));
        ensure!(people <= teams.len(), Refused, "{people} people need more seats than that");
        let removed = self.seats.split_off(teams.len().min(self.seats.len()));
        self.seats.resize(teams.len(), Seat::empty(0));
        self.seats.iter_mut().zip(teams).for_each(|(seat, &team)| seat.team = team);
        for Seat { person, picks, .. } in removed {
            if let Some((person, seat)) = person.zip(self.emptiest_side()) {
                self.seats[seat].person = Some(person);
                self.seats[seat].picks = picks;
            }
        }
        self.start_afresh();
        Ok(())
    }

    fn set_recipe(&mut self, by: MemberId, code: &str, recipes: Cookbook) -> Result<()> {
        self.check_may_arrange(by)?;
        let (code, terms) = recipes(code)?;
        terms.check_layout(&self.seats.iter().map(|seat| seat.team).collect::<Vec<_>>())?;
        for picks in self.seats.iter_mut().map(|seat| &mut seat.picks) {
            let chosen = terms.mode == FactionMode::Chosen;
            picks.faction = picks.faction.filter(|&faction| chosen && faction < terms.factions);
            picks.perk = picks.perk.filter(|&perk| perk < terms.perks);
        }
        (self.recipe, self.terms) = (code, terms);
        self.start_afresh();
        Ok(())
    }

    /// The session does the kicking, and the room hears of it as a departure.
    fn check_kick(&self, by: MemberId, member: MemberId) -> Result<()> {
        self.check_leader(by)?;
        ensure!(self.person(member).is_some(), InvalidArgument, "nobody here has that number");
        ensure!(member != by, Refused, "you cannot kick yourself; leave instead");
        let playing = self.phase == Phase::Playing && self.seat_of(member).is_some();
        ensure!(!playing, Refused, "a player cannot be kicked during a game");
        Ok(())
    }

    pub(super) fn check_leader(&self, by: MemberId) -> Result<()> {
        ensure!(self.leader == Some(by), Refused, "only the room's leader can do that");
        Ok(())
    }

    fn check_may_arrange(&self, by: MemberId) -> Result<()> {
        self.check_leader(by)?;
        ensure!(self.phase == Phase::Lobby, Refused, "that can only be changed in the lobby");
        ensure!(!self.resuming, Refused, "a resumed match keeps its seats and its recipe");
        Ok(())
    }

    fn seat(&self, seat: u8) -> Result<&Seat> {
        self.seats.get(usize::from(seat)).ok_or_else(|| {
            let (number, seats) = (u32::from(seat) + 1, self.seats.len());
            ErrorKind::InvalidArgument.because(format!("there is no seat {number}, only {seats}"))
        })
    }

    fn seat_of_player(&self, member: MemberId) -> Result<u8> {
        self.seat_of(member).ok_or_else(|| ErrorKind::Refused.because("a spectator has no seat"))
    }

    fn unready_seat_of(&self, member: MemberId) -> Result<u8> {
        let seat = self.seat_of_player(member)?;
        ensure!(self.phase == Phase::Lobby, Refused, "that can only be changed in the lobby");
        let ready = self.person(member).is_some_and(|person| person.ready);
        ensure!(!ready, Refused, "you are ready; take that back first");
        Ok(seat)
    }
}

pub(crate) fn check_chat(line: &str) -> Result<()> {
    let size = line.len();
    let fits = size <= MAX_CHAT_BYTES;
    ensure!(fits, LimitExceeded, "the line is {size} bytes; the limit is {MAX_CHAT_BYTES}");
    Ok(())
}
