//! Makes a save of a running board, without writing it.

use super::save_file::{Label, SOUP_NAME, Save, Thumbnail};
use crate::engine::Board;
use crate::life::{Rect, Result, format_count};
use crate::render::Picture;
use crate::timeline::{Recipe, Timeline};

/// A board that takes more than this is saved as its recipe alone.
const MOST_COPIED_BYTES: u64 = 48 << 20;
const THUMBNAIL_SIDE: u32 = 96;

/// This cannot fail: the recipe is the whole board, and the cells and the picture only go with it
/// where they can be had.
pub fn save_of(timeline: &mut Timeline, name: Option<&str>, view: &serde_json::Value) -> Save {
    let recipe = timeline.recipe().clone();
    let generation = timeline.generation();
    let is_origin = recipe.steps.is_empty() && generation == recipe.origin.generation;
    let can_be_read = timeline.is_at(generation);
    let curve = timeline.curve().clone();
    let engine = timeline.setup().engine;
    let board = timeline.board();

    let mut now = None;
    let mut thumbnail = Thumbnail::default();
    if can_be_read {
        if !is_origin {
            now = board.snapshot_if_under(MOST_COPIED_BYTES);
        }
        match thumbnail_of_pattern(board) {
            Ok(picture) => thumbnail = picture,
            Err(error) => log::warn!("saving without a thumbnail: {error}"),
        }
    }
    let label = Label {
        name: name.unwrap_or(usual_name(&recipe)).to_owned(),
        summary: format!(
            "{}, {}, generation {}",
            board.rule(),
            board.topology(),
            format_count(generation)
        ),
        generation,
        thumbnail,
        view: view.clone(),
        has_own_notes: recipe.own_notes().is_some(),
        file_name: recipe.file_name.as_deref().map(str::to_owned),
        provenance: Some(recipe.provenance),
        engine,
    };
    Save {
        label,
        recipe,
        now,
        curve,
    }
}

/// What a board is called among the recent ones.
pub fn usual_name(recipe: &Recipe) -> &str {
    let origin = &recipe.origin;
    let notes = recipe.own_notes().unwrap_or(&origin.notes);
    let names = [
        recipe.own_notes().and_then(|own| own.name.as_deref()),
        recipe.earlier_name.as_deref(),
        notes.name.as_deref(),
        recipe.file_name.as_deref(),
    ];
    match names.into_iter().flatten().next() {
        Some(name) => name,
        None if origin.seed().is_some() => SOUP_NAME,
        None if origin.cells.tile_count() > 0 => "Pattern",
        None => "Drawing",
    }
}

fn thumbnail_of_pattern(board: &mut Board) -> Result<Thumbnail> {
    let bounds = board.count()?.bounds.unwrap_or(Rect::ORIGIN);
    let framed = bounds.grown(2).intersection(board.topology().area());
    Thumbnail::of(
        Picture::within(framed.unwrap_or(bounds), THUMBNAIL_SIDE)?,
        board,
    )
}

impl Thumbnail {
    pub fn of(picture: Picture, board: &mut Board) -> Result<Self> {
        Ok(Self {
            width: picture.width,
            shades: picture.shades(board)?,
        })
    }
}
