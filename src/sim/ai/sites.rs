//! Where buildings go: in rings around a middle, never closing a way.

use super::mind::{Mind, tiles};
use super::needs::SHORT_HAUL;
use crate::map::{Domain, Terrain};
use crate::math::{Angle, Fx, Rect, Tile, Vec2};
use crate::nav::Mover;
use crate::rules::{Kind, KindId};

/// From one ring to the next, in tiles.
const RING_GAP: usize = 2;
const MAX_RADIUS: i32 = 26;
/// The simulation's own check may search the whole map, so only a few sites are put to it.
const MAX_DRY_RUNS: usize = 24;

/// Rings from `radii.0` to `radii.1`, each searched from `facing` round to the far side.
struct Rings {
    middle: Vec2,
    radii: (i32, i32),
    facing: Angle,
}

impl Rings {
    fn tiles(&self) -> impl Iterator<Item = Tile> {
        (self.radii.0..=self.radii.1).step_by(RING_GAP).flat_map(move |radius| {
            let stops = (radius * 5).max(1);
            (1..=stops).map(move |stop| {
                let aside = Angle::of_turn(if stop % 2 == 0 { stop / 2 } else { -stop / 2 }, stops);
                (self.middle + (self.facing + aside).direction() * tiles(radius)).tile()
            })
        })
    }
}

impl Mind<'_> {
    /// The point to give in the order.
    pub fn find_site(&self, id: KindId, near: Option<Vec2>) -> Option<Vec2> {
        let (kind, post) = (self.rules.kind(id), self.post());
        let search = |rings: Rings, lane: Option<usize>| {
            let suits = |&tile: &Tile| {
                let site = Rect::around(tile, kind.footprint);
                self.is_clear(kind, site)
                    && (kind.placement.on_shore || !site.grown(2).contains(post.tile()))
                    && self.leaves_ways_open(kind, site)
                    && self.leaves_gatherers_room(site)
                    && self.is_over_land(rings.middle, site, kind)
                    && (lane.is_none() || self.lane_at(site.centre()) == lane)
            };
            let mut sites = rings.tiles().filter(suits).take(MAX_DRY_RUNS);
            sites.find(|&tile| self.world.check_site(self.me, id, tile).is_ok()).map(Tile::centre)
        };
        if let Some(middle) = near {
            let facing = (self.home() - middle).angle();
            let site = search(Rings { middle, radii: (0, 10), facing }, None)?;
            return (kind.depot.is_empty() || self.serves_new_deposit(kind, site)).then_some(site);
        }
        let talent = self.talent(id);
        let around = |middle, inner| Rings {
            middle,
            radii: (inner, MAX_RADIUS),
            facing: Angle(self.word() as u16),
        };
        let fights = talent.stream > 0 || talent.might > 0;
        let site = match fights.then(|| self.spot_on_lane(talent.stream > 0)).flatten() {
            Some((lane, spot)) => search(around(spot, 0), Some(lane)),
            None => search(self.rings_at_home(id), None),
        };
        site.or_else(|| {
            // The base is full, so it grows from one of its buildings.
            let building = self.pick(&self.survey.buildings);
            search(around(building.map_or(self.home(), |&it| self.position(it)), 2), None)
        })
    }

    fn rings_at_home(&self, id: KindId) -> Rings {
        let (kind, home) = (self.rules.kind(id), self.home());
        let front = (self.post() - home).angle();
        let is_tower = |id: KindId| self.rules.kind(id).is_building() && self.talent(id).might > 0;
        let (inner, facing) = if is_tower(id) {
            // Towers stand on the outer ring, to one side of the front and then to the other.
            let towers = self.count_owned(is_tower) as i32;
            let aside = Angle::of_turn((towers + 1) / 2 * (towers % 2 * 2 - 1) % 8, 8);
            (self.tuning.perimeter.floor().min(20) / 2, front + aside)
        } else if kind.trains.is_empty() && !kind.placement.on_shore {
            (4, front + Angle::of_turn(1, 2))
        } else {
            (6, front)
        };
        Rings { middle: home, radii: (inner, MAX_RADIUS), facing }
    }

    /// Whether the ground suits it, with a free tile all round.
    fn is_clear(&self, kind: &Kind, site: Rect) -> bool {
        let is_water = |tile| self.world.terrain_at(tile) == Terrain::Water;
        site.grown(1)
            .tiles()
            .all(|tile| !(self.world.nav.is_blocked(tile) && self.is_in_sight(tile)))
            && self.world.is_ground_fit(kind, site)
            && (!kind.placement.in_territory
                || self.world.territory(self.me).any(|it| it.covers(site)))
            && (!kind.placement.on_shore
                || outline(site.grown(1)).filter(|&it| is_water(it)).count() > 1)
            && !self.survey.plans.iter().any(|&(_, plan)| plan.overlaps(site.grown(1)))
    }

    /// If the open tiles around a site form one arc, every way across it can go round by that arc.
    fn leaves_ways_open(&self, kind: &Kind, site: Rect) -> bool {
        (1..=self.widest_clearance).all(|clearance| {
            let mover = Mover { domain: Domain::Ground, clearance };
            let ring = site.grown(clearance.into());
            let is_open = |tile| self.looks_open(mover, tile);
            let (mut previous, mut arcs, mut open) = (is_open(ring.min.offset(0, 1)), 0, 0);
            for tile in outline(ring) {
                let here = is_open(tile);
                (arcs, open) = (arcs + i32::from(here && !previous), open + i32::from(here));
                previous = here;
            }
            // What it trains needs a way out.
            let needs_door = clearance == 1 || !kind.trains.is_empty();
            arcs <= 1 && (open >= ring.width() || !needs_door || kind.domain == Domain::Water)
        })
    }

    /// Out of sight only the terrain is known.
    fn looks_open(&self, mover: Mover, tile: Tile) -> bool {
        if self.is_in_sight(tile) {
            return self.world.nav.is_open(mover, tile);
        }
        let body = Rect::around(tile, 2 * i32::from(mover.clearance) - 1);
        body.tiles().all(|tile| self.world.terrain_at(tile).carries(mover.domain))
    }

    /// Neither against a deposit nor on the way from one to its depot.
    fn leaves_gatherers_room(&self, site: Rect) -> bool {
        let middle = site.centre();
        let mut near = self.survey.deposits.iter().filter(|it| it.at.is_within(SHORT_HAUL, middle));
        near.all(|deposit| {
            let is_between = |&(_, depot): &(KindId, Vec2)| {
                depot.is_within(SHORT_HAUL, deposit.at)
                    && depot.distance(middle) + middle.distance(deposit.at)
                        < depot.distance(deposit.at) + Fx::ONE
            };
            !site.grown(2).contains(deposit.at.tile()) && !self.survey.depots.iter().any(is_between)
        })
    }

    /// Whether no cliff or water lies between the middle of the rings and the site.
    fn is_over_land(&self, middle: Vec2, site: Rect, kind: &Kind) -> bool {
        let way = site.centre() - middle;
        let steps = way.length().floor() * 2;
        let mut passed = (0..steps).map(|step| (middle + way * Fx::ratio(step, steps)).tile());
        let is_land = |tile| self.world.terrain_at(tile).carries(Domain::Ground);
        kind.domain == Domain::Water
            || passed.by_ref().skip_while(|&tile| !is_land(tile)).all(is_land)
    }

    pub fn is_crowded(&self, kind: KindId) -> bool {
        self.brain.crowded.iter().any(|&(crowded, until)| crowded == kind && until > self.tick)
    }

    pub fn note_crowded(&mut self, kind: KindId) {
        let until = self.tick.saturating_add(self.seconds(20));
        if let Some(oldest) = self.brain.crowded.iter_mut().min_by_key(|(_, until)| *until) {
            *oldest = (kind, until);
        }
    }
}

/// A rectangle's outermost tiles, clockwise from its top left.
fn outline(rect: Rect) -> impl Iterator<Item = Tile> {
    let (first, last, side) = (rect.min, rect.end.offset(-1, -1), rect.width() - 1);
    let corners = [first, Tile::new(last.x, first.y), last, Tile::new(first.x, last.y)];
    let edges = corners.into_iter().zip([(1, 0), (0, 1), (-1, 0), (0, -1)]);
    edges.flat_map(move |(corner, (x, y))| {
        (0..side).map(move |step| corner.offset(x * step, y * step))
    })
}
