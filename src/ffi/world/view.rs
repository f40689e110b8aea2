//! Bulk views: interpolated floats, laid out as an engine takes them.

use super::handle::{outside_rule_step, read, viewer};
use super::{INSTEP_UNIT_BUILDING, InstepUnit, InstepWorld, bare_row, unit_row};
use crate::error::{Result, ensure};
use crate::ffi::boundary::{Record, guard, out, read_rows, read_struct, room_for, write_rows};
use crate::ffi::numbers::{self, id, optional_index, unknown};
use crate::ffi::{INSTEP_ONE, InstepResult};
use crate::owner::Owner;
use crate::rules::{KindId, Stat};
use crate::sim::World;
use crate::sim::draw::{Axes, Matrix, Stage};
use crate::sim::figures::{Batch, Figure, Grouping, Selection, Subject};

/// The units and buildings in sight.
pub const INSTEP_SUBJECT_UNITS: u32 = 0;
/// The projectiles in sight. A row's id, kind and owner are those of the unit that fired, and its
/// progress is that of the flight.
pub const INSTEP_SUBJECT_PROJECTILES: u32 = 1;
/// Other sides' buildings that are now under fog, as they were last seen.
pub const INSTEP_SUBJECT_LAST_SEEN: u32 = 2;

/// 4 floats: x, y, z, and the facing in radians from the map's +x towards its +y.
pub const INSTEP_LAYOUT_POINT: u32 = 0;
/// 8 floats, as `MultiMesh.buffer` takes them with `TRANSFORM_2D`.
pub const INSTEP_LAYOUT_GODOT_2D: u32 = 1;
/// 12 floats, as `MultiMesh.buffer` takes them with `TRANSFORM_3D`: a 3x4 matrix, row by row.
pub const INSTEP_LAYOUT_GODOT_3D: u32 = 2;
/// 16 floats: a 4x4 matrix, column by column, like Unity's `Matrix4x4` and OpenGL's.
pub const INSTEP_LAYOUT_UNITY: u32 = 3;

/// The map's own x and y, with height on z; a model faces +x. For Godot 2D and Unreal.
pub const INSTEP_AXES_MAP: u32 = 1;
/// x, height, y; a model faces -z.
pub const INSTEP_AXES_GODOT_3D: u32 = 2;
/// x, height, -y; a model faces +z.
pub const INSTEP_AXES_UNITY_3D: u32 = 3;
/// x, -y, -height; a sprite faces +x.
pub const INSTEP_AXES_UNITY_2D: u32 = 4;

/// Rows come in id order.
pub const INSTEP_GROUP_NONE: u32 = 0;
/// The rows of each kind are together.
pub const INSTEP_GROUP_KIND: u32 = 1;
/// The rows of each kind are together and, within it, those of each owner.
pub const INSTEP_GROUP_KIND_AND_OWNER: u32 = 2;

/// Everything is at height 0.
pub const INSTEP_VIEW_FLAT: u32 = 1;
/// Matrices hold no rotation, for sprites that pick a frame by their facing.
pub const INSTEP_VIEW_UNROTATED: u32 = 2;
/// Matrices scale a model that is 1 wide to the width of its unit.
pub const INSTEP_VIEW_FIT: u32 = 4;
/// Each transform ends with 4 floats for a shader: action, progress, share of health left, kind.
pub const INSTEP_VIEW_CUSTOM_DATA: u32 = 8;

/// A row that gives one owner's colour.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct InstepColour {
    /// A seat, a team or neutral.
    pub owner: u32,
    /// Red, green, blue and alpha.
    pub rgba: [f32; 4],
}
impl Record for InstepColour {}

/// What to draw, and in whose terms. The `instep_view_` calls give their rows in one order for one
/// view and one tick.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct InstepView {
    /// The struct's sizeof.
    pub size: u32,
    /// Whose eyes to use; 0 sees everything.
    pub team: u32,
    /// If there are any, each transform is followed by its patron's colour, else its owner's, else
    /// white. That comes before any custom data.
    pub colours: *const InstepColour,
    /// How many rows `colours` has.
    pub colour_count: u32,
    /// The sizeof of one row of `colours`.
    pub colour_stride: u32,
    /// An `INSTEP_SUBJECT_` constant.
    pub subject: u32,
    /// The only kind to show; 0 shows all.
    pub kind: u32,
    /// An `INSTEP_GROUP_` constant.
    pub group: u32,
    /// An `INSTEP_LAYOUT_` constant.
    pub layout: u32,
    /// An `INSTEP_AXES_` constant; 0 means the usual ones for the layout.
    pub axes: u32,
    /// A sum of `INSTEP_VIEW_` bits.
    pub flags: u32,
    /// The side of a tile in your units; 0 means 1.
    pub tile_size: f32,
    /// The height of one level of ground, in tiles; 0 means 0.5.
    pub level_height: f32,
    /// How far above the ground things fly, in tiles; 0 means 2.
    pub air_height: f32,
    /// Where the corner of the map's first tile is, in your axes and units.
    pub origin: [f32; 3],
}
impl Record for InstepView {}

/// A run of a view's rows that one draw call can take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct InstepBatch {
    /// Their kind; 0 unless grouped by it.
    pub kind: u32,
    /// Their owner; 0 unless grouped by it.
    pub owner: u32,
    /// The first row, counted from 0.
    pub first: u32,
    /// How many rows.
    pub count: u32,
}
impl Record for InstepBatch {}

/// A bit with no meaning is refused, so that a later release can give it one.
pub(super) unsafe fn read_view(view: *const InstepView) -> Result<InstepView> {
    const KNOWN: u32 =
        INSTEP_VIEW_FLAT | INSTEP_VIEW_UNROTATED | INSTEP_VIEW_FIT | INSTEP_VIEW_CUSTOM_DATA;
    let view = unsafe { read_struct(view, "view")? };
    match view.flags & !KNOWN {
        0 => Ok(view),
        other => Err(unknown("view flag", other)),
    }
}

pub(super) fn finite(vector: [f32; 3], name: &str) -> Result<[f32; 3]> {
    let is_finite = vector.iter().all(|part| part.is_finite());
    ensure!(is_finite, InvalidArgument, "`{name}` cannot be {vector:?}");
    Ok(vector)
}

fn read_selection(world: &World, view: &InstepView) -> Result<Selection> {
    outside_rule_step(world)?;
    if view.kind as usize > world.rules().kinds.len() {
        return Err(unknown("kind", view.kind));
    }
    Ok(Selection {
        viewer: viewer(world, view.team)?,
        kind: optional_index("kind", view.kind)?.map(KindId),
        subject: match view.subject {
            INSTEP_SUBJECT_UNITS => Subject::Units,
            INSTEP_SUBJECT_PROJECTILES => Subject::Projectiles,
            INSTEP_SUBJECT_LAST_SEEN => Subject::LastSeen,
            other => return Err(unknown("subject", other)),
        },
        grouping: match view.group {
            INSTEP_GROUP_NONE => Grouping::None,
            INSTEP_GROUP_KIND => Grouping::Kind,
            INSTEP_GROUP_KIND_AND_OWNER => Grouping::KindAndOwner,
            other => return Err(unknown("group", other)),
        },
    })
}

/// How many floats the layout has, and its usual axes.
fn read_layout(layout: u32) -> Result<(usize, u32)> {
    match layout {
        INSTEP_LAYOUT_POINT => Ok((4, INSTEP_AXES_MAP)),
        INSTEP_LAYOUT_GODOT_2D => Ok((8, INSTEP_AXES_MAP)),
        INSTEP_LAYOUT_GODOT_3D => Ok((12, INSTEP_AXES_GODOT_3D)),
        INSTEP_LAYOUT_UNITY => Ok((16, INSTEP_AXES_UNITY_3D)),
        other => Err(unknown("layout", other)),
    }
}

fn row_floats(view: &InstepView) -> Result<usize> {
    let has_custom_data = view.flags & INSTEP_VIEW_CUSTOM_DATA != 0;
    let extras = usize::from(view.colour_count > 0) + usize::from(has_custom_data);
    Ok(read_layout(view.layout)?.0 + 4 * extras)
}

pub(super) fn read_stage(view: &InstepView) -> Result<Stage> {
    let scale = |given: f32, default, name| {
        ensure!(given.is_finite() && given >= 0.0, InvalidArgument, "`{name}` cannot be {given}");
        Ok(if given == 0.0 { default } else { given })
    };
    let (_, usual_axes) = read_layout(view.layout)?;
    Ok(Stage {
        axes: match if view.axes == 0 { usual_axes } else { view.axes } {
            INSTEP_AXES_MAP => Axes::Map,
            INSTEP_AXES_GODOT_3D => Axes::Godot3d,
            INSTEP_AXES_UNITY_3D => Axes::Unity3d,
            INSTEP_AXES_UNITY_2D => Axes::Unity2d,
            other => return Err(unknown("set of axes", other)),
        },
        origin: finite(view.origin, "origin")?,
        tile_size: scale(view.tile_size, 1.0, "tile_size")?,
        level_height: scale(view.level_height, 0.5, "level_height")?,
        air_height: scale(view.air_height, 2.0, "air_height")?,
        is_flat: view.flags & INSTEP_VIEW_FLAT != 0,
        rotates: view.flags & INSTEP_VIEW_UNROTATED == 0,
        fits: view.flags & INSTEP_VIEW_FIT != 0,
    })
}

/// By `Owner::index`.
type Palette = [Option<[f32; 4]>; Owner::COUNT];

unsafe fn read_palette(view: &InstepView) -> Result<Option<Palette>> {
    let (count, stride) = (view.colour_count as usize, view.colour_stride as usize);
    let mut palette = Palette::default();
    for colour in unsafe { read_rows(view.colours, count, stride, Owner::COUNT, "colours")? } {
        palette[numbers::owner(colour.owner)?.index()] = Some(colour.rgba);
    }
    Ok((count > 0).then_some(palette))
}

fn figure_row(world: &World, figure: &Figure) -> InstepUnit {
    match figure {
        Figure::Unit(unit) => unit_row(world, *unit),
        Figure::Shot(shot) => {
            let (flown, path) = (shot.flown_at(world.tick_count()), shot.to - shot.from);
            InstepUnit {
                facing: path.angle().0.into(),
                progress: flown.to_bits(),
                target: shot.target.0,
                ..bare_row(shot.source, shot.source_kind, shot.owner, shot.from + path * flown)
            }
        }
        Figure::Memory(memory) => InstepUnit {
            radius: world.rules().kind(memory.kind).radius.to_bits(),
            flags: INSTEP_UNIT_BUILDING,
            health: memory.health,
            max_health: world.rules().kind(memory.kind).stats[Stat::MaxHealth].max(memory.health),
            ..bare_row(memory.id, memory.kind, memory.owner, memory.position)
        },
    }
}

fn custom_data(row: InstepUnit) -> [f32; 4] {
    let health = row.health as f32 / row.max_health.max(1) as f32;
    [row.action as f32, row.progress as f32 / INSTEP_ONE as f32, health, row.kind as f32]
}

/// Hands the matrix to `put` four floats at a time.
#[inline(always)]
fn lay_out(layout: u32, matrix: Matrix, facing: f32, put: &mut impl FnMut([f32; 4])) {
    let [x, y, z] = matrix;
    match layout {
        INSTEP_LAYOUT_POINT => put([x[3], y[3], z[3], facing]),
        INSTEP_LAYOUT_GODOT_2D => {
            put([x[0], x[1], 0.0, x[3]]);
            put([y[0], y[1], 0.0, y[3]]);
        }
        INSTEP_LAYOUT_GODOT_3D => {
            put(x);
            put(y);
            put(z);
        }
        _ => {
            for column in 0..4 {
                put([x[column], y[column], z[column], if column == 3 { 1.0 } else { 0.0 }]);
            }
        }
    }
}

/// Fills a transform for each row of the view; `capacity` and `length` count floats. `fraction`
/// runs from 0, the tick before the last, to 1, the last. Not during the rule step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_view_transforms(
    world: *const InstepWorld,
    view: *const InstepView,
    fraction: f32,
    buffer: *mut f32,
    capacity: usize,
    length: *mut usize,
) -> InstepResult {
    let fill = |world: &World| {
        ensure!(!fraction.is_nan(), InvalidArgument, "`fraction` is not a number");
        let view = unsafe { read_view(view)? };
        let (stage, palette) = (read_stage(&view)?, unsafe { read_palette(&view)? });
        let has_custom_data = view.flags & INSTEP_VIEW_CUSTOM_DATA != 0;
        let (figures, floats) = (world.figures(read_selection(world, &view)?), row_floats(&view)?);
        let (needed, fraction) = (figures.count() * floats, fraction.clamp(0.0, 1.0));
        let Some(buffer) = (unsafe { room_for(needed, buffer, capacity, length)? }) else {
            return Ok(());
        };
        figures.visit(
            #[inline(always)]
            |row, figure| {
                let mut next = row * floats;
                let mut put = |four: [f32; 4]| {
                    assert!(next + 4 <= needed, "the rows were counted");
                    unsafe { buffer.add(next).cast::<[f32; 4]>().write_unaligned(four) };
                    next += 4;
                };
                let (matrix, facing) = stage.place(world, &figure, fraction);
                lay_out(view.layout, matrix, facing, &mut put);
                if let Some(palette) = &palette {
                    let colour =
                        palette[figure.patron().index()].or(palette[figure.owner().index()]);
                    put(colour.unwrap_or([1.0; 4]));
                }
                if has_custom_data {
                    put(custom_data(figure_row(world, &figure)));
                }
            },
        );
        Ok(())
    };
    unsafe { read(world, fill) }
}

/// How many floats `instep_view_transforms` fills for each row, colour and custom data included.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_view_row_floats(
    view: *const InstepView,
    count: *mut usize,
) -> InstepResult {
    guard(|| unsafe { out(count, "count")?.set(row_floats(&read_view(view)?)?) })
}

/// Copies out what each transform of the view shows, row for row. Not during the rule step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_view_units(
    world: *const InstepWorld,
    view: *const InstepView,
    buffer: *mut InstepUnit,
    capacity: usize,
    stride: usize,
    length: *mut usize,
) -> InstepResult {
    unsafe {
        read(world, |world| {
            let figures = world.figures(read_selection(world, &read_view(view)?)?);
            let mut rows = vec![InstepUnit::default(); figures.count()];
            figures.visit(|row, figure| rows[row] = figure_row(world, &figure));
            write_rows(rows.into_iter(), buffer, capacity, stride, length).map(drop)
        })
    }
}

/// Copies out where each group of the view's rows starts. Not during the rule step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_view_batches(
    world: *const InstepWorld,
    view: *const InstepView,
    buffer: *mut InstepBatch,
    capacity: usize,
    stride: usize,
    length: *mut usize,
) -> InstepResult {
    unsafe {
        read(world, |world| {
            let figures = world.figures(read_selection(world, &read_view(view)?)?);
            let row = |batch: Batch| InstepBatch {
                kind: batch.kind.map_or(0, |kind| id(kind.0)),
                owner: batch.owner.code().into(),
                first: batch.first as u32,
                count: batch.count as u32,
            };
            let batches: Vec<_> = figures.batches().map(row).collect();
            write_rows(batches.into_iter(), buffer, capacity, stride, length).map(drop)
        })
    }
}
