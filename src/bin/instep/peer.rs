//! What `host`, `join` and `rejoin` share: playing a match to its end, and telling what happens.

mod meter;

use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use instep::play::{GameStep, Match, MatchConfig, MatchEvent, Pause, SeatEvent, Standing};
use instep::room::{Phase, Request};

use crate::console::{self, printable, say};
use meter::Meter;

pub const FRAME: Duration = Duration::from_millis(5);
const FRAME_BUDGET: Duration = Duration::from_millis(100);
/// After the game, how long to stay for this peer's replay or for the others.
const FAREWELL: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct PeerOptions {
    /// Pick a free faction and let the AI's brain play this seat
    #[arg(long)]
    pub autoplay: bool,
    /// The name that the others see
    #[arg(long, default_value = "player")]
    name: String,
    /// Print ping, loss, lag and traffic once a second
    #[arg(long)]
    stats: bool,
    /// After a desync, write a report with both states to this file
    #[arg(long, value_name = "FILE")]
    desync_report: Option<PathBuf>,
}

impl PeerOptions {
    pub fn config(&self) -> MatchConfig {
        let mut config = MatchConfig::default();
        (config.autoplay, config.name) = (self.autoplay, self.name.clone());
        config
    }
}

/// Plays until the room's series is over. Whoever leads the room sets the games to `speed`.
pub fn play(game: Match, options: &PeerOptions, speed: Option<u16>) -> Result<()> {
    let mut peer = Peer { game, options, speed, meter: Meter::new(), ended_games: 0 };
    let bar = console::progress("ticks", None);
    while !peer.is_done() {
        let frame = peer.run_frame();
        while let Some((tick, event)) = peer.game.next_event() {
            peer.react(&event)?;
            if let Some(news) = peer.describe(&event) {
                bar.suspend(|| say!("tick {tick}: {}", printable(&news)))?;
            }
        }
        if !peer.is_done() {
            frame?;
        }
        if let Some(line) = peer.meter.read(&peer.game).filter(|_| options.stats) {
            bar.suspend(|| say!("{line}"))?;
        }
        bar.set_position(peer.game.tick_count().into());
        thread::sleep(FRAME);
    }
    drop(bar);
    peer.finish()
}

struct Peer<'a> {
    game: Match,
    options: &'a PeerOptions,
    speed: Option<u16>,
    meter: Meter,
    /// How many of the room's games had been played when this peer last saw one end.
    ended_games: u32,
}

impl Peer<'_> {
    fn run_frame(&mut self) -> Result<()> {
        self.game.update(Some(FRAME_BUDGET))?;
        if self.game.next_step()? == Some(GameStep::RuleStep) {
            bail!("these rules have a rule step, which only the game's own code can run");
        }
        Ok(())
    }

    fn series_is_over(&self) -> bool {
        let was_stopped = self.game.result().is_some_and(|it| it.standing == Standing::Desynced);
        self.game.room().filter(|room| room.phase() == Phase::Results).is_some_and(|room| {
            let all_played = room.games_played() >= u32::from(room.best_of());
            was_stopped || all_played || room.series_winner().is_some()
        })
    }

    fn is_done(&self) -> bool {
        let saw_the_end = self.game.room().is_some_and(|it| it.games_played() == self.ended_games);
        self.series_is_over() && (saw_the_end || self.game.world().is_none())
    }

    fn react(&mut self, event: &MatchEvent) -> Result<()> {
        let phase = self.game.room().map(|room| room.phase());
        match event {
            // With nobody at the keyboard, a peer is always ready.
            MatchEvent::RoomChanged if phase == Some(Phase::Lobby) && !self.options.autoplay => {
                let me = self.game.room().zip(self.game.member());
                let me = me.and_then(|(room, member)| room.person(member));
                if self.game.seat().is_some() && me.is_some_and(|person| !person.ready) {
                    // It is refused while an earlier one is on its way and will start the game.
                    let _ = self.game.request(Request::Ready(true));
                }
            }
            MatchEvent::Began if self.game.is_leader() => {
                self.speed.map(|percent| self.game.set_speed(percent)).transpose()?;
            }
            MatchEvent::Ended(_) => {
                self.ended_games = self.game.room().map_or(0, |room| room.games_played());
                if self.game.is_leader() && phase == Some(Phase::Results) && !self.series_is_over()
                {
                    self.game.request(Request::Rematch)?;
                }
            }
            MatchEvent::Desync => {
                if let Some((path, report)) =
                    self.options.desync_report.as_ref().zip(self.game.desync())
                {
                    instep::replace_file(path, report.to_file().as_bytes())
                        .unwrap_or_else(console::note);
                }
            }
            MatchEvent::WriteFailed(error) => console::note(format_args!("warning: {error}")),
            _ => {}
        }
        Ok(())
    }

    fn describe(&self, event: &MatchEvent) -> Option<String> {
        let name = |member| Some(&self.game.room()?.person(member)?.name);
        Some(match *event {
            MatchEvent::Joined { ref name, .. } => format!("{name} joined"),
            MatchEvent::Left { ref name, .. } => format!("{name} left"),
            MatchEvent::Chat { member, ref text, .. } => format!("{} says: {text}", name(member)?),
            MatchEvent::Started => match self.game.seat() {
                Some(seat) => format!("playing seat {}", seat + 1),
                None => "watching".to_owned(),
            },
            MatchEvent::Seat { seat, change } => {
                let what = match change {
                    SeatEvent::LentToAi => "dropped, and the AI holds it",
                    SeatEvent::Returned => "is back with its player",
                    SeatEvent::Left => "was given up",
                    SeatEvent::Surrendered | SeatEvent::Eliminated => "is out",
                    _ => "changed hands",
                };
                format!("seat {} {what}", seat + 1)
            }
            MatchEvent::Paused(Pause::Asked { seat } | Pause::Absent { seat }) => {
                format!("paused for seat {}", seat + 1)
            }
            MatchEvent::Resumed => "resumed".to_owned(),
            MatchEvent::HostLost => "the host is lost".to_owned(),
            MatchEvent::HostFound { member } => {
                let host = self.game.peers().into_iter().find(|peer| peer.member == member)?;
                format!("the host is {}", host.name)
            }
            MatchEvent::TooSlow => "this machine is too slow to catch up".to_owned(),
            MatchEvent::Desync => self.game.desync()?.to_string(),
            MatchEvent::Ended(result) => {
                let standing = format!("{:?}", result.standing).to_lowercase();
                match result.winner {
                    Some(team) => format!("team {} wins ({standing})", team + 1),
                    None => format!("no team has won ({standing})"),
                }
            }
            _ => return None,
        })
    }

    /// Whether leaving now would cut short this peer's replay or, on the host, another's game.
    fn is_needed(&self) -> bool {
        let (peers, me) = (self.game.peers(), self.game.member());
        let is_host = peers.iter().any(|peer| peer.is_host && Some(peer.member) == me);
        let has_guests = is_host && peers.iter().any(|peer| peer.connected && !peer.is_host);
        has_guests || (self.game.world().is_some() && !self.game.replay_is_whole())
    }

    fn finish(mut self) -> Result<()> {
        let result = self.game.result();
        let own_state = self.game.world().map(|world| (world.tick_count(), world.hash()));
        let ended = Instant::now();
        while self.is_needed() && ended.elapsed() < FAREWELL && self.run_frame().is_ok() {
            thread::sleep(FRAME);
        }
        self.game.leave();
        let Some((tick, hash)) = own_state else {
            bail!("the match was over before this peer came")
        };
        console::final_line(tick, hash)?;
        if result.is_some_and(|result| result.standing == Standing::Desynced) {
            bail!("the match was stopped by a desync");
        }
        Ok(())
    }
}
