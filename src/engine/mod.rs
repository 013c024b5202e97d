//! The engines, which all give the same cells, and the `Board` that chooses among them.
//!
//! | Part | Its job |
//! |---|---|
//! | `interface`, `kind`, `setup`, `density` | What all engines share |
//! | `circuit`, `simd` | A rule as logic gates, and the CPU's vector routines that run them |
//! | `sparse`, `tiles`, `hashlife`, `gpu` | The four engines |
//! | `transition`, `planes` | Rules of more states or longer range made ready, and `tiles` for those |
//! | `soup_grid` | A flat grid for one small soup after another, which a search steps on |
//! | `devices` | The open GPU, and what takes its place when it fails |
//! | `compilation` | Compiling a GPU's kernels on another thread |
//! | `board` | The only way in from outside. It picks the engine, and skips cycles |

mod board;
pub mod circuit;
mod compilation;
mod density;
mod devices;
pub mod gpu;
mod hashlife;
mod interface;
mod kind;
mod planes;
mod setup;
mod simd;
#[cfg(feature = "cli")]
mod soup_grid;
mod spares;
pub mod sparse;
mod tiles;
mod transition;

#[cfg(feature = "cli")]
pub use board::starts_by_opening_gpu;
pub use board::{Board, Cycle, ReadLimit, generation_after, may_take_gpu};
pub use compilation::Compilation;
pub use density::{ACTIVITY_GENERATIONS, BlockRect, DensityMap, Layer, Layers, View};
pub use devices::{Devices, Work};
pub use gpu::{Ceilings, DeviceInfo};
pub use interface::{Count, EditError, Upcoming};
pub use kind::EngineKind;
pub use setup::{Pace, Setup};
#[cfg(feature = "cli")]
pub use soup_grid::{CellShape, SoupGrid};
pub use spares::{Spare, SparePromise, Spares};
pub use tiles::{TileRun, envelope_of, ever_alive};
#[cfg(feature = "internals")]
pub use transition::is_matched_line_by_line;

use interface::{CellEdit, Engine, advance_fully};
