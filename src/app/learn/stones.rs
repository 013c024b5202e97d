//! A lesson's board: stones on the points of a Go board, stepped by the reference engine.

use crate::app::action::Action;
use crate::app::input::board_input::{BoardInput, BoardKey, InputOptions};
use crate::app::input::gesture::{Intent, Tool};
use crate::app::inspector::Inspector;
use crate::app::settings::Settings;
use crate::document::{Brush, Speed};
use crate::engine::sparse::{self, LiveCells};
use crate::formats::library;
use crate::life::{Cell, Rect, Rule, Size, Topology, format_count};
use crate::render::Camera;
use egui::Ui;
use glam::DVec2;
use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// The old sets kept for Back hold at most this many cells between them.
const MOST_REMEMBERED: usize = 4_000_000;
/// A lesson's board is stepped on the window's own thread, so it must stay small.
const MOST_STONES: usize = 30_000;
pub const STAGES: usize = 5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Plain,
    /// A step is shown in five stages.
    Staged,
    /// It can be panned and zoomed, and has a speed.
    AtLarge,
}

pub struct Stones {
    pub live: LiveCells,
    pub generation: u64,
    pub stage: usize,
    pub playing: bool,
    pub picked: Option<Cell>,
    pub shows_counts: bool,
    /// A click picks a point, and leaves its stone as it is.
    pub only_picks: bool,
    /// Steps the wrong way, to show why that is wrong.
    pub updates_in_place: bool,
    pub topology: Topology,
    /// Generations a second.
    pub speed: f64,
    pub(in crate::app) board_input: BoardInput,
    pub(super) slider_has_focus: bool,
    pub(super) kind: Kind,
    start: LiveCells,
    past: VecDeque<LiveCells>,
    before_stroke: LiveCells,
    stroke_draws: bool,
    pub(super) camera: Camera,
    /// What to bring into view.
    framing: Option<Rect>,
    last_step: Instant,
}

impl Default for Stones {
    fn default() -> Self {
        Self::new(Kind::Plain, "blinker")
    }
}

impl Stones {
    pub fn new(kind: Kind, id: &str) -> Self {
        let (live, start, past, before_stroke, camera, board_input) = Default::default();
        let mut stones = Self {
            live,
            generation: 0,
            stage: 0,
            playing: false,
            picked: None,
            shows_counts: false,
            only_picks: false,
            updates_in_place: false,
            topology: Topology::Plane,
            speed: [2.0, 1.0, 10.0][kind as usize],
            board_input,
            slider_has_focus: false,
            kind,
            start,
            past,
            before_stroke,
            stroke_draws: true,
            camera,
            framing: None,
            last_step: Instant::now(),
        };
        stones.set(id);
        stones
    }

    /// Starts again from a library pattern.
    pub fn set(&mut self, id: &str) {
        let cells = library::find(id)
            .and_then(|entry| {
                entry
                    .pattern
                    .cells
                    .flattened(&crate::life::Budget::unlimited())
                    .ok()
            })
            .unwrap_or_default();
        let centre = cells.bounds().map(Rect::centre).unwrap_or_default();
        self.start = cells
            .cells()
            .map(|cell| cell.offset(-centre.x, -centre.y))
            .collect();
        (self.topology, self.updates_in_place) = (Topology::Plane, false);
        self.perform(&Action::Reset);
    }

    pub fn frame(&mut self, side: u32) {
        self.framing = Some(Size::square(side).centred());
    }

    pub fn sets_remembered(&self) -> usize {
        self.past.len()
    }

    /// Says whether the action was one for a board.
    pub(in crate::app) fn perform(&mut self, action: &Action) -> bool {
        let last_stage = if self.kind == Kind::Staged {
            STAGES - 1
        } else {
            0
        };
        self.playing = if *action == Action::PlayPause {
            !self.playing
        } else {
            self.playing
                && !matches!(
                    action,
                    Action::Step | Action::Back | Action::Reset | Action::Clear
                )
        };
        match action {
            Action::PlayPause => self.last_step = Instant::now(),
            Action::Step => self.forward(),
            Action::Back if self.stage > 0 => self.stage -= 1,
            Action::Back => {
                if let Some(earlier) = self.past.pop_back() {
                    (self.live, self.generation, self.stage) =
                        (earlier, self.generation - 1, last_stage);
                }
            }
            Action::Reset | Action::Clear => {
                self.start.retain(|_| *action == Action::Reset);
                (self.live, self.generation, self.stage, self.past) =
                    (self.start.clone(), 0, 0, VecDeque::new());
                self.perform(&Action::WholeBoard);
            }
            Action::WholeBoard => {
                let around = Rect::around_cells(&self.live)
                    .map(|bounds| bounds.grown(if self.kind == Kind::AtLarge { 10 } else { 2 }));
                let least = self
                    .topology
                    .size()
                    .unwrap_or(Size::square(if self.kind == Kind::AtLarge {
                        23
                    } else {
                        9
                    }))
                    .centred();
                self.framing = Rect::around(
                    around
                        .filter(|_| self.topology == Topology::Plane)
                        .into_iter()
                        .chain([least]),
                );
            }
            Action::ZoomIn | Action::ZoomOut => self.board_input.glide(
                DVec2::ZERO,
                if *action == Action::ZoomIn { 1.0 } else { -1.0 },
            ),
            Action::CellCursor => self.board_input.toggle_cursor(&self.camera),
            _ => return false,
        }
        true
    }

    fn forward(&mut self) {
        if self.kind == Kind::Staged && self.stage + 1 < STAGES {
            self.stage += 1;
            return;
        }
        let next = if self.updates_in_place {
            super::at_large::step_in_place(&self.live)
        } else {
            sparse::step(&self.live, Rule::LIFE, self.topology)
        };
        self.past.push_back(std::mem::replace(&mut self.live, next));
        self.past.pop_front_if(|_| {
            (self.generation as usize).saturating_mul(self.live.len() + 8) > MOST_REMEMBERED
        });
        (self.generation, self.stage) = (self.generation + 1, 0);
        self.playing &= (1..MOST_STONES).contains(&self.live.len());
        let is_outside = |cell: &Cell| {
            !self
                .camera
                .visible(self.board_input.size())
                .grown(-1)
                .contains(*cell)
        };
        if self.kind != Kind::AtLarge && self.live.iter().any(is_outside) {
            let side = self
                .camera
                .visible(self.board_input.size())
                .width()
                .min(self.camera.visible(self.board_input.size()).height())
                - 2;
            let centre = Rect::around_cells(&self.live)
                .map(Rect::centre)
                .unwrap_or_default();
            self.framing = Rect::around(
                self.live
                    .iter()
                    .map(|&cell| Rect::of_cell(cell).grown(1))
                    .chain([Rect::of_cell(centre).grown((side.min(11) - 1) / 2)]),
            );
        }
    }

    fn play(&mut self, ui: &Ui, settings: &Settings) {
        let interval =
            Duration::from_secs_f64(self.speed.recip()).max(Speed::frame(settings.limits_flashing));
        if self.last_step.elapsed() >= interval {
            let due = (self.last_step.elapsed().as_secs_f64().min(0.4) * self.speed)
                .round()
                .max(1.0) as u32;
            self.last_step = Instant::now();
            for _ in 0..due {
                if self.playing && self.last_step.elapsed() < Duration::from_millis(12) {
                    self.forward();
                }
            }
        }
        ui.ctx()
            .request_repaint_after(interval.saturating_sub(self.last_step.elapsed()));
    }

    pub(super) fn inspector(&self) -> Inspector<'_> {
        Inspector {
            live: &self.live,
            rule: Rule::LIFE,
            topology: self.topology,
            board_input: &self.board_input,
            camera: &self.camera,
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, keys: &[BoardKey], settings: &Settings) {
        if self.playing {
            self.play(ui, settings);
        }
        ui.add_space(4.0);
        self.controls(ui);
        let area = ui
            .available_rect_before_wrap()
            .shrink2(egui::vec2(0.0, 4.0));
        let area = if self.kind == Kind::AtLarge {
            area
        } else {
            egui::Rect::from_min_size(area.min, egui::Vec2::splat(area.size().min_elem().max(8.0)))
        };
        let was_resized = self.board_input.area.size() != area.size();
        if was_resized && self.kind != Kind::AtLarge {
            self.perform(&Action::WholeBoard);
        }
        if let Some(framing) = self.framing.take() {
            self.camera = Camera::fitting(
                framing,
                DVec2::new(area.width().into(), area.height().into()),
            );
        }
        let zoom_sensitivity = (self.kind == Kind::AtLarge).then_some(settings.zoom_sensitivity);
        let setting = InputOptions {
            name: "The lesson's board",
            topology: self.topology,
            tool: Tool::Draw,
            has_pattern_in_hand: false,
            zoom_sensitivity,
            keys,
        };
        for intent in self.board_input.show(ui, area, &mut self.camera, &setting) {
            self.carry_out(intent);
        }
        self.picked = self.board_input.pointed_at().or(self.picked);
        self.paint(ui, &ui.painter_at(area));
    }

    fn controls(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            let forward = if self.kind == Kind::Staged {
                "Next"
            } else {
                "Step"
            };
            let mut buttons = vec![
                (
                    if self.playing { "Pause" } else { "Play" },
                    Action::PlayPause,
                ),
                ("Back", Action::Back),
                (forward, Action::Step),
                ("Reset", Action::Reset),
            ];
            if self.kind == Kind::AtLarge {
                buttons.extend([
                    ("Zoom out", Action::ZoomOut),
                    ("Zoom in", Action::ZoomIn),
                    ("Fit", Action::WholeBoard),
                ]);
            }
            for (label, action) in buttons {
                if ui
                    .button(label)
                    .on_hover_text(
                        action
                            .binding()
                            .map(|binding| binding.tooltip())
                            .unwrap_or_default(),
                    )
                    .clicked()
                {
                    self.perform(&action);
                    ui.ctx().request_repaint();
                }
            }
        });
        ui.horizontal_wrapped(|ui| {
            ui.label(format!(
                "Generation {}, {} stones",
                format_count(self.generation),
                format_count(self.live.len() as u64)
            ));
            let speed = egui::Slider::new(&mut self.speed, 1.0..=500.0)
                .logarithmic(true)
                .integer()
                .text("a second");
            self.slider_has_focus = self.kind == Kind::AtLarge && ui.add(speed).has_focus();
        });
    }

    fn carry_out(&mut self, intent: Intent) {
        let cells = match intent {
            Intent::BeginStroke(cell, brush) => {
                (self.picked, self.before_stroke) = (Some(cell), self.live.clone());
                self.stroke_draws = brush == Brush::Toggle
                    && self
                        .topology
                        .locate(cell)
                        .is_none_or(|cell| !self.live.contains(&cell));
                vec![cell]
            }
            Intent::ExtendStroke(cells) => cells,
            Intent::RetractStroke => {
                self.live = self.before_stroke.clone();
                Vec::new()
            }
            _ => return,
        };
        for cell in cells
            .into_iter()
            .filter_map(|cell| self.topology.locate(cell))
            .filter(|_| !self.only_picks)
        {
            let _ = if self.stroke_draws {
                self.live.insert(cell)
            } else {
                self.live.remove(&cell)
            };
        }
        if self.generation == 0 {
            self.start = self.live.clone();
        }
    }
}
