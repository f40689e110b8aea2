//! Routes, flow fields and the spatial grid. Knows nothing of units.
//!
//! Every answer is a function of the terrain, the blocked tiles and the arguments alone: never of
//! what is cached, who asked first or how the tiles came to be as they are.

mod band;
mod field;
mod graph;
mod islands;
mod plane;
mod router;
mod sector;
mod slope;
mod spatial;
mod surface;
#[cfg(test)]
mod tests;
mod trail;

use plane::Plane;
use router::Router;
pub(crate) use spatial::SpatialGrid;
use surface::Surface;

use crate::codec::{Decode, Encode};
use crate::map::{Domain, Map, Terrain};
use crate::math::{Rect, Tile, Vec2};

/// What decides where a unit can go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
pub(crate) struct Mover {
    pub domain: Domain,
    /// From 1 to 3: its centre's tile needs an open square of side `2 * clearance - 1` around it.
    pub clearance: u8,
}

/// A straight walk over open tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Leg {
    pub to: Vec2,
    pub end: LegEnd,
}

/// What it means to have walked a leg.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LegEnd {
    /// Ask for the next one.
    Onward,
    /// This is in the goal, or beside it if none of it can be entered.
    Goal,
    /// The goal cannot be reached, and no tile that can is nearer to it.
    Nearest,
}

/// The open tiles of a map and the ways across them.
#[derive(Clone, Debug)]
pub(crate) struct Nav {
    surface: Surface,
    /// By [`Mover::index`], each made when it is first needed.
    routers: [Option<Box<Router>>; Mover::COUNT],
}

impl Mover {
    pub const WALKER: Self = Self { domain: Domain::Ground, clearance: 1 };
    pub const MAX_CLEARANCE: u8 = 3;
    const AIR: usize = 2 * Self::MAX_CLEARANCE as usize;
    const COUNT: usize = Self::AIR + 1;

    /// How many open tiles it needs on every side of its own.
    #[inline]
    fn margin(self) -> u8 {
        self.clearance.clamp(1, Self::MAX_CLEARANCE) - 1
    }

    #[inline]
    fn index(self) -> usize {
        match self.domain {
            Domain::Ground => self.margin().into(),
            Domain::Water => (Self::MAX_CLEARANCE + self.margin()).into(),
            Domain::Air => Self::AIR,
        }
    }
}

impl Nav {
    pub fn new(map: &Map) -> Self {
        Self { surface: Surface::new(map), routers: Default::default() }
    }

    /// Does now the setup that the mover's first route would otherwise wait for.
    pub fn warm(&mut self, mover: Mover) {
        if mover.domain != Domain::Air {
            self.router(mover);
        }
    }

    /// Wipes every cache, which changes no answer.
    #[cfg(test)]
    pub fn forget(&mut self) {
        self.routers = Default::default();
    }

    /// Puts down or takes away a building, which stops all but air. Footprints never overlap.
    pub fn set_blocked(&mut self, footprint: Rect, blocked: bool) {
        self.surface.set_blocked(footprint, blocked);
        self.touch(footprint);
    }

    pub fn set_terrain(&mut self, tile: Tile, terrain: Terrain) {
        self.surface.set_terrain(tile, terrain);
        self.touch(Rect::around(tile, 1));
    }

    fn touch(&mut self, changed: Rect) {
        self.routers.iter_mut().flatten().for_each(|router| router.touch(changed));
    }

    pub fn area(&self) -> Rect {
        self.surface.area()
    }

    /// Whether a building stands on the tile.
    pub fn is_blocked(&self, tile: Tile) -> bool {
        self.surface.is_blocked(tile)
    }

    /// Whether the mover's centre may be on the tile; never off the map.
    #[inline]
    pub fn is_open(&self, mover: Mover, tile: Tile) -> bool {
        self.surface.plane(mover).is_open(tile)
    }

    /// [`Nav::is_open`] for several tiles.
    #[inline]
    pub fn open_tiles(&self, mover: Mover) -> impl Fn(Tile) -> bool {
        let plane = self.surface.plane(mover);
        |tile| plane.is_open(tile)
    }

    /// Whether the straight line touches only open tiles, even at their corners.
    pub fn is_line_open(&self, mover: Mover, from: Vec2, to: Vec2) -> bool {
        self.surface.plane(mover).is_line_open(from, to)
    }

    /// The tile itself if it is open. Among equals, the leftmost and then the topmost.
    pub fn nearest_open(&self, mover: Mover, tile: Tile) -> Option<Tile> {
        self.surface.plane(mover).nearest_open(tile)
    }

    /// The next straight walk from `from` towards `goal`: one tile, or a building's footprint.
    /// From a closed tile it leads to the nearest open one.
    pub fn next_leg(&mut self, mover: Mover, from: Vec2, goal: Rect) -> Leg {
        self.straight_leg(mover, from, goal).unwrap_or_else(|| {
            let (router, plane) = self.router(mover);
            router.next_leg(plane, from, goal)
        })
    }

    /// The next leg, if finding it takes no search.
    pub fn straight_leg(&self, mover: Mover, from: Vec2, goal: Rect) -> Option<Leg> {
        let plane = self.surface.plane(mover);
        if !plane.is_open(from.tile()) {
            let out = plane.nearest_open(from.tile());
            return Some(out.map_or(Leg { to: from, end: LegEnd::Nearest }, |tile| Leg {
                to: tile.centre(),
                end: LegEnd::Onward,
            }));
        }
        if mover.domain == Domain::Air {
            let tile = plane.area().nearest_to(goal.nearest_to(from.tile()));
            let end = if goal.grown(1).contains(tile) { LegEnd::Goal } else { LegEnd::Nearest };
            return Some(Leg { to: tile.centre(), end });
        }
        let straight = goal.nearest_to(from.tile()).centre();
        plane.is_line_open(from, straight).then_some(Leg { to: straight, end: LegEnd::Goal })
    }

    /// The corners of a whole route, both ends included; none if either end is on a closed tile
    /// or no way joins them.
    pub fn route(&mut self, mover: Mover, from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
        if self.is_line_open(mover, from, to) {
            return Some(vec![from, to]);
        }
        if !self.is_open(mover, from.tile()) || !self.is_open(mover, to.tile()) {
            return None;
        }
        let (router, plane) = self.router(mover);
        router.route(plane, from, to)
    }

    /// Whether a building on `footprint` would cut the last way between two tiles. An end that
    /// is closed already stands for the open tile nearest to it.
    pub fn would_cut(&self, mover: Mover, footprint: Rect, from: Tile, to: Tile) -> bool {
        let plane = self.surface.plane(mover);
        let Some((from, to)) = plane.nearest_open(from).zip(plane.nearest_open(to)) else {
            return false;
        };
        let mut after = plane.clone();
        after.fill(footprint.grown(mover.margin().into()), false);
        mover.domain != Domain::Air && !after.joins(from, to) && plane.clone().joins(from, to)
    }

    fn router(&mut self, mover: Mover) -> (&mut Router, &Plane) {
        let plane = self.surface.plane(mover);
        let router = self.routers[mover.index()]
            .get_or_insert_with(|| Box::new(Router::new(plane, i32::from(mover.margin()) + 1)));
        router.refresh(plane);
        (router, plane)
    }
}

/// Whole routes over a map's ground, for a walker one tile wide.
#[derive(Clone, Debug)]
pub struct Pathfinder(Nav);

impl Pathfinder {
    /// Does all the setup for `map`.
    pub fn new(map: &Map) -> Self {
        let mut nav = Nav::new(map);
        nav.warm(Mover::WALKER);
        Self(nav)
    }

    /// The corners of a route, both ends included, if there is one. Nothing of it is cached.
    pub fn route(&mut self, from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
        self.0.route(Mover::WALKER, from, to)
    }
}
