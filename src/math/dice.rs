//! The one source of chance.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::codec::{self, Decode, Encode};

/// A seeded ChaCha8 generator with draws that never change between versions.
#[derive(Clone, Debug)]
pub(crate) struct Dice {
    generator: ChaCha8Rng,
    state: DiceState,
}

/// All that is needed to carry on a sequence of rolls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub(crate) struct DiceState {
    pub seed: u64,
    pub stream: u64,
    pub words_drawn: u64,
}

/// One draw that stands for a whole tick's rolls, so that threads can roll in any order.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DiceKey(u64);

impl Dice {
    /// Dice for one purpose ("world", "map"): purposes that share a seed do not share rolls.
    pub fn new(seed: u64, purpose: &str) -> Self {
        Self::resume(DiceState { seed, stream: codec::hash(purpose.as_bytes()), words_drawn: 0 })
    }

    pub fn resume(state: DiceState) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&state.seed.to_le_bytes());
        let mut generator = ChaCha8Rng::from_seed(key);
        generator.set_stream(state.stream);
        generator.set_word_pos(u128::from(state.words_drawn));
        Self { generator, state }
    }

    pub fn state(&self) -> DiceState {
        self.state
    }

    pub fn word(&mut self) -> u32 {
        let word = self.generator.next_u32();
        self.state.words_drawn = self.state.words_drawn.wrapping_add(1);
        // The generator counts further than the state can, and must start over with it.
        if self.state.words_drawn == 0 {
            self.generator.set_word_pos(0);
        }
        word
    }

    /// A number from 0 up to but not including `bound`, each equally likely; 0 for a bound of 0.
    pub fn below(&mut self, bound: u32) -> u32 {
        let biased = bound.wrapping_neg().checked_rem(bound).unwrap_or(0);
        loop {
            let scaled = u64::from(self.word()) * u64::from(bound);
            if scaled as u32 >= biased {
                return (scaled >> 32) as u32;
            }
        }
    }

    /// A number from `low` up to but not including `end`.
    pub fn between(&mut self, low: i32, end: i32) -> i32 {
        low.wrapping_add_unsigned(self.below(end.max(low).abs_diff(low)))
    }

    /// True `percent` times in a hundred. A chance of zero draws nothing.
    pub fn chance(&mut self, percent: i32) -> bool {
        percent > 0 && (self.below(100) as i32) < percent
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u32 + 1) as usize);
        }
    }

    pub fn key(&mut self) -> DiceKey {
        DiceKey(u64::from(self.word()) << 32 | u64::from(self.word()))
    }
}

impl DiceKey {
    /// The roll that this key holds for `subject`.
    pub fn word(self, subject: u32) -> u32 {
        codec::chain(self.0, &subject.to_le_bytes()) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn resumed_dice_carry_on_from_any_draw() {
        let mut dice = Dice::new(7, "world");
        for bound in 0..200 {
            let mut resumed = Dice::resume(dice.state());
            assert_eq!(resumed.below(bound), dice.below(bound));
            assert_eq!(resumed.word(), dice.word());
        }
    }

    #[test]
    fn dice_start_over_after_the_last_draw_that_their_state_can_count() {
        let mut fresh = Dice::new(7, "world");
        let mut spent = Dice::resume(DiceState { words_drawn: u64::MAX, ..fresh.state() });
        spent.word();
        assert_eq!(spent.state(), fresh.state());
        assert_eq!(spent.word(), fresh.word());
    }

    #[test]
    fn bounded_draws_are_even() {
        let mut dice = Dice::new(1, "world");
        let mut counts = [0; 6];
        (0..60_000).for_each(|_| counts[dice.below(6) as usize] += 1);
        assert!(counts.iter().all(|count| (9_700..10_300).contains(count)), "{counts:?}");
    }
}
