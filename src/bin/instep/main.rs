//! The `instep` command line: a file per command, each with its `Arguments` and its `run`.
#![deny(clippy::print_stdout, clippy::print_stderr, reason = "they panic on a closed pipe")]

mod balance;
mod bench;
mod bots;
mod console;
mod demo;
mod host;
mod join;
mod map;
mod meter;
mod options;
mod peer;
mod rejoin;
mod replay;
mod rooms;
mod rules;
mod run;
mod selftest;
mod serve;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Deterministic strategy-game simulation with 8-player lockstep.
#[derive(Parser)]
#[command(name = "instep", version)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Watch eight processes play on loopback, while one is killed and rejoins.
    Demo(demo::Arguments),
    /// Play an AI match, as fast as it goes.
    Run(options::MatchOptions),
    /// Open a room over UDP, and play in it.
    Host(host::Arguments),
    /// Take a seat in a room, or watch.
    Join(join::Arguments),
    /// Take a seat back after a crash.
    Rejoin(rejoin::Arguments),
    /// Run a dedicated server.
    Serve(serve::Arguments),
    /// Fill a server's town square with wandering bots.
    Bots(bots::Arguments),
    /// List the public rooms of one or more servers.
    Rooms(rooms::Arguments),
    /// Describe, verify, chart or time a replay.
    Replay(replay::Arguments),
    /// Time whole ticks of a battle.
    Bench(bench::Arguments),
    /// Play many AI matches, and tabulate win rates and lengths.
    Balance(balance::Arguments),
    /// Generate, describe, draw or upgrade a map, or find routes on it.
    Map(map::Arguments),
    /// Print, check or explain a game's rules.
    Rules(rules::Arguments),
    /// Check that this platform gives the golden hashes.
    Selftest(selftest::Arguments),
}

fn run(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Run(options) => run::run(&options),
        Command::Demo(arguments) => demo::run(arguments),
        Command::Host(arguments) => host::run(arguments),
        Command::Join(arguments) => join::run(arguments),
        Command::Rejoin(arguments) => rejoin::run(arguments),
        Command::Serve(arguments) => serve::run(&arguments),
        Command::Bots(arguments) => bots::run(arguments),
        Command::Rooms(arguments) => rooms::run(&arguments),
        Command::Replay(arguments) => replay::run(arguments),
        Command::Bench(arguments) => bench::run(&arguments),
        Command::Balance(arguments) => balance::run(&arguments),
        Command::Map(arguments) => map::run(arguments),
        Command::Rules(arguments) => rules::run(arguments),
        Command::Selftest(arguments) => selftest::run(arguments),
    }
}

/// Exits with 1 when a command fails; clap exits with 2 when it is called wrongly.
fn main() -> ExitCode {
    match run(CommandLine::parse().command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            console::note(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}
