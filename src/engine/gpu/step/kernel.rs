//! Assembles the step kernel's WGSL, and says how many workgroups it needs.

use super::method::{Method, PassKind};
use super::shape::Variant;
use super::unroll::{LoopBound, unroll};
use crate::engine::circuit::{Circuit, Inputs, compile};
use crate::engine::gpu::device::binding::{
    DISPATCH, HALO_BUFFER, LISTS, MARKS, OTHER_SIDE, SLAB, SOURCE,
};
use crate::engine::gpu::device::{Adder, BindingKind, MOST_WORKGROUPS, Profile, Subgroups};
use crate::engine::gpu::storage::{BoardLayout, Border, HALO, TEXEL_CELLS};
use crate::life::Rule;

const SMALLEST_WORKGROUP: u32 = 32;
/// AMD's subgroups may be this wide, and a smaller workgroup would leave half of each idle.
const LARGEST_PLAIN_WORKGROUP: u32 = 64;
const TEXEL_WORDS: u32 = 4;

const BINDINGS: &[(u32, BindingKind)] = &[
    (SLAB, BindingKind::Uniform),
    (SOURCE, BindingKind::InputTexture),
    (OTHER_SIDE, BindingKind::OutputTexture),
    (DISPATCH, BindingKind::DynamicUniform),
    (HALO_BUFFER, BindingKind::ReadOnlyStorage),
    (LISTS, BindingKind::ReadOnlyStorage),
    (MARKS, BindingKind::ReadWriteStorage),
];
/// Only a listed kernel has the last of those.
const LISTED_BINDINGS: usize = 2;

/// Everything that is fixed when a step kernel is compiled.
#[derive(Clone, Copy, Debug)]
pub struct Kernel {
    pub method: Method,
    pub rule: Rule,
    /// The kernel invents its input and stores no result, so that its logic can be timed alone.
    pub no_memory: bool,
    pub subgroups: Subgroups,
    pub adder: Adder,
}

impl Kernel {
    pub fn new(method: Method, rule: Rule, profile: Profile) -> Self {
        let none = Subgroups {
            smallest: 1,
            largest: 1,
        };
        Self {
            method,
            rule,
            no_memory: false,
            subgroups: profile.subgroups.unwrap_or(none),
            adder: profile.adder,
        }
    }

    fn workgroup_size(&self) -> u32 {
        match self.method.shape.variant {
            Variant::Plain => self
                .subgroups
                .largest
                .clamp(SMALLEST_WORKGROUP, LARGEST_PLAIN_WORKGROUP),
            Variant::Subgroup => self.subgroups.largest.max(SMALLEST_WORKGROUP),
            Variant::Patch => self.method.patch_workgroup(),
        }
    }

    pub fn bindings(&self) -> &'static [(u32, BindingKind)] {
        match self.method.kind {
            PassKind::Dense => &BINDINGS[..BINDINGS.len() - LISTED_BINDINGS],
            PassKind::Listed => BINDINGS,
        }
    }

    /// How many entries of a list one workgroup takes.
    pub fn blocks_in_workgroup(&self) -> u32 {
        match self.method.shape.variant {
            Variant::Plain | Variant::Subgroup => self.workgroup_size(),
            Variant::Patch => 1,
        }
    }

    /// How many workgroups cover `strips` strips.
    pub fn workgroups(&self, strips: u32, columns: u32) -> u32 {
        match self.method.shape.variant {
            Variant::Plain => (strips * columns).div_ceil(self.workgroup_size()),
            Variant::Subgroup => {
                // Each strip and each team has a halo column at both ends; see lanes_subgroup.wgsl.
                let team_size = self.subgroups.smallest;
                let teams = (strips * (columns + 2)).div_ceil(team_size - 2);
                teams.div_ceil(self.workgroup_size() / team_size)
            }
            Variant::Patch => strips * columns,
        }
    }

    /// The most strips that one dispatch can cover.
    pub fn most_strips(&self, columns: u32) -> u32 {
        (MOST_WORKGROUPS / self.workgroups(1, columns)).max(1)
    }

    /// The WGSL of a pass of `generations`: constants, the rule's circuit, and the files of
    /// its variant with their loops unrolled. That of the patch variant is the same for any length.
    pub fn source(&self, layout: &BoardLayout, generations: u32) -> String {
        debug_assert!((1..=HALO).contains(&generations));
        let lag = layout.longest_pass(self.rule).min(2);
        let bounds = self.loop_bounds(generations, lag);
        let mut parts = Vec::new();
        for (name, value) in self.switches(layout) {
            parts.push(format!("const {name} = {value};"));
        }
        for LoopBound { name, value } in &bounds {
            parts.push(format!("const {name}: i32 = {value};"));
        }
        parts.push(format!("const LAG: i32 = {lag};"));
        parts.push(format!("const WORKGROUP = {}u;", self.workgroup_size()));
        parts.push(format!("const TEAM = {}u;", self.subgroups.smallest));
        let circuit = compile(self.rule);
        parts.push(next_state(&circuit));

        let files = self.joined_files(circuit.inputs, layout);
        let lines: Vec<&str> = files.lines().collect();
        parts.push(unroll(&lines, &bounds));
        parts.join("\n")
    }

    /// The boolean constants, which shaders/rows.wgsl explains.
    fn switches(&self, layout: &BoardLayout) -> [(&'static str, bool); 5] {
        let cells_in_last_texel = layout.size.width() % TEXEL_CELLS;
        let straddles = layout.is_padded() && cells_in_last_texel < HALO && layout.columns > 1;
        [
            ("WALLED", layout.border == Border::Dead),
            ("TWISTED", layout.border.twist().is_some()),
            ("UNALIGNED", layout.is_padded()),
            ("STRADDLES", straddles),
            ("NO_MEMORY", self.no_memory),
        ]
    }

    fn loop_bounds(&self, generations: u32, lag: u32) -> Vec<LoopBound> {
        let Method { shape, kind } = self.method;
        let halo_words = match shape.variant {
            Variant::Plain | Variant::Patch => 1,
            Variant::Subgroup => 0,
        };
        let stages = match kind {
            PassKind::Dense => generations,
            PassKind::Listed => generations.max(lag),
        };
        let mut bounds = vec![("WORDS", TEXEL_WORDS + halo_words)];
        if shape.variant != Variant::Patch {
            bounds.extend([
                ("GENERATIONS", generations),
                ("STAGES", stages),
                ("ROWS_AT_ONCE", shape.rows_at_once),
            ]);
        }
        let bound = |(name, value)| LoopBound { name, value };
        bounds.into_iter().map(bound).collect()
    }

    fn joined_files(&self, inputs: Inputs, layout: &BoardLayout) -> String {
        let shared = [
            shader!("layout"),
            shader!("blocks"),
            shader!("extent"),
            shader!("words"),
            &line_source(inputs, self.adder),
            shader!("rows"),
        ];
        let own: &[&str] = match self.method.shape.variant {
            Variant::Plain => &[shader!("step"), shader!("lanes_plain")],
            Variant::Subgroup => &[shader!("step"), shader!("lanes_subgroup")],
            Variant::Patch => &[shader!("step_patch")],
        };
        let halo_buffer: &[&str] = match layout.border.twist() {
            Some(_) => &[shader!("halo_layout"), shader!("with_halo_buffer")],
            None => &[shader!("without_halo_buffer")],
        };
        let kind: &[&str] = match self.method.kind {
            PassKind::Dense => &[shader!("pass_dense")],
            PassKind::Listed => &[
                shader!("listed"),
                shader!("twist"),
                shader!("mark"),
                shader!("pass_listed"),
            ],
        };
        let files = [&shared, halo_buffer, kind, own].concat();
        files.concat()
    }
}

#[cfg(test)]
impl Kernel {
    /// For Life, on an adapter with subgroups of 32 to 64.
    pub fn of_shape(shape: &str) -> Self {
        let profile = Profile::of_class(crate::engine::gpu::device::AdapterClass::Large);
        Self::new(Method::dense(shape.parse().unwrap()), Rule::LIFE, profile)
    }
}

/// The WGSL of `Sum` and `add`.
pub fn sum_source(adder: Adder) -> &'static str {
    match adder {
        Adder::Shared => concat!(shader!("sum"), shader!("add_shared")),
        Adder::Separate => concat!(shader!("sum"), shader!("add_separate")),
    }
}

/// The WGSL of `Line`, `line_of`, `line_across` and `next_word`.
pub fn line_source(inputs: Inputs, adder: Adder) -> String {
    match inputs {
        Inputs::Sums => [sum_source(adder), shader!("adders")].concat(),
        Inputs::Cells => shader!("cells").to_owned(),
    }
}

/// Writes a rule's circuit as the WGSL function `next_state`.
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

    use crate::life::{PRESETS, Table};
    use naga::{BinaryOperator, Expression, Statement, UnaryOperator};

    #[test]
    fn each_variant_has_enough_workgroups_for_ten_strips_of_ten_columns() {
        let workgroups = |shape| Kernel::of_shape(shape).workgroups(10, 10);
        // 100 invocations, 64 to a workgroup.
        assert_eq!(workgroups("plain,4,2,64"), 2);
        // 120 columns with their halos, 30 to a team, and two teams to a workgroup.
        assert_eq!(workgroups("subgroup,4,2,64"), 2);
        assert_eq!(workgroups("patch,16,1,64"), 100);
    }

    #[test]
    fn the_most_strips_stay_within_the_limit_of_a_dispatch() {
        for shape in ["plain,4,2,64", "subgroup,4,2,64", "patch,16,1,64"] {
            let kernel = Kernel::of_shape(shape);
            for columns in [1, 31, 512, 32768] {
                let workgroups = kernel.workgroups(kernel.most_strips(columns), columns);
                assert!(workgroups <= 65535, "{shape} on {columns} columns");
            }
        }
    }

    #[test]
    fn a_seam_straddles_two_texels_only_when_the_last_holds_less_than_a_halo() {
        let straddles = |width| {
            let layout = BoardLayout::of_torus(width, 64, 512);
            let source = Kernel::of_shape("plain,1,1,64").source(&layout, 1);
            source.contains("const STRADDLES = true;")
        };
        assert_eq!(
            [15, 128, 129, 143, 144].map(straddles),
            [false, false, true, true, false]
        );
    }

    /// Runs a function of WGSL, as naga parses it, on all 512 neighbourhoods at once. It gives a
    /// table for each word that is returned.
    fn tables_of(wgsl: &str, inputs: &[Table]) -> Vec<Table> {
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
                Expression::Compose { ref components, .. } => {
                    return Vec::from_iter(components.iter().map(|word| values[word.index()]));
                }
                ref other => panic!("{other:?} is not part of a circuit"),
            });
        }
        let Some(&Statement::Return { value }) = function.body.last() else {
            panic!("{wgsl} does not end by returning");
        };
        vec![values[value.unwrap().index()]]
    }

    #[test]
    fn each_adder_counts_its_three_inputs() {
        let table = |byte: u64| Table([byte; 8]);
        let inputs = [0b1111_0000, 0b1100_1100, 0b1010_1010].map(table);
        let ones_and_twos = [0b1001_0110, 0b1110_1000].map(table);
        for adder in [Adder::Shared, Adder::Separate] {
            let digits = tables_of(sum_source(adder), &inputs);
            assert_eq!(digits, ones_and_twos, "{adder:?}");
        }
    }

    #[test]
    fn the_wgsl_of_a_rule_gives_its_table() {
        let presets = PRESETS.iter().map(|preset| preset.rule);
        let extreme = ["B/S", "B12345678/S012345678", "B/S012345678", "B8/S0"];
        let rules = presets.chain(extreme).map(|text| text.parse().unwrap());
        for rule in rules.filter_map(Rule::base) {
            let circuit = compile(rule);
            let tables = tables_of(&next_state(&circuit), &circuit.inputs.tables());
            assert_eq!(tables, [*rule.table()], "{rule}");
        }
    }
}
