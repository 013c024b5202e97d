//! Patterns that are drawn: in two symbols, as a matrix, or as an image.

use super::helpers::*;
use crate::support::*;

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
}

#[test]
fn a_spreadsheets_error_costs_no_row_in_silence() {
    assert_refused("y,x\nNaN,0\n2,1\n0,2\n", "line 2");
    read_with_notice("x,y\n#DIV/0!,0\n2,1\n0,2\n", "line 2 could be cells");
    read_with_notice("x,y\n2,1\nNaN,0\n", "line 3 could be cells");
    read_with_notice("inf,1,0\n0,0,1\n1,1,1\n", "line 1 could be cells");
    read_with_notice("0,1,0\n\n0,0,1\n1,1,1\n", "an empty line");
}

#[test]
fn doubt_about_the_live_symbol_is_told() {
    let pattern = read_with_notice(drawn("o", "x", ""), "'x' was taken to be");
    assert_eq!(live_in(&pattern).len(), 5);
}

/// A glider in the corner of a square of the background.
fn png_of(colour: png::ColorType, background: &[u8], live: &[u8], side: usize) -> Vec<u8> {
    let is_live = |x: usize, y: usize| x < 3 && y < 3 && ROWS[y][x];
    let pixel = |index| {
        if is_live(index % side, index / side) {
            live
        } else {
            background
        }
    };
    let pixels: Vec<u8> = (0..side * side).flat_map(pixel).copied().collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, side as u32, side as u32);
    encoder.set_color(colour);
    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data(&pixels).unwrap();
    writer.finish().unwrap();
    file
}

#[test]
fn the_background_of_a_png_is_dead() {
    use png::ColorType::{Grayscale, Rgb, Rgba};
    assert_clean_glider(png_of(Grayscale, &[255], &[0], 3));
    assert_clean_glider(png_of(Grayscale, &[0], &[255], 10));
    assert_clean_glider(png_of(Rgb, &[250, 240, 230], &[200, 0, 0], 10));
    assert_clean_glider(png_of(Rgba, &[0, 0, 0, 0], &[0, 0, 0, 255], 3));
    read_with_notice(png_of(Grayscale, &[40], &[200], 3), "not clear");
}

#[test]
fn the_black_pixels_of_a_pbm_are_alive() {
    assert_clean_glider("P1\n# A ship\n3 3\n0 1 0\n0 0 1\n1 1 1\n");
    assert_clean_glider("P1 3 3 010001111");
    assert_clean_glider(b"P4\n3 3\n\x40\x20\xe0".as_slice());
    // The bits that pad a row are not cells.
    assert_clean_glider(b"P4\n3 3\n\x5f\x3f\xff".as_slice());
}

#[test]
fn an_image_that_is_cut_short_is_refused() {
    let whole = png_of(png::ColorType::Grayscale, &[255], &[0], 100);
    assert_refused(&whole[..whole.len() - 30], "cut short");
    assert_refused("P1 3 3 010001", "cut short");
    assert_refused(b"P4\n3 3\n\x40".as_slice(), "cut short");
}
