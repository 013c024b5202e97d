//! `lifeboard adapters`: the GPUs, and the largest board of each.

use super::console::Console;
use crate::engine::gpu::{Capacity, NO_ADAPTER, adapter_name, headless_instance, usable_adapters};
use crate::life::{Result, format_bytes};
use serde_json::json;

pub fn run(json: bool, console: &Console) -> Result<()> {
    let adapters = usable_adapters(&headless_instance());
    if adapters.is_empty() {
        console.notice(NO_ADAPTER);
    }
    for (index, adapter) in adapters.iter().enumerate() {
        let (info, capacity) = (adapter.get_info(), Capacity::of(adapter));
        let (largest, driver) = (
            capacity.largest_square(capacity.memory),
            format!("{} {}", info.driver, info.driver_info),
        );
        let kind = match info.device_type {
            wgpu::DeviceType::DiscreteGpu => "discrete",
            wgpu::DeviceType::IntegratedGpu => "integrated",
            wgpu::DeviceType::VirtualGpu => "virtual",
            wgpu::DeviceType::Cpu => "software",
            wgpu::DeviceType::Other => "other",
        };
        if json {
            console.print_json(&json!({
                "index": index, "name": info.name, "backend": info.backend.to_string(), "kind": kind, "driver": driver.trim(),
                "subgroups": adapter.features().contains(wgpu::Features::SUBGROUP),
                "memory": capacity.memory_is_known.then_some(capacity.memory), "largest_board": largest,
            }))?;
        } else {
            let basis = if capacity.memory_is_known {
                "in"
            } else {
                "if it has"
            };
            console.print(format_args!(
                "{index}: {}, {kind}, {}",
                adapter_name(&info),
                driver.trim()
            ))?;
            console.print(format_args!(
                "   largest board {largest}, {basis} {}",
                format_bytes(capacity.memory)
            ))?;
        }
    }
    Ok(())
}
