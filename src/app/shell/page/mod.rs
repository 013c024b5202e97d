//! The window as a web page: how it starts, and what it has from the browser besides winit's
//! events.

mod gpu;
mod start;

pub use start::program;

use super::Ending;
use super::window::{UserEvent, send};
use crate::app::action::Action;
use crate::app::application::App;
use crate::app::notices::{sentence, with_advice};
use crate::app::settings::Settings;
use crate::host::page::{self, PageEvent};
use crate::host::{System, keyboard_system};
use crate::life::{Error, ErrorKind, Result};
use egui::{Event, Key, OutputCommand, PlatformOutput, accesskit};
use egui_winit::State;
use serde_json::json;
use std::cell::RefCell;
use std::sync::Arc;
use winit::event::{MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};
use winit::keyboard::ModifiersState;
use winit::platform::web::WindowAttributesExtWebSys;
use winit::window::Window;

pub(super) type OutsideEvent = PageEvent;

/// What a browser scrolls for a notch of the wheel.
const POINTS_PER_NOTCH: f32 = 100.0;

thread_local! {
    /// The names and places of the last frame's controls, for the frame log.
    static CONTROLS: RefCell<Vec<serde_json::Value>> = RefCell::default();
}

/// page.js decides which keys and gestures are left to the browser.
pub(super) fn create_window(event_loop: &ActiveEventLoop, _: &Settings) -> Result<Window> {
    let attributes = Window::default_attributes()
        .with_canvas(Some(page::canvas()))
        .with_prevent_default(false)
        // Taking the focus would scroll an embedding page to the board.
        .with_active(!page::is_embedded());
    event_loop
        .create_window(attributes)
        .map_err(|error| Error::new(ErrorKind::Io, format!("the canvas would not open: {error}")))
}

pub(super) struct Surroundings {
    window: Arc<Window>,
    is_ctrl_held: bool,
}

impl Surroundings {
    pub fn join(
        window: &Arc<Window>,
        _: &ActiveEventLoop,
        proxy: &EventLoopProxy<UserEvent>,
        input: &mut State,
        app: &mut App,
    ) -> Self {
        let egui = input.egui_ctx();
        egui.options_mut(|options| {
            options.input_options.line_scroll_speed = POINTS_PER_NOTCH;
        });
        if page::wants_frame_log() {
            egui.enable_accesskit();
        }
        app.platform.is_touched = page::has_touch_screen();
        if page::is_embedded() {
            app.embed();
        }
        app.settings.site_address = page::address();
        let proxy = proxy.clone();
        page::listen(move |event| send(&proxy, UserEvent::Outside(event)));
        Self {
            window: window.clone(),
            is_ctrl_held: false,
        }
    }

    /// Gives the event that egui is to have in its place, if any.
    pub fn take_window_event(
        &mut self,
        event: &WindowEvent,
        _: &mut State,
        _: &mut App,
    ) -> Option<WindowEvent> {
        match *event {
            // A browser gives even a wheel in pixels. With Ctrl they are a trackpad's pinch.
            WindowEvent::MouseWheel {
                device_id,
                delta: MouseScrollDelta::PixelDelta(pixels),
                phase,
            } if !self.is_ctrl_held => {
                let points = pixels.to_logical::<f32>(self.window.scale_factor());
                let delta = MouseScrollDelta::LineDelta(
                    points.x / POINTS_PER_NOTCH,
                    points.y / POINTS_PER_NOTCH,
                );
                Some(WindowEvent::MouseWheel {
                    device_id,
                    delta,
                    phase,
                })
            }
            // egui-winit knows Cmd only when it is compiled for macOS.
            WindowEvent::ModifiersChanged(held) => {
                let held = held.state();
                self.is_ctrl_held = held.control_key();
                let is_cmd_held = held.super_key() && keyboard_system() == System::MacOs;
                is_cmd_held
                    .then(|| WindowEvent::ModifiersChanged((held | ModifiersState::CONTROL).into()))
            }
            _ => None,
        }
    }

    pub fn take_outside_event(&mut self, event: PageEvent, input: &mut State, app: &mut App) {
        let events = &mut input.egui_input_mut().events;
        match event {
            PageEvent::Pasted(text) => events.push(Event::Paste(text)),
            PageEvent::Typed { deleted, text } => {
                events.extend(std::iter::repeat_n(Key::Backspace, deleted).flat_map(stroke_of));
                events.push(Event::Text(text));
            }
            PageEvent::Pressed(name) => {
                events.extend(Key::from_name(&name).into_iter().flat_map(stroke_of))
            }
            PageEvent::Pinched(factor) => events.push(Event::Zoom(factor)),
            PageEvent::FilesGiven(paths) => paths
                .into_iter()
                .for_each(|path| app.act(Action::OpenFile(path))),
            PageEvent::LinkFollowed(link) => app.act(Action::OpenLink(link)),
            PageEvent::Hidden => app.put_aside(),
            PageEvent::WebGlLost => gpu::note_loss(),
            PageEvent::Notice(text) => app.notices.tell(&text),
        }
    }

    /// Leaves egui-winit no text to copy, or it would paste that beside what the browser does.
    pub fn take_output(&mut self, output: &mut PlatformOutput, app: &mut App) {
        if std::mem::take(&mut app.has_opened_link) {
            page::forget_link();
        }
        for command in output.commands.drain(..) {
            if let OutputCommand::CopyText(text) = command {
                page::copy(&text);
            }
        }
        page::want_keyboard(output.ime.is_some());
        page::rely_on_storage(app.relies_on_store());
        if let Some(tree) = output.accesskit_update.take() {
            CONTROLS.set(Vec::from_iter(
                tree.nodes.iter().filter_map(|(_, node)| described(node)),
            ));
        }
    }

    pub fn request_paste(&self, _: &mut State) {
        page::request_paste();
    }

    pub fn set_title(&self, title: &str) {
        page::show_title(title);
    }

    /// A page closes its window only after a failure. It cannot wait for the last autosaves, so
    /// they go on by themselves.
    pub fn close(self, mut app: App, _: State) {
        app.put_aside();
        std::mem::forget(app);
    }

    pub fn note_ending(ending: &Result<Ending>) {
        if let Err(error) | Ok(Ending::NoWindow(error)) = ending {
            show_failure(error);
        }
    }

    pub fn frame_log() -> Option<Box<dyn FnMut(serde_json::Value)>> {
        let write_line = |mut line: serde_json::Value| {
            line["controls"] = CONTROLS.take().into();
            page::log_frame(&line.to_string());
        };
        page::wants_frame_log().then(|| Box::new(write_line) as _)
    }
}

fn show_failure(error: &Error) {
    page::show_failure(&format!("{}.", sentence(&with_advice(error))));
}

/// A key's press and its release.
fn stroke_of(key: Key) -> [Event; 2] {
    [true, false].map(|pressed| Event::Key {
        key,
        physical_key: None,
        pressed,
        repeat: false,
        modifiers: egui::Modifiers::NONE,
    })
}

fn described(node: &accesskit::Node) -> Option<serde_json::Value> {
    let place = node.bounds()?;
    Some(json!({
        "name": node.label().or(node.value()).unwrap_or_default(),
        "role": format!("{:?}", node.role()),
        "value": node.value(),
        "x": place.x0,
        "y": place.y0,
        "width": place.width(),
        "height": place.height(),
    }))
}
