//! The ramp on the screen, which follows the fitted one slowly so that colours never jump.

use crate::render::Ramp;

/// A fit that differs by less than this from the last is noise.
const NOISE: f32 = 0.2;
const EASING_TIME: f64 = 0.35;

#[derive(Default)]
pub struct SteadyRamp {
    shown: Ramp,
    /// None while no distant view is on the screen, so that the first fit is taken at once.
    goal: Option<Ramp>,
}

impl SteadyRamp {
    pub fn shown(&self) -> Ramp {
        self.shown
    }

    /// Moves on by a frame of so many seconds, and says whether it needs another.
    pub fn follow(&mut self, fitted: Option<Ramp>, seconds: f64) -> bool {
        let Some(fitted) = fitted else {
            self.goal = None;
            return false;
        };
        let goal = match self.goal {
            Some(goal) if goal.distance_to(fitted) < NOISE => goal,
            Some(_) => fitted,
            None => {
                self.shown = fitted;
                fitted
            }
        };
        self.goal = Some(goal);
        let share = 1.0 - (-seconds / EASING_TIME).exp();
        self.shown = self.shown.toward(goal, share as f32);
        if self.shown.distance_to(goal) < NOISE / 10.0 {
            self.shown = goal;
        }
        self.shown != goal
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn up_to(high: f32) -> Option<Ramp> {
        Some(Ramp {
            high,
            ..Ramp::default()
        })
    }

    #[test]
    fn noise_is_ignored_and_a_real_change_is_followed_in_small_steps() {
        let mut ramp = SteadyRamp::default();
        assert!(!ramp.follow(up_to(-2.0), 0.02));
        assert!(!ramp.follow(up_to(-2.1), 0.02));
        assert_eq!(ramp.shown().high, -2.0);

        assert!(ramp.follow(up_to(-3.0), 0.02));
        assert!(ramp.shown().high > -2.1);
        let frames = (0..200)
            .take_while(|_| ramp.follow(up_to(-3.0), 0.02))
            .count();
        assert!(frames < 100);
        assert_eq!(ramp.shown().high, -3.0);
    }
}
