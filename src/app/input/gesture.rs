//! Turns presses, moves and touches into what they mean. It knows no window: positions are points
//! from the middle of the view.

use crate::document::Brush;
use crate::life::{Cell, Rect};
use crate::render::Camera;
use egui::PointerButton;
use glam::DVec2;

/// A finger that moves less than this has tapped.
const TAP_SLOP: f64 = 8.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tool {
    #[default]
    Draw,
    Erase,
    Pan,
    Select,
}

#[derive(Clone, Copy, Debug)]
pub enum Event {
    Press(PointerButton, DVec2),
    Move(DVec2),
    Release(PointerButton),
    FingerDown(u64, DVec2),
    FingerMove(u64, DVec2),
    FingerUp(u64),
    /// The system took the touch away.
    FingerLost(u64),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Intent {
    Pan(DVec2),
    /// By a power of two, about a point.
    Zoom(DVec2, f64),
    BeginStroke(Cell, Brush),
    ExtendStroke(Vec<Cell>),
    /// The stroke was the first finger of a pinch.
    RetractStroke,
    Select(Option<Rect>),
    Place(Cell),
}

/// What a gesture needs to know of the board's view.
#[derive(Clone, Copy)]
pub struct Scope {
    pub camera: Camera,
    pub tool: Tool,
    pub has_pattern_in_hand: bool,
    pub pixels_per_point: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum State {
    #[default]
    Idle,
    /// One finger is down and has not moved: it may tap, drag, or be joined by another.
    Touching(DVec2),
    Painting(Cell),
    Panning(DVec2),
    /// Also while one finger is left of a pinch, so that it cannot draw.
    Pinching,
    Placing(DVec2),
    Selecting {
        from: Cell,
        has_moved: bool,
    },
}

#[derive(Default)]
pub struct Gesture {
    state: State,
    button: Option<PointerButton>,
    fingers: Vec<(u64, DVec2)>,
}

/// The cells after `from` on the way to `to`, each touching the last.
fn line(from: Cell, to: Cell) -> Vec<Cell> {
    /// The view has jumped; no hand moves so far.
    const LONGEST: i64 = 20_000;
    let (dx, dy) = (to.x.saturating_sub(from.x), to.y.saturating_sub(from.y));
    let steps = dx.saturating_abs().max(dy.saturating_abs());
    let along = |distance: i64, step: i64| (2 * distance * step + steps).div_euclid(2 * steps);
    if steps > LONGEST {
        vec![to]
    } else {
        (1..=steps)
            .map(|step| from.offset(along(dx, step), along(dy, step)))
            .collect()
    }
}

impl Gesture {
    pub fn is_idle(&self) -> bool {
        self.state == State::Idle
    }

    pub fn is_panning(&self) -> bool {
        matches!(self.state, State::Panning(_))
    }

    pub fn has_fingers(&self) -> bool {
        !self.fingers.is_empty()
    }

    pub fn handle(&mut self, event: Event, scope: &Scope) -> Vec<Intent> {
        match event {
            Event::Press(button, at) if self.is_idle() => {
                self.button = Some(button);
                self.begin(button, at, scope).into_iter().collect()
            }
            Event::Move(at) if self.button.is_some() => self.drag(at, scope).into_iter().collect(),
            Event::Release(button) if self.button == Some(button) => {
                self.button = None;
                self.end(scope).into_iter().collect()
            }
            Event::FingerDown(finger, at) if self.button.is_none() => {
                self.fingers.push((finger, at));
                let before = std::mem::replace(
                    &mut self.state,
                    if self.fingers.len() == 1 {
                        State::Touching(at)
                    } else {
                        State::Pinching
                    },
                );
                matches!(before, State::Painting(_))
                    .then_some(Intent::RetractStroke)
                    .into_iter()
                    .collect()
            }
            Event::FingerMove(finger, at) => self.move_finger(finger, at, scope),
            Event::FingerUp(finger) | Event::FingerLost(finger)
                if self.fingers.iter().any(|held| held.0 == finger) =>
            {
                self.fingers.retain(|held| held.0 != finger);
                match (self.state, event) {
                    _ if self.has_fingers() => Vec::new(),
                    (state, Event::FingerLost(_)) => {
                        self.state = State::Idle;
                        matches!(state, State::Painting(_))
                            .then_some(Intent::RetractStroke)
                            .into_iter()
                            .collect()
                    }
                    (State::Touching(at), _) => [
                        self.begin(PointerButton::Primary, at, scope),
                        self.end(scope),
                    ]
                    .into_iter()
                    .flatten()
                    .collect(),
                    _ => self.end(scope).into_iter().collect(),
                }
            }
            _ => Vec::new(),
        }
    }

    fn begin(&mut self, button: PointerButton, at: DVec2, scope: &Scope) -> Option<Intent> {
        let cell = scope.camera.cell_at(at);
        let cells_are_visible = scope.camera.points_per_cell() * scope.pixels_per_point >= 0.999;
        let stroke = |brush| {
            (
                State::Painting(cell),
                Some(Intent::BeginStroke(cell, brush)),
            )
        };
        let intent;
        (self.state, intent) = match (button, scope.tool) {
            (PointerButton::Primary, _) if scope.has_pattern_in_hand => (State::Placing(at), None),
            (PointerButton::Primary, Tool::Select) => (
                State::Selecting {
                    from: cell,
                    has_moved: false,
                },
                None,
            ),
            (PointerButton::Primary, Tool::Draw) if cells_are_visible => stroke(Brush::Toggle),
            (PointerButton::Primary, Tool::Erase) | (PointerButton::Secondary, _)
                if cells_are_visible =>
            {
                stroke(Brush::Erase)
            }
            _ => (State::Panning(at), None),
        };
        intent
    }

    fn drag(&mut self, at: DVec2, scope: &Scope) -> Option<Intent> {
        let cell = scope.camera.cell_at(at);
        match &mut self.state {
            State::Painting(last) if *last != cell => Some(Intent::ExtendStroke(line(
                std::mem::replace(last, cell),
                cell,
            ))),
            State::Panning(last) => Some(Intent::Pan(at - std::mem::replace(last, at))),
            &mut State::Placing(start) if start.distance(at) > TAP_SLOP => {
                self.state = State::Panning(at);
                Some(Intent::Pan(at - start))
            }
            State::Selecting { from, has_moved } if *has_moved || *from != cell => {
                *has_moved = true;
                Some(Intent::Select(Some(
                    Rect::of_cell(*from).union(Rect::of_cell(cell)),
                )))
            }
            _ => None,
        }
    }

    fn end(&mut self, scope: &Scope) -> Option<Intent> {
        match std::mem::take(&mut self.state) {
            State::Placing(at) => Some(Intent::Place(scope.camera.cell_at(at))),
            State::Selecting {
                has_moved: false, ..
            } => Some(Intent::Select(None)),
            _ => None,
        }
    }

    fn move_finger(&mut self, finger: u64, at: DVec2, scope: &Scope) -> Vec<Intent> {
        let Some(index) = self.fingers.iter().position(|held| held.0 == finger) else {
            return Vec::new();
        };
        let from = std::mem::replace(&mut self.fingers[index].1, at);
        match self.state {
            State::Touching(start) if start.distance(at) > TAP_SLOP => [
                self.begin(PointerButton::Primary, start, scope),
                self.drag(at, scope),
            ]
            .into_iter()
            .flatten()
            .collect(),
            State::Pinching if self.fingers.len() == 1 => vec![Intent::Pan(at - from)],
            State::Pinching if index < 2 => {
                let other = self.fingers[1 - index].1;
                let spread = at.distance(other).max(1.0) / from.distance(other).max(1.0);
                vec![
                    Intent::Pan((at - from) / 2.0),
                    Intent::Zoom(at.midpoint(other), spread.log2()),
                ]
            }
            _ => self.drag(at, scope).into_iter().collect(),
        }
    }
}
