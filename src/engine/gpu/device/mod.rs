//! The device, apart from any board. All work takes one path to it, and one path back:
//!
//! ```text
//!   Gpu::encode ──▶ Commands ──▶ Gpu::submit          Gpu::download ──▶ Download ──▶ wait
//! ```
//!
//! `Pacer::run` takes the first path as often as a large `Workload` needs.

mod adapters;
mod download;
mod encoder;
mod errors;
mod flight;
mod gpu;
#[cfg(test)]
pub mod mirror;
mod pacer;
mod pipelines;
mod profile;
mod workload;

pub use adapters::{
    adapter_name, choose_adapters, headless_instance, instance_descriptor, usable_adapters,
};
pub use download::{Download, Staging};
#[cfg(feature = "internals")]
pub use encoder::RECEIPT_SOURCE;
pub use encoder::{Commands, GpuEncoder, MOST_DISPATCHES, MOST_WORKGROUPS, Workgroups};
pub use errors::log_panics_of_lost_devices;
pub use flight::Flight;
#[cfg(test)]
pub use flight::{FakeDevice, PacedDevice};
pub use gpu::{Gpu, Submission, free_promptly};
pub use pacer::Pacer;
pub use pipelines::{BindingKind, ComputeShader, Retention, binding};
pub use profile::{AdapterClass, Adder, Profile, Subgroups};
pub use workload::Workload;
