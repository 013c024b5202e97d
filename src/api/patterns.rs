//! Where a pattern comes from, and what it holds.

use crate::engine::Setup;
use crate::formats::{self, Input, ReadOptions, Reading, library, rule_files, soup_name};
use crate::life::{Bitmap, Budget, Cell, Error, Pattern, Progress, Rect, Result, Rule, StateArray};
use crate::timeline::run_to_opening;
use std::path::Path;
use std::str::FromStr;

/// A pattern belongs to no simulation, so work on one has a budget of its own, of the default size.
pub fn own_budget() -> Budget {
    Setup::default().budget
}

impl Pattern {
    /// Reads a file in any format that lifeboard knows, told by its content. One whose cells are in
    /// doubt is refused, with a list of its readings for [`Pattern::open_as`].
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_as(path, &[])
    }

    /// As [`Pattern::open`], with the readings to take where there is doubt, such as `"as-is"`.
    pub fn open_as(path: impl AsRef<Path>, readings: &[&str]) -> Result<Self> {
        let readings = Reading::parse_all(readings)?;
        Self::read(&Input::file(path.as_ref())?, readings, &Progress::default())
    }

    /// As `parse`, with the readings to take where there is doubt.
    ///
    /// ```
    /// use lifeboard::Pattern;
    /// assert!("1 1\n1 1".parse::<Pattern>().is_err());
    /// assert_eq!(Pattern::parse_as("1 1\n1 1", &["matrix"])?.cells()?.len(), 4);
    /// # Ok::<(), lifeboard::Error>(())
    /// ```
    pub fn parse_as(text: &str, readings: &[&str]) -> Result<Self> {
        let readings = Reading::parse_all(readings)?;
        Self::read(
            &Input::bytes("the pattern", text),
            readings,
            &Progress::default(),
        )
    }

    /// A built-in pattern, such as `"gosper-glider-gun"`; or a search's soup, such as
    /// `"hashsoup/C1/k_example12/b3s23"`.
    pub fn named(name: &str) -> Option<Self> {
        if soup_name::is_name(name) {
            return Self::read(
                &Input::bytes("the name", name),
                Vec::new(),
                &Progress::default(),
            )
            .ok();
        }
        library::find(name).map(|entry| entry.pattern.clone())
    }

    /// The live cells of a bitmap, on the plane, under Life. [`Bitmap`] has an example.
    pub fn from_bitmap(bitmap: &Bitmap) -> Result<Self> {
        Ok(Self::of(bitmap.to_tiles(&own_budget())?.into()))
    }

    /// Its live cells, in no fixed order. They are those that a population counts: under History
    /// and Super the odd states, and under any other rule all but state 0.
    ///
    /// ```
    /// let glider = lifeboard::Pattern::named("glider").expect("a built-in pattern");
    /// assert_eq!(glider.cells()?.len(), 5);
    /// # Ok::<(), lifeboard::Error>(())
    /// ```
    pub fn cells(&self) -> Result<Vec<Cell>> {
        let budget = own_budget();
        let live = self.cells.converted(&self.rule.to_two_states());
        let tiles = live.flattened(&budget)?;
        budget.check(
            tiles.population() * size_of::<Cell>() as u64,
            "a list of the cells",
        )?;
        Ok(tiles.cells().collect())
    }

    /// The states of a rectangle's cells, row after row.
    ///
    /// ```
    /// use lifeboard::{Cell, Pattern, Rect};
    /// let wire = Pattern::from_states([(Cell::new(0, 0), 1), (Cell::new(1, 0), 3)], "WireWorld".parse()?)?;
    /// assert_eq!(wire.states(Rect::at(Cell::new(0, 0), 3, 1))?, [1, 3, 0]);
    /// assert_eq!(wire.without_states().states(Rect::at(Cell::new(0, 0), 3, 1))?, [1, 1, 0]);
    /// # Ok::<(), lifeboard::Error>(())
    /// ```
    pub fn states(&self, area: Rect) -> Result<Vec<u8>> {
        self.read_states(area, &Progress::default())
    }

    /// The smallest rectangle around its cells of any state but 0, if it has any; for a soup, the
    /// one that it fills.
    ///
    /// ```
    /// let glider = lifeboard::Pattern::named("glider").expect("a built-in pattern");
    /// assert_eq!(glider.bounds().map(lifeboard::Rect::width), Some(3));
    /// ```
    pub fn bounds(&self) -> Option<Rect> {
        self.cells.bounds()
    }

    /// The generation that a simulation of it starts at.
    ///
    /// ```
    /// let pattern: lifeboard::Pattern = "#CXRLE Pos=0,0 Gen=7\nx = 3, y = 1\n3o!".parse()?;
    /// assert_eq!(pattern.generation(), 7);
    /// # Ok::<(), lifeboard::Error>(())
    /// ```
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// Who its file says found or made it.
    ///
    /// ```
    /// let glider = lifeboard::Pattern::named("glider").expect("a built-in pattern");
    /// assert_eq!(glider.author(), Some("Richard K. Guy"));
    /// ```
    pub fn author(&self) -> Option<&str> {
        self.notes.author.as_deref()
    }

    /// The lines of comment in its file.
    ///
    /// ```
    /// let glider = lifeboard::Pattern::named("glider").expect("a built-in pattern");
    /// assert!(glider.comments()[0].starts_with("A spaceship"));
    /// ```
    pub fn comments(&self) -> &[String] {
        &self.notes.comments
    }

    /// The pattern as RLE, with its position, rule, board, generation and notes.
    ///
    /// ```
    /// let glider = lifeboard::Pattern::named("glider").expect("a built-in pattern");
    /// assert!(glider.to_rle()?.ends_with("bo$2bo$3o!\n"));
    /// # Ok::<(), lifeboard::Error>(())
    /// ```
    pub fn to_rle(&self) -> Result<String> {
        self.write_rle(&Progress::default())
    }

    /// Writes it as [`Simulation::save`](crate::Simulation::save) does.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("glider.mc");
    /// let glider = lifeboard::Pattern::named("glider").expect("a built-in pattern");
    /// glider.save(&path)?;
    /// assert_eq!(lifeboard::Pattern::open(&path)?.name(), Some("Glider"));
    /// # Ok::<(), lifeboard::Error>(())
    /// ```
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.write_file(path.as_ref(), &Progress::default())
    }
}

// The same work in forms that can be stopped.
impl Pattern {
    pub(crate) fn read(input: &Input, readings: Vec<Reading>, progress: &Progress) -> Result<Self> {
        let mut options = ReadOptions::within(&own_budget());
        options.readings = readings;
        options.progress = progress.clone();
        let pattern = formats::read_placed(input, &options)?;
        run_to_opening(pattern, &Setup::default(), progress)
    }

    pub(crate) fn write_rle(&self, progress: &Progress) -> Result<String> {
        let longest = usize::try_from(own_budget().limit()).unwrap_or(usize::MAX);
        formats::rle_text_with_progress(self, longest, progress)
    }

    pub(crate) fn write_file(&self, path: &Path, progress: &Progress) -> Result<()> {
        formats::write_file(self, path, &own_budget(), progress)
    }

    pub(crate) fn read_states(&self, area: Rect, progress: &Progress) -> Result<Vec<u8>> {
        let mut array = StateArray::blank(area, &own_budget())?;
        if area.area() > 0 {
            self.cells.read_with_progress(area, progress, &mut |band| {
                array.add(&band);
                Ok(())
            })?;
        }
        Ok(array.states)
    }

    #[cfg(feature = "python")]
    pub(crate) fn bitmap(&self, area: Rect, progress: &Progress) -> Result<Bitmap> {
        let mut bitmap = Bitmap::blank(area, &own_budget())?;
        let live = self.cells.converted(&self.rule.to_two_states());
        live.read_with_progress(area, progress, &mut |band| {
            bitmap.add(&band);
            Ok(())
        })?;
        Ok(bitmap)
    }
}

impl Rule {
    /// As `parse`, but the text may also be the path of a rule file, or the name of one. That is
    /// looked for in the folders given to [`Rule::add_folder`], in `rules` in lifeboard's data
    /// folder, and in an installed Golly's.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// let table = "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n100002";
    /// std::fs::write(folder.path().join("Fade.rule"), table)?;
    /// lifeboard::Rule::add_folder(folder.path())?;
    /// assert_eq!(lifeboard::Rule::find("Fade")?.states(), 3);
    /// # Ok::<(), lifeboard::Error>(())
    /// ```
    pub fn find(text: &str) -> Result<Self> {
        rule_files::find_spec(text)?.without_board(text)
    }

    /// From now on, this whole process looks for rule files in this folder too, also when it reads
    /// a pattern. [`Rule::find`] has an example.
    pub fn add_folder(folder: impl AsRef<Path>) -> Result<()> {
        rule_files::add_folder(folder.as_ref())
    }
}

/// Reads RLE, or any other text format.
///
/// ```
/// let pattern: lifeboard::Pattern = "#N Blinker\nx = 3, y = 1, rule = B3/S23\n3o!".parse()?;
/// assert_eq!(pattern.name(), Some("Blinker"));
/// # Ok::<(), lifeboard::Error>(())
/// ```
impl FromStr for Pattern {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self> {
        Self::parse_as(text, &[])
    }
}
