//! Writing a map file.

use toml::Value;

use super::text::{SYMBOLS, VERSION};
use super::{Lane, MAX_HEIGHT, Map, Region, Start, Thing, Wave};
use crate::math::Tile;

impl Map {
    /// The map as a file of the newest version.
    pub fn to_text(&self) -> String {
        let quoted = |text: &str| Value::from(text).to_string();
        let pair = |tile: Tile| format!("[{}, {}]", tile.x, tile.y);
        let mut text = format!("version = {VERSION}\nname = {}\n", quoted(&self.name));
        if !self.recipe.is_empty() {
            text += &format!("recipe = {}\n", quoted(&self.recipe));
        }
        text += &list("starts", &self.starts, |Start { tile, team }| match team {
            Some(team) => format!("at = {}, team = {}", pair(*tile), team + 1),
            None => format!("at = {}", pair(*tile)),
        });
        text += &list("things", &self.things, |Thing { kind, owner, tile }| {
            format!(r#"kind = {}, owner = "{owner}", at = {}"#, quoted(kind), pair(*tile))
        });
        text += &list("lanes", &self.lanes, |Lane { name, points }| {
            let points: Vec<_> = points.iter().copied().map(pair).collect();
            format!("name = {}, points = [{}]", quoted(name), points.join(", "))
        });
        text += &list("regions", &self.regions, |Region { name, area, owner }| {
            let (at, size) = (pair(area.min), pair(Tile::new(area.width(), area.height())));
            format!(r#"name = {}, owner = "{owner}", at = {at}, size = {size}"#, quoted(name))
        });
        text +=
            &list("waves", &self.waves, |Wave { kind, owner, lane, count, start_ms, gap_ms }| {
                let (kind, lane) = (quoted(kind), quoted(&self.lanes[usize::from(*lane)].name));
                let timing = format!("count = {count}, start_ms = {start_ms}, gap_ms = {gap_ms}");
                format!(r#"kind = {kind}, owner = "{owner}", lane = {lane}, {timing}"#)
            });
        text += &self.drawing("terrain", &self.terrain, |terrain| SYMBOLS[terrain as usize]);
        if self.heights.iter().any(|&height| height > 0) {
            let digit = |height: u8| char::from_digit(height.into(), u32::from(MAX_HEIGHT) + 1);
            text += &self.drawing("heights", &self.heights, |height| digit(height).unwrap_or('z'));
        }
        text
    }

    fn drawing<T: Copy>(&self, key: &str, tiles: &[T], symbol: impl Fn(T) -> char) -> String {
        let rows = tiles.chunks(self.width as usize);
        let rows = rows.flat_map(|row| row.iter().map(|&tile| symbol(tile)).chain(['\n']));
        format!("\n{key} = '''\n{}'''\n", rows.collect::<String>())
    }
}

/// An array of inline tables, one to a line; nothing if it is empty.
fn list<T>(key: &str, items: &[T], fields: impl Fn(&T) -> String) -> String {
    let rows: String = items.iter().map(|item| format!("  {{ {} }},\n", fields(item))).collect();
    if items.is_empty() { rows } else { format!("\n{key} = [\n{rows}]\n") }
}
