//! Maps on disk: reading either kind of file, and upgrading an old one.

use std::path::Path;

use super::{Map, moving_ai, text};
use crate::codec;
use crate::error::{ErrorKind, Result, ensure};
use crate::owner::Owner;

const MAX_FILE_BYTES: usize = 64 << 20;

/// A map file brought to the newest version, with its comments and layout kept.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MapUpgrade {
    /// The new file.
    pub text: String,
    /// The version that it had.
    pub from_version: u32,
    /// The version that it has now.
    pub to_version: u32,
    /// How many numbered owners became `"neutral"`.
    pub neutral_owners: usize,
    /// How many became `"seat 1"` or `"seat 2"`.
    pub seat_owners: usize,
}

fn decode(bytes: &[u8]) -> Result<&str> {
    let limit_mib = MAX_FILE_BYTES >> 20;
    ensure!(bytes.len() <= MAX_FILE_BYTES, LimitExceeded, "the map is over {limit_mib} MiB");
    let text = str::from_utf8(bytes).map_err(|error| {
        ErrorKind::InvalidMap.because(format!("the file must be saved as UTF-8 text: {error}"))
    })?;
    let text = text.trim_start_matches('\u{feff}');
    ensure!(!text.trim().is_empty(), InvalidMap, "the file is empty");
    Ok(text)
}

/// Passes a file's text to `read`, and puts the file's name in front of any error.
pub(super) fn with_text<T>(path: &Path, read: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    let bytes = codec::read_file(path, MAX_FILE_BYTES)?;
    decode(&bytes).and_then(read).map_err(|error| error.within(path.display()))
}

impl Map {
    /// Reads a map file of any version, or a Moving AI `.map`.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        with_text(path.as_ref(), Self::from_text)
    }

    /// As [`Map::load`], for a file's contents.
    pub fn parse(contents: &[u8]) -> Result<Self> {
        Self::from_text(decode(contents)?)
    }

    fn from_text(text: &str) -> Result<Self> {
        if moving_ai::is_map(text) { moving_ai::read_map(text) } else { Ok(text::read(text)?.map) }
    }
}

impl MapUpgrade {
    /// Reads a map file and works out its upgrade. Nothing is written.
    pub fn of_file(path: impl AsRef<Path>) -> Result<Self> {
        with_text(path.as_ref(), Self::of_text)
    }

    pub(crate) fn of_text(old: &str) -> Result<Self> {
        ensure!(!moving_ai::is_map(old), InvalidMap, "a Moving AI map has no version to upgrade");
        let text::Reading { version, mut owners, .. } = text::read(old)?;
        if *version.get_ref() == text::VERSION {
            owners.clear();
        }
        let neutral_owners = owners.iter().filter(|(_, owner)| *owner == Owner::NEUTRAL).count();
        let seat_owners = owners.len() - neutral_owners;

        let named = owners.into_iter().map(|(span, owner)| (span, format!("\"{owner}\"")));
        let mut edits: Vec<_> =
            named.chain([(version.span(), text::VERSION.to_string())]).collect();
        edits.sort_by_key(|(span, _)| span.start);
        let (mut text, mut copied) = (String::new(), 0);
        for (span, replacement) in edits {
            text.extend([&old[copied..span.start], &replacement]);
            copied = span.end;
        }
        text += &old[copied..];
        let (from_version, to_version) = (*version.get_ref() as u32, text::VERSION as u32);
        Ok(Self { text, from_version, to_version, neutral_owners, seat_owners })
    }
}
