//! A state machine that turns presses, moves and touches into what they mean. It does not depend on
//! a window: positions are in points from the middle of the view.

use crate::document::Brush;
use crate::life::{Cell, Rect};
use crate::render::{Camera, Lattice};
use egui::PointerButton;
use glam::DVec2;

/// A finger or a pointer that moves no more than this many points has tapped.
const TAP_SLOP: f64 = 8.0;
/// Cells smaller than a pixel cannot be aimed at. The thousandth allows for rounding in the zoom.
const FEWEST_PIXELS_TO_DRAW: f64 = 0.999;
/// A pointer cannot cross this many cells between two events, so the view must have jumped.
const LONGEST_LINE: i64 = 20_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tool {
    #[default]
    Draw,
    Erase,
    Pan,
    Select,
}

/// What a pointer or a finger did. A finger has an id for as long as it is down.
#[derive(Clone, Copy, Debug)]
pub enum GestureEvent {
    Press(PointerButton, DVec2),
    /// A press with the key held that makes any drag a pan.
    Grab(PointerButton, DVec2),
    Move(DVec2),
    Release(PointerButton),
    FingerDown(u64, DVec2),
    FingerMove(u64, DVec2),
    FingerUp(u64),
    /// The system took the touch away.
    FingerLost(u64),
    /// Another window has come to the front, and may be the one that gets the release.
    FocusLost,
}

/// What the user means by a gesture.
#[derive(Clone, Debug, PartialEq)]
pub enum Intent {
    /// Moves the board across the screen by an offset in points.
    Pan(DVec2),
    /// Zooms about a point, by a power of two.
    Zoom(DVec2, f64),
    BeginStroke(Cell, Brush),
    ExtendStroke(Vec<Cell>),
    /// Takes the stroke back: its finger was the first of a pinch, or was lost.
    RetractStroke,
    Select(Option<Rect>),
    /// A drag is holding the selection at this offset, and has not dropped it yet.
    DragSelection(Cell),
    /// Moves the selection's cells by this offset.
    MoveSelection(Cell),
    /// Drops the pattern in hand.
    Place(Cell),
}

/// What a gesture needs to know of the board's view.
#[derive(Clone, Copy)]
pub struct GestureContext {
    pub camera: Camera,
    pub lattice: Lattice,
    pub tool: Tool,
    pub has_pattern_in_hand: bool,
    pub selection: Option<Rect>,
    pub pixels_per_point: f64,
}

impl GestureContext {
    pub fn cell_at(&self, offset: DVec2) -> Cell {
        self.camera.cell_drawn_at(offset, self.lattice)
    }

    pub fn takes_hold_of_selection(&self, cell: Cell) -> bool {
        self.tool == Tool::Select && self.selection.is_some_and(|area| area.contains(cell))
    }

    fn cells_can_be_drawn(&self) -> bool {
        self.camera.points_per_cell() * self.pixels_per_point >= FEWEST_PIXELS_TO_DRAW
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum GestureState {
    #[default]
    Idle,
    /// One finger is down and has not moved: it may tap, drag, or be joined by another.
    Touching {
        start: DVec2,
    },
    Painting {
        last: Cell,
    },
    Panning {
        last: DVec2,
    },
    /// This lasts until all fingers are up, so that the last finger of a pinch cannot draw.
    Pinching,
    /// A release drops the pattern in hand; a drag pans instead.
    Placing {
        start: DVec2,
    },
    Selecting {
        start: Cell,
        has_moved: bool,
    },
    /// `offset` is none until the pointer has left the cell where it took hold.
    Dragging {
        start: Cell,
        offset: Option<Cell>,
    },
}

struct Finger {
    id: u64,
    position: DVec2,
}

/// A gesture belongs either to one button or to fingers, and other buttons and fingers are ignored
/// until it ends.
#[derive(Default)]
pub struct Gesture {
    state: GestureState,
    button: Option<PointerButton>,
    /// In the order in which they came down.
    fingers: Vec<Finger>,
}

impl Gesture {
    pub fn is_idle(&self) -> bool {
        self.state == GestureState::Idle
    }

    pub fn is_panning(&self) -> bool {
        matches!(self.state, GestureState::Panning { .. })
    }

    pub fn has_fingers(&self) -> bool {
        !self.fingers.is_empty()
    }

    /// Takes any event in any state. One that makes no sense there is ignored.
    pub fn handle(&mut self, event: GestureEvent, context: &GestureContext) -> Vec<Intent> {
        let intents = match event {
            GestureEvent::Press(button, at) => Vec::from_iter(self.press(button, at, context)),
            GestureEvent::Grab(button, at) => {
                self.grab(button, at);
                Vec::new()
            }
            GestureEvent::FocusLost => {
                *self = Self::default();
                Vec::new()
            }
            GestureEvent::Move(at) => Vec::from_iter(self.move_pointer(at, context)),
            GestureEvent::Release(button) => Vec::from_iter(self.release(button, context)),
            GestureEvent::FingerDown(id, at) => Vec::from_iter(self.add_finger(id, at)),
            GestureEvent::FingerMove(id, at) => self.move_finger(id, at, context),
            GestureEvent::FingerUp(id) => self.lift_finger(id, context),
            GestureEvent::FingerLost(id) => Vec::from_iter(self.lose_finger(id)),
        };
        debug_assert!(self.button.is_none() || !self.has_fingers());
        debug_assert_eq!(self.is_idle(), self.button.is_none() && !self.has_fingers());
        intents
    }

    fn press(
        &mut self,
        button: PointerButton,
        at: DVec2,
        context: &GestureContext,
    ) -> Option<Intent> {
        if !self.is_idle() {
            return None;
        }
        self.button = Some(button);
        self.begin(button, at, context)
    }

    fn grab(&mut self, button: PointerButton, at: DVec2) {
        if self.is_idle() {
            self.button = Some(button);
            self.state = GestureState::Panning { last: at };
        }
    }

    fn move_pointer(&mut self, at: DVec2, context: &GestureContext) -> Option<Intent> {
        if self.has_fingers() {
            return None;
        }
        self.drag(at, context)
    }

    fn release(&mut self, button: PointerButton, context: &GestureContext) -> Option<Intent> {
        if self.button != Some(button) {
            return None;
        }
        self.button = None;
        self.end(context)
    }

    fn add_finger(&mut self, id: u64, position: DVec2) -> Option<Intent> {
        if self.button.is_some() {
            return None;
        }
        self.fingers.push(Finger { id, position });
        if self.fingers.len() == 1 {
            self.state = GestureState::Touching { start: position };
            return None;
        }
        self.abandon_for(GestureState::Pinching)
    }

    fn move_finger(&mut self, id: u64, to: DVec2, context: &GestureContext) -> Vec<Intent> {
        let Some(index) = self.fingers.iter().position(|finger| finger.id == id) else {
            return Vec::new();
        };
        let from = self.fingers[index].position;
        self.fingers[index].position = to;
        if self.state == GestureState::Pinching {
            return self.pinch(index, from, to);
        }
        let mut intents = Vec::new();
        if let GestureState::Touching { start } = self.state
            && start.distance(to) > TAP_SLOP
        {
            intents.extend(self.begin(PointerButton::Primary, start, context));
        }
        intents.extend(self.drag(to, context));
        intents
    }

    /// Keeps the board under the first two fingers, one of which has moved.
    fn pinch(&self, moved_index: usize, from: DVec2, to: DVec2) -> Vec<Intent> {
        let other = match (&self.fingers[..], moved_index) {
            ([_only], _) => return vec![Intent::Pan(to - from)],
            ([_, second, ..], 0) => second.position,
            ([first, ..], 1) => first.position,
            _ => return Vec::new(),
        };
        // Fingers that meet would otherwise ask for an infinite zoom.
        let gap_from_other = |position: DVec2| position.distance(other).max(1.0);
        let spread = gap_from_other(to) / gap_from_other(from);
        let midpoint_shift = (to - from) / 2.0;
        vec![
            Intent::Pan(midpoint_shift),
            Intent::Zoom(to.midpoint(other), spread.log2()),
        ]
    }

    fn lift_finger(&mut self, id: u64, context: &GestureContext) -> Vec<Intent> {
        let was_last = self.remove_finger(id);
        if !was_last {
            return Vec::new();
        }
        let mut intents = Vec::new();
        // A finger that never moved has tapped, which is a click.
        if let GestureState::Touching { start } = self.state {
            intents.extend(self.begin(PointerButton::Primary, start, context));
        }
        intents.extend(self.end(context));
        intents
    }

    fn lose_finger(&mut self, id: u64) -> Option<Intent> {
        let was_last = self.remove_finger(id);
        if !was_last {
            return None;
        }
        self.abandon_for(GestureState::Idle)
    }

    /// Says whether that was the last finger down.
    fn remove_finger(&mut self, id: u64) -> bool {
        let had_fingers = self.has_fingers();
        self.fingers.retain(|finger| finger.id != id);
        had_fingers && !self.has_fingers()
    }

    /// Starts whatever the button does with this tool. Where it can do nothing else, it pans.
    fn begin(
        &mut self,
        button: PointerButton,
        at: DVec2,
        context: &GestureContext,
    ) -> Option<Intent> {
        let cell = context.cell_at(at);
        let is_primary = button == PointerButton::Primary;
        if is_primary && context.has_pattern_in_hand {
            self.state = GestureState::Placing { start: at };
        } else if is_primary && context.takes_hold_of_selection(cell) {
            self.state = GestureState::Dragging {
                start: cell,
                offset: None,
            };
        } else if is_primary && context.tool == Tool::Select {
            self.state = GestureState::Selecting {
                start: cell,
                has_moved: false,
            };
        } else if let Some(brush) = brush_of(button, context.tool)
            && context.cells_can_be_drawn()
        {
            self.state = GestureState::Painting { last: cell };
            return Some(Intent::BeginStroke(cell, brush));
        } else {
            self.state = GestureState::Panning { last: at };
        }
        None
    }

    fn drag(&mut self, at: DVec2, context: &GestureContext) -> Option<Intent> {
        let cell = context.cell_at(at);
        match self.state {
            GestureState::Painting { last } if last != cell => {
                self.state = GestureState::Painting { last: cell };
                Some(Intent::ExtendStroke(line(last, cell)))
            }
            GestureState::Panning { last } => {
                self.state = GestureState::Panning { last: at };
                Some(Intent::Pan(at - last))
            }
            GestureState::Placing { start } if start.distance(at) > TAP_SLOP => {
                self.state = GestureState::Panning { last: at };
                Some(Intent::Pan(at - start))
            }
            GestureState::Selecting { start, has_moved } if has_moved || start != cell => {
                self.state = GestureState::Selecting {
                    start,
                    has_moved: true,
                };
                let area = Rect::of_cell(start).union(Rect::of_cell(cell));
                Some(Intent::Select(Some(area)))
            }
            GestureState::Dragging { start, offset } if offset.is_some() || start != cell => {
                let by = cell.offset(-start.x, -start.y);
                self.state = GestureState::Dragging {
                    start,
                    offset: Some(by),
                };
                Some(Intent::DragSelection(by))
            }
            _ => None,
        }
    }

    fn end(&mut self, context: &GestureContext) -> Option<Intent> {
        let ended = self.state;
        self.state = GestureState::Idle;
        match ended {
            GestureState::Placing { start } => Some(Intent::Place(context.cell_at(start))),
            GestureState::Selecting { has_moved, .. } if !has_moved => Some(Intent::Select(None)),
            GestureState::Dragging { offset, .. } => {
                Some(offset.map_or(Intent::Select(None), Intent::MoveSelection))
            }
            _ => None,
        }
    }

    /// Leaves a gesture unfinished, and takes back what it has drawn.
    fn abandon_for(&mut self, next: GestureState) -> Option<Intent> {
        let was_painting = matches!(self.state, GestureState::Painting { .. });
        self.state = next;
        was_painting.then_some(Intent::RetractStroke)
    }
}

fn brush_of(button: PointerButton, tool: Tool) -> Option<Brush> {
    match (button, tool) {
        (PointerButton::Primary, Tool::Draw) => Some(Brush::PLAIN),
        (PointerButton::Primary, Tool::Erase) | (PointerButton::Secondary, _) => Some(Brush::Erase),
        _ => None,
    }
}

/// The cells after `from` on the straight way to `to`, each touching the one before.
fn line(from: Cell, to: Cell) -> Vec<Cell> {
    let dx = to.x.saturating_sub(from.x);
    let dy = to.y.saturating_sub(from.y);
    let steps = dx.saturating_abs().max(dy.saturating_abs());
    if steps > LONGEST_LINE {
        return vec![to];
    }
    // This is `distance * step / steps`, rounded to the nearest whole number.
    let along = |distance: i64, step: i64| (2 * distance * step + steps).div_euclid(2 * steps);
    (1..=steps)
        .map(|step| from.offset(along(dx, step), along(dy, step)))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line_to(x: i64, y: i64) -> Vec<(i64, i64)> {
        let cells = line(Cell::new(0, 0), Cell::new(x, y));
        cells.iter().map(|cell| (cell.x, cell.y)).collect()
    }

    #[test]
    fn a_line_leaves_out_its_start_and_takes_the_nearest_cells() {
        assert_eq!(line_to(5, 2), [(1, 0), (2, 1), (3, 1), (4, 2), (5, 2)]);
        assert_eq!(line_to(-1, -3), [(0, -1), (-1, -2), (-1, -3)]);
    }

    #[test]
    fn a_line_to_its_own_start_is_empty() {
        assert_eq!(line_to(0, 0), []);
    }

    #[test]
    fn a_jump_across_the_whole_plane_paints_only_its_end() {
        let far = Cell::new(i64::MAX, i64::MIN);
        assert_eq!(line(Cell::new(-9, 9), far), [far]);
    }
}
