//! The limits of any room, in one that a server hosts.

use super::{Limits, Peer, Scene};
use crate::error::ErrorKind;
use crate::memory_cap::capped;
use crate::session::{Config, MAX_ORDER_BYTES, Session, Settings, Transport};
use crate::transport::Udp;
use crate::turn::{Entry, Role};

#[test]
fn a_room_takes_8_players_and_4_or_up_to_64_spectators_with_the_longest_names() {
    capped(128, || {
        let crowded = Settings { max_spectators: 64, ..Settings::default() };
        for (settings, spectators) in [(Settings::default(), 4), (crowded, 64)] {
            let mut scene =
                Scene::new(&[Limits { connections_per_address: 100, ..Limits::default() }]);
            let config = |role| Config { role, name: "n".repeat(64), ..Config::default() };
            let servers = scene.invites();
            let udp = Udp::for_servers(&servers, None).unwrap();
            let founder =
                Session::found(config(Role::Player), settings, 1, &servers, udp.identity());
            scene.admit(Peer::new(founder.unwrap(), udp)).unwrap();
            let invite = scene.peers[0].session.invite().unwrap();
            for (role, places, refusal) in [
                (Role::Player, 7, "the room is full"),
                (Role::Spectator, spectators, "the room has no place for another spectator"),
            ] {
                (0..places).for_each(|_| _ = scene.join(&invite, config(role)).unwrap());
                assert_eq!(scene.join(&invite, config(role)), Err(refusal.to_owned()));
            }
            assert!(scene.peers.iter().all(Peer::is_live));
        }
    });
}

#[test]
fn eight_whole_bursts_of_the_largest_orders_pass_and_are_not_taken_for_a_flood() {
    capped(128, || {
        let mut scene = Scene::new(&[Limits::default()]);
        scene.start_match(8);
        for peer in &mut scene.peers {
            let mut order = |size| peer.session.order(vec![7; size]).map_err(|error| error.kind());
            let refused = Err(ErrorKind::LimitExceeded);
            assert_eq!(order(MAX_ORDER_BYTES + 1), refused);
            assert_eq!([MAX_ORDER_BYTES, MAX_ORDER_BYTES, 1].map(order), [Ok(()), Ok(()), refused]);
        }
        scene.run_for(6);
        for peer in &scene.peers {
            let turns = (1..).map_while(|number| peer.session.turn(number));
            let size = |entry| if let Entry::Order { bytes, .. } = entry { bytes.len() } else { 0 };
            let received: usize = turns.flat_map(|turn| turn.entries).map(size).sum();
            assert_eq!((peer.is_live(), received), (true, 16 * MAX_ORDER_BYTES));
        }
        assert_eq!(scene.servers[0].stats().cut_off, 0);
    });
}

/// The server passes it on as it is.
#[test]
fn a_snapshot_may_unpack_to_more_than_a_server_would_hold() {
    capped(384, || {
        let mut scene = Scene::new(&[Limits { room_bytes: 1 << 20, ..Limits::default() }]);
        let invite = scene.start_match(1);
        scene.peers[0].state = vec![0; 64 << 20];
        let watcher = scene.join(&invite, Config { role: Role::Spectator, ..Config::default() });
        assert_eq!(scene.peers[watcher.unwrap()].state.len(), 64 << 20);
        assert_eq!(scene.servers[0].stats().rooms, 1);
    });
}
