//! What a user does in the window, and what comes of it.

use crate::support::action::Action;
use crate::support::question::{FilePurpose, Question};
use crate::support::*;
use crate::workbench::Bench;
use egui::{
    Event, Key, Modifiers, MouseWheelSource, MouseWheelUnit, PointerButton, TouchDeviceId, TouchId,
    TouchPhase, pos2, vec2,
};
use egui_kittest::kittest::Queryable;

fn glider() -> LiveCells {
    live_in(&named("glider"))
}

fn open_glider() -> Command {
    let source = Source::BuiltIn {
        id: "glider",
        topology: Topology::Plane,
    };
    Command::Open {
        source,
        plays: false,
    }
}

#[test]
fn strokes_draw_erase_and_undo_as_wholes() {
    let mut bench = Bench::with(Pattern::default());
    bench.drag((-2, 0), (2, 0));
    bench.drag((0, 0), (1, 0));
    assert_same(
        &bench.cells(),
        &set(&[(-2, 0), (-1, 0), (2, 0)]),
        "drawn, then erased",
    );
    bench.command(Key::Z);
    assert_eq!(bench.cells().len(), 5);
    bench.command(Key::Z);
    assert!(bench.cells().is_empty());
    bench.command(Key::Y);
    assert_eq!(bench.cells().len(), 5);
}

#[test]
fn step_back_and_reset_return_to_the_drawing() {
    let mut bench = Bench::with(named("block"));
    bench.keys(&[Key::C]);
    bench.drag((-1, 0), (1, 0));
    bench.keys(&[Key::N, Key::N, Key::N, Key::B, Key::B]);
    assert_eq!(bench.cells(), set(&[(0, -1), (0, 0), (0, 1)]));
    assert!(bench.shows("Generation 1"));
    bench.click("Reset");
    assert_eq!(bench.cells(), set(&[(-1, 0), (0, 0), (1, 0)]));
    assert!(bench.shows("Generation 0"));
    bench.0.get_by_label("Timeline").increment_accesskit();
    bench.until("the timeline moves", |app| app.board.status.generation == 1);
}

#[test]
fn space_and_the_arrows_follow_the_focus() {
    let mut bench = Bench::with(named("block"));
    let centre = bench.app().board.viewport.camera.centre();
    bench.keys(&[Key::ArrowRight, Key::Space]);
    assert!(bench.app().board.viewport.camera.centre().x > centre.x);
    assert!(bench.app().board.status.playing);
    bench.tab_to("Reset");
    bench.keys(&[Key::Space]);
    let generation = bench.app().board.status.generation;
    bench.keys(&[Key::ArrowRight]);
    assert!(!bench.app().board.status.playing);
    assert_eq!(bench.app().board.status.generation, generation + 1);

    bench.keys(&[Key::C]);
    bench.tab_to("The board");
    let cursor = bench.app().board.viewport.input.cursor.unwrap();
    bench.keys(&[Key::Space, Key::ArrowDown]);
    (0..4).for_each(|_| {
        bench
            .0
            .key_press_modifiers(Modifiers::SHIFT, Key::ArrowRight)
    });
    bench.keys(&[Key::Space]);
    assert_same(
        &bench.cells(),
        &moved(&set(&[(0, 0), (40, 1)]), cursor.x, cursor.y),
        "the cursor's cells",
    );
    assert!(!bench.app().board.status.playing);
    assert!(bench.place_of(cursor.x + 40, cursor.y).x < 800.0);
}

#[test]
fn no_key_fires_while_typing() {
    let mut bench = Bench::with(named("glider"));
    bench.click("Library");
    bench.fill("Search", "gun");
    bench.keys(&[Key::C, Key::N, Key::Space]);
    assert_eq!(bench.cells(), glider());
    assert!(!bench.app().board.status.playing);
    assert!(bench.shows("Simkin glider gun"));
    assert!(!bench.shows("Beehive"));
}

#[test]
fn l_puts_the_cursor_in_search_whether_or_not_the_library_is_open_and_however_slow_the_frames() {
    let mut bench = Bench::with(named("glider"));
    for frames in [
        &["l", "a", "c", "o", "r", "n"][..],
        &["lacorn"],
        &["lac", "orn"],
    ] {
        for letters in frames {
            bench.type_at_once(letters);
        }
        bench.settle();
        assert_eq!(bench.text_in("Search"), "acorn", "{frames:?}");
        assert_eq!(bench.cells(), glider());
        bench.keys(&[Key::Escape]);
        assert!(bench.app().board.viewport.input.has_focus);
    }
    bench.keys(&[Key::L, Key::Enter]);
    assert_eq!(bench.cells().len(), 7);
    bench.click("Library");
    assert_eq!(bench.app().settings.page, None);
}

#[test]
fn page_down_and_ctrl_keys_work_from_search_but_undo_is_the_fields_own() {
    let mut bench = Bench::with(named("glider"));
    bench.type_at_once("lacorn");
    bench.settle();
    bench.keys(&[Key::PageDown]);
    bench.command(Key::Z);
    assert_eq!(bench.cells().len(), 7);
    bench.command(Key::R);
    assert!(bench.app().panels.rule_editor.is_open);
}

#[test]
fn what_is_typed_straight_after_a_menu_item_reaches_the_field_that_it_opens() {
    for (action, field) in [
        (Action::Show(settings::SidePage::Saves), "Name"),
        (Action::Show(settings::SidePage::Library), "Search"),
        (Action::EditNotes, "Name"),
        (Action::Ask(Question::Path(FilePurpose::Open)), "Path"),
    ] {
        let mut bench = Bench::with(named("glider"));
        bench.app().act(action);
        bench.type_at_once("cnc");
        bench.settle();
        assert_eq!(bench.text_in(field), "cnc");
        assert_eq!(bench.cells(), glider());
    }
}

#[test]
fn an_arrow_moves_the_cursor_and_the_pattern_in_hand_by_one_cell_among_small_cells() {
    let mut bench = Bench::with(Pattern::default());
    let camera = &mut bench.app().board.viewport.camera;
    camera.zoom_about(glam::DVec2::ZERO, 1.3_f64.log2());
    let Cell { x, y } = camera.centre();
    bench.keys(&[Key::J, Key::Space, Key::ArrowRight, Key::Space]);
    bench.send([Event::Paste("x = 1, y = 1\no!".into())]);
    bench.keys(&[Key::ArrowDown, Key::Space]);
    let expected = moved(&set(&[(0, 0), (1, 0), (1, 1)]), x, y);
    assert_same(&bench.cells(), &expected, "the drawing");
}

#[test]
fn full_speed_says_so_in_place_of_the_rate_that_was_set() {
    let mut bench = Bench::with(named("glider"));
    bench.keys(&[Key::M]);
    assert!(bench.shows("full speed") && !bench.shows("30 a second"));
    bench.keys(&[Key::M]);
    assert!(bench.shows("30 a second"));
}

#[test]
fn a_demos_speed_and_tool_go_with_its_board_but_a_speed_that_the_user_sets_stays() {
    let mut bench = Bench::with(named("glider"));
    bench.keys(&[Key::CloseBracket]);
    let try_out = |bench: &mut Bench, label| {
        bench.keys(&[Key::F1]);
        bench.click(label);
    };
    try_out(&mut bench, "Free a gun's gliders");
    try_out(&mut bench, "Follow a glider");
    assert!(bench.shows("8 a second"));
    bench.command(Key::Z);
    assert!(bench.shows("60 a second"));
    assert!(!bench.app().board.viewport.follows());
    assert_eq!(bench.app().settings.tool, board_input::gesture::Tool::Draw);

    try_out(&mut bench, "Follow a glider");
    bench.keys(&[Key::CloseBracket, Key::C]);
    assert!(bench.shows("15 a second"));
}

#[test]
fn the_ring_round_a_cell_that_was_flown_to_fades_on_a_paused_board() {
    let mut bench = Bench::with(named("block"));
    bench.app().act(Action::FlyTo(Cell::new(300, 0)));
    bench.until("the ring shows", |app| app.board.viewport.shows_ring());
    bench.until("it has gone", |app| !app.board.viewport.shows_ring());
    assert_eq!(
        bench.app().board.viewport.camera.centre(),
        Cell::new(300, 0)
    );
}

#[test]
fn a_viewer_script_is_not_shown_as_the_patterns_notes() {
    let text = "#C [[ THEME 6\n#C ZOOM 8 ]]\n#C A row of three.\nx = 3, y = 1\n3o!";
    let mut bench = Bench::with(text.parse().unwrap());
    bench.click("Board");
    assert!(bench.shows("A row of three."));
    assert!(!bench.shows("THEME") && !bench.shows("ZOOM"));
}

#[test]
fn the_envelope_says_how_many_cells_will_be_lost() {
    let cells = &live_in(&named("block")) | &set(&[(5, 5), (6, 5)]);
    let mut bench = Bench::with(pattern_of(&cells, Rule::LIFE, Topology::Plane));
    bench.keys(&[Key::W]);
    bench.until("it is worked out", |app| {
        !app.board.status.lost_cells.is_empty()
    });
    assert!(bench.shows("2 cells will be lost"));
}

#[test]
fn the_wheel_and_both_pinches_zoom_about_their_point_and_leave_no_cell() {
    let mut bench = Bench::with(Pattern::default());
    let at = bench.place_of(5, 3);
    let wheel = |unit, y, modifiers| Event::MouseWheel {
        unit,
        delta: vec2(0.0, y),
        phase: TouchPhase::Move,
        source: MouseWheelSource::Unknown,
        modifiers,
    };
    let touch = |id, phase, dx| Event::Touch {
        device_id: TouchDeviceId(0),
        id: TouchId(id),
        phase,
        pos: at + vec2(dx, 0.0),
        force: None,
    };
    let fingers = [
        (1, TouchPhase::Start, -50.0),
        (2, TouchPhase::Start, 50.0),
        (1, TouchPhase::Move, -25.0),
        (2, TouchPhase::Move, 25.0),
        (1, TouchPhase::End, -25.0),
        (2, TouchPhase::End, 25.0),
    ];
    for (events, by) in [
        (vec![wheel(MouseWheelUnit::Line, 2.0, Modifiers::NONE)], 1.0),
        (vec![Event::Zoom(f32::NAN), Event::Zoom(0.5)], -1.0),
        (
            vec![wheel(MouseWheelUnit::Point, 100.0, Modifiers::CTRL)],
            1.0,
        ),
        (
            fingers.map(|(id, phase, dx)| touch(id, phase, dx)).into(),
            -1.0,
        ),
    ] {
        let wanted = bench.app().board.viewport.camera.zoom() + by;
        bench.send([Event::PointerMoved(at)].into_iter().chain(events));
        bench.until("the zoom ends", |app| {
            (app.board.viewport.camera.zoom() - wanted).abs() < 1e-6
        });
        assert!(bench.place_of(5, 3).distance(at) < 0.1);
    }
    assert!(bench.cells().is_empty());
}

#[test]
fn a_library_pattern_is_turned_dropped_and_put_away() {
    let mut bench = Bench::with(Pattern::default());
    bench.click("Library");
    bench.fill("Search", "blinker");
    bench.click("Blinker");
    bench.keys(&[Key::R]);
    bench.drag((2, 3), (2, 3));
    assert_same(&bench.cells(), &set(&[(2, 2), (2, 3), (2, 4)]), "dropped");
    bench.keys(&[Key::Escape]);
    assert!(bench.app().hand.pattern.is_none());
    bench.fill("Search", "glider");
    bench.click("Open Glider");
    assert_same(&bench.cells(), &glider(), "opened");
}

#[test]
fn a_selection_is_identified_cut_pasted_and_filled() {
    let mut bench = Bench::with(named("glider"));
    bench.keys(&[Key::S]);
    bench.drag((0, 0), (2, 2));
    bench.keys(&[Key::I]);
    assert!(bench.shows("xq4_153"));
    bench.0.event(Event::Cut);
    let mut copied = None;
    wait_until("it is copied", || {
        bench.0.step();
        copied = bench
            .0
            .output()
            .platform_output
            .commands
            .iter()
            .find_map(|command| {
                if let egui::OutputCommand::CopyText(text) = command {
                    Some(text.clone())
                } else {
                    None
                }
            });
        copied.is_some()
    });
    assert!(bench.cells().is_empty());
    bench.send([Event::Paste(copied.unwrap())]);
    bench.drag((-3, 3), (-3, 3));
    assert_same(&bench.cells(), &moved(&glider(), -4, 2), "pasted");
    bench.keys(&[Key::Escape]);
    bench.app().settings.density = Density::new(1.0).unwrap();
    bench.click("Selection");
    bench
        .0
        .get_by_label_contains("Fill at random")
        .click_accesskit();
    bench.settle();
    assert_eq!(bench.cells().len(), 5 + 9);
}

#[test]
fn the_paste_box_shows_an_error_in_place_and_applies_a_good_rule() {
    let mut bench = Bench::with(named("glider"));
    bench.command(Key::I);
    bench.fill("Pattern text", "x = 2, y = 1, rule = B0/S8\n2o!");
    bench.click("Open as a new board");
    assert!(bench.shows("B0 rules"));
    assert_eq!(bench.cells(), glider());
    bench.fill(
        "Pattern text",
        "[code]x = 2, y = 1, rule = B2/S\n2o![/code]",
    );
    bench.click("Open as a new board");
    assert!(!bench.app().dialogs.is_open());
    assert_eq!(bench.cells().len(), 2);
    assert!(bench.shows("B2/S"));
}

#[test]
fn a_smaller_board_asks_before_it_cuts_and_undo_brings_all_back() {
    let mut bench = Bench::with(named("gosper-glider-gun"));
    bench.click("Board");
    bench.fill("Typed rule", "B0/S");
    assert!(bench.shows("B0 rules are not supported"));
    bench.click("HighLife  B36/S23");
    bench.fill("Size", "40x40");
    bench.click("Resize");
    assert_eq!(bench.cells().len(), 36);
    bench.click("Cut them off");
    assert!(bench.cells().len() < 36);
    assert_eq!(
        bench.app().board.status.topology,
        Topology::Wrap(size(40, 40))
    );
    bench.command(Key::Z);
    bench.command(Key::Z);
    assert_eq!(bench.cells().len(), 36);
    assert_eq!(bench.app().board.status.rule, Rule::LIFE);
}

#[test]
fn play_pauses_and_says_why_when_nothing_is_alive() {
    let mut bench = Bench::with(pattern_of(&set(&[(0, 0)]), Rule::LIFE, Topology::Plane));
    bench.keys(&[Key::P]);
    bench.until("it pauses", |app| {
        !app.board.status.playing
            && app
                .notices
                .texts()
                .iter()
                .any(|notice| notice.contains("no cell is alive"))
    });
}

#[test]
fn named_saves_ask_before_replacing_and_can_be_renamed_and_deleted() {
    let folder = tempfile::tempdir().unwrap();
    let mut bench = Bench::in_folder(named("glider"), Some(folder.path()));
    bench.click("Saves");
    bench.fill("Name", "my/ship");
    bench.click("Keep");
    bench.app().act(Action::Clear);
    bench.click("Keep");
    assert!(bench.shows("already"));
    bench.click("Cancel");
    bench.click("Rename my/ship");
    bench.fill("New name", "other");
    bench.click("Rename it");
    bench.click("other");
    assert_same(&bench.cells(), &glider(), "loaded");
    bench.click("Delete other");
    bench.click("Delete it");
    bench.wait_to_show("None yet");
}

#[test]
fn the_focus_stays_with_a_save_when_another_is_listed_above_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut bench = Bench::in_folder(named("glider"), Some(folder.path()));
    bench.click("Saves");
    let keep = |bench: &mut Bench, name: &str| {
        bench.order(Command::Saves(SavesCommand::Name {
            name: name.to_owned(),
            renamed: None,
            may_replace: false,
        }));
        bench.settle();
    };
    keep(&mut bench, "first");
    bench.0.get_by_label("Delete first").focus();
    keep(&mut bench, "second");
    let [first, second] = ["Delete first", "Delete second"].map(|row| bench.0.get_by_label(row));
    assert!(second.rect().top() < first.rect().top());
    assert!(first.is_focused());
}

#[test]
fn storage_that_cannot_be_written_gives_one_notice_and_nothing_else() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut bench = Bench::in_folder(Pattern::default(), Some(&file.path().join("under a file")));
    bench.drag((0, 0), (1, 0));
    bench.until("it says so", |app| {
        app.notices
            .texts()
            .iter()
            .any(|notice| notice.contains("Nothing is being kept"))
    });
    bench.drag((0, 1), (1, 1));
    assert_eq!(bench.cells().len(), 4);
    assert_eq!(bench.app().notices.texts().len(), 1);
}

#[test]
fn the_compare_view_agrees_whichever_side_is_drawn_on_until_it_is_made_to_differ() {
    let mut bench = Bench::with(soup(Topology::Wrap(size(40, 40)), 1));
    bench.click("Compare");
    bench.keys(&[Key::N, Key::N]);
    for place in [pos2(200.0, 330.0), pos2(600.0, 300.0)] {
        let before = bench.cells();
        bench.drag_between(PointerButton::Primary, place, place);
        assert_eq!((&bench.cells() ^ &before).len(), 1);
        assert!(bench.shows("Equal in every cell at generation 2"));
    }
    bench.click("Make them differ");
    assert!(bench.shows("You made them differ at 2"));
    assert!(bench.shows("1 cell differs at generation 2"));
    bench.click("Show the first");
    bench.click("Make them equal");
    assert!(bench.shows("a copy of generation 2"));
}

#[test]
fn a_census_row_flies_to_its_object() {
    let cells = &moved(&live_in(&named("pond")), 5000, -3000) | &live_in(&named("block"));
    let mut bench = Bench::with(pattern_of(&cells, Rule::LIFE, Topology::Plane));
    bench.click("Study");
    bench.click("Census");
    bench.click("pond");
    bench.until("it arrives", |app| {
        app.board.viewport.camera.centre() == Cell::new(5002, -2998)
            && app.board.viewport.camera.zoom() > 3.9
    });
}

#[test]
fn the_inspector_works_on_the_main_board_under_its_rule() {
    let mut bench = Bench::with(named("block").with_rule("seeds".parse().unwrap()));
    bench.keys(&[Key::K]);
    let at = bench.place_of(2, 0);
    bench.send([Event::PointerMoved(at)]);
    assert!(bench.shows("Dead with 2 live neighbours. Birth"));
}

#[test]
fn help_has_every_page_and_each_suggestion_starts_a_board() {
    let mut bench = Bench::with(Pattern::default());
    bench.keys(&[Key::F1]);
    for (page, words) in [
        ("Questions", "Can Life compute?"),
        ("Controls", "Two fingers"),
        ("Things to try", "Follow a glider"),
    ] {
        bench.click(page);
        assert!(bench.shows(words));
    }
    for label in [
        "Follow a glider",
        "Crash two gliders",
        "Start a methuselah",
        "Free a gun's gliders",
        "Swap the rule",
        "Burn a soup to ash",
    ] {
        bench.keys(&[Key::C]);
        bench.app().panels.help.is_open = true;
        bench.settle();
        bench.click(label);
        bench.until(label, |app| {
            app.board.status.playing && app.board.status.population > Some(0)
        });
    }
}

#[test]
fn an_open_menu_keeps_the_keys_from_the_board() {
    let mut bench = Bench::with(named("glider"));
    bench.click("Edit");
    bench.keys(&[Key::N, Key::Escape]);
    assert_eq!(bench.cells(), glider());
    assert!(!bench.shows("Select all"));
}

#[test]
fn a_drawing_stays_among_the_recent_boards_when_another_replaces_it() {
    let folder = tempfile::tempdir().unwrap();
    let recent = || {
        Store::new(Some(folder.path().to_owned()))
            .list()
            .recent
            .len()
    };
    let mut bench = Bench::in_folder(Pattern::default(), Some(folder.path()));
    bench.drag((0, 0), (3, 0));
    bench.until("it is kept", |_| recent() == 1);
    bench.order(open_glider());
    bench.until("both are kept", |_| recent() == 2);
}

#[test]
fn boards_beyond_the_recent_twenty_are_listed_on_request() {
    let (store, folder) = driver::scratch_store();
    let mut earlier = driver::Driver::with(named("pond"), &on(EngineKind::Tiles), &store);
    for x in 0..21 {
        earlier.flip(x, 9);
        earlier.run(open_glider());
    }
    earlier.quit();
    let mut bench = Bench::in_folder(named("block"), Some(folder.path()));
    bench.click("Saves");
    assert!(!bench.shows("Pond"));
    bench.click("Show 1 older");
    bench.click("Pond");
    assert_eq!(bench.cells().len(), 8 + 1);
}

#[test]
fn the_last_strokes_are_kept_when_a_board_is_replaced_at_once() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::new(Some(folder.path().to_owned()));
    let mut bench = Bench::in_folder(Pattern::default(), Some(folder.path()));
    bench.order(Command::Edit(Edit::BeginStroke(
        Cell::new(4, 5),
        Brush::PLAIN,
    )));
    bench.order(open_glider());
    bench.until("both are kept", |_| store.list().recent.len() == 2);
    let drawing = store
        .list()
        .recent
        .iter()
        .find(|kept| kept.label.as_ref().unwrap().name == "Drawing")
        .cloned();
    let save = store
        .load(
            &drawing.unwrap().path,
            &formats::ReadOptions::within(&Budget::new(1 << 30)),
        )
        .unwrap();
    assert_same(&live_in(&save.now.unwrap()), &set(&[(4, 5)]), "the drawing");
}

#[test]
fn a_comparison_follows_the_edits_that_lie_ahead() {
    let mut bench = Bench::with(
        named("block")
            .with_topology(Topology::Wrap(size(16, 16)))
            .unwrap(),
    );
    bench.keys(&[Key::N, Key::N]);
    bench.drag((3, 3), (5, 3));
    bench.keys(&[Key::B, Key::B]);
    bench.click("Compare");
    bench.keys(&[Key::N, Key::N, Key::N]);
    assert_eq!(bench.cells().len(), 4 + 3);
    assert!(bench.shows("Equal in every cell at generation 3"));
}

#[test]
fn one_key_brings_the_cell_cursor_and_takes_it_away() {
    let mut bench = Bench::with(Pattern::default());
    bench.tab_to("Reset");
    let centre = bench.app().board.viewport.camera.centre();
    bench.keys(&[Key::J, Key::ArrowUp, Key::Space, Key::J]);
    assert_same(
        &bench.cells(),
        &set(&[(centre.x, centre.y - 1)]),
        "the cursor's cell",
    );
    assert!(bench.app().board.viewport.input.cursor.is_none());
}

#[test]
fn fitting_wins_over_a_scroll_that_came_in_the_same_frame() {
    let mut bench = Bench::with(named("glider"));
    let zoom = bench.app().board.viewport.camera.zoom();
    let at = bench.place_of(0, 0);
    let unit = MouseWheelUnit::Line;
    let phase = TouchPhase::Move;
    let source = MouseWheelSource::Unknown;
    bench.send([Event::PointerMoved(at)]);
    bench.app().act(Action::WholeBoard);
    bench.send([Event::MouseWheel {
        unit,
        delta: vec2(0.0, -2.0),
        phase,
        source,
        modifiers: Modifiers::NONE,
    }]);
    assert_eq!(bench.app().board.viewport.camera.zoom(), zoom);
}

#[test]
fn a_bare_name_is_saved_as_rle_and_never_over_a_file_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let mut bench = Bench::with(named("glider"));
    let save_as = |bench: &mut Bench, name: &str| {
        let path = folder.path().join(name);
        bench
            .app()
            .act(Action::Ask(Question::Path(FilePurpose::SaveBoard)));
        bench.settle();
        bench.fill("Path", path.to_str().unwrap());
        bench.click("Save");
    };
    save_as(&mut bench, "ship");
    bench.keys(&[Key::N]);
    save_as(&mut bench, "ship");
    assert!(bench.shows("ship.rle is there already"));
    bench.click("Cancel");
    assert_same(
        &live_in(&Pattern::open(folder.path().join("ship.rle")).unwrap()),
        &glider(),
        "the first save",
    );
    save_as(&mut bench, "ship.cells");
    assert!(bench.shows("only as comments"));
}

#[test]
fn a_comparison_lasts_through_a_jump_and_undo_takes_back_the_partners_cells() {
    let mut bench = Bench::with(
        Pattern::default()
            .with_topology(Topology::Wrap(size(40, 40)))
            .unwrap(),
    );
    bench.drag((0, 0), (2, 0));
    bench.click("Compare");
    let block = [(9, 9), (9, 10), (10, 9), (10, 10)].map(|(x, y)| Cell::new(x, y));
    for cell in block {
        bench.order(Command::FlipOnPartner(cell));
    }
    bench.order(Command::Travel(Travel::To(100)));
    bench.settle();
    assert!(bench.shows("4 cells differ at generation 100"));
    bench.command(Key::Z);
    assert!(bench.shows("a copy of generation 100"));
    assert_eq!(bench.cells().len(), 3);
}

#[test]
fn reset_leaves_the_edits_that_it_drops_among_the_recent_boards() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::new(Some(folder.path().to_owned()));
    let mut bench = Bench::in_folder(named("block"), Some(folder.path()));
    bench.keys(&[Key::N]);
    bench.drag((4, 4), (6, 4));
    bench.keys(&[Key::Home]);
    bench.until("both are kept", |_| store.list().recent.len() == 2);
    assert!(
        store
            .list()
            .recent
            .iter()
            .any(|kept| kept.label.as_ref().unwrap().generation == 1)
    );
}

#[test]
fn a_paste_and_the_rule_that_it_brings_are_one_undo() {
    let mut bench = Bench::with(Pattern::default());
    bench.send([Event::Paste("x = 3, y = 1, rule = B36/S23\n3o!".into())]);
    bench.drag((0, 0), (0, 0));
    assert_eq!(bench.cells().len(), 3);
    assert!(bench.app().board.status.rule != Rule::LIFE);
    bench.command(Key::Z);
    assert!(bench.cells().is_empty());
    assert_eq!(bench.app().board.status.rule, Rule::LIFE);
}

#[test]
fn the_rule_editor_makes_tlife_of_life_in_two_clicks() {
    let mut bench = Bench::with(named("blinker"));
    bench.command(Key::R);
    bench.click("Survival on 2i");
    bench.click("Survival on 4q");
    assert_eq!(bench.app().board.status.rule.to_string(), "B3/S2-i34q");
    bench.click("Survival on any 2");
    assert_eq!(bench.app().board.status.rule.to_string(), "B3/S234q");
    bench.command(Key::Z);
    assert_eq!(bench.app().board.status.rule.to_string(), "B3/S2-i34q");
}

#[test]
fn the_board_tab_gives_every_kind_of_edges() {
    let mut bench = Bench::with(named("glider").with_topology(board("T40,30")).unwrap());
    bench.click("Board");
    for (label, suffix) in [
        ("Shifted", "T40+1,30"),
        ("left and right", "T40,30+1"),
        ("Klein bottle", "K40,30*"),
        ("top and bottom", "K40*,30"),
        ("Shifted by a cell", "K40*+1,30"),
        ("Cross-surface", "C40,30"),
        ("Sphere", "S40"),
        ("Tube", "T0,40"),
        ("left and right", "T40,0"),
        ("Strip", "P40,0"),
    ] {
        bench.click(label);
        assert_eq!(bench.app().board.status.topology, board(suffix), "{label}");
    }
    assert_eq!(bench.cells().len(), 5);
}

#[test]
fn what_is_typed_in_the_same_frame_as_a_dialogs_key_reaches_its_field() {
    let mut bench = Bench::with(named("glider"));
    for (key, text) in [
        (Key::G, "g"),
        (Key::Num1, "1"),
        (Key::Num2, "2"),
        (Key::Num0, "0"),
        (Key::Enter, ""),
    ] {
        let press = Event::Key {
            key,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers: Modifiers::NONE,
        };
        bench
            .0
            .input_mut()
            .events
            .extend([press, Event::Text(text.into())]);
    }
    bench.until("it gets there", |app| app.board.status.generation == 120);
}

#[test]
fn the_last_rule_clicked_during_slow_work_wins() {
    // The glider takes over 10^10 generations to come round again, so there is no cycle to skip.
    let mut bench = Bench::with(
        named("glider")
            .with_topology(Topology::Wrap(size(65521, 65519)))
            .unwrap(),
    );
    bench.click("Board");
    bench.order(Command::Travel(Travel::To(1 << 50)));
    bench.until("it is busy", |app| app.board.status.is_jumping);
    for rule in ["HighLife  B36/S23", "Life  B3/S23"] {
        bench.0.get_by_label(rule).click_accesskit();
        bench.0.run_steps(2);
    }
    bench.keys(&[Key::Escape]);
    assert_eq!(bench.app().board.status.rule, Rule::LIFE);
    assert!(bench.app().board.status.can_undo);
}

#[test]
fn findings_go_with_their_board_and_come_back_with_it() {
    let mut bench = Bench::with(named("block"));
    bench.order(open_glider());
    bench.keys(&[Key::I]);
    bench.click("Census");
    let shown = |bench: &Bench| [bench.shows("xq4_153"), bench.shows("1 objects")];
    assert_eq!(shown(&bench), [true, true]);
    bench.command(Key::Z);
    assert_eq!(shown(&bench), [false, false]);
    bench.command(Key::Y);
    assert_eq!(shown(&bench), [true, true]);
}

#[test]
fn undo_in_a_dialog_does_not_bring_back_the_text_of_an_earlier_one() {
    let mut bench = Bench::with(named("block"));
    bench.keys(&[Key::G]);
    bench.fill("Generation", "77");
    // The toolkit keeps a state for Undo once it has stood for a second.
    bench.0.run_steps(100);
    bench.keys(&[Key::Escape, Key::G]);
    bench.command(Key::Z);
    assert_eq!(
        bench.0.get_by_label("Generation").value().as_deref(),
        Some("")
    );
}

#[test]
fn a_hidden_envelope_says_why_whatever_else_the_card_has_to_say() {
    let mut bench = Bench::with(named("block"));
    bench.keys(&[Key::A, Key::W]);
    bench.send([Event::Paste("bo$2bo$3o!".into())]);
    assert!(bench.shows("Click to drop it"));
    assert!(bench.shows("Activity colours hide the envelope"));
    bench.keys(&[Key::Escape, Key::A]);
    assert!(!bench.shows("the envelope."));
    bench.click("Compare");
    assert!(bench.shows("Leave Compare to see the envelope"));
}

#[test]
fn a_click_outside_a_dialog_closes_it_only_if_nothing_has_been_typed() {
    for (key, field) in [(Key::D, "Comments"), (Key::I, "Pattern text")] {
        let mut bench = Bench::with(named("glider"));
        let outside = pos2(20.0, 580.0);
        bench.command(key);
        bench.drag_between(PointerButton::Primary, outside, outside);
        assert!(!bench.app().dialogs.is_open());

        bench.command(key);
        bench.fill(field, "3o!");
        bench.drag_between(PointerButton::Primary, outside, outside);
        assert_eq!(bench.text_in(field), "3o!");
        bench.keys(&[Key::Escape]);
        assert!(!bench.app().dialogs.is_open());
    }
}

#[test]
fn an_enter_that_comes_to_nothing_leaves_the_cursor_in_its_field() {
    for (page, field, text) in [
        (settings::SidePage::Library, "Search", "acron"),
        (settings::SidePage::Board, "Typed rule", "B9"),
        (settings::SidePage::Saves, "Name", " "),
        // There is no folder to save in.
        (settings::SidePage::Saves, "Name", "mine"),
    ] {
        let mut bench = Bench::with(named("glider"));
        bench.app().act(Action::Show(page));
        bench.settle();
        bench.fill(field, text);
        bench.keys(&[Key::Enter]);
        bench.type_at_once("acorn");
        bench.settle();
        assert_eq!(bench.text_in(field), "acorn", "after {text:?}");
        assert_eq!(bench.cells(), glider());
    }
}

#[test]
fn a_narrow_window_has_the_layout_of_a_phone_until_it_is_widened() {
    let mut bench = Bench::with(named("glider"));
    bench.0.set_size(egui::vec2(390.0, 600.0));
    bench.settle();
    assert!(!bench.shows("Selection"));
    for label in ["Menu", "Run"] {
        bench.click(label);
    }
    assert!(bench.shows("Go to generation"));
    bench.click("Close");
    bench.click("Step");
    assert_eq!(bench.status().generation, 1);

    bench.0.set_size(egui::vec2(800.0, 600.0));
    bench.settle();
    assert!(bench.shows("Selection") && !bench.shows("Pages"));
}

#[test]
fn no_two_buttons_overlap_at_any_width() {
    let mut bench = Bench::with(named("glider"));
    for width in (360..=1100).step_by(20) {
        bench.0.set_size(vec2(width as f32, 600.0));
        bench.settle();
        let buttons = bench.0.get_all_by_role(egui::Role::Button);
        // At 360 points, the eight tools share the edges of their padding.
        let places = Vec::from_iter(buttons.map(|button| button.rect().shrink(2.0)));
        for (index, place) in places.iter().enumerate() {
            let covered = places[..index]
                .iter()
                .find(|other| other.intersects(*place));
            assert_eq!(covered, None, "{place:?}, at a width of {width}");
            assert!(place.right() <= width as f32, "{place:?} is beyond {width}");
        }
    }
}

#[test]
fn on_a_phone_a_pattern_in_hand_gets_the_whole_board() {
    let mut bench = Bench::with(Pattern::default());
    bench.0.set_size(vec2(390.0, 844.0));
    bench.settle();
    bench.click("Pages");
    bench.fill("Search", "blinker");
    bench.click("Blinker");
    assert!(bench.app().hand.has_pattern());
    assert_eq!(bench.app().settings.page, None);
}

#[test]
fn a_small_phone_on_its_side_has_its_page_beside_the_board() {
    let mut bench = Bench::with(named("glider"));
    bench.0.set_size(vec2(640.0, 360.0));
    bench.settle();
    bench.click("Pages");
    let field = bench.0.get_by_label("Search").rect();
    assert!(field.left() > 280.0 && field.bottom() < 180.0, "{field:?}");
}

#[test]
fn the_legend_stays_off_a_board_that_is_too_low_for_it() {
    let mut bench = Bench::with(Pattern::soup(size(2048, 2048), Density::HALF, 1));
    bench.0.set_size(vec2(600.0, 420.0));
    (0..8).for_each(|_| bench.act(Action::ZoomIn));
    bench.settle();
    assert!(bench.shows("newborn"));
    bench.click("Pages");
    assert!(!bench.shows("newborn"));
}

#[test]
fn on_a_phone_the_sheets_wrap_what_does_not_fit() {
    for (action, words) in [
        (Action::Help, "Five cells that walk"),
        (Action::ChangeKeys, "Take Ctrl+N"),
    ] {
        let mut bench = Bench::with(named("glider"));
        bench.0.set_size(vec2(390.0, 844.0));
        bench.act(action);
        bench.settle();
        let place = bench.0.get_by_label_contains(words).rect();
        assert!(place.right() <= 390.0, "{words}: {place:?}");
    }
}
