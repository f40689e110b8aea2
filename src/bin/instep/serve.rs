//! `instep serve`: runs a dedicated server until it is told to stop.

use std::net::SocketAddr;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clap::builder::RangedU64ValueParser;
use instep::Map;
use instep::server::{Limits, Server, ServerConfig};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::console::say;
use crate::meter::Meter;

const MAX_UNPRINTED_LINES: usize = 64;

#[derive(clap::Args)]
pub struct Arguments {
    /// The address and port to listen on; port 0 picks one
    #[arg(long, value_name = "ADDR", default_value_t = ServerConfig::default().listen)]
    listen: SocketAddr,
    /// The address that clients use, if a router or a cluster forwards it here
    #[arg(long, value_name = "ADDR")]
    public: Option<SocketAddr>,
    /// The server's private key, which is made if absent
    #[arg(long, value_name = "FILE", default_value_os_t = ServerConfig::default().key_path)]
    key: PathBuf,
    /// A map file for the town square [default: open ground, 48 tiles a side]
    #[arg(long, value_name = "FILE")]
    square_map: Option<PathBuf>,
    /// Print tick time and bandwidth once a second, and for the whole run at the end
    #[arg(long)]
    stats: bool,
    /// The most rooms
    #[arg(long, value_name = "N", default_value_t = Limits::default().rooms)]
    max_rooms: usize,
    /// The most clients
    #[arg(long, value_name = "N", default_value_t = Limits::default().connections)]
    max_connections: usize,
    /// The most clients at one address, who can open a quarter as many rooms [default: 64, or no
    /// limit on loopback]
    #[arg(long, value_name = "N")]
    max_per_address: Option<NonZeroUsize>,
    /// The most handshakes begun in a tick of 50 ms
    #[arg(long, value_name = "N", default_value_t = Limits::default().handshakes_a_tick)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    max_handshakes: usize,
    /// Give up the largest room when all together hold more than this
    #[arg(long, value_name = "MIB", default_value_t = Limits::default().room_bytes >> 20)]
    max_memory: usize,
}

impl Arguments {
    fn config(&self) -> Result<ServerConfig> {
        let mut config = ServerConfig::default();
        (config.listen, config.public) = (self.listen, self.public);
        config.key_path = self.key.clone();
        config.square_map = self.square_map.as_ref().map(Map::load).transpose()?;
        let limits = &mut config.limits;
        (limits.rooms, limits.connections) = (self.max_rooms, self.max_connections);
        limits.handshakes_a_tick = self.max_handshakes;
        limits.room_bytes = self.max_memory.saturating_mul(1 << 20);
        // On loopback, every client has the same address.
        let is_local = self.listen.ip().is_loopback();
        let usual = if is_local { usize::MAX } else { limits.connections_per_address };
        limits.connections_per_address = self.max_per_address.map_or(usual, NonZeroUsize::get);
        Ok(config)
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let is_told_to_stop = watch_signals().context("cannot watch for signals")?;
    let mut server = Server::open(&arguments.config()?)?;
    say!("invite: {}", server.invite())?;
    // A reader that stalls, or a full disk, loses lines and holds up nobody's match.
    let (log, lines) = mpsc::sync_channel::<String>(MAX_UNPRINTED_LINES);
    let printer = thread::spawn(|| lines.into_iter().for_each(|line| _ = say!("{line}")));
    let (opened, mut is_draining) = (Instant::now(), false);
    let mut meter = arguments.stats.then(Meter::new);
    while !server.is_finished() {
        let now = opened.elapsed();
        if let Some(line) = meter.as_mut().and_then(|meter| meter.read(now, &server)) {
            _ = log.try_send(format!("stats {line}"));
        }
        server.poll(now);
        if !is_draining && is_told_to_stop.load(Ordering::Relaxed) {
            is_draining = true;
            server.drain();
            let rooms = server.stats().rooms;
            _ = log.try_send(format!("stopping when the open rooms are done: {rooms}"));
        }
        // Rounds keep to a grid, so that turns leave evenly. One that runs over is followed at once.
        let round = server.round().as_micros();
        let next = round - now.as_micros() % round;
        thread::sleep((now + Duration::from_micros(next as u64)).saturating_sub(opened.elapsed()));
    }
    if let Some(meter) = meter {
        _ = log.try_send(format!("total {}", meter.total(opened.elapsed(), &server)));
    }
    server.close(opened.elapsed());
    drop(log);
    _ = printer.join();
    Ok(())
}

/// The first signal sets the flag, and a second ends the process.
fn watch_signals() -> std::io::Result<Arc<AtomicBool>> {
    let flag = Arc::new(AtomicBool::new(false));
    for signal in [SIGTERM, SIGINT] {
        signal_hook::flag::register_conditional_shutdown(signal, 1, flag.clone())?;
        signal_hook::flag::register(signal, flag.clone())?;
    }
    Ok(flag)
}
