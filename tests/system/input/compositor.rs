//! The least of a Wayland compositor that a window opens on. It shows nothing.
//!
//! Real compositors take gestures only from real devices, so none of them can be made to pinch.

use super::{Hands, Touch};
use crate::desktop::Desktop;
use crate::support::wait_until;
use parking_lot::Mutex;
use std::sync::Arc;
use std::time::Duration;
use wayland_protocols::wp::pointer_gestures::zv1::server::{
    zwp_pointer_gesture_pinch_v1::ZwpPointerGesturePinchV1 as PinchGesture,
    zwp_pointer_gestures_v1::{self as gestures, ZwpPointerGesturesV1 as Gestures},
};
use wayland_protocols::xdg::shell::server::{xdg_surface, xdg_toplevel, xdg_wm_base};
use wayland_server::protocol::wl_pointer::{Axis, AxisSource, WlPointer};
use wayland_server::protocol::{
    wl_buffer, wl_callback, wl_compositor, wl_region, wl_seat, wl_shm, wl_shm_pool, wl_surface,
    wl_touch,
};
use wayland_server::{
    Client, DataInit, Dispatch, Display, DisplayHandle, GlobalDispatch, ListeningSocket, New,
    Resource,
};

/// Nothing here looks at an event's serial number or its time.
const SERIAL: u32 = 1;
const TIME: u32 = 0;

/// What the client has made.
#[derive(Default)]
struct State {
    window: Option<wl_surface::WlSurface>,
    attached: Option<wl_buffer::WlBuffer>,
    frame_callbacks: Vec<wl_callback::WlCallback>,
    pointers: Vec<WlPointer>,
    pinches: Vec<PinchGesture>,
    touch: Option<wl_touch::WlTouch>,
}

/// It serves until it is dropped.
pub struct Compositor(Arc<Mutex<State>>);

impl Compositor {
    pub fn start() -> (Desktop, Self) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("wayland");
        let socket = ListeningSocket::bind_absolute(path.clone()).unwrap();
        let mut display = Display::<State>::new().unwrap();
        let mut handle = display.handle();
        handle.create_global::<State, wl_compositor::WlCompositor, ()>(4, ());
        handle.create_global::<State, wl_shm::WlShm, ()>(1, ());
        handle.create_global::<State, xdg_wm_base::XdgWmBase, ()>(1, ());
        handle.create_global::<State, wl_seat::WlSeat, ()>(7, ());
        handle.create_global::<State, Gestures, ()>(1, ());

        let state = Arc::new(Mutex::new(State::default()));
        let served = Arc::downgrade(&state);
        std::thread::spawn(move || {
            while let Some(state) = served.upgrade() {
                if let Ok(Some(client)) = socket.accept() {
                    handle.insert_client(client, Arc::new(())).unwrap();
                }
                let mut state = state.lock();
                display.dispatch_clients(&mut state).unwrap();
                display.flush_clients().unwrap();
                drop(state);
                std::thread::sleep(Duration::from_millis(2));
            }
        });
        let desktop = Desktop::on((), ("WAYLAND_DISPLAY", path.into()), folder);
        (desktop, Self(state))
    }

    fn to_pointers(&self, send: impl Fn(&WlPointer)) {
        for pointer in &self.0.lock().pointers {
            // Older pointers lack most of these events. The pinch's own is one, and wants none.
            if pointer.version() >= 5 {
                send(pointer);
                pointer.frame();
            }
        }
    }

    fn window(&self) -> wl_surface::WlSurface {
        self.0.lock().window.clone().unwrap()
    }
}

impl Hands for Compositor {
    fn point_at(&mut self, x: f64, y: f64) {
        let window = self.window();
        self.to_pointers(|pointer| pointer.enter(SERIAL, &window, x, y));
    }

    fn pinch(&mut self, scales: &[f64]) {
        wait_until("the window listens for a pinch", || {
            !self.0.lock().pinches.is_empty()
        });
        let window = self.window();
        for pinch in &self.0.lock().pinches {
            pinch.begin(SERIAL, TIME, &window, 2);
            for &scale in scales {
                pinch.update(TIME, 0.0, 0.0, scale, 0.0);
            }
            pinch.end(SERIAL, TIME, false.into());
        }
    }

    fn swipe_down(&mut self) {
        for _ in 0..12 {
            self.to_pointers(|pointer| {
                pointer.axis_source(AxisSource::Finger);
                pointer.axis(TIME, Axis::VerticalScroll, 10.0);
            });
        }
    }

    fn turn_wheel_up(&mut self) {
        self.to_pointers(|pointer| {
            pointer.axis_source(AxisSource::Wheel);
            pointer.axis_discrete(Axis::VerticalScroll, -1);
            pointer.axis(TIME, Axis::VerticalScroll, -15.0);
        });
    }

    fn touch(&mut self, finger: u32, touch: Touch, x: f64, y: f64) {
        let screen = self.0.lock().touch.clone().unwrap();
        let finger = finger as i32;
        match touch {
            Touch::Down => screen.down(SERIAL, TIME, &self.window(), finger, x, y),
            Touch::Move => screen.motion(TIME, finger, x, y),
            Touch::Up => screen.up(SERIAL, TIME, finger),
        }
        screen.frame();
    }
}

/// What is done when the client binds each global.
macro_rules! globals {
    ($($interface:ty => $greet:expr;)+) => {$(
        impl GlobalDispatch<$interface, ()> for State {
            fn bind(
                _: &mut Self, _: &DisplayHandle, _: &Client, new: New<$interface>, (): &(),
                init: &mut DataInit<'_, Self>,
            ) {
                let greet: fn($interface) = $greet;
                greet(init.init(new, ()));
            }
        }
    )+};
}

/// What is done for each request that matters.
macro_rules! requests {
    ($state:ident, $this:ident, $init:ident; $($interface:ty { $($request:pat => $answer:expr,)* })+) => {$(
        impl Dispatch<$interface, ()> for State {
            #[allow(unused_variables, clippy::single_match, clippy::match_single_binding)]
            fn request(
                $state: &mut Self, _: &Client, $this: &$interface,
                request: <$interface as Resource>::Request, (): &(),
                _: &DisplayHandle, $init: &mut DataInit<'_, Self>,
            ) {
                match request {
                    $($request => { $answer; })*
                    _ => {}
                }
            }
        }
    )+};
}

globals! {
    wl_compositor::WlCompositor => drop;
    xdg_wm_base::XdgWmBase => drop;
    Gestures => drop;
    wl_shm::WlShm => |shm| {
        shm.format(wl_shm::Format::Argb8888);
        shm.format(wl_shm::Format::Xrgb8888);
    };
    wl_seat::WlSeat => |seat| {
        seat.capabilities(wl_seat::Capability::Pointer | wl_seat::Capability::Touch);
    };
}

requests! {
    state, this, init;
    wl_compositor::WlCompositor {
        wl_compositor::Request::CreateSurface { id } => init.init(id, ()),
        wl_compositor::Request::CreateRegion { id } => init.init(id, ()),
    }
    wl_surface::WlSurface {
        wl_surface::Request::Attach { buffer, .. } => state.attached = buffer,
        wl_surface::Request::Frame { callback } => state.frame_callbacks.push(init.init(callback, ())),
        wl_surface::Request::Commit => state.end_frame(),
    }
    wl_shm::WlShm {
        wl_shm::Request::CreatePool { id, .. } => init.init(id, ()),
    }
    wl_shm_pool::WlShmPool {
        wl_shm_pool::Request::CreateBuffer { id, .. } => init.init(id, ()),
    }
    xdg_wm_base::XdgWmBase {
        xdg_wm_base::Request::GetXdgSurface { id, surface } => {
            init.init(id, ());
            state.window = Some(surface);
        },
    }
    xdg_surface::XdgSurface {
        xdg_surface::Request::GetToplevel { id } => {
            // No size, so the window takes the one that it likes.
            init.init(id, ()).configure(0, 0, Vec::new());
            this.configure(SERIAL);
        },
    }
    wl_seat::WlSeat {
        wl_seat::Request::GetPointer { id } => state.pointers.push(init.init(id, ())),
        wl_seat::Request::GetTouch { id } => state.touch = Some(init.init(id, ())),
    }
    Gestures {
        gestures::Request::GetPinchGesture { id, .. } => state.pinches.push(init.init(id, ())),
    }
    wl_buffer::WlBuffer {}
    wl_callback::WlCallback {}
    wl_region::WlRegion {}
    wl_touch::WlTouch {}
    xdg_toplevel::XdgToplevel {}
    WlPointer {}
    PinchGesture {}
}

impl State {
    fn end_frame(&mut self) {
        if let Some(buffer) = self.attached.take() {
            buffer.release();
        }
        for callback in self.frame_callbacks.drain(..) {
            callback.done(TIME);
        }
    }
}
