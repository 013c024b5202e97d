//! The device, apart from any board: adapters, resources, errors and the pace of submissions.

mod adapters;
mod bindings;
mod download;
mod encoder;
mod errors;
mod gpu;
#[cfg(test)]
pub mod mirror;
mod pacer;
mod panics;
mod pipelines;
mod profile;
mod recent_kernels;
mod recorder;

pub use adapters::{
    adapter_name, choose_adapters, headless_instance, instance_descriptor, usable_adapters,
};
pub use bindings::{BindingKind, binding};
#[cfg(feature = "internals")]
pub use encoder::RECEIPT_SOURCE;
pub use encoder::{Commands, Encoder};
pub use gpu::{Gpu, MOST_WORKGROUPS};
pub use pacer::Pacer;
pub use panics::log_panics_of_lost_devices;
pub use pipelines::ComputeShader;
pub use profile::{Class, Profile, Subgroups};
pub use recorder::{DispatchUniforms, Recorder, Workgroups};
