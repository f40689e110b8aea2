//! Starts and resources for terrain that came without them.
//!
//! There is no symmetry to lean on, so fairness is measured: every start has the same room, the
//! same walk to its nearest neighbour and the same things at the same distances.

use super::lanes::{self, Side};
use super::placer::{Placer, Spot};
use super::seat_in_ring;
use super::survey::{self, Distances, STRAIGHT};
use super::symmetry::Symmetry;
use crate::error::{ErrorKind, Result};
use crate::map::{Domain, Lane, Map, Plan, Region, Site, Start, Style};
use crate::math::{Dice, Rect, Tile, Vec2};
use crate::owner::Owner;

/// From generous to bare: the clearance of the ways between starts, and the room around each.
const STANDARDS: [(u8, u8); 5] = [(3, 13), (3, 9), (2, 6), (1, 4), (1, 2)];
/// The walk from a start to its expansion, in tiles.
const EXPANSION_WALK: u32 = 32;
/// The least distance between two sites, in tiles, where the map allows it.
const SITE_GAP: u32 = 24;
const TERRITORY_RADIUS: i32 = 20;
/// The most tiles between the points of a lane.
const LANE_STRIDE: usize = 16;

/// The largest part of a map that meets one of the standards.
struct Land<'a> {
    map: &'a Map,
    is_mainland: Vec<bool>,
    room: &'a [u8],
    base_room: u8,
}

pub(super) fn furnish(map: &Map, plan: &Plan, dice: &mut Dice, teams: &[u8]) -> Result<Map> {
    let room = survey::building_room(map);
    let homes = if plan.style == Style::Lanes { 2 } else { teams.len() };
    let cramped = format!("the map has too little open ground for {homes} starts that are joined");
    let mut result = Err(ErrorKind::InvalidMap.because(cramped));
    for (clearance, base_room) in STANDARDS {
        let is_mainland = survey::mainland(map, &survey::open_to(map, Domain::Ground, clearance));
        let land = Land { map, is_mainland, room: &room, base_room };
        let Some((homes, walks)) = land.spread(dice, homes) else { continue };
        let mut furnished = map.clone();
        // Things go only where a worker from the starts can walk up to them.
        let open = survey::open_to(map, Domain::Ground, 1);
        let is_taken = survey::joined(map, &open, homes[0]).iter().map(|joined| !joined).collect();
        let mut placer = Placer::new(&mut furnished, Symmetry::NONE, is_taken);
        result = match plan.style {
            Style::Lanes => {
                let places = seat_in_ring(homes.len(), &[0, 1], dice);
                land.face_off(&mut placer, plan, [0, 1].map(|team| homes[places[team]]), teams)
            }
            _ => {
                let places = seat_in_ring(homes.len(), teams, dice);
                land.settle(&mut placer, plan, homes, &walks, &places)
            }
        }
        .map(|starts| Map { starts, ..furnished });
        if result.is_ok() {
            break;
        }
    }
    result
}

impl Land<'_> {
    fn tiles_with(&self, room: u8) -> Vec<Tile> {
        let fit = (0..self.room.len()).filter(|&at| self.is_mainland[at] && self.room[at] >= room);
        fit.map(|index| survey::tile_at(self.map, index)).collect()
    }

    /// Picks homes as far apart as it can, each equally far from its nearest neighbour. Returns
    /// them with every tile's walk to the nearest.
    fn spread(&self, dice: &mut Dice, count: usize) -> Option<(Vec<Tile>, Distances<'_>)> {
        let roomy = self.tiles_with(self.base_room);
        let area = self.is_mainland.iter().filter(|&&open| open).count();
        let mut gap = (area / count).isqrt() as u32 * STRAIGHT * 3 / 2;
        while gap >= 2 * u32::from(self.base_room) * STRAIGHT && !roomy.is_empty() {
            let mut walks = Distances::new(self.map, &self.is_mainland);
            let (mut homes, mut choices) = (Vec::new(), roomy.clone());
            while !choices.is_empty() {
                homes.push(choices[dice.below(choices.len() as u32) as usize]);
                walks.add(homes[homes.len() - 1]);
                if homes.len() == count {
                    return Some((homes, walks));
                }
                let fair = gap..=gap + gap / 20 + 1;
                choices =
                    roomy.iter().copied().filter(|&it| fair.contains(&walks.at(it))).collect();
            }
            gap = gap * 9 / 10;
        }
        None
    }

    /// `places` gives each seat's home, counted round the ring that the homes make.
    fn settle(
        &self,
        placer: &mut Placer,
        plan: &Plan,
        mut homes: Vec<Tile>,
        walks: &Distances,
        places: &[usize],
    ) -> Result<Vec<Start>> {
        let middle =
            homes.iter().fold(Vec2::ZERO, |sum, it| sum + it.centre() / homes.len() as i32);
        let outwards = |tile: Tile| (tile.centre() - middle).angle();
        homes.sort_by_key(|&home| (outwards(home).0, home));
        homes
            .iter()
            .for_each(|&home| placer.reserve(Rect::around(home, self.base_room.min(7).into())));
        let (mut sites, roomy) = (homes.clone(), self.tiles_with(self.base_room * 2 / 3));
        let tiles_between =
            |one: Tile, other: Tile| one.centre().distance(other.centre()).floor() as u32;
        for (site, walk) in
            [(Site::Start, 0), (Site::Expansion, EXPANSION_WALK), (Site::Camp, 2 * EXPANSION_WALK)]
        {
            for &home in &homes {
                let flaws = |&&tile: &&Tile| {
                    let walked = walks.at(tile) / STRAIGHT;
                    let nearest = sites.iter().map(|&site| tiles_between(site, tile)).min();
                    let crowding = SITE_GAP.saturating_sub(nearest.unwrap_or(0));
                    let is_foreign = tiles_between(home, tile) > walked + 1;
                    (
                        is_foreign,
                        crowding,
                        walked.abs_diff(walk),
                        tiles_between(middle.tile(), tile),
                    )
                };
                let near = roomy
                    .iter()
                    .filter(|it| it.x.abs_diff(home.x).max(it.y.abs_diff(home.y)) <= walk);
                let centre = near.min_by_key(flaws).copied().unwrap_or(home);
                sites.push(centre);
                placer.scatter(
                    plan,
                    site,
                    Spot::new(centre, outwards(centre)),
                    &[Owner::NEUTRAL],
                )?;
            }
        }
        Ok(places.iter().map(|&place| Start { tile: homes[place], team: None }).collect())
    }

    /// Two territories, and the shortest way between them as a lane.
    fn face_off(
        &self,
        placer: &mut Placer,
        plan: &Plan,
        bases: [Tile; 2],
        teams: &[u8],
    ) -> Result<Vec<Start>> {
        let mut walks = Distances::new(self.map, &self.is_mainland);
        walks.add(bases[1]);
        let onwards = |&tile: &Tile| {
            tile.ring(1).min_by_key(|&next| walks.at(next)).filter(|_| tile != bases[1])
        };
        let mut way: Vec<Tile> = std::iter::successors(Some(bases[0]), onwards).collect();
        let stride = LANE_STRIDE.max(way.len() / 1000 + 1);
        let points =
            way[..way.len() - 1].iter().step_by(stride).chain(&bases[1..]).copied().collect();
        placer.map.lanes.push(Lane { name: "shortest".into(), points });

        let radius = TERRITORY_RADIUS.min(way.len() as i32 / 3);
        let mut starts = [Vec::new(), Vec::new()];
        for (team, starts) in (0..).zip(&mut starts) {
            let (base, owner) = (way[0], Owner::team(team));
            let territory = Rect::around(base, 2 * radius + 1).clipped(self.map.area());
            placer.map.regions.push(Region { name: owner.to_string(), area: territory, owner });
            let (gates, camps) = (vec![way[radius as usize]], vec![way[way.len() * 9 / 20]]);
            let seats = teams.iter().filter(|&&own| own == team).count();
            *starts = Side { territory, base, gates, camps }
                .settle(placer, plan, seats, &[owner])?
                .concat();
            way.reverse();
        }
        Ok(lanes::seat_by_side(starts, teams))
    }
}
