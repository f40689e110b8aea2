//! One in fifty of the session's simulated storms, with the real world beside its ledger.

use std::sync::{Arc, LazyLock};

use crate::math::Dice;
use crate::play::feed;
use crate::rules::Rules;
use crate::session::tests::{Game, sweep};
use crate::sim::{Autoplay, Control, Setup, World};
use crate::turn::{Entry, Lineup};

static RULES: LazyLock<[Arc<Rules>; 2]> =
    LazyLock::new(|| ["skirmish", "tug"].map(|name| Arc::new(Rules::builtin(name).unwrap())));

struct Real {
    /// Its place in `RULES`.
    game: u8,
    world: World,
}

impl Game for Real {
    fn start(lineup: &Lineup, seed: u64) -> Self {
        let game = Dice::new(seed, "game").below(2) as u8;
        let rules = RULES[usize::from(game)].clone();
        let mut setup = Setup::new(seed, lineup.seats.len() as u8);
        for (seat, planned) in setup.seats.iter_mut().zip(&lineup.seats) {
            (seat.team, seat.control) = (Some(planned.team), Control::Person);
        }
        let map = Arc::new(setup.generate_map(&rules).unwrap());
        Self { game, world: World::new(rules, map, &setup).unwrap() }
    }

    fn tick(&mut self, entries: Vec<Entry>) {
        let inputs: Vec<_> = entries.into_iter().filter_map(Entry::into_input).collect();
        feed::tick(&mut self.world, &inputs).unwrap();
    }

    /// With nothing to do it sends no bytes, which the world refuses.
    fn order(&self, seat: u8, dice: &mut Dice) -> Vec<u8> {
        let mut orders = Autoplay::new(seat).orders(&self.world);
        dice.shuffle(&mut orders);
        orders.first().map_or_else(Vec::new, |order| order.to_bytes().unwrap())
    }

    fn hash(&self) -> u64 {
        self.world.hash()
    }

    fn save(&self) -> Vec<u8> {
        [vec![self.game], self.world.snapshot()].concat()
    }

    fn load(bytes: &[u8]) -> Self {
        let (&game, snapshot) = bytes.split_first().unwrap();
        Self { game, world: World::restore(RULES[usize::from(game)].clone(), snapshot).unwrap() }
    }
}

#[test]
fn real_worlds_survive_one_in_fifty_of_300_storms() {
    sweep::<Real>((0..300).step_by(50));
}

#[test]
#[ignore = "long check"]
fn real_worlds_survive_one_in_fifty_of_20_000_storms() {
    sweep::<Real>((0..20_000).step_by(50));
}
