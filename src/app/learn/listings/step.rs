// Run: rustc step.rs && ./step < cells
use std::collections::{HashMap, HashSet};

// The step.
type Cells = HashSet<(i64, i64)>;

fn step(live: &Cells) -> Cells {
    let names = live.iter().flat_map(|&(x, y)| {         // name
        (0..9).filter(|&i| i != 4)                       // name
            .map(move |i| (x + i % 3 - 1, y + i / 3 - 1)) // name
    });                                                  // name
    let mut tally = HashMap::new();                      // count
    for cell in names {                                  // count
        *tally.entry(cell).or_insert(0) += 1;            // count
    }                                                    // count
    tally.into_iter()
        .filter(|&(c, n)| n == 3 || n == 2 && live.contains(&c)) // keep
        .map(|(cell, _)| cell)
        .collect()
}

// The test: a blinker changes, and stepped twice is itself.
fn test() {
    let blinker = Cells::from([(0, 1), (1, 1), (2, 1)]);
    assert_ne!(step(&blinker), blinker);
    assert_eq!(step(&step(&blinker)), blinker);
}

// Reads cells as lines of "x y", and prints the next generation.
fn main() {
    test();
    let cell = |line: String| {
        let (x, y) = line.split_once(' ')?;
        Some((x.parse().ok()?, y.parse().ok()?))
    };
    let live = std::io::stdin().lines().filter_map(|line| cell(line.ok()?)).collect();
    for (x, y) in step(&live) {
        println!("{x} {y}");
    }
}
