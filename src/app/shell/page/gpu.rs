//! Opens the page's GPU, and opens it again after a loss. A page cannot block for that, so it is
//! done here and not by `Devices`.

use crate::engine::Devices;
use crate::engine::gpu::{Gpu, instance_descriptor};
use crate::host::{has_fibers, page};
use crate::life::{Cause, Error, ErrorKind, Result};
use std::cell::{Cell, RefCell};
use wgpu::Backends;

thread_local! {
    static LATEST: RefCell<Option<Gpu>> = RefCell::default();
    static IS_OPENING: Cell<bool> = Cell::default();
}

/// With WebGPU if the browser has it, and else with WebGL2. A canvas keeps the one that it first
/// had.
pub async fn open_devices() -> Result<Devices> {
    let devices = Devices::default();
    let mut backend = Backends::BROWSER_WEBGPU;
    if let Err(error) = open(backend).await {
        log::info!("no WebGPU: {error}");
        backend = Backends::GL;
        open(backend).await?;
    }
    let lack = if backend == Backends::GL {
        Some("this browser has no WebGPU")
    } else {
        (!has_fibers()).then_some("this browser has no JSPI, which stepping on its GPU needs")
    };
    if let Some(lack) = lack {
        devices.bar_stepping(Error::new(ErrorKind::Device, lack));
    }
    devices.set_source(move || latest_or_reopen(backend));
    Ok(devices)
}

/// wgpu does not notice when WebGL loses its context.
pub fn note_loss() {
    if let Some(gpu) = LATEST.take() {
        gpu.abandon();
    }
}

fn latest_or_reopen(backend: Backends) -> Result<Gpu> {
    if let Some(gpu) = LATEST
        .with_borrow(Clone::clone)
        .filter(|gpu| !gpu.is_lost())
    {
        return Ok(gpu);
    }
    if !IS_OPENING.replace(true) {
        page::spawn_local(async move {
            if let Err(error) = open(backend).await {
                log::info!("the GPU has not come back: {error}");
            }
            IS_OPENING.set(false);
        });
    }
    Err(Cause::DeviceLost.into())
}

async fn open(backend: Backends) -> Result<()> {
    let no_adapter = || Error::from(Cause::NoAdapter);
    let is_there = if backend == Backends::GL {
        page::has_webgl()
    } else {
        wgpu::util::is_browser_webgpu_supported().await
    };
    if !is_there {
        return Err(no_adapter());
    }
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends: backend,
        ..instance_descriptor()
    });
    // WebGL's adapter is that of a canvas.
    let surface = (backend == Backends::GL)
        .then(|| instance.create_surface(wgpu::SurfaceTarget::Canvas(page::canvas())))
        .transpose()
        .map_err(|_| no_adapter())?;
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::HighPerformance,
        compatible_surface: surface.as_ref(),
        ..Default::default()
    };
    let adapter = instance.request_adapter(&options).await;
    let gpu = Gpu::request(&instance, adapter.map_err(|_| no_adapter())?).await?;
    LATEST.set(Some(gpu));
    Ok(())
}
