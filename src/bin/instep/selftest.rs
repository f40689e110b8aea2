//! `instep selftest`: this platform against the golden hashes.

use std::path::{Path, PathBuf};

use anyhow::Result;
use instep::{golden, replace_file};

use crate::console::{progress, say};

#[derive(clap::Args)]
pub struct Arguments {
    /// How many threads a tick may use.
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u8).range(1..=64))]
    threads: u8,
    /// For scripts/record-golden.
    #[arg(long, value_name = "FOLDER", hide = true)]
    record: Option<PathBuf>,
}

pub fn run(arguments: Arguments) -> Result<()> {
    match arguments.record {
        Some(folder) => record(&folder),
        None => check(arguments.threads.into()),
    }
}

fn check(threads: usize) -> Result<()> {
    let bar = progress("hashes", Some(golden::FINGERPRINTS as u64));
    let mut passed = Vec::new();
    golden::take_fingerprints(threads, |fingerprint| {
        bar.inc(1);
        passed.extend(fingerprint.is_last().then(|| fingerprint.to_string()));
        fingerprint.check()
    })?;
    drop(bar);
    passed.iter().try_for_each(|line| say!("{line}"))?;
    say!("passed: all {} hashes are the golden ones", golden::FINGERPRINTS)
}

fn record(folder: &Path) -> Result<()> {
    for (name, text) in golden::record()? {
        replace_file(&folder.join(name), text.as_bytes())?;
    }
    say!("recorded {} hashes in {}", golden::FINGERPRINTS, folder.display())
}
