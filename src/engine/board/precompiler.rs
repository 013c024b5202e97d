//! Makes an empty GPU engine and compiles its kernels in the background, so that a board which is
//! being watched steps on and takes commands meanwhile.

use super::StepRequest;
use super::choice::build;
use crate::engine::{Engine, EngineKind};
use crate::host::Task;
use crate::life::{Progress, Result, Rule};

pub struct Precompiler {
    rule: Rule,
    progress: Progress,
    task: Option<Task<Result<Box<dyn Engine>>>>,
}

impl Precompiler {
    pub fn start(request: &StepRequest<'_>) -> Self {
        let StepRequest {
            rule,
            topology,
            generations_left,
            ..
        } = *request;
        let setup = request.setup.clone();
        let progress = Progress::default();
        let its_progress = progress.clone();
        let task = Task::spawn(move || {
            let mut engine = build(EngineKind::Gpu, rule, topology, &setup, &its_progress)?;
            its_progress.check()?;
            engine.prepare(generations_left)?;
            Ok(engine)
        });
        Self {
            rule,
            progress,
            task: Some(task),
        }
    }

    pub fn is_for(&self, rule: Rule) -> bool {
        self.rule == rule
    }

    pub fn is_done(&self) -> bool {
        self.task.as_ref().is_none_or(Task::is_done)
    }

    /// Gives the engine once, when it is ready.
    pub fn take(&mut self) -> Option<Result<Box<dyn Engine>>> {
        self.task.take_if(|task| task.is_done()).map(Task::join)
    }
}

impl Drop for Precompiler {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
