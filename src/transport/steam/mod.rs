//! Rooms as Steam lobbies, and packets over Steam's relay.
//!
//! Nothing here needs a callback, since a game that runs Steam itself keeps those: lobbies are
//! polled, and a lobby's members are let in unasked.

#[cfg_attr(not(steam), allow(dead_code, reason = "only Valve's library reads the questions"))]
mod client;
mod lobby;
mod relay;
#[cfg(steam)]
mod valve;

pub(crate) use lobby::{Lobby, Poster};
pub(crate) use relay::Relay;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};

use data_encoding::BASE64;

use super::lock;
use crate::codec;
use crate::error::{Error, Result, ensure};
use crate::session::Invite;
use client::{Answer, Call, Client, Question};
#[cfg(steam)]
use valve::connect;

/// The keys of a lobby's data: the room's number, and for a public room its game, its listing and
/// whether a player can join.
const ROOM_KEY: &str = "instep_room";
const GAME_KEY: &str = "instep_game";
const LISTING_KEY: &str = "instep_listing";
const OPEN_KEY: &str = "instep_open";
/// As many as Steam returns.
const MAX_ROOMS: usize = 50;

/// Who starts Steam, pumps its events and shuts it down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SteamRunBy {
    /// The game does, and Instep does none of the three.
    Game,
    /// Instep does.
    Instep,
}

/// How a search for rooms stands.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Search {
    /// Steam has not answered yet.
    Running,
    /// The rooms can be read.
    Done,
    /// Why there is no list.
    Failed(Error),
}

/// The Steam client and its user. Clones share it, and each match on Steam holds one.
#[derive(Clone)]
pub struct Steam(Arc<Shared>);

struct Shared {
    client: Box<dyn Client>,
    user: u64,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    accepted: Option<Invite>,
    search: Option<Search>,
    /// With the tag that it looks for.
    search_call: Option<(Call, String)>,
    rooms: Vec<(Invite, Vec<u8>)>,
    /// The lobbies of matches that have not closed.
    occupied: BTreeSet<u64>,
    /// Calls of matches that are gone, which may yet put the user in a lobby.
    abandoned: Vec<Call>,
}

#[cfg(not(steam))]
fn connect(_: SteamRunBy, _: Option<&Path>) -> Result<Box<dyn Client>> {
    Err(crate::error::ErrorKind::Unavailable.because("this build of Instep has no Steam"))
}

impl Steam {
    /// Loads Valve's library, from `library` or by its usual name. The error is `Unavailable`
    /// wherever Steam is absent.
    pub fn open(run_by: SteamRunBy, library: Option<&Path>) -> Result<Self> {
        let client = connect(run_by, library)?;
        let arguments = std::env::args_os().map(|word| word.to_string_lossy().into_owned());
        let line = [client.launch_line()].into_iter().chain(arguments).collect::<Vec<_>>();
        let state = State { accepted: launch_invite(&line.join(" ")), ..State::default() };
        Ok(Self(Arc::new(Shared { user: client.user(), client, state: state.into() })))
    }

    /// The person's Steam id.
    pub fn user(&self) -> u64 {
        self.0.user
    }

    /// Hears of accepted invites and of the search. Call it once a frame.
    pub fn update(&self) -> Result<()> {
        self.tend()?;
        let (client, mut state) = (self.client(), self.state());
        let Some((call, tag)) = &state.search_call else { return Ok(()) };
        let (outcome, rooms) = match call.poll(client) {
            Answer::Waiting => return Ok(()),
            Answer::Done(_) | Answer::Taken => (Search::Done, found_rooms(client, tag)),
            Answer::Failed(error) => (Search::Failed(error.within("cannot search Steam")), vec![]),
        };
        (state.search, state.rooms, state.search_call) = (Some(outcome), rooms, None);
        Ok(())
    }

    /// Lends the invite that the person last accepted, in Steam or by launching the game, and
    /// takes it if `read` did.
    pub(crate) fn read_invite(
        &self,
        read: impl FnOnce(Option<&Invite>) -> Result<bool>,
    ) -> Result<()> {
        let mut state = self.state();
        let is_read = read(state.accepted.as_ref())?;
        state.accepted.take_if(|_| is_read);
        Ok(())
    }

    /// Starts a search for this game's public rooms, in place of any that is running.
    pub fn find_rooms(&self, game_id: &str) -> Result<()> {
        self.check_running()?;
        let (tag, mut state) = (game_tag(game_id), self.state());
        let question =
            Question::Search { key: GAME_KEY, value: tag.clone(), preferred_key: OPEN_KEY };
        state.search_call = Some((Call::new(self.client(), question), tag));
        state.search = Some(Search::Running);
        Ok(())
    }

    /// How the latest search stands.
    pub fn search(&self) -> Option<Search> {
        self.state().search.clone()
    }

    /// The last search's rooms, each with the listing that [`Lobby::describe`] was given there.
    pub(crate) fn found(&self) -> Vec<(Invite, Vec<u8>)> {
        self.state().rooms.clone()
    }

    pub(crate) fn name(&self) -> String {
        self.client().name()
    }

    fn client(&self) -> &dyn Client {
        &*self.0.client
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.0.state)
    }

    fn check_running(&self) -> Result<()> {
        ensure!(self.client().is_running(), Unavailable, "the game has shut Steam down");
        Ok(())
    }

    /// Matches call this too, since Steam connects peers only while it is pumped.
    fn tend(&self) -> Result<()> {
        self.check_running()?;
        let (client, State { accepted, occupied, abandoned, .. }) =
            (self.client(), &mut *self.state());
        *accepted = client.pump().and_then(Invite::to_lobby).or(accepted.take());
        abandoned.retain(|call| {
            let entered = match (call.poll_patiently(client), &call.question) {
                (Answer::Waiting, _) => return true,
                (Answer::Done(lobby), _) => lobby,
                (Answer::Taken, &Question::Join(lobby)) => Some(lobby),
                _ => None,
            };
            entered.filter(|lobby| !occupied.contains(lobby)).inspect(|&lobby| client.leave(lobby));
            false
        });
        Ok(())
    }
}

/// A hash, since Steam's filters ignore letter case and take an empty value for none.
fn game_tag(game_id: &str) -> String {
    format!("{:016x}", codec::hash(game_id.as_bytes()))
}

/// Steam keeps only the latest list, which may be from a search of the game's own.
fn found_rooms(client: &dyn Client, tag: &str) -> Vec<(Invite, Vec<u8>)> {
    let lobbies = (0..MAX_ROOMS).map_while(|index| client.found_lobby(index));
    let room = |lobby| {
        let listing = BASE64.decode(client.data(lobby, LISTING_KEY).as_bytes());
        Invite::to_lobby(lobby).zip(listing.ok())
    };
    lobbies.filter(|&lobby| client.data(lobby, GAME_KEY) == tag).filter_map(room).collect()
}

fn launch_invite(line: &str) -> Option<Invite> {
    let mut words = line.split_whitespace().skip_while(|&word| word != "+connect_lobby");
    Invite::to_lobby(words.nth(1)?.parse().ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_lobby_after_connect_lobby_is_an_invite() {
        let lobby = |line: &str| launch_invite(line).map(|invite| invite.to_string());
        let id = "109775240917155841";
        assert_eq!(lobby(&format!("game -w +connect_lobby {id} -x")).as_deref(), Some(id));
        let user = "+connect_lobby 76561197960265729";
        for line in ["", id, "game +connect_lobby", "+connect_lobby 0", "+connect_lobby x", user] {
            assert_eq!(lobby(line), None, "{line}");
        }
    }
}
