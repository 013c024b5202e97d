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

/// Golly reads the rule as it was typed, so this checks its meaning and its canonical form too.
fn assert_agrees(setups: &[Setup], rule: &str, topology: Topology) {
    const GENERATIONS: u64 = 20;
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("start.rle");
    write(&soup(topology, 1), &file);
    let text = std::fs::read_to_string(&file).unwrap();
    std::fs::write(&file, text.replace("B3/S23", rule)).unwrap();
    let theirs = golly(&file, GENERATIONS);
    let pattern = Pattern::open(&file).unwrap();

    let their_text = std::fs::read_to_string(file.with_file_name("golly.mc")).unwrap();
    let rule_line = their_text.lines().find(|line| line.starts_with("#R "));
    let their_rule = rule_line.map_or("B3/S23", |line| line[3..].split(':').next().unwrap());
    assert_eq!(pattern.rule().to_string(), their_rule);
    assert_eq!(theirs.topology(), topology);
    for setup in setups {
        let mut board = start(&pattern, setup);
        board.advance(GENERATIONS, &go()).unwrap();
        let what = format!("{rule} on {topology}, by {}", setup.engine);
        assert_same(&live_on(&mut board), &live_in(&theirs), &what);
    }
}

fn every_family_of_rule_equals_golly_on_every_board() {
    let engines = [EngineKind::Sparse, EngineKind::Tiles, EngineKind::Hashlife].map(on);
    let mut boards = vec![board("T21,16"), board("P21,16")];
    boards.extend(unusual_boards(22, 15));
    boards.extend(unusual_boards(9, 52));
    for family in FAMILIES {
        for seed in 0..3 {
            assert_agrees(&engines, &family.text(seed), Topology::Plane);
        }
        for &topology in &boards {
            assert_agrees(&engines[..2], &family.text(1), topology);
        }
    }
}

fn the_gpu_equals_golly_on_twisted_boards() {
    let gpu = [crate::on_gpu("plain,2,1,32")];
    for topology in twisted_boards(134, 30) {
        for rule in ["B3/S23", &Family::Map(22).text(1)] {
            assert_agrees(&gpu, rule, topology);
        }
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

/// bgolly's output has no position, so states are compared from the corner of their bounds.
fn assert_states_agree(
    setups: &[Setup],
    family: StateFamily,
    seed: u64,
    topology: Topology,
    ending: &str,
) {
    let generations = if family.has_range() { 4 } else { 12 };
    let folder = tempfile::tempdir().unwrap();
    let (algorithm, text) = match family {
        StateFamily::Generations => ("Generations", family.text(seed)),
        StateFamily::LargerThanLife => ("Larger than Life", family.text(seed)),
        StateFamily::VonNeumann => ("JvN", family.text(seed)),
        StateFamily::Table | StateFamily::Tree => ("RuleLoader", family.text(seed)),
        _ => ("RuleLoader", "LifeHistory".to_owned()),
    };
    let pattern = state_soup(text.parse().unwrap(), topology, seed);
    let mut rules = "/usr/share/golly/Rules/".to_owned();
    if text.starts_with("@RULE") {
        std::fs::write(
            folder.path().join(format!("{}.rule", pattern.rule())),
            &text,
        )
        .unwrap();
        rules = format!("{}/", folder.path().display());
    }
    let [file, result] =
        [&format!("start.{ending}"), "golly.rle"].map(|name| folder.path().join(name));
    write(&pattern, &file);
    let output = Command::new("bgolly")
        .args(["-q", "-q", "-a", algorithm, "-s", &rules])
        .args(["-m", &generations.to_string(), "-o"])
        .args([&result, &file])
        .output()
        .unwrap();
    let theirs = Pattern::open(&result).unwrap_or_else(|error| {
        panic!(
            "{text}: {error}: {}",
            String::from_utf8_lossy(&output.stderr)
        )
    });
    let expected = from_corner(&states_in(&theirs));
    for setup in setups {
        let mut board = start(&pattern, setup);
        board.advance(generations, &go()).unwrap();
        let what = format!("{text} on {topology}, by {}", setup.engine);
        assert_same_states(&from_corner(&states_on(&mut board)), &expected, &what);
    }
}

/// bgolly 3.3 runs neither Super nor HROT.
fn rules_of_more_states_and_longer_range_equal_golly() {
    use StateFamily::*;
    let engines = [EngineKind::Sparse, EngineKind::Tiles].map(on);
    let families = [
        (Generations, 12),
        (History, 2),
        (LargerThanLife, 12),
        (Table, 40),
        (Tree, 6),
        (VonNeumann, 6),
    ];
    for (family, rules) in families {
        for seed in 0..rules {
            for topology in [Topology::Plane, board("T31,26"), board("P30,27")] {
                assert_states_agree(&engines, family, seed, topology, "rle");
            }
        }
    }
}

fn golly_reads_the_states_that_we_write() {
    use StateFamily::*;
    for family in [
        Generations,
        History,
        LargerThanLife,
        Table,
        Tree,
        VonNeumann,
    ] {
        // bgolly reads no macrocell file under Larger than Life.
        let endings = if family.has_range() {
            &["mcl"][..]
        } else {
            &["mcl", "mc"]
        };
        for (seed, ending) in (0..10).zip(endings.iter().cycle()) {
            for topology in [Topology::Plane, board("T31,26"), board("P30,27")] {
                assert_states_agree(&[on(EngineKind::Tiles)], family, seed, topology, ending);
            }
        }
    }
}

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials! {
        [Need::Program("bgolly")] =>
            the_cpu_engines_equal_golly,
            every_family_of_rule_equals_golly_on_every_board,
            rules_of_more_states_and_longer_range_equal_golly,
            golly_reads_the_states_that_we_write,
            golly_reads_what_we_write;
        [Need::Program("bgolly"), Need::Adapter] =>
            the_gpu_equals_golly,
            the_gpu_equals_golly_on_twisted_boards;
    }
}
