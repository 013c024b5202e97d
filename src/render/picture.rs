//! A rectangle of a board as shades of one colour, made on the CPU a stripe at a time.

use super::palette::{brightness, distance};
use crate::engine::{BlockRect, Board};
use crate::life::{Cause, Cell, Progress, Rect, Result};

#[derive(Clone, Copy, Debug)]
pub struct Picture {
    area: Rect,
    cells_per_pixel: f64,
    pub width: u32,
    pub height: u32,
}

/// The blocks under one pixel, along one direction: the first, and each one's share of the pixel.
type Footprint = (i64, [f32; 3]);

impl Picture {
    const LONGEST_SIDE: f64 = 1_000_000.0;
    const MOST_PIXELS: f64 = (1u64 << 33) as f64;

    pub fn new(area: Rect, pixels_per_cell: f64) -> Result<Self> {
        let [width, height] = [area.width(), area.height()]
            .map(|cells| (cells as f64 * pixels_per_cell - 1e-6).ceil().max(1.0));
        if width.max(height) > Self::LONGEST_SIDE || width * height > Self::MOST_PIXELS {
            let limit = "the most is 1,000,000 a side and 2^33 in all";
            return Err(Cause::PictureTooLarge {
                width: width as u64,
                height: height as u64,
                limit,
            }
            .into());
        }
        Ok(Self {
            area,
            cells_per_pixel: pixels_per_cell.recip(),
            width: width as u32,
            height: height as u32,
        })
    }

    /// At the largest scale that is a power of two, at most 16, and keeps it within `side` pixels.
    pub fn within(area: Rect, side: u32) -> Result<Self> {
        Self::new(
            area,
            (f64::from(side) / area.width().max(area.height()) as f64)
                .log2()
                .floor()
                .min(4.0)
                .exp2(),
        )
    }

    /// Gives each row of pixels, as shades from 0 (dead) to 255 (alive).
    pub fn draw(
        &self,
        board: &mut Board,
        progress: &Progress,
        emit: &mut dyn FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        const STRIPE_PIXELS: u32 = 1 << 20;
        let level =
            (self.cells_per_pixel.log2().floor().max(0.0) as u32).min(BlockRect::HIGHEST_LEVEL);
        let (topology, block) = (board.topology(), f64::from(level).exp2());
        let (anchor, whole) = (
            BlockRect::anchor(topology),
            BlockRect::whole(topology, level).blocks,
        );
        let start = self.area.corner().offset(-anchor.x, -anchor.y);
        let footprint = |start: i64, length: i64, pixel: u32| -> Footprint {
            let edge = |pixel: u32| {
                ((start & ((1 << level) - 1)) as f64
                    + (f64::from(pixel) * self.cells_per_pixel).min(length as f64))
                    / block
            };
            let (from, to) = (edge(pixel), edge(pixel + 1));
            let share = |index: u8| {
                (to.min(from.floor() + f64::from(index + 1))
                    - from.max(from.floor() + f64::from(index)))
                .max(0.0)
                    / (to - from)
            };
            (
                (start >> level) + from as i64,
                [0, 1, 2].map(|index| share(index) as f32),
            )
        };
        let columns: Vec<Footprint> = (0..self.width)
            .map(|x| footprint(start.x, self.area.width(), x))
            .collect();
        let (per_cell, distance) = (
            (block * block).recip() as f32,
            distance(self.cells_per_pixel),
        );
        let stripe_rows = (STRIPE_PIXELS / self.width).max(1);
        for top in (0..self.height).step_by(stripe_rows as usize) {
            progress.check()?;
            progress.report(top.into(), self.height.into());
            let rows: Vec<Footprint> = (top..self.height.min(top + stripe_rows))
                .map(|y| footprint(start.y, self.area.height(), y))
                .collect();
            let wanted = Rect {
                left: columns[0].0,
                top: rows[0].0,
                right: columns[columns.len() - 1].0 + 3,
                bottom: rows[rows.len() - 1].0 + 3,
            };
            let map = wanted
                .intersection(whole)
                .map(|blocks| board.density(BlockRect { level, blocks }, false))
                .transpose()?;
            let count = |x: i64, y: i64| {
                let map = map
                    .as_ref()
                    .filter(|map| map.window.blocks.contains(Cell::new(x, y)));
                map.map_or(0.0, |map| {
                    map.counts[((y - map.window.blocks.top) * map.window.blocks.width() + x
                        - map.window.blocks.left) as usize]
                })
            };
            for (y, down) in rows {
                let shade = |&(x, across): &Footprint| {
                    let shares = |first: i64, shares: [f32; 3]| {
                        (first..).zip(shares).filter(|part| part.1 > 1e-6)
                    };
                    let live: f32 = shares(y, down)
                        .flat_map(|(y, tall)| {
                            shares(x, across).map(move |(x, wide)| count(x, y) * wide * tall)
                        })
                        .sum();
                    let density = if live > 0.0 {
                        (live * per_cell).max(f32::MIN_POSITIVE)
                    } else {
                        0.0
                    };
                    (brightness(density, distance) * 255.0).round() as u8
                };
                emit(&columns.iter().map(shade).collect::<Vec<u8>>())?;
            }
        }
        Ok(())
    }

    pub fn shades(&self, board: &mut Board, progress: &Progress) -> Result<Vec<u8>> {
        let mut shades = Vec::new();
        self.draw(board, progress, &mut |row| {
            shades.extend_from_slice(row);
            Ok(())
        })?;
        Ok(shades)
    }
}
