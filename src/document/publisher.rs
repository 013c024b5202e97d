//! Puts the board's state where the window can see it. What is costly to work out is refreshed only
//! so often that stepping keeps most of the time.

use super::desk::Desk;
use super::session::{Shared, Status, Wishes};
use super::speed::Speed;
use crate::engine::{Board, View};
use crate::life::{Pattern, Result, format_count};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

const MOST_HISTORY: usize = 4000;

/// Something that is worked out from the board, and goes stale as that changes.
struct Upkeep {
    is_stale: bool,
    not_before: Instant,
    /// It waits this many times as long as it took.
    patience: u32,
    last_taken: Duration,
}

impl Upkeep {
    fn new(patience: u32) -> Self {
        Self {
            is_stale: true,
            not_before: Instant::now(),
            patience,
            last_taken: Duration::ZERO,
        }
    }

    fn refresh(
        &mut self,
        at_once: bool,
        least_wait: Duration,
        work: impl FnOnce() -> Result<()>,
    ) -> Result<bool> {
        let start = Instant::now();
        if !self.is_stale || (start < self.not_before && !at_once) {
            return Ok(false);
        }
        self.is_stale = false;
        work()?;
        // One slow time, as when a shader is compiled, says little of the next.
        let taken = std::mem::replace(&mut self.last_taken, start.elapsed()).min(self.last_taken);
        self.not_before = start + least_wait.max(taken * self.patience);
        Ok(true)
    }
}

pub struct Publisher {
    shared: Arc<Shared>,
    status: Status,
    /// The wishes that the status answers.
    granted: Wishes,
    view: Upkeep,
    count: Upkeep,
    overview: Upkeep,
    /// The board has been worked on, or has reached the end of a beat, and is to be shown now.
    is_urgent: bool,
    /// When and at what generation the present measure of speed began.
    lap: (Instant, u64),
    origin: Weak<Pattern>,
    /// The revision of the document at which a comparison could not be started.
    pub comparison_failed: Option<u64>,
}

impl Publisher {
    pub fn new(shared: Arc<Shared>) -> Self {
        let (status, granted, origin) = Default::default();
        let (view, count, overview) = (Upkeep::new(4), Upkeep::new(12), Upkeep::new(20));
        Self {
            shared,
            status,
            granted,
            view,
            count,
            overview,
            is_urgent: true,
            lap: (Instant::now(), 0),
            origin,
            comparison_failed: None,
        }
    }

    pub fn note_work(&mut self) {
        self.note_generations(true);
    }

    pub fn note_generations(&mut self, ends_beat: bool) {
        (
            self.view.is_stale,
            self.count.is_stale,
            self.overview.is_stale,
        ) = (true, true, true);
        self.is_urgent |= ends_beat;
    }

    /// When there will be something more to publish.
    pub fn due(&self) -> Option<Instant> {
        [&self.view, &self.count, &self.overview]
            .into_iter()
            .filter(|upkeep| upkeep.is_stale)
            .map(|upkeep| upkeep.not_before)
            .min()
    }

    pub fn publish(&mut self, desk: &mut Desk, wishes: &Wishes) -> Result<()> {
        let has_moved =
            (wishes.sight, wishes.close_up) != (self.granted.sight, self.granted.close_up);
        self.view.is_stale |= has_moved;
        self.overview.is_stale |= wishes.wants_overview && !self.granted.wants_overview;
        self.granted.clone_from(wishes);
        let (status, is_urgent) = (&mut self.status, std::mem::take(&mut self.is_urgent));
        let is_new_board = status.topology != desk.document.board().topology()
            || self.origin.as_ptr() != Arc::as_ptr(&desk.document.timeline.recipe().origin);

        // On a software adapter a frame takes the same cores as the step.
        let is_software = desk
            .document
            .board()
            .info()
            .device
            .is_some_and(|device| device.is_software);
        let frame = Speed::frame(wishes.limits_flashing)
            .max(Duration::from_millis(if is_software { 80 } else { 0 }));
        let shows_now = is_urgent || (has_moved && !wishes.limits_flashing);
        let viewed = self
            .view
            .refresh(shows_now, frame, || look(desk, wishes, status))?;
        let counted = self.count.refresh(
            is_new_board || !desk.answers.is_empty(),
            Duration::ZERO,
            || {
                let count = desk.document.board().count()?;
                (status.population, status.bounds) = (Some(count.population), count.bounds);
                Ok(())
            },
        )?;
        let surveyed = self
            .overview
            .refresh(is_new_board, Duration::from_millis(400), || {
                status.overview = wishes
                    .wants_overview
                    .then(|| desk.overview(160).map(Arc::new))
                    .transpose()?;
                Ok(())
            })?;
        if viewed || counted || surveyed {
            self.describe(desk, counted);
            *self.shared.status.lock() = self.status.clone();
            if viewed || !desk.playing {
                (self.shared.repaint)();
            }
        }
        Ok(())
    }

    fn describe(&mut self, desk: &mut Desk, counted: bool) {
        let (status, document) = (&mut self.status, &mut desk.document);
        let (generation, origin) = (
            document.generation(),
            document.timeline.recipe().origin.clone(),
        );
        if self.origin.as_ptr() != Arc::as_ptr(&origin) {
            (
                status.notes,
                status.seed,
                status.history,
                status.last_generation,
            ) = (
                Arc::new(origin.notes.clone()),
                origin.seed(),
                Arc::default(),
                0,
            );
            self.origin = Arc::downgrade(&origin);
        }
        if let Some(population) = status.population.filter(|_| counted) {
            let history = Arc::make_mut(&mut status.history);
            history.truncate(history.partition_point(|point| point[0] < generation as f64));
            if history.len() >= MOST_HISTORY {
                *history = history.iter().copied().step_by(2).collect();
            }
            history.push([generation as f64, population as f64]);
            if population == 0 && std::mem::take(&mut desk.playing) {
                self.shared.tell(format!(
                    "Paused at generation {}: no cell is alive. Draw some, or pick a pattern from the library.",
                    format_count(generation)
                ));
            }
        }
        let taken = self.lap.0.elapsed();
        if !desk.playing || !status.playing || generation < self.lap.1 {
            (status.generations_per_second, self.lap) = (0.0, (Instant::now(), generation));
        } else if taken > Duration::from_millis(500) && generation > self.lap.1 {
            (status.generations_per_second, self.lap) = (
                (generation - self.lap.1) as f64 / taken.as_secs_f64(),
                (Instant::now(), generation),
            );
        }
        (
            status.is_ready,
            status.playing,
            status.can_undo,
            status.can_redo,
        ) = (true, desk.playing, document.can_undo(), document.can_redo());
        (
            status.generation,
            status.first_generation,
            status.last_generation,
        ) = (
            generation,
            origin.generation,
            status.last_generation.max(generation),
        );
        status.chosen_engine = document.timeline.setup().engine;
        let board = document.board();
        (status.rule, status.topology, status.engine) =
            (board.rule(), board.topology(), board.kind());
        status.adapter = board.info().device.map(|device| device.adapter);
        status.can_undo |= desk.partner_was_drawn_on();
    }
}

fn look(desk: &mut Desk, wishes: &Wishes, status: &mut Status) -> Result<()> {
    let view = |board: &mut Board| {
        wishes.sight.map_or(Ok(View::Empty), |sight| {
            board.view(sight.area, sight.level, sight.with_activity)
        })
    };
    let board = desk.document.board();
    status.view = view(board)?;
    status.close_up = wishes
        .close_up
        .map(|area| {
            board
                .cells_around(area)
                .map(|cells| Arc::new((area, cells)))
        })
        .transpose()?;
    status.partner_view = desk
        .lockstep
        .as_mut()
        .and_then(|lockstep| lockstep.partner.as_mut())
        .map(view)
        .transpose()?;
    status.verdict = desk
        .lockstep
        .as_ref()
        .map(|lockstep| Arc::new(lockstep.verdict.clone()));
    Ok(())
}
