//! A random rule that is neither dead nor boiling.

use super::nearby_rules::random;
use crate::engine::{Board, EngineKind, Setup};
use crate::life::{Density, Ink, Pattern, Progress, Result, Rule, Size};
use std::ops::Range;

const TRIAL_SIDE: u32 = 64;
const TRIAL_GENERATIONS: u64 = 240;
/// A multiple of the commonest periods.
const TRIAL_PERIOD: u64 = 12;
/// The share of a trial's cells that differ a period later, under a rule that is worth watching.
const LIVELY: Range<f64> = 0.01..0.2;
const MOST_TRIALS: u64 = 60;

/// The chance, in percent, that a random rule has a birth on each count. One on 1 fills any board.
const BIRTH_CHANCES: [u64; 9] = [0, 0, 15, 85, 30, 35, 40, 40, 40];
const SURVIVAL_CHANCE: u64 = 45;
const GENERATIONS_CHANCE: u64 = 30;

/// Another rule than `present`, under which a small soup goes on changing, but only in places.
pub fn surprise(present: Rule, seed: u64, setup: &Setup, progress: &Progress) -> Result<Rule> {
    let setup = setup.with_engine(EngineKind::Tiles);
    for trial in 1..MOST_TRIALS {
        let rule = random_rule(random(seed, trial))?;
        if rule != present && LIVELY.contains(&liveliness(rule, seed, &setup, progress)?) {
            return Ok(rule);
        }
    }
    random_rule(seed)
}

fn random_rule(seed: u64) -> Result<Rule> {
    let is_chosen = |about: (&str, usize), percent: u64| random(seed, about) % 100 < percent;
    let digits = |half: &str, chances: [u64; 9]| -> String {
        let counts = (0..chances.len()).filter(|&count| is_chosen((half, count), chances[count]));
        counts.map(|count| count.to_string()).collect()
    };
    let births = digits("birth", BIRTH_CHANCES);
    let survivals = digits("survival", [SURVIVAL_CHANCE; 9]);
    if is_chosen(("family", 0), GENERATIONS_CHANCE) {
        let states = 3 + random(seed, "states") % 6;
        return format!("{survivals}/{births}/{states}").parse();
    }
    format!("B{births}/S{survivals}").parse()
}

fn liveliness(rule: Rule, seed: u64, setup: &Setup, progress: &Progress) -> Result<f64> {
    let soup = Pattern::soup(Size::square(TRIAL_SIDE), Density::HALF, seed).with_rule(rule);
    let area = soup.topology.area();
    let mut board = Board::new(&soup, setup, progress)?;
    board.advance(TRIAL_GENERATIONS, progress)?;
    let mut changes = board.cells_in(area)?;
    board.advance(TRIAL_PERIOD, progress)?;
    changes.paint(&board.cells_in(area)?, Ink::Flip);
    Ok(changes.population() as f64 / area.area() as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn surprises_differ_and_are_neither_dead_nor_boiling() {
        let setup = Setup::default();
        let progress = Progress::default();
        let mut rules = Vec::new();
        for seed in 0..6 {
            let rule = surprise(Rule::LIFE, seed, &setup, &progress).unwrap();
            assert_ne!(surprise(rule, seed, &setup, &progress).unwrap(), rule);
            assert!(
                LIVELY.contains(&liveliness(rule, seed, &setup, &progress).unwrap()),
                "{rule}"
            );
            assert!(!rules.contains(&rule));
            rules.push(rule);
        }
    }
}
