//! The land and water styles: starts in a ring, each with an expansion and a camp.

use super::canvas::{Canvas, path, tiles};
use super::placer::{Placer, Spot};
use super::symmetry::{Symmetry, turned};
use crate::error::Result;
use crate::map::{Domain, Map, Plan, Region, Site, Start, Style, Terrain};
use crate::math::{Angle, Dice, Fx, Rect, Vec2};
use crate::owner::Owner;

const BASE_RADIUS: i32 = 14;
const EXPANSION_RADIUS: i32 = 9;
const CAMP_RADIUS: i32 = 6;
/// Wide enough for a square of 5 tiles at any angle.
const ROUTE_RADIUS: Fx = Fx::ratio(9, 2);
/// How many places are weighed for each site.
const AUDITIONS: usize = 80;

/// The first seat's part of the map, as offsets from the middle.
struct Layout {
    start: Vec2,
    base_radius: i32,
    expansion: Vec2,
    camp: Vec2,
    /// Points along the ways that are kept open.
    routes: Vec<Vec2>,
    /// Points along the water from the sea to the base; none on land maps.
    bay: Vec<Vec2>,
    sea_radius: Fx,
}

pub(super) fn generate(plan: &Plan, dice: &mut Dice, teams: &[u8]) -> Result<Map> {
    let starts = teams.len().max(2) as i32;
    let size = if plan.size == 0 { 64 + 16 * starts } else { plan.size };
    let symmetry = Symmetry::for_ring(starts);
    let mut canvas = Canvas { map: Map::filled(size, size, Terrain::Ground), symmetry };
    let layout = Layout::new(&canvas, dice, plan.style == Style::Water);
    raise_ground(&mut canvas, dice, &layout);
    if !layout.bay.is_empty() {
        flood(&mut canvas, dice, &layout);
    }
    clear_ways(&mut canvas, &layout);

    let images = |at: Vec2| symmetry.placements(&canvas.map, canvas.tile_of(at), 1);
    let sites = [
        (Site::Start, "base", layout.start, layout.base_radius),
        (Site::Expansion, "expansion", layout.expansion, EXPANSION_RADIUS),
        (Site::Camp, "camp", layout.camp, CAMP_RADIUS),
    ]
    .map(|(site, name, at, radius)| (site, name, at.angle(), images(at), radius));
    let mut map = canvas.map;
    let places = super::seat_in_ring(starts as usize, teams, dice);
    for (site, name, _, images, radius) in &sites {
        for (number, tile) in (1..).zip(places.iter().map(|&place| images[place])) {
            let area = Rect::around(tile, (radius * 3 / 2) | 1).clipped(map.area());
            map.regions.push(Region {
                name: format!("{name} {number}"),
                area,
                owner: Owner::NEUTRAL,
            });
            map.starts.extend((*site == Site::Start).then_some(Start { tile, team: None }));
        }
    }
    let is_taken = vec![false; map.terrain.len()];
    let mut placer = Placer::new(&mut map, symmetry, is_taken);
    sites[0].3.iter().for_each(|&start| placer.reserve(Rect::around(start, 7)));
    for (site, _, outwards, images, _) in sites {
        placer.scatter(plan, site, Spot::new(images[0], outwards), &[Owner::NEUTRAL])?;
    }
    Ok(map)
}

impl Layout {
    fn new(canvas: &Canvas, dice: &mut Dice, has_sea: bool) -> Self {
        let (symmetry, size) = (canvas.symmetry, canvas.map.width);
        let direction = match symmetry.count() {
            8 => Angle::of_turn(1, 16),
            2 => Angle::of_turn(dice.between(4, 9) + 12 * dice.between(0, 2), 48),
            4 => Angle::of_turn(dice.between(4, 9), 48),
            starts => Angle::of_turn(dice.between(0, 4), 4 * starts),
        }
        .direction();
        let reach = symmetry.images(direction).map(|it| it.x.abs().max(it.y.abs())).max();
        let inset = (size / 5).min(BASE_RADIUS + 3) + size / 96;
        let start =
            canvas.snapped(direction * (tiles(size / 2 - inset) / reach.unwrap_or(Fx::ONE)));
        let neighbours: Vec<Vec2> = symmetry.images(start).collect();
        let (next, previous) = (neighbours[1], neighbours[neighbours.len() - 1]);
        let base_radius = BASE_RADIUS.min(inset - 2).min(start.distance(next).floor() / 2 - 1);

        let sea_radius = if has_sea { start.length() * Fx::HALF } else { Fx::ZERO };
        let shore = start - start.with_length(tiles(base_radius + 2));
        let bay = if has_sea { path(&[Vec2::ZERO, shore]) } else { Vec::new() };
        // Halfway is enough, since the neighbour's images come to meet it. Two seats face each
        // other across the middle, so their ways go round the flanks.
        let flank = turned(start, Angle::of_turn(1, 4)) * Fx::ratio(7, 10);
        let halfways = match symmetry.count() {
            2 => [flank, -flank],
            _ => [(start + next) / 2, (start + previous) / 2],
        };
        let mut routes = halfways.map(|halfway| winding(dice, start, halfway)).concat();
        if !has_sea {
            routes.extend(winding(dice, start, Vec2::ZERO));
        }
        let (expansion, camp) = (Vec2::ZERO, Vec2::ZERO);
        let mut layout = Self { start, base_radius, expansion, camp, routes, bay, sea_radius };
        layout.choose_sites(canvas, dice);
        layout
    }

    fn choose_sites(&mut self, canvas: &Canvas, dice: &mut Dice) {
        let mut avoided = vec![(self.start, tiles(self.base_radius + 3))];
        avoided.extend(self.bay.iter().map(|&point| (point, ROUTE_RADIUS)));
        avoided.push((Vec2::ZERO, self.sea_radius));
        let near = self.base_radius + EXPANSION_RADIUS + 3;
        self.expansion = self.audition(canvas, dice, near..near + 10, &avoided);
        self.routes.extend(winding(dice, self.start, self.expansion));

        avoided.push((self.expansion, tiles(EXPANSION_RADIUS + 2)));
        avoided.extend(self.routes.iter().step_by(3).map(|&point| (point, Fx::ZERO)));
        let far = self.start.length().floor().max(near + 10);
        self.camp = self.audition(canvas, dice, near..far, &avoided);
        let routes = self.routes.iter().flat_map(|&point| canvas.symmetry.images(point));
        let turning = routes.min_by_key(|&point| (point - self.camp).length_squared());
        self.routes.extend(path(&[self.camp, turning.unwrap_or(self.start)]));
    }

    /// The roomiest of some random places whose distance from the start is in `range`.
    fn audition(
        &self,
        canvas: &Canvas,
        dice: &mut Dice,
        range: std::ops::Range<i32>,
        avoided: &[(Vec2, Fx)],
    ) -> Vec2 {
        let images = |at: Vec2| canvas.symmetry.images(at);
        let room = |&place: &Vec2| {
            let edge = tiles(canvas.map.width / 2 - 2);
            let edges = images(place).map(|it| edge - it.x.abs().max(it.y.abs()));
            let twins = images(place).skip(1).map(|twin| place.distance(twin) / 2);
            let others = avoided.iter().flat_map(|&(other, radius)| {
                images(other).map(move |other| place.distance(other) - radius)
            });
            let is_own =
                images(self.start).all(|it| it.distance(place) >= self.start.distance(place));
            let room = edges.chain(twins).chain(others).min().unwrap_or_default();
            (room.min(tiles(3)), is_own, room)
        };
        let places = (0..AUDITIONS).map(|_| {
            let way = Angle(dice.word() as u16).direction();
            canvas.snapped(self.start + way * tiles(dice.between(range.start, range.end)))
        });
        places.max_by_key(room).unwrap_or_default()
    }
}

fn winding(dice: &mut Dice, from: Vec2, to: Vec2) -> Vec<Vec2> {
    let aside = turned(to - from, Angle::of_turn(1, 4)) * Fx::ratio(dice.between(-12, 13), 100);
    path(&[from, (from + to) / 2 + aside, to])
}

/// Plateaus under the bases and elsewhere, broken cliffs along their edges, and rocks.
fn raise_ground(canvas: &mut Canvas, dice: &mut Dice, layout: &Layout) {
    let (relief, rocks, breaks) =
        (canvas.noise(dice, 30), canvas.noise(dice, 16), canvas.noise(dice, 18));
    let half = tiles(canvas.map.width) / 2;
    let homes: Vec<Vec2> = canvas.symmetry.images(layout.start).collect();
    for index in 0..relief.len() {
        let at = canvas.offset_of(index);
        let nearest = homes.iter().min_by_key(|&&home| (home - at).length_squared());
        let from_home = nearest.map_or(Fx::MAX, |home| home.distance(at));
        let past_base = from_home - tiles(layout.base_radius + 2) - Fx::ratio(rocks[index], 25);
        canvas.map.heights[index] = match relief[index] {
            _ if past_base < Fx::ZERO => 1,
            _ if past_base < tiles(6) => 0,
            percent => u8::from(percent >= 72) + u8::from(percent >= 94),
        };
        // Where turns are not exact the corners have no images, so the land is round.
        let is_round = 8 % canvas.symmetry.count() != 0;
        let out = if is_round { at.length() } else { at.x.abs().max(at.y.abs()) };
        if rocks[index] >= 87 || out > half - Fx::ONE - Fx::ratio(rocks[index], 25) {
            canvas.map.terrain[index] = Terrain::Wall;
        }
    }
    let map = &mut canvas.map;
    for (index, tile) in map.area().tiles().enumerate().filter(|&(index, _)| breaks[index] >= 30) {
        let mut around = Rect::around(tile, 3).clipped(map.area()).tiles();
        if around.any(|beside| (map.height_at(beside) == 0) != (map.heights[index] == 0)) {
            map.terrain[index] = Terrain::Wall;
        }
    }
}

/// A sea in the middle whose ragged coast reaches out along each bay.
fn flood(canvas: &mut Canvas, dice: &mut Dice, layout: &Layout) {
    let coast = canvas.noise(dice, 14);
    let mut sea = Vec::new();
    for step in 0..5 {
        let (points, radius) = (&layout.bay[..layout.bay.len() - 1], tiles(step + 4));
        let wide = canvas.near(&[Vec2::ZERO], layout.sea_radius + tiles(2 * step - 4));
        let reached = canvas.near(points, radius).into_iter().chain(wide);
        sea.extend(reached.filter(|&index| coast[index] >= 20 * step));
    }
    for index in sea {
        (canvas.map.terrain[index], canvas.map.heights[index]) = (Terrain::Water, 0);
    }
}

fn clear_ways(canvas: &mut Canvas, layout: &Layout) {
    let ground = |_| Terrain::Ground;
    canvas.paint(&[layout.start], tiles(layout.base_radius) + Fx::HALF, ground);
    canvas.paint(&[layout.expansion], tiles(EXPANSION_RADIUS) + Fx::HALF, ground);
    canvas.paint(&[layout.camp], tiles(CAMP_RADIUS) + Fx::HALF, ground);
    canvas.paint(&layout.bay, ROUTE_RADIUS, |_| Terrain::Water);
    canvas.paint(&layout.routes, ROUTE_RADIUS, |terrain| match terrain {
        Terrain::Water | Terrain::Shallows => Terrain::Shallows,
        _ => Terrain::Ground,
    });
    canvas.fill_gaps(Domain::Water, 2, Vec2::ZERO, Terrain::Ground);
    canvas.fill_gaps(Domain::Ground, 3, layout.start, Terrain::Wall);
    for (terrain, height) in canvas.map.terrain.iter().zip(&mut canvas.map.heights) {
        *height *= u8::from(!terrain.carries(Domain::Water));
    }
}
