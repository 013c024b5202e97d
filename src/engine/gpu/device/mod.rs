//! The device, apart from any board: adapters, resources, errors and the pace of submissions.

mod adapters;
mod bindings;
mod errors;
mod gpu;
#[cfg(test)]
pub mod mirror;
mod pacer;
mod pipelines;

pub use adapters::{
    NO_ADAPTER, adapter_name, headless_instance, instance_descriptor, usable_adapters,
};
pub use bindings::BindingKind;
pub use gpu::{Gpu, MOST_WORKGROUPS, begin_compute_pass};
pub use pacer::{Estimate, Pacer};
pub use pipelines::ComputeShader;
