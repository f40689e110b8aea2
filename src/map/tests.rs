//! Reading, writing and validating maps.

use super::*;
use crate::error::ErrorKind;
use crate::math::{Dice, Rect, Tile};
use crate::owner::Owner;

const FORD: &str = r#"version = 2
name = "Ford"
starts = [{ at = [0, 0], team = 2 }, { at = [5, 2] }]
things = [{ kind = "wolf", at = [2, 1] }, { kind = "tower", owner = "seat 3", at = [4, 0] }]
lanes = [{ name = "road", points = [[0, 1], [5, 1]] }]
regions = [{ name = "west", owner = "team 1", at = [0, 0], size = [2, 3] }]
waves = [{ kind = "wolf", owner = "neutral", lane = "road", count = 5, start_ms = 1, gap_ms = 2 }]
terrain = '''
..~#..
==,===
.#~...
'''
heights = '''
1100az
000000
000000
'''
"#;

const OLD: &str = "# Two seats.\r\nversion = 1\r\nterrain = '......'\r\n\
    waves = [{ kind = 'wolf', owner = 2, lane = 'a', count = 1 }]\r\n\
    lanes = [{ name = 'a', points = [[0, 0], [5, 0]] }]\r\n\
    [[things]]\r\nkind = 'wolf'\r\nowner = 2 # wild\r\nat = [2, 0]\r\n\
    [[things]]\r\nkind = 'tower'\r\nowner = 1\r\nat = [4, 0]\r\n";

const OCTILE: &str = "type octile\nheight 2\nwidth 4\nmap\n.GSW\n@OT.\n";

fn parse(text: &str) -> Map {
    Map::parse(text.as_bytes()).unwrap()
}

#[track_caller]
fn assert_refused(text: &str, cause: &str) {
    let message = Map::parse(text.as_bytes()).unwrap_err().to_string();
    assert!(message.contains(cause), "{message:?} does not mention {cause:?}");
}

#[test]
fn a_map_file_says_everything_that_a_map_holds() {
    let map = parse(FORD);
    assert_eq!((map.name(), map.size(), map.seat_cap()), ("Ford", (6, 3), 2));
    let column = [0, 1, 2].map(|y| map.terrain_at(Tile::new(2, y)));
    assert_eq!(column, [Terrain::Water, Terrain::Shallows, Terrain::Water]);
    assert_eq!(map.heights[..6], [1, 1, 0, 0, 10, 35]);
    assert_eq!([map.things[0].owner, map.things[1].owner], [Owner::NEUTRAL, Owner::seat(2)]);
    assert_eq!(map.regions[0].area, Rect::new(Tile::new(0, 0), 2, 3));
    assert_eq!(map.seat_starts(&[0, 1]).unwrap(), [Tile::new(5, 2), Tile::new(0, 0)]);
    assert!(map.seat_starts(&[0, 0]).unwrap_err().to_string().contains("seat 2"));
    assert_eq!((map.waves[0].count, map.waves[0].start_ms, map.waves[0].gap_ms), (5, 1, 2));
}

#[test]
fn the_manuals_example_is_a_map() {
    let manual = include_str!("../../docs/maps.md");
    let example = manual.split("```toml").nth(1).unwrap().split("```").next().unwrap();
    assert_eq!(parse(example).size(), (12, 5));
}

#[test]
fn a_map_survives_its_text_and_its_bytes() {
    let map = Map { name: "\"Ford's\" \\ é".into(), recipe: "-nt".into(), ..parse(FORD) };
    assert_eq!(parse(&map.to_text()), map);
    assert_eq!(Map::from_bytes(&map.to_bytes()).unwrap(), map);
    let plain = Map::filled(700, 3, Terrain::Road);
    assert_eq!(Map::from_bytes(&plain.to_bytes()).unwrap(), plain);
    assert_eq!(
        Map::filled(2, 1, Terrain::Water).to_bytes(),
        b"IMAP\x01\0\0\0\x04\x02\x02\x02\x02\x02\0\x02\0\0\0\0\0\0"
    );
}

#[test]
fn files_as_people_save_them_read_the_same() {
    for clean in [FORD, OCTILE] {
        let saved = [
            clean.replace('\n', "\r\n"),
            format!("\u{feff}{clean}"),
            format!("\n{clean}\n\n  \r\n"),
            clean.replace('\n', " \n\n\t"),
            clean.trim_end().to_owned(),
        ];
        saved.iter().for_each(|text| assert_eq!(parse(text), parse(clean), "{text:?}"));
    }
    assert_eq!(parse(&FORD.replace("seat 3", "Seat3").replace("az", "AZ")), parse(FORD));
    assert_eq!(parse(&OCTILE.replace('\n', "\r")), parse(OCTILE));
    assert_eq!(parse(&OCTILE.to_uppercase()), parse(&OCTILE.to_lowercase()));
}

#[test]
fn owner_2_of_version_1_is_neutral_and_never_the_third_seat() {
    let map = parse(OLD);
    assert_eq!([map.things[0].owner, map.things[1].owner], [Owner::NEUTRAL, Owner::seat(1)]);
    assert_eq!(map.waves[0].owner, Owner::NEUTRAL);
    assert_refused(&OLD.replace("version = 1", "version = 2"), "line 8: 2 is no owner");
    assert_refused(&OLD.replace("owner = 1", "owner = 3"), "0, 1, or 2 for neutral");
    let starts = "starts = [{ at = [0, 0] }, { at = [1, 0] }, { at = [2, 0] }]";
    assert_refused(&format!("{starts}\n{OLD}"), "has two seats");
}

#[test]
fn an_upgrade_counts_its_changes_and_keeps_the_rest() {
    let upgrade = MapUpgrade::of_text(OLD).unwrap();
    assert_eq!((upgrade.from_version, upgrade.neutral_owners, upgrade.seat_owners), (1, 2, 1));
    let expected = OLD.replace("owner = 2", "owner = \"neutral\"").replace("n = 1", "n = 2");
    assert_eq!(upgrade.text, expected.replace("owner = 1", "owner = \"seat 2\""));
    assert_eq!(parse(&upgrade.text), parse(OLD));
    let again = MapUpgrade::of_text(&upgrade.text).unwrap();
    assert_eq!((again.text, again.neutral_owners + again.seat_owners), (upgrade.text, 0));
}

#[test]
fn a_fault_in_a_map_file_is_named() {
    for (right, wrong, cause) in [
        ("version = 2", "", "missing field `version`"),
        ("version = 2", "version = 3\nweather = 1", "has version 3"),
        ("name = \"Ford\"", "recipe = '-nt,-gm'", "codes such as -nt-gm"),
        ("starts", "strats", "line 3: unknown field `strats`"),
        ("==,===", "==,==", "line 10: this row has 5 tiles"),
        (".#~...", ".#~.?.", "line 11: '?' at x = 4"),
        ("1100az\n", "", "line 13: `heights` is 6 by 2"),
        ("[5, 2]", "[6, 2]", "start 2: [6, 2] is off the map"),
        ("[5, 2]", "[3, 0]", "is a wall"),
        ("[5, 2]", "[0, 0]", "another start"),
        ("[5, 2]", "[5, 2, 1]", "line 3: expected two numbers"),
        ("team = 2", "team = 9", "teams go from 1 to 8"),
        ("seat 3", "seat 9", "line 4: \"seat 9\" is no owner"),
        ("[[0, 1], [5, 1]]", "[[0, 1]]", "at least two points"),
        ("[2, 3]", "[2, 2147483647]", "region 1: its far corner"),
        ("[2, 3]", "[-2, 3]", "no tiles"),
        ("lane = \"road\"", "lane = \"path\"", "line 7: no lane is named \"path\""),
        ("count = 5", "count = 0", "wave 1: the count is 0"),
        ("gap_ms = 2", "gap_ms = 4000000000", "49 days"),
        ("\"tower\"", "\"\\u001b[2J\"", "control character"),
    ] {
        assert_refused(&FORD.replace(right, wrong), cause);
    }
    assert_refused(&format!("version = 2\nterrain = '{}'", ".".repeat(2049)), "2048 a side");
    assert_refused(&format!("things = [{}]", "{},".repeat(2_000_000)), "lists are too long");
    assert_refused("\n", "the file is empty");
    assert_refused("version = 2\nterrain = ''", "has no tiles");
}

#[test]
fn a_moving_ai_map_is_bare_terrain() {
    use Terrain::{Ground, Wall, Water};
    let map = parse(OCTILE);
    assert_eq!(map.terrain, [Ground, Ground, Ground, Water, Wall, Wall, Wall, Ground]);
    assert_eq!((map.size(), map.seat_cap()), ((4, 2), 8));
    for (right, wrong, cause) in [
        ("height 2", "height 3", "2 rows of 3"),
        ("height 2", "height 1", "line 6: the height is 1 rows"),
        ("height 2", "height 4000000000", "2048 a side"),
        ("width 4", "width four", "line 3: \"four\""),
        ("width 4\n", "", "lacks `width`"),
        ("@OT.", "@OT", "line 6: this row has 3 tiles"),
        ("@OT.", "@O!.", "'!' at x = 2"),
    ] {
        assert_refused(&OCTILE.replace(right, wrong), cause);
    }
}

#[test]
fn cut_or_damaged_bytes_give_an_error_or_a_valid_map() {
    let bytes = parse(FORD).to_bytes();
    for length in 0..bytes.len() {
        assert_eq!(Map::from_bytes(&bytes[..length]).unwrap_err().kind(), ErrorKind::Truncated);
    }
    let dice = &mut Dice::new(1, "test");
    let mut refused = 0;
    for _ in 0..5000 {
        let mut damaged = bytes.clone();
        damaged[dice.below(bytes.len() as u32) as usize] = dice.word() as u8;
        match Map::from_bytes(&damaged) {
            Ok(map) => assert_eq!(parse(&map.to_text()), map),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 3000, "{refused}");
}
