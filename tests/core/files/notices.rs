//! What a reader says of a file that it could open, but not as a whole.

use super::helpers::*;
use crate::support::formats::Format;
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
fn a_first_line_with_a_slip_is_not_passed_over_in_silence() {
    read_with_notice("620\n8 0\n11 0\n", "line 1 could be cells");
    read_with_notice("!..#.\n#...#\n.##..\n", "line 1 could be cells");
}

#[test]
fn words_after_the_end_mark_are_neither_cells_nor_a_reason_to_drop_any() {
    assert_clean_glider("x = 3, y = 3\nbo$2bo$\n3o! which flies to the south-east");
}

#[test]
fn a_file_that_was_cut_short_says_so() {
    let board = soup(Topology::Wrap(size(80, 80)), 3);
    for format in [Format::Rle, Format::Macrocell] {
        let text = String::from_utf8(written(&board, format)).unwrap();
        let end_of_line = text[..text.len() / 2].rfind('\n').unwrap();
        read_with_notice(&text[..=end_of_line], "cut short");
    }
    read_with_notice("0 1 0\n0 0 1\n1 1", "cut short");
    read_with_notice("[[0, 1, 0], [0, 0, 1],", "cut short");
}

#[test]
fn what_would_change_the_run_is_not_dropped_in_silence() {
    read_with_notice("x = 4, y = 1, rule = LifeHistory\n3AF!", "state 6");
    read_with_notice("#C [[ PASTE 3o! 4 4 ]]\nx = 1, y = 1\no!", "script");
    assert_clean_glider(format!("#C [[ ZOOM 8 THEME Blues ]]\n{GLIDER}"));
}

#[test]
fn a_name_in_another_encoding_costs_no_cell() {
    let file = [b"#N \xcf\xeb\xe0\xed\xe5\xf0\n", &GLIDER.as_bytes()[10..]].concat();
    assert_glider(file.clone());
    read_with_notice(file, "line 1 is not UTF-8");
}
