//! What its neighbours do to a unit: push it, slow it and make it swerve.
//!
//! This is the hottest code of a battle, and what it meets is as good as random, so it selects
//! where it could branch.

use std::hint::select_unpredictable as select;

use super::Actor;
use crate::math::{Angle, Fx, Vec2};
use crate::sim::derived::Body;
use crate::sim::state::Stance;

/// The bits of one tile, and of a weight of 1. Offsets here are short, so nothing overflows.
pub(super) const ONE: i64 = 1 << 16;
/// Two that face this near each other's way, in 256ths of a turn, go the same way.
const SAME_WAY: u8 = 48;
/// How far beyond touching a walker notices another.
const FORESIGHT: Fx = Fx::ratio(1, 4);
/// Overlap that is let be.
const SLACK: i64 = ONE / 64;
/// Bounds the cost of a pile, which spreads all the same.
pub(super) const MOST_NEIGHBOURS: usize = 16;

/// In sixteenths, how much of an overlap a unit takes upon itself: by its own stance, by whether the
/// other is an enemy, and by the other's stance. Nobody makes way for an enemy.
const SHARES: [[[u8; 4]; 2]; 4] = [
    [[6, 8, 10, 0], [2, 0, 2, 0]],   // Resting
    [[2, 5, 12, 0], [12, 5, 12, 0]], // Walking
    [[0, 0, 2, 0], [2, 0, 2, 0]],    // Braced
    [[0; 4]; 2],                     // Hauling
];

#[derive(Default)]
pub(super) struct Jostle {
    pub push: [i64; 2],
    /// To the right if positive, up to [`ONE`].
    pub swerve: i64,
    /// How much of its speed it gives up to those ahead, up to [`ONE`].
    pub brake: i64,
    /// It is up against somebody who stands still.
    pub is_blocked: bool,
}

pub(super) fn bits(point: Vec2) -> [i64; 2] {
    [point.x.to_bits().into(), point.y.to_bits().into()]
}

/// `65536 / sqrt(index / 256)`, for the indices from 256 on.
static INVERSE_ROOTS: [u16; 1024] = {
    let (mut table, mut index) = ([0; 1024], 256);
    while index < table.len() {
        table[index] = ((1u64 << 41) / (2 * index as u64 + 1)).isqrt() as u16;
        index += 1;
    }
    table
};

/// The direction and length of an offset of up to 64 tiles, to within 0.1%.
#[inline]
pub(super) fn polar([x, y]: [i64; 2]) -> ([i64; 2], i64) {
    let squared = x * x + y * y;
    let half_shift = (squared as u64 | 1).ilog2() / 2;
    let inverse = i64::from(INVERSE_ROOTS[((squared << 8) >> (2 * half_shift)) as usize % 1024]);
    let scaled = |part: i64| (part * inverse) >> half_shift;
    ([scaled(x), scaled(y)], scaled(squared) >> 16)
}

impl Actor<'_> {
    /// `way` is zero unless it walks.
    #[inline]
    pub(super) fn jostle(&self, stance: Stance, way: [i64; 2]) -> Jostle {
        let walks = way != [0, 0];
        let mut neighbours = [&Body::NOBODY; MOST_NEIGHBOURS];
        let count = self.find_neighbours(select(walks, FORESIGHT, Fx::ZERO), &mut neighbours);
        let mut jostle = Jostle::default();
        for other in &neighbours[..count] {
            self.meet(&mut jostle, other, stance, way);
        }
        jostle.swerve = jostle.swerve.clamp(-ONE, ONE);
        jostle
    }

    /// Lists those of its layer whose edge is within `gap` of its own, and counts them.
    #[inline]
    pub(super) fn find_neighbours<'a>(
        &'a self,
        gap: Fx,
        found: &mut [&'a Body; MOST_NEIGHBOURS],
    ) -> usize {
        let (crowd, reach) = (&self.world.bodies.mobile, self.profile.radius + gap);
        let (layer, mut count) = (Body::layer_of(self.profile.mover.domain), 0);
        for run in crowd.grid.near(self.position, reach + crowd.widest) {
            for body in run {
                let touch = Fx::from_bits(reach.to_bits() + body.radius().to_bits());
                let Some(place) = found.get_mut(count) else { return count };
                *place = body;
                count += usize::from(
                    (body.distance_squared(self.position) < touch.squared())
                        & (body.slot() != self.slot)
                        & (body.layer == layer),
                );
            }
        }
        count
    }

    #[inline]
    fn meet(&self, jostle: &mut Jostle, other: &Body, stance: Stance, way: [i64; 2]) {
        let ([x, y], [their_x, their_y]) = (bits(self.position), bits(other.position));
        let (towards, distance) = match [their_x - x, their_y - y] {
            [0, 0] => (self.parting_way(other), 0),
            offset => polar(offset),
        };
        let overlap =
            i64::from(self.profile.radius.to_bits() + other.radius().to_bits()) - distance;
        let shares = &SHARES[stance.index()][usize::from(other.side() != self.side)];
        let push = (overlap - SLACK).max(0) * i64::from(shares[other.stance.index()]);
        jostle.push[0] -= (towards[0] * push) >> 20;
        jostle.push[1] -= (towards[1] * push) >> 20;
        if way == [0, 0] {
            return;
        }

        let ahead = (towards[0] * way[0] + towards[1] * way[1]) >> 16;
        let ahead = select(ahead > ONE / 4, ahead, 0);
        let other_walks = other.stance == Stance::WALKING;
        let turn = other.facing.wrapping_sub((self.facing.0 >> 8) as u8) as i8;
        let leads = other_walks & (turn.unsigned_abs() <= SAME_WAY);
        let brake = ((ahead * overlap * 5) >> 16).min(ONE * 15 / 16);
        jostle.brake = jostle.brake.max(select(leads, brake, 0));

        let foresight = i64::from(FORESIGHT.to_bits());
        let nearness = (ahead * (overlap + foresight) / foresight).min(ONE);
        // Both keep right when they meet head on, or they would mirror each other for ever.
        let on_the_right = (way[0] * towards[1] - way[1] * towards[0]) >> 16;
        let swerve = select(on_the_right > ONE / 4, -nearness, nearness);
        jostle.swerve += select(leads, 0, swerve);
        jostle.is_blocked |= !other_walks & (ahead > 0) & (overlap > -foresight / 2);
    }

    /// For two on one spot: opposite ways, which differ from pair to pair.
    #[cold]
    fn parting_way(&self, other: &Body) -> [i64; 2] {
        let way = Angle::of_seed((self.slot + other.slot()) as u16).direction();
        bits(if self.slot < other.slot() { way } else { -way })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Dice;

    #[test]
    fn the_table_of_roots_agrees_with_floating_point() {
        let mut dice = Dice::new(1, "offsets");
        for sample in 0..100_000 {
            let most = 2 << (sample % 21);
            let [x, y] = [(); 2].map(|()| i64::from(dice.between(-most, most)));
            let (exact, (direction, length)) = ((x as f64).hypot(y as f64), polar([x, y]));
            assert!((length as f64 - exact).abs() <= exact / 1000.0 + 1.0, "{x},{y}");
            for (part, found) in [x, y].into_iter().zip(direction) {
                let error = found as f64 - part as f64 * 65536.0 / exact.max(1.0);
                assert!(error.abs() < 67.0, "{x},{y}");
            }
        }
    }
}
