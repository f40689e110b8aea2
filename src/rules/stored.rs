//! Resolved rules as bytes, which replays and saves carry and every later release must open.
//!
//! A record is the fields it was first released with, in the order listed here, then each later
//! field that is not at its default, behind a permanent number, then a zero. So a new field leaves
//! the bytes and the hash of all rules that do not use it as they were. To add one, list it under
//! `later` and raise the format's version. Enums grow by variants at their end.

use bincode::de::Decoder;
use bincode::enc::Encoder;
use bincode::error::{DecodeError, EncodeError};

use super::magic::{Ability, Aura, Effect, Impact, Timer};
use super::{AiRules, DamageType, Gathering, Kind, Loadout, Placement, Play, Rules};
use super::{Filter, Modifier, Spawner, Stat, Stats, Tuning, Upgrade, Weapon};
use crate::codec::{self, Decode, Encode, Format, record};
use crate::error::{ErrorKind, Result};
use crate::map::{Plan, Scatter};

const FORMAT: Format = Format { name: "set of rules", magic: *b"INRU", version: 1 };
const DECODED_BYTES: usize = 64 << 20;

record!(Rules {
    name recipe tick_ms play resources tags armour_types damage_types kinds effects abilities
    upgrades timers start factions perks map ai
});
record!(Play {
    min_seats max_seats sides fog rule_step supply_cap troop_cap income_every income refund_percent
    repair_percent ally_trade_percent gifts time_limit faction_mode shared_factions best_of
});
record!(DamageType { name percent_against });
record!(Loadout { name units bank income upgrades });
record!(Upgrade { name cost ticks levels requires filter modifiers });
record!(Modifier { stat add percent });
record!(Filter { any except });

record!(Kind {
    name tags domain radius footprint stats armour_type weapon invulnerable vital leash lifetime
    cost ticks requires limit supply_used supply_given placement trains builds researches
    upgrades_to spawner repairs gathering depot deposit income market trade pickup collects bounty
    experience level_up abilities auras on_death
});
record!(Weapon { damage_type targets wind_up cooldown projectile_speed splash on_hit });
record!(Placement { in_territory on_shore keeps_lanes_open builds_itself });
record!(Spawner { kind count every for_team });
record!(Gathering { resources load ticks });
record!(Impact { chance reach affects filter actions });
record!(Effect { name ticks stacks modifiers stuns damage_per_second });
record!(Aura { radius affects filter effect });
record!(Ability { name aim range wind_up cooldown mana cost uses requires automatic impacts });
record!(Timer { name start every on_behalf_of place impacts });
record!(Plan { style size lanes scatters scatter_commands ground_commands });
record!(Scatter { kind footprint site count distance });
record!(AiRules { tunings });
record!(Tuning {
    think_every whim_percent spend_percent shares gatherers traders towers expand_within perimeter
    attack_with attack_growth patience retreat_percent rescue_percent tactics
});

/// A list without the zeros at its end, so that a new stat leaves the bytes of older rules alone.
impl Encode for Stats {
    fn encode<E: Encoder>(&self, encoder: &mut E) -> std::result::Result<(), EncodeError> {
        let used = self.0.iter().rposition(|&value| value != 0).map_or(0, |last| last + 1);
        self.0[..used].encode(encoder)
    }
}

impl<Context> Decode<Context> for Stats {
    fn decode<D: Decoder<Context = Context>>(
        decoder: &mut D,
    ) -> std::result::Result<Self, DecodeError> {
        let mut values = Vec::<i32>::decode(decoder)?;
        values.resize(values.len().max(Stat::COUNT), 0);
        values.try_into().map(Self).map_err(|_| DecodeError::Other("it has an unknown stat"))
    }
}

impl Rules {
    /// A fingerprint of everything that the rules say, and of nothing about how they were written.
    pub fn hash(&self) -> u64 {
        codec::hash(&codec::encode(self))
    }

    /// The rules in the form that [`Rules::from_bytes`] reads, in this and every later release.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = FORMAT.header();
        codec::encode_into(self, &mut bytes);
        bytes
    }

    /// Reads stored rules and checks them as strictly as a file.
    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (_version, body) = FORMAT.open(bytes)?;
        let rules = codec::decode::<Self, DECODED_BYTES>(body).map_err(|e| e.within("rules"))?;
        let damaged = |error| ErrorKind::Corrupt.because(format!("the rules are damaged: {error}"));
        rules.validate().map_err(damaged)?;
        Ok(rules)
    }
}
