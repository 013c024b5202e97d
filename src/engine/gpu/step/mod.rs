//! The step: from a rule and a shape to WGSL, and from a number of generations to submissions.
//!
//! | Part | Its job |
//! |---|---|
//! | `shape`, `method` | The ways of making a pass, as plain data |
//! | `kernel`, `unroll` | A method's WGSL |
//! | `pass` | Records one pass |
//! | `compile` | Compiles a kernel, and checks it against the CPU |
//! | `schedule` | Chooses the method and the size of each batch, from the times of the last ones |
//! | `stepper` | Sends the batches, and tells the schedule how they went |

mod compile;
mod kernel;
mod method;
mod pass;
mod schedule;
mod shape;
mod stepper;
mod unroll;

pub use compile::StepShaders;
pub use kernel::{Kernel, line_source, next_state, sum_source};
pub use method::{Method, MethodPasses};
pub use schedule::ListPolicy;
pub use shape::{Shape, Variant};
pub use stepper::{StepCounts, Stepper};
pub use unroll::{LoopBound, unroll};
