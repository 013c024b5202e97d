//! The program itself, on the CPU.

use crate::support::*;
use serde_json::{Value, json};
use std::path::Path;

fn run_in(folder: &Path, arguments: &str) -> Outcome {
    finish(&mut program(folder, arguments))
}

fn run(arguments: &str) -> Outcome {
    run_in(tempfile::tempdir().unwrap().path(), arguments)
}

#[track_caller]
fn assert_contains(text: &str, words: &str) {
    assert!(text.contains(words), "no {words:?} in {text:?}");
}

/// The one line that a command which must be refused prints.
#[track_caller]
fn refusal(arguments: &str) -> String {
    let outcome = run(arguments);
    assert_eq!(outcome.status, 2, "{arguments}: {}", outcome.err);
    assert_eq!(
        outcome.err.lines().count(),
        1,
        "{arguments}: {}",
        outcome.err
    );
    outcome.err.trim_end().to_owned()
}

#[track_caller]
fn assert_advises(arguments: &str, advice: &str) {
    let line = refusal(arguments);
    assert!(
        line.ends_with(&format!("; {advice}")),
        "{arguments}: {line}"
    );
}

#[test]
fn run_prints_the_documented_fields_at_each_interval() {
    let lines = run("run glider --gens 10 --every 4 --json").json();
    let generations: Vec<&Value> = lines.iter().map(|line| &line["generation"]).collect();
    assert_eq!(generations, [4, 8, 10]);

    let second = &lines[1];
    assert_eq!(second["population"], 5);
    assert_eq!(second["bounds"], json!([2, 2, 3, 3]));
    assert_eq!(second["rule"], "B3/S23");
    assert_eq!(second["edges"], "none");
    assert_eq!(second["engine"], "hashlife");
    assert!(second["seconds"].is_f64(), "{second}");
    assert!(second["setup_seconds"].is_f64(), "{second}");
}

#[test]
fn a_population_too_large_for_a_float_is_printed_exactly() {
    let outcome = run("run gosper-glider-gun --gens 3e18 --json");
    assert_contains(&outcome.out, "\"population\":500000000000000036,");
}

#[test]
fn bad_input_gets_one_line_and_status_2() {
    for (arguments, words) in [
        ("run --rule B0/S --gens 1", "B0"),
        ("run --rule B9/S --gens 1", "9 neighbours"),
        ("run --size 0 --gens 1", "from 1 to"),
        ("run --size 3xq --gens 1", "not a size"),
        ("run --soup 150% --gens 1", "density"),
        ("run glider --gens 1.5", "not a count"),
        ("run glider", "--gens"),
        (
            "run nothing.rle --gens 1",
            "nothing.rle: there is no such file",
        ),
        ("run . --gens 1", "folder"),
        (
            "run gosper-glider-gun --size 32 --gens 1",
            "the pattern is 36×9 but the board is 32×32; use --size 64 or --edges none",
        ),
        ("run glider --gens 1 -o out.doc", "gives no pattern format"),
        ("run glider --gens 1 -o no/folder.rle", "cannot write"),
        ("run gosper-glider-gun --gens 1e12 -o huge.rle", ".mc"),
        ("run --size 2e9 --engine tiles --gens 1", "memory budget"),
        ("compare glider --gens 1 --engines gpu", "two names"),
    ] {
        assert_contains(&refusal(arguments), words);
    }
}

#[test]
fn a_board_over_the_memory_budget_is_told_to_raise_it() {
    for command in ["run", "census", "compare", "bench"] {
        assert_advises(
            &format!("{command} --size 20000 --engine tiles --gens 1 --max-memory 1M"),
            "raise it with --max-memory",
        );
    }
}

#[test]
fn a_run_that_outgrows_the_budget_keeps_its_advice_and_writes_what_it_reached() {
    let folder = tempfile::tempdir().unwrap();
    // Under B1 a pattern grows in all directions at the speed of light.
    let arguments =
        "run block --rule B1/S --engine tiles --gens 1e6 --max-memory 2M -o a.lifeboard";
    let outcome = run_in(folder.path(), arguments);
    assert_eq!(outcome.status, 2);
    assert_contains(&outcome.err, "stopped at generation ");
    assert_contains(&outcome.err, "; raise it with --max-memory");
    assert!(folder.path().join("a.lifeboard").is_file());
}

#[test]
fn a_board_too_small_for_its_pattern_is_told_a_size_that_fits() {
    for command in ["run", "census", "compare"] {
        assert_advises(
            &format!("{command} gosper-glider-gun --size 32 --gens 1"),
            "use --size 64 or --edges none",
        );
    }
}

#[test]
fn an_engine_that_cannot_run_the_edges_is_told_which_it_can() {
    let for_hashlife = "use --edges none, or --engine auto";
    assert_advises("run --size 8 --engine hashlife --gens 1", for_hashlife);
    assert_advises(
        "bench --size 8 --engine hashlife --edges dead",
        for_hashlife,
    );
    assert_advises(
        "run glider --engine gpu --gens 1",
        "give a --size with --edges wrap or dead, or use --engine auto",
    );
}

#[test]
fn a_picture_that_is_too_large_is_told_to_use_a_smaller_scale() {
    for name in ["a.png", "a.gif"] {
        assert_advises(
            &format!("run glider --gens 0 --rect 0,0,1000,1000 --scale 4000 -o {name}"),
            "use a smaller --scale or --rect",
        );
    }
    // Only a GIF is limited to 8192 pixels a side.
    assert_advises(
        "run glider --gens 0 --rect 0,0,9000,1 --scale 1 -o a.gif",
        "use a smaller --scale or --rect",
    );
}

#[test]
#[cfg_attr(
    not(target_os = "linux"),
    ignore = "only on Linux can the display and the drivers be hidden"
)]
fn with_no_display_and_no_adapter_it_says_so_and_runs_on_the_cpu() {
    let folder = tempfile::tempdir().unwrap();
    let run_with_no_adapter =
        |arguments| finish(program(folder.path(), arguments).env("WGPU_BACKEND", "metal"));

    let outcome = run_with_no_adapter("");
    assert_eq!(outcome.status, 0, "{}", outcome.err);
    assert_contains(&outcome.err, "no display");
    assert_contains(&outcome.err, "mesa-vulkan-drivers");
    assert_contains(&outcome.out, "generation 1,000");
    assert_contains(&outcome.out, "tiles");

    let insisting = run_with_no_adapter("run --size 64 --engine gpu --gens 1");
    assert_eq!(insisting.status, 2);
}

#[test]
fn narrower_vectors_give_the_same_cells() {
    let folder = tempfile::tempdir().unwrap();
    let boards = [
        "--size 101x77 --edges dead --rule B36/S125 --engines tiles,sparse",
        "--size 401x203 --edges dead --every 50 --engines tiles,sparse",
        "--size 60 --edges none --engines hashlife,sparse",
        "--size 101x77 --edges dead --rule B2-ac3ai/S1c2-n3-aky4a --every 10 --engines tiles,sparse",
        "--size 100 --edges none --rule B37/S2-i34q --every 50 --engines hashlife,sparse",
    ];
    for (vectors, board) in ["baseline", "sse4.2", "avx2"]
        .into_iter()
        .flat_map(|name| boards.map(|board| (name, board)))
    {
        let arguments = format!("compare {board} --seed 1 --gens 100 --json");
        let outcome = finish(program(folder.path(), &arguments).env("LIFEBOARD_SIMD", vectors));
        let verdict = &outcome.json()[0];
        assert_eq!(verdict["equal"], true, "{board}");
        assert_eq!(verdict["generation"], 100, "{board}");
        let cells_compared = verdict["cells_compared"].as_u64().unwrap();
        assert!(cells_compared > 10_000, "{board}: {cells_compared}");
    }
}

/// Starts the program, sends it Ctrl+C once a file exists, and gives its exit status.
#[cfg(unix)]
fn interrupt_once_written(folder: &Path, arguments: &str, file: &str) -> Option<i32> {
    use std::process::{Command, Stdio};
    let mut child = program(folder, arguments)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    wait_until("the file is written", || folder.join(file).exists());
    let kill = format!("kill -INT {}", child.id());
    let killed = Command::new("sh").args(["-c", &kill]).status().unwrap();
    assert!(killed.success());
    child.wait().unwrap().code()
}

#[test]
#[cfg(unix)]
fn an_interrupted_run_carries_on_from_its_checkpoint_to_the_same_result() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let board = "--size 200 --rule B34/S34 --seed 5 --engine tiles";
    let files = "--checkpoint c.lifeboard --checkpoint-every 0 -o reached.rle";
    let endless = format!("run {board} --gens 1e15 {files}");
    assert_eq!(
        interrupt_once_written(folder, &endless, "c.lifeboard"),
        Some(130)
    );

    let mut reached = Pattern::open(folder.join("reached.rle")).unwrap();
    let target = *generation_of(&mut reached) + 100;
    let rle_from = |start: &str| run_in(folder, &format!("run {start} --to {target} -o -")).out;
    let resumed = rle_from("c.lifeboard --engine tiles");
    assert_eq!(resumed, rle_from(board));
    assert_contains(&resumed, &format!("Gen={target}"));
}

#[test]
#[cfg(unix)]
fn a_run_under_nohup_outlives_a_hang_up() {
    let folder = tempfile::tempdir().unwrap();
    // A run that the signal had stopped would save only once more.
    let script = r#"
        trap '' HUP
        "$0" run --size 64 --rule B34/S34 --engine tiles --gens 1e15 --checkpoint c --checkpoint-every 0 &
        saved() { until [ -e c ]; do kill -0 $! || exit 1; sleep 0.01; done; rm c; }
        saved; kill -HUP $!
        sleep 0.2; saved; saved; saved
        kill -KILL $!"#;
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_lifeboard")]);
    assert_eq!(finish(shell.current_dir(folder.path())).status, 0);
}

#[test]
fn soup_studies_give_a_line_for_each_seed() {
    let lines = run("run --size 20 --engine tiles --seeds 3..5 --until-stable --json").json();
    assert_eq!(lines.len(), 3);
    let alone = &run("run --size 20 --engine sparse --seed 5 --until-stable --json").json()[0];
    assert!(alone["period"].is_u64(), "{alone}");
    for field in ["seed", "generation", "population", "period", "stable_since"] {
        assert_eq!(lines[2][field], alone[field], "{field}");
    }
}

#[test]
fn csv_is_a_line_of_headings_and_then_a_row_for_each_report() {
    let table = run("run blinker --gens 2 --every 1 --csv").out;
    assert!(table.starts_with("generation,population,"), "{table}");
    assert_contains(&table, "\n1,3,1,-1,1,3,");
}

#[test]
fn identify_prints_the_documented_fields() {
    let expected = json!({
        "kind": "spaceship",
        "period": 4,
        "displacement": [1, 1],
        "speed": "c/4 diagonal",
        "apgcode": "xq4_153",
        "name": "glider",
    });
    assert_eq!(run("identify glider --json").json()[0], expected);
}

#[test]
fn identify_gives_a_line_for_each_seed_that_the_soup_alone_would_get() {
    let lines = run("identify --seeds 5..44 --json").json();
    let seeds: Vec<u64> = lines
        .iter()
        .flat_map(|line| line["seed"].as_u64())
        .collect();
    assert_eq!(seeds, Vec::from_iter(5..=44));

    let folder = tempfile::tempdir().unwrap();
    run_in(
        folder.path(),
        "run --size 16 --edges none --seed 44 --gens 0 -o soup.rle",
    );
    let alone = run_in(folder.path(), "identify soup.rle --json").json();
    assert_eq!(
        lines[39]["lifespan"].as_u64().unwrap(),
        alone[0]["lifespan"]
    );
}

#[test]
fn an_apgcode_is_taken_as_the_pattern() {
    assert_contains(&run("identify xq4_153").out, "glider");
}

#[test]
fn a_file_in_doubt_is_refused_with_the_flag_that_opens_it() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("half.rle"), "x = 3, y = 3\nbo$2bo$").unwrap();
    for command in ["run --gens 0", "census --gens 0", "identify"] {
        let refused = run_in(folder.path(), &format!("{command} half.rle --json"));
        assert_eq!((refused.status, &*refused.out), (2, ""));
        assert_contains(&refused.err, "--read-as as-is");
        let outcome = run_in(
            folder.path(),
            &format!("{command} half.rle --json --read-as as-is"),
        );
        assert_eq!(outcome.json().len(), 1);
        assert_contains(&outcome.err, "cut short");
    }
}

#[test]
fn census_counts_the_ash_of_the_r_pentomino() {
    let found = &run("census r-pentomino --gens 1103 --json").json()[0];
    let mut objects = Vec::new();
    for entry in found["objects"].as_array().unwrap() {
        let name = entry["name"].as_str().unwrap();
        objects.push((name, entry["count"].as_u64().unwrap()));
    }
    let expected = [
        ("block", 8),
        ("glider", 6),
        ("blinker", 4),
        ("beehive", 4),
        ("boat", 1),
        ("ship", 1),
        ("loaf", 1),
    ];
    assert_eq!(objects, expected);
    assert_eq!(found["population"], 116);
    assert_eq!(found["unsettled_cells"], 0);
}

#[test]
fn a_census_of_many_soups_says_which_one_holds_each_example() {
    let found = &run("census --size 16 --edges none --seeds 3..5 --gens 500 --json").json()[0];
    assert_eq!(found["seed"], 3);
    assert_eq!(found["last_seed"], 5);
    let seed_of_example = found["objects"][0]["seed"].as_u64().unwrap();
    assert!((3..=5).contains(&seed_of_example), "{seed_of_example}");
}

#[test]
fn patterns_lists_the_library() {
    let count = run("patterns --json").json().len();
    assert!(count >= 40, "{count}");
}

#[test]
fn the_completions_know_the_subcommands() {
    assert_contains(&run("completions bash").out, "census");
}

/// The pixels of a PNG of a glider, from 0 for dead to 255 for alive.
fn shades_of_glider(flags: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let arguments = format!("run glider --engine tiles --gens 0 -o p.png {flags}");
    let outcome = run_in(folder.path(), &arguments);
    assert_eq!(outcome.status, 0, "{}", outcome.err);

    let bytes = std::fs::read(folder.path().join("p.png")).unwrap();
    let decoder = png::Decoder::new(std::io::Cursor::new(bytes));
    let mut reader = decoder.read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    let colours = reader.info().palette.as_deref().unwrap();
    let palette = Theme::default().palette();
    let [dead, live] = [palette.dead, palette.live].map(|[_, _, blue]| f32::from(blue));
    let shade_of = |index: u8| {
        let blue = f32::from(colours[3 * usize::from(index) + 2]);
        (255.0 * (blue - dead) / (live - dead)).round() as u8
    };
    pixels.into_iter().map(shade_of).collect()
}

#[test]
fn pictures_show_the_cells_at_any_scale() {
    let whole = shades_of_glider("--rect 0,0,3,3 --scale 1");
    assert_eq!(whole, [0, 255, 0, 0, 0, 255, 255, 255, 255]);

    let middle_row = shades_of_glider("--rect 0,1,3,1 --scale 2");
    assert_eq!(middle_row, [0, 0, 0, 0, 255, 255].repeat(2));

    let from_afar = shades_of_glider("--size 65536 --scale 1/1024");
    let lit_pixels = from_afar.iter().filter(|&&shade| shade > 50).count();
    assert!((1..5).contains(&lit_pixels), "{lit_pixels}");
}

#[test]
fn an_animation_has_a_frame_for_each_generation() {
    let folder = tempfile::tempdir().unwrap();
    let outcome = run_in(folder.path(), "run blinker --gens 2 --scale 1 -o a.gif");
    assert_eq!(outcome.status, 0, "{}", outcome.err);

    let file = std::fs::File::open(folder.path().join("a.gif")).unwrap();
    let decoder = gif::Decoder::new(file).unwrap();
    let frames: Vec<_> = decoder
        .into_iter()
        .map(|frame| frame.unwrap().buffer)
        .collect();
    assert_eq!(frames.len(), 3);
    assert_eq!(frames[0], frames[2]);
    assert_ne!(frames[0], frames[1]);
}

#[test]
fn the_count_of_compared_cells_stops_at_the_largest_number() {
    let folder = tempfile::tempdir().unwrap();
    let far = 1i64 << 61;
    let block = live_in(&named("block"));
    let blocks = &moved(&block, -far, -far) | &moved(&block, far, far);
    let pattern = pattern_of(&blocks, Rule::LIFE, Topology::Plane);
    pattern.save(folder.path().join("far.lif")).unwrap();
    let arguments = "compare far.lif --gens 20 --every 1 --engines tiles,sparse --json";
    let outcome = run_in(folder.path(), arguments);
    assert_eq!(outcome.status, 0, "{}", outcome.err);
    assert_contains(&outcome.out, &u128::MAX.to_string());
}
