//! The `.map` and `.scen` files of the Moving AI Lab's pathfinding benchmarks.

use std::path::Path;

use fixed::types::I16F16;

use super::file::with_text;
use super::{Map, Terrain, check_sides};
use crate::error::{Error, ErrorKind, Result, ensure};
use crate::math::{Fx, Tile, Vec2};

/// One query of a Moving AI scenario.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RouteQuery {
    /// The centre of the first tile.
    pub from: Vec2,
    /// The centre of the last tile.
    pub to: Vec2,
    /// The length of the shortest way that moves in eight directions and cuts no corner.
    pub optimum: Fx,
}

/// The lines that are not blank, trimmed, each with its number.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    (1..).zip(lines.map(str::trim)).filter(|(_, line)| !line.is_empty())
}

fn fault(line: usize, message: impl Into<String>) -> Error {
    ErrorKind::InvalidMap.because(message).within(format!("line {line}"))
}

/// What follows the word `key` on a line that begins with it.
fn value_of<'a>(key: &str, line: &'a str) -> Option<&'a str> {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    word.eq_ignore_ascii_case(key).then(|| rest.trim())
}

pub(super) fn is_map(text: &str) -> bool {
    lines(text).next().is_some_and(|(_, line)| value_of("type", line).is_some())
}

fn terrain_of(symbol: char) -> Option<Terrain> {
    match symbol.to_ascii_uppercase() {
        // Swamp is walked like ground, and is much of the room on some maps.
        '.' | 'G' | 'S' => Some(Terrain::Ground),
        '@' | 'O' | 'T' => Some(Terrain::Wall),
        'W' => Some(Terrain::Water),
        _ => None,
    }
}

pub(super) fn read_map(text: &str) -> Result<Map> {
    let mut lines = lines(text).skip(1);
    let header: Vec<_> = lines.by_ref().take(3).collect();
    let find = |key: &str| {
        let found = header.iter().find_map(|&(at, line)| Some((at, value_of(key, line)?)));
        found.ok_or_else(|| ErrorKind::InvalidMap.because(format!("the header lacks `{key}`")))
    };
    let side = |key: &str| {
        let (at, value) = find(key)?;
        value.parse::<i64>().map_err(|_| fault(at, format!("{value:?} is not a {key} in tiles")))
    };
    let (height, width) = (side("height")?, side("width")?);
    find("map")?;
    check_sides(width, height)?;
    let mut map = Map::filled(width as i32, height as i32, Terrain::Wall);
    for (y, tiles) in map.terrain.chunks_mut(width as usize).enumerate() {
        let short = || ErrorKind::Truncated.because(format!("the map has {y} rows of {height}"));
        let (at, row) = lines.next().ok_or_else(short)?;
        let length = row.chars().count();
        if length != tiles.len() {
            return Err(fault(at, format!("this row has {length} tiles; the width is {width}")));
        }
        for (x, (tile, symbol)) in tiles.iter_mut().zip(row.chars()).enumerate() {
            let unknown = || fault(at, format!("{symbol:?} at x = {x} is none of . G S @ O T W"));
            *tile = terrain_of(symbol).ok_or_else(unknown)?;
        }
    }
    lines.next().map_or(Ok(map), |(at, _)| Err(fault(at, format!("the height is {height} rows"))))
}

impl RouteQuery {
    /// Reads the queries of a `.scen` file that was made for `map`.
    pub fn load(path: impl AsRef<Path>, map: &Map) -> Result<Vec<Self>> {
        with_text(path.as_ref(), |text| Self::read_all(text, map))
    }

    pub(crate) fn read_all(text: &str, map: &Map) -> Result<Vec<Self>> {
        let mut lines = lines(text);
        let versioned = lines.next().and_then(|(_, line)| value_of("version", line)).is_some();
        ensure!(versioned, InvalidMap, "a scenario begins with a `version` line");
        let query = |(at, line)| Self::read(line, map).map_err(|why| fault(at, why));
        lines.map(query).collect()
    }

    fn read(line: &str, map: &Map) -> std::result::Result<Self, String> {
        // From the end, because the map's name may hold spaces.
        let fields: Vec<_> = line.split_whitespace().collect();
        let [_, _, .., width, height, from_x, from_y, to_x, to_y, optimum] = fields[..] else {
            return Err(format!("a query has 9 fields, not {}", fields.len()));
        };
        let whole = |field: &str| field.parse().map_err(|_| format!("{field:?} is not a tile"));
        let tile = |x, y| whole(x).and_then(|x| Ok(Tile::new(x, whole(y)?)));
        if tile(width, height)? != map.area().end {
            let (across, down) = map.size();
            return Err(format!("the query is for {width} by {height}, not {across} by {down}"));
        }
        let optimum = I16F16::saturating_from_str(optimum)
            .map_err(|_| format!("{optimum:?} is not a length"))?;
        let (from, to) = (tile(from_x, from_y)?.centre(), tile(to_x, to_y)?.centre());
        Ok(Self { from, to, optimum: Fx::from_bits(optimum.to_bits()) })
    }
}
