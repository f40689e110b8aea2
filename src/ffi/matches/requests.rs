//! Asking things of the room.

use std::ffi::{c_char, c_void};

use super::room::seat_or_own;
use super::{InstepMatch, member_of};
use crate::error::{Result, ensure};
use crate::ffi::boundary::{copy_bytes, slice, text, with_mut};
use crate::ffi::numbers::{optional_index, player};
use crate::ffi::{InstepFlag, InstepResult, read_strength};
use crate::owner::MAX_PLAYERS;
use crate::room::{MAX_SEAT_DATA_BYTES, Request};

/// Moves to an empty seat. Like every request to the room it is refused at once, with the reason,
/// if the room would refuse it; otherwise it takes effect a round trip later.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_room_sit(match_: *mut InstepMatch, seat: u32) -> InstepResult {
    unsafe { with_mut(match_, |held| held.request(Request::Sit(player("seat", seat)?))) }
}

/// Picks a faction, or 0 for the dice, for one's own seat (0) or, as the leader, for an empty one.
/// In a draft it is one's pick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_room_pick_faction(
    match_: *mut InstepMatch,
    seat: u32,
    faction: u32,
) -> InstepResult {
    unsafe {
        with_mut(match_, |held| {
            let seat = seat_or_own(held, seat)?;
            held.request(Request::Faction { seat, faction: optional_index("faction", faction)? })
        })
    }
}

/// Picks a perk, or 0 for the dice, for one's own seat (0) or, as the leader, for an empty one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_room_pick_perk(
    match_: *mut InstepMatch,
    seat: u32,
    perk: u32,
) -> InstepResult {
    unsafe {
        with_mut(match_, |held| {
            let seat = seat_or_own(held, seat)?;
            held.request(Request::Perk { seat, perk: optional_index("perk", perk)? })
        })
    }
}

/// Attaches up to 1,024 of the game's own bytes to one's own seat (0) or, as the leader, to an
/// empty one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_room_set_seat_data(
    match_: *mut InstepMatch,
    seat: u32,
    data: *const c_void,
    length: usize,
) -> InstepResult {
    unsafe {
        with_mut(match_, |held| {
            let seat = seat_or_own(held, seat)?;
            held.request(Request::Data {
                seat,
                data: copy_bytes(data, length, MAX_SEAT_DATA_BYTES, "data")?,
            })
        })
    }
}

/// Says that this person is ready, or takes it back. It is refused while a teammate has the same
/// faction.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_room_set_ready(
    match_: *mut InstepMatch,
    ready: InstepFlag,
) -> InstepResult {
    unsafe { with_mut(match_, |held| held.request(Request::Ready(ready != 0))) }
}

/// Says up to 512 bytes to everyone, at any time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_room_chat(
    match_: *mut InstepMatch,
    line: *const c_char,
) -> InstepResult {
    unsafe { with_mut(match_, |held| held.request(Request::Chat(text(line, "line")?.to_owned()))) }
}

/// The leader says how well the AI plays a seat while it is empty: an `INSTEP_STRENGTH_` constant.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_room_set_ai(
    match_: *mut InstepMatch,
    seat: u32,
    strength: u32,
) -> InstepResult {
    unsafe {
        with_mut(match_, |held| {
            let strength = Some(read_strength(strength)?);
            held.request(Request::Ai { seat: player("seat", seat)?, strength })
        })
    }
}

/// The leader sets how many seats there are, and the team of each. Everyone must say again that
/// they are ready.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_room_set_layout(
    match_: *mut InstepMatch,
    teams: *const u32,
    seat_count: usize,
) -> InstepResult {
    unsafe {
        with_mut(match_, |held| {
            ensure!(
                seat_count <= MAX_PLAYERS,
                LimitExceeded,
                "a room has {MAX_PLAYERS} seats at most"
            );
            let teams = slice(teams, seat_count, "teams")?.iter().map(|&team| player("team", team));
            held.request(Request::Layout(teams.collect::<Result<_>>()?))
        })
    }
}

/// The leader sets the recipe by its code. Everyone must say again that they are ready.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_room_set_recipe(
    match_: *mut InstepMatch,
    code: *const c_char,
) -> InstepResult {
    unsafe {
        with_mut(match_, |held| held.request(Request::Recipe(text(code, "code")?.to_owned())))
    }
}

/// The leader puts a member out. During a game only a spectator can be.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_room_kick(match_: *mut InstepMatch, member: u32) -> InstepResult {
    unsafe { with_mut(match_, |held| held.request(Request::Kick(member_of(member)?))) }
}

/// The leader, after a game: everyone returns with the same picks, ready.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_room_rematch(match_: *mut InstepMatch) -> InstepResult {
    unsafe { with_mut(match_, |held| held.request(Request::Rematch)) }
}

/// The leader, after a game: everyone returns to the lobby, not ready.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_room_reopen(match_: *mut InstepMatch) -> InstepResult {
    unsafe { with_mut(match_, |held| held.request(Request::Reopen)) }
}
