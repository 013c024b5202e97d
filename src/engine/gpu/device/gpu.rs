//! An open device: making resources on it, and submitting work to it.
//!
//! Every method here runs in error scopes of its own, so an error goes to the caller that caused
//! it. Whoever uses `device` or `queue` directly does so inside `Gpu::guarded`.

use super::adapters::adapter_name;
use super::encoder::{Commands, DispatchUniforms, GpuEncoder, ReceiptCounter};
use super::errors::{self, ErrorScopes, LossFlag};
use super::pipelines::{BindingKind, ComputeShader, PipelineCache, Retention, bind_group_layout};
use super::profile::{AdapterClass, Profile};
use crate::host::{Duration, Instant, Pending, System, block_on, can_wait, nap};
use crate::life::{Cause, Error, ErrorKind, Result};
use parking_lot::{Mutex, MutexGuard};
use std::sync::Arc;
use wgpu::{BufferUsages, SubmissionIndex};

/// A buffer is a whole number of `vec4`s, and never empty.
const BUFFER_ALIGNMENT: u64 = 16;
/// The allocation of a smaller buffer is not worth a wait for the browser.
const LARGE_BUFFER_BYTES: u64 = 1 << 20;
pub(super) const POLL_INTERVAL: Duration = Duration::from_micros(150);
/// A refresh of a display at 50 Hz. A present that takes longer is not waiting for that.
const LONGEST_PRESENT: Duration = Duration::from_millis(20);

/// An open device. Clones share it.
#[derive(Clone)]
pub struct Gpu {
    pub instance: wgpu::Instance,
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub info: Arc<wgpu::AdapterInfo>,
    pub profile: Profile,
    loss: LossFlag,
    /// None on a device that can only draw.
    pub(super) receipt_counter: Option<ReceiptCounter>,
    /// The count that `receipt_counter` should reach. It is locked during every submission; see
    /// `while_idle`.
    receipts_submitted: Arc<Mutex<u32>>,
    /// Of the last frame, if there has been one.
    present_time: Arc<Mutex<Option<Duration>>>,
    pub dispatch_uniforms: DispatchUniforms,
    pub pipelines: Arc<PipelineCache>,
}

/// Commands that the device has accepted.
#[derive(Clone)]
pub struct Submission {
    index: SubmissionIndex,
    running: Pending,
    /// How long the driver took to accept them.
    pub(super) time_in_driver: Duration,
    /// The receipts of this submission and of all before it.
    pub(super) receipts: u32,
}

impl Gpu {
    pub fn open(instance: &wgpu::Instance, adapter: wgpu::Adapter) -> Result<Self> {
        block_on(Self::request(instance, adapter))
    }

    /// As `open`, for a page, which cannot block.
    pub async fn request(instance: &wgpu::Instance, adapter: wgpu::Adapter) -> Result<Self> {
        Self::request_with(instance, adapter, wgpu::Features::empty()).await
    }

    /// With features that only a benchmark needs.
    pub async fn request_with(
        instance: &wgpu::Instance,
        adapter: wgpu::Adapter,
        extra_features: wgpu::Features,
    ) -> Result<Self> {
        let info = adapter.get_info();
        let name = adapter_name(&info);
        let request = adapter.request_device(&wgpu::DeviceDescriptor {
            label: Some("lifeboard"),
            required_features: (adapter.features() & wgpu::Features::SUBGROUP) | extra_features,
            required_limits: adapter.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        });
        let (device, queue) = request.await.map_err(|error| {
            Error::new(
                ErrorKind::Device,
                format!("{name} would not open ({error})"),
            )
        })?;
        let loss = errors::watch(&device);

        let scopes = ErrorScopes::push(&device);
        let profile = Profile::of(&info, device.features());
        let receipt_counter = profile.can_compute.then(|| ReceiptCounter::new(&device));
        let dispatch_uniforms = DispatchUniforms::new(&device);
        if let Some(error) = scopes.pop().await {
            log::warn!("{error}");
            let message = format!("{name} cannot compile a shader");
            return Err(Error::new(ErrorKind::Device, message));
        }
        log::info!("opened {name}, driver {} {}", info.driver, info.driver_info);
        Ok(Self {
            instance: instance.clone(),
            loss,
            profile,
            adapter,
            device,
            queue,
            info: Arc::new(info),
            receipt_counter,
            receipts_submitted: Arc::default(),
            present_time: Arc::default(),
            dispatch_uniforms,
            pipelines: Arc::new(PipelineCache::new()),
        })
    }

    pub fn name(&self) -> String {
        adapter_name(&self.info)
    }

    /// wgpu compares devices by their ids, which each instance gives out afresh.
    pub fn is_same_device(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.info, &other.info)
    }

    pub fn is_software(&self) -> bool {
        self.profile.class == AdapterClass::Software
    }

    pub fn is_lost(&self) -> bool {
        self.loss.is_set()
    }

    /// Marks the device as lost, for all who share it.
    pub fn abandon(&self) {
        self.loss.set();
    }

    /// Runs work that panics if it meets a lost device, and gives the loss instead.
    pub fn catching_loss<T>(&self, work: impl FnOnce() -> T) -> Result<T> {
        errors::catch_panic(&self.loss, work).ok_or_else(|| Cause::DeviceLost.into())
    }

    /// Fails if the device has been lost, and for no other reason.
    pub fn check(&self) -> Result<()> {
        if self.is_lost() {
            return Err(Cause::DeviceLost.into());
        }
        Ok(())
    }

    /// Runs `work`, and gives the errors that it causes to this caller alone.
    ///
    /// A browser tells of them only later, and waiting would take longer than the work. So there
    /// they are logged, and commands that were refused show as missing receipts.
    pub fn guarded<T>(&self, work: impl FnOnce() -> T) -> Result<T> {
        self.run(System::CURRENT != System::Browser, work)
    }

    /// As `guarded`, for what may well fail: a compile or a large allocation. A browser's verdict
    /// is waited for too, so no lock may be held.
    fn awaited<T>(&self, work: impl FnOnce() -> T) -> Result<T> {
        self.run(can_wait(), work)
    }

    fn run<T>(&self, catches_errors: bool, work: impl FnOnce() -> T) -> Result<T> {
        let scopes = catches_errors.then(|| ErrorScopes::push(&self.device));
        let value = self.catching_loss(work);
        if let Some(error) = scopes.and_then(|scopes| block_on(scopes.pop())) {
            return Err(self.loss_or(errors::refusal(error)));
        }
        self.check()?;
        value
    }

    /// A loss shows first as some other error, and is announced only by the next poll.
    pub(super) fn loss_or(&self, error: Error) -> Error {
        self.poll(None);
        if let Err(loss) = self.check() {
            return loss;
        }
        log::warn!("{error}");
        error
    }

    /// Records commands. They are checked here, so that work with an error is never submitted.
    pub fn encode(
        &self,
        label: &str,
        record: impl FnOnce(&mut GpuEncoder<'_>) -> Result<()>,
    ) -> Result<Commands> {
        self.guarded(|| {
            let mut encoder = GpuEncoder::new(&self.device, self.receipt_counter.as_ref(), label);
            record(&mut encoder)?;
            Ok(encoder.finish())
        })?
    }

    /// After any error but a loss, none of the commands has run or will run.
    pub fn submit(&self, commands: Commands) -> Result<Submission> {
        self.submit_locked(commands, &mut self.receipts_submitted.lock())
    }

    /// Presenting makes a submission with no receipt, which takes along any pending write. So no
    /// other thread may write in between.
    pub fn submit_and_present(
        &self,
        commands: Commands,
        frame: wgpu::SurfaceTexture,
    ) -> Result<()> {
        let mut receipts = self.receipts_submitted.lock();
        self.submit_locked(commands, &mut receipts)?;
        let start = Instant::now();
        let presented = self.guarded(|| self.queue.present(frame));
        *self.present_time.lock() = Some(start.elapsed().min(LONGEST_PRESENT));
        // A thread that has waited to submit goes before the next frame.
        MutexGuard::unlock_fair(receipts);
        presented
    }

    /// How long the last present kept all other threads from submitting, as it does where the
    /// driver waits for the display. A software driver presents only once its queue is empty, so
    /// there no amount of queued work would bridge that time, and it counts as none.
    pub fn present_time(&self) -> Duration {
        if self.is_software() {
            return Duration::ZERO;
        }
        self.present_time.lock().unwrap_or_default()
    }

    /// All submissions share one buffer of uniforms. The queue makes a write after the submissions
    /// before it, and the lock keeps any other from coming between the write and its commands.
    fn submit_locked(&self, commands: Commands, receipts: &mut u32) -> Result<Submission> {
        if !commands.uniforms.is_empty() {
            let buffer = &self.dispatch_uniforms.buffer;
            self.guarded(|| self.queue.write_buffer(buffer, 0, &commands.uniforms))?;
        }
        let (running, on_done) = Pending::new();
        commands.buffer.on_submitted_work_done(on_done);
        let start = Instant::now();
        let index = self.guarded(|| self.queue.submit([commands.buffer]))?;
        *receipts = receipts.wrapping_add(commands.receipts);
        Ok(Submission {
            index,
            running,
            time_in_driver: start.elapsed(),
            receipts: *receipts,
        })
    }

    pub fn encode_and_submit(
        &self,
        label: &str,
        record: impl FnOnce(&mut GpuEncoder<'_>) -> Result<()>,
    ) -> Result<Submission> {
        self.submit(self.encode(label, record)?)
    }

    /// Holds back other threads' submissions and writes. wgpu refuses to configure a surface during
    /// one.
    pub fn while_idle<T>(&self, work: impl FnOnce() -> T) -> T {
        let _held = self.receipts_submitted.lock();
        work()
    }

    /// Waits for a submission. It fails only if the device is lost.
    pub fn wait(&self, submission: &Submission) -> Result<()> {
        // wgpu cannot present a frame while any thread is inside a wait. Nor will a wait with a
        // timeout do: in wgpu 30 that panics if another thread polls just as it runs out.
        // A browser has no wait at all.
        let must_poll = self.present_time.lock().is_some() || System::CURRENT == System::Browser;
        while must_poll && !self.has_finished(submission) {
            nap(POLL_INTERVAL);
        }
        self.poll(Some(submission.index.clone()));
        self.check()
    }

    /// Whether `wait` would return at once.
    pub fn has_finished(&self, submission: &Submission) -> bool {
        let polled = self.catching_loss(|| self.device.poll(wgpu::PollType::Poll));
        let has_failed = !matches!(polled, Ok(Ok(_))) || self.is_lost();
        has_failed || submission.running.is_over()
    }

    /// With no index, it waits for all submissions.
    fn poll(&self, submission_index: Option<SubmissionIndex>) {
        let is_for_one_submission = submission_index.is_some();
        let wait = wgpu::PollType::Wait {
            submission_index,
            timeout: None,
        };
        match self.catching_loss(|| self.device.poll(wait)) {
            Ok(Ok(_)) => {}
            // A lost device drops submissions silently. Waiting for all of them announces the loss.
            Ok(Err(_)) if is_for_one_submission => self.poll(None),
            Ok(Err(error)) => log::warn!("waiting for the GPU failed: {error}"),
            Err(_) => log::warn!("the GPU device was lost during a wait"),
        }
    }

    /// Compiles a shader whose source is fixed, once for each device.
    pub fn compute_pipeline(&self, shader: &ComputeShader<'_>) -> Result<wgpu::ComputePipeline> {
        self.cached_pipeline(shader, Retention::Forever)
    }

    /// Compiles a shader, unless the device has kept it.
    pub fn cached_pipeline(
        &self,
        shader: &ComputeShader<'_>,
        retention: Retention,
    ) -> Result<wgpu::ComputePipeline> {
        if let Some(pipeline) = self.pipelines.get(shader) {
            return Ok(pipeline);
        }
        let pipeline = self.compile(shader)?;
        self.pipelines.insert(shader, pipeline.clone(), retention);
        Ok(pipeline)
    }

    /// Compiles a shader, and does not keep it.
    pub fn compile(&self, shader: &ComputeShader<'_>) -> Result<wgpu::ComputePipeline> {
        let start = Instant::now();
        let pipeline = self.awaited(|| shader.compile(&self.device))?;
        log::debug!("compiled '{}' in {:.1?}", shader.label, start.elapsed());
        Ok(pipeline)
    }

    /// `bindings` pairs each `@binding` number with its kind.
    pub fn bind_group_layout(
        &self,
        label: &str,
        visibility: wgpu::ShaderStages,
        bindings: &[(u32, BindingKind)],
    ) -> Result<wgpu::BindGroupLayout> {
        self.guarded(|| bind_group_layout(&self.device, label, visibility, bindings))
    }

    /// `resources` pairs each `@binding` number with what it is bound to.
    pub fn bind_group<'a>(
        &self,
        label: &str,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = (u32, wgpu::BindingResource<'a>)>,
    ) -> Result<wgpu::BindGroup> {
        let entries: Vec<_> = resources
            .into_iter()
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        let descriptor = wgpu::BindGroupDescriptor {
            label: Some(label),
            layout,
            entries: &entries,
        };
        self.guarded(|| self.device.create_bind_group(&descriptor))
    }

    /// A texture of zeros that can be copied from.
    pub fn texture(
        &self,
        label: &str,
        size: wgpu::Extent3d,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> Result<wgpu::TextureView> {
        let texture = wgpu::TextureDescriptor {
            label: Some(label),
            size,
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        };
        let view = wgpu::TextureViewDescriptor {
            label: Some(label),
            ..Default::default()
        };
        self.awaited(|| self.device.create_texture(&texture).create_view(&view))
    }

    /// A buffer of zeros that can be written to.
    pub fn buffer(&self, label: &str, bytes: u64, usage: BufferUsages) -> Result<wgpu::Buffer> {
        let descriptor = wgpu::BufferDescriptor {
            label: Some(label),
            size: bytes.max(1).next_multiple_of(BUFFER_ALIGNMENT),
            usage: usage | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        };
        let create = || self.device.create_buffer(&descriptor);
        if bytes < LARGE_BUFFER_BYTES {
            self.guarded(create)
        } else {
            self.awaited(create)
        }
    }

    pub fn storage_buffer(&self, label: &str, bytes: u64) -> Result<wgpu::Buffer> {
        self.buffer(label, bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC)
    }

    pub fn uniform_buffer(&self, label: &str, contents: &[u8]) -> Result<wgpu::Buffer> {
        let buffer = self.buffer(label, contents.len() as u64, BufferUsages::UNIFORM)?;
        self.write_buffer(&buffer, 0, contents)?;
        Ok(buffer)
    }

    /// The write takes effect just before the next submission.
    pub fn write_buffer(&self, buffer: &wgpu::Buffer, offset: u64, bytes: &[u8]) -> Result<()> {
        self.guarded(|| self.while_idle(|| self.queue.write_buffer(buffer, offset, bytes)))
    }
}

/// Call it as the last user of a large resource lets go. A browser would keep the memory until its
/// next garbage collection.
pub fn free_promptly(destroy: impl FnOnce()) {
    if System::CURRENT == System::Browser {
        destroy();
    }
}
