//! The step: from a rule and a shape to WGSL, and from a number of generations to submissions.

mod compile;
mod dense;
mod kernel;
mod listed;
mod plan;
mod schedule;
mod shape;
mod stepper;
mod unroll;

pub use kernel::Kernel;
pub use schedule::ListPolicy;
pub use shape::{Shape, Variant};
pub use stepper::Stepper;
