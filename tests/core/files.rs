//! Reading and writing, with files as they really are.

use crate::support::formats::{Format, Input, ReadOptions};
use crate::support::*;
use proptest::prelude::*;
use std::io::Write;

const GLIDER: &str =
    "#N Glider\n#O Richard K. Guy\n#C It moves.\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";

fn read(bytes: impl Into<Vec<u8>>) -> Result<Pattern> {
    formats::read_placed(
        &Input::bytes("test", bytes),
        &ReadOptions::within(&Budget::new(1 << 30)),
    )
}

fn written(pattern: &Pattern, format: Format) -> Vec<u8> {
    let mut bytes = Vec::new();
    formats::write(pattern, format, &Budget::new(1 << 30), &mut bytes, &go()).unwrap();
    bytes
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    packed.write_all(bytes).unwrap();
    packed.finish().unwrap()
}

#[track_caller]
fn assert_glider(bytes: impl Into<Vec<u8>>) {
    let bytes = bytes.into();
    let what = String::from_utf8_lossy(&bytes).into_owned();
    let pattern = read(bytes).unwrap_or_else(|error| panic!("{what}: {error}"));
    assert_same(
        &live_in(&pattern),
        &set(&[(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]),
        &what,
    );
    assert_eq!(pattern.rule(), Rule::LIFE);
}

#[track_caller]
fn assert_refused(bytes: impl Into<Vec<u8>>, words: &str) {
    let error = read(bytes).unwrap_err().to_string();
    assert!(
        error.starts_with("test") && error.contains(words),
        "{error}"
    );
}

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
            assert_glider(
                text.encode_utf16()
                    .flat_map(u16::to_le_bytes)
                    .collect::<Vec<_>>(),
            );
            assert_glider(
                text.encode_utf16()
                    .flat_map(u16::to_be_bytes)
                    .collect::<Vec<_>>(),
            );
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
    assert_eq!(live_in(&read("x = 0, y = 0\n1\n2o!").unwrap()).len(), 12);
    assert_same(
        &live_in(&read("2o$2o3$2o$2o!").unwrap()),
        &set(&[
            (0, 0),
            (1, 0),
            (0, 1),
            (1, 1),
            (0, 4),
            (1, 4),
            (0, 5),
            (1, 5),
        ]),
        "a count before $",
    );
    assert_same(
        &live_in(&read("!\nO\n\nO").unwrap()),
        &set(&[(0, 0), (0, 2)]),
        "an empty row",
    );
    assert_eq!(
        live_in(&read(format!("x = 0, y = 0\n{}!", "2o3b".repeat(100_000))).unwrap()).len(),
        200_000
    );
    assert_eq!(
        live_in(&read("o17000000b$19000000$17000000bo!").unwrap()).len(),
        2
    );
    assert!(live_in(&read("x = 0, y = 0\n!").unwrap()).is_empty());
}

#[test]
fn life_history_opens_with_its_odd_states_alive() {
    assert_glider("x = 3, y = 3, rule = LifeHistory\nBAD$FBC$EAC!");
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
        ("B2/S", "B2/S"),
        ("B234", "B234/S"),
        ("/2", "B2/S"),
        ("day and night", "B3678/S34678"),
    ] {
        assert_eq!(
            read(format!("x = 1, y = 1, rule = {spelling}\no!"))
                .unwrap()
                .rule()
                .to_string(),
            rule
        );
    }
    assert_eq!(
        read("x = 1, y = 1, rule = 23/3:T10\no!")
            .unwrap()
            .topology(),
        Topology::Wrap(size(10, 10))
    );
    let walled = read("x = 3, y = 3, rule = B3/S23:P4,6\nbo$2bo$3o!").unwrap();
    assert!(
        walled.topology() == Topology::Dead(size(4, 6))
            && live_in(&walled).contains(&Cell::new(0, -1))
    );
    assert_refused(
        "x = 9, y = 1, rule = B3/S23:T4,4\n9o!",
        "the pattern is 9×1 but the board is 4×4",
    );
}

#[test]
fn what_we_do_not_run_is_refused_by_family_unless_a_rule_is_given() {
    for (rule, family) in [
        ("B0/S", "B0"),
        ("B2-a/S12", "non-totalistic"),
        ("345/2/4", "Generations"),
        ("B2/S34H", "hexagonal"),
        ("B2/S013V", "von Neumann"),
        ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
        ("WireWorld", "rule table"),
        ("B3/S23:K40*,20", "Klein bottle"),
        ("B3/S23:T30+7,20", "shifted torus"),
        ("B3/S23:T0,68", "tube"),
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
fn what_is_past_the_limits_or_no_pattern_is_refused() {
    assert_refused("x = 1, y = 1\n1000000000000000000o!", "memory budget");
    assert_refused(
        format!("x = 1, y = 1\n{}!", "99999o64$".repeat(5000)),
        "memory budget",
    );
    assert_refused(
        "x = 1, y = 1\n99999999999999999999999bo!",
        "coordinate range",
    );
    assert_refused("[M2]\n*$\n4 1 2 0 0\n", "line 3: a node refers forward");
    assert_refused("[M2]\n*$\n5 1 0 0 0\n", "level");
    assert_refused([0u8, 0, 0, 7, 0, 200].repeat(99), "binary");
    assert_refused("<!DOCTYPE html>\n<html><body>404</body></html>", "web page");
    assert_refused("", "empty");
    let whole = gzipped(&written(
        &soup(Topology::Wrap(size(300, 300)), 1),
        Format::Rle,
    ));
    assert_refused(&whole[..whole.len() / 2], "cut short");
    assert_refused(
        [
            gzipped(b"x = 1, y = 1\n"),
            gzipped(&vec![b' '; 8 << 20]).repeat(400),
        ]
        .concat(),
        "memory budget",
    );

    let solid: String = ["[M2]".to_owned(), "**$**$".to_owned()]
        .into_iter()
        .chain((4..40).map(|level| format!("{level} {0} {0} {0} {0}", level - 3)))
        .map(|line| line + "\n")
        .collect();
    let pattern = read(solid).unwrap();
    assert_eq!(
        Board::new(&pattern, &on(EngineKind::Tiles), &go())
            .err()
            .unwrap()
            .kind(),
        ErrorKind::TooLarge
    );
    assert!(
        formats::write(
            &pattern,
            Format::Rle,
            &Budget::new(1 << 30),
            &mut Vec::new(),
            &go()
        )
        .unwrap_err()
        .to_string()
        .contains(".mc")
    );
}

#[test]
fn a_pattern_that_is_large_but_inside_the_budget_is_read_whole() {
    let pattern = read(format!("x = 1, y = 1\n{}!", "64000o64$".repeat(200))).unwrap();
    assert_eq!(
        cells_of(&pattern)
            .flattened(&Budget::unlimited())
            .unwrap()
            .population(),
        64_000 * 200
    );
}

#[test]
fn notes_are_kept_and_stay_harmless() {
    let mut pattern = read(
        [
            b"#N Caf\xe9 \x1b[31m\n".as_slice(),
            &GLIDER.as_bytes()[10..],
        ]
        .concat(),
    )
    .unwrap();
    assert_eq!(
        *notes_of(&mut pattern),
        Notes {
            name: Some("Café  [31m".into()),
            author: Some("Richard K. Guy".into()),
            comments: vec!["It moves.".into()]
        }
    );
    assert!(
        !read("x = 1, y = 1, rule = \x1b[2Jboo\no!")
            .unwrap_err()
            .to_string()
            .contains('\x1b')
    );
    notes_of(&mut pattern).comments = [
        "one\n3o!\rx = 9, y = 9",
        "Rule: B2/S",
        "XRLE Pos=5,5",
        "[code]OO",
        &"long ".repeat(30_000),
    ]
    .map(String::from)
    .into();
    for format in [
        Format::Rle,
        Format::Plaintext,
        Format::Life106,
        Format::Macrocell,
        Format::Snapshot,
    ] {
        assert_glider(written(&pattern, format));
        assert_eq!(
            read(written(&pattern, format)).unwrap().name(),
            Some("Café  [31m")
        );
    }
}

#[test]
fn every_format_gives_back_what_was_written() {
    let cells = prop::collection::hash_set((-90..90i64, -70..70i64), 0..400);
    let place = prop_oneof![Just(0), -(1i64 << 61)..1 << 61];
    for_all(
        40,
        (cells, any_rule(), 0..3usize, place, any::<u64>()),
        |(cells, rule, edges, far, generation)| {
            let topology = [
                Topology::Plane,
                Topology::Wrap(size(181, 140)),
                Topology::Dead(size(180, 141)),
            ][edges];
            let far = if edges == 0 { far } else { 0 };
            let cells = moved(&set(&cells.into_iter().collect::<Vec<_>>()), far, -far);
            let mut pattern = pattern_of(&cells, rule, topology);
            *generation_of(&mut pattern) = generation;
            for format in [
                Format::Rle,
                Format::Plaintext,
                Format::Life106,
                Format::Macrocell,
                Format::Snapshot,
            ] {
                // The second trip takes a tree through every writer.
                for source in [
                    pattern.clone(),
                    read(written(&pattern, Format::Macrocell)).unwrap(),
                ] {
                    let mut back = read(written(&source, format)).unwrap();
                    assert_same(&live_in(&back), &cells, &format!("{format:?}"));
                    assert_eq!(
                        (back.rule(), back.topology(), *generation_of(&mut back)),
                        (rule, topology, generation),
                        "{format:?}"
                    );
                }
            }
        },
    );
}

#[test]
fn no_damage_to_a_snapshot_goes_unnoticed() {
    let whole = written(&named("acorn"), Format::Snapshot);
    // Bytes 24 to 29 are gzip's time stamp and system, which hold nothing of ours.
    for at in (12..whole.len()).filter(|at| !(23..30).contains(at)) {
        let mut damaged = whole.clone();
        damaged[at] ^= 0x10;
        match read(damaged) {
            Ok(pattern) => assert_same(
                &live_in(&pattern),
                &live_in(&named("acorn")),
                "an unused bit",
            ),
            Err(error) => assert!(error.to_string().contains("damaged"), "{error}"),
        }
        assert_refused(&whole[..at], "damaged");
    }
    assert_refused(
        [
            &whole[..12],
            &2u32.to_le_bytes(),
            &(!2u32).to_le_bytes(),
            &whole[20..],
        ]
        .concat(),
        "newer version",
    );
}

#[test]
fn snapshots_of_format_1_open() {
    let open = |name: &str| {
        Pattern::open(format!("{}/tests/data/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
    };
    let expected = stepped(
        &live_in(&named("gosper-glider-gun")),
        Rule::LIFE,
        Topology::Plane,
        100,
    );
    for name in ["v1-tiles.lifeboard", "v1-tree.lifeboard"] {
        let mut pattern = open(name);
        assert_same(&live_in(&pattern), &expected, name);
        assert_eq!(
            (*generation_of(&mut pattern), pattern.name()),
            (100, Some("Gosper glider gun"))
        );
    }
}

#[test]
fn a_failed_write_leaves_the_old_file_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("board.rle");
    std::fs::write(&path, GLIDER).unwrap();
    let full = formats::replace_file(&path, |file| {
        file.write_all(b"half")?;
        Err(std::io::Error::from(std::io::ErrorKind::StorageFull).into())
    });
    assert!(
        full.is_err()
            && std::fs::read_to_string(&path).unwrap() == GLIDER
            && std::fs::read_dir(folder.path()).unwrap().count() == 1
    );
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
    ] {
        let pattern = read(format!("{header}\nbo$2bo$3o!")).unwrap();
        assert_eq!(
            (pattern.rule().to_string().as_str(), live_in(&pattern).len()),
            ("B36/S23", 5),
            "{header}"
        );
    }
    assert_eq!(
        read("!Rule: B36 / S23\nOOO").unwrap().rule().to_string(),
        "B36/S23"
    );
}

#[test]
fn a_row_with_a_slip_in_it_is_an_error_and_not_prose() {
    for text in [
        "!Name: g\n.O. top\n..O\nOOO",
        "!Name: g\n-O-\n--O\nOOO",
        "!Name: g\n.0.\n..0\n000",
        "b2o$2o$b?o$\n2bo$3o!",
        " *\n  *\n***",
        "x = 3, y = 3\nbo$\nand then\n2bo$3o!",
    ] {
        assert_refused(text, "line ");
    }
    assert_glider("x = 3, y = 3\nbo$2bo$3o\nThanks for looking!");
    assert_glider("#P 1 0\n*\n#P 0 1\n..*\n***");
}

#[test]
fn a_snapshot_with_a_cell_outside_the_coordinate_range_is_damaged() {
    let whole = written(
        &pattern_of(&set(&[(1 - (1 << 62), 0)]), Rule::LIFE, Topology::Plane),
        Format::Snapshot,
    );
    let mut body = Vec::new();
    std::io::copy(&mut flate2::read::GzDecoder::new(&whole[20..]), &mut body).unwrap();
    let first_row = body.len() - 513;
    body[first_row] = 1;
    assert_refused(
        [&whole[..20], &gzipped(&body)].concat(),
        "outside the coordinate range",
    );
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("precious.rle");
    std::fs::write(&path, "3o!").unwrap();
    let mut permissions = std::fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&path, permissions).unwrap();
    let error =
        formats::write_file(&named("glider"), &path, &Budget::new(1 << 20), &go()).unwrap_err();
    assert!(error.to_string().contains("read-only"), "{error}");
    assert_eq!(std::fs::read(&path).unwrap(), b"3o!");
}
