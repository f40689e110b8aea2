//! Sealed inputs into the world: the one path for live play, catching up and replays.

use crate::error::Result;
use crate::sim::{SeatChange, World};
use crate::turn::{Input, SeatEvent};

/// Gives the world the orders and seat changes gathered since its last tick, and ticks it.
pub(crate) fn tick(world: &mut World, inputs: &[Input]) -> Result<()> {
    for input in inputs {
        match *input {
            Input::Order { seat, ref bytes } => world.submit_sealed(seat, bytes),
            Input::Seat { seat, change } => match change {
                SeatEvent::LentToAi => world.change_seat(seat, SeatChange::LentToAi),
                SeatEvent::Returned => world.change_seat(seat, SeatChange::Returned),
                SeatEvent::Left => world.change_seat(seat, SeatChange::Left),
                SeatEvent::Surrendered => world.change_seat(seat, SeatChange::Surrendered),
                // The world is where that came from.
                SeatEvent::Eliminated => {}
            },
        }
    }
    world.tick()
}
