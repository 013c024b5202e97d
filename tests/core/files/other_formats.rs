//! Apgcodes, MCell, the corners of macrocell, and the formats that are refused by name.

use super::helpers::*;
use crate::support::*;

#[test]
fn an_apgcode_is_the_object_that_it_names() {
    for (code, name) in [
        ("xs4_33", "block"),
        ("xq4_6frc", "lightweight spaceship"),
        ("xp15_4r4z4r4", "pentadecathlon"),
        ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", "pulsar"),
    ] {
        let pattern = read(format!("{code}\n")).unwrap();
        let found = identify(&pattern, 100, &on(EngineKind::Auto), &go()).unwrap();
        assert_eq!(found.name, Some(name));
        assert!(pattern.notices().is_empty());
    }
    let two_blinkers = set(&[(0, 0), (0, 1), (0, 2), (6, 0), (6, 1), (6, 2)]);
    assert_eq!(live_in(&read("xp2_7y17").unwrap()), two_blinkers);
    assert_refused("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "no cells");
}

#[test]
fn mcell_files_open_if_we_run_their_rule() {
    let file = |game: &str, rule: &str| {
        format!("#MCell 4.20\n#GAME {game}\n#RULE {rule}\n#D A ship\n#L .A$..A$\n#L 3A\n")
    };
    assert_clean_glider(file("Life", "23/3"));
    let highlife = read(file("Life", "23/36")).unwrap();
    assert_eq!(highlife.rule().to_string(), "B36/S23");
    assert_refused(file("Generations", "345/2/4"), "Generations");
}

#[test]
fn the_south_east_quarter_of_a_macrocell_root_of_any_level_starts_at_0_1() {
    for nodes in [
        "1 0 0 0 1",
        "1 1 0 0 0\n2 0 0 0 1",
        "$$$$....*$",
        "*$\n4 0 0 0 1",
        "*$\n4 1 0 0 0\n5 0 0 0 2",
    ] {
        let pattern = read(format!("[M2]\n{nodes}")).unwrap();
        assert_eq!(live_in(&pattern), set(&[(0, 1)]), "{nodes}");
    }
}

#[test]
fn a_small_macrocell_root_keeps_its_four_corners() {
    let text = "[M2]\n*$\n.......*$\n$$$$$$$*$\n$$$$$$$.......*$\n4 1 2 3 4";
    let corners = set(&[(-8, -7), (7, -7), (-8, 8), (7, 8)]);
    assert_eq!(live_in(&read(text).unwrap()), corners);
}

#[test]
fn a_format_that_we_do_not_read_is_refused_by_its_name() {
    for (start, name) in [
        (&b"GIF89a\x03\0\x03\0"[..], "GIF"),
        (b"\xff\xd8\xff\xe0", "JPEG"),
        (b"P2\n2 1\n255\n0 255\n", "PGM"),
        (b"@RULE Wires\n@TABLE\n0,1,0,1\n", "rule table"),
        (b"import golly as g\ng.putcells([0, 1])\n", "Golly script"),
        (b"!Name: ship\n.O\n2.O\n3O\n", "dbLife"),
    ] {
        assert_refused(start, name);
    }
}

#[test]
fn words_that_look_like_the_mark_of_another_format_do_not_hide_a_pattern() {
    let custard = format!("#C {}custard", "-".repeat(253));
    for words in [
        "From golly.sourceforge.net:",
        "import this into golly",
        "#C From WEBPAGE",
        &custard,
    ] {
        assert_glider(format!("{words}\n{GLIDER}"));
    }
}
