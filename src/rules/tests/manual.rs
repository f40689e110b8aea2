//! The manual's examples, and its coverage.

use crate::rules::file::Operation;
use crate::rules::{Rulebook, Stat, Tuning};

const REFERENCE: &str = include_str!("../../../docs/rules.md");

/// The fenced blocks of a page whose opening fence is followed by `label`.
pub(crate) fn blocks<'a>(page: &'a str, label: &'a str) -> impl Iterator<Item = &'a str> {
    let fenced = page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    fenced.filter(move |(opening, _)| opening.trim_end() == label).map(|(_, text)| text)
}

#[test]
fn every_example_is_a_valid_game() {
    for page in [REFERENCE, include_str!("../../../docs/recipes.md")] {
        assert!(blocks(page, "toml").count() > 0);
        for example in blocks(page, "toml") {
            let book = Rulebook::parse(example, "example").unwrap();
            for command in book.commands() {
                book.rules(command.code()).unwrap();
            }
        }
    }
}

/// Each literal of these sources that could be a key or a choice.
fn words_in<'a>(sources: &[&'a str]) -> Vec<&'a str> {
    let literals = sources.iter().flat_map(|source| source.split('"').skip(1).step_by(2));
    let is_word = |text: &&str| text.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    literals.filter(is_word).filter(|word| !word.is_empty()).collect()
}

#[test]
fn the_manual_has_every_key_and_choice_that_the_reader_knows() {
    // What messages call things.
    let sorts = ["resource", "tag", "ability", "upgrade", "key", "choice", "command"];
    let mut general = words_in(&[
        include_str!("../file/game.rs"),
        include_str!("../file/units.rs"),
        include_str!("../file/magic.rs"),
        include_str!("../file/fields.rs"),
        include_str!("../file/inherit.rs"),
    ]);
    general.extend(Stat::ALL.map(Stat::key));
    let mut ai = words_in(&[include_str!("../file/ai.rs")]);
    ai.extend(Tuning::SHARES);
    let mut commands = words_in(&[include_str!("../recipe.rs")]);
    commands.extend(Operation::ALL.map(|(key, _)| key));
    for (words, least, page) in [
        (general, 150, REFERENCE.to_owned()),
        (ai, 18, include_str!("../../../docs/ai.md").to_owned()),
        (commands, 9, [REFERENCE, include_str!("../../../docs/recipes.md")].concat()),
    ] {
        assert!(words.len() >= least, "{words:?}");
        for word in words.into_iter().filter(|word| !sorts.contains(word)) {
            let forms = ["`_`", "\"_\"", "`_ =", "`-_`"].map(|form| form.replace('_', word));
            assert!(forms.iter().any(|form| page.contains(form)), "{word}");
        }
    }
}

#[test]
fn the_games_page_names_every_faction_perk_and_command_of_tug() {
    let page = include_str!("../../../docs/games.md");
    let [skirmish, tug] = ["skirmish", "tug"].map(|name| crate::Rules::builtin(name).unwrap());
    let loadouts = [&skirmish.factions, &tug.factions, &tug.perks];
    assert_eq!(loadouts.map(Vec::len), [4, 5, 4]);
    let book = Rulebook::builtin("tug").unwrap();
    let names = loadouts.into_iter().flatten().map(|loadout| loadout.name.as_str());
    for name in names.chain(book.commands().iter().map(|command| command.code())) {
        assert!(page.contains(&format!("`{name}`")), "{name}");
    }
}
