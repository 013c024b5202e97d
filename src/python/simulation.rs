//! `Simulation`, for Python. Threads that share one take turns.

use super::arguments::{
    Area, area_of, bitmap_of, check_array_fits, choice, json_of, pairs_of, rect_of, sides_of,
};
use super::pattern::NativePattern;
use super::process::Process;
use super::work::{interruptibly, lock, on_another_thread};
use crate::api::Simulation;
use crate::life::{Cell, Edges, Error, Result, Rule, Topology};
use parking_lot::Mutex;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rustc_hash::FxHashSet;
use std::path::PathBuf;
use std::ptr;
use std::thread::{self, ThreadId};

/// The cells compared, how many differ, and the first of those.
type DifferenceTuple = (u128, u64, Vec<(i64, i64)>);

#[pyclass(frozen, name = "Simulation", module = "lifeboard._native")]
pub struct NativeSimulation {
    simulation: Mutex<Simulation>,
    /// A copy that can be read without the lock, since the topology never changes.
    topology: Topology,
    /// The Python threads that are inside a call.
    callers: Mutex<FxHashSet<ThreadId>>,
}

/// A thread's entry among the callers, until it is dropped.
struct Call<'a>(&'a Mutex<FxHashSet<ThreadId>>);

impl Drop for Call<'_> {
    fn drop(&mut self) {
        self.0.lock().remove(&thread::current().id());
    }
}

#[pymethods]
impl NativeSimulation {
    #[new]
    fn new(
        py: Python<'_>,
        pattern: &NativePattern,
        engine: &str,
        adapter: Option<String>,
        max_memory: Option<u64>,
    ) -> PyResult<Self> {
        let engine = choice("engine", engine)?;
        let options = Process::current(py)?.options(engine, adapter, max_memory);
        let simulation = interruptibly(py, |progress| {
            Simulation::new(&pattern.0, &options.progress(progress.clone()))
        })?;
        Ok(Self {
            topology: simulation.topology(),
            simulation: Mutex::new(simulation),
            callers: Mutex::default(),
        })
    }

    fn advance(&self, py: Python<'_>, generations: u64) -> PyResult<()> {
        self.work(py, |simulation| simulation.advance(generations))
    }

    fn generation(&self, py: Python<'_>) -> PyResult<u64> {
        self.peek(py, Simulation::generation)
    }

    fn engine(&self, py: Python<'_>) -> PyResult<String> {
        self.peek(py, |simulation| simulation.engine().to_string())
    }

    fn rule(&self, py: Python<'_>) -> PyResult<String> {
        self.peek(py, |simulation| simulation.rule().to_string())
    }

    fn set_rule(&self, py: Python<'_>, rule: &str) -> PyResult<()> {
        self.work(py, |simulation| simulation.set_rule(Rule::find(rule)?))
    }

    fn state_count(&self, py: Python<'_>) -> PyResult<u16> {
        self.peek(py, |simulation| simulation.rule().states())
    }

    fn edges(&self) -> &'static str {
        Edges::of(self.topology).name()
    }

    fn size(&self) -> Option<(u64, u64)> {
        sides_of(self.topology)
    }

    fn board(&self) -> String {
        self.topology.to_string()
    }

    fn population(&self, py: Python<'_>) -> PyResult<u128> {
        self.work(py, Simulation::population)
    }

    fn bounds(&self, py: Python<'_>) -> PyResult<Option<Area>> {
        Ok(self.work(py, Simulation::bounds)?.map(area_of))
    }

    fn extent(&self, py: Python<'_>) -> PyResult<Option<Area>> {
        let bounds = match self.topology.size() {
            Some(_) => None,
            None => self.work(py, Simulation::bounds)?,
        };
        Ok(self.topology.extent(bounds).map(area_of))
    }

    fn bits(&self, py: Python<'_>, area: Area) -> PyResult<Vec<u8>> {
        check_array_fits(area)?;
        let bitmap = self.work(py, |simulation| simulation.bitmap(rect_of(area)))?;
        Ok(bitmap.into_bytes())
    }

    fn set_bits(&self, py: Python<'_>, area: Area, bits: &[u8]) -> PyResult<()> {
        self.work(py, |simulation| {
            simulation.set_bitmap(&bitmap_of(area, bits)?)
        })
    }

    fn states(&self, py: Python<'_>, area: Area) -> PyResult<Vec<u8>> {
        self.work(py, |simulation| simulation.states(rect_of(area)))
    }

    fn set_states(&self, py: Python<'_>, area: Area, states: &[u8]) -> PyResult<()> {
        self.work(py, |simulation| {
            simulation.set_states(rect_of(area), states)
        })
    }

    fn set_cells(&self, py: Python<'_>, cells: Vec<(i64, i64)>, alive: bool) -> PyResult<()> {
        let cells = cells.into_iter().map(|(x, y)| Cell::new(x, y));
        self.work(py, |simulation| simulation.set(cells, alive))
    }

    fn snapshot(&self, py: Python<'_>) -> PyResult<NativePattern> {
        self.work(py, Simulation::snapshot).map(NativePattern)
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<Option<String>> {
        self.work(py, |simulation| simulation.write_file(&path))
    }

    fn png(&self, py: Python<'_>, area: Area, most_pixels: u32) -> PyResult<Vec<u8>> {
        self.work(py, |simulation| simulation.png(rect_of(area), most_pixels))
    }

    fn census(&self, py: Python<'_>) -> PyResult<String> {
        self.work(py, |simulation| Ok(json_of(&simulation.census()?)))
    }

    fn compare(&self, py: Python<'_>, other: &Self) -> PyResult<DifferenceTuple> {
        if ptr::eq(self, other) {
            let message = "a simulation cannot be compared with itself";
            return Err(Error::invalid(message).into());
        }
        let _calls = [self.begin_call()?, other.begin_call()?];
        let process = Process::current(py)?;
        let difference = on_another_thread(py, |progress| {
            // Two threads that lock in opposite orders could wait for each other for ever.
            let (mut ours, mut theirs);
            if ptr::from_ref(self) < ptr::from_ref(other) {
                ours = lock(&self.simulation, progress)?;
                theirs = lock(&other.simulation, progress)?;
            } else {
                theirs = lock(&other.simulation, progress)?;
                ours = lock(&self.simulation, progress)?;
            }
            ours.set_progress(progress.clone());
            theirs.set_progress(progress.clone());
            let (ours, theirs) = (&mut *ours, &mut *theirs);
            process.run(|| ours.compare(theirs))
        })?;
        let cells = pairs_of(&difference.cells);
        Ok((difference.cells_compared, difference.count, cells))
    }
}

impl NativeSimulation {
    fn work<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut Simulation) -> Result<T> + Send,
    ) -> PyResult<T> {
        let _call = self.begin_call()?;
        let process = Process::current(py)?;
        on_another_thread(py, |progress| {
            let simulation = &mut *lock(&self.simulation, progress)?;
            simulation.set_progress(progress.clone());
            process.run(|| work(simulation))
        })
    }

    /// Refuses a re-entrant call, which would deadlock. Only a signal handler can make one.
    fn begin_call(&self) -> PyResult<Call<'_>> {
        if !self.callers.lock().insert(thread::current().id()) {
            return Err(PyRuntimeError::new_err(
                "a signal handler cannot use a simulation that is at work; raise an exception there, \
                 and use it where that is caught",
            ));
        }
        Ok(Call(&self.callers))
    }

    /// As `work`, for an instant read. It starts a thread only if it has to wait for the lock.
    fn peek<T: Send>(
        &self,
        py: Python<'_>,
        read: impl FnOnce(&Simulation) -> T + Send,
    ) -> PyResult<T> {
        match self.simulation.try_lock() {
            Some(simulation) => Ok(read(&simulation)),
            None => self.work(py, |simulation| Ok(read(simulation))),
        }
    }
}
