//! Where a building may stand.

use std::collections::BTreeSet;

use crate::map::{Domain, Terrain};
use crate::math::{Fx, Rect, Tile};
use crate::nav::Mover;
use crate::owner::Owner;
use crate::rules::{Kind, KindId};
use crate::sim::orders::Verdict;
use crate::sim::{Refusal, World};

impl World {
    pub(in crate::sim) fn territory(&self, owner: Owner) -> impl Iterator<Item = Rect> + Clone {
        let holds = move |holder: Owner| {
            holder != Owner::NEUTRAL
                && (self.is_seat_or_its_team(owner, holder)
                    || self.is_seat_or_its_team(holder, owner))
        };
        self.map.regions.iter().filter(move |region| holds(region.owner)).map(|region| region.area)
    }

    pub(super) fn is_in_territory(&self, owner: Owner, tile: Tile) -> bool {
        self.territory(owner).any(|area| area.contains(tile))
    }

    /// Goes by what the owner knows, so that a build ghost tells nothing through fog.
    pub(in crate::sim) fn check_site(&self, owner: Owner, id: KindId, tile: Tile) -> Verdict {
        let kind = self.rules.kind(id);
        let (site, placement) = (Rect::around(tile, kind.footprint), kind.placement);
        Refusal::OffMap.unless(self.map.area().covers(site))?;
        Refusal::OutsideTerritory.unless(
            !placement.in_territory || site.tiles().all(|tile| self.is_in_territory(owner, tile)),
        )?;
        Refusal::SiteBlocked
            .unless(self.is_ground_fit(kind, site) && !self.seems_occupied(owner, site))?;
        let is_wet = |tile| self.terrain_at(tile).carries(Domain::Water);
        Refusal::NeedsShore.unless(!placement.on_shore || site.grown(1).tiles().any(is_wet))?;
        Refusal::BlocksLane.unless(!placement.keeps_lanes_open || !self.cuts_a_lane(site))
    }

    pub(in crate::sim) fn is_ground_fit(&self, kind: &Kind, site: Rect) -> bool {
        let wanted = if kind.domain == Domain::Water { Terrain::Water } else { Terrain::Ground };
        site.tiles().all(|tile| self.terrain_at(tile) == wanted)
    }

    /// Whether a building would close a lane to a walker, or to any troop or wave that is wider or
    /// swims.
    fn cuts_a_lane(&self, site: Rect) -> bool {
        let waves = self.map.waves.iter().filter_map(|wave| self.rules.kind_named(&wave.kind));
        let troops = self.profiles.iter().filter(|profile| profile.is_troop);
        let marchers = waves.map(|kind| &self.profiles[kind.index()]).chain(troops);
        let movers: BTreeSet<Mover> =
            marchers.map(|profile| profile.mover).chain([Mover::WALKER]).collect();
        let lanes = || self.map.lanes.iter().map(|lane| &lane.points);
        movers.into_iter().filter(|mover| mover.domain != Domain::Air).any(|mover| {
            // A site with an open way all round it and no lane point under it can cut nothing.
            let closed = site.grown(i32::from(mover.clearance) - 1);
            let is_islet = closed.grown(1).tiles().all(|tile| self.nav.is_open(mover, tile))
                && !lanes().flatten().any(|&point| closed.contains(point));
            let cuts = |pair: &[Tile]| self.nav.would_cut(mover, site, pair[0], pair[1]);
            !is_islet && lanes().flat_map(|points| points.windows(2)).any(cuts)
        })
    }

    /// Buildings block a site, and so do enemies on the ground; friends step aside.
    fn seems_occupied(&self, owner: Owner, site: Rect) -> bool {
        let (side, units) = (self.sides.of(owner), &self.state.units);
        let mut occupied = self
            .memories_of(side)
            .iter()
            .any(|memory| site.overlaps(self.profiles[memory.kind.index()].site(memory.position)));
        self.visit_within(site.centre(), Fx::from_int(site.width()), |slot| {
            let profile = self.profile(slot);
            let is_in_the_way = profile.mover.domain != Domain::Air
                && profile.is_solid
                && self.side_of(slot) != side;
            occupied |= (profile.is_building() || is_in_the_way)
                && site.overlaps(profile.site(units.position[slot]))
                && self.sees(side, slot);
        });
        occupied
    }
}
