//! Checks a board that is too big for the sparse engine. Nothing travels faster than a cell a
//! generation, so a window with a margin of n cells decides the window for n generations.

use super::Difference;
use crate::engine::Board;
use crate::engine::sparse::{self, LiveCells};
use crate::life::{Cell, Ink, Rect, Result, TileMap};
use rayon::prelude::*;
use std::hash::BuildHasher;

const WINDOW_SIDE: i64 = 64;

/// Windows cut from a board, to be checked some generations later.
pub struct Sampler {
    generation: u64,
    windows: Vec<(Rect, LiveCells)>,
}

impl Sampler {
    /// How long a window is followed before a fresh one is cut.
    pub const GENERATIONS: u64 = 32;

    /// Cuts windows that are good for `generations`. Half go where faults would hide, across the
    /// board's edges and its textures' borders; the others go anywhere.
    pub fn cut(board: &mut Board, count: usize, generations: u64) -> Result<Self> {
        let (topology, generation) = (board.topology(), board.generation());
        let area = match topology.size() {
            Some(size) => size.centred(),
            None => board.count()?.bounds.unwrap_or(Rect::ORIGIN),
        };
        let borders = board
            .info()
            .device
            .map_or(vec![area.top], |device| device.texture_borders);
        let mut windows = Vec::new();
        for index in 0..count {
            let random = |salt: u8, below: i64| {
                (std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::new()
                    .hash_one((generation, index, salt))
                    % below as u64) as i64
            };
            let anywhere = area
                .corner()
                .offset(random(0, area.width()), random(1, area.height()));
            let centre = match index % 6 {
                0 if index == 0 => area.corner(),
                0 | 2 => Cell::new(
                    anywhere.x,
                    borders[random(2, borders.len() as i64) as usize],
                ),
                4 => Cell::new(area.left, anywhere.y),
                _ => anywhere,
            };
            let window = Rect::at(centre, 0, 0).grown(WINDOW_SIDE / 2);
            windows.push((
                window,
                board
                    .cells_around(window.grown(generations as i64))?
                    .cells()
                    .collect(),
            ));
        }
        Ok(Self {
            generation,
            windows,
        })
    }

    pub fn windows(&self) -> Vec<Rect> {
        self.windows.iter().map(|window| window.0).collect()
    }

    /// Brings the windows up to the board's generation on the sparse engine, and compares them.
    pub fn check(self, board: &mut Board) -> Result<Difference> {
        let (rule, topology, generations) = (
            board.rule(),
            board.topology(),
            board.generation() - self.generation,
        );
        let evolve = |(window, live)| {
            (
                window,
                (0..generations).fold(live, |live, _| sparse::step(&live, rule, topology)),
            )
        };
        let mut found = Difference::default();
        for (window, live) in self.windows.into_par_iter().map(evolve).collect::<Vec<_>>() {
            let pieces = topology.pieces(window);
            let mut differing: TileMap = live
                .into_iter()
                .filter(|&cell| pieces.iter().any(|piece| piece.0.contains(cell)))
                .collect();
            differing.paint(&board.cells_around(window)?, Ink::Flip);
            found.add(&differing, pieces.iter().map(|piece| piece.0.area()).sum());
        }
        Ok(found)
    }
}
