//! States in every format.

use super::helpers::*;
use crate::support::formats::Format;
use crate::support::*;

fn row_of(pattern: &Pattern) -> Vec<u8> {
    pattern.states(pattern.bounds().unwrap()).unwrap()
}

#[test]
fn every_format_that_can_hold_states_keeps_them_with_the_rule_and_the_board() {
    for (seed, family) in (0..24).zip(STATE_FAMILIES.iter().cycle()) {
        for topology in [Topology::Plane, board("T70,31"), board("P33,20")] {
            let pattern = state_soup(family.rule(seed), topology, seed);
            for format in [
                Format::Rle,
                Format::Macrocell,
                Format::MCell,
                Format::Snapshot,
            ] {
                let what = format!("{} on {topology} as {format:?}", pattern.rule());
                let reread = read(written(&pattern, format));
                let reread = reread.unwrap_or_else(|error| panic!("{what}: {error}"));
                assert_eq!(reread.rule(), pattern.rule(), "{what}");
                assert_eq!(reread.topology(), topology, "{what}");
                assert_eq!(reread.notices(), [""; 0], "{what}");
                assert_eq!(row_of(&reread), row_of(&pattern), "{what}");
                if topology != Topology::Plane || format != Format::MCell {
                    assert_eq!(reread.bounds(), pattern.bounds(), "{what}");
                }
            }
        }
    }
}

#[test]
fn the_letters_of_states_are_gollys() {
    let rle = read("x = 6, y = 1, rule = /2/256\nAX2pAqByO!").unwrap();
    assert_eq!(row_of(&rle), [1, 24, 25, 25, 50, 255]);
    let mcell = read("#MCell 4.20\n#GAME Generations\n#RULE /2/256\n#L AX2aAbBjO\n").unwrap();
    assert_eq!(row_of(&mcell), row_of(&rle));
    let macrocell = read("[M2]\n#R /2/256\n1 7 255 0 1\n").unwrap();
    assert_eq!(row_of(&macrocell), [7, 255, 0, 1]);
}

#[test]
fn a_state_that_the_rule_lacks_is_refused() {
    assert_refused("x = 2, y = 1, rule = /2/3\nAC!", "state 3");
    assert_refused("[M2]\n#R WireWorld\n1 4 0 0 1\n", "state 4");
}

#[test]
fn a_rule_that_is_asked_for_says_what_it_does_to_the_states() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("a.rle"),
        "x = 3, y = 1, rule = 345/2/4\nABC!",
    )
    .unwrap();
    let errors = |rule| {
        finish(&mut program(
            folder.path(),
            &format!("run a.rle --gens 0 --rule {rule}"),
        ))
        .err
    };
    assert!(errors("/2/3").contains("higher states became state 1"));
    assert_eq!(errors("/2/5"), "");
}

#[test]
fn a_format_without_states_refuses_them_unless_they_are_dropped() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["gun.cells", "gun.lif"] {
        let run = |more| {
            finish(&mut program(
                folder.path(),
                &format!("run marked-gun --gens 0 -o {name} {more}"),
            ))
        };
        let refused = run("");
        assert_eq!(refused.status, 2);
        assert!(refused.err.contains("--drop-states"), "{}", refused.err);
        assert!(!folder.path().join(name).exists());
        assert_eq!(run("--drop-states").status, 0);
        let dropped = Pattern::open(folder.path().join(name)).unwrap();
        assert_eq!(states_in(&dropped), states_in(&named("gosper-glider-gun")));
    }
}

#[test]
fn a_checkpoint_resumes_with_its_states_and_needs_no_rule_file() {
    let folder = tempfile::tempdir().unwrap();
    let table = StateFamily::Table.text(5);
    let pattern = state_soup(table.parse().unwrap(), board("T30,20"), 5);
    pattern.save(folder.path().join("start.rle")).unwrap();
    let run = |arguments| finish(&mut program(folder.path(), arguments));
    assert_eq!(
        run("run start.rle --to 4 --checkpoint kept.lifeboard").status,
        0
    );
    std::fs::remove_file(folder.path().join("start.rle")).unwrap();
    let resumed = run("run kept.lifeboard --to 9 -o end.mc");
    assert_eq!(resumed.status, 0, "{}", resumed.err);
    let expected = states_after(&states_in(&pattern), pattern.rule(), pattern.topology(), 9);
    let end = Pattern::open(folder.path().join("end.mc")).unwrap();
    assert_same_states(&states_in(&end), &expected, "resumed");
}

#[test]
fn our_picture_of_a_board_carries_its_states() {
    let folder = tempfile::tempdir().unwrap();
    let made = finish(&mut program(
        folder.path(),
        "run wireworld-diodes --gens 0 -o wires.png",
    ));
    assert_eq!(made.status, 0, "{}", made.err);
    let reread = Pattern::open(folder.path().join("wires.png")).unwrap();
    assert_eq!(states_in(&reread), states_in(&named("wireworld-diodes")));
}
