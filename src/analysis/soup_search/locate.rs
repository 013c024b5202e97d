//! Where an object of a soup will be.

use super::fate::{Ash, SoupFate, lifespan_of};
use super::plan::SearchPlan;
use super::runner::SoupRunner;
use crate::analysis::apgcode::ObjectKind;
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
    let progress = Progress::default();
    let fate = SoupRunner::new(Arc::new(plan.clone()), setup)?.run(soup, &progress)?;
    let place = match &fate {
        SoupFate::Settles { ash, .. } => place_in(ash, apgcode, plan),
        SoupFate::Grows | SoupFate::Unsettled => None,
    };
    let mut place =
        place.ok_or_else(|| Error::invalid(format!("soup {soup} leaves no {apgcode}")))?;
    // The proof that a soup has settled may come long after it has.
    if !matches!(ObjectKind::of(apgcode), ObjectKind::Spaceship(_))
        && let Some(lifespan) = lifespan_of(soup, 0, &fate, plan, setup, &progress)?
    {
        place.generation = lifespan;
    }
    Ok(place)
}

fn place_in(ash: &Ash, apgcode: &str, plan: &SearchPlan) -> Option<ObjectPlace> {
    match ash {
        Ash::Clusters(clusters) => clusters.iter().find_map(|placed| {
            let mut objects = placed.cluster.objects.iter();
            let object = objects.find(|object| object.apgcode == apgcode)?;
            let all_phases = Rect::around_cells(object.orbit.phases.iter().flatten())?;
            Some(ObjectPlace {
                area: all_phases.moved(placed.corner.x, placed.corner.y),
                generation: placed.generation,
            })
        }),
        Ash::Census(entries) => {
            // A census gives only the middle of an object, and not which way it is turned.
            let size = Rect::around_cells(&cells_of(apgcode)?)?;
            let entry = entries.iter().find(|entry| entry.apgcode == apgcode)?;
            Some(ObjectPlace {
                area: Rect::of_cell(entry.example).grown(size.width().max(size.height()) / 2 + 1),
                generation: plan.max_generations,
            })
        }
    }
}
