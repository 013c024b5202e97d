//! The desktop's own file dialog, waited for in the background so that the window stays alive.

use super::FileChoice;
use crate::app::background::PendingResult;
use crate::app::question::FilePurpose;
use crate::formats::Format;
use crate::host::{Duration, Instant, System, block_on};
use rfd::{AsyncFileDialog, FileHandle};
use std::pin::Pin;
use winit::window::Window;

/// A dialog that returns nothing sooner than this never opened. rfd reports a missing dialog and a
/// cancelled one alike.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);

pub struct FileChooser {
    pub purpose: FilePurpose,
    asked: Instant,
    choice: PendingResult<FileChoice>,
}

impl FileChooser {
    pub fn open(purpose: FilePurpose, parent: Option<&Window>, egui: &egui::Context) -> Self {
        // Some platforms start a dialog only from the window's thread.
        let dialog = start_dialog(purpose, parent);
        let asked = Instant::now();
        let choice = PendingResult::of(egui, move || match block_on(dialog) {
            Some(file) => FileChoice::Path(file.path().to_owned()),
            None if asked.elapsed() < QUICKEST_CANCEL => FileChoice::NoDialog,
            None => FileChoice::Cancelled,
        });
        Self {
            purpose,
            asked,
            choice,
        }
    }

    /// Whether the desktop may yet turn out to have no dialog, so that ours will open. The margin
    /// leaves time for a frame to take the result.
    pub fn may_be_missing(&self) -> bool {
        self.asked.elapsed() < 3 * QUICKEST_CANCEL
    }

    pub(super) fn poll(&mut self) -> Option<FileChoice> {
        self.choice.take()
    }
}

type DialogFuture = Pin<Box<dyn Future<Output = Option<FileHandle>> + Send>>;

fn start_dialog(purpose: FilePurpose, parent: Option<&Window>) -> DialogFuture {
    let mut dialog = AsyncFileDialog::new();
    if let Some(parent) = parent {
        dialog = dialog.set_parent(parent);
    }
    let title = match purpose {
        FilePurpose::Open => {
            for (name, endings) in filters(System::CURRENT) {
                dialog = dialog.add_filter(name, &endings);
            }
            return Box::pin(dialog.set_title("Open a pattern").pick_file());
        }
        FilePurpose::SaveBoard => "Save the board as .rle, .cells, .lif, .mc or .lifeboard",
        FilePurpose::AddFolder => return Box::pin(dialog.set_title("Add a folder").pick_folder()),
        FilePurpose::SavePicture | FilePurpose::SaveAnimation => "Save a picture",
    };
    let dialog = dialog
        .set_title(title)
        .set_file_name(purpose.suggested_name());
    Box::pin(dialog.save_file())
}

/// A format is recognised by content, so the user must be able to pick a file of any name.
fn filters(system: System) -> Vec<(&'static str, Vec<&'static str>)> {
    // macOS joins all filters into one, which has no wildcard.
    if system == System::MacOs {
        return Vec::new();
    }
    let mut endings: Vec<&str> = Format::EXTENSIONS
        .iter()
        .map(|(ending, _)| *ending)
        .collect();
    endings.extend(["gz", "zip", "png", "pbm", "txt", "csv"]);
    vec![("Life patterns", endings), ("All files", vec!["*"])]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_system_lets_a_file_of_any_name_be_picked() {
        assert_eq!(filters(System::MacOs), []);
        assert!(filters(System::Windows).contains(&("All files", vec!["*"])));
    }
}
