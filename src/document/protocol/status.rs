//! The board's state, as the window sees it. Cloning it is cheap.

use super::command::OnQuit;
use crate::analysis::Verdict;
use crate::document::history::Clip;
use crate::engine::{Cycle, DensityMap, EngineKind, View};
use crate::host::Instant;
use crate::life::{Error, Notes, Progress, Rect, Rule, TileMap, Topology};
use crate::render::Ramp;
use crate::timeline::{PopulationCurve, Version};
use std::sync::Arc;

#[derive(Clone)]
pub struct Status {
    /// False until the first board is up.
    pub is_ready: bool,
    /// How many commands have ended, one way or another.
    pub commands_done: u64,
    pub busy: Option<Busy>,
    pub playing: bool,
    /// A jump is under way.
    pub is_jumping: bool,
    /// The board is known to repeat, so most of its generations are skipped and not stepped.
    pub is_in_cycle: bool,
    /// The generation at which it settles and its period, once those are known.
    pub settling: Option<Cycle>,
    /// The share of a soup that is not yet ash, as last counted.
    pub burning: Option<f32>,
    pub generations_per_second: f64,

    pub version: Version,
    pub generation: u64,
    /// The ends of the timeline: where the run began, and the furthest that it has been.
    pub first_generation: u64,
    pub last_generation: u64,
    pub rule: Rule,
    pub topology: Topology,
    /// The generations at which edits were made, in order.
    pub edits: Arc<[u64]>,
    /// The pattern's notes, as they would be exported.
    pub notes: Arc<Notes>,
    pub file_name: Option<Arc<str>>,
    pub title: Arc<str>,
    /// Edits have made the board a different pattern from the one that was opened.
    pub is_altered: bool,
    pub has_unsaved_changes: bool,
    /// Opening its pattern again would not bring the board back.
    pub is_work: bool,
    /// It is a soup in which nothing has been changed but the rule.
    pub is_soup: bool,
    pub began_blank: bool,
    pub is_blank: bool,
    pub seed: Option<u64>,
    /// The cells that the run began with, if they are few.
    pub small_origin: Option<Arc<TileMap>>,
    pub can_undo: bool,
    pub can_redo: bool,

    pub engine: EngineKind,
    /// That is `tiles` only until the GPU, which the user chose, is ready for a new rule.
    pub is_in_interim: bool,
    /// The engine that the user chose, which may be `Auto`.
    pub chosen_engine: EngineKind,
    pub adapter: Option<String>,

    /// The population at the last count. A large board that is running is not counted at every
    /// generation.
    pub population: Option<u128>,
    pub bounds: Option<Rect>,
    pub curve: Arc<PopulationCurve>,

    pub view: View,
    /// Each cell's age, trail or mark in the envelope; see `Scene::glows`.
    pub glows: Option<Arc<[f32]>>,
    /// The cells in view that the envelope marks as lost.
    pub lost_cells: Arc<TileMap>,
    /// The colours for densities, as last fitted to a distant view.
    pub ramp: Option<Ramp>,
    pub selected: Option<Selected>,
    pub close_up: Option<Arc<CloseUp>>,
    pub overview: Option<Arc<Overview>>,
    /// The second board of a comparison. It, `verdict` and `view` all describe `generation`.
    pub partner_view: Option<View>,
    pub verdict: Option<Arc<Verdict>>,

    /// Rises whenever this window changes the saves on disk.
    pub saves_revision: u64,
    /// Why the last autosave failed, if it did.
    pub autosave_failure: Option<Error>,
}

impl Default for Status {
    fn default() -> Self {
        Self {
            is_ready: false,
            commands_done: 0,
            busy: None,
            playing: false,
            is_jumping: false,
            is_in_cycle: false,
            settling: None,
            burning: None,
            generations_per_second: 0.0,
            version: Version::default(),
            generation: 0,
            first_generation: 0,
            last_generation: 0,
            rule: Rule::LIFE,
            topology: Topology::Plane,
            edits: Arc::default(),
            notes: Arc::default(),
            file_name: None,
            title: Arc::default(),
            is_altered: false,
            has_unsaved_changes: false,
            is_work: false,
            is_soup: false,
            began_blank: false,
            is_blank: false,
            seed: None,
            small_origin: None,
            can_undo: false,
            can_redo: false,
            engine: EngineKind::Auto,
            is_in_interim: false,
            chosen_engine: EngineKind::Auto,
            adapter: None,
            population: None,
            bounds: None,
            curve: Arc::default(),
            view: View::Empty,
            glows: None,
            lost_cells: Arc::default(),
            ramp: None,
            selected: None,
            close_up: None,
            overview: None,
            partner_view: None,
            verdict: None,
            saves_revision: 0,
            autosave_failure: None,
        }
    }
}

/// A piece of work that may be slow.
#[derive(Clone, Debug)]
pub struct Busy {
    pub label: &'static str,
    pub since: Instant,
    /// Each piece of work has its own, so cancelling it late does no harm to the next.
    pub progress: Progress,
    pub on_quit: OnQuit,
}

impl Busy {
    pub fn new(label: &'static str, since: Instant) -> Self {
        Self {
            label,
            since,
            progress: Progress::default(),
            on_quit: OnQuit::Cancel,
        }
    }
}

/// The live cells of a rectangle, each with the coordinates of its place on the board.
pub struct CloseUp {
    pub area: Rect,
    pub cells: TileMap,
}

/// A small picture of the whole board, or on the plane of the whole pattern.
pub struct Overview {
    pub area: Rect,
    pub generation: u64,
    pub map: DensityMap,
    /// For each block of the map, from 0 if it has been still to 1.
    pub activity: Vec<f32>,
}

/// What a selection holds.
#[derive(Clone)]
pub struct Selected {
    pub area: Rect,
    pub population: u128,
    /// Its cells, if they are few enough to be shown during a drag.
    pub clip: Option<Clip>,
}
