//! Folders in the Library.

use crate::support::action::Action;
use crate::support::*;
use crate::workbench::Bench;
use egui::Key;
use egui_kittest::kittest::Queryable;
use std::fs;

/// A window that has had a folder dropped on it, and has listed it.
fn browsing(files: &[(String, &str)]) -> (Bench, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let mut bench = Bench::with(Pattern::default());
    bench.app().act(Action::OpenFile(folder.path().to_owned()));
    bench.settle();
    wait_until("it is listed", || {
        bench.0.step();
        !bench.shows("Looking through")
    });
    bench.settle();
    (bench, folder)
}

fn three_files() -> [(String, &'static str); 3] {
    [
        ("Ships/deep/c.rle".into(), "bo$2bo$3o!"),
        ("a.rle".into(), "2o$2o!"),
        ("b.rle".into(), "x = 1, y = 1, rule = B0/S\no!"),
    ]
}

#[test]
fn tab_walks_down_a_folder_that_is_longer_than_the_page() {
    let files = Vec::from_iter((10..40).map(|number| (format!("p{number}.rle"), "3o!")));
    let (mut bench, _folder) = browsing(&files);
    bench.0.get_by_label("p10.rle").focus();
    bench.settle();
    for (name, _) in &files[1..] {
        // Each row has an Open button.
        bench.keys(&[Key::Tab, Key::Tab]);
        assert!(bench.0.get_by_label(name).is_focused(), "{name}");
    }
}

#[test]
fn the_keys_page_through_a_folder_and_its_subfolders_past_a_file_that_will_not_open() {
    let (mut bench, folder) = browsing(&three_files());
    assert_eq!(
        bench.app().settings.folders,
        [folder.path().to_str().unwrap()]
    );
    bench.wait_to_show("Will not open");
    for (key, name) in [
        (Key::PageDown, "c.rle"),
        (Key::PageDown, "a.rle"),
        (Key::PageUp, "c.rle"),
    ] {
        bench.keys(&[key]);
        assert_eq!(bench.status().file_name.as_deref(), Some(name));
    }
    assert_eq!(bench.cells(), live_in(&named("glider")));
    assert_eq!(bench.notices(), [""; 0]);
}

#[test]
fn a_file_that_will_not_open_is_folded_away_and_says_why_there() {
    let (mut bench, _folder) = browsing(&three_files());
    bench.wait_to_show("Will not open");
    assert!(!bench.shows("b.rle") && !bench.shows("c.rle"));
    bench.click("Will not open");
    for (name, words) in [("b.rle", "B0"), ("a.rle", "2×2")] {
        bench.0.get_by_label(name).hover();
        bench.wait_to_show(words);
    }
}

#[test]
fn a_group_unfolds_and_a_zip_of_several_patterns_is_a_branch() {
    let folder = tempfile::tempdir().unwrap();
    let archive = crate::files::zipped(&[("one.rle", "o!"), ("two.rle", "2o!")]);
    fs::write(folder.path().join("both.zip"), archive).unwrap();
    let mut bench = Bench::with(Pattern::default());
    bench.click("Library");
    assert!(!bench.shows("Beehive"));
    bench.click("Still lifes");
    assert!(bench.shows("Beehive"));
    bench.act(Action::OpenFile(folder.path().to_owned()));
    bench.wait_to_show("both.zip");
    bench.click("both.zip");
    bench.click("Open two.rle");
    assert_eq!(bench.cells().len(), 2);
}

#[test]
fn of_thousands_of_files_only_those_in_sight_are_laid_out_and_a_search_finds_any() {
    let files: Vec<_> = (0..2000)
        .map(|number| (format!("{}/p{number}.rle", number % 7), "3o!"))
        .collect();
    let (mut bench, _folder) = browsing(&files);
    bench.click("0");
    assert!(bench.shows("Open p0.rle"));
    assert!(bench.0.query_all_by_label_contains("Open p").count() < 20);
    bench.fill("Search", "p199");
    bench.keys(&[Key::Enter]);
    assert_eq!(
        bench.app().board.status.file_name.as_deref(),
        Some("p199.rle")
    );
}

#[test]
fn down_and_enter_take_the_best_match_in_hand_at_the_cell_cursor() {
    let mut bench = Bench::with(Pattern::default());
    bench.type_at_once("lsnark");
    bench.settle();
    bench.keys(&[Key::ArrowDown, Key::Enter, Key::Space]);
    assert_eq!(bench.cells().len(), 52);
}

#[test]
fn a_file_in_doubt_opens_by_the_button_of_each_reading_that_it_needs() {
    let (mut bench, _folder) = browsing(&[("a.txt".into(), "1 1\n\n1 1\n0 1")]);
    let before = bench.cells();
    bench.keys(&[Key::PageDown]);
    assert!(bench.shows("a.txt: its numbers are all 0 or 1"));
    assert_eq!(bench.cells(), before);
    bench.click("Each number is a cell");
    bench.click("Join the parts");
    assert_eq!(
        bench.cells(),
        set(&[(0, 0), (1, 0), (0, 1), (1, 1), (1, 2)])
    );
    assert_eq!(bench.app().board.status.file_name.as_deref(), Some("a.txt"));
}

#[test]
fn the_paste_box_offers_the_readings_of_its_text() {
    let mut bench = Bench::with(named("block"));
    bench.command(Key::I);
    bench.fill("Pattern text", "x = 3, y = 3 bo$2bo$");
    bench.click("Open as a new board");
    assert!(bench.shows("cut short"));
    bench.click("Take what can be read");
    assert_eq!(bench.cells(), set(&[(1, 0), (2, 1)]));
    assert!(!bench.shows("Pattern text"));
}

#[test]
fn enter_on_a_file_that_will_not_open_leaves_the_cursor_in_search() {
    let (mut bench, _folder) = browsing(&three_files());
    bench.fill("Search", "b.rle");
    bench.keys(&[Key::Enter]);
    assert!(bench.notices()[0].contains("B0"));
    bench.type_at_once("c");
    bench.settle();
    assert_eq!(bench.text_in("Search"), "c");
}
