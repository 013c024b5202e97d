//! Rules that mind which neighbours are alive: their circuits, their files, and their objects.

use crate::parsed;
use crate::support::circuit::{Circuit, Effort, Inputs, compile, compile_with};
use crate::support::driver::driver_on;
use crate::support::*;
use EngineKind::{Hashlife, Sparse, Tiles};
use rayon::prelude::*;

/// The Hensel rules of Golly's Patterns folder.
const RULES_OF_GOLLY: [&str; 10] = [
    "B2-a/S12",
    "B2-a5/S1e2-a35678",
    "B2-ac3ai/S1c2-n3-aky4a",
    "B2aei3r4kn5jnr6k/S2ai3k4iknqr5r6ai",
    "B2ak3nr4iy/S3-nr4ent5er",
    "B2cek3i/S12cei",
    "B2ein3cijn4cnrwy5cnq6e/S1c2-ai3acny4anqy5c6ek8",
    "B3-ej6e/S234i",
    "B3/S23-a4ei6",
    "B37/S2-i34q",
];

/// Works a circuit out for one neighbourhood, a bit at a time, from its gates' truth tables.
fn output_of(circuit: &Circuit, neighbourhood: u16) -> bool {
    let cells: Vec<u8> = (0..9)
        .map(|index| (neighbourhood >> (8 - index) & 1) as u8)
        .collect();
    let mut signals = match circuit.inputs {
        Inputs::Cells => cells,
        Inputs::Sums => {
            let rows = cells.chunks(3).map(|row| row.iter().sum::<u8>());
            let low: u8 = rows.clone().map(|sum| sum % 2).sum();
            let high: u8 = rows.map(|sum| sum / 2).sum();
            vec![cells[4], low % 2, low / 2, high % 2, high / 2]
        }
    };
    for gate in &circuit.gates {
        let [a, b, c] = gate.inputs.map(|input| signals[usize::from(input)]);
        signals.push(gate.form.0 >> (a + 2 * b + 4 * c) & 1);
    }
    signals.pop() == Some(1)
}

fn assert_is_circuit_of(circuit: &Circuit, rule: Rule) {
    for each in Neighbourhood::all() {
        let expected = table_of(rule).contains(each);
        assert_eq!(output_of(circuit, each.0), expected, "{rule} in {each:?}");
    }
}

#[test]
fn the_circuits_of_thousands_of_rules_are_right_in_all_512_neighbourhoods() {
    // Every kind of move is made, but few of them.
    let effort = Effort { moves: 4 };
    (0..3000u64).into_par_iter().for_each(|seed| {
        let rule = match FAMILIES.get(seed as usize % 10) {
            Some(family) => family.rule(seed),
            None => rule_of((seed * 37 % 512) as u16, (seed * 101 / 7 % 512) as u16),
        };
        assert_is_circuit_of(&compile_with(rule, effort), rule);
    });
}

/// A decision diagram in its best order has a median of 45 on these.
#[test]
fn the_rules_that_people_study_take_under_thirty_gates_in_the_median() {
    let mut counts = RULES_OF_GOLLY.map(|text| {
        let rule = text.parse().unwrap();
        let circuit = compile(rule);
        assert_is_circuit_of(&circuit, rule);
        circuit.gates.len()
    });
    counts.sort_unstable();
    assert!(counts[5] < 30, "{counts:?}");
}

#[test]
fn a_rule_that_changes_nothing_takes_no_operation() {
    assert_eq!(compile("B/S012345678".parse().unwrap()).operations(), 0);
}

#[test]
fn every_family_conforms_on_the_plane_on_every_cpu_engine() {
    let script = vec![(9, 2, [50, 60, 30, 20], 1), (32, NO_EDIT, [0; 4], 0)];
    for family in FAMILIES {
        let pattern = soup(Topology::Plane, 1).with_rule(family.rule(1));
        assert_all_conform(&[Sparse, Tiles, Hashlife].map(on), &pattern, &script);
    }
}

/// Gates leave out the rows that are at rest, so the soup must have time to calm down.
#[test]
fn soups_conform_as_they_settle() {
    let script = vec![(200, 2, [30, 40, 9, 9], 1), (99, NO_EDIT, [0; 4], 0)];
    for rule in ["just friends", "tlife", "B2/S34H"] {
        for (engine, suffix) in [(Hashlife, ""), (Tiles, "P101,70")] {
            let pattern = soup(board(suffix), 1).with_rule(rule.parse().unwrap());
            assert_conforms(&on(engine), &pattern, &script);
        }
    }
}

#[test]
fn a_rule_comes_back_from_its_own_text() {
    for seed in 0..400 {
        let rule = FAMILIES[seed as usize % FAMILIES.len()].rule(seed);
        let reread: Rule = rule.to_string().parse().unwrap();
        assert_eq!(reread, rule);
        assert_eq!(reread.to_string(), rule.to_string());
    }
}

#[test]
fn the_padding_of_a_map_is_not_taken_for_a_field_of_the_header() {
    for (suffix, topology) in [("", Topology::Plane), (":K9*,8", board("K9*,8"))] {
        let pattern = parsed(&format!("x = 1, y = 1, rule = MAPAAD//w=={suffix}\no!"));
        assert_eq!(pattern.rule().to_string(), "MAPAAD//w");
        assert_eq!(pattern.topology(), topology);
        assert_eq!(pattern.notices(), [""; 0]);
    }
}

/// The codes are Catagolue's.
#[test]
fn the_objects_of_tlife_have_their_published_codes() {
    for (id, code) in [
        ("tlife-spaceship", "xq5_27"),
        ("tlife-oscillator", "xp160_3v"),
    ] {
        let found = identify(&named(id), 1000, &on(EngineKind::Auto), &go()).unwrap();
        assert_eq!(found.apgcode.as_deref(), Some(code));
    }
}

#[test]
fn a_census_turns_an_object_only_as_its_rule_allows() {
    let dominoes = set(&[
        (0, 0),
        (1, 1),
        (11, 0),
        (10, 1),
        (20, 0),
        (21, 0),
        (30, 0),
        (30, 1),
    ]);
    let counts = |rule: &str| {
        let pattern = pattern_of(&dominoes, rule.parse().unwrap(), Topology::Plane);
        let found = census(&mut start(&pattern, &on(Tiles)), &go()).unwrap();
        let mut counts: Vec<u64> = found.objects.iter().map(|entry| entry.count).collect();
        counts.sort_unstable();
        counts
    };
    assert_eq!(counts("B/S1"), [2, 2]);
    assert_eq!(counts("B/S01H"), [2, 3]);
    assert_eq!(counts("B/S01V"), [2, 4]);
    assert_eq!(counts("W0"), [2, 2]);
}

#[test]
fn every_preset_that_is_not_totalistic_has_an_example_in_its_own_rule() {
    for preset in PRESETS {
        match preset.pattern {
            Some(id) => assert_eq!(named(id).rule().to_string(), preset.rule),
            None => assert_eq!(compile(preset.rule.parse().unwrap()).inputs, Inputs::Sums),
        }
    }
}

#[test]
fn a_rule_with_a_minus_is_noticed_whole_in_prose() {
    for (words, rule) in [
        ("B3/S2-i34q.", "B3/S2-i34q"),
        ("a B36/S23-like rule", "B36/S23"),
    ] {
        let pattern = parsed(&format!("This glider is in {words}\n\nbo$2bo$3o!"));
        assert!(
            pattern.notices()[0].contains(&format!("speaks of {rule},")),
            "{words}"
        );
    }
}

#[test]
fn a_rule_can_be_changed_to_another_spelling_of_itself() {
    let mut driver = driver_on(named("block").with_rule("W0".parse().unwrap()), Tiles);
    driver.edit(Edit::SetRule("B/S012345678".parse().unwrap()));
    assert_eq!(driver.status.rule.to_string(), "B/S012345678");
}
