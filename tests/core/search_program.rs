//! `lifeboard search`, as a user runs it.

use crate::support::*;
use serde_json::{Value, json};
use std::fs;
use std::path::Path;
use tempfile::tempdir;

fn search(folder: &Path, arguments: &str) -> Outcome {
    finish(&mut program(
        folder,
        &format!("search --engine tiles {arguments}"),
    ))
}

fn without_time(mut report: Value) -> Value {
    assert!(report["seconds"].take().is_f64());
    report
}

fn report_of(folder: &Path, arguments: &str) -> Value {
    without_time(
        search(folder, &format!("{arguments} --json"))
            .json()
            .remove(0),
    )
}

#[test]
fn the_report_is_the_same_on_any_number_of_threads_and_with_any_vectors() {
    let folder = tempdir().unwrap();
    for rule in ["life", "tlife"] {
        let on = |threads, vectors| {
            let arguments =
                format!("search --root k_test --soups 400 --rule {rule} --engine tiles --json");
            let mut command = program(folder.path(), &arguments);
            command
                .env("RAYON_NUM_THREADS", threads)
                .env("LIFEBOARD_SIMD", vectors);
            without_time(finish(&mut command).json().remove(0))
        };
        let on_one = on("1", "widest");
        assert_eq!(on_one["soups"], 400);
        assert_eq!(on("5", "baseline"), on_one);
    }
}

#[test]
fn an_object_has_the_fields_of_a_census_and_its_soup_opens_by_name() {
    let folder = tempdir().unwrap();
    let report = report_of(
        folder.path(),
        "--root n_GcpqZ62YqD33 --first 10086454 --soups 1",
    );
    let mut objects = report["objects"].clone();
    for object in objects.as_array_mut().unwrap() {
        assert_eq!(
            object.as_object_mut().unwrap().remove("soups"),
            Some(json!([10086454]))
        );
    }
    let arguments = "census hashsoup/C1/n_GcpqZ62YqD3310086454 --gens 100000 --json";
    let census = finish(&mut program(folder.path(), arguments))
        .json()
        .remove(0);
    assert_eq!(census["objects"], objects);
}

#[test]
fn the_table_s_columns_line_up_however_long_an_apgcode_is() {
    let folder = tempdir().unwrap();
    let table = search(folder.path(), "--root k_test --symmetry D8_1 --soups 300").out;
    let rows = Vec::from_iter(table.lines().filter(|line| line.contains("%  soup ")));
    let code_start = |row: &str| row.rfind(" x").unwrap();
    assert!(rows.iter().any(|row| row.len() - code_start(row) > 40));
    assert!(
        rows.iter()
            .all(|row| code_start(row) == code_start(rows[0])),
        "{table}"
    );
}

#[test]
fn a_haul_has_apgsearch_s_heading_table_and_samples() {
    let folder = tempdir().unwrap();
    let report = report_of(
        folder.path(),
        "--root k_lifeboard001 --soups 30 -o haul.txt",
    );
    let haul = fs::read_to_string(folder.path().join("haul.txt")).unwrap();
    let [heading, table, samples] = haul.split("\n\n").collect::<Vec<_>>()[..] else {
        panic!("{haul}");
    };
    let expected = "@MD5 71557094c9736e808aae3a6a3827d63d\n@ROOT k_lifeboard001\n@RULE b3s23\n@SYMMETRY C1\n@NUM_SOUPS 30\n";
    assert!(heading.contains(expected), "{heading}");
    let objects = report["objects"].as_array().unwrap();
    assert_eq!(
        [table, samples].map(|part| part.lines().count()),
        [objects.len() + 1; 2]
    );
    for object in objects {
        let code = object["apgcode"].as_str().unwrap();
        assert!(
            table
                .lines()
                .any(|line| line == format!("{code} {}", object["count"])),
            "{code}"
        );
        assert!(
            samples.contains(&format!("\n{code} {}", object["soups"][0])),
            "{code}"
        );
    }
}

#[test]
fn a_page_has_a_picture_of_each_object_rarest_first_and_needs_nothing_else() {
    let folder = tempdir().unwrap();
    let report = report_of(folder.path(), "--root k_test --soups 100 -o finds.HTML");
    let page = fs::read_to_string(folder.path().join("finds.HTML")).unwrap();
    let figures = Vec::from_iter(page.split("<figure>").skip(1));
    assert_eq!(figures.len(), report["objects"].as_array().unwrap().len());
    assert!(figures[0].contains(" 1 found"), "{}", figures[0]);
    let block = figures
        .iter()
        .find(|figure| figure.contains("<code>xs4_33<"))
        .unwrap();
    assert_eq!(block.matches("h.9").count(), 4);
    assert!(
        ["http", "src=", "href=", "<script"]
            .iter()
            .all(|word| !page.contains(word))
    );
}

#[cfg(unix)]
#[test]
fn ctrl_c_gives_the_total_and_the_checkpoint_resumes_to_just_the_whole() {
    use std::process::Stdio;
    let folder = tempdir().unwrap();
    let arguments =
        "search --engine tiles --soups 1e12 --first 50 --checkpoint c --checkpoint-every 0 --json";
    let child = program(folder.path(), arguments)
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let has_soups = |saved: String| saved.contains("\"start\":50");
    wait_until("some soups are saved", || {
        fs::read_to_string(folder.path().join("c")).is_ok_and(has_soups)
    });
    crate::long_runs::interrupt(&child);
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    let partial: Value = serde_json::from_slice(&output.stdout).unwrap();

    let soups = partial["soups"].as_u64().unwrap() + 200;
    let resumed = search(
        folder.path(),
        &format!("--soups {soups} --first 50 --checkpoint c --json"),
    );
    assert!(resumed.err.contains("resuming after"), "{}", resumed.err);
    let root = partial["root"].as_str().unwrap();
    let whole = report_of(
        folder.path(),
        &format!("--soups {soups} --first 50 --root {root}"),
    );
    assert_eq!(without_time(resumed.json().remove(0)), whole);
}

#[test]
fn the_checkpoint_of_version_1_resumes() {
    let folder = tempdir().unwrap();
    fs::write(
        folder.path().join("c"),
        include_str!("../data/v1-search.json"),
    )
    .unwrap();
    let plan = "--root k_example --soups 400 --rule highlife --symmetry D2_x";
    let resumed = search(folder.path(), &format!("{plan} --checkpoint c --json"));
    assert!(
        resumed.err.contains("resuming after 300 soups"),
        "{}",
        resumed.err
    );
    assert_eq!(
        without_time(resumed.json().remove(0)),
        report_of(folder.path(), plan)
    );
}

#[test]
fn a_file_that_is_not_this_search_s_checkpoint_is_left_as_it_is() {
    let folder = tempdir().unwrap();
    let saved = include_str!("../data/v1-search.json");
    let plan = "--soups 400 --rule highlife --symmetry D2_x";
    let newer = saved.replace("\"lifeboard_search\":1", "\"lifeboard_search\":2");
    let without_soups = saved.replace("\"count\":0,", "\"count\":7,");
    for (text, arguments, cause) in [
        (
            saved,
            "--soups 400 --rule highlife",
            "symmetry is D2_x, not C1",
        ),
        (
            saved,
            &format!("{plan} --root k_other"),
            "root is k_example, not k_other",
        ),
        (
            saved,
            &format!("{plan} --first 1"),
            "first soup is 0, not 1",
        ),
        (&saved[..200], plan, "not a saved search"),
        ("my notes", plan, "not a saved search"),
        (&newer, plan, "a newer lifeboard"),
        (&without_soups, plan, "do not agree"),
    ] {
        fs::write(folder.path().join("c"), text).unwrap();
        let refused = search(folder.path(), &format!("{arguments} --checkpoint c"));
        assert_eq!(refused.status, 2);
        assert!(refused.err.contains(cause), "{}", refused.err);
        assert_eq!(fs::read_to_string(folder.path().join("c")).unwrap(), text);
    }
}

#[test]
fn the_flags_that_a_refusal_gives_go_on_from_the_checkpoint() {
    let folder = tempdir().unwrap();
    let plan = "--first 7 --size 9x5 --density 30% --symmetry D2_+1 --rule tlife --max-gens 999";
    search(folder.path(), &format!("{plan} --soups 20 --checkpoint c"));
    let refusal = search(folder.path(), "--soups 30 --checkpoint c").err;
    assert!(!refusal.contains("--restart"), "{refusal}");

    let (_, flags) = refusal.trim_end().split_once("with just ").unwrap();
    let resumed = search(folder.path(), &format!("{flags} --soups 30 --checkpoint c"));
    assert!(resumed.out.starts_with("30 soups of"), "{}", resumed.err);
    assert!(
        resumed.out.contains("\ntiles: 10 more in "),
        "{}",
        resumed.out
    );
    let again = search(folder.path(), &format!("{flags} --soups 9 --checkpoint c")).out;
    assert!(
        again.starts_with("30 soups of") && again.contains("A larger --soups"),
        "{again}"
    );
}

#[test]
fn a_find_is_told_once_it_has_proved_rare_however_early_it_came() {
    let folder = tempdir().unwrap();
    let told = search(
        folder.path(),
        "--root k_a --rule B3/S23-e --soups 5000 --json",
    );
    let report = told.json().remove(0);
    let mut objects = report["objects"].as_array().unwrap().iter();
    let is_of_period_80 =
        |object: &&Value| object["apgcode"].as_str().unwrap().starts_with("xp80_");
    let oscillator = objects.find(is_of_period_80).unwrap();
    assert!(oscillator["count"].as_u64() <= Some(5) && oscillator["soups"][0] == 237);
    assert_eq!(told.err.matches("period 80").count(), 1, "{}", told.err);
    assert!(!told.err.contains("xq4_153"), "{}", told.err);
}

#[test]
fn a_file_of_rules_may_have_comments_and_its_name_is_not_its_text() {
    let folder = tempdir().unwrap();
    let text = "# To try, if there is time\r\nlife # the usual one\r\n\r\nB3/S\r\n";
    let mut command = program(folder.path(), "search --soups 2 --rule");
    let table = finish(command.arg(text)).out;
    assert!(table.starts_with("2 rules"), "{table}");

    fs::write(folder.path().join("rules.txt"), text).unwrap();
    let refusal = search(folder.path(), "--rule rules.txt").err;
    assert!(refusal.contains("$(cat rules.txt)"), "{refusal}");
}

#[test]
fn a_two_state_rule_in_any_notation_is_searched_as_the_one_that_steps_alike() {
    let folder = tempdir().unwrap();
    // No turn or mirror leaves this table as it is, nor the mask below.
    let lopsided = "@RULE Lopsided\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:none\n\
                    0,1,1,0,0,1,0,0,0,1\n1,0,0,1,1,0,0,0,0,0\n";
    fs::write(folder.path().join("Lopsided.rule"), lopsided).unwrap();
    for (flag, text) in [
        ("LifeHistory", None),
        ("R1,C0,M1,S3..4,B3..3,NM", None),
        ("R1,C2,S3-4,B2,NH", None),
        ("R1,C2,S2-3,B3,N@BF", None),
        ("Lopsided.rule", Some(lopsided)),
    ] {
        let report = |rule: &str| {
            report_of(
                folder.path(),
                &format!("--root k_a --soups 20 --rule {rule}"),
            )
        };
        let as_written = report(flag);
        let usual = as_written["rule"].as_str().unwrap();
        assert_ne!(usual, flag);
        assert_eq!(report(usual), as_written, "{flag}");

        let soup = Pattern::soup(size(48, 48), Density::HALF, 1);
        let later = |rule: &str| {
            let pattern = soup.clone().with_rule(rule.parse().unwrap());
            let mut board = start(&pattern, &on(EngineKind::Sparse));
            board.advance(20, &go()).unwrap();
            let counted = census(&mut board, &go()).unwrap();
            let objects = counted.objects.into_iter();
            let objects = Vec::from_iter(objects.map(|entry| (entry.apgcode, entry.count)));
            (counted.population, objects)
        };
        let expected = later(usual);
        assert!(expected.0 > 0, "{flag}");
        assert_eq!(later(text.unwrap_or(flag)), expected, "{flag}");
    }
}

#[test]
fn what_cannot_be_searched_is_refused_before_any_work() {
    let folder = tempdir().unwrap();
    for (arguments, cause) in [
        ("--root k/a", "cannot be a root"),
        ("--rule /2/3", "two states"),
        ("--rule R5,C0,M1,S34..58,B34..45,NM", "range 1"),
        ("--rule life,WireWorld", "WireWorld is not one"),
        ("--rule life,B0/S8", "B0/S8: "),
        ("--rule ,", "names no rule"),
        ("--size 513", "at most 512"),
        ("--symmetry C3", "not a symmetry"),
        ("--first 18446744073709551615", "2^64"),
        ("--max-gens 1e10", "1,000,000,000"),
        ("-o finds.rle", ".html"),
        ("-o missing/finds.txt", "missing"),
        ("-o a.txt --checkpoint a.txt", "same file"),
        ("--neighbours -o a.txt", "one rule"),
        ("--max-memory 1M", "--max-memory"),
    ] {
        let refused = search(folder.path(), &format!("--soups 1e12 {arguments}"));
        assert_eq!(
            (refused.status, refused.out.as_str()),
            (2, ""),
            "{arguments}"
        );
        assert!(refused.err.contains(cause), "{}", refused.err);
    }
}

#[test]
fn rules_are_ranked_by_their_ships_and_one_that_explodes_is_dropped_early_and_put_last() {
    let folder = tempdir().unwrap();
    let surveys = search(
        folder.path(),
        "--root k_test --soups 200 --rule B1/S1,B3/S,life,B3/S23 --json",
    )
    .json();
    let column = |field: &str| Vec::from_iter(surveys.iter().map(|survey| survey[field].clone()));
    assert_eq!(column("rule"), ["B3/S23", "B3/S", "B1/S1"]);
    assert_eq!(column("soups"), [200, 200, 100]);
    assert_eq!(column("share_unsettled"), [0.0, 0.0, 1.0]);
    assert_eq!(surveys[0]["spaceships"][0], "xq4_153");
}

#[test]
fn the_neighbours_of_a_rule_are_ranked_with_it() {
    let folder = tempdir().unwrap();
    let table = search(
        folder.path(),
        "--root k_test --soups 2 --max-gens 300 --rule B2/S34H --neighbours",
    )
    .out;
    let rules = Vec::from_iter(
        table
            .lines()
            .skip(2)
            .filter_map(|line| line.split(' ').next()),
    );
    assert!(
        ["B2/S34H", "B2/S3H", "B25/S34H"]
            .iter()
            .all(|rule| rules.contains(rule)),
        "{table}"
    );
}
