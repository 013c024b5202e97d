//! Text as people write and post it.

use super::helpers::*;
use crate::support::formats::{Input, ReadOptions};
use crate::support::*;

#[test]
fn line_ends_encodings_and_gzip_change_nothing() {
    for clean in [
        GLIDER,
        "!Name: Glider\n.O.\n..O\nOOO\n",
        "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n",
        "#Life 1.05\n#P\n.*\n\n..*\n***\n",
    ] {
        for text in [
            clean.to_owned(),
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            clean.trim_end().to_owned(),
            format!("\u{feff}{clean}"),
            format!("\n\n{clean}\n\n"),
        ] {
            assert_glider(text.clone());
            assert_glider(gzipped(text.as_bytes()));
            for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
                let utf16: Vec<u8> = text.encode_utf16().flat_map(to_bytes).collect();
                assert_glider(utf16);
            }
        }
    }
}

#[test]
fn prose_and_forum_tags_are_passed_over() {
    for text in [
        format!("Look what I found, bob!\n[code]{GLIDER}[/code]\nNice, no? 3o!"),
        "Here: [code]x = 3, y = 3, rule = B3/S23\nbo$2bo$3o![/code] and so on".to_owned(),
        "Code: Select all\n```\n    x = 3, y = 3\n    bo$2bo$\n    3o!\n```".to_owned(),
        "> x = 3, y = 3, rule = B3/S23\n> bo$2bo$3o!".to_owned(),
        "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!".to_owned(),
        "My glider:\n[code]\n.O\n..O\nOOO\n[/code]\nThanks for looking".to_owned(),
    ] {
        assert_glider(text);
    }
}

#[test]
fn a_header_may_be_missing_wrong_or_spelt_any_way() {
    for header in [
        "",
        "x=3,y=3",
        "X = 3 , Y = 3 , Rule = b3/s23",
        "x = 0, y = 0",
        "x = 1, y = 900, rule=B3 / S23",
        "#r 23/3\nx = 3, y = 3",
    ] {
        assert_glider(format!("{header}\nbo$2bo$3o!"));
    }
}

#[test]
fn runs_may_be_spelt_and_ended_any_way() {
    for cells in [
        "bo$2bo$3o",
        "bo$2bo$3o!2o$2o!",
        "bo$2\nbo$3\n\no!",
        ".A$2.A$3A!",
        "b o $ 2b o$3o 5!",
        "bx$2by$3o!",
        "bo7b$2bo$3o2$!",
    ] {
        assert_glider(format!("x = 3, y = 3\n{cells}"));
    }
    assert_glider(".*\n..*......\n***");
}

#[test]
fn counts_and_empty_rows_place_every_cell() {
    let cells_in = |text: &str| live_in(&read(text).unwrap());
    assert_eq!(cells_in("x = 0, y = 0\n1\n2o!").len(), 12);
    let block = set(&[(0, 0), (1, 0), (0, 1), (1, 1)]);
    let two_blocks = &block | &moved(&block, 0, 4);
    assert_same(&cells_in("2o$2o3$2o$2o!"), &two_blocks, "a count before $");
    let two_cells = set(&[(0, 0), (0, 2)]);
    assert_same(&cells_in("!\nO\n\nO"), &two_cells, "an empty row");
    let long_line = format!("x = 0, y = 0\n{}!", "2o3b".repeat(100_000));
    assert_eq!(cells_in(&long_line).len(), 200_000);
    assert_eq!(cells_in("o17000000b$19000000$17000000bo!").len(), 2);
    assert!(cells_in("x = 0, y = 0\n!").is_empty());
}

#[test]
fn life_history_keeps_its_rule_and_marks_and_its_odd_states_are_alive() {
    let marked = read("x = 3, y = 3, rule = LifeHistory\nBAD$FBC$EAC!").unwrap();
    assert_eq!(marked.rule().to_string(), "LifeHistory");
    assert_eq!(
        marked.states(rect(0, 0, 3, 3)).unwrap(),
        [2, 1, 4, 6, 2, 3, 5, 1, 3]
    );
    assert_eq!(marked.notices(), [""; 0]);
    assert_eq!(
        live_in(&marked.with_rule(Rule::LIFE)),
        live_in(&named("glider"))
    );
    assert_refused("x = 3, y = 3, rule = B3/S23\nAB!", "state 2");
}

#[test]
fn rules_are_read_in_every_common_spelling() {
    for (spelling, rule) in [
        ("B3/S23", "B3/S23"),
        ("b3s23", "B3/S23"),
        ("23/3", "B3/S23"),
        ("DayNight", "B3678/S34678"),
        ("day and night", "B3678/S34678"),
        ("S23/B3", "B3/S23"),
        ("Life", "B3/S23"),
        ("Pedestrian Life", "B38/S23"),
        ("drylife", "B37/S23"),
        ("B2/S", "B2/S"),
        ("B234", "B234/S"),
        ("/2", "B2/S"),
    ] {
        let pattern = read(format!("x = 1, y = 1, rule = {spelling}\no!")).unwrap();
        assert_eq!(pattern.rule().to_string(), rule);
    }
}

#[test]
fn a_rule_may_name_a_board() {
    let torus = read("x = 1, y = 1, rule = 23/3:T10\no!").unwrap();
    assert_eq!(torus.topology(), Topology::Wrap(size(10, 10)));
    let walled = read("x = 3, y = 3, rule = B3/S23:P4,6\nbo$2bo$3o!").unwrap();
    assert_eq!(walled.topology(), Topology::Dead(size(4, 6)));
    assert!(live_in(&walled).contains(&Cell::new(0, -1)));
    assert_refused(
        "x = 9, y = 1, rule = B3/S23:T4,4\n9o!",
        "the pattern is 9×1 but the board is 4×4",
    );
}

#[test]
fn what_we_do_not_run_is_refused_by_family_unless_a_rule_is_given() {
    for (rule, family) in [
        ("B0/S", "B0"),
        ("345/02/4", "B0"),
        ("B2o/S2m34H", "hexagonal"),
        ("R2,C2,S1,B2,NG", "Gaussian"),
        ("NoSuchTable", "NoSuchTable.rule"),
        ("B3/S23:K40*,20*", "Klein bottle"),
        ("B3/S23:T30+7,20+1", "only one side"),
    ] {
        let text = format!("#C hello\nx = 1, y = 1, rule = {rule}\no!");
        assert_refused(text.clone(), family);
        assert_refused(text.clone(), "line 2");
        let options = ReadOptions {
            rule: Some(Rule::LIFE),
            ignores_topology: true,
            ..ReadOptions::within(&Budget::new(1 << 20))
        };
        assert_eq!(
            live_in(&formats::read(&Input::bytes("test", text), &options).unwrap()).len(),
            1
        );
    }
}

#[test]
fn a_rule_is_never_passed_over_as_prose() {
    for header in [
        "[quote][code]x = 3, y = 3, rule = B36/S23",
        "Try this: x = 3, y = 3, rule = B36/S23",
        "`x = 3, y = 3, rule = B36/S23",
        "y = 3, x = 3, rule = B36/S23",
        "rule = B36/S23",
        "x = 3, y = 3\nrule = B36/S23",
        "x = 3, y = 3, B36/S23",
        "#R B36/S23",
        "#C rule B36/S23",
        "#C Rule: HighLife.",
        "#C B36/S23\nx = 3, y = 3",
        "!b36s23",
        "HighLife",
        "x = 3, y = 3, rul = B36/S23",
    ] {
        let pattern = read(format!("{header}\nbo$2bo$3o!")).unwrap();
        assert_eq!(pattern.rule().to_string(), "B36/S23", "{header}");
        assert_eq!(live_in(&pattern).len(), 5, "{header}");
    }
    assert_eq!(
        read("!Rule: B36 / S23\nOOO").unwrap().rule().to_string(),
        "B36/S23"
    );
}

#[test]
fn a_row_with_a_typo_in_it_is_an_error_and_not_prose() {
    for text in [
        "!Name: g\n.O. top\n..O\nOOO",
        "!Name: g\n.O.\n.?O\nOOO",
        "0,1,0\n0,2,1\n1,1,1",
        "1,O\n2,1\n0,2\n1,2",
        "b2o$2o$b?o$\n2bo$3o!",
        "x = 3, y = 3\nbo$\nand then\n2bo$3o!",
    ] {
        assert_refused(text, "line ");
    }
    assert_glider("x = 3, y = 3\nbo$2bo$3o\nThanks for looking!");
    assert_glider("#P 1 0\n*\n#P 0 1\n..*\n***");
}

#[test]
fn what_is_unknown_in_a_header_or_a_comment_is_not_taken_for_the_rule() {
    assert_glider("x = 3, y = 3, rule = B3/S23, zoom = 8\nbo$2bo$3o!");
    assert_glider("x = 3, y = 3, speed = 4, rule = Life\nbo$2bo$3o!");
    assert_glider("!Rule: of thumb, it flies south-east\n.O\n..O\nOOO");
    assert_glider("Try `bo$2bo$3o!` first.");
}

#[test]
fn columns_are_read_by_their_names() {
    assert_glider("x,y\n1,0\n2,1\n0,2\n1,2\n2,2");
    assert_glider("y,x\n0,1\n1,2\n2,0\n2,1\n2,2");
    assert_refused("x,y\n1,?\n2,1\n0,2\n1,2\n2,2", "line 2");
}

#[test]
fn the_limit_on_text_before_the_pattern_is_named() {
    let preamble = "Some words, and then some more.\n".repeat(300_000);
    assert_refused(preamble + GLIDER, "8 MiB");
}

#[test]
fn a_rule_after_the_cells_is_theirs_unless_more_cells_follow() {
    let rule_of = |text: &str| read(text).unwrap().rule().to_string();
    assert_eq!(rule_of("x = 3, y = 1\n3o!\nrule = B36/S23"), "B36/S23");
    assert_eq!(
        rule_of("x = 3, y = 1\n3o!\nrule = B36/S23\n2o$2o!"),
        "B3/S23"
    );
}

#[test]
fn a_comment_that_states_an_unknown_rule_is_refused_but_a_remark_on_rules_is_not() {
    assert_refused("!Rule: Star Moon\nOOO", "Star Moon");
    assert_refused("#C rule = WireMoon\n3o!", "WireMoon");
    for remark in [
        "!Rules: normal",
        "!Rules: B3/S23-B38/S238",
        "!Rule: Conway's",
    ] {
        assert_glider(format!("{remark}\n.O\n..O\nOOO"));
    }
}
