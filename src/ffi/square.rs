//! A dedicated server's town square.

use std::ffi::{c_char, c_void};
use std::path::PathBuf;

use super::InstepResult;
use super::boundary::{Guarded, Record, create, free, handle, optional_text, out_struct};
use super::boundary::{
    copy_bytes, read_struct, text, with, with_mut, write_bytes, write_rows, write_text,
};
use crate::server::{SquareEvent, SquarePlayer, Visitor, VisitorConfig};
use crate::session::MAX_PROFILE_BYTES;

/// The visitor is knocking: at first, and after the server has gone silent.
pub const INSTEP_SQUARE_PHASE_CONNECTING: u32 = 1;
/// The visitor is in the square.
pub const INSTEP_SQUARE_PHASE_PRESENT: u32 = 2;

/// This machine is in the square, perhaps again. Earlier ids mean nothing.
pub const INSTEP_SQUARE_EVENT_ENTERED: u32 = 1;
/// The server is silent or has shut down, and nobody is in view. The visitor keeps knocking.
pub const INSTEP_SQUARE_EVENT_LOST: u32 = 2;
/// `player` came into view.
pub const INSTEP_SQUARE_EVENT_APPEARED: u32 = 3;
/// `player` left the view or the square.
pub const INSTEP_SQUARE_EVENT_VANISHED: u32 = 4;
/// `player`, who may be this machine, said the text.
pub const INSTEP_SQUARE_EVENT_CHAT: u32 = 5;

/// One player's visit to a server's town square.
pub struct InstepSquare(Guarded<Visiting>);
handle!(InstepSquare, Visiting, "square");

pub(crate) struct Visiting {
    visitor: Visitor,
    event_text: String,
}

/// Who enters which square.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct InstepSquareConfig {
    /// The struct's sizeof.
    pub size: u32,
    /// Zero.
    pub reserved: u32,
    /// The server's invite.
    pub server: *const c_char,
    /// A key file that is this player's lasting identity, made if it is absent. With null the
    /// player is a stranger each time.
    pub identity_path: *const c_char,
    /// The game's name for itself, up to 64 bytes. Only players of the same game meet.
    pub game_id: *const c_char,
    /// The person's name, up to 64 bytes.
    pub name: *const c_char,
    /// The game's own blob for this person, up to 4 KiB. It is sent to each other player once.
    pub profile: *const c_void,
    /// Its length.
    pub profile_length: usize,
}
impl Record for InstepSquareConfig {
    fn reserved(&self) -> u32 {
        self.reserved
    }
}

/// How a visit stands.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct InstepSquareState {
    /// The struct's sizeof.
    pub size: u32,
    /// An `INSTEP_SQUARE_PHASE_` constant.
    pub phase: u32,
    /// This machine's id; 0 while connecting.
    pub player: u32,
    /// The square's width in tiles; 0 while connecting.
    pub width: u32,
    /// Its height.
    pub height: u32,
    /// The time to the server and back.
    pub ping_ms: u32,
}
impl Record for InstepSquareState {}

/// A player in view.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct InstepSquarePlayer {
    /// Theirs for as long as they stay in the square.
    pub id: u32,
    /// In tiles, at the moment of the last update.
    pub x: f32,
    /// In tiles, at the moment of the last update.
    pub y: f32,
    /// In tiles a second.
    pub velocity_x: f32,
    /// In tiles a second.
    pub velocity_y: f32,
}
impl Record for InstepSquarePlayer {}

/// One piece of news from the square.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct InstepSquareEvent {
    /// The struct's sizeof.
    pub size: u32,
    /// An `INSTEP_SQUARE_EVENT_` constant; 0 when there are no more.
    pub kind: u32,
    /// Who it is about.
    pub player: u32,
}
impl Record for InstepSquareEvent {}

/// Starts to enter a server's square, and returns at once. It has no thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_square_enter(
    config: *const InstepSquareConfig,
    square: *mut *mut InstepSquare,
) -> InstepResult {
    unsafe {
        create(square, || {
            let config = read_struct(config, "config")?;
            let server = text(config.server, "server")?.parse()?;
            let config = VisitorConfig {
                identity_path: optional_text(config.identity_path, "identity_path")?
                    .map(PathBuf::from),
                game_id: optional_text(config.game_id, "game_id")?.unwrap_or_default().into(),
                name: optional_text(config.name, "name")?.unwrap_or_default().into(),
                profile: copy_bytes(
                    config.profile,
                    config.profile_length,
                    MAX_PROFILE_BYTES,
                    "profile",
                )?,
            };
            Ok(Visiting { visitor: Visitor::enter(&server, config)?, event_text: String::new() })
        })
    }
}

/// Leaves the square. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_square_free(square: *mut InstepSquare) {
    unsafe { free(square) }
}

/// Trades packets and moves the players on; call it each frame. It fails for good if the server
/// refuses this visitor, or if the same identity enters from somewhere else.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_square_update(square: *mut InstepSquare) -> InstepResult {
    unsafe { with_mut(square, |held| held.visitor.update()) }
}

/// Reads how the visit stands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_square_state(
    square: *const InstepSquare,
    state: *mut InstepSquareState,
) -> InstepResult {
    unsafe {
        with(square, |Visiting { visitor, .. }| {
            let [width, height] = visitor.size().map(u32::from);
            out_struct(state, "state")?.set(InstepSquareState {
                size: 0,
                phase: visitor
                    .me()
                    .map_or(INSTEP_SQUARE_PHASE_CONNECTING, |_| INSTEP_SQUARE_PHASE_PRESENT),
                player: visitor.me().map_or(0, u32::from),
                width,
                height,
                ping_ms: visitor.round_trip().as_millis() as u32,
            })
        })
    }
}

/// Walks this way until told otherwise. A length of 1 or more is four tiles a second, and 0 stands.
/// It may be called each frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_square_walk(
    square: *mut InstepSquare,
    x: f32,
    y: f32,
) -> InstepResult {
    unsafe { with_mut(square, |held| held.visitor.walk([x, y])) }
}

/// Says up to 512 bytes to the players in view: a line a second, in bursts of five.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_square_say(
    square: *mut InstepSquare,
    line: *const c_char,
) -> InstepResult {
    unsafe { with_mut(square, |held| held.visitor.say(text(line, "line")?)) }
}

/// Lists the players in view, this machine's among them, in order of id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_square_players(
    square: *const InstepSquare,
    buffer: *mut InstepSquarePlayer,
    capacity: usize,
    stride: usize,
    length: *mut usize,
) -> InstepResult {
    let row = |SquarePlayer { id, place: [x, y], velocity: [velocity_x, velocity_y] }| {
        InstepSquarePlayer { id: id.into(), x, y, velocity_x, velocity_y }
    };
    unsafe {
        with(square, |held| {
            write_rows(held.visitor.players().map(row), buffer, capacity, stride, length).map(drop)
        })
    }
}

/// Copies out the name of a player who has been seen. It is their own text: never treat it as markup.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_square_player_name(
    square: *const InstepSquare,
    player: u32,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> InstepResult {
    unsafe { with(square, |held| write_text(held.visitor.name(player)?, buffer, capacity, length)) }
}

/// Copies out a player's public key as text. It is the same on every visit and every server, and
/// nobody else can enter with it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_square_player_identity(
    square: *const InstepSquare,
    player: u32,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> InstepResult {
    unsafe {
        with(square, |held| write_text(&held.visitor.identity(player)?, buffer, capacity, length))
    }
}

/// Copies out a player's profile.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_square_player_profile(
    square: *const InstepSquare,
    player: u32,
    buffer: *mut c_void,
    capacity: usize,
    length: *mut usize,
) -> InstepResult {
    unsafe {
        with(square, |held| write_bytes(held.visitor.profile(player)?, buffer, capacity, length))
    }
}

/// Takes the oldest event that has not been read. The newest 4,096 are kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_square_next_event(
    square: *mut InstepSquare,
    event: *mut InstepSquareEvent,
) -> InstepResult {
    unsafe {
        with_mut(square, |held| {
            let event = out_struct(event, "event")?;
            held.event_text.clear();
            let (kind, player) = match held.visitor.next_event() {
                None => (0, 0),
                Some(SquareEvent::Entered) => (INSTEP_SQUARE_EVENT_ENTERED, 0),
                Some(SquareEvent::Lost) => (INSTEP_SQUARE_EVENT_LOST, 0),
                Some(SquareEvent::Appeared(id)) => (INSTEP_SQUARE_EVENT_APPEARED, id),
                Some(SquareEvent::Vanished(id)) => (INSTEP_SQUARE_EVENT_VANISHED, id),
                Some(SquareEvent::Chat(id, line)) => {
                    held.event_text = line;
                    (INSTEP_SQUARE_EVENT_CHAT, id)
                }
            };
            event.set(InstepSquareEvent { size: 0, kind, player: player.into() })
        })
    }
}

/// Copies out the text of the event last taken. It is a player's own: never treat it as markup.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_square_event_text(
    square: *const InstepSquare,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> InstepResult {
    unsafe { with(square, |held| write_text(&held.event_text, buffer, capacity, length)) }
}
