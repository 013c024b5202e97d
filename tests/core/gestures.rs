//! The gesture machine and the camera, with no window.

use crate::support::input::gesture::{Event::*, *};
use crate::support::*;
use egui::PointerButton::{Middle, Primary, Secondary};
use glam::dvec2;

fn intents(camera: Camera, tool: Tool, events: &[Event]) -> Vec<Intent> {
    let (mut gesture, scope) = (
        Gesture::default(),
        Scope {
            camera,
            tool,
            has_pattern_in_hand: false,
            pixels_per_point: 1.0,
        },
    );
    events
        .iter()
        .flat_map(|&event| gesture.handle(event, &scope))
        .collect()
}

#[test]
fn a_fast_stroke_has_no_gaps() {
    let found = intents(
        Camera::default(),
        Tool::Draw,
        &[
            Press(Primary, dvec2(1.0, 1.0)),
            Move(dvec2(801.0, -300.0)),
            Release(Primary),
        ],
    );
    let [
        Intent::BeginStroke(first, Brush::Toggle),
        Intent::ExtendStroke(rest),
    ] = &found[..]
    else {
        panic!("{found:?}")
    };
    let cells = [&[*first], &rest[..]].concat();
    assert_eq!(
        (cells[0], cells[cells.len() - 1]),
        (Cell::new(0, 0), Cell::new(50, -19))
    );
    assert!(cells.windows(2).all(|pair| {
        (pair[0].x - pair[1].x)
            .abs()
            .max((pair[0].y - pair[1].y).abs())
            == 1
    }));
}

#[test]
fn the_right_button_erases_and_the_middle_one_pans_whatever_the_tool() {
    for tool in [Tool::Draw, Tool::Pan, Tool::Select] {
        assert_eq!(
            intents(
                Camera::default(),
                tool,
                &[Press(Secondary, dvec2(1.0, 1.0))]
            ),
            [Intent::BeginStroke(Cell::new(0, 0), Brush::Erase)]
        );
        assert_eq!(
            intents(
                Camera::default(),
                tool,
                &[Press(Middle, dvec2(0.0, 0.0)), Move(dvec2(5.0, 0.0))]
            ),
            [Intent::Pan(dvec2(5.0, 0.0))]
        );
    }
}

#[test]
fn a_drag_pans_when_cells_are_smaller_than_a_pixel() {
    let far = Camera::fitting(rect(0, 0, 9000, 9000), dvec2(800.0, 600.0));
    assert_eq!(
        intents(
            far,
            Tool::Draw,
            &[Press(Primary, dvec2(0.0, 0.0)), Move(dvec2(5.0, 0.0))]
        ),
        [Intent::Pan(dvec2(5.0, 0.0))]
    );
}

#[test]
fn a_tap_toggles_and_two_fingers_never_draw() {
    let at = dvec2(1.0, 1.0);
    assert_eq!(
        intents(
            Camera::default(),
            Tool::Draw,
            &[FingerDown(1, at), FingerMove(1, at + 2.0), FingerUp(1)]
        ),
        [Intent::BeginStroke(Cell::new(0, 0), Brush::Toggle)]
    );
    let pinch = [
        FingerDown(1, at),
        FingerDown(2, dvec2(101.0, 1.0)),
        FingerMove(2, dvec2(201.0, 1.0)),
        FingerUp(2),
        FingerMove(1, dvec2(41.0, 1.0)),
        FingerUp(1),
    ];
    assert_eq!(
        intents(Camera::default(), Tool::Draw, &pinch),
        [
            Intent::Pan(dvec2(50.0, 0.0)),
            Intent::Zoom(dvec2(101.0, 1.0), 1.0),
            Intent::Pan(dvec2(40.0, 0.0))
        ]
    );
    let late = intents(
        Camera::default(),
        Tool::Draw,
        &[
            FingerDown(1, at),
            FingerMove(1, at + 40.0),
            FingerDown(2, at),
        ],
    );
    assert_eq!(late.last(), Some(&Intent::RetractStroke));
}

#[test]
fn zoom_holds_the_point_even_10_to_the_18_cells_out() {
    let (mut camera, at) = (Camera::default(), dvec2(123.0, -77.0));
    camera.look_at(Cell::new(1_000_000_000_000_000_001, -7));
    let (cell, fraction) = camera.locate(at);
    for zoom in [7.5, -9.0, f64::NAN, 3.0] {
        camera.zoom_about(at, zoom);
    }
    assert!(camera.locate(at).0 == cell && camera.locate(at).1.distance(fraction) < 1e-6);
}
