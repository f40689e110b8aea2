//! What a match on Steam does about its lobby.

use super::{Match, Status};
use crate::error::{ErrorKind, Result};
use crate::transport::Poster;

impl Match {
    /// Invites a Steam friend to the room. With none named, Steam's overlay asks for some.
    #[doc(hidden)]
    pub fn invite_friend(&self, friend: Option<u64>) -> Result<()> {
        let elsewhere = || ErrorKind::WrongState.because("this match is not on Steam");
        self.link.lobby.as_ref().ok_or_else(elsewhere)?.invite_friend(friend)
    }

    pub(super) fn tend_lobby(&self) {
        let Some(lobby) = &self.link.lobby else { return };
        if self.status() == Status::Closed {
            lobby.leave();
        } else if let Some(invite) = self.room().and_then(|_| self.link.session().invite()) {
            let poster = self.listing().map(|listing| Poster {
                game_id: &self.config.game_id,
                listing: listing.to_bytes(),
                is_open: !listing.started && listing.people < listing.seats,
            });
            lobby.describe(invite.room, poster);
        }
    }
}
