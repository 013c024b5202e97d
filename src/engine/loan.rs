//! A board's cells, read straight from its engine by whoever borrows them.

use super::{Count, Engine};
use crate::life::{BandSink, BandSource, Rect, Result};
use parking_lot::Mutex;
use std::sync::Arc;

/// A `Pattern` has no lifetime, so it cannot borrow an engine. It shares it for a while instead.
pub type SharedEngine = Arc<Mutex<Box<dyn Engine>>>;

pub struct Loan {
    pub engine: SharedEngine,
    pub count: Count,
}

impl BandSource for Loan {
    fn read(&self, area: Rect, sink: &mut BandSink<'_>) -> Result<()> {
        match self.bounds().and_then(|bounds| bounds.intersection(area)) {
            Some(occupied) => self.engine.lock().read(occupied, sink),
            None => Ok(()),
        }
    }

    fn bounds(&self) -> Option<Rect> {
        self.count.bounds
    }

    fn tile_count(&self) -> u64 {
        self.count.most_tiles()
    }
}
