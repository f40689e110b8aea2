//! What a machine brings to a match, and what the room's creator chooses.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Save, Settings};
use crate::map::Map;
use crate::rules::{FactionMode, Rulebook, Rules};
use crate::sim::Setup;

/// What is simulated.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Game {
    /// Instep's world, under whatever rules the host or the save has.
    #[default]
    AnyRules,
    /// Instep's world under this rules file. A host with another refuses this peer.
    Rulebook(Rulebook),
    /// The same under rules whose recipe cannot change, such as those of a replay.
    Rules(Arc<Rules>),
    /// The game's own simulation, driven by [`Match::next_step`](super::Match::next_step).
    Own(OwnGame),
}

/// What the room and the session need to know of a game's own simulation.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OwnGame {
    /// The length of a tick.
    pub tick_micros: u32,
    /// A name for each of the hashes that answer a hash step.
    pub sections: Vec<String>,
    /// How many factions there are to pick from.
    pub factions: u16,
    /// How many perks there are to pick from.
    pub perks: u16,
    /// How seats come by their factions.
    pub faction_mode: FactionMode,
    /// Whether teammates may play the same faction.
    pub shared_factions: bool,
    /// The length of a series.
    pub best_of: u8,
}

/// This machine's own side of a match.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MatchConfig {
    /// What is simulated.
    pub game: Game,
    /// The game's name for itself. It must be the same on every peer.
    pub game_id: String,
    /// The version of the game's own code. It must be the same on every peer.
    pub game_version: String,
    /// The person's name. On Steam, an empty one is their name there.
    pub name: String,
    /// The game's own blob for this person.
    pub profile: Vec<u8>,
    /// The host sets it and guests must match it. Empty is none.
    pub password: String,
    /// Watch instead of taking a seat.
    pub spectate: bool,
    /// Pick, get ready and play this person's seat with the AI's brain.
    pub autoplay: bool,
    /// Hold the seat back until the game calls [`Match::scene_ready`](super::Match::scene_ready).
    pub loads_scene: bool,
    /// Start no network thread: packets move only inside `update`.
    pub manual: bool,
    /// Run every tick twice, with a save and a load between, and fail if the results differ.
    pub sync_test: bool,
    /// Threads for the world; 0 is one.
    pub threads: usize,
    /// A file to keep the ticket in.
    pub ticket_path: Option<PathBuf>,
    /// A file to write the replay to. Later games of the room add `-2`, `-3` to its name.
    pub record_path: Option<PathBuf>,
}

/// What the room's creator chooses.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RoomConfig {
    /// The seed and the seats. Seats for people are filled first, and the start waits for as many.
    pub setup: Setup,
    /// How many people the start waits for, if that is more.
    pub people: u8,
    /// A hand-made map, which guests are sent. Without one, each generates it from the seed.
    pub map: Option<Arc<Map>>,
    /// The code of the first recipe.
    pub recipe: String,
    /// The tick at which an undecided game ends as a draw.
    pub tick_limit: Option<u32>,
    /// The game's own blob for the match.
    pub data: Vec<u8>,
    /// From everyone being ready to the start.
    pub countdown_ms: u32,
    /// The time for each pick of a draft.
    pub draft_pick_ms: u32,
    /// Carry on this saved game, whose seats, map, recipe and data replace those above.
    pub resume: Option<Save>,
    /// Show the room in the public list, Steam's or a server's.
    pub listed: bool,
    /// On Steam, a lobby that the game has made and owns, in place of a new one.
    #[doc(hidden)]
    pub steam_lobby: Option<u64>,
    /// The session's rules. The game sets the turn length, and the seats the number of players.
    pub settings: Settings,
}

impl Default for OwnGame {
    fn default() -> Self {
        Self {
            tick_micros: Settings::default().turn_micros,
            sections: vec!["state".to_owned()],
            factions: 0,
            perks: 0,
            faction_mode: FactionMode::Chosen,
            shared_factions: false,
            best_of: 1,
        }
    }
}

impl RoomConfig {
    /// A room with these seats and the defaults.
    pub fn new(setup: Setup) -> Self {
        Self {
            setup,
            people: 1,
            map: None,
            recipe: String::new(),
            tick_limit: None,
            data: Vec::new(),
            countdown_ms: 3_000,
            draft_pick_ms: 20_000,
            resume: None,
            listed: false,
            steam_lobby: None,
            settings: Settings::default(),
        }
    }
}

impl MatchConfig {
    pub(super) fn own_game(&self) -> Option<&OwnGame> {
        match &self.game {
            Game::Own(own) => Some(own),
            _ => None,
        }
    }
}
