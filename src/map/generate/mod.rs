//! Making maps from a seed, and giving bare terrain its starts and resources.

mod canvas;
mod furnish;
mod lanes;
mod placer;
mod ring;
mod survey;
mod symmetry;
#[cfg(test)]
mod tests;

use super::{MAX_SIDE, Map, Plan, Style};
use crate::error::{Result, ensure};
use crate::math::Dice;
use crate::owner::MAX_PLAYERS;
use crate::rules::Rules;

pub(crate) const MIN_SIZE: i32 = 64;
/// Generated maps below this size have at most `SMALL_SEATS` starts.
const LARGE_SIZE: i32 = 128;
const SMALL_SEATS: usize = 6;
pub(crate) const MAX_LANES: i32 = 5;

impl Plan {
    /// The most seats that a map from this plan can have.
    pub fn seat_cap(&self) -> usize {
        let is_small = self.style != Style::Lanes && (1..LARGE_SIZE).contains(&self.size);
        if is_small { SMALL_SEATS } else { MAX_PLAYERS }
    }

    fn check(&self, teams: &[u8]) -> Result<()> {
        let (seats, size, lanes) = (teams.len(), self.size, self.lanes);
        ensure!(
            (1..=MAX_PLAYERS).contains(&seats),
            InvalidArgument,
            "a map is for 1 to {MAX_PLAYERS} seats, not {seats}"
        );
        ensure!(
            size == 0 || (MIN_SIZE..=MAX_SIDE).contains(&size),
            InvalidMap,
            "the size is {size}; a generated map has {MIN_SIZE} to {MAX_SIDE} tiles a side"
        );
        if self.style == Style::Lanes {
            ensure!(
                (1..=MAX_LANES).contains(&lanes),
                InvalidMap,
                "a generated map has 1 to {MAX_LANES} lanes, not {lanes}"
            );
            ensure!(
                teams.iter().all(|&team| team < 2),
                InvalidMap,
                "a map of lanes has two sides, so every seat must be on team 1 or 2"
            );
        }
        Ok(())
    }
}

impl Map {
    /// The map that a game's rules ask for, given each seat's team, counted from 0.
    pub fn for_game(rules: &Rules, seed: u64, teams: &[u8]) -> Result<Self> {
        Self::generate(&rules.map, seed, teams)
    }

    /// The most seats on a map that is generated for a game.
    #[doc(hidden)]
    pub fn seat_cap_for_game(rules: &Rules) -> usize {
        rules.map.seat_cap().min(rules.play.max_seats.into())
    }

    /// A fair map for seats on these teams, in which start `i` is seat `i`'s.
    pub(crate) fn generate(plan: &Plan, seed: u64, teams: &[u8]) -> Result<Self> {
        plan.check(teams)?;
        let (seats, cap) = (teams.len(), plan.seat_cap());
        ensure!(
            seats <= cap,
            InvalidMap,
            "a map of size {} has at most {cap} starts; {seats} seats need {LARGE_SIZE} or more",
            plan.size
        );
        let dice = &mut Dice::new(seed, "map");
        let (style, mut map) = match plan.style {
            Style::Land => ("land", ring::generate(plan, dice, teams)?),
            Style::Water => ("water", ring::generate(plan, dice, teams)?),
            Style::Lanes => ("lanes", lanes::generate(plan, dice, teams)?),
        };
        (map.name, map.recipe) = (format!("{style} {seed}"), plan.recipe());
        map.validate()?;
        Ok(map)
    }

    /// This map, ready for seats on these teams. One without starts gets them, and the plan's
    /// things, by the seed; one with starts is only checked.
    pub(crate) fn furnished(&self, plan: &Plan, seed: u64, teams: &[u8]) -> Result<Self> {
        plan.check_commands(self)?;
        let mut map = self.clone();
        if map.starts.is_empty() {
            plan.check(teams)?;
            map = furnish::furnish(self, plan, &mut Dice::new(seed, "map"), teams)?;
            map.recipe = plan.recipe();
            map.validate()?;
        }
        map.seat_starts(teams)?;
        Ok(map)
    }
}

/// Each seat's place among `places` that lie in a ring. Allies are side by side, from a place that
/// the dice draw: ties in walking and building favour some directions, so no seat keeps one.
fn seat_in_ring(places: usize, teams: &[u8], dice: &mut Dice) -> Vec<usize> {
    let first = dice.below(places as u32) as usize;
    let rank = |seat: usize| {
        (0..teams.len()).filter(|&other| (teams[other], other) < (teams[seat], seat)).count()
    };
    (0..teams.len()).map(|seat| (first + rank(seat)) % places).collect()
}
