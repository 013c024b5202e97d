//! PNG and PBM: our own pictures, and those of other programs.

use super::helpers::*;
use crate::support::*;
use png::ColorType::{self, Grayscale, Rgb, Rgba};
use std::path::Path;

const GLIDER_CELLS: [(usize, usize); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

fn png_of<'a>(colour: ColorType, side: usize, pixel: impl Fn(usize, usize) -> &'a [u8]) -> Vec<u8> {
    let pixels = (0..side * side).flat_map(|index| pixel(index % side, index / side));
    let pixels: Vec<u8> = pixels.copied().collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, side as u32, side as u32);
    encoder.set_color(colour);
    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data(&pixels).unwrap();
    writer.finish().unwrap();
    file
}

/// A glider in the corner of a square of the background.
fn glider_png(colour: ColorType, background: &[u8], live: &[u8], side: usize) -> Vec<u8> {
    png_of(colour, side, |x, y| {
        if GLIDER_CELLS.contains(&(x, y)) {
            live
        } else {
            background
        }
    })
}

fn black_on_white(side: usize, is_black: impl Fn(usize, usize) -> bool) -> Vec<u8> {
    png_of(
        Grayscale,
        side,
        |x, y| if is_black(x, y) { &[0] } else { &[255] },
    )
}

#[test]
fn the_background_of_a_png_is_dead() {
    assert_clean_glider(glider_png(Grayscale, &[255], &[0], 5));
    assert_clean_glider(glider_png(Grayscale, &[0], &[255], 10));
    assert_clean_glider(glider_png(Rgb, &[250, 240, 230], &[200, 0, 0], 10));
    assert_clean_glider(glider_png(Rgba, &[0, 0, 0, 0], &[0, 0, 0, 255], 3));
}

#[test]
fn an_image_with_no_plain_background_is_refused() {
    let grey = glider_png(Grayscale, &[40], &[200], 3);
    assert_readings(grey, "colours is alive", &[("dark", 4), ("light", 5)]);
    let tight = glider_png(Grayscale, &[0], &[255], 3);
    assert_readings(tight, "colours is alive", &[("dark", 4), ("light", 5)]);
    let nearly_full = black_on_white(4, |x, y| (x, y) == (0, 0));
    assert_readings(
        nearly_full,
        "colours is alive",
        &[("dark", 1), ("light", 15)],
    );
    let block = black_on_white(2, |_, _| false);
    assert_refused(block, "colours is alive");
    let crowded = black_on_white(5, |x, y| (x + 2 * y) % 5 != 0);
    assert_readings(crowded, "colours is alive", &[("dark", 20), ("light", 5)]);
    let half = black_on_white(10, |x, y| (x + y) % 2 == 0);
    assert_readings(half, "colours is alive", &[("dark", 50), ("light", 50)]);
}

#[test]
fn a_pattern_is_the_same_at_one_pixel_a_cell_and_at_three_or_more() {
    for name in ["glider", "pulsar", "gosper-glider-gun", "beehive"] {
        let cells = live_in(&named(name));
        let corner = bounds_of(&cells).unwrap();
        let cells = moved(&cells, 1 - corner.left, 1 - corner.top);
        for scale in [1, 3, 8] {
            let cell_at = |x, y| Cell::new((x / scale) as i64, (y / scale) as i64);
            let file = black_on_white(40 * scale, |x, y| cells.contains(&cell_at(x, y)));
            assert_same(&live_in(&read(file).unwrap()), &cells, name);
        }
    }
}

#[test]
fn squares_that_could_be_blocks_are_refused() {
    let doubled = black_on_white(20, |x, y| GLIDER_CELLS.contains(&(x / 2, y / 2)));
    assert_readings(doubled, "2×2", &[("scale=2", 5), ("scale=1", 20)]);
    let block = black_on_white(24, |x, y| (x / 8, y / 8) == (1, 1));
    assert_readings(block, "8×8", &[("scale=8", 1), ("scale=4", 4)]);
    let stretched = black_on_white(15, |x, y| (x / 5, y / 5) == (1, 1));
    assert_refused(stretched, "5×5");
}

#[test]
fn a_figure_is_refused_until_its_scale_is_given() {
    let is_cell = |x, y, pitch| GLIDER_CELLS.contains(&(x / pitch, y / pitch));
    for pitch in [3, 4, 10] {
        let is_line = |x, y| x % pitch == 0 || y % pitch == 0;
        let ruled = black_on_white(8 * pitch + 1, |x, y| is_line(x, y) || is_cell(x, y, pitch));
        let scale = format!("scale={pitch}");
        let message = read_as(ruled.clone(), &["dark"]).unwrap_err().to_string();
        assert!(
            message.contains("figure") && message.contains(&scale),
            "{message}"
        );
        let pattern = read_as(ruled, &["dark", &scale]).unwrap();
        assert_eq!(live_in(&pattern).len(), 5);
    }
    let with_gaps = black_on_white(50, |x, y| x % 6 != 0 && y % 6 != 0 && is_cell(x, y, 6));
    let stretched = black_on_white(50, |x, y| is_cell(2 * x, 2 * y, 9));
    let with_margin = black_on_white(50, |x, y| x > 0 && y > 0 && is_cell(x - 1, y - 1, 2));
    let grey_lines = png_of(Grayscale, 30, |x, y| {
        match (x % 5 * (y % 5), is_cell(x, y, 5)) {
            (0, _) => &[200],
            (_, true) => &[0],
            (_, false) => &[255],
        }
    });
    let from_centre = |place: usize| (2 * (place % 11)).abs_diff(10).pow(2);
    let discs = black_on_white(50, |x, y| {
        is_cell(x, y, 11) && from_centre(x) + from_centre(y) < 100
    });
    let framed = black_on_white(12, |x, y| x % 11 * (y % 11) == 0 || (x, y) == (5, 5));
    let ash = live_in(&Pattern::soup(
        size(100, 100),
        Density::new(0.2).unwrap(),
        1,
    ));
    let shrunk = |place: usize| (2 * place / 3) as i64 - 50;
    let resized = black_on_white(150, |x, y| ash.contains(&Cell::new(shrunk(x), shrunk(y))));
    for figure in [
        with_gaps,
        stretched,
        with_margin,
        grey_lines,
        discs,
        framed,
        resized,
    ] {
        assert_refused(figure, "figure");
    }
    let blinker_enlarged = black_on_white(19, |x, y| (5..12).contains(&x) && (5..7).contains(&y));
    assert_refused(blinker_enlarged, "figure");
    let oblong = black_on_white(40, |x, y| GLIDER_CELLS.contains(&(x / 10, y / 5)));
    assert_refused(oblong, "10×5");
}

#[test]
fn the_black_pixels_of_a_pbm_are_alive() {
    assert_clean_glider("P1\n# A ship\n3 3\n0 1 0\n0 0 1\n1 1 1\n");
    assert_clean_glider("P1 3 3 010001111");
    assert_clean_glider(b"P4\n3 3\n\x40\x20\xe0".as_slice());
    // The bits that pad a row are not cells.
    assert_clean_glider(b"P4\n3 3\n\x5f\x3f\xff".as_slice());
}

#[test]
fn a_comment_in_a_pbm_may_touch_a_number() {
    assert_clean_glider("P1#a\n3#b\n3#c\n010#d\n001111");
    assert_clean_glider(b"P4 3#b\n3#c\n\x40\x20\xe0".as_slice());
}

#[test]
fn a_pbm_with_pixels_to_spare_is_refused_but_a_second_image_is_not() {
    assert_readings("P1 2 3 010001111", "more pixels", &[("as-is", 2)]);
    read_with_notice("P1 3 3 010001111\nP1 1 1 1", "more images");
}

#[test]
fn an_image_that_is_cut_short_is_refused() {
    let whole = glider_png(Grayscale, &[255], &[0], 100);
    assert_refused(&whole[..whole.len() - 30], "cut short");
    assert_refused("P1 3 3 010001", "cut short");
    assert_refused(b"P4\n3 3\n\x40".as_slice(), "cut short");
}

/// Gives what the program said.
fn run_in(folder: &Path, arguments: &str) -> String {
    let outcome = finish(&mut program(folder, &format!("run {arguments}")));
    assert_eq!(outcome.status, 0, "{}", outcome.err);
    outcome.err
}

#[test]
fn our_own_png_opens_as_the_board_that_was_written() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    for (board, look) in [
        ("--size 9 --seed 2 --soup 90% --gens 0", "--scale 1"),
        ("--size 70x30 --seed 2 --gens 9", "--theme paper --scale 2"),
        ("--rule B2-a/S12:K50*,40 --seed 2 --gens 9", "--scale 1/7"),
        ("--size 20 --soup 0% --seed 2 --gens 1", "--theme ember"),
        ("acorn --rule highlife --gens 40", "--scale 2.5"),
        ("r-pentomino --gens 1e9", "--scale 1/10000000"),
        (
            "--size 4096 --seed 2 --gens 1 --engine tiles",
            "--scale 1/16",
        ),
    ] {
        run_in(folder, &format!("{board} -o expected.mc"));
        assert_eq!(run_in(folder, &format!("{board} {look} -o a.png")), "");
        assert_eq!(run_in(folder, "a.png --gens 0 -o found.mc"), "");
        let text = |name| std::fs::read_to_string(folder.join(name)).unwrap();
        assert!(text("found.mc") == text("expected.mc"), "{board} {look}");
    }
}

#[test]
fn a_png_of_a_rectangle_opens_as_the_cells_in_it() {
    let folder = tempfile::tempdir().unwrap();
    run_in(
        folder.path(),
        "--size 200 --seed 1 --gens 0 --rect -70,3,90,9 -o a.png",
    );
    let found = Pattern::open(folder.path().join("a.png")).unwrap();
    let mut expected = live_in(&Pattern::soup(size(200, 200), Density::HALF, 1));
    expected.retain(|cell| (-70..20).contains(&cell.x) && (3..12).contains(&cell.y));
    assert_same(&live_in(&found), &expected, "the rectangle");
}

#[test]
fn a_png_of_too_many_cells_says_that_it_is_only_a_picture() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = "--size 4600 --seed 1 --gens 0 --engine tiles --scale 1/16 -o a.png";
    let said = run_in(folder.path(), arguments);
    assert!(said.contains("only a picture"), "{said}");
    let file = std::fs::read(folder.path().join("a.png")).unwrap();
    assert_refused(file, "only a picture");
}

#[test]
fn a_png_with_a_snapshot_of_format_1_opens() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/v1-snapshot.png");
    let pattern = Pattern::open(path).unwrap();
    let highlife = "highlife".parse().unwrap();
    let expected = stepped(&live_in(&named("acorn")), highlife, Topology::Plane, 40);
    assert_same(&live_in(&pattern), &expected, path);
    assert_eq!((pattern.rule(), pattern.generation()), (highlife, 40));
    assert_eq!(pattern.name(), Some("Acorn"));
}
