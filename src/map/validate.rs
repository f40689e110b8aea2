//! What every map must satisfy, however it was made.

use std::collections::BTreeSet;

use super::plan::{MAX_RECIPE_BYTES, could_be_recipe};
use super::{Lane, Map, Region, Start, Terrain, Thing, Wave};
use crate::error::{Result, ensure};
use crate::math::Tile;
use crate::owner::{MAX_PLAYERS, Owner};

pub(crate) const MAX_SIDE: i32 = 2048;
pub(crate) const MAX_THINGS: usize = 262_144;
/// Heights are single digits of base 36 in a map file.
pub(crate) const MAX_HEIGHT: u8 = 35;
/// For lanes, for regions, for waves, and for the points of one lane.
pub(crate) const MAX_LIST: usize = 1024;
/// In all the lanes together, so that every map's text stays within the limits of a map file.
const MAX_LANE_POINTS: usize = 65_536;
const MAX_NAME_BYTES: usize = 64;

/// To be called before anything of that size is allocated.
pub(crate) fn check_sides(width: i64, height: i64) -> Result<()> {
    ensure!(width > 0 && height > 0, InvalidMap, "a map of {width} by {height} has no tiles");
    ensure!(
        width.max(height) <= i64::from(MAX_SIDE),
        LimitExceeded,
        "the map is {width} by {height} tiles; the limit is {MAX_SIDE} a side"
    );
    Ok(())
}

fn check_each<T>(
    items: &[T],
    what: &str,
    limit: usize,
    mut check: impl FnMut(&T) -> Result<()>,
) -> Result<()> {
    let count = items.len();
    ensure!(count <= limit, LimitExceeded, "there are {count} {what}s; the limit is {limit}");
    let checked = |(number, item)| check(item).map_err(|e| e.within(format!("{what} {number}")));
    (1usize..).zip(items).try_for_each(checked)
}

fn check_name(name: &str) -> Result<()> {
    let bytes = name.len();
    ensure!(bytes > 0, InvalidMap, "the name is empty");
    ensure!(
        bytes <= MAX_NAME_BYTES,
        LimitExceeded,
        "the name has {bytes} bytes; the limit is {MAX_NAME_BYTES}"
    );
    ensure!(!name.contains(char::is_control), InvalidMap, "{name:?} holds a control character");
    Ok(())
}

fn check_new_name(name: &str, taken: &mut BTreeSet<String>) -> Result<()> {
    check_name(name)?;
    ensure!(taken.insert(name.to_ascii_lowercase()), InvalidMap, "the name {name:?} is taken");
    Ok(())
}

fn check_recipe(recipe: &str) -> Result<()> {
    ensure!(
        could_be_recipe(recipe),
        InvalidMap,
        "the recipe must be codes such as -nt-gm, in at most {MAX_RECIPE_BYTES} bytes"
    );
    Ok(())
}

fn check_owner(owner: Owner) -> Result<()> {
    ensure!(owner.is_valid(), InvalidMap, "owner {} is no seat or team", owner.code());
    Ok(())
}

impl Map {
    pub(crate) fn validate(&self) -> Result<()> {
        check_sides(self.width.into(), self.height.into())?;
        if !self.name.is_empty() {
            check_name(&self.name)?;
        }
        check_recipe(&self.recipe)?;
        self.check_grids()?;
        let (mut starts, mut lanes, mut regions) = Default::default();
        check_each(&self.starts, "start", MAX_PLAYERS, |it| self.check_start(it, &mut starts))?;
        check_each(&self.things, "thing", MAX_THINGS, |it| self.check_thing(it))?;
        check_each(&self.lanes, "lane", MAX_LIST, |it| self.check_lane(it, &mut lanes))?;
        let points: usize = self.lanes.iter().map(|lane| lane.points.len()).sum();
        ensure!(
            points <= MAX_LANE_POINTS,
            LimitExceeded,
            "the lanes have {points} points in all; the limit is {MAX_LANE_POINTS}"
        );
        check_each(&self.regions, "region", MAX_LIST, |it| self.check_region(it, &mut regions))?;
        check_each(&self.waves, "wave", MAX_LIST, |it| self.check_wave(it))
    }

    fn check_grids(&self) -> Result<()> {
        let tiles = (self.width * self.height) as usize;
        for (grid, found) in [("terrain", self.terrain.len()), ("heights", self.heights.len())] {
            ensure!(found == tiles, InvalidMap, "{grid}: {found} tiles for a map of {tiles}");
        }
        let highest = self.highest();
        ensure!(
            highest <= MAX_HEIGHT,
            LimitExceeded,
            "a tile has height {highest}; the limit is {MAX_HEIGHT}"
        );
        Ok(())
    }

    fn check_tile(&self, tile: Tile) -> Result<()> {
        let (Tile { x, y }, Self { width, height, .. }) = (tile, self);
        ensure!(
            self.area().contains(tile),
            InvalidMap,
            "[{x}, {y}] is off the map, which is {width} by {height} and counts from 0"
        );
        Ok(())
    }

    fn check_start(&self, start: &Start, taken: &mut BTreeSet<Tile>) -> Result<()> {
        let Tile { x, y } = start.tile;
        self.check_tile(start.tile)?;
        ensure!(self.terrain_at(start.tile) != Terrain::Wall, InvalidMap, "[{x}, {y}] is a wall");
        ensure!(taken.insert(start.tile), InvalidMap, "another start is on [{x}, {y}]");
        let team = start.team.map_or(0, usize::from);
        ensure!(team < MAX_PLAYERS, InvalidMap, "teams go from 1 to {MAX_PLAYERS}");
        Ok(())
    }

    fn check_thing(&self, thing: &Thing) -> Result<()> {
        check_name(&thing.kind)?;
        check_owner(thing.owner)?;
        self.check_tile(thing.tile)
    }

    fn check_lane(&self, lane: &Lane, names: &mut BTreeSet<String>) -> Result<()> {
        check_new_name(&lane.name, names)?;
        ensure!(lane.points.len() >= 2, InvalidMap, "a lane needs at least two points");
        check_each(&lane.points, "point", MAX_LIST, |&point| self.check_tile(point))
    }

    fn check_region(&self, region: &Region, names: &mut BTreeSet<String>) -> Result<()> {
        check_new_name(&region.name, names)?;
        check_owner(region.owner)?;
        self.check_tile(region.area.min)?;
        ensure!(region.area.width().min(region.area.height()) > 0, InvalidMap, "it has no tiles");
        self.check_tile(region.area.end.offset(-1, -1)).map_err(|e| e.within("its far corner"))
    }

    fn check_wave(&self, wave: &Wave) -> Result<()> {
        check_name(&wave.kind)?;
        check_owner(wave.owner)?;
        let (lane, lanes) = (usize::from(wave.lane) + 1, self.lanes.len());
        ensure!(lane <= lanes, InvalidMap, "it takes lane {lane}, but the map has {lanes}");
        ensure!(
            (1..=MAX_THINGS).contains(&(wave.count as usize)),
            InvalidMap,
            "the count is {}; it must be from 1 to {MAX_THINGS}",
            wave.count
        );
        let end_ms = u64::from(wave.start_ms) + u64::from(wave.count) * u64::from(wave.gap_ms);
        ensure!(
            end_ms <= u64::from(u32::MAX),
            LimitExceeded,
            "it would go on for more than 49 days"
        );
        Ok(())
    }
}
