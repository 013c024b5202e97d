//! The device, apart from any board: adapters, resources, errors and the pace of submissions.

mod adapters;
mod bindings;
mod errors;
mod gpu;
#[cfg(test)]
pub mod mirror;
mod pacer;
mod pipelines;
mod profile;
mod recorder;

pub use adapters::{
    NO_ADAPTER, adapter_name, headless_instance, instance_descriptor, usable_adapters,
};
pub use bindings::{BindingKind, binding};
pub use gpu::{Gpu, MOST_WORKGROUPS, begin_compute_pass};
pub use pacer::Pacer;
pub use pipelines::ComputeShader;
pub use profile::{Class, Profile, Subgroups};
pub use recorder::{DispatchUniforms, Recorder, Workgroups};
