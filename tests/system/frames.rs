//! Rendered frames against the cells.

use crate::gpu::in_small_textures;
use crate::support::*;
use crate::{DEVICES, Need, on_gpu};
use glam::{DVec2, UVec2, uvec2};

/// Every frame is a square of so many pixels.
const SIDE: u32 = 256;
const PALETTE: Palette = Palette::DARK;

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
            PALETTE.outside
        };
        let what = format!("{cell:?} of {topology} on {}", setup.engine);
        assert_eq!(frame.colour_at(middle), expected, "{what}");

        if area.contains(cell) {
            let line = frame.colour_at(middle - uvec2(CELL_PIXELS / 2, 0));
            let is_at_seam = is_torus && cell.x == area.left;
            assert_eq!(line == PALETTE.grid, !is_at_seam, "the line before {what}");
        }
    }
}

fn from_afar_a_pixel_shows_its_density() {
    let density = Density::new(0.125).unwrap();
    let seed = 1;
    let pattern = Pattern::soup(size(16384, 16384), density, seed);
    let mut board = start(&pattern, &on_gpu("usual"));
    for level in [3, 4, 5] {
        let block_side = 1 << level;
        let camera = camera_at(Cell::new(0, 0), -f64::from(level));
        let frame = Frame::of(&mut board, camera, Layers::Cells);
        for place in all_places().step_by(997) {
            let corner = (place.as_i64vec2() - i64::from(SIDE / 2)) * block_side;
            let block = Soup {
                seed,
                density,
                area: rect(corner.x, corner.y, block_side, block_side),
            };
            let live_share = soup_cells(block).len() as f64 / (block_side * block_side) as f64;
            let shade = if live_share > 0.0 {
                0.36 + 0.64 * live_share.powf(0.6)
            } else {
                0.0
            };
            // The palette's green runs from 17 to 240.
            let expected_green = 17.0 + shade * 223.0;
            let [_, green, _] = frame.colour_at(place);
            assert!(
                (f64::from(green) - expected_green).abs() < 1.5,
                "level {level}, pixel {place}: {green} for {expected_green}"
            );
        }
    }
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
            from_afar_a_pixel_shows_its_density,
            a_lone_glider_on_a_huge_board_is_visible,
            activity_colours_tell_ash_from_change,
            a_refused_frame_fails_alone_and_the_next_is_drawn_in_full;
    }
}
