//! The winit event loop. It draws only when something asks it to.

use super::painter::{Frame, Painted, Painter, TextureLog, create_surface};
use crate::app::{App, Mode, look};
use crate::document::{Start, Store};
use crate::engine::Setup;
use crate::engine::gpu::{Gpu, instance_descriptor};
use crate::life::{Error, ErrorKind, Result};
use egui::{ViewportCommand, ViewportId};
use egui_winit::accesskit_winit;
use std::io::Write;
use std::sync::Arc;
use std::time::{Duration, Instant};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::{Icon, Window, WindowId};

/// A surface or a device that fails this many frames in a row is given up.
const MOST_FAILURES: u32 = 50;

/// Called once the window's adapter is open. It may add notices.
type Starter<'a> = Box<dyn FnOnce(&mut Vec<String>) -> Result<Start> + 'a>;

pub struct Launch<'a> {
    pub setup: Setup,
    pub store: Store,
    pub shows_lessons: bool,
    pub start: Starter<'a>,
}

enum Wake {
    Repaint(Instant),
    Accessibility(accesskit_winit::Event),
}

impl From<accesskit_winit::Event> for Wake {
    fn from(event: accesskit_winit::Event) -> Self {
        Self::Accessibility(event)
    }
}

/// Runs the window until it is closed. Gives the reason if there can be no window here.
pub fn open(launch: Launch<'_>) -> Result<Option<String>> {
    let event_loop = match quietly(|| EventLoop::with_user_event().build()) {
        Some(Ok(event_loop)) => event_loop,
        Some(Err(_)) => return Ok(Some("there is no display to open a window on".to_owned())),
        None => {
            return Ok(Some(
                "the window needs a library that is missing (on Debian or Ubuntu: libxkbcommon-x11-0)".to_owned(),
            ));
        }
    };
    let mut shell = Shell {
        launch: Some(launch),
        proxy: event_loop.create_proxy(),
        running: None,
        ending: Ok(None),
        began: Instant::now(),
    };
    let ended = event_loop
        .run_app(&mut shell)
        .map_err(|error| Error::new(ErrorKind::Io, format!("the display went away: {error}")));
    shell.ending.and_then(|ending| ended.map(|()| ending))
}

/// winit panics when a library that it loads is missing.
fn quietly<T>(attempt: impl FnOnce() -> T) -> Option<T> {
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(attempt));
    std::panic::set_hook(hook);
    outcome.ok()
}

struct Shell<'a> {
    launch: Option<Launch<'a>>,
    proxy: EventLoopProxy<Wake>,
    running: Option<Running>,
    ending: Result<Option<String>>,
    began: Instant,
}

struct Running {
    // Dropped first, so that the last autosave is made while the device is still there.
    app: App,
    painter: Option<Painter>,
    input: egui_winit::State,
    window: Arc<Window>,
    instance: wgpu::Instance,
    textures: TextureLog,
    next_frame: Option<Instant>,
    last_frame: Instant,
    failures: u32,
    title: String,
    /// With `LIFEBOARD_FRAME_LOG`, a line of JSON for each frame.
    log: Option<std::fs::File>,
}

impl Shell<'_> {
    /// The inner error says why there can be no window.
    fn start(
        &self,
        launch: Launch<'_>,
        event_loop: &ActiveEventLoop,
    ) -> Result<Result<Running, String>> {
        let screen = event_loop
            .primary_monitor()
            .map(|monitor| monitor.size().to_logical::<f64>(monitor.scale_factor()));
        let (width, height) = screen.map_or((1200.0, 780.0), |screen| {
            (screen.width.min(1200.0), screen.height.min(780.0))
        });
        let attributes = Window::default_attributes()
            .with_title("lifeboard")
            .with_visible(false)
            .with_window_icon(Icon::from_rgba(look::icon(64), 64, 64).ok())
            .with_inner_size(winit::dpi::LogicalSize::new(width, height))
            .with_min_inner_size(winit::dpi::LogicalSize::new(640, 480));
        // The name that ties the window to its desktop entry, on X11 and Wayland alike.
        #[cfg(target_os = "linux")]
        let attributes = winit::platform::x11::WindowAttributesExtX11::with_name(
            attributes,
            "lifeboard",
            "lifeboard",
        );
        let window = Arc::new(event_loop.create_window(attributes).map_err(|error| {
            Error::new(ErrorKind::Io, format!("the window would not open: {error}"))
        })?);
        let instance = wgpu::Instance::new(
            instance_descriptor().with_display_handle(Box::new(event_loop.owned_display_handle())),
        );
        let devices = launch.setup.devices.clone();
        let opened = create_surface(&instance, &window).and_then(|surface| {
            Ok((
                Gpu::open(&instance, devices.wanted(), |adapter| {
                    adapter.is_surface_supported(&surface)
                })?,
                surface,
            ))
        });
        let (gpu, surface) = match opened {
            Err(error) if error.kind() == ErrorKind::Device => {
                return Ok(Err("the window needs a graphics driver".to_owned()));
            }
            opened => opened?,
        };
        devices.provide(Ok(gpu.clone()));

        let (context, proxy, mut notices) =
            (egui::Context::default(), self.proxy.clone(), Vec::new());
        context.set_request_repaint_callback(move |request| {
            Instant::now()
                .checked_add(request.delay)
                .and_then(|due| proxy.send_event(Wake::Repaint(due)).ok());
        });
        let mut app = App::new(
            &context,
            (launch.start)(&mut notices)?,
            launch.setup,
            launch.store,
        );
        notices.into_iter().for_each(|notice| app.tell(notice));
        app.mode = if launch.shows_lessons {
            Mode::Learn
        } else {
            Mode::Board
        };
        let largest_texture = gpu.device.limits().max_texture_dimension_2d as usize;
        let mut input = egui_winit::State::new(
            context,
            ViewportId::ROOT,
            &window,
            Some(window.scale_factor() as f32),
            window.theme(),
            Some(largest_texture),
        );
        input.init_accesskit(event_loop, &window, self.proxy.clone());
        let textures = TextureLog::default();
        let painter = Some(Painter::new(gpu, surface, &textures)?);
        window.set_visible(true);
        let log = std::env::var_os("LIFEBOARD_FRAME_LOG")
            .and_then(|path| std::fs::File::create(path).ok());
        Ok(Ok(Running {
            app,
            painter,
            input,
            window,
            instance,
            textures,
            next_frame: Some(self.began),
            last_frame: self.began,
            failures: 0,
            title: String::new(),
            log,
        }))
    }
}

impl Running {
    fn request_frame(&mut self, due: Instant) {
        self.next_frame = Some(self.next_frame.map_or(due, |earlier| earlier.min(due)));
    }

    /// Says whether the window is to stay open.
    fn draw(&mut self, event_loop: &ActiveEventLoop, began: Instant) -> Result<bool> {
        if let Some(error) = self.app.session.failure() {
            return Err(error);
        }
        (self.next_frame, self.last_frame) = (None, Instant::now());
        // After a loss, the device that the document has opened again is the one to draw with.
        let gpu = self.app.devices.gpu()?;
        self.painter
            .take_if(|painter| painter.gpu.device != gpu.device);
        let painter = match &mut self.painter {
            Some(painter) => painter,
            none => none.insert(Painter::new(
                gpu,
                create_surface(&self.instance, &self.window)?,
                &self.textures,
            )?),
        };

        let context = self.app.context.clone();
        let output = context.run_ui(self.input.take_egui_input(&self.window), |ui| {
            self.app.show(ui)
        });
        self.input.handle_platform_output_with_event_loop(
            &self.window,
            event_loop,
            output.platform_output,
        );
        let panels = context.tessellate(output.shapes, output.pixels_per_point);
        let frame = Frame {
            scenes: &self.app.scenes,
            panels: &panels,
            pixels_per_point: output.pixels_per_point,
            background: context.global_style().visuals.panel_fill,
        };
        match painter.paint(
            &self.window,
            &frame,
            output.textures_delta,
            &mut self.textures,
        ) {
            Ok(Painted::Shown | Painted::Hidden) if !painter.gpu.is_lost() => self.failures = 0,
            Ok(Painted::TryAgain) => self.request_frame(Instant::now() + Duration::from_millis(10)),
            failed if self.failures >= MOST_FAILURES => {
                return failed.and(Err(Error::new(
                    ErrorKind::Device,
                    "the window can no longer be drawn",
                )));
            }
            _ => {
                (self.painter, self.failures) = (None, self.failures + 1);
                self.request_frame(Instant::now() + Duration::from_millis(20));
                // A paused board has not noticed yet.
                self.app
                    .session
                    .work("", |desk, _| desk.document.board().check_device());
            }
        }
        self.log_frame(began);

        let title = self
            .app
            .status
            .notes
            .name
            .as_ref()
            .map_or("lifeboard".to_owned(), |name| format!("{name} - lifeboard"));
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        let commands = output
            .viewport_output
            .into_values()
            .flat_map(|viewport| viewport.commands)
            .collect::<Vec<_>>();
        if commands.contains(&ViewportCommand::RequestPaste) {
            let text = self.input.clipboard_text().unwrap_or_default();
            self.input
                .egui_input_mut()
                .events
                .push(egui::Event::Paste(text));
            self.request_frame(Instant::now());
        }
        Ok(!commands.contains(&ViewportCommand::Close))
    }

    fn log_frame(&mut self, began: Instant) {
        let (Some(log), app) = (&mut self.log, &self.app) else {
            return;
        };
        let line = serde_json::json!({
            "at": began.elapsed().as_secs_f64(), "seconds": self.last_frame.elapsed().as_secs_f64(),
            "ready": app.status.is_ready, "playing": app.status.playing, "generation": app.status.generation,
            "population": app.status.population.map(|population| population as f64), "engine": app.status.engine,
            "zoom": app.camera.zoom(), "centre": app.camera.centre(), "pointer": app.view.inputs[0].hovered,
        });
        log.write_all(format!("{line}\n").as_bytes()).ok();
    }
}

impl ApplicationHandler<Wake> for Shell<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some(launch) = self.launch.take() else {
            return;
        };
        match self.start(launch, event_loop) {
            Ok(Ok(running)) => self.running = Some(running),
            failed => {
                self.ending = failed.map(Result::err);
                event_loop.exit();
            }
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, wake: Wake) {
        let Some(running) = &mut self.running else {
            return;
        };
        let event = match wake {
            Wake::Repaint(due) => return running.request_frame(due),
            Wake::Accessibility(event) => event.window_event,
        };
        match event {
            accesskit_winit::WindowEvent::InitialTreeRequested => {
                running.app.context.enable_accesskit()
            }
            accesskit_winit::WindowEvent::ActionRequested(request) => {
                running.input.on_accesskit_action_request(request)
            }
            accesskit_winit::WindowEvent::AccessibilityDeactivated => {
                running.app.context.disable_accesskit()
            }
        }
        running.request_frame(Instant::now());
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(running) = &mut self.running else {
            return;
        };
        let stays_open = match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => Ok(false),
            WindowEvent::RedrawRequested => running.draw(event_loop, self.began),
            event => {
                if running
                    .input
                    .on_window_event(&running.window, &event)
                    .repaint
                {
                    running.request_frame(Instant::now());
                }
                Ok(true)
            }
        };
        if stays_open != Ok(true) {
            (self.running, self.ending) = (None, stays_open.map(|_| None));
            event_loop.exit();
        }
    }

    /// On macOS the application menu's Quit ends the process from here, and `run_app` never returns.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.running = None;
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        /// For displays that do not hold frames to their refresh rate.
        const SHORTEST_FRAME: Duration = Duration::from_millis(4);
        let Some(running) = &mut self.running else {
            return;
        };
        let due = running
            .next_frame
            .map(|due| due.max(running.last_frame + SHORTEST_FRAME));
        if due.is_some_and(|due| due <= Instant::now()) {
            running.next_frame = None;
            running.window.request_redraw();
        }
        event_loop.set_control_flow(
            running
                .next_frame
                .and(due)
                .map_or(ControlFlow::Wait, ControlFlow::WaitUntil),
        );
    }
}
