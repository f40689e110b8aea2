//! What people write: rules, recipes and maps, with the binary forms that other files embed.

use std::hint::black_box;
use std::sync::{Arc, LazyLock};

use super::sample::{self, BOOK, GAME_TEXT, LONGEST_SIDE, MAP, MAP_TEXT};
use super::{DIVIDER, Form, front, parts, text_of};
use crate::error::Result;
use crate::map::{Map, MapUpgrade, RouteQuery};
use crate::nav::Pathfinder;
use crate::rules::{Rulebook, Rules};

const OLD_MAP: &str = "version = 1
starts = [{ at = [2, 2] }, { at = [13, 2] }]
things = [{ kind = 'wolf', owner = 2, at = [7, 0] }, { kind = 'bow', owner = 1, at = [9, 4] }]
terrain = '''\n................\n.......#........\n.......~........\n.......,........\n................\n'''";
const SCENARIO: &str = "version 1\n0\tsample.map\t28\t20\t1\t2\t26\t3\t27.5\n";

static BOOKS: LazyLock<[Rulebook; 3]> = LazyLock::new(|| {
    let built_in = |name| Rulebook::builtin(name).expect("the built-in games are valid");
    [BOOK.clone(), built_in("skirmish"), built_in("tug")]
});

static WITH_LANES: LazyLock<Arc<Rules>> = LazyLock::new(|| {
    let rules = BOOK.with_value("map.style", "lanes").and_then(|book| book.rules(""));
    rules.expect("the sample is valid").into()
});

pub(super) const RULES: &[Form] = &[
    Form {
        name: "file",
        seeds: || Ok(vec![GAME_TEXT.into(), "version = 1\n[start.units]\na = 2\n[units.a]".into()]),
        run: |input| use_rules(Rulebook::from_utf8(input, "game.toml")?.rules("")?),
    },
    Form {
        name: "stored",
        seeds: || {
            ["", "-sea", "-tug"].map(|it| Ok(BOOK.rules(it)?.to_bytes())).into_iter().collect()
        },
        run: |input| use_rules(Rules::from_bytes(input)?),
    },
];

pub(super) const RECIPES: &[Form] = &[
    Form {
        name: "code",
        seeds: || {
            Ok(["\0-dd3 -BIG-tug", "\x01-rr-sea-nh-wb", "\x02-mm5-cc-gm-ex-rd"]
                .map(Vec::from)
                .into())
        },
        run: |input| {
            let ([game], code) = front(input)?;
            cook(&BOOKS[usize::from(game) % BOOKS.len()], text_of(code)?)
        },
    },
    Form {
        name: "commands",
        seeds: || Ok(vec![split_game().1.into()]),
        run: |input| {
            let book = Rulebook::parse(&[split_game().0, text_of(input)?].concat(), "game.toml")?;
            let codes = || book.commands().iter().map(|command| command.code()).take(4);
            for code in codes().map(String::from).chain([codes().step_by(2).collect()]) {
                black_box(cook(&book, &code)).ok();
            }
            Ok(())
        },
    },
    Form {
        name: "overridden value",
        seeds: || {
            let pairs = [("units.hall.health", "9000"), ("units.serf.cost", "{ wood = 3 }")];
            Ok(pairs.map(|(path, value)| [path, value].map(str::as_bytes).join(DIVIDER)).into())
        },
        run: |input| {
            let mut parts = parts(input);
            let [path, value] = [(); 2].map(|()| text_of(parts.next().unwrap_or_default()));
            cook(&BOOK.with_value(path?, value?)?, "")
        },
    },
];

pub(super) const MAPS: &[Form] = &[
    Form {
        name: "file",
        seeds: || {
            let rows = format!("{0}@TW{0}\n", ".".repeat(24)).repeat(4)
                + &format!("{:.<51}\n", "").repeat(28);
            let moving_ai = format!("type octile\nheight 32\nwidth 51\nmap\n{rows}");
            Ok(vec![MAP_TEXT.into(), OLD_MAP.into(), moving_ai.into()])
        },
        run: |input| {
            let map = Map::parse(input)?;
            if let Ok(upgrade) = text_of(input).and_then(MapUpgrade::of_text) {
                assert_eq!(Map::parse(upgrade.text.as_bytes()).as_ref(), Ok(&map));
            }
            use_map(map)
        },
    },
    Form {
        name: "stored",
        seeds: || Ok(vec![MAP.to_bytes(), Map::parse(OLD_MAP.as_bytes())?.to_bytes()]),
        run: |input| use_map(Map::from_bytes(input)?),
    },
    Form {
        name: "scenario",
        seeds: || Ok(vec![SCENARIO.into()]),
        run: |input| {
            let queries = RouteQuery::read_all(text_of(input)?, &MAP)?;
            let mut pathfinder = Pathfinder::new(&MAP);
            queries.iter().for_each(|query| drop(pathfinder.route(query.from, query.to)));
            Ok(())
        },
    },
];

/// The sample game before its commands, and from them on.
fn split_game() -> (&'static str, &'static str) {
    GAME_TEXT.split_at(GAME_TEXT.find("[commands]").expect("the sample has commands"))
}

fn assert_storable(rules: &Rules) {
    assert_eq!(Rules::from_bytes(&rules.to_bytes()).as_ref(), Ok(rules));
}

fn use_rules(rules: Rules) -> Result<()> {
    assert_storable(&rules);
    let plan = &rules.map;
    let is_worth_generating = *plan != sample::RULES.map && plan.size as u32 <= LONGEST_SIDE;
    let generated = is_worth_generating.then(|| sample::setup(2).generate_map(&rules));
    let map = generated.transpose()?.map_or_else(|| MAP.clone(), Arc::new);
    sample::play_on(rules.into(), map)
}

/// A recipe's canonical code must give the same rules.
fn cook(book: &Rulebook, code: &str) -> Result<()> {
    let rules = book.rules(code)?;
    assert_storable(&rules);
    if rules.recipe() != code {
        assert_eq!(book.rules(rules.recipe()), Ok(rules));
    }
    Ok(())
}

fn use_map(map: Map) -> Result<()> {
    assert_eq!(Map::from_bytes(&map.to_bytes()).as_ref(), Ok(&map));
    assert_eq!(Map::parse(map.to_text().as_bytes()).as_ref(), Ok(&map));
    // A picture costs as much as a hundred other inputs.
    if crate::codec::hash(map.summary().as_bytes()).is_multiple_of(128) {
        map.preview()?;
    }
    let map = Arc::new(map);
    // Bare terrain is furnished in another way for a game of lanes.
    if map.starts.is_empty() {
        black_box(sample::play_on(WITH_LANES.clone(), map.clone())).ok();
    }
    sample::play_on(sample::RULES.clone(), map)
}
