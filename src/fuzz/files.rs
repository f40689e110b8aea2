//! Replays, which are then watched, and saves, which are then carried on.

use std::hint::black_box;
use std::time::Duration;

use super::packets::{guest, host, serve};
use super::sample::{self, MOST_UNITS};
use super::{DIVIDER, Form, parts};
use crate::codec;
use crate::error::{ErrorKind, Result};
use crate::play::{GameStep, Match, Network, Playback, PlaybackConfig, Replay, RoomConfig};
use crate::play::{Save, SaveHeader, SimulatedNetwork};
use crate::replay::blocks;
use crate::sim::{Autoplay, World};

const HEADER_BYTES: usize = 6;
/// The length and the checksum in front of each part of a save.
const FRAME_BYTES: usize = 12;

pub(super) const REPLAYS: &[Form] = &[
    Form { name: "replay", seeds: || samples().map(|[replays, _]| replays), run: watch },
    Form {
        name: "a replay's header and records, unpacked",
        seeds: || {
            let open = |file: &Vec<u8>| {
                let stream = blocks::unpack(file)?.0;
                let mut records = &stream[..];
                let header = codec::decode_front::<Vec<u8>, { 1 << 20 }>(&mut records)?;
                Ok([&header, records].join(DIVIDER))
            };
            samples()?[0].iter().map(open).collect()
        },
        run: |input| {
            let mut parts = parts(input);
            let mut stream = codec::encode(parts.next().unwrap_or_default());
            stream.extend(parts.flatten());
            watch(&blocks::pack(&stream).0)
        },
    },
    Form { name: "save", seeds: || samples().map(|[_, saves]| saves), run: load },
    Form {
        name: "a save's parts, unpacked",
        seeds: || {
            let open = |file: &Vec<u8>| {
                let length: u32 = bytemuck::pod_read_unaligned(&file[HEADER_BYTES..][..4]);
                let (header, rest) = file[HEADER_BYTES + FRAME_BYTES..].split_at(length as usize);
                let body = codec::decompress(&rest[FRAME_BYTES..], usize::MAX)?;
                Ok([&file[..HEADER_BYTES], header, &body].join(DIVIDER))
            };
            samples()?[1].iter().map(open).collect()
        },
        run: |input| {
            let mut parts = parts(input);
            let [start, header, body] = [(); 3].map(|()| parts.next().unwrap_or_default());
            let framed = |part: &[u8]| {
                [&(part.len() as u32).to_le_bytes()[..], &codec::hash(part).to_le_bytes(), part]
                    .concat()
            };
            load(&[start, &framed(header), &framed(&codec::compress(body))].concat())
        },
    },
];

/// Runs a match of one person for so many tenths of a second.
fn run(game: &mut Match, network: &SimulatedNetwork, frames: u32) -> Result<()> {
    let (mut state, mut person) = (0, Autoplay::new(0));
    for _ in 0..frames {
        network.advance(Duration::from_millis(100));
        serve(game, &mut state)?;
        let orders = game.world().map(|world| person.orders(world)).unwrap_or_default();
        orders.iter().for_each(|order| drop(game.order(order)));
        drop(game.send(None, vec![1, 2, 3]));
    }
    Ok(())
}

fn resume(save: Save, has_world: bool, frames: u32) -> Result<Match> {
    let network = SimulatedNetwork::new(1);
    let mut room = RoomConfig::new(sample::setup(2));
    (room.resume, room.countdown_ms) = (Some(save), 0);
    let mut game = Match::host(guest(has_world), room, Network::Simulated(network.clone(), 0))?;
    run(&mut game, &network, frames).map(|()| game)
}

/// Replays and saves of a world and of a game's own simulation, new and resumed.
fn samples() -> Result<[Vec<Vec<u8>>; 2]> {
    let (mut replays, mut saves) = (Vec::new(), Vec::new());
    for has_world in [true, false] {
        let network = SimulatedNetwork::new(1);
        let mut game = host(Network::Simulated(network.clone(), 0), has_world)?;
        run(&mut game, &network, 18)?;
        let save = game.save("label", &codec::encode(&0u32))?;
        saves.push(save.to_bytes());
        replays.extend([game.replay()?, resume(save, has_world, 14)?.replay()?]);
    }
    Ok([replays, saves])
}

fn load(file: &[u8]) -> Result<()> {
    black_box(SaveHeader::from_bytes(file)).ok();
    let save = Save::from_bytes(file)?;
    let has_world = !save.header().rules_name.is_empty();
    let mut game = resume(save, has_world, 12)?;
    game.replay()?;
    game.save("", &[]).map(drop)
}

fn watch(file: &[u8]) -> Result<()> {
    let replay = Replay::from_bytes(file)?;
    black_box((replay.order_count(), replay.fingerprint_count(), replay.handovers()));
    if replay.rules().is_some_and(|rules| !sample::is_small(rules, &sample::MAP)) {
        return Ok(());
    }
    let (header, has_world) = (replay.header().clone(), replay.rules().is_some());
    let game_code = Some((header.game_id, header.game_version));
    let config = PlaybackConfig { game_code, ..PlaybackConfig::default() };
    let mut playback = Playback::new(replay.into(), &config)?;
    for frame in 0..64 {
        if frame == 56 {
            playback.seek(header.first_tick.saturating_add(3));
        }
        if playback.world().map_or(0, World::unit_count) > MOST_UNITS {
            return Ok(());
        }
        // A changed replay seldom matches its fingerprints, and can be watched up to the first.
        show_frame(&mut playback).or_else(|error| match error.kind() {
            ErrorKind::Desync => Ok(()),
            _ => Err(error),
        })?;
    }
    // A report costs as much as all the rest.
    if codec::hash(file).is_multiple_of(8) {
        black_box(playback.report()).ok();
    }
    resume(playback.take_over(0, &codec::encode(&0u32))?, has_world, 10).map(drop)
}

/// With no time to spare, a frame is one step however long the replay claims to be.
fn show_frame(playback: &mut Playback) -> Result<()> {
    playback.update(Duration::from_secs(1), Some(Duration::ZERO))?;
    while let Some(step) = playback.next_step()? {
        match step {
            GameStep::Save => playback.answer_save(&[])?,
            GameStep::Load(_) => playback.answer_load(true)?,
            GameStep::Hash => playback.answer_hash(&[0])?,
            _ => playback.world_mut().map_or(Ok(()), sample::end_rule_step)?,
        }
    }
    black_box(playback.fraction());
    Ok(())
}
