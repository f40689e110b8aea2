//! Rules files and recipes.

use super::*;

const GAME: &str = "version = 1\n[units.a]";

#[test]
fn a_rules_file_has_8_mib() {
    capped(128, || holds(8 * MIB, "8388608 bytes", |size| parse_rules(&padded(GAME, size))));
}

#[test]
fn a_rules_file_has_3_million_marks_and_100_000_tables() {
    capped(384, || {
        // Each line's end is a mark.
        holds(3_000_000, "3000000", |marks| {
            parse_rules(&(GAME.to_owned() + &"\n".repeat(marks - 9)))
        });
        holds(100_000, "limit is 100000", |tables| {
            // Seventeen tables in each unit, and then dots.
            let unit = format!("\n[units.uN]\non_death = [{}]", "{ heal = 1 },".repeat(15));
            let (game, dots) = (each(4000, &unit), tables - 4000 * 17);
            let effect = |at| {
                format!("\neffects.e{}.add.{} = 1", at / 3, ["speed", "sight", "armour"][at % 3])
            };
            let effects: String = (0..dots / 3).map(effect).collect();
            let rest = ["\nmatch.fog = true", "\nmap.size = 64"][..dots % 3].concat();
            parse_rules(&format!("version = 1{effects}{rest}{game}"))
        });
    });
}

#[test]
fn a_rules_file_of_nothing_but_marks_is_refused_within_the_cap() {
    capped(192, || {
        for (filling, size) in [("1,", 8), ("{a=1},", 8), ("{a=1},", 2), ("{a.a.a.a.a.a=1},", 2)] {
            let list = filling.repeat((size * MIB - 100) / filling.len());
            is_over(parse_rules(&format!("{GAME}\ntags = [{list}]")), "the file");
        }
        let nested = format!("{GAME}\ntags = {}", "[".repeat(MIB));
        is_over(parse_rules(&nested), "32 deep");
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
            holds_as(INSTEP_ERROR_INVALID_RULES, limit, &limit.to_string(), |value| {
                parse_rules(&file(value))
            });
        }
    });
}

#[test]
fn each_collection_in_the_rules_has_its_size() {
    let abilities = |count| {
        format!("{GAME}\nabilities = [{}]{}", each(count, "'sN',"), each(count, "\n[abilities.sN]"))
    };
    let command = "\n[commands.xN]\ntitle = 't'\nabout = 'a'\nset.units.a.health = 5";
    let scatter = "\n[map.scatter.sN]\nunit = 'a'\nsite = 'start'";
    // `normal` is always there.
    let armours = |count| format!("armour_types = [{}]\n{GAME}", each(count - 1, "'tN',"));
    let damages = |count| format!("{}{GAME}", each(count - 1, "damage_types.tN = {}\n"));
    capped(128, || {
        type File<'a> = &'a dyn Fn(usize) -> String;
        let files: [(usize, &str, File); 6] = [
            (4, "4", &abilities),
            (256, "256", &|count| format!("{GAME}{}", each(count, command))),
            (64, "64", &|count| format!("{GAME}{}", each(count, scatter))),
            (64, "64", &armours),
            (64, "64", &damages),
            (59, "64", &|count| format!("{GAME}\ntags = [{}]", each(count, "'tN',"))),
        ];
        for (limit, words, file) in files {
            holds_as(INSTEP_ERROR_INVALID_RULES, limit, words, |count| parse_rules(&file(count)));
        }
        let units = |count| format!("version = 1{}", each(count, "\n[units.uN]"));
        holds(4096, "4096", |count| parse_rules(&units(count)));
        holds(256, "256", |count| {
            parse_rules(&format!("{}\ntrains = [{}]", units(300), each(count, "'uN',")))
        });
        holds(64, "64", |size| parse_rules(&format!("{GAME}\n[units.{}]", "x".repeat(size))));
        let rules = get(|rules| unsafe { instep_rules_builtin(c"tug".as_ptr(), rules) });
        holds(4 * KIB, "4096 bytes", |size| {
            let code = CString::new(format!("{:size$}", "-nt")).unwrap();
            let cook = |cooked| unsafe { instep_rules_with_recipe(rules, code.as_ptr(), cooked) };
            made(cook, instep_rules_free)
        });
    });
}
