//! Lets another thread watch and stop long-running work.

use super::{Error, Result};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

/// A stop flag and the fraction of the work that is done. Clones share both, so one can go to
/// another thread.
///
/// ```
/// use lifeboard::{ErrorKind, Options, Pattern, Progress, Simulation};
///
/// let progress = Progress::default();
/// let acorn = Pattern::named("acorn").expect("a built-in pattern");
/// let mut life = Simulation::new(&acorn, &Options::default().progress(progress.clone()))?;
/// life.advance(100)?;
/// assert_eq!(progress.fraction(), 1.0);
///
/// progress.cancel();
/// assert_eq!(life.advance(100).unwrap_err().kind(), ErrorKind::Cancelled);
/// life.set_progress(Progress::default());
/// life.advance(100)?;
/// assert_eq!(life.generation(), 200);
/// # Ok::<(), lifeboard::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Progress {
    cancelled: Arc<AtomicBool>,
    /// The bits of an `f32`.
    fraction: Arc<AtomicU32>,
}

impl Progress {
    /// Asks the work to stop, which it soon does with an error of the kind `Cancelled`.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Whether `cancel` has been called on it or on a clone.
    pub fn is_cancelled(&self) -> bool {
        // All long work asks this often, so it is where a browser's page gets its turn.
        crate::host::let_others_run();
        self.cancelled.load(Relaxed)
    }

    /// Fails once the work has been cancelled.
    pub(crate) fn check(&self) -> Result<()> {
        if self.is_cancelled() {
            Err(Error::cancelled())
        } else {
            Ok(())
        }
    }

    /// It is cancelled with this one, and what it reports is not shown.
    pub(crate) fn for_side_work(&self) -> Self {
        Self {
            cancelled: self.cancelled.clone(),
            fraction: Arc::default(),
        }
    }

    pub(crate) fn report(&self, done: f64, total: f64) {
        let fraction = (done / total.max(f64::MIN_POSITIVE)).clamp(0.0, 1.0) as f32;
        self.fraction.store(fraction.to_bits(), Relaxed);
    }

    /// The share of the work that is done, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        f32::from_bits(self.fraction.load(Relaxed))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cancelling_a_clone_cancels_the_original() {
        let progress = Progress::default();
        assert!(progress.check().is_ok());
        progress.clone().cancel();
        assert!(progress.check().is_err());
    }

    #[test]
    fn side_work_is_cancelled_with_the_main_work() {
        let progress = Progress::default();
        let side_work = progress.for_side_work();
        progress.cancel();
        assert!(side_work.is_cancelled());
    }

    #[test]
    fn the_fraction_stays_between_zero_and_one() {
        let progress = Progress::default();
        for (done, total, expected) in [(1.0, 4.0, 0.25), (5.0, 4.0, 1.0), (0.0, 0.0, 0.0)] {
            progress.report(done, total);
            assert_eq!(progress.fraction(), expected);
        }
    }
}
