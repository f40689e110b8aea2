//! Losing the host, and choosing the next.

use super::party::{Party, cut};
use crate::error::ErrorKind;
use crate::session::roster::{FIRST_EPOCH, Holder};
use crate::session::{Event, HostLoss, Settings, Status};
use crate::turn::{SeatEvent, Standing};

fn waiting() -> Settings {
    Settings { host_loss: HostLoss::Wait, ..Settings::default() }
}

fn head(party: &Party, at: usize) -> u32 {
    party.peers[at].session.shared.log.head()
}

/// Kills the host, and returns who it was once the rest tick again.
#[track_caller]
fn outlive_host(party: &mut Party, most_ms: u32) -> usize {
    let host = party.host().unwrap();
    let ticks = party.peers[host].ledger().ticks;
    party.kill(host);
    party.run_until(most_ms, |party| party.all(|peer| peer.ledger().ticks > ticks + 3));
    host
}

#[test]
fn play_outlives_six_hosts_in_turn_and_their_tickets_still_work() {
    let mut party = Party::playing(8, Settings::default());
    party.watch();
    let mut lost = Vec::new();
    for _ in 0..6 {
        party.run(1_000);
        lost.push(outlive_host(&mut party, 2_200));
    }
    lost.into_iter().for_each(|at| _ = party.restart(at));
    assert_eq!(party.finish().standing, Standing::Confirmed);
    assert_eq!(party.present().count(), 9);
}

#[test]
fn a_turn_that_reached_one_guest_is_run_by_all_even_if_the_successor_dies_in_its_election() {
    for successor_lives_ms in (0..200).step_by(10).chain([3_000]) {
        let mut party = Party::playing(6, Settings::default());
        party.run(500);
        (1..5).for_each(|guest| party.set_link(0, guest, Some(cut())));
        party.peers[0].order(b"heard by one", false).unwrap();
        party.run(200);
        party.kill(0);
        party.run(100);
        let (last, order) = (head(&party, 5), party.peers[5].ledger().last_orders[0]);
        let turn = party.peers[5].session.turn(last);
        assert!(head(&party, 1) < last && party.peers[1].ledger().last_orders[0] != order);
        party.run_until(3_000, |party| party.peers[1].session.promised > FIRST_EPOCH);
        party.run(successor_lives_ms);
        party.kill(1);
        party.run_until(5_000, |party| party.host().is_some() && party.is_playing());
        party.run(200);
        let is_kept = party.all(|peer| peer.session.turn(last) == turn);
        assert!(is_kept, "after {successor_lives_ms} ms");
        assert_eq!(party.peers[2].ledger().last_orders[0], order);
        party.set_links_of(0, None);
        party.restart(0);
        party.restart(1);
        assert_eq!(party.finish().standing, Standing::Confirmed);
    }
}

#[test]
fn an_isolated_host_stops_after_2_seconds_and_reloads_on_its_return() {
    let mut party = Party::playing(4, Settings::default());
    party.set_links_of(0, Some(cut()));
    let before = head(&party, 0);
    party.run(6_000);
    assert!((38..=42).contains(&(head(&party, 0) - before)));
    assert_eq!((party.peers[0].session.status(), party.host()), (Status::Interrupted, Some(1)));
    party.set_links_of(0, None);
    party.finish();
    assert_eq!(party.peers[0].loads, 1);
    assert_eq!(party.peers[0].replay().ledger, *party.peers[0].ledger());
    assert!(!party.peers[0].has_seen(|event| matches!(event, Event::Rewound)));
}

#[test]
fn with_four_of_eight_lost_at_once_the_hosts_half_plays_on_and_the_other_cannot() {
    let mut party = Party::playing(8, Settings::default());
    let links = || (0..4).flat_map(|near| (4..8).flat_map(move |far| [(near, far), (far, near)]));
    party.run(500);
    links().for_each(|(from, to)| party.set_link(from, to, Some(cut())));
    party.run_without_stall(&[0, 1, 2, 3], 20_000);
    assert!(party.peers[4..].iter().all(|peer| peer.session.status() == Status::Interrupted));
    links().for_each(|(from, to)| party.set_link(from, to, None));
    assert_eq!(party.finish().standing, Standing::Confirmed);
}

#[test]
fn guests_who_still_hear_the_host_do_not_vote_against_it() {
    let mut party = Party::playing(5, Settings::default());
    [1, 2].into_iter().for_each(|guest| party.set_link(0, guest, Some(cut())));
    party.run_without_stall(&[0, 3, 4], 10_000);
    assert!(party.all(|peer| peer.session.promised == FIRST_EPOCH));
}

#[test]
fn the_successor_is_one_that_everybody_can_reach() {
    let mut party = Party::playing(6, Settings::default());
    for (one, other) in [(1, 2), (2, 1), (3, 4), (4, 3)] {
        party.set_link(one, other, Some(cut()));
    }
    party.run(10_000);
    outlive_host(&mut party, 2_200);
    assert_eq!(party.host(), Some(5));
}

#[test]
fn a_spectator_finds_a_successor_that_is_behind_nat() {
    let mut party = Party::playing(3, Settings::default());
    let spectator = party.watch();
    (1..=spectator).for_each(|at| party.network.put_behind_nat(at as u64));
    party.run(3_000);
    outlive_host(&mut party, 2_500);
}

#[test]
fn a_host_that_quits_hands_over_at_once_down_to_the_last_player() {
    let mut party = Party::playing(4, Settings::default());
    for _ in 0..3 {
        let host = party.host().unwrap();
        party.peers[host].session.leave();
        party.run_until(1_000, |party| !party.peers[host].is_present() && party.host().is_some());
        party.run(1_000);
        assert_eq!(party.peers[host].error(), None);
    }
    assert_eq!(party.finish().standing, Standing::Claimed);
}

#[test]
fn under_the_policy_wait_all_pause_for_the_host_and_no_order_is_lost() {
    let mut party = Party::playing(4, waiting());
    party.run(1_000);
    party.kill(0);
    party.run(1_000);
    let ticks = party.peers[1].ledger().ticks;
    party.run(60_000);
    let guest = &party.peers[1];
    assert_eq!((guest.ledger().ticks, guest.session.countdown().unwrap().as_secs()), (ticks, 90));
    assert!(guest.session.pending_orders().count() > 50);
    party.restart(0);
    party.run_until(2_000, Party::is_playing);
    assert_eq!((party.host(), party.finish().standing), (Some(0), Standing::Confirmed));
}

#[test]
fn an_awaited_host_and_a_guest_who_both_return_at_new_addresses_find_each_other() {
    let mut party = Party::playing(3, waiting());
    party.run(1_000);
    let _old_addresses_stay_taken = [0, 1].map(|at| party.restart(at));
    party.run_until(5_000, |party| party.host() == Some(0) && party.is_playing());
    assert_eq!(party.finish().standing, Standing::Confirmed);
}

#[test]
fn a_host_that_never_returns_forfeits_a_duel_or_under_the_policy_wait_its_teams_match() {
    for (players, settings) in [(2, Settings::default()), (4, waiting())] {
        let mut party = Party::playing(players, settings);
        party.kill(0);
        let waited = party.run_until(155_000, |party| party.all(|peer| peer.ending().is_some()));
        assert!(waited > 150_000, "{waited}");
        let ledger = party.peers[1].ledger();
        let forfeits = |seat| ledger.tick_of(seat as u8, SeatEvent::Surrendered).is_some();
        assert!((0..players).all(|seat| forfeits(seat) == (seat < players / 2)));
    }
}

#[test]
fn a_cooperative_match_goes_on_without_a_host_that_never_returns() {
    let mut party = Party::gathered(3, waiting());
    party.start_on_teams(Default::default(), |_| 0);
    party.run(2_000);
    outlive_host(&mut party, 155_000);
    assert_eq!(party.finish().standing, Standing::Confirmed);
    assert!(party.peers[1].ledger().tick_of(0, SeatEvent::LentToAi).is_some());
}

#[test]
fn with_no_majority_those_present_carry_on_after_the_countdown_and_claim_their_result() {
    let mut party = Party::playing(6, Settings::default());
    party.run(1_000);
    (0..4).for_each(|at| party.kill(at));
    let waited = party.run_until(155_000, |party| party.host().is_some());
    assert!(waited > 150_000, "{waited}");
    party.run(3_000);
    let seats = &party.peers[4].session.shared.log.roster.seats;
    assert_eq!(seats.iter().filter(|seat| seat.holder == Holder::Lent).count(), 4);
    assert_eq!(party.finish().standing, Standing::Claimed);
}

#[test]
fn without_direct_links_no_guest_learns_an_address_and_none_can_succeed_the_host() {
    let mut party = Party::playing(3, Settings { direct_links: false, ..Settings::default() });
    party.run(3_000);
    let ticket = party.peers[1].ticket.as_ref().unwrap();
    assert!(ticket.peers.iter().map(|peer| peer.key).eq([party.peers[0].key()]));
    assert!(party.peers[1].session.shared.log.roster.members.iter().all(|it| it.address.is_none()));
    party.kill(0);
    party.run(10_000);
    assert_eq!(party.host(), None);
    party.restart(0);
    assert_eq!(party.finish().standing, Standing::Confirmed);
}

#[test]
fn a_ticket_is_renewed_as_peers_come_and_any_of_them_points_to_the_host() {
    let mut party = Party::playing(4, Settings::default());
    assert_eq!(party.peers[1].ticket.as_ref().unwrap().peers.len(), 3);
    party.kill(1);
    let only = party.peers[3].key();
    party.peers[1].ticket.as_mut().unwrap().peers.retain(|peer| peer.key == only);
    party.restart(1);
    party.finish();
}

#[test]
fn a_guest_whose_host_vanishes_from_the_room_is_told_so() {
    let mut party = Party::gathered(2, Settings::default());
    party.kill(0);
    party.run_until(30_000, |party| party.peers[1].error().is_some());
    let error = party.peers[1].error().unwrap();
    assert!(error.kind() == ErrorKind::Network && error.to_string().contains("host was lost"));
}
