//! A visit to a server's square, over UDP and on the real clock.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use data_encoding::BASE32_NOPAD;

use super::picture::{SquareEvent, SquarePlayer};
use super::visit::Visit;
use super::wire::Card;
use crate::error::{ErrorKind, Result, ensure};
use crate::session::{Invite, PeerKey, Time, Traffic, time_of};
use crate::transport::{Udp, keep_secret, random_u64};

/// Who enters a square.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct VisitorConfig {
    /// A key file, made if it is absent. Without one the visitor is a stranger each time.
    pub identity_path: Option<PathBuf>,
    /// Only players of the same game meet.
    pub game_id: String,
    /// Up to 64 bytes.
    pub name: String,
    /// The game's own blob, up to 4 KiB.
    pub profile: Vec<u8>,
}

/// One player in a server's town square. It has no thread: update it each frame.
pub struct Visitor {
    visit: Visit,
    udp: Udp,
    origin: Instant,
}

impl Visitor {
    /// Starts to knock, and returns at once.
    pub fn enter(server: &Invite, config: VisitorConfig) -> Result<Self> {
        let VisitorConfig { identity_path, game_id, name, profile } = config;
        let visit =
            Visit::new(server.host, game_id, Card { name, profile }, random_u64()? as u32, 0)?;
        let secret = identity_path.as_deref().map(keep_secret).transpose()?;
        let udp = Udp::for_servers(std::slice::from_ref(server), secret)?;
        Ok(Self { visit, udp, origin: Instant::now() })
    }

    fn now(&self) -> Time {
        time_of(self.origin.elapsed())
    }

    /// Trades packets and moves the picture on. Once it fails, it always does.
    pub fn update(&mut self) -> Result<()> {
        self.visit.update(self.now(), &mut self.udp)
    }

    /// This visitor's id, while it is in the square.
    pub fn me(&self) -> Option<u16> {
        self.visit.me
    }

    /// The square's width and height in tiles, or zeros while the visitor is not in it.
    pub fn size(&self) -> [u16; 2] {
        self.visit.picture.size
    }

    /// The time to the server and back.
    pub fn round_trip(&self) -> Duration {
        self.visit.round_trip()
    }

    /// Whole datagrams, without their UDP and IP headers.
    pub fn traffic(&self) -> Traffic {
        self.udp.traffic()
    }

    /// In tiles: the furthest that a player has been shown from where the server had them then.
    pub fn worst_error(&self) -> f32 {
        self.visit.picture.worst_error
    }

    /// Walks this way until told otherwise. A length of 1 or more is full speed, and 0 stands.
    pub fn walk(&mut self, [x, y]: [f32; 2]) -> Result<()> {
        ensure!(x.is_finite() && y.is_finite(), InvalidArgument, "({x}, {y}) is no direction");
        let length = x.hypot(y).max(1.0);
        self.visit.wish = [x, y].map(|part| (part / length * 127.0).round() as i8);
        Ok(())
    }

    /// Says a line to those in view.
    pub fn say(&mut self, line: &str) -> Result<()> {
        self.visit.say(self.now(), line)
    }

    /// Those in view, this visitor among them, in order of id.
    pub fn players(&self) -> impl ExactSizeIterator<Item = SquarePlayer> {
        self.visit.picture.players()
    }

    fn card(&self, id: u32) -> Result<&(PeerKey, Card)> {
        let card = id.try_into().ok().and_then(|id| self.visit.picture.cards.get(&id));
        card.ok_or_else(|| {
            ErrorKind::InvalidArgument.because(format!("no player {id} has been seen"))
        })
    }

    /// What a player who has been seen calls themselves.
    pub fn name(&self, id: u32) -> Result<&str> {
        Ok(&self.card(id)?.1.name)
    }

    /// Their game's blob.
    pub fn profile(&self, id: u32) -> Result<&[u8]> {
        Ok(&self.card(id)?.1.profile)
    }

    /// Their public key as text: the same on every visit and every server.
    pub fn identity(&self, id: u32) -> Result<String> {
        Ok(BASE32_NOPAD.encode(&self.card(id)?.0.0))
    }

    /// The oldest unread event. The newest 4,096 are kept.
    pub fn next_event(&mut self) -> Option<SquareEvent> {
        self.visit.events.pop()
    }
}

impl Drop for Visitor {
    fn drop(&mut self) {
        self.visit.leave(self.now(), &mut self.udp);
    }
}
