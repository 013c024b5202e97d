//! A search of soups, for Python. Findings pass to and fro as the JSON that they are stored in.

use super::arguments::{choice, json_of};
use super::process::Process;
use super::work::interruptibly;
use crate::analysis::{SearchFindings, SearchPlan, SoupSearch};
use crate::life::{Density, Progress, Result, Rule, Size, Symmetry};
use parking_lot::Mutex;
use pyo3::prelude::*;

#[pyclass(frozen, name = "Search", module = "lifeboard._native")]
pub struct NativeSearch(Mutex<SoupSearch>);

/// The symmetry, and the size and density of its base.
type SoupTuple = (String, Option<(u64, u64)>, Option<f64>);
/// The engine, the adapter and the memory budget.
type MachineTuple = (String, Option<String>, Option<u64>);

#[pymethods]
impl NativeSearch {
    #[new]
    fn new(
        py: Python<'_>,
        root: Option<String>,
        soups: (u64, u64),
        soup: SoupTuple,
        rule: &str,
        max_generations: u64,
        machine: MachineTuple,
    ) -> PyResult<Self> {
        let (symmetry, size, density) = soup;
        let (engine, adapter, max_memory) = machine;
        let size = size.map(Size::try_from).transpose()?;
        let density = density.map(Density::new).transpose()?;
        let findings = SearchFindings::new(SearchPlan {
            root: root.unwrap_or_else(SearchPlan::fresh_root),
            symmetry: symmetry.parse::<Symmetry>()?.with_base(size, density)?,
            rule: SearchPlan::rule_for(Rule::find(rule)?),
            max_generations,
        })?;
        let engine = choice("engine", &engine)?;
        let options = Process::current(py)?.options(engine, adapter, max_memory);
        let setup = options.fresh_setup();
        // The crew counts the cores in the pool of this process.
        let search = interruptibly(py, |_| SoupSearch::new(findings, soups.0..soups.1, &setup))?;
        Ok(Self(Mutex::new(search)))
    }

    fn run(&self, py: Python<'_>) -> PyResult<()> {
        interruptibly(py, |progress| {
            let mut search = self.0.lock();
            while !search.is_done() {
                search.advance(progress)?;
            }
            Ok(())
        })
    }

    fn findings(&self, py: Python<'_>) -> PyResult<String> {
        let stored = |progress: &Progress| Ok(self.0.lock().findings(progress)?.to_json());
        interruptibly(py, stored)
    }
}

#[pyfunction]
pub fn add_findings(first: &str, second: &str) -> Result<String> {
    let mut sum = SearchFindings::read_json(first.as_bytes())?;
    sum.add(&SearchFindings::read_json(second.as_bytes())?)?;
    Ok(sum.to_json())
}

/// The fields of Python's `Findings`.
#[pyfunction]
pub fn describe_findings(stored: &str) -> Result<String> {
    let findings = SearchFindings::read_json(stored.as_bytes())?;
    let ranges = findings.ranges.iter().map(|range| [range.start, range.end]);
    Ok(json_of(&serde_json::json!({
        "root": findings.plan.root,
        "symmetry": findings.plan.symmetry,
        "rule": findings.plan.rule,
        "generation": findings.plan.max_generations,
        "ranges": Vec::from_iter(ranges),
        "seconds": findings.seconds,
        "objects": findings.rows(),
        "growing": findings.counts.growing,
        "unsettled": findings.counts.unsettled,
        "longest_lived": findings.longest_lived,
        "diehards": findings.diehards,
    })))
}
