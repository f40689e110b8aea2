//! What a game reads from a match to draw its interface.

use std::sync::Arc;
use std::time::Duration;

use super::table::Progress;
use super::{DesyncReport, GameResult, Invite, Match, MemberId, Pause};
use super::{PeerInfo, Status, Ticket, Traffic};
use crate::codec::{Decode, Encode};
use crate::error::{ErrorKind, Result};
use crate::room::Room;
use crate::rules::{Rulebook, Rules};
use crate::session::Playhead;
use crate::sim::{Activity, Viewer, World};

/// What has become of a seat since its game started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode)]
#[non_exhaustive]
pub struct SeatState {
    /// Its person dropped or is still loading, and the AI holds it for them.
    pub is_lent: bool,
    /// Its person is gone for good.
    pub has_left: bool,
    /// It surrendered, forfeited or was knocked out.
    pub is_out: bool,
    /// Its person wants to surrender.
    pub votes_to_surrender: bool,
}

impl Match {
    /// How this machine stands with the host.
    pub fn status(&self) -> Status {
        if self.failure.is_some() { Status::Closed } else { self.link.session().status() }
    }

    /// The room, once this machine is in it.
    pub fn room(&self) -> Option<&Room> {
        let charter = self.table.charter.as_ref()?;
        self.files.missing(charter).is_none().then_some(&self.table.room)
    }

    pub(crate) fn entered_room(&self) -> Result<&Room> {
        self.room().ok_or_else(|| {
            ErrorKind::WrongState.because("this machine is not in the room yet; keep updating")
        })
    }

    /// The rules file, from which any recipe can be made, if the room has it.
    pub fn rulebook(&self) -> Option<&Rulebook> {
        self.files.rulebook()
    }

    /// The rules under the room's recipe. A guest may have them from the host.
    pub fn rules(&self) -> Result<Arc<Rules>> {
        self.files.cook(self.table.room.recipe())
    }

    /// The game's own blob for the match.
    pub fn data(&self) -> &[u8] {
        self.table.charter.as_ref().map_or(&[], |charter| &charter.data)
    }

    /// The world of the current game, or of the last one until the next starts.
    pub fn world(&self) -> Option<&World> {
        self.stage.as_ref()?.world.as_ref()
    }

    /// The world, to read its events or run its rule step. Any other change is a desync.
    pub fn world_mut(&mut self) -> Option<&mut World> {
        self.stage.as_mut()?.world.as_mut()
    }

    /// This machine's number in the room.
    pub fn member(&self) -> Option<MemberId> {
        self.link.session().member()
    }

    /// The seat that this machine drives.
    pub fn seat(&self) -> Option<u8> {
        self.table.room.seat_of(self.member()?)
    }

    /// Whether this machine runs the room, and so drives the bots of a game's own simulation.
    pub fn is_leader(&self) -> bool {
        self.member().is_some_and(|member| self.table.room.leader() == Some(member))
    }

    /// What has become of `seat` in the current game.
    pub fn seat_state(&self, seat: u8) -> SeatState {
        self.game().and_then(|game| game.seats.get(usize::from(seat)).copied()).unwrap_or_default()
    }

    /// Whether loading is over and the game has not ended. A game with rules then has its world.
    pub fn is_under_way(&self) -> bool {
        let is_set = self.stage.as_ref().is_some_and(|it| it.rules.is_none() || it.world.is_some());
        is_set && self.game().is_some_and(|game| game.has_begun)
    }

    /// The tick that the current game, or the last one, has reached here.
    pub fn tick_count(&self) -> u32 {
        let last = || self.stage.as_ref().map_or(0, |stage| stage.tick);
        self.game().map_or_else(last, |game| game.tick)
    }

    /// The tick at which an undecided game ends.
    pub fn tick_limit(&self) -> Option<u32> {
        self.table.charter.as_ref()?.tick_limit
    }

    /// How far to draw between the last two ticks, from 0 to 1. It is 1 while nothing ticks.
    pub fn fraction(&self) -> f32 {
        let ticks = self.is_under_way() && self.pause().is_none() && !self.is_over();
        if ticks { self.playhead().fraction } else { 1.0 }
    }

    /// How many of the world's units are attacking.
    #[doc(hidden)]
    pub fn units_fighting(&self) -> usize {
        let units = self.world().into_iter().flat_map(|world| world.units(Viewer::All));
        units.filter(|unit| unit.activity().0 == Activity::Attacking).count()
    }

    /// How many turns this machine has in hand and has not run.
    pub fn turns_behind(&self) -> u32 {
        self.playhead().waiting
    }

    /// Why the game is paused, if it is.
    pub fn pause(&self) -> Option<Pause> {
        self.game()?.pause
    }

    /// The game's speed, in percent.
    pub fn speed_percent(&self) -> u16 {
        self.game().map_or(100, |game| game.speed_percent)
    }

    /// What is left of a pause, or of the wait for an absent duellist or a lost host.
    pub fn countdown(&self) -> Option<Duration> {
        self.link.session().countdown()
    }

    /// How the last game ended, until the next starts.
    pub fn result(&self) -> Option<GameResult> {
        self.table.result
    }

    /// The latest desync.
    pub fn desync(&self) -> Option<&DesyncReport> {
        self.desync.as_ref()
    }

    /// What others join by. It leads to the current host.
    pub fn invite(&self) -> Option<Invite> {
        self.link.invite()
    }

    /// What takes this machine's place back after a crash. It holds a secret key.
    pub fn ticket(&self) -> Option<Ticket> {
        self.link.ticket()
    }

    /// Everyone's ping, loss and lag.
    pub fn peers(&self) -> Vec<PeerInfo> {
        self.link.session().peers()
    }

    /// What this machine has sent and received.
    pub fn traffic(&self) -> Traffic {
        self.link.session().traffic()
    }

    /// This machine's orders that have not run yet, oldest first.
    pub fn pending_orders(&self) -> Vec<Vec<u8>> {
        self.link.session().pending_orders().map(<[u8]>::to_vec).collect()
    }

    pub(super) fn playhead(&self) -> Playhead {
        self.link.session().playhead(self.link.now())
    }

    fn game(&self) -> Option<&Progress> {
        self.table.game.as_ref()
    }
}
