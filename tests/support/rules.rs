//! Seeded rules of every family, written as a person or another program might write them.

use lifeboard::Rule;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

const BASE_64: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
/// By count of neighbours, in the order in which Hensel gave them.
const LETTERS: [&str; 9] = [
    "",
    "ce",
    "cekain",
    "cekainyqjr",
    "cekainyqjrtwz",
    "cekainyqjr",
    "cekain",
    "ce",
    "",
];

#[derive(Clone, Copy, Debug)]
pub enum Family {
    /// Any letters of any count.
    Hensel,
    /// Whole counts, with letters on one in four, as the rules that people study have.
    FewLetters,
    Hexagonal,
    VonNeumann,
    /// With so many digits: 86, 22 or 6. It has no symmetry.
    Map(usize),
    Wolfram,
}

pub const FAMILIES: [Family; 8] = [
    Family::Hensel,
    Family::FewLetters,
    Family::Hexagonal,
    Family::VonNeumann,
    Family::Map(86),
    Family::Map(22),
    Family::Map(6),
    Family::Wolfram,
];

pub struct Dice {
    seed: u64,
    throws: u64,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self { seed, throws: 0 }
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.throws += 1;
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one((self.seed, self.throws));
        (hash % bound as u64) as usize
    }

    /// The two halves of a rule, without B0. One count in `lettered` has letters, or none if that
    /// is 0.
    fn counts(&mut self, most: usize, lettered: usize) -> String {
        let mut text = String::new();
        for (half, least) in [("B", 1), ("/S", 0)] {
            text += half;
            for (count, all) in LETTERS.iter().enumerate().take(most + 1).skip(least) {
                let letters: String = all.chars().filter(|_| self.below(2) == 0).collect();
                if lettered > 0 && !letters.is_empty() && self.below(lettered) == 0 {
                    let minus = ["", "-"][self.below(2)];
                    text += &format!("{count}{minus}{letters}");
                } else if self.below(2) == 0 {
                    text += &count.to_string();
                }
            }
        }
        text
    }

    fn map(&mut self, length: usize) -> String {
        // The first bit is B0, and the last four are beyond the table.
        let mut digits = vec![self.below(32)];
        digits.extend((2..length).map(|_| self.below(64)));
        digits.push(16 * self.below(4));
        let text: String = digits
            .iter()
            .map(|&digit| char::from(BASE_64[digit]))
            .collect();
        format!("MAP{text}")
    }
}

impl Family {
    pub fn text(self, seed: u64) -> String {
        let mut dice = Dice::new(seed);
        match self {
            Self::Hensel => dice.counts(8, 1),
            Self::FewLetters => dice.counts(8, 4),
            Self::Hexagonal => dice.counts(6, 0) + "H",
            Self::VonNeumann => dice.counts(4, 0) + "V",
            Self::Map(length) => dice.map(length),
            Self::Wolfram => format!("W{}", 2 * dice.below(128)),
        }
    }

    pub fn rule(self, seed: u64) -> Rule {
        self.text(seed).parse().unwrap()
    }
}
