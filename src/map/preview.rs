//! A picture of a map, and a summary in words.

use std::collections::BTreeMap;

use super::{Map, Start, Terrain};
use crate::error::{ErrorKind, Result};
use crate::math::{Rect, Tile};
use crate::owner::{MAX_PLAYERS, Owner};

type Colour = [u8; 3];

/// A picture's longer side is at least this many pixels.
const PIXELS: i32 = 768;
/// In the order of [`Terrain::ALL`].
const TERRAIN: [Colour; 5] =
    [[88, 128, 70], [62, 58, 56], [44, 88, 148], [104, 154, 176], [170, 148, 108]];
const PLAYERS: [Colour; MAX_PLAYERS] = [
    [226, 48, 48],
    [48, 108, 246],
    [40, 216, 200],
    [160, 70, 220],
    [150, 240, 70],
    [250, 140, 30],
    [250, 140, 200],
    [130, 80, 40],
];
const NEUTRAL: Colour = [246, 216, 80];
const LIGHT: Colour = [244, 240, 224];
const DARK: Colour = [16, 16, 16];

fn colour_of(owner: Owner) -> Colour {
    owner.as_seat().or(owner.as_team()).map_or(NEUTRAL, |number| PLAYERS[usize::from(number)])
}

fn mix(base: Colour, tint: Colour, percent: i32) -> Colour {
    let channel = |at: usize| i32::from(base[at]) * (100 - percent) + i32::from(tint[at]) * percent;
    std::array::from_fn(|at| (channel(at) / 100) as u8)
}

/// Here a `Tile` is a pixel, unless it is named `tile`.
struct Picture {
    area: Rect,
    /// Pixels to a tile.
    scale: i32,
    pixels: Vec<Colour>,
}

impl Picture {
    fn corner(&self, tile: Tile) -> Tile {
        Tile::new(tile.x * self.scale, tile.y * self.scale)
    }

    fn centre(&self, tile: Tile) -> Tile {
        self.corner(tile).offset(self.scale / 2, self.scale / 2)
    }

    fn fill(&mut self, rect: Rect, colour: Colour) {
        for pixel in rect.clipped(self.area).tiles() {
            self.pixels[(pixel.y * self.area.width() + pixel.x) as usize] = colour;
        }
    }

    fn line(&mut self, from: Tile, to: Tile, colour: Colour) {
        let (across, down) = (to.x - from.x, to.y - from.y);
        let steps = across.abs().max(down.abs()).max(1);
        for step in 0..=steps {
            let pixel = from.offset(across * step / steps, down * step / steps);
            self.fill(Rect::around(pixel, 1), colour);
        }
    }

    fn marker(&mut self, tile: Tile, side: i32, colour: Colour, edge: Colour) {
        let at = self.centre(tile);
        self.fill(Rect::around(at, side + 2), edge);
        self.fill(Rect::around(at, side), colour);
    }

    fn to_png(&self) -> Result<Vec<u8>> {
        let failed = |error| ErrorKind::Internal.because(format!("cannot make the PNG: {error}"));
        self.encode().map_err(failed)
    }

    fn encode(&self) -> std::result::Result<Vec<u8>, png::EncodingError> {
        let mut bytes = Vec::new();
        let mut encoder =
            png::Encoder::new(&mut bytes, self.area.width() as u32, self.area.height() as u32);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish()?;
        Ok(bytes)
    }
}

impl Map {
    /// What the map holds, as lines of `key: value`.
    #[doc(hidden)]
    pub fn summary(&self) -> String {
        let share = |terrain: Terrain| {
            let tiles = self.terrain.iter().filter(|&&it| it == terrain).count();
            (tiles > 0).then(|| format!("{tiles} {terrain:?}").to_lowercase())
        };
        let mut kinds = BTreeMap::new();
        self.things.iter().for_each(|thing| *kinds.entry(&thing.kind).or_insert(0) += 1);
        let list =
            |items: Vec<String>| if items.is_empty() { "none".into() } else { items.join(", ") };
        let start = |Start { tile, team }: &Start| {
            let team = team.map(|team| format!(" for {}", Owner::team(team))).unwrap_or_default();
            format!("[{}, {}]{team}", tile.x, tile.y)
        };
        let lines = [
            ("name", self.name.clone()),
            ("recipe", self.recipe.clone()),
            ("size", format!("{} by {}", self.width, self.height)),
            ("seats", format!("up to {}", self.seat_cap())),
            ("tiles", list(Terrain::ALL.into_iter().filter_map(share).collect())),
            ("highest level", self.highest().to_string()),
            ("starts", list(self.starts.iter().map(start).collect())),
            ("things", list(kinds.iter().map(|(kind, count)| format!("{count} {kind}")).collect())),
            ("lanes", list(self.lanes.iter().map(|lane| lane.name.clone()).collect())),
            ("regions", list(self.regions.iter().map(|region| region.name.clone()).collect())),
            ("waves", self.waves.len().to_string()),
        ];
        let filled = lines.iter().filter(|(_, value)| !value.is_empty());
        filled.map(|(key, value)| format!("{key}: {value}")).collect::<Vec<_>>().join("\n")
    }

    /// A PNG of the map. Higher ground is lighter, lanes are pale lines, regions are outlines,
    /// things are small squares and starts large ones, each in its owner's colour.
    pub fn preview(&self) -> Result<Vec<u8>> {
        let mut picture = self.ground();
        let scale = picture.scale;
        for region in &self.regions {
            let Rect { min, end } = region.area;
            let (min, max) = (picture.corner(min), picture.corner(end).offset(-1, -1));
            let corners = [min, Tile::new(max.x, min.y), max, Tile::new(min.x, max.y), min];
            corners.windows(2).for_each(|it| picture.line(it[0], it[1], colour_of(region.owner)));
        }
        for thing in &self.things {
            picture.marker(thing.tile, scale.max(3), colour_of(thing.owner), DARK);
        }
        for (seat, start) in (0..).zip(&self.starts) {
            let colour = colour_of(start.team.map_or(Owner::seat(seat), Owner::team));
            picture.marker(start.tile, (2 * scale).max(10), colour, LIGHT);
        }
        picture.to_png()
    }

    /// A PNG of the terrain and the lanes alone.
    pub(crate) fn backdrop(&self) -> Result<Vec<u8>> {
        self.ground().to_png()
    }

    fn ground(&self) -> Picture {
        let scale = (PIXELS - 1) / self.width.max(self.height) + 1;
        let area = Rect::new(Tile::new(0, 0), self.width * scale, self.height * scale);
        let pixels = vec![DARK; (area.end.x * area.end.y) as usize];
        let mut picture = Picture { area, scale, pixels };
        let levels = i32::from(self.highest()).max(2);
        for tile in self.area().tiles() {
            let lift = 36 * i32::from(self.height_at(tile)) / levels;
            let colour = mix(TERRAIN[self.terrain_at(tile) as usize], LIGHT, lift);
            picture.fill(Rect::new(picture.corner(tile), scale, scale), colour);
        }
        for stretch in self.lanes.iter().flat_map(|lane| lane.points.windows(2)) {
            picture.line(picture.centre(stretch[0]), picture.centre(stretch[1]), LIGHT);
        }
        picture
    }
}
