//! A rectangle of cells as a byte each, which is how other programs hand over their states.

use super::{Band, Budget, Error, Rect, Result, StateWord, TILE_SIDE, TileMap, ones};

/// The rows run from the top down.
pub struct StateArray {
    area: Rect,
    pub states: Vec<u8>,
}

impl StateArray {
    /// It must fit in what the budget has left, but is not charged to it.
    pub fn blank(area: Rect, budget: &Budget) -> Result<Self> {
        check_range(area)?;
        let length = u64::try_from(area.area()).unwrap_or(u64::MAX);
        budget.check(length, "the array")?;
        let states = vec![0; length as usize];
        Ok(Self { area, states })
    }

    /// Adds cells that all lie in its area.
    pub fn add(&mut self, band: &Band) {
        for (start, word) in band.state_words() {
            let first = (start.y - self.area.top) * self.area.width() + start.x - self.area.left;
            let states = word.to_states();
            for x in ones(word.occupied) {
                self.states[(first + x) as usize] = states[x as usize];
            }
        }
    }

    /// The cells of an array that covers `area`. It is an error if there are not just enough.
    pub fn tiles_of(area: Rect, states: &[u8], budget: &Budget) -> Result<TileMap> {
        check_range(area)?;
        if states.len() as u128 != area.area() {
            let (width, height) = (area.width(), area.height());
            return Err(Error::invalid(format!(
                "an array of {width}×{height} cells has {} states, not {}",
                area.area(),
                states.len()
            )));
        }
        let mut tiles = TileMap::default();
        for (row, y) in states.chunks(area.width().max(1) as usize).zip(0..) {
            for (word, x) in row
                .chunks(TILE_SIDE as usize)
                .zip((0..).step_by(TILE_SIDE as usize))
            {
                tiles.add_word(area.corner().offset(x, y), StateWord::of_states(word));
            }
            tiles.charge_to(budget)?;
        }
        Ok(tiles)
    }
}

fn check_range(area: Rect) -> Result<()> {
    if Rect::EVERYWHERE.covers(area) {
        Ok(())
    } else {
        Err(Error::past_coordinate_range())
    }
}
