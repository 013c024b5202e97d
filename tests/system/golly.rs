//! Against bgolly, through files both ways.

use crate::Need;
use crate::support::*;
use std::path::Path;
use std::process::Command;

/// Golly's board at a generation. Its macrocell output is the one that keeps positions.
fn golly(file: &Path, generation: u64) -> Pattern {
    let result = file.with_file_name("golly.mc");
    let output = Command::new("bgolly")
        .args(["-q", "-q", "-a", "HashLife"])
        .args(["-m", &generation.to_string()])
        .arg("-o")
        .args([&result, file])
        .output()
        .unwrap();
    Pattern::open(&result)
        .unwrap_or_else(|error| panic!("{error}: {}", String::from_utf8_lossy(&output.stderr)))
}

fn write(pattern: &Pattern, file: &Path) {
    formats::write_file(pattern, file, &Budget::new(1 << 30), &go()).unwrap();
}

fn equals_golly(setup: &Setup, topology: Topology) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("start.rle");
    let placed = |name| named(name).with_topology(topology).unwrap();
    for pattern in [
        soup(topology, 1),
        soup(topology, 2).with_rule("day & night".parse().unwrap()),
        placed("acorn"),
        placed("gosper-glider-gun"),
    ] {
        write(&pattern, &file);
        let mut board = start(&pattern, setup);
        board.advance(301, &go()).unwrap();
        assert_same(
            &live_on(&mut board),
            &live_in(&golly(&file, 301)),
            &format!("{} on {topology}", setup.engine),
        );
    }
}

fn the_cpu_engines_equal_golly() {
    for topology in [
        Topology::Plane,
        Topology::Wrap(size(77, 50)),
        Topology::Dead(size(60, 61)),
    ] {
        for engine in [EngineKind::Sparse, EngineKind::Tiles] {
            equals_golly(&on(engine), topology);
        }
    }
    equals_golly(&on(EngineKind::Hashlife), Topology::Plane);
}

fn the_gpu_equals_golly() {
    for topology in [Topology::Wrap(size(177, 50)), Topology::Dead(size(160, 61))] {
        equals_golly(&crate::on_gpu("plain,4,2,32"), topology);
    }
}

fn golly_reads_what_we_write() {
    let folder = tempfile::tempdir().unwrap();
    let cells = moved(&live_in(&named("acorn")), -17, 9);
    let mut pattern = pattern_of(
        &cells,
        "highlife".parse().unwrap(),
        Topology::Wrap(size(51, 40)),
    );
    *generation_of(&mut pattern) = 1000;
    notes_of(&mut pattern).comments = vec!["3o!\nx = 1, y = 1".to_owned(), "o".repeat(50_000)];
    let expected = stepped(&cells, pattern.rule(), pattern.topology(), 50);
    for name in ["a.rle", "a.rle.gz", "a.mc", "a.mc.gz"] {
        let file = folder.path().join(name);
        write(&pattern, &file);
        let mut theirs = golly(&file, 1050);
        assert_same(&live_in(&theirs), &expected, name);
        assert_eq!(theirs.rule(), pattern.rule(), "{name}");
        assert_eq!(theirs.topology(), pattern.topology(), "{name}");
        assert_eq!(*generation_of(&mut theirs), 1050, "{name}");
    }
    // These two have no place for the rest, so it is the cells that must arrive.
    for (name, cells) in [("a.lif", cells), ("a.cells", live_in(&named("acorn")))] {
        let file = folder.path().join(name);
        write(&pattern_of(&cells, Rule::LIFE, Topology::Plane), &file);
        let expected = stepped(&cells, Rule::LIFE, Topology::Plane, 50);
        assert_same(&live_in(&golly(&file, 50)), &expected, name);
    }
}

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials! {
        [Need::Program("bgolly")] =>
            the_cpu_engines_equal_golly,
            golly_reads_what_we_write;
        [Need::Program("bgolly"), Need::Adapter] =>
            the_gpu_equals_golly;
    }
}
