//! Codes, and commands as patches.

use super::kind;
use crate::rules::file::Operation;
use crate::rules::{FactionMode, Rulebook, Stat};

fn tug() -> Rulebook {
    Rulebook::builtin("tug").unwrap()
}

/// A small game with these commands, which start on line 6.
fn game(commands: &str) -> Rulebook {
    let units = "[units.a]\ntags = ['small']\nhealth = 15\n[units.b]";
    Rulebook::parse(&format!("version = 1\n{units}\n{commands}"), "game.toml").unwrap()
}

#[test]
fn the_example_code_means_what_it_says() {
    let rules = tug().rules("-rr3-nt-cc").unwrap();
    assert_eq!(rules.recipe(), "-rr3-nt-cc");
    assert_eq!((rules.play.faction_mode, rules.play.best_of), (FactionMode::Random, 3));
    assert!(rules.map.scatters.iter().all(|scatter| scatter.kind != "tower"));
    assert!(rules.timers.iter().any(|timer| timer.name == "coins"));
}

#[test]
fn every_spelling_has_one_canonical_code_that_round_trips() {
    let book = tug();
    for (spelling, canonical) in [
        ("", ""),
        (" - ", ""),
        ("-pp1", ""),
        ("-pp3", "-pp3"),
        ("MM01", "-mm"),
        ("-dd-dd1", "-dd"),
        ("-CC -nt\t-R R 3", "-rr3-nt-cc"),
        ("cc-nt-cc-", "-nt-cc"),
    ] {
        assert_eq!(book.recipe(spelling).unwrap().to_string(), canonical);
        assert_eq!(book.recipe(canonical).unwrap().to_string(), canonical);
        assert_eq!(book.rules(spelling), book.rules(canonical));
    }
}

#[test]
fn an_unknown_or_conflicting_command_is_named() {
    let book = tug();
    for (code, expected) in [
        ("-nt-ccc", r#"there is no command "-ccc"; did you mean "-cc"?"#),
        ("-tt-nt", "-nt (No towers) conflicts with -tt (Twin towers)"),
        ("-fc-cc-gc", "-gc (Glass castle) conflicts with -fc (Fortress)"),
        ("-rr3-dd", "-rr3 conflicts with -dd"),
        ("-rr2", "-rr2: a series is an odd number of matches, up to 99"),
    ] {
        assert_eq!(book.recipe(code).unwrap_err().to_string(), format!("recipe: {expected}"));
    }
}

#[test]
fn commands_conflict_when_they_set_one_value_differently() {
    let book = game(
        "[commands]\nx.set.units.'*'.armour = 1\ny.set.units.a.armour = 2\nz.set.units.b.armour = 1",
    );
    assert_eq!(book.rules("-y-x").unwrap_err().to_string(), "recipe: -x (x) conflicts with -y (y)");
    assert!(book.rules("-x-z").is_ok() && book.rules("-y-z").is_ok());
}

#[test]
fn patches_set_then_add_then_scale_then_remove_whatever_their_codes() {
    let book = game(
        "[commands]
        a.remove.units.b.trains = ['a']
        b.scale.units.'#small'.health = 0.5
        c.add.units = { '*'.health = 2, b.trains = ['a', 'c'] }
        d.set.units.c = { like = 'a', health = 40 }",
    );
    let rules = book.rules("-a-b-c-d").unwrap();
    let health = ["a", "b", "c"].map(|name| kind(&rules, name).stats[Stat::MaxHealth]);
    assert_eq!(health, [9, 100, 21]);
    assert_eq!(kind(&rules, "b").trains, [rules.kind_named("c").unwrap()]);
}

#[test]
fn a_mistake_in_a_command_gives_the_commands_own_line() {
    for (patch, place, expected) in [
        ("scale.units.'*'.helth = 2", "scale.units.*.helth", r#"did you mean "health"?"#),
        ("set.units.'#smal'.armour = 2", "set.units.#smal", r#"did you mean "small"?"#),
        ("set.units.a.armor = 2", "set.units.a.armor", r#"did you mean "armour"?"#),
        ("remove.units.a.tags = ['smal']", "remove.units.a.tags", r#"did you mean "small"?"#),
        ("scale.units.a.health = 0", "scale.units.a.health", "must be from 1 to 100000000"),
    ] {
        let message = game(&format!("[commands.x]\n{patch}")).rules("x").unwrap_err().to_string();
        let start = format!("recipe -x: game.toml:7: commands.x.{place}: ");
        assert!(message.starts_with(&start) && message.ends_with(expected), "{message}");
    }
}

#[test]
fn tug_has_48_commands_and_at_most_half_only_change_numbers() {
    fn only_numbers(node: &crate::rules::file::Node) -> bool {
        node.entries().map_or(node.number().is_some(), |table| table.values().all(only_numbers))
    }
    let book = tug();
    let numeric = book.commands().iter().filter(|command| {
        command.patches.iter().all(|(how, patch)| *how == Operation::Scale || only_numbers(patch))
    });
    assert_eq!(book.commands().len(), 48);
    assert!(numeric.count() <= 24);
}

#[test]
fn any_two_commands_both_take_effect_or_are_said_to_conflict() {
    for book in [tug(), Rulebook::builtin("skirmish").unwrap()] {
        let substance = |code: &str| {
            book.rules(code).map(|mut rules| {
                (rules.recipe, rules.map.scatter_commands, rules.map.ground_commands) =
                    Default::default();
                rules
            })
        };
        let codes: Vec<_> = book.commands().iter().map(|command| command.code()).collect();
        let alone: Vec<_> = codes.iter().map(|code| substance(code).unwrap()).collect();
        for (second, first) in (0..codes.len()).flat_map(|n| (0..n).map(move |m| (n, m))) {
            let code = [codes[first], codes[second]].concat();
            match substance(&code) {
                Ok(both) => assert!(both != alone[first] && both != alone[second], "{code}"),
                Err(error) => assert!(error.to_string().contains("conflicts with"), "{error}"),
            }
        }
    }
}
