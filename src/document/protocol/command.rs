//! Everything that the document can be asked.

use crate::document::history::{BoardShape, Clip, Edit};
use crate::engine::EngineKind;
use crate::formats::Reading;
use crate::life::{Cell, Density, Rect, Rule, Size, Table, Topology};
use crate::render::Palette;
use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    TogglePlay,
    /// Moves in time, which pauses the board.
    Travel(Travel),
    Edit(Edit),
    /// Takes back the stroke being drawn, and leaves nothing to redo.
    RetractStroke,
    /// Changes the edges or the size. If that would lose cells it answers `WouldCutCells` instead.
    Reshape(BoardShape),
    SetEngine(EngineKind),
    /// Replaces the board.
    Open {
        source: Source,
        plays: bool,
    },
    /// Replaces the board with a soup under the same rule and edges. It plays on if it was playing.
    NewSoup {
        seed: u64,
        density: Density,
    },
    /// Plays a soup again from its start, under another rule. Any other board only takes the rule.
    TryRule(RuleChange),
    /// Replaces the board with an empty one under the same rule and edges.
    ClearBoard,
    /// Makes the present cells generation 0 of a new run.
    Renumber,
    /// Reads a pattern to hold in hand, and leaves the board alone.
    ReadClip(Source),
    /// Runs the pattern in hand by itself, under its own rule if it has one. It answers `ClipRead`.
    AdvanceClip {
        clip: Clip,
        rule: Option<Rule>,
        generations: u64,
    },
    /// Runs a rectangle's cells by themselves, and leaves the generation as it is. It answers
    /// `Selected`.
    AdvanceSelection(Rect, u64),
    /// Answers `Selected`, with the bounds of a rectangle's cells.
    Shrink(Rect),
    /// Gives the apgcode of a rectangle's cells, or of all of them.
    CopyCode(Option<Rect>),
    /// A link to the board at a site, which opens on the cells in `view`.
    CopyLink {
        address: String,
        view: Rect,
    },
    /// Answers `CourseFound` if a rectangle's cells, or all of them, are a spaceship.
    FindCourse(Option<Rect>),
    /// Finds the next spot after this cell that is not ash.
    FindUnsettled(Cell),
    Copy(Rect),
    Cut(Rect),
    /// Gives the whole board as RLE.
    Export,
    /// Writes the board to its own file. It answers `NeedsFile` or `WouldWriteOver` if the user
    /// must first be asked.
    Save,
    /// Writes the board in the format that the file's extension gives.
    WriteFile(PathBuf),
    WritePicture(PathBuf, PictureOrder),
    Saves(SavesCommand),
    /// Finds out what a rectangle's cells, or all of them, are. The board plays on meanwhile.
    Identify(Option<Rect>),
    /// Pauses the board, so that each object stays where the answer says that it is.
    Census,
    /// Flips a cell of the comparison's second board alone, to show what a difference looks like.
    FlipOnPartner(Cell),
    RestartComparison,
    /// Checks whether the GPU has been lost, which a paused board would not notice.
    CheckDevice,
}

/// Where the user wants to go. A `Jump` takes the board there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Travel {
    /// Forward by this many generations.
    Step(u64),
    Back(u64),
    To(u64),
    Reset,
    Undo,
    Redo,
}

/// Another rule, given the one that the board has when the command's turn comes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RuleChange {
    To(Rule),
    /// As `Edit::SetEntries`.
    Entries {
        members: Table,
        gives_life: bool,
    },
    /// A neighbour of the rule, picked by this seed.
    Mutation(u64),
    Surprise(u64),
}

/// Where a new board comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    File(PathBuf),
    Pasted(String),
    /// A file or a text that was refused as in doubt, with a reading that the user has picked.
    ReadAs(Box<Source>, Reading),
    BuiltIn {
        id: &'static str,
        topology: Topology,
    },
    Soup {
        size: Size,
        density: Density,
        seed: u64,
        rule: Rule,
    },
}

impl Source {
    pub fn is_pasted(&self) -> bool {
        match self {
            Self::Pasted(_) => true,
            Self::ReadAs(source, _) => source.is_pasted(),
            Self::File(_) | Self::BuiltIn { .. } | Self::Soup { .. } => false,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum SavesCommand {
    /// The older boards may be thousands, so they are only counted unless they are asked for.
    List {
        with_older: bool,
    },
    Load(PathBuf),
    /// Gives a name to the save at `renamed`, or else to a new save of the board. A name that is in
    /// use is answered with `NameTaken`, unless `may_replace` is set.
    Name {
        name: String,
        renamed: Option<PathBuf>,
        may_replace: bool,
    },
    Delete(PathBuf),
}

/// What quitting does with a command that has not ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnQuit {
    /// For a command that holds something that the user made, took back or asked to have on disk.
    /// Even so, quitting does not wait for a long jump that the command needs.
    Finish,
    Cancel,
}

/// How a command depends on the generation that the board is at when its turn comes. A command that
/// depends on it is refused if the jump that it waited for has been stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GenerationUse {
    /// The command only reads, or suits any generation, as a change of rule or of notes does.
    None,
    /// The command puts that generation in a file or a save.
    Saves,
    /// The command changes that generation's cells, or moves in time from it.
    BuildsOn,
}

/// What the worker and the window need to know of a command: a row of `Command::traits`.
#[derive(Clone, Copy, Debug)]
pub struct CommandTraits {
    /// What the user is told is going on, if it is slow. None for what is never worth stopping.
    pub label: Option<&'static str>,
    pub on_quit: OnQuit,
    /// The command reads or changes the present cells. Other commands work from the recipe or need
    /// no board, so they can be done when the cells have been lost.
    pub needs_cells: bool,
    pub generation_use: GenerationUse,
    /// Its answer changes the selection or the pattern in hand, which the next command may name.
    pub changes_what_is_held: bool,
}

impl CommandTraits {
    /// A command that looks at the cells for a moment, and that quitting drops.
    const QUICK: Self = Self {
        label: None,
        on_quit: OnQuit::Cancel,
        needs_cells: true,
        generation_use: GenerationUse::None,
        changes_what_is_held: false,
    };

    fn slow(label: &'static str) -> Self {
        Self {
            label: Some(label),
            ..Self::QUICK
        }
    }

    fn finished_on_quit(mut self) -> Self {
        self.on_quit = OnQuit::Finish;
        self
    }

    fn needing_no_cells(mut self) -> Self {
        self.needs_cells = false;
        self
    }

    fn saving_generation(mut self) -> Self {
        self.generation_use = GenerationUse::Saves;
        self
    }

    fn building_on_generation(mut self) -> Self {
        self.generation_use = GenerationUse::BuildsOn;
        self
    }

    fn changing_what_is_held(mut self) -> Self {
        self.changes_what_is_held = true;
        self
    }

    /// For a change to the cells, which is the user's work.
    fn editing_cells(self) -> Self {
        self.finished_on_quit().building_on_generation()
    }

    /// For an edit that steps some cells. Quitting waits for one generation, but not for more.
    fn stepping_cells(generations: u64) -> Self {
        let stepping = Self::slow("Stepping");
        match generations {
            0 | 1 => stepping.editing_cells(),
            2.. => stepping.building_on_generation(),
        }
    }
}

impl Command {
    /// The one table of what each command is. It has no wildcard, so a new command needs its row.
    pub fn traits(&self) -> CommandTraits {
        let quick = CommandTraits::QUICK;
        let slow = CommandTraits::slow;
        match self {
            Self::TogglePlay | Self::RetractStroke => quick.finished_on_quit(),
            Self::Travel(travel) => {
                let running = slow("Running the generations").needing_no_cells();
                match travel {
                    Travel::Step(1) | Travel::Undo | Travel::Redo => {
                        running.building_on_generation().finished_on_quit()
                    }
                    Travel::Step(_) | Travel::Back(_) => running.building_on_generation(),
                    Travel::To(_) => running,
                    Travel::Reset => running.finished_on_quit(),
                }
            }

            Self::Edit(Edit::BeginStroke(..) | Edit::ExtendStroke(_)) => quick.editing_cells(),
            Self::Edit(Edit::Place { .. }) => slow("Placing").editing_cells(),
            Self::Edit(Edit::Move(..) | Edit::Replace(..)) => {
                slow("Moving the cells").editing_cells()
            }
            Self::Edit(Edit::Clear(_) | Edit::ClearOutside(_)) => slow("Clearing").editing_cells(),
            Self::Edit(Edit::Fill(_)) => slow("Filling").editing_cells(),
            Self::Edit(Edit::Transform(..)) => slow("Turning").editing_cells(),
            Self::Edit(Edit::AdvanceOutside(_, generations)) => {
                CommandTraits::stepping_cells(*generations)
            }
            Self::AdvanceSelection(_, generations) => {
                CommandTraits::stepping_cells(*generations).changing_what_is_held()
            }
            Self::Cut(_) => slow("Copying").building_on_generation(),
            Self::Renumber => slow("Copying").editing_cells(),

            Self::Edit(Edit::SetNotes(_)) => quick.finished_on_quit(),
            Self::Edit(Edit::SetRule(_) | Edit::ToggleMarks | Edit::SetEntries { .. }) => {
                slow("Changing the rule").finished_on_quit()
            }
            Self::Edit(Edit::SetTopology(_)) | Self::Reshape(_) => {
                slow("Moving the board").finished_on_quit()
            }
            Self::SetEngine(_) => slow("Moving the board").needing_no_cells(),

            // Pasted text may be the only copy of its pattern.
            Self::Open { source, .. } if source.is_pasted() => {
                slow("Opening").needing_no_cells().finished_on_quit()
            }
            Self::Open { .. } | Self::Saves(SavesCommand::Load(_)) => {
                slow("Opening").needing_no_cells()
            }
            Self::NewSoup { .. } => slow("Making soup").needing_no_cells().finished_on_quit(),
            Self::TryRule(_) => slow("Changing the rule").finished_on_quit(),
            Self::ClearBoard => slow("Clearing").needing_no_cells().finished_on_quit(),

            Self::ReadClip(_) => slow("Reading the pattern").needing_no_cells(),
            Self::AdvanceClip { .. } => slow("Stepping").changing_what_is_held(),
            Self::Shrink(_) => slow("Looking").changing_what_is_held(),
            Self::FindCourse(_) | Self::FindUnsettled(_) => slow("Looking"),
            Self::Copy(_) | Self::CopyCode(_) | Self::CopyLink { .. } | Self::Export => {
                slow("Copying")
            }
            Self::Identify(_) => slow("Identifying"),
            Self::Census => slow("Counting objects"),

            Self::Save | Self::WriteFile(_) => {
                slow("Saving").saving_generation().finished_on_quit()
            }
            Self::WritePicture(..) => slow("Saving the picture")
                .saving_generation()
                .finished_on_quit(),
            Self::Saves(SavesCommand::Name { renamed, .. }) => {
                let saving = slow("Saving").needing_no_cells().finished_on_quit();
                match renamed {
                    Some(_) => saving,
                    None => saving.saving_generation(),
                }
            }
            Self::Saves(SavesCommand::Delete(_)) => quick.needing_no_cells().finished_on_quit(),
            Self::Saves(SavesCommand::List { .. }) | Self::CheckDevice => quick.needing_no_cells(),
            Self::FlipOnPartner(_) | Self::RestartComparison => quick,
        }
    }

    pub fn changes_what_is_held(&self) -> bool {
        self.traits().changes_what_is_held
    }

    pub fn opens_board(&self) -> bool {
        matches!(self, Self::Open { .. } | Self::Saves(SavesCommand::Load(_)))
    }

    /// Whether it may leave the board with something that opening another would lose.
    pub fn may_make_work(&self) -> bool {
        let traits = self.traits();
        let is_load = matches!(self, Self::Saves(SavesCommand::Load(_)));
        is_load
            || traits.on_quit == OnQuit::Finish
            || traits.generation_use == GenerationUse::BuildsOn
    }

    /// Where the pattern that it reads comes from, if it reads one.
    pub fn source(&self) -> Option<&Source> {
        match self {
            Self::Open { source, .. } | Self::ReadClip(source) => Some(source),
            _ => None,
        }
    }

    /// The same command, with a reading for its pattern.
    pub fn read_as(mut self, reading: Reading) -> Self {
        if let Self::Open { source, .. } | Self::ReadClip(source) = &mut self {
            *source = Source::ReadAs(Box::new(source.clone()), reading);
        }
        self
    }

    /// The file or the save that it is to write, in words.
    pub fn output(&self) -> Option<String> {
        match self {
            Self::WriteFile(path) | Self::WritePicture(path, _) => Some(path.display().to_string()),
            Self::Save => Some("The board".to_owned()),
            Self::Saves(SavesCommand::Name { name, .. }) => Some(format!("“{name}”")),
            _ => None,
        }
    }
}

/// A PNG or a GIF that the window asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PictureOrder {
    /// None for the whole pattern.
    pub area: Option<Rect>,
    /// The length of the picture's longer side, in pixels.
    pub size: u32,
    /// The size is rounded so that a cell takes a whole number of pixels.
    pub has_whole_cells: bool,
    pub palette: Palette,
    /// The share of a cell's width that a grid line takes; 0 for no grid.
    pub grid_line: f64,
    pub shows_activity: bool,
    /// The frames of a GIF. None for a PNG.
    pub motion: Option<Motion>,
}

impl PictureOrder {
    /// The pixels that a cell of this rectangle takes, each way.
    pub fn scale_for(&self, area: Rect) -> f64 {
        let exact = f64::from(self.size) / area.width().max(area.height()) as f64;
        if self.has_whole_cells && exact > 1.0 {
            exact.round()
        } else {
            exact
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Motion {
    pub frames: u32,
    pub generations_a_frame: u64,
}

impl Motion {
    /// How far away a cell can be and still affect the last frame.
    pub fn reach(self, rule: Rule) -> i64 {
        let generations = self.generations_a_frame.saturating_mul(self.frames.into());
        // The cap keeps a coordinate plus the reach within an `i64`.
        generations.saturating_mul(rule.range().into()).min(1 << 61) as i64
    }
}
