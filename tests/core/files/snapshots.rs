//! Our own format: damage, and files of earlier versions.

use super::helpers::*;
use crate::support::formats::Format;
use crate::support::*;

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
            &4u32.to_le_bytes(),
            &(!4u32).to_le_bytes(),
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
        assert_eq!(*generation_of(&mut pattern), 100);
        assert_eq!(pattern.name(), Some("Gosper glider gun"));
    }
}

#[test]
fn a_snapshot_of_format_2_opens() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/v2-klein.lifeboard");
    let pattern = Pattern::open(path).unwrap();
    let bottle = board("K30*+1,20");
    let first = named("just-friends-glider").with_topology(bottle).unwrap();
    assert_eq!(pattern.rule(), first.rule());
    assert_eq!(pattern.topology(), bottle);
    assert_same(
        &live_in(&pattern),
        &stepped(&live_in(&first), first.rule(), bottle, 100),
        path,
    );
}

#[test]
fn snapshots_of_format_3_open() {
    for (name, rule, first) in [
        ("v3-tiles.lifeboard", "LifeHistory", "marked-gun"),
        ("v3-tree.lifeboard", "JvN29", "von-neumann-builder"),
        ("v3-table.lifeboard", "Spread", "blinker"),
    ] {
        let path = format!("{}/tests/data/{name}", env!("CARGO_MANIFEST_DIR"));
        let pattern = Pattern::open(path).unwrap();
        assert_eq!(pattern.rule().to_string(), rule);
        let expected = states_after(
            &states_in(&named(first)),
            pattern.rule(),
            Topology::Plane,
            20,
        );
        assert_same_states(&states_in(&pattern), &expected, name);
    }
}

#[test]
fn a_snapshot_is_always_written_in_the_newest_version() {
    for (rule, suffix) in [("highlife", "T9,9"), ("tlife", "T9,9"), ("life", "P0,9")] {
        let pattern = soup(board(suffix), 1).with_rule(rule.parse().unwrap());
        let version = written(&pattern, Format::Snapshot)[12];
        assert_eq!(version, 3, "{rule} on {suffix}");
    }
}

#[test]
fn every_format_keeps_every_rule_and_board() {
    let formats = [
        Format::Rle,
        Format::Macrocell,
        Format::Life106,
        Format::Plaintext,
        Format::Snapshot,
    ];
    for (topology, family) in unusual_boards(12, 10)
        .into_iter()
        .zip(FAMILIES.iter().cycle())
    {
        let pattern = soup(topology, 1).with_rule(family.rule(1));
        for format in formats {
            let reread = read(written(&pattern, format)).unwrap();
            let what = format!("{} on {topology} as {format:?}", pattern.rule());
            assert_eq!(
                reread.rule().to_string(),
                pattern.rule().to_string(),
                "{what}"
            );
            assert_eq!(reread.topology(), topology, "{what}");
            assert_same(&live_in(&reread), &live_in(&pattern), &what);
        }
    }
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
