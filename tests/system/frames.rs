//! Rendered frames against the cells.

use crate::Need;
use crate::support::*;
use crate::{DEVICES, on_gpu};
use glam::{DVec2, UVec2, dvec2};

const SIDE: u32 = 256;

fn frame(
    board: &mut Board,
    centre: (i64, i64),
    zoom: f64,
    with_activity: bool,
) -> (Camera, Vec<[u8; 3]>) {
    let mut camera = Camera::fitting(rect(centre.0 - 1, centre.1 - 1, 2, 2), DVec2::ONE);
    camera.zoom_about(DVec2::ZERO, zoom);
    let view = board
        .view(
            camera.visible(DVec2::splat(SIDE.into())),
            camera.level(1.0),
            with_activity,
        )
        .unwrap();
    let scene = Scene {
        view,
        topology: board.topology(),
        camera,
        palette: Palette::DARK,
        shows_grid: true,
        corner: UVec2::ZERO,
        size: UVec2::splat(SIDE),
        pixels_per_point: 1.0,
    };
    (
        camera,
        capture(&DEVICES.gpu().unwrap(), &scene)
            .unwrap()
            .into_iter()
            .map(|[red, green, blue, _]| [red, green, blue])
            .collect(),
    )
}

fn close_up_each_cell_is_drawn_where_it_is() {
    let (torus, walled, far) = (
        Topology::Wrap(size(131, 1301)),
        Topology::Dead(size(131, 1301)),
        1_000_000_000_000_000_000,
    );
    let distant = pattern_of(
        &moved(&live_in(&soup(Topology::Plane, 1)), far, -far),
        Rule::LIFE,
        Topology::Plane,
    );
    let slabs = crate::gpu::in_small_textures("plain,1,1,32", 512);
    let mut cases = vec![(distant, on(EngineKind::Hashlife), (far, -far))];
    for (topology, setup) in [torus, walled].into_iter().flat_map(|topology| {
        [
            (topology, on_gpu("plain,1,1,32")),
            (topology, slabs.clone()),
            (topology, on(EngineKind::Tiles)),
        ]
    }) {
        cases.extend(
            [(66, 651), (-65, -10)].map(|centre| (soup(topology, 1), setup.clone(), centre)),
        );
    }
    for (pattern, setup, centre) in cases {
        let (live, area) = (live_in(&pattern), area_of(pattern.topology()));
        let (camera, pixels) = frame(&mut start(&pattern, &setup), centre, 4.0, false);
        for (x, y) in (0..SIDE)
            .step_by(16)
            .flat_map(|y| (0..SIDE).step_by(16).map(move |x| (x, y)))
        {
            let mut cell = camera.cell_at(dvec2(x.into(), y.into()) + 8.0 - f64::from(SIDE / 2));
            if pattern.topology() == torus {
                cell = Cell::new(
                    area.left + (cell.x - area.left).rem_euclid(131),
                    area.top + (cell.y - area.top).rem_euclid(1301),
                );
            }
            let (at, palette) = (
                |dx: u32| pixels[((y + 8) * SIDE + x + dx) as usize],
                Palette::DARK,
            );
            let expected = if live.contains(&cell) {
                palette.live
            } else {
                [palette.outside, palette.dead][usize::from(area.contains(cell))]
            };
            assert_eq!(
                at(8),
                expected,
                "{cell:?} of {} on {}",
                pattern.topology(),
                setup.engine
            );
            if area.contains(cell) {
                assert_eq!(
                    at(0) == palette.grid,
                    !(pattern.topology() == torus && cell.x == area.left),
                    "the line before {cell:?}"
                );
            }
        }
    }
}

fn from_afar_a_pixel_shows_its_density() {
    let pattern = Pattern::soup(size(16384, 16384), Density::new(0.125).unwrap(), 1);
    let mut board = start(&pattern, &on_gpu("usual"));
    for level in [3, 4, 5] {
        let (side, pixels) = (
            1 << level,
            frame(&mut board, (0, 0), -f64::from(level), false).1,
        );
        for index in (0..SIDE * SIDE).step_by(997) {
            let [x, y] = [index % SIDE, index / SIDE].map(|at| (i64::from(at) - 128) * side);
            let density = soup_cells(Soup {
                seed: 1,
                density: Density::new(0.125).unwrap(),
                area: rect(x, y, side, side),
            })
            .len() as f64
                / (side * side) as f64;
            let shade = if density > 0.0 {
                0.36 + 0.64 * density.powf(0.6)
            } else {
                0.0
            };
            assert!(
                (f64::from(pixels[index as usize][1]) - (17.0 + shade * 223.0)).abs() < 1.5,
                "level {level}, pixel {index}"
            );
        }
    }
}

fn a_lone_glider_on_a_huge_board_is_visible() {
    let pattern = pattern_of(
        &moved(&live_in(&named("glider")), 9000, -20_000),
        Rule::LIFE,
        Topology::Dead(size(65536, 65536)),
    );
    let pixels = frame(&mut start(&pattern, &on_gpu("usual")), (0, 0), -8.0, false).1;
    let lit: Vec<usize> = (0..pixels.len())
        .filter(|&index| pixels[index][1] > 60)
        .collect();
    assert_eq!(lit, [(128 - 79) * 256 + 128 + 35]);
}

fn activity_colours_tell_ash_from_change() {
    let cells = &(&moved(&live_in(&named("blinker")), -500, 4)
        | &moved(&live_in(&named("block")), -300, 4))
        | &moved(&live_in(&named("glider")), 500, 2);
    for setup in [on_gpu("plain,4,2,32"), on(EngineKind::Tiles)] {
        let pixels = frame(
            &mut start(
                &pattern_of(&cells, Rule::LIFE, Topology::Dead(size(4096, 4096))),
                &setup,
            ),
            (0, 0),
            -3.0,
            true,
        )
        .1;
        let (hot, cold): (Vec<usize>, Vec<usize>) = (0..pixels.len())
            .filter(|&index| pixels[index] != Palette::DARK.dead)
            .partition(|&index| pixels[index][0] > pixels[index][2]);
        assert!(
            !hot.is_empty() && hot.iter().all(|index| index % 256 > 128) && cold.len() == 2,
            "{hot:?} {cold:?}"
        );
    }
}

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials! {
        [Need::Adapter] =>
            close_up_each_cell_is_drawn_where_it_is,
            from_afar_a_pixel_shows_its_density,
            a_lone_glider_on_a_huge_board_is_visible,
            activity_colours_tell_ash_from_change;
    }
}
