//! A rectangle of a board as one byte a pixel, made on the CPU a stripe at a time.

use super::blur::{BLUR_LEVEL, Blur};
use super::history::History;
use super::lattice::{HexagonPlace, Lattice};
use super::palette::{Colour, HEAVY_LINE_SPACING, Palette, TRAIL_DOT_SIDE};
use super::ramp::Ramp;
use super::relief::{DEEPEST_RELIEF, Relief};
use crate::engine::{BlockRect, Board, DensityMap, Layers};
use crate::life::{Cause, Cell, Progress, Rect, Result};

/// The pixels that are shaded from one request to the engine, unless a single row is more.
const STRIPE_PIXELS: u32 = 1 << 20;
/// A pixel is under two blocks wide, so it touches at most three in each direction.
const BLOCKS_ACROSS_PIXEL: usize = 3;
/// A sliver of a pixel that is thinner than this is a rounding error.
const NEGLIGIBLE: f64 = 1e-6;

/// A ramp is fitted to at most this many blocks each way.
const MOST_FITTED_BLOCKS: u64 = 2048;

/// Smaller cells, in pixels, would be all grid.
const SMALLEST_GRID_CELL: f64 = 4.0;
/// As in shaders/board.wgsl.
const SMALLEST_SHAPED_CELL: f64 = 6.0;
const CROSS_REACH: f32 = 0.11;

/// A colour that has no shades.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tint {
    Grid,
    HeavyGrid,
    Still,
    Changing,
    Envelope,
    Outcome,
    Lost,
}

impl Tint {
    pub const ALL: [Self; 7] = [
        Self::Grid,
        Self::HeavyGrid,
        Self::Still,
        Self::Changing,
        Self::Envelope,
        Self::Outcome,
        Self::Lost,
    ];

    pub fn colour(self, palette: &Palette) -> Colour {
        match self {
            Self::Grid => palette.grid(),
            Self::HeavyGrid => palette.heavy_grid(),
            Self::Still => palette.still(),
            Self::Changing => palette.changing,
            Self::Envelope => palette.envelope(),
            Self::Outcome => palette.outcome(),
            Self::Lost => palette.lost,
        }
    }
}

/// What lies under a pixel.
#[derive(Clone, Copy)]
pub struct Pixel {
    /// The share that is not in state 0. It is never 0 if any cell is not.
    pub density: f32,
    /// Under a rule of more states: close up, that of `cell`; from afar, how much of `density` is
    /// alive.
    pub state: u8,
    pub live_share: f32,
    /// The first cell of the block that covers most of the pixel.
    pub cell: Cell,
    /// A grid line or an activity colour, which hides all else.
    pub tint: Option<Tint>,
    /// The pixel lies on a diagonal of a cell that is large enough to be crossed out.
    pub is_on_cross: bool,
    /// It lies outside the dot that a trail is, in a cell that is large enough for one.
    pub is_beside_dot: bool,
    /// As in `Relief`. It is 0 close up.
    pub depth: f32,
}

/// What is needed to colour a picture by density.
#[derive(Default)]
pub(super) struct DensityFit {
    /// None if no cell is alive.
    pub ramp: Option<Ramp>,
    /// None if the picture is too far out to need one, or too large to have one.
    pub blur: Option<Blur>,
}

#[derive(Clone, Copy, Debug)]
pub struct Picture {
    pub(super) area: Rect,
    cells_per_pixel: f64,
    /// The width of a grid line; 0 for no grid.
    line_pixels: f64,
    /// How far a torus has been turned to bring `area` off its seam.
    pub(super) shift: Cell,
    layers: Layers,
    pub width: u32,
    pub height: u32,
}

impl Picture {
    const LONGEST_SIDE: f64 = 1_000_000.0;
    const MOST_PIXELS: f64 = (1u64 << 33) as f64;

    pub fn new(area: Rect, pixels_per_cell: f64) -> Result<Self> {
        let pixels = |cells: i64| {
            (cells as f64 * pixels_per_cell - NEGLIGIBLE)
                .ceil()
                .max(1.0)
        };
        let width = pixels(area.width());
        let height = pixels(area.height());
        if width.max(height) > Self::LONGEST_SIDE || width * height > Self::MOST_PIXELS {
            let too_large = Cause::PictureTooLarge {
                width: width as u64,
                height: height as u64,
                limit: "the most is 1,000,000 a side and 2^33 in all",
            };
            return Err(too_large.into());
        }
        Ok(Self {
            area,
            cells_per_pixel: pixels_per_cell.recip(),
            line_pixels: 0.0,
            shift: Cell::default(),
            layers: Layers::Cells,
            width: width as u32,
            height: height as u32,
        })
    }

    /// At the largest scale that is a power of two, at most 16, and keeps it within `side` pixels.
    pub fn within(area: Rect, side: u32) -> Result<Self> {
        const LARGEST_SCALE: f64 = 16.0;
        let exact_scale = f64::from(side) / area.width().max(area.height()) as f64;
        let power_of_two = exact_scale.log2().floor().exp2();
        Self::new(area, power_of_two.min(LARGEST_SCALE))
    }

    /// With lines that take this share of a cell's width, if there is room for them.
    pub fn with_grid(self, line_share: f64) -> Self {
        let pixels_per_cell = self.cells_per_pixel.recip();
        if line_share <= 0.0 || pixels_per_cell < SMALLEST_GRID_CELL {
            return self;
        }
        Self {
            line_pixels: (line_share * pixels_per_cell).round().max(1.0),
            ..self
        }
    }

    /// For a copy of a torus whose cells have been moved by `shift`.
    pub fn with_shift(self, shift: Cell) -> Self {
        Self { shift, ..self }
    }

    pub fn with_activity(self) -> Self {
        let layers = Layers::CellsAndChanges;
        Self { layers, ..self }
    }

    pub(super) fn is_from_afar(&self) -> bool {
        self.cells_per_pixel > 1.0 + NEGLIGIBLE
    }

    /// Whether the picture is coloured by density. That is so from afar, and also for a large area
    /// whose ages the palette would show but `history` does not have.
    pub(super) fn shows_density(&self, palette: &Palette, history: Option<&History>) -> bool {
        const MANY_CELLS: u128 = 1 << 17;
        let knows_ages = history.is_some_and(|history| history.covers(self.area));
        let lacks_ages = palette.shows_history() && !knows_ages;
        self.is_from_afar() || (lacks_ages && self.area.area() > MANY_CELLS)
    }

    pub(super) fn fit_densities(&self, board: &mut Board) -> Result<DensityFit> {
        let least_level = BlockRect::level_for(self.area, MOST_FITTED_BLOCKS);
        let level = self.level().max(least_level).max(BLUR_LEVEL);
        let Some(blocks) = BlockRect::over(board.topology(), self.area, level) else {
            return Ok(DensityFit::default());
        };
        let map = match Ramp::counts_with_changes(board, blocks)? {
            Some(map) => map,
            None => board.density(blocks, Layers::Cells)?,
        };
        let ramp = Ramp::fitted(&map).map(|ramp| ramp.seen_from(self.cells_per_pixel));
        if self.level() >= BLUR_LEVEL {
            return Ok(DensityFit { ramp, blur: None });
        }
        let blur = Blur::of(map, board.topology());
        Ok(DensityFit { ramp, blur })
    }

    /// Carries a history on to the board as it is now. None from afar, or with too many cells.
    pub(super) fn history(
        &self,
        board: &mut Board,
        earlier: Option<&History>,
    ) -> Result<Option<History>> {
        const MOST_CELLS: u128 = 1 << 22;
        if self.is_from_afar() || self.area.area() > MOST_CELLS {
            return Ok(None);
        }
        let Some(cells) = BlockRect::over(board.topology(), self.area, 0) else {
            return Ok(None);
        };
        let map = board.density(cells, Layers::Cells)?;
        Ok(Some(History::of(
            &map,
            board.topology(),
            board.generation(),
            earlier,
        )))
    }

    /// Gives each row, with each pixel as the byte that `byte_of` makes of it.
    ///
    /// This is a box filter over the engine's block counts. The blocks are the largest that are no
    /// wider than a pixel, and each counts toward a pixel by the share of the pixel that it covers.
    pub(super) fn draw(
        &self,
        board: &mut Board,
        byte_of: impl Fn(Pixel) -> u8,
        progress: &Progress,
        emit: &mut dyn FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let level = self.level();
        let anchor = BlockRect::anchor(board.topology());
        let corner = self.area.corner().offset(-anchor.x, -anchor.y);
        let grid_origin = self.shift.offset(-anchor.x, -anchor.y);
        let across = self.axis(corner.x, self.area.width(), grid_origin.x);
        let down = self.axis(corner.y, self.area.height(), grid_origin.y);
        let has_room_for_shapes = self.cells_per_pixel * SMALLEST_SHAPED_CELL <= 1.0;
        let columns: Vec<Footprint> = (0..self.width).map(|x| across.footprint(x)).collect();

        let block_cells = f64::from(level).exp2();
        let density_per_cell = (block_cells * block_cells).recip() as f32;

        let layers = self.layers.under(board.rule(), self.is_from_afar().into());
        let lattice = Lattice::of(board.rule(), self.cells_per_pixel.recip());
        let has_dots = has_room_for_shapes && lattice != Lattice::Hexagons;
        let mut relief = self.is_from_afar().then(|| Relief::new(self.width));
        let stripe_rows = (STRIPE_PIXELS / self.width).max(1);
        let mut bytes = Vec::with_capacity(columns.len());
        for top in (0..self.height).step_by(stripe_rows as usize) {
            progress.check()?;
            progress.report(top.into(), self.height.into());
            let bottom = self.height.min(top + stripe_rows);
            let rows: Vec<Footprint> = (top..bottom).map(|y| down.footprint(y)).collect();
            let stripe = Stripe::count(board, level, layers, &columns, &rows)?;
            for row in &rows {
                bytes.clear();
                for (x, column) in columns.iter().enumerate() {
                    let on_hexagon =
                        (lattice == Lattice::Hexagons).then(|| self.on_hexagon(column, row));
                    let (column, row) = match &on_hexagon {
                        Some([column, row]) => (column, row),
                        None => (column, row),
                    };
                    let cells = stripe.cells_under(column, row);
                    let density = density_of(cells, density_per_cell);
                    let cell =
                        anchor.offset(column.main_block() << level, row.main_block() << level);
                    let line = column.line.max(row.line);
                    let from_diagonal = (column.off_centre() - row.off_centre()).abs();
                    bytes.push(byte_of(Pixel {
                        density,
                        state: stripe.state_under(column, row),
                        live_share: stripe.live_share_under(column, row, cells),
                        cell,
                        tint: line.or_else(|| stripe.activity_under(column, row)),
                        is_on_cross: has_room_for_shapes && from_diagonal < CROSS_REACH,
                        is_beside_dot: has_dots
                            && column.off_centre().max(row.off_centre()) > TRAIL_DOT_SIDE / 2.0,
                        depth: relief
                            .as_mut()
                            .map_or(0.0, |relief| relief.depth_at(x, cells)),
                    }));
                }
                emit(&bytes)?;
            }
        }
        Ok(())
    }

    /// Gives the whole of a pixel to the cell whose hexagon its middle is in.
    fn on_hexagon(&self, column: &Footprint, row: &Footprint) -> [Footprint; 2] {
        let HexagonPlace { step, inset } = HexagonPlace::of([column.middle, row.middle]);
        let is_on_line = 2.0 * inset < self.line_pixels * self.cells_per_pixel;
        [(column, step.x), (row, step.y)].map(|(square, step)| Footprint {
            first_block: square.main_block() + step,
            shares: [1.0, 0.0, 0.0],
            line: is_on_line.then_some(Tint::Grid),
            ..*square
        })
    }

    /// All the rows of `draw`, one after another.
    pub(super) fn pixels(
        &self,
        board: &mut Board,
        byte_of: impl Fn(Pixel) -> u8,
    ) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.draw(board, byte_of, &Progress::default(), &mut |row| {
            bytes.extend_from_slice(row);
            Ok(())
        })?;
        Ok(bytes)
    }

    /// From 0 (dead) to 255 (alive), for a thumbnail. From afar they rise from a floor, so that one
    /// glider shows.
    pub fn shades(&self, board: &mut Board) -> Result<Vec<u8>> {
        const FLOOR: f32 = 0.5;
        let shade_of = |Pixel { density, depth, .. }| {
            let share = if self.is_from_afar() && density > 0.0 {
                (FLOOR + (1.0 - FLOOR) * density.sqrt()) * (1.0 - DEEPEST_RELIEF * depth)
            } else {
                density
            };
            (share * 255.0).round() as u8
        };
        self.pixels(board, shade_of)
    }

    fn level(&self) -> u32 {
        let level = self.cells_per_pixel.log2().floor().max(0.0) as u32;
        level.min(BlockRect::HIGHEST_LEVEL)
    }

    fn axis(&self, first_cell: i64, cells: i64, grid_origin: i64) -> PixelAxis {
        PixelAxis {
            first_cell,
            cells,
            cells_per_pixel: self.cells_per_pixel,
            level: self.level(),
            line_pixels: self.line_pixels,
            grid_origin,
        }
    }
}

/// `live` is the weighted mean of the counts of the blocks under a pixel.
fn density_of(live: f32, density_per_cell: f32) -> f32 {
    // One cell in a vast block must not round to none.
    if live > 0.0 {
        (live * density_per_cell).max(f32::MIN_POSITIVE)
    } else {
        0.0
    }
}

/// How pixels lie over blocks, along one direction of a picture.
struct PixelAxis {
    /// Counted from the edge of block 0.
    first_cell: i64,
    cells: i64,
    cells_per_pixel: f64,
    level: u32,
    line_pixels: f64,
    /// Counted as `first_cell` is.
    grid_origin: i64,
}

impl PixelAxis {
    /// Where a pixel begins, in blocks from the edge of the picture's first block. The last pixel
    /// ends with the picture's cells, so it may be narrow.
    fn edge_of(&self, pixel: u32) -> f64 {
        let block_cells = 1i64 << self.level;
        let cells_before_picture = self.first_cell & (block_cells - 1);
        let cells_into_picture = (f64::from(pixel) * self.cells_per_pixel).min(self.cells as f64);
        (cells_before_picture as f64 + cells_into_picture) / block_cells as f64
    }

    fn footprint(&self, pixel: u32) -> Footprint {
        let start = self.edge_of(pixel);
        let end = self.edge_of(pixel + 1);
        let share_of = |index: usize| {
            let block_start = start.floor() + index as f64;
            let overlap = end.min(block_start + 1.0) - start.max(block_start);
            (overlap.max(0.0) / (end - start)) as f32
        };
        Footprint {
            first_block: (self.first_cell >> self.level) + start as i64,
            shares: std::array::from_fn(share_of),
            line: self.line_at(pixel),
            middle: start.midpoint(end).fract(),
        }
    }

    /// A line begins with the pixel that holds the border between two cells, as on the screen.
    fn line_at(&self, pixel: u32) -> Option<Tint> {
        if self.line_pixels == 0.0 {
            return None;
        }
        let end = f64::from(pixel + 1) * self.cells_per_pixel - NEGLIGIBLE;
        if end.fract() >= self.line_pixels * self.cells_per_pixel {
            return None;
        }
        let cell_after_line = self.first_cell + end as i64;
        let is_heavy = (cell_after_line - self.grid_origin) % HEAVY_LINE_SPACING == 0;
        Some(if is_heavy {
            Tint::HeavyGrid
        } else {
            Tint::Grid
        })
    }
}

/// The blocks under one pixel, along one direction.
struct Footprint {
    first_block: i64,
    /// How much of the pixel lies on that block and on each of the next.
    shares: [f32; BLOCKS_ACROSS_PIXEL],
    line: Option<Tint>,
    /// How far into its block its middle is, from 0 to 1.
    middle: f64,
}

impl Footprint {
    fn off_centre(&self) -> f32 {
        (self.middle - 0.5).abs() as f32
    }

    fn end_block(&self) -> i64 {
        self.first_block + BLOCKS_ACROSS_PIXEL as i64
    }

    /// The block that covers most of the pixel, if the pixel is no wider than a block.
    fn main_block(&self) -> i64 {
        self.first_block + i64::from(self.shares[0] < 0.5)
    }

    /// Each block that it touches, with its share.
    fn blocks(&self) -> impl Iterator<Item = (i64, f32)> {
        (self.first_block..)
            .zip(self.shares)
            .filter(|&(_, share)| share > NEGLIGIBLE as f32)
    }
}

/// The block counts under some rows of pixels.
struct Stripe {
    /// None if they are all off the board.
    map: Option<DensityMap>,
}

impl Stripe {
    fn count(
        board: &mut Board,
        level: u32,
        layers: Layers,
        columns: &[Footprint],
        rows: &[Footprint],
    ) -> Result<Self> {
        // A hexagon may be that of the cell before.
        let wanted = Rect {
            left: columns[0].first_block - 1,
            top: rows[0].first_block - 1,
            right: columns[columns.len() - 1].end_block(),
            bottom: rows[rows.len() - 1].end_block(),
        };
        let on_board = BlockRect::whole(board.topology(), level).blocks;
        let Some(blocks) = wanted.intersection(on_board) else {
            return Ok(Self { map: None });
        };
        let map = board.density(BlockRect { level, blocks }, layers)?;
        Ok(Self { map: Some(map) })
    }

    fn cells_under(&self, column: &Footprint, row: &Footprint) -> f32 {
        let Some(map) = &self.map else {
            return 0.0;
        };
        sum_under(&map.counts, map.region.blocks, column, row)
    }

    /// 0 unless the states were read.
    fn state_under(&self, column: &Footprint, row: &Footprint) -> u8 {
        let Some(DensityMap {
            states: Some(states),
            region,
            ..
        }) = &self.map
        else {
            return 0;
        };
        let cell = Cell::new(column.main_block(), row.main_block());
        let blocks = region.blocks;
        if !blocks.contains(cell) {
            return 0;
        }
        states[((cell.y - blocks.top) * blocks.width() + cell.x - blocks.left) as usize] as u8
    }

    /// 0 unless the live cells were counted apart from all the `cells`.
    fn live_share_under(&self, column: &Footprint, row: &Footprint, cells: f32) -> f32 {
        match &self.map {
            Some(DensityMap {
                live: Some(live),
                region,
                ..
            }) if cells > 0.0 => sum_under(live, region.blocks, column, row) / cells,
            _ => 0.0,
        }
    }

    /// None unless changes were counted and a cell is alive there.
    fn activity_under(&self, column: &Footprint, row: &Footprint) -> Option<Tint> {
        let map = self.map.as_ref()?;
        let changes = sum_under(map.changes.as_ref()?, map.region.blocks, column, row);
        let tint = if changes > 0.0 {
            Tint::Changing
        } else {
            Tint::Still
        };
        (self.cells_under(column, row) > 0.0).then_some(tint)
    }
}

/// The sum of the counts under a pixel, each weighted by its share of the pixel. `counts` holds the
/// blocks of `counted`, row after row.
fn sum_under(counts: &[f32], counted: Rect, column: &Footprint, row: &Footprint) -> f32 {
    let mut sum = 0.0;
    for (y, share_down) in row.blocks() {
        for (x, share_across) in column.blocks() {
            if counted.contains(Cell::new(x, y)) {
                let index = (y - counted.top) * counted.width() + x - counted.left;
                sum += counts[index as usize] * share_across * share_down;
            }
        }
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{EngineKind, Setup};
    use crate::life::{ErrorKind, Pattern};

    fn area(width: i64, height: i64) -> Rect {
        Rect::at(Cell::new(0, 0), width, height)
    }

    fn shades(cells: &[(i64, i64)], area: Rect, pixels_per_cell: f64) -> Vec<u8> {
        let pattern = Pattern::from_cells(cells.iter().map(|&(x, y)| Cell::new(x, y))).unwrap();
        let setup = Setup::default().with_engine(EngineKind::Sparse);
        let progress = Progress::default();
        let mut board = Board::new(&pattern, &setup, &progress).unwrap();
        let picture = Picture::new(area, pixels_per_cell).unwrap();
        picture.shades(&mut board).unwrap()
    }

    #[test]
    fn an_enlarged_cell_is_a_solid_square() {
        let rows = [[0, 0, 255, 255], [0, 0, 255, 255]];
        assert_eq!(shades(&[(1, 0)], area(2, 1), 2.0), rows.concat());
    }

    #[test]
    fn a_pixel_half_on_a_live_cell_is_grey() {
        assert_eq!(shades(&[(0, 0)], area(2, 1), 1.5)[..3], [255, 128, 0]);
    }

    #[test]
    fn one_cell_in_a_trillion_still_lights_its_pixel() {
        let side = 1 << 20;
        let shades = shades(&[(side + 9, 9)], area(2 * side, side), 1.0 / side as f64);
        assert_eq!(shades, [0, 128]);
    }

    #[test]
    fn a_pixel_is_shared_among_the_blocks_under_it() {
        // Cells -3 to 0, in blocks of two: [-4 -3] [-2 -1] [0 1].
        let axis = PixelAxis {
            first_cell: -3,
            cells: 100,
            cells_per_pixel: 3.5,
            level: 1,
            line_pixels: 0.0,
            grid_origin: 0,
        };
        let blocks: Vec<_> = axis.footprint(0).blocks().collect();
        assert_eq!(blocks, [(-2, 2.0 / 7.0), (-1, 4.0 / 7.0), (0, 1.0 / 7.0)]);
    }

    #[test]
    fn a_picture_within_a_side_is_scaled_by_a_power_of_two_up_to_sixteen() {
        let width = |cells| Picture::within(area(cells, 1), 1000).unwrap().width;
        assert_eq!([3, 100, 1000, 1001].map(width), [48, 800, 1000, 501]);
    }

    #[test]
    fn a_picture_too_long_or_too_large_is_refused() {
        for area in [area(1_000_001, 1), area(100_000, 100_000)] {
            let error = Picture::new(area, 1.0).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::TooLarge);
        }
    }
}
