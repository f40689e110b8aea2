//! Maps and the pathfinder.

use std::ffi::c_char;
use std::ptr::{null, null_mut};

use instep::ffi::*;

use crate::support::{fails, get, list, ok, rows, sized, text};

fn name(name: &str) -> [c_char; INSTEP_MAP_NAME_SIZE] {
    std::array::from_fn(|at| name.as_bytes().get(at).map_or(0, |&byte| byte as c_char))
}

fn tile(x: i32, y: i32) -> InstepTile {
    InstepTile { x, y }
}

fn centre(x: i32, y: i32) -> InstepMapPoint {
    InstepMapPoint { x: x * INSTEP_ONE + INSTEP_ONE / 2, y: y * INSTEP_ONE + INSTEP_ONE / 2 }
}

fn info(map: *const InstepMap) -> (u32, u32, u32) {
    let mut info = sized!(InstepMapInfo {});
    ok(unsafe { instep_map_info(map, &mut info) });
    (info.width, info.height, info.seat_cap)
}

#[test]
fn an_engines_own_map_reads_back_as_given_also_from_its_file() {
    let (terrain, heights) = ([0, 1, 2, 3, 4, 0], [0, 0, 1, 2, 3, 35]);
    let starts = [InstepStart { tile: tile(2, 1), team: 2 }];
    let things = [InstepThing { kind: name("wolf"), owner: 3, tile: tile(0, 1) }];
    let points = [tile(0, 0), tile(2, 1), tile(0, 1), tile(1, 1), tile(2, 1)];
    let lane = |title, first_point, point_count| InstepLane {
        name: name(title),
        first_point,
        point_count,
    };
    let lanes = [lane("a", 0, 2), lane("b", 2, 3)];
    let (owner, corner) = (INSTEP_OWNER_TEAMS + 1, tile(1, 0));
    let regions = [InstepRegion { name: name("east"), owner, corner, width: 2, height: 1 }];
    let waves =
        [InstepWave { kind: name("rat"), owner, lane: 2, count: 9, start_ms: 5, gap_ms: 7 }];
    let definition = sized!(InstepMapDefinition {
        width: 3,
        height: 2,
        name: c"Ford".as_ptr(),
        terrain: terrain.as_ptr(),
        heights: heights.as_ptr(),
        starts: starts.as_ptr(),
        start_count: 1,
        start_stride: size_of::<InstepStart>(),
        things: things.as_ptr(),
        thing_count: 1,
        thing_stride: size_of::<InstepThing>(),
        lanes: lanes.as_ptr(),
        lane_count: 2,
        lane_stride: size_of::<InstepLane>(),
        lane_points: points.as_ptr(),
        lane_point_count: 5,
        regions: regions.as_ptr(),
        region_count: 1,
        region_stride: size_of::<InstepRegion>(),
        waves: waves.as_ptr(),
        wave_count: 1,
        wave_stride: size_of::<InstepWave>(),
    });
    unsafe {
        let given = get(|map| instep_map_new(&definition, map));
        let file = text(|buffer, room, length| instep_map_to_text(given, buffer, room, length));
        for map in [given, get(|map| instep_map_parse(file.as_ptr().cast(), file.len(), map))] {
            assert_eq!(info(map), (3, 2, 1));
            assert_eq!(text(|to, room, length| instep_map_name(map, to, room, length)), "Ford");
            assert_eq!(list(|to, room, n| instep_map_terrain(map, to, room, n)), terrain);
            assert_eq!(list(|to, room, n| instep_map_heights(map, to, room, n)), heights);
            assert_eq!(list(|to, room, n| instep_map_lane_points(map, to, room, n)), points);
            assert_eq!(rows(|to, room, by, n| instep_map_starts(map, to, room, by, n)), starts);
            assert_eq!(rows(|to, room, by, n| instep_map_things(map, to, room, by, n)), things);
            assert_eq!(rows(|to, room, by, n| instep_map_lanes(map, to, room, by, n)), lanes);
            assert_eq!(rows(|to, room, by, n| instep_map_regions(map, to, room, by, n)), regions);
            assert_eq!(rows(|to, room, by, n| instep_map_waves(map, to, room, by, n)), waves);
            assert!(
                list(|to, room, n| instep_map_preview(map, to, room, n)).starts_with(b"\x89PNG")
            );
            instep_map_free(map);
        }
    }
}

#[test]
fn a_bad_definition_is_refused_with_the_cause() {
    let refused = |definition: InstepMapDefinition, code, cause| {
        let mut map = null_mut();
        fails(unsafe { instep_map_new(&definition, &mut map) }, code, cause);
        assert!(map.is_null());
    };
    let plain = sized!(InstepMapDefinition { width: 2, height: 1 });
    let (argument, limit) = (INSTEP_ERROR_INVALID_ARGUMENT, INSTEP_ERROR_LIMIT_EXCEEDED);
    refused(InstepMapDefinition { width: u32::MAX, ..plain }, limit, "2048 a side");
    refused(InstepMapDefinition { height: 0, ..plain }, INSTEP_ERROR_INVALID_MAP, "no tiles");
    refused(InstepMapDefinition { terrain: [0, 5].as_ptr(), ..plain }, argument, "no terrain 5");
    refused(InstepMapDefinition { heights: [0, 36].as_ptr(), ..plain }, limit, "height 36");
    refused(
        InstepMapDefinition { thing_count: 1, ..plain },
        argument,
        "`things` is a null pointer",
    );
    let (lane_count, lane_stride) = (1, size_of::<InstepLane>());
    let lanes = &InstepLane { name: name("a"), first_point: u32::MAX, point_count: 2 };
    let definition = InstepMapDefinition { lanes, lane_count, lane_stride, ..plain };
    refused(definition, argument, "lane 1: its points run past the end");
    let (thing_count, thing_stride) = (1, size_of::<InstepThing>());
    let things = &InstepThing { kind: [65; INSTEP_MAP_NAME_SIZE], ..Default::default() };
    let definition = InstepMapDefinition { things, thing_count, thing_stride, ..plain };
    refused(definition, argument, "thing 1: the name is not UTF-8 ending in a zero");
    fails(
        unsafe { instep_map_load(c"absent.map".as_ptr(), &mut null_mut()) },
        INSTEP_ERROR_IO,
        "absent.map",
    );
}

#[test]
fn the_seat_cap_is_known_before_a_map_is_generated_or_furnished() {
    unsafe {
        let rules = get(|rules| instep_rules_builtin(c"skirmish".as_ptr(), rules));
        let small =
            get(|to| instep_rules_with_value(rules, c"map.size".as_ptr(), c"112".as_ptr(), to));
        assert_eq!(
            [rules, small].map(|it| get(|cap| instep_rules_generated_seat_cap(it, cap))),
            [8, 6]
        );
        let teams = [1, 2, 3, 4, 5, 6, 7].as_slice().as_ptr();
        let generated = get(|map| instep_map_generate(small, 1, teams, 6, map));
        assert_eq!(info(generated), (112, 112, 6));
        let too_many = instep_map_furnish(generated, rules, 1, teams, 7, &mut null_mut());
        fails(too_many, INSTEP_ERROR_INVALID_MAP, "6 starts, too few for 7 seats");
        fails(
            instep_map_generate(small, 1, null(), 2, &mut null_mut()),
            INSTEP_ERROR_INVALID_ARGUMENT,
            "`teams`",
        );

        let bare =
            get(|map| instep_map_new(&sized!(InstepMapDefinition { width: 99, height: 80 }), map));
        let furnished = get(|map| instep_map_furnish(bare, rules, 1, teams, 3, map));
        assert_eq!([bare, furnished].map(|map| info(map).2), [8, 3]);
        [generated, bare, furnished].into_iter().for_each(|map| instep_map_free(map));
        [rules, small].into_iter().for_each(|rules| instep_rules_free(rules));
    }
}

#[test]
fn a_games_own_simulation_finds_ways_round_what_it_blocks() {
    unsafe {
        let map =
            get(|map| instep_map_new(&sized!(InstepMapDefinition { width: 40, height: 9 }), map));
        let finder = get(|finder| instep_pathfinder_new(map, finder));
        instep_map_free(map);
        let trip = sized!(InstepTrip { from: centre(2, 1), to: centre(37, 1) });
        let route = |trip| list(|to, room, n| instep_pathfinder_route(finder, &trip, to, room, n));
        let last_leg = |mut trip: InstepTrip| {
            let mut leg = sized!(InstepLeg { end: INSTEP_LEG_ONWARD, to: trip.from });
            while leg.end == INSTEP_LEG_ONWARD {
                trip.from = leg.to;
                ok(instep_pathfinder_next_leg(finder, &trip, &mut leg));
            }
            (leg.end, leg.to)
        };
        assert_eq!(route(trip), [trip.from, trip.to]);

        ok(instep_pathfinder_set_blocked(finder, 20, 0, 1, 8, 1));
        assert_eq!(get(|open| instep_pathfinder_is_line_open(finder, &trip, open)), 0);
        assert!(route(trip).iter().any(|corner| corner.y == centre(0, 8).y));
        assert_eq!(route(InstepTrip { clearance: 2, ..trip }), []);
        assert_eq!(last_leg(trip), (INSTEP_LEG_GOAL, trip.to));
        let cuts = |row| get(|cut| instep_pathfinder_would_cut(finder, &trip, 21, row, 1, 1, cut));
        assert_eq!([cuts(7), cuts(8)], [0, 1]);

        ok(instep_pathfinder_set_terrain(finder, 20, 8, INSTEP_TERRAIN_WATER));
        assert_eq!(last_leg(trip), (INSTEP_LEG_NEAREST, centre(19, 1)));
        assert_eq!(route(InstepTrip { domain: INSTEP_DOMAIN_AIR, ..trip }).len(), 2);
        let far = InstepMapPoint { x: i32::MIN, y: i32::MAX };
        assert_eq!(
            last_leg(InstepTrip { from: far, to: far, ..trip }),
            (INSTEP_LEG_NEAREST, centre(0, 8))
        );
        let off = instep_pathfinder_set_blocked(finder, i32::MAX, 0, 1, 1, 1);
        fails(off, INSTEP_ERROR_INVALID_ARGUMENT, "not all on the map");
        instep_pathfinder_free(finder);
    }
}
