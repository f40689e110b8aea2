//! What a tick does, one file for each system. [`act`] runs in parallel and only decides; the
//! others run in id order and change the world.

mod act;
mod allowance;
mod casting;
mod changes;
mod combat;
mod construction;
mod deeds;
mod economy;
mod effects;
mod gathering;
mod impact;
mod lanes;
mod lifecycle;
mod production;
mod routing;
mod schedule;
mod sites;
mod spawners;
mod victory;
mod vision;

pub(super) use combat::Blow;
pub(super) use lifecycle::Birth;
pub(super) use production::MAX_JOBS;
pub(super) use routing::MOST_ADMITTED;
pub(super) use vision::Planes;

use super::state::{ActiveEffect, Slot, Source};

/// Buffers that keep their room from tick to tick, and never their meaning.
#[derive(Default)]
pub(super) struct Scratch {
    /// By slot, what each unit decided to do to the rest of the world.
    deeds: Vec<deeds::Deeds>,
    /// Those that wait for a route, in id order.
    askers: Vec<Slot>,
    /// Those about to leave, each with its killer unless it is only removed.
    leaving: Vec<(Slot, Option<Source>)>,
    new_effects: Vec<effects::NewEffect>,
    merged_effects: Vec<ActiveEffect>,
    lists: Vec<Vec<Slot>>,
}

impl Scratch {
    pub fn borrow_list(&mut self) -> Vec<Slot> {
        self.lists.pop().unwrap_or_default()
    }

    pub fn return_list(&mut self, mut list: Vec<Slot>) {
        list.clear();
        self.lists.push(list);
    }
}

/// Work is counted in hundredths of a tick, so that a rate in percent is what one tick adds.
pub(super) fn work_of(ticks: u32) -> i32 {
    (ticks as i32).saturating_mul(100)
}

/// `amount * part / whole`, rounded towards zero and saturating.
fn share_of(amount: i32, part: i32, whole: i32) -> i32 {
    let share = i64::from(amount) * i64::from(part) / i64::from(whole.max(1));
    share.clamp(i32::MIN.into(), i32::MAX.into()) as i32
}

fn percent_of(amount: i32, percent: i32) -> i32 {
    share_of(amount, percent, 100)
}

/// Spreads what each unit does once in `period` ticks evenly over those ticks.
fn is_turn_of(slot: Slot, tick: u32, period: u32) -> bool {
    tick.wrapping_add(slot as u32).is_multiple_of(period)
}
