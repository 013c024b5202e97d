//! The gesture machine and the camera, with no window.

use crate::support::board_input::gesture::GestureEvent::{
    FingerDown, FingerLost, FingerMove, FingerUp, FocusLost, Grab, Move, Press, Release,
};
use crate::support::board_input::gesture::{Gesture, GestureContext, GestureEvent, Intent, Tool};
use crate::support::*;
use egui::PointerButton::{Middle, Primary, Secondary};
use glam::{DVec2, dvec2};

/// A point in the cell (0, 0). The default camera shows a cell as 16 points.
const AT: DVec2 = dvec2(1.0, 1.0);
const ORIGIN: Cell = Cell::new(0, 0);

fn with_tool(tool: Tool) -> GestureContext {
    GestureContext {
        lattice: Default::default(),
        camera: Camera::default(),
        tool,
        has_pattern_in_hand: false,
        selection: None,
        pixels_per_point: 1.0,
    }
}

fn intents(context: GestureContext, events: &[GestureEvent]) -> Vec<Intent> {
    let mut gesture = Gesture::default();
    let mut intents = Vec::new();
    for &event in events {
        intents.extend(gesture.handle(event, &context));
    }
    intents
}

#[test]
fn a_fast_stroke_has_no_gaps() {
    let drag = [
        Press(Primary, AT),
        Move(dvec2(801.0, -300.0)),
        Release(Primary),
    ];
    let found = intents(with_tool(Tool::Draw), &drag);
    let [
        Intent::BeginStroke(first, Brush::PLAIN),
        Intent::ExtendStroke(rest),
    ] = &found[..]
    else {
        panic!("{found:?}")
    };
    assert_eq!(*first, ORIGIN);
    assert_eq!(rest.last(), Some(&Cell::new(50, -19)));

    let mut previous = first;
    for cell in rest {
        let distance = (cell.x - previous.x).abs().max((cell.y - previous.y).abs());
        assert_eq!(distance, 1, "from {previous:?} to {cell:?}");
        previous = cell;
    }
}

#[test]
fn with_the_pan_key_held_a_drag_pans_whatever_the_tool() {
    let drag = [Grab(Primary, AT), Move(AT + DVec2::X), Release(Primary)];
    for tool in [Tool::Draw, Tool::Erase, Tool::Select] {
        assert_eq!(intents(with_tool(tool), &drag), [Intent::Pan(DVec2::X)]);
    }
}

#[test]
fn a_stroke_ends_as_it_is_when_the_window_loses_the_focus() {
    let events = [Press(Primary, AT), FocusLost, Move(dvec2(300.0, 0.0))];
    assert_eq!(
        intents(with_tool(Tool::Draw), &events),
        [Intent::BeginStroke(ORIGIN, Brush::PLAIN)]
    );
}

#[test]
fn the_right_button_erases_and_the_middle_one_pans_whatever_the_tool() {
    for tool in [Tool::Draw, Tool::Pan, Tool::Select] {
        let right = intents(with_tool(tool), &[Press(Secondary, AT)]);
        assert_eq!(right, [Intent::BeginStroke(ORIGIN, Brush::Erase)]);
        let middle = intents(with_tool(tool), &[Press(Middle, AT), Move(dvec2(6.0, 1.0))]);
        assert_eq!(middle, [Intent::Pan(dvec2(5.0, 0.0))]);
    }
}

#[test]
fn a_second_button_neither_changes_a_drag_nor_ends_it() {
    let events = [
        Press(Middle, AT),
        Press(Secondary, AT),
        Release(Secondary),
        Move(dvec2(6.0, 1.0)),
    ];
    let found = intents(with_tool(Tool::Draw), &events);
    assert_eq!(found, [Intent::Pan(dvec2(5.0, 0.0))]);
}

#[test]
fn a_drag_pans_when_cells_are_smaller_than_a_pixel() {
    let mut far_out = with_tool(Tool::Draw);
    far_out.camera = Camera::fitting(rect(0, 0, 9000, 9000), dvec2(800.0, 600.0));
    let found = intents(far_out, &[Press(Primary, AT), Move(dvec2(6.0, 1.0))]);
    assert_eq!(found, [Intent::Pan(dvec2(5.0, 0.0))]);
}

#[test]
fn with_select_a_drag_selects_and_a_click_deselects() {
    let context = with_tool(Tool::Select);
    let drag = [
        Press(Primary, AT),
        Move(dvec2(-1.0, 33.0)),
        Release(Primary),
    ];
    let selected = Some(rect(-1, 0, 2, 3));
    assert_eq!(intents(context, &drag), [Intent::Select(selected)]);
    let click = [Press(Primary, AT), Release(Primary)];
    assert_eq!(intents(context, &click), [Intent::Select(None)]);
}

#[test]
fn with_a_pattern_in_hand_a_click_places_it_and_a_drag_pans() {
    let mut context = with_tool(Tool::Draw);
    context.has_pattern_in_hand = true;
    let drag_by = |points: f64| {
        let end = AT + dvec2(points, 0.0);
        intents(context, &[Press(Primary, AT), Move(end), Release(Primary)])
    };
    assert_eq!(drag_by(2.0), [Intent::Place(ORIGIN)]);
    assert_eq!(drag_by(40.0), [Intent::Pan(dvec2(40.0, 0.0))]);
}

#[test]
fn a_tap_toggles() {
    let tap = [FingerDown(1, AT), FingerMove(1, AT + 2.0), FingerUp(1)];
    let found = intents(with_tool(Tool::Draw), &tap);
    assert_eq!(found, [Intent::BeginStroke(ORIGIN, Brush::PLAIN)]);
}

#[test]
fn two_fingers_zoom_and_the_one_that_is_left_only_pans() {
    let pinch = [
        FingerDown(1, AT),
        FingerDown(2, dvec2(101.0, 1.0)),
        FingerMove(2, dvec2(201.0, 1.0)),
        FingerUp(2),
        FingerMove(1, dvec2(41.0, 1.0)),
        FingerUp(1),
    ];
    let expected = [
        Intent::Pan(dvec2(50.0, 0.0)),
        Intent::Zoom(dvec2(101.0, 1.0), 1.0),
        Intent::Pan(dvec2(40.0, 0.0)),
    ];
    assert_eq!(intents(with_tool(Tool::Draw), &pinch), expected);
}

#[test]
fn a_stroke_is_taken_back_if_a_second_finger_comes_or_its_own_is_lost() {
    for ending in [FingerDown(2, AT), FingerLost(1)] {
        let events = [FingerDown(1, AT), FingerMove(1, AT + 40.0), ending];
        let found = intents(with_tool(Tool::Draw), &events);
        assert_eq!(found.last(), Some(&Intent::RetractStroke), "{ending:?}");
    }
}

#[test]
fn zoom_holds_the_point_even_10_to_the_18_cells_out() {
    let mut camera = Camera::default();
    camera.look_at(Cell::new(1_000_000_000_000_000_001, -7));
    let point = dvec2(123.0, -77.0);
    let (cell_before, fraction_before) = camera.locate(point);
    for zoom in [7.5, -9.0, f64::NAN, 3.0] {
        camera.zoom_about(point, zoom);
    }
    let (cell_after, fraction_after) = camera.locate(point);
    assert_eq!(cell_after, cell_before);
    let drift = fraction_after.distance(fraction_before);
    assert!(drift < 1e-6, "{drift}");
}
