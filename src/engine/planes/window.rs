//! A visit to a tile under a rule of range 1: borrow a margin from its neighbours, advance by up to
//! as many generations as that is wide, and keep the middle.

use super::bitwise::BitwiseRule;
use super::grid::{self, PlaneGrid, PlaneTile, SPAN, TileUpdate};
use super::lookup::WindowStates;
use crate::engine::simd::{PATCH_ROWS, Patch};
use crate::engine::transition::Transition;
use crate::life::{Cell, Rect, Rule, bit_range};
use fearless_simd::{Level, dispatch};
use std::sync::Arc;

pub const MARGIN: usize = (PATCH_ROWS - SPAN) / 2;

/// Bit x of word y is the cell (x, y).
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct WindowPlane(pub [u64; PATCH_ROWS]);

impl WindowPlane {
    pub const BLANK: Self = Self([0; _]);

    #[inline(always)]
    fn of_rect(rect: Rect) -> Self {
        let mut rows = Self::BLANK;
        rows.0[rect.top as usize..rect.bottom as usize].fill(bit_range(rect.left, rect.right));
        rows
    }
}

impl AsMut<[u64]> for WindowPlane {
    #[inline(always)]
    fn as_mut(&mut self) -> &mut [u64] {
        &mut self.0
    }
}

/// 64×64 cells, with a tile in the middle.
pub struct PlaneWindow {
    /// In the order of a tile's.
    pub planes: Vec<WindowPlane>,
    /// The cells that were borrowed or are the tile's own. All others stay in state 0.
    pub inside: WindowPlane,
}

impl PlaneWindow {
    #[inline(always)]
    fn gather(&mut self, grid: &PlaneGrid, position: Cell, generations: usize) {
        let own = grid.own_cells(Rect::of_cell(position));
        let corner = grid::corner_of(position).offset(-(MARGIN as i64), -(MARGIN as i64));
        let mut wanted = own.grown(generations as i64);
        if !grid.topology.has_joins() {
            wanted = wanted.intersection(grid.topology.area()).unwrap_or(own);
        }
        self.inside = WindowPlane::of_rect(wanted.moved(-corner.x, -corner.y));
        self.planes.fill(WindowPlane::BLANK);
        grid.for_each_part(
            wanted,
            #[inline(always)]
            |part| {
                for (rows, plane) in self.planes.iter_mut().zip(&part.tile.0) {
                    part.add_to(plane, &mut rows.0, corner);
                }
            },
        );
    }

    #[inline(always)]
    fn middle(&self, grid: &PlaneGrid, position: Cell) -> PlaneTile {
        let corner = grid::corner_of(position);
        let own = grid
            .own_cells(Rect::of_cell(position))
            .moved(-corner.x, -corner.y);
        let columns = bit_range(own.left, own.right);
        let own_rows = own.top as usize..own.bottom as usize;
        let mut tile = grid.blank_tile();
        for (plane, rows) in tile.0.iter_mut().zip(&self.planes) {
            let sources = &rows.0[MARGIN + own_rows.start..];
            for (row, source) in plane[own_rows.clone()].iter_mut().zip(sources) {
                *row = source >> MARGIN & columns;
            }
        }
        tile
    }
}

pub enum WindowKernel {
    Bitwise(Box<BitwiseRule>),
    Lookup(Arc<Transition>),
}

impl WindowKernel {
    pub fn new(rule: Rule) -> Self {
        match BitwiseRule::of(rule) {
            Some(bitwise) => Self::Bitwise(Box::new(bitwise)),
            None => Self::Lookup(Transition::of(rule)),
        }
    }

    /// Each block is one tile.
    pub fn step(
        &self,
        level: Level,
        grid: &PlaneGrid,
        blocks: &[Rect],
        generations: usize,
    ) -> Vec<TileUpdate> {
        let mut window = PlaneWindow {
            planes: vec![WindowPlane::BLANK; grid.plane_count],
            inside: WindowPlane::BLANK,
        };
        let mut patch = Patch::default();
        let mut states = WindowStates::default();
        let mut updates = Vec::with_capacity(blocks.len());
        dispatch!(level, simd => for position in blocks.iter().map(|block| block.corner()) {
            window.gather(grid, position, generations);
            match self {
                Self::Bitwise(rule) => rule.step(simd, &mut window, &mut patch, generations),
                Self::Lookup(transition) => states.step(transition, &mut window, generations),
            }
            updates.push(TileUpdate::new(position, window.middle(grid, position)));
        });
        updates
    }
}
