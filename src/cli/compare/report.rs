//! A verdict as it is printed. The fields' names are those of the JSON, which programs depend on.

use crate::analysis::{EngineFigures, Verdict};
use crate::engine::EngineKind;
use crate::life::{Pattern, Topology, format_count};
use serde::Serialize;

/// At most this many of the cells that differ are printed.
const LISTED_CELLS: usize = 10;

#[derive(Serialize)]
pub struct ComparisonReport {
    pub equal: bool,
    /// The last generation compared, or the first that differs.
    pub generation: u64,
    /// The sum over all checks.
    pub cells_compared: u128,
    pub checks: u64,
    /// Only windows were compared, not every cell.
    pub sampled: bool,
    pub differing_cells: u64,
    /// The x and y of the first few cells that differ.
    pub differences: Vec<[i64; 2]>,
    pub engines: [EngineReport; 2],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
}

#[derive(Serialize)]
pub struct EngineReport {
    pub name: EngineKind,
    /// None for the engine that saw only windows.
    pub population: Option<u128>,
    pub seconds: f64,
}

impl ComparisonReport {
    pub fn new(verdict: &Verdict, seed: Option<u64>) -> Self {
        let listed = verdict.difference.cells.iter().take(LISTED_CELLS);
        Self {
            equal: verdict.is_equal(),
            generation: verdict.generation,
            cells_compared: verdict.cells_compared,
            checks: verdict.checks,
            sampled: !verdict.is_whole(),
            differing_cells: verdict.difference.count,
            differences: listed.map(|cell| [cell.x, cell.y]).collect(),
            engines: [verdict.own, verdict.partner].map(EngineReport::new),
            seed,
        }
    }

    /// The lines for people to read. `pattern` is what both engines began with.
    pub fn text(&self, pattern: &Pattern) -> Vec<String> {
        let headline = if self.equal {
            self.agreement_text(pattern.topology)
        } else {
            self.difference_text()
        };
        let mut conditions = format!("{}, {}", pattern.rule, pattern.topology);
        if let Some(seed) = self.seed {
            conditions += &format!(", seed {seed}");
        }
        let [first, second] = &self.engines;
        vec![headline, conditions, first.text(), second.text()]
    }

    fn agreement_text(&self, topology: Topology) -> String {
        format!(
            "equal to generation {}: {} at {} checks, {} cells in all",
            format_count(self.generation),
            self.coverage_text(topology),
            format_count(self.checks),
            format_count(self.cells_compared),
        )
    }

    /// What each check looked at.
    fn coverage_text(&self, topology: Topology) -> String {
        if !self.sampled {
            return "every cell".to_owned();
        }
        let Some(size) = topology.size() else {
            return "windows".to_owned();
        };
        let percent = 100.0 * self.cells_compared as f64 / self.checks as f64 / size.area() as f64;
        // Windows may overlap, so they can add up to more than the board.
        format!("windows over {:.4}% of the board", percent.min(100.0))
    }

    fn difference_text(&self) -> String {
        let cells: Vec<String> = self
            .differences
            .iter()
            .map(|[x, y]| format!("({x}, {y})"))
            .collect();
        format!(
            "DIFFERENT at generation {}, in {} cells: {}",
            format_count(self.generation),
            format_count(self.differing_cells),
            cells.join(" "),
        )
    }
}

impl EngineReport {
    fn new(figures: EngineFigures) -> Self {
        Self {
            name: figures.engine,
            population: figures.population,
            seconds: figures.stepping.as_secs_f64(),
        }
    }

    fn text(&self) -> String {
        let population = match self.population {
            Some(population) => format!("population {}", format_count(population)),
            None => "windows only".to_owned(),
        };
        format!("{}: {population}, {:.3} s", self.name, self.seconds)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::Size;

    /// Four checks of 2,500 cells each, the last of which found two that differ.
    fn report() -> ComparisonReport {
        let engine = |name, population| EngineReport {
            name,
            population,
            seconds: 0.5,
        };
        ComparisonReport {
            equal: false,
            generation: 128,
            cells_compared: 10_000,
            checks: 4,
            sampled: true,
            differing_cells: 2,
            differences: vec![[-1, 5], [0, 5]],
            engines: [
                engine(EngineKind::Gpu, Some(1200)),
                engine(EngineKind::Sparse, None),
            ],
            seed: Some(9),
        }
    }

    #[test]
    fn a_difference_is_told_with_its_cells_and_the_seed_that_repeats_it() {
        let expected = [
            "DIFFERENT at generation 128, in 2 cells: (-1, 5) (0, 5)",
            "B3/S23, unbounded, seed 9",
            "gpu: population 1,200, 0.500 s",
            "sparse: windows only, 0.500 s",
        ];
        assert_eq!(report().text(&Pattern::default()), expected);
    }

    #[test]
    fn a_sample_says_what_share_of_the_board_each_check_saw() {
        let coverage = |side| report().coverage_text(Topology::Wrap(Size::square(side)));
        assert_eq!(coverage(100), "windows over 25.0000% of the board");
        assert_eq!(coverage(10), "windows over 100.0000% of the board");
    }
}
