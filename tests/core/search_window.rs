//! The search of soups in the window, and what is kept of it.

use crate::support::action::Action;
use crate::support::searches::*;
use crate::support::*;
use crate::workbench::Bench;
use egui_kittest::kittest::Queryable;
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::{TempDir, tempdir};

/// It has 300 soups of HighLife.
const VERSION_1: &str = include_str!("../data/v1-search.json");

#[test]
fn a_click_on_a_find_opens_its_soup_in_a_tab_and_selects_where_the_object_will_be() {
    let mut bench = Bench::with(named("glider"));
    bench.act(Action::SearchSoups);
    bench.wait_to_show("block");
    bench.click("Stop");
    for (name, population) in [("block", 4), ("beehive", 6)] {
        bench.0.get_by_label(name).click_accesskit();
        bench.wait_to_show(&format!("The {name} will be in the selected box"));
        assert_eq!(bench.tabs().len(), 2);
        assert_eq!(bench.status().generation, 0);

        let area = bench.app().board.viewport.selection.unwrap();
        let mut board = start(&bench.pattern(), &on(EngineKind::Hashlife));
        board.advance(100_000, &go()).unwrap();
        assert_eq!(
            board.cells_in(area).unwrap().population(),
            population,
            "{name}"
        );
    }
}

/// Of the search that is shown.
fn soups_in(bench: &mut Bench) -> u64 {
    let totals = bench.0.get_by_label_contains(" kinds.").value().unwrap();
    let (count, _) = totals.split_once(' ').unwrap();
    count.replace(',', "").parse().unwrap()
}

fn wait_for_more_than(soups: u64, bench: &mut Bench) {
    wait_until("it has run more soups", || {
        bench.0.step();
        soups_in(bench) > soups
    });
}

#[test]
fn a_new_search_keeps_the_finds_of_the_last_and_that_can_go_on() {
    let mut bench = Bench::with(named("glider"));
    bench.act(Action::SearchSoups);
    bench.wait_to_show("beehive");
    bench.click("New search");
    bench.wait_to_show("beehive");

    bench.click("Searches");
    let rows = bench.0.get_all_by_label_contains("Life, C1, k_");
    rows.last().unwrap().click_accesskit();
    bench.settle();
    assert!(bench.shows("beehive"));
    assert!(!bench.shows(", running"), "the list has closed");
    let soups = soups_in(&mut bench);
    bench.click("Go on");
    // One late summary may still come from before it was stopped.
    wait_for_more_than(soups, &mut bench);
    wait_for_more_than(soups_in(&mut bench), &mut bench);
    bench.click("Searches");
    assert_eq!(bench.0.get_all_by_label_contains(", running").count(), 1);
}

#[test]
fn a_board_of_another_rule_gets_its_own_search_whose_growing_soups_open() {
    let mut bench = Bench::with(named("glider"));
    bench.act(Action::SearchSoups);
    let rule: Rule = "B1/S1".parse().unwrap();
    bench.order(Command::Edit(Edit::SetRule(rule)));
    bench.wait_to_show("This board has another rule");
    bench.act(Action::SearchSoups);
    assert!(!bench.shows("This board has another rule"));

    bench.wait_to_show("0 kinds");
    assert!(bench.shows("None yet") && bench.shows(" growing, 0 unsettled"));
    bench.click("Stop");
    for label in ["Finds to show", "Growing", "Soup 0"] {
        bench.click(label);
    }
    bench.wait_to_show("This soup grew");
    assert_eq!((bench.tabs().len(), bench.status().rule), (2, rule));
    assert_eq!(bench.app().board.viewport.selection, None);
}

#[test]
fn on_a_phone_a_find_gets_the_whole_board_and_its_buttons_make_way_for_a_page() {
    let mut bench = Bench::with(named("glider"));
    bench.0.set_size(egui::vec2(380.0, 700.0));
    bench.act(Action::SearchSoups);
    bench.wait_to_show("block");
    bench.click("Stop");
    bench.0.get_by_label("block").click_accesskit();
    bench.wait_to_show("will be in the selected box");
    assert_eq!(bench.app().settings.page, None);
    // egui measures a new card for one frame before it shows it.
    bench.0.step();
    assert!(bench.shows("Mirror across"));

    bench.click("Pages");
    assert!(bench.shows("Finds to show") && !bench.shows("Mirror across"));
}

#[test]
fn the_window_says_why_it_cannot_search_under_a_rule_of_more_states() {
    let mut bench = Bench::with(named("star-wars-fleet"));
    bench.act(Action::SearchSoups);
    assert!(bench.shows("A search needs a rule of two states"));
}

fn window_in(folder: &Path) -> Bench {
    Bench::in_folder(named("glider"), Some(folder))
}

fn show_searches(bench: &mut Bench) {
    bench.app().settings.page = Some(settings::SidePage::Study);
    bench.settle();
    bench.click("Rare objects");
}

fn search_files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder.join("searches")).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    Vec::from_iter(paths.filter(|path| path.extension().unwrap() == "json"))
}

/// With no time, as from `on_tiles`.
fn findings_in(path: &Path) -> SearchFindings {
    let mut findings = SearchFindings::read_json(fs::File::open(path).unwrap()).unwrap();
    findings.seconds = 0.0;
    findings
}

/// A data folder with one search's file, and the path of that.
fn folder_with(text: &str) -> (TempDir, PathBuf) {
    let folder = tempdir().unwrap();
    let path = folder.path().join("searches/k_example.json");
    fs::create_dir(path.parent().unwrap()).unwrap();
    fs::write(&path, text).unwrap();
    (folder, path)
}

#[test]
fn a_search_comes_back_in_the_next_window_and_goes_on_to_just_the_whole() {
    let folder = tempdir().unwrap();
    let mut first = window_in(folder.path());
    first.act(Action::SearchSoups);
    first.wait_to_show("beehive");
    let soups_seen = soups_in(&mut first);
    assert_eq!(first.app().close(), [""; 0]);
    let [path] = search_files(folder.path()).try_into().unwrap();
    let soups_kept = findings_in(&path).soup_count();
    assert!(soups_kept >= soups_seen);

    let mut second = window_in(folder.path());
    show_searches(&mut second);
    assert_eq!(soups_in(&mut second), soups_kept);
    assert!(second.shows("beehive") && second.shows("Go on"));
    second.act(Action::SearchSoups);
    wait_for_more_than(soups_kept, &mut second);
    second.app().close();

    assert_eq!(search_files(folder.path()), std::slice::from_ref(&path));
    let whole = findings_in(&path);
    assert!(whole.soup_count() > soups_kept);
    assert_eq!(whole, on_tiles(&whole.plan, 0..whole.soup_count()));
}

#[test]
fn a_running_search_saves_itself_so_that_a_kill_leaves_its_finds() {
    let folder = tempdir().unwrap();
    let mut bench = window_in(folder.path());
    bench.act(Action::SearchSoups);
    wait_until("it is saved", || !search_files(folder.path()).is_empty());
    let kept = findings_in(&search_files(folder.path())[0]);
    assert!(kept.counts.objects.contains_key("xs4_33"));
    assert!(bench.shows("Stop"));
}

#[test]
fn a_search_of_version_1_is_listed_beside_a_new_one_and_its_long_lived_soups_open() {
    let (folder, _) = folder_with(VERSION_1);
    let mut bench = window_in(folder.path());
    bench.act(Action::SearchSoups);
    bench.click("Stop");
    bench.click("Searches");
    bench.click("HighLife, D2_x, k_example\n300 soups");
    assert!(bench.shows("300 soups, ") && bench.shows("20 kinds"));

    for label in ["Finds to show", "Longest lived", "Soup 221"] {
        bench.click(label);
    }
    bench.wait_to_show("This soup settles at generation 1,041");
    for label in ["Finds to show", "Diehards", "Soup 295"] {
        bench.click(label);
    }
    bench.wait_to_show("This soup dies out at generation 406");
    let soup = bench.pattern();
    let is_empty_at =
        |generation| stepped(&live_in(&soup), soup.rule(), soup.topology(), generation).is_empty();
    assert_eq!([405, 406].map(is_empty_at), [false, true]);
}

#[test]
fn a_find_that_stays_put_is_promised_for_the_generation_at_which_its_soup_settles() {
    let plan = plan_of("k_a", "tlife", "C1", 100_000);
    let setup = on(EngineKind::Tiles);
    let place = locate(&plan, 8, "xp160_3v", &setup).unwrap();
    let soup = Pattern::named(&plan.name_of(8)).unwrap();
    let identity = identify(&soup, plan.max_generations, &setup, &go()).unwrap();
    assert_eq!(Some(place.generation), identity.lifespan);

    let in_box_at = |generation| {
        let mut cells = stepped(&live_in(&soup), plan.rule, Topology::Plane, generation);
        cells.retain(|&cell| place.area.contains(cell));
        cells
    };
    let first = in_box_at(place.generation);
    assert_eq!(first, in_box_at(place.generation + 160));
    assert_ne!(first, in_box_at(place.generation + 80));
}

#[test]
fn a_search_that_one_window_has_is_left_alone_by_another_and_by_the_command_line() {
    let (folder, path) = folder_with(VERSION_1);
    let go_on = || {
        let plan = "--soups 310 --rule highlife --symmetry D2_x --engine tiles";
        let arguments = format!("search {plan} --checkpoint searches/k_example.json");
        finish(&mut program(folder.path(), &arguments))
    };
    let mut first = window_in(folder.path());
    show_searches(&mut first);
    assert!(first.shows("300 soups"));
    let mut second = window_in(folder.path());
    show_searches(&mut second);
    assert!(second.shows("Another lifeboard is using your earlier searches"));
    assert!(go_on().err.contains("another lifeboard is using"));
    let pick = |bench: &mut Bench| {
        bench.click("Searches");
        bench.click("HighLife, D2_x, k_example\n300 soups, in another lifeboard");
    };
    second.click("Start searching");
    pick(&mut second);
    assert!(second.shows("Another lifeboard is using the search k_example"));

    first.app().close();
    assert_eq!(fs::read_to_string(path).unwrap(), VERSION_1);
    assert_eq!(go_on().status, 0);
    pick(&mut second);
    assert!(second.shows("310 soups") && second.shows("Another search is running"));
    second.click("Stop it");
    assert!(!second.shows("Another search"));
}

#[test]
fn a_list_that_is_picked_from_by_keyboard_closes_and_has_the_focus_again() {
    let (folder, _) = folder_with(VERSION_1);
    let mut bench = window_in(folder.path());
    show_searches(&mut bench);
    for label in ["Finds to show", "Diehards"] {
        bench.0.get_by_label(label).focus();
        bench.settle();
        bench.keys(&[egui::Key::Enter]);
    }
    assert!(!bench.shows("Longest lived"));
    bench.keys(&[egui::Key::Tab]);
    assert!(bench.0.get_by_label("Soup 295").is_focused());
}

#[test]
fn a_find_keeps_the_focus_and_stays_in_sight_as_rarer_ones_come_in_above_it() {
    let wait_to_see_block = |bench: &mut Bench| {
        wait_until("the block is in sight", || {
            bench.0.step();
            let row = bench.0.get_by_label("block");
            assert!(row.is_focused());
            bench.0.ctx.content_rect().contains_rect(row.rect())
        });
    };
    let rows = |bench: &Bench| bench.0.get_all_by_role(egui::Role::Button).count();
    let mut bench = Bench::with(named("glider"));
    bench.act(Action::SearchSoups);
    bench.wait_to_show("block");
    bench.0.get_by_label("block").focus();
    wait_to_see_block(&mut bench);

    // It is the last row, and these would push it out of the window.
    let wanted = rows(&bench) + 10;
    wait_until("rarer ones have come", || {
        bench.0.step();
        rows(&bench) >= wanted
    });
    wait_to_see_block(&mut bench);
}

#[test]
fn a_soup_keeps_the_focus_when_a_remark_above_it_goes() {
    let (folder, _) = folder_with(VERSION_1);
    let mut bench = window_in(folder.path());
    show_searches(&mut bench);
    bench.click("Finds to show");
    bench.click("Diehards");
    bench.0.get_by_label("Soup 295").focus();
    assert!(bench.shows("This board has another rule"));
    bench.order(Command::Edit(Edit::SetRule("highlife".parse().unwrap())));
    bench.settle();
    assert!(!bench.shows("This board has another rule"));
    assert!(bench.0.get_by_label("Soup 295").is_focused());
}

#[test]
fn commands_that_come_while_a_search_is_read_are_carried_out_in_their_order() {
    use soup_searches::SearchCommand::*;
    let (folder, _) = folder_with(VERSION_1);
    let highlife = "highlife".parse().unwrap();
    let mut bench = window_in(folder.path());
    bench.app().act(Action::SearchSoups);
    for command in [TurnTo(highlife), Stop] {
        bench.app().act(Action::Search(command));
    }
    bench.settle();
    assert!(bench.shows("This board has another rule") && bench.shows("Go on"));
    bench.click("Searches");
    assert_eq!(bench.0.get_all_by_label_contains(", k_").count(), 2);
    assert!(!bench.shows(", running"));
}

#[test]
fn a_deleted_search_does_not_come_back_though_it_was_running() {
    let (folder, other) = folder_with(VERSION_1);
    let mut bench = window_in(folder.path());
    bench.act(Action::SearchSoups);
    wait_until("it is saved", || search_files(folder.path()).len() == 2);
    bench.click("Delete this search");
    assert_eq!(search_files(folder.path()).len(), 2);
    bench.click("Delete it");
    assert!(bench.shows("300 soups"));
    bench.app().close();
    assert_eq!(search_files(folder.path()), [other]);
}

#[test]
fn a_damaged_search_is_set_aside_and_a_newer_one_is_left_as_it_is() {
    let newer = VERSION_1.replace("\"lifeboard_search\":1", "\"lifeboard_search\":2");
    for (text, cause, stays) in [
        (&VERSION_1[..200], "has been set aside", false),
        (&newer, "a newer lifeboard", true),
    ] {
        let (folder, path) = folder_with(text);
        let mut bench = window_in(folder.path());
        bench.act(Action::SearchSoups);
        assert!(bench.shows(cause) && bench.shows("Stop"), "{cause}");
        bench.app().close();
        assert_eq!(path.exists(), stays);
        let mut files = fs::read_dir(path.parent().unwrap()).unwrap().flatten();
        assert!(files.any(|file| fs::read_to_string(file.path()).is_ok_and(|kept| kept == text)));
    }
}

#[test]
fn a_search_that_cannot_be_saved_says_so_and_is_saved_once_it_can_be() {
    let folder = tempdir().unwrap();
    let obstacle = folder.path().join("searches");
    fs::write(&obstacle, "").unwrap();
    let mut bench = window_in(folder.path());
    bench.act(Action::SearchSoups);
    bench.wait_to_show("latest finds are not saved");
    assert!(bench.shows("Stop"));
    let [notice] = bench.notices().try_into().unwrap();
    assert!(notice.contains("not saved"), "{notice}");

    bench.app().notices.clear();
    fs::remove_file(obstacle).unwrap();
    bench.click("Stop");
    wait_until("the warning goes", || {
        bench.0.step();
        !bench.shows("not saved")
    });
    assert_eq!(search_files(folder.path()).len(), 1);
}

#[test]
fn a_window_that_closes_with_finds_that_it_cannot_save_says_so() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("searches"), "").unwrap();
    let mut bench = window_in(folder.path());
    bench.act(Action::SearchSoups);
    bench.wait_to_show("beehive");
    let [last_words] = bench.app().close().try_into().unwrap();
    assert!(last_words.contains("finds are not saved"), "{last_words}");
}
