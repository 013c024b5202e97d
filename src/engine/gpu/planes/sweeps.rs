//! The shaders that visit the planes once, to edit, read or count them.

use super::storage::{Access, Buffers, PlaneBuffers, PlaneLayout, Visit, WORD_BYTES, WORD_CELLS};
use crate::engine::Count;
use crate::engine::density::BlockTally;
use crate::life::{
    Band, BandSender, BandSink, Cell, Ink, LiveStates, Rect, Result, Soup, TILE_LEVEL, TILE_SIDE,
    Tile,
};
use bytemuck::{Pod, Zeroable};

/// A larger rectangle is read in several downloads.
const MOST_DOWNLOAD_BYTES: u64 = 8 << 20;
/// One invocation counts a square of at most this level, and the CPU adds those up.
const HIGHEST_SQUARE_LEVEL: u32 = 8;
const COUNTED_ROWS: u32 = 64;
/// About how many operations it takes to load or store a word.
const WORD_WORK: f64 = 20.0;

/// As shaders/planes/count.wgsl has it.
#[repr(C)]
#[derive(Clone, Copy, Hash, Pod, Zeroable)]
pub struct PlaneTotals {
    live: [u32; 2],
    occupied: [u32; 2],
    bounds: [u32; 4],
    hash: u32,
}

impl PlaneTotals {
    pub fn to_count(self, layout: &PlaneLayout) -> Count {
        let whole = |[low, high]: [u32; 2]| u128::from(high) << 32 | u128::from(low);
        let cell_at = |x: u32, y: u32| layout.stored.corner().offset(x.into(), y.into());
        let [not_left, not_top, right, bottom] = self.bounds;
        let bounds = || Rect::between(cell_at(!not_left, !not_top), cell_at(right, bottom));
        Count {
            population: whole(self.live),
            occupied: whole(self.occupied),
            bounds: (right > 0).then(bounds),
        }
    }
}

/// The texts of the shaders, for one number of planes.
pub struct PlaneSweeps {
    pub edit: String,
    pub read: String,
    pub count: String,
}

impl PlaneSweeps {
    pub fn new(layout: &PlaneLayout) -> Self {
        let soup = shader!("soup");
        Self {
            edit: layout.source(
                &[],
                &[soup, shader!("planes/result"), shader!("planes/edit")],
            ),
            read: layout.source(&[], &[shader!("planes/read")]),
            count: layout.source(&[], &[soup, shader!("planes/count")]),
        }
    }

    pub fn fill(&self, buffers: &mut PlaneBuffers, soup: Soup) -> Result<()> {
        let layout = buffers.layout;
        let origin = [layout.stored.left / WORD_CELLS, layout.stored.top].map(|at| at as u32);
        let input = buffers.upload("soup", &origin)?;
        let [row_key, column_key] = soup.keys();
        buffers.visit(&Visit {
            shader: buffers.bind(&self.edit, "fill", Buffers::reading(&input))?,
            access: Access::InPlace,
            items: layout.rows_of(soup.area),
            lanes: layout.words_across(soup.area),
            lane_work: WORD_WORK * f64::from(10 + 2 * layout.planes()),
            area: soup.area,
            values: [row_key, column_key, soup.density.steps(), 0],
        })
    }

    pub fn paint(&self, buffers: &mut PlaneBuffers, band: &Band, ink: Ink) -> Result<()> {
        const BLANK: Tile = [0; _];
        let layout = buffers.layout;
        let digit_counts = band.state_tiles().map(|(_, _, digits)| digits.len());
        let planes = 1 + digit_counts.max().unwrap_or(0);
        let mut strokes: Vec<u32> = Vec::new();
        for (column, occupied, digits) in band.state_tiles() {
            let corner = layout.locate(Rect::of_cell(Cell::new(column * TILE_SIDE, band.top())));
            strokes.extend([(corner.left / WORD_CELLS) as u32, corner.top as u32]);
            let all_planes = [occupied].into_iter().chain(digits);
            for plane in all_planes.chain(std::iter::repeat(&BLANK)).take(planes) {
                strokes.extend(bytemuck::cast_slice::<u64, u32>(plane));
            }
        }
        let input = buffers.upload("strokes", &strokes)?;
        let ink_number = match ink {
            Ink::Live => 0,
            Ink::Dead => 1,
            Ink::Flip => 2,
        };
        buffers.visit(&Visit {
            shader: buffers.bind(&self.edit, "paint", Buffers::reading(&input))?,
            access: Access::InPlace,
            items: 0..band.tiles.len() as u32,
            lanes: (size_of::<Tile>() as u64 / WORD_BYTES) as u32,
            lane_work: WORD_WORK * f64::from(3 * layout.planes()),
            area: layout.topology.area(),
            values: [ink_number, planes as u32, 0, 0],
        })
    }

    /// The area must be on the board.
    pub fn read(
        &self,
        buffers: &mut PlaneBuffers,
        area: Rect,
        sink: &mut BandSink<'_>,
    ) -> Result<()> {
        let planes = buffers.layout.planes() as usize;
        let tiles = area.in_blocks(TILE_LEVEL);
        let columns = tiles.width() as usize;
        let band_bytes = (columns * planes * size_of::<Tile>()) as u64;
        let bands_at_once = (MOST_DOWNLOAD_BYTES / band_bytes).max(1) as i64;
        let mut sender = BandSender::new(area, sink);
        for first_row in (tiles.top..tiles.bottom).step_by(bands_at_once as usize) {
            let part = Rect {
                left: tiles.left * TILE_SIDE,
                top: area.top.max(first_row * TILE_SIDE),
                right: tiles.right * TILE_SIDE,
                bottom: area.bottom.min((first_row + bands_at_once) * TILE_SIDE),
            };
            let words = self.download(buffers, part)?;
            for position in part.in_blocks(TILE_LEVEL).positions() {
                let tile_of = |plane: usize| -> Tile {
                    std::array::from_fn(|y| {
                        let row = usize::try_from(position.y * TILE_SIDE + y as i64 - part.top);
                        let column = (position.x - tiles.left) as usize;
                        let index = row
                            .ok()
                            .map(|row| (row * planes + plane) * columns + column);
                        index
                            .and_then(|index| words.get(index).copied())
                            .unwrap_or(0)
                    })
                };
                let digits = (1..planes).map(tile_of).collect();
                sender.push_with_digits(position.y, position.x, &tile_of(0), digits)?;
            }
        }
        sender.finish()
    }

    /// Rows of whole tiles' width, in the order in which they are stored.
    fn download(&self, buffers: &mut PlaneBuffers, area: Rect) -> Result<Vec<u64>> {
        let layout = buffers.layout;
        let lanes = layout.words_across(area);
        let words = u64::from(lanes * layout.planes()) * area.height() as u64;
        let output = buffers.gpu.storage_buffer("rows", words * WORD_BYTES)?;
        buffers.visit(&Visit {
            shader: buffers.bind(&self.read, "copy", Buffers::writing(&output))?,
            access: Access::FromFront,
            items: layout.rows_of(area),
            lanes,
            lane_work: WORD_WORK * f64::from(2 * layout.planes()),
            area,
            values: [0; 4],
        })?;
        buffers.pacer.finish()?;
        buffers.gpu.download(&output, words as usize / 2)?.wait()
    }

    /// With no `counted` states, every occupied cell counts.
    pub fn tally(
        &self,
        buffers: &mut PlaneBuffers,
        tally: &mut BlockTally,
        counted: Option<LiveStates>,
    ) -> Result<()> {
        let layout = buffers.layout;
        let side = 1u64 << tally.level().min(HIGHEST_SQUARE_LEVEL);
        for area in tally.areas() {
            let [across, down] =
                [area.width(), area.height()].map(|cells| (cells as u64).div_ceil(side));
            let output = buffers
                .gpu
                .storage_buffer("counts", across * down * WORD_BYTES)?;
            let square_words = side * side.div_ceil(WORD_CELLS as u64);
            buffers.visit(&Visit {
                shader: buffers.bind(&self.read, "density", Buffers::writing(&output))?,
                access: Access::FromFront,
                items: 0..down as u32,
                lanes: across as u32,
                lane_work: WORD_WORK * (square_words * u64::from(1 + layout.planes())) as f64,
                area,
                values: [lacking_digits(&layout, counted), side as u32, 0, 0],
            })?;
            buffers.pacer.finish()?;
            let counts: Vec<u32> = buffers
                .gpu
                .download(&output, (across * down) as usize)?
                .wait()?;
            let rows = (area.top..)
                .step_by(side as usize)
                .zip(counts.chunks(across as usize));
            for (y, row) in rows {
                for (x, &count) in (area.left..).step_by(side as usize).zip(row) {
                    tally.add(Cell::new(x, y), count as f32);
                }
            }
        }
        Ok(())
    }

    pub fn totals(
        &self,
        buffers: &mut PlaneBuffers,
        counted: Option<LiveStates>,
    ) -> Result<PlaneTotals> {
        let layout = buffers.layout;
        let board = layout.topology.area();
        let output = buffers
            .gpu
            .storage_buffer("totals", size_of::<PlaneTotals>() as u64)?;
        buffers.visit(&Visit {
            shader: buffers.bind(&self.count, "main", Buffers::writing(&output))?,
            access: Access::FromFront,
            items: 0..(board.height() as u32).div_ceil(COUNTED_ROWS),
            lanes: layout.words_across(board),
            lane_work: WORD_WORK * f64::from(COUNTED_ROWS * (1 + layout.planes())),
            area: board,
            values: [lacking_digits(&layout, counted), COUNTED_ROWS, 0, 0],
        })?;
        buffers.pacer.finish()?;
        Ok(buffers.gpu.download(&output, 1)?.wait()?[0])
    }
}

fn lacking_digits(layout: &PlaneLayout, counted: Option<LiveStates>) -> u32 {
    counted.map_or(0, |states| {
        states.digits_that_are_zero(layout.digits as usize) as u32
    })
}
