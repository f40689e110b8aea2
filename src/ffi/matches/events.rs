//! News of the room, the players and the network, and desync reports.

use std::ffi::{c_char, c_void};

use super::InstepMatch;
use super::lifecycle::standing_code;
use crate::error::{ErrorKind, Result};
use crate::ffi::boundary::{Record, out_struct, with, with_mut, write_bytes, write_text};
use crate::ffi::numbers::id;
use crate::ffi::{INSTEP_SEAT_ELIMINATED, INSTEP_SEAT_SURRENDERED, InstepResult};
use crate::ffi::{INSTEP_SEAT_LEFT, INSTEP_SEAT_LENT_TO_AI, INSTEP_SEAT_RETURNED, InstepFlag};
use crate::play::{Departure, DesyncReport, Match, MatchEvent, Pause, SeatEvent};

/// Seats, picks, the recipe or the phase changed: read the room again.
pub const INSTEP_MATCH_EVENT_ROOM_CHANGED: u32 = 1;
/// `member` came into the room. The text is their name.
pub const INSTEP_MATCH_EVENT_JOINED: u32 = 2;
/// `member` is gone for good. The text is their name, and `value` an `INSTEP_LEFT_` constant.
pub const INSTEP_MATCH_EVENT_LEFT: u32 = 3;
/// `member`, who may be this machine, said the text. `value` is 1 if only to the team.
pub const INSTEP_MATCH_EVENT_CHAT: u32 = 4;
/// A request looked fine, but another's got there first. The text is the reason.
pub const INSTEP_MATCH_EVENT_REFUSED: u32 = 5;
/// A game is set, or this machine has rejoined one: build the scene.
pub const INSTEP_MATCH_EVENT_LOADING: u32 = 6;
/// Loading is over and ticks begin.
pub const INSTEP_MATCH_EVENT_BEGAN: u32 = 7;
/// `seat` changed hands or is out; `value` is an `INSTEP_SEAT_` constant.
pub const INSTEP_MATCH_EVENT_SEAT_CHANGED: u32 = 8;
/// `seat` voted to surrender (`value` 1) or took that back.
pub const INSTEP_MATCH_EVENT_SURRENDER_VOTE: u32 = 9;
/// Ticks have stopped for `seat`, which asked or (`value` 1) dropped.
pub const INSTEP_MATCH_EVENT_PAUSED: u32 = 10;
/// Ticks go on.
pub const INSTEP_MATCH_EVENT_RESUMED: u32 = 11;
/// Ticks now come at `value` percent of their usual rate.
pub const INSTEP_MATCH_EVENT_SPEED_CHANGED: u32 = 12;
/// `seat`, a teammate or this machine, marked (`x`, `y`) with the code `value`.
pub const INSTEP_MATCH_EVENT_PING: u32 = 13;
/// `seat`, a teammate, gave the order in the data, which has not run yet. It may be missed, and is
/// only for show.
pub const INSTEP_MATCH_EVENT_ALLY_ORDER: u32 = 14;
/// No host is heard.
pub const INSTEP_MATCH_EVENT_HOST_LOST: u32 = 15;
/// Turns flow again, from `member`.
pub const INSTEP_MATCH_EVENT_HOST_FOUND: u32 = 16;
/// This machine is not gaining on the game, so the AI keeps its seat.
pub const INSTEP_MATCH_EVENT_TOO_SLOW: u32 = 17;
/// Two simulations disagreed. The text says who, when and where; see `instep_match_desync`.
pub const INSTEP_MATCH_EVENT_DESYNC: u32 = 18;
/// The game is over, and the ending in the match's state will not change. `value` is its
/// `INSTEP_ENDING_` constant.
pub const INSTEP_MATCH_EVENT_ENDED: u32 = 19;
/// The ticket has changed, and has been written if the config has a path for it.
pub const INSTEP_MATCH_EVENT_TICKET_CHANGED: u32 = 20;
/// The ticket or the replay could not be written, as the text says. The match goes on.
pub const INSTEP_MATCH_EVENT_WRITE_FAILED: u32 = 21;

/// `member` leads the room from here on. After a lost host it comes at the same tick everywhere.
pub const INSTEP_MATCH_EVENT_LEADER_CHANGED: u32 = 22;

/// They chose to.
pub const INSTEP_LEFT_QUIT: u32 = 1;
/// The leader put them out.
pub const INSTEP_LEFT_KICKED: u32 = 2;
/// They were silent for too long, with no seat to keep.
pub const INSTEP_LEFT_TIMED_OUT: u32 = 3;
/// They broke the protocol or its limits.
pub const INSTEP_LEFT_MISBEHAVED: u32 = 4;
/// They could not be brought back in step.
pub const INSTEP_LEFT_OUT_OF_SYNC: u32 = 5;

/// One piece of news. Its kind says which fields are set.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct InstepMatchEvent {
    /// The struct's sizeof.
    pub size: u32,
    /// An `INSTEP_MATCH_EVENT_` constant; 0 when there are no more.
    pub kind: u32,
    /// The tick that had been reached.
    pub tick: u32,
    /// Who it is about.
    pub member: u32,
    /// Which seat it is about.
    pub seat: u32,
    /// A number whose meaning the kind gives.
    pub value: u32,
    /// A place on the map.
    pub x: i32,
    /// A place on the map.
    pub y: i32,
}
impl Record for InstepMatchEvent {}

/// Two simulations of one game disagreed.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct InstepDesync {
    /// The struct's sizeof.
    pub size: u32,
    /// The member who differs from the witness.
    pub odd_member: u32,
    /// A member to compare with.
    pub witness_member: u32,
    /// A majority sides with the witness. If not, blame cannot be told.
    pub blamed: InstepFlag,
    /// The odd member is reloaded and the game goes on.
    pub repaired: InstepFlag,
    /// The first tick after which they differed.
    pub tick: u32,
    /// The first unit that differs. Only those two members and the host know it.
    pub unit: u32,
}
impl Record for InstepDesync {}

/// Takes the oldest event that has not been read. The newest 4,096 are kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_match_next_event(
    match_: *mut InstepMatch,
    event: *mut InstepMatchEvent,
) -> InstepResult {
    unsafe {
        with_mut(match_, |held| {
            let event = out_struct(event, "event")?;
            let next = held.next_event();
            held.event_data =
                next.as_ref().map(|(_, next)| data_of(held, next)).unwrap_or_default();
            event.set(
                next.map(|(tick, next)| InstepMatchEvent { tick, ..translate(&next) })
                    .unwrap_or_default(),
            )
        })
    }
}

/// Copies out the text of the event last taken. Names and chat are people's own text: never treat
/// them as markup.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_match_event_text(
    match_: *const InstepMatch,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> InstepResult {
    unsafe {
        with(match_, |held| {
            write_text(&String::from_utf8_lossy(&held.event_data), buffer, capacity, length)
        })
    }
}

/// Copies out the data of the event last taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_match_event_data(
    match_: *const InstepMatch,
    buffer: *mut c_void,
    capacity: usize,
    length: *mut usize,
) -> InstepResult {
    unsafe { with(match_, |held| write_bytes(&held.event_data, buffer, capacity, length)) }
}

/// Reads the latest desync.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_match_desync(
    match_: *const InstepMatch,
    desync: *mut InstepDesync,
) -> InstepResult {
    unsafe {
        with(match_, |held| {
            let report = latest_desync(held)?;
            out_struct(desync, "desync")?.set(InstepDesync {
                size: 0,
                odd_member: id(report.odd),
                witness_member: id(report.witness),
                blamed: report.blamed.into(),
                repaired: report.repaired.into(),
                tick: report.tick,
                unit: report.unit().map_or(0, |unit| unit.0),
            })
        })
    }
}

/// Copies out a text file to attach to a bug report: the latest desync, what was being played, and
/// both states.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_match_desync_file(
    match_: *const InstepMatch,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> InstepResult {
    unsafe {
        with(match_, |held| write_text(&latest_desync(held)?.to_file(), buffer, capacity, length))
    }
}

fn latest_desync(game: &Match) -> Result<&DesyncReport> {
    game.desync().ok_or_else(|| ErrorKind::WrongState.because("there has been no desync"))
}

pub(crate) fn seat_change_code(change: SeatEvent) -> u32 {
    match change {
        SeatEvent::LentToAi => INSTEP_SEAT_LENT_TO_AI,
        SeatEvent::Returned => INSTEP_SEAT_RETURNED,
        SeatEvent::Left => INSTEP_SEAT_LEFT,
        SeatEvent::Surrendered => INSTEP_SEAT_SURRENDERED,
        SeatEvent::Eliminated => INSTEP_SEAT_ELIMINATED,
    }
}

fn departure_code(why: Departure) -> u32 {
    match why {
        Departure::Quit => INSTEP_LEFT_QUIT,
        Departure::Kicked => INSTEP_LEFT_KICKED,
        Departure::TimedOut => INSTEP_LEFT_TIMED_OUT,
        Departure::Misbehaved => INSTEP_LEFT_MISBEHAVED,
        Departure::OutOfSync => INSTEP_LEFT_OUT_OF_SYNC,
    }
}

fn data_of(game: &Match, event: &MatchEvent) -> Vec<u8> {
    use MatchEvent::*;
    match event {
        Joined { name: text, .. } | Left { name: text, .. } | Chat { text, .. } => {
            text.clone().into()
        }
        Refused(error) | WriteFailed(error) => error.to_string().into(),
        Desync => game.desync().map(DesyncReport::to_string).unwrap_or_default().into(),
        AllyOrder { bytes, .. } => bytes.clone(),
        _ => Vec::new(),
    }
}

fn translate(event: &MatchEvent) -> InstepMatchEvent {
    use MatchEvent::*;
    let plain = |kind, value| InstepMatchEvent { kind, value, ..InstepMatchEvent::default() };
    let by =
        |member: u8, kind, value| InstepMatchEvent { member: id(member), ..plain(kind, value) };
    let at = |seat: u8, kind, value| InstepMatchEvent { seat: id(seat), ..plain(kind, value) };
    match *event {
        RoomChanged => plain(INSTEP_MATCH_EVENT_ROOM_CHANGED, 0),
        Joined { member, .. } => by(member, INSTEP_MATCH_EVENT_JOINED, 0),
        Left { member, why, .. } => by(member, INSTEP_MATCH_EVENT_LEFT, departure_code(why)),
        Chat { member, to_team, .. } => by(member, INSTEP_MATCH_EVENT_CHAT, to_team.into()),
        Refused(_) => plain(INSTEP_MATCH_EVENT_REFUSED, 0),
        Started => plain(INSTEP_MATCH_EVENT_LOADING, 0),
        Began => plain(INSTEP_MATCH_EVENT_BEGAN, 0),
        Seat { seat, change } => {
            at(seat, INSTEP_MATCH_EVENT_SEAT_CHANGED, seat_change_code(change))
        }
        SurrenderVote { seat, yes } => at(seat, INSTEP_MATCH_EVENT_SURRENDER_VOTE, yes.into()),
        Paused(Pause::Asked { seat }) => at(seat, INSTEP_MATCH_EVENT_PAUSED, 0),
        Paused(Pause::Absent { seat }) => at(seat, INSTEP_MATCH_EVENT_PAUSED, 1),
        Resumed => plain(INSTEP_MATCH_EVENT_RESUMED, 0),
        Speed { percent } => plain(INSTEP_MATCH_EVENT_SPEED_CHANGED, percent.into()),
        Ping { seat, ping } => InstepMatchEvent {
            x: ping.at.x.to_bits(),
            y: ping.at.y.to_bits(),
            ..at(seat, INSTEP_MATCH_EVENT_PING, ping.code)
        },
        AllyOrder { seat, .. } => at(seat, INSTEP_MATCH_EVENT_ALLY_ORDER, 0),
        HostLost => plain(INSTEP_MATCH_EVENT_HOST_LOST, 0),
        HostFound { member } => by(member, INSTEP_MATCH_EVENT_HOST_FOUND, 0),
        Leader { member } => by(member, INSTEP_MATCH_EVENT_LEADER_CHANGED, 0),
        TooSlow => plain(INSTEP_MATCH_EVENT_TOO_SLOW, 0),
        Desync => plain(INSTEP_MATCH_EVENT_DESYNC, 0),
        Ended(result) => plain(INSTEP_MATCH_EVENT_ENDED, standing_code(result.standing)),
        TicketChanged => plain(INSTEP_MATCH_EVENT_TICKET_CHANGED, 0),
        WriteFailed(_) => plain(INSTEP_MATCH_EVENT_WRITE_FAILED, 0),
    }
}
