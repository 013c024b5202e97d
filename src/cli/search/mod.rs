//! `lifeboard search`: what millions of small soups leave.

mod checkpoint;
mod haul;
mod news;
mod options;
mod page;
mod report;
mod rules;

pub use options::SearchOptions;

use super::console::Console;
use crate::analysis::{SearchFindings, SoupSearch};
use crate::formats::{WriteClaim, replace_file};
use crate::life::{Error, Progress, Result, Rule, format_count};
use checkpoint::SearchCheckpoint;
use news::News;
use options::SearchScale;
use report::{SearchEffort, SearchReport};
use std::io::Write;
use std::ops::Range;
use std::path::Path;

type FindingsWriter = fn(&SearchFindings, &mut dyn Write) -> Result<()>;

pub fn run(options: &SearchOptions, console: &Console) -> Result<()> {
    match options.rules()?.as_slice() {
        &[rule] if !options.neighbours => search_one_rule(rule, options, console),
        rules => rules::rank(rules, options, console),
    }
}

fn writer_for(path: &Path) -> Result<FindingsWriter> {
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    match ending.to_str() {
        Some("html" | "htm") => Ok(page::write),
        Some("txt") => Ok(haul::write),
        _ => Err(
            Error::invalid("end the name in .html for a page, or in .txt for a haul").in_file(path),
        ),
    }
}

fn search_one_rule(rule: Rule, options: &SearchOptions, console: &Console) -> Result<()> {
    let plan = options.plan(rule, &SearchScale::ONE_RULE)?;
    let soups = options.soups(&SearchScale::ONE_RULE)?;
    let writer = options.output.as_deref().map(writer_for).transpose()?;
    options.check_files()?;
    let _claim = options
        .checkpoint
        .as_deref()
        .map(WriteClaim::take)
        .transpose()?;
    let mut checkpoint = SearchCheckpoint::of(options);
    let findings = checkpoint.resume(plan, soups.start, console)?;
    let resumed = SearchEffort::of(&findings);
    let next = soups.start + findings.soup_count();
    let mut search = SoupSearch::new(
        findings,
        next..soups.end.max(next),
        &options.machine.setup()?,
    )?;

    console.catch_interrupts();
    let searched = run_to_end(&mut search, &soups, &mut checkpoint, console);
    if searched.is_err() && search.findings_so_far().soup_count() == 0 {
        return searched;
    }
    console.show_progress("measuring lifespans", &console.progress);
    // What was found is kept, whatever has stopped the search or fails from here on.
    let measured = search.findings(&Progress::default()).map(drop);
    let findings = search.findings_so_far();
    let saved = checkpoint.save(findings);
    let written = match options.output.as_deref().zip(writer) {
        Some((path, write)) => replace_file(path, |file| write(findings, file)),
        None => Ok(()),
    };
    console.hide_progress();
    let report = SearchReport::of(&search, soups.start);
    let printed = if options.json {
        console.print_json(&report)
    } else {
        console.print_lines(&report.lines(resumed))
    };
    saved.and(written).and(measured).and(searched).and(printed)
}

fn run_to_end(
    search: &mut SoupSearch,
    soups: &Range<u64>,
    checkpoint: &mut SearchCheckpoint<'_>,
    console: &Console,
) -> Result<()> {
    let done_before = search.findings_so_far().soup_count();
    let wanted = soups.end - soups.start;
    let bar = console.show_run_progress("searching", done_before, wanted.max(done_before));
    let mut news = News::after(search.findings_so_far());
    while !search.is_done() {
        let advanced = search.advance(&console.progress);
        for fault in search.take_device_faults() {
            console.print_error(&fault);
        }
        advanced?;
        let findings = search.findings_so_far();
        bar.report(findings.soup_count());
        console.relabel_progress(format!(
            "{} soups, {} a second, {} kinds",
            format_count(findings.soup_count()),
            findings.rate_in_words(),
            format_count(findings.counts.objects.len() as u64),
        ));
        for line in news.since_last(findings) {
            console.notice(line);
        }
        checkpoint.save_if_due(search, console)?;
    }
    Ok(())
}
