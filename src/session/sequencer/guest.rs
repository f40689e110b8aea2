//! What the host knows of one member.

use std::collections::VecDeque;

use crate::session::contact::PeerKey;
use crate::session::limits::{GUEST_SILENCE, Time};
use crate::session::members::Members;
use crate::session::message::Request;
use crate::session::outbox::Allowance;

/// What the host knows of a guest's simulation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Trust {
    Proven,
    /// Loaded from a snapshot, and not yet seen to match the others.
    Unproven,
    /// Found to differ.
    Suspect,
    Wanting,
    /// Will get the snapshot of this turn.
    Awaiting(u32),
}

pub(super) struct Guest {
    pub key: PeerKey,
    pub incarnation: u64,
    /// The hello that was last welcomed.
    pub sync: Option<u32>,
    /// This run of it took part in the election, so its word counts from the start.
    pub vouched: bool,
    pub heard_at: Time,
    pub fed: u32,
    pub fed_at: Time,
    pub held: u32,
    pub ran: u32,
    pub is_ready: bool,
    pub is_live: bool,
    pub trust: Trust,
    pub last_report: u32,
    /// The donors whose snapshots it has tried in vain, and how many tries it has had.
    pub shunned: Members,
    pub tries: u8,
    /// Each with the time before which it may not be sealed.
    pub requests: VecDeque<(Time, Request)>,
    pub request_bytes: usize,
    pub allowance: Allowance,
}

impl Guest {
    pub fn new(key: PeerKey, incarnation: u64, heard_at: Time, turn: u32) -> Self {
        Self {
            key,
            incarnation,
            sync: None,
            vouched: false,
            heard_at,
            fed: 0,
            fed_at: 0,
            held: 0,
            ran: turn,
            is_ready: true,
            is_live: false,
            trust: Trust::Suspect,
            last_report: 0,
            shunned: Members::default(),
            tries: 0,
            requests: VecDeque::new(),
            request_bytes: 0,
            allowance: Allowance::default(),
        }
    }

    pub fn is_heard(&self, now: Time) -> bool {
        now < self.heard_at + GUEST_SILENCE
    }

    pub fn is_connected(&self, now: Time) -> bool {
        self.sync.is_some() && self.is_heard(now)
    }
}
