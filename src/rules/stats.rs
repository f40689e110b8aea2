//! The numbers of a unit that modifiers can change, and how modifiers stack.

use std::ops::{Index, IndexMut};

use crate::codec::{Decode, Encode};

/// One changeable number. Distances are the bits of an `Fx`, in tiles. A new one goes last, and
/// does nothing while it is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub(crate) enum Stat {
    MaxHealth,
    /// Health a second; may be negative.
    HealthRegen,
    MaxMana,
    /// Mana a second.
    ManaRegen,
    /// Taken off each blow, which still does at least 1; may be negative.
    Armour,
    /// Distance a tick.
    Speed,
    /// `Angle` steps a tick.
    TurnRate,
    /// Distance.
    Sight,
    Damage,
    /// Distance between the edges of attacker and target.
    Range,
    /// Percent of the weapon's normal rate; 100 unless modified.
    AttackRate,
    /// Percent.
    CritChance,
    /// Percent of normal damage.
    CritDamage,
    /// Percent chance to avoid a weapon's direct hit.
    Dodge,
    /// Percent of the normal rate of gathering, building, training and spawning.
    WorkRate,
    /// Percent of the damage dealt by its weapon that heals the attacker.
    Lifesteal,
}

/// A value for every stat: one cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Stats(pub [i32; Stat::COUNT]);

/// A change to one stat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Modifier {
    pub stat: Stat,
    pub add: i32,
    pub percent: i32,
}

impl Stat {
    pub const COUNT: usize = 16;
    pub const ALL: [Self; Self::COUNT] = [
        Self::MaxHealth,
        Self::HealthRegen,
        Self::MaxMana,
        Self::ManaRegen,
        Self::Armour,
        Self::Speed,
        Self::TurnRate,
        Self::Sight,
        Self::Damage,
        Self::Range,
        Self::AttackRate,
        Self::CritChance,
        Self::CritDamage,
        Self::Dodge,
        Self::WorkRate,
        Self::Lifesteal,
    ];

    /// What a rules file calls it.
    pub const fn key(self) -> &'static str {
        match self {
            Self::MaxHealth => "health",
            Self::HealthRegen => "health_regen",
            Self::MaxMana => "mana",
            Self::ManaRegen => "mana_regen",
            Self::Armour => "armour",
            Self::Speed => "speed",
            Self::TurnRate => "turn_rate",
            Self::Sight => "sight",
            Self::Damage => "damage",
            Self::Range => "range",
            Self::AttackRate => "attack_rate",
            Self::CritChance => "crit_chance",
            Self::CritDamage => "crit_damage",
            Self::Dodge => "dodge",
            Self::WorkRate => "work_rate",
            Self::Lifesteal => "lifesteal",
        }
    }

    /// The least and the most it can be: a file may not pass these, and modifiers stop at them.
    pub const fn limits(self) -> (i32, i32) {
        const POINTS: i32 = super::limits::POINTS as i32;
        const TILE: i32 = 1 << 16;
        match self {
            Self::MaxHealth => (1, POINTS),
            Self::MaxMana | Self::ManaRegen | Self::Damage => (0, POINTS),
            Self::HealthRegen | Self::Armour => (-POINTS, POINTS),
            // Under a tile a tick, so that no step jumps a wall.
            Self::Speed => (0, TILE * 3 / 4),
            Self::TurnRate => (1, 1 << 15),
            Self::Sight | Self::Range => (0, 30 * TILE),
            Self::CritChance | Self::Dodge => (0, 100),
            Self::AttackRate | Self::WorkRate => (1, 10_000),
            Self::CritDamage | Self::Lifesteal => (0, 10_000),
        }
    }
}

impl Stats {
    /// Applies modifiers in the one stacking order: all additions, then the sum of all
    /// percentages, rounded towards zero, then the stat's limits.
    pub fn modified(mut self, modifiers: impl Iterator<Item = Modifier>) -> Self {
        let mut percents = [100i32; Stat::COUNT];
        let mut values = self.0.map(i64::from);
        for Modifier { stat, add, percent } in modifiers {
            values[stat as usize] += i64::from(add);
            percents[stat as usize] = percents[stat as usize].saturating_add(percent);
        }
        for stat in Stat::ALL {
            let (least, most) = stat.limits();
            let percent = i64::from(percents[stat as usize].max(0));
            let scaled = values[stat as usize].saturating_mul(percent) / 100;
            self[stat] = scaled.clamp(least.into(), most.into()) as i32;
        }
        self
    }
}

impl Index<Stat> for Stats {
    type Output = i32;
    fn index(&self, stat: Stat) -> &i32 {
        &self.0[stat as usize]
    }
}

impl IndexMut<Stat> for Stats {
    fn index_mut(&mut self, stat: Stat) -> &mut i32 {
        &mut self.0[stat as usize]
    }
}
