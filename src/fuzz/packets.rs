//! Scenes of live peers, among which an input's packets arrive: matches, a server's room and the
//! square. A peer may be thrown out for them or give up, so errors are passed over.

use std::hint::black_box;

use super::relay::Relay;
use super::sample::{self, MAP, RULES};
use super::{DIVIDER, Form, parts};
use crate::codec;
use crate::error::Result;
use crate::math::Vec2;
use crate::play::{
    Game, GameStep, Listing, Match, MatchConfig, Network, OwnGame, Ping, RoomConfig,
};
use crate::room::Request;
use crate::rules::FactionMode;
use crate::server::fuzz::{answer_query, read_pages, sample_pages, sample_query};
use crate::server::square::fuzz::{town, visitor};
use crate::session::{
    Config, FOUNDING, Founding, Incoming, Invite, Porter, Session, Settings, Transport,
};
use crate::turn::{Answer, Lineup, LineupSeat, Step};

macro_rules! scene {
    ($name:literal, $peers:literal, $play:expr) => {
        Form {
            name: $name,
            seeds: || {
                let mut relay = Relay::new($peers, None)?;
                assert!($play(&mut relay)?, "undisturbed, {} reaches its end", $name);
                Ok(relay.into_specimens())
            },
            run: |input| $play(&mut Relay::new($peers, Some(input))?).map(drop),
        }
    };
}

pub(super) const PACKETS: &[Form] = &[
    scene!("a match that loses its host", 4, lose_the_host),
    scene!("a match with a world", 2, join_a_world),
    scene!("a room that drafts", 2, draft_and_rematch),
    scene!("a room on a server", 3, meet_on_a_server),
    scene!("the square", 3, visit_the_square),
];

pub(super) const LISTS: &[Form] = &[
    Form { name: "query", seeds: || Ok(vec![sample_query()]), run: answer_query },
    Form {
        name: "pages",
        seeds: || Ok(vec![sample_pages().join(DIVIDER)]),
        run: |input| read_pages(parts(input)),
    },
];

/// With a world of the host's rules, or else with a simulation that only counts its ticks.
pub(super) fn guest(has_world: bool) -> MatchConfig {
    let game = if has_world { Game::AnyRules } else { Game::Own(OwnGame::default()) };
    MatchConfig { game, name: "guest".into(), autoplay: true, ..MatchConfig::default() }
}

fn host_for(people: u8, network: Network, has_world: bool) -> Result<Match> {
    let (mut config, mut room) = (guest(has_world), RoomConfig::new(sample::setup(4)));
    (room.people, room.countdown_ms, room.listed) = (people, 0, true);
    if has_world {
        (config.game, room.map) = (Game::Rules(RULES.clone()), Some(MAP.clone()));
    }
    Match::host(config, room, network)
}

pub(super) fn host(network: Network, has_world: bool) -> Result<Match> {
    host_for(1, network, has_world)
}

/// One frame of a game, whose own simulation is `ticks`.
pub(super) fn serve(game: &mut Match, ticks: &mut u32) -> Result<()> {
    game.update(None)?;
    while let Some(step) = game.next_step()? {
        match step {
            GameStep::Start => *ticks = 0,
            GameStep::Tick(_) => *ticks = ticks.wrapping_add(1),
            GameStep::Save => game.answer_save(codec::encode(ticks))?,
            GameStep::Load(state) => {
                let loaded = codec::decode::<u32, 8>(&state).map(|saved| *ticks = saved);
                game.answer_load(loaded.is_ok())?;
            }
            GameStep::Hash => game.answer_hash(&[(*ticks).into()])?,
            GameStep::RuleStep => game.world_mut().map_or(Ok(()), sample::end_rule_step)?,
        }
    }
    black_box((game.peers(), game.fraction(), game.countdown(), game.turns_behind()));
    while game.next_event().is_some() {}
    Ok(())
}

fn line(relay: &Relay, peer: u8) -> Network {
    Network::Simulated(relay.network(peer), peer.into())
}

/// Three people play, a spectator comes late, one simulation slips, and the host dies and rejoins.
fn lose_the_host(relay: &mut Relay) -> Result<bool> {
    let first = host_for(3, line(relay, 0), false)?;
    let (invite, mut ticket) = (first.invite().expect("it hosts"), None);
    let join = |relay: &Relay, peer| {
        let config = MatchConfig { spectate: peer == 3, ..guest(false) };
        Match::join(config, &invite, line(relay, peer)).ok()
    };
    let (mut peers, mut states) = ([Some(first), join(relay, 1), join(relay, 2), None], [0; 4]);
    while relay.next_frame(90) {
        match relay.frame {
            12 => peers[3] = join(relay, 3),
            20 => states[2] += 1,
            30 => ticket = peers[0].take().and_then(|host| host.ticket()),
            65 => {
                let rejoin = |ticket| Match::rejoin(guest(false), &ticket, line(relay, 0)).ok();
                peers[0] = ticket.take().and_then(rejoin);
            }
            _ => {}
        }
        for (number, (peer, state)) in (0..).zip(peers.iter_mut().zip(&mut states)) {
            if let Some(game) = peer {
                drop(serve(game, state).and_then(|()| act(game, relay.frame, number)));
            }
            relay.carry(number);
        }
    }
    Ok(peers.iter().all(|peer| peer.as_ref().is_some_and(|game| game.result().is_some())))
}

fn act(game: &mut Match, frame: u8, peer: u8) -> Result<()> {
    match (frame, peer) {
        (5, 1) => game.request(Request::Chat("hello".into())),
        (14, _) => game.chat_to_team("plan").and(game.ping(Ping { at: Vec2::ZERO, code: 1 })),
        (15 | 17, 1) => game.set_paused(frame == 15),
        (18, 0) => game.set_speed(110),
        (19 | 21, 2) => game.vote_surrender(frame == 19),
        (22, 0) => game.eliminate(3),
        (82, _) => game.finish(Some(0)),
        _ if frame.is_multiple_of(4) => game.send(None, vec![frame; 3]),
        _ => Ok(()),
    }
}

/// A guest fetches the rules and the map, and later comes back by a snapshot.
fn join_a_world(relay: &mut Relay) -> Result<bool> {
    let host = host_for(2, line(relay, 0), true)?;
    let joined = Match::join(guest(true), &host.invite().expect("it hosts"), line(relay, 1))?;
    let mut peers = vec![host, joined];
    while relay.next_frame(38) {
        if relay.frame == 22
            && let Some(ticket) = peers.pop().and_then(|guest| guest.ticket())
        {
            peers.push(Match::rejoin(guest(true), &ticket, line(relay, 1))?);
        }
        for (number, game) in (0..).zip(&mut peers) {
            drop(serve(game, &mut 0));
            relay.carry(number);
        }
    }
    Ok(peers.len() == 2
        && peers.iter().all(|game| game.world().is_some_and(|it| it.tick_count() > 9)))
}

/// Two people arrange a room, draft, play and call a rematch.
fn draft_and_rematch(relay: &mut Relay) -> Result<bool> {
    let (faction_mode, best_of) = (FactionMode::Drafted, 3);
    let own = OwnGame { factions: 3, perks: 2, faction_mode, best_of, ..OwnGame::default() };
    let config = MatchConfig { game: Game::Own(own), ..MatchConfig::default() };
    let mut room = RoomConfig::new(sample::setup(4));
    (room.people, room.countdown_ms, room.draft_pick_ms) = (2, 100, 300);
    let host = Match::host(config.clone(), room, line(relay, 0))?;
    let joined = Match::join(config, &host.invite().expect("it hosts"), line(relay, 1))?;
    let mut peers = [host, joined];
    while relay.next_frame(44) {
        for (number, game) in (0..).zip(&mut peers) {
            drop(serve(game, &mut 0).and_then(|()| arrange(game, relay.frame, number)));
            relay.carry(number);
        }
    }
    Ok(peers.iter().all(|game| game.room().is_some_and(|room| room.wins(0) == 1)))
}

fn arrange(game: &mut Match, frame: u8, peer: u8) -> Result<()> {
    let seat = game.seat().unwrap_or(0);
    let request = match (frame, peer) {
        (5, 0) => Request::Layout(vec![0, 1, 0, 1, 1]),
        (6, 0) => Request::Ai { seat: 4, strength: None },
        (7, 1) => Request::Sit(3),
        (9, _) => Request::Perk { seat, perk: Some(1) },
        (10, _) => Request::Data { seat, data: vec![peer; 8] },
        (11, _) => Request::Ready(true),
        (12..20, _) => Request::Faction { seat, faction: Some(1) },
        (28, _) => return game.save("", &[0]).and(game.finish(Some(0))),
        (34, 0) => Request::Rematch,
        _ => return Ok(()),
    };
    game.request(request)
}

/// The server's part is that of [`crate::server::Server`] for one room, with no socket.
fn meet_on_a_server(relay: &mut Relay) -> Result<bool> {
    let (mut door, mut ends) = (relay.end(0), [relay.end(1), relay.end(2)]);
    let (host, mut room) = (door.identity().contact, None::<Session>);
    let [to_server, to_room] = [0, 9].map(|room| Invite { host, room });
    let founder = Session::found(
        Config::default(),
        Settings::default(),
        9,
        &[to_server],
        ends[0].identity(),
    )?;
    let (mut clients, mut porter) = (vec![founder], Porter::new(host, 1));
    while relay.next_frame(30) {
        let now = relay.now();
        while let Some(Incoming::Packet { from, bytes }) = door.receive(now) {
            match (&mut room, FOUNDING.read_packet(&bytes)) {
                (None, Ok(Founding::Ask(plan))) => {
                    room = Session::serve(plan, door.identity()).ok();
                    door.send(now, &from, &FOUNDING.packet(&Founding::Opened));
                }
                (None, _) => {
                    porter.turn_away(from, &bytes, |to, packet| door.send(now, to, packet))
                }
                (Some(room), _) => room.deliver(now, Incoming::Packet { from, bytes }),
            }
        }
        if let Some(room) = &mut room {
            room.advance(now, |to, packet| door.send(now, to, packet));
            drop(Listing::from_bytes(room.overview().advert));
        }
        relay.carry(0);
        if relay.frame == 6 {
            clients.push(Session::join(Config::default(), &to_room, ends[1].identity())?);
        }
        let seats = clients.iter().map(|it| LineupSeat { member: it.member(), team: 0 }).collect();
        let lineup = Lineup { seats };
        for (number, (client, end)) in (1..).zip(clients.iter_mut().zip(&mut ends)) {
            client.pump(now, end);
            drop(be_a_client(client, relay, &lineup));
            relay.carry(number);
        }
    }
    Ok(room.is_some_and(|room| room.overview().is_playing))
}

fn be_a_client(client: &mut Session, relay: &Relay, lineup: &Lineup) -> Result<()> {
    while let Some(step) = client.poll_step(relay.now()) {
        match step {
            Step::Hash => client.answer(Answer::Hashed(vec![0]))?,
            Step::Save => client.answer(Answer::Saved(Vec::new()))?,
            Step::Load { .. } => client.answer(Answer::Loaded)?,
            Step::Reset | Step::Advance(_) => {}
        }
    }
    client.ready();
    if client.wants_advert() {
        client.advertise(Listing { leader: "guest".into(), ..Listing::default() }.to_bytes());
    }
    match relay.frame {
        14 => client.start(lineup.clone()),
        26 if !client.is_owner() => {
            client.leave();
            Ok(())
        }
        frame => client.order(vec![frame]),
    }
}

fn visit_the_square(relay: &mut Relay) -> Result<bool> {
    let door = relay.end(0);
    let server = door.identity().contact;
    let mut town = town(door, &MAP)?;
    let mut visitors = [visitor(relay.end(1), server)?, visitor(relay.end(2), server)?];
    let mut seen = 0;
    while relay.next_frame(16) {
        town(relay.now());
        relay.carry(0);
        for (number, visitor) in (1..).zip(&mut visitors) {
            seen = visitor(relay.now());
            relay.carry(number);
        }
    }
    Ok(seen == 2)
}
