//! `instep map`: makes, describes, draws and upgrades maps, and finds routes on them.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::{Subcommand, value_parser};
use instep::{Map, MapUpgrade, Pathfinder, RouteQuery, Rulebook, replace_file};

use crate::console::{progress, say};
use crate::options::{is_same_file, spare_inputs};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Make a fair map from a seed.
    Generate(Generate),
    /// Check a map and say what it holds and how many can play on it.
    Info {
        /// A map file or a Moving AI .map.
        map: PathBuf,
    },
    /// Draw a map as a PNG.
    Preview {
        /// A map file or a Moving AI .map.
        map: PathBuf,
        /// Where to write it [default: the map's path, ending in .png].
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Bring a map file to the newest version, keeping its comments, and count the changes.
    Upgrade {
        /// A map file.
        map: PathBuf,
        /// Where to write it [default: in place].
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Print a line of waypoints, or `none`, for each query of a scenario.
    Route {
        /// A map file or a Moving AI .map.
        map: PathBuf,
        /// A Moving AI .scen.
        scenario: PathBuf,
    },
}

#[derive(clap::Args)]
struct Generate {
    /// Whose style, resources and monsters to use: `tug`, `skirmish` or a rules file.
    #[arg(long, default_value = "skirmish")]
    game: String,
    /// Commands to apply to the rules first, such as -sea.
    #[arg(long, value_name = "CODE", default_value = "", allow_hyphen_values = true)]
    recipe: String,
    /// Decides the whole map.
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How many starts, on alternate teams [default: as many as fit].
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=8))]
    seats: Option<u8>,
    /// Each seat's team, as in 1,1,2,2. Allies start side by side.
    #[arg(long, value_name = "LIST", value_delimiter = ',', conflicts_with = "seats")]
    #[arg(value_parser = value_parser!(u8).range(1..=8))]
    seat_teams: Vec<u8>,
    /// In place of the game's own.
    #[arg(long, value_parser = ["land", "water", "lanes"], ignore_case = true)]
    style: Option<String>,
    /// The longer side in tiles [default: the game's, or one that fits the seats].
    #[arg(long, value_name = "N")]
    size: Option<u32>,
    /// Where to write it [default: standard output].
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(arguments: Arguments) -> Result<()> {
    match arguments.action {
        Action::Generate(options) => generate(options),
        Action::Info { map } => say!("{}", Map::load(map)?.summary()),
        Action::Preview { map, output } => {
            preview(&map, &output.unwrap_or_else(|| map.with_extension("png")))
        }
        Action::Upgrade { map, output } => upgrade(&map, output.as_deref()),
        Action::Route { map, scenario } => route(&Map::load(map)?, &scenario),
    }
}

fn generate(options: Generate) -> Result<()> {
    spare_inputs(&options.game, None, &options.output)?;
    let mut book = Rulebook::open(&options.game)?;
    let size = options.size.map(|size| size.to_string());
    for (key, value) in [("map.style", options.style), ("map.size", size)] {
        if let Some(value) = value {
            book = book.with_value(key, &value)?;
        }
    }
    let rules = book.rules(&options.recipe)?;
    let mut teams: Vec<u8> = options.seat_teams.iter().map(|team| team - 1).collect();
    if teams.is_empty() {
        let seats = options.seats.unwrap_or(Map::seat_cap_for_game(&rules) as u8);
        teams.extend((0..seats).map(|seat| seat % 2));
    }
    let map = Map::for_game(&rules, options.seed, &teams)?;
    let Some(output) = options.output else { return say!("{}", map.to_text().trim_end()) };
    replace_file(&output, map.to_text().as_bytes())?;
    say!("{}", map.summary())
}

fn preview(map: &Path, output: &Path) -> Result<()> {
    let picture = Map::load(map)?.preview()?;
    let is_the_map = is_same_file(output, map);
    ensure!(!is_the_map, "the picture would replace the map itself; choose another --output");
    replace_file(output, &picture)?;
    say!("wrote {}", output.display())
}

fn upgrade(map: &Path, output: Option<&Path>) -> Result<()> {
    let MapUpgrade { text, from_version, to_version, neutral_owners, seat_owners, .. } =
        MapUpgrade::of_file(map)?;
    if from_version < to_version || output.is_some() {
        replace_file(output.unwrap_or(map), text.as_bytes())?;
    }
    if from_version == to_version {
        return say!("already version {to_version}: 0 owners changed");
    }
    say!(
        "version {from_version} to {to_version}: {} owners changed, {neutral_owners} to neutral \
         and {seat_owners} to named seats",
        neutral_owners + seat_owners
    )
}

fn route(map: &Map, scenario: &Path) -> Result<()> {
    let queries = RouteQuery::load(scenario, map)?;
    let mut pathfinder = Pathfinder::new(map);
    let bar = progress("routes", Some(queries.len() as u64));
    let lines = bar.wrap_iter(queries.iter()).map(|query| {
        let Some(route) = pathfinder.route(query.from, query.to) else { return "none".into() };
        route.iter().map(|point| format!("{},{}", point.x, point.y)).collect::<Vec<_>>().join(" ")
    });
    let lines: Vec<String> = lines.collect();
    drop(bar);
    lines.iter().try_for_each(|line| say!("{line}"))
}
