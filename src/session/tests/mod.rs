//! Real sessions on a network in memory, on virtual time.

mod checks;
mod company;
mod desyncs;
mod faults;
mod forgeries;
mod guests;
mod hosts;
mod latency;
mod ledger;
mod limits;
mod party;
mod peer;
mod planted;
mod simulator;

pub(crate) use ledger::Game;
pub(super) use planted::Bug;
pub(crate) use simulator::sweep;

use ledger::Toy;

#[test]
fn toy_matches_survive_300_storms() {
    sweep::<Toy>(0..300);
}

/// Two peers return at new addresses; a peer with no state outlasts a countdown.
#[test]
fn toy_matches_survive_two_rare_storms() {
    sweep::<Toy>([12_266, 16_659].into_iter());
}

#[test]
#[ignore = "long check"]
fn toy_matches_survive_20_000_storms() {
    sweep::<Toy>(0..20_000);
}
