//! Whether a series of populations has come to repeat, with or without a steady gain.

/// The fewest samples that are taken for a rhythm.
const SHORTEST_WINDOW: usize = 12;
/// A window must hold so many periods.
const PERIODS_IN_WINDOW: usize = 3;

/// Lengths are in samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rhythm {
    pub period: usize,
    /// The most cells gained in a period.
    pub gain: u64,
    /// It holds for at least so many of the last samples.
    pub window: usize,
}

/// The rhythm that has held for longest.
pub fn find_rhythm(samples: &[u64]) -> Option<Rhythm> {
    let windows = std::iter::successors(Some(SHORTEST_WINDOW), |window| Some(window * 3 / 2));
    let windows = windows.take_while(|&window| window <= samples.len());
    let rhythms = windows.filter_map(|window| rhythm_of(&samples[samples.len() - window..]));
    rhythms.last()
}

/// The gain may differ from one sample of a period to the next, as it does when each period adds a
/// pulsar. But it is the same at that sample of every period.
fn rhythm_of(samples: &[u64]) -> Option<Rhythm> {
    let window = samples.len();
    (1..=window / PERIODS_IN_WINDOW).find_map(|period| {
        let gain_at = |index: usize| samples[index + period].checked_sub(samples[index]);
        let is_steady =
            |index| gain_at(index).is_some() && gain_at(index) == gain_at(index + period);
        if !(0..window - 2 * period).all(is_steady) {
            return None;
        }
        let gain = (0..period).filter_map(gain_at).max()?;
        Some(Rhythm {
            period,
            gain,
            window,
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_period_is_preferred_to_a_level_stretch_inside_it() {
        let samples: Vec<u64> = (0..140).map(|index| 5 * (index / 20)).collect();
        let rhythm = find_rhythm(&samples).unwrap();
        assert_eq!((rhythm.period, rhythm.gain), (20, 5));
    }

    #[test]
    fn the_gain_may_differ_with_the_phase() {
        let pulsars = |index: u64| index / 6 * [48, 56, 72][index as usize % 3];
        let rhythm = find_rhythm(&Vec::from_iter((0..100).map(pulsars))).unwrap();
        assert_eq!((rhythm.period, rhythm.gain), (6, 72));
    }

    #[test]
    fn quadratic_growth_has_none() {
        let samples: Vec<u64> = (0..100).map(|index| index * index).collect();
        assert_eq!(find_rhythm(&samples), None);
    }
}
