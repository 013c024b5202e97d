//! Rendered frames against the cells.

use crate::gpu::in_small_textures;
use crate::support::*;
use crate::{DEVICES, Need, on_gpu};
use glam::{DVec2, UVec2, uvec2};

/// Every frame is a square of so many pixels.
const SIDE: u32 = 256;
const PALETTE: Palette = Theme::Midnight.palette();

/// With the top-left corner of a cell in the middle of the view.
fn camera_at(centre: Cell, zoom: f64) -> Camera {
    let mut camera = Camera::fitting(rect(centre.x - 1, centre.y - 1, 2, 2), DVec2::ONE);
    camera.zoom_about(DVec2::ZERO, zoom);
    camera
}

fn scene_of(board: &mut Board, camera: Camera, layers: Layers) -> Scene {
    let visible = camera.visible(DVec2::splat(SIDE.into()));
    let view = board.view(visible, camera.level(1.0), layers);
    Scene {
        view: view.unwrap(),
        glows: None,
        ramp: Ramp::default(),
        rule: board.rule(),
        dims_copies: true,
        topology: board.topology(),
        camera,
        palette: PALETTE,
        shows_grid: true,
        corner: UVec2::ZERO,
        size: UVec2::splat(SIDE),
        pixels_per_point: 1.0,
    }
}

struct Frame {
    pixels: Vec<[u8; 4]>,
}

impl Frame {
    fn of(board: &mut Board, camera: Camera, layers: Layers) -> Self {
        let scene = scene_of(board, camera, layers);
        let pixels = capture(&DEVICES.gpu().unwrap(), &scene).unwrap();
        Self { pixels }
    }

    fn colour_at(&self, place: UVec2) -> Colour {
        let [red, green, blue, _] = self.pixels[(place.y * SIDE + place.x) as usize];
        [red, green, blue]
    }

    fn places_where(&self, is_wanted: impl Fn(Colour) -> bool) -> Vec<UVec2> {
        all_places()
            .filter(|&place| is_wanted(self.colour_at(place)))
            .collect()
    }
}

fn a_board_on_another_device_is_drawn_as_empty() {
    let elsewhere = Setup {
        devices: Devices::default(),
        ..on_gpu("plain,1,1,32")
    };
    let mut board = start(&soup(Topology::Wrap(size(64, 64)), 1), &elsewhere);
    let frame = Frame::of(&mut board, camera_at(Cell::new(0, 0), 1.0), Layers::Cells);
    assert_eq!(frame.places_where(|colour| colour == PALETTE.live), []);
}

/// Row after row.
fn all_places() -> impl Iterator<Item = UVec2> {
    (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| uvec2(x, y)))
}

fn cells_of_named(name: &str, x: i64, y: i64) -> LiveCells {
    moved(&live_in(&named(name)), x, y)
}

fn close_up_each_cell_is_drawn_where_it_is() {
    let far = 1_000_000_000_000_000_000;
    let distant_cells = moved(&live_in(&soup(Topology::Plane, 1)), far, -far);
    let distant = pattern_of(&distant_cells, Rule::LIFE, Topology::Plane);
    assert_close_up_is_right(&distant, &on(EngineKind::Hashlife), Cell::new(far, -far));

    let setups = [
        on_gpu("plain,1,1,32"),
        in_small_textures("plain,1,1,32", 512),
        on(EngineKind::Tiles),
    ];
    let bottom_right_corner = Cell::new(66, 651);
    let left_edge = Cell::new(-65, -10);
    let size = size(131, 1301);
    for topology in [Topology::Wrap(size), Topology::Dead(size)] {
        for setup in &setups {
            for centre in [bottom_right_corner, left_edge] {
                assert_close_up_is_right(&soup(topology, 1), setup, centre);
            }
        }
    }
}

/// Checks the middle of every cell in view, and the line on its left.
fn assert_close_up_is_right(pattern: &Pattern, setup: &Setup, centre: Cell) {
    const CELL_PIXELS: u32 = 16;
    let topology = pattern.topology();
    let is_torus = matches!(topology, Topology::Wrap(_));
    let area = area_of(topology);
    let live = live_in(pattern);
    let camera = camera_at(centre, f64::from(CELL_PIXELS).log2());
    let frame = Frame::of(&mut start(pattern, setup), camera, Layers::Cells);

    let is_middle_of_cell = |place: &UVec2| place % CELL_PIXELS == UVec2::splat(CELL_PIXELS / 2);
    for middle in all_places().filter(is_middle_of_cell) {
        let mut cell = camera.cell_at(middle.as_dvec2() - f64::from(SIDE / 2));
        if is_torus {
            cell.x = area.left + (cell.x - area.left).rem_euclid(area.width());
            cell.y = area.top + (cell.y - area.top).rem_euclid(area.height());
        }
        let expected = if live.contains(&cell) {
            PALETTE.live
        } else if area.contains(cell) {
            PALETTE.dead
        } else {
            PALETTE.outside()
        };
        let what = format!("{cell:?} of {topology} on {}", setup.engine);
        assert_eq!(frame.colour_at(middle), expected, "{what}");

        if area.contains(cell) {
            let line = frame.colour_at(middle - uvec2(CELL_PIXELS / 2, 0));
            let is_at_seam = is_torus && cell.x == area.left;
            let expected = if cell.x % 10 == 0 {
                PALETTE.heavy_grid()
            } else {
                PALETTE.grid()
            };
            assert_eq!(line == expected, !is_at_seam, "the line before {what}");
        }
    }
}

fn close_up_each_state_has_the_colour_that_its_rule_file_gives() {
    const COLOURS: [Colour; 4] = [[9, 9, 40], [250, 0, 0], [0, 250, 0], [90, 90, 250]];
    let mut file = "@RULE Tinted\n@TABLE\nn_states:4\nneighborhood:Moore\nsymmetries:none\n1000000002\n@COLORS\n".to_owned();
    for (state, [red, green, blue]) in COLOURS.iter().enumerate() {
        file += &format!("{state} {red} {green} {blue}\n");
    }
    let pattern = state_soup(file.parse().unwrap(), Topology::Dead(size(40, 40)), 1);
    let states = states_in(&pattern);
    for setup in [on_gpu("plain,1,1,32"), on(EngineKind::Tiles)] {
        let camera = camera_at(Cell::new(0, 0), 4.0);
        let frame = Frame::of(&mut start(&pattern, &setup), camera, Layers::CellsAndStates);
        for place in all_places().filter(|place| place % 16 == UVec2::splat(8)) {
            let cell = Cell::new(i64::from(place.x / 16) - 8, i64::from(place.y / 16) - 8);
            let state = states.get(&cell).copied().unwrap_or(0);
            assert_eq!(
                frame.colour_at(place),
                COLOURS[usize::from(state)],
                "{cell:?}"
            );
        }
    }
}

fn no_cell_shows_beyond_its_grid_lines_at_any_zoom_or_offset() {
    let pattern = pattern_of(&set(&[(0, 0)]), Rule::LIFE, Topology::Dead(size(64, 64)));
    let is_line = |colour| colour == PALETTE.grid() || colour == PALETTE.heavy_grid();
    let gpu = DEVICES.gpu().unwrap();
    for (setup, has_glows) in [
        (on_gpu("plain,1,1,32"), false),
        (on(EngineKind::Tiles), true),
    ] {
        let mut board = start(&pattern, &setup);
        for (pixels, offset) in [(16.0, 0.3), (15.7, 0.7), (22.6, 0.0), (23.0, 0.5)] {
            let mut camera = camera_at(Cell::new(0, 0), f64::log2(pixels));
            camera.pan(DVec2::splat(offset));
            let mut scene = scene_of(&mut board, camera, Layers::Cells);
            if let (true, View::Blocks(map)) = (has_glows, &scene.view) {
                scene.glows = Some(vec![0.0; map.counts.len()].into());
            }
            let frame = Frame {
                pixels: capture(&gpu, &scene).unwrap(),
            };
            // One square of pixels, all of the live colour, with a line on each side.
            let lit = frame.places_where(|colour| colour != PALETTE.dead && !is_line(colour));
            let [first, last] = [lit[0], lit[lit.len() - 1]];
            let what = format!("{pixels} pixels a cell, {offset} along");
            assert_eq!(
                lit.len() as u32,
                (last - first + 1).element_product(),
                "{what}"
            );
            assert_eq!(
                lit,
                frame.places_where(|colour| colour == PALETTE.live),
                "{what}"
            );
            for beside in [
                first - UVec2::X,
                first - UVec2::Y,
                last + UVec2::X,
                last + UVec2::Y,
            ] {
                assert!(is_line(frame.colour_at(beside)), "{what}");
            }
        }
    }
}

fn a_cell_keeps_its_colour_as_the_view_draws_back_past_a_cell_a_pixel() {
    let mut board = start(&named("block"), &on(EngineKind::Tiles));
    let gpu = DEVICES.gpu().unwrap();
    let cold = Ramp {
        crowding: 1.0,
        ..Ramp::default()
    };
    let hot = Ramp {
        low: -12.0,
        high: -10.0,
        crowding: 0.0,
    };
    for (theme, ramp) in Theme::ALL
        .into_iter()
        .flat_map(|theme| [(theme, cold), (theme, hot)])
    {
        let scene = Scene {
            palette: theme.palette(),
            ramp,
            ..scene_of(&mut board, camera_at(Cell::new(0, 0), -0.01), Layers::Cells)
        };
        let frame = Frame {
            pixels: capture(&gpu, &scene).unwrap(),
        };
        let colour = frame.colour_at(UVec2::splat(SIDE / 2));
        assert_near(colour, theme.palette().live, theme.label());
    }
}

fn from_afar_a_pixel_shows_its_density_in_relief() {
    let density = Density::new(0.125).unwrap();
    let seed = 1;
    let pattern = Pattern::soup(size(16384, 16384), density, seed);
    let mut board = start(&pattern, &on_gpu("usual"));
    for level in [4, 5] {
        let block_side = 1 << level;
        let camera = camera_at(Cell::new(0, 0), -f64::from(level));
        let frame = Frame::of(&mut board, camera, Layers::Cells);
        for place in all_places().step_by(997) {
            let corner = (place.as_i64vec2() - i64::from(SIDE / 2)) * block_side;
            let count_at = |(dx, dy)| {
                let area = rect(
                    corner.x + dx * block_side,
                    corner.y + dy * block_side,
                    block_side,
                    block_side,
                );
                soup_cells(Soup {
                    seed,
                    density,
                    area,
                })
                .len()
            };
            let counts = [(0, 0), (1, 0), (0, 1), (1, 1)].map(count_at);
            let live_share = counts[0] as f64 / (block_side * block_side) as f64;
            let [fewest, most] =
                [counts.iter().min(), counts.iter().max()].map(|count| *count.unwrap());
            let depth = (most - counts[0]) as f32 / (most - fewest).max(1) as f32;
            // The default ramp runs over the five doublings from 1/64.
            let place_on_ramp = (live_share.log2() as f32 + 6.0) / 5.0;
            let expected = if live_share > 0.0 {
                mix(
                    PALETTE.by_density(place_on_ramp.clamp(0.0, 1.0), 0.0),
                    PALETTE.dead,
                    0.45 * depth,
                )
            } else {
                PALETTE.dead
            };
            assert_near(
                frame.colour_at(place),
                expected,
                &format!("level {level}, pixel {place}"),
            );
        }
    }
}

fn midway_a_pixel_is_lit_by_its_own_cells_and_coloured_by_those_round_it() {
    // One cell in each 8×8 square on the left, and four on the right: 1/64 and 1/16.
    let lattice = |cell: &Cell| {
        let side = if cell.x < 0 { 1 } else { 2 };
        cell.x.rem_euclid(8) < side && cell.y.rem_euclid(8) < side
    };
    let cells: LiveCells = (-1024..1024)
        .flat_map(|y| (-1024..1024).map(move |x| Cell::new(x, y)))
        .filter(lattice)
        .collect();
    let pattern = pattern_of(&cells, Rule::LIFE, Topology::Wrap(size(2048, 2048)));
    for setup in [on_gpu("plain,1,1,32"), on(EngineKind::Tiles)] {
        let mut board = start(&pattern, &setup);
        // Across the seam the two halves change places.
        for (centre, places_on_ramp) in [(0, [0.0, 0.4]), (1024, [0.4, 0.0])] {
            for level in [1, 2] {
                let camera = camera_at(Cell::new(centre, 40), -f64::from(level));
                let frame = Frame::of(&mut board, camera, Layers::Cells);
                for (x, place) in [64, 192].into_iter().zip(places_on_ramp) {
                    let what = format!("level {level}, at {x} on {}", setup.engine);
                    let expected = PALETTE.by_density(place, 0.0);
                    assert_near(frame.colour_at(uvec2(x, 64)), expected, &what);
                    assert_eq!(frame.colour_at(uvec2(x + 1, 65)), PALETTE.dead, "{what}");
                }
            }
        }
    }
}

#[track_caller]
fn assert_near(found: Colour, expected: Colour, what: &str) {
    let is_near = found
        .iter()
        .zip(expected)
        .all(|(found, expected)| found.abs_diff(expected) <= 2);
    assert!(is_near, "{what}: {found:?} for {expected:?}");
}

fn a_lone_glider_has_a_contrast_of_seven_in_every_theme_at_every_zoom() {
    let mut board = start(&named("glider"), &on(EngineKind::Tiles));
    let gpu = DEVICES.gpu().unwrap();
    let zooms = [1.3, 0.6, 0.0, -0.4, -1.0, -2.7, -9.0, -30.1];
    for (theme, zoom) in Theme::ALL.into_iter().cycle().zip(zooms.repeat(3)) {
        let mut camera = camera_at(Cell::new(0, 0), zoom);
        camera.pan(DVec2::splat(0.5));
        let scene = Scene {
            palette: theme.palette(),
            ..scene_of(&mut board, camera, Layers::Cells)
        };
        let pixels = capture(&gpu, &scene).unwrap().into_iter();
        let contrasts =
            pixels.map(|[red, green, blue, _]| contrast([red, green, blue], scene.palette.dead));
        let best = contrasts.fold(0.0, f32::max);
        assert!(best >= 7.0, "{theme:?} has {best} at zoom {zoom}");
    }
}

fn glows_show_as_ages_trails_and_the_envelope() {
    let mut board = start(
        &pattern_of(&set(&[(0, 0), (1, 0)]), Rule::LIFE, Topology::Plane),
        &on(EngineKind::Tiles),
    );
    let mut scene = scene_of(&mut board, camera_at(Cell::new(0, 0), 4.0), Layers::Cells);
    let View::Blocks(map) = &scene.view else {
        panic!("a CPU engine hands over blocks");
    };
    let history = History::of(map, Topology::Plane, 0, None);
    let mut glows = history.glows().to_vec();
    let cases = [
        (1.0, PALETTE.heat[3]),
        (0.3, PALETTE.by_age(0.3)),
        (1.0, PALETTE.trail),
        (IN_ENVELOPE, PALETTE.envelope()),
        (IN_OUTCOME, PALETTE.outcome()),
        (0.0, PALETTE.dead),
        (LOST, PALETTE.lost),
    ];
    for (x, (glow, _)) in (0..).zip(cases) {
        glows[history.index_of(Cell::new(x, 0)).unwrap()] = glow;
    }
    scene.glows = Some(glows.into());
    let pixels = capture(&DEVICES.gpu().unwrap(), &scene).unwrap();
    let frame = Frame { pixels };
    for (x, (_, expected)) in (0..).zip(cases) {
        let above_middle = uvec2(SIDE / 2 + 16 * x + 8, SIDE / 2 + 5);
        assert_near(
            frame.colour_at(above_middle),
            expected,
            &format!("cell {x}"),
        );
    }
    let beside_trails_dot = uvec2(SIDE / 2 + 16 * 2 + 8, SIDE / 2 + 2);
    assert_near(
        frame.colour_at(beside_trails_dot),
        PALETTE.dead,
        "beside the dot",
    );
    let middle_of_cross = uvec2(SIDE / 2 + 16 * 6 + 8, SIDE / 2 + 8);
    assert_eq!(frame.colour_at(middle_of_cross), PALETTE.dead);
}

fn a_lone_glider_on_a_huge_board_is_visible() {
    let glider = cells_of_named("glider", 9000, -20_000);
    let pattern = pattern_of(&glider, Rule::LIFE, Topology::Dead(size(65536, 65536)));
    let mut board = start(&pattern, &on_gpu("usual"));
    let frame = Frame::of(&mut board, camera_at(Cell::new(0, 0), -8.0), Layers::Cells);
    let lit = frame.places_where(|[_, green, _]| green > 60);
    // A pixel is 256 cells wide.
    assert_eq!(lit, [uvec2(128 + 35, 128 - 79)]);
}

fn activity_colours_tell_ash_from_change() {
    let mut cells = cells_of_named("blinker", -500, 4);
    cells.extend(cells_of_named("block", -300, 4));
    cells.extend(cells_of_named("glider", 500, 2));
    let pattern = pattern_of(&cells, Rule::LIFE, Topology::Dead(size(4096, 4096)));
    let camera = camera_at(Cell::new(0, 0), -3.0);
    for setup in [on_gpu("plain,4,2,32"), on(EngineKind::Tiles)] {
        let frame = Frame::of(
            &mut start(&pattern, &setup),
            camera,
            Layers::CellsAndChanges,
        );
        let is_hot = |[red, _, blue]: Colour| red > blue;
        let hot = frame.places_where(is_hot);
        let cold = frame.places_where(|colour| colour != PALETTE.dead && !is_hot(colour));
        assert!(!hot.is_empty());
        assert!(hot.iter().all(|place| place.x > SIDE / 2), "{hot:?}");
        assert_eq!(cold.len(), 2, "{cold:?}");
    }
}

fn a_refused_frame_fails_alone_and_the_next_is_drawn_in_full() {
    const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
    let gpu = DEVICES.gpu().unwrap();
    let pattern = soup(Topology::Wrap(size(1024, 1024)), 1);
    let mut board = start(&pattern, &on_gpu("plain,1,1,32"));
    // At this zoom the frame counts the blocks itself, and keeps them for the next.
    let scene = scene_of(&mut board, camera_at(Cell::new(0, 0), -2.0), Layers::Cells);
    let target_of = |side: u32| {
        let size = wgpu::Extent3d {
            width: side,
            height: side,
            depth_or_array_layers: 1,
        };
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
        gpu.texture("target", size, FORMAT, usage).unwrap()
    };
    let mut pass = BoardPass::new(&gpu, FORMAT);

    let too_small = target_of(SIDE / 2);
    let error = pass.draw(&scene, &too_small, None).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Device, "{error}");
    board.count().unwrap();

    let target = target_of(SIDE);
    pass.draw(&scene, &target, None).unwrap();
    let pixels = download_pixels(&gpu, target.texture()).unwrap();
    assert!(pixels == capture(&gpu, &scene).unwrap());
}

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials! {
        [Need::Adapter] =>
            a_board_on_another_device_is_drawn_as_empty,
            close_up_each_cell_is_drawn_where_it_is,
            close_up_each_state_has_the_colour_that_its_rule_file_gives,
            no_cell_shows_beyond_its_grid_lines_at_any_zoom_or_offset,
            a_cell_keeps_its_colour_as_the_view_draws_back_past_a_cell_a_pixel,
            from_afar_a_pixel_shows_its_density_in_relief,
            midway_a_pixel_is_lit_by_its_own_cells_and_coloured_by_those_round_it,
            a_lone_glider_on_a_huge_board_is_visible,
            a_lone_glider_has_a_contrast_of_seven_in_every_theme_at_every_zoom,
            glows_show_as_ages_trails_and_the_envelope,
            activity_colours_tell_ash_from_change,
            a_refused_frame_fails_alone_and_the_next_is_drawn_in_full;
    }
}
