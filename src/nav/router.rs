//! One mover's graph and its cache of fields.

use super::field::{Field, Scratch};
use super::graph::{self, Graph};
use super::islands::Islands;
use super::plane::Plane;
use super::trail::Trail;
use super::{Leg, LegEnd};
use crate::math::{Rect, Vec2};

/// How many of the most recently used fields are kept.
const FIELDS: usize = 320;
/// When this many sector changes have piled up, the fields that have not seen them are dropped.
const CHANGES_KEPT: usize = 4096;

#[derive(Clone, Debug)]
pub(super) struct Router {
    /// How far from a footprint this mover's centre is when it stands beside it.
    clearance: i32,
    graph: Graph,
    /// Sectors whose tiles may have changed since the graph was refreshed.
    stale: Vec<usize>,
    islands: Islands,
    /// Sorted by target, each with the value of `uses` when it was last used.
    fields: Vec<(u64, Box<Field>)>,
    uses: u64,
    /// Serves whole routes, so that they push no shared field out.
    lone_field: Field,
    scratch: Scratch,
}

impl Router {
    pub fn new(plane: &Plane, clearance: i32) -> Self {
        let mut scratch = Scratch::default();
        let graph = Graph::new(plane, &mut scratch.surveyor);
        let mut islands = Islands::default();
        islands.chart(&graph);
        let (stale, fields, lone_field) = Default::default();
        Self { clearance, graph, stale, islands, fields, uses: 0, lone_field, scratch }
    }

    /// Notes that the terrain or the buildings inside `changed` are no longer the same.
    pub fn touch(&mut self, changed: Rect) {
        // The mover's own margin, and one tile more for the doors across a border.
        for index in self.graph.indices(graph::sectors_over(changed.grown(self.clearance))) {
            if let Err(at) = self.stale.binary_search(&index) {
                self.stale.insert(at, index);
            }
        }
    }

    pub fn refresh(&mut self, plane: &Plane) {
        if self.stale.is_empty() {
            return;
        }
        if self.graph.changes.len() > CHANGES_KEPT {
            self.fields.retain_mut(|(_, field)| field.skip_changes(CHANGES_KEPT / 2));
            self.graph.changes.drain(..CHANGES_KEPT / 2);
        }
        let before = self.graph.changes.len();
        for index in self.stale.drain(..) {
            self.graph.refresh(index, plane, &mut self.scratch.surveyor);
        }
        if self.graph.changes.len() > before {
            self.islands.chart(&self.graph);
        }
    }

    /// For a point on an open tile that has no straight line to the nearest tile of `goal`.
    pub fn next_leg(&mut self, plane: &Plane, from: Vec2, goal: Rect) -> Leg {
        let (target, end) = self.target(plane, from, goal);
        let straight = target.nearest_to(from.tile()).centre();
        if target != goal && plane.is_line_open(from, straight) {
            return Leg { to: straight, end };
        }
        let slot = self.slot(plane, target);
        let (graph, field) = (&self.graph, &mut self.fields[slot].1);
        field.prove(graph, from.tile());
        let tile = Trail { plane, graph, field }.furthest_in_sight(from);
        Leg { to: tile.centre(), end: if target.contains(tile) { end } else { LegEnd::Onward } }
    }

    /// The tiles to make for, of which at least one can be reached, and what arriving means.
    fn target(&mut self, plane: &Plane, from: Vec2, goal: Rect) -> (Rect, LegEnd) {
        let island = self.islands.at(&self.graph, from.tile());
        for rect in [goal, goal.grown(self.clearance)] {
            if self.islands.reaches(&self.graph, plane, island, rect) {
                return (rect.clipped(plane.area()), LegEnd::Goal);
            }
        }
        (Rect::around(self.islands.nearest(&self.graph, island, goal), 1), LegEnd::Nearest)
    }

    /// Where the field of `target` is, up to date.
    fn slot(&mut self, plane: &Plane, target: Rect) -> usize {
        let find =
            |fields: &[(u64, Box<Field>)]| fields.binary_search_by_key(&target, |it| it.1.target());
        let slot = find(&self.fields).unwrap_or_else(|_| {
            let oldest = (0..self.fields.len()).min_by_key(|&slot| self.fields[slot].0);
            let evicted = oldest.filter(|_| self.fields.len() == FIELDS);
            let mut field = evicted.map(|slot| self.fields.remove(slot).1).unwrap_or_default();
            field.aim(target, &self.graph, plane, &mut self.scratch);
            let slot = find(&self.fields).unwrap_or_else(|slot| slot);
            self.fields.insert(slot, (0, field));
            slot
        });
        self.uses += 1;
        let (last_use, field) = &mut self.fields[slot];
        *last_use = self.uses;
        field.catch_up(&self.graph, plane, &mut self.scratch);
        slot
    }

    /// A whole way between two points on open tiles, by a field that is made for it alone.
    pub fn route(&mut self, plane: &Plane, from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
        let graph = &self.graph;
        if self.islands.at(graph, from.tile()) != self.islands.at(graph, to.tile()) {
            return None;
        }
        let field = &mut self.lone_field;
        field.aim(Rect::around(to.tile(), 1), graph, plane, &mut self.scratch);
        field.prove(graph, from.tile());
        let trail = Trail { plane, graph, field };
        let mut points = vec![from];
        let mut at = from;
        while !plane.is_line_open(at, to) {
            at = trail.furthest_in_sight(at).centre();
            points.push(at);
        }
        points.push(to);
        Some(points)
    }
}
