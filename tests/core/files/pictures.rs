//! Patterns that are drawn: in two symbols, or as a matrix.

use super::helpers::*;

const ROWS: [[bool; 3]; 3] = [
    [false, true, false],
    [false, false, true],
    [true, true, true],
];

fn drawn(dead: &str, live: &str, separator: &str) -> String {
    let line = |row: [bool; 3]| row.map(|is_live| if is_live { live } else { dead });
    ROWS.map(|row| line(row).join(separator)).join("\n")
}

#[test]
fn any_two_symbols_make_a_picture() {
    for (dead, live) in [
        (".", "#"),
        ("-", "X"),
        ("_", "@"),
        ("b", "o"),
        (".", "0"),
        ("0", "1"),
        ("·", "█"),
        ("□", "■"),
        ("⬜", "⬛"),
        ("⚪", "🟩"),
    ] {
        assert_clean_glider(drawn(dead, live, ""));
        assert_clean_glider(drawn(dead, live, " "));
        assert_clean_glider(format!("My ship:\n\n{}\n\nBye", drawn(dead, live, "")));
    }
    for live in ["*", "#", "o", "Q"] {
        assert_clean_glider(drawn(" ", live, ""));
    }
}

#[test]
fn a_matrix_is_read_as_programs_print_it() {
    for separator in [",", ", ", ";", "\t"] {
        assert_clean_glider(drawn("0", "1", separator));
    }
    assert_clean_glider(drawn("0.000e+00", "1.000e+00", " "));
    assert_clean_glider(drawn("FALSE", "TRUE", ","));
    assert_clean_glider("[[0,1,0],[0,0,1],[1,1,1]]");
    assert_clean_glider("[0 1 0; 0 0 1; 1 1 1]");
    assert_clean_glider("{0, 1, 0,\n 0, 0, 1,\n 1, 1, 1}");
    assert_clean_glider("ship = [[0, 1, 0],\n        [0, 0, 1],\n        [1, 1, 1]]");
    assert_clean_glider("array([[0, 1, 0],\n       [0, 0, 1],\n       [1, 1, 1]], dtype=uint8)");
    assert_refused("[[0 1 0 ... 0 0 0]\n ...\n [1 1 1 ... 0 0 0]]", "abridged");
    assert_refused("0 1 0;\n0 0 1;\n1 1 1", "line 1");
    assert_clean_glider("[[0 1 0]\n [0 0 1]\n [1 1 1]]");
    assert_clean_glider("[\n  [0, 1, 0],\n  [0, 0, 1],\n  [1, 1, 1]\n]\n");
}

#[test]
fn a_table_is_read_as_spreadsheets_and_numpy_save_it() {
    assert_clean_glider("0,1,0,\n0,0,1,\n1,1,1,\n");
    assert_clean_glider("My board,,\n,,\n0,1,0\n0,0,1\n1,1,1\n,,\n");
    assert_clean_glider(",X,\n,,X\nX,X,X\n");
    assert_clean_glider("x,y\n1.0,0.0\n2E+00,1\n0,2\n1,2\n2,2\n,\n");
    assert_refused("x,y\n1.5,0\n2,1\n", "line 2");
    assert_refused("y,x\nNaN,0\n2,1\n0,2\n", "line 2");
}

#[test]
fn solid_blocks_in_twos_are_one_cell_each() {
    assert_clean_glider(drawn("  ", "██", ""));
    assert_clean_glider(drawn("░░", "██", ""));
}
