//! What a server costs: the figures of `serve --stats`.

use std::time::Duration;

use cpu_time::ThreadTime;
use instep::play::Traffic;
use instep::server::Server;

/// Counts the headers of UDP and IPv4 in.
pub fn with_headers(mut traffic: Traffic) -> Traffic {
    const HEADER_BYTES: u64 = 28;
    traffic.bytes_sent += traffic.packets_sent * HEADER_BYTES;
    traffic.bytes_received += traffic.packets_received * HEADER_BYTES;
    traffic
}

/// A tick's time is all the CPU time of its 50 ms, the system's included.
pub struct Meter {
    tick: (u128, ThreadTime),
    second: Span,
    run: Span,
}

#[derive(Default)]
struct Span {
    since: Duration,
    traffic: Traffic,
    busy: Duration,
    worst: Duration,
}

impl Meter {
    pub fn new() -> Self {
        Self { tick: (0, ThreadTime::now()), second: Span::default(), run: Span::default() }
    }

    /// Gives a line once a second.
    pub fn read(&mut self, now: Duration, server: &Server) -> Option<String> {
        let tick = now.as_micros() / Server::TICK.as_micros();
        if tick == self.tick.0 {
            return None;
        }
        let (_, began) = std::mem::replace(&mut self.tick, (tick, ThreadTime::now()));
        let busy = self.tick.1.duration_since(began);
        for span in [&mut self.second, &mut self.run] {
            (span.busy, span.worst) = (span.busy + busy, span.worst.max(busy));
        }
        (now.as_secs() > self.second.since.as_secs()).then(|| {
            let next = Span { since: now, traffic: server.stats().traffic, ..Span::default() };
            std::mem::replace(&mut self.second, next).describe(now, server)
        })
    }

    pub fn total(&self, now: Duration, server: &Server) -> String {
        self.run.describe(now, server)
    }
}

impl Span {
    fn describe(&self, now: Duration, server: &Server) -> String {
        let (stats, seconds) = (server.stats(), (now - self.since).as_secs_f64());
        let on_the_wire = |traffic| {
            let it = with_headers(traffic);
            [it.bytes_sent, it.bytes_received, it.packets_sent + it.packets_received]
        };
        let (after, before) = (on_the_wire(stats.traffic), on_the_wire(self.traffic));
        let [sent, received, packets] =
            [0, 1, 2].map(|at| (after[at] - before[at]) as f64 / seconds);
        let mean_ms = self.busy.as_secs_f64() / seconds * Server::TICK.as_secs_f64() * 1e3;
        format!(
            "tick_mean_ms={mean_ms:.2} tick_worst_ms={:.2} sent_per_s={sent:.0} \
             received_per_s={received:.0} packets_per_s={packets:.0} connections={} rooms={} \
             matches={} visitors={} log_bytes={} cut_off={}",
            self.worst.as_secs_f64() * 1e3,
            stats.connections,
            stats.rooms,
            stats.matches,
            stats.visitors,
            stats.log_bytes,
            stats.cut_off
        )
    }
}
