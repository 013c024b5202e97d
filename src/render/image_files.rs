//! Pictures as PNG, in indexed colour, each with the cells that it shows.

use super::colouring::Colouring;
use super::history::History;
use super::palette::Palette;
use super::picture::{DensityFit, Picture};
use crate::engine::Board;
use crate::formats::board_chunk;
use crate::life::{Cell, Error, ErrorKind, Notes, Progress, Rect, Result, TileMap};
use std::io::{BufWriter, Write};

const PNG_CHUNK_BYTES: usize = 1 << 16;

/// What an image file is to show, besides the cells.
#[derive(Clone, Copy)]
pub struct Image<'a> {
    pub picture: Picture,
    pub palette: Palette,
    /// The ages and trails to begin with.
    pub history: Option<&'a History>,
    pub notes: &'a Notes,
}

pub fn encoding_failed(error: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Io, error)
}

/// The notes, each with its keyword in PNG's specification.
pub fn labelled_notes(notes: &Notes) -> impl Iterator<Item = (&'static str, String)> {
    let all = [
        ("Title", notes.name.clone().unwrap_or_default()),
        ("Author", notes.author.clone().unwrap_or_default()),
        ("Description", notes.comments.join("\n")),
    ];
    all.into_iter().filter(|(_, text)| !text.is_empty())
}

/// Whether a PNG of this picture opens as its cells.
pub fn carries_cells(picture: Picture, board: &mut Board) -> Result<bool> {
    Ok(board_chunk::has_room(picture.area, board.count()?.occupied))
}

/// The PNG chunk that holds the cells. It is empty if they are too many.
fn chunk_of_cells(image: Image<'_>, board: &mut Board, progress: &Progress) -> Result<Vec<u8>> {
    if !carries_cells(image.picture, board)? {
        return Ok(Vec::new());
    }
    let Picture { area, shift, .. } = image.picture;
    let (turned_cells, area) = if shift == Cell::default() {
        (None, area)
    } else {
        let cells = turned_back(board, area, shift)?;
        (Some(cells.into()), board.topology().area())
    };
    board.with_pattern(|mut pattern| {
        pattern.notes = image.notes.clone();
        pattern.cells = turned_cells.unwrap_or(pattern.cells);
        board_chunk::contents(pattern, area, progress)
    })
}

/// The cells of a rectangle of a torus, where they were before that was turned by `shift`.
fn turned_back(board: &mut Board, area: Rect, shift: Cell) -> Result<TileMap> {
    let mut cells = TileMap::default();
    for piece in board.topology().pieces(area.moved(-shift.x, -shift.y)) {
        let offset = piece.offset.offset(shift.x, shift.y);
        board.read(piece.area.moved(offset.x, offset.y), &mut |band| {
            cells.add_band(&band, Cell::new(-offset.x, -offset.y));
            Ok(())
        })?;
    }
    Ok(cells)
}

/// Streams the rows as they are drawn, so that the picture is never in memory as a whole.
pub fn write_png(
    image: Image<'_>,
    board: &mut Board,
    out: &mut dyn Write,
    progress: &Progress,
) -> Result<()> {
    let picture = image.picture;
    let palette = image.palette.under(board.rule());
    let colouring = if let Some(colouring) = Colouring::of_states(board.rule(), picture, &palette) {
        colouring
    } else if picture.shows_density(&image.palette, image.history) {
        let DensityFit { ramp, blur } = picture.fit_densities(board)?;
        Colouring::FromAfar(ramp.unwrap_or_default(), blur)
    } else {
        Colouring::CloseUp(image.history)
    };
    let mut out = BufWriter::new(out);
    let mut encoder = png::Encoder::new(&mut out, picture.width, picture.height);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(colouring.colours(&palette));
    encoder.set_filter(png::Filter::NoFilter);
    for (keyword, text) in labelled_notes(image.notes) {
        encoder
            .add_itxt_chunk(keyword.to_owned(), text)
            .map_err(encoding_failed)?;
    }
    let mut writer = encoder.write_header().map_err(encoding_failed)?;
    let cells = chunk_of_cells(image, board, progress)?;
    writer
        .write_chunk(png::chunk::ChunkType(board_chunk::TYPE), &cells)
        .map_err(encoding_failed)?;
    let mut rows = writer
        .stream_writer_with_size(PNG_CHUNK_BYTES)
        .map_err(encoding_failed)?;
    let index_of = |pixel| colouring.index_of(pixel);
    picture.draw(board, index_of, progress, &mut |row| {
        Ok(rows.write_all(row)?)
    })?;
    rows.finish().map_err(encoding_failed)?;
    writer.finish().map_err(encoding_failed)?;
    Ok(out.flush()?)
}
