//! The documented items of the library: their signatures, trait impls and behaviour.

use lifeboard::{
    Bitmap, Cell, Census, Density, Difference, EngineKind, Error, ErrorKind, Identity, Options,
    Pattern, Progress, Rect, Result, Rule, Simulation, Size, Topology, Unsettled,
};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::json;
use std::collections::BTreeSet;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::path::PathBuf;
use std::str::FromStr;

/// Compiles only if the type has all these bounds.
macro_rules! implements {
    ($type:ty: $($bounds:tt)+) => {
        const _: () = {
            const fn check<T: $($bounds)+>() {}
            check::<$type>();
        };
    };
}

trait Shareable: Send + Sync + 'static {}
impl<T: Send + Sync + 'static> Shareable for T {}

trait Value: Shareable + Copy + Debug + Eq + Serialize + DeserializeOwned {}
impl<T: Shareable + Copy + Debug + Eq + Serialize + DeserializeOwned> Value for T {}

implements!(Cell: Value + Default + Hash + Ord);
implements!(Rect: Value + Hash);
implements!(Size: Value + Hash + Display + FromStr<Err = Error> + TryFrom<(u64, u64), Error = Error>);
implements!((u64, u64): From<Size>);
implements!(Density: Value + Display + FromStr<Err = Error>);
implements!(Rule: Value + Hash + Display + FromStr<Err = Error> + TryFrom<String, Error = Error>);
implements!(String: From<Rule>);
implements!(Topology: Value + Hash + Display);
implements!(EngineKind: Value + Default + Display);
implements!(ErrorKind: Shareable + Copy + Debug + Eq);
implements!(Error: Shareable + Clone + std::error::Error + From<std::io::Error>);
implements!(Pattern: Send + Sync + Clone + Debug + Default + FromStr<Err = Error> + 'static);
implements!(Options: Send + Sync + Clone + Default + 'static);
implements!(Simulation: Send + 'static);

const _: Cell = Cell::new(1, 2);
const _: Rect = Rect::at(Cell { x: 1, y: 2 }, 3, 4);
const _: fn(i64, i64) -> Cell = Cell::new;
const _: fn(Cell, i64, i64) -> Rect = Rect::at;
const _: [fn(Rect) -> i64; 2] = [Rect::width, Rect::height];
const _: fn(Rect, Cell) -> bool = Rect::contains;
const _: fn(u64, u64) -> Result<Size> = Size::new;
const _: [fn(Size) -> u32; 2] = [Size::width, Size::height];
const _: fn(f64) -> Result<Density> = Density::new;
const _: fn(Rule, bool, u8) -> bool = Rule::next;
const _: [fn(Size) -> Topology; 2] = [Topology::Wrap, Topology::Dead];
const _: fn(&Error) -> ErrorKind = Error::kind;
const _: Result<u8, ()> = std::result::Result::Ok(0);

const _: fn(PathBuf) -> Result<Pattern> = Pattern::open;
const _: fn(&str) -> Option<Pattern> = Pattern::named;
const _: fn(Vec<Cell>) -> Result<Pattern> = Pattern::from_cells;
const _: fn(Vec<(Cell, u8)>, Rule) -> Result<Pattern> = Pattern::from_states;
const _: fn(&Pattern, Rect) -> Result<Vec<u8>> = Pattern::states;
const _: fn(Pattern) -> Pattern = Pattern::without_states;
const _: fn(&str) -> Result<Rule> = Rule::find;
const _: fn(PathBuf) -> Result<()> = Rule::add_folder;
const _: fn(Rule) -> u16 = Rule::states;
const _: fn(Size, Density, u64) -> Pattern = Pattern::soup;
const _: fn(Pattern, Rule) -> Pattern = Pattern::with_rule;
const _: fn(Pattern, Topology) -> Result<Pattern> = Pattern::with_topology;
const _: fn(&Pattern) -> Rule = Pattern::rule;
const _: fn(&Pattern) -> Topology = Pattern::topology;
const _: fn(&Pattern) -> Option<&str> = Pattern::name;

const _: fn(Options, EngineKind) -> Options = Options::engine;
const _: fn(Options, &str) -> Options = Options::adapter;
const _: fn(Options, u64) -> Options = Options::max_memory;

const _: fn(&Pattern, &Options) -> Result<Simulation> = Simulation::new;
const _: fn(&mut Simulation, u64) -> Result<()> = Simulation::advance;
const _: fn(&Simulation) -> u64 = Simulation::generation;
const _: fn(&Simulation) -> Rule = Simulation::rule;
const _: fn(&Simulation) -> Topology = Simulation::topology;
const _: fn(&Simulation) -> EngineKind = Simulation::engine;
const _: fn(&mut Simulation) -> Result<u128> = Simulation::population;
const _: fn(&mut Simulation) -> Result<Option<Rect>> = Simulation::bounds;
const _: fn(&mut Simulation, Rect) -> Result<Vec<Cell>> = Simulation::cells;
const _: fn(&mut Simulation, Vec<Cell>, bool) -> Result<()> = Simulation::set;
const _: fn(&mut Simulation, PathBuf) -> Result<()> = Simulation::save;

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
const _: fn(&mut Simulation, Rect) -> Result<Vec<u8>> = Simulation::states;
const _: fn(&mut Simulation, Rect, &[u8]) -> Result<()> = Simulation::set_states;
const _: fn(&mut Simulation) -> Result<Pattern> = Simulation::snapshot;
const _: fn(&mut Simulation) -> Result<Census> = Simulation::census;
const _: fn(Census) -> Unsettled = |census| census.unsettled;
const _: fn(Identity) -> Option<String> = |identity| identity.board;
const _: fn(&mut Simulation, &mut Simulation) -> Result<Difference> = Simulation::compare;
const _: fn(&mut Simulation, Rect, u32) -> Result<Vec<u8>> = Simulation::png;

const _: [ErrorKind; 3] = [
    ErrorKind::Device,
    ErrorKind::DeviceLost,
    ErrorKind::Cancelled,
];

const ENGINES: [(EngineKind, &str); 5] = [
    (EngineKind::Auto, "auto"),
    (EngineKind::Gpu, "gpu"),
    (EngineKind::Sparse, "sparse"),
    (EngineKind::Tiles, "tiles"),
    (EngineKind::Hashlife, "hashlife"),
];

fn on_tiles() -> Options {
    Options::default().engine(EngineKind::Tiles)
}

#[track_caller]
fn assert_stored_as<T: Value>(value: T, stored: serde_json::Value) {
    assert_eq!(serde_json::to_value(value).unwrap(), stored);
    assert_eq!(serde_json::from_value::<T>(stored).unwrap(), value);
}

#[test]
fn values_keep_their_serde_forms() {
    let size = Size::new(3, 4).unwrap();
    let rect = Rect {
        left: 1,
        top: 2,
        right: 4,
        bottom: 6,
    };
    assert_stored_as(Cell::new(1, -2), json!({"x": 1, "y": -2}));
    assert_stored_as(rect, json!({"left": 1, "top": 2, "right": 4, "bottom": 6}));
    assert_stored_as(size, json!([3, 4]));
    assert_stored_as(Density::HALF, json!(32768));
    assert_stored_as(Rule::LIFE, json!("B3/S23"));
    assert_stored_as(Topology::Wrap(size), json!({"wrap": [3, 4]}));
    assert_stored_as(Topology::Dead(size), json!({"dead": [3, 4]}));
    assert_stored_as(Topology::Plane, json!("plane"));
    for (engine, name) in ENGINES {
        assert_stored_as(engine, json!(name));
    }
}

#[test]
fn values_keep_their_text_forms() {
    let size: Size = "3x4".parse().unwrap();
    assert_eq!(size.to_string(), "3×4");
    assert_eq!("50%".parse::<Density>().unwrap(), Density::HALF);
    assert_eq!(Density::HALF.to_string(), "50%");
    assert_eq!("23/3".parse::<Rule>().unwrap(), Rule::LIFE);
    assert_eq!(Topology::Wrap(size).to_string(), "3×4 torus");
    assert_eq!(Topology::Dead(size).to_string(), "3×4 dead border");
    assert_eq!(Topology::Plane.to_string(), "unbounded");
    for (engine, name) in ENGINES {
        assert_eq!(engine.to_string(), name);
    }
}

#[test]
fn constants_and_defaults_keep_their_values() {
    assert_eq!(Rect::EVERYWHERE.left, 1 - (1 << 62));
    assert_eq!(Rect::EVERYWHERE.bottom, 1 << 62);
    assert_eq!(Cell::default(), Cell::new(0, 0));
    assert_eq!(EngineKind::default(), EngineKind::Auto);
    assert_eq!(Pattern::default().topology(), Topology::Plane);
    assert_eq!(Pattern::default().rule(), Rule::LIFE);
}

#[test]
fn errors_keep_their_kinds() {
    use ErrorKind::{ClosedPipe, Invalid, Io, TooLarge, Unsupported};
    let small = Size::new(8, 8).unwrap();
    let soup = Pattern::soup(Size::new(4096, 4096).unwrap(), Density::HALF, 1);
    let gun = Pattern::named("gosper-glider-gun").unwrap();
    let start =
        |pattern: &Pattern, options: Options| Simulation::new(pattern, &options).err().unwrap();
    for (error, kind) in [
        (Size::new(0, 1).unwrap_err(), Invalid),
        ("B0/S".parse::<Rule>().unwrap_err(), Unsupported),
        (
            gun.clone()
                .with_topology(Topology::Wrap(small))
                .unwrap_err(),
            Invalid,
        ),
        (
            Pattern::from_cells([Cell::new(i64::MAX, 0)]).unwrap_err(),
            TooLarge,
        ),
        (Pattern::open("no such file.rle").unwrap_err(), Io),
        (
            std::io::Error::from(std::io::ErrorKind::BrokenPipe).into(),
            ClosedPipe,
        ),
        (start(&soup, on_tiles().max_memory(1000)), TooLarge),
        (
            start(&soup, Options::default().engine(EngineKind::Hashlife)),
            Invalid,
        ),
        (
            start(&gun, Options::default().engine(EngineKind::Gpu)),
            Invalid,
        ),
    ] {
        assert_eq!(error.kind(), kind, "{error}");
    }
}

#[test]
fn a_simulation_is_edited_stepped_read_and_saved() {
    let board = Topology::Dead(Size::new(9, 9).unwrap());
    let pattern = Pattern::from_cells([Cell::new(-1, 0), Cell::new(0, 0)]).unwrap();
    let mut life = Simulation::new(&pattern.with_topology(board).unwrap(), &on_tiles()).unwrap();
    life.set([Cell::new(1, 0)], true).unwrap();
    life.advance(1).unwrap();
    assert_eq!(life.generation(), 1);
    assert_eq!(life.engine(), EngineKind::Tiles);
    assert_eq!(
        life.bounds().unwrap(),
        Some(Rect::at(Cell::new(0, -1), 1, 3))
    );
    assert_eq!(
        life.cells(Rect::at(Cell::new(0, 1), 5, 5)).unwrap(),
        [Cell::new(0, 1)]
    );

    let folder = tempfile::tempdir().unwrap();
    for ending in ["rle", "cells", "lif", "life", "mc", "rle.gz", "lifeboard"] {
        let path = folder.path().join(format!("board.{ending}"));
        life.save(&path).unwrap();
        let mut again = Simulation::new(&Pattern::open(&path).unwrap(), &on_tiles()).unwrap();
        assert_eq!(again.topology(), board, "{ending}");
        assert_eq!(again.population().unwrap(), 3, "{ending}");
    }
}

#[test]
fn each_simulation_has_the_whole_of_max_memory() {
    let options = on_tiles().max_memory(1 << 20);
    let soup = Pattern::soup(Size::new(1024, 1024).unwrap(), Density::HALF, 1);
    let mut lives: Vec<Simulation> = (0..8)
        .map(|_| Simulation::new(&soup, &options).unwrap())
        .collect();
    for life in &mut lives {
        life.advance(1).unwrap();
        assert_eq!(life.generation(), 1);
    }
}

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
