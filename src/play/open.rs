//! The four ways into a match: offline, hosting, joining and rejoining.

use std::collections::VecDeque;

use super::files::Files;
use super::lineup::empty_seat;
use super::link::{Errand, Line, Link};
use super::listing::Notice;
use super::table::{Charter, MAX_MATCH_DATA_BYTES, Table, Word};
use super::{Invite, Match, MatchConfig, Network, OwnGame, RoomConfig, Settings, Ticket};
use crate::codec;
use crate::error::{Result, ensure};
use crate::room::{Room, Schedule, Seat, Terms};
use crate::session::{Build, Config, Session};
use crate::sim::{Control, World, check_threads};
use crate::turn::Role;

/// The table takes one of the session's 256.
pub(crate) const MAX_SECTIONS: usize = 255;

impl Match {
    /// A match with no network, no thread, no delay on orders and no countdown.
    pub fn offline(config: MatchConfig, mut room: RoomConfig) -> Result<Self> {
        (room.countdown_ms, room.settings.min_delay_ms) = (0, 0);
        room.settings.pause_budget_ms = u32::MAX;
        room.settings.loading_ms = u32::MAX;
        if config.own_game().is_none() {
            // There is nobody to compare with.
            room.settings.hash_every = 1_000;
        }
        Self::create(config, room, Line::offline(), true)
    }

    /// Opens a room that others join by its [`invite`](Self::invite).
    pub fn host(config: MatchConfig, room: RoomConfig, network: Network) -> Result<Self> {
        let line = Line::open(network, &Errand::Host(&room))?;
        Self::create(config, room, line, false)
    }

    /// Starts to join a room. It keeps trying for 20 s, after which `update` says why it failed.
    pub fn join(config: MatchConfig, invite: &Invite, network: Network) -> Result<Self> {
        let line = Line::open(network, &Errand::Join(invite))?;
        let (files, me) = (Files::new(&config.game, None, None), line.transport.identity());
        let session = Session::join(config.for_session(&files, &line)?, invite, me)?;
        Self::enter(config, files, session, line)
    }

    /// Starts to take back the seat that `ticket` was given for.
    pub fn rejoin(config: MatchConfig, ticket: &Ticket, network: Network) -> Result<Self> {
        let line = Line::open(network, &Errand::Rejoin(ticket))?;
        let (files, me) = (Files::new(&config.game, None, None), line.transport.identity());
        let session = Session::rejoin(config.for_session(&files, &line)?, ticket, me)?;
        Self::enter(config, files, session, line)
    }

    fn create(config: MatchConfig, mut plan: RoomConfig, line: Line, alone: bool) -> Result<Self> {
        let (files, room) = match plan.resume.take() {
            Some(save) => save.reopen(&config, &mut plan, alone)?,
            None => {
                let files = Files::new(&config.game, plan.map.clone(), None);
                let room = plan.room(&config, &files, alone)?;
                (files, room)
            }
        };
        let size = plan.data.len();
        ensure!(
            size <= MAX_MATCH_DATA_BYTES,
            LimitExceeded,
            "the match's data is {size} bytes; the limit is {MAX_MATCH_DATA_BYTES}"
        );
        let (tick_micros, rules) = match config.own_game() {
            Some(own) => (own.tick_micros, String::new()),
            None => {
                let rules = files.cook(room.recipe())?;
                (rules.tick_ms.saturating_mul(1000), rules.name.clone())
            }
        };
        let has_password = !config.password.is_empty();
        let notice = plan.listed.then_some(Notice { rules, has_password });
        let max_players = room.seats().len() as u8;
        let settings = Settings { turn_micros: tick_micros, max_players, ..plan.settings };
        let me = line.transport.identity();
        let own_side = config.for_session(&files, &line)?;
        let mut session = match &line.servers[..] {
            [] => Session::host(own_side, settings, line.room_id, me)?,
            servers => Session::found(own_side, settings, line.room_id, servers, me)?,
        };
        let [rules, map, resumption] = files.offer(&mut session);
        session.check_offers()?;
        let RoomConfig { tick_limit, data, .. } = plan;
        let charter = Charter {
            rules,
            rules_hash: files.rules_hash(),
            map,
            resumption,
            tick_micros,
            tick_limit,
            data,
            notice,
        };
        session.say(codec::encode(&Word::Open(charter, Box::new(room))))?;
        Self::enter(config, files, session, line)
    }

    fn enter(config: MatchConfig, files: Files, mut session: Session, line: Line) -> Result<Self> {
        // Any peer may become the host, and be asked for what it brought.
        files.offer(&mut session);
        Ok(Self {
            link: Link::new(session, line, config.manual)?,
            config,
            files,
            table: Table::default(),
            stage: None,
            earlier_tapes: Vec::new(),
            tasks: VecDeque::new(),
            exchange: Default::default(),
            deadline: None,
            events: Default::default(),
            asked: VecDeque::new(),
            start_is_sent: false,
            desync: None,
            closed_by: None,
            failure: None,
        })
    }
}

impl MatchConfig {
    fn for_session(&self, files: &Files, line: &Line) -> Result<Config> {
        check_threads(self.threads.max(1))?;
        for path in self.ticket_path.iter().chain(&self.record_path) {
            codec::check_writable(path)?;
        }
        if let Some(own) = self.own_game() {
            let count = own.sections.len();
            let fits = (1..=MAX_SECTIONS).contains(&count);
            ensure!(fits, InvalidArgument, "a hash has 1 to {MAX_SECTIONS} sections, not {count}");
        }
        let build = Build {
            // A game's own simulation does not care how Instep's world behaves.
            revision: if self.own_game().is_some() { 0 } else { World::REVISION.into() },
            rules_hash: Files::new(&self.game, None, None).rules_hash().or(files.rules_hash()),
            game_id: self.game_id.clone(),
            game_version: self.game_version.clone(),
        };
        Ok(Config {
            build,
            role: if self.spectate { Role::Spectator } else { Role::Player },
            name: if self.name.is_empty() { &line.user_name } else { &self.name }.clone(),
            profile: self.profile.clone(),
            password: self.password.clone(),
            started_at_ms: line.wall_clock_ms(),
        })
    }
}

impl RoomConfig {
    fn room(&self, config: &MatchConfig, files: &Files, alone: bool) -> Result<Room> {
        let (terms, teams) = if let Some(own) = config.own_game() {
            ensure!(self.recipe.is_empty(), InvalidArgument, "recipes need a rules file");
            let teams = (0..).zip(&self.setup.seats).map(|(at, seat)| seat.team.unwrap_or(at));
            ((String::new(), own.terms()), teams.collect())
        } else {
            ensure!(
                files.rules_hash().is_some(),
                InvalidArgument,
                "a host needs rules or a saved game"
            );
            (files.terms(&self.recipe)?, self.setup.teams(&*files.cook(&self.recipe)?)?)
        };
        let seats = self.setup.seats.iter().zip(teams).map(|(seat, team)| {
            let kept_for = (seat.control == Control::Person).then(String::new);
            Seat { kept_for, ..empty_seat(seat, team) }
        });
        let seats: Vec<_> = seats.collect();
        let kept = seats.iter().filter(|seat| seat.kept_for.is_some()).count() as u8;
        Room::new(terms, self.schedule(kept, alone), self.setup.seed, seats)
    }

    pub(super) fn schedule(&self, seats_kept: u8, alone: bool) -> Schedule {
        Schedule {
            people: if alone { 1 } else { self.people.max(seats_kept) },
            countdown_ms: self.countdown_ms,
            draft_pick_ms: self.draft_pick_ms,
        }
    }
}

impl OwnGame {
    pub(super) fn terms(&self) -> Terms {
        Terms {
            mode: self.faction_mode,
            shared_factions: self.shared_factions,
            best_of: self.best_of,
            ..Terms::of_factions(self.factions, self.perks)
        }
    }
}
