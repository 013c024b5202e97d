//! An open device: making things on it, and turning its failures into errors.

use super::adapters::{adapter_name, choose_adapter, headless_instance};
use crate::life::{Error, ErrorKind, Result};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use wgpu::DeviceType;

/// An open device. Clones share it.
#[derive(Clone)]
pub struct Gpu {
    instance: wgpu::Instance,
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub info: Arc<wgpu::AdapterInfo>,
    fault: Arc<Mutex<Option<Error>>>,
    submitting: Arc<Mutex<()>>,
    pipelines: Arc<Mutex<FxHashMap<(String, &'static str), wgpu::ComputePipeline>>>,
}

impl Gpu {
    pub fn headless(wanted: Option<&str>) -> Result<Self> {
        Self::open(&headless_instance(), wanted, |_| true)
    }

    /// Opens the adapter with this index or part of a name; without one, the best that `suits`.
    pub fn open(
        instance: &wgpu::Instance,
        wanted: Option<&str>,
        suits: impl Fn(&wgpu::Adapter) -> bool,
    ) -> Result<Self> {
        let adapter = choose_adapter(instance, wanted, suits)?;
        let info = Arc::new(adapter.get_info());
        let request = adapter.request_device(&wgpu::DeviceDescriptor {
            label: Some("lifeboard"),
            required_features: adapter.features() & wgpu::Features::SUBGROUP,
            required_limits: adapter.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        });
        let (device, queue) = pollster::block_on(request).map_err(|error| {
            Error::new(
                ErrorKind::Device,
                format!("{} would not open: {error}", adapter_name(&info)),
            )
        })?;
        let fault = Arc::new(Mutex::new(None));
        let on_error = fault.clone();
        device.on_uncaptured_error(Arc::new(move |error| {
            on_error.lock().get_or_insert_with(|| failure(&error));
        }));
        let on_loss = fault.clone();
        device.set_device_lost_callback(move |_, _| *on_loss.lock() = Some(lost()));
        Ok(Self {
            instance: instance.clone(),
            adapter,
            device,
            queue,
            info,
            fault,
            submitting: Arc::default(),
            pipelines: Arc::default(),
        })
    }

    /// A new device in place of a lost one. An adapter opens only once, so it is looked up again.
    pub fn reopened(&self) -> Result<Self> {
        Self::open(&self.instance, Some(&self.name()), |_| true)
    }

    pub fn name(&self) -> String {
        adapter_name(&self.info)
    }

    pub fn is_software(&self) -> bool {
        self.info.device_type == DeviceType::Cpu
    }

    pub fn is_lost(&self) -> bool {
        self.fault
            .lock()
            .as_ref()
            .is_some_and(|error| error.kind() == ErrorKind::DeviceLost)
    }

    /// Reports what has gone wrong since the last check. A loss is reported for ever.
    pub fn check(&self) -> Result<()> {
        if self.is_lost() {
            return Err(lost());
        }
        let Some(fault) = self.fault.lock().take() else {
            return Ok(());
        };
        // A loss shows first as some other error; the callback comes with the next poll.
        self.poll(None);
        Err(if self.is_lost() { lost() } else { fault })
    }

    /// Waits for a submission, or for all of them.
    pub fn wait(&self, submission: Option<wgpu::SubmissionIndex>) -> Result<()> {
        self.poll(submission);
        self.check()
    }

    fn poll(&self, submission_index: Option<wgpu::SubmissionIndex>) {
        // wgpu panics here if the driver reports the device lost.
        if catch_unwind(AssertUnwindSafe(|| {
            self.device.poll(wgpu::PollType::Wait {
                submission_index,
                timeout: None,
            })
        }))
        .is_err()
        {
            *self.fault.lock() = Some(lost());
        }
    }

    /// Runs `create`, and gives its errors to this caller alone.
    pub fn guarded<T>(&self, create: impl FnOnce() -> T) -> Result<T> {
        let filters = [
            wgpu::ErrorFilter::Internal,
            wgpu::ErrorFilter::Validation,
            wgpu::ErrorFilter::OutOfMemory,
        ];
        let scopes = filters.map(|filter| self.device.push_error_scope(filter));
        let created = create();
        let errors: Vec<_> = scopes
            .into_iter()
            .rev()
            .filter_map(|scope| pollster::block_on(scope.pop()))
            .collect();
        self.check()?;
        errors
            .first()
            .map_or(Ok(created), |error| Err(failure(error)))
    }

    /// Compiles a shader, once for each device.
    pub fn pipeline(
        &self,
        source: String,
        entry: &'static str,
        bindings: Option<&wgpu::BindGroupLayout>,
    ) -> Result<wgpu::ComputePipeline> {
        /// Each rule that is typed in leaves its kernels here.
        const MOST_PIPELINES: usize = 256;
        let key = (source, entry);
        if let Some(pipeline) = self.pipelines.lock().get(&key) {
            return Ok(pipeline.clone());
        }
        let pipeline = self.guarded(|| {
            let source = wgpu::ShaderSource::Wgsl(key.0.as_str().into());
            let layout = bindings.map(|bindings| {
                self.device
                    .create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                        bind_group_layouts: &[Some(bindings)],
                        ..Default::default()
                    })
            });
            self.device
                .create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                    label: Some(entry),
                    layout: layout.as_ref(),
                    module: &self
                        .device
                        .create_shader_module(wgpu::ShaderModuleDescriptor {
                            label: Some(entry),
                            source,
                        }),
                    entry_point: Some(entry),
                    compilation_options: wgpu::PipelineCompilationOptions {
                        zero_initialize_workgroup_memory: false,
                        ..Default::default()
                    },
                    cache: None,
                })
        })?;
        let mut pipelines = self.pipelines.lock();
        if pipelines.len() >= MOST_PIPELINES {
            pipelines.clear();
        }
        Ok(pipelines.entry(key).or_insert(pipeline).clone())
    }

    pub fn submit(
        &self,
        commands: impl IntoIterator<Item = wgpu::CommandBuffer>,
    ) -> wgpu::SubmissionIndex {
        self.while_idle(|| self.queue.submit(commands))
    }

    /// Holds back other threads' submissions: wgpu refuses to configure a surface during one.
    pub fn while_idle<T>(&self, work: impl FnOnce() -> T) -> T {
        let _held = self.submitting.lock();
        work()
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device
            .create_command_encoder(&wgpu::CommandEncoderDescriptor::default())
    }

    pub fn buffer(&self, bytes: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: bytes.max(16).next_multiple_of(16),
            usage,
            mapped_at_creation: false,
        })
    }

    pub fn texture(
        &self,
        size: wgpu::Extent3d,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> Result<wgpu::TextureView> {
        let (dimension, usage) = (
            wgpu::TextureDimension::D2,
            usage | wgpu::TextureUsages::COPY_SRC,
        );
        let wanted = wgpu::TextureDescriptor {
            label: None,
            size,
            mip_level_count: 1,
            sample_count: 1,
            dimension,
            format,
            usage,
            view_formats: &[],
        };
        self.guarded(|| {
            self.device
                .create_texture(&wanted)
                .create_view(&wgpu::TextureViewDescriptor::default())
        })
    }

    pub fn storage(&self, bytes: u64) -> wgpu::Buffer {
        self.buffer(
            bytes,
            wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC,
        )
    }

    pub fn uniform<T: bytemuck::Pod>(&self, value: &T) -> wgpu::Buffer {
        let buffer = self.buffer(size_of::<T>() as u64, wgpu::BufferUsages::UNIFORM);
        self.queue
            .write_buffer(&buffer, 0, bytemuck::bytes_of(value));
        buffer
    }

    pub fn bind<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = (u32, wgpu::BindingResource<'a>)>,
    ) -> wgpu::BindGroup {
        let entries: Vec<_> = resources
            .into_iter()
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        })
    }

    /// Brings the first `count` items of a buffer to the CPU, after all that has been submitted.
    pub fn download<T: bytemuck::Pod>(
        &self,
        buffer: &wgpu::Buffer,
        count: usize,
    ) -> Result<Vec<T>> {
        let bytes = (count * size_of::<T>()) as u64;
        let staging = self.buffer(bytes, wgpu::BufferUsages::MAP_READ);
        let mut encoder = self.encoder();
        encoder.copy_buffer_to_buffer(buffer, 0, &staging, 0, bytes);
        let submission = self.submit([encoder.finish()]);
        let (sender, mapped) = std::sync::mpsc::channel();
        staging.map_async(wgpu::MapMode::Read, .., move |outcome| {
            drop(sender.send(outcome))
        });
        self.wait(Some(submission))?;
        // Another thread's poll may be the one that runs the callback.
        while mapped.recv_timeout(std::time::Duration::from_millis(1))
            == Err(std::sync::mpsc::RecvTimeoutError::Timeout)
        {
            self.wait(None)?;
        }
        let view = staging.get_mapped_range(..).map_err(|error| {
            self.check()
                .err()
                .unwrap_or(Error::new(ErrorKind::Device, error))
        })?;
        Ok(bytemuck::pod_collect_to_vec(&view[..bytes as usize]))
    }
}

fn lost() -> Error {
    Error::new(ErrorKind::DeviceLost, "the GPU was reset or removed")
}

fn failure(error: &wgpu::Error) -> Error {
    match error {
        wgpu::Error::OutOfMemory { .. } => Error::too_large("the GPU is out of memory"),
        _ => Error::new(
            ErrorKind::Device,
            format!("the GPU refused the work: {error}"),
        ),
    }
}
