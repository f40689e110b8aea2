//! Clients that flood, stall or send rubbish, beside a match that must not notice.

use std::net::{Ipv4Addr, UdpSocket};

use super::{Limits, Peer, Scene, Server};
use crate::math::Dice;
use crate::memory_cap::capped;
use crate::server::directory::{DIRECTORY, Query};
use crate::session::{Config, Contact, Incoming, MAX_PACKET, Session, Transport};
use crate::transport::{Udp, unpack};
use crate::turn::{Departure, Entry};

fn query() -> Vec<u8> {
    DIRECTORY.packet(&Query { game_id: String::new(), first: 0 })
}

/// Sends what `packets` gives each round, until the server hangs up. Returns its reason.
#[track_caller]
fn pester(scene: &mut Scene, udp: &mut Udp, mut packets: impl FnMut() -> Vec<Vec<u8>>) -> String {
    let server: Contact = scene.servers[0].invite().host;
    for _ in 0..400 {
        while let Some(incoming) = udp.receive(scene.now) {
            if let Incoming::Refused { error, .. } = incoming {
                return error.to_string();
            }
        }
        for packet in packets() {
            udp.send(scene.now, &server, &packet);
        }
        udp.flush(scene.now);
        scene.step();
    }
    panic!("it was not cut off within 2 s");
}

fn stranger(scene: &Scene, secret: Option<[u8; 32]>) -> Udp {
    Udp::for_servers(&scene.invites(), secret).unwrap()
}

fn departures(peer: &Peer) -> Vec<Departure> {
    let turns = (1..=peer.session.settled()).filter_map(|number| peer.session.turn(number));
    let why = |entry| if let Entry::Left { why, .. } = entry { Some(why) } else { None };
    turns.flat_map(|turn| turn.entries).filter_map(why).collect()
}

#[test]
fn a_stranger_is_cut_off_for_a_flood_or_for_rubbish_and_its_key_is_kept_out_for_a_while() {
    capped(128, || {
        let mut scene = Scene::new(&[Limits::default()]);
        scene.start_match(2);
        let mut flooder = stranger(&scene, Some([7; 32]));
        assert!(
            pester(&mut scene, &mut flooder, || vec![query(); 40]).contains("too many packets")
        );
        assert!(flooder.traffic().packets_received < 300, "its queries were not all answered");
        let mut again = stranger(&scene, Some([7; 32]));
        assert!(pester(&mut scene, &mut again, || vec![query()]).contains("a moment ago"));

        let dice = &mut Dice::new(1, "rubbish");
        for start in [&b""[..], b"\x01", b"INSD\x01\0", b"INSF\x01\0", b"INSF\x01\0\0"] {
            let mut rubbish = || {
                let noise: Vec<_> = (0..dice.below(1_100)).map(|_| dice.word() as u8).collect();
                vec![[start, &noise].concat()]
            };
            let mut udp = stranger(&scene, None);
            assert!(
                pester(&mut scene, &mut udp, &mut rubbish).contains("what no Instep client sends")
            );
        }
        for header in [b"INSD\x09\0", b"INSF\x09\0", b"INSQ\x09\0"] {
            let mut newer = stranger(&scene, None);
            let reason = pester(&mut scene, &mut newer, || vec![header.to_vec()]);
            assert!(reason.contains("version 9, from a newer Instep"), "{reason}");
        }
        assert_eq!(scene.servers[0].stats().connections, 2);
        scene.peers.iter().for_each(Peer::assert_undisturbed);
    });
}

#[test]
fn a_caller_of_another_protocol_is_told_the_servers() {
    let mut scene = Scene::new(&[Limits::default()]);
    let (server, mut udp) = (scene.servers[0].invite().host, stranger(&scene, None));
    let answer = (0..400).find_map(|_| {
        udp.send(scene.now, &server, b"INSW\x09\0a greeting of the future");
        udp.flush(scene.now);
        scene.step();
        udp.receive(scene.now)
    });
    assert!(matches!(answer, Some(Incoming::Packet { bytes, .. }) if bytes == b"INSW\x01\0"));
}

#[test]
fn a_player_who_floods_sends_rubbish_or_stalls_loses_the_seat_and_the_rest_play_on() {
    capped(128, || {
        let mut scene = Scene::new(&[Limits::default()]);
        scene.start_match(6);
        let mut flooder = scene.peers.pop().unwrap().udp;
        let reason = pester(&mut scene, &mut flooder, || vec![vec![0x80; MAX_PACKET]; 40]);
        assert!(reason.contains("too many packets"), "{reason}");

        // Its link's own packet, cut short after the header.
        let mut vandal = scene.peers.pop().unwrap();
        let (server, mut sent) = (scene.servers[0].invite().host, Vec::new());
        while sent.is_empty() {
            scene.step();
            vandal.session.advance(scene.now, |to, packet| {
                sent.extend((*to == server).then(|| packet.to_vec()))
            });
        }
        let reason = pester(&mut scene, &mut vandal.udp, || vec![sent[0][..5].to_vec()]);
        assert!(reason.contains("what no Instep client sends"), "{reason}");

        scene.peers[3].is_frozen = true;
        scene.run_until(10, |scene| scene.servers[0].stats().connections == 3);
        assert_eq!(departures(&scene.peers[0]), [Departure::Misbehaved; 2]);
        assert_eq!(scene.servers[0].stats().cut_off, 2);
        scene.peers[..3].iter().for_each(Peer::assert_undisturbed);
    });
}

#[test]
fn datagrams_of_noise_and_calls_that_are_never_finished_keep_nobody_out() {
    let mut scene = Scene::new(&[Limits::default()]);
    let invite = scene.start_match(2);
    let (plain, dice) =
        (UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).unwrap(), &mut Dice::new(1, "noise"));
    // None of these reads its answer, as when its address is forged.
    let mut callers = Vec::new();
    for round in 0..200 {
        for start in [&b""[..], b"\x40", b"\xc0\0\0\0\x01\x08"] {
            let noise: Vec<_> = (0..dice.below(1_400)).map(|_| dice.word() as u8).collect();
            plain.send_to(&[start, &noise].concat(), unpack(invite.host.address)).unwrap();
        }
        if round % 2 == 0 {
            let mut caller = stranger(&scene, None);
            caller.send(scene.now, &invite.host, &query());
            caller.flush(scene.now);
            callers.push(caller);
        }
        scene.step();
    }
    let began = scene.now;
    scene.found_on(&scene.invites(), Config::default()).unwrap();
    assert!(scene.now - began < 10 * Server::TICK);
    scene.peers[..2].iter().for_each(Peer::assert_undisturbed);
}

#[test]
fn a_crowd_that_calls_at_once_gets_in_at_the_limit_of_handshakes_a_tick() {
    let mut scene = Scene::new(&[Limits { handshakes_a_tick: 3, ..Limits::default() }]);
    let server = scene.servers[0].invite().host;
    let mut crowd: Vec<_> = (0..30).map(|_| stranger(&scene, None)).collect();
    crowd.iter_mut().for_each(|udp| udp.send(scene.now, &server, &query()));
    for tick in 1..=10 {
        while scene.now + Server::ROUND < tick * Server::TICK {
            for udp in &mut crowd {
                while udp.receive(scene.now).is_some() {}
                udp.flush(scene.now);
            }
            scene.step();
        }
        assert_eq!(scene.servers[0].stats().connections, 3 * tick as usize);
    }
}

#[test]
fn one_who_guesses_at_a_password_or_keeps_applying_is_cut_off() {
    let mut scene = Scene::new(&[Limits::default()]);
    let with = |password: &str| Config { password: password.to_owned(), ..Config::default() };
    scene.found_on(&scene.invites(), with("sesame")).unwrap();
    let invite = scene.peers[0].session.invite().unwrap();
    (0..2).for_each(|_| _ = scene.join(&invite, with("sesame")).unwrap());
    scene.run_for(1);
    scene.peers.iter_mut().for_each(|peer| peer.longest_gap = Default::default());
    for (cut_off, password) in (1..).zip(["barley", "sesame"]) {
        let (mut udp, mut tries) = (Udp::for_invite(&invite).unwrap(), 0);
        while scene.servers[0].stats().cut_off < cut_off {
            tries += 1;
            assert!(tries <= 4);
            let config = Config { started_at_ms: tries, ..with(password) };
            let mut peer = Peer::new(Session::join(config, &invite, udp.identity()).unwrap(), udp);
            while peer.events.is_empty() {
                peer.step(scene.now);
                scene.step();
            }
            udp = peer.udp;
        }
    }
    scene.peers.iter().for_each(Peer::assert_undisturbed);
}
