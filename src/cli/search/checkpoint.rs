//! `--checkpoint`: a search's findings, written again and again, for it to carry on from.

use super::options::SearchOptions;
use crate::analysis::{SearchFindings, SearchPlan, SoupSearch};
use crate::cli::advice::with_remark;
use crate::cli::console::Console;
use crate::formats::{Input, as_text, replace_file};
use crate::host::{Duration, Instant};
use crate::life::{Error, Result, format_count};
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
        let findings = self.read(path, plan, first).map_err(|error| {
            let advice = "name another file, or add --restart to replace it";
            error.with_sequel(advice).in_file(path)
        })?;
        console.notice(format_args!(
            "resuming after {} soups",
            format_count(findings.soup_count())
        ));
        Ok(findings)
    }

    fn read(&self, path: &Path, mut plan: SearchPlan, first: u64) -> Result<SearchFindings> {
        let findings = SearchFindings::read_json(as_text(Input::file(path)?))?;
        if self.options.root.is_none() {
            plan.root.clone_from(&findings.plan.root);
        }
        findings.plan.check_same(&plan)?;
        match findings.ranges.as_slice() {
            [] => Ok(findings),
            [only] if only.start == first => Ok(findings),
            _ => Err(Error::invalid(format!(
                "its soups are not one range from {}",
                format_count(first)
            ))),
        }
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
        replace_file(path, |file| Ok(writeln!(file, "{}", findings.to_json())?))
    }
}
