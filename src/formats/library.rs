//! The built-in patterns: the files of patterns/, in groups.

use super::input::Input;
use super::reader::{ReadOptions, read};
use crate::life::{Budget, Pattern, name_key};
use std::sync::LazyLock;

pub struct Entry {
    /// The file's name, which the command line takes.
    pub id: &'static str,
    pub group: &'static str,
    pub pattern: Pattern,
}

impl Entry {
    fn parse(file: &BuiltInFile) -> Self {
        let input = Input::bytes(file.id, file.text);
        let options = ReadOptions::within(&Budget::unlimited());
        Self {
            id: file.id,
            group: file.group,
            pattern: read(&input, &options).expect("the built-in patterns are read by the tests"),
        }
    }

    pub fn name(&self) -> &str {
        self.pattern.name().unwrap_or(self.id)
    }

    pub fn note(&self) -> String {
        self.pattern.notes.comments.join(" ")
    }
}

/// A file of patterns/, compiled into the program.
struct BuiltInFile {
    id: &'static str,
    group: &'static str,
    text: &'static str,
}

macro_rules! groups {
    ($($group:literal: [$($id:literal),* $(,)?]),* $(,)?) => {
        &[$($(BuiltInFile {
            id: $id,
            group: $group,
            text: include_str!(concat!("../../patterns/", $id, ".rle")),
        }),*),*]
    };
}

const FILES: &[BuiltInFile] = groups! {
    "Still lifes": [
        "block", "beehive", "loaf", "boat", "tub", "ship", "pond", "long-boat", "aircraft-carrier",
    ],
    "Oscillators": [
        "blinker", "toad", "beacon", "clock", "pulsar", "octagon-2", "figure-eight", "koks-galaxy", "tumbler",
        "pentadecathlon", "queen-bee-shuttle", "twin-bees-shuttle",
    ],
    "Spaceships": [
        "glider", "lwss", "mwss", "hwss", "loafer", "weekender", "copperhead", "cordership", "sir-robin",
    ],
    "Methuselahs": [
        "r-pentomino", "diehard", "acorn", "b-heptomino", "pi-heptomino", "herschel", "rabbits",
    ],
    "Guns": [
        "gosper-glider-gun", "simkin-glider-gun", "gosper-gun-with-eater",
    ],
    "Puffers and growth": [
        "puffer-2", "pufferfish", "space-rake", "breeder-1",
    ],
    "Eaters and reflectors": [
        "eater-1", "eater-2", "snark",
    ],
    "Glider collisions": [
        "collision-block", "collision-blinker", "collision-nothing",
    ],
    "Other rules": [
        "highlife-replicator", "tlife-spaceship", "tlife-oscillator", "just-friends-glider", "leaplife-knightship",
        "snowflakes-spaceship", "hexagonal-oscillator", "rule-30", "rule-110",
    ],
    "More states and longer range": [
        "brians-brain-oscillator", "star-wars-fleet", "marked-gun", "bosco-bug", "wireworld-diodes", "langtons-ant",
        "von-neumann-builder",
    ],
};

pub fn entries() -> &'static [Entry] {
    static ENTRIES: LazyLock<Vec<Entry>> =
        LazyLock::new(|| FILES.iter().map(Entry::parse).collect());
    &ENTRIES
}

/// Finds an entry by its id or its name. Case, spaces and hyphens do not matter.
pub fn find(name: &str) -> Option<&'static Entry> {
    let wanted = name_key(name);
    entries()
        .iter()
        .find(|entry| name_key(entry.id) == wanted || name_key(entry.name()) == wanted)
}
