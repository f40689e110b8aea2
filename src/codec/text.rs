//! What is wrong with a text file that people edit.

use toml_parser::lexer::TokenKind;

use crate::error::{Result, ensure};

/// For a header, and for a value under it, in dots and brackets.
const MAX_DEPTH: usize = 32;

/// Refuses nesting that would overflow the stack. The TOML parser limits brackets and dotted keys
/// each by itself, and they multiply. `place` names the line of an offset.
pub(crate) fn check_toml_depth(text: &str, place: impl Fn(usize) -> String) -> Result<()> {
    use TokenKind::{Comma, Dot, Equals, Newline};
    use TokenKind::{LeftCurlyBracket, LeftSquareBracket, RightCurlyBracket, RightSquareBracket};

    // For each open bracket, what closes it and the depth inside it.
    let (mut open, mut depth) = (Vec::new(), 0);
    for token in toml_parser::Source::new(text).lex() {
        let (kind, (closer, inside)) = (token.kind(), open.last().copied().unwrap_or((Newline, 0)));
        depth += usize::from(matches!(kind, Dot | LeftCurlyBracket | LeftSquareBracket));
        // Dots count only once they prove to be a key's, and not a drawing that lost its quotes.
        let is_due =
            matches!(kind, Equals | LeftCurlyBracket | LeftSquareBracket | RightSquareBracket);
        ensure!(
            depth <= MAX_DEPTH || !is_due,
            LimitExceeded,
            "{}: tables and lists are nested over {MAX_DEPTH} deep",
            place(token.span().start())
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

/// The line, from 1, that holds this byte.
pub(crate) fn line_at(text: impl AsRef<[u8]>, offset: usize) -> usize {
    1 + text.as_ref().iter().take(offset).filter(|&&byte| byte == b'\n').count()
}

/// A TOML parser's `complaint` about the byte at `offset`. If its line has a character that looks
/// like a space or a quotation mark and is none, as pasted text often does, that is named too.
pub(crate) fn explain_toml(text: &str, offset: usize, complaint: &str) -> String {
    let line = line_at(text, offset) - 1;
    let is_lookalike =
        |c: &char| !c.is_ascii() && (c.is_whitespace() || "\u{200b}‘’“”".contains(*c));
    match text.lines().nth(line).and_then(|line| line.chars().find(is_lookalike)) {
        Some(odd) => format!(
            "{complaint} (the line has U+{:04X}, which is no plain space or quotation mark)",
            u32::from(odd)
        ),
        None => complaint.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::MAX_DEPTH;
    use crate::error::ErrorKind;
    use crate::map::Map;
    use crate::rules::Rules;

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
