//! Where an object of a soup will be.

use super::fate::{Ash, SoupFate};
use super::plan::SearchPlan;
use super::runner::SoupRunner;
use crate::engine::Setup;
use crate::formats::apgcode::cells_of;
use crate::life::{Error, Progress, Rect, Result};
use std::sync::Arc;

/// An object is in `area` at `generation`, and stays there unless it is a ship.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ObjectPlace {
    pub area: Rect,
    pub generation: u64,
}

/// It runs the soup again, so that a ship is found as it leaves, and not far away.
pub fn locate(plan: &SearchPlan, soup: u64, apgcode: &str, setup: &Setup) -> Result<ObjectPlace> {
    let mut runner = SoupRunner::new(Arc::new(plan.clone()), setup)?;
    let place = match runner.run(soup, &Progress::default())? {
        SoupFate::Settles {
            ash: Ash::Clusters(clusters),
            ..
        } => clusters.iter().find_map(|placed| {
            let object = placed
                .cluster
                .objects
                .iter()
                .find(|object| object.apgcode == apgcode)?;
            let all_phases = Rect::around_cells(object.orbit.phases.iter().flatten())?;
            Some(ObjectPlace {
                area: all_phases.moved(placed.corner.x, placed.corner.y),
                generation: placed.generation,
            })
        }),
        SoupFate::Settles {
            ash: Ash::Census(entries),
            ..
        } => {
            // A census gives only the middle of an object, and not which way it is turned.
            let size = cells_of(apgcode).and_then(|cells| Rect::around_cells(&cells));
            let entry = entries.iter().find(|entry| entry.apgcode == apgcode);
            entry.zip(size).map(|(entry, size)| ObjectPlace {
                area: Rect::of_cell(entry.example).grown(size.width().max(size.height()) / 2 + 1),
                generation: plan.max_generations,
            })
        }
        SoupFate::Grows | SoupFate::Unsettled => None,
    };
    place.ok_or_else(|| Error::invalid(format!("soup {soup} leaves no {apgcode}")))
}
