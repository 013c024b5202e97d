//! Finding the adapters that can run our shaders, and choosing one.

use crate::host::{System, block_on};
use crate::life::{Cause, Error, Result};
use wgpu::{DeviceType, PowerPreference};

/// An instance with no display. `WGPU_BACKEND` narrows it to some back ends.
pub fn headless_instance() -> wgpu::Instance {
    wgpu::Instance::new(instance_descriptor())
}

/// The driver's validation and debugging layers are off, unless wgpu's variables ask for them.
pub fn instance_descriptor() -> wgpu::InstanceDescriptor {
    descriptor_for(System::CURRENT)
}

fn descriptor_for(system: System) -> wgpu::InstanceDescriptor {
    let descriptor = wgpu::InstanceDescriptor {
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    };
    let mut descriptor = descriptor.with_env();
    // Windows grants more than its budget, and then pages or resets. `with_env` would undo this.
    if system == System::Windows {
        const PERCENT_OF_BUDGET: u8 = 95;
        descriptor.memory_budget_thresholds.for_resource_creation = Some(PERCENT_OF_BUDGET);
    }
    descriptor
}

pub fn adapter_name(info: &wgpu::AdapterInfo) -> String {
    // A browser may keep the name to itself.
    let name = if info.name.is_empty() {
        "this GPU"
    } else {
        &info.name
    };
    format!("{name} ({})", info.backend)
}

/// The adapters that can run our shaders, best first. `WGPU_POWER_PREF=low` prefers integrated
/// ones.
pub fn usable_adapters(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    let mut usable = Vec::new();
    for adapter in block_on(instance.enumerate_adapters(wgpu::Backends::all())) {
        if runs_our_shaders(&adapter) {
            usable.push(adapter);
        } else {
            let name = adapter_name(&adapter.get_info());
            log::debug!("{name} cannot run our shaders");
        }
    }
    let preference = PowerPreference::from_env().unwrap_or_default();
    usable.sort_by_key(|adapter| {
        let info = adapter.get_info();
        let is_opengl = info.backend == wgpu::Backend::Gl;
        (rank(info.device_type, preference), is_opengl)
    });
    usable
}

fn runs_our_shaders(adapter: &wgpu::Adapter) -> bool {
    let needed = wgpu::DownlevelFlags::COMPUTE_SHADERS | wgpu::DownlevelFlags::FRAGMENT_STORAGE;
    let offered = adapter.get_downlevel_capabilities().flags;
    offered.contains(needed) && !is_old_opengl(&adapter.get_info())
}

/// OpenGL before 4.3 can claim compute shaders by an extension, which wgpu's translator does not
/// use.
fn is_old_opengl(info: &wgpu::AdapterInfo) -> bool {
    const OLD_VERSIONS: [&str; 4] = ["3.", "4.0", "4.1", "4.2"];
    let has_version = |version: &&str| info.driver_info.starts_with(version);
    info.backend == wgpu::Backend::Gl && OLD_VERSIONS.iter().any(has_version)
}

/// The lowest comes first.
fn rank(device_type: DeviceType, preference: PowerPreference) -> u8 {
    match device_type {
        DeviceType::IntegratedGpu if preference == PowerPreference::LowPower => 0,
        DeviceType::DiscreteGpu => 1,
        DeviceType::IntegratedGpu => 2,
        DeviceType::VirtualGpu => 3,
        DeviceType::Other => 4,
        DeviceType::Cpu => 5,
    }
}

/// The adapter with this index or part of a name; without one, all of them, best first. There is at
/// least one.
pub fn choose_adapters(
    instance: &wgpu::Instance,
    wanted: Option<&str>,
) -> Result<Vec<wgpu::Adapter>> {
    let mut adapters = usable_adapters(instance);
    if adapters.is_empty() {
        return Err(Cause::NoAdapter.into());
    }
    let Some(wanted) = wanted else {
        return Ok(adapters);
    };
    let names: Vec<String> = adapters
        .iter()
        .map(|adapter| adapter_name(&adapter.get_info()))
        .collect();
    let index = find_wanted(&names, wanted)?;
    Ok(vec![adapters.remove(index)])
}

fn find_wanted(names: &[String], wanted: &str) -> Result<usize> {
    if let Ok(index) = wanted.parse::<usize>()
        && index < names.len()
    {
        return Ok(index);
    }
    // A single character is a mistaken index, and would match nearly any name.
    if wanted.len() > 1 {
        let part = wanted.to_lowercase();
        let has_part = |name: &String| name.to_lowercase().contains(&part);
        if let Some(index) = names.iter().position(has_part) {
            return Ok(index);
        }
    }
    let listed: Vec<String> = names
        .iter()
        .enumerate()
        .map(|(index, name)| format!("{index}: {name}"))
        .collect();
    Err(Error::invalid(format!(
        "no adapter matches '{wanted}'; there are {}",
        listed.join("; ")
    )))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find(wanted: &str) -> Result<usize> {
        let names = ["RTX 4090 (vulkan)", "llvmpipe (gl)"].map(String::from);
        find_wanted(&names, wanted)
    }

    #[test]
    fn an_adapter_is_found_by_its_index_or_a_part_of_its_name() {
        assert_eq!(find("1"), Ok(1));
        assert_eq!(find("LLVM"), Ok(1));
        assert_eq!(find("4090"), Ok(0));
    }

    #[test]
    fn an_integrated_gpu_comes_first_only_when_low_power_is_asked_for() {
        let is_integrated_first = |preference| {
            rank(DeviceType::IntegratedGpu, preference) < rank(DeviceType::DiscreteGpu, preference)
        };
        assert!(is_integrated_first(PowerPreference::LowPower));
        assert!(!is_integrated_first(PowerPreference::HighPerformance));
        assert!(!is_integrated_first(PowerPreference::None));
    }

    #[test]
    fn on_windows_nothing_is_allocated_past_the_systems_budget() {
        let thresholds = descriptor_for(System::Windows).memory_budget_thresholds;
        assert_eq!(thresholds.for_resource_creation, Some(95));
    }

    #[test]
    fn an_index_past_the_end_is_not_taken_for_a_name() {
        assert_eq!(
            find("4").unwrap_err().to_string(),
            "no adapter matches '4'; there are 0: RTX 4090 (vulkan); 1: llvmpipe (gl)"
        );
    }
}
