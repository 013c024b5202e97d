//! `lifeboard._native`, the compiled half of the Python package. It trades in numbers, strings and
//! bytes; the classes that users see are in python/lifeboard, with this module's stub.

mod arguments;
mod errors;
mod pattern;
mod process;
mod search;
mod simulation;
mod work;

#[pyo3::pymodule(name = "_native")]
mod native {
    use pyo3::prelude::*;
    use std::ffi::OsString;

    #[pymodule_export]
    use super::{
        errors::{GpuError, PatternWarning},
        pattern::NativePattern,
        search::{NativeSearch, add_findings, describe_findings},
        simulation::NativeSimulation,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn add_rules_folder(folder: std::path::PathBuf) -> crate::life::Result<()> {
        crate::life::Rule::add_folder(folder)
    }

    /// Runs the `lifeboard` program, and returns its exit status.
    #[pyfunction]
    fn run_program(py: Python<'_>, command_line: Vec<OsString>) -> u8 {
        py.detach(|| crate::cli::run_program(command_line))
    }
}
