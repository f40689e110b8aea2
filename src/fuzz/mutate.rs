//! Changes to an input that know how Instep writes numbers and text.

use crate::codec;
use crate::math::Dice;

/// At and beside the edges of the integer types and of the documented limits.
const EDGES: [u64; 14] = [
    0,
    4,
    8,
    64,
    100,
    256,
    2048,
    1 << 15,
    1 << 16,
    10_000_000,
    100_000_000,
    1 << 31,
    1 << 32,
    1 << 63,
];

/// Makes one change, which follows from the seed. The first byte, which picks the form, stays.
pub fn mutate(input: &mut Vec<u8>, seed: u64) {
    if input.len() < 2 {
        return input.push(seed as u8);
    }
    let dice = &mut Dice::new(seed, "mutation");
    let [at, other] = [(); 2].map(|()| 1 + dice.below(input.len() as u32 - 1) as usize);
    let edge = EDGES[dice.below(EDGES.len() as u32) as usize];
    let number = edge.wrapping_add_signed(dice.between(-2, 2).into());
    let width = 1 << dice.below(3);
    let rest = &input[at..];
    let (range, new) = match (str::from_utf8(&input[1..]).is_ok(), dice.below(8)) {
        (true, 0..4) => {
            (run_after(input, at, u8::is_ascii_digit), (number as i64).to_string().into())
        }
        (true, 4..7) => {
            let is_in_word = |byte: &u8| byte.is_ascii_alphabetic() || *byte == b'_';
            (run_after(input, at, is_in_word), input[run_after(input, other, is_in_word)].to_vec())
        }
        (false, 0..3) => {
            let mut after = rest;
            let _ = codec::decode_front::<u64, 16>(&mut after);
            (at..input.len() - after.len(), codec::encode(&number))
        }
        (false, 3) => (at..at + width, number.to_le_bytes()[..width].to_vec()),
        (false, 4) => (at..at + width, input[other..].iter().copied().take(width).collect()),
        (false, 5 | 6) => (at..at + 1, vec![rest[0].wrapping_add(dice.between(-3, 4) as u8)]),
        _ => (at..at + dice.below(4) as usize, dice.word().to_le_bytes()[..width - 1].to_vec()),
    };
    input.splice(range.start..range.end.min(input.len()), new);
}

/// The first whole run of such bytes that ends after `at`; an empty one if there is none.
fn run_after(input: &[u8], at: usize, belongs: fn(&u8) -> bool) -> std::ops::Range<usize> {
    let inside = at + input[at..].iter().position(belongs).unwrap_or(0);
    let before = input[1..inside].iter().rev().take_while(|byte| belongs(byte)).count();
    inside - before..inside + input[inside..].iter().take_while(|byte| belongs(byte)).count()
}
