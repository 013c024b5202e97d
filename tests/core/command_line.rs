//! The program itself, on the CPU.

use crate::support::*;
use serde_json::json;

fn run(arguments: &str) -> Outcome {
    finish(&mut program(tempfile::tempdir().unwrap().path(), arguments))
}

#[test]
fn run_prints_the_documented_fields_at_each_interval() {
    let lines = run("run glider --gens 10 --every 4 --json").json();
    assert_eq!(
        lines
            .iter()
            .map(|line| line["generation"].as_u64().unwrap())
            .collect::<Vec<_>>(),
        [4, 8, 10]
    );
    for (field, value) in [
        ("population", json!(5)),
        ("bounds", json!([2, 2, 3, 3])),
        ("rule", json!("B3/S23")),
        ("edges", json!("none")),
        ("engine", json!("hashlife")),
    ] {
        assert_eq!(lines[1][field], value);
    }
    assert!(lines[1]["seconds"].is_f64() && lines[1]["setup_seconds"].is_f64());
    assert!(
        run("run gosper-glider-gun --gens 3e18 --json")
            .out
            .contains("\"population\":500000000000000036,")
    );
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
        ("run nothing.rle --gens 1", "no such file"),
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
        let outcome = run(arguments);
        assert!(
            outcome.status == 2 && outcome.err.lines().count() == 1 && outcome.err.contains(words),
            "{arguments}: {}",
            outcome.err
        );
    }
}

#[test]
#[cfg_attr(
    not(target_os = "linux"),
    ignore = "only on Linux can the display and the drivers be hidden"
)]
fn with_no_display_and_no_adapter_it_says_so_and_runs_on_the_cpu() {
    let folder = tempfile::tempdir().unwrap();
    let bare = |arguments| finish(program(folder.path(), arguments).env("WGPU_BACKEND", "metal"));
    let outcome = bare("");
    assert!(
        outcome.status == 0
            && outcome.err.contains("no display")
            && outcome.err.contains("mesa-vulkan-drivers"),
        "{}",
        outcome.err
    );
    assert!(outcome.out.contains("generation 1,000") && outcome.out.contains("tiles"));
    assert_eq!(bare("run --size 64 --engine gpu --gens 1").status, 2);
}

#[test]
fn the_baseline_vectors_give_the_same_cells() {
    let folder = tempfile::tempdir().unwrap();
    for board in [
        "--size 101x77 --edges dead --rule B36/S125 --engines tiles,sparse",
        "--size 60 --edges none --engines hashlife,sparse",
    ] {
        let verdict = &finish(
            program(
                folder.path(),
                &format!("compare {board} --seed 1 --gens 100 --json"),
            )
            .env("LIFEBOARD_SIMD", "baseline"),
        )
        .json()[0];
        assert!(
            verdict["equal"] == true
                && verdict["generation"] == 100
                && verdict["cells_compared"].as_u64() > Some(10_000)
        );
    }
}

#[test]
#[cfg(unix)]
fn an_interrupted_run_carries_on_from_its_checkpoint_to_the_same_result() {
    let folder = tempfile::tempdir().unwrap();
    let (board, checkpoint) = (
        "--size 200 --rule B34/S34 --seed 5 --engine tiles",
        folder.path().join("c.lifeboard"),
    );
    let mut command = program(
        folder.path(),
        &format!(
            "run {board} --gens 1e15 --checkpoint c.lifeboard --checkpoint-every 0 -o reached.rle"
        ),
    );
    let mut child = command
        .stdout(std::process::Stdio::null())
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    wait_until("there is a checkpoint", || checkpoint.exists());
    assert!(
        std::process::Command::new("sh")
            .args(["-c", &format!("kill -INT {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(child.wait().unwrap().code(), Some(130));
    let target =
        *generation_of(&mut Pattern::open(folder.path().join("reached.rle")).unwrap()) + 100;
    let [resumed, unbroken] = ["c.lifeboard --engine tiles", board].map(|from| {
        finish(&mut program(
            folder.path(),
            &format!("run {from} --to {target} -o -"),
        ))
        .out
    });
    assert!(resumed == unbroken && resumed.contains(&format!("Gen={target}")));
}

#[test]
fn soup_studies_give_a_line_for_each_seed() {
    let lines = run("run --size 20 --engine tiles --seeds 3..5 --until-stable --json").json();
    let alone = &run("run --size 20 --engine sparse --seed 5 --until-stable --json").json()[0];
    assert!(lines.len() == 3 && alone["period"].is_u64());
    ["seed", "generation", "population", "period", "stable_since"]
        .into_iter()
        .for_each(|field| assert_eq!(lines[2][field], alone[field]));
    let table = run("run blinker --gens 2 --every 1 --csv").out;
    assert!(table.starts_with("generation,population,") && table.contains("\n1,3,1,-1,1,3,"));
}

#[test]
fn identify_census_and_patterns_print_the_documented_fields() {
    assert_eq!(
        run("identify glider --json").json()[0],
        json!({"kind": "spaceship", "period": 4, "displacement": [1, 1], "speed": "c/4 diagonal", "apgcode": "xq4_153", "name": "glider"})
    );
    let found = &run("census r-pentomino --gens 1103 --json").json()[0];
    let objects: Vec<_> = found["objects"]
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| {
            (
                entry["name"].as_str().unwrap(),
                entry["count"].as_u64().unwrap(),
            )
        })
        .collect();
    assert_eq!(
        objects,
        [
            ("block", 8),
            ("glider", 6),
            ("blinker", 4),
            ("beehive", 4),
            ("boat", 1),
            ("ship", 1),
            ("loaf", 1)
        ]
    );
    assert!(found["population"] == 116 && found["unsettled_cells"] == 0);
    let many = &run("census --size 16 --edges none --seeds 3..5 --gens 500 --json").json()[0];
    assert!(
        many["seed"] == 3
            && many["last_seed"] == 5
            && many["objects"][0]["seed"].as_u64() >= Some(3)
    );
    assert!(
        run("patterns --json").json().len() >= 40 && run("completions bash").out.contains("census")
    );
}

#[test]
fn pictures_show_the_cells_at_any_scale() {
    let folder = tempfile::tempdir().unwrap();
    let shades = |arguments: &str| {
        assert_eq!(
            finish(&mut program(
                folder.path(),
                &format!("run glider --engine tiles --gens 0 -o p.png {arguments}")
            ))
            .status,
            0
        );
        let mut reader = png::Decoder::new(std::io::Cursor::new(
            std::fs::read(folder.path().join("p.png")).unwrap(),
        ))
        .read_info()
        .unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut pixels).unwrap();
        pixels
    };
    assert_eq!(
        shades("--rect 0,0,3,3 --scale 1"),
        [0, 255, 0, 0, 0, 255, 255, 255, 255]
    );
    assert_eq!(
        shades("--rect 0,1,3,1 --scale 2"),
        [0, 0, 0, 0, 255, 255].repeat(2)
    );
    assert!(
        (1..5).contains(
            &shades("--size 65536 --scale 1/1024")
                .iter()
                .filter(|&&shade| shade > 50)
                .count()
        )
    );

    assert_eq!(
        finish(&mut program(
            folder.path(),
            "run blinker --gens 2 --scale 1 -o a.gif"
        ))
        .status,
        0
    );
    let frames: Vec<_> =
        gif::Decoder::new(std::fs::File::open(folder.path().join("a.gif")).unwrap())
            .unwrap()
            .into_iter()
            .map(|frame| frame.unwrap().buffer)
            .collect();
    assert!(frames.len() == 3 && frames[0] == frames[2] && frames[0] != frames[1]);
}
