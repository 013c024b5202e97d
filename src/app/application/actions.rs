//! Carries out the user's actions. `dispatch` is the one table of what each action does.

use super::App;
use crate::app::action::Action;
use crate::app::board_input::gesture::Tool;
use crate::app::context::{PatternInHand, WindowMode};
use crate::app::look;
use crate::app::question::{FilePurpose, Question};
use crate::app::settings::SidePage;
use crate::app::suggestions::{SUGGESTIONS, Suggestion};
use crate::document::{Command, Edit, RuleChange, Source, Speed, Travel};
use crate::formats::link;
use crate::life::Soup;
use egui::ViewportCommand;
use std::path::{Path, PathBuf};

/// The refusal of an action that works on the selection.
struct NothingSelected;

impl App {
    /// Carries out the queued actions in order, unless input is deferred. An action that interrupts
    /// slow work is never deferred.
    pub(super) fn perform_actions(&mut self) {
        for action in std::mem::take(&mut self.actions) {
            if !self.is_input_deferred {
                self.perform(action);
            } else if self.board.status.busy.is_some() && action.interrupts_work() {
                // The deferred input was meant for a result that will not now come.
                self.actions.clear();
                self.board_keys.clear();
                self.perform(action);
            } else {
                self.actions.push(action);
            }
        }
    }

    fn perform(&mut self, action: Action) {
        if self.platform.is_embedded && !action.suits_embedding() {
            return;
        }
        // A lesson takes or blocks the keys and the menus, so the user's board stays as it was.
        let is_key_or_menu = action.binding().is_some() || matches!(action, Action::PasteText(_));
        if self.mode == WindowMode::Learn && is_key_or_menu {
            let is_consumed = self.learn.perform(&action);
            if is_consumed {
                return;
            }
        }
        if let Err(NothingSelected) = self.dispatch(action) {
            let tool = self.settings.keys.mention(&Action::Use(Tool::Select));
            self.notices
                .tell(&format!("Drag a rectangle with {tool} first."));
        }
    }

    /// A command is made from what the user has chosen in the window, and never from the board's
    /// status: the command may wait behind slow work, which changes the board.
    fn dispatch(&mut self, action: Action) -> Result<(), NothingSelected> {
        let speed = self.board.speed();
        let step_size = self.board.step_size;
        let density = self.settings.density;
        let viewport = &mut self.board.viewport;
        let selection = viewport.selection;
        let selected = selection.ok_or(NothingSelected);
        match action {
            Action::Send(command) if command.opens_board() => self.open_beside(command),
            Action::Send(command) => self.send(command),
            Action::CancelWork => self.cancel_work(),

            // Running.
            Action::PlayPause => self.send(Command::TogglePlay),
            Action::Step => self.send(Command::Travel(Travel::Step(step_size))),
            Action::Back => self.send(Command::Travel(Travel::Back(step_size))),
            Action::Reset => self.send(Command::Travel(Travel::Reset)),
            Action::AskGeneration => self.dialogs.ask(Question::Generation),
            Action::Renumber => self.send(Command::Renumber),
            Action::AskStepSize => self.dialogs.ask(Question::StepSize),
            Action::SetStepSize(generations) => self.board.step_size = generations,
            Action::Faster => self.board.set_speed(speed.faster()),
            Action::Slower => self.board.set_speed(speed.slower()),
            Action::FullSpeed => self.board.set_speed(Speed {
                flat_out: !speed.flat_out,
                ..speed
            }),
            Action::SetSpeed(speed) => self.board.set_speed(speed),

            // Editing.
            Action::NewSoup => self.send(Command::NewSoup {
                seed: Soup::fresh_seed(),
                density,
            }),
            Action::Clear => self.send(Command::ClearBoard),
            Action::Undo => self.send(Command::Travel(Travel::Undo)),
            Action::Redo => self.send(Command::Travel(Travel::Redo)),
            Action::Use(tool) => self.use_tool(tool),
            Action::UseState(state) => self.use_state(state),
            Action::NextState => self.step_state(1),
            Action::PreviousState => self.step_state(-1),
            Action::ToggleMarks => self.edit(Edit::ToggleMarks),
            Action::CellCursor => viewport.toggle_cursor(),
            Action::SelectAll => self.select_all(),
            Action::Cut => self.send(Command::Cut(selected?)),
            Action::Copy => self.send(Command::Copy(selected?)),
            Action::Paste => self.egui.send_viewport_cmd(ViewportCommand::RequestPaste),
            Action::PasteText(text) if link::is_link(&text) => self.open_link(text),
            Action::PasteText(text) => self.send(Command::ReadClip(Source::Pasted(text))),
            Action::ClearSelection => self.edit(Edit::Clear(selected?)),
            Action::FillSelection => self.edit(Edit::Fill(Soup {
                seed: Soup::fresh_seed(),
                density,
                area: selected?,
            })),
            Action::ClearOutside => self.edit(Edit::ClearOutside(selected?)),
            Action::Shrink => self.send(Command::Shrink(selected?)),
            Action::StepInside => self.send(match &self.hand.pattern {
                Some(PatternInHand { clip, rule }) => Command::AdvanceClip {
                    clip: clip.clone(),
                    rule: *rule,
                    generations: step_size,
                },
                None => Command::AdvanceSelection(selected?, step_size),
            }),
            Action::StepOutside => self.edit(Edit::AdvanceOutside(selected?, step_size)),
            Action::Transform(transform) => match &mut self.hand.pattern {
                Some(pattern) => pattern.clip = pattern.clip.transformed(transform),
                None => self.edit(Edit::Transform(selected?, transform)),
            },
            Action::NextPasteMode => self.hand.next_paste_mode(),
            Action::SetPasteMode(mode) => self.hand.paste_mode = mode,
            Action::EditNotes => self.dialogs.edit_notes(&self.board.status.notes),
            Action::EditRule => self.panels.rule_editor.toggle(),
            Action::PutAway => self.put_away(),
            Action::Try(index) => self.try_suggestion(&SUGGESTIONS[index]),

            // Hunting for rules.
            Action::SurpriseRule => self.hunt(RuleChange::Surprise(Soup::fresh_seed())),
            Action::MutateRule => self.hunt(RuleChange::Mutation(Soup::fresh_seed())),
            Action::PreviousRule => self.revisit_rule(-1),
            Action::NextRule => self.revisit_rule(1),
            Action::Hunt(change) => self.hunt(change),

            // The axis of time.
            Action::ZoomInOnTime => self.board.zoom_time(2.0),
            Action::ZoomOutOnTime => self.board.zoom_time(0.5),
            Action::WholeRun => self.board.time_view.zoom = None,
            Action::LogarithmicTime => {
                let is_logarithmic = self.board.time_axis().is_logarithmic;
                self.board.time_view.is_logarithmic = Some(!is_logarithmic);
            }
            Action::SetTimeView(view) => self.board.time_view = view,

            // The view.
            Action::ZoomIn => viewport.input.zoom_in(),
            Action::ZoomOut => viewport.input.zoom_out(),
            Action::WholeBoard => viewport.show_whole_board(),
            Action::Follow => self.board.toggle_following(),
            Action::AskCoordinate => self.dialogs.ask(Question::Coordinate),
            Action::FlyTo(cell) => viewport.fly_to(cell),
            Action::NextUnsettled => {
                let from = viewport.camera.centre();
                self.send(Command::FindUnsettled(from));
            }
            Action::LookAt(cell) => viewport.look_at(cell),
            Action::FocusBoard => viewport.request_focus(),
            Action::Envelope => self.settings.shows_envelope = !self.settings.shows_envelope,
            Action::Activity => self.settings.shows_activity = !self.settings.shows_activity,
            Action::NeighbourCounts => self.settings.shows_counts = !self.settings.shows_counts,

            // Tabs.
            Action::NewTab => _ = self.new_tab(),
            Action::ShowTab(tab) => self.show_tab(tab),
            Action::NextTab => self.show_tab(self.tabs.beside(&self.board, 1)),
            Action::PreviousTab => self.show_tab(self.tabs.beside(&self.board, -1)),
            Action::CloseTab => self.ask_to_close_tab(self.board.id),
            Action::CloseOneTab(tab) => self.ask_to_close_tab(tab),
            Action::LoseTab(tab) => self.close_tab(tab),
            Action::ReopenTab => self.reopen_tab(),

            // Files.
            Action::Browse { source, plays } => _ = self.browse(source, plays),
            Action::Open => self.choose_file(FilePurpose::Open),
            Action::OpenFile(path) if path.is_dir() => self.add_folder(&path),
            Action::OpenFile(path) => self.open_beside(Command::Open {
                source: Source::File(path),
                plays: false,
            }),
            Action::ChooseFolder => self.choose_file(FilePurpose::AddFolder),
            Action::NextPattern => self.open_from_library(1),
            Action::PreviousPattern => self.open_from_library(-1),
            Action::Save => self.send(Command::Save),
            Action::SaveAs => self.choose_file(FilePurpose::SaveBoard),
            Action::PasteBox => self.dialogs.ask(Question::Pattern),
            Action::Export => self.send(Command::Export),
            Action::CopyCode => self.send(Command::CopyCode(selection)),
            Action::CopyLink => self.copy_link(),
            Action::OpenLink(link) => self.open_link(link),
            Action::SavePicture => self.panels.picture.open(selection.is_some()),
            Action::ChooseFile(purpose) => self.choose_file(purpose),
            Action::WritePicture(path) => self.write_picture(path),
            Action::Ask(question) => self.dialogs.ask(question),

            // Panels and modes.
            Action::Identify => self.send(Command::Identify(selection)),
            Action::Census => {
                self.panels.study.turn_to_board();
                self.send(Command::Census);
            }
            Action::SearchSoups => self.show_search(),
            Action::Search(command) => self.searches.submit(command),
            Action::OpenFind(find) => self.open_find(find),
            Action::Show(page) => self.show_page(page),
            Action::ClosePanel => {
                self.settings.page = None;
                viewport.request_focus();
            }
            Action::Explore => self.mode = WindowMode::Board,
            Action::Compare => {
                viewport.refit_if_far();
                self.mode = self.mode.toggled(WindowMode::Compare);
            }
            Action::Learn => self.mode = self.mode.toggled(WindowMode::Learn),
            Action::Help => self.panels.help.toggle(),
            Action::Settings => self.panels.settings.toggle(),
            Action::ChangeKeys => self.panels.keys.toggle(),
            Action::FindControl => self.panels.finder.open(),
            Action::SwitchFocus => self.switch_focus(),
            Action::ChangeSettings(settings) => self.settings = settings,
            Action::DismissNotice(text) => self.notices.dismiss(&text),
            Action::DismissWelcome => self.settings.was_welcomed = true,
            Action::Quit => self.quit(),
            Action::LoseWork => self.close_window(),
        }
        Ok(())
    }

    /// Sends a command to the document, and makes the changes to the window that go with it.
    pub(super) fn send(&mut self, command: Command) {
        self.is_input_deferred |= command.changes_what_is_held();
        match command {
            Command::Open { .. } | Command::NewSoup { .. } => self.notices.clear(),
            Command::Identify(_) | Command::Census => self.settings.page = Some(SidePage::Study),
            // On a blank board the hints lead on.
            Command::Edit(Edit::BeginStroke(..) | Edit::Place { .. }) => {
                self.settings.was_welcomed |= !self.board.status.began_blank
            }
            _ => {}
        }
        self.board.send(command);
    }

    fn edit(&mut self, edit: Edit) {
        self.send(Command::Edit(edit));
    }

    fn cancel_work(&mut self) {
        self.is_quitting = false;
        if let Some(busy) = &self.board.status.busy {
            busy.progress.cancel();
        }
    }

    /// Each press of Esc stops or closes one thing, the topmost first. What a lesson hides is left
    /// as it is.
    fn put_away(&mut self) {
        let shows_board = self.mode != WindowMode::Learn;
        // If Esc has taken the focus from a field, the board gets it back.
        if shows_board && self.egui.memory(|memory| memory.focused().is_none()) {
            self.board.viewport.request_focus();
        }
        if self.board.status.busy.is_some() {
            self.cancel_work();
        } else if self.panels.menus.is_open {
            self.panels.menus.is_open = false;
        } else if shows_board && self.hand.has_pattern() {
            self.hand.pattern = None;
        } else if shows_board && self.panels.picture.is_open {
            self.panels.picture.is_open = false;
        } else if shows_board && self.panels.rule_editor.is_open {
            self.panels.rule_editor.is_open = false;
        } else if self.panels.help.is_open {
            self.panels.help.is_open = false;
        } else if self.panels.keys.is_open {
            self.panels.keys.toggle();
        } else if self.panels.settings.is_open {
            self.panels.settings.is_open = false;
        } else if shows_board {
            self.board.viewport.select(None);
            self.settings.was_welcomed = true;
            self.notices.clear();
        } else {
            self.notices.clear();
        }
    }

    fn use_tool(&mut self, tool: Tool) {
        self.settings.tool = tool;
        self.hand.pattern = None;
    }

    fn use_state(&mut self, state: u8) {
        if state == 0 {
            return self.use_tool(Tool::Erase);
        }
        self.hand.picked_state = Some(state);
        self.use_tool(Tool::Draw);
    }

    /// Goes round the states from 1 up.
    fn step_state(&mut self, steps: i16) {
        let rule = self.board.status.rule;
        let index = i16::from(self.hand.state_under(rule)) - 1 + steps;
        self.use_state(index.rem_euclid(rule.highest_state().into()) as u8 + 1);
    }

    fn select_all(&mut self) {
        self.board.viewport.select(self.board.status.bounds);
        self.settings.tool = Tool::Select;
    }

    fn try_suggestion(&mut self, suggestion: &Suggestion) {
        let plays = true;
        let is_opening = match suggestion.source() {
            Ok(source) => self.browse(source, plays),
            Err(error) => return self.report_failure(None, &error),
        };
        if !is_opening {
            return;
        }
        self.board.begin_demo(suggestion, &mut self.settings.tool);
        self.panels.help.is_open = false;
        self.settings.was_welcomed = true;
        if let Some(task) = suggestion.erasing_task {
            // A click would drop the pattern, and not erase.
            self.hand.pattern = None;
            self.notices.tell(task);
        }
    }

    pub(super) fn choose_file(&mut self, purpose: FilePurpose) {
        self.dialogs.choose_file(purpose, self.board.id, &self.egui);
    }

    /// Opens the pattern that is `offset` rows below the last one opened.
    fn open_from_library(&mut self, offset: isize) {
        self.settings.page = Some(SidePage::Library);
        if let Some(source) = self.panels.library.move_in_list(offset) {
            let plays = false;
            self.browse(source, plays);
        }
    }

    fn add_folder(&mut self, path: &Path) {
        let absolute = std::path::absolute(path);
        // Without a trailing slash, so that one folder is not listed twice.
        let path: PathBuf = absolute.as_deref().unwrap_or(path).components().collect();
        // A folder whose name is not UTF-8 is listed, but cannot be kept in the settings.
        if let Some(text) = path.to_str()
            && !self.settings.folders.iter().any(|folder| folder == text)
        {
            self.settings.folders.push(text.to_owned());
        }
        self.panels.library.show_folder(path);
        self.settings.page = Some(SidePage::Library);
        self.leave_lessons();
    }

    fn write_picture(&mut self, path: PathBuf) {
        let palette = self.settings.styled(look::palette_of(&self.egui));
        let view = self.view_summary();
        let order = self
            .panels
            .picture
            .order(&path, &view, &self.settings, palette);
        self.send(Command::WritePicture(path, order));
    }

    fn show_page(&mut self, page: SidePage) {
        let is_showing = self.settings.page == Some(page) && self.mode != WindowMode::Learn;
        // On a phone the field's keyboard would cover the page.
        self.focuses_panel = page.begins_with_field() && !self.platform.is_touched;
        self.board.viewport.input.wants_focus &= !self.focuses_panel;
        let closes = is_showing && !self.focuses_panel;
        self.settings.page = if closes { None } else { Some(page) };
        self.leave_lessons();
    }

    fn switch_focus(&mut self) {
        if self.board.viewport.focused_input().is_some() {
            self.settings.page.get_or_insert(SidePage::Library);
            self.focuses_panel = true;
        } else {
            self.board.viewport.request_focus();
        }
    }

    pub(super) fn leave_lessons(&mut self) {
        if self.mode == WindowMode::Learn {
            self.mode = WindowMode::Board;
        }
    }
}
