//! Save and Save as.

use super::Workspace;
use crate::document::protocol::Event;
use crate::document::runtime::import_export;
use crate::document::storage::Urgency;
use crate::formats::{Format, ReadOptions};
use crate::life::{Result, format_count};
use crate::timeline::BoardFile;
use std::path::Path;

impl Workspace {
    pub(super) fn save(&mut self, options: &ReadOptions) -> Result<()> {
        let is_writable = |file: &BoardFile| Format::of(&file.path).is_ok();
        let Some(file) = self.document.recipe().file().filter(is_writable) else {
            self.announce(Event::NeedsFile);
            return Ok(());
        };
        match self.loss_by_writing(&file) {
            Some(why) => self.announce(Event::WouldWriteOver {
                path: file.path,
                why,
            }),
            None => self.write_file(&file.path, options)?,
        }
        Ok(())
    }

    /// What the user may not expect to lose. A design that has been run to try it is the usual
    /// case: the file would no longer hold its start.
    fn loss_by_writing(&self, file: &BoardFile) -> Option<String> {
        if file.has_changed_on_disk() {
            return Some("has been changed since this tab read or wrote it".to_owned());
        }
        let first = self.document.recipe().origin.generation;
        let now = self.document.generation();
        (file.generation <= first && now != first).then(|| {
            format!(
                "holds generation {}, and the board has run to {}",
                format_count(first),
                format_count(now)
            )
        })
    }

    /// The file becomes the board's own.
    pub(super) fn write_file(&mut self, path: &Path, options: &ReadOptions) -> Result<()> {
        self.files_read.check_replaceable(path, options)?;
        let timeline = self.document.timeline_mut();
        let warning = import_export::write_file(timeline, path, &options.progress)?;
        // The edits that lie ahead are not in the file.
        let version = timeline.recipe_so_far().version();
        timeline
            .recipe()
            .set_file(BoardFile::holding(version, timeline.generation(), path));
        self.autosaver.note_change(Urgency::AfterAction);
        self.announce(Event::Written(path.to_owned()));
        self.events.extend(warning.map(Event::Notice));
        Ok(())
    }
}
