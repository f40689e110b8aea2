//! What is wrong with a text file that people edit.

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
