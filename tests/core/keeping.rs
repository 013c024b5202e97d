//! What is on disk, and when: saves, autosaves and the boards under Recent.

use crate::support::driver::{Driver, recent_saves, scratch_store};
use crate::support::*;
use std::path::Path;
use std::time::Duration;

const SECOND: Duration = Duration::from_secs(1);
const GLIDER: &str = "x = 3, y = 3\nbo$2bo$3o!";

fn window_on(pattern: Pattern, store: &Store) -> Driver {
    Driver::with(pattern, &on(EngineKind::Tiles), store)
}

fn paste(text: &str) -> Command {
    Command::Open {
        source: Source::Pasted(text.to_owned()),
        plays: false,
    }
}

/// The generation and the population of each board under Recent, newest first.
fn recent(store: &Store) -> Vec<(u64, usize)> {
    let summary = |save: Save| {
        let cells = save.now.as_ref().unwrap_or(&save.recipe.origin);
        (save.label.generation, live_in(cells).len())
    };
    recent_saves(store).into_iter().map(summary).collect()
}

fn unlimited() -> formats::ReadOptions {
    formats::ReadOptions::within(&Budget::unlimited())
}

fn save_named(name: &str) -> Save {
    let label = Label {
        name: name.to_owned(),
        ..Label::default()
    };
    Save {
        label,
        recipe: Recipe::new(named("glider")),
        now: None,
        curve: Default::default(),
    }
}

fn files_in(folder: &Path) -> Vec<Vec<u8>> {
    let files = std::fs::read_dir(folder).unwrap();
    files
        .map(|file| std::fs::read(file.unwrap().path()).unwrap())
        .collect()
}

#[test]
fn an_edit_is_on_disk_within_a_second_and_not_at_once() {
    let (store, _folder) = scratch_store();
    let mut driver = window_on(named("block"), &store);
    driver.flip(5, 5);
    assert_eq!(recent(&store), []);
    driver.wait(SECOND);
    assert_eq!(recent(&store), [(0, 5)]);
}

#[test]
fn a_named_board_that_was_only_looked_at_is_not_kept() {
    let (store, _folder) = scratch_store();
    let mut driver = window_on(named("block"), &store);
    driver.travel(Travel::To(LONG_RUN - 1));
    driver.quit();
    assert_eq!(recent(&store), []);
}

#[test]
fn quitting_finishes_a_save_of_the_board_that_was_meant() {
    let (store, folder) = scratch_store();
    let path = folder.path().join("out.rle");
    let mut driver = window_on(named("glider"), &store);
    driver.submit(Command::Travel(Travel::To(40)));
    driver.submit(Command::WriteFile(path.clone()));
    driver.submit(Command::Saves(SavesCommand::Name {
        name: "mine".into(),
        renamed: None,
        may_replace: false,
    }));
    driver.submit(Command::Travel(Travel::To(u64::MAX)));
    driver.quit();
    let expected = moved(&live_in(&named("glider")), 10, 10);
    assert_same(
        &live_in(&Pattern::open(&path).unwrap()),
        &expected,
        "the file",
    );
    assert_eq!(store.list().named[0].label.as_ref().unwrap().generation, 40);
}

#[test]
fn a_save_that_is_cancelled_or_fails_on_the_way_out_says_so() {
    let (store, folder) = scratch_store();
    let path = folder.path().join("out.rle");
    let mut driver = window_on(named("glider"), &store);
    driver.cancel_when_shown("Saving");
    let error = driver.attempt(Command::WriteFile(path.clone())).unwrap();
    assert_eq!(error.kind(), ErrorKind::Cancelled);
    assert!(!path.exists());

    driver.submit(Command::WriteFile(folder.path().join("no folder/out.rle")));
    let [Event::Failed { error, .. }] = &driver.quit()[..] else {
        panic!("the failure was not reported")
    };
    assert!(error.to_string().contains("no such folder"), "{error}");
}

#[test]
fn a_pasted_board_stays_when_it_is_cleared() {
    let (store, _folder) = scratch_store();
    let mut driver = window_on(named("block"), &store);
    driver.submit(paste(GLIDER));
    driver.submit(Command::ClearBoard);
    driver.quit();
    assert_eq!(recent(&store), [(0, 0), (0, 5)]);
}

#[test]
fn a_pasted_board_stays_when_it_is_cleared_after_a_restart() {
    let (store, _folder) = scratch_store();
    let mut driver = window_on(named("block"), &store);
    driver.run(paste(GLIDER));
    let mut driver = driver.restart();
    driver.wait(10 * SECOND);
    driver.run(Command::ClearBoard);
    driver.quit();
    assert_eq!(recent(&store), [(0, 0), (0, 5)]);
}

#[test]
fn a_long_run_stays_however_it_is_left() {
    for leave in [
        Command::ClearBoard,
        Command::Travel(Travel::Reset),
        Command::Travel(Travel::To(3)),
        paste(GLIDER),
    ] {
        let (store, _folder) = scratch_store();
        let mut driver = window_on(named("block"), &store);
        driver.travel(Travel::To(LONG_RUN));
        driver.run(leave.clone());
        driver.quit();
        assert_eq!(recent(&store)[1..], [(LONG_RUN, 4)], "{leave:?}");
    }
}

#[test]
fn edits_stay_when_reset_or_an_earlier_edit_drops_them() {
    let earlier_edit = Command::Edit(Edit::Clear(rect(0, 0, 1, 1)));
    for drop_them in [Command::Travel(Travel::Reset), earlier_edit] {
        let (store, _folder) = scratch_store();
        let mut driver = window_on(named("block"), &store);
        driver.travel(Travel::To(2));
        driver.flip(9, 9);
        driver.travel(Travel::Back(1));
        driver.run(drop_them);
        driver.quit();
        assert_eq!(recent_saves(&store)[1].recipe.steps[0].generation, 2);
    }
}

#[test]
fn going_to_and_fro_lists_no_board_twice() {
    let (store, _folder) = scratch_store();
    let mut driver = window_on(named("block"), &store);
    driver.flip(5, 5);
    driver.run(paste("7o!"));
    for travel in [Travel::Undo, Travel::Redo].repeat(30) {
        driver.travel(travel);
        driver.wait(SECOND);
    }
    driver.restart().restart().quit();
    assert_eq!(recent(&store), [(0, 7), (0, 5)]);
}

#[test]
fn an_evening_of_soups_does_not_push_a_drawing_or_a_paste_out() {
    let (store, _folder) = scratch_store();
    let mut driver = window_on(soup(Topology::Wrap(size(8, 8)), 1), &store);
    driver.flip(0, 0);
    driver.run(paste("x = 3, y = 1, rule = B3/S23:T8,8\n3o!"));
    for seed in 0..50 {
        driver.run(Command::NewSoup {
            seed,
            density: Density::HALF,
        });
        driver.travel(Travel::To(LONG_RUN));
    }
    driver.quit();
    let saves = recent_saves(&store);
    assert_eq!(saves.len(), 20 + 2);
    assert_eq!(live_in(&saves[20].recipe.origin).len(), 3);
    assert_eq!(saves[21].recipe.steps.len(), 1);
}

#[test]
fn the_users_own_boards_are_never_deleted_to_make_room() {
    let (store, _folder) = scratch_store();
    let mut driver = window_on(named("block"), &store);
    driver.flip(5, 5);
    for length in 1..=24 {
        driver.run(paste(&format!("x = 0, y = 0\n{length}o!")));
    }
    let mut driver = driver.restart();
    assert_eq!(store.list().recent.len(), 20);
    let older = store.list_older();
    assert_eq!(older.len(), 5);

    driver.run(Command::Saves(SavesCommand::Load(older[4].path.clone())));
    let expected = &live_in(&named("block")) | &set(&[(5, 5)]);
    assert_same(&driver.cells(), &expected, "the first drawing");
}

#[test]
fn a_save_copied_without_its_cells_replays_to_the_same_board() {
    let (store, folder) = scratch_store();
    let mut driver = window_on(named("acorn"), &store);
    driver.travel(Travel::To(30));
    driver.flip(2, 2);
    let cells = driver.cells();
    let mut driver = driver.restart();

    let path = folder.path().join("compact.save");
    let whole = formats::Input::file(&store.recent_paths()[0]).unwrap();
    Save::copy_compactly(whole, 0, &mut std::fs::File::create(&path).unwrap()).unwrap();
    assert!(store.load(&path, &unlimited()).unwrap().now.is_none());
    driver.run(Command::ClearBoard);
    driver.run(Command::Saves(SavesCommand::Load(path)));
    assert_same(&driver.cells(), &cells, "the board");
}

fn recent_names(store: &Store) -> Vec<String> {
    let saves = recent_saves(store).into_iter();
    saves.map(|save| save.label.name).collect()
}

#[test]
fn a_files_name_and_curve_come_back_through_saves_and_after_a_restart() {
    let (store, folder) = scratch_store();
    let path = folder.path().join("my ship.rle");
    std::fs::write(&path, GLIDER).unwrap();
    let mut driver = window_on(named("block"), &store);
    driver.run(Command::Open {
        source: Source::File(path),
        plays: false,
    });
    driver.travel(Travel::To(8));
    driver.flip(20, 20);
    let curve = driver.status.curve.clone();
    driver.run(Command::ClearBoard);
    driver.wait(SECOND);

    let left_behind = store.recent_paths()[1].clone();
    driver.run(Command::Saves(SavesCommand::Load(left_behind)));
    for _ in 0..2 {
        assert_eq!(driver.status.file_name.as_deref(), Some("my ship.rle"));
        assert_eq!(driver.status.curve.samples()[0], curve.samples()[0]);
        driver = driver.restart();
        assert_eq!(recent_names(&store)[0], "my ship.rle");
    }
    driver.run(Command::Renumber);
    driver.quit();
    assert_eq!(recent_names(&store)[0], "my ship.rle");
}

#[test]
fn a_file_that_was_read_in_part_is_not_saved_over_even_after_a_restart() {
    let (store, folder) = scratch_store();
    let path = folder.path().join("post.rle");
    let text = "A blinker.\n\n3o!\n\n2o$2o!\n";
    std::fs::write(&path, text).unwrap();
    let save_over = |driver: &mut Driver| {
        let error = driver.attempt(Command::WriteFile(path.clone())).unwrap();
        assert!(error.to_string().contains("only in part"), "{error}");
        assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
    };
    let mut driver = window_on(named("block"), &store);
    driver.run(Command::Open {
        source: Source::File(path.clone()),
        plays: false,
    });
    save_over(&mut driver);
    driver.flip(20, 20);
    driver.run(Command::Renumber);
    let mut driver = driver.restart();
    save_over(&mut driver);

    let other = folder.path().join("other.rle");
    driver.run(Command::WriteFile(other.clone()));
    assert_eq!(live_in(&Pattern::open(other).unwrap()).len(), 4);
}

#[test]
fn a_file_that_was_read_in_part_is_not_saved_over_once_its_pattern_has_left_the_window() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("post.rle");
    let text = "A blinker.\n\n3o!\n\n2o$2o!\n";
    std::fs::write(&path, text).unwrap();
    let source = Source::File(path.clone());
    let plays = false;
    for read in [
        Command::ReadClip(source.clone()),
        Command::Open { source, plays },
    ] {
        let mut driver = driver::driver_on(named("block"), EngineKind::Tiles);
        driver.run(read);
        driver.run(Command::ClearBoard);
        driver.flip(3, 3);
        let error = driver.attempt(Command::WriteFile(path.clone())).unwrap();
        assert!(error.to_string().contains("only in part"), "{error}");
        assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn a_board_from_a_named_save_is_listed_under_that_name() {
    let (store, _folder) = scratch_store();
    store.save(&save_named("mine"), &unlimited()).unwrap();
    let mut driver = window_on(named("block"), &store);
    let path = store.path_of("mine").unwrap();
    driver.run(Command::Saves(SavesCommand::Load(path)));
    driver.quit();
    assert_eq!(recent_names(&store), ["mine"]);
}

#[test]
fn the_chosen_engine_comes_back_unless_the_command_line_names_another() {
    let (store, _folder) = scratch_store();
    let mut driver = Driver::with(named("block"), &on(EngineKind::Auto), &store);
    driver.flip(5, 5);
    driver.wait(10 * SECOND);
    driver.run(Command::SetEngine(EngineKind::Sparse));
    let driver = driver.restart();
    assert_eq!(driver.status.engine, EngineKind::Sparse);
    driver.quit();
    let named = Driver::resuming(&on(EngineKind::Tiles), &store);
    assert_eq!(named.status.engine, EngineKind::Tiles);
}

#[test]
fn opening_the_boards_own_autosave_keeps_what_was_drawn_since() {
    let (store, _folder) = scratch_store();
    let mut driver = window_on(named("block"), &store);
    driver.flip(5, 5);
    driver.wait(SECOND);
    driver.flip(7, 7);
    let own = store.recent_paths()[0].clone();
    driver.run(Command::Saves(SavesCommand::Load(own)));
    driver.quit();
    assert_eq!(recent(&store), [(0, 5), (0, 6)]);
}

#[test]
fn the_board_comes_back_after_its_autosave_is_given_a_name() {
    let (store, _folder) = scratch_store();
    let mut driver = window_on(named("block"), &store);
    driver.flip(5, 5);
    driver.wait(SECOND);
    driver.run(Command::Saves(SavesCommand::Name {
        name: "mine".into(),
        renamed: store.recent_paths().pop(),
        may_replace: false,
    }));
    assert_eq!(driver.restart().status.population, Some(5));
}

#[test]
fn the_timeline_reaches_the_edits_that_lie_ahead_after_a_restart() {
    let (store, _folder) = scratch_store();
    let mut driver = window_on(named("block"), &store);
    driver.travel(Travel::To(400));
    driver.flip(5, 5);
    driver.travel(Travel::To(200));
    let status = driver.restart().status;
    assert_eq!((status.generation, status.last_generation), (200, 400));
}

#[test]
fn quitting_finishes_an_undo() {
    let (store, _folder) = scratch_store();
    let mut driver = window_on(named("block"), &store);
    driver.flip(5, 5);
    driver.travel(Travel::To(100));
    driver.submit(Command::Edit(Edit::Clear(rect(-9, -9, 20, 20))));
    driver.submit(Command::Travel(Travel::Undo));
    driver.quit();
    assert_eq!(recent(&store), [(100, 4)]);
}

#[test]
fn a_save_that_waits_behind_a_stopped_jump_is_refused() {
    let (store, folder) = scratch_store();
    let path = folder.path().join("out.rle");
    let mut driver = window_on(named("glider"), &store);
    driver.submit(Command::Travel(Travel::To(1 << 40)));
    driver.cancel_when_shown("Running the generations");
    driver.submit(Command::WriteFile(path.clone()));
    driver.settle();
    assert!(!path.exists());
    let Some(Event::Failed { error, .. }) = driver.events.last() else {
        panic!("the save was not refused")
    };
    assert!(error.to_string().contains("was stopped"), "{error}");

    driver.run(Command::WriteFile(path.clone()));
    assert!(path.exists());
}

#[test]
fn a_picture_that_waits_behind_a_stopped_jump_is_refused() {
    let (store, folder) = scratch_store();
    let path = folder.path().join("out.png");
    let order = PictureOrder {
        area: None,
        size: 64,
        has_whole_cells: true,
        palette: Theme::Midnight.palette(),
        grid_line: 0.0,
        shows_activity: false,
        motion: None,
    };
    let mut driver = window_on(named("glider"), &store);
    driver.submit(Command::Travel(Travel::To(1 << 40)));
    driver.cancel_when_shown("Running the generations");
    driver.submit(Command::WritePicture(path.clone(), order));
    driver.settle();
    assert!(!path.exists());
    driver.run(Command::WritePicture(path.clone(), order));
    assert!(path.exists());
}

#[test]
fn two_windows_never_share_an_autosave() {
    let (store, _folder) = scratch_store();
    let mut first = window_on(named("block"), &store);
    first.flip(5, 5);
    first.wait(SECOND);
    first.run(Command::Saves(SavesCommand::Delete(
        store.recent_paths()[0].clone(),
    )));
    assert_eq!(recent(&store), []);
    first.flip(7, 7);
    first.wait(10 * SECOND);

    let mut second = Driver::resuming(&on(EngineKind::Tiles), &store);
    let delete_theirs = Command::Saves(SavesCommand::Delete(store.recent_paths()[0].clone()));
    assert!(
        second
            .attempt(delete_theirs)
            .unwrap()
            .to_string()
            .contains("another window")
    );
    second.flip(0, 0);
    first.flip(9, 9);
    first.quit();
    second.quit();
    let mut boards = recent(&store);
    boards.sort_unstable();
    assert_eq!(boards, [(0, 5), (0, 7)]);
}

#[test]
fn a_small_budget_leaves_good_autosaves_alone_and_says_so() {
    let (store, _folder) = scratch_store();
    for name in ["block", "glider"] {
        let mut driver = window_on(named(name), &store);
        driver.flip(5, 5);
        driver.quit();
    }
    for bytes in [1, 64, 256, 1024] {
        let mut failures = Vec::new();
        assert!(
            store
                .load_latest(&Budget::new(bytes), &mut failures)
                .is_none()
        );
        assert_eq!(failures.len(), 1, "{failures:?}");
        assert!(
            failures[0].to_string().contains("memory budget"),
            "{failures:?}"
        );
        assert_eq!(recent(&store), [(0, 6), (0, 5)]);
    }
}

#[test]
fn any_name_is_safe_as_a_file_name() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::new(Some(folder.path().join("data")));
    let long = "x".repeat(900);
    let mut wanted = ["../../up", "CON", "con", "a/b\\c:*?", ".", "日本語", &long];
    for name in wanted {
        store.save(&save_named(name), &unlimited()).unwrap();
    }
    let listed = store.list().named.into_iter();
    let mut names: Vec<String> = listed.map(|listed| listed.label.unwrap().name).collect();
    names.sort();
    wanted.sort_unstable();
    assert_eq!(names, wanted);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_damaged_save_is_set_aside_and_never_overwritten() {
    let (store, _folder) = scratch_store();
    store.save(&save_named("mine"), &unlimited()).unwrap();
    let path = store.path_of("mine").unwrap();
    let half = std::fs::read(&path).unwrap()[..90].to_vec();
    std::fs::write(&path, &half).unwrap();
    store.save(&save_named("mine"), &unlimited()).unwrap();
    let files = files_in(path.parent().unwrap());
    assert_eq!(files.len(), 2);
    assert!(files.contains(&half));
}

#[test]
fn a_save_of_format_1_opens_with_or_without_its_cells() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/v1.save");
    let save = Save::read(formats::Input::file(&path).unwrap(), &unlimited()).unwrap();
    let kept_cells = live_in(save.now.as_ref().unwrap());
    assert!(!kept_cells.is_empty());
    assert_eq!(save.recipe.steps.len(), 5);
    assert!(
        settings::SavedView::from_json(&save.label.view)
            .camera
            .is_some()
    );
    // Without the cells, every kind of step is replayed to reach them.
    for save in [save.clone(), Save { now: None, ..save }] {
        let start = Start::Resumed {
            save: Box::new(save),
            path: path.clone(),
            plays: false,
        };
        let mut driver = Driver::starting(start, &on(EngineKind::Tiles), &Store::new(None));
        assert_same(&driver.cells(), &kept_cells, "the board");
        assert_eq!(driver.status.generation, 20);
        assert_eq!(driver.status.topology, Topology::Dead(size(50, 60)));
    }
}

fn released_save(name: &str) -> Save {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/data")
        .join(name);
    Save::read(formats::Input::file(&path).unwrap(), &unlimited()).unwrap()
}

fn resuming_from(save: Save, engine: EngineKind) -> Driver {
    let start = Start::Resumed {
        save: Box::new(save),
        path: "elsewhere.save".into(),
        plays: false,
    };
    Driver::starting(start, &on(engine), &Store::new(None))
}

#[test]
fn a_save_of_format_2_opens_with_the_users_own_notes() {
    let save = released_save("v2.save");
    let notes = save.recipe.notes_after(save.recipe.steps.len());
    assert!(!save.recipe.steps.is_empty());
    assert_eq!(notes.name.as_deref(), Some("Two gliders make a block"));
}

#[test]
fn a_save_of_format_3_opens_with_its_rule_and_board() {
    let save = released_save("v3.save");
    let mut driver = resuming_from(Save { now: None, ..save }, EngineKind::Tiles);
    let rule = "tlife".parse().unwrap();
    let first = live_in(&Pattern::soup(size(40, 30), Density::HALF, 1));
    assert_same(
        &driver.cells(),
        &stepped(&first, rule, board("K40*,30"), 5),
        "the board",
    );
    assert_eq!(driver.status.topology, board("K40*,30"));
}

#[test]
fn a_save_of_format_4_opens_with_its_file_name_engine_curve_and_cut() {
    let mut driver = resuming_from(released_save("v4.save"), EngineKind::Auto);
    driver.settle();
    let status = driver.status;
    assert_eq!(status.file_name.as_deref(), Some("gun.rle"));
    assert_eq!(status.engine, EngineKind::Sparse);
    assert_eq!(status.curve.samples()[0].population, 36);
    assert!(status.is_altered);
}

/// It was made by pasting marked cells onto Life, drawing a row in state 4, and stepping twice.
#[test]
fn a_save_of_format_5_replays_its_edits_with_their_states() {
    let save = released_save("v5.save");
    let mut driver = resuming_from(Save { now: None, ..save }, EngineKind::Tiles);
    let copied = crate::parsed(
        "#CXRLE Pos=-10,-4\nx = 19, y = 15, rule = LifeHistory\n\
         10.2A$11.A$11.A.A$6D6.2A2$5.B$4.3B9.3D$3.CA3B2.4B2.D$2.ACBCA7B.3D$2.AC\
         DCA8B$4.ACA6B$6.6B2$8.2A$8.2A6.F!",
    );
    assert_same_states(&driver.states(), &states_in(&copied), "the board");
}

#[test]
fn a_save_of_format_6_opens_with_its_file_and_its_unsaved_edit() {
    let recipe = released_save("v6.save").recipe;
    assert_eq!(
        recipe.file().unwrap().path,
        Path::new("/patterns/glider.rle")
    );
    assert!(recipe.has_unsaved_changes());
}

#[test]
fn a_save_of_an_older_format_can_be_renamed() {
    let (store, folder) = scratch_store();
    let path = folder.path().join("old.save");
    std::fs::write(&path, include_bytes!("../data/v1.save")).unwrap();
    store.rename(&path, "mine", &unlimited()).unwrap();
    let save = store.load(&store.path_of("mine").unwrap(), &unlimited());
    assert_eq!(save.unwrap().recipe.steps.len(), 5);
}

#[test]
fn settings_of_format_1_open() {
    let (store, folder) = scratch_store();
    std::fs::write(
        folder.path().join("settings.json"),
        include_str!("../data/v1-settings.json"),
    )
    .unwrap();
    let read: settings::Settings = store.read_settings().unwrap();
    assert_eq!(read.theme, settings::ThemeChoice::Fixed(Theme::Paper));
    assert_eq!(read.zoom_sensitivity, 2.0);
    assert!(read.limits_flashing);
    assert!(!read.wheel_pans);
}

#[test]
fn settings_of_format_2_open() {
    let (store, folder) = scratch_store();
    let file = include_str!("../data/v2-settings.json");
    std::fs::write(folder.path().join("settings.json"), file).unwrap();
    let read: settings::Settings = store.read_settings().unwrap();
    assert_eq!(read.theme, settings::ThemeChoice::Fixed(Theme::Paper));
    assert!(read.wheel_pans);
}

#[test]
fn settings_of_format_3_open() {
    let (store, folder) = scratch_store();
    let file = include_str!("../data/v3-settings.json");
    std::fs::write(folder.path().join("settings.json"), file).unwrap();
    let read: settings::Settings = store.read_settings().unwrap();
    assert_eq!(read.theme, settings::ThemeChoice::Fixed(Theme::Ember));
    assert_eq!(read.folders, ["/patterns"]);
    assert!(read.shows_envelope && !read.shows_trails);
}

#[test]
fn settings_of_format_4_open() {
    let (store, folder) = scratch_store();
    let file = include_str!("../data/v4-settings.json");
    std::fs::write(folder.path().join("settings.json"), file).unwrap();
    let read: settings::Settings = store.read_settings().unwrap();
    assert_eq!(read.window_size, Some([900, 640]));
}

#[test]
fn settings_of_format_5_open() {
    let (store, folder) = scratch_store();
    let file = include_str!("../data/v5-settings.json");
    std::fs::write(folder.path().join("settings.json"), file).unwrap();
    let read: settings::Settings = store.read_settings().unwrap();
    let action_for = |key| read.keys.action_for(key, egui::Modifiers::NONE);
    assert_eq!(
        action_for(egui::Key::Enter),
        Some(action::Action::PlayPause)
    );
    assert_eq!(action_for(egui::Key::F9), Some(action::Action::NewTab));
    assert_eq!(read.page, Some(settings::SidePage::Rules));
}

#[test]
fn settings_of_format_6_open() {
    let (store, folder) = scratch_store();
    let file = include_str!("../data/v6-settings.json");
    std::fs::write(folder.path().join("settings.json"), file).unwrap();
    let read: settings::Settings = store.read_settings().unwrap();
    assert_eq!(read.site_address, "https://example.org/life/");
}

#[test]
fn settings_of_a_newer_version_are_never_replaced() {
    let (store, folder) = scratch_store();
    let newer = br#"{"version": 7}"#;
    std::fs::write(folder.path().join("settings.json"), newer).unwrap();
    assert!(
        store
            .write_settings(&settings::Settings::default())
            .is_err()
    );
    assert_eq!(files_in(folder.path()), [newer]);
}
