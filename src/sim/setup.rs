//! Who plays a match, and how what they leave open is filled in.

use crate::codec::{Decode, Encode};
use crate::error::{Result, ensure};
use crate::map::Map;
use crate::math::Dice;
use crate::owner::{MAX_PLAYERS, Owner};
use crate::rules::{FactionId, FactionMode, PerkId, Rules, Strength};

/// The seed and the seats of a match.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setup {
    /// Decides the generated map, open picks and every roll.
    pub seed: u64,
    /// One for each seat.
    pub seats: Vec<SeatSetup>,
}

/// One seat. The default is an AI, on a team of its own where the game allows that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SeatSetup {
    /// Counted from 0.
    pub team: Option<u8>,
    /// `None` leaves it to the seed.
    pub faction: Option<FactionId>,
    /// `None` leaves it to the seed.
    pub perk: Option<PerkId>,
    /// Who gives its orders.
    pub control: Control,
}

/// Who gives a seat's orders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
#[non_exhaustive]
pub enum Control {
    /// A player.
    Person,
    /// The built-in AI.
    Ai(Strength),
    /// Nobody: its units only defend themselves, or follow waves and the rule step.
    Passive,
}

impl Default for Control {
    fn default() -> Self {
        Self::Ai(Strength::default())
    }
}

impl Setup {
    /// A match of `seat_count` default seats.
    pub fn new(seed: u64, seat_count: u8) -> Self {
        Self { seed, seats: vec![SeatSetup::default(); seat_count.into()] }
    }

    /// The map that the rules ask for, made from the seed to fit these seats.
    pub fn generate_map(&self, rules: &Rules) -> Result<Map> {
        Map::generate(&rules.map, self.seed, &self.teams(rules)?)
    }

    /// Gives a map that is only terrain its starts and resources; any other is returned as it is.
    pub(crate) fn furnish_map(&self, rules: &Rules, map: &Map) -> Result<Map> {
        map.furnished(&rules.map, self.seed, &self.teams(rules)?)
    }

    /// The map to play on: the one given, furnished if need be, or else a generated one.
    pub fn choose_map(&self, rules: &Rules, given: Option<&Map>) -> Result<Map> {
        given.map_or_else(|| self.generate_map(rules), |map| self.furnish_map(rules, map))
    }

    /// Every seat's team. A seat without one joins the first of the smallest teams.
    pub(crate) fn teams(&self, rules: &Rules) -> Result<Vec<u8>> {
        let (game, count) = (&rules.name, self.seats.len());
        let (least, most) = (rules.play.min_seats, rules.play.max_seats);
        ensure!(
            (usize::from(least)..=usize::from(most)).contains(&count),
            InvalidArgument,
            "{game} is for {least} to {most} seats, not {count}"
        );
        let mut sizes = vec![0; rules.play.sides.map_or(MAX_PLAYERS, usize::from)];
        for team in self.seats.iter().filter_map(|seat| seat.team) {
            let (number, sides) = (u32::from(team) + 1, sizes.len());
            ensure!(
                usize::from(team) < sides,
                InvalidArgument,
                "{game} has no team {number}: it has {sides} at most"
            );
            sizes[usize::from(team)] += 1;
        }
        let mut join_smallest = || {
            let team = (0..sizes.len()).min_by_key(|&team| sizes[team]).unwrap_or(0);
            sizes[team] += 1;
            team as u8
        };
        let teams = self.seats.iter().map(|seat| seat.team.unwrap_or_else(&mut join_smallest));
        let teams = teams.collect();
        ensure!(
            rules.play.sides.is_none() || !sizes.contains(&0),
            InvalidArgument,
            "{game} needs a seat on each of its {} teams",
            sizes.len()
        );
        Ok(teams)
    }

    /// The same setup with every team, faction and perk decided.
    pub fn resolved(&self, rules: &Rules) -> Result<Self> {
        let teams = self.teams(rules)?;
        let mut seats = self.seats.clone();
        for ((number, seat), &team) in (0..).zip(&mut seats).zip(&teams) {
            let known = seat.faction.is_none_or(|faction| faction.index() < rules.factions.len())
                && seat.perk.is_none_or(|perk| perk.index() < rules.perks.len());
            let name = Owner::seat(number);
            ensure!(known, InvalidArgument, "{name} has a faction or perk that the rules lack");
            seat.team = Some(team);
        }
        let mut dice = Dice::new(self.seed, "picks");
        let rank = |seat: usize| teams[..seat].iter().filter(|&&team| team == teams[seat]).count();
        for seat in 0..seats.len() {
            let mirrored = rules.play.faction_mode == FactionMode::Mirrored;
            let twin = (0..seat).find(|&other| mirrored && rank(other) == rank(seat));
            let twin = twin.map(|other| seats[other]).unwrap_or_default();
            let faction = seats[seat].faction.or(twin.faction);
            seats[seat].faction =
                faction.or_else(|| draw_faction(rules, &seats, teams[seat], &mut dice));
            seats[seat].perk = seats[seat].perk.or(twin.perk).or_else(|| {
                rules.perks().nth(dice.below(rules.perks.len() as u32) as usize).map(|(id, _)| id)
            });
        }
        Ok(Self { seed: self.seed, seats })
    }
}

/// A faction that no teammate plays, as long as there is one and the rules want that.
fn draw_faction(
    rules: &Rules,
    seats: &[SeatSetup],
    team: u8,
    dice: &mut Dice,
) -> Option<FactionId> {
    let clashes = |faction| {
        !rules.play.shared_factions
            && seats.iter().any(|seat| seat.team == Some(team) && seat.faction == Some(faction))
    };
    let mut factions: Vec<FactionId> = rules.factions().map(|(id, _)| id).collect();
    dice.shuffle(&mut factions);
    factions.into_iter().min_by_key(|&faction| clashes(faction))
}
