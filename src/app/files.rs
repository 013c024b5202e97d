//! In and out: files, saves and the clipboard.

use super::App;
use super::dialogs::{Dialog, Question};
use super::settings::KeptView;
use crate::document::Desk;
use crate::formats::{self, Format, Input};
use crate::life::{Cells, Error, Pattern, Progress};
use crate::render::{capture, write_rgba_png};
use std::path::PathBuf;
use std::time::{Duration, Instant};

const LONGEST_CLIPBOARD: usize = 32 << 20;

impl App {
    /// Asks for a path with the desktop's own dialog, or with ours where it has none.
    pub(super) fn choose_file(&mut self, question: Question) {
        /// Nobody cancels a dialog this fast: it never opened.
        const INSTANT: Duration = Duration::from_millis(400);
        let extensions: Vec<&str> = Format::EXTENSIONS
            .iter()
            .map(|known| known.0)
            .chain(["gz"])
            .collect();
        let (title, name) = match question {
            Question::FileToOpen => ("Open a pattern", ""),
            Question::PictureToSave => ("Save a picture", "board.png"),
            _ => (
                "Save the board as .rle, .cells, .lif, .mc or .lifeboard",
                "board.rle",
            ),
        };
        let (opens, dialog) = (
            question == Question::FileToOpen,
            rfd::AsyncFileDialog::new().set_title(title),
        );
        let chosen: std::pin::Pin<Box<dyn Future<Output = _> + Send>> = match opens {
            true => Box::pin(
                dialog
                    .add_filter("Life patterns", &extensions)
                    .add_filter("All files", &["*"])
                    .pick_file(),
            ),
            false => Box::pin(dialog.set_file_name(name).save_file()),
        };
        let ((sender, receiver), context, asked) = (
            std::sync::mpsc::channel(),
            self.context.clone(),
            Instant::now(),
        );
        std::thread::spawn(move || {
            sender
                .send((
                    pollster::block_on(chosen).map(|file| file.path().to_owned()),
                    asked.elapsed(),
                ))
                .ok();
            context.request_repaint();
        });
        self.wait_for(
            move || receiver.try_recv().ok(),
            move |app, answer| match answer {
                (Some(path), _) => app.take_path(question, path, true),
                (None, taken) if taken < INSTANT => app.dialog = Some(Dialog::ask(question, name)),
                (None, _) => {}
            },
        );
    }

    /// Gives a bare name its usual ending, and asks before replacing a file unless the desktop has.
    pub(super) fn take_path(&mut self, question: Question, mut path: PathBuf, was_confirmed: bool) {
        let (saves, is_bare) = (question != Question::FileToOpen, path.extension().is_none());
        if saves && is_bare {
            path.set_extension(if question == Question::PictureToSave {
                "png"
            } else {
                "rle"
            });
        }
        if saves && path.exists() && (is_bare || !was_confirmed) {
            self.dialog = Some(Dialog::ask(
                Question::ReplaceFile(Box::new(question), path),
                "",
            ));
        } else {
            self.use_path(&question, path);
        }
    }

    pub(super) fn use_path(&mut self, question: &Question, path: PathBuf) {
        let saved = format!(
            "Saved {}.",
            std::path::absolute(&path).unwrap_or(path.clone()).display()
        );
        let is_picture = path
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
        match question {
            Question::FileToOpen => self.open_file(path),
            _ if is_picture || *question == Question::PictureToSave => {
                let (scene, devices) = (self.view.last_scene.clone(), self.devices.clone());
                let job = move |_: &mut Desk, _: &Progress| {
                    let scene = scene.ok_or_else(|| {
                        Error::invalid("there is no board in view to make a picture of")
                    })?;
                    let pixels = capture(&devices.gpu()?, &scene)?;
                    formats::replace_file(&path, |file| write_rgba_png(&pixels, scene.size, file))
                };
                self.ask("Saving the picture", job, |app, ()| app.tell(saved));
            }
            _ => {
                let job = move |desk: &mut Desk, progress: &Progress| {
                    let budget = desk.read_options(progress).budget;
                    desk.document.timeline.lend(|pattern| {
                        formats::write_file(&pattern, &path, &budget, progress)?;
                        Ok(Format::of(&path)?.0.warning(&pattern))
                    })
                };
                self.ask("Saving", job, |app, warning| {
                    app.tell(saved);
                    warning.into_iter().for_each(|warning| app.tell(warning));
                });
            }
        }
    }

    pub(super) fn open_file(&mut self, path: PathBuf) {
        self.open_pattern(false, move |desk, progress| {
            formats::read_placed(&Input::file(&path)?, &desk.read_options(progress))
        });
    }

    pub(super) fn load_save(&mut self, path: PathBuf) {
        self.ask_or_else(
            "Opening",
            move |desk, progress| desk.load(&path, progress),
            |app, view| {
                app.panels.saves.forget();
                app.panels.study.forget();
                match view {
                    Ok(view) => app.restore_view(&KeptView::from_json(&view)),
                    Err(error) => app.tell_error(&error),
                }
            },
        );
    }

    /// Reads text as a pattern: to hold in hand, or as a new board. An error shows in the paste box
    /// if that is open, and leaves the board alone.
    pub(super) fn paste(&mut self, text: String, as_new_board: bool) {
        let job = move |desk: &mut Desk, progress: &Progress| {
            let (input, options) = (
                Input::bytes("the pasted text", text),
                desk.read_options(progress),
            );
            if !as_new_board {
                return formats::read(&input, &options).map(Some);
            }
            desk.open(formats::read_placed(&input, &options)?, false, progress)
                .map(|()| None)
        };
        self.ask_or_else("Reading the pattern", job, |app, outcome| {
            match (&outcome, &mut app.dialog) {
                (Ok(Some(pattern)), _) => app.pick_up(pattern),
                (Ok(None), _) => app.show_new_board(),
                (Err(error), Some(dialog)) => dialog.error = Some(error.to_string()),
                (Err(error), None) => app.tell_error(error),
            }
            app.dialog.take_if(|_| outcome.is_ok());
        });
    }

    pub(super) fn copy_selection(&mut self, clears: bool) {
        let Some(area) = self.selection_or_hint() else {
            return;
        };
        let job = move |desk: &mut Desk, progress: &Progress| {
            let pattern = Pattern::of(Cells::Tiles(desk.document.copy(area)?.cells))
                .with_rule(desk.document.board().rule());
            let text = formats::rle_text(&pattern, LONGEST_CLIPBOARD)?;
            if clears {
                desk.document.clear_area(area, progress)?;
            }
            Ok(text)
        };
        self.ask("Copying", job, |app, text| app.context.copy_text(text));
    }

    pub(super) fn export(&mut self) {
        self.ask(
            "Copying",
            |desk, _| {
                desk.document
                    .timeline
                    .lend(|pattern| formats::rle_text(&pattern, LONGEST_CLIPBOARD))
            },
            |app, text| {
                app.context.copy_text(text);
                app.tell("The board is on the clipboard, as RLE.");
            },
        );
    }

    pub(super) fn save_named(&mut self, name: String) {
        let view = self.kept_view();
        let job = |desk: &mut Desk, progress: &Progress| {
            desk.to_save(Some(name), view)
                .and_then(|save| desk.store.save(&save, progress))
        };
        self.ask("Saving", job, |app, ()| app.panels.saves.forget());
    }
}
