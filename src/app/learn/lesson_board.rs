//! A lesson's board as a widget: its buttons, its view, and what the user does to its stones.

use super::go_board::GoBoard;
use super::sparse_step::StepStage;
use super::stones::Stones;
use crate::app::action::Action;
use crate::app::board_input::gesture::{Intent, Tool};
use crate::app::board_input::{BoardInput, BoardKey, InputOptions};
use crate::app::inspector::Inspector;
use crate::app::keyboard::note_slider;
use crate::app::settings::Settings;
use crate::host::{Duration, Instant};
use crate::life::{Cell, Rect, Rule, Size, format_count};
use crate::render::Camera;
use egui::Ui;
use glam::DVec2;

/// A lesson's board is stepped on the window's own thread, so play stops at this many stones.
const MOST_STONES: usize = 30_000;
/// Steps that do not fit into this much of a frame are dropped.
const STEPPING_TIME_PER_FRAME: Duration = Duration::from_millis(12);
/// When the view recentres on its stones it shows at most this many cells a side, unless the stones
/// need more.
const FOLLOWING_SIDE: i64 = 11;
/// The board never shrinks to nothing, however small the window.
const SMALLEST_SIDE_IN_POINTS: f32 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LessonBoardKind {
    /// A small square that follows its stones, and lights the neighbours of the picked point.
    Plain,
    /// A small square that follows its stones, and shows each step in five stages.
    Staged,
    /// The user pans and zooms it, and sets its speed.
    AtLarge,
}

impl LessonBoardKind {
    fn default_speed(self) -> f64 {
        match self {
            Self::Plain => 2.0,
            Self::Staged => 1.0,
            Self::AtLarge => 10.0,
        }
    }

    /// The view that shows all the stones with some room round them, or a bounded board whole.
    fn view_of_all(self, stones: &Stones) -> Rect {
        if let Some(size) = stones.topology.size() {
            return size.centred();
        }
        let (margin, smallest_side) = match self {
            Self::Plain | Self::Staged => (2, 9),
            Self::AtLarge => (10, 23),
        };
        let smallest = Size::square(smallest_side).centred();
        match stones.bounds() {
            Some(bounds) => bounds.grown(margin).union(smallest),
            None => smallest,
        }
    }
}

pub struct LessonBoard {
    kind: LessonBoardKind,
    pub stones: Stones,
    pub clock: LessonClock,
    /// Always the first stage, unless the board is `LessonBoardKind::Staged`.
    pub stage: StepStage,
    /// The point that was last pointed at.
    pub picked: Option<Cell>,
    pub shows_counts: bool,
    /// A click picks a point, and leaves its stone as it is.
    pub only_picks: bool,
    input: BoardInput,
    camera: Camera,
    /// What to bring into view in the next frame, when the view's size is known.
    wanted_view: Option<Rect>,
}

impl LessonBoard {
    /// `id` names a built-in pattern.
    pub fn new(kind: LessonBoardKind, id: &str) -> Self {
        let stones = Stones::of_pattern(id);
        Self {
            kind,
            wanted_view: Some(kind.view_of_all(&stones)),
            stones,
            clock: LessonClock::paused(kind.default_speed(), Instant::now()),
            stage: StepStage::OldSet,
            picked: None,
            shows_counts: false,
            only_picks: false,
            input: BoardInput::default(),
            camera: Camera::default(),
        }
    }

    /// Starts again, paused, from a built-in pattern.
    pub fn load(&mut self, id: &str) {
        self.stones = Stones::of_pattern(id);
        self.reset();
    }

    pub fn input(&self) -> &BoardInput {
        &self.input
    }

    pub fn inspector(&self) -> Inspector<'_> {
        Inspector {
            live: &self.stones.live,
            rule: Rule::LIFE,
            topology: self.stones.topology,
            board_input: &self.input,
            camera: &self.camera,
        }
    }

    /// Brings a square round the origin into view.
    pub fn view_square(&mut self, side: u32) {
        self.wanted_view = Some(Size::square(side).centred());
    }

    pub fn view_all(&mut self) {
        self.wanted_view = Some(self.kind.view_of_all(&self.stones));
    }

    /// What an action does to a lesson's board. None for the many actions that mean nothing there.
    pub fn effect_of(action: &Action) -> Option<fn(&mut Self)> {
        let effect: fn(&mut Self) = match action {
            Action::PlayPause => |board| board.clock.toggle(Instant::now()),
            Action::Step => Self::step,
            Action::Back => Self::step_back,
            Action::Reset => Self::reset,
            Action::Clear => Self::clear,
            Action::WholeBoard => Self::view_all,
            Action::ZoomIn => |board| board.input.zoom_in(),
            Action::ZoomOut => |board| board.input.zoom_out(),
            Action::CellCursor => |board| board.input.toggle_cursor(&board.camera),
            _ => return None,
        };
        Some(effect)
    }

    pub fn perform(&mut self, action: &Action) {
        if let Some(effect) = Self::effect_of(action) {
            effect(self);
        }
    }

    fn step(&mut self) {
        self.clock.pause();
        self.go_forward();
    }

    fn clear(&mut self) {
        self.stones.clear();
        self.reset();
    }

    fn reset(&mut self) {
        self.clock.pause();
        self.stones.reset();
        self.stage = StepStage::OldSet;
        self.view_all();
    }

    /// Goes on by a stage, or by a generation where there is no further stage to show.
    fn go_forward(&mut self) {
        if self.kind == LessonBoardKind::Staged
            && let Some(next) = self.stage.next()
        {
            self.stage = next;
            return;
        }
        self.stones.step();
        self.stage = StepStage::OldSet;
        if self.stones.live.is_empty() || self.stones.live.len() >= MOST_STONES {
            self.clock.pause();
        }
        if self.kind != LessonBoardKind::AtLarge {
            self.follow_stones();
        }
    }

    fn step_back(&mut self) {
        self.clock.pause();
        if let Some(previous) = self.stage.previous() {
            self.stage = previous;
        } else if self.stones.sets_remembered() > 0 {
            self.stones.step_back();
            if self.kind == LessonBoardKind::Staged {
                self.stage = StepStage::NewSet;
            }
        }
    }

    /// Centres the view on the stones once one of them comes to its edge.
    fn follow_stones(&mut self) {
        let Some(bounds) = self.stones.bounds() else {
            return;
        };
        let inner = self.camera.visible(self.input.size()).grown(-1);
        if inner.covers(bounds) {
            return;
        }
        let side = inner.width().min(inner.height()).min(FOLLOWING_SIDE);
        let square = Rect::of_cell(bounds.centre()).grown((side - 1) / 2);
        self.wanted_view = Some(square.union(bounds.grown(1)));
    }

    pub fn show(&mut self, ui: &mut Ui, keys: &[BoardKey], settings: &Settings) {
        if self.clock.is_playing() {
            self.play(ui, settings);
        }
        ui.add_space(4.0);
        ui.horizontal_wrapped(|ui| self.show_buttons(ui, settings));
        ui.horizontal_wrapped(|ui| self.show_status(ui));

        let area = self.area_in(ui);
        self.fit_view(area);
        self.take_input(ui, area, keys, settings);
        self.paint(ui, area);
    }

    /// Takes the steps that are due, and asks for a frame when the next ones are.
    fn play(&mut self, ui: &Ui, settings: &Settings) {
        let shortest_frame = crate::document::Speed::frame(settings.limits_flashing);
        let began = Instant::now();
        let steps = self.clock.tick(began, shortest_frame);
        for _ in 0..steps {
            if !self.clock.is_playing() || began.elapsed() >= STEPPING_TIME_PER_FRAME {
                break;
            }
            self.go_forward();
        }
        let wait = self.clock.time_to_tick(Instant::now(), shortest_frame);
        ui.ctx().request_repaint_after(wait);
    }

    fn show_buttons(&mut self, ui: &mut Ui, settings: &Settings) {
        let play_label = if self.clock.is_playing() {
            "Pause"
        } else {
            "Play"
        };
        let step_label = match self.kind {
            LessonBoardKind::Staged => "Next",
            LessonBoardKind::Plain | LessonBoardKind::AtLarge => "Step",
        };
        let mut buttons = vec![
            (play_label, Action::PlayPause),
            ("Back", Action::Back),
            (step_label, Action::Step),
            ("Reset", Action::Reset),
        ];
        if self.kind == LessonBoardKind::AtLarge {
            buttons.extend([
                ("Zoom out", Action::ZoomOut),
                ("Zoom in", Action::ZoomIn),
                ("Whole board", Action::WholeBoard),
            ]);
        }
        for (label, action) in buttons {
            self.show_button(ui, label, &action, settings);
        }
    }

    fn show_button(&mut self, ui: &mut Ui, label: &str, action: &Action, settings: &Settings) {
        let tooltip = action
            .binding()
            .map(|binding| settings.keys.tooltip(binding));
        let button = ui.button(label).on_hover_text(tooltip.unwrap_or_default());
        if button.clicked() {
            self.perform(action);
            ui.ctx().request_repaint();
        }
    }

    fn show_status(&mut self, ui: &mut Ui) {
        let generation = format_count(self.stones.generation);
        let population = format_count(self.stones.live.len() as u64);
        ui.label(format!("Generation {generation}, {population} stones"));
        if self.kind == LessonBoardKind::AtLarge {
            let slider = egui::Slider::new(&mut self.clock.speed, 1.0..=500.0)
                .logarithmic(true)
                .integer()
                .text("a second");
            note_slider(&ui.add(slider));
        }
    }

    /// Where the board goes, in the room that the buttons have left.
    fn area_in(&self, ui: &Ui) -> egui::Rect {
        let margin = egui::vec2(0.0, 4.0);
        let room = ui.available_rect_before_wrap().shrink2(margin);
        if self.kind == LessonBoardKind::AtLarge {
            return room;
        }
        let side = room.size().min_elem().max(SMALLEST_SIDE_IN_POINTS);
        egui::Rect::from_min_size(room.min, egui::Vec2::splat(side))
    }

    fn fit_view(&mut self, area: egui::Rect) {
        let was_resized = self.input.area.size() != area.size();
        if was_resized && self.kind != LessonBoardKind::AtLarge {
            self.view_all();
        }
        if let Some(cells) = self.wanted_view.take() {
            let size = DVec2::new(area.width().into(), area.height().into());
            self.camera = Camera::fitting(cells, size);
        }
    }

    fn take_input(&mut self, ui: &Ui, area: egui::Rect, keys: &[BoardKey], settings: &Settings) {
        let view_can_move = self.kind == LessonBoardKind::AtLarge;
        let options = InputOptions {
            rule: Rule::LIFE,
            name: "The lesson's board",
            topology: self.stones.topology,
            tool: Tool::Draw,
            has_pattern_in_hand: false,
            selection: None,
            scrolling: view_can_move.then_some(settings.scrolling()),
            keys,
        };
        for intent in self.input.show(ui, area, &mut self.camera, &options) {
            self.carry_out(intent);
        }
        self.picked = self.input.pointed_at().or(self.picked);
    }

    fn carry_out(&mut self, intent: Intent) {
        // A finger does not hover, so it picks a point only in this way.
        if let Intent::BeginStroke(cell, _) = intent {
            self.picked = Some(cell);
        }
        if self.only_picks {
            return;
        }
        match intent {
            Intent::BeginStroke(cell, brush) => self.stones.begin_stroke(cell, brush),
            Intent::ExtendStroke(cells) => self.stones.extend_stroke(&cells),
            Intent::RetractStroke => self.stones.retract_stroke(),
            Intent::Pan(_)
            | Intent::Zoom(..)
            | Intent::Select(_)
            | Intent::DragSelection(_)
            | Intent::MoveSelection(_)
            | Intent::Place(_) => {}
        }
    }

    fn paint(&self, ui: &Ui, area: egui::Rect) {
        let go_board = GoBoard::new(ui, area, self.inspector());
        go_board.paint_wood_and_lines();
        match self.kind {
            LessonBoardKind::Plain => {
                if let Some(picked) = self.picked {
                    go_board.paint_neighbourhood(picked);
                }
                go_board.paint_live_stones();
            }
            LessonBoardKind::Staged => go_board.paint_stage(self.stage),
            LessonBoardKind::AtLarge => go_board.paint_live_stones(),
        }
        if self.shows_counts {
            go_board.paint_counts();
        }
        go_board.paint_cursor();
    }
}

/// After a stall, or while another page was in view, no more than this much time is made up.
const LONGEST_CATCH_UP: Duration = Duration::from_millis(400);

/// Whether a lesson's board is playing, and how many steps are due in each frame.
pub struct LessonClock {
    /// Generations a second.
    pub speed: f64,
    is_playing: bool,
    /// When steps were last taken, or play began.
    last_tick: Instant,
}

impl LessonClock {
    pub fn paused(speed: f64, now: Instant) -> Self {
        Self {
            speed,
            is_playing: false,
            last_tick: now,
        }
    }

    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    pub fn toggle(&mut self, now: Instant) {
        self.is_playing = !self.is_playing;
        self.last_tick = now;
    }

    pub fn pause(&mut self) {
        self.is_playing = false;
    }

    /// How long it is until steps are due. Two ticks are never closer than `shortest_frame`, so a
    /// high speed takes many steps a tick.
    pub fn time_to_tick(&self, now: Instant, shortest_frame: Duration) -> Duration {
        let interval = Duration::from_secs_f64(self.speed.recip()).max(shortest_frame);
        interval.saturating_sub(now.duration_since(self.last_tick))
    }

    /// Gives the number of steps that are due now, and counts them as taken.
    pub fn tick(&mut self, now: Instant, shortest_frame: Duration) -> u32 {
        if !self.time_to_tick(now, shortest_frame).is_zero() {
            return 0;
        }
        let elapsed = now.duration_since(self.last_tick).min(LONGEST_CATCH_UP);
        self.last_tick = now;
        let steps = (elapsed.as_secs_f64() * self.speed).round() as u32;
        steps.max(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_staged_board_takes_five_steps_to_a_generation_and_goes_back_the_same_way() {
        let mut board = LessonBoard::new(LessonBoardKind::Staged, "blinker");
        for stage in StepStage::ALL {
            assert_eq!((board.stones.generation, board.stage), (0, stage));
            board.perform(&Action::Step);
        }
        assert_eq!(board.stones.generation, 1);
        for stage in StepStage::ALL.into_iter().rev() {
            board.perform(&Action::Back);
            assert_eq!((board.stones.generation, board.stage), (0, stage));
        }
        board.perform(&Action::Back);
        assert_eq!(board.stage, StepStage::OldSet);
    }

    #[test]
    fn play_stops_when_the_last_stone_is_gone() {
        let mut board = LessonBoard::new(LessonBoardKind::AtLarge, "diehard");
        board.perform(&Action::PlayPause);
        for _ in 0..129 {
            board.go_forward();
        }
        assert!(board.clock.is_playing());
        board.go_forward();
        assert!(!board.clock.is_playing());
    }

    #[test]
    fn a_small_board_keeps_a_glider_in_view() {
        let mut board = LessonBoard::new(LessonBoardKind::Plain, "glider");
        for generation in 1..200 {
            board.perform(&Action::Step);
            board.fit_view(board.input.area);
            let visible = board.camera.visible(board.input.size());
            assert!(
                visible.covers(board.stones.bounds().unwrap()),
                "{generation}"
            );
        }
    }

    const FRAME: Duration = Duration::from_millis(20);

    /// The steps that are due at each of these times, in milliseconds after play began.
    fn steps_at<const N: usize>(speed: f64, times: [u64; N]) -> [u32; N] {
        let start = Instant::now();
        let mut clock = LessonClock::paused(speed, start);
        clock.toggle(start);
        times.map(|time| clock.tick(start + Duration::from_millis(time), FRAME))
    }

    #[test]
    fn a_slow_board_takes_one_step_each_interval() {
        assert_eq!(steps_at(1.0, [999, 1000, 1999, 2000]), [0, 1, 0, 1]);
    }

    #[test]
    fn a_fast_board_takes_many_steps_each_frame() {
        assert_eq!(steps_at(500.0, [19, 20, 50]), [0, 10, 15]);
    }

    #[test]
    fn a_long_stall_is_not_made_up() {
        assert_eq!(steps_at(100.0, [60_000]), [40]);
    }
}
