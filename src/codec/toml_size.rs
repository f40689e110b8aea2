//! How much memory a TOML file would take to parse.

use toml_parser::lexer::TokenKind;
use toml_parser::parser::{Event, EventKind, RecursionGuard, parse_document};

use crate::error::{Result, ensure};

/// How deep the `toml` crate lets values nest.
const MAX_NESTING: u32 = 80;

/// Refuses TOML that would take too much memory to parse: about 100 bytes for each key, value or
/// punctuation mark, and 1,300 for each table. A dot in a key counts as a table.
pub(crate) fn check_toml_size(text: &str, max_marks: usize, max_tables: usize) -> Result<()> {
    let source = toml_parser::Source::new(text);
    let mut marks = source
        .lex()
        .filter(|token| !matches!(token.kind(), TokenKind::Whitespace | TokenKind::Eof));
    ensure!(
        marks.nth(max_marks).is_none(),
        LimitExceeded,
        "the file is over the limit of {max_marks} keys, values and marks; its lists are too long"
    );
    let mut tables = 0;
    let mut count = |event: Event| {
        use EventKind::{ArrayTableOpen, InlineTableOpen, KeySep, StdTableOpen};
        let opens =
            matches!(event.kind(), StdTableOpen | ArrayTableOpen | InlineTableOpen | KeySep);
        tables += usize::from(opens);
    };
    let tokens: Vec<_> = source.lex().collect();
    parse_document(&tokens, &mut RecursionGuard::new(&mut count, MAX_NESTING), &mut ());
    ensure!(
        tables <= max_tables,
        LimitExceeded,
        "the file has {tables} tables and dots in keys; the limit is {max_tables}"
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_and_tables_are_counted_exactly() {
        let text = "[a.b]\n[[c]]\nd.e = [{ f = 1.5 }, '{.}']";
        let fits = |marks, tables| check_toml_size(text, marks, tables).is_ok();
        assert_eq!([fits(27, 5), fits(26, 5), fits(27, 4)], [true, false, false]);
    }
}
