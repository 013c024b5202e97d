//! When a comparison starts, goes on and starts afresh. The partner has no recipe, so whatever the
//! board does but run forward or take a stroke, the partner must be copied again.

use super::lockstep::Lockstep;
use crate::life::{Progress, Result};
use crate::timeline::Timeline;

#[derive(Default)]
pub enum Comparison {
    #[default]
    Off,
    /// The partner is to be copied from the board.
    Wanted,
    /// It could not be copied. That is not tried again until the board changes.
    Failed,
    Running(Box<Lockstep>),
}

impl Comparison {
    pub fn set_wanted(&mut self, is_wanted: bool) {
        if !is_wanted {
            *self = Self::Off;
        } else if matches!(self, Self::Off) {
            *self = Self::Wanted;
        }
    }

    pub fn restart(&mut self) {
        if !matches!(self, Self::Off) {
            *self = Self::Wanted;
        }
    }

    /// Drops a partner that has gone with its device.
    pub fn restart_if_lost(&mut self) {
        let partner = self.lockstep().and_then(Lockstep::partner);
        if partner.is_some_and(|partner| partner.check_device().is_err()) {
            self.restart();
        }
    }

    pub fn needs_partner(&self) -> bool {
        matches!(self, Self::Wanted)
    }

    pub fn copy_partner(&mut self, timeline: &mut Timeline, progress: &Progress) -> Result<()> {
        *self = Self::Failed;
        let lockstep = Box::new(Lockstep::new(timeline.board(), progress)?);
        *self = Self::Running(lockstep);
        Ok(())
    }

    pub fn lockstep(&mut self) -> Option<&mut Lockstep> {
        match self {
            Self::Running(lockstep) => Some(lockstep),
            Self::Off | Self::Wanted | Self::Failed => None,
        }
    }

    /// Whether a partner holds every cell.
    pub fn is_whole(&self) -> bool {
        matches!(self, Self::Running(lockstep) if lockstep.verdict().is_whole())
    }

    /// If so, it is that edit which Undo takes back.
    pub fn was_partner_edited_last(&self) -> bool {
        matches!(self, Self::Running(lockstep) if lockstep.was_partner_edited_last)
    }

    /// Works briefly toward a generation, with the partner alongside if there is one.
    pub fn step_toward(
        &mut self,
        timeline: &mut Timeline,
        target: u64,
        progress: &Progress,
    ) -> Result<()> {
        let Some(lockstep) = self.lockstep() else {
            return timeline.step_toward(target, progress);
        };
        progress.check()?;
        let generation = timeline.generation();
        let last_before_edit = timeline
            .next_edit()
            .map_or(u64::MAX, |edit| edit.saturating_sub(1));
        let most = target.min(last_before_edit).saturating_sub(generation);
        if most == 0 {
            self.restart();
            return timeline.step_toward(target.min(generation.saturating_add(1)), progress);
        }
        let outcome = lockstep.advance(timeline, most);
        if outcome.is_err() {
            self.restart();
        }
        outcome
    }

    /// Makes an edit to the partner, if there is one. After a failure it is copied afresh.
    pub fn edit_partner(&mut self, edit: impl FnOnce(&mut Lockstep) -> Result<()>) -> Result<()> {
        let outcome = self.lockstep().map_or(Ok(()), edit);
        outcome.inspect_err(|_| self.restart())
    }
}
