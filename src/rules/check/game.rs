//! Checks the rules as a whole, with the match, the loadouts and the map's plan.

use super::{Checked, Spot, Step, ai, magic, units};
use crate::map::{MAX_LANES, MAX_SIDE, MIN_SIZE, Plan, Scatter, could_be_recipe};
use crate::owner::MAX_PLAYERS;
use crate::rules::limits::{self, NAMED};
use crate::rules::measure::Measure;
use crate::rules::{DamageType, Loadout, MAX_RESOURCES, Play};

pub(super) fn check(at: &Spot) -> Checked {
    let rules = at.rules;
    at.key("name").name(&rules.name)?;
    for code in [&rules.recipe, &rules.map.scatter_commands, &rules.map.ground_commands] {
        at.key("recipe").require(could_be_recipe(code), "is not a recipe's code")?;
    }
    at.key("tick").within(rules.tick_ms.into(), 10..=250, Measure::Milliseconds)?;
    for (key, names, most) in [
        ("resources", &rules.resources, MAX_RESOURCES),
        ("tags", &rules.tags, limits::TAGS),
        ("armour_types", &rules.armour_types, limits::TYPES),
    ] {
        at.key(key).section(names, most, |name| name, |_, _| Ok(()))?;
    }
    at.key("damage_types").section(
        &rules.damage_types,
        limits::TYPES,
        |it| &it.name,
        damage_type,
    )?;
    play(&at.key("match"), &rules.play)?;
    at.key("units").require(!rules.kinds.is_empty(), "needs an entry, such as [units.soldier]")?;
    at.key("units").section(&rules.kinds, NAMED, |it| &it.name, units::kind)?;
    at.key("effects").section(&rules.effects, NAMED, |it| &it.name, magic::effect)?;
    at.key("abilities").section(&rules.abilities, NAMED, |it| &it.name, magic::ability)?;
    at.key("upgrades").section(&rules.upgrades, NAMED, |it| &it.name, magic::upgrade)?;
    at.key("timers").section(&rules.timers, NAMED, |it| &it.name, magic::timer)?;
    at.key("start").name(&rules.start.name)?;
    loadout(&at.key("start"), &rules.start)?;
    at.key("factions").section(&rules.factions, NAMED, |it| &it.name, loadout)?;
    at.key("perks").section(&rules.perks, NAMED, |it| &it.name, loadout)?;
    ai::ai(&at.key("ai"), &rules.ai)?;
    plan(&at.key("map"), &rules.map)
}

fn damage_type(at: &Spot, damage_type: &DamageType) -> Checked {
    let (armour_types, percents) = (&at.rules.armour_types, &damage_type.percent_against);
    at.require(percents.len() == armour_types.len(), "needs a percent for each armour type")?;
    let mut pairs = armour_types.iter().zip(percents);
    pairs.try_for_each(|(armour, &percent)| at.key(armour).whole(percent, 0..=limits::PERCENT))
}

fn play(at: &Spot, play: &Play) -> Checked {
    at.key("max_seats").whole(play.max_seats, 1..=MAX_PLAYERS as i64)?;
    at.key("min_seats").whole(play.min_seats, 1..=play.max_seats.into())?;
    at.key("sides").whole(play.sides.unwrap_or(1), 1..=play.max_seats.into())?;
    at.key("supply_cap").whole(play.supply_cap, 0..=limits::POINTS)?;
    let troop_cap = |at: &Spot, cap: &u32| at.whole(*cap, 0..=limits::UNITS);
    at.key("troop_cap").list(&play.troop_cap, MAX_PLAYERS, troop_cap)?;
    at.key("income_every").period(play.income_every)?;
    at.key("income").amounts(&play.income)?;
    at.key("refund_percent").whole(play.refund_percent, 0..=100)?;
    at.key("repair_percent").whole(play.repair_percent, 0..=1000)?;
    at.key("ally_trade_percent").whole(play.ally_trade_percent, 0..=1000)?;
    at.key("time_limit").period(play.time_limit)?;
    at.key("best_of").whole(play.best_of, 1..=limits::BEST_OF.into())?;
    at.key("best_of").require(play.best_of % 2 == 1, "must be odd, so that a series has a winner")
}

fn loadout(at: &Spot, loadout: &Loadout) -> Checked {
    let units = at.key("units");
    units.at_most(loadout.units.len(), limits::LISTED)?;
    let mut total = 0;
    for &(kind, count) in &loadout.units {
        units.key(&units.kind(kind)?.name).whole(count, 1..=10_000)?;
        total += count;
    }
    units.require(total <= 10_000, format_args!("has {total} units in all; the limit is 10000"))?;
    at.key("bank").amounts(&loadout.bank)?;
    at.key("income").amounts(&loadout.income)?;
    at.key("upgrades").ids(&loadout.upgrades, |id| id.0, &at.rules.upgrades)
}

fn plan(at: &Spot, plan: &Plan) -> Checked {
    if plan.size != 0 {
        at.key("size").whole(plan.size, MIN_SIZE.into()..=MAX_SIDE.into())?;
    }
    at.key("lanes").whole(plan.lanes, 1..=MAX_LANES.into())?;
    let scatters = at.key("scatter");
    scatters.at_most(plan.scatters.len(), 64)?;
    let mut entries = plan.scatters.iter().enumerate();
    entries.try_for_each(|(index, entry)| scatter(&scatters.step(Step::Entry(index)), entry))
}

fn scatter(at: &Spot, scatter: &Scatter) -> Checked {
    let footprint = at.rules.kind_named(&scatter.kind).map(|id| at.rules.kind(id).footprint);
    at.key("unit").require(footprint == Some(scatter.footprint), "does not match any unit")?;
    at.key("count").whole(scatter.count, 0..=256)?;
    at.key("distance").whole(scatter.distance, 0..=64)
}
