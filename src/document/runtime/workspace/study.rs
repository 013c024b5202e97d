//! The workspace's census, and its identification, which runs in the background.

use super::Workspace;
use crate::analysis::census;
use crate::document::protocol::{Busy, Event, Finding};
use crate::document::runtime::queries::Identification;
use crate::life::{Progress, Rect, Result};

impl Workspace {
    pub(super) fn take_census(&mut self, progress: &Progress) -> Result<()> {
        self.set_playing(false);
        let finding = Finding {
            answer: census(self.document.board(), progress)?,
            version: self.document.recipe().version(),
            generation: self.document.generation(),
        };
        self.announce(Event::Counted(finding));
        Ok(())
    }

    pub(super) fn begin_identification(&mut self, area: Option<Rect>, busy: &Busy) -> Result<()> {
        self.cancel_identification();
        let identification =
            Identification::start(&mut self.document, area, busy.clone(), self.threading)?;
        self.identification = Some(identification);
        Ok(())
    }

    /// The work of the identification that is under way, if there is one.
    pub fn identifying(&self) -> Option<&Busy> {
        Some(&self.identification.as_ref()?.busy)
    }

    /// Announces the identification's answer, if it has one by now.
    pub fn collect_identification(&mut self) {
        if let Some(identification) = self.identification.take_if(|work| work.is_done()) {
            self.announce(identification.answer());
        }
    }

    pub fn cancel_identification(&mut self) {
        if let Some(identification) = self.identification.take() {
            identification.cancel();
        }
    }
}
