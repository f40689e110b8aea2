use super::survey::{self, Distances, FAR};
use super::symmetry::Symmetry;
use crate::error::ErrorKind;
use crate::map::{Domain, Map, Plan, Scatter, Site, Style, Terrain};
use crate::math::{Dice, Rect, Tile};
use crate::owner::Owner;

fn plan(style: Style, size: i32) -> Plan {
    let scatter = |kind: &str, footprint, site, count, distance| Scatter {
        kind: kind.into(),
        footprint,
        site,
        count,
        distance,
    };
    let scatters = match style {
        Style::Lanes => vec![
            scatter("castle", 5, Site::Base, 1, 0),
            scatter("tower", 2, Site::Gate, 2, 4),
            scatter("wolf", 0, Site::Camp, 3, 2),
        ],
        _ => vec![
            scatter("mine", 3, Site::Start, 2, 8),
            scatter("grove", 2, Site::Start, 4, 9),
            scatter("mine", 3, Site::Expansion, 1, 5),
            scatter("wolf", 0, Site::Camp, 3, 2),
        ],
    };
    let (scatter_commands, ground_commands) = Default::default();
    Plan { style, size, lanes: 3, scatters, scatter_commands, ground_commands }
}

fn footprint(plan: &Plan, kind: &str) -> i32 {
    plan.scatters.iter().find(|scatter| scatter.kind == kind).unwrap().footprint
}

/// The map with its buildings as walls, having checked that each stands alone on ground.
fn built_up(map: &Map, plan: &Plan) -> Map {
    let mut built = map.clone();
    for thing in &map.things {
        for tile in Rect::around(thing.tile, footprint(plan, &thing.kind)).tiles() {
            assert_eq!(built.terrain_at(tile), Terrain::Ground, "{}: {thing:?}", map.name);
            built.terrain[map.index(tile).unwrap()] = Terrain::Wall;
        }
    }
    built
}

/// The walks from `from` to each of `to`, in tiles, for a mover of this clearance.
fn walks(map: &Map, clearance: u8, from: Tile, to: &[Tile]) -> Vec<u32> {
    let open = survey::open_to(map, Domain::Ground, clearance);
    let mut distances = Distances::new(map, &open);
    distances.add(from);
    assert!(to.iter().all(|&tile| distances.at(tile) != FAR), "{}: {from:?} {to:?}", map.name);
    to.iter().map(|&tile| distances.at(tile) / survey::STRAIGHT).collect()
}

fn starts(map: &Map) -> Vec<Tile> {
    map.starts.iter().map(|start| start.tile).collect()
}

/// The least and the most that any start walks to its nearest neighbour.
fn nearest_neighbours(map: &Map, clearance: u8) -> (u32, u32) {
    let starts = starts(map);
    let nearest = |&from: &Tile| {
        walks(map, clearance, from, &starts).into_iter().filter(|&walk| walk > 0).min().unwrap()
    };
    let nearest: Vec<u32> = starts.iter().map(nearest).collect();
    (*nearest.iter().min().unwrap(), *nearest.iter().max().unwrap())
}

fn check_symmetry(map: &Map, plan: &Plan, symmetry: Symmetry) {
    for tile in map.area().tiles() {
        for image in symmetry.placements(map, tile, 1) {
            assert_eq!(map.terrain_at(image), map.terrain_at(tile), "{}: {tile:?}", map.name);
            assert_eq!(map.height_at(image), map.height_at(tile), "{}: {tile:?}", map.name);
        }
    }
    for thing in &map.things {
        for image in symmetry.placements(map, thing.tile, footprint(plan, &thing.kind).max(1)) {
            assert!(map.things.iter().any(|it| it.tile == image && it.kind == thing.kind));
        }
    }
}

fn check_ring(style: Style, size: i32, seats: u8, seed: u64) {
    let (plan, teams) = (plan(style, size), (0..seats).collect::<Vec<_>>());
    let map = Map::generate(&plan, seed, &teams).unwrap();
    let (starts, built) = (starts(&map), built_up(&map, &plan));
    let case = format!("{} at {size} for {seats}", map.name);
    assert_eq!((starts.len(), map.things.len()), (teams.len(), 10 * teams.len()));
    let (least, most) = nearest_neighbours(&map, 3);
    assert!(most - least <= 2 + least / 10, "{case}: {least} to {most}");
    let wolves = map.things.iter().filter(|it| it.kind == "wolf").map(|it| it.tile);
    walks(&built, 1, starts[0], &wolves.collect::<Vec<_>>());
    walks(&built, 2, starts[0], &starts);
    if seats.is_multiple_of(2) {
        let exact = if seats == 6 { 2 } else { seats.into() };
        check_symmetry(&map, &plan, Symmetry::for_ring(exact));
    }
    let sea = survey::mainland(&map, &survey::open_to(&map, Domain::Water, 3));
    for start in starts {
        let within = |radius: i32| {
            let square = Rect::around(start, 2 * radius + 1).tiles();
            square.filter(move |it| {
                (it.x - start.x).pow(2) + (it.y - start.y).pow(2) <= radius.pow(2)
            })
        };
        let room = within(14).filter(|&tile| map.terrain_at(tile) == Terrain::Ground).count();
        assert!(size != 0 || room > 540, "{case}: {room} tiles to build on");
        let has_harbour = within(18).filter_map(|tile| map.index(tile)).any(|index| sea[index]);
        assert_eq!(has_harbour, style == Style::Water, "{case}");
    }
}

#[test]
fn ring_maps_are_fair_roomy_and_joined_by_wide_ways() {
    for seats in 2..=8 {
        check_ring(Style::Land, 0, seats, seats.into());
        check_ring(Style::Water, 0, seats, seats.into());
    }
    check_ring(Style::Land, 64, 2, 1);
    check_ring(Style::Water, 96, 6, 1);
    check_ring(Style::Water, 129, 8, 1);
}

#[test]
#[ignore = "long check"]
fn ring_maps_hold_for_many_seeds_and_sizes() {
    for (seed, seats) in (0..40).flat_map(|seed| (2..=8).map(move |seats| (seed, seats))) {
        for size in [0, if seats > 6 { 128 } else { 64 + 8 * i32::from(seats - 2) }, 201] {
            check_ring(Style::Land, size, seats, seed);
            check_ring(Style::Water, size, seats, seed);
        }
    }
}

#[test]
fn allies_start_side_by_side_wherever_the_seed_puts_them() {
    let mut first_places = Vec::new();
    for seed in 0..24 {
        let map = Map::generate(&plan(Style::Land, 0), seed, &[0, 1, 0, 1, 0, 1, 0, 1]).unwrap();
        assert_eq!(map.size(), (192, 192));
        let bearing =
            |seat: usize| (map.starts[seat].tile.centre() - map.area().centre()).angle().0;
        let mut round_the_ring: Vec<usize> = (0..8).collect();
        round_the_ring.sort_by_key(|&seat| bearing(seat).wrapping_sub(bearing(0)));
        assert_eq!(round_the_ring, [0, 2, 4, 6, 1, 3, 5, 7]);
        first_places.push(bearing(0) >> 14);
    }
    assert!((0..4).all(|quarter| first_places.contains(&quarter)));
}

#[test]
fn lanes_join_two_mirrored_territories_over_road() {
    for (seed, (lanes, size)) in (0..).zip([(3, 0), (1, 0), (2, 96), (5, 161), (4, 0), (3, 64)]) {
        let plan = Plan { lanes, ..plan(Style::Lanes, size) };
        let teams = [0, 1, 1, 0, 0, 1, 0, 1];
        let map = Map::generate(&plan, seed, &teams).unwrap();
        check_symmetry(&map, &plan, Symmetry::Mirror);
        let built = built_up(&map, &plan);
        let castles: Vec<_> = map.things.iter().filter(|thing| thing.kind == "castle").collect();
        assert_eq!(castles.iter().map(|it| it.owner).collect::<Vec<_>>(), [0, 1].map(Owner::team));
        assert_eq!(map.lanes.len(), lanes as usize);
        for lane in &map.lanes {
            let ends = [lane.points[0], lane.points[lane.points.len() - 1]];
            assert_eq!(ends, [castles[0].tile, castles[1].tile]);
            let corners: Vec<_> = lane.points.iter().map(|tile| tile.centre()).collect();
            let mut tiles = super::canvas::path(&corners).into_iter().map(|point| point.tile());
            assert!(tiles.all(|tile| map.terrain_at(tile) == Terrain::Road
                || built.terrain_at(tile) != map.terrain_at(tile)));
        }
        for (start, team) in map.seat_starts(&teams).unwrap().into_iter().zip(teams) {
            let territory = map.regions.iter().find(|it| it.owner == Owner::team(team)).unwrap();
            let room = territory.area.tiles().filter(|&it| built.terrain_at(it) == Terrain::Ground);
            assert!(territory.area.contains(start), "{start:?} with {lanes} lanes");
            assert!(size != 0 || lanes > 3 || room.count() > 1200);
        }
        walks(&built, 2, map.starts[0].tile, &starts(&map));
    }
}

#[test]
fn the_seed_alone_decides_a_generated_map() {
    let generate = |seed| Map::generate(&plan(Style::Water, 0), seed, &[0, 1]).unwrap();
    assert_eq!(generate(1), generate(1));
    assert_ne!(generate(1).terrain, generate(2).terrain);
}

/// Guests make a match's map again from its seed, so peers that can play together must agree.
#[test]
fn generated_and_furnished_maps_are_pinned() {
    let maps = [
        Map::generate(&plan(Style::Land, 0), 1, &[0, 1, 2]),
        Map::generate(&plan(Style::Water, 0), 2, &[0, 1]),
        Map::generate(&plan(Style::Lanes, 0), 3, &[0, 1]),
        bare_terrain(4).furnished(&plan(Style::Land, 0), 4, &[0, 1, 1]),
    ];
    let bytes = maps.map(|map| map.unwrap().to_body()).concat();
    assert_eq!(crate::codec::hash(&bytes), 0x8849_8b3f_603d_f42c);
}

#[test]
fn a_plan_that_cannot_be_met_is_refused_with_the_cause() {
    let refusal =
        |plan: &Plan, teams: &[u8]| Map::generate(plan, 0, teams).unwrap_err().to_string();
    assert_eq!((plan(Style::Land, 127).seat_cap(), plan(Style::Land, 128).seat_cap()), (6, 8));
    assert!(refusal(&plan(Style::Land, 96), &[0; 7]).contains("at most 6 starts"));
    assert!(refusal(&plan(Style::Land, 2049), &[0]).contains("64 to 2048"));
    assert!(refusal(&plan(Style::Land, 0), &[]).contains("1 to 8 seats"));
    assert!(refusal(&plan(Style::Lanes, 0), &[0, 1, 2]).contains("two sides"));
    let mut crowded = plan(Style::Land, 0);
    crowded.scatters[0].count = 100_000;
    assert!(refusal(&crowded, &[0, 1]).contains("no room for 100000 of \"mine\""));
}

/// Rooms with doors between them, and a walled-off strip that nobody may start in.
fn bare_terrain(seed: u64) -> Map {
    let dice = &mut Dice::new(seed, "test");
    let mut map = Map::filled(200, 160, Terrain::Ground);
    let doors: Vec<i32> = (0..5).map(|_| dice.between(2, 28)).collect();
    for (tile, terrain) in map.area().tiles().zip(&mut map.terrain) {
        let door = doors[(tile.x / 40) as usize];
        let is_wall =
            |at: i32, along: i32| at % 40 == 39 && !(door..door + 8).contains(&(along % 40));
        if is_wall(tile.x, tile.y) || is_wall(tile.y, tile.x) || tile.x == 159 {
            *terrain = Terrain::Wall;
        }
    }
    map
}

#[test]
fn bare_terrain_gets_fair_joined_starts_and_equal_resources() {
    for seats in 2..=8 {
        let (plan, teams) = (plan(Style::Land, 0), (0..seats).collect::<Vec<_>>());
        let bare = bare_terrain(seats.into());
        let map = bare.furnished(&plan, 7, &teams).unwrap();
        assert_eq!(map, bare.furnished(&plan, 7, &teams).unwrap());
        assert_ne!(map.starts, bare.furnished(&plan, 8, &teams).unwrap().starts);
        assert_eq!((&map.terrain, map.things.len()), (&bare.terrain, 10 * teams.len()));
        let (least, most) = nearest_neighbours(&map, 3);
        assert!(least > 30 && most <= least + least / 20 + 1, "{least} to {most}");
        walks(&built_up(&map, &plan), 1, map.starts[0].tile, &starts(&map));
        for start in starts(&map) {
            let near = map.things.iter().filter(|it| Rect::around(start, 23).contains(it.tile));
            let count = |kind: &str| near.clone().filter(|thing| thing.kind == kind).count();
            assert!(count("mine") >= 2 && count("grove") == 4, "{seats} seats, at {start:?}");
        }
    }
}

#[test]
fn bare_terrain_gets_a_lane_and_territories_for_a_game_of_lanes() {
    let map = bare_terrain(1).furnished(&plan(Style::Lanes, 0), 3, &[0, 1, 0]).unwrap();
    let castles = map.things.iter().filter(|thing| thing.kind == "castle").map(|it| it.tile);
    let lane = &map.lanes[0].points;
    assert_eq!(castles.collect::<Vec<_>>(), [lane[0], lane[lane.len() - 1]]);
    for start in &map.starts {
        assert!(map.regions[usize::from(start.team.unwrap())].area.contains(start.tile));
    }
}

#[test]
fn a_map_with_starts_is_left_alone_and_caps_the_seats() {
    let map = Map::generate(&plan(Style::Land, 0), 1, &[0, 1]).unwrap();
    assert_eq!(map.furnished(&plan(Style::Water, 0), 9, &[0, 0]).unwrap(), map);
    let error = map.furnished(&plan(Style::Land, 0), 9, &[0, 1, 2]).unwrap_err();
    assert_eq!(error.to_string(), "the map has 2 starts, too few for 3 seats");
    let walls = Map::filled(40, 40, Terrain::Wall).furnished(&plan(Style::Land, 0), 1, &[0, 1]);
    assert_eq!(walls.unwrap_err().kind(), ErrorKind::InvalidMap);
}

#[test]
fn the_seed_draws_who_starts_where_on_bare_terrain_too() {
    let bare = Map::filled(80, 80, Terrain::Ground);
    let plan = Plan { scatters: Vec::new(), ..plan(Style::Land, 0) };
    let is_first_further_south = |&seed: &u64| {
        let starts = starts(&bare.furnished(&plan, seed, &[0, 1]).unwrap());
        starts[0].y > starts[1].y
    };
    let southern = (0..24).filter(is_first_further_south).count();
    assert!((6..=18).contains(&southern), "{southern} of 24");
}
