//! `instep selftest`. After a change of results, see `scripts/record-golden`.

use crate::support::{fails, succeeds};

#[test]
fn four_threads_give_the_golden_hashes() {
    let output = succeeds(&["selftest"]);
    for scenario in ["bases", "lanes", "melee"] {
        assert!(output.contains(&format!("{scenario} at tick 3000: ")), "{output}");
    }
    assert!(output.ends_with("passed: all 43 hashes are the golden ones\n"), "{output}");
}

#[test]
fn a_count_of_threads_out_of_range_is_refused() {
    fails(&["selftest", "--threads", "0"], 2, "0 is not in 1..=64");
}
