//! Every number in every built-in pattern's note, checked by the sparse step.

use crate::support::formats::library;
use crate::support::*;

struct Life(Vec<LiveCells>);

impl Life {
    fn at(&mut self, generation: u64, rule: Rule) -> LiveCells {
        while self.0.len() <= generation as usize {
            self.0
                .push(sparse::step(self.0.last().unwrap(), rule, Topology::Plane));
        }
        self.0[generation as usize].clone()
    }
}

fn shift(from: &LiveCells, to: &LiveCells) -> Option<(i64, i64)> {
    let (a, b) = (from.iter().min()?, to.iter().min()?);
    Some((b.x - a.x, b.y - a.y)).filter(|&(dx, dy)| moved(from, dx, dy) == *to)
}

/// Whether a sentence, with its numbers taken out, is true of the pattern.
fn holds(claim: &str, numbers: &[u64], pattern: &Pattern) -> bool {
    let mut life = Life(vec![live_in(pattern)]);
    let (first, mut at) = (live_in(pattern), |generation: u64| {
        life.at(generation, pattern.rule())
    });
    let population_at = |generation| {
        let mut board = start(pattern, &on(EngineKind::Tiles));
        board.advance(generation, &go()).unwrap();
        board.count().unwrap().population as u64
    };
    let settles = |generation, cells| {
        let found = identify(pattern, 100_000, &on(EngineKind::Auto), &go()).unwrap();
        found.lifespan == Some(generation)
            && (0..6).all(|later| population_at(generation + 6 * later) == cells)
    };
    match (claim, numbers) {
        ("A still life of # cells", &[cells]) => first.len() as u64 == cells && at(1) == first,
        (
            "An oscillator of period #"
            | "The eater swallows each glider, so the whole repeats with period #",
            &[period],
        ) => {
            (1..=period).position(|generation| at(generation) == first) == Some(period as usize - 1)
        }
        (_, &[cells, period]) if claim.starts_with("A spaceship that moves #") => {
            let (dx, dy) = shift(&first, &at(period)).unwrap();
            let sideways = if claim.contains("diagonally") {
                cells
            } else {
                0
            };
            (1..period).all(|generation| shift(&first, &at(generation)).is_none())
                && (dx.abs().max(dy.abs()) as u64, dx.abs().min(dy.abs()) as u64)
                    == (cells, sideways)
        }
        ("From # cells, it settles at generation # with # cells", &[cells, generation, left]) => {
            first.len() as u64 == cells && settles(generation, left)
        }
        ("It settles at generation # with # cells", &[generation, left]) => {
            settles(generation, left)
        }
        ("From # cells, it dies at generation #", &[cells, generation]) => {
            first.len() as u64 == cells
                && !at(generation - 1).is_empty()
                && at(generation).is_empty()
        }
        ("It dies at generation #", &[generation]) => {
            !at(generation - 1).is_empty() && at(generation).is_empty()
        }
        ("A gun of period #", &[period]) => {
            let (second, third) = (at(2 * period), at(3 * period));
            second.is_subset(&third)
                && (third.len() - second.len()) % 5 == 0
                && third != second
                && (1..period).all(|sooner| !second.is_subset(&at(2 * period + sooner)))
        }
        ("It has # cells at generation #", &[cells, generation]) => {
            at(generation).len() as u64 == cells
        }
        (
            "Under HighLife, its # cells make # copies of themselves in # generations",
            &[cells, 2, generation],
        ) => {
            first.len() as u64 == cells
                && at(generation) == &moved(&first, -2, -2) | &moved(&first, 2, 2)
        }
        _ => false,
    }
}

#[test]
fn every_number_in_every_note_is_true() {
    for entry in library::entries() {
        let note = entry.note();
        let claims: Vec<&str> = note
            .split('.')
            .map(str::trim)
            .filter(|sentence| sentence.contains(|c: char| c.is_ascii_digit()))
            .collect();
        assert!(!claims.is_empty(), "{} claims nothing", entry.id);
        for sentence in claims {
            let numbers: Vec<u64> = sentence
                .split(' ')
                .filter_map(|word| word.parse().ok())
                .collect();
            let claim = sentence
                .split(' ')
                .map(|word| {
                    if word.parse::<u64>().is_ok() {
                        "#"
                    } else {
                        word
                    }
                })
                .collect::<Vec<_>>()
                .join(" ");
            assert!(
                holds(&claim, &numbers, &entry.pattern),
                "{}: {sentence}",
                entry.id
            );
        }
    }
}

#[test]
fn every_file_in_patterns_is_built_in() {
    let files: Vec<_> = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/patterns"))
        .unwrap()
        .map(|file| file.unwrap().path())
        .collect();
    assert!(files.len() >= 40 && files.len() == library::entries().len());
    assert!(
        files
            .iter()
            .all(|file| library::find(file.file_stem().unwrap().to_str().unwrap()).is_some())
    );
    assert_eq!(
        library::find("Gosper Glider-GUN").unwrap().id,
        "gosper-glider-gun"
    );
}
