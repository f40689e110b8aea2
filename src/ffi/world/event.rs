//! Events.

use super::InstepWorld;
use super::handle::{change, outside_rule_step, viewer};
use crate::ffi::boundary::{Record, write_rows};
use crate::ffi::numbers::id;
use crate::ffi::{InstepFlag, InstepResult};
use crate::rules::KindId;
use crate::sim::{Event, EventKind, UnitId};

/// `unit` entered the world; `other` made it. A building starts unfinished.
pub const INSTEP_EVENT_SPAWNED: u32 = 1;
/// The building `unit` is finished.
pub const INSTEP_EVENT_BUILT: u32 = 2;
/// `unit` died; `other`, if any, killed it.
pub const INSTEP_EVENT_KILLED: u32 = 3;
/// `unit` left the world without dying: used up, picked up, cancelled or removed.
pub const INSTEP_EVENT_REMOVED: u32 = 4;
/// `unit` loosed a shot at `other`.
pub const INSTEP_EVENT_FIRED: u32 = 5;
/// `other` took `amount` health from `unit`; `detail` is 1 for a critical hit.
pub const INSTEP_EVENT_HIT: u32 = 6;
/// `unit` dodged a blow from `other`.
pub const INSTEP_EVENT_DODGED: u32 = 7;
/// `other` gave `amount` health to `unit`.
pub const INSTEP_EVENT_HEALED: u32 = 8;
/// `unit` cast ability `detail` at `x`, `y` or on `other`.
pub const INSTEP_EVENT_CAST: u32 = 9;
/// `unit` came under effect `detail`.
pub const INSTEP_EVENT_EFFECT_STARTED: u32 = 10;
/// Effect `detail` left `unit`.
pub const INSTEP_EVENT_EFFECT_ENDED: u32 = 11;
/// `unit` was of kind `detail`, and is now of `unit_kind`.
pub const INSTEP_EVENT_KIND_CHANGED: u32 = 12;
/// `unit` passed from `other_owner` to `owner`.
pub const INSTEP_EVENT_OWNER_CHANGED: u32 = 13;
/// `owner` finished level `amount` of upgrade `detail` at `unit`.
pub const INSTEP_EVENT_RESEARCHED: u32 = 14;
/// `owner` got `amount` of resource `detail` through `unit`, or as a gift from `other_owner`.
pub const INSTEP_EVENT_EARNED: u32 = 15;
/// An order of `owner` was refused; `detail` is an `INSTEP_REFUSAL_` constant.
pub const INSTEP_EVENT_ORDER_REFUSED: u32 = 16;
/// The seat `owner` changed hands; `detail` is an `INSTEP_SEAT_` constant.
pub const INSTEP_EVENT_SEAT_CHANGED: u32 = 17;
/// The seat `owner` is out of the match.
pub const INSTEP_EVENT_KNOCKED_OUT: u32 = 18;
/// The team `owner` won, or nobody did if that is neutral.
pub const INSTEP_EVENT_DECIDED: u32 = 19;
/// Timer `detail` went off.
pub const INSTEP_EVENT_TIMER_FIRED: u32 = 20;
/// The tile at `x`, `y` changed; `detail` is an `INSTEP_TERRAIN_` constant.
pub const INSTEP_EVENT_TILE_CHANGED: u32 = 21;
/// Your rule step raised it, with a `detail` and an `amount` of its own.
pub const INSTEP_EVENT_CUSTOM: u32 = 22;
/// A seek, a rejoin or a repair swapped the whole state: forget every id and read the views again.
pub const INSTEP_EVENT_WORLD_REPLACED: u32 = 23;

/// A row that says what happened. `unit` is its subject and `other` its cause; either may be dead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct InstepEvent {
    /// An `INSTEP_EVENT_` constant.
    pub kind: u32,
    /// The tick that raised it.
    pub tick: u32,
    /// Where, in fixed-point tiles.
    pub x: i32,
    /// Where, in fixed-point tiles.
    pub y: i32,
    /// The subject, or 0.
    pub unit: u32,
    /// The kind of `unit`.
    pub unit_kind: u32,
    /// The owner of `unit`, or whom the event is about.
    pub owner: u32,
    /// The cause, or 0.
    pub other: u32,
    /// The kind of `other`.
    pub other_kind: u32,
    /// The owner of `other`.
    pub other_owner: u32,
    /// The seat behind `other`, which differs from `other_owner` for a team's troops.
    pub other_patron: u32,
    /// Each kind says what this is.
    pub detail: u32,
    /// Each kind says what this is.
    pub amount: i32,
    /// 1 if it happened while ticks were being run unseen: play no sound for it.
    pub catching_up: InstepFlag,
}
impl Record for InstepEvent {}

/// The header's kind and detail.
fn codes(event: &Event) -> (u32, u32) {
    let detail = event.detail;
    match event.kind {
        EventKind::Spawned => (INSTEP_EVENT_SPAWNED, detail),
        EventKind::Built => (INSTEP_EVENT_BUILT, detail),
        EventKind::Killed => (INSTEP_EVENT_KILLED, detail),
        EventKind::Removed => (INSTEP_EVENT_REMOVED, detail),
        EventKind::Fired => (INSTEP_EVENT_FIRED, detail),
        EventKind::Hit => (INSTEP_EVENT_HIT, detail),
        EventKind::Dodged => (INSTEP_EVENT_DODGED, detail),
        EventKind::Healed => (INSTEP_EVENT_HEALED, detail),
        EventKind::Cast => (INSTEP_EVENT_CAST, id(detail)),
        EventKind::EffectStarted => (INSTEP_EVENT_EFFECT_STARTED, id(detail)),
        EventKind::EffectEnded => (INSTEP_EVENT_EFFECT_ENDED, id(detail)),
        EventKind::KindChanged => (INSTEP_EVENT_KIND_CHANGED, id(detail)),
        EventKind::OwnerChanged => (INSTEP_EVENT_OWNER_CHANGED, detail),
        EventKind::Researched => (INSTEP_EVENT_RESEARCHED, id(detail)),
        EventKind::Earned => (INSTEP_EVENT_EARNED, id(detail)),
        EventKind::OrderRefused => (INSTEP_EVENT_ORDER_REFUSED, detail),
        EventKind::SeatChanged => (INSTEP_EVENT_SEAT_CHANGED, id(detail)),
        EventKind::KnockedOut => (INSTEP_EVENT_KNOCKED_OUT, detail),
        EventKind::Decided => (INSTEP_EVENT_DECIDED, detail),
        EventKind::TimerFired => (INSTEP_EVENT_TIMER_FIRED, id(detail)),
        EventKind::TileChanged => (INSTEP_EVENT_TILE_CHANGED, detail),
        EventKind::Custom => (INSTEP_EVENT_CUSTOM, detail),
        EventKind::WorldReplaced => (INSTEP_EVENT_WORLD_REPLACED, detail),
    }
}

pub(super) fn event_row(event: &Event) -> InstepEvent {
    let (kind, detail) = codes(event);
    let kind_of = |unit, kind: KindId| if unit == UnitId::NONE { 0 } else { id(kind.0) };
    InstepEvent {
        kind,
        tick: event.tick,
        x: event.at.x.to_bits(),
        y: event.at.y.to_bits(),
        unit: event.unit.0,
        unit_kind: kind_of(event.unit, event.unit_kind),
        owner: event.owner.code().into(),
        other: event.other.0,
        other_kind: kind_of(event.other, event.other_kind),
        other_owner: event.other_owner.code().into(),
        other_patron: event.other_patron.code().into(),
        detail,
        amount: event.amount,
        catching_up: event.catching_up.into(),
    }
}

/// Takes the waiting events that `team` may know of (0: all of them), oldest first, and drops the
/// rest. The newest 65,536 wait until they are taken. Not during the rule step, which has
/// `instep_rule_step_events`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_world_take_events(
    world: *mut InstepWorld,
    team: u32,
    buffer: *mut InstepEvent,
    capacity: usize,
    stride: usize,
    length: *mut usize,
) -> InstepResult {
    unsafe {
        change(world, |world| {
            outside_rule_step(world)?;
            let viewer = viewer(world, team)?;
            let seen: Vec<_> = world.events().iter().filter(|e| e.is_seen_by(viewer)).collect();
            if write_rows(seen.into_iter().map(event_row), buffer, capacity, stride, length)? {
                world.events().clear();
            }
            Ok(())
        })
    }
}
