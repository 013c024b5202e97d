//! What both test programs share. Expected cells come from the sparse step, called directly.

pub use lifeboard::internals::sparse::LiveCells;
pub use lifeboard::internals::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
pub use rules::{FAMILIES, Family};
pub use states::*;
use std::sync::Arc;

/// A `Progress` that nobody cancels.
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
    let [[left, right], [top, bottom]] = sides_of(topology).map(|side| match side {
        0 => [Rect::EVERYWHERE.left, Rect::EVERYWHERE.right],
        _ => [-(side / 2), side - side / 2],
    });
    Rect {
        left,
        top,
        right,
        bottom,
    }
}

/// The board, or where it is endless so many cells each way from the origin.
fn field_of(topology: Topology, reach: i64) -> Rect {
    let [width, height] = sides_of(topology).map(|side| if side == 0 { 2 * reach } else { side });
    rect(-(width / 2), -(height / 2), width, height)
}

/// The width and the height, as a board's name gives them. An endless one is 0.
fn sides_of(topology: Topology) -> [i64; 2] {
    let name = topology.to_string();
    let sides = name.split(' ').next().unwrap();
    let (width, height) = sides.split_once('×').unwrap_or_default();
    [width, height].map(|side| side.parse().unwrap_or(0))
}

/// The board of a suffix such as `K10*,8`.
pub fn board(suffix: &str) -> Topology {
    suffix.parse().unwrap()
}

/// Every board of about this size whose edges are joined with a shift or a twist, and that a GPU
/// runs.
pub fn twisted_boards(width: u64, height: u64) -> Vec<Topology> {
    let suffixes = [
        format!("T{width}+{},{height}", width / 3 + 1),
        format!("T{width},{height}-{}", height / 2 + 1),
        format!("K{width}*,{height}"),
        format!("K{width}*+1,{height}"),
        format!("K{width},{height}*"),
        format!("K{width},{height}*+1"),
    ];
    let mut boards: Vec<Topology> = suffixes.iter().map(|suffix| board(suffix)).collect();
    boards.dedup();
    boards
}

/// As `twisted_boards`, with the others that are neither a torus, walled nor the plane.
pub fn unusual_boards(width: u64, height: u64) -> Vec<Topology> {
    let others = [
        format!("C{width},{height}"),
        format!("S{}", width.min(height)),
        format!("T0,{height}"),
        format!("T{width},0"),
        format!("P0,{height}"),
        format!("P{width},0"),
    ];
    let mut boards = twisted_boards(width, height);
    boards.extend(others.iter().map(|suffix| board(suffix)));
    boards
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
    live_in(&board.snapshot(&go()).unwrap())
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

/// A soup that fills the board, and is small where that is endless.
pub fn soup(topology: Topology, seed: u64) -> Pattern {
    let [width, height] = sides_of(topology).map(|side| side as u64);
    let size = size(
        if width == 0 { 50 } else { width },
        if height == 0 { 40 } else { height },
    );
    Pattern::soup(size, Density::HALF, seed)
        .with_topology(topology)
        .unwrap()
}

/// A setup with a budget of its own.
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

/// Runs a property on the same cases every time, and shrinks a case that fails.
pub fn for_all<S: Strategy>(cases: u32, strategy: S, check: impl Fn(S::Value)) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1970),
        failure_persistence: None,
        // A case on a software GPU can take seconds, so the search is limited in milliseconds too.
        max_shrink_iters: 2000,
        max_shrink_time: 60_000,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&strategy, |value| {
        check(value);
        Ok(())
    });
    if let Err(smallest_failure) = outcome {
        panic!("{smallest_failure}");
    }
}

/// Bit n of each mask stands for n neighbours. B0 is left out.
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

pub fn any_totalistic_rule() -> impl Strategy<Value = Rule> {
    let masks = (0..512u16, 0..512u16);
    let random = masks.prop_map(|(birth, survival)| rule_of(birth, survival));
    prop_oneof![1 => Just(Rule::LIFE), 5 => random]
}

pub fn any_rule() -> impl Strategy<Value = Rule> {
    let other =
        (0..FAMILIES.len(), any::<u64>()).prop_map(|(index, seed)| FAMILIES[index].rule(seed));
    prop_oneof![2 => any_totalistic_rule(), 1 => other]
}

/// Generations to advance, and then an edit: its kind, where on the board, and a seed.
pub type Script = Vec<(u64, u8, [u16; 4], u64)>;

/// The kinds of edit in a script. Any higher number is no edit.
const PAINT_LIVE: u8 = 0;
const PAINT_DEAD: u8 = 1;
const FLIP: u8 = 2;
const CLEAR: u8 = 3;
const FILL: u8 = 4;
pub const NO_EDIT: u8 = 7;

pub fn any_script() -> impl Strategy<Value = Script> {
    let generations = prop_oneof![1..4u64, 1..40u64, Just(16), Just(32)];
    let line = (generations, 0..NO_EDIT + 1, any::<[u16; 4]>(), any::<u64>());
    prop::collection::vec(line, 3..6)
}

/// The conformance check, the same for every engine: mixed steps with edits between them.
pub fn assert_conforms(setup: &Setup, pattern: &Pattern, script: &Script) {
    assert_all_conform(std::slice::from_ref(setup), pattern, script);
}

/// The model takes most of the time, so several engines share it.
pub fn assert_all_conform(setups: &[Setup], pattern: &Pattern, script: &Script) {
    let rule = pattern.rule();
    let topology = pattern.topology();
    let mut boards: Vec<Board> = setups.iter().map(|setup| start(pattern, setup)).collect();
    let mut model = live_in(pattern);
    for &(generations, edit, place, seed) in script {
        model = stepped(&model, rule, topology, generations);
        let area = area_to_edit(field_of(topology, 70), place);
        for board in &mut boards {
            let what = format!(
                "{rule} on {topology} and {}, {generations} after generation {}",
                board.kind(),
                board.generation()
            );
            board.advance(generations, &go()).unwrap();
            assert_same(&live_on(board), &model, &what);
            let count = board.count().unwrap();
            assert_eq!(count.population, model.len() as u128, "{what}");
            assert_eq!(count.bounds, bounds_of(&model), "{what}");
            let copied = board.cells_in(area).unwrap().cells().collect();
            assert_same(&copied, &inside(&model, area), &what);
        }
        let soup = Soup {
            seed,
            density: Density::new(0.35).unwrap(),
            area,
        };
        model = edit_all(&mut boards, model, edit, soup);
    }
    for board in &mut boards {
        assert_same(&live_on(board), &model, "after the last edit");
    }
}

pub fn bounds_of(cells: &LiveCells) -> Option<Rect> {
    let xs = cells.iter().map(|cell| cell.x);
    let ys = cells.iter().map(|cell| cell.y);
    Some(Rect {
        left: xs.clone().min()?,
        top: ys.clone().min()?,
        right: xs.max()? + 1,
        bottom: ys.max()? + 1,
    })
}

fn inside(cells: &LiveCells, area: Rect) -> LiveCells {
    let within = cells.iter().filter(|&&cell| area.contains(cell));
    within.copied().collect()
}

/// Turns four random numbers into a rectangle of at most 150×70 cells inside the field.
fn area_to_edit(field: Rect, place: [u16; 4]) -> Rect {
    let [x, y, width, height] = place.map(i64::from);
    let x = x % field.width();
    let y = y % field.height();
    let width = 1 + width % (field.width() - x).min(150);
    let height = 1 + height % (field.height() - y).min(70);
    rect(field.left + x, field.top + y, width, height)
}

fn apply_edit(board: &mut Board, edit: u8, stroke: &Arc<TileMap>, soup: Soup) {
    let outcome = match edit {
        PAINT_LIVE => board.paint(stroke, Ink::Live),
        PAINT_DEAD => board.paint(stroke, Ink::Dead),
        FLIP => board.paint(stroke, Ink::Flip),
        CLEAR => board.clear(soup.area),
        FILL => board.fill(soup, &go()),
        _ => Ok(()),
    };
    outcome.unwrap();
}

/// Edits the boards with a soup's cells or its area, and gives the model after the same edit.
fn edit_all(boards: &mut [Board], model: LiveCells, edit: u8, soup: Soup) -> LiveCells {
    let stroke = soup_cells(soup);
    for board in boards {
        apply_edit(board, edit, &tiles(&stroke), soup);
    }
    let outside = || &model - &inside(&model, soup.area);
    match edit {
        PAINT_LIVE => &model | &stroke,
        PAINT_DEAD => &model - &stroke,
        FLIP => &model ^ &stroke,
        CLEAR => outside(),
        FILL => &outside() | &stroke,
        _ => model,
    }
}

/// Published facts of Life.
pub fn assert_known_facts(setup: &Setup, topology: Topology) {
    let placed = |name: &str| named(name).with_topology(topology).unwrap();
    let at_first = |name: &str| live_in(&placed(name));
    let after = |name: &str, generations: u64| {
        let mut board = start(&placed(name), setup);
        board.advance(generations, &go()).unwrap();
        live_on(&mut board)
    };
    assert_ne!(after("blinker", 1), at_first("blinker"));
    assert_eq!(after("blinker", 2), at_first("blinker"));
    assert_same(
        &after("glider", 4),
        &moved(&at_first("glider"), 1, 1),
        "glider",
    );
    assert_same(&after("lwss", 4), &moved(&at_first("lwss"), 2, 0), "LWSS");
    assert_ne!(after("diehard", 129).len(), 0);
    assert_eq!(after("diehard", 130).len(), 0);
    for (generations, population) in [(1102, 118), (1103, 116), (1104, 116)] {
        assert_eq!(after("r-pentomino", generations).len(), population);
    }
    for gliders in 1..4 {
        let later = after("gosper-glider-gun", 30 * gliders);
        assert!(at_first("gosper-glider-gun").is_subset(&later));
        assert_eq!(later.len() as u64, 36 + 5 * gliders);
    }
}

/// Gliders cross every border of a quiet board and wake what sleeps, under changing step sizes.
pub fn assert_sleep_is_exact(setup: &Setup, topology: Topology) {
    const OBJECTS: [&str; 5] = ["glider", "blinker", "block", "lwss", "pulsar"];
    const LARGEST_OBJECT: i64 = 14;
    const STEPS: [u64; 14] = [16, 64, 64, 1, 1, 2, 48, 7, 96, 3, 160, 16, 16, 128];
    let field = field_of(topology, 200);
    let mut cells = LiveCells::default();
    for (index, name) in (0..40).zip(OBJECTS.iter().cycle()) {
        let x = field.left + index * 97 % (field.width() - LARGEST_OBJECT);
        let y = field.top + index * 61 % (field.height() - LARGEST_OBJECT);
        cells.extend(moved(&live_in(&named(name)), x, y));
    }
    let mut script = Script::new();
    for (index, generations) in (0..).zip(STEPS) {
        let edit = if index % 4 == 2 { FLIP } else { NO_EDIT };
        script.push((generations, edit, [index * 4099, index * 277, 5, 5], 3));
    }
    assert_conforms(setup, &pattern_of(&cells, Rule::LIFE, topology), &script);
}

/// The blocks handed to the renderer hold the cells' true counts.
pub fn assert_densities(setup: &Setup, topology: Topology) {
    let mut board = start(&soup(topology, 5), setup);
    board.advance(20, &go()).unwrap();
    let now = live_on(&mut board);
    assert_block_counts(&mut board, &now, &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
    board.advance(16, &go()).unwrap();
    let expected = stepped(&now, Rule::LIFE, topology, 16);
    assert_same(&live_on(&mut board), &expected, "after looking ahead");
}

/// `now` has the cells that the board should hold, under Life.
pub fn assert_block_counts(board: &mut Board, now: &LiveCells, levels: &[u32]) {
    let topology = board.topology();
    let changing = now ^ &stepped(now, Rule::LIFE, topology, 6);
    for &level in levels {
        let region = BlockRect::over(topology, field_of(topology, 60), level).unwrap();
        let map = board.density(region, Layers::CellsAndChanges).unwrap();
        for (cells, found) in [(now, map.counts), (&changing, map.changes.unwrap())] {
            let expected = counts_by_block(cells, region, topology);
            assert!(found == expected, "level {level} on {topology}");
        }
    }
}

fn counts_by_block(cells: &LiveCells, region: BlockRect, topology: Topology) -> Vec<f32> {
    let anchor = BlockRect::anchor(topology);
    let BlockRect { level, blocks } = region;
    let mut counts = vec![0.0; region.block_count()];
    for cell in cells {
        let x = ((cell.x - anchor.x) >> level) - blocks.left;
        let y = ((cell.y - anchor.y) >> level) - blocks.top;
        counts[(y * blocks.width() + x) as usize] += 1.0;
    }
    counts
}

/// How a run of the program ended.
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
    let built = env!("CARGO_BIN_EXE_lifeboard");
    let path = std::env::var_os("LIFEBOARD_PROGRAM").unwrap_or(built.into());
    let mut command = std::process::Command::new(path);
    command
        .args(arguments.split_whitespace())
        .current_dir(folder)
        .env("LIFEBOARD_DATA_DIR", folder.join("data"));
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

pub fn finish(command: &mut std::process::Command) -> Outcome {
    let output = command.output().unwrap();
    Outcome {
        status: output.status.code().unwrap_or(-1),
        out: String::from_utf8_lossy(&output.stdout).into_owned(),
        err: String::from_utf8_lossy(&output.stderr).into_owned(),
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

pub mod driver;
pub mod long_day;
mod rules;
pub mod searches;
mod states;
