//! Picks out egui's pointer and touch events that are meant for a board.

use crate::app::input::gesture::Event;
use egui::{Id, Pos2, TouchPhase, Ui};
use glam::DVec2;

pub fn to_dvec2(vector: egui::Vec2) -> DVec2 {
    DVec2::new(vector.x.into(), vector.y.into())
}

/// A board's place among the other widgets, in one frame.
pub struct PointerTarget<'a> {
    pub ui: &'a Ui,
    pub id: Id,
    pub area: egui::Rect,
    /// A finger is on the screen. egui reports it as a mouse too, and only one of the two may count.
    pub is_touched: bool,
}

impl PointerTarget<'_> {
    /// Where the pointer is, if it is over the board.
    pub fn hover_position(&self) -> Option<Pos2> {
        let position = self.ui.input(|input| input.pointer.latest_pos())?;
        self.is_uncovered_at(position).then_some(position)
    }

    /// A gesture must begin on the board, but it goes on and ends wherever the pointer is.
    pub fn gesture_event(&self, event: &egui::Event) -> Option<Event> {
        match *event {
            egui::Event::PointerButton {
                pos,
                button,
                pressed,
                modifiers,
                ..
            } => {
                if !pressed {
                    return Some(Event::Release(button));
                }
                let is_ours = !self.is_touched && self.takes_press_at(pos);
                let press = if modifiers.shift {
                    Event::Grab
                } else {
                    Event::Press
                };
                is_ours.then(|| press(button, self.offset(pos)))
            }
            egui::Event::PointerMoved(pos) => Some(Event::Move(self.offset(pos))),
            egui::Event::Touch { id, phase, pos, .. } => self.touch_event(id.0, phase, pos),
            egui::Event::WindowFocused(false) => Some(Event::FocusLost),
            _ => None,
        }
    }

    fn touch_event(&self, finger: u64, phase: TouchPhase, position: Pos2) -> Option<Event> {
        let offset = self.offset(position);
        match phase {
            TouchPhase::Start => self
                .takes_press_at(position)
                .then_some(Event::FingerDown(finger, offset)),
            TouchPhase::Move => Some(Event::FingerMove(finger, offset)),
            TouchPhase::End => Some(Event::FingerUp(finger)),
            TouchPhase::Cancel => Some(Event::FingerLost(finger)),
        }
    }

    fn offset(&self, position: Pos2) -> DVec2 {
        to_dvec2(position - self.area.center())
    }

    /// Whether the board is what is seen there, with no window or notice over it.
    fn is_uncovered_at(&self, position: Pos2) -> bool {
        let top_layer = self.ui.ctx().layer_id_at(position);
        self.area.contains(position)
            && self.ui.clip_rect().contains(position)
            && top_layer.is_none_or(|layer| layer == self.ui.layer_id())
    }

    /// A press that closes a menu, or that takes hold of a panel's edge, must not also draw.
    fn takes_press_at(&self, position: Pos2) -> bool {
        let context = self.ui.ctx();
        let drags_another = context.dragged_id().is_some_and(|id| id != self.id);
        self.is_uncovered_at(position) && !egui::Popup::is_any_open(context) && !drags_another
    }
}
