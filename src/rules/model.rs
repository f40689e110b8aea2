//! The resolved rules as a whole. Every list of named things is sorted by name, so that the order
//! of a file's keys changes nothing.

use bytemuck::{Pod, Zeroable};

use super::{Ability, AiRules, Effect, Kind, Modifier, Timer};
use crate::codec::{Decode, Encode};
use crate::map::Plan;
use crate::owner::MAX_PLAYERS;

pub(crate) const MAX_RESOURCES: usize = 8;
/// For one kind of unit.
pub(crate) const MAX_ABILITIES: usize = 4;

/// An amount of each resource: a price, a bank or a reward.
pub(crate) type Amounts = [i32; MAX_RESOURCES];

/// Everything that makes one game differ from another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rules {
    pub(crate) name: String,
    /// The canonical code of the recipe that was applied; empty for none.
    pub(crate) recipe: String,
    pub(crate) tick_ms: u32,
    pub(crate) play: Play,
    pub(crate) resources: Vec<String>,
    /// At most 64. A kind's `tags` and a [`Filter`] hold one bit for each.
    pub(crate) tags: Vec<String>,
    pub(crate) armour_types: Vec<String>,
    pub(crate) damage_types: Vec<DamageType>,
    pub(crate) kinds: Vec<Kind>,
    pub(crate) effects: Vec<Effect>,
    pub(crate) abilities: Vec<Ability>,
    pub(crate) upgrades: Vec<Upgrade>,
    pub(crate) timers: Vec<Timer>,
    /// What every seat gets, besides its faction and its perk.
    pub(crate) start: Loadout,
    pub(crate) factions: Vec<Loadout>,
    pub(crate) perks: Vec<Loadout>,
    pub(crate) map: Plan,
    pub(crate) ai: AiRules,
}

/// The rules of the match itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Play {
    pub min_seats: u8,
    pub max_seats: u8,
    /// The exact number of teams; `None` allows any split, free-for-all too.
    pub sides: Option<u8>,
    pub fog: bool,
    /// Whether the game's own code runs at the start and after each tick.
    pub rule_step: bool,
    /// The most supply that a seat can have, whatever it builds.
    pub supply_cap: i32,
    /// The most living troops that a team can have, by its number of seats less one.
    pub troop_cap: [u32; MAX_PLAYERS],
    /// Ticks between payments of income.
    pub income_every: u32,
    /// Paid to each seat, on top of its units' income.
    pub income: Amounts,
    /// How much of the price comes back when something is cancelled.
    pub refund_percent: i32,
    /// How much of the price a repair from nothing to full health costs.
    pub repair_percent: i32,
    /// What trade with a teammate's market pays, against trade with one's own.
    pub ally_trade_percent: i32,
    /// Whether a seat may give resources to a teammate.
    pub gifts: bool,
    /// The tick at which the team with the most health in vital things wins.
    pub time_limit: Option<u32>,
    pub faction_mode: FactionMode,
    /// Whether teammates may play the same faction.
    pub shared_factions: bool,
    /// The length of a series; 1 for a single match.
    pub best_of: u8,
}

/// How seats come by their factions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
#[non_exhaustive]
pub enum FactionMode {
    /// Each seat picks.
    Chosen,
    /// The seed picks.
    Random,
    /// Random, and the same for the first seat of every team, for the second, and so on.
    Mirrored,
    /// Seats pick in turn.
    Drafted,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct DamageType {
    pub name: String,
    /// The percent of damage that gets through, for each armour type.
    pub percent_against: Vec<i32>,
}

/// What a seat starts with: the common part, a faction or a perk.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Loadout {
    pub name: String,
    /// Placed at the seat's start, buildings first.
    pub units: Vec<(KindId, u32)>,
    pub bank: Amounts,
    /// Added to each payment of income.
    pub income: Amounts,
    /// One level of each, already researched.
    pub upgrades: Vec<UpgradeId>,
}

/// Research that changes a seat's units for good, including the troops it sends for its team.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Upgrade {
    pub name: String,
    /// Of the first level; level N costs N times this.
    pub cost: Amounts,
    pub ticks: u32,
    pub levels: u8,
    pub requires: Vec<Requirement>,
    pub filter: Filter,
    /// Applied once for each level.
    pub modifiers: Vec<Modifier>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub(crate) enum Requirement {
    /// The seat owns a finished one.
    Kind(KindId),
    Upgrade(UpgradeId),
}

/// Picks kinds by their tags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Filter {
    /// Needs one of these, unless there are none.
    pub any: u64,
    pub except: u64,
}

impl Filter {
    pub fn admits(self, tags: u64) -> bool {
        (self.any == 0 || self.any & tags != 0) && self.except & tags == 0
    }
}

macro_rules! index_into {
    ($($(#[$doc:meta])* $id:ident: $list:ident of $item:ty;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
        #[derive(Encode, Decode, Pod, Zeroable)]
        #[repr(transparent)]
        #[allow(clippy::exhaustive_structs, reason = "it is only a number")]
        pub struct $id(pub u16);

        impl $id {
            pub(crate) fn index(self) -> usize {
                usize::from(self.0)
            }
        }

        impl Rules {
            #[allow(dead_code, reason = "every list gets one, whether or not it is walked")]
            pub(crate) fn $list(&self) -> impl Iterator<Item = ($id, &$item)> {
                (0..).map($id).zip(&self.$list)
            }
        }
    )*};
}

index_into! {
    /// A kind of unit or building, by its place in the rules.
    KindId: kinds of Kind;
    /// A resource, by its place in the rules.
    ResourceId: resources of String;
    /// A timed or lasting effect, by its place in the rules.
    EffectId: effects of Effect;
    /// A spell, by its place in the rules.
    AbilityId: abilities of Ability;
    /// A piece of research, by its place in the rules.
    UpgradeId: upgrades of Upgrade;
    /// A faction, by its place in the rules.
    FactionId: factions of Loadout;
    /// A perk, by its place in the rules.
    PerkId: perks of Loadout;
}

impl Rules {
    /// The game's name, in lower case.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The canonical code of the recipe that made these rules; empty for the plain game.
    pub fn recipe(&self) -> &str {
        &self.recipe
    }

    /// The length of a tick in milliseconds.
    pub fn tick_ms(&self) -> u32 {
        self.tick_ms
    }

    /// A faction's name, if the rules have that faction.
    pub fn faction_name(&self, faction: FactionId) -> Option<&str> {
        Some(&self.factions.get(faction.index())?.name)
    }

    /// A perk's name, if the rules have that perk.
    pub fn perk_name(&self, perk: PerkId) -> Option<&str> {
        Some(&self.perks.get(perk.index())?.name)
    }

    pub(crate) fn kind(&self, id: KindId) -> &Kind {
        &self.kinds[id.index()]
    }

    pub(crate) fn kind_named(&self, name: &str) -> Option<KindId> {
        let name = name.to_ascii_lowercase();
        let index = self.kinds.binary_search_by(|kind| kind.name.cmp(&name)).ok()?;
        Some(KindId(index as u16))
    }

    /// The whole ticks nearest to a second, and at least one.
    pub(crate) fn ticks_per_second(&self) -> u32 {
        ((1000 + self.tick_ms / 2) / self.tick_ms).max(1)
    }
}
