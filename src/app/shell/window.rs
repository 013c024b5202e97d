//! The open window: it feeds events to the `App`, and puts its frames on the screen.

use super::frame_log::FrameLog;
use super::painter::{Frame, Painted, Painter, TextureLog, create_surface};
use crate::app::action::Action;
use crate::app::application::App;
use crate::app::context::Mode;
use crate::app::look;
use crate::app::notices::with_advice;
use crate::document::{Command, Start, Store};
use crate::engine::gpu::{Gpu, instance_descriptor};
use crate::engine::{Devices, Setup};
use crate::life::{Error, ErrorKind, Result};
use egui::{ViewportCommand, ViewportId};
use egui_winit::accesskit_winit;
use std::io::Write;
use std::sync::Arc;
use std::time::{Duration, Instant};
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};
use winit::window::{Icon, Window};

const USUAL_SIZE: LogicalSize<f64> = LogicalSize::new(1200.0, 780.0);
const SMALLEST_SIZE: LogicalSize<f64> = LogicalSize::new(640.0, 480.0);
/// For displays that do not hold frames to their refresh rate.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);
const RETRY_DELAY: Duration = Duration::from_millis(20);
/// A surface or a device that fails this many frames in a row is given up.
const MOST_FAILURES: u32 = 50;

/// Gives the first board, and adds why any recent ones could not be opened. It is called once the
/// window's adapter is open, since the usual size of a soup depends on that.
type Starter<'a> = Box<dyn FnOnce(&mut Vec<Error>) -> Result<Start> + 'a>;

pub struct Launch<'a> {
    pub setup: Setup,
    pub store: Store,
    pub shows_lessons: bool,
    pub start: Starter<'a>,
}

pub enum UserEvent {
    RepaintAt(Instant),
    Accessibility(accesskit_winit::Event),
}

impl From<accesskit_winit::Event> for UserEvent {
    fn from(event: accesskit_winit::Event) -> Self {
        Self::Accessibility(event)
    }
}

pub enum AfterEvent {
    StayOpen,
    Close,
}

pub struct AppWindow {
    app: App,
    egui: egui::Context,
    input: egui_winit::State,
    /// None after a failure, until the next frame makes a new one.
    painter: Option<Painter>,
    textures: TextureLog,
    window: Arc<Window>,
    instance: wgpu::Instance,
    devices: Devices,
    next_frame: Option<Instant>,
    last_frame: Instant,
    /// Frames in a row that could not be shown.
    failures: u32,
    title: String,
    log: Option<FrameLog>,
}

impl AppWindow {
    pub fn open(
        launch: Launch<'_>,
        event_loop: &ActiveEventLoop,
        proxy: &EventLoopProxy<UserEvent>,
        program_began: Instant,
    ) -> Result<Self> {
        let window = Arc::new(create_window(event_loop)?);
        let display = Box::new(event_loop.owned_display_handle());
        let instance = wgpu::Instance::new(instance_descriptor().with_display_handle(display));
        let surface = create_surface(&instance, &window)?;
        let devices = launch.setup.devices.clone();
        let gpu = Gpu::open(&instance, devices.wanted(), |adapter| {
            adapter.is_surface_supported(&surface)
        })?;
        devices.provide(Ok(gpu.clone()));

        let egui = waking_context(proxy.clone());
        let mut input = egui_winit::State::new(
            egui.clone(),
            ViewportId::ROOT,
            &window,
            Some(window.scale_factor() as f32),
            window.theme(),
            Some(gpu.device.limits().max_texture_dimension_2d as usize),
        );
        input.init_accesskit(event_loop, &window, proxy.clone());

        let mut failures = Vec::new();
        let start = (launch.start)(&mut failures)?;
        let mut app = App::new(&egui, start, launch.setup, launch.store);
        for error in failures {
            app.notices.tell(&format!(
                "A recent board did not open:  {}.",
                with_advice(&error)
            ));
        }
        if launch.shows_lessons {
            app.mode = Mode::Learn;
        }

        let textures = TextureLog::default();
        let painter = Painter::new(gpu, surface, &textures)?;
        window.set_visible(true);
        Ok(Self {
            app,
            egui,
            input,
            painter: Some(painter),
            textures,
            window,
            instance,
            devices,
            next_frame: Some(program_began),
            last_frame: program_began,
            failures: 0,
            title: String::new(),
            log: FrameLog::from_environment(program_began),
        })
    }

    /// Makes the last autosave while the device is still there. No frame will show what went wrong
    /// with it, so that goes to the terminal.
    pub fn close(mut self) {
        for notice in self.app.close() {
            writeln!(std::io::stderr(), "lifeboard: {notice}").ok();
        }
    }

    fn request_frame(&mut self, due: Instant) {
        self.next_frame = Some(self.next_frame.map_or(due, |earlier| earlier.min(due)));
    }

    /// Gives when to call again, if a frame is still waiting.
    pub fn redraw_if_due(&mut self, now: Instant) -> Option<Instant> {
        let due = self.next_frame?.max(self.last_frame + SHORTEST_FRAME);
        if due > now {
            return Some(due);
        }
        self.next_frame = None;
        self.window.request_redraw();
        None
    }

    pub fn take_user_event(&mut self, event: UserEvent) {
        use accesskit_winit::WindowEvent::{
            AccessibilityDeactivated, ActionRequested, InitialTreeRequested,
        };
        match event {
            UserEvent::RepaintAt(due) => self.request_frame(due),
            UserEvent::Accessibility(event) => {
                match event.window_event {
                    InitialTreeRequested => self.egui.enable_accesskit(),
                    ActionRequested(request) => self.input.on_accesskit_action_request(request),
                    AccessibilityDeactivated => self.egui.disable_accesskit(),
                }
                self.request_frame(Instant::now());
            }
        }
    }

    pub fn take_event(
        &mut self,
        event: &WindowEvent,
        event_loop: &ActiveEventLoop,
    ) -> Result<AfterEvent> {
        match event {
            WindowEvent::RedrawRequested => return self.draw(event_loop),
            // The app closes the window itself, once the file is written.
            WindowEvent::CloseRequested if self.app.owes_output() => {
                self.app.act(Action::Quit);
                self.request_frame(Instant::now());
            }
            WindowEvent::CloseRequested | WindowEvent::Destroyed => return Ok(AfterEvent::Close),
            event => {
                let response = self.input.on_window_event(&self.window, event);
                if response.repaint {
                    self.request_frame(Instant::now());
                }
            }
        }
        Ok(AfterEvent::StayOpen)
    }

    fn draw(&mut self, event_loop: &ActiveEventLoop) -> Result<AfterEvent> {
        if let Some(error) = self.app.session.failure() {
            return Err(error);
        }
        self.next_frame = None;
        self.last_frame = Instant::now();
        let mut painter = self.take_painter()?;

        let input = self.input.take_egui_input(&self.window);
        let output = self.egui.run_ui(input, |ui| self.app.show(ui));
        self.input.handle_platform_output_with_event_loop(
            &self.window,
            event_loop,
            output.platform_output,
        );
        let frame = Frame {
            scenes: self.app.viewport.scenes(),
            panels: &self.egui.tessellate(output.shapes, output.pixels_per_point),
            pixels_per_point: output.pixels_per_point,
            background: self.egui.global_style().visuals.panel_fill,
        };
        let painted = painter.paint(
            &self.window,
            &frame,
            output.textures_delta,
            &mut self.textures,
        );
        self.after_painting(painter, painted)?;
        if let Some(log) = &mut self.log {
            log.write(&self.app, self.last_frame);
        }
        self.update_title();

        let mut after = AfterEvent::StayOpen;
        for command in output
            .viewport_output
            .into_values()
            .flat_map(|viewport| viewport.commands)
        {
            match command {
                ViewportCommand::RequestPaste => self.paste(),
                ViewportCommand::Close => after = AfterEvent::Close,
                _ => {}
            }
        }
        Ok(after)
    }

    /// After a loss, the device that the document has opened again is the one to draw with.
    fn take_painter(&mut self) -> Result<Painter> {
        let gpu = self.devices.gpu()?;
        // An old painter is dropped here, since a window can have only one surface.
        match self
            .painter
            .take()
            .filter(|painter| painter.gpu.device == gpu.device)
        {
            Some(painter) => Ok(painter),
            None => Painter::new(
                gpu,
                create_surface(&self.instance, &self.window)?,
                &self.textures,
            ),
        }
    }

    /// Keeps the painter for the next frame, unless it has failed.
    fn after_painting(&mut self, painter: Painter, painted: Result<Painted>) -> Result<()> {
        let failure = match painted {
            Ok(Painted::Shown | Painted::Hidden) if !painter.gpu.is_lost() => {
                self.failures = 0;
                self.painter = Some(painter);
                return Ok(());
            }
            Ok(Painted::TryAgain) => {
                self.request_frame(Instant::now() + RETRY_DELAY);
                self.painter = Some(painter);
                return Ok(());
            }
            Ok(_) => Error::new(ErrorKind::Device, "the window can no longer be drawn"),
            Err(error) => error,
        };
        log::warn!("a frame failed: {failure}");
        if self.failures >= MOST_FAILURES {
            return Err(failure);
        }
        self.failures += 1;
        self.request_frame(Instant::now() + RETRY_DELAY);
        // A paused board has not noticed yet.
        self.app.act(Action::Send(Command::CheckDevice));
        Ok(())
    }

    fn update_title(&mut self) {
        let title = match &self.app.status.notes.name {
            Some(name) => format!("{name} - lifeboard"),
            None => "lifeboard".to_owned(),
        };
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
    }

    fn paste(&mut self) {
        let text = self.input.clipboard_text().unwrap_or_default();
        self.input
            .egui_input_mut()
            .events
            .push(egui::Event::Paste(text));
        self.request_frame(Instant::now());
    }
}

/// It stays hidden until there is something to draw in it.
fn create_window(event_loop: &ActiveEventLoop) -> Result<Window> {
    let mut size = USUAL_SIZE;
    if let Some(monitor) = event_loop.primary_monitor() {
        let screen: LogicalSize<f64> = monitor.size().to_logical(monitor.scale_factor());
        size.width = size.width.min(screen.width);
        size.height = size.height.min(screen.height);
    }
    let attributes = Window::default_attributes()
        .with_title("lifeboard")
        .with_visible(false)
        .with_window_icon(Icon::from_rgba(look::icon(64), 64, 64).ok())
        .with_inner_size(size)
        .with_min_inner_size(SMALLEST_SIZE);
    // The name that ties the window to its desktop entry, on X11 and Wayland alike.
    #[cfg(target_os = "linux")]
    let attributes = winit::platform::x11::WindowAttributesExtX11::with_name(
        attributes,
        "lifeboard",
        "lifeboard",
    );
    event_loop
        .create_window(attributes)
        .map_err(|error| Error::new(ErrorKind::Io, format!("the window would not open: {error}")))
}

/// A context whose requests for a frame, from any thread, wake the event loop.
fn waking_context(proxy: EventLoopProxy<UserEvent>) -> egui::Context {
    let egui = egui::Context::default();
    egui.set_request_repaint_callback(move |request| {
        // "Never" is a delay too long to add, and a closed loop needs no waking.
        if let Some(due) = Instant::now().checked_add(request.delay) {
            proxy.send_event(UserEvent::RepaintAt(due)).ok();
        }
    });
    egui
}
