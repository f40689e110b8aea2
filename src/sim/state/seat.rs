//! A seat's own state, and the match's result.

use std::collections::BTreeMap;

use crate::codec::{Decode, Encode, record};
use crate::math::Vec2;
use crate::rules::{AbilityId, Amounts, FactionId, Loadout, PerkId, Rules, UpgradeId};
use crate::sim::Control;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Seat {
    pub team: u8,
    /// `None` in a game without factions.
    pub faction: Option<FactionId>,
    pub perk: Option<PerkId>,
    pub control: Control,
    pub presence: Presence,
    pub start: Vec2,
    pub bank: Amounts,
    /// The levels researched.
    pub upgrades: BTreeMap<UpgradeId, u8>,
    /// Casts so far, of abilities that have a limit.
    pub casts: BTreeMap<AbilityId, u32>,
    /// Only a seat that has had something vital can be knocked out by losing it.
    pub had_vital: bool,
    /// The tick at which it was knocked out.
    pub out_since: Option<u32>,
    /// When and where one of its or its team's buildings or workers was last hit.
    pub alarm: Option<(u32, Vec2)>,
    pub kills: u32,
    pub losses: u32,
    /// All that it has been paid, gifts and refunds aside.
    pub earned: Amounts,
}
record!(Seat {
    team faction perk control presence start bank upgrades casts had_vital out_since alarm kills
    losses earned
});

/// Whether a person's seat has its person.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub(crate) enum Presence {
    Present,
    /// Dropped: the AI plays until the person is back.
    Lent,
    /// Gone for good.
    Left,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub(crate) enum SeatChange {
    LentToAi,
    /// A person has the seat, even one that began as an AI's.
    Returned,
    Left,
    Surrendered,
}

/// How a match ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// The winning team, counted from 0; `None` for a draw.
    pub winner: Option<u8>,
    /// The tick that decided it.
    pub tick: u32,
}
record!(Outcome { winner tick });

impl Seat {
    pub fn has_person(&self) -> bool {
        self.control == Control::Person && self.presence == Presence::Present
    }

    pub fn level(&self, upgrade: UpgradeId) -> u8 {
        self.upgrades.get(&upgrade).copied().unwrap_or(0)
    }

    /// The common start, then its faction's, then its perk's.
    pub fn loadouts<'a>(&self, rules: &'a Rules) -> impl Iterator<Item = &'a Loadout> + use<'a> {
        let faction = self.faction.map(|faction| &rules.factions[faction.index()]);
        let perk = self.perk.map(|perk| &rules.perks[perk.index()]);
        [Some(&rules.start), faction, perk].into_iter().flatten()
    }
}
