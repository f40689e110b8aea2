//! Instep's pathfinding on its own, for a simulation that lives in the engine.

use super::boundary::{Guarded, Record, borrow, create, free, handle, out, out_struct};
use super::boundary::{read_struct, with, with_mut, write_slice};
use super::map::read_terrain;
use super::numbers::{point, unknown};
use super::{INSTEP_DOMAIN_AIR, INSTEP_DOMAIN_GROUND, INSTEP_DOMAIN_WATER, InstepFlag};
use super::{InstepMap, InstepResult};
use crate::error::{Result, ensure};
use crate::map::{Domain, MAX_SIDE};
use crate::math::{Rect, Tile, Vec2};
use crate::nav::{LegEnd, Mover, Nav};

/// The open tiles of a map and the ways across them. Its answers are the same on every machine
/// and depend only on the terrain, the blocked tiles and the question, so it holds nothing that a
/// game must save: after a load, make a new one and block the same tiles in any order.
pub struct InstepPathfinder(Guarded<Nav>);
handle!(InstepPathfinder, Nav, "pathfinder");

/// A place in fixed-point tiles. This struct never grows, so its arrays have no stride.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct InstepMapPoint {
    /// Along a row.
    pub x: i32,
    /// Down a column.
    pub y: i32,
}

/// Who wants to go from where to where.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct InstepTrip {
    /// `sizeof(InstepTrip)`.
    pub size: u32,
    /// One of `INSTEP_DOMAIN_`; ground by default.
    pub domain: u32,
    /// 1 (the default), 2 or 3, for a unit that needs a gap of 1, 3 or 5 tiles.
    pub clearance: u32,
    /// Where it is.
    pub from: InstepMapPoint,
    /// Where it is going.
    pub to: InstepMapPoint,
    /// For `instep_pathfinder_next_leg`: the side in tiles of a building centred on the tile of
    /// `to`, which counts as reached from any side. By default the goal is that one tile.
    pub footprint: u32,
}
impl Record for InstepTrip {}

/// Walk there, then ask again.
pub const INSTEP_LEG_ONWARD: u32 = 1;
/// That is in the goal, or beside it if it cannot be entered.
pub const INSTEP_LEG_GOAL: u32 = 2;
/// The goal cannot be reached, and that is the nearest tile that can.
pub const INSTEP_LEG_NEAREST: u32 = 3;

/// A straight walk over open tiles.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct InstepLeg {
    /// `sizeof(InstepLeg)`.
    pub size: u32,
    /// One of `INSTEP_LEG_`.
    pub end: u32,
    /// Where it ends.
    pub to: InstepMapPoint,
}
impl Record for InstepLeg {}

impl InstepMapPoint {
    fn of(point: Vec2) -> Self {
        Self { x: point.x.to_bits(), y: point.y.to_bits() }
    }
}

struct Trip {
    mover: Mover,
    from: Vec2,
    to: Vec2,
    goal: Rect,
}

unsafe fn read_trip(trip: *const InstepTrip) -> Result<Trip> {
    let InstepTrip { domain, clearance, from, to, footprint, .. } =
        unsafe { read_struct(trip, "trip")? };
    let domain = match domain {
        0 | INSTEP_DOMAIN_GROUND => Domain::Ground,
        INSTEP_DOMAIN_WATER => Domain::Water,
        INSTEP_DOMAIN_AIR => Domain::Air,
        other => return Err(unknown("domain", other)),
    };
    let most = Mover::MAX_CLEARANCE;
    ensure!(
        clearance <= u32::from(most),
        InvalidArgument,
        "the clearance is {clearance}, above {most}"
    );
    ensure!(
        footprint <= MAX_SIDE as u32,
        InvalidArgument,
        "no map holds a footprint of {footprint}"
    );
    let (from, to) = (point(from.x, from.y), point(to.x, to.y));
    let goal = Rect::around(to.tile(), footprint.max(1) as i32);
    Ok(Trip { mover: Mover { domain, clearance: clearance.max(1) as u8 }, from, to, goal })
}

fn rect_on(nav: &Nav, column: i32, row: i32, width: i32, height: i32) -> Result<Rect> {
    let rect = Rect::new(Tile::new(column, row), width, height);
    ensure!(
        width.min(height) > 0
            && rect.width().min(rect.height()) > 0
            && rect.clipped(nav.area()) == rect,
        InvalidArgument,
        "{width} by {height} tiles at [{column}, {row}] are not all on the map"
    );
    Ok(rect)
}

/// Makes a pathfinder for a map's terrain, with nothing blocked. The first route for each domain
/// and clearance does that one's setup.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_pathfinder_new(
    map: *const InstepMap,
    pathfinder: *mut *mut InstepPathfinder,
) -> InstepResult {
    unsafe { create(pathfinder, || Ok(Nav::new(borrow(map)?))) }
}

/// Frees a pathfinder.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_pathfinder_free(pathfinder: *mut InstepPathfinder) {
    unsafe { free(pathfinder) }
}

/// Blocks or unblocks a rectangle, given its top left tile, to all but air. A tile is one or the
/// other: blocking it twice takes one call to undo.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_pathfinder_set_blocked(
    pathfinder: *mut InstepPathfinder,
    column: i32,
    row: i32,
    width: i32,
    height: i32,
    blocked: InstepFlag,
) -> InstepResult {
    unsafe {
        with_mut(pathfinder, |nav| {
            rect_on(nav, column, row, width, height).map(|rect| nav.set_blocked(rect, blocked != 0))
        })
    }
}

/// Changes a tile to an `INSTEP_TERRAIN_` value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_pathfinder_set_terrain(
    pathfinder: *mut InstepPathfinder,
    column: i32,
    row: i32,
    terrain: u32,
) -> InstepResult {
    unsafe {
        with_mut(pathfinder, |nav| {
            nav.set_terrain(rect_on(nav, column, row, 1, 1)?.min, read_terrain(terrain)?);
            Ok(())
        })
    }
}

/// Whether the trip can be made in a straight line. With `to` equal to `from`, whether the unit may
/// stand there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_pathfinder_is_line_open(
    pathfinder: *const InstepPathfinder,
    trip: *const InstepTrip,
    is_open: *mut InstepFlag,
) -> InstepResult {
    unsafe {
        with(pathfinder, |nav| {
            let Trip { mover, from, to, .. } = read_trip(trip)?;
            out(is_open, "is_open")?.set(nav.is_line_open(mover, from, to).into())
        })
    }
}

/// The next straight walk of a trip. Units with one goal share the search, so this is the call for
/// crowds: keep only the leg, and ask again on reaching its tile or when stuck. A unit on a closed
/// tile is led to the nearest open one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_pathfinder_next_leg(
    pathfinder: *mut InstepPathfinder,
    trip: *const InstepTrip,
    leg: *mut InstepLeg,
) -> InstepResult {
    unsafe {
        with_mut(pathfinder, |nav| {
            let (Trip { mover, from, goal, .. }, leg) = (read_trip(trip)?, out_struct(leg, "leg")?);
            let next = nav.next_leg(mover, from, goal);
            let end = match next.end {
                LegEnd::Onward => INSTEP_LEG_ONWARD,
                LegEnd::Goal => INSTEP_LEG_GOAL,
                LegEnd::Nearest => INSTEP_LEG_NEAREST,
            };
            leg.set(InstepLeg { size: 0, end, to: InstepMapPoint::of(next.to) })
        })
    }
}

/// Copies out the corners of a whole route, both ends included. There are none if an end is on a
/// closed tile or no way joins them. Each call searches afresh, even with a null buffer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_pathfinder_route(
    pathfinder: *mut InstepPathfinder,
    trip: *const InstepTrip,
    buffer: *mut InstepMapPoint,
    capacity: usize,
    length: *mut usize,
) -> InstepResult {
    unsafe {
        with_mut(pathfinder, |nav| {
            let Trip { mover, from, to, .. } = read_trip(trip)?;
            let corners = nav.route(mover, from, to).into_iter().flatten();
            write_slice(
                &corners.map(InstepMapPoint::of).collect::<Vec<_>>(),
                buffer,
                capacity,
                length,
            )
        })
    }
}

/// Whether blocking a rectangle would cut the last way for a trip, as a tower must not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_pathfinder_would_cut(
    pathfinder: *const InstepPathfinder,
    trip: *const InstepTrip,
    column: i32,
    row: i32,
    width: i32,
    height: i32,
    would_cut: *mut InstepFlag,
) -> InstepResult {
    unsafe {
        with(pathfinder, |nav| {
            let Trip { mover, from, to, .. } = read_trip(trip)?;
            let rect = rect_on(nav, column, row, width, height)?;
            out(would_cut, "would_cut")?
                .set(nav.would_cut(mover, rect, from.tile(), to.tile()).into())
        })
    }
}
