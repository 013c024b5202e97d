//! Compiles a rule to a small boolean circuit, written as the WGSL function `next_state`.
//!
//! Its five inputs are the cell and the digits of the sum of its 3×3 block:
//! `ones + 2 * (twos_a + twos_b) + 4 * fours`. A function of five inputs is a 32-bit truth table:
//! bit `row` is its value when input `i` is bit `i` of `row`.
//!
//! Among equally small circuits the first one found is taken, so the order of each search decides
//! the text, and with it what the driver makes of the kernel.

use crate::life::Rule;
use std::sync::LazyLock;

type TruthTable = u32;

const INPUT_NAMES: [&str; 5] = ["alive", "ones", "twos_a", "twos_b", "fours"];
/// Each input as a function of all five.
const INPUT_TABLES: [TruthTable; 5] = [
    0xaaaa_aaaa,
    0xcccc_cccc,
    0xf0f0_f0f0,
    0xff00_ff00,
    0xffff_0000,
];
const ALWAYS: TruthTable = !0;
const NEVER: TruthTable = 0;
/// Enough for any function of three inputs.
const MOST_GATES_FOR_THREE_INPUTS: u32 = 6;

/// Three operations of three inputs each, the fewest that an exhaustive search finds. It uses the
/// fact that a live cell's block is never empty.
const LIFE_BODY: &str = "
    let not_two_pairs = (twos_a ^ twos_b) | (twos_a & fours);
    let needs_one_more = not_two_pairs & ~(ones & fours);
    return (alive | ones) & ~(ones ^ needs_one_more);";

pub fn next_state(rule: Rule) -> String {
    let body = if rule == Rule::LIFE {
        LIFE_BODY.to_owned()
    } else {
        format!("\n    return {};", compile(rule).text)
    };
    let parameters = INPUT_NAMES.map(|name| format!("{name}: u32")).join(", ");
    format!("fn next_state({parameters}) -> u32 {{{body}\n}}\n")
}

#[derive(Clone, Copy)]
enum Gate {
    And,
    Or,
    Xor,
    /// The left input and not the right one, which is one instruction.
    AndNot,
}

impl Gate {
    const ALL: [Self; 4] = [Self::And, Self::Or, Self::Xor, Self::AndNot];

    fn apply(self, left: usize, right: usize) -> usize {
        match self {
            Self::And => left & right,
            Self::Or => left | right,
            Self::Xor => left ^ right,
            Self::AndNot => left & !right,
        }
    }
}

/// A WGSL expression and its cost.
#[derive(Clone)]
struct Formula {
    text: String,
    gates: u32,
}

impl Formula {
    /// An input or a constant, which costs nothing.
    fn leaf(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            gates: 0,
        }
    }

    fn join(&self, gate: Gate, right: &Self) -> Self {
        let operator = match gate {
            Gate::And => "& ",
            Gate::Or => "| ",
            Gate::Xor => "^ ",
            Gate::AndNot => "& ~",
        };
        Self {
            text: format!("({} {operator}{})", self.text, right.text),
            gates: self.gates + right.gates + 1,
        }
    }
}

fn cheapest(formulas: impl IntoIterator<Item = Formula>) -> Formula {
    formulas
        .into_iter()
        .min_by_key(|formula| formula.gates)
        .expect("there is always a candidate")
}

/// Some rows of the table cannot occur, such as a live cell in an empty block. Every way of filling
/// them in is tried, since one may give a smaller circuit.
fn compile(rule: Rule) -> Formula {
    let mut tables = vec![NEVER];
    for row in 0..32 {
        let row_bit = 1 << row;
        tables = match next_state_in_row(rule, row) {
            Some(false) => tables,
            Some(true) => tables.iter().map(|table| table | row_bit).collect(),
            None => {
                let both_ways = |&table: &TruthTable| [table, table | row_bit];
                tables.iter().flat_map(both_ways).collect()
            }
        };
    }
    let all_inputs = [0, 1, 2, 3, 4];
    cheapest(tables.into_iter().map(|table| shortest(table, &all_inputs)))
}

/// None if no block of cells gives these inputs.
fn next_state_in_row(rule: Rule, row: u8) -> Option<bool> {
    let [alive, ones, twos_a, twos_b, fours] = [0, 1, 2, 3, 4].map(|input| (row >> input) & 1);
    let block_sum = ones + 2 * (twos_a + twos_b) + 4 * fours;
    let neighbours = block_sum.checked_sub(alive)?;
    if neighbours > 8 {
        return None;
    }
    Some(rule.next(alive == 1, neighbours))
}

/// A short formula for a table that depends only on `inputs`. It splits on each input in turn until
/// three are left, which are looked up, and keeps the cheapest way.
fn shortest(table: TruthTable, inputs: &[usize]) -> Formula {
    if let &[first, second, third] = inputs {
        return look_up(table, [first, second, third]);
    }
    cheapest(inputs.iter().map(|&input| split_on(input, table, inputs)))
}

/// Shannon and Davio expansion: builds a function from what it is with one input off and with it on.
fn split_on(input: usize, table: TruthTable, inputs: &[usize]) -> Formula {
    use Gate::{And, AndNot, Or, Xor};
    // Each half of the table is copied over the other, so that it no longer depends on `input`.
    let distance = 1 << input;
    let off_half = table & !INPUT_TABLES[input];
    let on_half = table & INPUT_TABLES[input];
    let off = off_half | (off_half << distance);
    let on = on_half | (on_half >> distance);

    let mut rest = inputs.to_vec();
    rest.retain(|&other| other != input);
    let switch = Formula::leaf(INPUT_NAMES[input]);
    let when_off = shortest(off, &rest);
    let when_on = shortest(on, &rest);
    let difference = shortest(off ^ on, &rest);

    let mut ways = Vec::new();
    if off == on {
        ways.push(when_off.clone());
    }
    if off == NEVER {
        ways.push(when_on.join(And, &switch));
    }
    if on == NEVER {
        ways.push(when_off.join(AndNot, &switch));
    }
    if on == ALWAYS {
        ways.push(when_off.join(Or, &switch));
    }
    if on == !off {
        ways.push(when_off.join(Xor, &switch));
    }
    if off & !on == NEVER {
        ways.push(when_off.join(Or, &when_on.join(And, &switch)));
    }
    if on & !off == NEVER {
        ways.push(when_on.join(Or, &when_off.join(AndNot, &switch)));
    }
    ways.push(when_off.join(Xor, &difference.join(And, &switch)));
    ways.push(when_on.join(Xor, &difference.join(AndNot, &switch)));
    cheapest(ways)
}

/// The shortest formula for a table that depends only on these three inputs.
fn look_up(table: TruthTable, inputs: [usize; 3]) -> Formula {
    let mut small_table = 0;
    for small_row in 0..8 {
        let mut row = 0;
        for (place, input) in inputs.into_iter().enumerate() {
            row |= ((small_row >> place) & 1) << input;
        }
        small_table |= ((table >> row) & 1) << small_row;
    }
    let formula = &THREE_INPUT_FORMULAS[small_table as usize];
    let mut text = String::new();
    for character in formula.text.chars() {
        match character.to_digit(3) {
            Some(place) => text += INPUT_NAMES[inputs[place as usize]],
            None => text.push(character),
        }
    }
    Formula {
        text,
        gates: formula.gates,
    }
}

/// By 8-bit truth table. The inputs are written `0`, `1` and `2`.
static THREE_INPUT_FORMULAS: LazyLock<Vec<Formula>> = LazyLock::new(three_input_formulas);

/// A breadth-first search: each round joins every pair of known formulas that makes one of exactly
/// so many gates, so the first formula found for a table is a shortest.
fn three_input_formulas() -> Vec<Formula> {
    let mut best: Vec<Option<Formula>> = vec![None; 256];
    best[0xaa] = Some(Formula::leaf("0"));
    best[0xcc] = Some(Formula::leaf("1"));
    best[0xf0] = Some(Formula::leaf("2"));
    best[0x00] = Some(Formula::leaf("(ALL ^ ALL)"));
    best[0xff] = Some(Formula::leaf("ALL"));
    for gates in 1..=MOST_GATES_FOR_THREE_INPUTS {
        let known: Vec<(usize, Formula)> = best
            .iter()
            .enumerate()
            .filter_map(|(table, formula)| Some((table, formula.clone()?)))
            .collect();
        for (left_table, left) in &known {
            for (right_table, right) in &known {
                if left.gates + right.gates + 1 != gates {
                    continue;
                }
                for gate in Gate::ALL {
                    let table = gate.apply(*left_table, *right_table);
                    best[table].get_or_insert_with(|| left.join(gate, right));
                }
            }
        }
    }
    best.into_iter()
        .map(|formula| formula.expect("every function of three inputs has a formula"))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::NAMED_RULES;
    use naga::{BinaryOperator, Expression, Handle, Statement, UnaryOperator};

    /// Runs the WGSL, as naga parses it, on all 32 rows at once.
    fn truth_table_of(wgsl: &str) -> TruthTable {
        let source = format!("const ALL = 0xffffffffu;\n{wgsl}");
        let module = naga::front::wgsl::parse_str(&source).unwrap();
        let (_, function) = module.functions.iter().next().unwrap();
        let Some(&Statement::Return { value }) = function.body.last() else {
            panic!("{wgsl} does not end by returning");
        };
        evaluate(function, value.unwrap())
    }

    fn evaluate(function: &naga::Function, expression: Handle<Expression>) -> TruthTable {
        match function.expressions[expression] {
            Expression::FunctionArgument(input) => INPUT_TABLES[input as usize],
            Expression::Constant(_) => ALWAYS,
            Expression::Literal(naga::Literal::U32(value)) => value,
            Expression::Unary {
                op: UnaryOperator::BitwiseNot,
                expr,
            } => !evaluate(function, expr),
            Expression::Binary { op, left, right } => {
                let left = evaluate(function, left);
                let right = evaluate(function, right);
                match op {
                    BinaryOperator::And => left & right,
                    BinaryOperator::InclusiveOr => left | right,
                    BinaryOperator::ExclusiveOr => left ^ right,
                    other => panic!("{other:?} is not a gate"),
                }
            }
            ref other => panic!("{other:?} is not part of a circuit"),
        }
    }

    #[test]
    fn a_circuit_gives_what_its_rule_says_for_every_count_of_neighbours() {
        let named = NAMED_RULES.map(|(_, text, _)| text);
        let extreme = ["B/S", "B12345678/S012345678", "B1/S8", "B8/S0"];
        for text in named.into_iter().chain(extreme) {
            let rule: Rule = text.parse().unwrap();
            let table = truth_table_of(&next_state(rule));
            for row in 0..32 {
                let bit = |input: i32| (row >> input) & 1;
                let neighbours = bit(1) + 2 * bit(2) + 2 * bit(3) + 4 * bit(4) - bit(0);
                if (0..=8).contains(&neighbours) {
                    let expected = rule.next(bit(0) == 1, neighbours as u8);
                    assert_eq!((table >> row) & 1 == 1, expected, "{text}, row {row}");
                }
            }
        }
    }

    #[test]
    fn a_rule_that_changes_nothing_takes_no_gate() {
        assert_eq!(compile("B/S012345678".parse().unwrap()).text, "alive");
    }

    #[test]
    fn parity_takes_two_gates_and_a_majority_four() {
        assert_eq!(THREE_INPUT_FORMULAS[0b1001_0110].gates, 2);
        assert_eq!(THREE_INPUT_FORMULAS[0b1110_1000].gates, 4);
    }
}
