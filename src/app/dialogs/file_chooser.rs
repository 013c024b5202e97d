//! The desktop's own file dialog, waited for on a thread so that the window stays alive.

use crate::app::question::FilePurpose;
use crate::formats::Format;
use rfd::{AsyncFileDialog, FileHandle};
use std::path::PathBuf;
use std::pin::Pin;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

/// Nobody cancels a dialog this fast: it never opened.
const INSTANT: Duration = Duration::from_millis(400);

pub enum Choice {
    Path(PathBuf),
    Cancelled,
    /// The desktop has no file dialog.
    NoDialog,
}

pub struct FileChooser {
    pub purpose: FilePurpose,
    choice: Receiver<Choice>,
}

impl FileChooser {
    pub fn open(purpose: FilePurpose, egui: &egui::Context) -> Self {
        // Some platforms start a dialog only from the window's thread.
        let dialog = start_dialog(purpose);
        let asked = Instant::now();
        let egui = egui.clone();
        let (sender, choice) = mpsc::channel();
        std::thread::spawn(move || {
            let choice = match pollster::block_on(dialog) {
                Some(file) => Choice::Path(file.path().to_owned()),
                None if asked.elapsed() < INSTANT => Choice::NoDialog,
                None => Choice::Cancelled,
            };
            // The window may have closed meanwhile.
            sender.send(choice).ok();
            egui.request_repaint();
        });
        Self { purpose, choice }
    }

    pub fn poll(&self) -> Option<Choice> {
        self.choice.try_recv().ok()
    }
}

fn start_dialog(purpose: FilePurpose) -> Pin<Box<dyn Future<Output = Option<FileHandle>> + Send>> {
    let titled = |title| AsyncFileDialog::new().set_title(title);
    let saving = |title| titled(title).set_file_name(purpose.suggested_name());
    match purpose {
        FilePurpose::Open => {
            let mut endings: Vec<&str> = Format::EXTENSIONS
                .iter()
                .map(|(ending, _)| *ending)
                .collect();
            endings.push("gz");
            let dialog = titled("Open a pattern")
                .add_filter("Life patterns", &endings)
                .add_filter("All files", &["*"]);
            Box::pin(dialog.pick_file())
        }
        FilePurpose::SaveBoard => {
            Box::pin(saving("Save the board as .rle, .cells, .lif, .mc or .lifeboard").save_file())
        }
        FilePurpose::SavePicture => Box::pin(saving("Save a picture").save_file()),
    }
}
