//! Maps, from an engine and from files.

use super::*;

const TINY: &str = "version = 2\nterrain = '.'";

fn define(definition: InstepMapDefinition) -> InstepResult {
    made(|map| unsafe { instep_map_new(&definition, map) }, instep_map_free)
}

fn open_ground() -> InstepMapDefinition {
    sized!(InstepMapDefinition { width: 64, height: 64 })
}

#[test]
fn a_side_has_2048_tiles_in_every_form_of_map() {
    capped(128, || {
        for [wide, high] in [[1, 0], [0, 1]] {
            let sides = |side: usize| (side.pow(wide), side.pow(high));
            let grid = |side| (".".repeat(sides(side).0) + "\n").repeat(sides(side).1);
            holds(2048, "2048 a side", |side| {
                let (width, height) = (sides(side).0 as u32, sides(side).1 as u32);
                define(InstepMapDefinition { width, height, ..open_ground() })
            });
            holds(2048, "2048 a side", |side| {
                parse_map(&format!("version = 2\nterrain = '''\n{}'''", grid(side)))
            });
            holds(2048, "2048 a side", |side| {
                let (width, height) = sides(side);
                let head = format!("type octile\nheight {height}\nwidth {width}\nmap\n");
                parse_map(&(head + &grid(side)))
            });
        }
    });
}

/// The parser sets aside seven times the file's size, of which it touches little.
#[test]
fn a_map_file_has_64_mib_and_6_million_marks() {
    capped(768, || {
        holds(64 * MIB, "64 MiB", |size| parse_map(&padded(TINY, size)));
        holds(6_000_000, "6000000", |marks| {
            parse_map(&(TINY.to_owned() + &"\n".repeat(marks - 7)))
        });
    });
}

#[test]
fn a_map_file_of_too_many_marks_or_tables_is_refused_in_little_memory() {
    capped(192, || {
        let starts = |item: &str, count| format!("{TINY}\nstarts = [{}]", item.repeat(count));
        is_over(parse_map(&starts("1,", 3_000_000)), "6000000");
        is_over(parse_map(&starts("{a=1},", 300_001)), "limit is 300000");
        is_over(parse_map(&starts("{a.a.a.a=1},", 100_000)), "limit is 300000");
    });
}

#[test]
#[ignore = "long check"]
fn a_map_file_holds_the_most_things_that_a_map_can() {
    let thing = "{ kind = 'post', owner = 'seat 1', at = [0, 0] },\n";
    let file = |count| format!("{TINY}\nthings = [\n{}]", thing.repeat(count));
    capped(1024, || holds(262_144, "262144", |count| parse_map(&file(count))));
}

#[test]
fn each_list_and_name_of_a_map_has_its_length() {
    let lane = "\n[[lanes]]\nname = 'lN'\npoints = [[0, 0], [1, 0]]";
    let wave = "\n[[waves]]\nkind = 'a'\nlane = 'l0'\ncount = ";
    let with = |more: &str| parse_map(&format!("version = 2\nterrain = '.........'\n{more}"));
    let with_lane = |more: &str| with(&(each(1, lane) + more));
    capped(128, || {
        holds(8, "limit is 8", |count| with(&each(count, "\n[[starts]]\nat = [N, 0]")));
        holds(1024, "limit is 1024", |count| with(&each(count, lane)));
        holds(1024, "limit is 1024", |count| {
            with(&format!("[[lanes]]\nname = 'l'\npoints = [{}]", "[0, 0],".repeat(count)))
        });
        holds(65_536, "limit is 65536", |count| {
            let long = lane.replace("[0, 0], [1, 0]", &"[0, 0],".repeat(1000));
            let rest = "[0, 0],".repeat(count - 65_000);
            with(&format!("{}\n[[lanes]]\nname = 'last'\npoints = [{rest}]", each(65, &long)))
        });
        holds(1024, "limit is 1024", |count| {
            with(&each(count, "\n[[regions]]\nname = 'rN'\nat = [0, 0]\nsize = [1, 1]"))
        });
        holds(1024, "limit is 1024", |count| with_lane(&format!("{wave}1").repeat(count)));
        holds_as(INSTEP_ERROR_INVALID_MAP, 262_144, "to 262144", |count| {
            with_lane(&format!("{wave}{count}"))
        });
        holds(64, "limit is 64", |size| {
            let title = letters(size);
            define(InstepMapDefinition { name: title.as_ptr(), ..open_ground() })
        });
        holds(35, "limit is 35", |level| {
            let heights = [level as u8; 64 * 64];
            define(InstepMapDefinition { heights: heights.as_ptr(), ..open_ground() })
        });
    });
}
