//! What a GIF run needs in order to resume: a folder beside its checkpoint.
//!
//! ```text
//!   frames           the encoded frames so far, which are only appended to
//!   bookmark.json    how far the GIF had got at the last save
//!   board.lifeboard  the board at that save
//! ```
//!
//! The folder has a board of its own because a GIF may go over the run twice, and the checkpoint
//! must never go back. They are saved in this order, so after a kill the board may be older than
//! the bookmark. It is then stepped through frames that are there already.

use super::options::RunOptions;
use crate::analysis::Repeat;
use crate::cli::output_options::PictureFlags;
use crate::formats;
use crate::life::{Error, Rect, Result};
use crate::render::Afterimage;
use serde::{Deserialize, Serialize};
use std::fs::{self, File, OpenOptions};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

const VERSION: u32 = 1;
const FRAMES: &str = "frames";
const BOOKMARK: &str = "bookmark.json";
const BOARD: &str = "board.lifeboard";

/// All that decides what a GIF's frames are.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct GifRequest {
    /// Of the first board.
    checksum: u32,
    last: u64,
    until_stable: bool,
    every: Option<u64>,
    picture: PictureFlags,
}

/// How far a GIF has got.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Bookmark {
    /// What `--until-stable` found.
    pub repeat: Option<Repeat>,
    /// The number of frames whose cells have been measured, and the rectangle round them all.
    pub measured: usize,
    pub bounds: Option<Rect>,
    /// The number of frames that have been drawn, and the bytes that they take.
    pub drawn: usize,
    pub bytes: u64,
    pub afterimage: Afterimage,
}

#[derive(Serialize, Deserialize)]
struct BookmarkFile {
    version: u32,
    request: GifRequest,
    bookmark: Bookmark,
}

#[derive(Clone)]
pub struct SavedFrames {
    folder: PathBuf,
    request: GifRequest,
}

impl SavedFrames {
    /// For a run from a board with this checksum to generation `last`.
    pub fn beside(checkpoint: &Path, options: &RunOptions, checksum: u32, last: u64) -> Self {
        Self {
            folder: checkpoint.with_added_extension("frames"),
            request: GifRequest {
                checksum,
                last,
                until_stable: options.until_stable,
                every: options.every,
                picture: options.output.picture_flags(),
            },
        }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn board_path(&self) -> PathBuf {
        self.folder.join(BOARD)
    }

    /// None unless the folder has the whole of this very GIF so far.
    pub fn bookmark(&self) -> Option<Bookmark> {
        let text = fs::read(self.folder.join(BOOKMARK)).ok()?;
        let file: BookmarkFile = serde_json::from_slice(&text).ok()?;
        let frames = fs::metadata(self.folder.join(FRAMES)).ok()?;
        let is_this_gif = file.version == VERSION && file.request == self.request;
        (is_this_gif && frames.len() >= file.bookmark.bytes).then_some(file.bookmark)
    }

    /// Drops what the folder holds beyond a bookmark, and all of it if there is none.
    pub fn cut_back_to(&self, bookmark: Option<&Bookmark>) -> Result<()> {
        if bookmark.is_none() {
            self.remove();
        }
        fs::create_dir_all(&self.folder).map_err(|error| self.failure(error))?;
        let bytes = bookmark.map_or(0, |bookmark| bookmark.bytes);
        self.change_frames(|file| file.set_len(bytes))
    }

    pub fn read_frames(&self, bookmark: &Bookmark) -> Result<impl Read + use<>> {
        let file = File::open(self.folder.join(FRAMES)).map_err(|error| self.failure(error))?;
        Ok(file.take(bookmark.bytes))
    }

    pub fn add_frame(&self, frame: &[u8]) -> Result<()> {
        let mut options = OpenOptions::new();
        let opened = options.append(true).open(self.folder.join(FRAMES));
        let written = opened.and_then(|mut file| file.write_all(frame));
        written.map_err(|error| self.failure(error))
    }

    pub fn save_bookmark(&self, bookmark: &Bookmark) -> Result<()> {
        self.change_frames(|file| file.sync_all())?;
        let file = BookmarkFile {
            version: VERSION,
            request: self.request.clone(),
            bookmark: bookmark.clone(),
        };
        let text = serde_json::to_vec(&file).map_err(std::io::Error::from)?;
        formats::replace_file(&self.folder.join(BOOKMARK), |out| Ok(out.write_all(&text)?))
    }

    /// Removes its own files, and the folder unless that has others in it.
    pub fn remove(&self) {
        for name in [BOOKMARK, BOARD, FRAMES] {
            _ = fs::remove_file(self.folder.join(name));
        }
        formats::remove_stale_drafts(&self.folder);
        _ = fs::remove_dir(&self.folder);
    }

    fn change_frames(&self, change: impl FnOnce(File) -> std::io::Result<()>) -> Result<()> {
        let mut options = OpenOptions::new();
        options.write(true).create(true).truncate(false);
        let changed = options.open(self.folder.join(FRAMES)).and_then(change);
        changed.map_err(|error| self.failure(error))
    }

    fn failure(&self, error: std::io::Error) -> Error {
        Error::from(error).in_file(&self.folder)
    }
}
