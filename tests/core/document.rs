//! The document and its store.

use crate::support::*;
use std::path::Path;

#[test]
fn a_long_day_on_the_cpu_engines_matches_the_model() {
    long_day::run(
        &on(EngineKind::Tiles),
        &[EngineKind::Tiles, EngineKind::Sparse],
        600,
    );
}

#[test]
fn back_is_exact_at_any_distance() {
    let mut document =
        Document::new(named("gosper-glider-gun"), &on(EngineKind::Auto), &go()).unwrap();
    for cycles in [1_000_000_000_000, 999_999_999_999, 3] {
        document.go_to(30 * cycles, &go()).unwrap();
        assert_eq!(
            document.board().count().unwrap().population,
            36 + 5 * u128::from(cycles)
        );
    }
}

#[test]
fn turning_and_flipping_move_each_cell_to_its_place() {
    let cells = set(&[(0, 0), (1, 0), (99, 2)]);
    let mut document = Document::new(
        pattern_of(&cells, Rule::LIFE, Topology::Plane),
        &on(EngineKind::Tiles),
        &go(),
    )
    .unwrap();
    let mut area = rect(0, 0, 100, 3);
    for (transform, expected) in [
        (Transform::MirrorLeftRight, set(&[(99, 0), (98, 0), (0, 2)])),
        (Transform::MirrorTopBottom, set(&[(0, 2), (1, 2), (99, 0)])),
        (
            Transform::TurnClockwise,
            set(&[(50, -48), (50, -47), (48, 51)]),
        ),
    ] {
        document.transform(area, transform).unwrap();
        assert_same(
            &live_on(document.board()),
            &expected,
            &format!("{transform:?}"),
        );
        document.undo(&go()).unwrap();
    }
    for _ in 0..4 {
        area = document.transform(area, Transform::TurnClockwise).unwrap();
    }
    assert_same(&live_on(document.board()), &cells, "four turns");
}

fn save(name: &str) -> Save {
    Save {
        label: Label {
            name: name.to_owned(),
            ..Label::default()
        },
        recipe: Recipe::new(named("glider")),
        now: None,
    }
}

fn names(store: &Store) -> Vec<String> {
    let mut names: Vec<String> = store.list()[0]
        .iter()
        .map(|listed| listed.label.clone().unwrap().name)
        .collect();
    names.sort();
    names
}

#[test]
fn any_name_is_safe_as_a_file_name() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::new(Some(folder.path().join("data")));
    let mut wanted = [
        "../../up",
        "CON",
        "con",
        "a/b\\c:*?",
        ".",
        "日本語",
        &"x".repeat(900),
    ]
    .map(String::from);
    wanted
        .iter()
        .for_each(|name| store.save(&save(name), &go()).unwrap());
    wanted.sort();
    assert_eq!(names(&store), wanted);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_damaged_save_is_set_aside_and_never_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::new(Some(folder.path().to_owned()));
    store.save(&save("mine"), &go()).unwrap();
    let path = store.path_of("mine").unwrap();
    let half = std::fs::read(&path).unwrap()[..90].to_vec();
    std::fs::write(&path, &half).unwrap();
    store.save(&save("mine"), &go()).unwrap();
    let files: Vec<Vec<u8>> = std::fs::read_dir(path.parent().unwrap())
        .unwrap()
        .map(|file| std::fs::read(file.unwrap().path()).unwrap())
        .collect();
    assert!(files.len() == 2 && files.contains(&half));
}

#[test]
fn two_windows_never_share_an_autosave() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::new(Some(folder.path().to_owned()));
    let slot = store.new_slot().unwrap();
    store.autosave(&slot, &save("first")).unwrap();
    assert!(
        store.autosaves().next().unwrap().1.is_none()
            && store.new_slot().unwrap().path != slot.path
    );
    drop(slot);
    // A process that another test is starting holds a copy of the lock for a moment.
    wait_until("the slot is free", || {
        store.autosaves().next().unwrap().1.is_some()
    });
}

#[test]
fn saves_and_settings_of_format_1_open() {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data");
    let save = Save::read(
        formats::Input::file(&data.join("v1.save")).unwrap(),
        &formats::ReadOptions::within(&Budget::new(1 << 30)),
    )
    .unwrap();
    let mut document = Document::new(Pattern::default(), &on(EngineKind::Tiles), &go()).unwrap();
    // Without the cells that were kept, so that every kind of step is replayed to reach them.
    document
        .resume(&save.recipe, save.label.generation, None, &go())
        .unwrap();
    assert_same(
        &live_on(document.board()),
        &live_in(&save.now.unwrap()),
        "the replay",
    );
    assert_eq!(
        (
            save.recipe.steps.len(),
            document.generation(),
            document.board().topology()
        ),
        (5, 20, Topology::Dead(size(50, 60)))
    );
    assert!(
        document.board().count().unwrap().population > 0
            && settings::KeptView::from_json(&save.label.view)
                .camera
                .is_some()
    );

    let folder = tempfile::tempdir().unwrap();
    std::fs::copy(
        data.join("v1-settings.json"),
        folder.path().join("settings.json"),
    )
    .unwrap();
    let read: settings::Settings = Store::new(Some(folder.path().to_owned()))
        .read_settings()
        .unwrap();
    assert_eq!(
        (read.theme, read.zoom_sensitivity, read.limits_flashing),
        (settings::Theme::Light, 2.0, true)
    );
}

#[test]
fn cancelling_a_long_way_back_returns_to_where_the_board_was() {
    const FAR: u64 = 1 << 40;
    // The glider keeps the board awake, so a replay from the start would take hours.
    let origin = named("glider")
        .with_topology(Topology::Wrap(size(16, 16)))
        .unwrap();
    let mut now = origin.clone();
    *generation_of(&mut now) = FAR;
    let mut document = Document::new(Pattern::default(), &on(EngineKind::Tiles), &go()).unwrap();
    document
        .resume(&Recipe::new(origin), FAR, Some(now.clone()), &go())
        .unwrap();
    let progress = go();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            wait_until("the replay is under way", || progress.fraction() > 0.0);
            progress.cancel();
        });
        assert_eq!(
            document.go_to(FAR - 1, &progress).unwrap_err().kind(),
            ErrorKind::Cancelled
        );
    });
    assert_eq!(document.generation(), FAR);
    assert_same(&live_on(document.board()), &live_in(&now), "the board");
}
