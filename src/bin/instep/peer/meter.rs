//! The figures of a peer's `--stats`, each over the last second.

use std::time::{Duration, Instant};

use instep::play::{Match, Traffic};

pub struct Meter {
    since: Instant,
    traffic: Traffic,
    last_tick: (u32, Instant),
    longest_gap: Duration,
}

impl Meter {
    pub fn new() -> Self {
        let now = Instant::now();
        Self {
            since: now,
            traffic: Traffic::default(),
            last_tick: (0, now),
            longest_gap: Duration::ZERO,
        }
    }

    /// Gives a line once a second.
    pub fn read(&mut self, game: &Match) -> Option<String> {
        let (tick, now) = (game.tick_count(), Instant::now());
        if tick != self.last_tick.0 || !game.is_under_way() {
            self.longest_gap = self.longest_gap.max(now - self.last_tick.1);
            self.last_tick = (tick, now);
        }
        let seconds = Some((now - self.since).as_secs_f64()).filter(|&seconds| seconds >= 1.0)?;
        self.since = now;
        let before = std::mem::replace(&mut self.traffic, game.traffic());
        let sent = (self.traffic.bytes_sent - before.bytes_sent) as f64 / seconds;
        let received = (self.traffic.bytes_received - before.bytes_received) as f64 / seconds;
        let gap = std::mem::take(&mut self.longest_gap).as_millis();
        let fighting = game.units_fighting();
        let me = game.peers().into_iter().find(|peer| Some(peer.member) == game.member())?;
        Some(format!(
            "stats tick={tick} fighting={fighting} longest_gap_ms={gap} ping_ms={} \
             loss_percent={} lag_turns={} sent_per_s={sent:.0} received_per_s={received:.0}",
            me.ping_ms, me.loss_percent, me.lag_turns
        ))
    }
}
