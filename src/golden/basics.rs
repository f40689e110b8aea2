//! Fingerprints of what peers work out for themselves, beyond what a scenario happens to reach.

use super::scenario::{SCENARIOS, Sources};
use crate::codec;
use crate::error::Result;
use crate::map::{Domain, Map};
use crate::math::{Angle, Dice, Fx, Rect, Tile, Vec2};
use crate::nav::{Mover, Nav};

type Basic = (&'static str, fn(&[Sources]) -> Result<u64>);

pub(super) const ALL: [Basic; 4] = [
    ("arithmetic", |_| Ok(arithmetic())),
    ("rings and sweeps", |_| Ok(rings_and_sweeps())),
    ("map generator", generated_maps),
    ("pathfinder", routes),
];

/// Every operation, on the extremes and on numbers of every size.
fn arithmetic() -> u64 {
    let dice = &mut Dice::new(1, "golden");
    let mut numbers = vec![i32::MIN, i32::MIN + 1, -1, 0, 1, i32::MAX];
    numbers.extend((0..250).map(|_| dice.word() as i32 >> dice.below(32)));
    let numbers = || numbers.iter().map(|&bits| Fx::from_bits(bits));
    let mut hash = 0;
    for (index, (x, y)) in
        (0..=u16::MAX).zip(numbers().flat_map(|x| numbers().map(move |y| (x, y))))
    {
        let (point, angle) = (Vec2::new(x, y), Angle(index));
        let plain =
            [x + y, x - y, x * y, x / y, x * y.to_bits(), x / y.to_bits(), -x, x.abs().sqrt()];
        let geometric = (point.length(), point.angle(), point.with_length(y), angle.direction());
        hash = codec::chain(hash, &codec::encode(&(plain, geometric)));
    }
    hash
}

/// The tiles picked by a 16-way ring at radii 6 to 28, and by a 60-degree sweep of that reach.
fn rings_and_sweeps() -> u64 {
    let (middle, mut picked) = (Tile::new(0, 0), Vec::new());
    for (radius, way) in (6..=28).flat_map(|radius| (0..16).map(move |way| (radius, way))) {
        let offset = Angle::of_turn(way, 16).direction() * Fx::from_int(radius);
        picked.push((middle.centre() + offset).tile());
    }
    for facing in (0..360).map(|degrees| Angle::of_turn(degrees, 360)) {
        picked.extend(Rect::around(middle, 57).tiles().filter(|tile| {
            let offset = tile.centre() - middle.centre();
            offset.is_within(Fx::from_int(28), Vec2::ZERO)
                && facing.turn_to(offset.angle()).abs() <= i32::from(Angle::of_turn(1, 12).0)
        }));
    }
    codec::hash(&codec::encode(&picked))
}

/// Each scenario's map made again, and its bare terrain furnished. Guests do both for themselves.
fn generated_maps(sources: &[Sources]) -> Result<u64> {
    let mut hash = 0;
    for (scenario, sources) in SCENARIOS.iter().zip(sources) {
        let (rules, setup) = (scenario.rules(sources)?, scenario.setup());
        let map = setup.generate_map(&rules)?;
        hash = codec::chain(hash, &map.to_body());
        let (starts, things, lanes, regions) = Default::default();
        let bare = Map { starts, things, lanes, regions, ..map };
        hash = codec::chain(hash, &setup.furnish_map(&rules, &bare)?.to_body());
    }
    Ok(hash)
}

/// What the header's pathfinder answers on each scenario's map, as buildings go up. The replays of
/// a game's own simulation rest on that, and name no revision.
fn routes(sources: &[Sources]) -> Result<u64> {
    let (dice, mut hash) = (&mut Dice::new(1, "golden"), 0);
    for sources in sources {
        let map = Map::parse(sources.map.as_bytes())?;
        let mut nav = Nav::new(&map);
        let mut tile = || Tile::new(dice.between(0, map.width), dice.between(0, map.height));
        for trip in 0..60 {
            let domain = [Domain::Ground, Domain::Ground, Domain::Water, Domain::Air][trip % 4];
            let mover = Mover { domain, clearance: 1 + trip as u8 % 3 };
            let [from, to] =
                [tile(), tile()].map(|end| nav.nearest_open(mover, end).unwrap_or(end));
            let site = Rect::around(tile(), 4).clipped(map.area());
            let cuts = nav.would_cut(mover, site, from, to);
            let leg = nav.next_leg(mover, from.centre(), site);
            let route = nav.route(mover, from.centre(), to.centre());
            hash = codec::chain(hash, &codec::encode(&(cuts, leg.to, leg.end as u8, route)));
            nav.set_blocked(site, true);
        }
    }
    Ok(hash)
}
