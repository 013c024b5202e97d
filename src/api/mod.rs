//! The library's front door. Each public method here is a few lines over the layers below.

mod options;
mod patterns;
mod simulation;
mod study;

pub use options::Options;
pub use simulation::Simulation;
