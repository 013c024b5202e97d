//! The step: from a rule and a shape to WGSL, and from a number of generations to submissions.

mod circuit;
mod kernel;
mod plan;
mod resources;
mod shape;
mod stepper;
mod strips;
mod unroll;

#[cfg(feature = "internals")]
pub use kernel::Kernel;
pub use plan::Outcome;
pub use shape::{Shape, Variant};
pub use stepper::{Mode, Stepper};
