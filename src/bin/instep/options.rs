//! The options of every command that sets a match up.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::value_parser;
use instep::{Map, Rulebook, Rules, Setup};

#[derive(clap::Args)]
pub struct GameOptions {
    /// `tug`, `skirmish` or a rules file
    #[arg(long, default_value = "skirmish")]
    pub game: String,
    /// Commands to apply to the rules, such as -nt-cc
    #[arg(long, value_name = "CODE", default_value = "", hide_default_value = true)]
    #[arg(allow_hyphen_values = true)]
    pub recipe: String,
}

#[derive(clap::Args)]
pub struct MatchOptions {
    #[command(flatten)]
    pub game: GameOptions,
    /// A map file or a Moving AI .map [default: generated from the seed]
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Decides the generated map, the factions and every roll
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How many seats the match has [default: 2, or a host's --players]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=8))]
    pub seats: Option<u8>,
    /// End a match that is still undecided after this many ticks
    #[arg(long, value_name = "N")]
    pub ticks: Option<u32>,
    /// Threads for a tick, which never change a result
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u8).range(1..=64))]
    pub threads: u8,
    /// Write a replay to this file as the match goes
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
}

impl GameOptions {
    pub fn rules(&self) -> Result<Rules> {
        Ok(Rulebook::open(&self.game)?.rules(&self.recipe)?)
    }
}

impl MatchOptions {
    pub fn setup(&self, seats: u8) -> Setup {
        Setup::new(self.seed, seats)
    }

    /// Refuses to write the replay, or `other`, over the rules or the map.
    pub fn spare_inputs(&self, other: Option<&PathBuf>) -> Result<()> {
        spare_inputs(&self.game.game, self.map.as_deref(), self.record.iter().chain(other))
    }

    pub fn map(&self) -> Result<Option<Map>> {
        Ok(self.map.as_ref().map(Map::load).transpose()?)
    }
}

/// Refuses outputs that are the game's rules file or the map.
pub fn spare_inputs<'a>(
    game: &str,
    map: Option<&Path>,
    outputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    for output in outputs {
        let is_input = map.into_iter().chain([Path::new(game)]).any(|it| is_same_file(it, output));
        ensure!(!is_input, "writing {} would replace the rules or the map", output.display());
    }
    Ok(())
}

pub fn is_same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().ok() == Some(one))
}
