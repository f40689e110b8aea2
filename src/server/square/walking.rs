//! The square's ground, and how a player moves over it.

use crate::error::{ErrorKind, Result, ensure};
use crate::map::{Domain, Map, Terrain};
use crate::math::Tile;

/// Places count in this many parts of a tile.
pub(super) const PARTS: i32 = 256;
/// So that a place fits 16 bits.
const MAX_SIDE: u32 = 256;
const DEFAULT_SIDE: i32 = 48;
/// Parts a tick: four tiles a second.
const SPEED: i32 = 51;

/// Where a player is at a tick, and how far each later tick takes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Course {
    pub at: [u16; 2],
    pub step: [i8; 2],
}

pub(super) struct Ground {
    map: Map,
    entrance: Tile,
}

impl Course {
    pub fn distance_squared(self, other: Self) -> u64 {
        [0, 1].map(|axis| u64::from(self.at[axis].abs_diff(other.at[axis])).pow(2)).iter().sum()
    }

    /// Whether keeping to this course for `steps` leads to `later`.
    pub fn foretells(self, later: Self, steps: u32) -> bool {
        let walked = |axis: usize| i64::from(later.at[axis]) - i64::from(self.at[axis]);
        let is_kept = |axis| walked(axis) == i64::from(self.step[axis]) * i64::from(steps);
        self.step == later.step && is_kept(0) && is_kept(1)
    }

    /// The place after one step, which may be off the map.
    fn next(self) -> [i32; 2] {
        [0, 1].map(|axis| i32::from(self.at[axis]) + i32::from(self.step[axis]))
    }
}

impl Ground {
    /// Players enter at the map's first start, or else on the open tile nearest to its middle.
    pub fn new(map: Option<Map>) -> Result<Self> {
        let map = map.unwrap_or_else(|| Map::filled(DEFAULT_SIDE, DEFAULT_SIDE, Terrain::Ground));
        let (width, height) = map.size();
        ensure!(
            width.max(height) <= MAX_SIDE,
            LimitExceeded,
            "the square's map is {width} by {height} tiles; the limit is {MAX_SIDE} a side"
        );
        let middle = Tile::new(map.width / 2, map.height / 2);
        let wanted = map.starts.first().map_or(middle, |start| start.tile);
        let entrance = (0..MAX_SIDE as i32)
            .flat_map(|reach| wanted.ring(reach))
            .find(|&tile| map.terrain_at(tile).carries(Domain::Ground))
            .ok_or_else(|| ErrorKind::InvalidMap.because("the square's map has no ground"))?;
        Ok(Self { map, entrance })
    }

    pub fn size(&self) -> [u16; 2] {
        [self.map.width as u16, self.map.height as u16]
    }

    pub fn entrance(&self) -> Course {
        let at = [self.entrance.x, self.entrance.y].map(|tile| (tile * PARTS + PARTS / 2) as u16);
        Course { at, step: [0; 2] }
    }

    /// Takes the course's step, which was checked when it was chosen, and chooses the next: the
    /// wished one, or the part of it that slides along a wall.
    pub fn walk(&self, course: Course, [across, down]: [i8; 2]) -> Course {
        let at = course.next().map(|part| part as u16);
        [[across, down], [across, 0], [0, down]]
            .map(|step| Course { at, step })
            .into_iter()
            .find(|&course| self.allows(course))
            .unwrap_or(Course { at, step: [0; 2] })
    }

    /// No step ends in a wall or cuts the corner of one.
    fn allows(&self, course: Course) -> bool {
        let [x, y] = course.at.map(|part| i32::from(part) / PARTS);
        let [to_x, to_y] = course.next().map(|part| part.div_euclid(PARTS));
        [(to_x, to_y), (to_x, y), (x, to_y)]
            .iter()
            .all(|&(x, y)| self.map.terrain_at(Tile::new(x, y)).carries(Domain::Ground))
    }
}

/// No wish is faster than walking.
pub(super) fn step_towards(wish: [i8; 2]) -> [i8; 2] {
    let [x, y] = wish.map(i32::from);
    let length = (x * x + y * y).isqrt().max(i8::MAX.into());
    [x, y].map(|part| (part * SPEED / length) as i8)
}
