//! What the reader needs of each text format.

use super::header::Header;
use super::lines::Line;
use crate::formats::canvas::{Canvas, Outcome};
use crate::life::Result;

/// Reads one pattern's block of lines, strictly.
pub trait Parser {
    /// Whether a line goes on with the block. One with a typo in it does, so that `read` refuses it.
    fn claims(&self, text: &str) -> bool;

    /// If the pattern has a mark for its end and this line has it, gives what follows the mark.
    fn read<'a>(
        &mut self,
        line: &Line<'a>,
        header: &mut Header<'_>,
        canvas: &mut Canvas,
    ) -> Result<Option<&'a str>>;

    fn read_blank_line(&mut self) {}

    /// Whether its header has promised more than has been read.
    fn is_short(&self) -> bool {
        false
    }

    /// Gives the cells, unless they look cut short.
    fn finish(self: Box<Self>, header: &mut Header<'_>, canvas: Canvas) -> Result<Outcome>;
}
