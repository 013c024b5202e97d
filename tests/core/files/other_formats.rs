//! Apgcodes, cell lists, dbLife, XLife, MCell, the corners of macrocell, and the formats that are
//! refused by name.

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
fn a_catagolue_address_gives_the_object_and_its_rule() {
    for start in ["https://catagolue.hatsya.com", "catagolue.hatsya.com"] {
        let pattern = read(format!("{start}/object/xs4_33/b38s23?x=1")).unwrap();
        assert_eq!(live_in(&pattern).len(), 4);
        assert_eq!(pattern.rule().to_string(), "B38/S23");
    }
}

#[test]
fn a_list_of_cells_is_read_as_scripts_print_it() {
    for text in [
        "[1, 0, 2, 1, 0, 2, 1, 2, 2, 2]",
        "{1,0,2,1,0,2,1,2,2,2}",
        "My ship:\n[1, 0, 2,\n 1, 0, 2, 1,\n 2, 2, 2]\nBye",
        "[(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]",
        "ship = [(1, 0), (2, 1), (0, 2),\n (1, 2), (2, 2)]",
        "[[1 0]\n [2 1]\n [0 2]\n [1 2]\n [2 2]]",
        "[\n  [1, 0],\n  [2, 1],\n  [0, 2],\n  [1, 2],\n  [2, 2]\n]",
        "[1, 0]\n[2, 1]\n[0, 2]\n[1, 2]\n[2, 2]",
    ] {
        assert_clean_glider(text);
    }
    assert_glider(format!("[1, 2]\n{GLIDER}"));
    assert_refused("[[1, 0], [2, 1, 7], [0, 2]]", "3 numbers");
}

#[test]
fn dblife_is_plaintext_with_counts() {
    assert_clean_glider("!Name: ship\n.O\n2.O\n3O\n");
    assert_clean_glider("! \"ship\" (cells 5)\n1k1h@!\n.O\n..O\n3O\n.\n.\n.\n.\n");
    let far = read("!\n10.O\n.\n12O3.O").unwrap();
    assert_eq!(live_in(&far).len(), 14);
    assert!(live_in(&far).contains(&Cell::new(15, 2)));
    assert_refused("!\n11.*\n12.*\n10.3*", "no live cell");
    assert_refused("!\n.o\n2.o\n3o", "neither");
    assert_refused("!\n.O....\n.2O...\nOOO...", "line 3");
}

#[test]
fn rows_and_coordinates_may_share_a_file_as_in_xlife() {
    for text in [
        "#R\n1 0\n2 1\n0 2\n1 2\n2 2",
        "#A\n1 0\n2 1\n0 2\n1 2\n2 2",
        "#N Ship\n#R 1 1\n0 -1\n1 0\n#P 0 2\n***",
        "#Life 1.05\n#N\n1 0\n2 1\n0 2\n1 2\n2 2",
        "#Life 1.06\n1 0\n#P 0 1\n..*\n***",
    ] {
        assert_clean_glider(text);
    }
    assert_clean_glider("#Life 1.05\n#D HighLife\n#N\n#P\n.*\n..*\n***");
    assert_refused("#P\n *\n  *\n***", "indented unevenly");
    let pattern = read("#R 23/36\n#R\n1 0\n5 5").unwrap();
    assert_eq!(pattern.rule().to_string(), "B36/S23");
}

/// The corners are those that bgolly gives.
#[test]
fn an_mcell_pattern_lies_where_golly_puts_it() {
    for (board, runs, corner) in [
        ("9x9", "2A$2A", (0, 0)),
        ("8x8", "2A$2A", (-1, -1)),
        ("9x8", "3A$A$A", (-1, -1)),
    ] {
        let pattern = read(format!("#MCell 4.20\n#BOARD {board}\n#L {runs}")).unwrap();
        let bounds = pattern.bounds().unwrap();
        assert_eq!((bounds.left, bounds.top), corner, "{runs} on {board}");
    }
}

#[test]
fn mcell_has_its_own_prefixes_and_a_line_for_gollys_rule() {
    assert_clean_glider("#MCell 4.20\n#DIV #SYSTEM,act=0\n#DIV #NOISE,act=1\n#L .A$..A$3A");
    assert_clean_glider("#MCell 4.20\n#L .bA$..A$3aB");
    let text = "#MCell 4.20\n#GAME Rules table\n#GOLLY B36/S23\n#RULE 1,0,0,0,1\n#L 3A";
    assert_eq!(read(text).unwrap().rule().to_string(), "B36/S23");
}

#[test]
fn mcell_files_open_if_we_run_their_rule() {
    let file = |game: &str, rule: &str| {
        format!("#MCell 4.20\n#GAME {game}\n#RULE {rule}\n#D A ship\n#L .A$..A$\n#L 3A\n")
    };
    assert_clean_glider(file("Life", "23/3"));
    let highlife = read(file("Life", "23/36")).unwrap();
    assert_eq!(highlife.rule().to_string(), "B36/S23");
    let star_wars = read(file("Generations", "345/2/4")).unwrap();
    assert_eq!(star_wars.rule().to_string(), "345/2/4");
    assert_refused(file("Cyclic CA", "R1/T3/C3/NM"), "Cyclic CA");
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
        (b"#B dot\n#P\n*\n#E\n", "XLife"),
        (b"#P\n***\n#I gun.l 20 0\n", "XLife"),
        (b"#N Two guns\n#I gun.l\n#I gun.l 50 0\n", "XLife"),
        (b"[4, 0, 1, 5, 0, 2, 0]", "more than two states"),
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
