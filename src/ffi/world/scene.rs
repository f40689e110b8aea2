//! Single points, between the map and an engine's scene.

use super::handle::{outside_rule_step, read};
use super::view::{finite, read_stage, read_view};
use super::{InstepView, InstepWorld};
use crate::error::Result;
use crate::ffi::boundary::{guard, out, slice};
use crate::ffi::numbers::point;
use crate::ffi::{InstepFlag, InstepResult};

unsafe fn read_vector(floats: *const f32, name: &str) -> Result<[f32; 3]> {
    unsafe { slice(floats, 3, name) }.map(|floats| [floats[0], floats[1], floats[2]])
}

/// Writes the 3 floats that place a point of the ground, such as an event's, in your scene. Not
/// during the rule step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_view_to_scene(
    world: *const InstepWorld,
    view: *const InstepView,
    x: i32,
    y: i32,
    position: *mut f32,
) -> InstepResult {
    unsafe {
        read(world, |world| {
            outside_rule_step(world)?;
            let stage = read_stage(&read_view(view)?)?;
            out(position.cast(), "position")?.set(stage.ground_point(world.map(), point(x, y)))
        })
    }
}

/// The point of the map, in fixed-point tiles, that lies under the 3 floats of a place in your
/// scene: for turning a click into a pick or an order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_view_to_map(
    view: *const InstepView,
    position: *const f32,
    x: *mut i32,
    y: *mut i32,
) -> InstepResult {
    guard(|| unsafe {
        let stage = read_stage(&read_view(view)?)?;
        let (x, y) = (out(x, "x")?, out(y, "y")?);
        let at = stage.map_point(finite(read_vector(position, "position")?, "position")?);
        x.set(at.x.to_bits()).and(y.set(at.y.to_bits()))
    })
}

/// Where a ray in your scene, given as 3 floats of origin and 3 of direction, first meets the ground
/// of the map, hills and all: for a click in 3D. If it misses, `hit`, `x` and `y` get 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_view_cast_ray(
    world: *const InstepWorld,
    view: *const InstepView,
    origin: *const f32,
    direction: *const f32,
    x: *mut i32,
    y: *mut i32,
    hit: *mut InstepFlag,
) -> InstepResult {
    unsafe {
        read(world, |world| {
            let stage = read_stage(&read_view(view)?)?;
            let (from, along) =
                (read_vector(origin, "origin")?, read_vector(direction, "direction")?);
            let (x, y, hit) = (out(x, "x")?, out(y, "y")?, out(hit, "hit")?);
            let found = stage.cast_ray(world.map(), from, along);
            let at = found.unwrap_or_default();
            x.set(at.x.to_bits()).and(y.set(at.y.to_bits())).and(hit.set(found.is_some().into()))
        })
    }
}
