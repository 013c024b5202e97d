//! What goes with the picture of a board, and the image files that are made of it.

use crate::support::driver::*;
use crate::support::*;
use std::path::Path;

/// The cells whose glow passes a test.
fn cells_where(status: &Status, is_wanted: impl Fn(f32) -> bool) -> LiveCells {
    let View::Blocks(map) = &status.view else {
        panic!("glows come with blocks");
    };
    let area = map.region.blocks;
    let anchor = BlockRect::anchor(status.topology);
    let cell_of = |index: i64| {
        let x = anchor.x + area.left + index % area.width();
        Cell::new(x, anchor.y + area.top + index / area.width())
    };
    let glows = (0..).zip(status.glows.as_deref().unwrap());
    let wanted = glows.filter(|&(_, &glow)| is_wanted(glow));
    wanted.map(|(index, _)| cell_of(index)).collect()
}

fn look_with_glows(driver: &mut Driver, envelope: Option<Envelope>) {
    driver.look(ViewRequest {
        wants_glows: true,
        envelope,
        ..ViewRequest::default()
    });
    driver.run(Command::CheckDevice);
}

#[test]
fn the_cells_that_have_just_changed_glow_on_every_engine_and_none_unless_asked() {
    for engine in [EngineKind::Sparse, EngineKind::Tiles, EngineKind::Hashlife] {
        let mut driver = driver_on(named("acorn"), engine);
        driver.look(ViewRequest::default());
        driver.travel(Travel::Step(1));
        assert!(driver.status.glows.is_none());

        look_with_glows(&mut driver, None);
        let before = driver.cells();
        driver.travel(Travel::Step(1));
        let changed = &before ^ &stepped(&before, Rule::LIFE, Topology::Plane, 1);
        assert_eq!(cells_where(&driver.status, |glow| glow == 1.0), changed);
    }
}

/// The cells that are dead now, and alive within the envelope's generations.
fn to_come(now: &LiveCells, start: LiveCells, topology: Topology) -> LiveCells {
    let next = |cells: &LiveCells| Some(stepped(cells, Rule::LIFE, topology, 1));
    let generations =
        std::iter::successors(Some(start), next).take(1 + Envelope::GENERATIONS as usize);
    &generations.flatten().collect::<LiveCells>() - now
}

#[test]
fn the_envelope_is_exact_on_every_kind_of_board() {
    for topology in [
        Topology::Plane,
        Topology::Wrap(size(70, 50)),
        Topology::Dead(size(70, 50)),
        board("K70*,50"),
        board("S50"),
        board("T0,50"),
    ] {
        let now = live_in(&named("r-pentomino"));
        let mut driver = driver_on(pattern_of(&now, Rule::LIFE, topology), EngineKind::Tiles);
        look_with_glows(&mut driver, Some(Envelope::default()));
        let found = &cells_where(&driver.status, |glow| glow < 0.0) - &now;
        assert_same(
            &found,
            &to_come(&now, now.clone(), topology),
            &topology.to_string(),
        );
        let last = stepped(&now, Rule::LIFE, topology, Envelope::GENERATIONS);
        let found = cells_where(&driver.status, |glow| glow == IN_OUTCOME);
        assert_same(&found, &(&last - &now), "the outcome");
    }
}

#[test]
fn the_envelope_takes_in_what_comes_from_out_of_sight_and_the_pattern_in_hand() {
    let now = moved(&live_in(&named("glider")), -560, -560);
    let paste = Paste {
        clip: Clip::of(&named("block"), &Budget::unlimited()).unwrap(),
        centre: Cell::new(-480, -480),
        mode: PasteMode::Or,
    };
    let start = &now | &moved(&live_in(&named("block")), -481, -481);
    let mut expected = to_come(&now, start, Topology::Plane);
    expected.retain(|cell| cell.x.min(cell.y) >= -512);

    let mut driver = driver_on(
        pattern_of(&now, Rule::LIFE, Topology::Plane),
        EngineKind::Tiles,
    );
    let envelope = Envelope {
        with_paste: Some(paste),
        with_rule: None,
    };
    look_with_glows(&mut driver, Some(envelope));
    let found = cells_where(&driver.status, |glow| glow < 0.0);
    assert_same(&found, &expected, "the lane");
}

/// The cells that are marked as lost, with a pattern in hand whose middle is at `centre`.
fn lost_with(driver: &mut Driver, in_hand: &Pattern, centre: Cell) -> LiveCells {
    let paste = Paste {
        clip: Clip::of(in_hand, &Budget::unlimited()).unwrap(),
        centre,
        mode: PasteMode::Or,
    };
    let envelope = Envelope {
        with_paste: Some(paste),
        with_rule: None,
    };
    look_with_glows(driver, Some(envelope));
    cells_where(&driver.status, |glow| glow == LOST)
}

#[test]
fn an_eater_in_a_guns_stream_is_marked_as_lost_exactly_where_it_would_not_last() {
    let gun = live_in(&named("gosper-glider-gun"));
    // The stream has a gap of four gliders, with gliders beyond it that are no loss.
    let after = |generations| stepped(&gun, Rule::LIFE, Topology::Plane, generations);
    let now = &after(90) | &(&after(300) - &after(210));
    let pattern = pattern_of(&now, Rule::LIFE, Topology::Plane);
    let mut driver = driver_on(pattern, EngineKind::Tiles);
    let eater = named("eater-1");
    let mut outcomes = std::collections::BTreeSet::new();
    for x in 56..68 {
        // An eater is 4×4, so its middle is two cells from its corner.
        let placed = moved(&live_in(&eater), x - 2, 46);
        let mut cells = stepped(&(&now | &placed), Rule::LIFE, Topology::Plane, 512);
        let lasts = (0..128).any(|_| {
            let is_whole = placed.is_subset(&cells);
            cells = stepped(&cells, Rule::LIFE, Topology::Plane, 1);
            is_whole
        });
        let lost = lost_with(&mut driver, &eater, Cell::new(x, 48));
        assert_eq!(placed.is_subset(&lost), !lasts, "at {x}");
        outcomes.insert((lasts, lost.is_empty()));
    }
    assert!(outcomes.contains(&(true, true)), "{outcomes:?}");
    assert!(outcomes.contains(&(false, false)), "{outcomes:?}");
}

#[test]
fn a_block_that_stops_a_glider_by_dying_is_marked_and_nothing_that_lasts_is() {
    let glider = named("glider");
    // Each lies well clear of the glider's lane and of the others.
    let mut bystanders = LiveCells::default();
    for (y, name) in (1..).zip(["blinker", "pentadecathlon", "pulsar", "lwss", "glider"]) {
        bystanders.extend(moved(&live_in(&named(name)), -100, 60 * y));
    }
    let mut collisions = 0;
    for x in 20..28 {
        let block = moved(&live_in(&named("block")), x, 24);
        let both = &block | &live_in(&glider);
        if stepped(&both, Rule::LIFE, Topology::Plane, 200).is_empty() {
            collisions += 1;
            let pattern = pattern_of(&(&block | &bystanders), Rule::LIFE, Topology::Plane);
            let mut driver = driver_on(pattern, EngineKind::Tiles);
            let lost = lost_with(&mut driver, &glider, Cell::new(1, 1));
            assert_same(&lost, &block, "the lost cells");
        }
    }
    assert!(collisions > 0);
}

fn lost_on(pattern: Pattern) -> LiveCells {
    let mut driver = driver_on(pattern, EngineKind::Tiles);
    look_with_glows(&mut driver, Some(Envelope::default()));
    driver.status.lost_cells.cells().collect()
}

#[test]
fn no_part_of_a_healthy_ship_gun_or_puffer_is_marked_in_any_phase() {
    for name in [
        "copperhead",
        "loafer",
        "weekender",
        "hwss",
        "sir-robin",
        "cordership",
        "tlife-spaceship",
        "simkin-glider-gun",
        "gosper-gun-with-eater",
        "puffer-2",
    ] {
        let pattern = named(name);
        for generation in 0..10 {
            let cells = stepped(
                &live_in(&pattern),
                pattern.rule(),
                Topology::Plane,
                generation,
            );
            let lost = lost_on(pattern_of(&cells, pattern.rule(), Topology::Plane));
            assert_same(&lost, &set(&[]), &format!("{name} at {generation}"));
        }
    }
}

#[test]
fn a_ship_is_not_marked_anywhere_on_its_way_across_a_join() {
    for topology in [Topology::Wrap(size(60, 40)), board("K60*,40")] {
        let mut cells = live_in(&named("copperhead"));
        for step in 0..32 {
            cells = stepped(&cells, Rule::LIFE, topology, 13);
            let lost = lost_on(pattern_of(&cells, Rule::LIFE, topology));
            assert_same(&lost, &set(&[]), &format!("{topology}, step {step}"));
        }
    }
}

#[test]
fn an_oscillator_that_outlasts_the_envelope_is_not_marked() {
    let rule: Rule = "B36/S125".parse().unwrap();
    let bar: LiveCells = (0..72).map(|at| Cell::new(at / 2, at % 2)).collect();
    assert_eq!(stepped(&bar, rule, Topology::Plane, 1022), bar);
    assert_same(
        &lost_on(pattern_of(&bar, rule, Topology::Plane)),
        &set(&[]),
        "the bar",
    );
}

#[test]
fn an_eater_is_judged_by_what_becomes_of_it_up_to_the_very_end_of_the_lane() {
    let gun = named("gosper-glider-gun");
    let eater = named("eater-1");
    let mut driver = driver_on(gun.clone(), EngineKind::Tiles);
    let mut outcomes = std::collections::BTreeSet::new();
    for x in 143..147 {
        for y in x - 16..x - 10 {
            let placed = moved(&live_in(&eater), x, y);
            let later = stepped(
                &(&live_in(&gun) | &placed),
                Rule::LIFE,
                Topology::Plane,
                700,
            );
            let is_whole_after =
                |more| placed.is_subset(&stepped(&later, Rule::LIFE, Topology::Plane, more));
            let lasts = [0, 10, 20].into_iter().any(is_whole_after);
            let lost = lost_with(&mut driver, &eater, Cell::new(x + 2, y + 2));
            assert_eq!(placed.is_subset(&lost), !lasts, "at {x}, {y}");
            outcomes.insert(lasts);
        }
    }
    assert_eq!(outcomes.len(), 2);
}

#[test]
fn a_spark_is_marked_beside_a_running_gun_and_the_guns_blocks_once_it_is_wrecked() {
    let gun = live_in(&named("gosper-glider-gun"));
    let lost_with_gun =
        |cells: &LiveCells| lost_on(pattern_of(&(&gun | cells), Rule::LIFE, Topology::Plane));
    let spark = set(&[(-20, -20)]);
    assert_same(&lost_with_gun(&spark), &spark, "the spark");

    let block = moved(&live_in(&named("block")), 5, 4);
    let later = stepped(&(&gun | &block), Rule::LIFE, Topology::Plane, 510);
    let mut expected = &gun | &block;
    expected.retain(|cell| cell.x < 8 || cell.x > 30);
    assert!(!expected.is_subset(&later));
    assert!(expected.is_subset(&lost_with_gun(&block)));
}

#[test]
fn a_snark_is_marked_only_by_a_glider_that_misses_its_lane() {
    let snark = live_in(&named("snark"));
    let upward = |cell: &Cell| Cell::new(cell.x, -cell.y);
    let glider: LiveCells = live_in(&named("glider")).iter().map(upward).collect();
    let mut outcomes = std::collections::BTreeSet::new();
    for x in -14..-6 {
        let cells = &snark | &moved(&glider, x, 32);
        let lasts = snark.is_subset(&stepped(&cells, Rule::LIFE, Topology::Plane, 800));
        let lost = lost_on(pattern_of(&cells, Rule::LIFE, Topology::Plane));
        assert_eq!(lost.is_empty(), lasts, "at {x}");
        assert!(lost.is_subset(&snark));
        outcomes.insert(lasts);
    }
    assert_eq!(outcomes.len(), 2);
}

#[test]
fn a_still_life_is_cold_from_afar_however_dense_it_is() {
    let snark = live_in(&named("snark"));
    let glider = moved(&live_in(&named("glider")), 100, 100);
    let in_ash = |index: i64| {
        moved(
            &live_in(&named("block")),
            16 * (index % 25) - 200,
            16 * (index / 25) - 200,
        )
    };
    let ash: LiveCells = (0..625)
        .flat_map(in_ash)
        .filter(|cell| cell.x.abs() > 30)
        .collect();
    let far_off = moved(&glider, 1 << 20, 1 << 20);
    for others in [LiveCells::default(), glider, far_off, ash] {
        let pattern = pattern_of(&(&snark | &others), Rule::LIFE, Topology::Plane);
        assert_eq!(share_that_looks_alive(pattern, 0), 0.0);
    }
}

#[test]
fn a_png_of_a_still_life_from_afar_has_only_the_coldest_colour() {
    let order = order(Some(rect(-64, -64, 128, 128)), 64, None);
    let mut driver = driver_on(named("snark"), EngineKind::Tiles);
    let Palette { dead, heat, .. } = order.palette;
    let in_relief = [0.0, 0.15, 0.3, 0.45].map(|dimming| mix(heat[0], dead, dimming));
    let [dead] = pixels_in_png(&mut driver, order, [dead]);
    let cold = pixels_in_png(&mut driver, order, in_relief).map(|pixels| pixels.len());
    assert!(cold[0] > 0);
    assert_eq!(dead.len() + cold.iter().sum::<usize>(), 64 * 64);
}

#[test]
fn from_afar_a_fresh_soup_and_a_breeders_gliders_show_their_grain() {
    let folder = tempfile::tempdir().unwrap();
    for board in ["--size 4096 --seed 1 --gens 0", "breeder-1 --gens 8000"] {
        finish(&mut program(
            folder.path(),
            &format!("run {board} --scale 1/64 -o a.png"),
        ));
        let (info, indices) = read_png(&folder.path().join("a.png"));
        let colours = info.palette.unwrap();
        let brightness = |index: &u8| {
            colours[3 * usize::from(*index)..][..3]
                .iter()
                .map(|&part| u32::from(part))
                .sum::<u32>()
        };
        let mut lit = Vec::from_iter(indices.iter().filter(|&&index| index > 0).map(brightness));
        lit.sort_unstable();
        let brightest = lit[lit.len() * 9 / 10];
        let dimmed = lit.iter().filter(|&&own| 5 * own < 4 * brightest).count();
        assert!(
            (lit.len() / 5..lit.len() * 4 / 5).contains(&dimmed),
            "{board}: {dimmed} of {}",
            lit.len()
        );
    }
}

#[test]
fn a_png_across_a_seam_opens_with_its_cells_in_their_places() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.png");
    let pattern = soup(Topology::Wrap(size(91, 80)), 1);
    let mut driver = driver_on(pattern.clone(), EngineKind::Tiles);
    for area in [
        rect(35, 30, 20, 25),
        rect(-300, 5, 70, 9),
        rect(7, -45, 200, 11),
    ] {
        driver.run(Command::WritePicture(
            path.clone(),
            order(Some(area), 400, None),
        ));
        let mut expected = live_in(&pattern);
        expected.retain(|cell| {
            (cell.x - area.left).rem_euclid(91) < area.width()
                && (cell.y - area.top).rem_euclid(80) < area.height()
        });
        assert_same(
            &live_in(&Pattern::open(&path).unwrap()),
            &expected,
            "the file",
        );
    }
}

/// The share of the occupied 16×16 squares of a view that lie past the ramp's thin end.
fn share_that_looks_alive(pattern: Pattern, generation: u64) -> f32 {
    let mut driver = driver_on(pattern, EngineKind::Tiles);
    driver.travel(Travel::To(generation));
    driver.look(ViewRequest {
        distant: Some(VisibleRegion {
            area: rect(-256, -256, 512, 512),
            level: 1,
            layers: Layers::Cells,
        }),
        ..ViewRequest::default()
    });
    driver.until("the ramp is fitted", |status| status.ramp.is_some());
    let ramp = driver.status.ramp.unwrap();
    let mut counts = std::collections::BTreeMap::<_, f32>::new();
    let anchor = BlockRect::anchor(driver.status.topology);
    for cell in moved(&driver.cells(), -anchor.x, -anchor.y) {
        *counts.entry((cell.x >> 4, cell.y >> 4)).or_default() += 1.0;
    }
    let looks_alive = |count: &&f32| ramp.place_of(**count / 256.0) > 0.2;
    counts.values().filter(looks_alive).count() as f32 / counts.len() as f32
}

#[test]
fn from_afar_ash_of_any_density_looks_cold_and_fire_does_not() {
    let life = soup(Topology::Wrap(size(512, 512)), 1);
    let maze = life.clone().with_rule("B3/S012345678".parse().unwrap());
    assert!(share_that_looks_alive(life.clone(), 30_000) < 0.003);
    assert!(share_that_looks_alive(maze, 100) < 0.003);
    assert!(share_that_looks_alive(life, 100) > 0.05);
}

#[test]
fn the_minimap_is_hot_where_the_board_changes_and_cold_on_ash() {
    let mut cells = moved(&live_in(&named("blinker")), -500, 0);
    cells.extend(moved(&live_in(&named("r-pentomino")), 500, 0));
    let topology = Topology::Wrap(size(2048, 2048));
    let mut driver = driver_on(pattern_of(&cells, Rule::LIFE, topology), EngineKind::Tiles);
    driver.look(ViewRequest {
        wants_overview: true,
        ..ViewRequest::default()
    });
    for generation in [0, 41] {
        driver.travel(Travel::To(generation));
        driver.until("the minimap is made", |status| {
            status
                .overview
                .as_ref()
                .is_some_and(|overview| overview.generation == generation)
        });
    }
    let activity = &driver.status.overview.as_ref().unwrap().activity;
    let hot_columns: Vec<usize> = (0..activity.len())
        .filter(|&block| activity[block] > 0.0)
        .map(|block| block % 128)
        .collect();
    assert!(!hot_columns.is_empty());
    assert!(
        hot_columns.iter().all(|&column| column > 64),
        "{hot_columns:?}"
    );

    // The R-pentomino's ash and its six gliders are left, and all of that lies where it was not.
    driver.travel(Travel::To(1200));
    driver.until("the minimap is made", |status| {
        status
            .overview
            .as_ref()
            .is_some_and(|overview| overview.generation == 1200)
    });
    let activity = &driver.status.overview.as_ref().unwrap().activity;
    let hot_blocks = activity.iter().filter(|&&activity| activity > 0.0).count();
    assert!((6..=18).contains(&hot_blocks), "{hot_blocks}");
}

fn order(area: Option<Rect>, size: u32, motion: Option<Motion>) -> PictureOrder {
    PictureOrder {
        area,
        size,
        has_whole_cells: false,
        palette: Theme::Ember.palette().without_ages().without_trails(),
        grid_line: 0.0,
        shows_activity: false,
        motion,
    }
}

/// The pixels of a colour, in an image of indices into `colours`.
fn pixels_of(colour: Colour, indices: &[u8], colours: &[u8], width: i64) -> LiveCells {
    let has_colour = |&(_, &index): &(i64, &u8)| colours[3 * usize::from(index)..][..3] == colour;
    let found = (0..).zip(indices).filter(has_colour);
    found
        .map(|(place, _)| Cell::new(place % width, place / width))
        .collect()
}

fn read_png(path: &Path) -> (png::Info<'static>, Vec<u8>) {
    let file = std::io::Cursor::new(std::fs::read(path).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut indices = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut indices).unwrap();
    (reader.info().clone(), indices)
}

#[test]
fn a_png_has_the_size_the_theme_and_the_name_that_were_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.png");
    let mut driver = driver_on(named("glider"), EngineKind::Hashlife);
    driver.run(Command::WritePicture(
        path.clone(),
        order(Some(rect(0, 0, 6, 3)), 600, None),
    ));
    let (info, indices) = read_png(&path);
    assert_eq!(info.size(), (600, 300));
    assert_eq!(info.utf8_text[0].get_text().unwrap(), "Glider");
    let live = pixels_of(
        Theme::Ember.palette().live,
        &indices,
        &info.palette.unwrap(),
        600,
    );
    assert_eq!(live.len(), 5 * 100 * 100);
}

/// The pixels of each of some colours, in a PNG of the board.
fn pixels_in_png<const N: usize>(
    driver: &mut Driver,
    order: PictureOrder,
    colours: [Colour; N],
) -> [LiveCells; N] {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.png");
    driver.run(Command::WritePicture(path.clone(), order));
    let (info, indices) = read_png(&path);
    let palette = info.palette.as_ref().unwrap();
    colours.map(|colour| pixels_of(colour, &indices, palette, info.width.into()))
}

#[test]
fn a_picture_across_a_seam_has_the_grid_with_its_heavy_lines_where_the_screen_has_them() {
    let empty = pattern_of(&set(&[]), Rule::LIFE, Topology::Wrap(size(40, 40)));
    let order = PictureOrder {
        grid_line: 0.125,
        ..order(Some(rect(7, 3, 16, 1)), 128, None)
    };
    let colours = [order.palette.grid(), order.palette.heavy_grid()];
    let lines = pixels_in_png(&mut driver_on(empty, EngineKind::Tiles), order, colours);
    let [light, heavy] = lines.map(|pixels| {
        let mut columns: Vec<i64> = pixels
            .iter()
            .filter(|at| at.y == 4)
            .map(|at| at.x)
            .collect();
        columns.sort_unstable();
        columns
    });
    assert_eq!(heavy, [8 * (10 - 7), 8 * (20 - 7)]);
    assert_eq!(light.len(), 16 - 2);
    assert!(light.iter().all(|x| x % 8 == 0));
}

#[test]
fn a_picture_has_the_envelope_and_the_activity_colours_that_the_view_has() {
    let block = live_in(&named("block"));
    let spark = set(&[(6, 6)]);
    let glider = moved(&live_in(&named("glider")), 10, 10);
    let cells = &(&block | &spark) | &glider;
    let pattern = pattern_of(&cells, Rule::LIFE, Topology::Plane);
    let mut driver = driver_on(pattern, EngineKind::Tiles);
    let mut order = order(Some(rect(0, 0, 20, 20)), 20, None);
    let palette = order.palette;

    look_with_glows(&mut driver, Some(Envelope::default()));
    let [lane, lost] = pixels_in_png(&mut driver, order, [palette.envelope(), palette.lost]);
    let mut expected = to_come(&cells, cells.clone(), Topology::Plane);
    expected.retain(|cell| cell.x.max(cell.y) < 20);
    assert_same(&lane, &expected, "the lane");
    assert_same(&lost, &spark, "the lost cells");

    driver.look(ViewRequest::default());
    order.shows_activity = true;
    let [still, changing] = pixels_in_png(&mut driver, order, [palette.still(), palette.changing]);
    assert!(block.is_subset(&still));
    assert_eq!(
        changing,
        &cells - &stepped(&cells, Rule::LIFE, Topology::Plane, 6)
    );
}

#[test]
fn a_view_of_a_whole_torus_gives_all_of_it_wherever_it_is_centred() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.png");
    let pattern = soup(Topology::Wrap(size(64, 64)), 1);
    let expected = moved(&live_in(&pattern), 32, 32);
    let order = order(Some(rect(-10, -20, 100, 70)), 64, None);
    driver_on(pattern, EngineKind::Tiles).run(Command::WritePicture(path.clone(), order));
    let (info, indices) = read_png(&path);
    let live = pixels_of(order.palette.live, &indices, &info.palette.unwrap(), 64);
    assert_same(&live, &expected, "the picture");
}

#[test]
fn a_large_soup_whose_ages_are_not_known_is_coloured_by_its_density() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = "run --size 512 --seed 1 --gens 300 --scale 1 --theme ember -o a.png";
    finish(&mut program(folder.path(), arguments));
    let (_, indices) = read_png(&folder.path().join("a.png"));
    let colours: std::collections::BTreeSet<u8> = indices.into_iter().collect();
    assert!(colours.len() > 50, "{colours:?}");
}

#[test]
fn each_frame_of_a_gif_across_a_seam_is_its_generation_and_the_board_stays() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.gif");
    let topology = Topology::Wrap(size(90, 80));
    let pattern = soup(topology, 1);
    let mut cells = live_in(&pattern);
    let mut driver = driver_on(pattern, EngineKind::Tiles);
    let motion = Motion {
        frames: 4,
        generations_a_frame: 3,
    };
    driver.run(Command::WritePicture(
        path.clone(),
        order(Some(rect(35, 30, 20, 20)), 20, Some(motion)),
    ));
    assert_eq!(driver.cells(), cells);

    let mut gif = gif::DecodeOptions::new()
        .read_info(std::fs::File::open(path).unwrap())
        .unwrap();
    let colours = gif.global_palette().unwrap().to_vec();
    for _ in 0..4 {
        let frame = gif.read_next_frame().unwrap().unwrap();
        let in_picture =
            |cell: &Cell| Cell::new((cell.x - 35).rem_euclid(90), (cell.y - 30).rem_euclid(80));
        let expected = cells
            .iter()
            .map(in_picture)
            .filter(|cell| cell.x.max(cell.y) < 20);
        let found = pixels_of(Theme::Ember.palette().live, &frame.buffer, &colours, 20);
        assert_same(&found, &expected.collect(), "a frame");
        cells = stepped(&cells, Rule::LIFE, topology, 3);
    }
    assert!(gif.read_next_frame().unwrap().is_none());
    assert_eq!(gif.repeat(), gif::Repeat::Infinite);
}

#[test]
fn run_draws_in_the_theme_that_it_is_given() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = "run glider --gens 0 --scale 1 --theme paper -o a.png";
    finish(&mut program(folder.path(), arguments));
    let (info, indices) = read_png(&folder.path().join("a.png"));
    let live = pixels_of(
        Theme::Paper.palette().live,
        &indices,
        &info.palette.unwrap(),
        5,
    );
    assert_eq!(live, moved(&live_in(&named("glider")), 1, 1));
}
