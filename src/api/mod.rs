//! The library's front door. Each public method here is a few lines over the layers below.

mod options;
mod patterns;
mod simulation;
mod study;

pub use options::Options;
#[cfg(feature = "python")]
pub use patterns::own_budget;
pub use simulation::Simulation;
