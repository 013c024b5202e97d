//! The populations that have been counted in one run. It holds measurements only, and says where
//! they lie close enough for a line between them to claim nothing else.

/// Above this many, the samples are thinned to about a quarter.
const MOST_SAMPLES: usize = 4000;
/// Samples are joined if at most this share of the graph's width lies between them: a few pixels.
const WIDEST_JOIN: u64 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sample {
    pub generation: u64,
    pub population: u128,
}

/// In order of generation, with at most one sample for each.
#[derive(Clone, Debug, Default)]
pub struct PopulationCurve(Vec<Sample>);

impl PopulationCurve {
    pub fn samples(&self) -> &[Sample] {
        &self.0
    }

    pub fn nearest(&self, generation: u64) -> Option<Sample> {
        let distance = |sample: &Sample| sample.generation.abs_diff(generation);
        self.0.iter().copied().min_by_key(distance)
    }

    pub fn record(&mut self, sample: Sample) {
        match self
            .0
            .binary_search_by_key(&sample.generation, |known| known.generation)
        {
            Ok(index) => self.0[index] = sample,
            Err(index) => self.0.insert(index, sample),
        }
        if self.0.len() > MOST_SAMPLES {
            self.thin();
        }
    }

    /// Drops the samples that an edit at this generation has made untrue.
    pub fn forget_from(&mut self, generation: u64) {
        self.0.retain(|sample| sample.generation < generation);
    }

    /// The stretches that may be drawn as lines. Between two of them nothing is known.
    pub fn stretches(&self) -> impl Iterator<Item = &[Sample]> {
        let widest = (self.span() / WIDEST_JOIN).max(1);
        self.0
            .chunk_by(move |earlier, later| later.generation - earlier.generation <= widest)
    }

    fn span(&self) -> u64 {
        match (self.0.first(), self.0.last()) {
            (Some(first), Some(last)) => last.generation - first.generation,
            _ => 0,
        }
    }

    /// Keeps one sample in each equal slice of the run. Keeping every other one instead would thin
    /// the oldest part again and again, until it had gaps.
    fn thin(&mut self) {
        let slice = self.span().div_ceil(MOST_SAMPLES as u64 / 4);
        self.0.dedup_by_key(|sample| sample.generation / slice);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn curve_of(generations: impl IntoIterator<Item = u64>) -> PopulationCurve {
        let mut curve = PopulationCurve::default();
        for generation in generations {
            curve.record(Sample {
                generation,
                population: 1,
            });
        }
        curve
    }

    fn stretch_lengths(curve: &PopulationCurve) -> Vec<usize> {
        curve.stretches().map(<[Sample]>::len).collect()
    }

    #[test]
    fn a_jump_with_no_samples_is_a_gap() {
        assert_eq!(
            stretch_lengths(&curve_of([0, 1, 2, 12_000, 12_001])),
            [3, 2]
        );
    }

    #[test]
    fn samples_from_a_second_pass_fill_a_gap() {
        assert_eq!(stretch_lengths(&curve_of([0, 4, 1, 2, 3, 4])), [5]);
    }

    #[test]
    fn a_long_run_is_thinned_without_gaps() {
        let curve = curve_of(0..200_000);
        assert!(curve.samples().len() <= MOST_SAMPLES);
        assert_eq!(curve.stretches().count(), 1);
        assert_eq!(curve.samples()[0].generation, 0);
    }

    #[test]
    fn an_edit_drops_its_own_generation_and_the_later_ones() {
        let mut curve = curve_of(0..10);
        curve.forget_from(3);
        assert_eq!(stretch_lengths(&curve), [3]);
    }

    #[test]
    fn a_generation_in_a_gap_is_read_as_the_nearest_that_was_counted() {
        let curve = curve_of([0, 10, 1000]);
        let nearest = |generation| curve.nearest(generation).unwrap().generation;
        assert_eq!([nearest(400), nearest(600)], [10, 1000]);
    }
}
