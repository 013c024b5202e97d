//! Soups against theory and the literature. docs/validation.md has the long versions.

use crate::support::*;

fn density_after(seed: u64, start_at: f64, generations: u64) -> f64 {
    let mut board = start(
        &Pattern::soup(size(1024, 1024), Density::new(start_at).unwrap(), seed),
        &on(EngineKind::Tiles),
    );
    board.advance(generations, &go()).unwrap();
    board.count().unwrap().population as f64 / f64::from(1 << 20)
}

#[test]
fn a_seed_gives_the_same_soup_for_ever() {
    let kept = Pattern::open(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/data/soup-seed-12345678901234.rle"
    ))
    .unwrap();
    assert_same(
        &live_in(&Pattern::soup(
            size(100, 9),
            "35%".parse().unwrap(),
            12_345_678_901_234,
        )),
        &live_in(&kept),
        "the soup",
    );
}

#[test]
fn densities_match_theory_and_the_published_ash() {
    for p in [0.0f64, 0.03, 0.35, 0.5, 1.0] {
        assert!((density_after(1, p, 0) - p).abs() < 0.002, "{p}");
        assert!(
            (density_after(1, p, 1) - 28.0 * p.powi(3) * (1.0 - p).powi(5) * (3.0 - p)).abs()
                < 0.003,
            "{p}"
        );
    }
    // One board of this size has a standard deviation of 0.0004.
    assert!((density_after(2, 0.5, 16_000) - 0.0287).abs() < 0.0016);
}

#[test]
fn rows_columns_and_seeds_are_uncorrelated() {
    let cells = |seed, x, y| {
        moved(
            &soup_cells(Soup {
                seed,
                density: Density::HALF,
                area: rect(x, y, 256, 256),
            }),
            -x,
            -y,
        )
    };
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
        assert!(
            (&cells(1, 0, 0) ^ &cells(seed, x, y))
                .len()
                .abs_diff(32_768)
                < 4 * 128,
            "{seed} {x} {y}"
        );
    }
}

#[test]
fn the_common_objects_have_their_published_shares() {
    let mut board = start(
        &Pattern::soup(size(1536, 1536), Density::HALF, 7),
        &on(EngineKind::Tiles),
    );
    board.advance(20_000, &go()).unwrap();
    let found = census(&mut board, &go()).unwrap();
    let total = found.objects.iter().map(|entry| entry.count).sum::<u64>() as f64;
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
        let (count, expected) = (
            found
                .objects
                .iter()
                .find(|entry| entry.name == Some(name))
                .unwrap()
                .count as f64,
            total * percent / 100.0,
        );
        assert!(
            (count - expected).abs() < 5.0 * expected.sqrt(),
            "{name}: {count} against {expected}"
        );
    }
    assert_eq!(found.unsettled_cells, 0);
}
