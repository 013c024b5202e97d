//! The part of the window that knows winit and wgpu's surfaces. Tests of the panels leave it out.
//!
//! This file is the event loop, which draws only when something asks for a frame. What surrounds
//! the window is a `desktop` or a `page`. They give the same names, and one of them is compiled.

#[cfg(not(target_family = "wasm"))]
mod desktop;
mod frame_log;
#[cfg(target_family = "wasm")]
mod page;
mod painter;
mod screen;
mod window;

#[cfg(not(target_family = "wasm"))]
use desktop as surroundings;
#[cfg(target_family = "wasm")]
use page as surroundings;

pub use surroundings::*;
pub use window::{Launch, board_beside_link, last_board};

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

struct Handler<'a> {
    /// None once the window has been opened.
    launch: Option<Launch<'a>>,
    proxy: EventLoopProxy<UserEvent>,
    window: Option<AppWindow>,
    ending: Result<Ending>,
    began: Instant,
}

impl<'a> Handler<'a> {
    fn new(launch: Launch<'a>, event_loop: &EventLoop<UserEvent>) -> Self {
        Self {
            launch: Some(launch),
            proxy: event_loop.create_proxy(),
            window: None,
            ending: Ok(Ending::Closed),
            began: Instant::now(),
        }
    }

    fn end(&mut self, ending: Result<Ending>, event_loop: &ActiveEventLoop) {
        self.close_window();
        Surroundings::note_ending(&ending);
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
