//! The text formats that can be read, and the `Parser` that each one implements.

use super::lines::{TextLine, strip_prefix_ignoring_case};
use super::metadata::Metadata;
use super::picture::{self, PictureStyle};
use super::{apgcode, cell_list, dblife, life105, life106, macrocell, mcell, rle, soup_name};
use crate::formats::canvas::{Canvas, CanvasOutcome};
use crate::formats::reader::ReadOptions;
use crate::life::Result;

/// The compiler cannot check that a new format is ever detected. Add it to `of_header` if a first
/// line announces it, and to `WITHOUT_HEADER` if its cells are recognised by their look.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextFormat {
    Rle,
    Picture(PictureStyle),
    DbLife,
    /// Also XLife, which has no header.
    Life105,
    Life106,
    /// As Life 1.06, without its first line.
    Coordinates,
    CellList,
    Macrocell,
    MCell,
    Apgcode,
    SoupName,
}

impl TextFormat {
    /// The formats that are recognised by their cells alone. If two fit equally well, the first
    /// wins. The picture here stands for one of any style.
    pub const WITHOUT_HEADER: [Self; 7] = [
        Self::Rle,
        Self::Coordinates,
        Self::Apgcode,
        Self::SoupName,
        Self::CellList,
        Self::DbLife,
        Self::Picture(PictureStyle::PLAINTEXT),
    ];

    /// The format that a line announces.
    pub fn of_header(text: &str) -> Option<Self> {
        const FIRST_LINES: [(&str, TextFormat); 4] = [
            ("[M2]", TextFormat::Macrocell),
            ("#Life 1.05", TextFormat::Life105),
            ("#Life 1.06", TextFormat::Life106),
            ("#MCell", TextFormat::MCell),
        ];
        for (start, format) in FIRST_LINES {
            if strip_prefix_ignoring_case(text, start).is_some() {
                return Some(format);
            }
        }
        rle::is_header(text).then_some(Self::Rle)
    }

    pub fn parser(self, options: &ReadOptions) -> Box<dyn Parser> {
        let budget = &options.budget;
        match self {
            Self::Rle => Box::<rle::RleParser>::default(),
            Self::Picture(style) => Box::new(picture::PictureParser::new(style, options)),
            Self::DbLife => Box::<dblife::DbLifeParser>::default(),
            Self::Life105 => Box::new(life105::Life105Parser::of_version_105(budget)),
            Self::Life106 => Box::new(life105::Life105Parser::of_version_106(budget)),
            Self::Coordinates => Box::new(life106::CoordinatesParser::new(budget)),
            Self::CellList => Box::new(cell_list::CellListParser::new(budget)),
            Self::Macrocell => Box::new(macrocell::MacrocellParser::new(budget)),
            Self::MCell => Box::<mcell::MCellParser>::default(),
            Self::Apgcode => Box::new(apgcode::ApgcodeParser),
            Self::SoupName => Box::new(soup_name::SoupNameParser),
        }
    }
}

/// Reads one pattern's block of lines, strictly.
pub trait Parser {
    /// Whether the parser takes this line, given what it has read so far. It takes a line with a
    /// typo too, so that `read` refuses it.
    fn continues_block(&self, text: &str) -> bool;

    /// Reads one line. If the line has the mark that ends the pattern, gives the text after the
    /// mark.
    fn read<'a>(
        &mut self,
        line: &TextLine<'a>,
        metadata: &mut Metadata<'_>,
        canvas: &mut Canvas,
    ) -> Result<Option<&'a str>>;

    fn read_blank_line(&mut self) {}

    /// Whether its header has promised more than has been read.
    fn is_short(&self) -> bool {
        false
    }

    /// Gives the cells, unless they look cut short.
    fn finish(
        self: Box<Self>,
        metadata: &mut Metadata<'_>,
        canvas: Canvas,
    ) -> Result<CanvasOutcome>;
}
