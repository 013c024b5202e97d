//! Reading a pattern in any format.

use super::binary::snapshot;
use super::image::{pbm, png};
use super::input::Input;
use super::options::ReadOptions;
use super::signature::{PNG_MAGIC, SAMPLE_BYTES, SNAPSHOT_MAGIC, netpbm_type};
use super::text;
use crate::life::{Pattern, Result, printable};

/// Reads a pattern in any format, told by its content. It is not yet placed on its board: that is
/// `Pattern::with_topology`.
pub fn read(input: &Input, options: &ReadOptions) -> Result<Pattern> {
    let mut pattern = read_by_content(input, options).map_err(|error| error.at(input.name()))?;
    for notice in &mut pattern.notices {
        *notice = printable(&format!("{}: {notice}", input.name()));
    }
    Ok(pattern)
}

/// Reads a pattern and places it on the board that it names.
pub fn read_placed(input: &Input, options: &ReadOptions) -> Result<Pattern> {
    let pattern = read(input, options)?;
    let topology = pattern.topology;
    pattern
        .with_topology(topology)
        .map_err(|error| error.at(input.name()))
}

fn read_by_content(input: &Input, options: &ReadOptions) -> Result<Pattern> {
    let start = input.peek(SAMPLE_BYTES)?;
    let mut pattern = if start.starts_with(SNAPSHOT_MAGIC) {
        snapshot::read(input, options)?
    } else if start.starts_with(PNG_MAGIC) {
        png::read(input, options)?
    } else if matches!(netpbm_type(&start), Some(1 | 4)) {
        pbm::read(input, options)?
    } else {
        text::read(input, options)?
    };
    if let Some(rule) = options.rule {
        pattern.rule = rule;
    }
    Ok(pattern)
}
