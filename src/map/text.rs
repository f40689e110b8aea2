//! Reading a map file: TOML, with the grids drawn as text.

use std::ops::Range;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::{Spanned, Value};

use super::validate::MAX_HEIGHT;
use super::{Lane, Map, Region, Start, Terrain, Thing, Wave, check_sides};
use crate::codec::{TomlLimits, explain_toml, line_at};
use crate::error::{Error, ErrorKind, Result, ensure};
use crate::math::{Rect, Tile};
use crate::owner::{MAX_PLAYERS, Owner};

pub(super) const VERSION: i64 = 2;
/// Room for the most things that a map may hold.
const MAX_MARKS: usize = 6_000_000;
const MAX_TABLES: usize = 300_000;
/// In the order of [`Terrain::ALL`].
pub(super) const SYMBOLS: [char; 5] = ['.', '#', '~', ',', '='];
/// Version 1 has seats 0 and 1, and the next number is neutral.
const VERSION_1_OWNERS: [Owner; 3] = [Owner::seat(0), Owner::seat(1), Owner::NEUTRAL];

/// Read first and alone, because a newer file may have keys that this version lacks.
#[derive(Deserialize)]
struct Versioned {
    version: Spanned<i64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MapTable {
    version: Spanned<i64>,
    #[serde(default)]
    name: String,
    #[serde(default)]
    recipe: String,
    terrain: Spanned<String>,
    heights: Option<Spanned<String>>,
    #[serde(default)]
    starts: Vec<StartTable>,
    #[serde(default)]
    things: Vec<ThingTable>,
    #[serde(default)]
    lanes: Vec<LaneTable>,
    #[serde(default)]
    regions: Vec<RegionTable>,
    #[serde(default)]
    waves: Vec<WaveTable>,
}

type OwnerField = Option<Spanned<Value>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StartTable {
    at: Pair,
    team: Option<std::num::NonZeroU8>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ThingTable {
    kind: String,
    owner: OwnerField,
    at: Pair,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LaneTable {
    name: String,
    points: Vec<Pair>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RegionTable {
    name: String,
    owner: OwnerField,
    at: Pair,
    size: Pair,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WaveTable {
    kind: String,
    owner: OwnerField,
    lane: Spanned<String>,
    count: u32,
    #[serde(default)]
    start_ms: u32,
    #[serde(default)]
    gap_ms: u32,
}

/// Not a plain array, which would take the first two of three numbers without a word.
#[derive(Deserialize)]
#[serde(try_from = "Vec<i32>")]
struct Pair(Tile);

impl TryFrom<Vec<i32>> for Pair {
    type Error = &'static str;
    fn try_from(numbers: Vec<i32>) -> std::result::Result<Self, Self::Error> {
        let [x, y] = numbers.try_into().map_err(|_| "expected two numbers, as in [4, 7]")?;
        Ok(Self(Tile::new(x, y)))
    }
}

/// A map file that has been read, and where it says the things that an upgrade rewrites.
pub(super) struct Reading {
    pub map: Map,
    pub version: Spanned<i64>,
    pub owners: Vec<(Range<usize>, Owner)>,
}

struct Reader<'a> {
    text: &'a str,
    version: i64,
    owners: Vec<(Range<usize>, Owner)>,
}

pub(super) fn read(text: &str) -> Result<Reading> {
    TomlLimits { marks: MAX_MARKS, tables: MAX_TABLES }
        .check(text, |line| format!("line {line}"))?;
    let mut reader = Reader { text, version: VERSION, owners: Vec::new() };
    let table = reader.parse::<MapTable>();
    let version = match &table {
        Ok(table) => table.version.clone(),
        Err(error) => reader.parse::<Versioned>().map_err(|_| error.clone())?.version,
    };
    reader.version = *version.get_ref();
    ensure!(
        (1..=VERSION).contains(&reader.version),
        Incompatible,
        "the map file has version {}; this Instep reads versions 1 to {VERSION}",
        reader.version
    );
    let map = reader.map(table?)?;
    let starts = map.starts.len();
    let fits = reader.version > 1 || starts <= 2;
    ensure!(fits, InvalidMap, "a version 1 map has two seats, but this one has {starts} starts");
    map.validate()?;
    Ok(Reading { map, version, owners: reader.owners })
}

impl Reader<'_> {
    fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(self.text).map_err(|error| {
            let offset = error.span().unwrap_or_default().start;
            self.fault(offset, 0, explain_toml(self.text, offset, error.message()))
        })
    }

    /// An error on the line that is `lines_on` after the one with the byte at `offset`.
    fn fault(&self, offset: usize, lines_on: usize, message: impl Into<String>) -> Error {
        let line = line_at(self.text, offset) + lines_on;
        ErrorKind::InvalidMap.because(message).within(format!("line {line}"))
    }

    fn map(&mut self, table: MapTable) -> Result<Map> {
        let terrain = |symbol| Some(Terrain::ALL[SYMBOLS.iter().position(|&it| it == symbol)?]);
        let (width, terrain) = self.grid(&table.terrain, "a terrain: use . # ~ , or =", terrain)?;
        let height = terrain.len() / width;
        let mut map = Map::filled(width as i32, height as i32, Terrain::Ground);
        (map.name, map.terrain) = (table.name, terrain);
        map.recipe = table.recipe.split_whitespace().collect::<String>().to_ascii_lowercase();
        if let Some(drawing) = &table.heights {
            let level = |symbol: char| Some(symbol.to_digit(u32::from(MAX_HEIGHT) + 1)? as u8);
            let (across, heights) = self.grid(drawing, "a height: use 0 to 9 or a to z", level)?;
            let down = heights.len() / across;
            if (across, down) != (width, height) {
                let message = format!("`heights` is {across} by {down}, not {width} by {height}");
                return Err(self.fault(drawing.span().start, 0, message));
            }
            map.heights = heights;
        }
        for StartTable { at, team } in table.starts {
            map.starts.push(Start { tile: at.0, team: team.map(|team| team.get() - 1) });
        }
        for ThingTable { kind, owner, at } in table.things {
            map.things.push(Thing { kind, owner: self.owner(owner)?, tile: at.0 });
        }
        for LaneTable { name, points } in table.lanes {
            map.lanes.push(Lane { name, points: points.iter().map(|point| point.0).collect() });
        }
        for RegionTable { name, owner, at, size } in table.regions {
            let area = Rect::new(at.0, size.0.x, size.0.y);
            map.regions.push(Region { name, area, owner: self.owner(owner)? });
        }
        // Its limit on lanes bounds the search for each wave's.
        map.validate()?;
        for WaveTable { kind, owner, lane, count, start_ms, gap_ms } in table.waves {
            let name = lane.get_ref();
            let found = map.lanes.iter().position(|lane| lane.name.eq_ignore_ascii_case(name));
            let unknown = || self.fault(lane.span().start, 0, format!("no lane is named {name:?}"));
            let lane = found.ok_or_else(unknown)? as u16;
            map.waves.push(Wave { kind, owner: self.owner(owner)?, lane, count, start_ms, gap_ms });
        }
        Ok(map)
    }

    /// The width and the tiles of a drawing. Indentation and blank lines mean nothing.
    fn grid<T>(
        &self,
        drawing: &Spanned<String>,
        wanted: &str,
        meaning: impl Fn(char) -> Option<T>,
    ) -> Result<(usize, Vec<T>)> {
        let rows = drawing.get_ref().lines().map(str::trim).enumerate();
        let rows = rows.filter(|(_, row)| !row.is_empty());
        let width = rows.clone().next().map_or(0, |(_, row)| row.chars().count());
        check_sides(width as i64, rows.clone().count() as i64)?;
        // TOML drops a line break that directly follows the opening quotes.
        let breaks = |text: &str| text.matches('\n').count();
        let dropped = breaks(&self.text[drawing.span()]).saturating_sub(breaks(drawing.get_ref()));
        let mut tiles = Vec::new();
        for (line, row) in rows {
            let fault = |message| self.fault(drawing.span().start, dropped + line, message);
            let length = row.chars().count();
            if length != width {
                return Err(fault(format!("this row has {length} tiles; the first has {width}")));
            }
            for (x, symbol) in row.chars().enumerate() {
                let unknown = || fault(format!("{symbol:?} at x = {x} is not {wanted}"));
                tiles.push(meaning(symbol).ok_or_else(unknown)?);
            }
        }
        Ok((width, tiles))
    }

    fn owner(&mut self, field: OwnerField) -> Result<Owner> {
        let Some(field) = field else { return Ok(Owner::NEUTRAL) };
        let value = field.get_ref();
        let (owner, choices) = if self.version == 1 {
            let number = value.as_integer().and_then(|number| usize::try_from(number).ok());
            (number.and_then(|at| VERSION_1_OWNERS.get(at).copied()), "0, 1, or 2 for neutral")
        } else {
            (value.as_str().and_then(owner_named), r#""neutral", "seat N" or "team N""#)
        };
        let version = self.version;
        let message = || format!("{value} is no owner in a version {version} map: use {choices}");
        let owner = owner.ok_or_else(|| self.fault(field.span().start, 0, message()))?;
        self.owners.push((field.span(), owner));
        Ok(owner)
    }
}

fn owner_named(name: &str) -> Option<Owner> {
    let name = name.replace(' ', "").to_ascii_lowercase();
    let numbered = |word: &str| {
        let number = name.strip_prefix(word)?.parse::<u8>().ok()?.checked_sub(1);
        number.filter(|&number| usize::from(number) < MAX_PLAYERS)
    };
    let player = numbered("seat").map(Owner::seat).or(numbered("team").map(Owner::team));
    player.or((name == "neutral").then_some(Owner::NEUTRAL))
}
