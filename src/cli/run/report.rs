//! A board's state as `run` prints it: for people, as JSON or as CSV.

use crate::analysis::Repeat;
use crate::cli::console::Console;
use crate::engine::{Board, EngineKind};
use crate::life::{Edges, Pattern, Result, Size, format_count, format_rate, printable};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReportStyle {
    Plain,
    Json,
    Csv,
}

/// The fields' names are those of the JSON, which programs depend on.
#[derive(Serialize)]
pub struct RunReport {
    generation: u64,
    population: u128,
    /// The x, y, width and height of the live cells; none if there are none.
    bounds: Option<[i64; 4]>,
    rule: String,
    edges: &'static str,
    /// Golly's name for a board that `edges` and `size` do not describe in full.
    #[serde(skip_serializing_if = "Option::is_none")]
    suffix: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<Size>,
    engine: EngineKind,
    pub seconds: f64,
    pub setup_seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    adapter: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// Whether the board repeats; none if nobody looked.
    #[serde(skip_serializing_if = "Option::is_none")]
    stable: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stable_since: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    period: Option<u64>,
    /// Whole periods may have been skipped, so the time gives no rate.
    #[serde(skip)]
    is_in_cycle: bool,
}

impl RunReport {
    pub const CSV_HEADINGS: &str =
        "generation,population,x,y,width,height,seconds,seed,stable_since,period";

    /// What the board itself can tell. The caller adds the times, the seed and any repeat.
    pub fn of(board: &mut Board) -> Result<Self> {
        let topology = board.topology();
        let count = board.count()?;
        let bounds = count
            .bounds
            .map(|bounds| [bounds.left, bounds.top, bounds.width(), bounds.height()]);
        Ok(Self {
            generation: board.generation(),
            population: count.population,
            bounds,
            rule: board.rule().to_string(),
            edges: Edges::of(topology).name(),
            suffix: (!topology.is_plain()).then(|| topology.suffix()),
            size: topology.size(),
            engine: board.kind(),
            seconds: 0.0,
            setup_seconds: 0.0,
            adapter: board.adapter().map(|gpu| gpu.name()),
            seed: None,
            stable: None,
            stable_since: None,
            period: None,
            is_in_cycle: board.is_in_cycle(),
        })
    }

    /// Adds the result of a search for a repeat.
    pub fn set_repeat(&mut self, found: Option<Repeat>) {
        self.stable = Some(found.is_some());
        self.stable_since = found.map(|repeat| repeat.since);
        self.period = found.map(|repeat| repeat.period);
    }

    /// Prints the report as one line.
    pub fn print(&self, style: ReportStyle, console: &Console) -> Result<()> {
        match style {
            ReportStyle::Plain => console.print(self.state_text() + &self.seed_text()),
            ReportStyle::Json => console.print_json(self),
            ReportStyle::Csv => console.print(self.csv_row()),
        }
    }

    fn csv_row(&self) -> String {
        let optional = |value: Option<u64>| value.map_or(String::new(), |value| value.to_string());
        let bounds = match self.bounds {
            Some([x, y, width, height]) => format!("{x},{y},{width},{height}"),
            None => ",,,".to_owned(),
        };
        let columns = [
            self.generation.to_string(),
            self.population.to_string(),
            bounds,
            format!("{:.6}", self.seconds),
            optional(self.seed),
            optional(self.stable_since),
            optional(self.period),
        ];
        columns.join(",")
    }

    /// The lines that end a single run. `origin` is the pattern that it began with.
    pub fn full_text(&self, origin: &Pattern) -> Vec<String> {
        let mut lines = Vec::new();
        if let Some(title) = title_of(origin) {
            lines.push(title);
        }
        let mut state = self.state_text();
        if let Some([x, y, width, height]) = self.bounds {
            state += &format!(", {width}×{height} at ({x}, {y})");
        }
        lines.push(state);
        let seed = self.seed_text();
        lines.push(format!("{}, {}{seed}", self.rule, origin.topology));
        lines.push(self.speed_text(self.generation - origin.generation));
        lines
    }

    fn state_text(&self) -> String {
        let generation = format_count(self.generation);
        let population = format_count(self.population);
        let mut text = format!("generation {generation}: population {population}");
        if let (Some(since), Some(period)) = (self.stable_since, self.period) {
            let since = format_count(since);
            let period = format_count(period);
            text += &format!(", repeating since generation {since} with period {period}");
        } else if self.stable.is_some() {
            text += ", not seen to repeat";
        }
        text
    }

    fn seed_text(&self) -> String {
        match self.seed {
            Some(seed) => format!(", seed {seed}"),
            None => String::new(),
        }
    }

    fn speed_text(&self, generations_run: u64) -> String {
        let mut text = self.engine.to_string();
        if let Some(adapter) = &self.adapter {
            text += &format!(" on {adapter}");
        }
        text += &format!(": {:.3} s", self.seconds);
        // A search steps some generations many times, so its time gives no rate.
        let was_searched = self.stable.is_some();
        if self.is_in_cycle && !was_searched {
            text += ", skipping whole periods once the board repeated";
        } else if let Some(size) = self.size
            && generations_run > 0
            && !was_searched
        {
            let updates = size.area() as f64 * generations_run as f64;
            text += &format!(", {} cell updates/s", format_rate(updates / self.seconds));
        }
        text + &format!(", after {:.3} s of setup", self.setup_seconds)
    }
}

/// The pattern's name and author. They come from a file, and so may hold control characters.
fn title_of(pattern: &Pattern) -> Option<String> {
    let mut title = pattern.name()?.to_owned();
    if let Some(author) = &pattern.notes.author {
        title += &format!(" ({author})");
    }
    Some(printable(&title))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::Density;

    /// A soup on a 100×100 torus, after half a second of stepping.
    fn report() -> RunReport {
        RunReport {
            generation: 2000,
            population: 1234,
            bounds: Some([-50, -49, 100, 98]),
            rule: "B3/S23".to_owned(),
            edges: "wrap",
            suffix: None,
            size: Some(Size::square(100)),
            engine: EngineKind::Tiles,
            seconds: 0.5,
            setup_seconds: 0.25,
            adapter: None,
            seed: Some(7),
            stable: None,
            stable_since: None,
            period: None,
            is_in_cycle: false,
        }
    }

    fn soup() -> Pattern {
        Pattern::soup(Size::square(100), Density::HALF, 7)
    }

    #[test]
    fn a_csv_row_is_in_the_order_of_the_headings() {
        let mut report = report();
        report.set_repeat(Some(Repeat {
            since: 1998,
            period: 2,
        }));
        assert_eq!(
            report.csv_row(),
            "2000,1234,-50,-49,100,98,0.500000,7,1998,2"
        );
    }

    #[test]
    fn a_csv_row_keeps_a_blank_column_for_what_is_missing() {
        let empty = RunReport {
            population: 0,
            bounds: None,
            seed: None,
            ..report()
        };
        assert_eq!(empty.csv_row(), "2000,0,,,,,0.500000,,,");
    }

    #[test]
    fn the_full_text_gives_the_state_the_board_and_the_speed() {
        let expected = [
            "generation 2,000: population 1,234, 100×98 at (-50, -49)",
            "B3/S23, 100×100 torus, seed 7",
            "tiles: 0.500 s, 40.0e6 cell updates/s, after 0.250 s of setup",
        ];
        assert_eq!(report().full_text(&soup()), expected);
    }

    #[test]
    fn a_search_that_found_nothing_says_so_and_gives_no_rate() {
        let mut report = report();
        report.set_repeat(None);
        assert_eq!(
            report.state_text(),
            "generation 2,000: population 1,234, not seen to repeat"
        );
        assert_eq!(
            report.speed_text(2000),
            "tiles: 0.500 s, after 0.250 s of setup"
        );
    }

    #[test]
    fn a_title_holds_no_control_characters() {
        let mut pattern = soup();
        pattern.notes.name = Some("Ash\x1b[2J".to_owned());
        pattern.notes.author = Some("Nobody".to_owned());
        assert_eq!(title_of(&pattern).as_deref(), Some("Ash [2J (Nobody)"));
    }
}
