//! How large a board an adapter can hold.

use super::layout::{BoardLayout, TEXEL_CELLS, TextureLimits};
use crate::engine::gpu::device::adapter_name;
use crate::host::{System, host_memory};
use crate::life::{Error, Result, Size, Topology, format_bytes};

/// A new texture is cleared in one submission, which must be short.
const MOST_TEXTURE_BYTES: u64 = 1 << 30;
const MOST_SOFTWARE_TEXTURE_BYTES: u64 = 32 << 20;
/// wgpu clears a texture from a buffer of 512 KiB, and panics if that cannot hold one row.
const LONGEST_TEXTURE_SIDE: u32 = 32_768;

#[derive(Clone, Debug)]
pub struct Capacity {
    adapter_name: String,
    pub textures: TextureLimits,
    /// The bytes that a board may take.
    pub memory: u64,
    /// False where the back end does not tell, and `memory` is the host's.
    pub memory_is_known: bool,
}

impl Capacity {
    pub fn of(adapter: &wgpu::Adapter) -> Self {
        let info = adapter.get_info();
        let limits = adapter.limits();
        let is_software = info.device_type == wgpu::DeviceType::Cpu;
        // A browser does not say, and ends a page that takes too much.
        let shares_host_memory = is_software
            || info.device_type == wgpu::DeviceType::IntegratedGpu
            || System::CURRENT == System::Browser;
        let own_memory = if shares_host_memory {
            None
        } else {
            vulkan_memory(adapter).or_else(|| dx12_memory(adapter))
        };
        // The rest is left to the desktop and to other programs.
        let memory = match own_memory {
            Some(bytes) => bytes / 20 * 19,
            None if is_software && System::CURRENT != System::Browser => host_memory() / 4 * 3,
            None => shared_memory(System::CURRENT, host_memory()),
        };
        let textures = TextureLimits {
            side: limits.max_texture_dimension_2d.min(LONGEST_TEXTURE_SIDE),
            bytes: if is_software {
                MOST_SOFTWARE_TEXTURE_BYTES
            } else {
                MOST_TEXTURE_BYTES
            },
            buffer_bytes: limits
                .max_storage_buffer_binding_size
                .min(limits.max_buffer_size),
        };
        Self {
            adapter_name: adapter_name(&info),
            textures,
            memory,
            memory_is_known: shares_host_memory || own_memory.is_some(),
        }
    }

    /// Lays a bounded board out, unless it is known not to fit.
    pub fn lay_out(&self, topology: Topology) -> Result<BoardLayout> {
        let size = topology
            .size()
            .expect("`EngineKind::check_support` lets only bounded boards through");
        let Some(layout) = BoardLayout::new(topology, self.textures) else {
            let name = &self.adapter_name;
            let why = format!("is past the texture and buffer limits of {name}");
            return Err(self.refusal(size, &why, self.memory));
        };
        if self.memory_is_known && layout.bytes() > self.memory {
            return Err(self.lack_of_memory(&layout, self.memory));
        }
        Ok(layout)
    }

    /// The largest square that fits in `memory` bytes, as a multiple of 128 cells a side.
    pub fn largest_square(&self, memory: u64) -> Size {
        let squares: Vec<Size> = (1..=self.textures.side)
            .map(|columns| Size::square(columns * TEXEL_CELLS))
            .collect();
        let fits = |&square: &Size| {
            let layout = BoardLayout::new(Topology::Wrap(square), self.textures);
            layout.is_some_and(|layout| layout.bytes() <= memory)
        };
        let fitting = squares.partition_point(fits);
        squares[fitting.saturating_sub(1)]
    }

    pub(super) fn lack_of_memory(&self, layout: &BoardLayout, available: u64) -> Error {
        let why = format!(
            "needs {}, and {} has room for {}",
            format_bytes(layout.bytes()),
            self.adapter_name,
            format_bytes(available)
        );
        self.refusal(layout.size, &why, available)
    }

    fn refusal(&self, size: Size, why: &str, available: u64) -> Error {
        let largest = self.largest_square(available);
        Error::too_large(format!(
            "a {size} board {why}; the largest square that fits is {largest}"
        ))
    }
}

/// What a GPU with no memory of its own may take of the host's.
fn shared_memory(system: System, host_memory: u64) -> u64 {
    match system {
        System::Linux => host_memory / 4 * 3,
        // Metal's recommended working set, on all but the largest machines.
        System::MacOs => host_memory / 3 * 2,
        // Windows allows half, and the desktop has some of that.
        System::Windows => host_memory / 20 * 9,
        System::Browser => host_memory / 4,
    }
}

#[cfg(windows)]
fn dx12_memory(adapter: &wgpu::Adapter) -> Option<u64> {
    #[expect(
        unsafe_code,
        reason = "the raw DXGI adapter is reached only through an unsafe call"
    )]
    // SAFETY: the handle lives as long as `adapter`, and is only asked a question.
    let description = unsafe {
        let raw = adapter.as_hal::<wgpu::hal::api::Dx12>()?;
        raw.as_raw().GetDesc1().ok()?
    };
    Some(description.DedicatedVideoMemory as u64)
}

#[cfg(not(windows))]
fn dx12_memory(_: &wgpu::Adapter) -> Option<u64> {
    None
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

#[cfg(test)]
mod tests {
    use super::*;

    fn capacity() -> Capacity {
        Capacity {
            adapter_name: "a small GPU".to_owned(),
            textures: TextureLimits {
                side: 1024,
                bytes: 1 << 30,
                buffer_bytes: 1 << 27,
            },
            memory: 1 << 20,
            memory_is_known: true,
        }
    }

    fn torus(width: u32, height: u32) -> Topology {
        Topology::Wrap(Size::new(width.into(), height.into()).unwrap())
    }

    #[test]
    fn the_largest_square_fits_and_the_next_does_not() {
        let capacity = capacity();
        let side = capacity.largest_square(capacity.memory).width();
        assert!(capacity.lay_out(torus(side, side)).is_ok());
        assert!(capacity.lay_out(torus(side + 128, side + 128)).is_err());
    }

    #[test]
    fn a_board_is_not_refused_for_memory_that_is_only_guessed() {
        let capacity = Capacity {
            memory_is_known: false,
            ..capacity()
        };
        assert!(capacity.lay_out(torus(9000, 9000)).is_ok());
    }

    #[test]
    fn windows_is_not_asked_for_more_than_half_of_the_memory() {
        assert!(shared_memory(System::Windows, 16 << 30) < 8 << 30);
        assert_eq!(shared_memory(System::Linux, 16 << 30), 12 << 30);
    }

    #[test]
    fn a_row_wider_than_a_texture_is_refused() {
        let error = capacity().lay_out(torus(1024 * 128 + 1, 1)).unwrap_err();
        let message = error.to_string();
        assert!(message.contains("limits of a small GPU"), "{message}");
    }
}
