//! How large a board an adapter can hold.

use super::adapters::adapter_name;
use super::layout::{Layout, TextureLimits};
use crate::engine::host_memory;
use crate::life::{Error, Size, Topology, format_bytes};

#[derive(Clone, Debug)]
pub struct Capacity {
    name: String,
    pub textures: TextureLimits,
    /// The bytes that a board may take.
    pub memory: u64,
    /// False where the back end does not tell, and `memory` is the host's.
    pub memory_is_known: bool,
}

impl Capacity {
    pub fn of(adapter: &wgpu::Adapter) -> Self {
        let (info, limits) = (adapter.get_info(), adapter.limits());
        let software = info.device_type == wgpu::DeviceType::Cpu;
        let shares_host_memory = software || info.device_type == wgpu::DeviceType::IntegratedGpu;
        let own_memory = vulkan_memory(adapter).filter(|_| !shares_host_memory);
        Self {
            name: adapter_name(&info),
            textures: TextureLimits {
                side: limits.max_texture_dimension_2d,
                // A new texture is cleared in one submission, which must be short.
                bytes: if software { 32 << 20 } else { 1 << 30 },
                buffer_bytes: limits
                    .max_storage_buffer_binding_size
                    .min(limits.max_buffer_size),
            },
            memory: own_memory.map_or(host_memory() / 4 * 3, |bytes| bytes / 20 * 19),
            memory_is_known: shares_host_memory || own_memory.is_some(),
        }
    }

    /// The largest square that fits in so many bytes, as a multiple of 128 cells a side.
    pub fn largest_square(&self, memory: u64) -> Size {
        let sides: Vec<u32> = (1..=self.textures.side)
            .map(|columns| columns * 128)
            .collect();
        let fits = |&side: &u32| {
            Layout::new(Topology::Wrap(Size::square(side)), self.textures)
                .is_some_and(|layout| layout.bytes() <= memory)
        };
        Size::square(sides[sides.partition_point(fits).saturating_sub(1)])
    }

    pub fn refusal(&self, size: Size, needed: Option<u64>, available: u64) -> Error {
        let why = match needed {
            Some(bytes) => {
                format!(
                    "needs {}, and {} has room for {}",
                    format_bytes(bytes),
                    self.name,
                    format_bytes(available)
                )
            }
            None => format!("is past the texture and buffer limits of {}", self.name),
        };
        Error::too_large(format!(
            "a {size} board {why}; the largest square that fits is {}",
            self.largest_square(available)
        ))
    }
}

/// The size of the adapter's largest own heap. wgpu has no portable call for it.
#[cfg(any(windows, target_os = "linux"))]
fn vulkan_memory(adapter: &wgpu::Adapter) -> Option<u64> {
    const DEVICE_LOCAL: u32 = 1;
    #[expect(
        unsafe_code,
        reason = "the raw Vulkan handles are reached only through an unsafe call"
    )]
    // SAFETY: the handles live as long as `adapter`, and are only asked a question.
    let memory = unsafe {
        let raw = adapter.as_hal::<wgpu::hal::api::Vulkan>()?;
        raw.shared_instance()
            .raw_instance()
            .get_physical_device_memory_properties(raw.raw_physical_device())
    };
    memory
        .memory_heaps_as_slice()
        .iter()
        .filter(|heap| heap.flags.as_raw() & DEVICE_LOCAL != 0)
        .map(|heap| heap.size)
        .max()
}

#[cfg(not(any(windows, target_os = "linux")))]
fn vulkan_memory(_: &wgpu::Adapter) -> Option<u64> {
    None
}
