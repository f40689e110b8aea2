//! Recipes: a faction mode, the length of a series and a stack of commands, as one short code.

use std::fmt;

use super::file::{Fields, Node, Operation, Problem, Reader, quoted, suggestion};
use super::{FactionMode, Play, Rules, limits};
use crate::error::{Error, ErrorKind, Result};
use crate::map::MAX_RECIPE_BYTES;

const MODES: [(&str, FactionMode); 4] = [
    ("pp", FactionMode::Chosen),
    ("rr", FactionMode::Random),
    ("mm", FactionMode::Mirrored),
    ("dd", FactionMode::Drafted),
];
const MOST_COMMANDS: usize = 256;
const CODE_BYTES: usize = 8;
const TEXT_BYTES: usize = 512;

/// A named patch on a game's rules, from the `[commands]` of its file.
#[derive(Clone, Debug)]
pub struct RecipeCommand {
    code: String,
    title: String,
    about: String,
    order: i32,
    group: Option<String>,
    conflicts: Vec<String>,
    pub(super) patches: Vec<(Operation, Node)>,
}

impl RecipeCommand {
    /// The recipe of this command alone, such as `-nt`.
    pub fn code(&self) -> &str {
        &self.code
    }

    /// A few words for a menu.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// A sentence on what it does.
    pub fn about(&self) -> &str {
        &self.about
    }

    fn excludes(&self, other: &Self) -> bool {
        (self.group.is_some() && self.group == other.group)
            || self.conflicts.contains(&other.code)
            || other.conflicts.contains(&self.code)
    }

    pub(super) fn conflict_with(&self, other: &Self) -> Error {
        let [first, second] = [self, other].map(|it| format!("{} ({})", it.code, it.title));
        refusal(format!("{first} conflicts with {second}"))
    }
}

fn refusal(message: String) -> Error {
    ErrorKind::InvalidRules.because(format!("recipe: {message}"))
}

/// The mode that `word` begins with, if only digits follow it, and those digits.
fn split_mode(word: &str) -> Option<(FactionMode, &str)> {
    let (mode, digits) = MODES.iter().find_map(|(code, m)| Some((*m, word.strip_prefix(code)?)))?;
    digits.bytes().all(|byte| byte.is_ascii_digit()).then_some((mode, digits))
}

/// The file's commands, in the order that codes and menus list them.
pub(super) fn read_commands(root: &Node) -> std::result::Result<Vec<RecipeCommand>, Vec<Problem>> {
    let reader = Reader::default();
    let entries: Vec<_> = Fields::new(&reader, root).entries("commands").collect();
    if let Some((_, extra)) = entries.get(MOST_COMMANDS) {
        return Err(vec![extra.problem(format!("a game has at most {MOST_COMMANDS} commands"))]);
    }
    let codes: Vec<&str> = entries.iter().map(|(code, _)| *code).collect();
    let read = |&(code, node)| reader.table(node, |fields| command(code, fields, &codes));
    let mut commands: Vec<_> = entries.iter().map(read).collect();
    commands.sort_by_key(|command| command.order);
    reader.conclude(commands)
}

fn command(code: &str, fields: &Fields, codes: &[&str]) -> RecipeCommand {
    let reader = fields.reader;
    let is_plain = code.bytes().all(|byte| byte.is_ascii_alphanumeric());
    if !is_plain || !(1..=CODE_BYTES).contains(&code.len()) {
        let message = format!("a command's code is 1 to {CODE_BYTES} letters and digits");
        reader.report(|| fields.node.problem(message));
    } else if split_mode(code).is_some() {
        reader.report(|| fields.node.problem("this code is taken by a faction mode"));
    }
    let conflict = |item: &Node| {
        let word = reader.word(item)?;
        let other = word.trim_start_matches('-');
        if !codes.contains(&other) {
            reader.report_unknown(other, item, "command", codes.iter().copied());
        }
        Some(format!("-{other}"))
    };
    let patch = |(key, operation)| Some((operation, fields.get(key)?.clone()));
    RecipeCommand {
        code: format!("-{code}"),
        title: line_of_text(fields, "title").unwrap_or(code).to_owned(),
        about: line_of_text(fields, "about").unwrap_or_default().to_owned(),
        order: fields.whole("order").unwrap_or(i32::MAX),
        group: fields.get("group").and_then(|group| reader.word(group)),
        conflicts: fields.items("conflicts").iter().filter_map(conflict).collect(),
        patches: Operation::ALL.into_iter().filter_map(patch).collect(),
    }
}

fn line_of_text<'a>(fields: &Fields<'a>, key: &'static str) -> Option<&'a str> {
    let node = fields.get(key)?;
    let line = node.text().filter(|t| t.len() <= TEXT_BYTES && !t.contains(char::is_control));
    if line.is_none() {
        fields.reader.report(|| node.mismatch(&format!("one line of at most {TEXT_BYTES} bytes")));
    }
    line
}

/// A way to play a game. It prints as its one canonical code, which is empty for the plain game.
#[derive(Clone, Debug)]
pub struct Recipe<'a> {
    /// `None` where the game's own mode and series stand.
    mode: Option<FactionMode>,
    best_of: Option<u8>,
    pub(super) commands: Vec<&'a RecipeCommand>,
}

impl<'a> Recipe<'a> {
    /// Reads a code for a game that has these `commands` and is ordinarily played as `plain`.
    pub(super) fn parse(code: &str, commands: &'a [RecipeCommand], plain: &Play) -> Result<Self> {
        if code.len() > MAX_RECIPE_BYTES {
            let message = format!("recipe: a code has at most {MAX_RECIPE_BYTES} bytes");
            return Err(ErrorKind::LimitExceeded.because(message));
        }
        let code = code.split_whitespace().collect::<String>().to_ascii_lowercase();
        let mut series: Option<(&str, (FactionMode, u8))> = None;
        let mut chosen = vec![false; commands.len()];
        for word in code.split('-').filter(|word| !word.is_empty()) {
            if let Some((mode, digits)) = split_mode(word) {
                let wanted = (mode, best_of(word, digits)?.unwrap_or(plain.best_of));
                match series.replace((word, wanted)) {
                    Some((other, before)) if before != wanted => {
                        return Err(refusal(format!("-{other} conflicts with -{word}")));
                    }
                    _ => continue,
                }
            }
            let index = commands.iter().position(|command| command.code[1..] == *word);
            chosen[index.ok_or_else(|| unknown(word, commands))?] = true;
        }
        let commands: Vec<_> =
            commands.iter().zip(chosen).filter(|(_, is)| *is).map(|(it, _)| it).collect();
        for (index, first) in commands.iter().enumerate() {
            if let Some(second) = commands[index + 1..].iter().find(|it| first.excludes(it)) {
                return Err(first.conflict_with(second));
            }
        }
        let series =
            series.map(|(_, it)| it).filter(|it| *it != (plain.faction_mode, plain.best_of));
        Ok(Self {
            mode: series.map(|(mode, _)| mode),
            best_of: series.map(|(_, length)| length).filter(|length| *length != plain.best_of),
            commands,
        })
    }

    /// Puts into patched rules what no patch does: the mode, the series and the codes.
    pub(super) fn note_in(&self, rules: &mut Rules) {
        let Rules { recipe, play, map, .. } = rules;
        *recipe = self.to_string();
        play.faction_mode = self.mode.unwrap_or(play.faction_mode);
        play.best_of = self.best_of.unwrap_or(play.best_of);
        for command in &self.commands {
            let on_map = || command.patches.iter().filter_map(|(_, patch)| patch.get("map"));
            let is_for_scatters = |patch: &Node| {
                patch.entries().is_some_and(|keys| keys.keys().all(|key| &**key == "scatter"))
            };
            if !on_map().all(is_for_scatters) {
                map.ground_commands += &command.code;
            } else if on_map().next().is_some() {
                map.scatter_commands += &command.code;
            }
        }
    }
}

fn best_of(word: &str, digits: &str) -> Result<Option<u8>> {
    let length = digits.parse().ok().filter(|length| length % 2 == 1 && *length <= limits::BEST_OF);
    if length.is_none() && !digits.is_empty() {
        let most = limits::BEST_OF;
        return Err(refusal(format!(
            "-{word}: a series is an odd number of matches, up to {most}"
        )));
    }
    Ok(length)
}

fn unknown(word: &str, commands: &[RecipeCommand]) -> Error {
    let word = format!("-{word}");
    let hint = suggestion(&word, commands.iter().map(RecipeCommand::code));
    refusal(format!("there is no command {}{hint}", quoted(&word)))
}

impl fmt::Display for Recipe<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if let Some((code, _)) = MODES.iter().find(|(_, mode)| Some(*mode) == self.mode) {
            write!(formatter, "-{code}")?;
        }
        if let Some(length) = self.best_of {
            write!(formatter, "{length}")?;
        }
        self.commands.iter().try_for_each(|command| formatter.write_str(&command.code))
    }
}
