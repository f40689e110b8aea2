//! Where everybody stood when the last tick closed, and searches by place.

use super::crowd::{Body, Crowd};
use crate::math::{Fx, Rect, Tile, Vec2};
use crate::sim::World;
use crate::sim::diplomacy::Side;
use crate::sim::state::Slot;

/// Further than a unit can walk and be pushed in one tick.
const DRIFT: Fx = Fx::ratio(3, 2);
/// Blocks of 4 by 4 tiles.
const BLOCK_SHIFT: i32 = 2;

#[derive(Default)]
pub(in crate::sim) struct Bodies {
    pub mobile: Crowd,
    pub buildings: Crowd,
    /// Deposits, depots and markets, in id order.
    landmarks: Vec<Slot>,
    /// Units that have appeared, jumped or grown since the grids were built.
    strays: Vec<Slot>,
    /// For each block, a bit for each side that has something there that can be hurt.
    sides: Vec<u16>,
    blocks: Rect,
}

impl Bodies {
    pub fn note_stray(&mut self, slot: Slot) {
        self.strays.push(slot);
    }

    /// The corners of a box that holds every enemy of `side` whose centre is within `reach`. There
    /// is none only if no enemy has its centre or its site that near.
    pub fn box_around_enemies(&self, side: Side, centre: Vec2, reach: Fx) -> Option<[Vec2; 2]> {
        let blocks = blocks_over(Rect::around(centre.tile(), 1).grown(reach.floor() + 1));
        let Rect { min, end } = blocks.clipped(self.blocks);
        let (mut least, mut most) = (end, min.offset(-1, -1));
        for y in min.y..end.y {
            let row =
                &self.sides[(y * self.blocks.width()) as usize..][min.x as usize..end.x as usize];
            let holds_enemy = |sides: &u16| sides & !(1 << side) != 0;
            if let Some(first) = row.iter().position(holds_enemy)
                && let Some(last) = row.iter().rposition(holds_enemy)
            {
                least = Tile::new(least.x.min(min.x + first as i32), least.y.min(y));
                most = Tile::new(most.x.max(min.x + last as i32), y);
            }
        }
        let edge = |block: i32, back: i32| Fx::from_bits((block << (16 + BLOCK_SHIFT)) - back);
        (most.y >= min.y).then(|| {
            [
                Vec2::new(edge(least.x, 0), edge(least.y, 0)),
                Vec2::new(edge(most.x + 1, 1), edge(most.y + 1, 1)),
            ]
        })
    }

    fn mark(&mut self, block_x: i32, block_y: i32, side: Side) {
        self.sides[(block_y * self.blocks.width() + block_x) as usize] |= 1 << side;
    }
}

fn blocks_over(mut tiles: Rect) -> Rect {
    (tiles.min.x, tiles.min.y) = (tiles.min.x >> BLOCK_SHIFT, tiles.min.y >> BLOCK_SHIFT);
    tiles.end.x = ((tiles.end.x - 1) >> BLOCK_SHIFT) + 1;
    tiles.end.y = ((tiles.end.y - 1) >> BLOCK_SHIFT) + 1;
    tiles
}

impl World {
    pub(in crate::sim) fn index_bodies(&mut self) {
        let (bodies, units) = (&mut self.bodies, &self.state.units);
        bodies.blocks = blocks_over(self.map.area());
        bodies.sides.clear();
        bodies.sides.resize((bodies.blocks.width() * bodies.blocks.height()) as usize, 0);
        bodies.strays.clear();
        bodies.landmarks.clear();
        bodies.mobile.clear(units.position.capacity());
        bodies.buildings.clear(0);
        for slot in units.living() {
            let profile = &self.profiles[units.kind[slot].index()];
            let (position, side) = (units.position[slot], self.sides.of(units.owner[slot]));
            let body = Body::new(units, slot, profile, side);
            if profile.is_landmark {
                bodies.landmarks.push(slot);
            }
            let crowd =
                if profile.is_building() { &mut bodies.buildings } else { &mut bodies.mobile };
            crowd.add(body, profile.radius);
            if profile.invulnerable {
                continue;
            }
            if profile.is_building() {
                let blocks = blocks_over(profile.site(position));
                blocks.tiles().for_each(|block| bodies.mark(block.x, block.y, side));
            } else {
                let tile = position.tile();
                bodies.mark(tile.x >> BLOCK_SHIFT, tile.y >> BLOCK_SHIFT, side);
            }
        }
        bodies.mobile.sort(&self.map);
        bodies.buildings.sort(&self.map);
    }

    /// Every search walks all the strays, so whatever both adds strays and searches calls this, or
    /// a map with a forest of buildings would take minutes to open.
    pub(in crate::sim) fn index_strays_if_many(&mut self) {
        if self.bodies.strays.len() > 64 + 2 * self.state.units.rows().isqrt() {
            self.index_bodies();
        }
    }

    /// Visits the units that now reach within `radius` of a point: in no order, and some twice.
    pub(in crate::sim) fn visit_within(
        &self,
        centre: Vec2,
        radius: Fx,
        mut visit: impl FnMut(Slot),
    ) {
        let (bodies, units) = (&self.bodies, &self.state.units);
        let reaches = |&slot: &Slot| {
            let (point, edge) = self.profile(slot).outline(units.position[slot], centre);
            units.health[slot] > 0 && point.is_within(radius + edge, centre)
        };
        for crowd in [&bodies.mobile, &bodies.buildings] {
            let may_reach = |body: &&Body| {
                body.position.is_within(radius + body.radius() * 3 / 2 + DRIFT, centre)
            };
            for run in crowd.grid.near(centre, radius + crowd.widest + DRIFT) {
                run.iter().filter(may_reach).map(Body::slot).filter(reaches).for_each(&mut visit);
            }
        }
        bodies.strays.iter().copied().filter(reaches).for_each(visit);
    }

    /// Replaces `found` with the units that now reach within `radius` of a point, in id order.
    pub(in crate::sim) fn find_within(&self, centre: Vec2, radius: Fx, found: &mut Vec<Slot>) {
        found.clear();
        self.visit_within(centre, radius, |slot| found.push(slot));
        found.sort_unstable();
        found.dedup();
    }

    /// Visits what [`World::find_within`] finds. Visits may nest.
    pub(in crate::sim) fn for_each_within(
        &mut self,
        centre: Vec2,
        radius: Fx,
        mut visit: impl FnMut(&mut Self, Slot),
    ) {
        let mut found = self.scratch.borrow_list();
        self.find_within(centre, radius, &mut found);
        found.iter().for_each(|&slot| visit(self, slot));
        self.scratch.return_list(found);
    }

    /// The unit near a point that has the least `rank`; among equals, the lowest id.
    pub(in crate::sim) fn least_within<Rank: Ord + Copy>(
        &self,
        centre: Vec2,
        radius: Fx,
        rank: impl Fn(Slot) -> Option<Rank>,
    ) -> Option<Slot> {
        let mut least = None;
        self.visit_within(centre, radius, |slot| {
            least = rank(slot).map(|rank| (rank, slot)).into_iter().chain(least).min();
        });
        least.map(|(_, slot)| slot)
    }

    /// The nearest finished deposit, depot or market that `suits`; among equals, the lowest id.
    pub(in crate::sim) fn nearest_landmark(
        &self,
        to: Vec2,
        suits: impl Fn(Slot) -> bool,
    ) -> Option<Slot> {
        let units = &self.state.units;
        let usable =
            |&slot: &Slot| units.health[slot] > 0 && units.is_finished(slot) && suits(slot);
        let landmarks = self.bodies.landmarks.iter().chain(&self.bodies.strays).copied();
        landmarks
            .filter(usable)
            .min_by_key(|&slot| ((units.position[slot] - to).length_squared(), slot))
    }
}
