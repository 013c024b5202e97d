//! The GPU engine: two bit-packed textures, ping-ponged by the step shader.
//!
//! Each part uses only those above it.
//!
//! | Part | Its job |
//! |---|---|
//! | `device` | Opens an adapter, makes resources, gives each caller its own errors, paces submissions |
//! | `storage` | Cuts a board into textures, and holds their front and back sides |
//! | `step` | Generates the step kernel, plans its dispatches as data, and submits them |
//! | `sweep` | Shaders that visit a rectangle once: edits, counts, readback and densities |
//! | `tuning` | Chooses the kernel's shape by timing, and measures the adapter's ceilings |
//! | `engine` | `GpuEngine`, which puts these together as an `Engine` |

mod device;
mod engine;
mod step;
mod storage;
mod sweep;
mod tuning;

#[cfg(test)]
pub(crate) use device::mirror;
pub use device::{
    BindingKind, Gpu, NO_ADAPTER, adapter_name, headless_instance, instance_descriptor,
    usable_adapters,
};
pub use engine::GpuEngine;
pub use step::Shape;
pub use storage::{Capacity, Front, Slab, Textures};
pub use sweep::encode_block_counts;
pub use tuning::Ceilings;
#[cfg(feature = "internals")]
pub use {
    step::{Kernel, Variant},
    storage::{Layout, TextureLimits},
    sweep::Shader,
};
