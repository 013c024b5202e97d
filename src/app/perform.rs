//! What each action does.

use super::action::{Action, Tab};
use super::dialogs::{Dialog, Question};
use super::input::gesture::Tool;
use super::suggestions::SUGGESTIONS;
use super::{App, InHand, Mode};
use crate::analysis::{USUAL_MAX_GENERATIONS, census, identify};
use crate::document::{Change, Clip, Desk, Document, Speed};
use crate::formats::library;
use crate::life::{
    Cells, Error, ErrorKind, Pattern, Progress, Rect, Result, Rule, Size, Soup, Topology,
    Transform, format_count,
};
use glam::DVec2;

/// The side of a soup on the plane.
const PLANE_SOUP_SIDE: u32 = 512;

impl App {
    /// Has the document edited.
    fn edit(
        &self,
        doing: &'static str,
        edit: impl FnOnce(&mut Document, &Progress) -> Result<()> + Send + 'static,
    ) {
        self.session
            .work(doing, |desk, progress| edit(&mut desk.document, progress));
    }

    /// Has the document moved in time, which pauses it.
    fn travel(&mut self, travel: impl FnOnce(&mut Desk, &Progress) -> Result<()> + Send + 'static) {
        let topology = self.status.topology;
        let job = |desk: &mut Desk, progress: &Progress| {
            desk.playing = false;
            travel(desk, progress)
        };
        self.ask("Running the generations", job, move |app, ()| {
            app.view.needs_fitting |= app.status.topology.size() != topology.size()
        });
    }

    /// Replaces the board with a pattern that is made on the document's thread.
    pub(super) fn open_pattern(
        &mut self,
        plays: bool,
        make: impl FnOnce(&mut Desk, &Progress) -> Result<Pattern> + Send + 'static,
    ) {
        self.notices.clear();
        let job = move |desk: &mut Desk, progress: &Progress| {
            let pattern = make(desk, progress)?;
            desk.open(pattern, plays, progress)
        };
        self.ask("Opening", job, |app, ()| app.show_new_board());
    }

    pub(super) fn show_new_board(&mut self) {
        (self.view.needs_fitting, self.view.follows, self.selection) = (true, false, None);
        self.panels.study.forget();
        if self.mode == Mode::Learn {
            self.mode = Mode::Board;
        }
    }

    pub(super) fn perform(&mut self, action: Action) {
        if self.mode == Mode::Learn && self.learn.perform(&action) {
            return;
        }
        match action {
            Action::PlayPause => self.session.work("", |desk, _| {
                desk.playing = !desk.playing;
                Ok(())
            }),
            Action::Step => self.session.work("Stepping", Desk::step),
            Action::Back => self.travel(|desk, progress| {
                desk.go_to(desk.document.generation().saturating_sub(1), progress)
            }),
            Action::Reset => self.travel(Desk::reset),
            Action::GoToGeneration(generation) => {
                self.travel(move |desk, progress| desk.go_to(generation, progress))
            }
            Action::Undo => self.travel(Desk::undo),
            Action::Redo => self.travel(|desk, progress| desk.document.redo(progress)),
            Action::Faster => {
                self.speed.notch = self.speed.notch.saturating_add(1).min(Speed::HIGHEST_NOTCH)
            }
            Action::Slower => {
                self.speed = Speed {
                    notch: self
                        .speed
                        .notch
                        .saturating_sub((!self.speed.flat_out).into()),
                    flat_out: false,
                }
            }
            Action::FullSpeed => self.speed.flat_out ^= true,
            Action::AskGeneration => self.dialog = Some(Dialog::ask(Question::Generation, "")),
            Action::NewSoup => self.new_soup(Soup::fresh_seed()),
            Action::Clear => {
                self.panels.study.forget();
                self.session.work("Clearing", |desk, progress| {
                    let blank = desk.document.blank();
                    desk.open(blank, false, progress)
                });
            }
            Action::SetRule(rule) if rule != self.status.rule => self
                .edit("Changing the rule", move |document, progress| {
                    document.change(Change::Rule(rule), progress)
                }),
            Action::SetTopology {
                topology,
                confirmed,
            } if topology != self.status.topology => self.set_topology(topology, confirmed),
            Action::SetRule(_) | Action::SetTopology { .. } => {}
            Action::SetEngine(engine) => {
                self.session
                    .work("Moving the board", move |desk, progress| {
                        desk.restart_comparison();
                        desk.document.timeline.set_engine(engine, progress)
                    })
            }
            Action::Use(tool) => (self.settings.tool, self.in_hand) = (tool, None),
            Action::CellCursor => self.view.inputs[0].toggle_cursor(&self.camera),
            Action::SelectAll => {
                (self.selection, self.settings.tool) = (self.status.bounds, Tool::Select)
            }
            Action::Cut | Action::Copy => self.copy_selection(action == Action::Cut),
            Action::Paste => self
                .context
                .send_viewport_cmd(egui::ViewportCommand::RequestPaste),
            Action::PasteText(text) => self.paste(text, false),
            Action::ClearSelection => self.edit_selection("Clearing", Document::clear_area),
            Action::FillSelection => {
                let (seed, density) = (Soup::fresh_seed(), self.settings.density);
                self.edit_selection("Filling", move |document, area, progress| {
                    document.fill_area(
                        Soup {
                            seed,
                            density,
                            area,
                        },
                        progress,
                    )
                });
            }
            Action::Transform(transform) => self.transform(transform),
            Action::PutAway => self.put_away(),
            Action::PickUp(id) => library::find(id)
                .into_iter()
                .for_each(|entry| self.pick_up(&entry.pattern)),
            Action::OpenPreset(id) => self.open_preset(id, Topology::Plane, false),
            Action::Try(index) => self.try_out(&SUGGESTIONS[index]),
            Action::ZoomIn | Action::ZoomOut => self.view.inputs[0].glide(
                DVec2::ZERO,
                if action == Action::ZoomIn { 1.0 } else { -1.0 },
            ),
            Action::WholeBoard => self.view.needs_fitting = true,
            Action::Follow => self.view.follows ^= true,
            Action::AskCoordinate => self.dialog = Some(Dialog::ask(Question::Coordinate, "")),
            Action::FlyTo(cell) => self.view.fly_to(cell),
            Action::Activity => self.settings.shows_activity ^= true,
            Action::NeighbourCounts => self.settings.shows_counts ^= true,
            Action::Open => self.choose_file(Question::FileToOpen),
            Action::SaveAs => self.choose_file(Question::FileToSave),
            Action::SavePicture => self.choose_file(Question::PictureToSave),
            Action::OpenFile(path) => self.open_file(path),
            Action::PasteBox => self.dialog = Some(Dialog::ask(Question::Pattern, "")),
            Action::Export => self.export(),
            Action::LoadSave(path) => self.load_save(path),
            Action::Identify => self.identify(),
            Action::Census => {
                self.settings.tab = Some(Tab::Study);
                let job = |desk: &mut Desk, progress: &Progress| {
                    desk.playing = false;
                    census(desk.document.board(), progress)
                };
                self.ask("Counting objects", job, |app, found| {
                    app.panels.study.census = Some(found)
                });
            }
            Action::Show(tab) => {
                self.settings.tab = Some(tab)
                    .filter(|&tab| self.settings.tab != Some(tab) || self.mode == Mode::Learn);
                self.mode = if self.mode == Mode::Learn {
                    Mode::Board
                } else {
                    self.mode
                };
                self.panels.saves.forget();
            }
            Action::Compare => {
                self.view.needs_fitting |= self.camera.level(1.0) > 0;
                self.mode = if self.mode == Mode::Compare {
                    Mode::Board
                } else {
                    Mode::Compare
                };
            }
            Action::Learn => {
                self.mode = if self.mode == Mode::Learn {
                    Mode::Board
                } else {
                    Mode::Learn
                }
            }
            Action::Help => self.panels.shows_help ^= true,
            Action::Settings => self.panels.shows_settings ^= true,
            Action::Quit => self.context.send_viewport_cmd(egui::ViewportCommand::Close),
        }
    }

    pub(super) fn new_soup(&mut self, seed: u64) {
        self.notices.clear();
        let soup = Soup {
            seed,
            density: self.settings.density,
            area: Size::square(PLANE_SOUP_SIDE).centred(),
        };
        self.ask(
            "Making soup",
            move |desk, progress| desk.new_soup(soup, progress),
            |app, ()| {
                app.panels.study.forget();
                app.view.needs_fitting |= app.status.topology == Topology::Plane;
            },
        );
    }

    fn set_topology(&mut self, topology: Topology, confirmed: bool) {
        let job = move |desk: &mut Desk, progress: &Progress| {
            let must_ask = !confirmed && desk.document.would_cut(topology)?;
            if !must_ask {
                desk.document.change(Change::Topology(topology), progress)?;
            }
            Ok(must_ask)
        };
        let old_size = self.status.topology.size();
        self.ask("Moving the board", job, move |app, must_ask| {
            if must_ask {
                app.dialog = Some(Dialog::ask(Question::CutOff(topology), ""));
            } else {
                app.view.needs_fitting |= old_size
                    .zip(topology.size())
                    .is_some_and(|(old, new)| old != new);
            }
        });
    }

    pub(super) fn selection_or_hint(&mut self) -> Option<Rect> {
        if self.selection.is_none() {
            self.tell("Select a rectangle first: press S and drag.");
        }
        self.selection
    }

    fn edit_selection(
        &mut self,
        doing: &'static str,
        edit: impl FnOnce(&mut Document, Rect, &Progress) -> Result<()> + Send + 'static,
    ) {
        if let Some(area) = self.selection_or_hint() {
            self.edit(doing, move |document, progress| {
                edit(document, area, progress)
            });
        }
    }

    fn transform(&mut self, transform: Transform) {
        if let Some(in_hand) = &mut self.in_hand {
            in_hand.clip = in_hand.clip.transformed(transform);
        } else if let Some(area) = self.selection_or_hint() {
            // Moved at once, so that a second press finds the rectangle where the first will leave it.
            self.selection = Some(
                Clip {
                    cells: Default::default(),
                    frame: area,
                }
                .transformed(transform)
                .frame,
            );
            self.ask_or_else(
                "Turning",
                move |desk, _| desk.document.transform(area, transform),
                move |app, outcome| {
                    if let Err(error) = outcome {
                        app.selection = Some(area);
                        app.tell_error(&error);
                    }
                },
            );
        }
    }

    fn put_away(&mut self) {
        if self.status.busy.is_some() {
            self.session.cancel();
        } else if self.in_hand.take().is_none()
            && !std::mem::take(&mut self.panels.shows_help)
            && !std::mem::take(&mut self.panels.shows_settings)
        {
            (self.selection, self.settings.was_welcomed) = (None, true);
            self.notices.clear();
        }
    }

    pub(super) fn pick_up(&mut self, pattern: &Pattern) {
        /// More than this is for opening as a board of its own.
        const MOST_BYTES: u64 = 64 << 20;
        match Clip::of(pattern, MOST_BYTES) {
            Ok(clip) => {
                self.in_hand = Some(InHand {
                    clip,
                    rule: Some(pattern.rule).filter(|&rule| rule != Rule::LIFE),
                })
            }
            Err(error) if error.kind() == ErrorKind::TooLarge => {
                self.tell("The pattern is too large to hold in hand; open it as a board.")
            }
            Err(error) => self.tell(error),
        }
    }

    pub(super) fn open_preset(&mut self, id: &'static str, topology: Topology, plays: bool) {
        self.open_pattern(plays, move |_, _| {
            library::find(id)
                .ok_or_else(|| Error::invalid("there is no such pattern"))?
                .pattern
                .clone()
                .with_topology(topology)
        });
    }

    fn identify(&mut self) {
        let selection = self.selection;
        self.settings.tab = Some(Tab::Study);
        let job = move |desk: &mut Desk, progress: &Progress| {
            let setup = desk.document.timeline.setup().clone();
            let Some(area) = selection else {
                return desk
                    .document
                    .board()
                    .lend(|pattern| identify(&pattern, USUAL_MAX_GENERATIONS, &setup, progress));
            };
            let cells = Cells::Tiles(desk.document.copy(area)?.cells);
            identify(
                &Pattern {
                    cells,
                    ..desk.document.blank()
                },
                USUAL_MAX_GENERATIONS,
                &setup,
                progress,
            )
        };
        let subject = if selection.is_some() {
            "The selection"
        } else {
            "The whole pattern"
        };
        self.ask("Identifying", job, move |app, identity| {
            let generation = format_count(app.status.generation);
            app.panels.study.identity = Some(format!(
                "{subject} at generation {generation}, alone on the plane: {identity}"
            ))
        });
    }
}
