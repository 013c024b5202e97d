//! When the window stays open, though it has been told to quit.

use crate::support::action::Action;
use crate::support::*;
use crate::workbench::Bench;
use egui::{Key, ViewportCommand};
use egui_kittest::kittest::Queryable;
use std::fs;
use tempfile::{TempDir, tempdir};

fn is_closing(bench: &Bench) -> bool {
    let mut viewports = bench.0.output().viewport_output.values();
    viewports.any(|viewport| viewport.commands.contains(&ViewportCommand::Close))
}

/// Runs frames until the window closes or asks, and says whether it has closed.
fn closes(bench: &mut Bench) -> bool {
    wait_until("it closes or asks", || {
        bench.0.step();
        is_closing(bench) || bench.app().dialogs.is_open()
    });
    is_closing(bench)
}

fn quits(bench: &mut Bench) -> bool {
    bench.app().act(Action::Quit);
    closes(bench)
}

/// A file stands where the window needs the folder `blocked`.
fn window_without(blocked: &str) -> (Bench, TempDir) {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join(blocked), "").unwrap();
    let bench = Bench::in_folder(named("block"), Some(folder.path()));
    (bench, folder)
}

fn draw_until_unkept(bench: &mut Bench) {
    bench.drag((3, 3), (3, 3));
    bench.until("the autosave fails", |app| app.board.why_unkept().is_some());
}

#[test]
fn a_save_that_fails_keeps_a_quitting_window_open() {
    let folder = tempdir().unwrap();
    let mut bench = Bench::with(named("glider"));
    bench.order(Command::WriteFile(folder.path().join("no folder/a.rle")));
    bench.app().act(Action::Quit);
    wait_until("it says so", || {
        bench.0.step();
        assert!(!is_closing(&bench));
        bench.shows("Not saved")
    });
    bench.app().act(Action::Quit);
    bench.0.step();
    assert!(is_closing(&bench));
}

#[test]
fn quit_shows_a_hidden_drawing_that_cannot_be_kept_and_closes_only_if_told_to() {
    let (mut bench, _folder) = window_without("recent");
    draw_until_unkept(&mut bench);
    bench.command(Key::T);
    assert!(!bench.app().may_close_at_once());
    assert!(!quits(&mut bench));
    bench.settle();
    assert!(bench.shows("Your changes to this board cannot be kept: "));
    assert_eq!(bench.cells().len(), 5);

    // A stray Enter cancels.
    bench.keys(&[Key::Enter]);
    assert!(!bench.app().dialogs.is_open());
    assert!(!quits(&mut bench));
    bench.settle();
    bench.0.get_by_label("Quit anyway").click_accesskit();
    assert!(closes(&mut bench));
}

#[test]
fn quit_asks_until_each_unkept_drawing_has_a_file() {
    let (mut bench, folder) = window_without("recent");
    draw_until_unkept(&mut bench);
    bench.command(Key::T);
    draw_until_unkept(&mut bench);
    for (boards, name) in [("to 2 boards", "a.rle"), ("to this board", "b.rle")] {
        assert!(!quits(&mut bench));
        bench.settle();
        assert!(bench.shows(boards), "{boards}");
        bench.click("Cancel");
        // Quit comes at once, and waits for this file.
        bench.order(Command::WriteFile(folder.path().join(name)));
    }
    assert!(quits(&mut bench));
    let population = |name| live_in(&Pattern::open(folder.path().join(name)).unwrap()).len();
    assert_eq!(["a.rle", "b.rle"].map(population), [1, 5]);
}

#[test]
fn quit_does_not_ask_once_the_autosave_works_again() {
    let (mut bench, folder) = window_without("recent");
    draw_until_unkept(&mut bench);
    fs::remove_file(folder.path().join("recent")).unwrap();
    bench.drag((5, 3), (5, 3));
    bench.until("it is kept", App::may_close_at_once);
    assert!(quits(&mut bench));
}

#[test]
fn quit_does_not_ask_about_an_unkept_board_that_was_only_looked_at() {
    let (mut bench, _folder) = window_without("recent");
    bench.command(Key::T);
    bench.command(Key::W);
    bench.until("the autosave fails", |app| {
        app.board.status.autosave_failure.is_some()
    });
    assert!(quits(&mut bench));
}

#[test]
fn quit_asks_before_it_drops_the_finds_of_a_search() {
    let (mut bench, _folder) = window_without("searches");
    bench.act(Action::SearchSoups);
    bench.until("its save fails", |app| !app.may_close_at_once());
    assert!(!quits(&mut bench));
    bench.settle();
    assert!(bench.shows("A search's latest finds cannot be kept: "));
}
