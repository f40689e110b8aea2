//! A game's own rules.

use std::ffi::c_void;

use super::handle::{change, read};
use super::{InstepEvent, InstepOrder, InstepWorld, event_row, living, read_order, read_stat};
use crate::error::{ErrorKind, Result, ensure};
use crate::ffi::boundary::{Record, out, slice, write_bytes, write_rows, write_slice};
use crate::ffi::map::read_terrain;
use crate::ffi::numbers::{self, id, index, optional_player, player, point};
use crate::ffi::{InstepFlag, InstepResult};
use crate::math::{Angle, Tile};
use crate::rules::{EffectId, KindId, Modifier, ResourceId};
use crate::sim::{Command, Order, RuleStep, UNIT_SLOTS, UnitId, World};

/// How many numbers of your own each unit can hold.
pub const INSTEP_MAX_SLOTS: u32 = 8;

const _: () = assert!(INSTEP_MAX_SLOTS as usize == UNIT_SLOTS);

/// A row about one `INSTEP_ORDER_CUSTOM` that ran in the last tick. Instep has checked that the
/// seat may command the units; the rest came from a player, so check it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct InstepCustomOrder {
    /// Who gave it.
    pub seat: u32,
    /// The order's `id`.
    pub id: u32,
    /// In fixed-point tiles.
    pub x: i32,
    /// In fixed-point tiles.
    pub y: i32,
    /// The order's `target`, which may be dead.
    pub target: u32,
    /// The order's `queued`.
    pub queued: InstepFlag,
    /// The lowest id among its units, or 0.
    pub first_unit: u32,
    /// See `instep_rule_step_order_units`.
    pub unit_count: u32,
    /// See `instep_rule_step_order_data`.
    pub data_length: u32,
}
impl Record for InstepCustomOrder {}

/// Runs the body of a call that is refused outside the rule step.
unsafe fn in_step(
    world: *mut InstepWorld,
    body: impl FnOnce(&mut RuleStep) -> Result<()>,
) -> InstepResult {
    unsafe { change(world, |world| body(&mut world.rule_step()?)) }
}

/// A custom order's row, units and data.
type Parts<'a> = (InstepCustomOrder, &'a [UnitId], &'a [u8]);

fn custom_orders(world: &mut World) -> Result<Vec<Parts<'_>>> {
    fn parts((seat, order): &(u8, Order)) -> Option<Parts<'_>> {
        let Command::Custom(code, at, target, data) = &order.command else { return None };
        let row = InstepCustomOrder {
            seat: id(*seat),
            id: *code,
            x: at.x.to_bits(),
            y: at.y.to_bits(),
            target: target.0,
            queued: order.queued.into(),
            first_unit: order.units.first().map_or(0, |unit| unit.0),
            unit_count: order.units.len() as u32,
            data_length: data.len() as u32,
        };
        Some((row, &order.units, data))
    }
    world.rule_step()?;
    Ok(world.custom_orders().iter().filter_map(parts).collect())
}

fn custom_order(world: &mut World, index: usize) -> Result<(&[UnitId], &[u8])> {
    let found = custom_orders(world)?.get(index).map(|&(_, units, data)| (units, data));
    found.ok_or_else(|| {
        ErrorKind::InvalidArgument
            .because(format!("this tick has no custom order at index {index}"))
    })
}

/// Ends the rule step. Under rules with `rule_step = true`, one is open at the start and after each
/// tick. Every `instep_rule_step_` call is refused outside it, takes effect at once, and must be
/// made alike on every machine.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_rule_step_end(world: *mut InstepWorld) -> InstepResult {
    unsafe { change(world, World::end_rule_step) }
}

/// Copies out all that this tick and this step have raised so far, whoever saw it. They still wait
/// for `instep_world_take_events`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_rule_step_events(
    world: *mut InstepWorld,
    buffer: *mut InstepEvent,
    capacity: usize,
    stride: usize,
    length: *mut usize,
) -> InstepResult {
    unsafe {
        change(world, |world| {
            world.rule_step()?;
            let rows = world.tick_events().iter().map(event_row);
            write_rows(rows, buffer, capacity, stride, length).map(drop)
        })
    }
}

/// Copies out this tick's custom orders.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_rule_step_orders(
    world: *mut InstepWorld,
    buffer: *mut InstepCustomOrder,
    capacity: usize,
    stride: usize,
    length: *mut usize,
) -> InstepResult {
    unsafe {
        change(world, |world| {
            let rows = custom_orders(world)?.into_iter().map(|(row, _, _)| row);
            write_rows(rows, buffer, capacity, stride, length).map(drop)
        })
    }
}

/// Copies out the units of the custom order in row `index`, counted from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_rule_step_order_units(
    world: *mut InstepWorld,
    index: usize,
    buffer: *mut u32,
    capacity: usize,
    length: *mut usize,
) -> InstepResult {
    unsafe {
        change(world, |world| {
            write_slice(custom_order(world, index)?.0, buffer.cast::<UnitId>(), capacity, length)
        })
    }
}

/// Copies out the bytes of the custom order in row `index`, counted from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_rule_step_order_data(
    world: *mut InstepWorld,
    index: usize,
    buffer: *mut c_void,
    capacity: usize,
    length: *mut usize,
) -> InstepResult {
    unsafe {
        change(world, |world| write_bytes(custom_order(world, index)?.1, buffer, capacity, length))
    }
}

/// Rolls the world's dice for a number from 0 up to, but not including, `bound`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_rule_step_roll(
    world: *mut InstepWorld,
    bound: u32,
    roll: *mut u32,
) -> InstepResult {
    unsafe {
        in_step(world, |step| {
            ensure!(bound > 0, InvalidArgument, "there is no number below a `bound` of 0");
            out(roll, "roll")?.set(step.dice().below(bound))
        })
    }
}

/// Adds a finished unit or building. One that moves goes to the nearest open ground.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_rule_step_spawn(
    world: *mut InstepWorld,
    kind: u32,
    owner: u32,
    x: i32,
    y: i32,
    facing: u32,
    unit: *mut u32,
) -> InstepResult {
    unsafe {
        in_step(world, |step| {
            let (kind, owner) = (KindId(index("kind", kind)?), numbers::owner(owner)?);
            out(unit, "unit")?.set(step.spawn(kind, owner, point(x, y), Angle(facing as u16))?.0)
        })
    }
}

/// Takes a unit out of the world without a death.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_rule_step_remove(
    world: *mut InstepWorld,
    unit: u32,
) -> InstepResult {
    unsafe { in_step(world, |step| step.remove(UnitId(unit))) }
}

/// Takes exactly `amount` health, from friend or foe. `attacker`, unless 0 or dead, gets the kill.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_rule_step_damage(
    world: *mut InstepWorld,
    unit: u32,
    amount: i32,
    attacker: u32,
) -> InstepResult {
    unsafe { in_step(world, |step| step.damage(UnitId(unit), amount, UnitId(attacker))) }
}

/// Gives health, up to the unit's most. `healer` may be 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_rule_step_heal(
    world: *mut InstepWorld,
    unit: u32,
    amount: i32,
    healer: u32,
) -> InstepResult {
    unsafe { in_step(world, |step| step.heal(UnitId(unit), amount, UnitId(healer))) }
}

/// Puts a unit that moves on the open ground nearest to a point.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_rule_step_place(
    world: *mut InstepWorld,
    unit: u32,
    x: i32,
    y: i32,
) -> InstepResult {
    unsafe { in_step(world, |step| step.place(UnitId(unit), point(x, y))) }
}

/// Gives an order to units of any owner. They pay from their owners' banks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_rule_step_submit(
    world: *mut InstepWorld,
    order: *const InstepOrder,
) -> InstepResult {
    unsafe { in_step(world, |step| step.order(&read_order(order)?)) }
}

/// Changes an `INSTEP_STAT_` number for `ticks`, or for good if that is 0. All additions apply
/// first, then the sum of all percentages.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_rule_step_modify(
    world: *mut InstepWorld,
    unit: u32,
    stat: u32,
    add: i32,
    percent: i32,
    ticks: u32,
) -> InstepResult {
    unsafe {
        in_step(world, |step| {
            let modifier = Modifier { stat: read_stat(stat)?, add, percent };
            step.modify(UnitId(unit), modifier, (ticks > 0).then_some(ticks))
        })
    }
}

/// Puts one of the rules' effects on a unit. `source` may be 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_rule_step_apply_effect(
    world: *mut InstepWorld,
    unit: u32,
    effect: u32,
    source: u32,
) -> InstepResult {
    unsafe {
        in_step(world, |step| {
            step.apply_effect(UnitId(unit), EffectId(index("effect", effect)?), UnitId(source))
        })
    }
}

/// Makes a unit another kind, of the same footprint and domain. It keeps its id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_rule_step_change_kind(
    world: *mut InstepWorld,
    unit: u32,
    kind: u32,
) -> InstepResult {
    unsafe { in_step(world, |step| step.change_kind(UnitId(unit), KindId(index("kind", kind)?))) }
}

/// Hands a unit to a seat, a team or neutral.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_rule_step_change_owner(
    world: *mut InstepWorld,
    unit: u32,
    owner: u32,
) -> InstepResult {
    unsafe { in_step(world, |step| step.change_owner(UnitId(unit), numbers::owner(owner)?)) }
}

/// Sets the tile in a column and row to an `INSTEP_TERRAIN_` value. Units that can no longer stand
/// there step aside.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_rule_step_change_tile(
    world: *mut InstepWorld,
    column: i32,
    row: i32,
    terrain: u32,
) -> InstepResult {
    unsafe {
        in_step(world, |step| step.change_tile(Tile::new(column, row), read_terrain(terrain)?))
    }
}

/// Adds to a seat's bank. A negative amount takes away, down to nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_rule_step_grant(
    world: *mut InstepWorld,
    seat: u32,
    resource: u32,
    amount: i32,
) -> InstepResult {
    unsafe {
        in_step(world, |step| {
            step.grant(player("seat", seat)?, ResourceId(index("resource", resource)?), amount)
        })
    }
}

/// Raises `INSTEP_EVENT_CUSTOM`: about `unit`, for those who see it, or if that is 0 at `x`, `y`
/// for everybody.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_rule_step_raise(
    world: *mut InstepWorld,
    detail: u32,
    amount: i32,
    unit: u32,
    x: i32,
    y: i32,
) -> InstepResult {
    unsafe {
        in_step(world, |step| {
            step.raise(detail, amount, UnitId(unit), point(x, y));
            Ok(())
        })
    }
}

/// Ends the match with a winning team, or as a draw if `winner` is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_rule_step_end_match(
    world: *mut InstepWorld,
    winner: u32,
) -> InstepResult {
    unsafe { in_step(world, |step| step.end_match(optional_player("team", winner)?)) }
}

/// Keeps a number of your own with a unit, in a slot from 0 to `INSTEP_MAX_SLOTS - 1`. It is
/// hashed and saved with the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_rule_step_set_slot(
    world: *mut InstepWorld,
    unit: u32,
    slot: u32,
    value: i32,
) -> InstepResult {
    unsafe { in_step(world, |step| step.set_game_slot(UnitId(unit), slot as usize, value)) }
}

/// Replaces your blob, of up to 16 MiB. It is hashed and saved with the world, so it must hold no
/// padding or pointers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_rule_step_set_blob(
    world: *mut InstepWorld,
    bytes: *const c_void,
    length: usize,
) -> InstepResult {
    unsafe { in_step(world, |step| step.set_game_blob(slice(bytes.cast(), length, "bytes")?)) }
}

/// Reads one of a living unit's slots, at any time. It is 0 until the rule step sets it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_world_unit_slot(
    world: *const InstepWorld,
    unit: u32,
    slot: u32,
    value: *mut i32,
) -> InstepResult {
    unsafe {
        read(world, |world| {
            let slots = world.game_slots(living(world, unit)?.id());
            let found = slots.get(slot as usize).ok_or_else(|| numbers::unknown("slot", slot))?;
            out(value, "value")?.set(*found)
        })
    }
}

/// Copies out the rule step's blob, at any time. It is empty until the rule step sets it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_world_blob(
    world: *const InstepWorld,
    buffer: *mut c_void,
    capacity: usize,
    length: *mut usize,
) -> InstepResult {
    unsafe { read(world, |world| write_bytes(world.game_blob(), buffer, capacity, length)) }
}
