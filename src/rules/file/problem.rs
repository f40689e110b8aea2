//! What is wrong with a file, worded with its file, line and key.

use std::sync::Arc;

use super::tree::{Document, Node, Origin, Value};
use crate::codec::line_at;
use crate::error::{Error, ErrorKind};
use crate::rules::limits;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Problem {
    pub origin: Origin,
    pub message: String,
}

/// One error with a line for each problem, in the form that editors can jump to.
pub(crate) fn describe(
    problems: impl IntoIterator<Item = Problem>,
    documents: &[Arc<Document>],
) -> Error {
    let line = |Problem { origin, message }| {
        let Document { name, text, root } = &*documents[origin.document];
        match path_to(root, origin).as_deref().and_then(|path| path.strip_prefix('.')) {
            None => format!("{name}:1: {message}"),
            Some(path) if origin.document > 0 => format!("{name}: {path}: {message}"),
            Some(path) => format!("{name}:{}: {path}: {message}", line_at(text, origin.offset)),
        }
    };
    ErrorKind::InvalidRules.because(problems.into_iter().map(line).collect::<Vec<_>>().join("\n"))
}

/// The keys that lead to the value written at `origin`, each behind a dot.
fn path_to(node: &Node, origin: Origin) -> Option<String> {
    let deeper = match &node.value {
        Value::Table(entries) => entries.iter().find_map(|(key, entry)| {
            path_to(entry, origin).map(|rest| format!(".{}{rest}", key.escape_debug()))
        }),
        Value::List(items) => items.iter().zip(1..).find_map(|(item, number)| {
            let rest = path_to(item, origin)?;
            Some(if rest.is_empty() { rest } else { format!("[{number}]{rest}") })
        }),
        _ => None,
    };
    deeper.or_else(|| (node.origin == origin).then(String::new))
}

/// Someone's text, short and safe to print.
pub(crate) fn quoted(text: &str) -> String {
    format!("{:?}", text.chars().take(limits::NAME_BYTES).collect::<String>())
}

/// The end of a message about an unknown name: the likeliest one meant, or the few there are.
pub(crate) fn suggestion<'a>(unknown: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_LISTED: usize = 12;
    let unknown: String = unknown.chars().take(limits::NAME_BYTES).collect();
    let known: Vec<&str> = known.into_iter().collect();
    let distance = |name: &str| {
        let edits = strsim::osa_distance(&unknown, name);
        let is_part = unknown.len().min(name.len()) > 3
            && (name.contains(unknown.as_str()) || unknown.contains(name));
        (is_part || edits <= unknown.len().div_ceil(3)).then_some(edits)
    };
    match known.iter().filter_map(|name| Some((distance(name)?, name))).min() {
        Some((_, name)) => format!("; did you mean {}?", quoted(name)),
        None if (1..=MOST_LISTED).contains(&known.len()) => {
            let names: Vec<_> = known.iter().map(|name| quoted(name)).collect();
            format!("; expected one of {}", names.join(", "))
        }
        None => String::new(),
    }
}
