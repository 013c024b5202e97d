//! The main board on the screen: its camera, and what is done to its cells.

use super::input::board_input::{BoardInput, BoardKey, InputOptions};
use super::input::gesture::Intent;
use super::look;
use super::{App, Mode};
use crate::document::{Side, Sight, Wishes};
use crate::engine::View;
use crate::life::{Cell, Rect};
use crate::render::{Camera, Scene};
use egui::{Stroke, Ui};
use glam::{DVec2, Vec2};

/// A fitted view comes no closer than 2^this points a cell.
const CLOSEST_FIT: f64 = 4.5;

pub struct BoardView {
    /// The document's board, and in a comparison its partner's.
    pub inputs: [BoardInput; 2],
    pub needs_fitting: bool,
    pub follows: bool,
    /// The rectangle that following keeps in view. It has some slack, so that the view is steady.
    followed: Option<Rect>,
    destination: Option<Cell>,
    /// A cell that was flown to, until the view is moved or the board plays on.
    pub marked: Option<Cell>,
    pub last_scene: Option<Scene>,
    /// What the inspector says of the cell pointed at.
    pub inspection: Option<String>,
}

impl Default for BoardView {
    fn default() -> Self {
        let mut inputs = [BoardInput::default(), BoardInput::default()];
        inputs[0].wants_focus = true;
        Self {
            inputs,
            needs_fitting: true,
            follows: false,
            followed: None,
            destination: None,
            marked: None,
            last_scene: None,
            inspection: None,
        }
    }
}

impl BoardView {
    pub fn fly_to(&mut self, cell: Cell) {
        (
            self.destination,
            self.marked,
            self.follows,
            self.needs_fitting,
        ) = (Some(cell), Some(cell), false, false);
    }
}

fn fitted(area: Rect, size: DVec2) -> Camera {
    let mut camera = Camera::fitting(area, size);
    camera.zoom_about(DVec2::ZERO, camera.zoom().min(CLOSEST_FIT));
    camera
}

fn with_slack(bounds: Rect) -> Rect {
    bounds
        .grown(bounds.width().max(bounds.height()) / 10 + 6)
        .intersection(Rect::EVERYWHERE)
        .unwrap_or(bounds)
}

impl App {
    pub(super) fn show_board(&mut self, ui: &mut Ui, keys: &[BoardKey]) {
        let whole = ui.available_rect_before_wrap();
        if whole.width() < 8.0 || whole.height() < 8.0 {
            return;
        }
        let partner = self
            .status
            .partner_view
            .clone()
            .filter(|_| self.mode == Mode::Compare);
        let (left, right) = whole.split_left_right_at_fraction(0.5);
        let panes = match partner {
            Some(view) => vec![
                (
                    Side::Own,
                    left.with_max_x(left.max.x - 2.0),
                    self.status.view.clone(),
                ),
                (Side::Partner, right.with_min_x(right.min.x + 2.0), view),
            ],
            None => vec![(Side::Own, whole, self.status.view.clone())],
        };
        let is_split = panes.len() == 2;
        self.view.inputs[1].has_focus &= is_split;
        // Panels take a frame to find their size, and a fit must wait for that.
        let is_laid_out =
            std::mem::replace(&mut self.view.inputs[0].area, panes[0].1) == panes[0].1;
        for &(side, area, _) in &panes {
            let setting = InputOptions {
                name: if side == Side::Own {
                    "The board"
                } else {
                    "The partner's board"
                },
                topology: self.status.topology,
                tool: self.settings.tool,
                has_pattern_in_hand: self.in_hand.is_some(),
                zoom_sensitivity: Some(self.settings.zoom_sensitivity),
                keys,
            };
            for intent in self.view.inputs[side as usize].show(ui, area, &mut self.camera, &setting)
            {
                self.carry_out(intent, side);
            }
        }
        // After the input, which was aimed at the picture as it was.
        if !is_laid_out {
            ui.ctx().request_repaint();
        } else if self.status.is_ready
            && (self.mode != Mode::Compare || self.status.verdict.is_some())
        {
            self.steer_camera(ui);
        }
        self.view.inspection = None;
        for (side, area, view) in panes {
            let scale = ui.pixels_per_point();
            let [corner, end] =
                [area.min, area.max].map(|at| (Vec2::new(at.x, at.y) * scale).round().as_uvec2());
            let (topology, camera, palette) =
                (self.status.topology, self.camera, look::palette(ui));
            self.scenes.push(Scene {
                view,
                topology,
                camera,
                palette,
                shows_grid: self.settings.shows_grid,
                corner,
                size: end - corner,
                pixels_per_point: scale.into(),
            });
            self.paint_overlays(ui, &ui.painter_at(area), side);
        }
        if is_split {
            ui.painter().vline(
                whole.center().x,
                whole.y_range(),
                Stroke::new(2.0, ui.visuals().weak_text_color()),
            );
        }
        self.view.last_scene = self.scenes.first().cloned();
    }

    fn steer_camera(&mut self, ui: &Ui) {
        let (size, view) = (self.view_size(), &mut self.view);
        let bounds = self.status.bounds;
        if std::mem::take(&mut view.needs_fitting) {
            self.camera = fitted(
                self.status
                    .topology
                    .extent(bounds.map(with_slack))
                    .unwrap_or(Rect::ORIGIN),
                size,
            );
            (view.followed, view.destination, view.marked) = (None, None, None);
            view.inputs[0].stop_gliding();
        }
        view.marked
            .take_if(|_| view.follows || (self.status.playing && view.destination.is_none()));
        if let Some(bounds) = bounds.filter(|_| view.follows) {
            let is_snug = |followed: &Rect| {
                followed.covers(bounds) && followed.area() / 6 <= with_slack(bounds).area()
            };
            let followed = *view
                .followed
                .insert(view.followed.filter(is_snug).unwrap_or(with_slack(bounds)));
            self.ease_toward(fitted(followed, size), ui);
        } else if let Some(cell) = view.destination {
            let mut target = self.camera;
            target.look_at(cell);
            // Rise far enough to see the way, and come down close.
            let way = self.camera.offset_of(cell).length() / size.min_element();
            target.zoom_about(
                DVec2::ZERO,
                if way > 1.0 {
                    self.camera.zoom() - way.log2() - 1.0
                } else {
                    4.0
                },
            );
            if self.ease_toward(target, ui) && way <= 1.0 {
                self.view.destination = None;
            }
        }
    }

    /// Says whether the camera has arrived.
    fn ease_toward(&mut self, target: Camera, ui: &Ui) -> bool {
        let (cell, fraction) = target.locate(DVec2::ZERO);
        let (way, climb) = (
            self.camera.offset_of(cell) + fraction * self.camera.points_per_cell(),
            target.zoom() - self.camera.zoom(),
        );
        if (way.length() < 0.5 && climb.abs() < 0.01) || self.settings.limits_flashing {
            self.camera = target;
            self.view
                .destination
                .inspect(|_| ui.ctx().request_repaint());
            return true;
        }
        let share = 1.0 - (-f64::from(ui.input(|input| input.stable_dt)) / 0.09).exp();
        // Coming down, the goal is held where it is on the screen, so that it is not lost from sight.
        self.camera.pan(-way * share);
        self.camera.zoom_about(
            if climb > 0.0 {
                way * (1.0 - share)
            } else {
                DVec2::ZERO
            },
            self.camera.zoom() + climb * share,
        );
        ui.ctx().request_repaint();
        false
    }

    fn carry_out(&mut self, intent: Intent, side: Side) {
        self.settings.was_welcomed |= matches!(intent, Intent::BeginStroke(..) | Intent::Place(_));
        match intent {
            Intent::Pan(_) | Intent::Zoom(..) => {
                (self.view.follows, self.view.destination, self.view.marked) = (false, None, None)
            }
            Intent::BeginStroke(cell, brush) => self.session.work("Drawing", move |desk, _| {
                desk.draw(side, &[cell], Some(brush))
            }),
            Intent::ExtendStroke(cells) => self
                .session
                .work("Drawing", move |desk, _| desk.draw(side, &cells, None)),
            Intent::RetractStroke => self.session.work("Drawing", |desk, progress| {
                desk.document.retract_stroke(progress)
            }),
            Intent::Select(area) => {
                let topology = self.status.topology;
                let one_lap = |area: Rect| {
                    Rect::at(
                        area.corner(),
                        area.width().min(topology.area().width()),
                        area.height().min(topology.area().height()),
                    )
                };
                self.selection = area.and_then(|area| {
                    if topology.wraps() {
                        Some(one_lap(area))
                    } else {
                        area.intersection(topology.area())
                    }
                });
            }
            Intent::Place(cell) => {
                let Some((clip, rule)) = self.in_hand.as_ref().map(|in_hand| {
                    (
                        in_hand.clip.clone(),
                        in_hand.rule.filter(|&rule| rule != self.status.rule),
                    )
                }) else {
                    return;
                };
                self.session.work("Placing", move |desk, progress| {
                    desk.document.place(&clip, cell, rule, progress)
                });
                rule.into_iter().for_each(|rule| {
                    self.tell(format!("The rule is now {rule}, which this pattern needs."))
                });
            }
        }
    }

    pub(super) fn view_size(&self) -> DVec2 {
        self.view.inputs[0].size()
    }

    /// Whether the view shows only a small part of what there is.
    pub(super) fn wants_minimap(&self) -> bool {
        let (whole, visible) = (
            self.status.topology.extent(self.status.bounds),
            self.camera.visible(self.view_size()),
        );
        let is_part = |whole: Rect| {
            visible.width() < whole.width() / 2 || visible.height() < whole.height() / 2
        };
        self.settings.shows_minimap && self.mode == Mode::Board && whole.is_some_and(is_part)
    }

    pub(super) fn view_wishes(&self) -> Wishes {
        let (level, visible) = (
            self.camera.level(self.context.pixels_per_point().into()),
            self.camera.visible(self.view_size()),
        );
        // Some margin, on a coarse grid, so that most small moves need nothing new.
        let grid = level.min(54) + 6;
        let blocks = visible.in_blocks(grid).grown(1);
        let edge = |block: i64| block.saturating_mul(1 << grid);
        let area = Rect {
            left: edge(blocks.left),
            top: edge(blocks.top),
            right: edge(blocks.right),
            bottom: edge(blocks.bottom),
        };
        // The board's own textures are drawn as they are; only the level matters then.
        let is_direct = matches!(self.status.view, View::Device(_))
            && self.mode != Mode::Compare
            && !self.settings.shows_activity;
        let area = if is_direct {
            Rect::ORIGIN
        } else {
            area.intersection(Rect::EVERYWHERE).unwrap_or(visible)
        };
        Wishes {
            sight: (!self.view.needs_fitting).then_some(Sight {
                area,
                level,
                with_activity: self.settings.shows_activity,
            }),
            close_up: self.shows_counts().then(|| visible.grown(3)),
            wants_overview: self.wants_minimap(),
            ..Wishes::default()
        }
    }
}
