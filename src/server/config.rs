//! What a server's operator chooses.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use crate::map::Map;
use crate::session::{Rate, SECOND};
use crate::transport::Admission;

/// An honest client stays under two thirds of this, even while it sends one snapshot and takes another.
const PACKET_RATE: Rate = Rate::new(1_500, 3 * SECOND);

/// Where a server listens, and as whom.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ServerConfig {
    /// Port 0 picks one.
    pub listen: SocketAddr,
    /// Where clients find it, if a router or a cluster forwards another address to `listen`.
    pub public: Option<SocketAddr>,
    /// The file of its private key, which is made if absent.
    pub key_path: PathBuf,
    /// The town square's ground, up to 256 tiles a side. Without one it is open and 48 a side.
    pub square_map: Option<Map>,
    /// What it takes on.
    pub limits: Limits,
}

/// What a server takes on. Past a limit, a newcomer is refused with the reason.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// Rooms, listed or not.
    pub rooms: usize,
    /// Clients, in rooms or not.
    pub connections: usize,
    /// Clients at one IPv4 address or IPv6 /64. They can open a quarter as many rooms.
    pub connections_per_address: usize,
    /// Further calls wait their turn.
    pub handshakes_a_tick: usize,
    /// The rooms' logs, files and snapshots together. Past it, the largest room is given up.
    pub room_bytes: usize,
}

impl Default for ServerConfig {
    fn default() -> Self {
        Self {
            listen: (Ipv4Addr::LOCALHOST, 7777).into(),
            public: None,
            key_path: "instep-server.key".into(),
            square_map: None,
            limits: Limits::default(),
        }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            rooms: 256,
            connections: 4096,
            connections_per_address: 64,
            handshakes_a_tick: 8,
            room_bytes: 2048 << 20,
        }
    }
}

impl Limits {
    pub(super) fn admission(&self) -> Admission {
        Admission {
            connections: self.connections,
            connections_per_network: self.connections_per_address,
            handshakes_a_tick: self.handshakes_a_tick,
            packets: Some(PACKET_RATE),
        }
    }

    pub(super) fn rooms_per_address(&self) -> usize {
        self.connections_per_address.div_ceil(4)
    }
}
