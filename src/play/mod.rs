//! The one place that joins session, room, world, recorder and autoplay.

mod actions;
mod autoplay;
mod config;
mod desync;
mod events;
mod feed;
mod files;
mod frame;
mod lineup;
mod link;
mod listing;
mod lobby;
mod open;
mod playback;
mod save;
mod stage;
mod steps;
mod table;
mod tape;
#[cfg(test)]
mod tests;
mod ticket;
mod turns;
mod view;

use std::collections::VecDeque;
use std::time::Instant;

pub use config::{Game, MatchConfig, OwnGame, RoomConfig};
pub use desync::DesyncReport;
pub use events::{GameResult, MatchEvent, Ping};
pub(crate) use lineup::control_of;
pub use link::{Network, SimulatedNetwork};
pub use playback::{Handover, Playback, PlaybackConfig, Replay, ReplayHeader};
pub use save::{Save, SaveHeader};
pub use steps::GameStep;
pub use ticket::read_ticket;
pub use view::SeatState;
pub(crate) use {open::MAX_SECTIONS, table::MAX_MATCH_DATA_BYTES};

pub use crate::rules::FactionMode;
pub use crate::session::{HostLoss, Invite, OnDesync, PeerInfo, Settings, Status, Ticket, Traffic};
pub use crate::transport::{Conditions, Mailbox};
pub use crate::turn::{Departure, Input, MemberId, Pause, Role, SeatEvent, Standing};
#[doc(hidden)]
pub use {
    crate::transport::{Search, Steam, SteamRunBy},
    listing::Listing,
    playback::RecordedWorld,
};

use crate::error::Error;
use crate::room::Request;
use crate::session::Unread;

/// One machine's part in a room and the games played in it, offline or online.
///
/// Call [`update`](Self::update) once a frame, then [`next_step`](Self::next_step) until it gives
/// nothing if the game has a rule step or a simulation of its own, then read events and views.
pub struct Match {
    link: link::Link,
    config: MatchConfig,
    files: files::Files,
    /// What all peers share beside the simulation.
    table: table::Table,
    /// The game being played, or the last one, which stays on show.
    stage: Option<stage::Stage>,
    /// The replays of games that ended before all their turns had come, oldest first.
    earlier_tapes: Vec<tape::Tape>,
    /// What is left of the session's current step.
    tasks: VecDeque<frame::Task>,
    exchange: steps::Exchange,
    /// When this frame's budget runs out, if it has one.
    deadline: Option<Instant>,
    events: Unread<(u32, MatchEvent)>,
    /// This peer's requests that the room has not seen yet.
    asked: VecDeque<Request>,
    start_is_sent: bool,
    desync: Option<DesyncReport>,
    /// Why the session closed, if it was not asked to.
    closed_by: Option<Error>,
    failure: Option<Error>,
}
