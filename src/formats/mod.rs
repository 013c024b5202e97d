//! Bytes to patterns and back. docs/formats.md describes the formats and their limits.

mod draft;
mod encoding;
mod forum;
pub mod framing;
mod header;
mod input;
pub mod library;
mod life105;
mod life106;
mod lines;
mod macrocell;
mod output;
mod plaintext;
mod rle;
mod rows;
mod runs;
pub mod snapshot;
mod sniff;

pub use draft::{abandon_drafts, check_writable, replace_file};
pub use input::Input;
pub use output::{Format, rle_text, write, write_file};

use crate::life::{Budget, Error, Pattern, Progress, Result, Rule, Topology};
use header::Header;
use lines::Lines;
use runs::Canvas;
use sniff::TextFormat;

#[derive(Clone)]
pub struct ReadOptions {
    /// Replaces the file's rule, even one that we do not run.
    pub rule: Option<Rule>,
    /// The file's topology will be replaced, so one that we do not run is no error.
    pub ignores_topology: bool,
    pub budget: Budget,
    pub progress: Progress,
}

impl ReadOptions {
    pub fn within(budget: &Budget) -> Self {
        Self {
            rule: None,
            ignores_topology: false,
            budget: budget.clone(),
            progress: Progress::default(),
        }
    }
}

/// Reads a pattern in any format, told by its content. It is not yet placed on its board: that is
/// `Pattern::with_topology`.
pub fn read(input: &Input, options: &ReadOptions) -> Result<Pattern> {
    let pattern = if snapshot::is_snapshot(input)? {
        snapshot::read(input, options).map(|pattern| Pattern {
            rule: options.rule.unwrap_or(pattern.rule),
            ..pattern
        })
    } else {
        read_text(input, options, Canvas::wary(&options.budget)).and_then(|pattern| match pattern {
            Some(pattern) => Ok(pattern),
            None => read_text(input, options, Canvas::trusting(&options.budget))?
                .ok_or_else(|| Error::invalid("it changed while it was read")),
        })
    };
    pattern.map_err(|error| error.at(input.name()))
}

/// Reads a pattern and places it on the board that it names.
pub fn read_placed(input: &Input, options: &ReadOptions) -> Result<Pattern> {
    let pattern = read(input, options)?;
    let topology = pattern.topology;
    pattern
        .with_topology(topology)
        .map_err(|error| error.at(input.name()))
}

/// Gives none if the canvas only measured the pattern, and found that it fits.
fn read_text(input: &Input, options: &ReadOptions, mut canvas: Canvas) -> Result<Option<Pattern>> {
    let mut lines = Lines::open(input, options)?;
    let (format, first_line) = sniff::recognise(&mut lines)?;
    let mut header = Header::new(options);
    let mut parse = || {
        while lines.number() + 1 < first_line
            && let Some(line) = lines.next()?
        {
            header.take_preamble(line.text, format)?;
        }
        let reader = match format {
            TextFormat::Macrocell => {
                return macrocell::read(&mut lines, &mut header, &options.budget).map(Some);
            }
            TextFormat::Rle => rle::read,
            TextFormat::Plaintext => plaintext::read,
            TextFormat::Life105 => life105::read,
            TextFormat::Life106 => life106::read,
        };
        reader(&mut lines, &mut header, &mut canvas)?;
        Ok(canvas.finish())
    };
    let cells = parse().map_err(|error| lines.locate(error))?;
    Ok(cells.map(|cells| header.into_pattern(cells)))
}

/// A rule with its board, as Golly writes it.
fn rule_text(rule: Rule, topology: Topology) -> String {
    format!("{rule}{}", topology.suffix())
}
