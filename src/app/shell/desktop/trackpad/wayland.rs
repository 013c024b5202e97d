//! The pointer-gestures protocol. A client gets only the gestures over its own surfaces, so this
//! module shares winit's connection, with a queue of its own.

use super::Pinch;
use crate::host::Task;
use std::error::Error;
use wayland_client::backend::Backend;
use wayland_client::globals::{GlobalListContents, registry_queue_init};
use wayland_client::protocol::wl_pointer::WlPointer;
use wayland_client::protocol::wl_registry::WlRegistry;
use wayland_client::protocol::wl_seat::{Capability, WlSeat};
use wayland_client::protocol::{wl_registry, wl_seat};
use wayland_client::{Connection, Dispatch, QueueHandle, WEnum, delegate_noop};
use wayland_protocols::wp::pointer_gestures::zv1::client::zwp_pointer_gesture_pinch_v1::{
    Event as PinchEvent, ZwpPointerGesturePinchV1 as PinchGesture,
};
use wayland_protocols::wp::pointer_gestures::zv1::client::zwp_pointer_gestures_v1::ZwpPointerGesturesV1 as Gestures;
use winit::event_loop::OwnedDisplayHandle;
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};

/// The first version of `wl_seat` in which a pointer can be released.
const SEAT_VERSION: u32 = 3;

struct Listener {
    pinch: Pinch,
    gestures: Gestures,
    /// None while the seat has no pointer, as when the last mouse is unplugged.
    pointer: Option<(WlPointer, PinchGesture)>,
}

pub fn listen(display: OwnedDisplayHandle, pinch: Pinch) -> Result<(), Box<dyn Error>> {
    let RawDisplayHandle::Wayland(raw) = display.display_handle()?.as_raw() else {
        return Err("the display is neither X11 nor Wayland".into());
    };
    #[expect(unsafe_code, reason = "winit lends its connection only as a pointer")]
    // SAFETY: `display` keeps the connection open, and is dropped after all that is made from it.
    let backend = unsafe { Backend::from_foreign_display(raw.display.as_ptr().cast()) };
    let (globals, mut queue) = registry_queue_init(&Connection::from_backend(backend))?;
    let mut listener = Listener {
        pinch,
        gestures: globals.bind(&queue.handle(), 1..=1, ())?,
        pointer: None,
    };
    let _seat: WlSeat = globals.bind(&queue.handle(), SEAT_VERSION..=SEAT_VERSION, ())?;
    drop(globals);

    Task::spawn(move || {
        while queue.blocking_dispatch(&mut listener).is_ok() {}
        drop(listener);
        drop(queue);
        drop(display);
    });
    Ok(())
}

impl Dispatch<WlSeat, ()> for Listener {
    fn event(
        listener: &mut Self,
        seat: &WlSeat,
        event: wl_seat::Event,
        (): &(),
        _: &Connection,
        queue: &QueueHandle<Self>,
    ) {
        let wl_seat::Event::Capabilities {
            capabilities: WEnum::Value(capabilities),
        } = event
        else {
            return;
        };
        let has_pointer = capabilities.contains(Capability::Pointer);
        if has_pointer && listener.pointer.is_none() {
            let pointer = seat.get_pointer(queue, ());
            let gesture = listener.gestures.get_pinch_gesture(&pointer, queue, ());
            listener.pointer = Some((pointer, gesture));
        } else if !has_pointer && let Some((pointer, gesture)) = listener.pointer.take() {
            gesture.destroy();
            pointer.release();
        }
    }
}

impl Dispatch<PinchGesture, ()> for Listener {
    fn event(
        listener: &mut Self,
        _: &PinchGesture,
        event: PinchEvent,
        (): &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        match event {
            PinchEvent::Begin { .. } => listener.pinch.begin(),
            PinchEvent::Update { scale, .. } => listener.pinch.update(scale),
            _ => {}
        }
    }
}

impl Dispatch<WlRegistry, GlobalListContents> for Listener {
    fn event(
        _: &mut Self,
        _: &WlRegistry,
        _: wl_registry::Event,
        _: &GlobalListContents,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
    }
}

delegate_noop!(Listener: ignore WlPointer);
delegate_noop!(Listener: Gestures);
