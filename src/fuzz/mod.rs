//! What the fuzzer in `fuzz/` and the seeded tests both run: each parser, and then whatever uses
//! what it accepts. An error is a fine answer to any input; a panic or a hang is a fault.

mod codes;
mod files;
mod mutate;
mod packets;
mod relay;
mod sample;
#[cfg(test)]
mod tests;
mod texts;
mod worlds;

pub use mutate::mutate;

use crate::error::{ErrorKind, Result};

/// Divides an input that has several parts, so that a part can change its length freely.
const DIVIDER: &[u8] = b"\xf7|~|";

/// One kind of input. The first byte of an input picks one of its forms.
pub struct Target {
    /// What `scripts/fuzz` calls it.
    pub name: &'static str,
    forms: &'static [Form],
}

/// One way in: a file as it is, say, or what is inside its checksums.
struct Form {
    name: &'static str,
    /// Inputs that are accepted.
    seeds: fn() -> Result<Vec<Vec<u8>>>,
    run: fn(&[u8]) -> Result<()>,
}

/// Every kind of input that Instep parses itself.
pub const TARGETS: [Target; 10] = [
    Target { name: "rules", forms: texts::RULES },
    Target { name: "recipes", forms: texts::RECIPES },
    Target { name: "maps", forms: texts::MAPS },
    Target { name: "orders", forms: worlds::ORDERS },
    Target { name: "snapshots", forms: worlds::SNAPSHOTS },
    Target { name: "invites", forms: codes::INVITES },
    Target { name: "tickets", forms: codes::TICKETS },
    Target { name: "replays", forms: files::REPLAYS },
    Target { name: "packets", forms: packets::PACKETS },
    Target { name: "lists", forms: packets::LISTS },
];

impl Target {
    /// Inputs to start from.
    pub fn seeds(&self) -> Result<Vec<Vec<u8>>> {
        let mut inputs = Vec::new();
        for (number, form) in (0..).zip(self.forms) {
            let seeds = (form.seeds)().map_err(|error| error.within(form.name))?;
            inputs.extend(seeds.iter().map(|seed| [&[number], &seed[..]].concat()));
        }
        Ok(inputs)
    }

    /// Reads an input and, if it is accepted, uses it.
    pub fn run(&self, input: &[u8]) -> Result<()> {
        let ([number], rest) = front(input)?;
        let form = &self.forms[usize::from(number) % self.forms.len()];
        (form.run)(rest).map_err(|error| error.within(form.name))
    }
}

fn front<const N: usize>(input: &[u8]) -> Result<([u8; N], &[u8])> {
    let split = input.split_first_chunk().map(|(&front, rest)| (front, rest));
    split.ok_or_else(|| ErrorKind::Truncated.because("the input is too short"))
}

fn parts(input: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut left = Some(input);
    std::iter::from_fn(move || {
        let rest = left?;
        let end = rest.windows(DIVIDER.len()).position(|bytes| bytes == DIVIDER);
        left = end.map(|end| &rest[end + DIVIDER.len()..]);
        Some(&rest[..end.unwrap_or(rest.len())])
    })
}

fn text_of(input: &[u8]) -> Result<&str> {
    str::from_utf8(input).map_err(|error| ErrorKind::Corrupt.because(error.to_string()))
}
