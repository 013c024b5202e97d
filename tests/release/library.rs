//! Every public item of the library, with its signature and its trait impls.

use lifeboard::{
    Cell, Density, EngineKind, Error, ErrorKind, Options, Pattern, Rect, Result, Rule, Simulation,
    Size, Topology,
};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::json;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::PathBuf;
use std::process::ExitCode;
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

trait Shareable: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static {}
impl<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static> Shareable for T {}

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
implements!(EngineKind: Value + Default + Display + clap::ValueEnum);
implements!(ErrorKind: Shareable + Copy + Debug + Eq);
implements!(Error: Shareable + Clone + Eq + std::error::Error + From<std::io::Error>);
implements!(Pattern: Send + Sync + Unpin + Clone + Debug + Default + FromStr<Err = Error> + 'static);
implements!(Options: Send + Sync + Unpin + Clone + Default + 'static);
implements!(Simulation: Send + Unpin + 'static);

const _: fn() -> ExitCode = lifeboard::program;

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
    assert_eq!("50%".parse(), Ok(Density::HALF));
    assert_eq!(Density::HALF.to_string(), "50%");
    assert_eq!("23/3".parse(), Ok(Rule::LIFE));
    assert_eq!(Topology::Wrap(size).to_string(), "3×4 torus");
    assert_eq!(Topology::Dead(size).to_string(), "3×4 dead border");
    assert_eq!(Topology::Plane.to_string(), "unbounded");
    for (index, (engine, name)) in ENGINES.into_iter().enumerate() {
        assert_eq!(engine.to_string(), name);
        assert_eq!(engine as usize, index);
        assert_eq!(clap::ValueEnum::from_str(name, false), Ok(engine));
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
    use ErrorKind::{
        Cancelled, ClosedPipe, Device, DeviceLost, Invalid, Io, TooLarge, Unsupported,
    };
    let kinds = [
        Invalid,
        Unsupported,
        TooLarge,
        Device,
        DeviceLost,
        Io,
        ClosedPipe,
        Cancelled,
    ];
    assert_eq!(kinds.map(|kind| kind as u8), [0, 1, 2, 3, 4, 5, 6, 7]);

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
fn errors_are_equal_when_they_say_the_same() {
    assert_eq!(Size::new(0, 1), Size::new(0, 1));
    assert_ne!(Size::new(0, 1), Size::new(0, 2));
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
    assert_eq!(life.bounds(), Ok(Some(Rect::at(Cell::new(0, -1), 1, 3))));
    assert_eq!(
        life.cells(Rect::at(Cell::new(0, 1), 5, 5)),
        Ok(vec![Cell::new(0, 1)])
    );

    let folder = tempfile::tempdir().unwrap();
    for ending in ["rle", "cells", "lif", "life", "mc", "rle.gz", "lifeboard"] {
        let path = folder.path().join(format!("board.{ending}"));
        life.save(&path).unwrap();
        let mut again = Simulation::new(&Pattern::open(&path).unwrap(), &on_tiles()).unwrap();
        assert_eq!(again.topology(), board, "{ending}");
        assert_eq!(again.population(), Ok(3), "{ending}");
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
        assert_eq!(life.advance(1), Ok(()));
    }
}
