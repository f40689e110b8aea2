//! Reads the top level of a rules file, with `[match]`, `[map]` and the loadouts.

use super::reader::Names;
use super::tree::Node;
use super::{Fields, Problem, Reader, ai, magic, units};
use crate::map::{Plan, Scatter, Site, Style};
use crate::owner::MAX_PLAYERS;
use crate::rules::check::{Fault, Step};
use crate::rules::measure::Measure;
use crate::rules::{DamageType, FactionMode, Kind, KindId, Loadout, Play, Rules, UpgradeId};
use crate::rules::{MAX_RESOURCES, limits};

/// The newest version of the file format.
const VERSION: u32 = 1;
/// The armour type and the damage type of whatever names none.
pub(super) const NORMAL: &str = "normal";

/// Reads and checks a tree that has no `like` left in it.
pub(crate) fn read_rules(root: &Node) -> Result<Rules, Vec<Problem>> {
    let reader = declarations(root)?;
    let rules = reader.conclude(reader.table(root, |file| rules(file)))?;
    rules.check().map_err(|fault| vec![locate(root, fault)])?;
    Ok(rules)
}

/// The first pass: the version, the tick and every name that a value may refer to.
fn declarations(root: &Node) -> Result<Reader, Vec<Problem>> {
    let mut reader = Reader::default();
    let scout = Reader::default();
    let file = Fields::new(&scout, root);
    match (file.get("version"), file.whole::<u32>("version")) {
        (None, _) => scout.report(|| root.problem(format!("needs `version = {VERSION}` on top"))),
        (Some(node), Some(version)) if !(1..=VERSION).contains(&version) => scout.report(|| {
            node.problem(format!("is {version}, and this Instep reads only version {VERSION}"))
        }),
        _ => {}
    }
    // The rest of a newer file would only add confusing messages.
    scout.conclude(())?;

    let section = |key| file.section(key).map(|(name, _)| name.to_owned());
    let normal = || [NORMAL.to_owned()];
    let default_resource = file.get("resources").is_none().then(|| "gold".to_owned());
    let tags = file.entries("units").flat_map(|(_, unit)| Fields::new(&scout, unit).words("tags"));
    reader.tick_ms = file.number("tick", Measure::Milliseconds).unwrap_or(50);
    reader.resources = Names::new("resource", file.words("resources").chain(default_resource));
    reader.tags = Names::new("tag", tags.chain(units::AUTOMATIC_TAGS.map(str::to_owned)));
    reader.armour_types = Names::new("armour type", file.words("armour_types").chain(normal()));
    reader.damage_types = Names::new("damage type", section("damage_types").chain(normal()));
    reader.kinds = Names::new("unit", section("units"));
    reader.effects = Names::new("effect", section("effects"));
    reader.abilities = Names::new("ability", section("abilities"));
    reader.upgrades = Names::new("upgrade", section("upgrades"));
    for (key, names, most) in [
        ("resources", &reader.resources, MAX_RESOURCES),
        ("units", &reader.tags, limits::TAGS),
        ("armour_types", &reader.armour_types, limits::TYPES),
        ("damage_types", &reader.damage_types, limits::TYPES),
    ] {
        let (count, sort) = (names.names.len(), names.sort);
        if count > most {
            let message = format!("there are {count} {sort}s in all; the limit is {most}");
            scout.report(|| root.get(key).unwrap_or(root).problem(message));
        }
    }
    scout.conclude(reader)
}

fn rules(file: &Fields) -> Rules {
    let reader = file.reader;
    for read_elsewhere in ["version", "tick", "resources", "armour_types", "commands"] {
        file.get(read_elsewhere);
    }
    let kinds = units::kinds(file);
    Rules {
        name: file.get("name").and_then(|name| reader.word(name)).unwrap_or("game".to_owned()),
        recipe: String::new(),
        tick_ms: reader.tick_ms,
        play: file.table_or_empty("match", play),
        resources: reader.resources.names.clone(),
        tags: reader.tags.names.clone(),
        armour_types: reader.armour_types.names.clone(),
        damage_types: damage_types(file),
        effects: file.read_section("effects", magic::effect),
        abilities: file.read_section("abilities", magic::ability),
        upgrades: file.read_section("upgrades", magic::upgrade),
        timers: file.read_section("timers", magic::timer),
        start: file.table_or_empty("start", |fields| loadout("start".to_owned(), fields)),
        factions: file.read_section("factions", loadout),
        perks: file.read_section("perks", loadout),
        map: file.table_or_empty("map", |fields| plan(fields, &kinds)),
        ai: file.table_or_empty("ai", ai::ai),
        kinds,
    }
}

fn play(fields: &Fields) -> Play {
    const MODES: [(&str, FactionMode); 4] = [
        ("chosen", FactionMode::Chosen),
        ("random", FactionMode::Random),
        ("mirrored", FactionMode::Mirrored),
        ("drafted", FactionMode::Drafted),
    ];
    Play {
        min_seats: fields.whole("min_seats").unwrap_or(1),
        max_seats: fields.whole("max_seats").unwrap_or(MAX_PLAYERS as u8),
        sides: fields.whole("sides"),
        fog: fields.flag_or("fog", true),
        rule_step: fields.flag("rule_step"),
        supply_cap: fields.whole("supply_cap").unwrap_or(200),
        troop_cap: troop_cap(fields),
        income_every: fields.ticks_or("income_every", 1000),
        income: fields.amounts("income"),
        refund_percent: fields.whole("refund_percent").unwrap_or(100),
        repair_percent: fields.whole("repair_percent").unwrap_or(50),
        ally_trade_percent: fields.whole("ally_trade_percent").unwrap_or(200),
        gifts: fields.flag_or("gifts", true),
        time_limit: fields.ticks("time_limit"),
        faction_mode: fields.choice("factions", &MODES).unwrap_or(FactionMode::Chosen),
        shared_factions: fields.flag("shared_factions"),
        best_of: fields.whole("best_of").unwrap_or(1),
    }
}

/// One cap for each size of team; the last one given holds for all larger teams.
fn troop_cap(fields: &Fields) -> [u32; MAX_PLAYERS] {
    let (reader, items) = (fields.reader, fields.items("troop_cap"));
    if let Some(extra) = items.get(MAX_PLAYERS) {
        reader.report(|| extra.problem(format!("a team has at most {MAX_PLAYERS} seats")));
    }
    std::array::from_fn(|size| {
        let cap = items.get(size).or(items.last());
        cap.and_then(|cap| reader.number(cap, Measure::Whole)).unwrap_or(1000)
    })
}

fn damage_types(file: &Fields) -> Vec<DamageType> {
    let Reader { armour_types, damage_types, .. } = file.reader;
    let plain = |name: &str| DamageType {
        name: name.to_owned(),
        percent_against: vec![100; armour_types.names.len()],
    };
    let mut types: Vec<_> = damage_types.iter().map(plain).collect();
    for (name, table) in file.section("damage_types") {
        let Some(index) = damage_types.find(name) else { continue };
        for (armour, percent) in file.reader.counts(table, armour_types) {
            types[usize::from(index)].percent_against[usize::from(armour)] = percent;
        }
    }
    types
}

fn loadout(name: String, fields: &Fields) -> Loadout {
    let units = fields.counts("units", &fields.reader.kinds).into_iter();
    Loadout {
        name,
        units: units.filter(|&(_, count)| count > 0).map(|(id, n)| (KindId(id), n)).collect(),
        bank: fields.amounts("bank"),
        income: fields.amounts("income"),
        upgrades: fields.ids("upgrades", &fields.reader.upgrades, UpgradeId),
    }
}

fn plan(fields: &Fields, kinds: &[Kind]) -> Plan {
    const STYLES: [(&str, Style); 3] =
        [("land", Style::Land), ("water", Style::Water), ("lanes", Style::Lanes)];
    let scatter = |(_, node)| fields.reader.table(node, |fields| scatter(fields, kinds));
    Plan {
        style: fields.choice("style", &STYLES).unwrap_or(Style::Land),
        size: fields.whole("size").unwrap_or(0),
        lanes: fields.whole("lanes").unwrap_or(3),
        scatters: fields.entries("scatter").filter_map(scatter).collect(),
        scatter_commands: String::new(),
        ground_commands: String::new(),
    }
}

fn scatter(fields: &Fields, kinds: &[Kind]) -> Option<Scatter> {
    const SITES: [(&str, Site); 5] = [
        ("start", Site::Start),
        ("expansion", Site::Expansion),
        ("camp", Site::Camp),
        ("base", Site::Base),
        ("gate", Site::Gate),
    ];
    fields.require(&["unit", "site"]);
    let site = fields.choice("site", &SITES);
    let count = fields.whole("count").unwrap_or(1);
    let distance = fields.whole("distance").unwrap_or(0);
    let Kind { name, footprint, .. } = kinds.get(fields.kind("unit")?.index())?;
    Some(Scatter { kind: name.clone(), footprint: *footprint, site: site?, count, distance })
}

/// Finds the value that a fault is about or, if that is a default, the table that leaves it out.
fn locate(root: &Node, fault: Fault) -> Problem {
    let mut node = root;
    for (depth, step) in fault.path.iter().enumerate() {
        let next = match step {
            Step::Key(key) => node.get(key),
            Step::Item(index) => node.items().get(*index),
            Step::Entry(index) => node.entries().and_then(|entries| entries.values().nth(*index)),
        };
        match next {
            Some(next) => node = next,
            None => {
                let rest = Fault { path: fault.path[depth..].to_vec(), ..fault };
                return node.problem(rest.to_string());
            }
        }
    }
    node.problem(fault.message)
}
