//! Every number in every built-in pattern's note, checked by running the pattern.

use crate::support::formats::library;
use crate::support::*;

/// A pattern's generations by the sparse step, each worked out once.
struct History<'a> {
    pattern: &'a Pattern,
    /// The pattern and the sentence, for the message of a failure.
    what: String,
    generations: Vec<CellStates>,
}

impl History<'_> {
    fn at(&mut self, generation: u64) -> LiveCells {
        counted_in(&self.states_at(generation), self.pattern.rule())
    }

    fn states_at(&mut self, generation: u64) -> CellStates {
        while self.generations.len() <= generation as usize {
            let last = self.generations.last().unwrap();
            let next = states_after(last, self.pattern.rule(), Topology::Plane, 1);
            self.generations.push(next);
        }
        self.generations[generation as usize].clone()
    }

    /// Checks a sentence that has had its numbers taken out.
    fn check(&mut self, claim: &str, numbers: &[u64]) {
        match (claim, numbers) {
            ("A still life of # cells", &[cells]) => {
                self.check_population(0, cells);
                self.check_period(1);
            }
            (
                "An oscillator of period #"
                | "The eater swallows each glider, so the whole repeats with period #",
                &[period],
            ) => self.check_period(period),
            (_, &[cells, period]) if claim.starts_with("A spaceship that moves #") => {
                let sideways = if claim.contains("diagonally") {
                    cells
                } else {
                    0
                };
                self.check_motion([sideways, cells], period);
            }
            (
                "A knightship: it moves # cells one way and # the other every # generations",
                &[far, near, period],
            ) => {
                self.check_motion([near, far], period);
            }
            (
                "From # cells, it settles at generation # with # cells",
                &[cells, generation, left],
            ) => {
                self.check_population(0, cells);
                self.check_settles(generation, left);
            }
            ("It settles at generation # with # cells", &[generation, left]) => {
                self.check_settles(generation, left);
            }
            ("From # cells, it dies at generation #", &[cells, generation]) => {
                self.check_population(0, cells);
                self.check_dies(generation);
            }
            ("It dies at generation #", &[generation]) => self.check_dies(generation),
            ("A gun of period #", &[period]) => self.check_glider_gun(period),
            ("It has # cells at generation #", &[cells, generation]) => {
                self.check_population(generation, cells);
            }
            (
                "Under HighLife, its # cells make # copies of themselves in # generations",
                &[cells, 2, generation],
            ) => {
                self.check_population(0, cells);
                let first = self.at(0);
                let copies = &moved(&first, -2, -2) | &moved(&first, 2, 2);
                assert_same(&self.at(generation), &copies, &self.what);
            }
            _ => panic!("{}: no check is known for this", self.what),
        }
    }

    fn check_population(&mut self, generation: u64, cells: u64) {
        assert_eq!(self.at(generation).len() as u64, cells, "{}", self.what);
    }

    fn check_period(&mut self, period: u64) {
        let first = self.states_at(0);
        let least = (1..=period).find(|&generation| self.states_at(generation) == first);
        assert_eq!(least, Some(period), "{}", self.what);
    }

    /// `distances` are along the two axes, the shorter first.
    fn check_motion(&mut self, distances: [u64; 2], period: u64) {
        let first = self.states_at(0);
        for sooner in 1..period {
            assert_eq!(
                shift(&first, &self.states_at(sooner)),
                None,
                "{}",
                self.what
            );
        }
        let shift = shift(&first, &self.states_at(period)).expect(&self.what);
        let mut found = shift.map(i64::unsigned_abs);
        found.sort_unstable();
        assert_eq!(found, distances, "{}", self.what);
    }

    fn check_dies(&mut self, generation: u64) {
        assert!(!self.at(generation - 1).is_empty(), "{}", self.what);
        self.check_population(generation, 0);
    }

    /// These runs are too long for the sparse step. Common ash repeats every six generations.
    fn check_settles(&self, generation: u64, cells: u64) {
        let found = identify(self.pattern, 100_000, &on(EngineKind::Auto), &go()).unwrap();
        assert_eq!(found.lifespan, Some(generation), "{}", self.what);
        let mut board = start(self.pattern, &on(EngineKind::Tiles));
        board.advance(generation, &go()).unwrap();
        for _ in 0..6 {
            let population = board.count().unwrap().population;
            assert_eq!(population, u128::from(cells), "{}", self.what);
            board.advance(6, &go()).unwrap();
        }
    }

    /// Each period, and no sooner, it has all that it had and some more gliders of five cells.
    fn check_glider_gun(&mut self, period: u64) {
        let second = self.at(2 * period);
        let third = self.at(3 * period);
        assert!(second.is_subset(&third), "{}", self.what);
        let added = third.len() - second.len();
        assert_ne!(added, 0, "{}", self.what);
        assert_eq!(added % 5, 0, "{}", self.what);
        for sooner in 1..period {
            let between = self.at(2 * period + sooner);
            assert!(!second.is_subset(&between), "{}", self.what);
        }
    }
}

/// How far one set of cells is from another of the same shape.
fn shift(from: &CellStates, to: &CellStates) -> Option<[i64; 2]> {
    let old = from.keys().min()?;
    let new = to.keys().min()?;
    let dx = new.x - old.x;
    let dy = new.y - old.y;
    (from_corner(from) == from_corner(to)).then_some([dx, dy])
}

/// A sentence with `#` for each number, and those numbers.
fn without_numbers(sentence: &str) -> (String, Vec<u64>) {
    let mut words = Vec::new();
    let mut numbers = Vec::new();
    for word in sentence.split(' ') {
        if let Ok(number) = word.parse() {
            numbers.push(number);
            words.push("#");
        } else {
            words.push(word);
        }
    }
    (words.join(" "), numbers)
}

#[test]
fn every_number_in_every_note_is_true() {
    for entry in library::entries() {
        let note = entry.note();
        let sentences: Vec<&str> = note
            .split('.')
            .map(str::trim)
            .filter(|sentence| sentence.contains(|c: char| c.is_ascii_digit()))
            .collect();
        assert!(!sentences.is_empty(), "{} claims nothing", entry.id);
        for sentence in sentences {
            let mut history = History {
                pattern: &entry.pattern,
                what: format!("{}: {sentence}", entry.id),
                generations: vec![states_in(&entry.pattern)],
            };
            let (claim, numbers) = without_numbers(sentence);
            history.check(&claim, &numbers);
        }
    }
}

#[test]
fn every_file_in_patterns_is_built_in() {
    let files: Vec<_> = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/patterns"))
        .unwrap()
        .map(|file| file.unwrap().path())
        .collect();
    assert!(files.len() >= 40, "{files:?}");
    assert_eq!(files.len(), library::entries().len());
    for file in files {
        let id = file.file_stem().unwrap().to_str().unwrap();
        assert!(library::find(id).is_some(), "{id}");
    }
}

#[test]
fn a_name_is_found_whatever_its_case_spaces_and_hyphens() {
    let entry = library::find("Gosper Glider-GUN").unwrap();
    assert_eq!(entry.id, "gosper-glider-gun");
}
