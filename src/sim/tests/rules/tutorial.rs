//! The game of docs/tutorial.md, from the page's own text. `scripts/test docs` runs its program.

use std::sync::Arc;

use super::*;
use crate::rules::{Rules, blocks};
use crate::sim::{Control, Setup, World};

const PAGE: &str = include_str!("../../../../docs/tutorial.md");

fn defence() -> (Arena, UnitId) {
    let rules: String = blocks(PAGE, "toml file=defence.toml").collect();
    let map: String = blocks(PAGE, "toml file=valley.toml").collect();
    let rules = Arc::new(Rules::parse(&rules, "defence.toml").unwrap());
    let mut setup = Setup::new(0, 2);
    (setup.seats[0].control, setup.seats[1].control) = (Control::Person, Control::Passive);
    let world = World::new(rules, Arc::new(Map::parse(map.as_bytes()).unwrap()), &setup).unwrap();
    let arena = Arena { world, events: Vec::new() };
    let mason = arena.every("mason")[0];
    (arena, mason)
}

#[test]
fn the_rules_are_valid_after_each_step_that_has_a_unit() {
    let steps: Vec<_> = blocks(PAGE, "toml file=defence.toml").collect();
    assert_eq!(steps.len(), 4);
    for last in 1..steps.len() {
        Rules::parse(&steps[..=last].concat(), "defence.toml").unwrap();
    }
}

#[test]
fn without_towers_the_keep_falls_in_the_first_minute_to_a_seat_that_nobody_plays() {
    let (mut arena, _) = defence();
    assert_eq!(arena.world.ai_strength(1), None);
    arena.run_until(1200, |arena| arena.world.outcome().is_some());
    assert_eq!(arena.world.outcome().unwrap().winner, Some(1));
}

#[test]
fn towers_may_bend_the_path_but_not_block_it_and_can_beat_every_wave() {
    let (mut arena, mason) = defence();
    arena.refuses(0, arena.build("tower", 4, 6), &[mason], Refusal::BlocksLane);
    arena.set_gold(0, 400);
    for (x, y) in [(12, 2), (12, 5), (12, 8), (17, 10), (17, 7), (17, 4)] {
        arena.queue(0, arena.build("tower", x, y), mason);
    }
    arena.run(250);
    arena.tell(0, Command::Upgrade(arena.kind("frost_tower")), &arena.every("tower"));
    arena.run_until(4000, |arena| arena.world.outcome().is_some());
    assert_eq!(arena.world.outcome().unwrap().winner, Some(0));
    assert_eq!((arena.raised(EventKind::Killed).len(), arena.refusals()), (43, vec![]));
    assert!(!arena.raised(EventKind::EffectStarted).is_empty());
}
