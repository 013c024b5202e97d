//! Whatever fails on the way, the program keeps what a run has reached.

#![cfg(unix)]

use crate::support::*;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

/// A board that never settles, for longer than any test.
const ENDLESS: &str = "run --size 200 --rule B34/S34 --engine tiles --gens 1e15";

pub fn start_in(folder: &Path, arguments: &str) -> Child {
    let mut command = program(folder, arguments);
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    command.spawn().unwrap()
}

pub fn interrupt(child: &Child) {
    let kill = format!("kill -INT {}", child.id());
    let killed = Command::new("sh").args(["-c", &kill]).status().unwrap();
    assert!(killed.success());
}

fn generation_in(path: &Path) -> u64 {
    *generation_of(&mut Pattern::open(path).unwrap())
}

#[test]
fn a_checkpoint_that_fails_is_tried_again_and_stops_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let inner = folder.path().join("inner");
    fs::create_dir(&inner).unwrap();
    let files = "--checkpoint inner/c.lifeboard --checkpoint-every 0 -o end.rle";
    let mut child = start_in(folder.path(), &format!("{ENDLESS} {files}"));
    let mut said = BufReader::new(child.stderr.take().unwrap()).lines();
    let mut wait_for = |words: &str| assert!(said.any(|line| line.unwrap().contains(words)));

    wait_until("it has saved", || inner.join("c.lifeboard").exists());
    fs::rename(&inner, folder.path().join("moved")).unwrap();
    wait_for("the run goes on");
    fs::create_dir(&inner).unwrap();
    wait_for("saved again");
    interrupt(&child);

    assert_eq!(child.wait().unwrap().code(), Some(130));
    let reached = generation_in(&folder.path().join("end.rle"));
    assert_eq!(generation_in(&inner.join("c.lifeboard")), reached);
}

#[test]
fn a_reader_that_leaves_early_does_not_cost_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = "run r-pentomino --gens 20000 --every 1 -o end.rle";
    let mut child = start_in(folder.path(), arguments);
    let reports = BufReader::new(child.stdout.take().unwrap());
    assert!(reports.lines().next().is_some());

    assert!(child.wait().unwrap().success());
    assert_eq!(generation_in(&folder.path().join("end.rle")), 20_000);
}

#[test]
fn a_board_whose_file_cannot_be_written_is_kept_elsewhere() {
    let folder = tempfile::tempdir().unwrap();
    let inner = folder.path().join("inner");
    fs::create_dir(&inner).unwrap();
    let arguments = format!("{ENDLESS} --every 10000 --json -o inner/end.rle");
    let mut child = start_in(folder.path(), &arguments);
    let reports = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut reports = reports.map(|line| line.unwrap().parse::<serde_json::Value>().unwrap());
    assert!(reports.any(|report| report["seconds"].as_f64() > Some(2.0)));

    fs::remove_dir(&inner).unwrap();
    interrupt(&child);
    let last = reports.last().unwrap();
    let said = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    let (_, kept) = said.split_once("has been kept as ").expect(&said);
    let kept = Path::new(kept.lines().next().unwrap());
    assert!(kept.starts_with(folder.path()), "{said}");
    assert_eq!(last["generation"], generation_in(kept));
}

#[test]
fn what_is_sure_to_fail_is_refused_before_the_first_step() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("folder.rle")).unwrap();
    let long_name = format!("-o {}.rle", "n".repeat(300));
    for flags in [
        "--scale 10000 -o end.png",
        "--scale 100 -o end.gif",
        "-o folder.rle",
        "-o missing/end.rle",
        "-o end.xyz",
        "--checkpoint missing/c.lifeboard",
        &long_name,
    ] {
        let outcome = finish(&mut program(folder.path(), &format!("{ENDLESS} {flags}")));
        assert_eq!(outcome.status, 2, "{flags}: {}", outcome.err);
    }
}

#[test]
fn the_draft_of_a_killed_run_is_cleared_by_the_next_write() {
    let folder = tempfile::tempdir().unwrap();
    let files = || fs::read_dir(folder.path()).unwrap().flatten();
    let has_draft = || files().any(|file| file.metadata().is_ok_and(|data| data.len() > 0));
    let mut child = start_in(folder.path(), &format!("{ENDLESS} --every 100 -o end.gif"));
    wait_until("the draft has some frames", has_draft);
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(has_draft());

    finish(&mut program(
        folder.path(),
        "run block --gens 1 -o next.rle",
    ));
    let names: Vec<_> = files().map(|file| file.file_name()).collect();
    assert_eq!(names, ["next.rle"]);
}

#[test]
fn a_checkpoint_is_refused_to_a_second_program_until_the_first_is_killed() {
    for (endless, short) in [
        (ENDLESS, "run block --gens 1"),
        ("search --engine tiles --soups 1e15", "search --soups 1"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let files = || fs::read_dir(folder.path()).unwrap().flatten();
        let mut child = start_in(
            folder.path(),
            &format!("{endless} --checkpoint c --checkpoint-every 0"),
        );
        wait_until("it has saved", || folder.path().join("c").exists());
        let second = || {
            finish(&mut program(
                folder.path(),
                &format!("{short} --checkpoint ./c --restart"),
            ))
        };
        let refused = second();
        child.kill().unwrap();
        child.wait().unwrap();
        assert_eq!(refused.status, 2);
        assert!(refused.err.contains("another lifeboard"), "{}", refused.err);

        assert_eq!(second().status, 0);
        assert_eq!(Vec::from_iter(files().map(|file| file.file_name())), ["c"]);
    }
}

#[test]
fn cells_that_golly_would_misplace_come_with_advice() {
    let folder = tempfile::tempdir().unwrap();
    let said = |flags: &str| finish(&mut program(folder.path(), &format!("run lwss {flags}"))).err;
    assert!(said("--gens 3e9 -o far.rle").contains(".mc"));
    assert_eq!(said("--gens 3e9 -o far.mc"), "");
    assert_eq!(said("--gens 1e9 -o near.rle"), "");
}

#[test]
fn the_search_for_a_repeat_saves_its_checkpoints_too() {
    let folder = tempfile::tempdir().unwrap();
    let options = "--until-stable --checkpoint c.lifeboard --checkpoint-every 0";
    let mut child = start_in(folder.path(), &format!("{ENDLESS} {options}"));
    let checkpoint = folder.path().join("c.lifeboard");
    wait_until("it has saved", || checkpoint.exists());
    let is_still_searching = child.try_wait().unwrap().is_none();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(is_still_searching);
}
