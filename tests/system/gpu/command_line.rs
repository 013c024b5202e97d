//! The program's subcommands, on a GPU.

use crate::Need;
use crate::support::*;

/// Runs the program with a kernel that compiles quickly.
fn run(arguments: &str) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    finish(program(folder.path(), arguments).env("LIFEBOARD_KERNEL", "plain,4,2,32"))
}

fn report_of(arguments: &str) -> serde_json::Value {
    run(&format!("{arguments} --json")).json().remove(0)
}

fn the_program_runs_compares_and_benchmarks() {
    let gun = report_of("run gosper-glider-gun --size 4096 --gens 60 --engine gpu");
    assert_eq!(gun["engine"], "gpu");
    assert_eq!(gun["population"], 46);
    assert!(gun["adapter"].is_string(), "{gun}");

    let verdict = report_of("compare --size 100x77 --gens 50");
    assert_eq!(verdict["equal"], true);
    assert_eq!(verdict["engines"][0]["name"], "gpu");
    assert_eq!(verdict["engines"][1]["name"], "sparse");
    let sampled = report_of("compare --size 2000 --gens 40 --sample 3");
    assert_eq!(sampled["cells_compared"], 2 * 3 * 64 * 64);

    let ash = &report_of("bench --engine gpu --size 64 --rule life --repeat 1")["ash"];
    let on_sparse = report_of("run --engine sparse --size 64 --seed 1 --gens 30000");
    assert_eq!(ash["population"], on_sparse["population"]);
    assert!(
        ash["tiles_seconds"].is_f64() && ash["waits"].is_u64(),
        "{ash}"
    );

    let measured = report_of("bench --engine gpu --size 256 --gens 64 --repeat 1");
    for field in ["cell_updates_per_second", "texture_copy", "logic_alone"] {
        assert!(measured[field].as_f64() > Some(0.0), "{field}: {measured}");
    }

    let adapter = report_of("adapters");
    let largest_width = adapter["largest_board"][0].as_u64();
    assert!(largest_width >= Some(65536), "{adapter}");
    let Outcome { status, err, .. } = run("run --size 2000000 --gens 1 --engine gpu");
    assert_eq!(status, 2, "{err}");
    assert!(err.contains("the largest square that fits"), "{err}");
}

/// The half of `tests/release` that needs an adapter. Add to it, and never change what it expects.
fn the_released_fields_of_a_gpu_are_printed() {
    let on_device = "adapter software kernel device_bytes longest_submission_seconds texture_copy \
                     logic_alone all_dense all_listed kernels_timed";
    for (arguments, fields) in [
        (
            "adapters",
            "index name backend kind driver subgroups memory largest_board",
        ),
        ("run --size 64 --gens 1 --engine gpu --adapter 0", "adapter"),
        (
            "bench --size 128 --gens 16 --repeat 1 --engine gpu --tune",
            on_device,
        ),
    ] {
        let printed = report_of(arguments);
        for field in fields.split_whitespace() {
            assert!(printed.get(field).is_some(), "{field} in {printed}");
        }
    }
}

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials! {
        [Need::Adapter] =>
            the_released_fields_of_a_gpu_are_printed,
            the_program_runs_compares_and_benchmarks;
    }
}
