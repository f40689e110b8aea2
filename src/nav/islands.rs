//! Which tiles can be reached from which, and how near a goal that allows.

use super::graph::{self, Graph};
use super::plane::Plane;
use super::sector::{Mask, Sector};
use crate::math::{Rect, Tile};

/// The most unreachable goals whose nearest tile is remembered.
const REMEMBERED: usize = 1024;

/// Open tiles that are all joined, and joined to no others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Island {
    /// Named by one of its portals.
    Wide(u32),
    /// Inside one sector, and named by its first tile.
    Pocket(Tile),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Islands {
    of_portal: Vec<u32>,
    /// Sorted. Unlike a tree, it allocates nothing once it has been full.
    nearest: Vec<((Island, Rect), Tile)>,
}

impl Islands {
    /// Union-find, in which the lower portal is always the parent.
    pub fn chart(&mut self, graph: &Graph) {
        self.nearest.clear();
        let parents = &mut self.of_portal;
        parents.clear();
        parents.extend(0..graph.anchors.len() as u32);
        for (portal, anchors) in (0..).zip(&graph.anchors) {
            for &anchor in anchors {
                let (mut high, mut low) = (portal, anchor);
                while parents[high as usize] != parents[low as usize] {
                    if parents[high as usize] < parents[low as usize] {
                        (high, low) = (low, high);
                    }
                    let parent = parents[low as usize];
                    high = std::mem::replace(&mut parents[high as usize], parent);
                }
            }
        }
        for portal in 0..parents.len() {
            parents[portal] = parents[parents[portal] as usize];
        }
    }

    /// For an open tile.
    pub fn at(&self, graph: &Graph, tile: Tile) -> Island {
        let sector = graph.sector_at(tile);
        match sector.exits(tile).next() {
            Some((_, portal, _)) => Island::Wide(self.of_portal[portal]),
            None => {
                let mut pocket = sector.tiles_of(sector.flood([tile].into_iter()));
                Island::Pocket(pocket.next().unwrap_or(tile))
            }
        }
    }

    pub fn reaches(&self, graph: &Graph, plane: &Plane, island: Island, rect: Rect) -> bool {
        let mut tiles = rect.clipped(plane.area()).tiles();
        tiles.any(|tile| plane.is_open(tile) && self.at(graph, tile) == island)
    }

    /// The tile of the island that is nearest to `goal`.
    pub fn nearest(&mut self, graph: &Graph, island: Island, goal: Rect) -> Tile {
        if self.nearest.len() == REMEMBERED {
            self.nearest.clear();
        }
        let known = self.nearest.binary_search_by_key(&(island, goal), |&(key, _)| key);
        let slot = known.unwrap_or_else(|slot| {
            self.nearest.insert(slot, ((island, goal), self.search(graph, island, goal)));
            slot
        });
        self.nearest[slot].1
    }

    fn search(&self, graph: &Graph, island: Island, goal: Rect) -> Tile {
        let mut best = (u64::MAX, goal.min);
        let grid = graph.grid();
        let centre = grid.nearest_to(graph::sectors_over(goal).min);
        // From the goal outwards, so that most sectors are too far to need a look.
        for sector in (0..grid.width().max(grid.height())).flat_map(|reach| centre.ring(reach)) {
            let area = graph::tiles_under(Rect::around(sector, 1));
            if grid.contains(sector) && squared_gap(area, goal) <= best.0 {
                let sector = graph.sector_at(area.min);
                let part = self.part_in(sector, island).into_iter();
                for tile in part.flat_map(|mask| sector.tiles_of(mask)) {
                    best = best.min((squared_gap(Rect::around(tile, 1), goal), tile));
                }
            }
        }
        best.1
    }

    fn part_in(&self, sector: &Sector, island: Island) -> Option<Mask> {
        match island {
            Island::Pocket(tile) => {
                sector.area.contains(tile).then(|| sector.flood([tile].into_iter()))
            }
            Island::Wide(name) => {
                let doors = sector.doors.iter();
                let doors = doors.filter(|door| self.of_portal[door.portal as usize] == name);
                let mut seeds = doors.map(|door| door.tile).peekable();
                seeds.peek().is_some().then(|| sector.flood(seeds))
            }
        }
    }
}

/// The squared distance between the nearest two tiles of two rectangles.
fn squared_gap(one: Rect, other: Rect) -> u64 {
    let near = one.nearest_to(other.min);
    let far = other.nearest_to(near);
    u64::from(near.x.abs_diff(far.x)).pow(2) + u64::from(near.y.abs_diff(far.y)).pow(2)
}
