//! Taking a board to another generation.

use super::state::{Board, is_over_budget};
use crate::engine::Ceilings;
use crate::engine::gpu::Shape;
use crate::engine::selector::Request;
use crate::host::Instant;
use crate::life::{Error, Progress, Result};

impl Board {
    pub fn is_tuned(&self) -> bool {
        self.engine.lock().is_tuned()
    }

    pub fn tune(&mut self, progress: &Progress) -> Result<Vec<(Shape, f64)>> {
        self.engine.lock().tune(progress)
    }

    pub fn ceilings(&mut self, progress: &Progress) -> Result<Option<Ceilings>> {
        self.engine.lock().ceilings(progress)
    }

    /// Compiles what is needed for a run of this length, so that the run itself is only stepping.
    pub fn prepare(&mut self, generations: u64) -> Result<()> {
        self.engine.lock().prepare(generations)
    }

    /// Works for a few milliseconds toward a generation. After an error the board is still whole.
    pub fn advance_toward(&mut self, target: u64, progress: &Progress) -> Result<()> {
        progress.check()?;
        if target <= self.generation {
            return Ok(());
        }
        if let Some(twin) = self.last_twin(target)
            && twin > self.generation
        {
            self.generation = twin;
            return Ok(());
        }
        match self.step(target - self.generation, progress) {
            Err(error) if is_over_budget(&error) => {
                let has_moved = self.move_to_gpu(progress)?;
                if has_moved { Ok(()) } else { Err(error) }
            }
            outcome => outcome,
        }
    }

    fn step(&mut self, left: u64, progress: &Progress) -> Result<()> {
        let request = Request {
            rule: self.rule,
            topology: self.topology,
            setup: &self.setup,
            left,
            progress,
        };
        let before = self.generation;
        let mut engine = self.engine.lock();
        let outcome = self
            .pilot
            .advance(&mut engine, &mut self.generation, &request);
        if self.pilot.may_change_engine() {
            let info = engine.info();
            self.kind = info.kind;
            self.storage = info.storage;
        }
        if self.generation != before {
            self.count = None;
        }
        outcome
    }

    /// Whether the board is known to repeat, so that the far future costs no more than the near.
    pub fn is_in_cycle(&self) -> bool {
        self.pilot.cycle().is_some()
    }

    /// The last generation up to `target` that is known to have the cells that the board has now.
    pub fn last_twin(&self, target: u64) -> Option<u64> {
        self.pilot.cycle()?.last_twin(self.generation, target)
    }

    /// Goes to a generation that `last_twin` has given. No cell changes.
    pub fn go_to_twin(&mut self, twin: u64) {
        debug_assert_eq!(self.last_twin(twin), Some(twin));
        self.generation = twin;
    }

    pub fn advance(&mut self, generations: u64, progress: &Progress) -> Result<()> {
        let target = generation_after(self.generation, generations)?;
        while self.generation < target {
            self.advance_toward(target, progress)?;
        }
        self.finish()
    }

    /// Waits until the device has done all that it was given.
    pub fn finish(&mut self) -> Result<()> {
        let start = Instant::now();
        self.engine.lock().finish()?;
        self.pilot.record_wait(start.elapsed());
        Ok(())
    }
}

pub fn generation_after(generation: u64, generations: u64) -> Result<u64> {
    generation.checked_add(generations).ok_or_else(|| {
        Error::too_large("that would pass the last generation that can be counted, 2^64 - 1")
    })
}
