//! The *lane* of an eater or a reflector: the way of a glider that it takes. A part is known by its
//! cells, however it has been turned and wherever it came from.

use crate::document::Status;
use crate::engine::sparse::{self, LiveCells};
use crate::formats::library;
use crate::life::{Budget, Cell, Ink, Rect, Rule, TileMap, Topology, Transform};
use std::sync::LazyLock;

/// A built-in part, and a glider on its way to it.
struct PartInUse {
    id: &'static str,
    /// The middle of the glider, in the coordinates of the part's file.
    glider_at: Cell,
    /// 1 or -1 each way.
    heading: Cell,
    /// Enough for the part to mend itself, and for a glider that leaves to get clear.
    generations: u32,
}

const PARTS: [PartInUse; 3] = [
    PartInUse {
        id: "eater-1",
        glider_at: Cell::new(-7, -7),
        heading: Cell::new(1, 1),
        generations: 40,
    },
    PartInUse {
        id: "eater-2",
        glider_at: Cell::new(-6, 12),
        heading: Cell::new(1, -1),
        generations: 48,
    },
    PartInUse {
        id: "snark",
        glider_at: Cell::new(-2, 27),
        heading: Cell::new(1, -1),
        generations: 140,
    },
];

/// No part has more.
const MOST_TILES: usize = 4;

#[derive(Clone)]
pub struct GliderLane {
    part: TileMap,
    pub glider: TileMap,
    /// Every other cell that is alive at some time.
    pub path: TileMap,
}

/// Each part in each of its eight orientations.
static LANES: LazyLock<Vec<GliderLane>> = LazyLock::new(|| {
    let mut lanes = Vec::new();
    for mut lane in PARTS.iter().map(GliderLane::trace) {
        for _ in 0..4 {
            let turned = lane.transformed(Transform::TurnClockwise);
            let mirrored = lane.transformed(Transform::MirrorLeftRight);
            lanes.extend([std::mem::replace(&mut lane, turned), mirrored]);
        }
    }
    lanes
});

pub fn cells_of_built_in(id: &str) -> TileMap {
    let entry = library::find(id).expect("the tests look each of these up");
    let cells = entry.pattern.cells.flattened(&Budget::unlimited());
    TileMap::clone(&cells.expect("no budget refuses it"))
}

impl PartInUse {
    /// The built-in glider heads right and down from a corner at the origin.
    fn glider(&self) -> LiveCells {
        let placed = |cell: Cell| {
            self.glider_at
                .offset((cell.x - 1) * self.heading.x, (cell.y - 1) * self.heading.y)
        };
        cells_of_built_in("glider").cells().map(placed).collect()
    }

    fn history(&self) -> Vec<LiveCells> {
        let mut start = self.glider();
        start.extend(cells_of_built_in(self.id).cells());
        let next = |live: &LiveCells| Some(sparse::step(live, Rule::LIFE, Topology::Plane));
        Vec::from_iter(std::iter::successors(Some(start), next).take(self.generations as usize))
    }
}

impl GliderLane {
    fn trace(in_use: &PartInUse) -> Self {
        let part = cells_of_built_in(in_use.id);
        let mut path: TileMap = in_use.history().into_iter().flatten().collect();
        path.paint(&part, Ink::Dead);
        Self {
            part,
            glider: in_use.glider().into_iter().collect(),
            path,
        }
    }

    fn frame(&self) -> Rect {
        self.part.bounds().unwrap_or(Rect::ORIGIN)
    }

    fn map(&self, change: impl Fn(&TileMap) -> TileMap) -> Self {
        Self {
            part: change(&self.part),
            glider: change(&self.glider),
            path: change(&self.path),
        }
    }

    fn transformed(&self, transform: Transform) -> Self {
        self.map(|cells| cells.transformed(self.frame(), transform).0)
    }

    /// None unless the cells are just one part.
    pub fn of(cells: &TileMap, rule: Rule) -> Option<Self> {
        if cells.tile_count() > MOST_TILES || rule.base() != Some(Rule::LIFE) {
            return None;
        }
        let corner = cells.bounds()?.corner();
        let population = cells.population();
        let mut alike = LANES
            .iter()
            .filter(|lane| lane.part.population() == population);
        alike.find_map(|lane| {
            let offset = corner.offset(-lane.frame().left, -lane.frame().top);
            let moved = |cells: &TileMap| cells.moved(offset.x, offset.y);
            (moved(&lane.part) == *cells).then(|| lane.map(moved))
        })
    }

    /// That of a part which has been opened as a board, until that is edited.
    pub fn on_board(status: &Status) -> Option<Self> {
        Self::of(
            status
                .small_origin
                .as_ref()
                .filter(|_| status.edits.is_empty())?,
            status.rule,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_part_mends_itself_and_only_the_snark_sends_its_glider_on_at_a_right_angle() {
        for in_use in &PARTS {
            let history = in_use.history();
            let part: LiveCells = cells_of_built_in(in_use.id).cells().collect();
            let rest_at = |back: usize| {
                let live = &history[history.len() - 1 - back];
                assert!(live.is_superset(&part), "{}", in_use.id);
                Rect::around_cells(live.difference(&part)).map(Rect::corner)
            };
            let turn = rest_at(0).zip(rest_at(4)).map(|(now, before)| {
                (now.x - before.x) * in_use.heading.x + (now.y - before.y) * in_use.heading.y
            });
            assert_eq!(turn, (in_use.id == "snark").then_some(0), "{}", in_use.id);
        }
    }

    #[test]
    fn a_part_that_is_turned_and_moved_still_eats_the_glider_of_its_lane() {
        let eater = cells_of_built_in("eater-1");
        let (turned, _) = eater.transformed(eater.bounds().unwrap(), Transform::TurnClockwise);
        let part = turned.moved(100, -3);
        let lane = GliderLane::of(&part, Rule::LIFE).unwrap();
        let start: LiveCells = part.cells().chain(lane.glider.cells()).collect();
        let end = (0..60).fold(start, |live, _| {
            sparse::step(&live, Rule::LIFE, Topology::Plane)
        });
        assert_eq!(end, part.cells().collect());
        assert!(GliderLane::of(&cells_of_built_in("loaf"), Rule::LIFE).is_none());
    }
}
