//! The AI's tuning.

use crate::codec::{Decode, Encode};
use crate::math::Fx;

/// How well an AI plays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode)]
#[non_exhaustive]
pub enum Strength {
    /// Slow to think and to attack.
    Easy,
    /// The default, and what stands in for a dropped player.
    #[default]
    Normal,
    /// Plays as well as it can, without cheating.
    Hard,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct AiRules {
    /// In the order of [`Strength::ALL`].
    pub tunings: [Tuning; 3],
}

/// How the AI of one strength plays.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Tuning {
    /// Ticks.
    pub think_every: u32,
    /// How far, in percent, it may misjudge what a purchase is worth.
    pub whim_percent: i32,
    /// How much of what it earns it spends.
    pub spend_percent: i32,
    /// Its spending is split in these proportions, in the order of [`Tuning::SHARES`].
    pub shares: [i32; 4],
    pub gatherers: u32,
    pub traders: u32,
    /// The most that it builds, unless towers are all that it can fight with.
    pub towers: u32,
    /// It expands when the deposits by its depots would run out within this many ticks.
    pub expand_within: u32,
    /// It defends this far around its depots and vital buildings.
    pub perimeter: Fx,
    /// The soldiers in its first attack, and how many more it wants for each later one.
    pub attack_with: u32,
    pub attack_growth: u32,
    /// After this many ticks at home it attacks with what it has.
    pub patience: u32,
    /// It falls back from an enemy that has this percent of its own might; 0 for never.
    pub retreat_percent: i32,
    /// It spends a limited spell once a vital building is down to this percent of its health.
    pub rescue_percent: i32,
    /// Whether it marches together, and picks troops and lanes against what it has seen.
    pub tactics: bool,
}

impl Strength {
    /// Weakest first.
    #[doc(hidden)]
    pub const ALL: [Self; 3] = [Self::Easy, Self::Normal, Self::Hard];

    /// What rules files and the command line call it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Easy => "easy",
            Self::Normal => "normal",
            Self::Hard => "hard",
        }
    }
}

impl AiRules {
    pub fn tuning(&self, strength: Strength) -> &Tuning {
        &self.tunings[strength as usize]
    }
}

impl Tuning {
    pub const SHARES: [&str; 4] =
        ["army_share", "economy_share", "research_share", "defence_share"];
}
