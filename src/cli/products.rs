//! What `run` can write: a pattern, a picture or an animation.

use super::console::Console;
use crate::analysis::Run;
use crate::document::Timeline;
use crate::engine::Board;
use crate::formats::{self, Format};
use crate::life::{Cell, Error, Progress, Rect, Result};
use crate::render::{Palette, Picture, write_png};
use std::path::{Path, PathBuf};

#[derive(Clone, Default, clap::Args)]
pub struct Products {
    /// Write the result: .rle, .cells, .lif or .mc (each may add .gz), .lifeboard, .png, .gif, or - for RLE on standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// The cells that a .png or .gif shows [default: the board, or the pattern's bounds]
    #[arg(long, value_name = "X,Y,WIDTH,HEIGHT", value_parser = parse_rect, requires = "output", allow_hyphen_values = true)]
    rect: Option<Rect>,
    /// Pixels for each cell of a .png or .gif, as 8, 0.25 or 1/64 [default: what fits a screen]
    #[arg(long, value_parser = parse_scale, requires = "output")]
    scale: Option<f64>,
}

fn parse_rect(text: &str) -> Result<Rect> {
    let numbers: Option<Vec<i64>> = text
        .split(',')
        .map(|number| number.trim().parse().ok())
        .collect();
    match numbers.as_deref() {
        Some(&[x, y, width @ 1..=i64::MAX, height @ 1..=i64::MAX]) => Some(Rect::at(
            Cell::new(x, y),
            width,
            height,
        ))
        .filter(|&rect| Rect::EVERYWHERE.covers(rect))
        .ok_or_else(|| {
            Error::invalid(
                "the rectangle reaches past the coordinate range, 2^62 cells from the origin",
            )
        }),
        _ => Err(Error::invalid(
            "write the rectangle as x,y,width,height, such as -50,-50,100,100",
        )),
    }
}

fn parse_scale(text: &str) -> Result<f64> {
    let (over, under) = text.split_once('/').unwrap_or((text, "1"));
    let scale = over
        .trim()
        .parse::<f64>()
        .ok()
        .zip(under.trim().parse::<f64>().ok())
        .map(|(over, under)| over / under);
    scale
        .filter(|scale| (1e-18..=4096.0).contains(scale))
        .ok_or_else(|| {
            Error::invalid("write the pixels for each cell as 8, 0.25 or 1/64, up to 4096")
        })
}

impl Products {
    fn ends_in(&self, extension: &str) -> bool {
        self.output
            .as_ref()
            .and_then(|path| path.extension())
            .is_some_and(|own| own.eq_ignore_ascii_case(extension))
    }

    pub fn uses_standard_output(&self) -> bool {
        self.output.as_deref() == Some(Path::new("-"))
    }

    pub fn animation_path(&self) -> Option<&Path> {
        self.output.as_deref().filter(|_| self.ends_in("gif"))
    }

    pub fn needs_bounds(&self) -> bool {
        self.rect.is_none()
    }

    pub fn check(&self) -> Result<()> {
        let is_image = self.ends_in("png") || self.ends_in("gif");
        if !is_image && (self.rect.is_some() || self.scale.is_some()) {
            return Err(Error::invalid("--rect and --scale are for .png and .gif"));
        }
        let Some(path) = self
            .output
            .as_deref()
            .filter(|_| !self.uses_standard_output())
        else {
            return Ok(());
        };
        if !is_image {
            Format::of(path).map_err(|error| {
                Error::invalid(format!("{error}; a picture ends in .png or .gif"))
            })?;
        }
        formats::check_writable(path)
    }

    /// `bounds` is what to show of an unbounded board.
    pub fn picture(&self, board: &Board, bounds: Option<Rect>) -> Result<Picture> {
        let around = bounds
            .unwrap_or(Rect::ORIGIN)
            .grown(1)
            .intersection(Rect::EVERYWHERE);
        let area = self
            .rect
            .or(board.topology().extent(around))
            .unwrap_or(Rect::EVERYWHERE);
        self.scale.map_or_else(
            || Picture::within(area, if self.ends_in("gif") { 1024 } else { 4096 }),
            |scale| Picture::new(area, scale),
        )
    }

    /// Writes the board, unless the output is an animation. A first Ctrl+C does not stop it.
    pub fn write(&self, timeline: &mut Timeline, console: &Console) -> Result<()> {
        let Some(path) = self.output.as_deref().filter(|_| !self.ends_in("gif")) else {
            return Ok(());
        };
        let (progress, budget) = (Progress::default(), &timeline.setup().budget.clone());
        console.show_progress("writing", &progress);
        if self.ends_in("png") {
            let board = timeline.board();
            let bounds = board.count()?.bounds;
            let picture = self.picture(board, bounds)?;
            return formats::replace_file(path, |file| {
                write_png(picture, board, &Palette::DARK, file, &progress)
            });
        }
        timeline.lend(|pattern| {
            if self.uses_standard_output() {
                console.hide_progress();
                return formats::write(
                    &pattern,
                    Format::Rle,
                    budget,
                    &mut std::io::stdout().lock(),
                    &progress,
                );
            }
            Format::of(path)?
                .0
                .warning(&pattern)
                .into_iter()
                .for_each(|warning| console.notice(warning));
            formats::write_file(&pattern, path, budget, &progress)
        })
    }
}
