//! `--checkpoint`: a search's findings, written again and again, for it to carry on from.

use super::options::SearchOptions;
use crate::analysis::{PlanDifference, SearchFindings, SearchPlan, SoupSearch};
use crate::cli::advice::with_remark;
use crate::cli::console::Console;
use crate::formats::{Input, as_text, replace_file};
use crate::host::{Duration, Instant};
use crate::life::{Error, ErrorKind, Result, format_count};
use std::path::Path;

pub struct SearchCheckpoint<'a> {
    options: &'a SearchOptions,
    /// When the last try ended, so that a slow disk still leaves time for searching.
    interval_began: Instant,
    /// The last try failed, and the user has been told.
    is_failing: bool,
}

impl<'a> SearchCheckpoint<'a> {
    pub fn of(options: &'a SearchOptions) -> Self {
        Self {
            options,
            interval_began: Instant::now(),
            is_failing: false,
        }
    }

    /// What has been found of the soups from `first` on. That is nothing, unless the file has it.
    pub fn resume(
        &self,
        plan: SearchPlan,
        first: u64,
        console: &Console,
    ) -> Result<SearchFindings> {
        let path = self.options.checkpoint.as_deref();
        let Some(path) = path.filter(|path| path.exists() && !self.options.restart) else {
            return SearchFindings::new(plan);
        };
        let findings = self
            .read(path, plan, first)
            .map_err(|error| error.in_file(path))?;
        console.notice(format_args!(
            "resuming after {} soups",
            format_count(findings.soup_count())
        ));
        Ok(findings)
    }

    fn read(&self, path: &Path, mut plan: SearchPlan, first: u64) -> Result<SearchFindings> {
        let findings = SearchFindings::read_json(as_text(Input::file(path)?));
        let findings = findings.map_err(|error| match error.kind() {
            // A newer lifeboard can still go on from it.
            ErrorKind::Unsupported => error,
            _ => error.with_sequel("name another file, or add --restart to replace it"),
        })?;
        if self.options.root.is_none() {
            plan.root.clone_from(&findings.plan.root);
        }
        let saved_first = match findings.ranges.as_slice() {
            [] => first,
            [only] => only.start,
            _ => {
                let message =
                    "its soups have gaps, so no search goes on from it; name another file";
                return Err(Error::invalid(message));
            }
        };
        let other_first = (saved_first != first).then(|| PlanDifference {
            what: "first soup",
            own: saved_first.to_string(),
            others: first.to_string(),
        });
        let Some(PlanDifference { what, own, others }) =
            findings.plan.difference(&plan).or(other_first)
        else {
            return Ok(findings);
        };
        let saved = &findings.plan;
        let flags = format!(
            "--root {} --symmetry {} --rule {} --max-gens {} --first {saved_first}",
            saved.root, saved.symmetry, saved.rule, saved.max_generations
        );
        Err(Error::invalid(format!(
            "it holds {} soups of a search whose {what} is {own}, not {others}; name another file, or go on from it with just {flags}",
            format_count(findings.soup_count()),
        )))
    }

    /// A failure to write is reported once, and the search goes on.
    pub fn save_if_due(&mut self, search: &mut SoupSearch, console: &Console) -> Result<()> {
        let interval = Duration::from_secs(self.options.checkpoint_every);
        if self.options.checkpoint.is_none() || self.interval_began.elapsed() < interval {
            return Ok(());
        }
        let saved = self.save(search.findings(&console.progress)?);
        if let Err(error) = &saved
            && !self.is_failing
        {
            console.notice(with_remark(error, "the search goes on, and will try again"));
        }
        self.is_failing = saved.is_err();
        self.interval_began = Instant::now();
        Ok(())
    }

    pub fn save(&self, findings: &SearchFindings) -> Result<()> {
        let Some(path) = &self.options.checkpoint else {
            return Ok(());
        };
        replace_file(path, |file| findings.write_json(file))
    }
}
