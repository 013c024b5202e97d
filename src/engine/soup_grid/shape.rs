//! Small shapes of cells, which a search looks up, and the splitting of one into its clusters.

use super::TILE_WIDTH;
use super::layer::{CellLayer, TileWords};
use crate::life::{Cell, Rect, Result, Rule, ones};

/// The cells of a rectangle, apart from where it is: its height, and then its strips of rows.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct CellShape(Vec<u64>);

impl CellShape {
    /// Each row has at most `TILE_WIDTH` cells.
    pub fn set_rows(&mut self, rows: impl ExactSizeIterator<Item = u64>) {
        self.0.clear();
        self.0.push(rows.len() as u64);
        self.0.extend(rows);
    }

    pub(super) fn read(&mut self, layer: &CellLayer, area: Rect) {
        self.0.clear();
        self.0.push(area.height() as u64);
        layer.visit_strips(area, |row| self.0.push(row));
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.0.as_slice())
    }

    /// Sorted, and measured from the rectangle's corner.
    pub fn cells(&self) -> Vec<Cell> {
        let (&height, rows) = self.0.split_first().unwrap_or((&1, &[]));
        let mut cells = Vec::new();
        for (left, strip) in (0..).step_by(TILE_WIDTH).zip(rows.chunks(height as usize)) {
            for (y, &row) in (0..).zip(strip) {
                cells.extend(ones(row).map(|x| Cell::new(left + x, y)));
            }
        }
        cells.sort_unstable();
        cells
    }
}

/// Splits boxes of marks into clusters that cannot act on each other. Its buffers are kept from box
/// to box.
///
/// Two cells that lie two apart diagonally share one neighbour, and any other neighbour of that is
/// nearer to both. So they are apart, unless the two alone give a birth. In Life that leaves a
/// twentieth as many new shapes to look into.
pub struct BoxSplitter {
    joins_diagonally: bool,
    pub marks: CellShape,
    pub cells: CellShape,
    cluster_marks: Vec<u64>,
    cluster_cells: CellShape,
}

impl BoxSplitter {
    pub fn new(rule: Rule) -> Self {
        Self {
            joins_diagonally: rule.gives_birth_between_corners(),
            marks: CellShape::default(),
            cells: CellShape::default(),
            cluster_marks: Vec::new(),
            cluster_cells: CellShape::default(),
        }
    }

    /// `marks` and `cells` are those of `area`. `visit` is given the corner of each cluster's
    /// marks, and the cells under them. It says whether to go on, and this says whether it always
    /// did.
    pub fn split(
        &mut self,
        area: Rect,
        visit: &mut impl FnMut(Cell, &CellShape) -> Result<bool>,
    ) -> Result<bool> {
        /// A smaller box is nearly always one cluster, and a wider one is seldom met.
        const SHORTEST_SIDE: i64 = 6;
        if area.width().max(area.height()) < SHORTEST_SIDE || area.width() > TILE_WIDTH as i64 {
            return visit(area.corner(), &self.cells);
        }
        let marks = &mut self.marks.0[1..];
        while let Some(top) = marks.iter().position(|&row| row != 0) {
            let cluster = &mut self.cluster_marks;
            take_first_cluster(&mut marks[top..], self.joins_diagonally, cluster);
            let left = TileWords::any_of(cluster).trailing_zeros();
            let rows = cluster.iter().zip(&self.cells.0[1 + top..]);
            self.cluster_cells
                .set_rows(rows.map(|(marks, cells)| (marks & cells) >> left));
            if !visit(
                area.corner().offset(left.into(), top as i64),
                &self.cluster_cells,
            )? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// Moves the cluster of the first row's first cell out of `rows`.
fn take_first_cluster(rows: &mut [u64], joins_diagonally: bool, cluster: &mut Vec<u64>) {
    let widened = |bits: u64| bits | bits << 1 | bits >> 1;
    cluster.clear();
    cluster.push(1 << rows[0].trailing_zeros());
    rows[0] ^= cluster[0];
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for (y, row) in rows.iter_mut().enumerate() {
            if y >= cluster.len() + 2 {
                break;
            }
            let at = |dy: isize| cluster.get(y.wrapping_add_signed(dy)).copied().unwrap_or(0);
            let far = at(-2) | at(2);
            let near = at(-1) | at(0) | at(1) | if joins_diagonally { far } else { 0 };
            let reached = *row & widened(widened(near) | far);
            if reached != 0 {
                cluster.resize(cluster.len().max(y + 1), 0);
                cluster[y] |= reached;
                *row ^= reached;
                has_grown = true;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cluster_is_followed_down_and_up_again_across_gaps_of_one_but_not_of_two() {
        let mut rows = [0b1000_0100_0001, 0b0_0000_0000, 0b0_0101_0101, 0, 0, 0b1];
        let mut cluster = Vec::new();
        take_first_cluster(&mut rows, false, &mut cluster);
        assert_eq!(cluster, [0b0100_0001, 0, 0b0101_0101]);
        assert_eq!(rows, [0b1000_0000_0000, 0, 0, 0, 0, 0b1]);
    }

    #[test]
    fn cells_two_apart_diagonally_are_one_cluster_only_where_they_give_a_birth() {
        for (rule, rows_in_cluster) in [("B3/S23", 1), ("B2-n3/S23", 1), ("B2n3/S23", 3)] {
            let splitter = BoxSplitter::new(rule.parse().unwrap());
            let mut cluster = Vec::new();
            take_first_cluster(
                &mut [0b001, 0, 0b100],
                splitter.joins_diagonally,
                &mut cluster,
            );
            assert_eq!(cluster.len(), rows_in_cluster, "{rule}");
        }
    }
}
