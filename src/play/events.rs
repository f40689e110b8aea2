//! What a match tells its game, apart from what happens in the world.

use super::tape::Tape;
use super::{Departure, Match, MemberId, Pause, SeatEvent, Standing};
use crate::codec::{self, Decode, Encode};
use crate::error::{Error, Result};
use crate::math::Vec2;
use crate::room::check_chat;
use crate::session::Event;
use crate::sim::World;
use crate::turn::Ending;

/// News of the room, the players and the network. Events wait until they are read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's comment covers its fields")]
pub enum MatchEvent {
    /// Seats, picks, the recipe or the phase changed: read the room again.
    RoomChanged,
    /// Someone came into the room.
    Joined { member: MemberId, name: String },
    /// Someone is gone for good.
    Left { member: MemberId, name: String, why: Departure },
    /// A line of chat, this peer's own included.
    Chat { member: MemberId, text: String, to_team: bool },
    /// A request of this peer's looked fine, but another's got there first.
    Refused(Error),
    /// A game is set, or this peer has rejoined one: build the scene.
    Started,
    /// Loading is over and ticks begin.
    Began,
    /// A seat changed hands, or is out.
    Seat { seat: u8, change: SeatEvent },
    /// A seat voted to surrender, or took that back.
    SurrenderVote { seat: u8, yes: bool },
    /// Ticks have stopped.
    Paused(Pause),
    /// Ticks go on.
    Resumed,
    /// Ticks now come at this percentage of their usual rate.
    Speed { percent: u16 },
    /// A teammate, or this peer, marked a place.
    Ping { seat: u8, ping: Ping },
    /// A teammate gave an order that has not run yet. It may be missed, and is only for show.
    AllyOrder { seat: u8, bytes: Vec<u8> },
    /// No host is heard. The match keeps looking for it, or for a successor.
    HostLost,
    /// Turns flow again, from this host.
    HostFound { member: MemberId },
    /// The room has a new leader. Unlike the two above, it comes at the same tick on every peer.
    Leader { member: MemberId },
    /// This machine is not gaining on the game, so the AI keeps its seat.
    TooSlow,
    /// Two simulations disagreed: see [`Match::desync`].
    Desync,
    /// The game is over, and its result will not change.
    Ended(GameResult),
    /// The ticket has changed, and has been written if the match has a path for it.
    TicketChanged,
    /// The ticket or the replay could not be written. The match goes on.
    WriteFailed(Error),
}

/// A mark on the map for one's team.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
#[non_exhaustive]
pub struct Ping {
    /// Where.
    pub at: Vec2,
    /// What it means, which is up to the game.
    pub code: u32,
}

/// What goes straight to teammates, outside the log.
#[derive(Encode, Decode)]
pub(super) enum Whisper {
    Chat(String),
    Ping(Ping),
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
#[non_exhaustive]
pub struct GameResult {
    /// How far it can be trusted.
    pub standing: Standing,
    /// The winning team; `None` for a draw or a game that was stopped.
    pub winner: Option<u8>,
    /// The world's last tick and hash, as reported. A game's own simulation reports none.
    pub last_state: Option<(u32, u64)>,
}

/// What each peer reports at the end. The session compares the bytes.
#[derive(Clone, Copy, Default, Encode, Decode)]
pub(super) struct Verdict {
    pub winner: Option<u8>,
    pub last_state: Option<(u32, u64)>,
}

impl Verdict {
    pub fn of(world: &World) -> Self {
        let winner = world.outcome().and_then(|outcome| outcome.winner);
        Self { winner, last_state: Some((world.tick_count(), world.hash())) }
    }
}

impl GameResult {
    pub(super) fn of(ending: &Ending) -> Self {
        let Verdict { winner, last_state } =
            codec::decode::<_, 64>(&ending.result).unwrap_or_default();
        Self { standing: ending.standing, winner, last_state }
    }
}

impl Match {
    /// Takes the oldest event that has not been read, with the tick that had been reached.
    pub fn next_event(&mut self) -> Option<(u32, MatchEvent)> {
        self.events.pop()
    }

    pub(super) fn raise(&mut self, event: MatchEvent) {
        if event == MatchEvent::RoomChanged
            && self.events.newest().is_some_and(|(_, last)| *last == event)
        {
            return;
        }
        self.events.push((self.tick_count(), event));
    }

    pub(super) fn hear_news(&mut self) -> Result<()> {
        let news: Vec<_> = {
            let mut session = self.link.session();
            std::iter::from_fn(|| session.poll_event()).collect()
        };
        news.into_iter().try_for_each(|event| self.hear(event))
    }

    fn hear(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Admitted { .. } => self.raise(MatchEvent::RoomChanged),
            Event::TicketChanged => self.keep_ticket(),
            Event::HostLost => self.raise(MatchEvent::HostLost),
            Event::HostFound { host } => self.raise(MatchEvent::HostFound { member: host }),
            Event::TooSlow => self.raise(MatchEvent::TooSlow),
            Event::Rewound => {
                self.stage.iter_mut().flat_map(|it| &mut it.tape).for_each(Tape::rewind);
                self.cut_earlier_tapes(0);
            }
            Event::Fetched { hash, bytes } => {
                if let Some(charter) = &self.table.charter {
                    self.files.receive(charter, hash, bytes.as_deref())?;
                }
            }
            Event::Whisper { seat, bytes } => {
                if let Ok(whisper) = codec::decode::<_, 4096>(&bytes) {
                    self.hear_whisper(seat, whisper);
                }
            }
            Event::AllyOrder { seat, bytes } => self.raise(MatchEvent::AllyOrder { seat, bytes }),
            Event::Desync(desync) => {
                self.desync = Some(self.explain(*desync));
                self.raise(MatchEvent::Desync);
            }
            Event::Ended(ending) => self.raise(MatchEvent::Ended(GameResult::of(&ending))),
            Event::Closed(cause) => self.closed_by = cause,
        }
        Ok(())
    }

    pub(super) fn hear_whisper(&mut self, seat: u8, whisper: Whisper) {
        let place = self.table.room.seats().get(usize::from(seat));
        match (whisper, place.and_then(|place| place.member())) {
            (Whisper::Chat(text), Some(member)) if check_chat(&text).is_ok() => {
                self.raise(MatchEvent::Chat { member, text, to_team: true });
            }
            (Whisper::Chat(_), _) => {}
            (Whisper::Ping(ping), _) => self.raise(MatchEvent::Ping { seat, ping }),
        }
    }
}
