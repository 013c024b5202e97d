//! Takes the place of file_chooser.rs on a page. The files that the browser's dialog picks come as
//! dropped ones do. A download needs only a name, which our own dialog asks for.

use super::FileChoice;
use crate::app::question::FilePurpose;
use crate::host::page;
use winit::window::Window;

pub struct FileChooser {
    pub purpose: FilePurpose,
}

impl FileChooser {
    pub fn open(purpose: FilePurpose, _: Option<&Window>, _: &egui::Context) -> Self {
        if purpose == FilePurpose::Open {
            page::pick_files();
        }
        Self { purpose }
    }

    pub fn may_be_missing(&self) -> bool {
        self.purpose != FilePurpose::Open
    }

    pub(super) fn poll(&mut self) -> Option<FileChoice> {
        Some(if self.may_be_missing() {
            FileChoice::NoDialog
        } else {
            FileChoice::Cancelled
        })
    }
}
