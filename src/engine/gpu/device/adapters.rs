//! Finding the adapters that can run our shaders, and choosing one.

use crate::life::{Error, ErrorKind, Result};
use wgpu::DeviceType;

pub const NO_ADAPTER: &str = if cfg!(target_os = "linux") {
    "no GPU adapter was found; install your GPU's Vulkan driver (on Debian or Ubuntu: \
     mesa-vulkan-drivers and libvulkan1)"
} else {
    "no GPU adapter was found; install or update your graphics driver"
};

/// An instance with no display. `WGPU_BACKEND` narrows it to some back ends.
pub fn headless_instance() -> wgpu::Instance {
    wgpu::Instance::new(instance_descriptor())
}

/// The driver's validation and debugging layers are off, unless wgpu's variables ask for them.
pub fn instance_descriptor() -> wgpu::InstanceDescriptor {
    let descriptor = wgpu::InstanceDescriptor {
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    };
    descriptor.with_env()
}

pub fn adapter_name(info: &wgpu::AdapterInfo) -> String {
    format!("{} ({})", info.name, info.backend)
}

/// The adapters that can run our shaders, best first.
pub fn usable_adapters(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    let mut usable = Vec::new();
    for adapter in pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all())) {
        if runs_our_shaders(&adapter) {
            usable.push(adapter);
        } else {
            let name = adapter_name(&adapter.get_info());
            log::debug!("{name} cannot run our shaders");
        }
    }
    usable.sort_by_key(|adapter| {
        let info = adapter.get_info();
        let is_opengl = info.backend == wgpu::Backend::Gl;
        (rank(info.device_type), is_opengl)
    });
    usable
}

fn runs_our_shaders(adapter: &wgpu::Adapter) -> bool {
    let needed = wgpu::DownlevelFlags::COMPUTE_SHADERS | wgpu::DownlevelFlags::FRAGMENT_STORAGE;
    let offered = adapter.get_downlevel_capabilities().flags;
    offered.contains(needed) && !is_old_opengl(&adapter.get_info())
}

/// OpenGL before 4.3 can claim compute shaders by an extension, which wgpu's translator does not use.
fn is_old_opengl(info: &wgpu::AdapterInfo) -> bool {
    const OLD_VERSIONS: [&str; 4] = ["3.", "4.0", "4.1", "4.2"];
    let has_version = |version: &&str| info.driver_info.starts_with(version);
    info.backend == wgpu::Backend::Gl && OLD_VERSIONS.iter().any(has_version)
}

/// The lowest is the likeliest to be fast.
fn rank(device_type: DeviceType) -> u8 {
    match device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::VirtualGpu => 2,
        DeviceType::Other => 3,
        DeviceType::Cpu => 4,
    }
}

/// The adapter with this index or part of a name; without one, the best that `suits`.
pub fn choose_adapter(
    instance: &wgpu::Instance,
    wanted: Option<&str>,
    suits: impl Fn(&wgpu::Adapter) -> bool,
) -> Result<wgpu::Adapter> {
    let no_adapter = || Error::new(ErrorKind::Device, NO_ADAPTER);
    let adapters = usable_adapters(instance);
    if adapters.is_empty() {
        return Err(no_adapter());
    }
    let Some(wanted) = wanted else {
        return adapters.into_iter().find(suits).ok_or_else(no_adapter);
    };
    let names: Vec<String> = adapters
        .iter()
        .map(|adapter| adapter_name(&adapter.get_info()))
        .collect();
    let index = find_wanted(&names, wanted)?;
    if !suits(&adapters[index]) {
        let name = &names[index];
        return Err(Error::invalid(format!(
            "the adapter {name} cannot draw to this display"
        )));
    }
    Ok(adapters[index].clone())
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
    fn an_index_past_the_end_is_not_taken_for_a_name() {
        assert_eq!(
            find("4").unwrap_err().to_string(),
            "no adapter matches '4'; there are 0: RTX 4090 (vulkan); 1: llvmpipe (gl)"
        );
    }
}
