//! Writes a rule's circuit as the WGSL function `next_state`.

use crate::engine::circuit::Circuit;

pub fn next_state(circuit: &Circuit) -> String {
    let inputs = circuit.inputs.names();
    let name_of = |signal: usize| match inputs.get(signal) {
        Some(name) => (*name).to_owned(),
        None => format!("gate_{}", signal - inputs.len()),
    };
    let parameters: Vec<String> = inputs.iter().map(|name| format!("{name}: u32")).collect();
    let mut text = format!("fn next_state({}) -> u32 {{\n", parameters.join(", "));
    for (signal, gate) in (inputs.len()..).zip(&circuit.gates) {
        let translate = |symbol: char| match "abc".find(symbol) {
            Some(place) => name_of(gate.inputs[place].into()),
            None if symbol == '!' => "~".to_owned(),
            None => symbol.to_string(),
        };
        let formula: String = gate.form.formula().chars().map(translate).collect();
        text += &format!("    let {} = {formula};\n", name_of(signal));
    }
    let last = inputs.len() + circuit.gates.len() - 1;
    text + &format!("    return {};\n}}\n", name_of(last))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::circuit::compile;
    use crate::life::{PRESETS, Rule, Table};
    use naga::{BinaryOperator, Expression, Statement, UnaryOperator};

    /// Runs the WGSL, as naga parses it, on all 512 neighbourhoods at once.
    fn table_of(wgsl: &str, inputs: &[Table]) -> Table {
        let module = naga::front::wgsl::parse_str(wgsl).unwrap();
        let (_, function) = module.functions.iter().next().unwrap();
        let mut values: Vec<Table> = Vec::new();
        for (_, expression) in function.expressions.iter() {
            values.push(match *expression {
                Expression::FunctionArgument(input) => inputs[input as usize],
                Expression::Unary {
                    op: UnaryOperator::BitwiseNot,
                    expr,
                } => !values[expr.index()],
                Expression::Binary { op, left, right } => {
                    let left = values[left.index()];
                    let right = values[right.index()];
                    match op {
                        BinaryOperator::And => left & right,
                        BinaryOperator::InclusiveOr => left | right,
                        BinaryOperator::ExclusiveOr => left ^ right,
                        other => panic!("{other:?} is not a gate"),
                    }
                }
                ref other => panic!("{other:?} is not part of a circuit"),
            });
        }
        let Some(&Statement::Return { value }) = function.body.last() else {
            panic!("{wgsl} does not end by returning");
        };
        values[value.unwrap().index()]
    }

    #[test]
    fn the_wgsl_of_a_rule_gives_its_table() {
        let presets = PRESETS.iter().map(|preset| preset.rule);
        let extreme = ["B/S", "B12345678/S012345678", "B/S012345678", "B8/S0"];
        for text in presets.chain(extreme) {
            let rule: Rule = text.parse().unwrap();
            let circuit = compile(rule);
            let table = table_of(&next_state(&circuit), &circuit.inputs.tables());
            assert_eq!(table, *rule.table(), "{text}");
        }
    }
}
