//! Rules files and recipes. The crate's own tests hold the limits on sections, lists and names.

use super::*;

const GAME: &str = "version = 1\n[units.a]";

#[test]
fn a_rules_file_has_8_mib() {
    capped(128, || holds(8 * MIB, "8388608 bytes", |size| parse_rules(&padded(GAME, size))));
}

#[test]
fn a_rules_file_of_nothing_but_marks_is_refused_within_the_cap() {
    capped(512, || {
        for filling in ["1,", "[],", "{},"] {
            let list = filling.repeat((8 * MIB - 100) / filling.len());
            is_refused(parse_rules(&format!("{GAME}\ntags = [{list}]")), "limit");
        }
        is_refused(parse_rules(&format!("{GAME}\ntags = {}", "[".repeat(MIB))), "recurs");
    });
}

#[test]
fn each_number_in_the_rules_has_its_range() {
    let limits = [
        (100_000_000, "health = N"),
        (100_000_000, "damage = N"),
        (100_000_000, "cost.gold = N"),
        (100_000_000, "bounty.gold = N"),
        (500_000, "build_time = N"),
        (12, "footprint = N"),
        (15, "speed = N"),
        (30, "sight = N"),
        (30, "damage = 1\nrange = N"),
        (1_000, "supply = N"),
        (64, "on_death = [{ radius = N, damage = 1 }]"),
        (1_000, "on_death = [{ spawn = 'a', count = N }]"),
        (10_000, "[start]\nunits.a = N"),
        (100, "[effects.e]\nstacks = N"),
        (100, "[upgrades.u]\nlevels = N"),
        (2_048, "[map]\nsize = N"),
        (5, "[map]\nlanes = N"),
        (8, "[match]\nmax_seats = N"),
        (99, "[match]\nbest_of = N"),
    ];
    capped(128, || {
        for (limit, lines) in limits {
            let file = |value: usize| format!("{GAME}\n{}", lines.replace('N', &value.to_string()));
            holds(limit, &limit.to_string(), |value| parse_rules(&file(value)));
        }
    });
}

#[test]
fn each_collection_in_the_rules_has_its_size() {
    let each = |count: usize, item: &str| -> String {
        (0..count).map(|number| item.replace('N', &number.to_string())).collect()
    };
    let abilities = |count| {
        format!("{GAME}\nabilities = [{}]{}", each(count, "'sN',"), each(count, "\n[abilities.sN]"))
    };
    let command = "\n[commands.xN]\ntitle = 't'\nabout = 'a'\nset.units.a.health = 5";
    let scatter = "\n[map.scatter.sN]\nunit = 'a'\nsite = 'start'";
    // `normal` is always there.
    let armours = |count| format!("armour_types = [{}]\n{GAME}", each(count - 1, "'tN',"));
    let damages = |count| format!("{}{GAME}", each(count - 1, "damage_types.tN = {}\n"));
    capped(128, || {
        holds(4, "4", |count| parse_rules(&abilities(count)));
        holds(256, "256", |count| parse_rules(&format!("{GAME}{}", each(count, command))));
        holds(64, "64", |count| parse_rules(&format!("{GAME}{}", each(count, scatter))));
        holds(64, "64", |count| parse_rules(&armours(count)));
        holds(64, "64", |count| parse_rules(&damages(count)));
        let rules = get(|rules| unsafe { instep_rules_builtin(c"tug".as_ptr(), rules) });
        holds(4 * KIB, "4096 bytes", |size| {
            let code = CString::new(format!("{:size$}", "-nt")).unwrap();
            let cook = |cooked| unsafe { instep_rules_with_recipe(rules, code.as_ptr(), cooked) };
            made(cook, instep_rules_free)
        });
    });
}
