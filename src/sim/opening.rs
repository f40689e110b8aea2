//! Tick 0: seating the players and putting everything on the map.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::state::{Origin, Presence, Seat, State};
use super::systems::{Birth, Planes};
use super::{SeatSetup, Setup, World};
use crate::error::{ErrorKind, Result};
use crate::map::Map;
use crate::math::{Angle, Dice, Fx, Rect, Tile};
use crate::owner::Owner;
use crate::rules::{KindId, Rules};

/// How far from its start a seat's buildings may be put.
const BASE_REACH: i32 = 48;

impl World {
    /// The world at tick 0. A map that is only terrain gets its starts and resources from the seed.
    /// Under rules that have a rule step, the step is open afterwards.
    pub fn new(rules: Arc<Rules>, map: Arc<Map>, setup: &Setup) -> Result<Self> {
        rules.map.check_commands(&map)?;
        let map =
            if map.starts.is_empty() { Arc::new(setup.furnish_map(&rules, &map)?) } else { map };
        let mut state = State::default();
        *state.seats = seat_players(&rules, &map, &setup.resolved(&rules)?)?;
        *state.dice = Dice::new(setup.seed, "world").state();
        state.brains.resize_with(setup.seats.len(), Default::default);
        if rules.play.fog {
            let teams =
                state.seats.iter().map(|seat| usize::from(seat.team) + 1).max().unwrap_or(0);
            state.visible.resize(teams * Planes::of(&map).words, 0);
            state.explored.clone_from(&state.visible);
            state.memories.resize(teams, Vec::new());
        }
        let origin = Origin::new(&rules, &map);
        let mut world = Self::assemble(rules, map, origin, state);
        world.place_things()?;
        for seat in 0..world.seats().len() as u8 {
            world.place_loadouts(seat).map_err(|error| error.within(Owner::seat(seat)))?;
        }
        world.reveal_deposits();
        world.warm_routes();
        world.find_fallen_seats();
        world.close_tick();
        world.refresh_vision();
        world.in_rule_step = world.rules.play.rule_step;
        Ok(world)
    }

    fn place_things(&mut self) -> Result<()> {
        let (rules, map) = (Arc::clone(&self.rules), Arc::clone(&self.map));
        let kind_of = |name: &str| {
            let message = || format!("the map names `{name}`, which {} does not have", rules.name);
            rules.kind_named(name).ok_or_else(|| ErrorKind::InvalidMap.because(message()))
        };
        for wave in &map.waves {
            kind_of(&wave.kind)?;
        }
        for thing in &map.things {
            let (kind, at) = (kind_of(&thing.kind)?, thing.tile.centre());
            if self.has_owner(thing.owner) {
                let facing = (map.area().centre() - at).angle();
                self.spawn(Birth { facing, ..Birth::new(kind, thing.owner, at) })
                    .map_err(|error| ErrorKind::InvalidMap.because(format!("the map's {error}")))?;
            }
        }
        Ok(())
    }

    fn place_loadouts(&mut self, number: u8) -> Result<()> {
        let (rules, owner) = (Arc::clone(&self.rules), Owner::seat(number));
        let seat = &self.state.seats[usize::from(number)];
        let (start, listed) =
            (seat.start, seat.loadouts(&rules).flat_map(|loadout| &loadout.units));
        let kinds = listed.flat_map(|&(kind, count)| std::iter::repeat_n(kind, count as usize));
        let (buildings, units): (Vec<KindId>, Vec<KindId>) =
            kinds.partition(|&kind| rules.kind(kind).is_building());
        for &kind in &buildings {
            let site = self.site_near(start.tile(), kind)?;
            self.spawn(Birth::new(kind, owner, site.centre()))?;
        }
        // A sunflower's spiral, so that any number stand apart around the first building.
        let facing = (self.map.area().centre() - start).angle();
        let hall =
            buildings.first().map_or(Fx::ZERO, |&kind| rules.kind(kind).radius * 3 / 2 + Fx::ONE);
        for (index, kind) in (0..).zip(units) {
            let way = facing + Angle::of_seed(index as u16);
            let at = start + way.direction() * (hall * hall + Fx::ratio(index, 3)).sqrt();
            self.spawn(Birth { facing, ..Birth::new(kind, owner, at) })?;
        }
        Ok(())
    }

    /// The nearest site that leaves a way round the building.
    fn site_near(&self, start: Tile, id: KindId) -> Result<Tile> {
        let kind = self.rules.kind(id);
        let fits = |&tile: &Tile| {
            let site = Rect::around(tile, kind.footprint);
            let margin = site.grown(i32::from(tile != start)).clipped(self.map.area());
            site.tiles().all(|tile| self.terrain_at(tile).carries(kind.domain))
                && self.is_vacant(site)
                && self.is_vacant(margin)
        };
        let no_room =
            || ErrorKind::InvalidMap.because(format!("its start has no room for {}", kind.name));
        (0..BASE_REACH).flat_map(|reach| start.ring(reach)).find(fits).ok_or_else(no_room)
    }

    /// Everybody knows where the resources lie.
    fn reveal_deposits(&mut self) {
        let lies_there = |&slot: &usize| {
            self.kind_of(slot).deposit.is_some() && self.profile(slot).is_building()
        };
        let deposits: Vec<_> =
            self.state.units.living().filter(lies_there).map(|slot| self.memory_of(slot)).collect();
        self.state.memories.fill(deposits);
    }

    /// Does the map's setup now, and not in the tick of the first order.
    fn warm_routes(&mut self) {
        let kinds = self.possible_kinds().into_iter().map(|kind| &self.profiles[kind.index()]);
        let movers: BTreeSet<_> =
            kinds.filter(|profile| !profile.is_building()).map(|profile| profile.mover).collect();
        movers.into_iter().for_each(|mover| self.nav.warm(mover));
    }
}

fn seat_players(rules: &Rules, map: &Map, setup: &Setup) -> Result<Vec<Seat>> {
    let teams: Vec<u8> = setup.seats.iter().map(|seat| seat.team.unwrap_or(0)).collect();
    let starts = map.seat_starts(&teams)?;
    let seat = |((chosen, team), start): ((&SeatSetup, u8), Tile)| {
        let mut seat = Seat {
            team,
            faction: chosen.faction,
            perk: chosen.perk,
            control: chosen.control,
            presence: Presence::Present,
            start: start.centre(),
            bank: Default::default(),
            upgrades: Default::default(),
            casts: Default::default(),
            had_vital: false,
            out_since: None,
            alarm: None,
            kills: 0,
            losses: 0,
            earned: Default::default(),
        };
        for loadout in seat.loadouts(rules) {
            seat.bank = std::array::from_fn(|index| {
                seat.bank[index].saturating_add(loadout.bank[index]).max(0)
            });
            for &upgrade in &loadout.upgrades {
                let level = seat.upgrades.entry(upgrade).or_default();
                *level = level.saturating_add(1).min(rules.upgrades[upgrade.index()].levels);
            }
        }
        seat
    };
    Ok(setup.seats.iter().zip(teams).zip(starts).map(seat).collect())
}
