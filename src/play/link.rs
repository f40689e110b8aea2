//! The session with its transport, its clock and the thread that keeps it going.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::RoomConfig;
use crate::error::{ErrorKind, Result, ensure};
use crate::owner::MAX_PLAYERS;
use crate::session::{Invite, MAX_NAME_BYTES, Session, Status, Ticket, Transport};
use crate::transport::{Conditions, Custom, Lobby, Mailbox, MemoryNetwork, Relay, Steam};

/// A lobby also holds those who are knocking, and those whose loss Steam has yet to notice.
const SPARE_LOBBY_PLACES: u8 = 8;
const PUMP_EVERY: Duration = Duration::from_millis(2);
/// Offline, a longer frame (a breakpoint, a suspended app) is lost time and not a debt of ticks.
const LONGEST_OFFLINE_FRAME: Duration = Duration::from_millis(250);

/// How a match reaches its peers.
#[derive(Clone)]
#[non_exhaustive]
pub enum Network {
    /// Encrypted UDP. A host listens on this address; a guest needs none.
    #[cfg(feature = "udp")]
    Udp(Option<std::net::SocketAddr>),
    /// The same, except that a host opens its room on one of these dedicated servers.
    #[cfg(feature = "udp")]
    Server(Vec<Invite>),
    /// A Steam lobby, and Steam's relay.
    #[doc(hidden)]
    Steam(Steam),
    /// The game carries the packets, and knows this peer by this number.
    Custom(u64),
    /// A network inside this process, on which this peer has this number.
    Simulated(SimulatedNetwork, u64),
}

/// A network in memory with a clock of its own, for tests. Its matches start no thread.
#[derive(Clone)]
pub struct SimulatedNetwork {
    pub(crate) packets: MemoryNetwork,
    micros: Arc<AtomicU64>,
}

impl SimulatedNetwork {
    /// A perfect network, whose faults once set follow `seed`.
    pub fn new(seed: u64) -> Self {
        Self { packets: MemoryNetwork::new(seed), micros: Arc::default() }
    }

    /// Moves the clock that every match on this network reads.
    pub fn advance(&self, time: Duration) {
        self.micros.fetch_add(time.as_micros() as u64, Ordering::Relaxed);
    }

    /// Sets the delay and the faults of every link.
    pub fn set_conditions(&self, conditions: Conditions) {
        self.packets.set_conditions(conditions);
    }

    fn now(&self) -> Duration {
        Duration::from_micros(self.micros.load(Ordering::Relaxed))
    }
}

/// Why a transport is opened.
pub(super) enum Errand<'a> {
    Host(&'a RoomConfig),
    Join(&'a Invite),
    Rejoin(&'a Ticket),
}

#[derive(Clone)]
enum Clock {
    Real { origin: Instant },
    Offline { now: Duration, last_frame: Instant },
    Simulated(SimulatedNetwork),
}

/// A transport and a clock that have no session yet.
pub(super) struct Line {
    pub transport: Box<dyn Transport>,
    /// For a room hosted here. Over UDP it is the invite's secret; otherwise it need only be new.
    pub room_id: u64,
    /// What the network calls this person, if it has names.
    pub user_name: String,
    /// Those of which one is to host the room, in place of this machine.
    pub servers: Vec<Invite>,
    mailbox: Option<Mailbox>,
    lobby: Option<Lobby>,
    clock: Clock,
}

impl Line {
    fn new(transport: impl Transport + 'static, clock: Clock) -> Self {
        let (transport, room_id) = (Box::new(transport), clock.wall_ms());
        let (user_name, servers, mailbox, lobby) = Default::default();
        Self { transport, room_id, user_name, servers, mailbox, lobby, clock }
    }

    pub fn offline() -> Self {
        Self::new(
            Custom::new(1).0,
            Clock::Offline { now: Duration::ZERO, last_frame: Instant::now() },
        )
    }

    pub fn open(network: Network, errand: &Errand) -> Result<Self> {
        let real = || Clock::Real { origin: Instant::now() };
        let is_to_lobby = matches!(errand, Errand::Join(invite) if invite.lobby().is_some());
        let fits = !is_to_lobby || matches!(network, Network::Steam(_));
        ensure!(
            fits,
            InvalidArgument,
            "the invite is to a Steam lobby, so it needs Steam's transport"
        );
        Ok(match network {
            #[cfg(feature = "udp")]
            Network::Udp(listen) => Self::on_udp(listen, None, errand, real())?,
            #[cfg(feature = "udp")]
            Network::Server(servers) => Self::on_udp(None, Some(servers), errand, real())?,
            Network::Steam(steam) => Self::on_steam(steam, errand, real())?,
            Network::Custom(peer) => {
                let (custom, mailbox) = Custom::new(peer);
                Self { mailbox: Some(mailbox), ..Self::new(custom, real()) }
            }
            Network::Simulated(network, peer) => {
                Self::new(network.packets.endpoint(peer), Clock::Simulated(network))
            }
        })
    }

    #[cfg(feature = "udp")]
    fn on_udp(
        listen: Option<std::net::SocketAddr>,
        servers: Option<Vec<Invite>>,
        errand: &Errand,
        clock: Clock,
    ) -> Result<Self> {
        use crate::transport::{Udp, random_u64};
        let udp = match (errand, &servers) {
            (Errand::Host(_), Some(servers)) => Udp::for_servers(servers, None),
            (Errand::Host(_), None) => Udp::bind(listen.unwrap_or(([0, 0, 0, 0], 0).into())),
            (Errand::Join(invite), _) if invite.is_to_server() => {
                let message =
                    "this is an invite to a server, not to a room; its list has the rooms";
                Err(ErrorKind::InvalidArgument.because(message))
            }
            (Errand::Join(invite), _) => Udp::for_invite(invite),
            (Errand::Rejoin(ticket), _) => Udp::for_ticket(ticket),
        };
        let servers = servers.unwrap_or_default();
        Ok(Self { room_id: random_u64()?, servers, ..Self::new(udp?, clock) })
    }

    fn on_steam(steam: Steam, errand: &Errand, clock: Clock) -> Result<Self> {
        let (mut user_name, room_id) = (steam.name(), clock.wall_ms());
        // Steam's names can be longer than a room's.
        user_name.truncate(user_name.floor_char_boundary(MAX_NAME_BYTES));
        let lobby = match errand {
            Errand::Host(room) => {
                let others = MAX_PLAYERS as u8 + SPARE_LOBBY_PLACES;
                let places = room.settings.max_spectators.saturating_add(others);
                Lobby::host(steam, room.steam_lobby, room_id, room.listed, places)
            }
            Errand::Join(invite) => Lobby::join(steam, invite),
            Errand::Rejoin(ticket) => Lobby::rejoin(steam, ticket),
        }?;
        let relay = Relay::new(lobby.clone());
        Ok(Self { room_id, user_name, lobby: Some(lobby), ..Self::new(relay, clock) })
    }

    /// Milliseconds on a clock that outlives this process.
    pub fn wall_clock_ms(&self) -> u64 {
        self.clock.wall_ms()
    }
}

impl Clock {
    fn now(&self) -> Duration {
        match self {
            Self::Real { origin } => origin.elapsed(),
            Self::Offline { now, .. } => *now,
            Self::Simulated(network) => network.now(),
        }
    }

    fn wall_ms(&self) -> u64 {
        let since_start = match self {
            Self::Simulated(network) => network.now(),
            _ => std::time::UNIX_EPOCH.elapsed().unwrap_or_default(),
        };
        since_start.as_millis() as u64
    }
}

enum Pump {
    Inline(Box<dyn Transport>),
    Thread { stop: Arc<AtomicBool>, thread: Option<JoinHandle<()>> },
}

pub(super) struct Link {
    session: Arc<Mutex<Session>>,
    pump: Pump,
    clock: Clock,
    pub mailbox: Option<Mailbox>,
    pub lobby: Option<Lobby>,
    leaving: bool,
}

impl Link {
    pub fn new(session: Session, line: Line, manual: bool) -> Result<Self> {
        let session = Arc::new(Mutex::new(session));
        let Line { transport, mailbox, lobby, clock, .. } = line;
        let pump = if cfg!(feature = "threads") && !manual && matches!(clock, Clock::Real { .. }) {
            Self::spawn(session.clone(), transport, clock.clone())?
        } else {
            Pump::Inline(transport)
        };
        Ok(Self { session, pump, clock, mailbox, lobby, leaving: false })
    }

    fn spawn(
        session: Arc<Mutex<Session>>,
        mut transport: Box<dyn Transport>,
        clock: Clock,
    ) -> Result<Pump> {
        let stop = Arc::new(AtomicBool::new(false));
        let stopped = stop.clone();
        let thread = thread::Builder::new().name("instep-network".to_owned()).spawn(move || {
            while !stopped.load(Ordering::Relaxed)
                && let Ok(mut session) = session.lock()
            {
                session.pump(clock.now(), &mut *transport);
                drop(session);
                thread::sleep(PUMP_EVERY);
            }
        });
        let thread = thread.map_err(|error| {
            ErrorKind::Unavailable.because(format!("cannot start the network thread: {error}"))
        })?;
        Ok(Pump::Thread { stop, thread: Some(thread) })
    }

    /// Never hold this while simulating: the network thread waits for it.
    pub fn session(&self) -> MutexGuard<'_, Session> {
        self.session.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Read it while holding the session, so that the session never sees time go back.
    pub fn now(&self) -> Duration {
        self.clock.now()
    }

    pub fn wall_clock_ms(&self) -> u64 {
        self.clock.wall_ms()
    }

    /// Does at the start of a frame what no thread does.
    pub fn begin_frame(&mut self) -> Result<()> {
        ensure!(
            !self.session.is_poisoned(),
            Internal,
            "the network thread failed; please report it"
        );
        let mut session = self.session.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(lobby) = &self.lobby
            && let Some(door) = lobby.door()?
        {
            session.redirect(&door);
        }
        if let Clock::Offline { now, last_frame } = &mut self.clock {
            let frame = std::mem::replace(last_frame, Instant::now()).elapsed();
            // A machine that cannot keep up plays slowly instead of falling behind itself.
            // Turns that are not due yet must never stop the clock: only it can bring them due.
            if session.playhead(*now).overdue <= LONGEST_OFFLINE_FRAME {
                *now += frame.min(LONGEST_OFFLINE_FRAME);
            }
        }
        if let Pump::Inline(transport) = &mut self.pump {
            session.pump(self.clock.now(), &mut **transport);
        }
        Ok(())
    }

    pub fn invite(&self) -> Option<Invite> {
        let to_host = self.session().invite()?;
        self.lobby.as_ref().map_or(Some(to_host), Lobby::invite)
    }

    pub fn ticket(&self) -> Option<Ticket> {
        let mut ticket = self.session().ticket()?;
        self.lobby.iter().for_each(|lobby| lobby.stamp(&mut ticket));
        Some(ticket)
    }

    pub fn leave(&mut self) {
        self.leaving = true;
        self.session().leave();
        self.lobby.iter().for_each(Lobby::leave);
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        let Pump::Thread { stop, thread } = &mut self.pump else { return };
        // The session gives a farewell two seconds at most.
        let is_open = |session: MutexGuard<Session>| session.status() != Status::Closed;
        while self.leaving && self.mailbox.is_none() && self.session.lock().is_ok_and(is_open) {
            thread::sleep(PUMP_EVERY);
        }
        stop.store(true, Ordering::Relaxed);
        // A panic there has already been reported through the poisoned lock.
        let _ = thread.take().map(JoinHandle::join);
    }
}
