//! What a game asks of the map generator: the `[map]` table of its rules.

use super::Map;
use crate::codec::{Decode, Encode};
use crate::error::{Result, ensure};

/// Room for every command at once.
pub(crate) const MAX_RECIPE_BYTES: usize = 4096;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Plan {
    pub style: Style,
    /// The longer side in tiles; 0 fits it to the seats.
    pub size: i32,
    /// How many lanes the `Lanes` style lays.
    pub lanes: i32,
    pub scatters: Vec<Scatter>,
    /// The recipe's commands that change only the scatters, as in `-nt-gm`.
    pub scatter_commands: String,
    /// Those that change any of the rest.
    pub ground_commands: String,
}

impl Plan {
    /// What a map that is made from this plan gives as its `recipe`.
    pub(super) fn recipe(&self) -> String {
        [&*self.ground_commands, &self.scatter_commands].concat()
    }

    /// Refuses a map on which one of the recipe's commands would silently do nothing.
    pub fn check_commands(&self, map: &Map) -> Result<()> {
        // Bare terrain has yet to get its things.
        let scatters = if map.starts.is_empty() { "" } else { &self.scatter_commands };
        for code in codes(&self.ground_commands).chain(codes(scatters)) {
            ensure!(
                codes(&map.recipe).any(|suited| suited == code),
                InvalidMap,
                "-{code} shapes the map, and this map was not made with it: generate a map under \
                 the recipe, or list -{code} in the map file's `recipe`"
            );
        }
        Ok(())
    }
}

/// Whether `text` has the size and the characters of a recipe's canonical code.
pub(crate) fn could_be_recipe(text: &str) -> bool {
    let is_allowed = |byte| matches!(byte, b'-' | b'a'..=b'z' | b'0'..=b'9');
    text.len() <= MAX_RECIPE_BYTES && text.bytes().all(is_allowed)
}

fn codes(recipe: &str) -> impl Iterator<Item = &str> {
    recipe.split('-').filter(|code| !code.is_empty())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub(crate) enum Style {
    /// Starts in a ring, with cliffs, high ground and open fields between them.
    Land,
    /// The same around a sea that every start can reach; land still joins all starts.
    Water,
    /// Two facing territories joined by lanes.
    Lanes,
}

/// Things placed alike at every site of one sort.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Scatter {
    /// The name of a kind in the rules.
    pub kind: String,
    /// That kind's footprint; 0 for one that moves.
    pub footprint: i32,
    pub site: Site,
    pub count: i32,
    /// How far from the site's centre they stand, in tiles.
    pub distance: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub(crate) enum Site {
    /// Around each start; neutral.
    Start,
    /// One for each start, further out; neutral.
    Expansion,
    /// Between the starts, or beside the middle of the lanes; neutral.
    Camp,
    /// Where a side's lanes meet; that team's.
    Base,
    /// Where each lane leaves a side's territory; that team's.
    Gate,
}
