//! The public items that the library has gained since its first release.

use lifeboard::{
    Bitmap, Cell, Census, Density, Difference, EngineKind, ErrorKind, Identity, Options, Pattern,
    Progress, Rect, Result, Rule, Simulation, Size, Topology, Unsettled,
};
use std::collections::BTreeSet;
use std::path::PathBuf;

const _: fn(Rect, Vec<u8>) -> Result<Bitmap> = Bitmap::new;
const _: fn(&Bitmap) -> Rect = Bitmap::area;
const _: fn(&Bitmap) -> &[u8] = Bitmap::bytes;
const _: fn(&Progress) = Progress::cancel;
const _: fn(&Progress) -> bool = Progress::is_cancelled;
const _: fn(&Progress) -> f32 = Progress::fraction;
const _: fn(&str) -> Result<Topology> = str::parse;
const _: fn(Options, Progress) -> Options = Options::progress;

const _: fn(PathBuf, &[&str]) -> Result<Pattern> = Pattern::open_as;
const _: fn(&str, &[&str]) -> Result<Pattern> = Pattern::parse_as;
const _: fn(&Bitmap) -> Result<Pattern> = Pattern::from_bitmap;
const _: fn(&Pattern) -> Result<Vec<Cell>> = Pattern::cells;
const _: fn(&Pattern) -> Option<Rect> = Pattern::bounds;
const _: fn(&Pattern) -> u64 = Pattern::generation;
const _: fn(&Pattern) -> Option<&str> = Pattern::author;
const _: [fn(&Pattern) -> &[String]; 2] = [Pattern::comments, Pattern::notices];
const _: fn(&Pattern) -> Result<String> = Pattern::to_rle;
const _: fn(&Pattern, PathBuf) -> Result<()> = Pattern::save;
const _: fn(&Pattern, u64, &Options) -> Result<Identity> = Pattern::identify;

const _: fn(&mut Simulation, Progress) = Simulation::set_progress;
const _: fn(&mut Simulation, Rule) -> Result<()> = Simulation::set_rule;
const _: fn(&mut Simulation, Rect) -> Result<Bitmap> = Simulation::bitmap;
const _: fn(&mut Simulation, &Bitmap) -> Result<()> = Simulation::set_bitmap;
const _: fn(&mut Simulation) -> Result<Pattern> = Simulation::snapshot;
const _: fn(&mut Simulation) -> Result<Census> = Simulation::census;
const _: fn(Census) -> Unsettled = |census| census.unsettled;
const _: fn(Identity) -> Option<String> = |identity| identity.board;
const _: fn(&mut Simulation, &mut Simulation) -> Result<Difference> = Simulation::compare;
const _: fn(&mut Simulation, Rect, u32) -> Result<Vec<u8>> = Simulation::png;

/// A soup from (-100, -75) to (99, 74).
fn soup_on(engine: EngineKind, topology: &str, seed: u64) -> Simulation {
    let soup = Pattern::soup(Size::new(200, 150).unwrap(), Density::HALF, seed);
    let soup = soup.with_topology(topology.parse().unwrap()).unwrap();
    Simulation::new(&soup, &Options::default().engine(engine)).unwrap()
}

fn rect(x: i64, y: i64, width: i64, height: i64) -> Rect {
    Rect::at(Cell::new(x, y), width, height)
}

fn cells_in(life: &mut Simulation, area: Rect) -> BTreeSet<Cell> {
    life.cells(area).unwrap().into_iter().collect()
}

/// Reads it a bit at a time, as its documentation lays it out.
fn cells_of(bitmap: &Bitmap) -> BTreeSet<Cell> {
    let area = bitmap.area();
    let rows = bitmap.bytes().chunks((area.width() as usize).div_ceil(8));
    let mut cells = BTreeSet::new();
    for (y, row) in (area.top..).zip(rows) {
        let live = (0..8 * row.len()).filter(|x| row[x / 8] >> (x % 8) & 1 == 1);
        cells.extend(live.map(|x| Cell::new(area.left + x as i64, y)));
    }
    cells
}

#[test]
fn a_bitmap_has_the_cells_of_any_rectangle_and_puts_them_back() {
    let inside = [
        rect(-100, -75, 200, 150),
        rect(-67, -3, 131, 70),
        rect(5, 9, 1, 1),
        rect(-64, 0, 64, 64),
    ];
    for (engine, topology) in [
        (EngineKind::Tiles, "T200,150"),
        (EngineKind::Hashlife, ""),
        (EngineKind::Sparse, "S200"),
    ] {
        let mut source = soup_on(engine, topology, 1);
        let overhanging = rect(90, 70, 21, 9);
        assert_eq!(
            cells_of(&source.bitmap(overhanging).unwrap()),
            cells_in(&mut source, overhanging)
        );
        for area in inside {
            let bitmap = source.bitmap(area).unwrap();
            let mut expected = cells_in(&mut source, area);
            assert_eq!(cells_of(&bitmap), expected);

            let mut target = soup_on(engine, topology, 2);
            let before = cells_in(&mut target, Rect::EVERYWHERE);
            expected.extend(before.into_iter().filter(|&cell| !area.contains(cell)));
            target.set_bitmap(&bitmap).unwrap();
            assert_eq!(cells_in(&mut target, Rect::EVERYWHERE), expected);
        }
    }
}

#[test]
fn bits_beyond_the_end_of_a_row_are_no_cells() {
    let bitmap = Bitmap::new(rect(0, 0, 3, 1), vec![0xff]).unwrap();
    assert_eq!(
        Pattern::from_bitmap(&bitmap)
            .unwrap()
            .cells()
            .unwrap()
            .len(),
        3
    );
}

#[test]
fn a_rectangle_that_cannot_be_is_refused_and_changes_nothing() {
    let mut life = soup_on(EngineKind::Tiles, "T200,150", 1);
    let population = life.population().unwrap();
    let overhanging = Bitmap::new(rect(99, 0, 2, 1), vec![0b11]).unwrap();
    let beyond_the_range = rect(i64::MAX - 9, 0, 5, 5);
    for (error, kind) in [
        (
            Bitmap::new(rect(0, 0, 9, 2), vec![0; 3]).unwrap_err(),
            ErrorKind::Invalid,
        ),
        (
            life.set_bitmap(&overhanging).unwrap_err(),
            ErrorKind::Invalid,
        ),
        (
            life.bitmap(rect(0, 0, -5, 5)).unwrap_err(),
            ErrorKind::Invalid,
        ),
        (
            life.bitmap(Rect::EVERYWHERE).unwrap_err(),
            ErrorKind::TooLarge,
        ),
        (
            life.bitmap(beyond_the_range).unwrap_err(),
            ErrorKind::TooLarge,
        ),
        (
            life.png(rect(0, 0, 5, 0), 99).unwrap_err(),
            ErrorKind::Invalid,
        ),
        (
            life.png(beyond_the_range, 99).unwrap_err(),
            ErrorKind::TooLarge,
        ),
        (
            life.compare(&mut soup_on(EngineKind::Tiles, "", 1))
                .unwrap_err(),
            ErrorKind::Invalid,
        ),
    ] {
        assert_eq!(error.kind(), kind, "{error}");
    }
    assert_eq!(life.population().unwrap(), population);
}

#[test]
fn a_picture_shows_each_cell_where_it_is() {
    let mut life = soup_on(EngineKind::Tiles, "T200,150", 1);
    let area = rect(-20, -10, 40, 30);
    let file = life.png(area, 40).unwrap();
    let mut reader = png::Decoder::new(std::io::Cursor::new(file))
        .read_info()
        .unwrap();
    let mut pixels = vec![0; 40 * 30];
    reader.next_frame(&mut pixels).unwrap();
    let lit = (0..).zip(pixels).filter(|&(_, colour)| colour != 0);
    let shown: BTreeSet<Cell> = lit
        .map(|(index, _)| Cell::new(index % 40 - 20, index / 40 - 10))
        .collect();
    assert_eq!(shown, cells_in(&mut life, area));
}

#[test]
fn a_run_that_another_thread_cancels_leaves_the_board_whole() {
    let mut life = soup_on(EngineKind::Sparse, "T200,150", 1);
    let progress = Progress::default();
    life.set_progress(progress.clone());
    let error = std::thread::scope(|scope| {
        let run = scope.spawn(|| life.advance(1_000_000));
        while progress.fraction() == 0.0 && !run.is_finished() {
            std::thread::yield_now();
        }
        progress.cancel();
        run.join().unwrap().unwrap_err()
    });
    assert_eq!(error.kind(), ErrorKind::Cancelled);
    let mut uncancelled = soup_on(EngineKind::Tiles, "T200,150", 1);
    uncancelled.advance(life.generation()).unwrap();
    assert_eq!(uncancelled.compare(&mut life).unwrap().count, 0);
}

#[test]
fn a_cell_at_the_edge_of_the_coordinate_range_is_kept_or_refused() {
    let far = Rect::EVERYWHERE.right - 1;
    for (x, y) in [(far, 0), (-far, 0), (0, far), (0, -far)] {
        let pattern = Pattern::from_cells([Cell::new(x, y)]).unwrap();
        let mut life = Simulation::new(&pattern, &Options::default()).unwrap();
        assert_eq!(life.bounds().unwrap(), Some(rect(x, y, 1, 1)));

        let hashlife = Options::default().engine(EngineKind::Hashlife);
        let refusal = Simulation::new(&pattern, &hashlife).err().unwrap();
        assert_eq!(refusal.kind(), ErrorKind::TooLarge);
    }
}
