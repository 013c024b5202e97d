//! Tens of thousands of small soups at once, each until it seems to have settled. The GPU names no
//! object: it lifts the ships that it has been shown, splits the ash into clusters, and gives each
//! back as cells.
//!
//! ```text
//!   sow ──▶ 4 rounds of: 12 passes, and a sweep ──▶ mark, split, harvest      one submission
//! ```
//!
//! | Part | Its job |
//! |---|---|
//! | `shaders` | The stages, whose sources are in shaders/soups |
//! | `seeds`, `ships` | What the host gives: new soups, and the phases of ships |
//! | `harvest` | What it gets back |
//! | `pool` | The buffers, and the submissions |

mod harvest;
mod pool;
mod seeds;
mod shaders;
mod ships;

pub use harvest::{Harvest, SettledSoup};
pub use pool::SoupPool;
#[cfg(feature = "internals")]
pub use shaders::{SoupStage, sources as soup_sources};
pub use ships::ShipPhase;

use crate::life::Cell;

const TILE: i64 = 24;
const MARGIN: i64 = 4;
/// A soup's table has this many places each way.
const SIDE: i64 = 40;
const PASSES_PER_ROUND: u32 = 12;
const ROUND_GENERATIONS: u32 = PASSES_PER_ROUND * MARGIN as u32;
/// The lifted ships of one soup, together with the clusters of its ash.
const MOST_PIECES: u32 = 160;
/// Passes are numbered modulo this, a multiple of both 2 and 3 that no soup lasts for.
const CLOCK_PERIOD: u32 = 6 << 20;
/// Where the table's first cell is on the plane. It puts a 16×16 soup in the middle of a tile.
const TABLE_CORNER: Cell = Cell::new(-(SIDE / 2 * TILE + MARGIN), -(SIDE / 2 * TILE + MARGIN));
