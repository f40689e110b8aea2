//! Reading a map back, to draw it or to offer it in a menu.

use std::ffi::c_char;

use super::boundary::{Record, out_struct, with, write_rows, write_slice, write_text};
use super::map::terrain_code;
use super::{InstepLane, InstepRegion, InstepStart, InstepThing, InstepTile, InstepWave};
use super::{InstepMap, InstepResult};

/// A map's size and how many can play on it.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct InstepMapInfo {
    /// `sizeof(InstepMapInfo)`.
    pub size: u32,
    /// Tiles in a row.
    pub width: u32,
    /// Rows.
    pub height: u32,
    /// One seat for each start, or 8 if it has none and so is given as many as a match needs.
    pub seat_cap: u32,
}
impl Record for InstepMapInfo {}

/// Fills `info`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_map_info(
    map: *const InstepMap,
    info: *mut InstepMapInfo,
) -> InstepResult {
    unsafe {
        with(map, |map| {
            let ((width, height), seat_cap) = (map.size(), map.seat_cap() as u32);
            out_struct(info, "info")?.set(InstepMapInfo { size: 0, width, height, seat_cap })
        })
    }
}

/// Copies out the map's title, which may be empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_map_name(
    map: *const InstepMap,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> InstepResult {
    unsafe { with(map, |map| write_text(map.name(), buffer, capacity, length)) }
}

/// Copies out an `INSTEP_TERRAIN_` value for each tile, row by row.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_map_terrain(
    map: *const InstepMap,
    buffer: *mut u8,
    capacity: usize,
    length: *mut usize,
) -> InstepResult {
    unsafe {
        with(map, |map| {
            let codes: Vec<u8> = map.terrain.iter().copied().map(terrain_code).collect();
            write_slice(&codes, buffer, capacity, length)
        })
    }
}

/// Copies out each tile's height in levels, row by row.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_map_heights(
    map: *const InstepMap,
    buffer: *mut u8,
    capacity: usize,
    length: *mut usize,
) -> InstepResult {
    unsafe { with(map, |map| write_slice(&map.heights, buffer, capacity, length)) }
}

/// Copies out the starts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_map_starts(
    map: *const InstepMap,
    buffer: *mut InstepStart,
    capacity: usize,
    stride: usize,
    length: *mut usize,
) -> InstepResult {
    unsafe {
        with(map, |map| {
            write_rows(map.starts.iter().map(InstepStart::of), buffer, capacity, stride, length)
                .map(drop)
        })
    }
}

/// Copies out the things that are placed at tick 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_map_things(
    map: *const InstepMap,
    buffer: *mut InstepThing,
    capacity: usize,
    stride: usize,
    length: *mut usize,
) -> InstepResult {
    unsafe {
        with(map, |map| {
            write_rows(map.things.iter().map(InstepThing::of), buffer, capacity, stride, length)
                .map(drop)
        })
    }
}

/// Copies out the lanes, whose points `instep_map_lane_points` gives.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_map_lanes(
    map: *const InstepMap,
    buffer: *mut InstepLane,
    capacity: usize,
    stride: usize,
    length: *mut usize,
) -> InstepResult {
    unsafe {
        with(map, |map| {
            let mut points = 0;
            let lanes = map.lanes.iter().map(|lane| {
                let row = InstepLane::of(lane, points);
                points += row.point_count;
                row
            });
            write_rows(lanes, buffer, capacity, stride, length).map(drop)
        })
    }
}

/// Copies out the points of all the lanes, one lane after another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_map_lane_points(
    map: *const InstepMap,
    buffer: *mut InstepTile,
    capacity: usize,
    length: *mut usize,
) -> InstepResult {
    unsafe {
        with(map, |map| {
            let points = map.lanes.iter().flat_map(|lane| &lane.points);
            let points: Vec<_> = points.copied().map(InstepTile::of).collect();
            write_slice(&points, buffer, capacity, length)
        })
    }
}

/// Copies out the regions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_map_regions(
    map: *const InstepMap,
    buffer: *mut InstepRegion,
    capacity: usize,
    stride: usize,
    length: *mut usize,
) -> InstepResult {
    unsafe {
        with(map, |map| {
            write_rows(map.regions.iter().map(InstepRegion::of), buffer, capacity, stride, length)
                .map(drop)
        })
    }
}

/// Copies out the waves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_map_waves(
    map: *const InstepMap,
    buffer: *mut InstepWave,
    capacity: usize,
    stride: usize,
    length: *mut usize,
) -> InstepResult {
    unsafe {
        with(map, |map| {
            write_rows(map.waves.iter().map(InstepWave::of), buffer, capacity, stride, length)
                .map(drop)
        })
    }
}

/// Copies out the map as a file of the newest version, for an editor to save.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_map_to_text(
    map: *const InstepMap,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> InstepResult {
    unsafe { with(map, |map| write_text(&map.to_text(), buffer, capacity, length)) }
}

/// Copies out a PNG of the map, the one that `instep map preview` draws.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_map_preview(
    map: *const InstepMap,
    buffer: *mut u8,
    capacity: usize,
    length: *mut usize,
) -> InstepResult {
    unsafe { with(map, |map| write_slice(&map.preview()?, buffer, capacity, length)) }
}
