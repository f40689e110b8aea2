//! What each sealed entry does to the table.

use super::frame::Task;
use super::steps::Purpose;
use super::table::{Progress, TABLE_LIMIT, Word};
use super::{GameResult, Match, MatchEvent};
use crate::codec;
use crate::room::{Phase, Request};
use crate::turn::{Ending, Entry, Input, Lineup, MemberId, Role, SeatEvent};

impl Match {
    pub(super) fn take_entry(&mut self, turn: u32, entry: Entry) {
        let room = &mut self.table.room;
        match entry {
            Entry::Order { seat, bytes } => {
                if let Some(game) = &mut self.table.game {
                    game.waiting.push(Input::Order { seat, bytes });
                }
                return;
            }
            Entry::Session(_) | Entry::Joined { role: Role::Server, .. } => return,
            Entry::Room { member, bytes } => return self.take_word(member, &bytes),
            Entry::Joined { member, role, name, profile } => {
                room.admit(member, name.clone(), profile, role == Role::Player);
                self.raise(MatchEvent::Joined { member, name });
            }
            Entry::Left { member, why } => {
                let Some(name) = room.person(member).map(|it| it.name.clone()) else { return };
                room.dismiss(member);
                self.raise(MatchEvent::Left { member, name, why });
            }
            Entry::Owner { member } => {
                room.set_leader(member);
                self.start_is_sent = false;
                self.raise(MatchEvent::Leader { member });
            }
            Entry::Start(lineup) => self.start_game(turn, &lineup),
            Entry::End(ending) => self.end_game(&ending),
            _ => return self.take_game_entry(entry),
        }
        self.raise(MatchEvent::RoomChanged);
    }

    fn take_game_entry(&mut self, entry: Entry) {
        let Some(game) = &mut self.table.game else { return };
        let event = match entry {
            Entry::Begin => {
                game.has_begun = true;
                MatchEvent::Began
            }
            Entry::Seat { seat, change } => {
                let Some(state) = game.seats.get_mut(usize::from(seat)) else { return };
                match change {
                    SeatEvent::LentToAi => state.is_lent = true,
                    SeatEvent::Returned => state.is_lent = false,
                    SeatEvent::Left => state.has_left = true,
                    SeatEvent::Surrendered | SeatEvent::Eliminated => state.is_out = true,
                }
                game.waiting.push(Input::Seat { seat, change });
                MatchEvent::Seat { seat, change }
            }
            Entry::SurrenderVote { seat, yes } => {
                let Some(state) = game.seats.get_mut(usize::from(seat)) else { return };
                state.votes_to_surrender = yes;
                MatchEvent::SurrenderVote { seat, yes }
            }
            Entry::Paused(pause) => {
                game.pause = Some(pause);
                MatchEvent::Paused(pause)
            }
            Entry::Resumed => {
                game.pause = None;
                MatchEvent::Resumed
            }
            Entry::Speed { percent } => {
                game.speed_percent = percent;
                MatchEvent::Speed { percent }
            }
            _ => return,
        };
        self.raise(event);
    }

    /// A word that makes no sense is skipped by every peer alike.
    fn take_word(&mut self, by: MemberId, bytes: &[u8]) {
        match codec::decode::<Word, TABLE_LIMIT>(bytes) {
            Ok(Word::Open(charter, room)) => {
                let may_open = self.table.charter.is_none() && self.table.room.leader() == Some(by);
                if may_open && charter.check_sense(&room).is_ok() {
                    self.table.room.open(*room);
                    self.table.charter = Some(charter);
                    self.raise(MatchEvent::RoomChanged);
                }
            }
            Ok(Word::Ask(request)) if self.table.charter.is_some() => {
                self.take_request(by, request)
            }
            Ok(Word::Ask(_)) | Err(_) => {}
        }
    }

    fn take_request(&mut self, by: MemberId, request: Request) {
        let is_mine = self.member() == Some(by) && self.asked.front() == Some(&request);
        if is_mine {
            self.asked.pop_front();
        }
        let answer = self.table.room.ask(by, &request, &|recipe| self.files.terms(recipe));
        match (answer, request) {
            (Ok(()), Request::Chat(text)) => {
                self.raise(MatchEvent::Chat { member: by, text, to_team: false });
            }
            (Ok(()), _) => self.raise(MatchEvent::RoomChanged),
            (Err(error), _) if is_mine => self.raise(MatchEvent::Refused(error)),
            (Err(_), _) => {}
        }
    }

    fn start_game(&mut self, turn: u32, lineup: &Lineup) {
        let room = &mut self.table.room;
        if room.phase() != Phase::Playing || self.table.game.is_some() {
            return;
        }
        room.confirm_lineup(lineup.seats.iter().map(|seat| seat.member));
        let mut game = Progress { first_turn: turn, speed_percent: 100, ..Progress::default() };
        if let Some(saved) = self.resumption() {
            (game.first_tick, game.tick) = (saved.tick, saved.tick);
            game.waiting = saved.first_inputs(&self.table.room);
            let load = Task::Load(saved.state.clone(), Purpose::Resume);
            self.do_next([Task::Stage { from_start: false }, load]);
        } else {
            self.do_next([Task::Stage { from_start: true }]);
        }
        (self.table.game, self.table.result, self.start_is_sent) = (Some(game), None, false);
    }

    fn end_game(&mut self, ending: &Ending) {
        if self.table.game.take().is_some() {
            let result = GameResult::of(ending);
            self.table.room.finish(result.winner);
            self.table.result = Some(result);
        }
    }

    pub(super) fn end_turn(&mut self, ticks: bool) {
        let room = &mut self.table.room;
        let before = (room.phase(), room.drafting_seat());
        room.elapse(self.table.charter.as_ref().map_or(0, |it| (it.tick_micros + 500) / 1000));
        if before != (room.phase(), room.drafting_seat()) {
            self.raise(MatchEvent::RoomChanged);
        }
        let is_over = self.is_over();
        let Some(game) = self.table.game.as_mut().filter(|_| ticks) else { return };
        let inputs = std::mem::take(&mut game.waiting);
        if is_over {
            return;
        }
        game.tick = game.tick.saturating_add(1);
        if self.config.sync_test {
            self.do_next([Task::Save(Purpose::BeforeTest(inputs)), Task::AfterTick]);
        } else {
            self.do_next([Task::Tick(inputs), Task::AfterTick]);
        }
    }
}
