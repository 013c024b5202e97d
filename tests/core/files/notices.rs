//! What a reader says of a file whose cells are in no doubt, but which has more in it.

use super::helpers::*;
use crate::support::*;

#[test]
fn what_we_write_needs_no_notice() {
    for format in FORMATS {
        for name in ["glider", "gosper-glider-gun", "block"] {
            let pattern = read(written(&named(name), format)).unwrap();
            assert_eq!(pattern.notices(), [""; 0], "{name} as {format:?}");
        }
    }
}

#[test]
fn only_the_first_of_several_patterns_is_read() {
    for first in [GLIDER, "bo$2bo$3o!\n", ".O\n..O\nOOO\n"] {
        let text = format!("{first}#N Next\nx = 2, y = 2, rule = B36/S23\n2o$2o!\n");
        assert_glider(text.clone());
        let pattern = read_with_notice(text, "more patterns");
        assert_ne!(pattern.name(), Some("Next"));
    }
}

#[test]
fn a_caption_ends_a_picture() {
    for text in [
        ":ship: It flies.\n\t.O.\n\t..O\n\tOOO\n   See also the\n   block\n\tOO\n\tOO\n",
        "A ship:\n.O.\n..O\nOOO\nA block, which is\nstill:\nOO\nOO\n",
    ] {
        assert_glider(text);
        read_with_notice(text, "more patterns");
    }
}

#[test]
fn small_talk_before_a_pattern_does_not_refuse_it() {
    for words in ["Hi", ":)", "=====", "Like 2o$2o! but it moves", "1 2"] {
        assert_glider(format!("{words}\n{GLIDER}"));
        assert_glider(format!("{words}\n\nHere:\n.O\n..O\nOOO"));
    }
}

#[test]
fn words_after_the_end_mark_are_neither_cells_nor_a_reason_to_drop_any() {
    assert_clean_glider("x = 3, y = 3\nbo$2bo$\n3o! which flies to the south-east");
}

#[test]
fn a_script_that_leaves_the_cells_alone_is_passed_over() {
    assert_clean_glider(format!(
        "#C [[ COLOR PASTE Red LABEL 0 0 4 \"PASTE it\" ]]\n{GLIDER}"
    ));
    assert_clean_glider(format!("[[ RLE block\n2o$2o!\n]]\n{GLIDER}"));
    assert_clean_glider("[[\nRLE block\n2o$2o!\n]]\nbo$2bo$3o!\n[[ RLE dot 2o$o! ]]");
}

#[test]
fn a_rule_that_is_only_spoken_of_is_pointed_out() {
    for words in [
        "#C Also works in B36/S23",
        "!A HighLife ship",
        "In HighLife:",
        "!Name: HighLife ship",
    ] {
        let text = format!("{words}\n.O\n..O\nOOO");
        assert_glider(text.clone());
        read_with_notice(text, "speaks of B36/S23");
    }
    read_with_notice("!Seeds\nOO", "speaks of B2/S");
    assert_clean_glider(format!("#C HighLife\n{GLIDER}"));
}

#[test]
fn comments_past_the_limit_are_said_to_be_left_out() {
    let comments = "#C Some words that fill a line.\n".repeat(40_000);
    for text in [format!("{comments}{GLIDER}"), format!("{GLIDER}{comments}")] {
        read_with_notice(text, "1 MiB of its comments");
    }
    let long = "word ".repeat(2000);
    let pattern = read(format!("{GLIDER}#C {long}")).unwrap();
    assert_eq!(pattern.comments()[1], long.trim_end());
}

#[test]
fn a_name_in_another_encoding_costs_no_cell() {
    let file = [b"#N \xcf\xeb\xe0\xed\xe5\xf0\n", &GLIDER.as_bytes()[10..]].concat();
    assert_glider(file.clone());
    read_with_notice(file, "line 1 is not UTF-8");
}
