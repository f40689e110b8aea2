//! What a map holds.

use crate::codec::{Decode, Encode, record};
use crate::error::{ErrorKind, Result, ensure};
use crate::math::{Rect, Tile};
use crate::owner::{MAX_PLAYERS, Owner};

/// The ground that a match is played on, and what stands on it at the start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Map {
    pub(crate) name: String,
    /// The codes of the map-shaping commands that it suits, as in `-nt-gm`.
    pub(crate) recipe: String,
    pub(crate) width: i32,
    pub(crate) height: i32,
    /// Row by row.
    pub(crate) terrain: Vec<Terrain>,
    /// Row by row, in levels. Ground higher than the viewer's blocks sight.
    pub(crate) heights: Vec<u8>,
    pub(crate) starts: Vec<Start>,
    pub(crate) things: Vec<Thing>,
    pub(crate) lanes: Vec<Lane>,
    pub(crate) regions: Vec<Region>,
    pub(crate) waves: Vec<Wave>,
}

/// A terrain's place in this list is its number in stored maps and in the header.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub(crate) enum Terrain {
    Ground,
    /// Only air crosses it.
    Wall,
    Water,
    /// Both ground units and ships cross it; nothing is built on it.
    Shallows,
    /// Ground that nothing is built on.
    Road,
}

/// What a unit moves over. Units push only those of their own domain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
pub(crate) enum Domain {
    Ground,
    Water,
    Air,
}

/// Where a seat begins. Seats, in order, take their team's first free start, or else anyone's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Start {
    pub tile: Tile,
    /// The only team that may start here, if any.
    pub team: Option<u8>,
}
record!(Start { tile team });

/// A unit or building that is there at tick 0, unless its owner is not in the match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Thing {
    /// The name of a kind in the rules.
    pub kind: String,
    pub owner: Owner,
    /// A building covers `Rect::around(tile, footprint)`.
    pub tile: Tile,
}
record!(Thing { kind owner tile });

/// A path that troops march along, either way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Lane {
    pub name: String,
    /// At least two.
    pub points: Vec<Tile>,
}
record!(Lane { name points });

/// A named area. One that has an owner is that owner's territory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Region {
    pub name: String,
    pub area: Rect,
    pub owner: Owner,
}
record!(Region { name area owner });

/// Units that appear one by one at the first point of a lane and march down it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Wave {
    /// The name of a kind in the rules.
    pub kind: String,
    pub owner: Owner,
    /// An index into the map's lanes.
    pub lane: u16,
    pub count: u32,
    /// When the first one appears.
    pub start_ms: u32,
    /// The time from one to the next.
    pub gap_ms: u32,
}
record!(Wave { kind owner lane count start_ms gap_ms });

impl Terrain {
    pub const ALL: [Self; 5] = [Self::Ground, Self::Wall, Self::Water, Self::Shallows, Self::Road];

    pub fn from_code(code: u32) -> Option<Self> {
        Self::ALL.get(code as usize).copied()
    }

    pub fn carries(self, domain: Domain) -> bool {
        match domain {
            Domain::Ground => matches!(self, Self::Ground | Self::Shallows | Self::Road),
            Domain::Water => matches!(self, Self::Water | Self::Shallows),
            Domain::Air => true,
        }
    }
}

impl Map {
    /// A flat map of one terrain with nothing on it.
    pub(crate) fn filled(width: i32, height: i32, terrain: Terrain) -> Self {
        let tiles = (width * height) as usize;
        Self {
            name: String::new(),
            recipe: String::new(),
            width,
            height,
            terrain: vec![terrain; tiles],
            heights: vec![0; tiles],
            starts: Vec::new(),
            things: Vec::new(),
            lanes: Vec::new(),
            regions: Vec::new(),
            waves: Vec::new(),
        }
    }

    /// Its title, which may be empty.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its width and height in tiles.
    pub fn size(&self) -> (u32, u32) {
        (self.width as u32, self.height as u32)
    }

    /// The most seats that can play on it: one for each start. A map without starts is given as
    /// many as its match needs, if it has the room.
    pub fn seat_cap(&self) -> usize {
        if self.starts.is_empty() { MAX_PLAYERS } else { self.starts.len() }
    }

    /// Where each seat begins, given each seat's team.
    pub(crate) fn seat_starts(&self, teams: &[u8]) -> Result<Vec<Tile>> {
        let (seats, starts) = (teams.len(), self.starts.len());
        ensure!(
            seats <= starts,
            InvalidMap,
            "the map has {starts} starts, too few for {seats} seats"
        );
        let mut free: Vec<&Start> = self.starts.iter().collect();
        let take = |(seat, &team): (u8, &u8)| {
            let own = free.iter().position(|start| start.team == Some(team));
            let found = own.or_else(|| free.iter().position(|start| start.team.is_none()));
            let (seat, team) = (Owner::seat(seat), Owner::team(team));
            let lacking = || format!("the map has no start left for {seat}, which is on {team}");
            Ok(free.remove(found.ok_or_else(|| ErrorKind::InvalidMap.because(lacking()))?).tile)
        };
        (0..).zip(teams).map(take).collect()
    }

    pub(crate) fn area(&self) -> Rect {
        Rect::new(Tile::new(0, 0), self.width, self.height)
    }

    /// Where `tile` is in a row-by-row grid, if it is on the map.
    pub(crate) fn index(&self, tile: Tile) -> Option<usize> {
        self.area().contains(tile).then(|| (tile.y * self.width + tile.x) as usize)
    }

    /// Everything off the map is wall.
    pub(crate) fn terrain_at(&self, tile: Tile) -> Terrain {
        self.index(tile).map_or(Terrain::Wall, |index| self.terrain[index])
    }

    pub(super) fn highest(&self) -> u8 {
        self.heights.iter().copied().max().unwrap_or(0)
    }

    pub(crate) fn height_at(&self, tile: Tile) -> u8 {
        self.index(tile).map_or(0, |index| self.heights[index])
    }
}
