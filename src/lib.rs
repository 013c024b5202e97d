//! Conway's Game of Life on very large boards: on the GPU, on all cores of the CPU, or by HashLife.
//!
//! A [`Pattern`] is what a board starts from, and a [`Simulation`] runs one.
//!
//! ```
//! use lifeboard::{Density, Options, Pattern, Simulation, Size};
//!
//! // On the GPU if there is one, and else on the CPU: the cells are the same.
//! let soup = Pattern::soup(Size::new(256, 256)?, Density::HALF, 1);
//! let mut life = Simulation::new(&soup, &Options::default())?;
//! let at_first = life.population()?;
//! life.advance(64)?;
//! assert!(life.population()? < at_first / 2);
//! # Ok::<(), lifeboard::Error>(())
//! ```

#![cfg_attr(not(feature = "internals"), warn(missing_docs))]
// The lower layers have much that only the window or the command line uses. The full build still
// finds dead code.
#![cfg_attr(
    any(not(feature = "window"), target_family = "wasm"),
    allow(dead_code, unused_imports)
)]

/// The text of a file in shaders/.
macro_rules! shader {
    ($name:literal) => {
        include_str!(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/shaders/",
            $name,
            ".wgsl"
        ))
    };
}

mod analysis;
mod api;
#[cfg(feature = "window")]
mod app;
#[cfg(all(feature = "cli", not(target_family = "wasm")))]
mod cli;
#[cfg(feature = "window")]
mod document;
mod engine;
mod formats;
mod host;
mod life;
#[cfg(feature = "python")]
mod python;
mod render;
mod timeline;

pub use analysis::{Census, CensusEntry, Difference, Identity, IdentityKind, Unsettled};
pub use api::{Options, Simulation};
#[cfg(all(feature = "window", target_family = "wasm"))]
#[doc(hidden)]
pub use app::program;
#[cfg(all(feature = "cli", not(target_family = "wasm")))]
#[doc(hidden)]
pub use cli::main as program;
pub use engine::EngineKind;
pub use life::{
    Bitmap, Cell, Density, Error, ErrorKind, Pattern, Progress, Rect, Result, Rule, Size, Topology,
};

/// The private modules, for this crate's own tests. Nothing here is stable.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    pub use crate::{analysis::*, engine::*, host::*, life::*, timeline::*};
    #[cfg(feature = "window")]
    pub use crate::{app::*, document::*, render::*};
    pub mod formats {
        pub use crate::formats::*;
    }

    pub fn cells_of(pattern: &Pattern) -> &Cells {
        &pattern.cells
    }

    pub fn table_of(rule: Rule) -> Table {
        *rule.table()
    }

    pub fn fold(topology: Topology, position: Cell) -> Option<Cell> {
        topology.fold(position)
    }

    pub fn notes_of(pattern: &mut Pattern) -> &mut Notes {
        &mut pattern.notes
    }

    pub fn generation_of(pattern: &mut Pattern) -> &mut u64 {
        &mut pattern.generation
    }
}
