//! `instep map`.

use std::fs;

use crate::support::{fails, path_in, real_map, succeeds};

#[test]
fn a_generated_map_is_described_and_drawn() {
    let directory = tempfile::tempdir().unwrap();
    let (map, picture) = (path_in(&directory, "small.toml"), path_in(&directory, "small.png"));
    succeeds(&["map", "generate", "--size", "112", "--style", "water", "--seed", "4", "-o", &map]);
    let info = succeeds(&["map", "info", &map]);
    assert!(
        info.contains("size: 112 by 112\nseats: up to 6\n") && info.contains(" water"),
        "{info}"
    );
    succeeds(&["map", "preview", &map]);
    let file = std::io::BufReader::new(fs::File::open(picture).unwrap());
    assert_eq!(png::Decoder::new(file).read_info().unwrap().info().size(), (784, 784));
    fails(&["map", "preview", &map, "-o", &map], 1, "would replace the map");
    fails(&["map", "generate", "--size", "112", "--seats", "7"], 1, "at most 6 starts");
    fails(&["map", "info", &path_in(&directory, "absent")], 1, "cannot read");

    let tug = succeeds(&["map", "generate", "--game", "tug", "--seat-teams", "1,2,2"]);
    assert_eq!((tug.matches("team = 1").count(), tug.matches("team = 2").count()), (1, 2));
}

#[test]
fn an_upgrade_rewrites_the_file_once_and_a_bad_file_not_at_all() {
    let directory = tempfile::tempdir().unwrap();
    let map = path_in(&directory, "old.toml");
    let old =
        "version = 1 # mine\nterrain = '..'\nthings = [{ kind = 'wolf', owner = 2, at = [1, 0] }]";
    fs::write(&map, old.replace("[1, 0]", "[2, 0]")).unwrap();
    fails(&["map", "upgrade", &map], 1, "thing 1: [2, 0] is off the map");
    assert!(fs::read_to_string(&map).unwrap().starts_with("version = 1"));

    fs::write(&map, old).unwrap();
    assert!(succeeds(&["map", "upgrade", &map]).contains("1 to neutral and 0 to named seats"));
    let new = old.replace("version = 1", "version = 2").replace("owner = 2", "owner = \"neutral\"");
    assert_eq!(fs::read_to_string(&map).unwrap(), new);
    assert!(succeeds(&["map", "upgrade", &map]).contains("0 owners changed"));
}

#[test]
fn each_query_gets_a_line_of_waypoints_or_none() {
    let directory = tempfile::tempdir().unwrap();
    let (map, scenario) = (path_in(&directory, "a.map"), path_in(&directory, "a.scen"));
    fs::write(&map, "type octile\nheight 2\nwidth 5\nmap\n...@.\n@@.@.\n").unwrap();
    let queries = "version 1\r\n0\ta b.map\t5\t2\t0\t0\t2\t1\t3\r\n0 a 5 2 0 0 4 0 0\r\n\r\n";
    fs::write(&scenario, queries.replace('\n', "")).unwrap();
    assert_eq!(succeeds(&["map", "route", &map, &scenario]).lines().count(), 2);
    fs::write(&scenario, queries).unwrap();
    assert_eq!(succeeds(&["map", "route", &map, &scenario]), "0.5,0.5 2.5,0.5 2.5,1.5\nnone\n");
    fs::write(&scenario, queries.replace("a 5 2", "a 9 9")).unwrap();
    fails(&["map", "route", &map, &scenario], 1, "line 3: the query is for 9 by 9, not 5 by 2");
}

/// The length of a printed route, having checked it against the map's rows in small steps.
fn checked_length(line: &str, rows: &[&[u8]]) -> f64 {
    let point = |text: &str| text.split(',').map(|part| part.parse().unwrap()).collect();
    let points: Vec<Vec<f64>> = line.split(' ').map(point).collect();
    let leg_length = |leg: &[Vec<f64>]| {
        let (across, down) = (leg[1][0] - leg[0][0], leg[1][1] - leg[0][1]);
        let steps = (across.hypot(down) * 4.0).ceil().max(1.0);
        for part in (0..=steps as u32).map(|step| f64::from(step) / steps) {
            let (x, y) = (leg[0][0] + across * part, leg[0][1] + down * part);
            assert!(b".GS".contains(&rows[y as usize][x as usize]), "{line} meets a wall");
        }
        across.hypot(down)
    };
    points.windows(2).map(leg_length).sum()
}

#[test]
fn routes_on_real_terrain_are_all_found_and_nearly_the_shortest() {
    for name in ["BigGameHunters", "WheelofWar", "Cauldron", "icecrown"] {
        let Some(map) = real_map(&format!("{name}.map")) else { return };
        let (map, scenario) = (map.to_str().unwrap(), format!("{}.scen", map.display()));
        let routes = succeeds(&["map", "route", map, &scenario]);
        let [map, scenario] = [map, &scenario].map(|path| fs::read_to_string(path).unwrap());
        let rows: Vec<&[u8]> = map.lines().skip(4).map(str::as_bytes).collect();
        assert_eq!(routes.lines().count(), scenario.lines().count() - 1);
        let mut ratios = Vec::new();
        for (route, query) in routes.lines().zip(scenario.lines().skip(1)) {
            let fields = query.split_whitespace().skip(4).map(|field| field.parse().unwrap());
            let fields: Vec<f64> = fields.collect();
            let is_open =
                |at: usize| b".GS".contains(&rows[fields[at + 1] as usize][fields[at] as usize]);
            assert_eq!(route != "none", is_open(0) && is_open(2), "{query}");
            if route != "none" && fields[4] > 0.0 {
                let length = checked_length(route, &rows);
                assert!(length <= fields[4] * 1.15 + 1.0, "{length} for {query}");
                ratios.push(length / fields[4]);
            }
        }
        let mean = ratios.iter().sum::<f64>() / ratios.len() as f64;
        assert!(mean <= 1.02, "{name}: {mean}");
    }
}
