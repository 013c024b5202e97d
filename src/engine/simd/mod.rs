//! The CPU's step, on as many words at once as the processor's vectors hold.
//!
//! | Part | Its job |
//! |---|---|
//! | `adders` | One generation of a vector of cells, under a totalistic rule |
//! | `ternary` | The instruction with which AVX-512 shortens that |
//! | `machine_code` | A generation under any other rule, by x86 code for its circuit, with AVX2 or AVX-512 |
//! | `gates` | The same on all other processors, by interpreting the circuit |
//! | `restless` | Applies costly gates to only those rows of a patch that may change |
//! | `patch` | Up to 64×64 cells. A tile's visit and HashLife's lowest step both end here |
//! | `sheet` | Up to 4096×448 cells, with far less margin, for a soup that is busy everywhere |

mod adders;
mod gates;
#[cfg(target_arch = "x86_64")]
mod machine_code;
mod patch;
mod restless;
mod sheet;
mod ternary;

pub use adders::{Adders, Sum, SummedLine, load, store};
pub use patch::{PATCH_ROWS, Patch, Walls};
pub use sheet::{Inside, Sheet};

use crate::engine::circuit::compile;
use crate::life::Rule;
use fearless_simd::Level;
use gates::Program;
use restless::CostlyGates;

/// The vectors to use: the widest that this processor has. `LIFEBOARD_SIMD=baseline` picks the ones
/// that every processor of its kind has, and `sse4.2` or `avx2` leaves out the wider ones.
pub fn simd_level() -> Level {
    let widest = Level::new();
    match std::env::var("LIFEBOARD_SIMD").as_deref() {
        Ok("baseline") => Level::baseline(),
        #[cfg(target_arch = "x86_64")]
        Ok("avx2") => widest.as_avx2().map_or(widest, Level::Avx2),
        #[cfg(target_arch = "x86_64")]
        Ok("sse4.2") => widest.as_sse4_2().map_or(widest, Level::Sse4_2),
        _ => widest,
    }
}

/// A rule, made ready for the CPU.
pub enum Logic {
    /// For a totalistic rule. Fixed code with a few masks is faster than even a short circuit.
    Adders(Adders),
    /// Only the restless rows are stepped.
    Gates(CostlyGates),
    /// Code so quick that stepping every row is the better way.
    #[cfg(target_arch = "x86_64")]
    MachineCode(std::sync::Arc<machine_code::MachineCode>),
}

impl Logic {
    pub fn new(rule: Rule) -> Self {
        if rule.is_totalistic() {
            return Self::Adders(Adders::new(rule));
        }
        #[cfg(target_arch = "x86_64")]
        if let Some(code) = machine_code::MachineCode::of(rule, simd_level()) {
            return if code.is_costly() {
                Self::Gates(CostlyGates::Generated(code))
            } else {
                Self::MachineCode(code)
            };
        }
        Self::Gates(CostlyGates::Interpreted(Program::new(&compile(rule))))
    }
}
