//! What is made for free stops at the same caps as what is bought.

use super::*;

/// Seat 0's imps after a few seconds of a `maker` that wants far more of them.
fn imps(maker: &str, imp: &str, more: &str) -> usize {
    let mut arena = duel(&format!(
        "{more}
        abilities.call = {{ impacts = {{ spawn = 'imp', count = 9 }} }}
        [units]
        imp = {{ {imp} }}
        mage = {{ abilities = 'call', supply_given = 6 }}
        den = {{ supply_given = 6, spawner = {{ unit = 'imp', every = 0.1, for_team = false }} }}"
    ));
    let unit = arena.put(maker, 0, 20, 20);
    if maker == "mage" {
        arena.tell(0, arena.cast_on("call", UnitId::NONE), &[unit]);
    }
    arena.run(40);
    arena.every("imp").len()
}

#[test]
fn a_summons_and_a_spawner_stop_at_the_troop_cap() {
    assert_eq!(imps("mage", "", ""), 9);
    assert_eq!(["mage", "den"].map(|maker| imps(maker, "", "match.troop_cap = 4")), [4, 4]);
}

#[test]
fn a_summons_and_a_spawner_stop_at_a_kinds_limit() {
    assert_eq!(["mage", "den"].map(|maker| imps(maker, "limit = 2", "")), [2, 2]);
}

#[test]
fn a_summons_and_a_spawner_stop_at_the_seats_supply() {
    assert_eq!(["mage", "den"].map(|maker| imps(maker, "supply = 2", "")), [3, 3]);
    assert_eq!(imps("mage", "supply = 2", "match.supply_cap = 2"), 1);
}

#[test]
fn a_seat_starts_with_no_more_levels_than_an_upgrade_has() {
    let arena = duel(
        "upgrades = { once = {}, twice.levels = 2 }
        start.upgrades = ['once', 'twice']
        factions.old.upgrades = ['once', 'twice']",
    );
    let level = |name| arena.world.seats()[0].level(arena.upgrade_named(name));
    assert_eq!(["once", "twice"].map(level), [1, 2]);
}
