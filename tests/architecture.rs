//! Rules about the source itself: which module may use which, and where chance comes from.

use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// A module may use those of its own row and of the rows above.
const LAYERS: &[&[&str]] = &[
    &["math", "codec", "error", "owner"],
    &["turn"],
    &["session", "replay"],
    &["transport"],
    &["rules", "map"],
    &["nav"],
    &["room", "sim"],
    &["analysis", "golden"],
    &["play"],
    &["server"],
    &["ffi"],
];
const DETERMINISTIC: &[&str] = &["math", "rules", "map", "nav", "room", "sim"];
/// What the deterministic modules may not use although it is above them.
const NETWORKING: &[&str] = &["session", "replay", "transport"];

/// Every way to get a number that the world's seed does not decide.
const OUTSIDE_CHANCE: &[&str] = &[
    "rand",
    "rand_chacha",
    "getrandom",
    "RandomState",
    "HashMap",
    "HashSet",
    "Instant",
    "SystemTime",
    "thread_local",
    "current_thread_index",
];

/// The generator itself, and the pool, which only asks whether a thread is one of its own.
const EXCEPTIONS: &[(&str, &str)] =
    &[("math/dice", "rand_chacha"), ("sim/workers", "current_thread_index")];

/// The ways to come by a generator other than the world's.
const OTHER_DICE: &[&str] = &["Dice : : new", "Dice : : resume", "dice . clone"];
/// Where the simulation may: to seed the world's, to restore it, and outside any tick.
const DICE_MAKERS: &[&str] =
    &["sim/opening", "sim/world", "sim/setup", "sim/battle", "sim/ai/autoplay"];

/// A source file without its comments, literals and `#[cfg(test)]` items.
struct Source {
    path: PathBuf,
    /// From the crate's root: `["sim", "ai"]`.
    module: Vec<String>,
    /// The tokens with a space on either side of each: `" use crate : : math ; "`.
    code: String,
}

fn flatten(tokens: TokenStream, code: &mut String) {
    let mut in_test_item = false;
    for token in tokens {
        match token {
            TokenTree::Group(group) if in_test_item => {
                in_test_item = group.delimiter() != Delimiter::Brace;
            }
            other if in_test_item => in_test_item = other.to_string() != ";",
            TokenTree::Group(group)
                if group.delimiter() == Delimiter::Bracket && {
                    let attribute = group.stream().to_string().replace(' ', "");
                    [
                        "cfg(test)",
                        "cfg(all(test,",
                        "cfg(all(any(test,fuzzing)",
                        "cfg(any(test,fuzzing)",
                    ]
                    .iter()
                    .any(|start| attribute.starts_with(start))
                } =>
            {
                in_test_item = true
            }
            TokenTree::Group(group) => {
                code.push_str("{ ");
                flatten(group.stream(), code);
                code.push_str("} ");
            }
            TokenTree::Literal(_) => {}
            other => code.push_str(&format!("{other} ")),
        }
    }
}

impl Source {
    fn new(path: PathBuf, module: Vec<String>, text: &str) -> Self {
        let mut code = " ".to_owned();
        flatten(text.parse().unwrap(), &mut code);
        Self { path, module, code }
    }

    /// The file of `module` and those of all the modules inside it.
    fn tree(module: Vec<String>) -> Vec<Self> {
        let stem = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(module.join("/"));
        let places = [stem.join("lib.rs"), stem.join("mod.rs"), stem.with_extension("rs")];
        let path = places.into_iter().find(|path| path.exists()).expect("a module has a file");
        let source = Self::new(path.clone(), module, &fs::read_to_string(path).unwrap());
        let declared = source.code.split(" mod ").skip(1).filter_map(|rest| rest.split_once(" ;"));
        let mut sources: Vec<Self> = declared
            .filter(|(name, _)| !name.contains(' '))
            .flat_map(|(name, _)| Self::tree([&source.module[..], &[name.to_owned()]].concat()))
            .collect();
        sources.push(source);
        sources
    }

    fn top(&self) -> &str {
        &self.module[0]
    }

    fn mentions(&self, tokens: &str) -> bool {
        self.code.contains(&format!(" {tokens} "))
    }

    /// The names that it takes from the crate's root, by `crate::` or by enough `super::`.
    fn imports(&self) -> Vec<&str> {
        let climb = format!(" {}", "super : : ".repeat(self.module.len()));
        let paths = self.code.split(" crate : : ").skip(1).chain(self.code.split(&climb).skip(1));
        let mut names = Vec::new();
        for path in paths {
            let (mut depth, mut starts_path) = (0, true);
            for token in path.split(' ') {
                depth += i32::from(token == "{") - i32::from(token == "}");
                if starts_path && !["{", "}"].contains(&token) {
                    names.push(token);
                }
                starts_path = depth == 1 && ["{", ","].contains(&token);
                if depth == 0 {
                    break;
                }
            }
        }
        names
    }
}

fn library() -> Vec<Source> {
    Source::tree(Vec::new()).into_iter().filter(|source| !source.module.is_empty()).collect()
}

fn may_use(user: &str, used: &str) -> bool {
    let row = |module| LAYERS.iter().position(|row| row.contains(&module));
    let is_above = matches!((row(used), row(user)), (Some(used), Some(user)) if used <= user);
    is_above && !(DETERMINISTIC.contains(&user) && NETWORKING.contains(&used))
}

#[test]
fn a_module_uses_only_its_own_layer_and_those_above() {
    let mut faults = Vec::new();
    for source in library() {
        assert!(may_use(source.top(), source.top()), "`{}` has no layer", source.top());
        for used in source.imports().into_iter().filter(|used| !may_use(source.top(), used)) {
            faults.push(format!("{} uses crate::{used}", source.path.display()));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn the_rules_take_chance_only_from_the_dice() {
    let mut faults = Vec::new();
    for source in library().iter().filter(|source| DETERMINISTIC.contains(&source.top())) {
        let module = source.module.join("/");
        let is_allowed = |word: &str| EXCEPTIONS.contains(&(&module, word));
        for word in OUTSIDE_CHANCE.iter().filter(|word| source.mentions(word) && !is_allowed(word))
        {
            faults.push(format!("{} uses {word}", source.path.display()));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn no_system_has_dice_of_its_own() {
    let mut faults = Vec::new();
    for source in library().iter().filter(|source| ["sim", "nav"].contains(&source.top())) {
        let makes_dice = OTHER_DICE.iter().any(|tokens| source.mentions(tokens));
        if makes_dice && !DICE_MAKERS.contains(&source.module.join("/").as_str()) {
            faults.push(source.path.clone());
        }
    }
    assert!(faults.is_empty(), "these must roll the world's dice: {faults:#?}");
}

#[test]
fn the_scan_sees_every_form_of_import_and_skips_tests() {
    let text = "use crate::{math::{Fx, Tile}, session}; fn f() { super::super::play::go(); }
        // crate::server
        #[cfg(test)] mod tests { use crate::ffi; }";
    let source = Source::new(PathBuf::new(), vec!["sim".into(), "ai".into()], text);
    assert_eq!(source.imports(), ["math", "session", "play"]);
    assert!(may_use("sim", "math") && !may_use("sim", "session") && !may_use("sim", "play"));
}

#[test]
fn every_deterministic_module_is_under_the_lints_against_floats() {
    let root = include_str!("../src/lib.rs").replace("pub mod", "mod").replace('\r', "");
    let lints = "deny(clippy::disallowed_types, clippy::float_arithmetic))]";
    for module in DETERMINISTIC {
        let declaration = format!("\nmod {module};");
        let is_linted = root.contains(&format!("{lints}{declaration}"));
        assert!(is_linted || !root.contains(&declaration), "src/lib.rs must lint `{module}`");
    }
}
