//! A game's source, from which any recipe makes rules.

use std::path::Path;
use std::sync::Arc;

use super::file::{Document, Failure, Node, Operation, Patcher, Problem};
use super::file::{describe, inherit, quoted, read_rules, suggestion};
use super::recipe::read_commands;
use super::{Recipe, RecipeCommand, Rules, limits};
use crate::codec;
use crate::error::{ErrorKind, Result};

macro_rules! built_in {
    ($name:literal) => {
        (
            $name,
            concat!(
                include_str!(concat!("../../games/", $name, ".toml")),
                "\n",
                include_str!(concat!("../../games/", $name, ".commands.toml")),
            ),
        )
    };
}

const BUILT_IN: [(&str, &str); 2] = [built_in!("skirmish"), built_in!("tug")];

/// A checked rules file with its commands. Copies share it.
#[derive(Clone, Debug)]
pub struct Rulebook(Arc<Contents>);

#[derive(Debug)]
struct Contents {
    /// The file, then each overridden value.
    documents: Vec<Arc<Document>>,
    /// With overrides, before inheritance.
    written: Node,
    commands: Vec<RecipeCommand>,
    plain: Rules,
}

impl Rulebook {
    /// Reads the text of a rules file. Errors begin with `file_name` and a line.
    pub fn parse(text: &str, file_name: &str) -> Result<Self> {
        let document = Document::parse(text, file_name, 0)?;
        Self::new(document.root.clone(), vec![Arc::new(document)])
    }

    /// One of the games that Instep comes with: `skirmish` or `tug`.
    pub fn builtin(name: &str) -> Result<Self> {
        let Some((name, text)) = find_built_in(name) else {
            let message = format!("there is no built-in game {}{}", quoted(name), hint_for(name));
            return Err(ErrorKind::InvalidArgument.because(message));
        };
        Self::parse(text, name)
    }

    /// A built-in game by its name, or else the rules file at this path.
    pub fn open(game: &str) -> Result<Self> {
        if find_built_in(game).is_some() {
            return Self::builtin(game);
        }
        Self::load(Path::new(game)).map_err(|error| match error.kind() {
            ErrorKind::Io if !game.contains(['.', '/']) => {
                ErrorKind::Io.because(format!("{error}{}", hint_for(game)))
            }
            _ => error,
        })
    }

    pub(crate) fn load(path: &Path) -> Result<Self> {
        Self::from_utf8(&codec::read_file(path, limits::FILE_BYTES)?, &path.display().to_string())
    }

    pub(crate) fn from_utf8(bytes: &[u8], file_name: &str) -> Result<Self> {
        Self::parse(Document::text_of(bytes, file_name)?, file_name)
    }

    fn new(written: Node, documents: Vec<Arc<Document>>) -> Result<Self> {
        let fail = |problems| describe(problems, &documents);
        let plain = resolve(written.clone()).map_err(fail)?;
        let commands = read_commands(&written).map_err(fail)?;
        Ok(Self(Arc::new(Contents { documents, written, commands, plain })))
    }

    /// The file as it was read, which needs no other. Overridden values are not in it.
    pub fn text(&self) -> &str {
        &self.0.documents[0].text
    }

    /// The name that errors give the file.
    #[cfg(test)]
    pub(crate) fn file_name(&self) -> &str {
        &self.0.documents[0].name
    }

    /// A fingerprint of the plain rules and the commands, whatever the file's layout.
    pub fn hash(&self) -> u64 {
        let commands = self.0.written.get("commands").map_or(0, Node::hash);
        codec::chain(self.0.plain.hash(), &commands.to_le_bytes())
    }

    /// The commands that a recipe can stack, in the order of a canonical code.
    #[doc(hidden)]
    pub fn commands(&self) -> &[RecipeCommand] {
        &self.0.commands
    }

    /// Checks a code such as `-rr3-nt-cc`, in any order, letter case and spacing.
    #[doc(hidden)]
    pub fn recipe(&self, code: &str) -> Result<Recipe<'_>> {
        Ok(self.cook(code)?.0)
    }

    /// The rules under a recipe; the empty code gives the plain game.
    pub fn rules(&self, code: &str) -> Result<Rules> {
        Ok(self.cook(code)?.1)
    }

    fn cook(&self, code: &str) -> Result<(Recipe<'_>, Rules)> {
        let Contents { commands, plain, .. } = &*self.0;
        let recipe = Recipe::parse(code, commands, &plain.play)?;
        let mut rules =
            if recipe.commands.is_empty() { plain.clone() } else { self.patched(&recipe)? };
        recipe.note_in(&mut rules);
        Ok((recipe, rules))
    }

    fn patched(&self, recipe: &Recipe) -> Result<Rules> {
        let fail =
            |problems| describe(problems, &self.0.documents).within(format!("recipe {recipe}"));
        let mut tree = self.0.written.clone();
        let mut patcher = Patcher::default();
        for (_, operation) in Operation::ALL {
            // Before `set`, and again after it for the entries that it made.
            inherit(&mut tree).map_err(|problem| fail(vec![problem]))?;
            for (author, command) in recipe.commands.iter().enumerate() {
                for (_, patch) in command.patches.iter().filter(|(it, _)| *it == operation) {
                    patcher.apply(operation, &mut tree, patch, author).map_err(
                        |why| match why {
                            Failure::Problem(problem) => fail(vec![problem]),
                            Failure::Overwrites(other) => {
                                recipe.commands[other].conflict_with(command)
                            }
                        },
                    )?;
                }
            }
        }
        resolve(tree).map_err(fail)
    }

    /// The game as if its file gave `value` at `path`, such as `9000` at `units.castle.health`.
    /// The value is TOML, though a name needs no quotes.
    pub fn with_value(&self, path: &str, value: &str) -> Result<Self> {
        let keys: Vec<_> = path.split('.').map(|key| format!("{:?}", key.trim())).collect();
        let value = value.trim();
        let is_name = value.starts_with(char::is_alphabetic) && value.parse::<bool>().is_err();
        let value = if is_name { format!("{value:?}") } else { value.to_owned() };
        self.with_overrides(&[format!("{} = {value}", keys.join("."))])
    }

    /// The overridden values, oldest first, each as a line of TOML.
    pub(crate) fn overrides(&self) -> Vec<&str> {
        self.0.documents[1..].iter().map(|document| document.text.as_str()).collect()
    }

    pub(crate) fn with_overrides(&self, lines: &[String]) -> Result<Self> {
        let (mut documents, mut written) = (self.0.documents.clone(), self.0.written.clone());
        for line in lines {
            let document = Arc::new(Document::parse(line, "override", documents.len())?);
            documents.push(document.clone());
            let applied = Patcher::default().override_value(&mut written, &document.root);
            applied.map_err(|problem| describe([problem], &documents))?;
        }
        Self::new(written, documents)
    }
}

fn resolve(mut tree: Node) -> std::result::Result<Rules, Vec<Problem>> {
    inherit(&mut tree).map_err(|problem| vec![problem])?;
    read_rules(&tree)
}

fn find_built_in(name: &str) -> Option<(&'static str, &'static str)> {
    BUILT_IN.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name))
}

fn hint_for(name: &str) -> String {
    suggestion(&name.to_ascii_lowercase(), BUILT_IN.map(|(name, _)| name))
}

impl Rules {
    /// The plain game in the text of a rules file. Errors begin with `file_name` and a line.
    pub fn parse(text: &str, file_name: &str) -> Result<Self> {
        Rulebook::parse(text, file_name)?.rules("")
    }

    /// The plain `skirmish` or `tug`.
    pub fn builtin(name: &str) -> Result<Self> {
        Rulebook::builtin(name)?.rules("")
    }
}
