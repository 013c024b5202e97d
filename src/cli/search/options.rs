//! The flags of `lifeboard search`.

use crate::analysis::{SearchPlan, USUAL_MAX_GENERATIONS};
use crate::cli::distance::parse_positive;
use crate::cli::machine_options::MachineOptions;
use crate::cli::rule_list::rules_in;
use crate::formats::{check_writable, is_same_file};
use crate::life::{Density, Error, Result, Rule, Size, Symmetry, parse_count};
use std::ops::Range;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lifeboard search --soups 1e6 -o finds.html
  lifeboard search --root k_example --soups 1e9 --symmetry D8_1 --checkpoint night.json
  lifeboard search --rule tlife --neighbours")]
#[command(mut_arg("engine", |engine| engine.help("auto, tiles or gpu").hide_possible_values(true)))]
pub struct SearchOptions {
    /// A soup's seed is this and its number [default: a new one]
    #[arg(long, value_name = "TEXT")]
    pub(super) root: Option<String>,
    /// How many soups to run [default: 1e6; for each of many rules, 1000]
    #[arg(long, value_parser = parse_positive, value_name = "N")]
    soups: Option<u64>,
    /// The number of the first soup
    #[arg(long, value_parser = parse_count, value_name = "N", default_value_t = 0)]
    first: u64,
    /// As on Catagolue, such as C1, D4_+2 or 8x32
    #[arg(long, default_value_t)]
    symmetry: Symmetry,
    /// A soup's size before its mirror images, as 32 or 20x30 [default: 16]
    #[arg(long)]
    size: Option<Size>,
    /// The share of its cells that are alive, as 0.35 or 35% [default: 50%]
    #[arg(long)]
    density: Option<Density>,
    /// A rule of two states; or a list, as life,highlife, to rank its rules
    #[arg(long, default_value = "B3/S23")]
    rule: Vec<String>,
    /// Rank each rule and all that differ from it by one count or letter
    #[arg(long)]
    pub(super) neighbours: bool,
    /// List a soup as unsettled if it has not settled by then [default: 1e5; for many rules, 1e4]
    #[arg(long, value_parser = parse_positive, value_name = "N")]
    max_gens: Option<u64>,
    /// Write a page with a picture of each object (.html), or a haul in apgsearch's format (.txt)
    #[arg(short, long, value_name = "FILE")]
    pub(super) output: Option<PathBuf>,
    /// Save the search at intervals, on Ctrl+C and at the end; the same command resumes from it
    #[arg(long, value_name = "FILE")]
    pub(super) checkpoint: Option<PathBuf>,
    /// The seconds between checkpoints
    #[arg(long, value_name = "SECONDS", value_parser = parse_count)]
    #[arg(requires = "checkpoint", default_value_t = 60)]
    pub(super) checkpoint_every: u64,
    /// Start from the beginning, and replace what the checkpoint file holds
    #[arg(long, requires = "checkpoint")]
    pub(super) restart: bool,
    #[command(flatten)]
    pub(super) machine: MachineOptions,
    /// Print one JSON object; for many rules, one a line
    #[arg(long)]
    pub(super) json: bool,
}

/// What a search is given where its flags do not say.
pub struct SearchScale {
    soups: u64,
    max_generations: u64,
}

impl SearchScale {
    pub const ONE_RULE: Self = Self {
        soups: 1_000_000,
        max_generations: USUAL_MAX_GENERATIONS,
    };
    pub const MANY_RULES: Self = Self {
        soups: 1000,
        max_generations: 10_000,
    };
}

impl SearchOptions {
    /// There is at least one. A list may be a file's text, with a rule on each line and comments
    /// after `#`.
    pub(super) fn rules(&self) -> Result<Vec<Rule>> {
        let lines = self.rule.iter().flat_map(|list| list.lines());
        let lists = lines.map(|line| line.split_once('#').map_or(line, |(list, _)| list));
        let pieces = lists.flat_map(|list| list.split(',')).map(str::trim);
        let pieces = pieces.filter(|piece| !piece.is_empty()).map(str::to_owned);
        let rules = rules_in(&Vec::from_iter(pieces)).map_err(|error| {
            match self.rule.iter().find(|name| Path::new(name).is_file()) {
                Some(file) => error.with_sequel(&format!(
                    "for the rules that a file lists, write --rule \"$(cat {file})\""
                )),
                None => error,
            }
        })?;
        if rules.is_empty() {
            return Err(Error::invalid("--rule names no rule"));
        }
        Ok(rules.into_iter().map(SearchPlan::rule_for).collect())
    }

    pub(super) fn plan(&self, rule: Rule, scale: &SearchScale) -> Result<SearchPlan> {
        let plan = SearchPlan {
            root: self.root.clone().unwrap_or_else(SearchPlan::fresh_root),
            symmetry: self.symmetry.with_base(self.size, self.density)?,
            rule,
            max_generations: self.max_gens.unwrap_or(scale.max_generations),
        };
        plan.check()?;
        Ok(plan)
    }

    pub(super) fn soups(&self, scale: &SearchScale) -> Result<Range<u64>> {
        match self.first.checked_add(self.soups.unwrap_or(scale.soups)) {
            Some(end) => Ok(self.first..end),
            None => Err(Error::too_large(
                "a soup's number must be less than 2^64 - 1",
            )),
        }
    }

    /// Refuses now the files that could not be written at the end.
    pub(super) fn check_files(&self) -> Result<()> {
        if let Some((output, checkpoint)) = self.output.as_ref().zip(self.checkpoint.as_ref())
            && is_same_file(output, checkpoint)
        {
            return Err(Error::invalid(
                "--output and --checkpoint name the same file, so one would replace the other",
            ));
        }
        self.output
            .iter()
            .chain(&self.checkpoint)
            .try_for_each(|path| check_writable(path))
    }
}
