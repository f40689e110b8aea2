//! A TOML document as a tree whose keys are in lower case and whose values know where they stood.

use std::collections::BTreeMap;
use std::sync::Arc;

use toml::de::{DeTable, DeValue};

use super::Problem;
use crate::codec::{self, TomlLimits, line_at};
use crate::error::{ErrorKind, Result, ensure};
use crate::rules::limits;
use crate::rules::measure::Decimal;

/// Where a value was written. It stays with the value through inheritance and patches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Origin {
    /// 0 is the file; overrides follow.
    pub document: usize,
    /// In bytes: of the key, or of the value in a list.
    pub offset: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub origin: Origin,
    pub value: Value,
}

pub(crate) type Entries = BTreeMap<Arc<str>, Node>;

/// Cheap to copy, so that inheritance and recipes share whatever they leave alone.
#[derive(Clone, Debug)]
pub(crate) enum Value {
    Flag(bool),
    Number(Decimal),
    /// A number that a command scaled, which may therefore be rounded to a whole one.
    Scaled(Decimal),
    Text(Arc<str>),
    List(Arc<Vec<Node>>),
    Table(Arc<Entries>),
}

/// A rules file, or one overridden value.
#[derive(Debug)]
pub(crate) struct Document {
    pub name: String,
    pub text: String,
    pub root: Node,
}

impl Document {
    pub fn text_of<'a>(bytes: &'a [u8], name: &str) -> Result<&'a str> {
        check_size(bytes, name)?;
        str::from_utf8(bytes).map_err(|error| {
            let line = line_at(bytes, error.valid_up_to());
            ErrorKind::InvalidRules.because(format!("{name}:{line}: save the file as UTF-8"))
        })
    }

    pub fn parse(text: &str, name: &str, document: usize) -> Result<Self> {
        check_size(text.as_bytes(), name)?;
        let place = |line| format!("{name}:{line}");
        TomlLimits { marks: limits::FILE_MARKS, tables: limits::FILE_TABLES }.check(text, place)?;
        let at = |offset| place(line_at(text, offset));
        let table = DeTable::parse(text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let line = text.lines().nth(line_at(text, offset) - 1).unwrap_or_default();
            let shown: String = line.trim().chars().filter(|c| !c.is_control()).take(60).collect();
            let complaint = codec::explain_toml(text, offset, error.message());
            let message = format!("{}: `{shown}`: {complaint}", at(offset));
            ErrorKind::InvalidRules.because(message)
        })?;
        // One past the end, where no key can be.
        let origin = Origin { document, offset: text.len() };
        let root = convert(&DeValue::Table(table.into_inner()), origin).map_err(|refusal| {
            let Unfit { kind, keys, problem } = refusal;
            let path = keys.into_iter().rev().collect::<Vec<_>>().join(".");
            kind.because(format!("{}: {path}: {}", at(problem.origin.offset), problem.message))
        })?;
        Ok(Self { name: name.to_owned(), text: text.to_owned(), root })
    }
}

fn check_size(bytes: &[u8], name: &str) -> Result<()> {
    let most = limits::FILE_BYTES;
    ensure!(bytes.len() <= most, LimitExceeded, "{name}: a rules file has at most {most} bytes");
    Ok(())
}

/// Valid TOML that no rules file can hold.
struct Unfit {
    kind: ErrorKind,
    /// Innermost first.
    keys: Vec<String>,
    problem: Problem,
}

fn unfit(kind: ErrorKind, origin: Origin, message: String) -> Unfit {
    Unfit { kind, keys: Vec::new(), problem: Problem { origin, message } }
}

fn convert(value: &DeValue, origin: Origin) -> std::result::Result<Node, Unfit> {
    let number = |number: Option<Decimal>| {
        let message = || format!("a number must be between -{0} and {0}", Decimal::MOST);
        number.map(Value::Number).ok_or_else(|| unfit(ErrorKind::InvalidRules, origin, message()))
    };
    let too_many = |count, most| {
        let message = format!("has {count} entries; the limit is {most}");
        Err(unfit(ErrorKind::LimitExceeded, origin, message))
    };
    let value = match value {
        DeValue::Boolean(flag) => Value::Flag(*flag),
        DeValue::String(text) => Value::Text(text.as_ref().into()),
        DeValue::Datetime(time) => Value::Text(time.to_string().into()),
        DeValue::Float(float) => number(Decimal::parse(float.as_str()))?,
        DeValue::Integer(integer) => {
            let whole = i64::from_str_radix(integer.as_str(), integer.radix());
            number(whole.ok().and_then(Decimal::from_whole))?
        }
        DeValue::Array(items) if items.len() > limits::LISTED => {
            return too_many(items.len(), limits::LISTED);
        }
        DeValue::Table(table) if table.len() > limits::NAMED => {
            return too_many(table.len(), limits::NAMED);
        }
        DeValue::Array(items) => {
            let items = items.iter().map(|item| {
                convert(item.get_ref(), Origin { offset: item.span().start, ..origin })
            });
            Value::List(Arc::new(items.collect::<std::result::Result<_, _>>()?))
        }
        DeValue::Table(table) => Value::Table(Arc::new(convert_table(table, origin)?)),
    };
    Ok(Node { origin, value })
}

fn convert_table(table: &DeTable, outer: Origin) -> std::result::Result<Entries, Unfit> {
    let mut entries = Entries::new();
    for (key, value) in table {
        let origin = Origin { offset: key.span().start, ..outer };
        let key = key.get_ref().to_ascii_lowercase();
        let inserted = if key.len() > limits::NAME_BYTES {
            let message = format!("a key has at most {} bytes", limits::NAME_BYTES);
            Err(unfit(ErrorKind::LimitExceeded, origin, message))
        } else {
            convert(value.get_ref(), origin).and_then(|node| insert(&mut entries, &key, node))
        };
        inserted.map_err(|mut unfit| {
            unfit.keys.push(key.escape_debug().take(limits::NAME_BYTES).collect());
            unfit
        })?;
    }
    Ok(entries)
}

/// Tables whose keys differ only in letter case are one table, as `[Units.a]` and `[units.b]` are.
fn insert(entries: &mut Entries, key: &str, node: Node) -> std::result::Result<(), Unfit> {
    let Some(earlier) = entries.get_mut(key) else {
        entries.insert(key.into(), node);
        return Ok(());
    };
    let (Value::Table(merged), Value::Table(more)) = (&mut earlier.value, &node.value) else {
        let message = "is given twice, in different letter case".to_owned();
        return Err(unfit(ErrorKind::InvalidRules, node.origin.max(earlier.origin), message));
    };
    more.iter().try_for_each(|(key, node)| {
        insert(Arc::make_mut(merged), key, node.clone()).map_err(|mut unfit| {
            unfit.keys.push(key.escape_debug().to_string());
            unfit
        })
    })
}

impl Node {
    pub fn entries(&self) -> Option<&Entries> {
        match &self.value {
            Value::Table(entries) => Some(entries),
            _ => None,
        }
    }

    pub fn entries_mut(&mut self) -> Option<&mut Entries> {
        match &mut self.value {
            Value::Table(entries) => Some(Arc::make_mut(entries)),
            _ => None,
        }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries()?.get(key)
    }

    /// The items of a list. Anything else stands for a list of itself alone.
    pub fn items(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn is_word(&self, word: &str) -> bool {
        self.text().is_some_and(|text| text.eq_ignore_ascii_case(word))
    }

    pub fn number(&self) -> Option<Decimal> {
        match self.value {
            Value::Number(number) | Value::Scaled(number) => Some(number),
            _ => None,
        }
    }

    pub fn problem(&self, message: impl Into<String>) -> Problem {
        Problem { origin: self.origin, message: message.into() }
    }

    /// Says that this is not the `wanted` sort of value.
    pub fn mismatch(&self, wanted: &str) -> Problem {
        let found = match &self.value {
            Value::Flag(flag) => flag.to_string(),
            Value::Number(number) | Value::Scaled(number) => format!("the number {number}"),
            Value::Text(text) => format!("the text {}", super::problem::quoted(text)),
            Value::List(_) => "a list".to_owned(),
            Value::Table(_) => "a table".to_owned(),
        };
        self.problem(format!("expected {wanted}, found {found}"))
    }

    /// A hash of what it says, whatever its layout and letter case.
    pub fn hash(&self) -> u64 {
        let mix = |hash, node: &Self| codec::chain(hash, &node.hash().to_le_bytes());
        match &self.value {
            Value::Flag(flag) => codec::chain(1, &[u8::from(*flag)]),
            Value::Number(number) | Value::Scaled(number) => {
                codec::chain(2, &number.billionths().to_le_bytes())
            }
            Value::Text(text) => codec::chain(3, text.to_ascii_lowercase().as_bytes()),
            Value::List(items) => items.iter().fold(4, mix),
            Value::Table(entries) => entries
                .iter()
                .fold(5, |hash, (key, node)| mix(codec::chain(hash, key.as_bytes()), node)),
        }
    }
}
