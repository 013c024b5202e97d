//! Where rule files are found, and what is refused in them.

use super::helpers::*;
use crate::support::*;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use std::path::Path;

/// A rule under which a lone cell in state 1 goes to this state.
fn table_to(state: u8) -> String {
    format!(
        "@RULE Lone\n@TABLE\nn_states:9\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,{state}\n"
    )
}

const LONE: &str = "x = 1, y = 1, rule = Lone\nA!\n";

fn put(folder: &Path, name: &str, contents: impl AsRef<[u8]>) {
    let path = folder.join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, contents).unwrap();
}

#[test]
fn the_nearest_rule_file_counts() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let run = |file: &str, more: &str| {
        let mut command = program(folder, &format!("run {file} --gens 1 -o - {more}"));
        let home = folder.join("home");
        finish(command.env("HOME", &home).env("USERPROFILE", &home))
    };
    let next_state = |file, more| {
        let outcome = run(file, more);
        assert_eq!(outcome.status, 0, "{}", outcome.err);
        read(outcome.out).unwrap().states(rect(0, 0, 1, 1)).unwrap()[0]
    };
    put(folder, "patterns/lone.rle", LONE);
    let missing = run("patterns/lone.rle", "");
    assert!(missing.err.contains("Lone.rule"), "{}", missing.err);

    put(folder, "home/.golly/Rules/Lone.rule", table_to(2));
    assert_eq!(next_state("patterns/lone.rle", ""), 2);
    put(folder, "data/rules/Lone.rule", table_to(3));
    assert_eq!(next_state("patterns/lone.rle", ""), 3);
    put(folder, "mine/Lone.rule", table_to(4));
    assert_eq!(next_state("patterns/lone.rle", "--rules mine"), 4);
    put(folder, "patterns/Lone.rule", table_to(5));
    assert_eq!(next_state("patterns/lone.rle", "--rules mine"), 5);
    put(folder, "patterns/both.rle", LONE.to_owned() + &table_to(6));
    assert_eq!(next_state("patterns/both.rle", ""), 6);
    put(
        folder,
        "patterns/both.zip",
        zipped(&[("a/lone.rle", LONE), ("b/Lone.rule", &table_to(7))]),
    );
    assert_eq!(next_state("patterns/both.zip", ""), 7);
    assert_eq!(next_state("patterns/lone.rle", "--rule mine/Lone.rule"), 4);
    put(folder, "loud/LONE.RULE", table_to(8));
    for more in [
        "--rule loud/LONE.RULE",
        "--rules loud --rule lone",
        "--rules loud --rule Lone.rule",
    ] {
        assert_eq!(next_state("patterns/lone.rle", more), 8, "{more}");
    }
    put(
        folder,
        "mine/History.rule",
        table_to(2).replace("Lone", "LifeHistory"),
    );
    let refused = run("patterns/lone.rle", "--rule mine/History.rule");
    assert!(refused.err.contains("is built in"), "{}", refused.err);
}

#[test]
fn a_zip_opens_as_its_pattern_and_no_script_is_run() {
    assert_glider(zipped(&[
        ("make.lua", "error()"),
        ("__MACOSX/._g.rle", "?"),
        ("g.rle", GLIDER),
    ]));
    assert_refused(zipped(&[("make.lua", "error()")]), "make.lua is never run");
    let two = zipped(&[("g.rle", GLIDER), ("b.rle", "x = 2, y = 2\n2o$2o!")]);
    read_with_notice(two.clone(), "pattern=2");
    assert_eq!(
        live_in(&read_as(two.clone(), &["pattern=2"]).unwrap()).len(),
        4
    );
    assert_refused(&two[..two.len() / 2], "zip archive is damaged");
}

#[test]
fn a_rule_file_in_a_zip_is_found_in_either_case() {
    let table = table_to(2).replace("Lone", "Zipped");
    let pattern = "x = 1, y = 1, rule = Zipped\nA!";
    let archive = zipped(&[("rules/ZIPPED.rule", &table), ("cell.rle", pattern)]);
    assert_eq!(Ok(read_as(archive, &[]).unwrap().rule()), table.parse());
}

#[test]
fn a_rule_file_reads_alike_however_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let clean = table_to(2);
    let path = folder.path().join("Lone.rule");
    let utf_16 = format!("\u{feff}{clean}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for bytes in [
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        clean.replace('\n', " # why\n\n").into_bytes(),
        format!("\u{feff}{clean}").into_bytes(),
        utf_16,
    ] {
        std::fs::write(&path, bytes).unwrap();
        assert_eq!(Rule::find(path.to_str().unwrap()), clean.parse());
    }
}

#[test]
fn a_malformed_table_is_refused_with_its_line() {
    let table = "@RULE Bad\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n";
    let tree = "@RULE Bad\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n1 0 1\n";
    for (text, line) in [
        (format!("{table}1,0,0,0,2"), 6),
        (format!("{table}1,0,0,0,0,3"), 6),
        (format!("{table}1,a,0,0,0,2"), 6),
        (format!("{table}var a={{0,1}}\n1,0,0,0,0,a"), 7),
        (table.replace(":3", ":257"), 3),
        (table.replace("none", "rotate6") + "100002", 5),
        (format!("{tree}2 0 1"), 7),
        (format!("{tree}3 0 0"), 7),
    ] {
        let error = text.parse::<Rule>().unwrap_err().to_string();
        assert!(error.contains(&format!("line {line}")), "{text}: {error}");
    }
    let error = format!("{table}000001")
        .parse::<Rule>()
        .unwrap_err()
        .to_string();
    assert!(error.contains("empty"), "{error}");
}

#[test]
fn a_table_that_is_too_large_is_refused_with_its_line() {
    let all = Vec::from_iter((0..256).map(|state| state.to_string())).join(",");
    let mut text =
        "@RULE Vast\n@TABLE\nn_states:256\nneighborhood:Moore\nsymmetries:permute\n".to_owned();
    text += &format!("var a={{{all}}}\nvar b=a\nvar c=a\nvar d=a\n1,a,a,b,b,c,c,d,d,2\n");
    let error = text.parse::<Rule>().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TooLarge);
    assert!(error.to_string().contains("line 10"), "{error}");
}

#[test]
fn no_damage_to_a_rule_file_causes_a_panic() {
    let words = [
        "",
        "0",
        "255",
        "99999999999",
        ",",
        "{",
        "}",
        "=",
        "var ",
        "v1",
        "\n",
        "@",
        "é",
        "-1",
    ];
    let changes = prop::collection::vec((any::<Index>(), 0..4usize, select(words.to_vec())), 1..4);
    let families = select(vec![StateFamily::Table, StateFamily::Tree]);
    for_all(
        600,
        (families, 0..50u64, changes),
        |(family, seed, changes)| {
            let mut symbols: Vec<char> = family.text(seed).chars().collect();
            for (place, length, word) in changes {
                let start = place.index(symbols.len());
                symbols.splice(start..symbols.len().min(start + length), word.chars());
            }
            // What is still a rule must run, and alike on two engines.
            if let Ok(rule) = String::from_iter(symbols).parse::<Rule>() {
                let pattern = state_soup(rule, board("T6,5"), seed);
                assert_states_conform(
                    &[on(EngineKind::Tiles)],
                    &pattern,
                    &vec![(1, NO_EDIT, [0; 4], 0)],
                );
            }
        },
    );
}
