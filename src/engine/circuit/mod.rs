//! Compiles a rule to a list of gates, which the GPU runs as WGSL, and the CPU as machine code or
//! by an interpreter.
//!
//! Every signal is known by its whole truth table, which is only 512 bits. So any question about a
//! circuit is answered exactly, by a few operations on words.
//!
//! | Part | Its job |
//! |---|---|
//! | `forms` | The 40 kinds of gate |
//! | `network` | Gates with their truth tables, while they are being worked on |
//! | `search` | Finds three signals from which one gate makes a wanted function |
//! | `drafts` | First circuits: decision diagrams, and adders with exceptions |
//! | `rewire` | Makes a circuit smaller |
//! | `gates` | The finished list |
//! | `compiler` | Races the drafts, and keeps the winner |

mod compiler;
mod drafts;
mod forms;
mod gates;
mod network;
mod rewire;
mod search;

pub use compiler::compile;
#[cfg(feature = "internals")]
pub use compiler::{Effort, compile_with};
pub use forms::Form;
pub use gates::{Circuit, Inputs};
