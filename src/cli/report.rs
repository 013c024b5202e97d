//! A board's state as `run` prints it: for people, as JSON or as CSV.

use super::console::Console;
use crate::engine::{Board, EngineKind};
use crate::life::{Pattern, Result, Rule, Size, format_count, format_rate, printable};
use serde::Serialize;

#[derive(Clone, Copy)]
pub enum Style {
    Plain,
    Json,
    Csv,
}

#[derive(Serialize)]
pub struct Report {
    pub generation: u64,
    pub population: u128,
    pub bounds: Option<[i64; 4]>,
    pub rule: Rule,
    pub edges: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<Size>,
    pub engine: EngineKind,
    pub seconds: f64,
    pub setup_seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adapter: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stable: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stable_since: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub period: Option<u64>,
}

fn or_blank(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

impl Report {
    pub const CSV_HEADINGS: &str =
        "generation,population,x,y,width,height,seconds,seed,stable_since,period";

    pub fn of(board: &mut Board) -> Result<Self> {
        let count = board.count()?;
        Ok(Self {
            generation: board.generation(),
            population: count.population,
            bounds: count
                .bounds
                .map(|bounds| [bounds.left, bounds.top, bounds.width(), bounds.height()]),
            rule: board.rule(),
            edges: board.topology().edges().name(),
            size: board.topology().size(),
            engine: board.kind(),
            seconds: 0.0,
            setup_seconds: 0.0,
            adapter: board.info().device.map(|device| device.adapter),
            seed: None,
            stable: None,
            stable_since: None,
            period: None,
        })
    }

    /// For people it is one line, unless it is given the pattern that the run began with.
    pub fn print(&self, style: Style, origin: Option<&Pattern>, console: &Console) -> Result<()> {
        match style {
            Style::Json => console.print_json(self),
            Style::Csv => {
                let bounds = [0, 1, 2, 3]
                    .map(|index| or_blank(self.bounds.map(|bounds| bounds[index])))
                    .join(",");
                let rest = [self.seed, self.stable_since, self.period]
                    .map(or_blank)
                    .join(",");
                console.print(format_args!(
                    "{},{},{bounds},{:.6},{rest}",
                    self.generation, self.population, self.seconds
                ))
            }
            Style::Plain => self
                .lines(origin)
                .iter()
                .try_for_each(|line| console.print(line)),
        }
    }

    fn lines(&self, origin: Option<&Pattern>) -> Vec<String> {
        let seed = or_blank(self.seed.map(|seed| format!(", seed {seed}")));
        let stable = match (self.stable, self.stable_since.zip(self.period)) {
            (_, Some((since, period))) => {
                format!(
                    ", repeating since generation {} with period {}",
                    format_count(since),
                    format_count(period)
                )
            }
            (Some(_), None) => ", not seen to repeat".to_owned(),
            _ => String::new(),
        };
        let state = format!(
            "generation {}: population {}{stable}",
            format_count(self.generation),
            format_count(self.population)
        );
        let Some(origin) = origin else {
            return vec![state + &seed];
        };

        let author = or_blank(
            origin
                .notes
                .author
                .as_ref()
                .map(|author| format!(" ({author})")),
        );
        let mut lines: Vec<String> = origin
            .name()
            .map(|name| printable(&format!("{name}{author}")))
            .into_iter()
            .collect();
        lines.push(
            state
                + &or_blank(
                    self.bounds
                        .map(|[x, y, width, height]| format!(", {width}×{height} at ({x}, {y})")),
                ),
        );
        lines.push(format!("{}, {}{seed}", self.rule, origin.topology));
        let updates = self
            .size
            .map(|size| size.area() as f64 * (self.generation - origin.generation) as f64)
            .filter(|&updates| updates > 0.0 && self.stable.is_none());
        let rate =
            or_blank(updates.map(|updates| {
                format!(", {} cell updates/s", format_rate(updates / self.seconds))
            }));
        let adapter = or_blank(
            self.adapter
                .as_ref()
                .map(|adapter| format!(" on {adapter}")),
        );
        lines.push(format!(
            "{}{adapter}: {:.3} s{rate}, after {:.3} s of setup",
            self.engine, self.seconds, self.setup_seconds
        ));
        lines
    }
}
