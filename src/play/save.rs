//! Saving a game, offline or online, to carry it on another day.

use std::sync::Arc;

use super::files::Files;
use super::playback::Simulation;
use super::table::{Resumption, TABLE_LIMIT};
use super::{Game, Match, MatchConfig, ReplayHeader, RoomConfig, SeatEvent};
use crate::codec::{self, Format, record};
use crate::error::{Result, ensure};
use crate::map::Map;
use crate::room::{Lineup, Person, Room, Seat, Series, check_chat};
use crate::rules::Rules;
use crate::sim::World;
use crate::turn::Input;

const SAVE: Format = Format { name: "save", magic: *b"ISSV", version: 1 };
/// A snapshot, a map and rules, each at its limit.
const MAX_BODY_BYTES: usize = (256 + 64 + 16) << 20;

/// What a list of saves shows. It is at the front of the file, with a checksum of its own.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SaveHeader {
    /// Whatever the game passed to [`Match::save`].
    pub label: String,
    /// The game's name for itself.
    pub game_id: String,
    /// The version of the game's own code.
    pub game_version: String,
    /// The name in the rules; empty for a game's own simulation.
    pub rules_name: String,
    /// The recipe's code.
    pub recipe: String,
    /// Seconds since 1970.
    pub saved_at: u64,
    /// The tick after which it was saved.
    pub tick: u32,
    /// The length of a tick.
    pub tick_micros: u32,
    /// Each seat's team, and the name of its person.
    pub seats: Vec<(u8, Option<String>)>,
}
record!(SaveHeader {
    label game_id game_version rules_name recipe saved_at tick tick_micros seats
});

/// A saved game, with its rules and its map. Hosting with it opens a room that carries it on.
#[derive(Clone, Debug)]
pub struct Save {
    header: SaveHeader,
    body: Body,
}

#[derive(Clone, Debug)]
struct Body {
    series: Series,
    tick_limit: Option<u32>,
    data: Vec<u8>,
    /// Resolved, so that the parser and the recipes are free to change.
    rules: Option<Vec<u8>>,
    /// Only a hand-made one, for rematches: the world holds its own.
    map: Option<Vec<u8>>,
    resumption: Resumption,
}
record!(Body { series tick_limit data rules map resumption });

/// Short enough for the header's fixed bound, which the longest recipe then all but fills. A later
/// field can take room from the recipe, since the body has it too.
fn name_of(rules: Option<&Rules>) -> String {
    rules.map_or("", |rules| &rules.name).chars().take(128).collect()
}

fn seats_of(lineup: &Lineup) -> Vec<(u8, Option<String>)> {
    let name = |seat: &Seat| seat.person.as_ref().map(|person| person.name.clone());
    lineup.seats.iter().map(|seat| (seat.team, name(seat))).collect()
}

fn write_part(part: &[u8], file: &mut Vec<u8>) {
    file.extend((part.len() as u32).to_le_bytes());
    file.extend(codec::hash(part).to_le_bytes());
    file.extend(part);
}

/// Splits a length, a checksum and that many bytes off the front of `file`.
fn read_part<'a>(file: &mut &'a [u8], name: &str) -> Result<&'a [u8]> {
    let parts = file.split_first_chunk().and_then(|(&length, rest)| {
        let (&checksum, rest) = rest.split_first_chunk()?;
        Some((checksum, rest.split_at_checked(u32::from_le_bytes(length) as usize)?))
    });
    ensure!(parts.is_some(), Truncated, "the save is truncated inside its {name}");
    let (checksum, (part, rest)) = parts.unwrap_or_default();
    let is_whole = u64::from_le_bytes(checksum) == codec::hash(part);
    ensure!(is_whole, Corrupt, "the save is damaged: its {name} fails its checksum");
    *file = rest;
    Ok(part)
}

impl SaveHeader {
    /// The first this many bytes of a save always hold its header.
    pub const MAX_BYTES: usize = 4096;

    /// Reads the header from a save, or from only its start.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::read(&mut SAVE.open(bytes)?.1)
    }

    fn read(file: &mut &[u8]) -> Result<Self> {
        codec::decode::<_, TABLE_LIMIT>(read_part(file, "header")?)
    }
}

impl Save {
    /// Reads and checks a whole save.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (_, mut file) = SAVE.open(bytes)?;
        let header = SaveHeader::read(&mut file)?;
        let body = codec::decompress(read_part(&mut file, "body")?, MAX_BODY_BYTES)?;
        Ok(Self { header, body: codec::decode::<_, MAX_BODY_BYTES>(&body)? })
    }

    /// The bytes of the file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = SAVE.header();
        write_part(&codec::encode(&self.header), &mut file);
        write_part(&codec::compress(&codec::encode(&self.body)), &mut file);
        file
    }

    /// What a list of saves shows.
    pub fn header(&self) -> &SaveHeader {
        &self.header
    }

    /// A replay's game after `tick`, with `seat` kept for whoever carries it on. The AI holds the
    /// other people's seats until somebody sits there.
    pub(super) fn of_position(
        replay: &ReplayHeader,
        seat: u8,
        tick: u32,
        state: Vec<u8>,
    ) -> Result<Self> {
        let mut lineup = replay.lineup.clone();
        let (number, count) = (u32::from(seat) + 1, lineup.seats.len());
        ensure!(
            usize::from(seat) < count,
            InvalidArgument,
            "there is no seat {number}, only {count}"
        );
        let seats = seats_of(&lineup);
        let mut waiting = Vec::new();
        for (at, place) in (0..).zip(&mut lineup.seats) {
            if place.person.take().is_some() && at != seat {
                waiting.push(Input::Seat { seat: at, change: SeatEvent::LentToAi });
            }
        }
        lineup.seats[usize::from(seat)].person = Some(Person::default());
        let rules = replay.rules()?;
        let header = SaveHeader {
            label: String::new(),
            game_id: replay.game_id.clone(),
            game_version: replay.game_version.clone(),
            rules_name: name_of(rules.as_ref()),
            recipe: rules.as_ref().map_or("", |rules| &rules.recipe).to_owned(),
            saved_at: replay.recorded_at,
            tick,
            tick_micros: replay.tick_micros,
            seats,
        };
        let (rules, map) = match replay.simulation.clone() {
            Simulation::World(source) => (Some(source.rules), Some(source.map)),
            Simulation::Own(_) => (None, None),
        };
        let (series, data) =
            (Series::of_one_game(lineup, header.recipe.clone()), replay.data.clone());
        let resumption = Resumption { tick, waiting, state };
        Ok(Self { header, body: Body { series, tick_limit: None, data, rules, map, resumption } })
    }

    /// The files and the empty room that carry this game on.
    pub(super) fn reopen(
        self,
        config: &MatchConfig,
        plan: &mut RoomConfig,
        alone: bool,
    ) -> Result<(Files, Room)> {
        let Self { header, body } = self;
        let (saved, this) =
            ((&header.game_id, &header.game_version), (&config.game_id, &config.game_version));
        ensure!(
            saved == this,
            Incompatible,
            "the save is from game and version {saved:?}, not {this:?}"
        );
        let is_own = matches!(config.game, Game::Own(_));
        let fits = is_own == body.rules.is_none();
        ensure!(fits, Incompatible, "the save is from another kind of simulation");
        let rules = body.rules.as_deref().map(Rules::from_bytes).transpose()?;
        let game = rules.map_or(Game::AnyRules, |rules| Game::Rules(Arc::new(rules)));
        let map = body.map.as_deref().map(Map::from_bytes).transpose()?.map(Arc::new);
        let files = Files::new(&game, map, Some(body.resumption));
        (plan.data, plan.tick_limit) = (body.data, plan.tick_limit.or(body.tick_limit));
        let terms = match config.own_game() {
            Some(own) => own.terms(),
            None => files.terms(&body.series.recipe)?.1,
        };
        Ok((files, Room::resumed(body.series, terms, plan.schedule(0, alone))?))
    }
}

impl Match {
    /// The saved game that the current or next game carries on.
    pub(super) fn resumption(&self) -> Option<&Resumption> {
        self.files.resumption.as_ref().filter(|_| self.table.room.is_resuming())
    }

    /// Saves the game as it stands here. Any peer can, and nobody waits for it. A game's own
    /// simulation passes its state, having taken every step that it was given.
    pub fn save(&mut self, label: &str, own_state: &[u8]) -> Result<Save> {
        check_chat(label).map_err(|error| error.within("the label"))?;
        let rules = self.running_stage()?.rules.clone();
        let is_settled = self.is_between_turns() && !self.world().is_some_and(World::in_rule_step);
        ensure!(is_settled, WrongState, "a step is unfinished; save once there are no more");
        let (table, files) = (&self.table, &self.files);
        let (Some(charter), Some(game)) = (&table.charter, &table.game) else {
            unreachable!("a game is running");
        };
        let header = SaveHeader {
            label: label.to_owned(),
            game_id: self.config.game_id.clone(),
            game_version: self.config.game_version.clone(),
            rules_name: name_of(rules.as_deref()),
            recipe: table.room.recipe().to_owned(),
            saved_at: self.link.wall_clock_ms() / 1000,
            tick: game.tick,
            tick_micros: charter.tick_micros,
            seats: seats_of(table.room.lineup()),
        };
        let state = self.world().map_or_else(|| own_state.to_vec(), World::snapshot);
        let body = Body {
            series: table.room.series(),
            tick_limit: charter.tick_limit,
            data: charter.data.clone(),
            rules: rules.as_deref().map(Rules::to_bytes),
            map: files.map.as_deref().map(Map::to_bytes),
            resumption: Resumption { tick: game.tick, waiting: game.waiting.clone(), state },
        };
        Ok(Save { header, body })
    }
}
