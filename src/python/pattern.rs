//! `Pattern`, for Python.

use super::arguments::{
    Area, area_of, bitmap_of, check_array_fits, check_fits, choice, json_of, pairs_of, rect_of,
    sides_of,
};
use super::process::Process;
use super::work::interruptibly;
use crate::api::own_budget;
use crate::engine::EngineKind;
use crate::formats::{Format, Input, Reading, library, rule_files, snapshot};
use crate::life::{
    BoardRequest, Cell, Cells, Density, Edges, Error, Pattern, Placement, Progress, Result,
    RuleSpec, Size, Soup, StateArray, Topology,
};
use pyo3::prelude::*;
use std::path::PathBuf;

type BoardSides = (u64, u64);
/// The box of a pattern that has no position of its own.
type FrameSides = (i64, i64);

/// A tuple of two ints, with its place in a list.
const BYTES_PER_TUPLE: u128 = 128;
/// A soup of 32768².
const MOST_TILES_LOADED_QUICKLY: u128 = 1 << 18;

#[pyclass(frozen, name = "Pattern", module = "lifeboard._native")]
pub struct NativePattern(pub Pattern);

#[pymethods]
impl NativePattern {
    #[staticmethod]
    fn soup(size: BoardSides, density: f64, seed: Option<u64>) -> Result<Self> {
        let seed = seed.unwrap_or_else(Soup::fresh_seed);
        let soup = Pattern::soup(size.try_into()?, Density::new(density)?, seed);
        Ok(Self(soup))
    }

    #[staticmethod]
    fn names() -> Vec<&'static str> {
        library::entries().iter().map(|entry| entry.id).collect()
    }

    #[staticmethod]
    fn named(name: &str) -> Option<Self> {
        Pattern::named(name).map(Self)
    }

    #[staticmethod]
    fn open(py: Python<'_>, path: PathBuf, read_as: Vec<String>) -> PyResult<Self> {
        let readings = Reading::parse_all(&read_as)?;
        let read = |progress: &Progress| Pattern::read(&Input::file(&path)?, readings, progress);
        interruptibly(py, read).map(Self)
    }

    /// The inverse of `to_bytes`, which also reads every other format.
    #[staticmethod]
    fn from_bytes(
        py: Python<'_>,
        bytes: &[u8],
        frame: Option<FrameSides>,
        read_as: Vec<String>,
    ) -> PyResult<Self> {
        let readings = Reading::parse_all(&read_as)?;
        let input = Input::bytes("the pattern", bytes);
        let pattern = interruptibly(py, |progress| Pattern::read(&input, readings, progress))?;
        Ok(Self::in_frame(pattern, frame))
    }

    #[staticmethod]
    fn from_bits(py: Python<'_>, width: i64, height: i64, bits: &[u8]) -> PyResult<Self> {
        let area = (0, 0, width, height);
        let pattern = interruptibly(py, |_| Pattern::from_bitmap(&bitmap_of(area, bits)?))?;
        Ok(Self::in_frame(pattern, Some((width, height))))
    }

    /// The rule's board is left for `replace`.
    #[staticmethod]
    fn from_states(
        py: Python<'_>,
        width: i64,
        height: i64,
        states: &[u8],
        rule: &str,
    ) -> PyResult<Self> {
        let pattern = interruptibly(py, |_| {
            let rule = rule_files::find_spec(rule)?.rule;
            let tiles =
                StateArray::tiles_of(rect_of((0, 0, width, height)), states, &own_budget())?;
            rule.check_state(tiles.highest_state().into())?;
            Ok(Pattern {
                rule,
                ..Pattern::of(tiles.into())
            })
        })?;
        Ok(Self::in_frame(pattern, Some((width, height))))
    }

    #[staticmethod]
    fn from_cells(cells: Vec<(i64, i64)>) -> Result<Self> {
        Pattern::from_cells(cells.into_iter().map(|(x, y)| Cell::new(x, y))).map(Self)
    }

    /// The options mean what they do on the command line. `default_size` is used if the edges need
    /// a size and nothing else gives one.
    fn replace(
        &self,
        py: Python<'_>,
        rule: Option<&str>,
        edges: Option<&str>,
        size: Option<BoardSides>,
        default_size: Option<BoardSides>,
    ) -> PyResult<Self> {
        let spec: Option<RuleSpec> = rule.map(rule_files::find_spec).transpose()?;
        let request = BoardRequest {
            edges: edges.map(|word| choice("edges", word)).transpose()?,
            size: size.map(Size::try_from).transpose()?,
        };
        let default_size = default_size.map(Size::try_from).transpose()?;
        interruptibly(py, |_| self.placed(spec, request, default_size)).map(Self)
    }

    fn name(&self) -> Option<&str> {
        self.0.name()
    }

    fn author(&self) -> Option<&str> {
        self.0.author()
    }

    fn comments(&self) -> &[String] {
        self.0.comments()
    }

    fn notices(&self) -> &[String] {
        self.0.notices()
    }

    fn seed(&self) -> Option<u64> {
        self.0.seed()
    }

    fn generation(&self) -> u64 {
        self.0.generation()
    }

    fn rule(&self) -> String {
        self.0.rule().to_string()
    }

    fn state_count(&self) -> u16 {
        self.0.rule().states()
    }

    fn edges(&self) -> &'static str {
        Edges::of(self.0.topology()).name()
    }

    fn size(&self) -> Option<BoardSides> {
        sides_of(self.0.topology())
    }

    fn board(&self) -> String {
        self.0.topology().to_string()
    }

    fn bounds(&self) -> Option<Area> {
        self.0.bounds().map(area_of)
    }

    fn extent(&self) -> Option<Area> {
        self.0.topology().extent(self.0.bounds()).map(area_of)
    }

    fn cells(&self, py: Python<'_>) -> PyResult<Vec<(i64, i64)>> {
        interruptibly(py, |progress| {
            let population = self.0.cells.population(self.0.rule(), progress)?;
            let bytes = population.saturating_mul(BYTES_PER_TUPLE);
            check_fits(bytes, "a list of the cells")?;
            Ok(pairs_of(&self.0.cells()?))
        })
    }

    fn population(&self, py: Python<'_>) -> PyResult<u128> {
        interruptibly(py, |progress| {
            self.0.cells.population(self.0.rule(), progress)
        })
    }

    fn is_quick_to_load(&self) -> bool {
        let stays_a_tree =
            matches!(self.0.cells, Cells::Tree(_)) && self.0.topology() == Topology::Plane;
        stays_a_tree || self.0.cells.tile_count() <= MOST_TILES_LOADED_QUICKLY
    }

    fn bits(&self, py: Python<'_>, area: Area) -> PyResult<Vec<u8>> {
        check_array_fits(area)?;
        let bitmap = interruptibly(py, |progress| self.0.bitmap(rect_of(area), progress))?;
        Ok(bitmap.into_bytes())
    }

    fn states(&self, py: Python<'_>, area: Area) -> PyResult<Vec<u8>> {
        interruptibly(py, |progress| self.0.read_states(rect_of(area), progress))
    }

    fn without_states(&self, py: Python<'_>) -> PyResult<Self> {
        interruptibly(py, |_| Ok(Self(self.0.clone().without_states())))
    }

    fn to_rle(&self, py: Python<'_>) -> PyResult<String> {
        interruptibly(py, |progress| self.0.write_rle(progress))
    }

    /// The bytes of a snapshot file, and the pattern's frame, which a snapshot does not keep.
    fn to_bytes(&self, py: Python<'_>) -> PyResult<(Vec<u8>, Option<FrameSides>)> {
        let mut bytes = Vec::new();
        interruptibly(py, |progress| {
            snapshot::write(&self.0, &mut bytes, progress)
        })?;
        let frame = match self.0.placement {
            Placement::Loose { width, height } => Some((width, height)),
            Placement::Fixed => None,
        };
        Ok((bytes, frame))
    }

    /// Gives a warning if other programs will not get all of the pattern from that format.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<Option<String>> {
        interruptibly(py, |progress| self.0.write_file(&path, progress))?;
        Ok(Format::of(&path)?.warning(&self.0))
    }

    /// The answer as JSON, and in words.
    fn identify(&self, py: Python<'_>, most_generations: u64) -> PyResult<(String, String)> {
        let options = Process::current(py)?.options(EngineKind::Auto, None, None);
        let identity = interruptibly(py, |progress| {
            let options = options.progress(progress.clone());
            self.0.identify(most_generations, &options)
        })?;
        Ok((json_of(&identity), identity.to_string()))
    }
}

impl NativePattern {
    fn in_frame(mut pattern: Pattern, frame: Option<FrameSides>) -> Self {
        if let Some((width, height)) = frame {
            pattern.placement = Placement::Loose { width, height };
        }
        Self(pattern)
    }

    fn placed(
        &self,
        spec: Option<RuleSpec>,
        request: BoardRequest,
        default_size: Option<Size>,
    ) -> Result<Pattern> {
        if request.edges == Some(Edges::None) && request.size.is_some() {
            return Err(Error::invalid(
                "edges='none' is the unbounded plane, which has no size",
            ));
        }
        let rule = spec.map_or(self.0.rule(), |spec| spec.rule);
        let in_rule = spec.and_then(|spec| spec.topology);
        let named = in_rule.unwrap_or(self.0.topology());
        let topology = request.board_for_pattern(named, |edges| {
            default_size.ok_or_else(|| {
                Error::invalid(format!("edges='{}' needs a size as well", edges.name()))
            })
        })?;
        self.0.clone().with_rule(rule).with_topology(topology)
    }
}
