//! Compiles a rule to a small boolean circuit, written as the WGSL function `next_state`.
//!
//! Its five inputs are the cell and the digits of the sum of its 3×3 block:
//! `ones + 2 * (twos_a + twos_b) + 4 * fours`. A function of five inputs is a 32-bit truth table.

use crate::life::Rule;
use std::sync::LazyLock;

const INPUTS: [&str; 5] = ["alive", "ones", "twos_a", "twos_b", "fours"];
const TABLES: [u32; 5] = [
    0xaaaa_aaaa,
    0xcccc_cccc,
    0xf0f0_f0f0,
    0xff00_ff00,
    0xffff_0000,
];

/// Three operations of three inputs each, the fewest that an exhaustive search finds. It uses the
/// fact that a live cell's block is never empty.
const LIFE: &str = "
    let not_two_pairs = (twos_a ^ twos_b) | (twos_a & fours);
    let needs_one_more = not_two_pairs & ~(ones & fours);
    return (alive | ones) & ~(ones ^ needs_one_more);";

pub fn next_state(rule: Rule) -> String {
    let body = if rule == Rule::LIFE {
        LIFE.to_owned()
    } else {
        format!("\n    return {};", compile(rule).text)
    };
    format!(
        "fn next_state({}) -> u32 {{{body}\n}}\n",
        INPUTS.map(|input| format!("{input}: u32")).join(", ")
    )
}

#[derive(Clone)]
struct Formula {
    text: String,
    gates: u32,
}

impl Formula {
    fn given(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            gates: 0,
        }
    }

    fn join(&self, operator: &str, other: &Self) -> Self {
        Self {
            text: format!("({} {operator}{})", self.text, other.text),
            gates: self.gates + other.gates + 1,
        }
    }
}

/// The shortest formula for each function of three inputs, which are written `0`, `1` and `2`.
static SHORTEST: LazyLock<Vec<Option<Formula>>> = LazyLock::new(|| {
    let mut best: Vec<Option<Formula>> = vec![None; 256];
    for (table, text) in [
        (0xaa, "0"),
        (0xcc, "1"),
        (0xf0, "2"),
        (0x00, "(ALL ^ ALL)"),
        (0xff, "ALL"),
    ] {
        best[table] = Some(Formula::given(text));
    }
    for gates in 1..=6 {
        let known: Vec<(usize, Formula)> = best
            .iter()
            .enumerate()
            .filter_map(|(table, formula)| Some((table, formula.clone()?)))
            .collect();
        for ((a, first), (b, second)) in known
            .iter()
            .flat_map(|first| known.iter().map(move |second| (first, second)))
        {
            if first.gates + second.gates + 1 == gates {
                for (table, operator) in
                    [(a & b, "& "), (a | b, "| "), (a ^ b, "^ "), (a & !b, "& ~")]
                {
                    best[table].get_or_insert_with(|| first.join(operator, second));
                }
            }
        }
    }
    best
});

fn compile(rule: Rule) -> Formula {
    let (mut table, mut impossible) = (0u32, Vec::new());
    for row in 0..32u8 {
        let [alive, ones, twos_a, twos_b, fours] = [0, 1, 2, 3, 4].map(|input| row >> input & 1);
        match (ones + 2 * (twos_a + twos_b) + 4 * fours)
            .checked_sub(alive)
            .filter(|&neighbours| neighbours <= 8)
        {
            Some(neighbours) => table |= u32::from(rule.next(alive == 1, neighbours)) << row,
            None => impossible.push(1u32 << row),
        }
    }
    let choices = impossible.iter().fold(vec![table], |tables, row| {
        tables
            .iter()
            .flat_map(|table| [*table, table | row])
            .collect()
    });
    let formulas = choices
        .into_iter()
        .filter_map(|table| shortest(table, &[0, 1, 2, 3, 4]));
    formulas
        .min_by_key(|formula| formula.gates)
        .expect("every function of three inputs has a formula")
}

/// Splits on each input in turn until three are left, and keeps the cheapest way.
fn shortest(table: u32, inputs: &[usize]) -> Option<Formula> {
    if let &[a, b, c] = inputs {
        let row = |index: u32| (index & 1) << a | (index >> 1 & 1) << b | (index >> 2) << c;
        let small = (0..8).fold(0, |small, index| small | (table >> row(index) & 1) << index);
        let formula = SHORTEST[small as usize].as_ref()?;
        let name = |c: char| {
            c.to_digit(3).map_or(c.to_string(), |digit| {
                INPUTS[inputs[digit as usize]].to_owned()
            })
        };
        return Some(Formula {
            text: formula.text.chars().map(name).collect(),
            gates: formula.gates,
        });
    }
    let split = |&input: &usize| {
        let rest: Vec<usize> = inputs
            .iter()
            .copied()
            .filter(|&other| other != input)
            .collect();
        let (mask, shift, switch) = (TABLES[input], 1 << input, Formula::given(INPUTS[input]));
        let [off, on] = [table & !mask, (table & mask) >> shift].map(|half| half | half << shift);
        let (when_off, when_on, difference) = (
            shortest(off, &rest)?,
            shortest(on, &rest)?,
            shortest(off ^ on, &rest)?,
        );
        let ways = [
            (off == on, when_off.clone()),
            (off == 0, when_on.join("& ", &switch)),
            (on == 0, when_off.join("& ~", &switch)),
            (on == !0, when_off.join("| ", &switch)),
            (on == !off, when_off.join("^ ", &switch)),
            (
                off & !on == 0,
                when_off.join("| ", &when_on.join("& ", &switch)),
            ),
            (
                on & !off == 0,
                when_on.join("| ", &when_off.join("& ~", &switch)),
            ),
            (true, when_off.join("^ ", &difference.join("& ", &switch))),
            (true, when_on.join("^ ", &difference.join("& ~", &switch))),
        ];
        ways.into_iter()
            .filter(|way| way.0)
            .map(|way| way.1)
            .min_by_key(|formula| formula.gates)
    };
    inputs
        .iter()
        .filter_map(split)
        .min_by_key(|formula| formula.gates)
}
