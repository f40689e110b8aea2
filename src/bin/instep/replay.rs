//! `instep replay`: describes, verifies, charts and times replays.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::Subcommand;
use instep::play::{Playback, PlaybackConfig, Replay, SeatEvent};
use instep::{World, replace_file};

use crate::bench::mean_and_worst;
use crate::console::{final_line, outcome_line, printable, progress, say};
use crate::options::is_same_file;

const FRAME_BUDGET: Duration = Duration::from_millis(4);
const SEEKS: u32 = 500;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Say what a replay holds, without playing it.
    Info { file: PathBuf },
    /// Play a replay through and check its fingerprints.
    Verify { file: PathBuf },
    /// Write charts, moments and a map as one HTML page.
    Report {
        file: PathBuf,
        /// The page to write
        #[arg(short, long, value_name = "PAGE")]
        output: PathBuf,
    },
    /// Time a replay's first pass, and seeks to all over it.
    Bench { file: PathBuf },
}

pub fn run(arguments: Arguments) -> Result<()> {
    match arguments.action {
        Action::Info { file } => describe(&Replay::load(&file)?),
        Action::Verify { file } => verify(&file),
        Action::Report { file, output } => report(&file, &output),
        Action::Bench { file } => bench(&file),
    }
}

fn describe(replay: &Replay) -> Result<()> {
    let header = replay.header();
    let game = replay.rules().map(|rules| format!("{} {}", rules.name(), rules.recipe()));
    say!("game: {}", printable(game.as_deref().unwrap_or("a game's own simulation").trim_end()))?;
    if replay.needs_game_code() {
        say!("needs the code of: {:?}, version {:?}", header.game_id, header.game_version)?;
    }
    let (first, last) = (header.first_tick, replay.last_tick());
    let seconds = u64::from(last - first) * u64::from(header.tick_micros) / 1_000_000;
    say!("seed: {}", header.lineup.seed)?;
    say!("ticks: {first} to {last} ({}:{:02})", seconds / 60, seconds % 60)?;
    for (number, seat) in (1..).zip(&header.lineup.seats) {
        let nobody = if seat.ai.is_some() { "AI" } else { "passive" };
        let who = seat.person.as_ref().map_or(nobody.into(), |person| format!("{:?}", person.name));
        say!("seat {number}: {who}, team {}", seat.team + 1)?;
    }
    for handover in replay.handovers() {
        let what = match handover.change {
            Some(SeatEvent::LentToAi) => "went to the AI",
            Some(SeatEvent::Returned) => "went to its player",
            Some(SeatEvent::Left) => "was left for good",
            Some(SeatEvent::Surrendered) => "surrendered",
            Some(SeatEvent::Eliminated) => "was eliminated",
            Some(_) => "changed hands",
            None => "became the host",
        };
        say!("tick {}: seat {} {what}", handover.tick, u32::from(handover.seat) + 1)?;
    }
    say!("orders: {}", replay.order_count())?;
    say!("file: {}", state_of_file(replay))
}

fn state_of_file(replay: &Replay) -> String {
    match replay.is_truncated() {
        true => format!("truncated after tick {}", replay.last_tick()),
        false => "whole".to_owned(),
    }
}

/// A playback whose first pass is over, and how long each frame of that took.
fn play_through(file: &Path, memory_cap: usize) -> Result<(Playback, Vec<Duration>)> {
    let mut config = PlaybackConfig::default();
    config.memory_cap = memory_cap;
    let in_file = || file.display().to_string();
    let mut playback = Playback::new(Replay::load(file)?.into(), &config).with_context(in_file)?;
    let (bar, mut frames) = (progress("ticks", Some(playback.last_tick().into())), Vec::new());
    playback.seek(u32::MAX);
    while playback.is_seeking() {
        let started = Instant::now();
        playback.update(Duration::ZERO, Some(FRAME_BUDGET)).with_context(in_file)?;
        frames.push(started.elapsed());
        bar.set_position(playback.first_pass_tick().into());
    }
    Ok((playback, frames))
}

fn world_of(playback: &Playback) -> Result<&World> {
    playback.world().context("the replay has no world")
}

fn verify(file: &Path) -> Result<()> {
    // Nothing seeks, so no states need keeping.
    let (playback, _) = play_through(file, 1)?;
    let (replay, world) = (playback.replay(), world_of(&playback)?);
    say!("file: {}", state_of_file(replay))?;
    say!("fingerprints: all {} match", replay.fingerprint_count())?;
    outcome_line(world)?;
    final_line(world.tick_count(), world.hash())
}

fn report(file: &Path, page: &Path) -> Result<()> {
    let is_same = is_same_file(page, file);
    ensure!(!is_same, "{} is the replay itself; name another file for the page", page.display());
    let (playback, _) = play_through(file, 1)?;
    replace_file(page, playback.report()?.as_bytes())?;
    say!("file: {}", state_of_file(playback.replay()))?;
    say!("wrote {}", page.display())?;
    let world = world_of(&playback)?;
    final_line(world.tick_count(), world.hash())
}

fn bench(file: &Path) -> Result<()> {
    let (mut playback, frames) = play_through(file, 0)?;
    let (seconds, mib) =
        (frames.iter().sum::<Duration>().as_secs_f64(), playback.memory_used() >> 20);
    say!("first pass: {seconds:.1} s, {mib} MiB of saved states")?;
    say!(
        "frames={} budget_ms={} {}",
        frames.len(),
        FRAME_BUDGET.as_millis(),
        mean_and_worst(&frames)
    )?;
    let (first, last) = (playback.replay().header().first_tick, playback.last_tick());
    let (mut times, mut most_units) = (Vec::new(), 0);
    for seek in 0..SEEKS {
        // Steps of the golden ratio go both ways, and cover the replay evenly.
        let place = u64::from(seek.wrapping_mul(0x9E37_79B9));
        let started = Instant::now();
        playback.seek(first + ((place * u64::from(last - first)) >> 32) as u32);
        playback.update(Duration::ZERO, None)?;
        times.push(started.elapsed());
        most_units = most_units.max(world_of(&playback)?.unit_count());
    }
    say!("seeks={SEEKS} most_units={most_units} {}", mean_and_worst(&times))
}
