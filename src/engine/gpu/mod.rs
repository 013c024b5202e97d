//! The GPU engine: two bit-packed textures, ping-ponged by the step shader.
//!
//! Each part uses only those above it.
//!
//! | Part | Its job |
//! |---|---|
//! | `device` | Opens an adapter, makes resources, gives each caller its own errors, paces submissions |
//! | `storage` | Cuts a board into textures, and holds their front and back sides |
//! | `sweep` | Shaders that visit a rectangle once: strokes, soups, readback and densities |
//! | `activity` | Marks and lists the blocks that change; keeps the count and the pyramid over those |
//! | `edit` | Changes cells on both sides, and marks them |
//! | `step` | Generates and checks the step kernel, and runs it over all strips or the listed blocks |
//! | `tuning` | Times the kernel's shapes, and measures the adapter's ceilings |
//! | `kernel_choice` | The shape in use: a guess, a fallback or a race's winner |
//! | `engine` | `GpuEngine`, which puts these together as an `Engine` |

mod activity;
mod device;
mod edit;
mod engine;
mod kernel_choice;
mod step;
mod storage;
mod sweep;
mod tuning;

#[cfg(test)]
pub(crate) use device::mirror;
pub use device::{
    BindingKind, Commands, Encoder, Gpu, adapter_name, choose_adapters, headless_instance,
    instance_descriptor, log_panics_of_lost_devices, usable_adapters,
};
pub use engine::{DeviceInfo, GpuEngine};
pub use step::{ListPolicy, Shape};
pub use storage::{Capacity, Front, Slab, Textures};
pub use sweep::encode_block_counts;
pub use tuning::{Ceilings, KnownShapes};
#[cfg(feature = "internals")]
pub use {
    activity::SOURCES as ACTIVITY_SOURCES,
    device::{Class, Profile, RECEIPT_SOURCE, Subgroups},
    step::{Kernel, Variant},
    storage::{Layout, RIM_SOURCE, TextureLimits},
    sweep::Shader,
};
