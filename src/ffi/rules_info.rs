//! What an interface shows of the rules: the match, abilities, upgrades and effects.

use super::boundary::{Record, out, out_struct, with, write_rows};
use super::numbers::unknown;
use super::rules_names::entry;
use super::{INSTEP_LIST_ABILITIES, INSTEP_LIST_KINDS, INSTEP_LIST_UPGRADES, InstepFlag};
use super::{InstepResult, InstepRules};
use crate::error::{ErrorKind, Result};
use crate::map::Map;
use crate::math::Fx;
use crate::rules::{Affects, Aim, FactionMode, Reach, Requirement};

/// The most resources that a game can have, and so the length of every price and bank.
pub const INSTEP_MAX_RESOURCES: usize = 8;

/// Each seat picks its faction.
pub const INSTEP_FACTIONS_CHOSEN: u32 = 1;
/// Factions are dealt at random.
pub const INSTEP_FACTIONS_RANDOM: u32 = 2;
/// Factions are dealt at random, and every team gets the same ones.
pub const INSTEP_FACTIONS_MIRRORED: u32 = 3;
/// Seats pick their factions in turn.
pub const INSTEP_FACTIONS_DRAFTED: u32 = 4;

pub(super) fn faction_mode_code(mode: FactionMode) -> u32 {
    match mode {
        FactionMode::Chosen => INSTEP_FACTIONS_CHOSEN,
        FactionMode::Random => INSTEP_FACTIONS_RANDOM,
        FactionMode::Mirrored => INSTEP_FACTIONS_MIRRORED,
        FactionMode::Drafted => INSTEP_FACTIONS_DRAFTED,
    }
}

pub(super) fn faction_mode(code: u32) -> Result<FactionMode> {
    use FactionMode::{Chosen, Drafted, Mirrored, Random};
    let mut modes = [Chosen, Random, Mirrored, Drafted].into_iter();
    modes.find(|&mode| faction_mode_code(mode) == code).ok_or_else(|| unknown("faction mode", code))
}

/// The ability needs no target.
pub const INSTEP_AIM_SELF: u32 = 1;
/// The ability is cast at a point.
pub const INSTEP_AIM_POINT: u32 = 2;
/// The ability is cast at an enemy.
pub const INSTEP_AIM_ENEMY: u32 = 3;
/// The ability is cast at one's own unit or an ally's.
pub const INSTEP_AIM_ALLY: u32 = 4;
/// The ability is cast at one's own unit.
pub const INSTEP_AIM_OWN_UNIT: u32 = 5;
/// The ability is cast at anybody's unit.
pub const INSTEP_AIM_ANY_UNIT: u32 = 6;

/// The rules of the match itself.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct InstepRulesInfo {
    /// Set this to `sizeof(InstepRulesInfo)`.
    pub size: u32,
    /// The length of a tick in milliseconds.
    pub tick_ms: u32,
    /// The fewest seats in a match.
    pub min_seats: u32,
    /// The most seats in a match.
    pub max_seats: u32,
    /// The exact number of teams, or 0 where any split is allowed.
    pub sides: u32,
    /// Whether there is fog of war.
    pub fog: InstepFlag,
    /// Whether the game's own code runs a rule step at the start and after each tick.
    pub rule_step: InstepFlag,
    /// Whether teammates may give each other resources.
    pub gifts: InstepFlag,
    /// One of `INSTEP_FACTIONS_`.
    pub faction_mode: u32,
    /// Whether teammates may play the same faction.
    pub shared_factions: InstepFlag,
    /// The length of a series; 1 for a single match.
    pub best_of: u32,
    /// The tick at which an undecided match is judged, or 0 for never.
    pub time_limit_ticks: u32,
    /// The ticks between payments of income.
    pub income_ticks: u32,
    /// The most supply that a seat can have.
    pub supply_cap: u32,
    /// The most troops that spawners and summons keep up for a team, by its number of seats less one.
    pub troop_cap: [u32; 8],
}
impl Record for InstepRulesInfo {}

/// What a cast button needs.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct InstepAbilityInfo {
    /// Set this to `sizeof(InstepAbilityInfo)`.
    pub size: u32,
    /// One of `INSTEP_AIM_`.
    pub aim: u32,
    /// In tiles, as 16.16 fixed point; `INT32_MAX` where it reaches the whole map.
    pub range: i32,
    /// The widest area that it strikes, likewise; 0 if it has none.
    pub radius: i32,
    /// The ticks from the start of a cast until it lands.
    pub wind_up_ticks: u32,
    /// The ticks from one cast to the next.
    pub cooldown_ticks: u32,
    /// The mana that a cast takes.
    pub mana: i32,
    /// How often one seat may cast it in a match; `UINT32_MAX` for no limit.
    pub uses: u32,
    /// Whether a unit in a fight casts it unasked.
    pub automatic: InstepFlag,
    /// The price of a cast.
    pub cost: [i32; INSTEP_MAX_RESOURCES],
}
impl Record for InstepAbilityInfo {}

/// What a research button needs.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct InstepUpgradeInfo {
    /// Set this to `sizeof(InstepUpgradeInfo)`.
    pub size: u32,
    /// How often it can be researched.
    pub levels: u32,
    /// The ticks that a level takes.
    pub research_ticks: u32,
    /// The price of the first level; level N costs N times this.
    pub cost: [i32; INSTEP_MAX_RESOURCES],
}
impl Record for InstepUpgradeInfo {}

/// What a status icon needs.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct InstepEffectInfo {
    /// Set this to `sizeof(InstepEffectInfo)`.
    pub size: u32,
    /// How long it lasts; 0 for as long as the unit.
    pub duration_ticks: u32,
    /// How many times it can be on one unit.
    pub stacks: u32,
    /// Whether the unit neither moves nor acts.
    pub stuns: InstepFlag,
    /// For each stack.
    pub damage_per_second: i32,
}
impl Record for InstepEffectInfo {}

/// A row: something that a seat must have first.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct InstepRequirement {
    /// An `INSTEP_LIST_` constant: that of kinds for a finished unit or building, or of upgrades.
    pub list: u32,
    /// The id in that list.
    pub id: u32,
}
impl Record for InstepRequirement {}

/// Describes the match that the rules set up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_rules_info(
    rules: *const InstepRules,
    info: *mut InstepRulesInfo,
) -> InstepResult {
    unsafe {
        with(rules, |loaded| {
            let play = &loaded.rules.play;
            out_struct(info, "info")?.set(InstepRulesInfo {
                size: 0,
                tick_ms: loaded.rules.tick_ms,
                min_seats: play.min_seats.into(),
                max_seats: play.max_seats.into(),
                sides: play.sides.unwrap_or(0).into(),
                fog: play.fog.into(),
                rule_step: play.rule_step.into(),
                gifts: play.gifts.into(),
                faction_mode: faction_mode_code(play.faction_mode),
                shared_factions: play.shared_factions.into(),
                best_of: play.best_of.into(),
                time_limit_ticks: play.time_limit.unwrap_or(0),
                income_ticks: play.income_every,
                supply_cap: play.supply_cap as u32,
                troop_cap: play.troop_cap,
            })
        })
    }
}

/// The most seats on a map that is generated for these rules: 6 if they ask for a small one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_rules_generated_seat_cap(
    rules: *const InstepRules,
    seat_cap: *mut u32,
) -> InstepResult {
    unsafe {
        with(rules, |loaded| {
            out(seat_cap, "seat_cap")?.set(Map::seat_cap_for_game(&loaded.rules) as u32)
        })
    }
}

/// Describes an ability.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_rules_ability(
    rules: *const InstepRules,
    ability: u32,
    info: *mut InstepAbilityInfo,
) -> InstepResult {
    unsafe {
        with(rules, |loaded| {
            let ability = entry(&loaded.rules.abilities, ability, "ability")?;
            let radii = ability.impacts.iter().filter_map(|impact| match impact.reach {
                Reach::Radius(radius) => Some(radius.to_bits()),
                _ => None,
            });
            out_struct(info, "info")?.set(InstepAbilityInfo {
                size: 0,
                aim: match ability.aim {
                    Aim::Caster => INSTEP_AIM_SELF,
                    Aim::Point => INSTEP_AIM_POINT,
                    Aim::Unit { affects: Affects::Enemies, .. } => INSTEP_AIM_ENEMY,
                    Aim::Unit { affects: Affects::Allies, .. } => INSTEP_AIM_ALLY,
                    Aim::Unit { affects: Affects::Own, .. } => INSTEP_AIM_OWN_UNIT,
                    Aim::Unit { affects: Affects::All, .. } => INSTEP_AIM_ANY_UNIT,
                },
                range: ability.range.unwrap_or(Fx::MAX).to_bits(),
                radius: radii.max().unwrap_or(0),
                wind_up_ticks: ability.wind_up,
                cooldown_ticks: ability.cooldown,
                mana: ability.mana,
                uses: ability.uses.unwrap_or(u32::MAX),
                automatic: ability.automatic.into(),
                cost: ability.cost,
            })
        })
    }
}

/// Describes an upgrade.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_rules_upgrade(
    rules: *const InstepRules,
    upgrade: u32,
    info: *mut InstepUpgradeInfo,
) -> InstepResult {
    unsafe {
        with(rules, |loaded| {
            let upgrade = entry(&loaded.rules.upgrades, upgrade, "upgrade")?;
            out_struct(info, "info")?.set(InstepUpgradeInfo {
                size: 0,
                levels: upgrade.levels.into(),
                research_ticks: upgrade.ticks,
                cost: upgrade.cost,
            })
        })
    }
}

/// Describes an effect.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_rules_effect(
    rules: *const InstepRules,
    effect: u32,
    info: *mut InstepEffectInfo,
) -> InstepResult {
    unsafe {
        with(rules, |loaded| {
            let effect = entry(&loaded.rules.effects, effect, "effect")?;
            out_struct(info, "info")?.set(InstepEffectInfo {
                size: 0,
                duration_ticks: effect.ticks.unwrap_or(0),
                stacks: effect.stacks.into(),
                stuns: effect.stuns.into(),
                damage_per_second: effect.damage_per_second,
            })
        })
    }
}

/// Lists what a seat needs before it can have the entry `id` of `INSTEP_LIST_KINDS`,
/// `INSTEP_LIST_UPGRADES` or `INSTEP_LIST_ABILITIES`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_rules_requirements(
    rules: *const InstepRules,
    list: u32,
    id: u32,
    buffer: *mut InstepRequirement,
    capacity: usize,
    stride: usize,
    length: *mut usize,
) -> InstepResult {
    unsafe {
        with(rules, |loaded| {
            let requirements = match list {
                INSTEP_LIST_KINDS => &entry(&loaded.rules.kinds, id, "kind")?.requires,
                INSTEP_LIST_UPGRADES => &entry(&loaded.rules.upgrades, id, "upgrade")?.requires,
                INSTEP_LIST_ABILITIES => &entry(&loaded.rules.abilities, id, "ability")?.requires,
                _ => {
                    let message = "only kinds, upgrades and abilities have requirements";
                    return Err(ErrorKind::InvalidArgument.because(message));
                }
            };
            let rows = requirements.iter().map(|requirement| {
                let (list, index) = match *requirement {
                    Requirement::Kind(kind) => (INSTEP_LIST_KINDS, kind.0),
                    Requirement::Upgrade(upgrade) => (INSTEP_LIST_UPGRADES, upgrade.0),
                };
                InstepRequirement { list, id: super::numbers::id(index) }
            });
            write_rows(rows, buffer, capacity, stride, length).map(drop)
        })
    }
}
