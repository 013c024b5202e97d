//! Soups against theory and the literature. docs/validation.md has the long versions.

use crate::support::*;

fn soup_after(side: u64, density: f64, seed: u64, generations: u64) -> Board {
    let pattern = Pattern::soup(size(side, side), Density::new(density).unwrap(), seed);
    let mut board = start(&pattern, &on(EngineKind::Tiles));
    board.advance(generations, &go()).unwrap();
    board
}

fn density_after(seed: u64, density: f64, generations: u64) -> f64 {
    const SIDE: u64 = 1024;
    let count = soup_after(SIDE, density, seed, generations)
        .count()
        .unwrap();
    count.population as f64 / (SIDE * SIDE) as f64
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64, what: &str) {
    let is_near = (found - expected).abs() < tolerance;
    assert!(is_near, "{what}: {found} against {expected}");
}

#[test]
fn a_seed_gives_the_same_soup_for_ever() {
    let path = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/data/soup-seed-12345678901234.rle"
    );
    let kept = Pattern::open(path).unwrap();
    let made = Pattern::soup(size(100, 9), "35%".parse().unwrap(), 12_345_678_901_234);
    assert_same(&live_in(&made), &live_in(&kept), "the soup");
}

#[test]
fn densities_match_theory_and_the_published_ash() {
    for p in [0.0f64, 0.03, 0.35, 0.5, 1.0] {
        assert_near(density_after(1, p, 0), p, 0.002, "at first");
        // The chance of three live neighbours, or of two and a live cell.
        let next = 28.0 * p.powi(3) * (1.0 - p).powi(5) * (3.0 - p);
        assert_near(density_after(1, p, 1), next, 0.003, "a generation later");
    }
    // One board of this size has a standard deviation of 0.0004.
    assert_near(density_after(2, 0.5, 16_000), 0.0287, 0.0016, "the ash");
}

#[test]
fn rows_columns_and_seeds_are_uncorrelated() {
    let sample = |seed, x, y| {
        let soup = Soup {
            seed,
            density: Density::HALF,
            area: rect(x, y, 256, 256),
        };
        moved(&soup_cells(soup), -x, -y)
    };
    let first = sample(1, 0, 0);
    for (seed, x, y) in [
        (1, 1, 0),
        (1, 0, 1),
        (1, 32, 0),
        (1, 32, 1),
        (1, 0, 256),
        (2, 0, 0),
        (0, 0, 0),
        (1 << 32 | 1, 0, 0),
        (1, 65536, 0),
    ] {
        // Half of 65,536 cells differ, give or take 128.
        let differing = (&first ^ &sample(seed, x, y)).len() as f64;
        let what = format!("seed {seed} at ({x}, {y})");
        assert_near(differing, 32_768.0, 4.0 * 128.0, &what);
    }
}

#[test]
fn the_common_objects_have_their_published_shares() {
    let mut board = soup_after(1536, 0.5, 7, 20_000);
    let found = census(&mut board, &go()).unwrap();
    let total: u64 = found.objects.iter().map(|entry| entry.count).sum();
    for (name, percent) in [
        ("blinker", 32.90),
        ("block", 32.29),
        ("beehive", 19.11),
        ("loaf", 5.97),
        ("boat", 5.49),
        ("tub", 1.226),
        ("pond", 1.154),
        ("ship", 0.749),
    ] {
        let entry = found.objects.iter().find(|entry| entry.name == Some(name));
        let expected = total as f64 * percent / 100.0;
        // Five standard deviations of a Poisson count.
        let tolerance = 5.0 * expected.sqrt();
        assert_near(entry.unwrap().count as f64, expected, tolerance, name);
    }
    assert_eq!(found.unsettled_cells, 0);
}
