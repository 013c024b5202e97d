//! `lifeboard adapters`: the GPUs, and the largest board of each.

use super::console::Console;
use crate::engine::gpu::{Capacity, adapter_name, headless_instance, usable_adapters};
use crate::life::{Cause, Result, format_bytes};
use serde_json::json;
use wgpu::{Adapter, AdapterInfo, DeviceType};

#[derive(clap::Args)]
pub struct AdaptersOptions {
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

pub fn run(options: &AdaptersOptions, console: &Console) -> Result<()> {
    let adapters = usable_adapters(&headless_instance());
    if adapters.is_empty() {
        console.print_error(&Cause::NoAdapter.into());
    }
    for (index, adapter) in adapters.iter().enumerate() {
        if options.json {
            console.print_json(&json_of(index, adapter))?;
        } else {
            console.print_lines(&text_of(index, adapter))?;
        }
    }
    Ok(())
}

fn json_of(index: usize, adapter: &Adapter) -> serde_json::Value {
    let info = adapter.get_info();
    let capacity = Capacity::of(adapter);
    json!({
        "index": index,
        "name": info.name,
        "backend": info.backend.to_string(),
        "kind": kind_of(&info),
        "driver": driver_of(&info),
        "subgroups": adapter.features().contains(wgpu::Features::SUBGROUP),
        "memory": capacity.memory_is_known.then_some(capacity.memory),
        "largest_board": capacity.largest_square(capacity.memory),
    })
}

fn text_of(index: usize, adapter: &Adapter) -> [String; 2] {
    let info = adapter.get_info();
    let name = adapter_name(&info);
    let kind = kind_of(&info);
    let driver = driver_of(&info);

    let capacity = Capacity::of(adapter);
    let largest = capacity.largest_square(capacity.memory);
    let memory = format_bytes(capacity.memory);
    let largest_line = if capacity.memory_is_known {
        format!("   largest board {largest}, in {memory}")
    } else {
        format!("   largest board {largest}, if it has {memory}")
    };
    [format!("{index}: {name}, {kind}, {driver}"), largest_line]
}

fn kind_of(info: &AdapterInfo) -> &'static str {
    match info.device_type {
        DeviceType::DiscreteGpu => "discrete",
        DeviceType::IntegratedGpu => "integrated",
        DeviceType::VirtualGpu => "virtual",
        DeviceType::Cpu => "software",
        DeviceType::Other => "other",
    }
}

/// The driver's name and version. A back end may leave either empty.
fn driver_of(info: &AdapterInfo) -> String {
    let driver = format!("{} {}", info.driver, info.driver_info);
    driver.trim().to_owned()
}
