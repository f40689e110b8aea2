//! `instep balance`: many AI matches, with rule values overridden.

mod report;
mod statistics;

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use instep::{Control, Map, Outcome, Rulebook, Rules, Setup, Strength, World, replace_file};
use rayon::prelude::*;

use crate::console::progress;
use crate::options::{GameOptions, spare_inputs};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    game: GameOptions,
    /// A map file or a Moving AI .map [default: generated from each seed]
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// How many seats each match has
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u8).range(1..=8))]
    seats: u8,
    /// Deal the seats to this many teams [default: as many as the game allows]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=8))]
    teams: Option<u8>,
    /// Strengths dealt to the teams, moving on by one team with each seed, such as hard,easy
    #[arg(long, value_name = "LIST", default_value = "normal", value_delimiter = ',')]
    #[arg(value_parser = strength)]
    ai: Vec<Strength>,
    /// Override a value in every match, such as units.castle.health=6000
    #[arg(long, value_name = "PATH=VALUE")]
    set: Vec<String>,
    /// Play the same seeds again with this override, or several joined by `;`, and compare
    #[arg(long, value_name = "PATH=VALUE")]
    versus: Vec<String>,
    /// How many matches each variant plays
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(1..=100_000))]
    matches: u32,
    /// The first match's seed; the others count up from it
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Stop a match that is still undecided after this many game minutes
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = value_parser!(u32).range(1..=1440))]
    minutes: u32,
    /// Matches played at once, which never changes a result [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<u8>>,
    /// Also write the table to this CSV file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a row for each seat of each match to this CSV file
    #[arg(long, value_name = "FILE")]
    seats_csv: Option<PathBuf>,
}

/// One version of the rules, and its matches in the order of their seeds.
struct Variant {
    name: String,
    rules: Arc<Rules>,
    matches: Vec<Played>,
}

struct Played {
    /// With every team, faction and perk decided.
    setup: Setup,
    /// `None` if it was stopped.
    outcome: Option<Outcome>,
    minutes: f64,
}

impl Played {
    fn winner(&self) -> Option<u8> {
        self.outcome?.winner
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let outputs = arguments.csv.iter().chain(&arguments.seats_csv);
    spare_inputs(&arguments.game.game, arguments.map.as_deref(), outputs)?;
    let mut variants = arguments.variants()?;
    let map = arguments.map.as_ref().map(Map::load).transpose()?;
    let threads = arguments.threads.map_or(0, |threads| threads.get().into());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    let bar = progress("matches", Some(u64::from(arguments.matches) * variants.len() as u64));
    for Variant { rules, matches, .. } in &mut variants {
        let play = |number: u32| {
            let seed = arguments.seed.wrapping_add(number.into());
            let played = arguments.play(rules, map.as_ref(), seed);
            bar.inc(1);
            played.with_context(|| format!("seed {seed}"))
        };
        // Matches differ widely in length, so each is a job of its own.
        let numbers = (0..arguments.matches).into_par_iter().with_max_len(1);
        *matches = pool.install(|| numbers.map(play).collect::<Result<_>>())?;
    }
    drop(bar);
    let table = report::Table::new(&variants);
    table.print()?;
    if let Some(path) = &arguments.csv {
        replace_file(path, &table.to_csv()?)?;
    }
    if let Some(path) = &arguments.seats_csv {
        replace_file(path, &report::seats_csv(&variants)?)?;
    }
    Ok(())
}

impl Arguments {
    fn variants(&self) -> Result<Vec<Variant>> {
        let base = overridden(Rulebook::open(&self.game.game)?, self.set.iter().map(|it| &**it))?;
        let variant = |name: &str, book: &Rulebook| {
            let rules = Arc::new(book.rules(&self.game.recipe)?);
            Ok(Variant { name: name.to_owned(), rules, matches: Vec::new() })
        };
        let others =
            self.versus.iter().map(|it| variant(it, &overridden(base.clone(), it.split(';'))?));
        [variant("baseline", &base)].into_iter().chain(others).collect()
    }

    fn setup(&self, rules: &Rules, seed: u64) -> Result<Setup> {
        let mut setup = Setup::new(seed, self.seats);
        if let Some(teams) = self.teams {
            ensure!(teams <= self.seats, "{} seats cannot make {teams} teams", self.seats);
            let dealt = setup.seats.iter_mut().zip((0..teams).cycle());
            dealt.for_each(|(seat, team)| seat.team = Some(team));
        }
        let mut setup = setup.resolved(rules)?;
        // No strength keeps the same start, which might be the better one.
        let first = (seed % self.ai.len() as u64) as usize;
        for seat in &mut setup.seats {
            let turn = first + usize::from(seat.team.unwrap_or(0));
            seat.control = Control::Ai(self.ai[turn % self.ai.len()]);
        }
        Ok(setup)
    }

    fn play(&self, rules: &Arc<Rules>, map: Option<&Map>, seed: u64) -> Result<Played> {
        let setup = self.setup(rules, seed)?;
        let map = setup.choose_map(rules, map)?;
        let mut world = World::new(Arc::clone(rules), Arc::new(map), &setup)?;
        let last_tick = self.minutes * 60_000 / rules.tick_ms();
        while world.outcome().is_none() && world.tick_count() < last_tick {
            world.tick()?;
        }
        let minutes = f64::from(world.tick_count()) * f64::from(rules.tick_ms()) / 60_000.0;
        Ok(Played { setup, outcome: world.outcome(), minutes })
    }
}

fn overridden<'a>(book: Rulebook, mut changes: impl Iterator<Item = &'a str>) -> Result<Rulebook> {
    changes.try_fold(book, |book, change| {
        let (path, value) =
            change.split_once('=').with_context(|| format!("{change:?} is not PATH=VALUE"))?;
        Ok(book.with_value(path, value)?)
    })
}

fn strength(name: &str) -> Result<Strength, &'static str> {
    let known = Strength::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(name.trim()));
    known.ok_or("the strengths are easy, normal and hard")
}
