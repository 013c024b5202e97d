//! What kind of adapter a device is, as far as that decides which kernels suit it.

use crate::host::System;
use wgpu::{AdapterInfo, Backend, DeviceType};

const INTEL: u32 = 0x8086;
const NVIDIA: u32 = 0x10de;
/// wgpu reports subgroups of 4 to 64 for every Metal device, but Apple's own GPUs all run 32 lanes.
/// If one ever does not, its subgroup kernel fails its check against the CPU, and is passed over.
const APPLE_SUBGROUP: u32 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AdapterClass {
    /// A driver that runs on the CPU.
    Software,
    /// A GPU that may have only 128 registers a thread, as Apple's and Intel's have.
    Compact,
    /// A card with about 255 registers a thread.
    Large,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Subgroups {
    pub smallest: u32,
    pub largest: u32,
}

/// How a kernel's full adder makes its two digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Adder {
    /// With a term in common, which takes the fewest operations of two inputs.
    Shared,
    /// With none, so that NVIDIA's compiler makes each one instruction of three inputs.
    Separate,
}

impl Adder {
    /// `vendor` is the PCI id of the adapter's maker.
    pub fn for_vendor(vendor: u32) -> Self {
        match vendor {
            NVIDIA => Self::Separate,
            _ => Self::Shared,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Profile {
    pub class: AdapterClass,
    pub adder: Adder,
    /// None if shaders cannot use them.
    pub subgroups: Option<Subgroups>,
    /// It has compute shaders and storage buffers. WebGL2 has neither, and can only draw.
    pub can_compute: bool,
    /// All else waits while a kernel compiles: OpenGL holds its one context, lavapipe its queue,
    /// and a browser its GPU process.
    pub compiling_blocks_device: bool,
    /// It is DX12 with its older compiler, which takes seconds over a kernel of a few stages.
    pub compiles_slowly: bool,
}

impl Profile {
    pub fn of(info: &AdapterInfo, features: wgpu::Features) -> Self {
        let class = match info.device_type {
            DeviceType::Cpu => AdapterClass::Software,
            DeviceType::DiscreteGpu if info.vendor != INTEL => AdapterClass::Large,
            _ => AdapterClass::Compact,
        };
        let is_apple_silicon = info.backend == Backend::Metal && info.name.starts_with("Apple");
        let subgroups = Subgroups {
            smallest: if is_apple_silicon {
                APPLE_SUBGROUP
            } else {
                info.subgroup_min_size
            },
            largest: info.subgroup_max_size,
        };
        Self {
            class,
            adder: Adder::for_vendor(info.vendor),
            subgroups: features
                .contains(wgpu::Features::SUBGROUP)
                .then_some(subgroups),
            can_compute: System::CURRENT != System::Browser
                || info.backend == Backend::BrowserWebGpu,
            compiling_blocks_device: class == AdapterClass::Software
                || matches!(info.backend, Backend::Gl | Backend::BrowserWebGpu),
            // Only the newer compiler has subgroups.
            compiles_slowly: info.backend == Backend::Dx12
                && !features.contains(wgpu::Features::SUBGROUP),
        }
    }
}

#[cfg(test)]
impl Profile {
    /// With subgroups of 32 to 64.
    pub fn of_class(class: AdapterClass) -> Self {
        Self {
            class,
            adder: Adder::Shared,
            subgroups: Some(Subgroups {
                smallest: 32,
                largest: 64,
            }),
            can_compute: true,
            compiling_blocks_device: false,
            compiles_slowly: false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use DeviceType::{DiscreteGpu, IntegratedGpu, Other};

    fn profile(name: &str, vendor: u32, device_type: DeviceType, backend: Backend) -> Profile {
        let info = AdapterInfo {
            name: name.to_owned(),
            vendor,
            subgroup_min_size: 4,
            subgroup_max_size: 64,
            ..AdapterInfo::new(device_type, backend)
        };
        Profile::of(&info, wgpu::Features::SUBGROUP)
    }

    #[test]
    fn only_a_card_that_is_not_intels_is_taken_to_have_many_registers() {
        for (vendor, device_type, class) in [
            (NVIDIA, DiscreteGpu, AdapterClass::Large),
            (INTEL, DiscreteGpu, AdapterClass::Compact),
            (0x1002, IntegratedGpu, AdapterClass::Compact),
            (0, Other, AdapterClass::Compact),
        ] {
            let found = profile("a GPU", vendor, device_type, Backend::Vulkan);
            assert_eq!(found.class, class, "{vendor:x}");
        }
    }

    #[test]
    fn only_nvidias_gpus_get_the_adder_of_more_operations() {
        let adder = |vendor, device_type| profile("a GPU", vendor, device_type, Backend::Gl).adder;
        assert_eq!(adder(0x10de, DiscreteGpu), Adder::Separate);
        assert_eq!(adder(0x10de, IntegratedGpu), Adder::Separate);
        assert_eq!(adder(0x1002, DiscreteGpu), Adder::Shared);
        assert_eq!(adder(0, Other), Adder::Shared);
    }

    #[test]
    fn on_metal_only_apples_own_gpus_are_known_to_run_32_lanes() {
        let smallest_subgroup = |name| {
            let subgroups = profile(name, 0, IntegratedGpu, Backend::Metal).subgroups;
            subgroups.unwrap().smallest
        };
        assert_eq!(smallest_subgroup("Apple M2 Pro"), 32);
        assert_eq!(smallest_subgroup("Intel(R) Iris(TM) Plus Graphics"), 4);
    }
}
