//! How large anything in the rules may be.

/// A rules file, in bytes.
pub(crate) const FILE_BYTES: usize = 8 << 20;
/// Its keys, values and punctuation marks, and its tables, which bound the memory that it takes.
pub(crate) const FILE_MARKS: usize = 3_000_000;
pub(crate) const FILE_TABLES: usize = 100_000;
/// A name, in bytes.
pub(crate) const NAME_BYTES: usize = 64;
/// The entries of a table, such as all the units.
pub(crate) const NAMED: usize = 4096;
/// The items of a list, such as what one building trains.
pub(crate) const LISTED: usize = 256;
pub(crate) const TAGS: usize = 64;
/// Armour types, and damage types.
pub(crate) const TYPES: usize = 64;
/// The impacts of one cause, and the auras of one kind.
pub(crate) const IMPACTS: usize = 16;
/// A price, a reward, or an amount of damage, healing or experience.
pub(crate) const POINTS: i64 = 100_000_000;
/// Any time: over a day at the shortest tick.
pub(crate) const TICKS: i64 = 10_000_000;
/// A percentage that may pass 100.
pub(crate) const PERCENT: i64 = 10_000;
/// Units that appear at once.
pub(crate) const SPAWNED: i64 = 1000;
/// A cap on living units.
pub(crate) const UNITS: i64 = 262_144;
/// The longest series of matches.
pub(crate) const BEST_OF: u8 = 99;

/// Why `name` cannot name anything, if it cannot. Punctuation is kept for key paths and filters.
pub(crate) fn fault_in_name(name: &str) -> Option<String> {
    let is_banned = |c: char| c.is_control() || (c.is_ascii_punctuation() && c != '_' && c != '-');
    if name.is_empty() || name.len() > NAME_BYTES {
        return Some(format!("a name has 1 to {NAME_BYTES} bytes, and this has {}", name.len()));
    }
    name.chars().find(|&c| is_banned(c)).map(|c| format!("a name cannot contain {c:?}"))
}
