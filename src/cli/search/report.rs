//! What a search prints.

use crate::analysis::{Finds, Lifespan, ObjectRow, SearchFindings, SoupSearch, rate_in_words};
use crate::life::{Rule, Symmetry, format_count};
use serde::Serialize;

/// A line names this many soups at most.
const SOUPS_IN_LINE: usize = 10;

/// The fields' names are those of the JSON, which programs depend on.
#[derive(Serialize)]
pub struct SearchReport<'a> {
    #[serde(skip)]
    findings: &'a SearchFindings,
    root: &'a str,
    symmetry: Symmetry,
    rule: Rule,
    /// At which the objects were counted.
    generation: u64,
    first: u64,
    soups: u64,
    seconds: f64,
    engine: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    adapter: Option<String>,
    /// Of this run alone, where it has resumed an earlier one.
    #[serde(skip_serializing_if = "Option::is_none")]
    handed_back: Option<u64>,
    objects: Vec<ObjectRow<'a>>,
    growing: &'a Finds,
    unsettled: &'a Finds,
    longest_lived: &'a [Lifespan],
    diehards: &'a [Lifespan],
}

/// How many soups were run, and in what time.
#[derive(Clone, Copy)]
pub struct SearchEffort {
    soups: u64,
    seconds: f64,
}

impl SearchEffort {
    pub fn of(findings: &SearchFindings) -> Self {
        Self {
            soups: findings.soup_count(),
            seconds: findings.seconds,
        }
    }
}

/// Such as "1,000 soups of k_example, C1, B3/S23".
pub fn title(findings: &SearchFindings) -> String {
    let plan = &findings.plan;
    let soups = match findings.soup_count() {
        1 => "1 soup".to_owned(),
        count => format!("{} soups", format_count(count)),
    };
    format!("{soups} of {}, {}, {}", plan.root, plan.symmetry, plan.rule)
}

/// A line for each list of soups that is not empty: its heading, and its soups.
pub fn notable_soups(findings: &SearchFindings) -> Vec<(String, String)> {
    let limit = format_count(findings.plan.max_generations);
    let mut lines = Vec::new();
    for (what, finds) in [
        ("Soups that grow".to_owned(), &findings.counts.growing),
        (
            format!("Soups that have not settled by generation {limit}"),
            &findings.counts.unsettled,
        ),
    ] {
        if finds.count > 0 {
            let heading = format!(
                "{what}, and are not counted ({})",
                format_count(finds.count)
            );
            lines.push((heading, soup_list(&finds.soups, finds.count)));
        }
    }
    for (heading, ranking) in [
        ("The longest lives", &findings.longest_lived),
        (
            "The longest lives of soups that die out",
            &findings.diehards,
        ),
    ] {
        let entry =
            |each: &Lifespan| format!("{} (soup {})", format_count(each.generations), each.soup);
        if !ranking.is_empty() {
            let entries = Vec::from_iter(ranking.iter().map(entry));
            lines.push((format!("{heading}, in generations"), entries.join(", ")));
        }
    }
    lines
}

fn soup_list(soups: &[u64], count: u64) -> String {
    let numbers = Vec::from_iter(soups.iter().take(SOUPS_IN_LINE).map(u64::to_string));
    let ellipsis = if count > numbers.len() as u64 {
        ", …"
    } else {
        ""
    };
    numbers.join(", ") + ellipsis
}

impl<'a> SearchReport<'a> {
    pub fn of(search: &'a SoupSearch, first: u64) -> Self {
        let findings = search.findings_so_far();
        let adapter = search.adapter();
        Self {
            findings,
            root: &findings.plan.root,
            symmetry: findings.plan.symmetry,
            rule: findings.plan.rule,
            generation: findings.plan.max_generations,
            first,
            soups: findings.soup_count(),
            seconds: findings.seconds,
            engine: if adapter.is_some() { "gpu" } else { "tiles" },
            handed_back: adapter.is_some().then(|| search.handed_back()),
            adapter,
            objects: findings.rows(),
            growing: &findings.counts.growing,
            unsettled: &findings.counts.unsettled,
            longest_lived: &findings.longest_lived,
            diehards: &findings.diehards,
        }
    }

    /// `resumed` is what earlier runs had done, perhaps on another engine.
    pub fn lines(&self, resumed: SearchEffort) -> Vec<String> {
        let total = self.findings.counts.object_count();
        let mut lines = vec![format!(
            "{}: {} objects of {} kinds",
            title(self.findings),
            format_count(total),
            format_count(self.objects.len() as u64)
        )];
        lines.extend(self.object_lines(total));
        let notable = notable_soups(self.findings).into_iter();
        lines.extend(notable.map(|(heading, soups)| format!("{heading}: {soups}")));
        if let Some(rarest) = self.objects.last() {
            let soup = rarest.soups[0];
            lines.push(format!(
                "To open soup {soup}: lifeboard {}",
                self.findings.plan.name_of(soup)
            ));
        }
        lines.push(self.effort_line(resumed));
        lines
    }

    fn effort_line(&self, resumed: SearchEffort) -> String {
        let soups = self.soups - resumed.soups;
        let seconds = self.seconds - resumed.seconds;
        let more = match (resumed.soups, soups) {
            (0, _) => String::new(),
            (_, 0) => {
                return "These were all in the checkpoint. A larger --soups goes on.".to_owned();
            }
            _ => format!("{} more in ", format_count(soups)),
        };
        let on_adapter = self.adapter.as_ref().map(|name| format!(" on {name}"));
        format!(
            "{}{}: {more}{seconds:.3} s, {} soups a second",
            self.engine,
            on_adapter.unwrap_or_default(),
            rate_in_words(soups, seconds)
        )
    }

    /// The apgcode comes last, since it may be longer than the terminal is wide.
    fn object_lines(&self, total: u64) -> impl Iterator<Item = String> {
        let names = self.objects.iter().filter_map(|object| object.name);
        let name_width = names.map(str::len).max().unwrap_or(0);
        let first_soups = self.objects.iter().map(|object| object.soups[0]);
        let soup_width = first_soups.max().unwrap_or(0).to_string().len();
        self.objects.iter().map(move |object| {
            let count = format_count(object.count);
            let percent = 100.0 * object.count as f64 / total as f64;
            let soup = object.soups[0];
            let name = object.name.unwrap_or("");
            format!(
                "{count:>15} {percent:>9.5}%  soup {soup:<soup_width$}  {name:<name_width$} {}",
                object.apgcode
            )
        })
    }
}
