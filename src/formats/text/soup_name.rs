//! The name of a search's soup, such as `hashsoup/C1/k_example12/b3s23`. It is the path of that
//! soup's address on Catagolue, so the whole address is a name too.

use super::classify::Fit;
use super::format::Parser;
use super::lines::{TextLine, excerpt};
use super::metadata::Metadata;
use crate::formats::canvas::{Canvas, CanvasOutcome};
use crate::life::{Cell, Error, Result, Rule, Symmetry};

const PREFIX: &str = "hashsoup/";

pub fn name_of(symmetry: Symmetry, seed: &str, rule: Rule) -> String {
    format!("{PREFIX}{symmetry}/{seed}/{}", catagolue_rule(rule))
}

/// Catagolue writes `B3/S23` as `b3s23`. A rule in another notation stays as it is.
pub fn catagolue_rule(rule: Rule) -> String {
    let text = rule.to_string();
    if text.starts_with('B') {
        text.to_lowercase().replace('/', "")
    } else {
        text
    }
}

/// What follows the prefix, if a line is one name. It is not checked.
fn path_in(text: &str) -> Option<&str> {
    let (site, path) = text.split_once(PREFIX)?;
    let is_address = site.contains("catagolue") && site.ends_with('/');
    let is_name = (site.is_empty() || is_address) && !text.contains(char::is_whitespace);
    is_name.then(|| path.split(['?', '#', '>']).next().unwrap_or(path))
}

pub fn is_name(text: &str) -> bool {
    path_in(text).is_some()
}

/// A name is not checked here, so an exact fit may have typos too.
pub(super) fn fits(text: &str, fit: Fit) -> bool {
    fit != Fit::Partial && is_name(text)
}

pub struct SoupNameParser;

impl Parser for SoupNameParser {
    fn continues_block(&self, text: &str) -> bool {
        is_name(text)
    }

    fn read<'a>(
        &mut self,
        line: &TextLine<'a>,
        metadata: &mut Metadata<'_>,
        canvas: &mut Canvas,
    ) -> Result<Option<&'a str>> {
        // A browser's address bar may escape the plus of a symmetry.
        let path = path_in(line.text).unwrap_or_default().replace("%2B", "+");
        let mut parts = path.splitn(3, '/').filter(|part| !part.is_empty());
        let (Some(symmetry), Some(seed)) = (parts.next(), parts.next()) else {
            return Err(Error::invalid(format!(
                "'{}' lacks a part; a soup's name is {PREFIX}SYMMETRY/SEED/RULE",
                excerpt(line.text)
            )));
        };
        let symmetry: Symmetry = symmetry.parse()?;
        if let Some(rule) = parts.next() {
            metadata.set_rule(rule.trim_end_matches('/'))?;
        }
        metadata.set_name_if_none(seed);
        metadata.position = Some(Cell::default());
        for cell in symmetry.cells(seed) {
            canvas.draw_run(cell, 1)?;
        }
        Ok(Some(""))
    }

    fn finish(self: Box<Self>, _: &mut Metadata<'_>, canvas: Canvas) -> Result<CanvasOutcome> {
        canvas.finish()
    }
}
