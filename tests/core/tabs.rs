//! Several boards in one window.

use crate::support::action::Action;
use crate::support::driver::{Driver, driver_on, recent_saves, scratch_store};
use crate::support::*;
use crate::workbench::Bench;
use egui::{Key, Modifiers};
use std::fs;
use std::path::{Path, PathBuf};

fn file_in(folder: &Path, name: &str, text: &str) -> PathBuf {
    let path = folder.join(name);
    fs::write(&path, text).unwrap();
    path
}

fn cells_in_file(path: &Path) -> LiveCells {
    live_in(&Pattern::open(path).unwrap())
}

/// A block that has been drawn on, and beside it a line of three, which is on show.
fn two_drawings(folder: Option<&Path>) -> (Bench, [LiveCells; 2]) {
    let mut bench = Bench::in_folder(named("block"), folder);
    bench.drag((3, 3), (3, 3));
    let first = bench.cells();
    bench.command(Key::T);
    bench.drag((0, 0), (2, 0));
    let second = bench.cells();
    assert_eq!([first.len(), second.len()], [5, 3]);
    (bench, [first, second])
}

#[test]
fn each_tab_has_its_own_undo_view_and_speed() {
    let (mut bench, [first, second]) = two_drawings(None);
    assert_eq!(bench.tabs(), ["Block*", "Drawing*"]);
    bench.keys(&[Key::CloseBracket, Key::Minus]);
    let view_of = |app: &mut App| (app.board.speed(), app.board.viewport.camera);
    let second_view = view_of(bench.app());

    bench.command(Key::Tab);
    assert_eq!(bench.cells(), first);
    assert_eq!(bench.app().board.speed(), Speed::default());
    bench.command(Key::Z);
    assert_eq!(bench.tabs(), ["Block", "Drawing*"]);

    bench.command(Key::Tab);
    assert_eq!(bench.cells(), second);
    assert_eq!(view_of(bench.app()).0, second_view.0);
}

#[test]
fn the_pattern_in_hand_goes_from_tab_to_tab() {
    let mut bench = Bench::with(named("block"));
    bench.act(Action::PasteText("3o!".into()));
    bench.command(Key::T);
    bench.drag((0, 0), (0, 0));
    assert_eq!(bench.cells(), set(&[(-1, 0), (0, 0), (1, 0)]));
}

#[test]
fn a_file_gets_a_tab_unless_the_board_is_blank_and_a_refused_one_leaves_none() {
    let folder = tempfile::tempdir().unwrap();
    let mut bench = Bench::with(Pattern::default());
    for (name, text) in [
        ("a.rle", "3o!"),
        ("b.rle", "2o$2o!"),
        ("bad.rle", "x = 1, y = 1, rule = B0/S\no!"),
    ] {
        bench.act(Action::OpenFile(file_in(folder.path(), name, text)));
    }
    assert_eq!(bench.tabs(), ["a.rle", "b.rle"]);
    assert_eq!(bench.cells().len(), 4);
    assert!(bench.shows("B0"));
}

#[test]
fn a_refused_file_leaves_no_tab_though_other_commands_were_waiting_behind_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = file_in(folder.path(), "bad.rle", "x = 1, y = 1, rule = B0/S\no!");
    let mut bench = Bench::with(named("block"));
    bench.app().act(Action::OpenFile(path));
    wait_until("the refusal shows", || {
        bench.app().board.session.send(Command::CheckDevice);
        bench.0.step();
        bench.shows("B0")
    });
    bench.settle();
    assert_eq!(bench.tabs().len(), 1);
}

#[test]
fn browsing_reuses_a_tab_until_it_holds_work_even_work_that_is_still_queued() {
    let mut bench = Bench::with(named("glider"));
    bench.keys(&[Key::PageDown, Key::PageDown]);
    assert_eq!(bench.tabs(), ["Beehive"]);
    bench.order(Command::Edit(Edit::BeginStroke(
        Cell::new(9, 9),
        Brush::PLAIN,
    )));
    bench.act(Action::NextPattern);
    bench.keys(&[Key::PageDown]);
    assert_eq!(bench.tabs(), ["Beehive*", "Boat"]);
}

#[test]
fn save_writes_the_tabs_own_file_and_the_tab_shows_what_is_unsaved() {
    let folder = tempfile::tempdir().unwrap();
    let path = file_in(folder.path(), "a.rle", "2o$2o!");
    let mut bench = Bench::with(Pattern::default());
    bench.act(Action::OpenFile(path.clone()));
    bench.drag((3, 3), (3, 3));
    assert_eq!(bench.tabs(), ["a.rle*"]);
    bench.command(Key::S);
    assert_eq!(bench.tabs(), ["a.rle"]);
    assert_eq!(cells_in_file(&path), bench.cells());
    bench.command(Key::Z);
    assert_eq!(bench.tabs(), ["a.rle*"]);

    let other = folder.path().join("b.rle");
    bench.act(Action::Send(Command::WriteFile(other.clone())));
    bench.command(Key::Y);
    bench.command(Key::S);
    assert_eq!(bench.tabs(), ["b.rle"]);
    assert_eq!(cells_in_file(&other).len(), 5);
    bench.keys(&[Key::N]);
    bench.command(Key::S);
    assert!(bench.shows("Write over the file?"));
}

#[test]
fn save_asks_before_it_loses_a_files_first_generation_or_anothers_change() {
    let folder = tempfile::tempdir().unwrap();
    let path = file_in(folder.path(), "a.rle", "3o!");
    let mut bench = Bench::with(Pattern::default());
    bench.act(Action::OpenFile(path.clone()));
    bench.keys(&[Key::N]);
    bench.command(Key::S);
    assert!(bench.shows("holds generation 0, and the board has run to 1"));
    assert_eq!(fs::read_to_string(&path).unwrap(), "3o!");
    bench.click("Write over it");
    assert_eq!(Pattern::open(&path).unwrap().generation(), 1);
    assert_eq!(bench.tabs(), ["a.rle"]);
    bench.keys(&[Key::Home]);
    assert_eq!(bench.tabs(), ["a.rle*"]);

    let file = fs::File::options().write(true).open(&path).unwrap();
    file.set_modified(std::time::UNIX_EPOCH).unwrap();
    bench.command(Key::S);
    assert!(bench.shows("has been changed since"));
}

#[test]
fn a_question_keeps_its_own_tab_on_show_when_a_file_is_dropped() {
    let folder = tempfile::tempdir().unwrap();
    let path = file_in(folder.path(), "a.rle", "3o!");
    let mut bench = Bench::with(Pattern::default());
    bench.act(Action::OpenFile(path.clone()));
    bench.keys(&[Key::N]);
    bench.command(Key::S);
    bench.act(Action::OpenFile(file_in(folder.path(), "b.rle", "2o$2o!")));
    bench.click("Write over it");
    assert_eq!(cells_in_file(&path).len(), 3);
    assert_eq!(bench.tabs().len(), 2);
}

#[test]
fn quit_shows_a_hidden_tab_whose_save_needs_an_answer() {
    let folder = tempfile::tempdir().unwrap();
    let mut bench = Bench::with(Pattern::default());
    bench.act(Action::OpenFile(file_in(folder.path(), "a.rle", "3o!")));
    bench.keys(&[Key::N]);
    bench.app().act(Action::Save);
    bench.act(Action::NewTab);
    bench.app().act(Action::Quit);
    bench.until("it asks", |app| app.dialogs.is_open());
    assert_eq!(bench.status().file_name.as_deref(), Some("a.rle"));
}

#[test]
fn a_board_with_no_file_that_can_be_written_needs_one() {
    let folder = tempfile::tempdir().unwrap();
    let mut driver = driver_on(named("block"), EngineKind::Tiles);
    let source = Source::File(file_in(folder.path(), "post.txt", "2o$2o!"));
    driver.run(Command::Save);
    driver.run(Command::Open {
        source,
        plays: false,
    });
    driver.run(Command::Save);
    let asks = driver
        .events
        .iter()
        .filter(|event| matches!(event, Event::NeedsFile));
    assert_eq!(asks.count(), 2);
}

#[test]
fn a_closed_tab_can_be_reopened_and_a_blank_one_leaves_nothing() {
    let (store, folder) = scratch_store();
    let (mut bench, [first, second]) = two_drawings(Some(folder.path()));
    bench.command(Key::W);
    assert_eq!(bench.cells(), first);
    bench.command(Key::W);
    assert_eq!(bench.tabs(), ["Blank"]);
    for _ in 0..2 {
        bench
            .0
            .key_press_modifiers(Modifiers::COMMAND | Modifiers::SHIFT, Key::T);
        bench.settle();
    }
    assert_eq!(bench.tabs(), ["Blank", "Block*", "Drawing*"]);
    assert_eq!(bench.cells(), second);
    bench.click("Close Blank");
    bench.app().close();
    assert_eq!(recent_saves(&store).len(), 2);
}

#[test]
fn closing_asks_first_if_the_board_cannot_be_kept() {
    let mut bench = Bench::with(named("block"));
    bench.drag((3, 3), (3, 3));
    bench.until("the autosave fails", |app| app.board.why_unkept().is_some());
    bench.command(Key::W);
    assert_eq!(bench.tabs(), ["Block*"]);
    assert!(bench.shows("under Saves: this account has no folder for data"));
    bench.click("Close it anyway");
    assert_eq!(bench.tabs(), ["Blank"]);
}

#[test]
fn every_tab_comes_back_in_its_place_with_its_file_through_many_restarts() {
    let folder = tempfile::tempdir().unwrap();
    let path = file_in(folder.path(), "a.rle", "2o$2o!");
    let (mut bench, [first, second]) = two_drawings(Some(folder.path()));
    bench.act(Action::OpenFile(path.clone()));
    bench.drag((3, 3), (3, 3));
    bench.command(Key::T);
    bench.click("Tab: Drawing, with unsaved changes");
    for _ in 0..2 {
        bench.app().close();
        bench = Bench::resuming(folder.path());
        assert_eq!(bench.tabs(), ["Block*", "Drawing*", "a.rle*", "Blank"]);
        assert_eq!(bench.cells(), second);
    }
    bench.act(Action::PreviousTab);
    assert_eq!(bench.cells(), first);
    bench.click("Tab: a.rle, with unsaved changes");
    bench.command(Key::S);
    assert_eq!(cells_in_file(&path).len(), 5);
}

#[test]
fn a_second_window_takes_no_tabs_from_the_first_and_the_next_has_those_of_both() {
    let folder = tempfile::tempdir().unwrap();
    let (mut first, _) = two_drawings(Some(folder.path()));
    let mut second = Bench::in_folder(named("glider"), Some(folder.path()));
    second.drag((3, 3), (3, 3));
    assert_eq!(second.tabs(), ["Glider*"]);
    first.app().close();
    second.app().close();
    let mut tabs = Bench::resuming(folder.path()).tabs();
    tabs.sort();
    assert_eq!(tabs, ["Block*", "Drawing*", "Glider*"]);
}

#[test]
fn a_hidden_board_asks_for_no_tick_whether_it_was_playing_or_on_a_long_jump() {
    let soup = Pattern::soup(size(256, 256), Density::HALF, 1).with_rule("B2/S".parse().unwrap());
    for command in [Command::TogglePlay, Command::Travel(Travel::To(1 << 40))] {
        let mut driver = driver_on(soup.clone(), EngineKind::Tiles);
        driver.look(ViewRequest::default());
        driver.submit(command);
        driver.until("it runs", |status| status.generation > 0);
        driver.hide();
        assert_eq!(driver.tick(), None);
        let stopped_at = driver.status.generation;
        driver.look(ViewRequest::default());
        driver.until("it runs on", |status| status.generation > stopped_at);
    }
}

#[test]
fn a_hidden_board_gives_up_its_memory_only_when_that_is_needed_and_comes_back_whole() {
    let soup = |seed| Pattern::soup(size(1024, 1024), Density::HALF, seed);
    let mut expected = start(&soup(1), &on(EngineKind::Sparse));
    expected.advance(3, &go()).unwrap();
    let expected = live_in(&expected.snapshot(&go()).unwrap());

    let unlimited = on(EngineKind::Tiles);
    let alone = Driver::with(soup(1), &unlimited, &Store::new(None));
    let board_bytes = unlimited.budget.used();
    drop(alone);

    // With a folder the cells come back from the autosave, and without one they are replayed.
    let (store, _folder) = scratch_store();
    for store in [store, Store::new(None)] {
        let setup = Setup {
            budget: Budget::new(board_bytes * 19 / 10),
            ..on(EngineKind::Tiles)
        };
        let mut first = Driver::with(soup(1), &setup, &store);
        first.travel(Travel::To(3));
        first.hide();
        first.tick();
        assert!(setup.budget.used() >= board_bytes);

        let mut second = Driver::with(soup(2), &setup, &store);
        second.hide();
        second.tick();
        first.look(ViewRequest::default());
        assert_same(&first.cells(), &expected, "the board that was dropped");
    }
}

#[test]
fn a_list_of_tabs_of_version_1_opens() {
    let (store, folder) = scratch_store();
    for (from, to) in [
        ("v1-tabs.json", "tabs/1.json"),
        ("v6.save", "recent/1-tab7.save"),
        ("v5.save", "recent/2-tab9.save"),
    ] {
        let to = folder.path().join(to);
        fs::create_dir_all(to.parent().unwrap()).unwrap();
        fs::copy(
            Path::new(env!("CARGO_MANIFEST_DIR"))
                .join("tests/data")
                .join(from),
            to,
        )
        .unwrap();
    }
    assert_eq!(store.recent_paths().len(), 2);
    let mut bench = Bench::resuming(folder.path());
    assert_eq!(bench.tabs()[1], "glider.rle*");
    assert_eq!(bench.status().file_name.as_deref(), Some("glider.rle"));
}
