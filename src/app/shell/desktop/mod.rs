//! The window on a desktop: how it opens and closes, and what it has from the system besides
//! winit's events.

mod clipboard;
mod new_window;
mod trackpad;

pub(super) use new_window::create_window;

use super::window::{Launch, UserEvent, send};
use super::{Ending, Handler};
use crate::app::application::App;
use crate::app::notices::sentence;
use crate::app::settings::Settings;
use crate::host::System;
use crate::life::{Error, ErrorKind, Result};
use clipboard::SavedClipboard;
use egui::PlatformOutput;
use egui_winit::{State, accesskit_winit};
use std::io::Write;
use std::sync::Arc;
use trackpad::Trackpad;
use winit::dpi::PhysicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop, EventLoopProxy};
use winit::window::Window;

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
    let mut handler = Handler::new(launch, &event_loop);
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

pub enum OutsideEvent {
    /// A pinch on a trackpad, with the factor by which the fingers have spread.
    Pinch(f32),
    Accessibility(accesskit_winit::Event),
}

impl From<accesskit_winit::Event> for UserEvent {
    fn from(event: accesskit_winit::Event) -> Self {
        Self::Outside(OutsideEvent::Accessibility(event))
    }
}

pub(super) struct Surroundings {
    window: Arc<Window>,
    clipboard: SavedClipboard,
    trackpad: Trackpad,
}

impl Surroundings {
    pub fn join(
        window: &Arc<Window>,
        event_loop: &ActiveEventLoop,
        proxy: &EventLoopProxy<UserEvent>,
        input: &mut State,
        app: &mut App,
    ) -> Self {
        input.init_accesskit(event_loop, window, proxy.clone());
        let proxy = proxy.clone();
        let on_pinch = move |factor| send(&proxy, UserEvent::Outside(OutsideEvent::Pinch(factor)));
        let trackpad = Trackpad::listen(window, event_loop.owned_display_handle(), on_pinch);
        app.platform = trackpad.platform;
        app.dialogs.set_parent(window.clone());
        Self {
            window: window.clone(),
            clipboard: SavedClipboard::new(app.store().clone()),
            trackpad,
        }
    }

    /// Gives the event that egui is to have in its place, if any.
    pub fn take_window_event(
        &mut self,
        event: &WindowEvent,
        input: &mut State,
        app: &mut App,
    ) -> Option<WindowEvent> {
        match event {
            WindowEvent::Resized(size) => self.note_size(*size, &mut app.settings),
            WindowEvent::Focused(true) => self.clipboard.restore(input),
            _ => {}
        }
        self.trackpad.in_pixels(event, self.window.scale_factor())
    }

    fn note_size(&self, pixels: PhysicalSize<u32>, settings: &mut Settings) {
        let is_minimized = pixels.width == 0 || pixels.height == 0;
        if is_minimized || self.window.fullscreen().is_some() {
            return;
        }
        settings.is_maximized = self.window.is_maximized();
        if !settings.is_maximized {
            let points = pixels.to_logical::<u32>(self.window.scale_factor());
            settings.window_size = Some(points.into());
        }
    }

    pub fn take_outside_event(&mut self, event: OutsideEvent, input: &mut State, _: &mut App) {
        use accesskit_winit::WindowEvent::{
            AccessibilityDeactivated, ActionRequested, InitialTreeRequested,
        };
        match event {
            OutsideEvent::Pinch(factor) => input
                .egui_input_mut()
                .events
                .push(egui::Event::Zoom(factor)),
            OutsideEvent::Accessibility(event) => match event.window_event {
                InitialTreeRequested => input.egui_ctx().enable_accesskit(),
                ActionRequested(request) => input.on_accesskit_action_request(request),
                AccessibilityDeactivated => input.egui_ctx().disable_accesskit(),
            },
        }
    }

    /// egui-winit carries out whatever is left.
    pub fn take_output(&mut self, output: &mut PlatformOutput, _: &mut App) {
        self.clipboard.note_output(output);
    }

    pub fn request_paste(&self, input: &mut State) {
        let text = input.clipboard_text().unwrap_or_default();
        input.egui_input_mut().events.push(egui::Event::Paste(text));
    }

    pub fn set_title(&self, title: &str) {
        self.window.set_title(title);
    }

    /// No frame will show what went wrong with the last autosave, so that goes to the terminal.
    pub fn close(self, mut app: App, mut input: State) {
        if System::CURRENT == System::Linux {
            self.clipboard.keep(&mut input);
        }
        for notice in app.close() {
            writeln!(std::io::stderr(), "lifeboard: {notice}").ok();
        }
    }

    /// `open` gives it to its caller.
    pub fn note_ending(_: &Result<Ending>) {}

    /// `LIFEBOARD_FRAME_LOG` names its file.
    pub fn frame_log() -> Option<Box<dyn FnMut(serde_json::Value)>> {
        let mut file = std::fs::File::create(std::env::var_os("LIFEBOARD_FRAME_LOG")?).ok()?;
        Some(Box::new(move |line| {
            // One write, so that a reader never sees half a line.
            if let Err(error) = file.write_all(format!("{line}\n").as_bytes()) {
                log::warn!("the frame log failed: {error}");
            }
        }))
    }
}
