//! The structs that set a match up.

use std::ffi::{c_char, c_void};
use std::path::PathBuf;

use super::{InstepNetwork, choice, narrow};
use crate::error::{ErrorKind, Result, ensure};
use crate::ffi::boundary::{Record, borrow, copy_bytes, optional_text, read_struct, slice, text};
use crate::ffi::numbers::unknown;
use crate::ffi::{
    INSTEP_FACTIONS_CHOSEN, InstepFlag, InstepRules, InstepSetup, InstepSteam, faction_mode,
    read_setup,
};
use crate::play::{Game, HostLoss, MatchConfig, Network, OnDesync, OwnGame, RoomConfig, Save};
use crate::play::{MAX_MATCH_DATA_BYTES, MAX_SECTIONS};
use crate::session::MAX_PROFILE_BYTES;
use crate::sim::Setup;

/// Stands for a real zero in a field where 0 means the default.
pub const INSTEP_ZERO: u32 = 0xFFFF_FFFF;

/// Encrypted UDP.
pub const INSTEP_TRANSPORT_UDP: u32 = 0;
/// The game carries the packets, with `instep_match_next_packet` and `instep_match_deliver`.
pub const INSTEP_TRANSPORT_CUSTOM: u32 = 1;
/// An `InstepNetwork` inside this process.
pub const INSTEP_TRANSPORT_SIMULATED: u32 = 2;
/// A Steam lobby, and Steam's relay.
pub const INSTEP_TRANSPORT_STEAM: u32 = 3;

/// When the host is lost, the survivors elect another.
pub const INSTEP_HOST_LOSS_MIGRATE: u32 = 0;
/// When the host is lost, all pause under the countdown until it returns.
pub const INSTEP_HOST_LOSS_WAIT: u32 = 1;

/// After a desync the odd peer is reloaded, where a majority can tell which it is.
pub const INSTEP_ON_DESYNC_REPAIR: u32 = 0;
/// A desync stops the game.
pub const INSTEP_ON_DESYNC_STOP: u32 = 1;

/// What Instep needs to know of a game's own simulation. A guest's needs only the sections.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct InstepOwnSimulation {
    /// The struct's sizeof.
    pub size: u32,
    /// The length of a tick, from 1,000 to 1,000,000; 50,000 by default.
    pub tick_microseconds: u32,
    /// How many factions there are to pick from.
    pub faction_count: u32,
    /// How many perks there are to pick from.
    pub perk_count: u32,
    /// An `INSTEP_FACTIONS_` constant; chosen by default.
    pub faction_mode: u32,
    /// Teammates may play the same faction.
    pub shared_factions: InstepFlag,
    /// The length of a series; 1 by default.
    pub best_of: u32,
    /// How many hashes answer a hash step, up to 255. The default is one, called "state".
    pub section_count: u32,
    /// A name for each, which desync reports use.
    pub section_names: *const *const c_char,
}
impl Record for InstepOwnSimulation {}

/// This machine's own side of a match.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct InstepMatchConfig {
    /// The struct's sizeof.
    pub size: u32,
    /// An `INSTEP_TRANSPORT_` constant.
    pub transport: u32,
    /// On a custom or simulated transport, the number that others reach this machine by, such as a
    /// platform's user id. A rejoin uses the same one.
    pub peer_id: u64,
    /// Watch instead of taking a seat.
    pub spectate: InstepFlag,
    /// Pick, get ready and play this person's seat with the AI's brain.
    pub autoplay: InstepFlag,
    /// After `INSTEP_MATCH_EVENT_LOADING`, wait for `instep_match_scene_ready`.
    pub loads_scene: InstepFlag,
    /// Start no network thread. Packets then move only inside `instep_match_update`.
    pub manual: InstepFlag,
    /// Run every tick twice, with a save and a load between, and fail if the results differ.
    pub sync_test: InstepFlag,
    /// Threads for the world; 1 by default.
    pub threads: u32,
    /// A host with other rules refuses this guest. Null takes the host's, or a save's.
    pub rules: *const InstepRules,
    /// In place of `rules`, for a game that runs its own simulation.
    pub own_simulation: *const InstepOwnSimulation,
    /// The game's name for itself, up to 64 bytes. It must be the same on every peer.
    pub game_id: *const c_char,
    /// The version of the game's own code, up to 64 bytes. It must be the same on every peer.
    pub game_version: *const c_char,
    /// The person's name, up to 64 bytes. On Steam the default is their name there.
    pub name: *const c_char,
    /// The host sets it and guests must match it.
    pub password: *const c_char,
    /// The game's own blob for this person.
    pub profile: *const c_void,
    /// Its length.
    pub profile_length: usize,
    /// A file that is kept current with the ticket, for `instep_match_rejoin`.
    pub ticket_path: *const c_char,
    /// A file to write the replay to. Later games of the room add -2, -3 to its name.
    pub record_path: *const c_char,
    /// Where a UDP host listens, such as "0.0.0.0:7777". The default is any address and port.
    pub listen: *const c_char,
    /// For `INSTEP_TRANSPORT_SIMULATED`.
    pub network: *const InstepNetwork,
    /// For `INSTEP_TRANSPORT_STEAM`.
    pub steam: *const InstepSteam,
    /// With UDP, a host opens its room on this dedicated server instead of listening. It is a
    /// server's invite, or several with commas between them, of which one with space is taken.
    pub server: *const c_char,
}
impl Record for InstepMatchConfig {}

/// What the room's creator chooses. For a real zero in a time or a count, pass `INSTEP_ZERO`.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct InstepRoomConfig {
    /// The struct's sizeof.
    pub size: u32,
    /// How many people the start waits for: at least 1, and the setup's seats for people.
    pub people: u32,
    /// The tick at which an undecided game ends as a draw; none by default.
    pub tick_limit: u32,
    /// From everyone being ready to the start; 3,000 by default.
    pub countdown_ms: u32,
    /// The time for each pick of a draft; 20,000 by default.
    pub draft_pick_ms: u32,
    /// How long a loading player is waited for before the AI sits in; 45,000 by default.
    pub loading_ms: u32,
    /// How long an absent duellist (in all) or a lost host is waited for; 150,000 by default.
    pub absence_ms: u32,
    /// How long each player may pause in one game; 120,000 by default.
    pub pause_budget_ms: u32,
    /// The least time from an order to its turn, for the host too; 50 by default.
    pub min_delay_ms: u32,
    /// Up to 64; 4 by default.
    pub max_spectators: u32,
    /// How far behind the game spectators are kept.
    pub spectator_delay_ms: u32,
    /// An `INSTEP_HOST_LOSS_` constant.
    pub host_loss: u32,
    /// An `INSTEP_ON_DESYNC_` constant.
    pub on_desync: u32,
    /// Guests do not learn each other's addresses, so no successor can be elected.
    pub no_direct_links: InstepFlag,
    /// Ticks between hashes, which is how exactly a desync's first tick is known; 1 by default.
    pub hash_every: u32,
    /// Show the room in the public list, Steam's or a server's.
    pub listed: InstepFlag,
    /// On Steam, a lobby that the game has made and owns, in place of a new one.
    pub steam_lobby: u64,
    /// The seed, the seats and any hand-made map. Only a resumed save needs none.
    pub setup: *const InstepSetup,
    /// The first recipe's code. The default is that of the config's rules.
    pub recipe: *const c_char,
    /// The game's own blob for the match, up to 16 KiB.
    pub data: *const c_void,
    /// Its length.
    pub data_length: usize,
    /// Bytes from `instep_match_save` to carry on from, in place of setup, recipe and data.
    pub save: *const c_void,
    /// Their length.
    pub save_length: usize,
}
impl Record for InstepRoomConfig {}

fn or_default(value: u32, default: u32) -> u32 {
    match value {
        0 => default,
        INSTEP_ZERO => 0,
        value => value,
    }
}

unsafe fn owned_text(pointer: *const c_char, name: &str) -> Result<String> {
    Ok(unsafe { optional_text(pointer, name)? }.unwrap_or_default().to_owned())
}

impl InstepOwnSimulation {
    unsafe fn translate(self) -> Result<OwnGame> {
        let defaults = OwnGame::default();
        let count = self.section_count as usize;
        let fits = count <= MAX_SECTIONS;
        ensure!(fits, LimitExceeded, "`section_count` is {count}; the limit is {MAX_SECTIONS}");
        let names = unsafe { slice(self.section_names, count, "section_names")? };
        let names =
            names.iter().map(|&name| unsafe { text(name, "section_names") }.map(String::from));
        Ok(OwnGame {
            tick_micros: or_default(self.tick_microseconds, defaults.tick_micros),
            sections: if count == 0 { defaults.sections } else { names.collect::<Result<_>>()? },
            factions: narrow(self.faction_count, "faction_count")?,
            perks: narrow(self.perk_count, "perk_count")?,
            faction_mode: faction_mode(self.faction_mode.max(INSTEP_FACTIONS_CHOSEN))?,
            shared_factions: self.shared_factions != 0,
            best_of: narrow(self.best_of.max(1), "best_of")?,
        })
    }
}

impl InstepMatchConfig {
    pub(super) unsafe fn translate(&self) -> Result<MatchConfig> {
        unsafe {
            Ok(MatchConfig {
                game: self.game()?,
                game_id: owned_text(self.game_id, "game_id")?,
                game_version: owned_text(self.game_version, "game_version")?,
                name: owned_text(self.name, "name")?,
                profile: copy_bytes(
                    self.profile,
                    self.profile_length,
                    MAX_PROFILE_BYTES,
                    "profile",
                )?,
                password: owned_text(self.password, "password")?,
                spectate: self.spectate != 0,
                autoplay: self.autoplay != 0,
                loads_scene: self.loads_scene != 0,
                manual: self.manual != 0,
                sync_test: self.sync_test != 0,
                threads: self.threads as usize,
                ticket_path: optional_text(self.ticket_path, "ticket_path")?.map(PathBuf::from),
                record_path: optional_text(self.record_path, "record_path")?.map(PathBuf::from),
            })
        }
    }

    unsafe fn game(&self) -> Result<Game> {
        if !self.own_simulation.is_null() {
            ensure!(
                self.rules.is_null(),
                InvalidArgument,
                "set `rules` or `own_simulation`, not both"
            );
            let own = unsafe { read_struct(self.own_simulation, "own_simulation")?.translate()? };
            return Ok(Game::Own(own));
        }
        if self.rules.is_null() {
            return Ok(Game::AnyRules);
        }
        let held = unsafe { borrow(self.rules)? };
        Ok(held.book.clone().map_or_else(|| Game::Rules(held.rules.clone()), Game::Rulebook))
    }

    pub(super) unsafe fn network(&self) -> Result<Network> {
        match self.transport {
            INSTEP_TRANSPORT_UDP => unsafe {
                udp(optional_text(self.listen, "listen")?, optional_text(self.server, "server")?)
            },
            INSTEP_TRANSPORT_CUSTOM => Ok(Network::Custom(self.peer_id)),
            INSTEP_TRANSPORT_SIMULATED => {
                Ok(Network::Simulated(unsafe { borrow(self.network)? }.clone(), self.peer_id))
            }
            INSTEP_TRANSPORT_STEAM => Ok(Network::Steam(unsafe { borrow(self.steam)? }.clone())),
            other => Err(unknown("transport", other)),
        }
    }
}

#[cfg(feature = "udp")]
fn udp(listen: Option<&str>, servers: Option<&str>) -> Result<Network> {
    if let Some(servers) = servers.filter(|servers| !servers.is_empty()) {
        return crate::play::Invite::list(servers)
            .map(Network::Server)
            .map_err(|it| it.within("`server`"));
    }
    listen.map(str::parse).transpose().map(Network::Udp).map_err(|_| {
        let message = "`listen` is not an IP address with a port, such as 0.0.0.0:7777";
        ErrorKind::InvalidArgument.because(message)
    })
}

#[cfg(not(feature = "udp"))]
fn udp(_listen: Option<&str>, _servers: Option<&str>) -> Result<Network> {
    Err(ErrorKind::Unavailable.because("this build of Instep has no UDP"))
}

impl InstepRoomConfig {
    pub(super) unsafe fn translate(
        &self,
        config: &InstepMatchConfig,
    ) -> Result<(MatchConfig, RoomConfig)> {
        let (mut own_side, mut room) =
            (unsafe { config.translate()? }, RoomConfig::new(Setup::new(0, 0)));
        if self.save.is_null() {
            let threads;
            (room.setup, room.map, threads) = unsafe { read_setup(self.setup)? };
            own_side.threads = own_side.threads.max(threads);
        } else {
            let bytes = unsafe { slice(self.save.cast::<u8>(), self.save_length, "save")? };
            room.resume = Some(Save::from_bytes(bytes)?);
        }
        room.recipe = unsafe { owned_text(self.recipe, "recipe")? };
        if self.recipe.is_null() && !config.rules.is_null() {
            room.recipe = unsafe { borrow(config.rules)? }.rules.recipe.clone();
        }
        room.people = narrow(self.people.max(1), "people")?;
        room.tick_limit = (self.tick_limit != 0).then(|| or_default(self.tick_limit, 0));
        room.data =
            unsafe { copy_bytes(self.data, self.data_length, MAX_MATCH_DATA_BYTES, "data")? };
        room.listed = self.listed != 0;
        room.steam_lobby = (self.steam_lobby != 0).then_some(self.steam_lobby);
        let settings = &mut room.settings;
        let spectators = or_default(self.max_spectators, settings.max_spectators.into());
        settings.max_spectators = narrow(spectators, "max_spectators")?;
        settings.host_loss =
            choice(&[HostLoss::Migrate, HostLoss::Wait], self.host_loss, "host loss policy")?;
        settings.on_desync =
            choice(&[OnDesync::Repair, OnDesync::Stop], self.on_desync, "desync policy")?;
        settings.direct_links = self.no_direct_links == 0;
        for (field, value) in [
            (&mut room.countdown_ms, self.countdown_ms),
            (&mut room.draft_pick_ms, self.draft_pick_ms),
            (&mut settings.loading_ms, self.loading_ms),
            (&mut settings.countdown_ms, self.absence_ms),
            (&mut settings.pause_budget_ms, self.pause_budget_ms),
            (&mut settings.min_delay_ms, self.min_delay_ms),
            (&mut settings.spectator_delay_ms, self.spectator_delay_ms),
            (&mut settings.hash_every, self.hash_every),
        ] {
            *field = or_default(value, *field);
        }
        Ok((own_side, room))
    }
}
