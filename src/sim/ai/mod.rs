//! The AI. It reads the world as its team sees it, and acts only through orders that are checked
//! like anyone's.
//!
//! A thought takes a `survey`, then lets `army`, `spells`, `budget` and `labour` give their orders.

mod army;
mod autoplay;
mod budget;
mod labour;
mod lanes;
mod mind;
mod needs;
mod sites;
mod spells;
mod survey;
mod talents;
mod targets;
#[cfg(test)]
mod tests;
mod wishes;

pub use autoplay::Autoplay;
pub(super) use mind::Desk;

use super::World;
use crate::codec::record;
use crate::rules::{Amounts, KindId};

/// What the AI of one seat remembers between thoughts. Any values are safe, and the defaults suit
/// any moment of a match, so it can take over a seat.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Brain {
    accounts: [budget::Account; 4],
    /// A running average of the prices of what it wants, which decides who gathers what.
    demand: Amounts,
    /// Kinds that found no site, each with the tick at which to look again.
    crowded: [(KindId, u32); 8],
    /// A sample of the enemies that it has seen lately.
    met: [Option<KindId>; 6],
    army: army::Force,
    fleet: army::Force,
}
record!(Brain { accounts demand crowded met army fleet });

impl World {
    pub(super) fn run_ai(&mut self) {
        let seats = self.seats().len() as u8;
        for seat in 0..seats {
            let Some(strength) = self.ai_strength(seat) else { continue };
            // Staggered, so that no tick pays for every seat.
            let period = self.rules.ai.tuning(strength).think_every;
            let turn = period * u32::from(seat) / u32::from(seats);
            if (self.state.tick - 1) % period != turn || self.outcome().is_some() {
                continue;
            }
            let (key, mut desk) = (self.dice.key(), std::mem::take(&mut self.desk));
            let mut brain = std::mem::take(&mut self.state.brains[usize::from(seat)]);
            desk.think(self, seat, strength, &mut brain, key);
            self.state.brains[usize::from(seat)] = brain;
            // A refusal raises no event: nobody is there to read it, and the next thought tries again.
            desk.orders.each(|order| _ = self.try_order(seat, order));
            self.desk = desk;
        }
    }
}
