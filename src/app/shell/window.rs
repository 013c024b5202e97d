//! The open window: it feeds events to the `App`, and puts its frames on the screen.

use super::frame_log::FrameLog;
use super::painter::FrameContents;
use super::screen::Screen;
use super::surroundings::{OutsideEvent, Surroundings, create_window};
use crate::app::action::Action;
use crate::app::application::App;
use crate::app::context::WindowMode;
use crate::app::notices::with_advice;
use crate::app::settings::{SavedView, SettingsFile};
use crate::document::{KeptTabs, Start, Store};
use crate::engine::Setup;
use crate::engine::gpu::instance_descriptor;
use crate::host::{Duration, Instant};
use crate::life::{Budget, Error, Result, Rule, printable};
use egui::{ViewportCommand, ViewportId};
use std::sync::Arc;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};
use winit::window::Window;

/// Limits the frame rate on a display that does not tell its own.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);
/// Every adapter that might take over from the first has textures this large.
const LONGEST_PANEL_TEXTURE: usize = 4096;

/// Gives the first board, and adds why any recent ones could not be opened. The store is that of
/// the tab that was last on show, if there is one. It is called once the window's adapter is open,
/// since the usual size of a soup depends on that.
type Starter<'a> = Box<dyn FnOnce(&Store, &mut Vec<Error>) -> Result<Start> + 'a>;

/// The board that a `Starter` goes on with, unless another is named.
pub fn last_board(store: &Store, budget: &Budget, failures: &mut Vec<Error>) -> Option<Start> {
    let (save, path) = store.load_latest(budget, failures)?;
    Some(Start::Resumed {
        plays: SavedView::from_json(&save.label.view).playing,
        save: Box::new(save),
        path,
    })
}

/// What to start on when a link is about to open. A blank board gives its tab up to the link.
pub fn board_beside_link(store: &Store, budget: &Budget, failures: &mut Vec<Error>) -> Start {
    last_board(store, budget, failures).unwrap_or(Start::Blank(Rule::LIFE))
}

/// Tells the window to save and close. Any thread may call it.
type Closer = Box<dyn Fn() + Send + Sync>;

pub struct Launch<'a> {
    pub setup: Setup,
    pub store: Store,
    pub mode: WindowMode,
    /// Something to do first, such as to add a folder to the Library.
    pub action: Option<Action>,
    pub start: Starter<'a>,
    /// Called once the window is up.
    pub on_open: Box<dyn FnOnce(Closer) + 'a>,
}

pub enum UserEvent {
    RepaintAt(Instant),
    Close,
    Outside(OutsideEvent),
}

pub enum AfterEvent {
    StayOpen,
    Close,
}

pub struct AppWindow {
    app: App,
    egui: egui::Context,
    input: egui_winit::State,
    surroundings: Surroundings,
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

        let mut failures = Vec::new();
        let kept = KeptTabs::take_over(&launch.store, &mut failures);
        let store = launch.store;
        let last_tabs_store = kept
            .shown
            .map_or_else(|| store.clone(), |tab| store.for_tab(tab));
        let start = (launch.start)(&last_tabs_store, &mut failures)?;
        let mut app = App::new(&egui, start, kept, launch.setup, settings_file);
        for error in failures {
            app.notices.tell(&format!(
                "A recent board did not open: {}.",
                with_advice(&error)
            ));
        }
        app.mode = launch.mode;
        if let Some(action) = launch.action {
            app.act(action);
        }
        let surroundings = Surroundings::join(&window, event_loop, proxy, &mut input, &mut app);

        let closing = proxy.clone();
        (launch.on_open)(Box::new(move || send(&closing, UserEvent::Close)));
        window.set_visible(true);
        let refresh_interval = refresh_interval_of(&window);
        Ok(Self {
            app,
            egui,
            input,
            surroundings,
            screen,
            window,
            next_frame: Some(program_began),
            last_frame: program_began,
            earliest_frame: program_began,
            refresh_interval,
            title: String::new(),
            log: Surroundings::frame_log().map(|write_line| FrameLog {
                write_line,
                program_began,
            }),
        })
    }

    /// Makes the last autosave while the device is still there.
    pub fn close(self) {
        self.surroundings.close(self.app, self.input);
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
        match event {
            UserEvent::RepaintAt(due) => self.request_frame(due),
            UserEvent::Close => return AfterEvent::Close,
            UserEvent::Outside(event) => {
                self.surroundings
                    .take_outside_event(event, &mut self.input, &mut self.app);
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
            // The app closes the window itself, and needs frames for that.
            WindowEvent::CloseRequested if !self.app.may_close_at_once() => {
                self.window.set_minimized(false);
                self.app.act(Action::Quit);
                self.request_frame(Instant::now());
            }
            WindowEvent::CloseRequested | WindowEvent::Destroyed => return Ok(AfterEvent::Close),
            event => {
                // It may have gone to another monitor.
                if let WindowEvent::Moved(_) | WindowEvent::ScaleFactorChanged { .. } = event {
                    self.refresh_interval = refresh_interval_of(&self.window);
                }
                let Self {
                    surroundings,
                    input,
                    app,
                    ..
                } = self;
                let translated = surroundings.take_window_event(event, input, app);
                let event = translated.as_ref().unwrap_or(event);
                let response = self.input.on_window_event(&self.window, event);
                if response.repaint {
                    self.request_frame(Instant::now());
                }
            }
        }
        Ok(AfterEvent::StayOpen)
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

        self.app.platform.frame_cost = self.screen.frame_cost();
        let input = self.input.take_egui_input(&self.window);
        let mut output = self.egui.run_ui(input, |ui| self.app.show(ui));
        self.surroundings
            .take_output(&mut output.platform_output, &mut self.app);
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
                ViewportCommand::RequestPaste => {
                    self.surroundings.request_paste(&mut self.input);
                    self.request_frame(Instant::now());
                }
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
            self.surroundings.set_title(&title);
            self.title = title;
        }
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
pub fn send(proxy: &EventLoopProxy<UserEvent>, event: UserEvent) {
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
