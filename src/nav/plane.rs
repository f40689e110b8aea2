//! One bit for each tile of the map: open or closed.

use crate::math::{Rect, Tile, Vec2};

/// A line that passes this near a tile touches it. It is one step of `Fx`, with 32 fractional
/// bits, and far more than the slope's rounding adds up to across a map.
const TOUCH: i64 = 1 << 16;

#[derive(Clone, Debug)]
pub(super) struct Plane {
    width: i32,
    height: i32,
    words_per_row: usize,
    /// The bits past the end of a row are zero.
    words: Vec<u64>,
}

impl Plane {
    pub fn closed(width: i32, height: i32) -> Self {
        let words_per_row = (width as usize).div_ceil(64);
        Self { width, height, words_per_row, words: vec![0; words_per_row * height as usize] }
    }

    pub fn area(&self) -> Rect {
        Rect::new(Tile::new(0, 0), self.width, self.height)
    }

    pub fn row(&self, y: i32) -> &[u64] {
        &self.words[y as usize * self.words_per_row..][..self.words_per_row]
    }

    pub fn row_mut(&mut self, y: i32) -> &mut [u64] {
        &mut self.words[y as usize * self.words_per_row..][..self.words_per_row]
    }

    #[inline]
    pub fn is_open(&self, tile: Tile) -> bool {
        let (x, y) = (tile.x as u32 as usize, tile.y as u32 as usize);
        x < self.width as usize
            && y < self.height as usize
            && self.words[y * self.words_per_row + x / 64] >> (x % 64) & 1 != 0
    }

    /// The 16 tiles from `first` on, whose column is a multiple of 16.
    pub fn sixteen(&self, first: Tile) -> u16 {
        if !self.area().contains(first) {
            return 0;
        }
        (self.row(first.y)[first.x as usize / 64] >> (first.x % 64)) as u16
    }

    pub fn fill(&mut self, rect: Rect, open: bool) {
        for tile in rect.clipped(self.area()).tiles() {
            let word = &mut self.row_mut(tile.y)[tile.x as usize / 64];
            *word = *word & !(1 << (tile.x % 64)) | u64::from(open) << (tile.x % 64);
        }
    }

    /// Opens in row `y` the tiles that are open in `wider` together with all eight neighbours.
    pub fn erode_row(&mut self, wider: &Self, y: i32) {
        if y == 0 || y == self.height - 1 {
            return;
        }
        let rows = [wider.row(y - 1), wider.row(y), wider.row(y + 1)];
        let column = |at: usize| rows.iter().fold(!0, |all, row| all & row.get(at).unwrap_or(&0));
        let (mut left, mut middle) = (0, column(0));
        for (at, word) in self.row_mut(y).iter_mut().enumerate() {
            let right = column(at + 1);
            *word = middle & (middle << 1 | left >> 63) & (middle >> 1 | right << 63);
            (left, middle) = (middle, right);
        }
    }

    /// Whether every tile that the segment touches is open, even one it touches at a corner.
    pub fn is_line_open(&self, from: Vec2, to: Vec2) -> bool {
        if !self.is_open(from.tile()) || !self.is_open(to.tile()) {
            return false;
        }
        let (top, bottom) = if from.y <= to.y { (from, to) } else { (to, from) };
        let [top_x, bottom_x] = [top.x, bottom.x].map(|x| i64::from(x.to_bits()) << 16);
        let (least, most) = (top_x.min(bottom_x), top_x.max(bottom_x));
        let crosses = |y: i32, enter: i64, leave: i64| {
            let first = (enter.min(leave) - TOUCH).max(least) >> 32;
            let last = (enter.max(leave) + TOUCH).min(most) >> 32;
            self.is_span_open(y, first as usize, last as usize)
        };
        let (first_row, last_row) = (top.y.floor(), bottom.y.floor());
        let slope = ((bottom_x - top_x) << 16) / i64::from((bottom.y - top.y).to_bits()).max(1);
        let mut enter = top_x;
        let mut drop = i64::from(((first_row + 1) << 16) - top.y.to_bits());
        for y in first_row..last_row {
            let leave = top_x + ((slope * drop) >> 16);
            if !crosses(y, enter, leave) {
                return false;
            }
            (enter, drop) = (leave, drop + (1 << 16));
        }
        crosses(last_row, enter, bottom_x)
    }

    #[inline]
    fn is_span_open(&self, y: i32, first: usize, last: usize) -> bool {
        let row = y as usize * self.words_per_row;
        let mut wanted = !0 << (first % 64);
        for at in first / 64..last / 64 {
            if !self.words[row + at] & wanted != 0 {
                return false;
            }
            wanted = !0;
        }
        !self.words[row + last / 64] & wanted & (!0 >> (63 - last % 64)) == 0
    }

    /// The open tile nearest to `tile`; among equals, the leftmost and then the topmost.
    pub fn nearest_open(&self, tile: Tile) -> Option<Tile> {
        let inside = self.area().nearest_to(tile);
        let squared = |from: i32, to: i32| u64::from(from.abs_diff(to)).pow(2);
        let mut best: Option<(u64, Tile)> = None;
        for reach in 0..self.height {
            if best.is_some_and(|(distance, _)| squared(0, reach) > distance) {
                break;
            }
            let rows = [inside.y - reach, inside.y + reach];
            for y in rows.into_iter().filter(|y| (0..self.height).contains(y)) {
                let from = Tile::new(inside.x, y);
                for x in [self.seek_left(from, true), self.seek_right(from, true)] {
                    let Some(x) = x else { continue };
                    let found = (squared(x, tile.x) + squared(y, tile.y), Tile::new(x, y));
                    best = Some(best.map_or(found, |best| best.min(found)));
                }
            }
        }
        best.map(|(_, tile)| tile)
    }

    /// The first column from `from` rightwards whose tile is open, or closed, as asked.
    fn seek_right(&self, from: Tile, open: bool) -> Option<i32> {
        let mut wanted = !0 << (from.x % 64);
        for (at, &word) in self.row(from.y).iter().enumerate().skip(from.x as usize / 64) {
            let found = if open { word } else { !word } & wanted;
            if found != 0 {
                return Some(at as i32 * 64 + found.trailing_zeros() as i32);
            }
            wanted = !0;
        }
        None
    }

    fn seek_left(&self, from: Tile, open: bool) -> Option<i32> {
        let mut wanted = !0 >> (63 - from.x % 64);
        for (at, &word) in self.row(from.y)[..=from.x as usize / 64].iter().enumerate().rev() {
            let found = if open { word } else { !word } & wanted;
            if found != 0 {
                return Some(at as i32 * 64 + found.ilog2() as i32);
            }
            wanted = !0;
        }
        None
    }

    /// Whether open tiles lead from `from` to `to`. The search closes the runs that it has seen.
    pub fn joins(mut self, from: Tile, to: Tile) -> bool {
        let mut pending = vec![from];
        while let Some(tile) = pending.pop() {
            if !self.is_open(tile) {
                continue;
            }
            let first = self.seek_left(tile, false).map_or(0, |x| x + 1);
            let end = self.seek_right(tile, false).unwrap_or(self.width);
            let run = Rect::new(Tile::new(first, tile.y), end - first, 1);
            if run.contains(to) {
                return true;
            }
            self.fill(run, false);
            for next in run.tiles().flat_map(|tile| [tile.offset(0, -1), tile.offset(0, 1)]) {
                if self.is_open(next) && (next.x == first || !self.is_open(next.offset(-1, 0))) {
                    pending.push(next);
                }
            }
        }
        false
    }
}
