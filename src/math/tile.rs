//! Whole tiles and rectangles of them.

use super::{Fx, Vec2};
use crate::codec::{Decode, Encode};

/// A square of the map; it may lie outside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
pub(crate) struct Tile {
    pub x: i32,
    pub y: i32,
}

impl Tile {
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    pub const fn offset(self, across: i32, down: i32) -> Self {
        Self::new(self.x.saturating_add(across), self.y.saturating_add(down))
    }

    pub fn centre(self) -> Vec2 {
        Vec2::new(Fx::from_int(self.x) + Fx::HALF, Fx::from_int(self.y) + Fx::HALF)
    }

    /// The tiles exactly `reach` steps away when a diagonal step counts as one.
    pub fn ring(self, reach: i32) -> impl Iterator<Item = Tile> {
        (-reach..=reach).flat_map(move |down| {
            let stride = if down.abs() == reach { 1 } else { 2 * reach as usize };
            (-reach..=reach).step_by(stride).map(move |across| self.offset(across, down))
        })
    }
}

/// The tiles from `min` up to but not including `end`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
pub(crate) struct Rect {
    pub min: Tile,
    pub end: Tile,
}

impl Rect {
    pub const fn new(min: Tile, width: i32, height: i32) -> Self {
        Self { min, end: min.offset(width, height) }
    }

    /// The square that a thing `side` tiles wide covers when it is placed on `tile`. An even side
    /// reaches one tile further up and left than down and right.
    pub const fn around(tile: Tile, side: i32) -> Self {
        Self::new(tile.offset(-(side / 2), -(side / 2)), side, side)
    }

    pub const fn width(self) -> i32 {
        self.end.x.saturating_sub(self.min.x)
    }

    pub const fn height(self) -> i32 {
        self.end.y.saturating_sub(self.min.y)
    }

    pub fn centre(self) -> Vec2 {
        Vec2::new(Fx::HALF * (self.min.x + self.end.x), Fx::HALF * (self.min.y + self.end.y))
    }

    pub fn contains(self, tile: Tile) -> bool {
        (self.min.x..self.end.x).contains(&tile.x) && (self.min.y..self.end.y).contains(&tile.y)
    }

    pub fn covers(self, other: Self) -> bool {
        other.clipped(self) == other
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.clipped(other).tiles().next().is_some()
    }

    /// Its tile that is nearest to `tile`.
    pub fn nearest_to(self, tile: Tile) -> Tile {
        let last = self.end.offset(-1, -1);
        Tile::new(tile.x.min(last.x).max(self.min.x), tile.y.min(last.y).max(self.min.y))
    }

    pub const fn grown(self, margin: i32) -> Self {
        Self { min: self.min.offset(-margin, -margin), end: self.end.offset(margin, margin) }
    }

    /// The tiles in both rectangles, which may be none.
    pub fn clipped(self, to: Self) -> Self {
        let min = Tile::new(self.min.x.max(to.min.x), self.min.y.max(to.min.y));
        let end = Tile::new(self.end.x.min(to.end.x), self.end.y.min(to.end.y));
        Self { min, end: Tile::new(end.x.max(min.x), end.y.max(min.y)) }
    }

    /// Row by row.
    pub fn tiles(self) -> impl Iterator<Item = Tile> {
        (self.min.y..self.end.y)
            .flat_map(move |y| (self.min.x..self.end.x).map(move |x| Tile::new(x, y)))
    }
}
