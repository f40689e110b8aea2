//! What a recorded game started from.

use std::sync::Arc;

use crate::codec::{self, Decode, Encode, record};
use crate::error::{Result, ensure};
use crate::map::Map;
use crate::owner::MAX_PLAYERS;
use crate::play::lineup::setup_of;
use crate::replay::MAX_REPLAY_BYTES;
use crate::room::Lineup;
use crate::rules::Rules;
use crate::sim::World;

const MAX_TICK_MICROS: u32 = 1_000_000;

/// What a replay says of its game before the first tick.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReplayHeader {
    /// The game's name for itself.
    pub game_id: String,
    /// The version of the game's own code.
    pub game_version: String,
    /// Seconds since 1970; 0 if the recorder had no clock.
    pub recorded_at: u64,
    /// The length of a tick.
    pub tick_micros: u32,
    /// Above 0 for a game that carried on from a save.
    pub first_tick: u32,
    /// The seed and the seats.
    pub lineup: Lineup,
    /// The game's own blob for the match.
    pub data: Vec<u8>,
    pub(crate) simulation: Simulation,
    /// The state at `first_tick`, for a game that carried on from a save.
    pub(crate) first_state: Option<Vec<u8>>,
}
record!(ReplayHeader {
    game_id game_version recorded_at tick_micros first_tick lineup data simulation first_state
});

/// What ran the game. It is stored, so it gains variants only at the end.
#[derive(Clone, Debug, Encode, Decode)]
pub(crate) enum Simulation {
    World(WorldSource),
    Own(OwnSource),
}

/// The rules are resolved and the map is furnished, so that the parser, the recipes and the
/// generator are free to change.
#[derive(Clone, Debug)]
pub(crate) struct WorldSource {
    pub revision: u16,
    pub rules: Vec<u8>,
    pub map: Vec<u8>,
}
record!(WorldSource { revision rules map });

/// A game's own simulation, which hashes these sections.
#[derive(Clone, Debug)]
pub(crate) struct OwnSource {
    pub sections: Vec<String>,
}
record!(OwnSource { sections });

impl Simulation {
    pub fn of(world: &World) -> Self {
        let (rules, map) = (world.rules().to_bytes(), world.map().to_bytes());
        Self::World(WorldSource { revision: World::REVISION, rules, map })
    }

    pub fn own(sections: Vec<String>) -> Self {
        Self::Own(OwnSource { sections })
    }
}

impl ReplayHeader {
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        codec::encode(self)
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let header = codec::decode::<Self, MAX_REPLAY_BYTES>(bytes);
        let header = header.map_err(|error| error.within("the replay's header"))?;
        let seats = &header.lineup.seats;
        let makes_sense = (1..=MAX_TICK_MICROS).contains(&header.tick_micros)
            && (1..=MAX_PLAYERS).contains(&seats.len())
            && seats.iter().all(|seat| usize::from(seat.team) < MAX_PLAYERS);
        ensure!(makes_sense, Corrupt, "the replay is damaged: its header makes no sense");
        Ok(header)
    }

    pub(crate) fn ticks_per_second(&self) -> u32 {
        (MAX_TICK_MICROS / self.tick_micros).max(1)
    }

    /// `None` for a game's own simulation.
    pub(crate) fn rules(&self) -> Result<Option<Rules>> {
        let Simulation::World(WorldSource { revision, rules, .. }) = &self.simulation else {
            return Ok(None);
        };
        ensure!(
            *revision == World::REVISION,
            Incompatible,
            "the replay is of simulation revision {revision}, from a newer Instep; this one runs {}",
            World::REVISION
        );
        Rules::from_bytes(rules).map(Some).map_err(|error| error.within("the replay's rules"))
    }

    /// The world at `first_tick`. `None` for a game's own simulation.
    pub(super) fn world(&self, rules: Option<&Arc<Rules>>) -> Result<Option<World>> {
        let (Simulation::World(WorldSource { map, .. }), Some(rules)) = (&self.simulation, rules)
        else {
            return Ok(None);
        };
        let world = match &self.first_state {
            Some(state) => World::restore(Arc::clone(rules), state),
            None => Map::from_bytes(map)
                .and_then(|map| World::new(Arc::clone(rules), map.into(), &setup_of(&self.lineup))),
        };
        let world = world.map_err(|error| error.within("the replay's first state"))?;
        let is_in_step = world.tick_count() == self.first_tick;
        ensure!(is_in_step, Corrupt, "the replay is damaged: its first state is of another tick");
        Ok(Some(world))
    }
}
