//! The built-in patterns: the files of patterns/, in groups.

use super::{Input, ReadOptions};
use crate::life::{Budget, Pattern, simplified_name};
use std::sync::LazyLock;

pub struct Entry {
    /// The file's name, which the command line takes.
    pub id: &'static str,
    pub group: &'static str,
    pub pattern: Pattern,
}

impl Entry {
    pub fn name(&self) -> &str {
        self.pattern.name().unwrap_or(self.id)
    }

    pub fn note(&self) -> String {
        self.pattern.notes.comments.join(" ")
    }

    /// Whether every word of a search is in its name, group or note.
    pub fn matches(&self, search: &str) -> bool {
        let text = simplified_name(&format!(
            "{} {} {} {}",
            self.id,
            self.name(),
            self.group,
            self.note()
        ));
        search
            .split_whitespace()
            .all(|word| text.contains(&simplified_name(word)))
    }
}

macro_rules! groups {
    ($($group:literal: [$($id:literal),* $(,)?]),* $(,)?) => {
        &[$($(($group, $id, include_str!(concat!("../../patterns/", $id, ".rle")))),*),*]
    };
}

const FILES: &[(&str, &str, &str)] = groups! {
    "Still lifes": [
        "block", "beehive", "loaf", "boat", "tub", "ship", "pond", "long-boat", "aircraft-carrier", "eater-1",
    ],
    "Oscillators": [
        "blinker", "toad", "beacon", "clock", "pulsar", "octagon-2", "figure-eight", "koks-galaxy", "tumbler",
        "pentadecathlon", "queen-bee-shuttle", "twin-bees-shuttle",
    ],
    "Spaceships": [
        "glider", "lwss", "mwss", "hwss", "loafer", "weekender", "copperhead",
    ],
    "Methuselahs": [
        "r-pentomino", "diehard", "acorn", "b-heptomino", "pi-heptomino", "rabbits",
    ],
    "Guns": [
        "gosper-glider-gun", "simkin-glider-gun", "gosper-gun-with-eater",
    ],
    "Puffers and growth": [
        "puffer-2", "pufferfish", "space-rake", "breeder-1",
    ],
    "Glider collisions": [
        "collision-block", "collision-blinker", "collision-nothing",
    ],
    "Other rules": [
        "highlife-replicator",
    ],
};

pub fn entries() -> &'static [Entry] {
    static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
        let entry = |&(group, id, text): &(&'static str, &'static str, &str)| {
            let pattern = super::read(
                &Input::bytes(id, text),
                &ReadOptions::within(&Budget::unlimited()),
            );
            Entry {
                id,
                group,
                pattern: pattern.expect("the built-in patterns are read by the tests"),
            }
        };
        FILES.iter().map(entry).collect()
    });
    &ENTRIES
}

/// Case, spaces and hyphens do not matter.
pub fn find(name: &str) -> Option<&'static Entry> {
    let wanted = simplified_name(name);
    entries().iter().find(|entry| {
        simplified_name(entry.id) == wanted || simplified_name(entry.name()) == wanted
    })
}
