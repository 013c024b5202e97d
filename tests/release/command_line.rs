//! Every subcommand, flag, JSON field and CSV column that needs no GPU. `tests/system/gpu.rs` has
//! the fields that do.

use serde_json::{Value, json};
use std::process::{Command, Output};

const MACHINE_FLAGS: &str = "--engine --adapter --max-memory";
const BOARD_FLAGS: &str = "--size --edges --rule --soup --seed --engine --adapter --max-memory";

/// Runs the program in an empty folder, with no display.
fn run(arguments: &str) -> (Output, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_lifeboard"))
        .args(arguments.split_whitespace())
        .current_dir(folder.path())
        .env("LIFEBOARD_DATA_DIR", folder.path())
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .output()
        .unwrap();
    (output, folder)
}

#[track_caller]
fn text(arguments: &str) -> String {
    let (output, _) = run(arguments);
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(0), "{arguments}: {complaint}");
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn objects(arguments: &str) -> Vec<Value> {
    text(arguments)
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// `found` may have more fields than `expected`. The string `"number"` stands for any number.
#[track_caller]
fn assert_fields(found: &Value, expected: Value) {
    for (field, value) in expected.as_object().unwrap() {
        if value == "number" {
            assert!(found[field].is_number(), "{field} in {found}");
        } else {
            assert_eq!(found.get(field), Some(value), "{field} in {found}");
        }
    }
}

#[test]
fn every_subcommand_lists_its_flags() {
    let run_flags = "--gens --to --every --until-stable --seeds -o --output --rect --scale \
                     --checkpoint --checkpoint-every --json --csv";
    for (subcommand, shared, own) in [
        ("", BOARD_FLAGS, "-V --version"),
        ("run", BOARD_FLAGS, run_flags),
        (
            "compare",
            BOARD_FLAGS,
            "--gens --to --every --engines --sample --json",
        ),
        ("census", BOARD_FLAGS, "--gens --to --seeds --json"),
        ("identify", "", "--rule --max-gens --max-memory --json"),
        (
            "bench",
            MACHINE_FLAGS,
            "--size --rule --edges --gens --repeat --tune --json",
        ),
        ("patterns", "", "--json"),
        ("adapters", "", "--json"),
        ("learn", "", ""),
        ("completions", "", ""),
    ] {
        let help = text(&format!("{subcommand} --help"));
        let words: Vec<&str> = help.split([' ', ',', '\n']).collect();
        for flag in format!("-h --help {shared} {own}").split_whitespace() {
            assert!(words.contains(&flag), "`{subcommand}` lacks {flag}");
        }
    }
}

#[test]
fn the_version_and_the_completions_are_printed() {
    assert!(text("--version").starts_with("lifeboard "));
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        assert!(
            text(&format!("completions {shell}")).contains("until-stable"),
            "{shell}"
        );
    }
}

#[test]
fn run_keeps_its_fields() {
    let board = "--size 16x8 --edges dead --rule highlife --soup 100% --seed 7";
    let machine = "--engine tiles --adapter unused --max-memory 64M";
    // A full board leaves its four corners, which then die.
    let lines = objects(&format!(
        "run {board} {machine} --to 1000 --every 1 --until-stable --json"
    ));
    assert_fields(
        &lines[0],
        json!({
            "generation": 1, "population": 4, "bounds": [-8, -4, 16, 8], "rule": "B36/S23",
            "edges": "dead", "size": [16, 8], "engine": "tiles", "seed": 7,
            "seconds": "number", "setup_seconds": "number",
        }),
    );
    assert_fields(
        &lines[2],
        json!({"generation": 3, "bounds": null, "stable": true, "stable_since": 2, "period": 1}),
    );
}

#[test]
fn run_keeps_its_columns() {
    let table = text("run --size 4 --soup 0 --seeds 5..6 --engine sparse --until-stable --csv");
    let rows: Vec<Vec<&str>> = table
        .lines()
        .map(|line| line.split(',').collect())
        .collect();
    let headings = "generation,population,x,y,width,height,seconds,seed,stable_since,period";
    assert_eq!(rows[0][..10].join(","), headings);
    assert_eq!(rows[2][..6], ["1", "0", "", "", "", ""]);
    assert!(rows[2][6].parse::<f64>().is_ok());
    assert_eq!(rows[2][7..10], ["6", "0", "1"]);
}

#[test]
fn run_writes_every_kind_of_output() {
    for (flags, file) in [
        ("-o a.rle", "a.rle"),
        ("--output a.cells", "a.cells"),
        ("-o a.lif.gz", "a.lif.gz"),
        ("-o a.mc", "a.mc"),
        ("-o a.lifeboard", "a.lifeboard"),
        ("-o a.png --rect -2,-2,9,9 --scale 1/2", "a.png"),
        ("-o a.gif --every 2", "a.gif"),
        (
            "--checkpoint c.lifeboard --checkpoint-every 60",
            "c.lifeboard",
        ),
    ] {
        let (output, folder) = run(&format!("run glider --gens 2^2 {flags}"));
        assert_eq!(output.status.code(), Some(0), "{flags}");
        assert!(folder.path().join(file).is_file(), "{flags}");
    }
    assert!(text("run glider --gens 0 -o -").ends_with("bo$2bo$3o!\n"));
}

#[test]
fn compare_keeps_its_fields() {
    let board = "--size 8 --edges wrap --rule B3/S23 --soup 0 --seed 3 --max-memory 1G";
    let whole = &objects(&format!(
        "compare {board} --gens 4 --every 2 --engines tiles,sparse --json"
    ))[0];
    assert_fields(
        whole,
        json!({
            "equal": true, "generation": 4, "cells_compared": 192, "checks": 3, "sampled": false,
            "differing_cells": 0, "differences": [], "seed": 3,
        }),
    );
    assert_fields(
        &whole["engines"][1],
        json!({"name": "sparse", "population": 0, "seconds": "number"}),
    );

    let sampled = &objects(&format!(
        "compare {board} --to 4 --engine tiles --sample 2 --json"
    ))[0];
    assert_eq!(sampled["sampled"], true);
    assert_fields(&sampled["engines"][1], json!({"population": null}));
}

#[test]
fn identify_keeps_its_fields() {
    let glider = json!({
        "kind": "spaceship", "period": 4, "displacement": [1, 1], "speed": "c/4 diagonal",
        "apgcode": "xq4_153", "name": "glider",
    });
    let settled = json!({"kind": "settles", "lifespan": 1103, "final_population": 116, "escaping_spaceships": 6});
    for (arguments, expected) in [
        ("glider --max-memory 1G", glider),
        ("r-pentomino", settled),
        ("block", json!({"kind": "still life"})),
        ("blinker", json!({"kind": "oscillator"})),
        ("gosper-glider-gun", json!({"kind": "gun"})),
        ("block --rule B3/S", json!({"kind": "dies", "lifespan": 1})),
        (
            "acorn --max-gens 64",
            json!({"kind": "unknown", "generations_run": "number"}),
        ),
    ] {
        assert_fields(
            &objects(&format!("identify {arguments} --json"))[0],
            expected,
        );
    }
}

#[test]
fn census_keeps_its_fields() {
    // A full square of side 2 is a block.
    let found = &objects("census --size 2 --edges none --soup 1 --seeds 3..4 --to 5 --json")[0];
    assert_fields(
        found,
        json!({
            "generation": 5, "population": 8, "unsettled_cells": 0, "seed": 3, "last_seed": 4,
            "seconds": "number",
        }),
    );
    let block = &found["objects"][0];
    assert_fields(
        block,
        json!({"apgcode": "xs4_33", "name": "block", "count": 2, "seed": 3}),
    );
    assert_eq!(block["example"].as_array().unwrap().len(), 2);
}

#[test]
fn bench_keeps_its_fields() {
    let work = "--size 32,16x8 --rule life,highlife --edges wrap,dead --gens 8 --repeat 1";
    let lines = objects(&format!("bench --engine tiles {work} --tune --json"));
    assert_eq!(lines.len(), 8);
    assert_fields(
        &lines[7],
        json!({
            "engine": "tiles", "size": [16, 8], "edges": "dead", "rule": "B36/S23", "seed": 1,
            "generations": 8, "seconds": "number", "cell_updates_per_second": "number",
            "generations_per_second": "number", "population": "number", "cells_checked": "number",
        }),
    );
}

#[test]
fn patterns_keeps_its_fields_and_its_names() {
    let lines = objects("patterns --json");
    let find = |id: &str| {
        lines
            .iter()
            .find(|line| line["id"] == id)
            .unwrap_or_else(|| panic!("{id}"))
    };
    assert_fields(
        find("glider"),
        json!({"name": "Glider", "group": "Spaceships", "rule": "B3/S23", "population": 5, "size": [3, 3]}),
    );
    assert!(find("glider")["author"].is_string());
    assert!(find("glider")["note"].is_string());

    let released = "block beehive loaf boat tub ship pond long-boat aircraft-carrier eater-1 blinker \
        toad beacon clock pulsar octagon-2 figure-eight koks-galaxy tumbler pentadecathlon \
        queen-bee-shuttle twin-bees-shuttle glider lwss mwss hwss loafer weekender copperhead \
        r-pentomino diehard acorn b-heptomino pi-heptomino rabbits gosper-glider-gun \
        simkin-glider-gun gosper-gun-with-eater puffer-2 pufferfish space-rake breeder-1 \
        collision-block collision-blinker collision-nothing highlife-replicator";
    for id in released.split_whitespace() {
        assert!(find(id)["population"].is_u64());
    }
}

#[test]
fn an_error_exits_with_2() {
    assert_eq!(run("run glider").0.status.code(), Some(2));
    assert_eq!(run("--no-such-flag").0.status.code(), Some(2));
}
