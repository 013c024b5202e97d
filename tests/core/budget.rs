//! One budget pays for every engine and copy, and what it refuses leaves the board as it was.

use crate::engines::within;
use crate::support::*;
use EngineKind::{Hashlife, Sparse, Tiles};
use lifeboard::{Options, Simulation};
use std::sync::Arc;

const CPU_ENGINES: [EngineKind; 3] = [Sparse, Tiles, Hashlife];

fn soup_on_plane(side: u64, seed: u64) -> Pattern {
    let on_torus = Pattern::soup(size(side, side), Density::HALF, seed);
    on_torus.with_topology(Topology::Plane).unwrap()
}

fn soup_in(area: Rect) -> Soup {
    Soup {
        seed: 9,
        density: Density::HALF,
        area,
    }
}

/// The cells of a board, read without drawing on its budget.
fn cells_on(board: &mut Board) -> LiveCells {
    let read = |sink: &mut BandSink<'_>| board.read(Rect::EVERYWHERE, sink);
    let tiles = TileMap::collect(&Budget::unlimited(), read).unwrap();
    tiles.cells().collect()
}

/// Reserves all of the budget but so many bytes.
fn leave_only(budget: &Budget, bytes: u64) -> Reservation {
    budget
        .reserve(budget.available() - bytes, "the test")
        .unwrap()
}

/// Checks the cells, and that the board steps on from them as it should.
#[track_caller]
fn assert_whole(board: &mut Board, expected: &LiveCells) {
    let engine = board.kind();
    assert_same(&cells_on(board), expected, &engine.to_string());
    board.advance(8, &go()).unwrap();
    let later = stepped(expected, Rule::LIFE, Topology::Plane, 8);
    assert_same(&cells_on(board), &later, &format!("{engine}, later"));
}

#[track_caller]
fn assert_untouched(outcome: Result<(), EditError>, kind: ErrorKind) {
    match outcome {
        Err(EditError::Untouched(error)) => assert_eq!(error.kind(), kind, "{error}"),
        other => panic!("{other:?}"),
    }
}

#[track_caller]
fn assert_too_large<T>(outcome: Result<T>) {
    let kind = outcome.err().map(|error| error.kind());
    assert_eq!(kind, Some(ErrorKind::TooLarge));
}

/// A macrocell file of blocks, in which each branch has the one before it as these children.
fn repeating_blocks(level: u32, children: [u32; 4]) -> Pattern {
    let mut text = "[M2]\n$.**$.**$\n".to_owned();
    for (node, level) in (1..).zip(4..=level) {
        let [nw, ne, sw, se] = children.map(|child| child * node);
        text += &format!("{level} {nw} {ne} {sw} {se}\n");
    }
    text.parse().unwrap()
}

#[test]
fn two_boards_on_one_budget_add_up_and_give_all_back() {
    for engine in CPU_ENGINES {
        let setup = on(engine);
        let mut first = start(&soup_on_plane(200, 1), &setup);
        let for_one = setup.budget.used();
        // A bit for each cell is the least that soup can take.
        assert!(for_one > 200 * 200 / 8, "{engine}: {for_one}");
        let second = start(&soup_on_plane(200, 1), &setup);
        assert_eq!(setup.budget.used(), 2 * for_one, "{engine}");

        first.advance(30, &go()).unwrap();
        drop(first);
        assert_eq!(setup.budget.used(), for_one, "{engine}");
        drop(second);
        assert_eq!(setup.budget.used(), 0, "{engine}");
    }
}

#[test]
fn a_reservation_follows_the_board_as_it_grows_and_is_cleared() {
    let replicator = named("glider").with_rule("replicator".parse().unwrap());
    for engine in CPU_ENGINES {
        let setup = on(engine);
        let mut board = start(&replicator, &setup);
        let at_first = setup.budget.used();
        board.advance(127, &go()).unwrap();
        assert!(setup.budget.used() > 4 * at_first, "{engine}");
        board.clear(Rect::EVERYWHERE).unwrap();
        assert!(setup.budget.used() < at_first, "{engine}");
    }
}

#[test]
fn tiles_give_back_the_memory_of_a_board_that_has_died() {
    let setup = on(Tiles);
    let mut board = start(&soup_on_plane(500, 1).with_rule(rule_of(0, 0)), &setup);
    board.advance(100, &go()).unwrap();
    assert_eq!(setup.budget.used(), 0);
}

#[test]
fn every_copy_is_charged_for_as_long_as_it_lives() {
    for engine in CPU_ENGINES {
        let setup = on(engine);
        let budget = &setup.budget;
        let mut board = start(&soup_on_plane(200, 1), &setup);
        let snapshot = cells_of(&board.snapshot(&go()).unwrap()).clone();
        let copied = Cells::from(board.cells_in(rect(-50, -50, 100, 100)).unwrap());
        let as_tree = Cells::Tree(
            copied
                .as_tree(Rect::EVERYWHERE, LeafKind::Bits, budget, &go())
                .unwrap(),
        );
        let flattened = Cells::Tiles(as_tree.flattened(budget).unwrap());
        drop(board);

        let mut copies = vec![snapshot, copied, as_tree, flattened];
        while !copies.is_empty() {
            let held: u64 = copies.iter().map(Cells::memory).sum();
            assert_eq!(budget.used(), held, "{engine}");
            copies.pop();
        }
        assert_eq!(budget.used(), 0, "{engine}");
    }
}

#[test]
fn a_tree_that_is_loaded_is_paid_for_twice() {
    let setup = on(Hashlife);
    let pattern = start(&soup_on_plane(200, 1), &setup)
        .snapshot(&go())
        .unwrap();
    let _board = start(&pattern, &setup);
    assert_eq!(setup.budget.used(), 2 * cells_of(&pattern).memory());
}

#[test]
fn a_snapshot_keeps_to_the_limit_that_it_is_given() {
    for engine in CPU_ENGINES {
        let mut board = start(&soup_on_plane(400, 1), &on(engine));
        let used = board.setup().budget.used();
        assert!(board.snapshot_if_under(10 << 10).is_none(), "{engine}");
        assert_eq!(board.setup().budget.used(), used, "{engine}");
        assert!(board.snapshot_if_under(10 << 20).is_some(), "{engine}");
    }
}

#[test]
fn a_board_that_cannot_be_rebuilt_beside_itself_stays_whole() {
    let highlife = "highlife".parse().unwrap();
    for engine in CPU_ENGINES {
        let setup = on(engine);
        let mut board = start(&soup_on_plane(300, 1), &setup);
        let before = cells_on(&mut board);
        let others = leave_only(&setup.budget, setup.budget.used() / 2);
        let used = setup.budget.used();

        assert_too_large(
            board
                .restart(&soup_on_plane(300, 2), &setup, &go())
                .map_err(Error::from),
        );
        assert_too_large(board.moved(Rule::LIFE, Topology::Plane, &setup, &go()));
        assert_too_large(board.set_rule(highlife, &go()));
        assert!(setup.budget.used() <= used, "{engine}");
        drop(others);
        assert_whole(&mut board, &before);
    }
}

#[test]
fn tiles_that_take_most_of_the_budget_are_filled_in_place() {
    let setup = on(Tiles);
    let mut board = start(&soup_on_plane(300, 1), &setup);
    let _others = leave_only(&setup.budget, 0);
    let fresh = soup_in(rect(-150, -150, 300, 300));
    board.fill(fresh, &go()).unwrap();
    assert_same(&cells_on(&mut board), &soup_cells(fresh), "the new soup");
}

#[test]
fn an_edit_that_is_refused_leaves_every_cell_as_it_was() {
    let large = soup_in(rect(-100, -100, 1000, 500));
    let stroke = Cells::Soup(large).flattened(&Budget::unlimited()).unwrap();
    for engine in CPU_ENGINES {
        // With the first the fill is refused at once; with the second, only as it grows.
        for room in [1 << 10, stroke.memory() + 1000] {
            let setup = on(engine);
            let mut board = start(&soup_on_plane(100, 1), &setup);
            board.advance(3, &go()).unwrap();
            let before = cells_on(&mut board);
            let others = leave_only(&setup.budget, room);
            let used = setup.budget.used();

            assert_untouched(board.fill(large, &go()), ErrorKind::TooLarge);
            assert_untouched(board.paint(&stroke, Ink::Flip), ErrorKind::TooLarge);
            assert!(setup.budget.used() <= used, "{engine}");
            drop(others);
            assert_whole(&mut board, &before);
        }
    }
}

#[test]
fn a_clear_that_hashlife_has_no_room_for_leaves_every_cell_as_it_was() {
    // Cutting a square out of a tree that repeats adds nodes and frees none.
    let setup = on(Hashlife);
    let mut board = start(&repeating_blocks(8, [1; 4]), &setup);
    let before = cells_on(&mut board);
    let others = leave_only(&setup.budget, 0);
    assert_untouched(board.clear(rect(-30, -30, 71, 53)), ErrorKind::TooLarge);
    drop(others);
    assert_whole(&mut board, &before);
}

#[test]
fn a_fill_that_is_cancelled_half_way_leaves_every_cell_as_it_was() {
    // No budget could hold all this, but each band takes so little that the cancel comes first.
    let endless = Soup {
        density: Density::new(0.001).unwrap(),
        ..soup_in(rect(-20, -20, 64, 1 << 40))
    };
    for engine in CPU_ENGINES {
        let setup = within(engine, u64::MAX);
        let mut board = start(&soup_on_plane(100, 1), &setup);
        let before = cells_on(&mut board);
        let used = setup.budget.used();
        let progress = go();
        let outcome = std::thread::scope(|scope| {
            scope.spawn(|| {
                wait_until("the fill has begun", || {
                    setup.budget.used() > used + (1 << 20)
                });
                progress.cancel();
            });
            board.fill(endless, &progress)
        });
        assert_untouched(outcome, ErrorKind::Cancelled);
        assert!(setup.budget.used() <= used, "{engine}");
        assert_whole(&mut board, &before);
    }
}

#[test]
fn hashlife_leaves_headroom_however_much_garbage_it_makes() {
    let setup = within(Hashlife, 2 << 20);
    let _others = leave_only(&setup.budget, 1 << 20);
    let mut board = start(&named("acorn"), &setup);
    while board.generation() < 5206 {
        board.advance_toward(5206, &go()).unwrap();
        let available = setup.budget.available();
        assert!(available > 100 << 10, "{available}");
    }
    assert_eq!(board.count().unwrap().population, 633);
}

#[test]
fn hashlife_frees_its_garbage_for_a_copy_that_needs_the_room() {
    let setup = on(Hashlife);
    let mut board = start(&named("acorn"), &setup);
    board.advance(5206, &go()).unwrap();
    let _others = leave_only(&setup.budget, 0);
    assert_eq!(board.cells_in(Rect::EVERYWHERE).unwrap().population(), 633);
}

#[test]
fn hashlife_is_refused_with_true_figures() {
    const LIMIT: u64 = 1 << 20;
    const ROOM: u64 = 100 << 10;
    let setup = within(Hashlife, LIMIT);
    let _others = leave_only(&setup.budget, ROOM);
    let seeds = soup_on_plane(8, 1).with_rule("seeds".parse().unwrap());
    let message = start(&seeds, &setup)
        .advance(1 << 30, &go())
        .unwrap_err()
        .to_string();
    let (need, budget) = message.split_once(" KiB or more").expect(&message);
    assert_eq!(
        budget,
        ", and the memory budget of 1 MiB has 100 KiB left for it"
    );
    let needed: f64 = need.rsplit(' ').next().unwrap().parse().unwrap();
    assert!((100.0..200.0).contains(&needed), "{message}");
}

#[test]
fn a_tree_too_large_to_lay_flat_is_refused_but_a_corner_of_it_is_read() {
    let square = repeating_blocks(40, [1, 1, 1, 1]);
    let row = repeating_blocks(34, [1, 1, 0, 0]);
    let column = repeating_blocks(34, [1, 0, 1, 0]);
    for (pattern, blocks_in_corner) in [(square, 64), (row, 8), (column, 8)] {
        let setup = within(Hashlife, 500 << 20);
        let mut board = start(&pattern, &setup);
        let bounds = board.count().unwrap().bounds.unwrap();
        let used = setup.budget.used();

        assert_too_large(board.cells_in(bounds));
        assert_too_large(cells_of(&pattern).flattened(&setup.budget));
        for engine in [Sparse, Tiles] {
            let flat = setup.with_engine(engine);
            assert_too_large(board.moved(Rule::LIFE, Topology::Plane, &flat, &go()));
        }
        assert!(setup.budget.used() <= used);
        let corner = board
            .cells_in(rect(bounds.left, bounds.top, 64, 64))
            .unwrap();
        assert_eq!(corner.population(), 4 * blocks_in_corner);
    }
}

#[test]
fn a_row_too_wide_for_the_budget_is_refused_even_if_nothing_is_kept() {
    let mut board = start(
        &repeating_blocks(24, [1, 1, 0, 0]),
        &within(Hashlife, 8 << 20),
    );
    assert_too_large(board.read(Rect::EVERYWHERE, &mut |_| Ok(())));
}

#[test]
fn a_copy_of_a_rectangle_is_capped_whatever_the_budget() {
    let mut board = start(&repeating_blocks(16, [1; 4]), &within(Hashlife, u64::MAX));
    let error = board.cells_in(Rect::EVERYWHERE).unwrap_err();
    assert!(error.to_string().contains("512 MiB"), "{error}");
}

#[test]
fn a_huge_tree_moves_to_a_small_board() {
    let mut board = start(&repeating_blocks(40, [1; 4]), &on(Hashlife));
    let small = Topology::Wrap(size(80, 80));
    let mut cut = board.moved(Rule::LIFE, small, &on(Tiles), &go()).unwrap();
    assert_eq!(cut.count().unwrap().population, 400);
}

#[test]
fn a_board_that_has_filled_the_budget_can_still_be_erased() {
    let setup = on(Tiles);
    let mut board = start(&named("block"), &setup);
    let _others = leave_only(&setup.budget, 0);
    let block = Arc::new(live_in(&named("block")).into_iter().collect());
    board.paint(&block, Ink::Dead).unwrap();
    assert_eq!(board.count().unwrap().population, 0);
}

/// Two lines that cross from one band into the next, and lie on two rows of a tree's tiles.
#[test]
fn a_row_of_several_bands_comes_whole_through_every_engine_and_format() {
    let seam = Band::MOST_TILES as i64 * 64;
    let columns = (0..seam + 700).filter(|x| x % 64 == 0 || (x - seam).abs() < 100);
    let expected: LiveCells = columns
        .flat_map(|x| [Cell::new(x, 0), Cell::new(x, 1)])
        .collect();
    let pattern = pattern_of(&expected, Rule::LIFE, Topology::Plane);
    let folder = tempfile::tempdir().unwrap();
    for engine in CPU_ENGINES {
        let mut board = start(&pattern, &on(engine));
        let mut widest = 0;
        let mut measure = |band: Band| {
            widest = widest.max(band.tiles.len());
            Ok(())
        };
        board.read(Rect::EVERYWHERE, &mut measure).unwrap();
        assert_eq!(widest, Band::MOST_TILES, "{engine}");
        for name in ["a.rle", "a.lif", "a.mc", "a.lifeboard"] {
            let path = folder.path().join(name);
            let write = |lent| formats::write_file(&lent, &path, &Budget::unlimited(), &go());
            board.with_pattern(write).unwrap();
            let found = live_in(&Pattern::open(&path).unwrap());
            assert_same(&found, &expected, &format!("{engine}, {name}"));
        }
    }
}

/// A cell in the middle of a tile spreads to within reach of the next tiles in generation 17.
#[test]
fn a_step_that_would_outgrow_the_budget_is_refused_before_it_takes_the_memory() {
    let dust: LiveCells = (0..500).map(|n| Cell::new(24 + 480 * n, 24)).collect();
    let rule: Rule = "replicator".parse().unwrap();
    for engine in [Sparse, Tiles] {
        let setup = on(engine);
        let mut board = start(&pattern_of(&dust, rule, Topology::Plane), &setup);
        let _rest = leave_only(&setup.budget, setup.budget.used() / 2);
        assert_too_large(board.advance(64, &go()));
        let expected = stepped(&dust, rule, Topology::Plane, board.generation());
        assert_same(&cells_on(&mut board), &expected, &engine.to_string());
        assert!(board.generation() <= 16, "{engine}: {}", board.generation());
    }
}

#[test]
fn with_no_room_to_look_ahead_sparse_shows_every_cell_as_changing() {
    let block = live_in(&named("block"));
    let blocks = &block | &moved(&block, 50, 50);
    let setup = within(Sparse, 1 << 20);
    let mut board = start(&pattern_of(&blocks, Rule::LIFE, Topology::Plane), &setup);
    let region = BlockRect::over(Topology::Plane, rect(0, 0, 64, 64), 6).unwrap();
    let mut changing = || {
        let map = board.density(region, Layers::CellsAndChanges).unwrap();
        map.changes.unwrap().iter().sum::<f32>()
    };
    assert_eq!(changing(), 0.0);
    let _rest = leave_only(&setup.budget, 0);
    assert_eq!(changing(), 8.0);
}

#[test]
fn the_edits_that_a_simulation_keeps_never_fill_its_budget() {
    let topology = Topology::Wrap(size(512, 512));
    let area = rect(-256, -256, 512, 512);
    for bytes in [1 << 20, 280 << 10] {
        let options = lifeboard::Options::default().max_memory(bytes);
        let mut life = lifeboard::Simulation::new(&soup(topology, 1), &options).unwrap();
        for byte in 0..=255 {
            let bitmap = Bitmap::new(area, vec![byte; 512 * 512 / 8]).unwrap();
            life.set_bitmap(&bitmap).unwrap();
        }
        assert_eq!(life.population().unwrap(), 512 * 512);
    }
}

#[test]
fn a_fork_takes_nothing_from_the_memory_of_the_simulation_that_it_came_from() {
    // Each snapshot takes over 128 KiB.
    let soup = Pattern::soup(size(1024, 1024), Density::HALF, 1);
    let options = Options::default().max_memory(4 << 20);
    let mut life = Simulation::new(&soup, &options).unwrap();
    let mut forks = Vec::new();
    for _ in 0..40 {
        forks.push(Simulation::new(&life.snapshot().unwrap(), &options).unwrap());
    }
    assert_eq!(life.compare(&mut forks[39]).unwrap().count, 0);
}
