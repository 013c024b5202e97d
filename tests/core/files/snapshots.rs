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
            &2u32.to_le_bytes(),
            &(!2u32).to_le_bytes(),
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
