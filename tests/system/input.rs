//! A trackpad, a wheel and a touch screen, whose events come to the real window from a display
//! server.

mod compositor;
mod xorg;

use crate::Need;
use crate::desktop::Desktop;
use compositor::Compositor;
use serde_json::Value;
use xorg::Xorg;

/// The devices of a display server. Positions are in pixels from the window's corner.
pub trait Hands {
    fn point_at(&mut self, x: f64, y: f64);
    /// Two fingers on the trackpad, with their gap at each moment as a multiple of the first.
    fn pinch(&mut self, scales: &[f64]);
    /// Two fingers on the trackpad, which scroll down by 120 points.
    fn swipe_down(&mut self);
    fn turn_wheel_up(&mut self);
    fn touch(&mut self, finger: u32, touch: Touch, x: f64, y: f64);
}

#[derive(Clone, Copy)]
pub enum Touch {
    Down,
    Move,
    Up,
}

fn zoom_of(frame: &Value) -> f64 {
    frame["zoom"].as_f64().unwrap()
}

/// The first frame in which the zoom is so many doublings from an earlier one's.
#[track_caller]
fn until_zoomed(desktop: &Desktop, from: &Value, doublings: f64) -> Value {
    let wanted = zoom_of(from) + doublings;
    desktop.until(&format!("the zoom is {wanted}"), |frame| {
        (zoom_of(frame) - wanted).abs() < 0.01
    })
}

/// Opens a still life, and gives a frame with the pointer on the board, well away from its middle.
fn open_block(desktop: &mut Desktop, hands: &mut dyn Hands) -> Value {
    desktop.start("block");
    desktop.until("it plays", |frame| frame["generation"].as_u64() > Some(2));
    hands.point_at(850.0, 250.0);
    desktop.until("the pointer is over the board", |frame| {
        frame["pointer"]["x"].as_i64() > Some(10)
    })
}

fn assert_trackpad_and_wheel_work(mut desktop: Desktop, hands: &mut dyn Hands) {
    let first = open_block(&mut desktop, hands);
    hands.pinch(&[0.8, 0.5, 0.25]);
    let far = until_zoomed(&desktop, &first, -2.0);
    assert_eq!(
        far["pointer"], first["pointer"],
        "a pinch zooms about the pointer"
    );
    hands.pinch(&[1.5, 2.0]);
    let near = until_zoomed(&desktop, &far, 1.0);

    hands.swipe_down();
    let top = |frame: &Value| frame["centre"]["y"].as_f64().unwrap();
    let expected = top(&near) + 120.0 / zoom_of(&near).exp2();
    let panned = desktop.until("two fingers pan", |frame| {
        (top(frame) - expected).abs() <= 1.0
    });
    assert_eq!(zoom_of(&panned), zoom_of(&near));

    hands.turn_wheel_up();
    until_zoomed(&desktop, &panned, 0.5);
}

fn assert_two_fingers_on_the_screen_zoom(mut desktop: Desktop, hands: &mut dyn Hands) {
    let first = open_block(&mut desktop, hands);
    let mut both = |touch, gap: f64| {
        hands.touch(1, touch, 600.0 - gap / 2.0, 500.0);
        hands.touch(2, touch, 600.0 + gap / 2.0, 500.0);
    };
    both(Touch::Down, 400.0);
    for gap in [300.0, 200.0, 100.0] {
        both(Touch::Move, gap);
    }
    both(Touch::Up, 100.0);
    let zoomed = until_zoomed(&desktop, &first, -2.0);
    let later = zoomed["generation"]
        .as_u64()
        .map(|generation| generation + 5);
    let last = desktop.until("it plays on", |frame| frame["generation"].as_u64() > later);
    assert_eq!(last["can_undo"], false, "the fingers have drawn nothing");
}

fn on_x11_a_pinch_zooms_two_fingers_pan_and_the_wheel_zooms() {
    let (desktop, mut hands) = Xorg::start();
    assert_trackpad_and_wheel_work(desktop, &mut hands);
}

fn on_x11_two_fingers_on_the_screen_zoom() {
    let (desktop, mut hands) = Xorg::start();
    assert_two_fingers_on_the_screen_zoom(desktop, &mut hands);
}

fn on_wayland_a_pinch_zooms_two_fingers_pan_and_the_wheel_zooms() {
    let (desktop, mut hands) = Compositor::start();
    assert_trackpad_and_wheel_work(desktop, &mut hands);
}

fn on_wayland_two_fingers_on_the_screen_zoom() {
    let (desktop, mut hands) = Compositor::start();
    assert_two_fingers_on_the_screen_zoom(desktop, &mut hands);
}

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials! {
        [Need::Adapter, Need::Program("Xorg"), Need::Program("xdotool"), Need::File(xorg::VIDEO_DRIVER)] =>
            on_x11_a_pinch_zooms_two_fingers_pan_and_the_wheel_zooms,
            on_x11_two_fingers_on_the_screen_zoom;
        [Need::Adapter, Need::Library("libwayland-client.so"), Need::Library("libxkbcommon.so")] =>
            on_wayland_a_pinch_zooms_two_fingers_pan_and_the_wheel_zooms,
            on_wayland_two_fingers_on_the_screen_zoom;
    }
}
