//! The options that say what board to start from, and what they come to.

use super::console::Console;
use crate::document::cache_folder;
use crate::engine::{Devices, EngineKind, Setup, generation_after};
use crate::formats::library;
use crate::formats::{self, Input, ReadOptions};
use crate::life::{
    Budget, Cells, Density, Edges, Error, ErrorKind, Pattern, Result, RuleSpec, Size, Soup,
    Topology, parse_bytes, parse_count,
};
use std::path::{Path, PathBuf};

#[derive(Clone, Default, clap::Args)]
pub struct BoardOptions {
    /// A file, - for standard input, or a built-in pattern such as gosper-glider-gun [default: a soup]
    pub pattern: Option<PathBuf>,
    /// The board's size, as 4096 or 1000x777; with --edges none, the soup's
    #[arg(long, allow_hyphen_values = true)]
    pub size: Option<Size>,
    /// What happens at the board's edges [default: the file's; wrap with --size or a soup; else none]
    #[arg(long)]
    pub edges: Option<Edges>,
    /// Replaces the file's rule: B36/S23, highlife, or with a board, B3/S23:T100,80
    #[arg(long)]
    pub rule: Option<RuleSpec>,
    /// Fill the board at random, as 0.35 or 35% [default: 50%]
    #[arg(
        long,
        value_name = "DENSITY",
        conflicts_with = "pattern",
        allow_hyphen_values = true
    )]
    pub soup: Option<Density>,
    /// The soup's seed; without it one is picked and reported
    #[arg(long, value_parser = parse_count, conflicts_with = "pattern", allow_hyphen_values = true)]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub machine: MachineOptions,
}

#[derive(Clone, Default, clap::Args)]
pub struct MachineOptions {
    /// A named engine runs or fails; it never falls back
    #[arg(long, default_value_t)]
    pub engine: EngineKind,
    /// Picks a GPU by its index or part of its name
    #[arg(long, value_name = "TEXT")]
    pub adapter: Option<String>,
    /// The budget of the CPU engines and the timeline, as 512M or 4G [default: half the machine's memory]
    #[arg(long, value_parser = parse_bytes, value_name = "BYTES")]
    pub max_memory: Option<u64>,
}

/// How far to run.
#[derive(Clone, Default, clap::Args)]
#[group(multiple = false)]
pub struct Distance {
    /// How many generations to advance, as 1000, 1e6 or 2^40
    #[arg(long, value_parser = parse_count, value_name = "N", allow_hyphen_values = true)]
    pub gens: Option<u64>,
    /// The generation to reach, in place of --gens
    #[arg(long, value_parser = parse_count, value_name = "N", allow_hyphen_values = true)]
    pub to: Option<u64>,
}

impl Distance {
    pub fn is_given(&self) -> bool {
        self.gens.or(self.to).is_some()
    }

    pub fn require(&self) -> Result<()> {
        if self.is_given() {
            Ok(())
        } else {
            Err(Error::invalid(
                "say how far to run, with --gens N or --to N",
            ))
        }
    }

    /// The generation to reach; the last there is, if none was given.
    pub fn target(&self, from: u64) -> Result<u64> {
        match (self.gens, self.to.unwrap_or(u64::MAX)) {
            (Some(generations), _) => generation_after(from, generations),
            (None, to) if to < from => Err(Error::invalid(format!(
                "the pattern is already at generation {from}, past --to {to}"
            ))),
            (None, to) => Ok(to),
        }
    }
}

pub fn parse_positive(text: &str) -> Result<u64> {
    Some(parse_count(text)?)
        .filter(|&count| count > 0)
        .ok_or_else(|| Error::invalid("it must be at least 1"))
}

impl MachineOptions {
    pub fn setup(&self) -> Result<Setup> {
        let default = Setup::default();
        let shape = std::env::var("LIFEBOARD_KERNEL").ok().map(|text| {
            text.parse()
                .map_err(|error: Error| error.at("LIFEBOARD_KERNEL"))
        });
        Ok(Setup {
            engine: self.engine,
            devices: Devices::new(self.adapter.clone()),
            budget: self.max_memory.map_or(default.budget.clone(), Budget::new),
            cache_folder: cache_folder(),
            shape: shape.transpose()?,
            ..default
        })
    }
}

/// A board that the engine which will run it gets through in good time.
pub fn default_size(setup: &Setup, edges: Edges) -> Size {
    Size::square(match setup.engine {
        EngineKind::Sparse => 256,
        EngineKind::Auto | EngineKind::Gpu if edges != Edges::None => setup
            .devices
            .gpu()
            .map_or(2048, |gpu| if gpu.is_software() { 2048 } else { 16384 }),
        EngineKind::Tiles if edges != Edges::None => 2048,
        _ => 1024,
    })
}

pub fn open_pattern(name: &Path, options: &ReadOptions) -> Result<Pattern> {
    if name == Path::new("-") {
        return formats::read(&Input::stream("standard input", std::io::stdin())?, options);
    }
    let text = name.to_string_lossy();
    match library::find(&text) {
        Some(entry) if !name.is_file() => Ok(Pattern {
            rule: options.rule.unwrap_or(entry.pattern.rule),
            ..entry.pattern.clone()
        }),
        _ if name.try_exists().is_ok_and(|exists| !exists) => {
            let near = library::entries()
                .iter()
                .find(|entry| text.len() > 2 && entry.id.contains(&text.to_lowercase()));
            let hint = near.map_or("`lifeboard patterns` lists those".to_owned(), |entry| {
                format!("did you mean {}?", entry.id)
            });
            Err(Error::new(
                ErrorKind::Io,
                format!(
                    "{text}: there is no such file, and no built-in pattern of that name; {hint}"
                ),
            ))
        }
        _ => formats::read(&Input::file(name)?, options),
    }
}

impl BoardOptions {
    /// Whether anything says what the board should be.
    pub fn names_a_board(&self) -> bool {
        self.pattern.is_some()
            || self.size.is_some()
            || self.edges.is_some()
            || self.rule.is_some()
            || self.soup.is_some()
            || self.seed.is_some()
    }

    /// With the first of a range of seeds as its seed.
    pub fn for_seeds(&self, seeds: Option<Seeds>) -> Self {
        Self {
            seed: seeds.map(|seeds| seeds.first).or(self.seed),
            ..self.clone()
        }
    }

    /// The pattern to start from, placed on its board.
    pub fn pattern(&self, setup: &Setup, console: &Console) -> Result<Pattern> {
        let (rule, suffix) = (
            self.rule.map(|spec| spec.rule),
            self.rule.and_then(|spec| spec.topology),
        );
        let ignores_topology = suffix.is_some()
            || self.edges == Some(Edges::None)
            || (self.edges.is_some() && self.size.is_some());
        console.show_progress("reading", &console.progress);
        let options = ReadOptions {
            rule,
            ignores_topology,
            budget: setup.budget.clone(),
            progress: console.progress.clone(),
        };
        let file = self
            .pattern
            .as_deref()
            .map(|name| open_pattern(name, &options))
            .transpose()?;

        let named = suffix
            .or(file.as_ref().map(|file| file.topology))
            .filter(|&topology| topology != Topology::Plane);
        let usual = if self.size.is_some() || file.is_none() {
            Edges::Wrap
        } else {
            Edges::None
        };
        let edges = self.edges.or(named.map(Topology::edges)).unwrap_or(usual);
        let size = self
            .size
            .or(named.and_then(Topology::size))
            .unwrap_or_else(|| default_size(setup, edges));
        let pattern = file.unwrap_or_else(|| {
            let soup = Pattern::soup(
                size,
                self.soup.unwrap_or(Density::HALF),
                self.seed.unwrap_or_else(Soup::fresh_seed),
            );
            Pattern {
                rule: rule.unwrap_or(soup.rule),
                ..soup
            }
        });
        let placed = pattern.with_topology(edges.with_size(size));
        let pattern = placed.map_err(|error| {
            self.pattern
                .as_ref()
                .map_or(error.clone(), |name| error.at(name.display()))
        })?;

        if setup.engine == EngineKind::Auto
            && edges != Edges::None
            && let Err(error) = setup.devices.gpu()
        {
            if setup.devices.wanted().is_some() {
                return Err(error);
            }
            console.notice(format_args!("{error}; using the CPU"));
        }
        Ok(pattern)
    }
}

pub fn with_seed(pattern: &Pattern, seed: u64) -> Pattern {
    match pattern.cells {
        Cells::Soup(soup) => Pattern {
            cells: Cells::Soup(Soup { seed, ..soup }),
            ..pattern.clone()
        },
        _ => pattern.clone(),
    }
}

#[derive(Clone, Copy)]
pub struct Seeds {
    first: u64,
    last: u64,
}

impl Seeds {
    pub fn after_first(seeds: Option<Self>) -> impl Iterator<Item = u64> {
        seeds
            .into_iter()
            .flat_map(|seeds| seeds.first..=seeds.last)
            .skip(1)
    }
}

impl std::str::FromStr for Seeds {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self> {
        let (first, last) = text
            .split_once("..")
            .ok_or_else(|| Error::invalid("write the seeds as 1..100"))?;
        let (first, last) = (
            parse_count(first)?,
            parse_count(last.trim_start_matches('='))?,
        );
        if first > last {
            Err(Error::invalid("the first seed is past the last"))
        } else {
            Ok(Self { first, last })
        }
    }
}
