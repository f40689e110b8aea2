//! Numbers that only a modified peer could send.

use super::party::Party;
use crate::session::Settings;
use crate::session::limits::MAX_SEATS;
use crate::session::log::{Log, Splice};
use crate::session::message::{Hello, ToHost};

#[test]
fn a_guest_that_claims_to_have_run_for_ever_stops_nobody() {
    let mut party = Party::playing(3, Settings::default());
    let guest = &party.peers[1].session;
    let hello = Hello {
        sync: guest.hellos + 1,
        build: guest.build.clone(),
        application: guest.application.clone(),
        branch: guest.shared.log.roster.branch,
        promised: guest.promised,
        position: guest.shared.log.position(),
        first_pending: guest.outbox.first(),
        ran: Some(u32::MAX),
        is_ready: true,
    };
    party.peers[1].trusts_nothing = true;
    party.forge(1, 0, ToHost::Hello(hello.into()).into());
    party.run_without_stall(&[0, 2], 500);
}

#[test]
fn a_log_does_not_restart_with_more_seats_than_a_match_has() {
    let mut roster =
        Party::playing(2, Settings::default()).peers[0].session.shared.log.roster.clone();
    let mut log = Log::new(roster.clone());
    for (seats, is_sound) in [(MAX_SEATS, true), (MAX_SEATS + 1, false)] {
        roster.seats.resize(seats, roster.seats[0].clone());
        let splice = Splice::Restart { roster: roster.clone().into(), diverged: false };
        assert_eq!(log.splice(splice).is_ok(), is_sound);
    }
}
