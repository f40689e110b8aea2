//! Every target on its seeds, and on seeded changes to them.

use super::{TARGETS, mutate};

/// Runs so many changed inputs, of which some must be accepted so that their use is tested too.
fn survives(name: &str, count: u64) {
    let target = TARGETS.iter().find(|target| target.name == name).unwrap();
    let seeds = target.seeds().unwrap();
    let stride = seeds.len().div_ceil(count as usize / 4);
    for seed in seeds.iter().step_by(stride) {
        assert_eq!(target.run(seed), Ok(()), "{}", seed.escape_ascii());
    }
    let accepted = (0..count).filter(|&number| {
        let mut input = seeds[(number * 7919) as usize % seeds.len()].clone();
        (0..=number % 3).for_each(|change| mutate(&mut input, number << 2 | change));
        let outcome = std::panic::catch_unwind(|| target.run(&input));
        outcome.unwrap_or_else(|_| panic!("input {number}: {}", input.escape_ascii())).is_ok()
    });
    assert!(accepted.count() > 0, "every changed input was refused");
}

macro_rules! changed {
    ($($test:ident: $name:literal $count:literal,)*) => {$(
        #[test]
        fn $test() {
            survives($name, $count);
        }
    )*};
}

changed! {
    changed_rules_are_refused_or_played: "rules" 200,
    changed_recipes_are_refused_or_cooked: "recipes" 100,
    changed_maps_are_refused_or_played_on: "maps" 200,
    changed_orders_are_refused_or_obeyed: "orders" 200,
    changed_snapshots_are_refused_or_ticked: "snapshots" 400,
    changed_invites_are_refused_or_followed: "invites" 200,
    changed_tickets_are_refused_or_used: "tickets" 200,
    changed_replays_and_saves_are_refused_or_played: "replays" 200,
    changed_packets_panic_no_peer: "packets" 100,
    changed_room_lists_are_refused_or_read: "lists" 200,
}
