//! A file whose cells or future are in doubt is refused, and opens under each reading that the
//! refusal lists.

use super::helpers::*;
use crate::support::formats::Format;
use crate::support::*;

#[test]
fn a_file_that_was_cut_short_opens_only_as_it_is() {
    let board = soup(Topology::Wrap(size(80, 80)), 3);
    for format in [Format::Rle, Format::Macrocell] {
        let text = String::from_utf8(written(&board, format)).unwrap();
        let end_of_line = text[..text.len() / 2].rfind('\n').unwrap();
        assert_refused(&text[..=end_of_line], "cut short");
    }
    for (text, population) in [
        ("x = 3, y = 3\nbo$2bo$", 2),
        ("x = 3, y = 3\nbo$bo$2o", 4),
        ("x = 3, y = 3\n3o$2bo$b", 4),
        ("3o$2bo$2b", 4),
        ("x = 3, y = 3", 0),
        ("bo$2bo$3", 2),
        ("0 1 0\n0 0 1\n1 1", 4),
        ("[[0, 1, 0], [0, 0, 1],", 2),
        ("[4, 0, 5, 0, 6, 0, 7", 3),
        ("#MCell 4.20\n#L .A$..A$3", 2),
    ] {
        assert_readings(text, "cut short", &[("as-is", population)]);
    }
}

#[test]
fn rle_that_lacks_only_its_end_mark_opens() {
    assert_clean_glider("x = 3, y = 3\nbo$2bo$3o");
    assert_eq!(live_in(&read("x = 3, y = 3\n3o$2bo$bob").unwrap()).len(), 5);
    let upside_down = read_with_notice("x = 3, y = 3\n3o$2bo$bo", "'!'");
    assert_eq!(live_in(&upside_down).len(), 5);
}

#[test]
fn zeros_and_ones_in_twos_are_coordinates_or_a_matrix() {
    let readings = [("coordinates", 2), ("matrix", 4)];
    for text in [
        "1 1\n0 1\n0 1",
        "1,1\n0,1\n0,1",
        "[1, 1, 0, 1, 0, 1]",
        "[[1, 1], [0, 1], [0, 1]]",
        "[\n[1, 1],\n[0, 1],\n[0, 1]\n]",
    ] {
        assert_readings(text, "coordinates or a matrix", &readings);
    }
    for text in ["x,y\n1,1\n0,1", "#Life 1.06\n1 1\n0 1", "[(1, 1), (0, 1)]"] {
        assert_eq!(live_in(&read(text).unwrap()), set(&[(1, 1), (0, 1)]));
    }
}

#[test]
fn a_row_that_cannot_be_read_is_never_left_out() {
    for (text, population) in [
        ("0,1,0\n#N/A,#N/A,#N/A\n", 1),
        ("#N/A,0,0\n0,0,1\n1,1,1\n", 4),
        ("inf,1,0\n0,0,1\n1,1,1\n", 4),
        ("0 1 0\n0 0 1\nnan nan nan\n", 2),
        ("x,y\n#DIV/0!,0\n2,1\n0,2\n", 2),
        ("x,y\n2,1\nNaN,0\n", 1),
        ("x,y\n2,1\n#N/A,#N/A\n3,1\n", 2),
        ("620\n8 0\n11 0\n", 2),
        ("#..O.\nO...O\n.OO..\n", 4),
        (".O.\n..O\nOOO  (a glider)", 2),
        ("Glider: .O.\n        ..O\n        OOO", 4),
        ("#O#\n##O\nOOO", 3),
        ("Try this: bo$2b\no$3o!", 4),
    ] {
        assert_readings(text, "could be cells", &[("as-is", population)]);
    }
    assert_refused("0,1,0\n#N/A,#N/A,#N/A\n1,1,1\n", "line 2: '#N/A");
    assert_readings("0,1,0\n0,1\n1,1,1\n", "line 2", &[("as-is", 5)]);
}

#[test]
fn rows_after_a_break_are_the_same_pattern_or_another() {
    let readings = [("first", 3), ("joined", 7)];
    assert_readings("1,1,1\n\n1,1,0\n1,1,0\n", "an empty line", &readings);
    assert_readings("!blinker\nOOO\n!block\nOO\nOO\n", "a comment", &readings);
    assert_readings("OOO\nO\nand the rest\nOO\n", "middle", &[("first", 4)]);
    assert_readings("x = 3, y = 3\nbo$!\n2bo$3o!", "last row", &[("first", 1)]);
}

#[test]
fn what_acts_on_the_cells_is_not_dropped() {
    for text in [
        "#C [[ PASTE 3o! 4 4 ]]\nx = 1, y = 1\no!",
        "x = 1, y = 1\no!\n[[ RLE dot 2o$2o!\npaste dot 4 4 ]]",
        "x = 1, y = 1\no! [[ PASTET 9 PASTE 3o! 4 4 ]]",
        "x = 1, y = 1\no!\n:)\n#C [[ RANDOMIZE ]]",
    ] {
        assert_readings(text, "viewer script", &[("as-is", 1)]);
    }
    let noisy = "#MCell 4.20\n#DIV #NOISE,act=1,cycl=1,cell=1,stt=1\n#L 3A";
    assert_readings(noisy, "noise", &[("as-is", 3)]);
    let timeline = "[M2]\n#FRAMES 2 0 1^0\n*$\n#FRAME 0 1\n**$\n#FRAME 1 2";
    assert_readings(timeline, "timeline", &[("as-is", 2)]);
    assert_readings("x = 3, y = 1\nb2o**!", "'*'", &[("as-is", 4)]);
}

#[test]
fn the_live_symbol_is_picked_where_its_ink_does_not_tell() {
    let readings = [("alive=x", 5), ("alive=o", 4)];
    assert_readings("oxo\noox\nxxx", "which symbol", &readings);
    assert_readings(".X.\n..O\nOOO", "both", &[("as-is", 5)]);
    let on_black = "⬛⬛⬛⬛\n⬛⬜⬜⬛\n⬛⬜⬜⬛\n⬛⬛⬛⬛";
    let readings = [("alive=⬛", 12), ("alive=⬜", 4)];
    assert_readings(on_black, "which symbol", &readings);
}

#[test]
fn symbols_in_twos_are_one_cell_or_two() {
    assert_readings("████\n████", "in twos", &[("scale=1", 8), ("scale=2", 4)]);
    let readings = [("scale=1", 10), ("scale=2", 5)];
    assert_readings("  ##\n    ##\n######", "in twos", &readings);
    for beacon in ["##\n##\n  ##\n  ##", "OO..\nOO..\n..OO\n..OO"] {
        assert_eq!(live_in(&read(beacon).unwrap()).len(), 8);
    }
}

#[test]
fn one_of_two_rules_is_picked() {
    for (text, rules) in [
        (
            "x = 1, y = 1, rule = Land Rush\no!",
            ["B35/S234578", "B36/S234578"],
        ),
        ("#C B36/S23\n#C B38/S23\n2o$o!", ["B36/S23", "B38/S23"]),
    ] {
        for rule in rules {
            assert_refused(text, rule);
            assert_eq!(read_as(text, &[rule]).unwrap().rule().to_string(), rule);
        }
    }
}

#[test]
fn a_reading_that_answers_another_doubt_does_not_let_a_file_in() {
    let error = read_as("1 1\n1 1", &["as-is"]).unwrap_err();
    assert!(error.to_string().contains("matrix"), "{error}");
}
