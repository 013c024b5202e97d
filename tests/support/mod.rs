//! What both test programs share. Expected cells come from the sparse step, called directly.

pub use lifeboard::internals::sparse::LiveCells;
pub use lifeboard::internals::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use std::sync::Arc;

pub fn go() -> Progress {
    Progress::default()
}

pub fn size(width: u64, height: u64) -> Size {
    Size::new(width, height).unwrap()
}

pub fn rect(x: i64, y: i64, width: i64, height: i64) -> Rect {
    Rect::at(Cell::new(x, y), width, height)
}

/// The board's cells, as Golly centres them.
pub fn area_of(topology: Topology) -> Rect {
    let (Topology::Wrap(size) | Topology::Dead(size)) = topology else {
        return Rect::EVERYWHERE;
    };
    let (width, height) = (i64::from(size.width()), i64::from(size.height()));
    rect(-(width / 2), -(height / 2), width, height)
}

pub fn set(cells: &[(i64, i64)]) -> LiveCells {
    cells.iter().map(|&(x, y)| Cell::new(x, y)).collect()
}

pub fn moved(cells: &LiveCells, dx: i64, dy: i64) -> LiveCells {
    cells
        .iter()
        .map(|cell| Cell::new(cell.x + dx, cell.y + dy))
        .collect()
}

pub fn tiles(cells: &LiveCells) -> Arc<TileMap> {
    Arc::new(cells.iter().copied().collect())
}

pub fn live_in(pattern: &Pattern) -> LiveCells {
    cells_of(pattern)
        .flattened(&Budget::unlimited())
        .unwrap()
        .cells()
        .collect()
}

pub fn live_on(board: &mut Board) -> LiveCells {
    live_in(&board.snapshot().unwrap())
}

pub fn soup_cells(soup: Soup) -> LiveCells {
    Cells::Soup(soup)
        .flattened(&Budget::unlimited())
        .unwrap()
        .cells()
        .collect()
}

pub fn named(name: &str) -> Pattern {
    Pattern::named(name).unwrap()
}

pub fn pattern_of(cells: &LiveCells, rule: Rule, topology: Topology) -> Pattern {
    Pattern::from_cells(cells.iter().copied())
        .unwrap()
        .with_rule(rule)
        .with_topology(topology)
        .unwrap()
}

pub fn soup(topology: Topology, seed: u64) -> Pattern {
    let (Topology::Wrap(size) | Topology::Dead(size)) = topology else {
        return Pattern::soup(self::size(50, 40), Density::HALF, seed)
            .with_topology(topology)
            .unwrap();
    };
    Pattern::soup(size, Density::HALF, seed)
        .with_topology(topology)
        .unwrap()
}

pub fn on(engine: EngineKind) -> Setup {
    Setup {
        engine,
        budget: Budget::new(1 << 30),
        ..Setup::default()
    }
}

pub fn start(pattern: &Pattern, setup: &Setup) -> Board {
    Board::new(pattern, setup, &go()).unwrap()
}

pub fn stepped(cells: &LiveCells, rule: Rule, topology: Topology, generations: u64) -> LiveCells {
    (0..generations).fold(cells.clone(), |live, _| sparse::step(&live, rule, topology))
}

#[track_caller]
pub fn assert_same(found: &LiveCells, expected: &LiveCells, what: &str) {
    let mut differing: Vec<_> = found
        .symmetric_difference(expected)
        .map(|cell| (cell.x, cell.y))
        .collect();
    differing.sort_unstable();
    assert!(
        differing.is_empty(),
        "{what}: {} cells differ, from {:?}",
        differing.len(),
        &differing[..differing.len().min(8)]
    );
}

/// Runs a property on the same cases every time.
pub fn for_all<S: Strategy>(cases: u32, strategy: S, check: impl Fn(S::Value)) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1970),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&strategy, |value| {
        check(value);
        Ok(())
    });
    outcome.unwrap();
}

pub fn rule_of(birth: u16, survival: u16) -> Rule {
    let digits = |mask: u16| {
        (0..9)
            .filter(|count| mask >> count & 1 == 1)
            .map(|count| count.to_string())
            .collect::<String>()
    };
    format!("B{}/S{}", digits(birth & !1), digits(survival))
        .parse()
        .unwrap()
}

pub fn any_rule() -> impl Strategy<Value = Rule> {
    prop_oneof![1 => Just(Rule::LIFE), 5 => (0..512u16, 0..512u16).prop_map(|(birth, survival)| rule_of(birth, survival))]
}

/// Generations to advance, and then an edit: its kind, where on the board, and a seed.
pub type Script = Vec<(u64, u8, [u16; 4], u64)>;

pub fn any_script() -> impl Strategy<Value = Script> {
    prop::collection::vec(
        (
            prop_oneof![1..4u64, 1..40u64, Just(16), Just(32)],
            0..8u8,
            any::<[u16; 4]>(),
            any::<u64>(),
        ),
        3..6,
    )
}

/// The conformance check, the same for every engine: mixed steps with edits between them.
pub fn assert_conforms(setup: &Setup, pattern: &Pattern, script: &Script) {
    let (rule, topology) = (pattern.rule(), pattern.topology());
    let (mut board, mut model) = (start(pattern, setup), live_in(pattern));
    let field = if topology == Topology::Plane {
        rect(-70, -70, 140, 140)
    } else {
        area_of(topology)
    };
    for &(generations, edit, place, seed) in script {
        let what = format!(
            "{rule} on {topology}, {generations} after generation {}",
            board.generation()
        );
        board.advance(generations, &go()).unwrap();
        model = stepped(&model, rule, topology, generations);
        assert_same(&live_on(&mut board), &model, &what);
        let count = board.count().unwrap();
        let (xs, ys) = (
            model.iter().map(|cell| cell.x),
            model.iter().map(|cell| cell.y),
        );
        let bounds = xs.clone().min().map(|left| Rect {
            left,
            top: ys.clone().min().unwrap(),
            right: xs.max().unwrap() + 1,
            bottom: ys.max().unwrap() + 1,
        });
        assert_eq!(
            (count.population, count.bounds),
            (model.len() as u128, bounds),
            "{what}"
        );

        let [x, y, width, height] = place.map(i64::from);
        let (x, y) = (x % field.width(), y % field.height());
        let area = rect(
            field.left + x,
            field.top + y,
            1 + width % (field.width() - x).min(150),
            1 + height % (field.height() - y).min(70),
        );
        let inside: LiveCells = model
            .iter()
            .copied()
            .filter(|&cell| area.contains(cell))
            .collect();
        assert_same(
            &board.cells_in(area).unwrap().cells().collect(),
            &inside,
            &what,
        );
        let soup = Soup {
            seed,
            density: Density::new(0.35).unwrap(),
            area,
        };
        let stroke = soup_cells(soup);
        match edit {
            0 => (
                board.paint(&tiles(&stroke), Ink::Live).unwrap(),
                model = &model | &stroke,
            ),
            1 => (
                board.paint(&tiles(&stroke), Ink::Dead).unwrap(),
                model = &model - &stroke,
            ),
            2 => (
                board.paint(&tiles(&stroke), Ink::Flip).unwrap(),
                model = &model ^ &stroke,
            ),
            3 => (board.clear(area).unwrap(), model = &model - &inside),
            4 => (
                board.fill(soup, &go()).unwrap(),
                model = &(&model - &inside) | &stroke,
            ),
            _ => continue,
        };
    }
    assert_same(&live_on(&mut board), &model, "after the last edit");
}

/// Published facts of Life.
pub fn assert_known_facts(setup: &Setup, topology: Topology) {
    let run = |name: &str, generations: u64| {
        let pattern = named(name).with_topology(topology).unwrap();
        let mut board = start(&pattern, setup);
        board.advance(generations, &go()).unwrap();
        (live_in(&pattern), live_on(&mut board))
    };
    let ((blinker, once), (_, twice)) = (run("blinker", 1), run("blinker", 2));
    assert!(once != blinker && twice == blinker);
    let (glider, later) = run("glider", 4);
    assert_same(&later, &moved(&glider, 1, 1), "glider");
    let (ship, later) = run("lwss", 4);
    assert_same(&later, &moved(&ship, 2, 0), "LWSS");
    assert!(!run("diehard", 129).1.is_empty() && run("diehard", 130).1.is_empty());
    assert_eq!(
        [1102, 1103, 1104].map(|generations| run("r-pentomino", generations).1.len()),
        [118, 116, 116]
    );
    for gliders in 1..4 {
        let (gun, later) = run("gosper-glider-gun", 30 * gliders);
        assert!(gun.is_subset(&later) && later.len() == 36 + 5 * gliders as usize);
    }
}

/// Gliders cross every border of a quiet board and stir what sleeps, under changing step sizes.
pub fn assert_sleep_is_exact(setup: &Setup, topology: Topology) {
    let field = if topology == Topology::Plane {
        rect(-200, -200, 400, 400)
    } else {
        area_of(topology)
    };
    let mut cells = LiveCells::default();
    for index in 0..40 {
        let name = ["glider", "blinker", "block", "lwss", "pulsar"][index as usize % 5];
        let (x, y) = (
            field.left + index * 97 % (field.width() - 14),
            field.top + index * 61 % (field.height() - 14),
        );
        cells.extend(moved(&live_in(&named(name)), x, y));
    }
    let steps = [16, 64, 64, 1, 1, 2, 48, 7, 96, 3, 160, 16, 16, 128];
    let script = (0..).zip(steps).map(|(index, generations)| {
        (
            generations,
            if index % 4 == 2 { 2 } else { 7 },
            [index * 4099, index * 277, 5, 5],
            3,
        )
    });
    assert_conforms(
        setup,
        &pattern_of(&cells, Rule::LIFE, topology),
        &script.collect(),
    );
}

/// The blocks handed to the renderer hold the cells' true counts.
pub fn assert_densities(setup: &Setup, topology: Topology) {
    let mut board = start(&soup(topology, 5), setup);
    board.advance(20, &go()).unwrap();
    let (now, anchor) = (live_on(&mut board), BlockRect::anchor(topology));
    let changing = &now ^ &stepped(&now, Rule::LIFE, topology, 6);
    for level in 0..10 {
        let window = BlockRect::over(
            topology,
            if topology == Topology::Plane {
                rect(-60, -60, 120, 120)
            } else {
                area_of(topology)
            },
            level,
        )
        .unwrap();
        let map = board.density(window, true).unwrap();
        for (cells, found) in [(&now, map.counts), (&changing, map.changes.unwrap())] {
            let mut expected = vec![0.0; found.len()];
            for cell in cells {
                let (x, y) = (
                    ((cell.x - anchor.x) >> level) - window.blocks.left,
                    ((cell.y - anchor.y) >> level) - window.blocks.top,
                );
                expected[(y * window.blocks.width() + x) as usize] += 1.0;
            }
            assert!(found == expected, "level {level} on {topology}");
        }
    }
    board.advance(16, &go()).unwrap();
    assert_same(
        &live_on(&mut board),
        &stepped(&now, Rule::LIFE, topology, 16),
        "after looking ahead",
    );
}

pub struct Outcome {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Outcome {
    pub fn json(&self) -> Vec<serde_json::Value> {
        assert_eq!(self.status, 0, "{}", self.err);
        self.out
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }
}

/// The program, in a folder of its own and with no display.
pub fn program(folder: &std::path::Path, arguments: &str) -> std::process::Command {
    let mut command = std::process::Command::new(
        std::env::var_os("LIFEBOARD_PROGRAM").unwrap_or(env!("CARGO_BIN_EXE_lifeboard").into()),
    );
    command
        .args(arguments.split_whitespace())
        .current_dir(folder)
        .env("LIFEBOARD_DATA_DIR", folder.join("data"));
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

pub fn finish(command: &mut std::process::Command) -> Outcome {
    let output = command.output().unwrap();
    let [out, err] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    Outcome {
        status: output.status.code().unwrap_or(-1),
        out,
        err,
    }
}

/// Polls until something holds. The limit only keeps a failure from hanging.
#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let start = std::time::Instant::now();
    while !holds() {
        assert!(
            start.elapsed().as_secs() < 90,
            "gave up waiting until {what}"
        );
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
}

pub mod long_day;
