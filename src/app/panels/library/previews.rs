//! Thumbnails and descriptions of the Library's files, read in the background when in sight.

use super::tree::Address;
use crate::app::notices::sentence;
use crate::app::panels::notes::prose_of;
use crate::app::panels::thumbnails;
use crate::document::Thumbnail;
use crate::engine::{Board, Setup};
use crate::formats;
use crate::formats::{Input, ReadOptions, Reading};
use crate::host::{Inbox, Outbox, Task, channel};
use crate::life::{Budget, Cause, Pattern, Progress, Rect, Result, Rule, Topology};
use crate::render::Picture;
use egui::TextureHandle;
use lru::LruCache;
use std::num::NonZeroUsize;
use std::sync::mpsc::{self, Receiver, Sender};

const THUMBNAIL_SIDE: u32 = 96;
/// A larger file would hold up all the others.
const LARGEST_FILE: u64 = 16 << 20;
/// The most of the memory budget that reading one file may take.
const MOST_BYTES: u64 = 64 << 20;
const MOST_CACHED: NonZeroUsize = NonZeroUsize::new(400).unwrap();

pub struct Preview {
    /// What the pattern is, or why the file will not open.
    pub description: String,
    pub opens: bool,
    pub texture: Option<TextureHandle>,
}

impl Preview {
    fn too_large() -> Self {
        Self {
            description: "Too large for a preview".to_owned(),
            opens: true,
            texture: None,
        }
    }
}

/// A cache of previews, and the task that fills it.
pub struct Previews {
    cache: LruCache<Address, Preview>,
    asked_for: Vec<Address>,
    /// Each list of files takes the place of the one before.
    requests: Outbox<Vec<Address>>,
    answers: Receiver<(Address, Preview)>,
}

impl Previews {
    /// The files are read within a part of `budget`. The task ends when this is dropped.
    pub fn new(egui: &egui::Context, budget: &Budget) -> Self {
        let (requests, inbox) = channel();
        let (outbox, answers) = mpsc::channel();
        let setup = Setup {
            budget: budget.part(MOST_BYTES),
            ..Setup::default()
        };
        let egui = egui.clone();
        Task::spawn_loop(async move || serve(&inbox, &outbox, &setup, &egui).await);
        Self {
            cache: LruCache::new(MOST_CACHED),
            asked_for: Vec::new(),
            requests,
            answers,
        }
    }

    /// Takes in the finished previews, and gives those among them whose files will not open.
    pub fn collect(&mut self) -> Vec<Address> {
        let mut refused = Vec::new();
        for (address, preview) in self.answers.try_iter() {
            refused.extend((!preview.opens).then(|| address.clone()));
            self.cache.put(address, preview);
        }
        refused
    }

    /// Asks for those that are missing. Call it in each frame.
    pub fn request(&mut self, in_sight: &[&Address]) {
        let mut missing = Vec::new();
        for &address in in_sight {
            // This also marks the preview as recently used.
            if self.cache.get(address).is_none() {
                missing.push(address.to_owned());
            }
        }
        if missing
            .iter()
            .any(|address| !self.asked_for.contains(address))
        {
            self.requests.send(missing.clone());
        }
        self.asked_for = missing;
    }

    pub fn get(&self, address: &Address) -> Option<&Preview> {
        self.cache.peek(address)
    }
}

async fn serve(
    inbox: &Inbox<Vec<Address>>,
    outbox: &Sender<(Address, Preview)>,
    setup: &Setup,
    egui: &egui::Context,
) {
    while let Ok(mut wanted) = inbox.next(None).await {
        while !wanted.is_empty() {
            let address = wanted.remove(0);
            let preview = preview_of(&address, setup, egui);
            outbox.send((address, preview)).ok();
            egui.request_repaint();
            wanted = inbox.latest().unwrap_or(wanted);
        }
    }
}

fn preview_of(address: &Address, setup: &Setup, egui: &egui::Context) -> Preview {
    let path = &address.path;
    if path.metadata().is_ok_and(|file| file.len() > LARGEST_FILE) {
        return Preview::too_large();
    }
    match describe(address, setup) {
        Ok((description, thumbnail)) => Preview {
            description,
            opens: true,
            texture: thumbnails::texture_of(egui, &thumbnail),
        },
        Err(error) if error.is_too_large() => Preview::too_large(),
        // The row names the file already, so the path is cut from the message.
        Err(error) => {
            let message = error.to_string();
            let reason = message
                .strip_prefix(&*path.to_string_lossy())
                .unwrap_or(&message);
            Preview {
                description: sentence(reason.trim_start_matches([':', ',', ' '])),
                // A file in doubt opens once the user has picked a reading.
                opens: matches!(error.cause(), Cause::InDoubt { .. }),
                texture: None,
            }
        }
    }
}

fn describe(address: &Address, setup: &Setup) -> Result<(String, Thumbnail)> {
    let mut options = ReadOptions::within(&setup.budget);
    options
        .readings
        .extend(address.number.map(Reading::Pattern));
    let pattern = formats::read_placed(&Input::file(&address.path)?, &options)?;
    let bounds = pattern.cells.bounds();
    let mut facts = vec![match bounds {
        Some(bounds) => format!("{}×{}", bounds.width(), bounds.height()),
        None => "Empty".to_owned(),
    }];
    if pattern.rule != Rule::LIFE {
        facts.push(pattern.rule.to_string());
    }
    facts.extend(pattern.notes.name.clone());
    facts.extend(prose_of(&pattern.notes).next());

    // A board on the plane needs no GPU.
    let topology = Topology::Plane;
    let mut board = Board::new(
        &Pattern {
            topology,
            ..pattern
        },
        setup,
        &Progress::default(),
    )?;
    let bounds = bounds.unwrap_or(Rect::ORIGIN);
    let framed = bounds
        .grown(1)
        .intersection(Rect::EVERYWHERE)
        .unwrap_or(bounds);
    let thumbnail = Thumbnail::of(Picture::within(framed, THUMBNAIL_SIDE)?, &mut board)?;
    Ok((facts.join(" · "), thumbnail))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_preview_gets_no_memory_that_the_windows_budget_has_not() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("block.rle");
        std::fs::write(&path, "2o$2o!").unwrap();
        let description_within = |bytes| {
            let mut previews = Previews::new(&egui::Context::default(), &Budget::new(bytes));
            previews.request(&[&Address {
                path: path.clone(),
                number: None,
            }]);
            let (_, preview) = previews.answers.recv().unwrap();
            preview.description
        };
        assert_eq!(description_within(MOST_BYTES), "2×2");
        assert_eq!(description_within(0), "Too large for a preview");
    }
}
