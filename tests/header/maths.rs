//! The arithmetic that is exported for a game's own simulation.

use std::ptr::null;

use instep::ffi::*;

use crate::support::{get, sized};

#[test]
fn fixed_point_dice_and_doubles_give_known_values() {
    assert_eq!(instep_fixed_multiply(3 * INSTEP_ONE, INSTEP_ONE / 2), 3 * INSTEP_ONE / 2);
    assert_eq!(instep_fixed_divide(-INSTEP_ONE, 0), -i32::MAX);
    assert_eq!(instep_fixed_sqrt(2 * INSTEP_ONE), 92_681);
    assert_eq!(instep_fixed_length(3_000 * INSTEP_ONE, -4_000 * INSTEP_ONE), 5_000 * INSTEP_ONE);
    assert_eq!(instep_fixed_sin(5 * INSTEP_TURN / 4), INSTEP_ONE);
    assert_eq!(instep_fixed_cos(INSTEP_TURN / 2), -INSTEP_ONE);
    assert_eq!(instep_fixed_atan2(1, -1), 3 * INSTEP_TURN / 8);
    assert_eq!(instep_double_sin(1.0).to_bits(), 0x3fea_ed54_8f09_0cee);
    assert_eq!(instep_double_atan2(1.0, 0.0), std::f64::consts::FRAC_PI_2);
    assert_eq!(instep_double_pow(2.0, 10.0), 1024.0);
    assert_eq!(get(|hash| unsafe { instep_hash(null(), 0, hash) }), 0x2d06_8005_38d3_94c2);

    let rolls = |dice: &mut InstepDice| {
        [(); 20].map(|()| get(|roll| unsafe { instep_dice_roll(dice, 6, roll) }))
    };
    let mut dice = sized!(InstepDice { seed: 7 });
    let (first, mut saved) = (rolls(&mut dice), dice);
    let second = rolls(&mut dice);
    assert!(first != second && first.iter().all(|&roll| roll < 6));
    assert_eq!(rolls(&mut saved), second);
}

/// A game's replays rest on these bits, so a newer `libm` that changes one cannot be taken.
#[test]
fn the_double_functions_give_the_bits_that_were_released() {
    let results = (1..2000).flat_map(|step| {
        let share = f64::from(step) / 2000.0;
        let wide = share * 700.0 - 350.0;
        [
            instep_double_sin(wide),
            instep_double_cos(wide),
            instep_double_tan(wide),
            instep_double_asin(share),
            instep_double_acos(share),
            instep_double_atan(wide),
            instep_double_exp(wide),
            instep_double_log(share),
            instep_double_sqrt(share),
            instep_double_atan2(share, wide),
            instep_double_pow(share, wide / 10.0),
            instep_double_hypot(share, wide),
        ]
    });
    let bytes: Vec<u8> = results.flat_map(f64::to_le_bytes).collect();
    let hash = get(|hash| unsafe { instep_hash(bytes.as_ptr().cast(), bytes.len(), hash) });
    assert_eq!(hash, 0x96c2_4175_69bd_3051);
}
