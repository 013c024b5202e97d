//! What is written comes back, and a failed write loses nothing.

use super::helpers::*;
use crate::support::formats::Format;
use crate::support::*;
use proptest::prelude::*;

#[test]
fn notes_are_kept_and_stay_harmless() {
    let mut pattern =
        read(["#N Café \x1b[31m\n".as_bytes(), &GLIDER.as_bytes()[10..]].concat()).unwrap();
    assert_eq!(
        *notes_of(&mut pattern),
        Notes {
            name: Some("Café  [31m".into()),
            author: Some("Richard K. Guy".into()),
            comments: vec!["It moves.".into()]
        }
    );
    let error = read("x = 1, y = 1, rule = \x1b[2Jboo\no!").unwrap_err();
    assert!(!error.to_string().contains('\x1b'));
    notes_of(&mut pattern).comments = [
        "one\n3o!\rx = 9, y = 9",
        "Rule: B2/S",
        "XRLE Pos=5,5",
        "[code]OO",
        &"long ".repeat(30_000),
    ]
    .map(String::from)
    .into();
    for format in FORMATS {
        assert_glider(written(&pattern, format));
        assert_eq!(
            read(written(&pattern, format)).unwrap().name(),
            Some("Café  [31m")
        );
    }
}

#[test]
fn every_format_gives_the_comments_back_as_they_were() {
    let mut pattern = read(GLIDER).unwrap();
    let lookalikes = [
        "  indented",
        ".O.O",
        "3 4",
        "2o$2o!",
        "B36/S23",
        "#N/A,1",
        "xs4_33",
        "",
    ];
    for comment in lookalikes {
        notes_of(&mut pattern).comments.push(comment.into());
        for format in FORMATS {
            let back = read(written(&pattern, format)).unwrap();
            assert_eq!(back.comments(), pattern.comments(), "{format:?}");
            assert_eq!(back.rule(), Rule::LIFE, "{format:?}");
            assert_eq!(back.notices(), [""; 0], "{format:?}");
        }
    }
}

#[test]
fn a_soup_whose_rows_would_not_fit_is_refused_as_text() {
    let widest = Pattern::soup(size(2_000_000_000, 64), Density::HALF, 1);
    let budget = Budget::new(1 << 30);
    let outcome = formats::write(&widest, Format::Rle, &budget, &mut Vec::new(), &go());
    assert_eq!(outcome.unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn every_format_gives_back_what_was_written() {
    let cells = prop::collection::vec((-90..90i64, -70..70i64), 0..400);
    let far = -(1i64 << 61)..1 << 61;
    let topology_and_distance = prop_oneof![
        (Just(Topology::Plane), prop_oneof![Just(0), far]),
        Just((Topology::Wrap(size(181, 140)), 0)),
        Just((Topology::Dead(size(180, 141)), 0)),
    ];
    let cases = (cells, any_rule(), topology_and_distance, any::<u64>());
    for_all(
        40,
        cases,
        |(cells, rule, (topology, distance), generation)| {
            let cells = moved(&set(&cells), distance, -distance);
            let mut tiles = pattern_of(&cells, rule, topology);
            *generation_of(&mut tiles) = generation;
            let tree = read(written(&tiles, Format::Macrocell)).unwrap();
            for format in FORMATS {
                for source in [&tiles, &tree] {
                    let mut back = read(written(source, format)).unwrap();
                    assert_same(&live_in(&back), &cells, &format!("{format:?}"));
                    assert_eq!(back.rule(), rule, "{format:?}");
                    assert_eq!(back.topology(), topology, "{format:?}");
                    assert_eq!(*generation_of(&mut back), generation, "{format:?}");
                }
            }
        },
    );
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
    assert!(full.is_err());
    assert_eq!(std::fs::read_to_string(&path).unwrap(), GLIDER);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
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

#[test]
fn a_simulation_saves_its_patterns_notes_and_says_when_it_was_edited() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("glider.rle");
    let options = lifeboard::Options::default();
    let mut life = lifeboard::Simulation::new(&read(GLIDER).unwrap(), &options).unwrap();
    life.advance(4).unwrap();
    life.save(&path).unwrap();
    let saved = Pattern::open(&path).unwrap();
    assert_eq!(saved.author(), Some("Richard K. Guy"));
    assert_eq!(saved.comments(), ["It moves."]);

    life.set([Cell::new(9, 9)], true).unwrap();
    let edited = life.snapshot().unwrap();
    assert_eq!(edited.name(), None);
    assert_eq!(
        edited.comments()[0],
        "Edited from Glider, by Richard K. Guy."
    );
}
