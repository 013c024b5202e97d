//! The GPU engine: two bit-packed textures, ping-ponged by the step shader.
//!
//! Each part uses only those above it.
//!
//! | Part | Its job |
//! |---|---|
//! | `device` | Opens an adapter; records, paces and submits work; downloads results |
//! | `storage` | Cuts a board into textures, holds their two sides, and binds shaders to them |
//! | `sweep` | Shaders that visit a rectangle once: strokes, soups, readback and densities |
//! | `activity` | Marks and lists the blocks that change; keeps the count and the densities |
//! | `edit` | Changes cells on both sides, and marks them |
//! | `step` | Generates and checks the step kernel; runs it over all strips or listed blocks |
//! | `tuning` | Chooses the kernel's shape, and measures the adapter's ceilings |
//! | `engine` | `GpuEngine`, which puts these together as an `Engine` |
//! | `planes` | `GpuPlaneEngine`, for rules of more states or longer range |
//! | `soups` | `SoupPool`, which steps a search's many small soups, and is no `Engine` |
//!
//! docs/gpu.md explains the design, and defines its terms.

mod activity;
mod device;
mod edit;
mod engine;
mod planes;
#[cfg(feature = "cli")]
mod soups;
mod step;
mod storage;
mod sweep;
mod tuning;

#[cfg(test)]
pub(crate) use device::mirror;
pub use device::{
    BindingKind, Commands, Gpu, GpuEncoder, adapter_name, choose_adapters, headless_instance,
    instance_descriptor, log_panics_of_lost_devices, usable_adapters,
};
pub use engine::{DeviceInfo, GpuEngine};
pub use planes::GpuPlaneEngine;
#[cfg(feature = "cli")]
pub use soups::{Harvest, SettledSoup, ShipPhase, SoupPool};
#[cfg(all(feature = "cli", feature = "internals"))]
pub use soups::{SoupStage, soup_sources};
pub use step::{ListPolicy, Shape, StepCounts};
pub use storage::{Capacity, Front, Slab, Textures};
pub use sweep::encode_block_counts;
pub use tuning::{Ceilings, KnownShapes};
#[cfg(feature = "internals")]
pub use {
    activity::SOURCES as ACTIVITY_SOURCES,
    device::{AdapterClass, Adder, Profile, RECEIPT_SOURCE, Subgroups},
    step::{Kernel, Method, Variant},
    storage::{BoardLayout, HALO_SOURCE, TextureLimits},
    sweep::SweepShader,
};
