//! Finding the adapters that can run our shaders, and choosing one.

use crate::life::{Error, ErrorKind, Result};
use wgpu::DeviceType;

pub const NO_ADAPTER: &str = if cfg!(target_os = "linux") {
    "no GPU adapter was found; install your GPU's Vulkan driver (on Debian or Ubuntu: mesa-vulkan-drivers and libvulkan1)"
} else {
    "no GPU adapter was found; install or update your graphics driver"
};

/// The adapters that can run our shaders, best first.
pub fn usable_adapters(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    let needed = wgpu::DownlevelFlags::COMPUTE_SHADERS | wgpu::DownlevelFlags::FRAGMENT_STORAGE;
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters.retain(|adapter| adapter.get_downlevel_capabilities().flags.contains(needed));
    // An older OpenGL can claim compute shaders by an extension, which wgpu's translator does not use.
    let is_old_gl = |info: wgpu::AdapterInfo| {
        info.backend == wgpu::Backend::Gl
            && ["3.", "4.0", "4.1", "4.2"]
                .iter()
                .any(|old| info.driver_info.starts_with(old))
    };
    adapters.retain(|adapter| !is_old_gl(adapter.get_info()));
    adapters.sort_by_key(|adapter| {
        let info = adapter.get_info();
        let order = [
            DeviceType::DiscreteGpu,
            DeviceType::IntegratedGpu,
            DeviceType::VirtualGpu,
            DeviceType::Other,
            DeviceType::Cpu,
        ];
        (
            order.iter().position(|&kind| kind == info.device_type),
            info.backend == wgpu::Backend::Gl,
        )
    });
    adapters
}

pub fn adapter_name(info: &wgpu::AdapterInfo) -> String {
    format!("{} ({})", info.name, info.backend)
}

pub fn choose_adapter(
    instance: &wgpu::Instance,
    wanted: Option<&str>,
    suits: impl Fn(&wgpu::Adapter) -> bool,
) -> Result<wgpu::Adapter> {
    let adapters = usable_adapters(instance);
    let Some(wanted) = wanted.filter(|_| !adapters.is_empty()) else {
        return adapters
            .into_iter()
            .find(suits)
            .ok_or_else(|| Error::new(ErrorKind::Device, NO_ADAPTER));
    };
    let names: Vec<String> = adapters
        .iter()
        .map(|adapter| adapter_name(&adapter.get_info()))
        .collect();
    let by_index = wanted
        .parse()
        .ok()
        .filter(|&index: &usize| index < names.len());
    let by_name = || {
        names.iter().position(|name| {
            (wanted.len() > 1) && name.to_lowercase().contains(&wanted.to_lowercase())
        })
    };
    match by_index.or_else(by_name) {
        Some(index) if suits(&adapters[index]) => Ok(adapters[index].clone()),
        Some(index) => Err(Error::invalid(format!(
            "the adapter {} cannot draw to this display",
            names[index]
        ))),
        None => {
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
    }
}

/// An instance with no display. `WGPU_BACKEND` narrows it to some back ends.
pub fn headless_instance() -> wgpu::Instance {
    wgpu::Instance::new(instance_descriptor())
}

pub fn instance_descriptor() -> wgpu::InstanceDescriptor {
    let flags = wgpu::InstanceFlags::empty();
    wgpu::InstanceDescriptor {
        flags,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    }
    .with_env()
}
