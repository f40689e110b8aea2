//! Seats: who plays them, what they have, and who is allied with whom.

use super::handle::{drive, read};
use super::{InstepWorld, control_codes};
use crate::error::Result;
use crate::ffi::boundary::{Record, out, write_rows, write_slice};
use crate::ffi::numbers::{self, id, player, unknown};
use crate::ffi::{InstepFlag, InstepResult};
use crate::sim::{Presence, Seat, SeatChange, World};

/// The seat's person dropped, and the AI plays until they are back.
pub const INSTEP_SEAT_LENT_TO_AI: u32 = 1;
/// A person has the seat, even one that began as an AI's.
pub const INSTEP_SEAT_RETURNED: u32 = 2;
/// The seat's person is gone for good: a teammate commands its forces, or else the AI.
pub const INSTEP_SEAT_LEFT: u32 = 3;
/// The seat gave up.
pub const INSTEP_SEAT_SURRENDERED: u32 = 4;
/// Only in a match's events: the simulation reported a moment before that the seat is out.
pub const INSTEP_SEAT_ELIMINATED: u32 = 5;

/// The two owners are on one side.
pub const INSTEP_RELATION_ALLIED: u32 = 1;
/// The first owner is a seat that may give orders to the second's units.
pub const INSTEP_RELATION_MAY_COMMAND: u32 = 2;

/// A row that says how one seat stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct InstepSeatState {
    /// Its number.
    pub seat: u32,
    /// Its team.
    pub team: u32,
    /// 0 in a game without factions.
    pub faction: u32,
    /// 0 in a game without perks.
    pub perk: u32,
    /// An `INSTEP_CONTROL_` constant.
    pub control: u32,
    /// An `INSTEP_STRENGTH_` constant, for an AI.
    pub strength: u32,
    /// An `INSTEP_SEAT_` constant if it is lent to the AI or its person has left; else 0.
    pub absence: u32,
    /// 1 once it is knocked out.
    pub is_out: InstepFlag,
    /// Where it began, in fixed-point tiles.
    pub start_x: i32,
    /// Where it began, in fixed-point tiles.
    pub start_y: i32,
    /// Counting what is queued.
    pub supply_used: i32,
    /// What its buildings allow.
    pub supply_limit: i32,
    /// Units that it has killed.
    pub kills: u32,
    /// Units that it has lost.
    pub losses: u32,
}
impl Record for InstepSeatState {}

fn seat_row(world: &World, number: u8, seat: &Seat) -> InstepSeatState {
    let (control, strength) = control_codes(seat.control);
    let (supply_used, supply_limit) = world.supply(number);
    InstepSeatState {
        seat: id(number),
        team: id(seat.team),
        faction: seat.faction.map_or(0, |faction| id(faction.0)),
        perk: seat.perk.map_or(0, |perk| id(perk.0)),
        control,
        strength,
        absence: match seat.presence {
            Presence::Present => 0,
            Presence::Lent => INSTEP_SEAT_LENT_TO_AI,
            Presence::Left => INSTEP_SEAT_LEFT,
        },
        is_out: seat.out_since.is_some().into(),
        start_x: seat.start.x.to_bits(),
        start_y: seat.start.y.to_bits(),
        supply_used,
        supply_limit,
        kills: seat.kills,
        losses: seat.losses,
    }
}

fn find_seat(world: &World, number: u32) -> Result<&Seat> {
    world.seat(player("seat", number)?).ok_or_else(|| unknown("seat", number))
}

/// Copies out a row for each seat, in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_world_seats(
    world: *const InstepWorld,
    buffer: *mut InstepSeatState,
    capacity: usize,
    stride: usize,
    length: *mut usize,
) -> InstepResult {
    unsafe {
        read(world, |world| {
            let seats = (0..u8::MAX).zip(world.seats());
            let rows = seats.map(|(number, seat)| seat_row(world, number, seat));
            write_rows(rows, buffer, capacity, stride, length).map(drop)
        })
    }
}

/// Copies out how much a seat has of each resource; resource `id` is at index `id - 1`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_world_bank(
    world: *const InstepWorld,
    seat: u32,
    buffer: *mut i32,
    capacity: usize,
    length: *mut usize,
) -> InstepResult {
    unsafe {
        read(world, |world| {
            let bank = &find_seat(world, seat)?.bank[..world.rules().resources.len()];
            write_slice(bank, buffer, capacity, length)
        })
    }
}

/// Copies out the level that a seat has of each upgrade; upgrade `id` is at index `id - 1`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_world_upgrade_levels(
    world: *const InstepWorld,
    seat: u32,
    buffer: *mut u32,
    capacity: usize,
    length: *mut usize,
) -> InstepResult {
    unsafe {
        read(world, |world| {
            let seat = find_seat(world, seat)?;
            let levels = world.rules().upgrades().map(|(upgrade, _)| seat.level(upgrade).into());
            write_slice(&levels.collect::<Vec<u32>>(), buffer, capacity, length)
        })
    }
}

/// How one owner stands to another, as a sum of `INSTEP_RELATION_` bits; 0 is hostile.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_world_relation(
    world: *const InstepWorld,
    owner: u32,
    other: u32,
    relation: *mut u32,
) -> InstepResult {
    unsafe {
        read(world, |world| {
            let present = |code| {
                let owner = Some(numbers::owner(code)?).filter(|&owner| world.has_owner(owner));
                owner.ok_or_else(|| unknown("owner", code))
            };
            let (owner, other) = (present(owner)?, present(other)?);
            let commands = owner.as_seat().is_some_and(|seat| world.may_command(seat, other));
            let allied = u32::from(world.allied(owner, other)) * INSTEP_RELATION_ALLIED;
            let commands = u32::from(commands) * INSTEP_RELATION_MAY_COMMAND;
            out(relation, "relation")?.set(allied | commands)
        })
    }
}

/// Makes an `INSTEP_SEAT_` change in the next tick. A match does this for its own world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_world_change_seat(
    world: *mut InstepWorld,
    seat: u32,
    change: u32,
) -> InstepResult {
    unsafe {
        drive(world, |world| {
            find_seat(world, seat)?;
            let change = match change {
                INSTEP_SEAT_LENT_TO_AI => SeatChange::LentToAi,
                INSTEP_SEAT_RETURNED => SeatChange::Returned,
                INSTEP_SEAT_LEFT => SeatChange::Left,
                INSTEP_SEAT_SURRENDERED => SeatChange::Surrendered,
                other => return Err(unknown("seat change", other)),
            };
            world.change_seat(player("seat", seat)?, change);
            Ok(())
        })
    }
}
