//! The parts of a map that heat and control are told by. Every point belongs to the nearest.

use crate::map::Map;
use crate::math::{Rect, Tile, Vec2};
use crate::owner::MAX_PLAYERS;
use crate::sim::World;

const NINTHS: [&str; 9] = [
    "north-west",
    "north",
    "north-east",
    "west",
    "centre",
    "east",
    "south-west",
    "south",
    "south-east",
];
/// The side, in tiles, of the squares that are each looked up once.
const CELL: i32 = 2;

enum Shape {
    Lane(Vec<Vec2>),
    Area(Rect),
}

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub zone: u16,
    /// In thousandths of a lane, from its first point.
    along: u16,
}

pub(super) struct Zones {
    names: Vec<String>,
    shapes: Vec<Shape>,
    /// Where each team's first seat began.
    homes: [Vec2; MAX_PLAYERS],
    cells: Rect,
    known: Vec<Option<Place>>,
}

fn shapes_of(map: &Map) -> Vec<(String, Shape)> {
    if !map.lanes.is_empty() {
        let centres = |points: &[Tile]| points.iter().map(|tile| tile.centre()).collect();
        map.lanes.iter().map(|it| (it.name.clone(), Shape::Lane(centres(&it.points)))).collect()
    } else if !map.regions.is_empty() {
        map.regions.iter().map(|it| (it.name.clone(), Shape::Area(it.area))).collect()
    } else {
        let corner = |x, y| Tile::new(map.width * x / 3, map.height * y / 3);
        let ninth =
            |at: i32| Rect { min: corner(at % 3, at / 3), end: corner(at % 3 + 1, at / 3 + 1) };
        (0..).zip(NINTHS).map(|(at, name)| (name.into(), Shape::Area(ninth(at)))).collect()
    }
}

impl Shape {
    /// A key that is least for the shape that a point belongs to, and how far along it that is.
    fn locate(&self, point: Vec2) -> ((u64, i32), u16) {
        match self {
            Self::Area(area) => {
                let gap = area.nearest_to(point.tile()).centre() - point.tile().centre();
                // Of two areas that hold it, the smaller says more.
                ((gap.length_squared(), area.width() * area.height()), 0)
            }
            Self::Lane(points) => {
                let (mut walked, mut best) = (0, (u64::MAX, 0));
                for stretch in points.windows(2) {
                    let foot = point.nearest_between(stretch[0], stretch[1]);
                    let way_to = |to| walked + i64::from(stretch[0].distance(to).to_bits());
                    best = best.min(((point - foot).length_squared(), way_to(foot)));
                    walked = way_to(stretch[1]);
                }
                ((best.0, 0), (best.1 * 1000 / walked.max(1)).min(1000) as u16)
            }
        }
    }
}

impl Zones {
    pub fn new(world: &World) -> Self {
        let map = world.map();
        let (names, shapes) = shapes_of(map).into_iter().unzip();
        let mut homes = [Vec2::ZERO; MAX_PLAYERS];
        world.seats().iter().rev().for_each(|seat| homes[usize::from(seat.team)] = seat.start);
        let cells = Rect::new(Tile::new(0, 0), map.width / CELL + 1, map.height / CELL + 1);
        let known = vec![None; (cells.width() * cells.height()) as usize];
        Self { names, shapes, homes, cells, known }
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub fn are_lanes(&self) -> bool {
        matches!(self.shapes[0], Shape::Lane(_))
    }

    pub fn place(&mut self, point: Vec2) -> Place {
        let (tile, end) = (point.tile(), self.cells.end);
        let (x, y) = ((tile.x / CELL).clamp(0, end.x - 1), (tile.y / CELL).clamp(0, end.y - 1));
        *self.known[(y * end.x + x) as usize].get_or_insert_with(|| {
            let middle = Rect::new(Tile::new(x * CELL, y * CELL), CELL, CELL).centre();
            let found = (0..).zip(&self.shapes).map(|(zone, shape)| (shape.locate(middle), zone));
            let ((_, along), zone) = found.min().expect("every map has a zone");
            Place { zone, along }
        })
    }

    /// Adds a soldier to its team's hold on a zone. A lane is held as far as the foremost one has
    /// come from the team's own end, and an area by the health of all that are there.
    pub fn strengthen(&self, hold: &mut i64, team: usize, place: Place, health: i32) {
        *hold = match &self.shapes[usize::from(place.zone)] {
            Shape::Area(_) => *hold + i64::from(health),
            Shape::Lane(points) => {
                let from_home = |index: usize| (points[index] - self.homes[team]).length_squared();
                let marches_back = from_home(0) > from_home(points.len() - 1);
                (*hold).max(if marches_back { 1000 - place.along } else { place.along }.into())
            }
        };
    }
}
