//! A member's numbered requests, kept until no election can lose them, and their limits.

use std::collections::VecDeque;

use super::config::check_sizes;
use super::limits::{
    MAX_NOTE_BYTES, MAX_ORDER_BYTES, MAX_PENDING_BYTES, MAX_PENDING_REQUESTS, MAX_SEATS, SECOND,
    Time,
};
use super::message::{Act, Request};
use super::rate::Rate;
use crate::error::{Result, ensure};

const REQUESTS_A_SECOND: u32 = 60;
const BYTES_A_SECOND: u32 = 8 << 10;
/// How much unused rate is saved up: 128 KiB, or 960 orders.
const BURST: Time = 16 * SECOND;

impl Request {
    pub fn size(&self) -> usize {
        match self {
            Self::InMatch { act: Act::Order { bytes, .. } | Act::Finish(_, bytes), .. }
            | Self::Say(bytes) => bytes.len(),
            _ => 0,
        }
    }

    pub fn validate(&self) -> Result<()> {
        let (what, limit) = match self {
            Self::InMatch { act: Act::Finish(..), .. } => ("result", MAX_NOTE_BYTES),
            Self::InMatch { act: Act::Speed(percent), .. } => {
                let is_valid = (25..=800).contains(percent);
                ensure!(is_valid, InvalidArgument, "the speed is {percent}%, not 25 to 800");
                return Ok(());
            }
            Self::Start(lineup) => {
                let count = lineup.seats.len();
                let is_valid = (1..=MAX_SEATS).contains(&count);
                ensure!(
                    is_valid,
                    InvalidArgument,
                    "a match has 1 to {MAX_SEATS} seats, not {count}"
                );
                let people: Vec<_> = lineup.seats.iter().filter_map(|seat| seat.member).collect();
                let repeats =
                    (1..people.len()).any(|index| people[..index].contains(&people[index]));
                ensure!(!repeats, InvalidArgument, "one member cannot take two seats");
                return Ok(());
            }
            Self::Say(_) => ("message", MAX_ORDER_BYTES),
            _ => ("order", MAX_ORDER_BYTES),
        };
        check_sizes(&[(what, self.size(), limit)])
    }
}

/// One sender's rates: a share for each seat's orders, and one for everything else.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    /// Of requests, and of their bytes.
    shares: [[Rate; 2]; MAX_SEATS + 1],
}

impl Default for Allowance {
    fn default() -> Self {
        let share = [REQUESTS_A_SECOND, BYTES_A_SECOND].map(|rate| Rate::new(rate, BURST));
        Self { shares: [share; MAX_SEATS + 1] }
    }
}

impl Allowance {
    /// Pays `cost` times the usual price of `request`, if there is enough.
    pub fn take(&mut self, now: Time, request: &Request, cost: usize) -> bool {
        let share = match request {
            Request::InMatch { act: Act::Order { seat, .. }, .. } => {
                usize::from(*seat).min(MAX_SEATS)
            }
            _ => MAX_SEATS,
        };
        let [mut count, mut bytes] = self.shares[share];
        let is_allowed = count.take(now, cost) && bytes.take(now, cost * request.size());
        if is_allowed {
            self.shares[share] = [count, bytes];
        }
        is_allowed
    }
}

struct Pending {
    request: Request,
    /// A turn by which it was sealed.
    sealed_by: Option<u32>,
}

#[derive(Default)]
pub(super) struct Outbox {
    pending: VecDeque<Pending>,
    pending_bytes: usize,
    /// The number of the first pending request.
    first: u32,
    /// How many of the pending ones the current host has.
    sent: usize,
    allowance: Allowance,
}

impl Outbox {
    pub fn first(&self) -> u32 {
        self.first
    }

    pub fn requests(&self) -> impl Iterator<Item = &Request> {
        self.pending.iter().map(|pending| &pending.request)
    }

    pub fn not_run_by(&self, turn: u32) -> impl Iterator<Item = &Request> {
        let waiting =
            self.pending.iter().filter(move |pending| pending.sealed_by.is_none_or(|by| by > turn));
        waiting.map(|pending| &pending.request)
    }

    pub fn is_all_sealed(&self) -> bool {
        self.pending.back().is_none_or(|pending| pending.sealed_by.is_some())
    }

    pub fn push(&mut self, now: Time, request: Request) -> Result<()> {
        request.validate()?;
        let has_room = self.pending.len() < MAX_PENDING_REQUESTS
            && self.pending_bytes + request.size() <= MAX_PENDING_BYTES;
        ensure!(
            has_room,
            LimitExceeded,
            "at most {MAX_PENDING_REQUESTS} orders of {MAX_PENDING_BYTES} bytes in all can wait to run"
        );
        ensure!(
            self.allowance.take(now, &request, 1),
            LimitExceeded,
            "orders are limited to {REQUESTS_A_SECOND} and {BYTES_A_SECOND} bytes a second"
        );
        self.pending_bytes += request.size();
        self.pending.push_back(Pending { request, sealed_by: None });
        Ok(())
    }

    pub fn next_unsent(&mut self) -> Option<Request> {
        let request = self.pending.get(self.sent)?.request.clone();
        self.sent += 1;
        Some(request)
    }

    fn count_before(&self, number: u32) -> usize {
        (number.saturating_sub(self.first) as usize).min(self.pending.len())
    }

    /// A host expects request `next`, and has a log of its own.
    pub fn resume_from(&mut self, next: u32) {
        self.sent = self.count_before(next);
        self.pending.iter_mut().for_each(|pending| pending.sealed_by = None);
    }

    /// The log holds the requests before `next` by turn `head`, and is done with up to turn `done`.
    pub fn observe(&mut self, next: u32, head: u32, done: u32) {
        let sealed = self.count_before(next);
        for pending in self.pending.range_mut(..sealed) {
            pending.sealed_by.get_or_insert(head);
        }
        while let Some(pending) =
            self.pending.pop_front_if(|p| p.sealed_by.is_some_and(|turn| turn <= done))
        {
            self.pending_bytes -= pending.request.size();
            (self.first, self.sent) = (self.first + 1, self.sent.saturating_sub(1));
        }
    }
}
