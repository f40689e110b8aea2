//! Making maps: from a file, from the generator, or from an engine's own grid.

use std::ffi::{c_char, c_void};
use std::sync::Arc;

use super::boundary::{Guarded, Record, borrow, create, free, handle, optional_text};
use super::boundary::{read_rows, read_struct, slice, text};
use super::numbers::{player, unknown};
use super::{InstepLane, InstepRegion, InstepStart, InstepThing, InstepTile, InstepWave};
use super::{InstepResult, InstepRules};
use crate::error::{Result, ensure};
use crate::map::{MAX_LIST, MAX_THINGS, Map, Terrain, check_sides};
use crate::owner::MAX_PLAYERS;

/// Open land, to walk and build on.
pub const INSTEP_TERRAIN_GROUND: u32 = 0;
/// Only air crosses it.
pub const INSTEP_TERRAIN_WALL: u32 = 1;
/// Ships and air cross it.
pub const INSTEP_TERRAIN_WATER: u32 = 2;
/// Everything crosses it, and nothing is built on it.
pub const INSTEP_TERRAIN_SHALLOWS: u32 = 3;
/// Ground that nothing is built on.
pub const INSTEP_TERRAIN_ROAD: u32 = 4;

pub(super) fn read_terrain(code: u32) -> Result<Terrain> {
    Terrain::from_code(code).ok_or_else(|| unknown("terrain", code))
}

pub(super) fn terrain_code(terrain: Terrain) -> u8 {
    terrain as u8
}

/// A checked map, which never changes. Whatever is made from it keeps its own reference, so it can
/// be freed at any time.
pub struct InstepMap(Guarded<Arc<Map>>);
handle!(InstepMap, Arc<Map>, "map");

/// A map that the engine supplies. Only `width` and `height` are required.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct InstepMapDefinition {
    /// `sizeof(InstepMapDefinition)`.
    pub size: u32,
    /// Tiles in a row, up to 2,048.
    pub width: u32,
    /// Rows, up to 2,048.
    pub height: u32,
    /// Zero.
    pub reserved: u32,
    /// A title of up to 64 bytes, or null.
    pub name: *const c_char,
    /// An `INSTEP_TERRAIN_` value for each tile, row by row; null for all ground.
    pub terrain: *const u8,
    /// A level from 0 to 35 for each tile, row by row; null for flat.
    pub heights: *const u8,
    /// Where seats begin. With none, a match places its own starts and resources by its seed.
    pub starts: *const InstepStart,
    /// Up to 8.
    pub start_count: usize,
    /// `sizeof(InstepStart)`.
    pub start_stride: usize,
    /// The units and buildings that are there at tick 0.
    pub things: *const InstepThing,
    /// Up to 262,144.
    pub thing_count: usize,
    /// `sizeof(InstepThing)`.
    pub thing_stride: usize,
    /// The paths that troops and waves march along.
    pub lanes: *const InstepLane,
    /// Up to 1,024.
    pub lane_count: usize,
    /// `sizeof(InstepLane)`.
    pub lane_stride: usize,
    /// The points that `lanes` refer to.
    pub lane_points: *const InstepTile,
    /// How many there are in all.
    pub lane_point_count: usize,
    /// Named areas and territories.
    pub regions: *const InstepRegion,
    /// Up to 1,024.
    pub region_count: usize,
    /// `sizeof(InstepRegion)`.
    pub region_stride: usize,
    /// Units that appear at set times.
    pub waves: *const InstepWave,
    /// Up to 1,024.
    pub wave_count: usize,
    /// `sizeof(InstepWave)`.
    pub wave_stride: usize,
}
impl Record for InstepMapDefinition {
    fn reserved(&self) -> u32 {
        self.reserved
    }
}

/// Reads an array and converts each row. An error says which, counting from 1 as validation does.
unsafe fn read_list<Row: Record, Item>(
    (rows, count, stride): (*const Row, usize, usize),
    limit: usize,
    what: &str,
    convert: impl Fn(Row) -> Result<Item>,
) -> Result<Vec<Item>> {
    let rows = unsafe { read_rows(rows, count, stride, limit, &format!("{what}s"))? };
    let item = |(number, row)| convert(row).map_err(|e| e.within(format!("{what} {number}")));
    (1usize..).zip(rows).map(item).collect()
}

unsafe fn read_map(it: InstepMapDefinition) -> Result<Map> {
    check_sides(it.width.into(), it.height.into())?;
    let mut map = Map::filled(it.width as i32, it.height as i32, Terrain::Ground);
    let tiles = map.terrain.len();
    unsafe {
        map.name = optional_text(it.name, "name")?.unwrap_or_default().to_owned();
        if !it.terrain.is_null() {
            let codes = slice(it.terrain, tiles, "terrain")?.iter();
            map.terrain = codes.map(|&code| read_terrain(code.into())).collect::<Result<_>>()?;
        }
        if !it.heights.is_null() {
            map.heights = slice(it.heights, tiles, "heights")?.to_vec();
        }
        let starts = (it.starts, it.start_count, it.start_stride);
        map.starts = read_list(starts, MAX_PLAYERS, "start", InstepStart::read)?;
        let things = (it.things, it.thing_count, it.thing_stride);
        map.things = read_list(things, MAX_THINGS, "thing", InstepThing::read)?;
        let points = slice(it.lane_points, it.lane_point_count, "lane_points")?;
        let lanes = (it.lanes, it.lane_count, it.lane_stride);
        map.lanes = read_list(lanes, MAX_LIST, "lane", |lane| lane.read(points))?;
        let regions = (it.regions, it.region_count, it.region_stride);
        map.regions = read_list(regions, MAX_LIST, "region", InstepRegion::read)?;
        let waves = (it.waves, it.wave_count, it.wave_stride);
        map.waves = read_list(waves, MAX_LIST, "wave", InstepWave::read)?;
    }
    map.validate()?;
    Ok(map)
}

/// Each seat's team, from the header's numbers.
unsafe fn read_teams(teams: *const u32, seat_count: usize) -> Result<Vec<u8>> {
    ensure!(
        (1..=MAX_PLAYERS).contains(&seat_count),
        InvalidArgument,
        "a map is for 1 to {MAX_PLAYERS} seats, not {seat_count}"
    );
    unsafe { slice(teams, seat_count, "teams")? }.iter().map(|&team| player("team", team)).collect()
}

/// Makes a map from the engine's own grid and lists, which are copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_map_new(
    definition: *const InstepMapDefinition,
    map: *mut *mut InstepMap,
) -> InstepResult {
    unsafe { create(map, || read_map(read_struct(definition, "definition")?).map(Arc::new)) }
}

/// Reads a map file of any version, or a Moving AI `.map`, that is in memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_map_parse(
    bytes: *const c_void,
    length: usize,
    map: *mut *mut InstepMap,
) -> InstepResult {
    unsafe { create(map, || Map::parse(slice(bytes.cast(), length, "bytes")?).map(Arc::new)) }
}

/// Reads the file at `path`, as `instep_map_parse` would.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_map_load(
    path: *const c_char,
    map: *mut *mut InstepMap,
) -> InstepResult {
    unsafe { create(map, || Map::load(text(path, "path")?).map(Arc::new)) }
}

/// Generates the map that a match with this seed and these teams, one for each seat, gets when it
/// is given none. `instep_rules_with_value` can change "map.style" and "map.size" first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_map_generate(
    rules: *const InstepRules,
    seed: u64,
    teams: *const u32,
    seat_count: usize,
    map: *mut *mut InstepMap,
) -> InstepResult {
    unsafe {
        create(map, || {
            Map::for_game(&borrow(rules)?.rules, seed, &read_teams(teams, seat_count)?)
                .map(Arc::new)
        })
    }
}

/// `map` as a match with this seed and these teams would play it: given starts and resources if it
/// has no starts, and otherwise checked to have enough.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_map_furnish(
    map: *const InstepMap,
    rules: *const InstepRules,
    seed: u64,
    teams: *const u32,
    seat_count: usize,
    result: *mut *mut InstepMap,
) -> InstepResult {
    unsafe {
        create(result, || {
            let (plan, teams) = (&borrow(rules)?.rules.map, read_teams(teams, seat_count)?);
            borrow(map)?.furnished(plan, seed, &teams).map(Arc::new)
        })
    }
}

/// Frees a map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_map_free(map: *mut InstepMap) {
    unsafe { free(map) }
}
