//! The golden scenarios: matches whose hashes were recorded once, for every platform to repeat.
//!
//! This serves `instep_selftest`, the command line and the project's own checks. It is not part
//! of the stable Rust interface.

mod basics;
mod scenario;
pub(crate) mod script;
#[cfg(test)]
mod tests;

use std::fmt;

use scenario::{SCENARIOS, Sources, TICKS};

use crate::error::{ErrorKind, Result, ensure};
use crate::sim::World;

/// A line for each [`Fingerprint`].
const RECORDED: &str = include_str!("data/hashes.txt");
/// The ticks between two fingerprints of a scenario.
const INTERVAL: u32 = 250;

/// How many fingerprints [`take_fingerprints`] gives.
pub const FINGERPRINTS: usize =
    basics::ALL.len() + SCENARIOS.len() * (1 + TICKS / INTERVAL) as usize;

/// A hash that this platform has worked out.
pub struct Fingerprint<'a> {
    /// A scenario, or one of the basics that they rest on.
    pub name: &'static str,
    /// A scenario's world at this point.
    pub world: Option<&'a World>,
    hash: u64,
}

impl<'a> Fingerprint<'a> {
    fn of(name: &'static str, world: &'a World) -> Self {
        Self { name, world: Some(world), hash: world.hash() }
    }

    /// Whether no other of this name follows.
    pub fn is_last(&self) -> bool {
        self.world.is_none_or(|world| world.tick_count() == TICKS)
    }

    /// Fails unless it is the recorded one.
    pub fn check(&self) -> Result<()> {
        self.check_against(RECORDED)
    }

    fn check_against(&self, recorded: &str) -> Result<()> {
        let (place, hash) = (self.place(), format!("{:016x}", self.hash));
        let wanted =
            recorded.lines().find_map(|line| line.strip_prefix(&place)?.strip_prefix(": "));
        let wanted = wanted.unwrap_or("none");
        ensure!(hash == wanted, Desync, "{place}: the hash is {hash}, and the golden one {wanted}");
        Ok(())
    }

    fn place(&self) -> String {
        let tick = self.world.map(|world| format!(" at tick {}", world.tick_count()));
        format!("{}{}", self.name, tick.unwrap_or_default())
    }
}

impl fmt::Display for Fingerprint<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {:016x}", self.place(), self.hash)
    }
}

/// Plays everything on this many threads, and stops at the first error that `visit` returns.
pub fn take_fingerprints(
    threads: usize,
    visit: impl FnMut(Fingerprint) -> Result<()>,
) -> Result<()> {
    play_all(&SCENARIOS.each_ref().map(|scenario| scenario.recorded()), threads, visit)
}

fn play_all(
    sources: &[Sources; SCENARIOS.len()],
    threads: usize,
    mut visit: impl FnMut(Fingerprint) -> Result<()>,
) -> Result<()> {
    for (name, hash) in basics::ALL {
        visit(Fingerprint { name, world: None, hash: hash(sources)? })?;
    }
    for (scenario, sources) in SCENARIOS.iter().zip(sources) {
        let mut world = scenario.begin(sources)?;
        world.set_threads(threads)?;
        visit(Fingerprint::of(scenario.name, &world))?;
        while world.tick_count() < TICKS {
            (0..INTERVAL).try_for_each(|_| scenario.tick(&mut world))?;
            visit(Fingerprint::of(scenario.name, &world))?;
        }
    }
    Ok(())
}

/// Restores a snapshot of a scenario, and checks the next fingerprint after it.
pub fn carry_on(name: &str, snapshot: &[u8]) -> Result<()> {
    let unknown = || ErrorKind::InvalidArgument.because(format!("no scenario is named {name:?}"));
    let scenario = SCENARIOS.iter().find(|it| it.name == name).ok_or_else(unknown)?;
    let mut world = World::restore(scenario.rules(&scenario.recorded())?, snapshot)?;
    let ticks = INTERVAL - world.tick_count() % INTERVAL;
    (0..ticks).try_for_each(|_| scenario.tick(&mut world))?;
    Fingerprint::of(scenario.name, &world).check()
}

/// New contents for the files of `src/golden/data`, by name: today's built-in games, maps from
/// today's generator, and the hashes that they give.
pub fn record() -> Result<Vec<(String, String)>> {
    let [first, second, third] = SCENARIOS.each_ref().map(|scenario| scenario.current());
    let sources = [first?, second?, third?];
    let mut hashes = String::new();
    play_all(&sources, 1, |fingerprint| {
        hashes += &format!("{fingerprint}\n");
        Ok(())
    })?;
    let mut files = vec![("hashes.txt".to_owned(), hashes)];
    for (scenario, Sources { rules, map }) in SCENARIOS.iter().zip(sources) {
        files.push((format!("{}.toml", scenario.game.name), rules));
        files.push((format!("{}.map.toml", scenario.name), map));
    }
    Ok(files)
}
