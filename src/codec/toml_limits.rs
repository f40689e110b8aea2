//! What a TOML file must keep to before it is parsed, so that memory and stack suffice.

use toml_parser::Source;
use toml_parser::lexer::TokenKind;
use toml_parser::parser::{Event, EventKind, RecursionGuard, parse_document};

use super::line_at;
use crate::error::{Result, ensure};

/// For a header, and for a value under it, in dots and brackets.
const MAX_DEPTH: usize = 32;
/// How deep the `toml` crate lets values nest.
const MAX_NESTING: u32 = 80;

/// Parsing takes about 100 bytes for each mark (a key, a value or punctuation), and 1,300 for each
/// table. A dot in a key counts as a table.
pub(crate) struct TomlLimits {
    pub marks: usize,
    pub tables: usize,
}

impl TomlLimits {
    /// `place` names a line for the error.
    pub fn check(&self, text: &str, place: impl Fn(usize) -> String) -> Result<()> {
        let (source, at) = (Source::new(text), |offset| place(line_at(text, offset)));
        self.check_marks(source, at)?;
        self.check_tables(source, at)
    }

    /// The TOML parser limits brackets and dotted keys each by itself, but their depths multiply.
    fn check_marks(&self, source: Source, at: impl Fn(usize) -> String) -> Result<()> {
        use TokenKind::{Comma, Dot, Eof, Equals, Newline, Whitespace};
        use TokenKind::{LeftCurlyBracket, LeftSquareBracket};
        use TokenKind::{RightCurlyBracket, RightSquareBracket};

        // For each open bracket, what closes it and the depth inside it.
        let (mut open, mut depth) = (Vec::new(), 0);
        let marks = source.lex().filter(|token| !matches!(token.kind(), Whitespace | Eof));
        for (before, mark) in marks.enumerate() {
            let (kind, offset) = (mark.kind(), mark.span().start());
            ensure!(
                before < self.marks,
                LimitExceeded,
                "{}: the file is over the limit of {} keys, values and marks; its lists are too long",
                at(offset),
                self.marks
            );
            let (closer, inside) = open.last().copied().unwrap_or((Newline, 0));
            depth += usize::from(matches!(kind, Dot | LeftCurlyBracket | LeftSquareBracket));
            // Dots count only once they prove to be a key's, not a drawing that lost its quotes.
            let is_due =
                matches!(kind, Equals | LeftCurlyBracket | LeftSquareBracket | RightSquareBracket);
            ensure!(
                depth <= MAX_DEPTH || !is_due,
                LimitExceeded,
                "{}: tables and lists are nested over {MAX_DEPTH} deep",
                at(offset)
            );
            match kind {
                LeftCurlyBracket => open.push((RightCurlyBracket, depth)),
                LeftSquareBracket => open.push((RightSquareBracket, depth)),
                _ if kind == closer => (_, depth) = (open.pop(), inside),
                Comma => depth = inside,
                _ => {}
            }
        }
        Ok(())
    }

    fn check_tables(&self, source: Source, at: impl Fn(usize) -> String) -> Result<()> {
        use EventKind::{ArrayTableOpen, InlineTableOpen, KeySep, StdTableOpen};

        let (mut tables, mut first_over) = (0, 0);
        let mut count = |event: Event| {
            if matches!(event.kind(), StdTableOpen | ArrayTableOpen | InlineTableOpen | KeySep) {
                if tables == self.tables {
                    first_over = event.span().start();
                }
                tables += 1;
            }
        };
        let tokens: Vec<_> = source.lex().collect();
        parse_document(&tokens, &mut RecursionGuard::new(&mut count, MAX_NESTING), &mut ());
        ensure!(
            tables <= self.tables,
            LimitExceeded,
            "{}: the file has {tables} tables and dots in keys; the limit is {}",
            at(first_over),
            self.tables
        );
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::{MAX_DEPTH, TomlLimits};
    use crate::error::ErrorKind;
    use crate::map::Map;
    use crate::rules::Rules;

    #[test]
    fn marks_and_tables_are_counted_exactly_and_the_first_too_many_is_placed() {
        let text = "[a.b]\n[[c]]\nd.e = [{ f = 1.5 }, '{.}']";
        let refused_at = |marks, tables| {
            let error = TomlLimits { marks, tables }.check(text, |line| line.to_string()).err()?;
            error.to_string().split(':').next()?.parse::<usize>().ok()
        };
        let limits = [(27, 5), (26, 5), (27, 4), (6, 5), (27, 2), (27, 1)];
        let lines = limits.map(|(marks, tables)| refused_at(marks, tables));
        assert_eq!(lines, [None, Some(3), Some(3), Some(2), Some(2), Some(1)]);
    }

    #[test]
    fn rules_and_maps_nest_up_to_a_limit_that_a_small_stack_can_bear() {
        let key = |dots: usize| "a.".repeat(dots) + "a";
        let nested =
            |open: &str, close: &str, count| open.repeat(count) + "1" + &close.repeat(count);
        let lines = move |depth: usize| {
            [
                format!("{} = 1", key(depth)),
                format!("[{}]", key(depth - 1)),
                format!("a = {}", nested("[0.5, ", "]", depth)),
                format!("a = {}", nested("{ b = [], a = ", "}", depth - 1)),
            ]
        };
        let multiplied = format!("a = {}", nested(&format!("{{ {} = ", key(77)), "}", 78));
        let check = move |line: String, is_too_deep: bool| {
            let text = format!("version = 1\n{line}");
            let rules = Rules::parse(&text, "game.toml").unwrap_err();
            for error in [rules, Map::parse(text.as_bytes()).unwrap_err()] {
                assert_eq!(error.kind() == ErrorKind::LimitExceeded, is_too_deep, "{error}");
                let is_named =
                    error.to_string().ends_with("2: tables and lists are nested over 32 deep");
                assert_eq!(is_named, is_too_deep, "{error}");
            }
        };
        let thread = std::thread::Builder::new().stack_size(512 << 10).spawn(move || {
            lines(MAX_DEPTH).into_iter().for_each(|line| check(line, false));
            lines(MAX_DEPTH + 1).into_iter().chain([multiplied]).for_each(|line| check(line, true));
        });
        thread.unwrap().join().unwrap();
    }
}
