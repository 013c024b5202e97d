//! The part of the window that knows winit and wgpu's surfaces. Tests of the panels leave it out.
//!
//! This file is the event loop, which draws only when something asks for a frame.

mod new_window;
mod painter;
mod screen;
mod trackpad;
mod window;

pub use window::Launch;

use super::notices::sentence;
use crate::host::Instant;
use crate::life::{Error, ErrorKind, Result};
use window::{AfterEvent, AppWindow, UserEvent};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::WindowId;

pub enum Ending {
    Closed,
    /// No window can be opened here, for this reason.
    NoWindow(Error),
}

/// Runs the window until it is closed.
pub fn open(launch: Launch<'_>) -> Result<Ending> {
    let event_loop = match without_panic_message(|| EventLoop::with_user_event().build()) {
        Some(Ok(event_loop)) => event_loop,
        Some(Err(error)) => {
            log::info!("no event loop: {error}");
            return Ok(Ending::NoWindow(Error::unsupported(
                "there is no display to open a window on",
            )));
        }
        None => {
            return Ok(Ending::NoWindow(Error::unsupported(
                "the window needs a library that is missing (on Debian or Ubuntu: \
                 libxkbcommon-x11-0)",
            )));
        }
    };
    let mut handler = Handler {
        launch: Some(launch),
        proxy: event_loop.create_proxy(),
        window: None,
        ending: Ok(Ending::Closed),
        began: Instant::now(),
    };
    let ran = event_loop.run_app(&mut handler);
    handler.close_window();
    let ending = handler.ending?;
    ran.map_err(|error| Error::new(ErrorKind::Io, format!("the display went away: {error}")))?;
    Ok(ending)
}

/// Tells of a failure in a box of the system's own, for when there is no terminal.
pub fn show_failure(message: &str) {
    rfd::MessageDialog::new()
        .set_level(rfd::MessageLevel::Error)
        .set_title("lifeboard")
        .set_description(sentence(message))
        .show();
}

/// winit panics when a library that it loads is missing.
fn without_panic_message<T>(attempt: impl FnOnce() -> T) -> Option<T> {
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(attempt));
    std::panic::set_hook(hook);
    outcome.ok()
}

struct Handler<'a> {
    /// None once the window has been opened.
    launch: Option<Launch<'a>>,
    proxy: EventLoopProxy<UserEvent>,
    window: Option<AppWindow>,
    ending: Result<Ending>,
    began: Instant,
}

impl Handler<'_> {
    fn end(&mut self, ending: Result<Ending>, event_loop: &ActiveEventLoop) {
        self.close_window();
        self.ending = ending;
        event_loop.exit();
    }

    fn close_window(&mut self) {
        if let Some(window) = self.window.take() {
            window.close();
        }
    }
}

impl ApplicationHandler<UserEvent> for Handler<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some(launch) = self.launch.take() else {
            return;
        };
        match AppWindow::open(launch, event_loop, &self.proxy, self.began) {
            Ok(window) => self.window = Some(window),
            Err(error) if error.kind() == ErrorKind::Device => {
                let why = error.at("the window needs a graphics driver");
                self.end(Ok(Ending::NoWindow(why)), event_loop);
            }
            Err(error) => self.end(Err(error), event_loop),
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, event: UserEvent) {
        let Some(window) = &mut self.window else {
            return;
        };
        match window.take_user_event(event) {
            AfterEvent::StayOpen => {}
            AfterEvent::Close => self.end(Ok(Ending::Closed), event_loop),
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(window) = &mut self.window else {
            return;
        };
        match window.take_event(&event, event_loop) {
            Ok(AfterEvent::StayOpen) => {}
            Ok(AfterEvent::Close) => self.end(Ok(Ending::Closed), event_loop),
            Err(error) => self.end(Err(error), event_loop),
        }
    }

    /// On macOS the application menu's Quit ends the process from here, and `run_app` never
    /// returns.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.close_window();
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(window) = &mut self.window else {
            return;
        };
        let next_frame = window.redraw_if_due(Instant::now());
        event_loop.set_control_flow(next_frame.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }
}
