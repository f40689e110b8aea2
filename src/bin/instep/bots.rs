//! `instep bots`: a load test of a server's town square.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use instep::play::Invite;
use instep::server::{SquareEvent, Visitor, VisitorConfig};

use crate::console::{note, printable, progress, say};
use crate::meter::with_headers;

const FRAME: Duration = Duration::from_millis(20);
const ENTRY_PATIENCE: Duration = Duration::from_secs(20);

#[derive(clap::Args)]
pub struct Arguments {
    /// The server's invite
    #[arg(value_name = "CODE")]
    invite: String,
    /// How many bots, each with a socket and an identity of its own
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u16).range(1..))]
    count: u16,
    /// How long they wander
    #[arg(long, value_name = "S", default_value_t = 120, value_parser = value_parser!(u32).range(1..))]
    seconds: u32,
    /// The game whose players they meet
    #[arg(long, value_name = "ID", default_value = "", hide_default_value = true)]
    game_id: String,
}

struct Bot {
    visitor: Visitor,
    dice: fastrand::Rng,
    turns_at: Duration,
    greets_at: Duration,
    entered_at: Option<Duration>,
    has_dropped: bool,
}

impl Bot {
    /// One frame. A bot that has lost its place once counts as dropped, even if it gets back in.
    fn live(&mut self, now: Duration) -> instep::Result<()> {
        self.visitor.update()?;
        while let Some(event) = self.visitor.next_event() {
            match event {
                SquareEvent::Entered => self.entered_at = self.entered_at.or(Some(now)),
                SquareEvent::Lost => self.has_dropped |= self.entered_at.is_some(),
                SquareEvent::Appeared(_) if now >= self.greets_at => {
                    self.greets_at = now + self.wait(10..30);
                    self.visitor.say("hi")?;
                }
                _ => {}
            }
        }
        if now >= self.turns_at { self.turn(now) } else { Ok(()) }
    }

    /// Takes any direction.
    fn turn(&mut self, now: Duration) -> instep::Result<()> {
        let (me, size) = (self.visitor.me(), self.visitor.size());
        let Some(me) = self.visitor.players().find(|player| Some(player.id) == me) else {
            return Ok(());
        };
        self.turns_at = now + self.wait(1..3);
        let angle = self.dice.f32() * std::f32::consts::TAU;
        let mut way = [angle.cos(), angle.sin()];
        for ((part, place), side) in way.iter_mut().zip(me.place).zip(size) {
            // Away from an edge that two seconds' walk would reach.
            if !(0.0..f32::from(side)).contains(&(place + *part * 8.0)) {
                *part = -*part;
            }
        }
        self.visitor.walk(way)
    }

    fn wait(&mut self, seconds: std::ops::Range<u64>) -> Duration {
        Duration::from_millis(self.dice.u64(seconds.start * 1000..seconds.end * 1000))
    }
}

pub fn run(Arguments { invite, count, seconds, game_id }: Arguments) -> Result<()> {
    let server: Invite = invite.parse()?;
    let enter = |number: u16| {
        let mut config = VisitorConfig::default();
        (config.name, config.game_id) = (format!("Bot {number}"), game_id.clone());
        let visitor = Visitor::enter(&server, config).with_context(|| format!("bot {number}"))?;
        let (turns_at, greets_at, entered_at, has_dropped) = Default::default();
        Ok(Bot {
            visitor,
            dice: fastrand::Rng::with_seed(number.into()),
            turns_at,
            greets_at,
            entered_at,
            has_dropped,
        })
    };
    let mut bots = (1..=count).map(enter).collect::<Result<Vec<_>>>()?;
    let length = Duration::from_secs(seconds.into());
    let in_view = wander(&mut bots, length)?;
    let rate = |bot: &Bot| {
        let stay = length.saturating_sub(bot.entered_at.unwrap_or_default()).max(FRAME);
        with_headers(bot.visitor.traffic()).bytes_received * 1000 / stay.as_millis() as u64
    };
    let mean = bots.iter().map(rate).sum::<u64>() / u64::from(count);
    let most = bots.iter().map(rate).max().unwrap_or_default();
    let error = bots.iter().map(|bot| bot.visitor.worst_error()).fold(0.0, f32::max);
    say!(
        "in_view={in_view:.1} mean_bytes_a_second={mean} most_bytes_a_second={most} worst_error_tiles={error:.3}"
    )?;
    let dropped = bots.iter().filter(|bot| bot.has_dropped || bot.visitor.me().is_none()).count();
    say!("bots={count} dropped={dropped}")?;
    ensure!(dropped == 0, "{dropped} of {count} bots dropped or never got in");
    Ok(())
}

/// Returns how many others a bot had in view, on average.
fn wander(bots: &mut [Bot], length: Duration) -> Result<f64> {
    let bar = progress("seconds", Some(length.as_secs()));
    let (started, mut sightings, mut looks, mut has_complained) = (Instant::now(), 0, 0u64, false);
    while started.elapsed() < length {
        let now = started.elapsed();
        for bot in &mut *bots {
            if let Err(error) = bot.live(now)
                && !std::mem::replace(&mut has_complained, true)
            {
                bar.suspend(|| note(printable(&format!("a bot dropped: {error}"))));
            }
            sightings += bot.visitor.players().len().saturating_sub(1) as u64;
            looks += 1;
        }
        let has_anyone_entered = bots.iter().any(|bot| bot.entered_at.is_some());
        ensure!(has_anyone_entered || now < ENTRY_PATIENCE, "no bot has got into the square");
        bar.set_position(now.as_secs());
        std::thread::sleep((now + FRAME).saturating_sub(started.elapsed()));
    }
    Ok(sightings as f64 / looks.max(1) as f64)
}
