//! Changing a board's cells or its rule.

use super::state::{Board, is_over_budget};
use crate::engine::choice::Outlook;
use crate::engine::{EditError, Engine};
use crate::life::{Cells, Ink, Progress, Rect, Result, Rule, Soup, TileMap};
use std::sync::Arc;

impl Board {
    /// Forgets all that was known of the cells, before they are changed.
    pub(super) fn begin_edit(&mut self) {
        self.count = None;
        self.pilot.forget_cycle();
    }

    /// Makes an edit. If tiles have no room for it, `auto` makes it on the GPU.
    fn edit(
        &mut self,
        progress: &Progress,
        edit: impl Fn(&mut dyn Engine) -> Result<(), EditError>,
    ) -> Result<(), EditError> {
        self.begin_edit();
        let outcome = edit(self.engine.lock().as_mut());
        let lacks_room =
            matches!(&outcome, Err(EditError::Untouched(error)) if is_over_budget(error));
        if !lacks_room {
            return outcome;
        }
        let has_moved = self.move_to_gpu(progress).map_err(EditError::Untouched)?;
        if has_moved {
            return edit(self.engine.lock().as_mut());
        }
        outcome
    }

    /// After a failure the board is as it was.
    pub fn set_rule(&mut self, rule: Rule, progress: &Progress) -> Result<()> {
        if rule == self.rule {
            // It may be written in another way.
            self.rule = rule;
            return Ok(());
        }
        let changed_in_place = self.engine.lock().try_set_rule(rule);
        if changed_in_place {
            self.rule = rule;
            self.pilot.forget_cycle();
        } else {
            let setup = self.setup.clone();
            *self = self.moved(rule, self.topology, &setup, progress)?;
        }
        Ok(())
    }

    /// Cells that are off the board are ignored.
    pub fn paint(&mut self, cells: &Arc<TileMap>, ink: Ink) -> Result<(), EditError> {
        let stroke = Cells::Tiles(cells.clone());
        let area = self.topology.area();
        let to_the_end = Progress::default();
        self.edit(&to_the_end, |engine| {
            let painted = engine.load(&stroke, area, ink, &to_the_end);
            painted.map_err(|error| engine.edit_error(error))
        })
    }

    pub fn clear(&mut self, area: Rect) -> Result<(), EditError> {
        let Some(area) = area.intersection(self.topology.area()) else {
            return Ok(());
        };
        self.begin_edit();
        self.engine.lock().clear(area)
    }

    /// Replaces a rectangle with soup.
    pub fn fill(&mut self, soup: Soup, progress: &Progress) -> Result<(), EditError> {
        let Some(area) = soup.area.intersection(self.topology.area()) else {
            return Ok(());
        };
        progress.check().map_err(EditError::Untouched)?;
        let soup = Soup { area, ..soup };
        if Outlook::of(&Cells::Soup(soup)).is_huge() {
            self.move_to_gpu(progress).map_err(EditError::Untouched)?;
        }
        self.edit(progress, |engine| engine.fill(soup, progress))
    }
}
