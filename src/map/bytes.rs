//! The binary form of a map, which snapshots, replays and the wire embed.

use super::{Lane, Map, Region, Start, Terrain, Thing, Wave, check_sides};
use crate::codec::{self, Decode, Encode, Format, record};
use crate::error::{ErrorKind, Result, ensure};

const FORMAT: Format = Format { name: "map", magic: *b"IMAP", version: 1 };
/// Above what the largest valid map claims.
const DECODE_LIMIT: usize = 96 << 20;

struct Stored {
    name: String,
    recipe: String,
    width: i32,
    height: i32,
    terrain: Runs,
    heights: Runs,
    starts: Vec<Start>,
    things: Vec<Thing>,
    lanes: Vec<Lane>,
    regions: Vec<Region>,
    waves: Vec<Wave>,
}
record!(Stored { name recipe width height terrain heights starts things lanes regions waves });

/// Pairs of a value and how many tiles in a row have it. A general compressor's output can
/// differ between platforms, and a snapshot's bytes must not.
#[derive(Encode, Decode)]
struct Runs(Vec<u8>);

impl Runs {
    fn of<T: Copy + Eq>(tiles: &[T], code: impl Fn(T) -> u8) -> Self {
        let runs = tiles.chunk_by(T::eq).flat_map(|run| run.chunks(u8::MAX.into()));
        Self(runs.flat_map(|run| [code(run[0]), run.len() as u8]).collect())
    }

    fn expand<T: Copy>(&self, count: usize, value: impl Fn(u8) -> Option<T>) -> Result<Vec<T>> {
        let (runs, odd) = self.0.as_chunks();
        let found: u64 = runs.iter().map(|&[_, length]| u64::from(length)).sum();
        let fits = found == count as u64 && odd.is_empty();
        ensure!(fits, Corrupt, "the map is damaged: it holds {found} tiles of {count}");
        let mut tiles = Vec::with_capacity(count);
        for &[code, length] in runs {
            let unknown = || ErrorKind::Corrupt.because(format!("the map has terrain {code}"));
            tiles.resize(tiles.len() + usize::from(length), value(code).ok_or_else(unknown)?);
        }
        Ok(tiles)
    }
}

impl Map {
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        [FORMAT.header(), self.to_body()].concat()
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_body(FORMAT.open(bytes)?.1)
    }

    /// Without the header, whose version must not reach a world's hash.
    pub(crate) fn to_body(&self) -> Vec<u8> {
        codec::encode(&Stored {
            name: self.name.clone(),
            recipe: self.recipe.clone(),
            width: self.width,
            height: self.height,
            terrain: Runs::of(&self.terrain, |terrain| terrain as u8),
            heights: Runs::of(&self.heights, |height| height),
            starts: self.starts.clone(),
            things: self.things.clone(),
            lanes: self.lanes.clone(),
            regions: self.regions.clone(),
            waves: self.waves.clone(),
        })
    }

    pub(crate) fn from_body(body: &[u8]) -> Result<Self> {
        let stored: Stored = codec::decode::<_, DECODE_LIMIT>(body)?;
        let Stored { name, recipe, width, height, starts, things, lanes, regions, waves, .. } =
            stored;
        check_sides(width.into(), height.into())?;
        let count = (width * height) as usize;
        let terrain = stored.terrain.expand(count, |code| Terrain::from_code(code.into()))?;
        let heights = stored.heights.expand(count, Some)?;
        let map = Self {
            name,
            recipe,
            width,
            height,
            terrain,
            heights,
            starts,
            things,
            lanes,
            regions,
            waves,
        };
        map.validate()?;
        Ok(map)
    }
}
