//! What a peer brings to a room, and the rules that the host sets for it.

use super::limits::{MAX_NAME_BYTES, MAX_PROFILE_BYTES, MAX_SEATS, MAX_SPECTATORS};
use crate::codec::{Decode, Encode};
use crate::error::{Result, ensure};
use crate::turn::Role;

/// One peer's own side of a session.
#[derive(Clone, Debug)]
pub struct Config {
    pub build: Build,
    pub role: Role,
    pub name: String,
    /// The game's own blob for this person.
    pub profile: Vec<u8>,
    /// The host sets it and guests must match it. Empty is none.
    pub password: String,
    /// The wall clock in milliseconds. It only tells a newer run of a seat from an older one.
    pub started_at_ms: u64,
}

/// What must be the same on every peer.
#[derive(Clone, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub struct Build {
    /// The simulation revision.
    pub revision: u32,
    /// `None` on a guest accepts the host's rules.
    pub rules_hash: Option<u64>,
    pub game_id: String,
    pub game_version: String,
}

/// The rules of a room. The host chooses them, and they outlive it.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
#[non_exhaustive]
pub struct Settings {
    /// The time between turns, at the usual speed.
    pub turn_micros: u32,
    /// From 1 to 8.
    pub max_players: u8,
    /// From 0 to 64.
    pub max_spectators: u8,
    /// How far behind the players a spectator is kept, its first snapshot included.
    pub spectator_delay_ms: u32,
    /// The least time from an order to its turn, round trip included. It takes away most of the
    /// host's head start.
    pub min_delay_ms: u32,
    /// What happens when the host is lost.
    pub host_loss: HostLoss,
    /// What happens when simulations disagree.
    pub on_desync: OnDesync,
    /// Whether guests learn each other's addresses. Without them no successor can be elected.
    pub direct_links: bool,
    /// Ticks between local hashes, which is how exactly a desync's first tick is known.
    pub hash_every: u32,
    /// How long a loading player is waited for.
    pub loading_ms: u32,
    /// How long an absent duellist (in all) or a lost majority is waited for.
    pub countdown_ms: u32,
    /// How long each player may pause in one match.
    pub pause_budget_ms: u32,
}

/// The policy for a lost host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
#[non_exhaustive]
pub enum HostLoss {
    /// The survivors elect a new host.
    Migrate,
    /// All pause under the countdown until the host returns.
    Wait,
}

/// The policy for simulations that disagree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
#[non_exhaustive]
pub enum OnDesync {
    /// Reload the odd peer where a majority can tell which it is.
    Repair,
    /// End the match with no result.
    Stop,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            build: Build::default(),
            role: Role::Player,
            name: String::new(),
            profile: Vec::new(),
            password: String::new(),
            started_at_ms: 0,
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            turn_micros: 50_000,
            max_players: MAX_SEATS as u8,
            max_spectators: 4,
            spectator_delay_ms: 0,
            min_delay_ms: 50,
            host_loss: HostLoss::Migrate,
            on_desync: OnDesync::Repair,
            direct_links: true,
            hash_every: 1,
            loading_ms: 45_000,
            countdown_ms: 150_000,
            pause_budget_ms: 120_000,
        }
    }
}

impl Config {
    pub(super) fn validate(&self) -> Result<()> {
        check_sizes(&[
            ("name", self.name.len(), MAX_NAME_BYTES),
            ("password", self.password.len(), MAX_NAME_BYTES),
            ("game id", self.build.game_id.len(), MAX_NAME_BYTES),
            ("game version", self.build.game_version.len(), MAX_NAME_BYTES),
            ("profile", self.profile.len(), MAX_PROFILE_BYTES),
        ])
    }
}

/// Each part has a name, a size and a limit.
pub(crate) fn check_sizes(parts: &[(&str, usize, usize)]) -> Result<()> {
    for (part, size, limit) in parts {
        ensure!(size <= limit, LimitExceeded, "the {part} has {size} bytes; the limit is {limit}");
    }
    Ok(())
}

impl Settings {
    pub(crate) fn validate(&self) -> Result<()> {
        let ranges = [
            ("the turn length in microseconds", self.turn_micros, 1_000..=1_000_000),
            ("the number of players", self.max_players.into(), 1..=MAX_SEATS as u32),
            ("the number of spectators", self.max_spectators.into(), 0..=MAX_SPECTATORS),
            ("the spectator delay in milliseconds", self.spectator_delay_ms, 0..=1_800_000),
            ("the minimum delay in milliseconds", self.min_delay_ms, 0..=2_000),
            ("the number of ticks between hashes", self.hash_every, 1..=1_000),
        ];
        for (what, value, range) in ranges {
            let (low, high) = (range.start(), range.end());
            ensure!(
                range.contains(&value),
                InvalidArgument,
                "{what} is {value}, not {low} to {high}"
            );
        }
        Ok(())
    }

    /// How many turns last `millis` at the usual speed.
    pub(super) fn turns_in(&self, millis: u32) -> u32 {
        (u64::from(millis) * 1000).div_ceil(self.turn_micros.into()) as u32
    }
}

impl Build {
    /// Names everything in which a guest's build differs from this one, the host's.
    pub(super) fn differences(&self, guest: &Self) -> Vec<String> {
        let rules = |hash: Option<u64>| hash.map_or("none".into(), |hash| format!("{hash:016x}"));
        let parts = [
            ("simulation revision", self.revision.to_string(), guest.revision.to_string()),
            ("rules hash", rules(self.rules_hash), rules(guest.rules_hash.or(self.rules_hash))),
            ("game id", format!("{:?}", self.game_id), format!("{:?}", guest.game_id)),
            (
                "game version",
                format!("{:?}", self.game_version),
                format!("{:?}", guest.game_version),
            ),
        ];
        let differing = parts.into_iter().filter(|(_, host, guest)| host != guest);
        differing.map(|(part, host, guest)| format!("{part} {host} there, {guest} here")).collect()
    }
}
