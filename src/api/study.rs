//! Questions about a pattern or a running board, and its picture.

use super::options::Options;
use super::simulation::Simulation;
use crate::analysis::{self, Census, Difference, Identity};
use crate::life::{Error, Notes, Pattern, Rect, Result};
use crate::render::{Image, Picture, Theme, write_png};

impl Pattern {
    /// What its cells are, or become within `most_generations`. An object may lie across a join of
    /// its board. Where the board's edges bear on the answer, [`Identity::board`] is set.
    ///
    /// ```
    /// use lifeboard::{IdentityKind, Options, Pattern};
    ///
    /// let acorn = Pattern::named("acorn").expect("a built-in pattern");
    /// let found = acorn.identify(10_000, &Options::default())?;
    /// assert_eq!((found.kind, found.lifespan), (IdentityKind::Settles, Some(5206)));
    /// # Ok::<(), lifeboard::Error>(())
    /// ```
    pub fn identify(&self, most_generations: u64, options: &Options) -> Result<Identity> {
        analysis::identify(
            self,
            most_generations,
            &options.fresh_setup(),
            &options.progress,
        )
    }
}

impl Simulation {
    /// Counts the objects that nothing will disturb for the next 1,024 generations, and says why
    /// the other cells are in none.
    ///
    /// ```
    /// # use lifeboard::{Options, Pattern, Simulation};
    /// let acorn = Pattern::named("acorn").expect("a built-in pattern");
    /// let mut life = Simulation::new(&acorn, &Options::default())?;
    /// life.advance(5206)?;
    /// let commonest = &life.census()?.objects[0];
    /// assert_eq!((commonest.name, commonest.count), (Some("blinker"), 41));
    /// # Ok::<(), lifeboard::Error>(())
    /// ```
    pub fn census(&mut self) -> Result<Census> {
        self.with_board(analysis::census)
    }

    /// Compares every cell with another simulation's, which must have the same topology.
    ///
    /// ```
    /// # use lifeboard::{EngineKind, Options, Pattern, Simulation};
    /// let acorn = Pattern::named("acorn").expect("a built-in pattern");
    /// let mut fast = Simulation::new(&acorn, &Options::default())?;
    /// let mut plain = Simulation::new(&acorn, &Options::default().engine(EngineKind::Sparse))?;
    /// fast.advance(100)?;
    /// assert_ne!(fast.compare(&mut plain)?.count, 0);
    /// plain.advance(100)?;
    /// assert_eq!(fast.compare(&mut plain)?.count, 0);
    /// # Ok::<(), lifeboard::Error>(())
    /// ```
    pub fn compare(&mut self, other: &mut Self) -> Result<Difference> {
        if self.topology() != other.topology() {
            return Err(Error::invalid(format!(
                "the two boards cannot be compared: one is {} and the other {}",
                self.topology(),
                other.topology()
            )));
        }
        self.with_board(|ours, progress| {
            other.with_board(|theirs, _| analysis::difference(ours, theirs, progress))
        })
    }

    /// A PNG file of a rectangle, at most `most_pixels` on its longer side. A cell takes a power
    /// of two of them, up to 16; where cells share a pixel, it shows their density.
    ///
    /// ```
    /// # use lifeboard::{Cell, Options, Pattern, Rect, Simulation};
    /// let glider = Pattern::named("glider").expect("a built-in pattern");
    /// let mut life = Simulation::new(&glider, &Options::default())?;
    /// let png = life.png(Rect::at(Cell::new(-1, -1), 5, 5), 256)?;
    /// assert!(png.starts_with(b"\x89PNG"));
    /// # Ok::<(), lifeboard::Error>(())
    /// ```
    pub fn png(&mut self, area: Rect, most_pixels: u32) -> Result<Vec<u8>> {
        if area.area() == 0 || most_pixels == 0 {
            return Err(Error::invalid(
                "a picture needs at least one cell and one pixel",
            ));
        }
        if !Rect::EVERYWHERE.covers(area) {
            return Err(Error::past_coordinate_range());
        }
        let picture = Picture::within(area, most_pixels)?;
        self.with_board(|board, progress| {
            let image = Image {
                picture,
                palette: Theme::default().palette().without_ages().without_trails(),
                history: None,
                notes: &Notes::default(),
            };
            let mut file = Vec::new();
            write_png(image, board, &mut file, progress)?;
            Ok(file)
        })
    }
}
