//! The flags of `lifeboard bench`, and the cases that they select.

use crate::cli::distance::parse_positive;
use crate::cli::machine_options::MachineOptions;
use crate::cli::rule_list::rules_in;
use crate::engine::{EngineKind, Setup};
use crate::life::{Edges, Result, Rule, Size};

const DEFAULT_GENERATIONS: u64 = 1024;
const DEFAULT_SPARSE_GENERATIONS: u64 = 32;

/// Among the default sizes, the one at this index is also run under `OTHER_RULES`.
const SIZE_WITH_OTHER_RULES: usize = 1;
const OTHER_RULES: [&str; 2] = ["highlife", "day & night"];

#[derive(Default, clap::Args)]
pub struct BenchOptions {
    /// The sizes, as 4096 or 1024,10001x9999 [default: some that suit the engine]
    #[arg(long, value_delimiter = ',')]
    size: Vec<Size>,
    /// The rules, as life,highlife [default: Life, and two more at one size]
    #[arg(long, value_delimiter = ',')]
    rule: Vec<String>,
    /// What happens at the board's edges [default: wrap; none for hashlife]
    #[arg(long, value_delimiter = ',')]
    edges: Vec<Edges>,
    /// The generations of each run [default: 1024, and under Life a run to ash; 32 for sparse]
    #[arg(long, value_parser = parse_positive, value_name = "N")]
    gens: Option<u64>,
    /// Time each run this often, and report the median
    #[arg(long, default_value_t = 3, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..))]
    pub(super) repeat: u8,
    /// Time the GPU's kernel shapes again, and list them
    #[arg(long)]
    pub(super) tune: bool,
    #[command(flatten)]
    pub(super) machine: MachineOptions,
    /// Print one JSON object a line
    #[arg(long)]
    pub(super) json: bool,
}

/// One soup to time, which is one line of the results.
#[derive(Clone, Copy)]
pub struct Case {
    pub size: Size,
    pub edges: Edges,
    pub rule: Rule,
    pub generations: u64,
}

impl BenchOptions {
    pub(super) fn suits_the_gpu(&self) -> bool {
        self.edges.iter().all(|&edges| EngineKind::Gpu.runs(edges))
    }

    /// Only under Life is a soup known to settle, and only the two fast engines would get there
    /// soon.
    pub(super) fn runs_to_ash(&self, case: Case, engine: EngineKind) -> bool {
        let is_fast = matches!(engine, EngineKind::Gpu | EngineKind::Tiles);
        self.gens.is_none() && case.rule == Rule::LIFE && is_fast
    }

    /// Every size with every kind of edges and every rule, for the setup's engine.
    pub(super) fn cases(&self, setup: &Setup) -> Result<Vec<Case>> {
        let generations = self.generations_for(setup.engine);
        let mut cases = Vec::new();
        for (size_index, size) in self.sizes_for(setup)?.into_iter().enumerate() {
            for edges in self.edges_for(setup.engine) {
                edges.check_size(size)?;
                for rule in self.rules_for(size_index)? {
                    cases.push(Case {
                        size,
                        edges,
                        rule,
                        generations,
                    });
                }
            }
        }
        Ok(cases)
    }

    fn generations_for(&self, engine: EngineKind) -> u64 {
        match self.gens {
            Some(generations) => generations,
            None if engine == EngineKind::Sparse => DEFAULT_SPARSE_GENERATIONS,
            None => DEFAULT_GENERATIONS,
        }
    }

    fn sizes_for(&self, setup: &Setup) -> Result<Vec<Size>> {
        if !self.size.is_empty() {
            return Ok(self.size.clone());
        }
        let sides: &[u32] = match setup.engine {
            EngineKind::Gpu if !setup.devices.gpu()?.is_software() => &[1024, 16384, 65536],
            EngineKind::Gpu | EngineKind::Tiles => &[1024, 4096],
            EngineKind::Auto | EngineKind::Sparse | EngineKind::Hashlife => &[256],
        };
        Ok(sides.iter().copied().map(Size::square).collect())
    }

    fn edges_for(&self, engine: EngineKind) -> Vec<Edges> {
        if !self.edges.is_empty() {
            self.edges.clone()
        } else if engine == EngineKind::Hashlife {
            vec![Edges::None]
        } else {
            vec![Edges::Wrap]
        }
    }

    fn rules_for(&self, size_index: usize) -> Result<Vec<Rule>> {
        if !self.rule.is_empty() {
            return rules_in(&self.rule);
        }
        let mut rules = vec![Rule::LIFE];
        if self.size.is_empty() && size_index == SIZE_WITH_OTHER_RULES {
            for name in OTHER_RULES {
                rules.push(name.parse()?);
            }
        }
        Ok(rules)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cases(options: &BenchOptions, engine: EngineKind) -> Vec<String> {
        let cases = options
            .cases(&Setup::default().with_engine(engine))
            .unwrap();
        let describe = |case: &Case| format!("{} {} {}", case.size, case.edges.name(), case.rule);
        cases.iter().map(describe).collect()
    }

    #[test]
    fn by_default_two_more_rules_run_at_one_size() {
        let expected = [
            "1024×1024 wrap B3/S23",
            "4096×4096 wrap B3/S23",
            "4096×4096 wrap B36/S23",
            "4096×4096 wrap B3678/S34678",
        ];
        assert_eq!(cases(&BenchOptions::default(), EngineKind::Tiles), expected);
    }

    #[test]
    fn a_rule_may_have_commas_of_its_own() {
        let pieces = "life,R2,C0,S3,5,B4,N+,/2/3".split(',').map(str::to_owned);
        let rules = rules_in(&Vec::from_iter(pieces)).unwrap();
        let texts = Vec::from_iter(rules.iter().map(Rule::to_string));
        assert_eq!(texts, ["B3/S23", "R2,C0,S3,5,B4,N+", "/2/3"]);
    }

    #[test]
    fn given_sizes_run_under_life_alone_and_hashlife_on_the_plane() {
        let options = BenchOptions {
            size: vec![Size::square(8), Size::square(16)],
            ..BenchOptions::default()
        };
        let expected = ["8×8 none B3/S23", "16×16 none B3/S23"];
        assert_eq!(cases(&options, EngineKind::Hashlife), expected);
    }
}
