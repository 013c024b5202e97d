//! The GPU under rules of more states or longer range.

use super::{QUICK, advance_by, both_edges, torus};
use crate::support::*;
use crate::{Need, on_gpu};

fn every_family_conforms() {
    let mut boards = both_edges(13, 14).to_vec();
    boards.extend([torus(141, 37), Topology::Dead(size(128, 70))]);
    for family in STATE_FAMILIES {
        assert_family_conforms(&[on_gpu(QUICK)], family, &boards, 2);
    }
}

fn twisted_and_tiny_boards_conform() {
    let mut boards = twisted_boards(38, 20);
    boards.extend([torus(1, 1), torus(2, 3), torus(1, 70)]);
    let script = vec![advance_by(1), advance_by(26)];
    let rules = ["345/2/4".parse().unwrap(), StateFamily::Tree.rule(1)];
    for (topology, rule) in boards
        .into_iter()
        .flat_map(|board| rules.map(|rule| (board, rule)))
    {
        assert_states_conform(&[on_gpu(QUICK)], &state_soup(rule, topology, 1), &script);
    }
}

/// The sparse step is too slow for these, and `tiles` has been checked against it.
fn long_ranges_and_large_boards_equal_the_tile_engine() {
    for (rule, side, generations) in [
        ("/2/3", 1100, 50),
        ("R5,C0,M1,S34..58,B34..45,NM", 700, 10),
        ("R20,C2,S690-1680,B705-720", 200, 3),
        ("R33,C3,S1700-4000,B1750-1790,NM", 150, 3),
        ("R40,C2,S600-3000,B1370-1390,NB", 170, 3),
        ("R500,C2,S300000-1002000,B200000-417600,NM", 1000, 2),
    ] {
        for topology in both_edges(side + 3, side) {
            let pattern = state_soup(rule.parse().unwrap(), topology, 1);
            let [found, expected] = [on_gpu(QUICK), on(EngineKind::Tiles)].map(|setup| {
                let mut board = start(&pattern, &setup);
                board.advance(generations, &go()).unwrap();
                states_on(&mut board)
            });
            assert!(!expected.is_empty(), "{rule} on {topology}");
            assert_same_states(&found, &expected, &format!("{rule} on {topology}"));
        }
    }
}

/// Each line names a few of many states at each place, so no diagram of it is small.
fn a_table_that_is_matched_line_by_line_conforms() {
    let mut text =
        "@RULE Wide\n@TABLE\nn_states:64\nneighborhood:Moore\nsymmetries:none\n".to_owned();
    for line in 0..300u64 {
        let names = Vec::from_iter((0..9).map(|place| format!("v{line}_{place}")));
        for (place, name) in (0..).zip(&names) {
            let is_allowed = |state: &u64| {
                (state * 7 + line * 13 + place * 5) * (line + 3) % 11 > 3 || *state == 1 + line % 63
            };
            let states = (u64::from(place == 0)..64)
                .filter(is_allowed)
                .map(|state| state.to_string());
            text += &format!("var {name}={{{}}}\n", Vec::from_iter(states).join(","));
        }
        text += &format!("{},{}\n", names.join(","), line % 64);
    }
    let rule = text.parse().unwrap();
    assert!(is_matched_line_by_line(rule));
    let pattern = state_soup(rule, torus(40, 30), 1);
    assert_states_conform(
        &[on_gpu(QUICK), on(EngineKind::Tiles)],
        &pattern,
        &vec![advance_by(3)],
    );
}

fn a_board_past_the_limits_is_refused_with_what_it_needs() {
    let pattern = soup(torus(1 << 19, 1 << 19), 1).with_rule("/2/256".parse().unwrap());
    let Err(error) = Board::new(&pattern, &on_gpu(QUICK), &go()) else {
        panic!("it took 300 GiB");
    };
    assert_eq!(error.kind(), ErrorKind::TooLarge);
    assert!(error.to_string().contains("GiB in one buffer"), "{error}");
}

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials! {
        [Need::Adapter] =>
            every_family_conforms,
            twisted_and_tiny_boards_conform,
            long_ranges_and_large_boards_equal_the_tile_engine,
            a_table_that_is_matched_line_by_line_conforms,
            a_board_past_the_limits_is_refused_with_what_it_needs;
    }
}
