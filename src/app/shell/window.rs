//! The open window: it feeds events to the `App`, and puts its frames on the screen.

use super::new_window::create_window;
use super::painter::FrameContents;
use super::screen::Screen;
use super::trackpad::Trackpad;
use crate::app::action::Action;
use crate::app::application::App;
use crate::app::context::WindowMode;
use crate::app::notices::with_advice;
use crate::app::settings::SettingsFile;
use crate::document::{KeptTabs, Start, Store, TabId};
use crate::engine::Setup;
use crate::engine::gpu::instance_descriptor;
use crate::host::{Duration, Instant, System};
use crate::life::{Error, Result, printable};
use egui::{OutputCommand, PlatformOutput, ViewportCommand, ViewportId};
use egui_winit::accesskit_winit;
use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use winit::dpi::PhysicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};
use winit::window::Window;

/// Limits the frame rate on a display that does not tell its own.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);
/// Every adapter that might take over from the first has textures this large.
const LONGEST_PANEL_TEXTURE: usize = 4096;

/// Gives the first board, from the tab that was last on show if there is one, and adds why any recent ones could not be opened. It is called once the
/// window's adapter is open, since the usual size of a soup depends on that.
type Starter<'a> = Box<dyn FnOnce(Option<TabId>, &mut Vec<Error>) -> Result<Start> + 'a>;

/// Tells the window to save and close. Any thread may call it.
type Closer = Box<dyn Fn() + Send + Sync>;

pub struct Launch<'a> {
    pub setup: Setup,
    pub store: Store,
    pub shows_lessons: bool,
    /// A folder to add to the Library.
    pub folder: Option<PathBuf>,
    pub start: Starter<'a>,
    /// Called once the window is up.
    pub on_open: Box<dyn FnOnce(Closer) + 'a>,
}

pub enum UserEvent {
    RepaintAt(Instant),
    /// A pinch on a trackpad, with the factor by which the fingers have spread.
    Pinch(f32),
    Close,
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
    clipboard: SavedClipboard,
    trackpad: Trackpad,
    screen: Screen,
    window: Arc<Window>,
    next_frame: Option<Instant>,
    last_frame: Instant,
    /// No frame begins before this, so that none has to wait for the display. A present that waits
    /// keeps the stepping thread from submitting.
    earliest_frame: Instant,
    refresh_interval: Duration,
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
        let settings_file = SettingsFile::open(launch.store.clone());
        let window = Arc::new(create_window(event_loop, &settings_file.settings())?);
        let devices = launch.setup.devices.clone();
        let display = event_loop.owned_display_handle();
        devices.set_display(move || {
            let display = Box::new(display.clone());
            wgpu::Instance::new(instance_descriptor().with_display_handle(display))
        });
        let screen = Screen::open(window.clone(), devices)?;

        let egui = waking_context(proxy.clone());
        let mut input = egui_winit::State::new(
            egui.clone(),
            ViewportId::ROOT,
            &window,
            Some(window.scale_factor() as f32),
            window.theme(),
            Some(LONGEST_PANEL_TEXTURE),
        );
        input.init_accesskit(event_loop, &window, proxy.clone());

        let mut failures = Vec::new();
        let kept = KeptTabs::take_over(&launch.store, &mut failures);
        let start = (launch.start)(kept.shown, &mut failures)?;
        let mut app = App::new(&egui, start, kept, launch.setup, settings_file);
        for error in failures {
            app.notices.tell(&format!(
                "A recent board did not open: {}.",
                with_advice(&error)
            ));
        }
        if let Some(folder) = launch.folder {
            app.act(Action::OpenFile(folder));
        }
        if launch.shows_lessons {
            app.mode = WindowMode::Learn;
        }

        let pinches = proxy.clone();
        let on_pinch = move |factor| send(&pinches, UserEvent::Pinch(factor));
        let trackpad = Trackpad::listen(&window, event_loop.owned_display_handle(), on_pinch);
        app.platform = trackpad.platform;
        app.dialogs.set_parent(window.clone());

        let closing = proxy.clone();
        (launch.on_open)(Box::new(move || send(&closing, UserEvent::Close)));
        window.set_visible(true);
        let refresh_interval = refresh_interval_of(&window);
        Ok(Self {
            app,
            egui,
            input,
            clipboard: SavedClipboard::new(launch.store),
            trackpad,
            screen,
            window,
            next_frame: Some(program_began),
            last_frame: program_began,
            earliest_frame: program_began,
            refresh_interval,
            title: String::new(),
            log: FrameLog::from_environment(program_began),
        })
    }

    /// Makes the last autosave while the device is still there. No frame will show what went wrong
    /// with it, so that goes to the terminal.
    pub fn close(mut self) {
        if System::CURRENT == System::Linux {
            self.clipboard.keep(&mut self.input);
        }
        for notice in self.app.close() {
            writeln!(std::io::stderr(), "lifeboard: {notice}").ok();
        }
    }

    fn request_frame(&mut self, due: Instant) {
        self.next_frame = Some(self.next_frame.map_or(due, |earlier| earlier.min(due)));
    }

    /// Gives when to call again, if a frame is still waiting.
    pub fn redraw_if_due(&mut self, now: Instant) -> Option<Instant> {
        // This cannot wait for `draw`, since a hidden window may get no frames.
        self.release_lost_device();
        let due = self.next_frame?.max(self.earliest_frame);
        if due > now {
            return Some(due);
        }
        self.next_frame = None;
        self.window.request_redraw();
        None
    }

    pub fn take_user_event(&mut self, event: UserEvent) -> AfterEvent {
        use accesskit_winit::WindowEvent::{
            AccessibilityDeactivated, ActionRequested, InitialTreeRequested,
        };
        match event {
            UserEvent::RepaintAt(due) => self.request_frame(due),
            UserEvent::Pinch(factor) => {
                self.input
                    .egui_input_mut()
                    .events
                    .push(egui::Event::Zoom(factor));
                self.request_frame(Instant::now());
            }
            UserEvent::Close => return AfterEvent::Close,
            UserEvent::Accessibility(event) => {
                match event.window_event {
                    InitialTreeRequested => self.egui.enable_accesskit(),
                    ActionRequested(request) => self.input.on_accesskit_action_request(request),
                    AccessibilityDeactivated => self.egui.disable_accesskit(),
                }
                self.request_frame(Instant::now());
            }
        }
        AfterEvent::StayOpen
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
                match event {
                    WindowEvent::Resized(size) => self.note_size(*size),
                    // It may have gone to another monitor.
                    WindowEvent::Moved(_) | WindowEvent::ScaleFactorChanged { .. } => {
                        self.refresh_interval = refresh_interval_of(&self.window);
                    }
                    WindowEvent::Focused(true) => self.clipboard.restore(&mut self.input),
                    _ => {}
                }
                let in_pixels = self.trackpad.in_pixels(event, self.window.scale_factor());
                let event = in_pixels.as_ref().unwrap_or(event);
                let response = self.input.on_window_event(&self.window, event);
                if response.repaint {
                    self.request_frame(Instant::now());
                }
            }
        }
        Ok(AfterEvent::StayOpen)
    }

    fn note_size(&mut self, pixels: PhysicalSize<u32>) {
        let is_minimized = pixels.width == 0 || pixels.height == 0;
        if is_minimized || self.window.fullscreen().is_some() {
            return;
        }
        let settings = &mut self.app.settings;
        settings.is_maximized = self.window.is_maximized();
        if !settings.is_maximized {
            let points = pixels.to_logical::<u32>(self.window.scale_factor());
            settings.window_size = Some(points.into());
        }
    }

    fn draw(&mut self, event_loop: &ActiveEventLoop) -> Result<AfterEvent> {
        if let Some(error) = self.app.failure() {
            return Err(error);
        }
        self.next_frame = None;
        self.last_frame = Instant::now();
        self.earliest_frame =
            next_refresh(self.earliest_frame, self.last_frame, self.refresh_interval);
        self.release_lost_device();

        let input = self.input.take_egui_input(&self.window);
        let mut output = self.egui.run_ui(input, |ui| self.app.show(ui));
        self.clipboard.note_output(&output.platform_output);
        self.input.handle_platform_output_with_event_loop(
            &self.window,
            event_loop,
            output.platform_output,
        );
        let frame = FrameContents {
            scenes: self.app.board.viewport.scenes(),
            panels: &self.egui.tessellate(output.shapes, output.pixels_per_point),
            pixels_per_point: output.pixels_per_point,
            background: self.egui.global_style().visuals.panel_fill,
        };
        let shown = self.screen.show(&frame, &output.textures_delta);
        output.textures_delta.clear();
        let retry = shown?;
        if let Some(delay) = retry {
            self.request_frame(Instant::now() + delay);
        }
        if let Some(log) = &mut self.log {
            log.write(&self.app, self.last_frame, retry.is_none());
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

    fn release_lost_device(&mut self) {
        let was_lost = self.screen.release_lost_device();
        if was_lost {
            self.app.note_device_lost();
            self.request_frame(Instant::now());
        }
    }

    fn update_title(&mut self) {
        let status = &self.app.board.status;
        let subject = match (&status.file_name, &status.notes.name) {
            _ if self.screen.is_in_outage() => Some("Waiting for the graphics driver".to_owned()),
            (Some(file), _) if status.has_unsaved_changes => Some(format!("{file} (edited)")),
            (Some(file), _) => Some(file.to_string()),
            (None, name) => name.clone(),
        };
        let title = match subject {
            Some(subject) => format!("{} - lifeboard", printable(&subject)),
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

fn refresh_interval_of(window: &Window) -> Duration {
    /// Some virtual displays report less, which is no rate to hold a window to.
    const FEWEST_MILLIHERTZ: u32 = 24_000;
    let monitor = window.current_monitor();
    let rate = monitor.and_then(|monitor| monitor.refresh_rate_millihertz());
    let rate = rate.filter(|&millihertz| millihertz >= FEWEST_MILLIHERTZ);
    rate.map_or(SHORTEST_FRAME, |millihertz| {
        Duration::from_secs(1000) / millihertz
    })
}

/// When the frame after one that was `due` and `began` then may begin. Frames keep to their rhythm,
/// so that a timer which is a little late loses none.
fn next_refresh(due: Instant, began: Instant, interval: Duration) -> Instant {
    (due + interval).clamp(began + interval / 2, began + interval)
}

/// Sending fails only once the event loop has ended, when the event no longer matters.
fn send(proxy: &EventLoopProxy<UserEvent>, event: UserEvent) {
    proxy.send_event(event).ok();
}

/// A context whose requests for a frame, from any thread, wake the event loop.
fn waking_context(proxy: EventLoopProxy<UserEvent>) -> egui::Context {
    let egui = egui::Context::default();
    egui.set_request_repaint_callback(move |request| {
        // "Never" is a delay too long to add.
        if let Some(due) = Instant::now().checked_add(request.delay) {
            send(&proxy, UserEvent::RepaintAt(due));
        }
    });
    egui
}

/// Keeps what was copied when the window closes.
///
/// On Linux the clipboard's text lives in the program that copied it, unless the desktop has a
/// clipboard manager to take it over. Cells that were cut may exist nowhere else, so the text is
/// written to the data folder, and the next window puts it back.
struct SavedClipboard {
    store: Store,
    /// The last text that this window put on the clipboard.
    copied: Option<String>,
}

impl SavedClipboard {
    fn new(store: Store) -> Self {
        Self {
            store,
            copied: None,
        }
    }

    fn note_output(&mut self, output: &PlatformOutput) {
        for command in &output.commands {
            if let OutputCommand::CopyText(text) = command {
                self.copied = Some(text.clone());
            }
        }
    }

    /// Call it when the window has the focus: Wayland lets no other window at the clipboard.
    fn restore(&mut self, input: &mut egui_winit::State) {
        if let Some(text) = self.store.take_clipboard()
            && input.clipboard_text().is_none_or(|held| held.is_empty())
        {
            input.set_clipboard_text(text.clone());
            self.copied = Some(text);
        }
    }

    /// Text that another program has since replaced is not kept.
    fn keep(&self, input: &mut egui_winit::State) {
        if let Some(text) = &self.copied
            && input.clipboard_text().is_none_or(|held| held == *text)
            && let Err(error) = self.store.keep_clipboard(text)
        {
            log::warn!("the clipboard was not kept: {error}");
        }
    }
}

/// With `LIFEBOARD_FRAME_LOG`, a line of JSON for each frame, for tests and benchmarks to read.
struct FrameLog {
    file: File,
    program_began: Instant,
}

impl FrameLog {
    fn from_environment(program_began: Instant) -> Option<Self> {
        let file = File::create(std::env::var_os("LIFEBOARD_FRAME_LOG")?).ok()?;
        Some(Self {
            file,
            program_began,
        })
    }

    fn write(&mut self, app: &App, frame_began: Instant, was_shown: bool) {
        let status = &app.board.status;
        let camera = &app.board.viewport.camera;
        let compared = status.verdict.as_ref().map(|verdict| {
            let populations = [verdict.own.population, verdict.partner.population];
            populations.map(|population| population.map(|population| population as f64))
        });
        let headings = app.tabs.headings(&app.board);
        let line = serde_json::json!({
            "at": self.program_began.elapsed().as_secs_f64(),
            "seconds": frame_began.elapsed().as_secs_f64(),
            "shown": was_shown,
            "ready": status.is_ready,
            "playing": status.playing,
            "busy": status.busy.as_ref().map(|busy| busy.label),
            "generation": status.generation,
            "population": status.population.map(|population| population as f64),
            "can_undo": status.can_undo,
            "tabs": Vec::from_iter(headings.iter().map(|heading| &heading.title)),
            "compared": compared,
            "engine": status.engine,
            "zoom": camera.zoom(),
            "centre": camera.centre(),
            "pointer": app.board.viewport.input.hovered,
            "asks": app.dialogs.is_open(),
            "notices": app.notices.texts(),
        });
        // One write, so that a reader never sees half a line.
        if let Err(error) = self.file.write_all(format!("{line}\n").as_bytes()) {
            log::warn!("the frame log failed: {error}");
        }
    }
}
