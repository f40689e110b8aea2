//! One QUIC connection, and when it next needs looking after.

use std::net::IpAddr;
use std::time::{Duration, Instant};

use bytes::Bytes;
use quinn_proto::{Connection, ConnectionError, TransportErrorCode, VarInt};

use crate::error::{Error, ErrorKind};
use crate::session::{PeerKey, Rate};

/// An acknowledgement waits this long for a packet to ride in, which halves the packet count.
const ACK_HOLD: Duration = Duration::from_millis(70);
/// QUIC's own retries grow ever slower, so a dial is dropped after this and made anew.
const HANDSHAKE_PATIENCE: Duration = Duration::from_secs(3);
/// QUIC's own keep-alives do not hold a place for longer than this.
const LONGEST_SILENCE: Duration = Duration::from_secs(20);
/// After a cut-off, the one end takes no call from that key and the other makes none.
const BAN: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    Handshake,
    Open,
    CutOff,
}

pub(super) struct Peer {
    /// Boxed, so that looking over thousands of peers does not drag theirs through the cache.
    pub connection: Box<Connection>,
    /// The key that was dialled, or that the caller has proved.
    pub key: Option<PeerKey>,
    /// Where a caller came from.
    pub network: Option<IpAddr>,
    pub stage: Stage,
    /// When the stage began, or an open connection last brought a packet.
    pub heard_at: Duration,
    pub rate: Option<Rate>,
    pub transmit_at: Option<Duration>,
    /// When QUIC's next timer runs out.
    pub timeout_at: Option<Duration>,
    /// The newest packet given while the handshake runs.
    pub first_packet: Option<Bytes>,
}

impl Peer {
    pub fn new(now: Duration, connection: Connection) -> Self {
        Self {
            connection: Box::new(connection),
            key: None,
            network: None,
            stage: Stage::Handshake,
            heard_at: now,
            rate: None,
            transmit_at: Some(now),
            timeout_at: None,
            first_packet: None,
        }
    }

    pub fn enter(&mut self, now: Duration, stage: Stage) {
        (self.stage, self.heard_at) = (stage, now);
    }

    pub fn has_expired(&self, now: Duration) -> bool {
        let patience = match self.stage {
            Stage::Handshake => HANDSHAKE_PATIENCE,
            Stage::Open => LONGEST_SILENCE,
            Stage::CutOff => BAN,
        };
        now > self.heard_at + patience
    }

    pub fn is_due(&self, now: Duration) -> bool {
        [self.transmit_at, self.timeout_at].iter().flatten().any(|&time| time <= now)
    }

    pub fn note_timeout(&mut self, origin: Instant) {
        self.timeout_at = self.connection.poll_timeout().map(|time| time.duration_since(origin));
    }

    fn transmit_by(&mut self, time: Duration) {
        self.transmit_at = Some(self.transmit_at.map_or(time, |sooner| sooner.min(time)));
    }

    /// QUIC may have something of its own to say.
    pub fn transmit_soon(&mut self, now: Duration) {
        self.transmit_by(if self.stage == Stage::Open { now + ACK_HOLD } else { now });
    }

    pub fn send(&mut self, now: Duration, packet: Bytes) {
        match self.stage {
            Stage::Handshake => self.first_packet = Some(packet),
            Stage::Open if self.connection.datagrams().send(packet, true).is_ok() => {
                self.transmit_by(now);
            }
            _ => {}
        }
    }

    pub fn cut_off(&mut self, origin: Instant, now: Duration, why: &str) {
        if self.stage != Stage::CutOff {
            let why = Bytes::copy_from_slice(why.as_bytes());
            self.connection.close(origin + now, VarInt::from_u32(0), why);
            self.enter(now, Stage::CutOff);
            self.transmit_by(now);
        }
    }

    /// Notes that the connection is lost, and gives the cause if somebody meant it.
    pub fn lose(&mut self, now: Duration, reason: ConnectionError) -> Option<Error> {
        let address = self.connection.remote_address();
        let message = match (reason, self.stage) {
            (ConnectionError::TransportError(cause), Stage::Handshake) => {
                format!("the peer at {address} does not have the expected key ({})", cause.reason)
            }
            (ConnectionError::ConnectionClosed(close), Stage::Handshake)
                if close.error_code == TransportErrorCode::CONNECTION_REFUSED =>
            {
                format!(
                    "{address} has no place for another connection, in all or from this address"
                )
            }
            (ConnectionError::ApplicationClosed(close), _) => {
                self.enter(now, Stage::CutOff);
                format!("{address} hung up: {}", String::from_utf8_lossy(&close.reason))
            }
            _ => return None,
        };
        Some(ErrorKind::Refused.because(message.replace(char::is_control, " ")))
    }
}
