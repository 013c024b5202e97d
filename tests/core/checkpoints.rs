//! A job that is started again goes on from its checkpoint, and no output costs the user a file.

use crate::support::*;
use lifeboard::{Options, Simulation};
use std::fs;
use std::process::Stdio;
use tempfile::TempDir;

/// A soup that never settles.
const SOUP: &str = "--size 64 --rule B34/S34 --engine tiles";

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn run(&self, arguments: &str) -> Outcome {
        finish(&mut program(self.0.path(), &format!("run {arguments}")))
    }

    /// Gives the last report, without its times.
    #[track_caller]
    fn report(&self, arguments: &str) -> serde_json::Value {
        let mut report = self
            .run(&format!("{arguments} --json"))
            .json()
            .pop()
            .unwrap();
        let fields = report.as_object_mut().unwrap();
        fields.retain(|name, _| !name.ends_with("seconds"));
        report
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn generation_in(&self, name: &str) -> Option<u64> {
        let pattern = Pattern::open(self.0.path().join(name));
        pattern.ok().map(|pattern| pattern.generation())
    }

    /// How many frames of a GIF have been saved beside the checkpoint `c`.
    fn frames_saved(&self) -> u64 {
        let text = fs::read(self.0.path().join("c.frames/bookmark.json")).unwrap_or_default();
        let file: serde_json::Value = serde_json::from_slice(&text).unwrap_or_default();
        file["bookmark"]["drawn"].as_u64().unwrap_or(0)
    }

    /// Starts a run, and kills it once its checkpoint `c` is past a generation. Gives what it said.
    fn kill_past(&self, generation: u64, arguments: &str) -> String {
        let arguments = format!("run {arguments} --checkpoint c --checkpoint-every 0");
        let mut command = program(self.0.path(), &arguments);
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        wait_until("it has saved", || {
            self.generation_in("c") > Some(generation)
        });
        child.kill().unwrap();
        String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap()
    }

    #[track_caller]
    fn assert_refused(&self, arguments: &str, words: &str, kept: &str) {
        let before = self.read(kept);
        let outcome = self.run(arguments);
        assert_eq!((outcome.status, &*outcome.out), (2, ""), "{arguments}");
        assert!(outcome.err.contains(words), "{}", outcome.err);
        assert!(self.read(kept) == before, "{arguments}");
    }
}

#[test]
fn a_job_that_was_killed_resumes_and_ends_where_it_was_first_asked_to() {
    let folder = Folder::new();
    folder.report(&format!("{SOUP} --seed 1 --gens 7 -o start.rle"));
    let job = "start.rle --engine tiles";
    folder.kill_past(7, &format!("{job} --gens 1e15"));
    let reached = folder.generation_in("c").unwrap();
    let said = folder.kill_past(reached, &format!("{job} --gens 1e15"));
    assert!(said.contains("resuming from c at generation"), "{said}");

    let generations = folder.generation_in("c").unwrap() + 50;
    let whole = format!("{job} --gens {generations}");
    let resumed = folder.report(&format!("{whole} --checkpoint c"));
    assert_eq!(resumed["generation"], generations + 7);
    assert_eq!(resumed, folder.report(&whole));
}

#[test]
fn a_soup_without_a_seed_resumes_with_the_seed_that_was_picked() {
    let folder = Folder::new();
    let first = folder.report(&format!("{SOUP} --gens 30 --checkpoint c"));
    let resumed = folder.report(&format!("{SOUP} --gens 90 --checkpoint c"));
    let seed = &first["seed"];
    assert_eq!(
        resumed,
        folder.report(&format!("{SOUP} --gens 90 --seed {seed}"))
    );
}

#[test]
fn a_resumed_run_reports_at_the_generations_that_it_would_have() {
    let folder = Folder::new();
    folder.report("acorn --gens 25 --checkpoint c");
    let reports = folder
        .run("acorn --gens 50 --every 10 --checkpoint c --json")
        .json();
    let generations: Vec<_> = reports.iter().map(|report| &report["generation"]).collect();
    assert_eq!(generations, [30, 40, 50]);
}

#[test]
fn a_resumed_search_finds_the_same_repeat_from_before_or_inside_the_cycle() {
    let job = "glider --size 9 --engine tiles";
    let ash = "--size 24 --seed 3 --engine tiles";
    for (board, stops) in [(job, [1, 20, 35]), (ash, [1, 20, 2000])] {
        for limit in ["", "--gens 2000"] {
            let search = format!("{board} --until-stable {limit}");
            let expected = Folder::new().report(&search);
            assert_eq!(expected["stable"], true);
            for stop in stops {
                let folder = Folder::new();
                folder.report(&format!("{board} --gens {stop} --checkpoint c"));
                let resumed = folder.report(&format!("{search} --checkpoint c"));
                assert_eq!(resumed, expected, "{search} from {stop}");
            }
        }
    }
}

#[test]
fn a_resumed_search_finds_a_period_as_long_as_the_whole_run() {
    // A glider moves a cell in four generations, and the sides have no common factor.
    let period = 4 * 513 * 515;
    let board = "glider --size 513x515 --engine tiles --checkpoint c";
    let folder = Folder::new();
    folder.report(&format!("{board} --gens {}", period - 9));
    let resumed = folder.report(&format!("{board} --gens {period} --until-stable"));
    assert_eq!(resumed["period"], period);
}

#[test]
fn an_animation_has_all_its_frames_whatever_the_checkpoint_holds() {
    let folder = Folder::new();
    folder.report("acorn --gens 5 --checkpoint c");
    folder.report("acorn --gens 9 --checkpoint c -o resumed.gif");
    folder.report("acorn --gens 9 -o whole.gif");
    assert!(folder.read("resumed.gif") == folder.read("whole.gif"));
}

#[test]
fn an_animation_that_was_killed_resumes_and_comes_out_the_same() {
    let looks = [
        format!("{SOUP} --seed 1 --scale 1 --theme ember"),
        format!("{SOUP} --seed 1 --scale 1/4"),
        "glider --scale 1/8".to_owned(),
        "c --engine tiles --scale 1".to_owned(),
    ];
    for look in looks {
        let folder = Folder::new();
        if look.starts_with("c ") {
            folder.report(&format!("{SOUP} --seed 1 --gens 3 --checkpoint c"));
        }
        let job = format!("{look} --gens 600 --every 1");
        folder.report(&format!("{job} -o whole.gif"));

        // Nobody reads the reports, so the run cannot end before it is killed.
        let arguments = format!("run {job} -o a.gif --json --checkpoint c --checkpoint-every 0");
        let mut command = program(folder.0.path(), &arguments);
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        wait_until("it has saved some frames", || folder.frames_saved() > 20);
        child.kill().unwrap();
        child.wait().unwrap();

        let drawn = folder.frames_saved();
        let resumed = folder.run(&format!("{job} -o a.gif --json --checkpoint c"));
        assert_eq!(resumed.json().len() as u64, 601 - drawn, "{look}");
        assert!(folder.read("a.gif") == folder.read("whole.gif"), "{look}");
        assert!(!folder.0.path().join("c.frames").exists());
    }
}

#[test]
fn an_animation_resumes_while_it_is_still_finding_its_bounds() {
    let folder = Folder::new();
    let job = "glider --engine tiles --gens 1e15 -o a.gif";
    folder.kill_past(0, job);
    let said = folder.kill_past(folder.generation_in("c").unwrap(), job);
    assert!(said.contains("resuming from c.frames at"), "{said}");
}

#[test]
fn an_animation_that_fails_leaves_a_checkpoint_that_is_its_pattern_at_the_first_frame() {
    let folder = Folder::new();
    folder.report("glider --gens 4 --checkpoint c");
    // The glider flies too far for a GIF at this scale.
    let outcome = folder.run("c --gens 4000 --scale 16 --checkpoint c -o a.gif");
    assert!(outcome.err.contains("8192 a side"), "{}", outcome.err);
    assert_eq!(folder.generation_in("c"), Some(4));
    folder.report("c --gens 4000 --scale 1/8 --checkpoint c -o a.gif");
    assert_eq!(folder.generation_in("c"), Some(4004));
}

#[test]
fn frames_that_were_saved_in_version_1_are_resumed() {
    let folder = Folder::new();
    fs::create_dir(folder.0.path().join("c.frames")).unwrap();
    for file in fs::read_dir("tests/data/v1.frames").unwrap().flatten() {
        let name = format!("c.frames/{}", file.file_name().display());
        folder.write(&name, fs::read(file.path()).unwrap());
    }
    let job = "glider --size 8 --scale 1 --theme ember --gens 600 --every 1";
    let drawn = folder.frames_saved();
    assert!(drawn > 0);
    let resumed = folder.run(&format!("{job} -o a.gif --json --checkpoint c"));
    assert_eq!(resumed.json().len() as u64, 601 - drawn);
    let gif = folder.read("a.gif");
    assert_eq!(
        gif::Decoder::new(&gif[..])
            .unwrap()
            .into_iter()
            .flatten()
            .count(),
        601
    );
}

#[test]
fn a_checkpoint_that_is_its_own_pattern_goes_on_from_where_it_is() {
    let folder = Folder::new();
    folder.report(&format!("{SOUP} --seed 1 --gens 10 --checkpoint c"));
    for expected in [20, 30] {
        let report = folder.report("c --gens 10 --checkpoint c");
        assert_eq!(report["generation"], expected);
    }
    folder.kill_past(30, "c --engine tiles --gens 1e15");
    folder.kill_past(
        folder.generation_in("c").unwrap(),
        "c --engine tiles --gens 1e15",
    );
    let input = formats::Input::bytes("c", folder.read("c"));
    let (_, job) = formats::snapshot::read_job(&input).unwrap();
    assert_eq!(job.unwrap().last, 30 + 10u64.pow(15));
}

#[test]
fn another_job_replaces_a_checkpoint_only_when_it_is_told_to() {
    let folder = Folder::new();
    folder.report(&format!("{SOUP} --seed 1 --gens 30 --checkpoint c"));
    for other in [
        &format!("{SOUP} --seed 2 --gens 99"),
        &format!("{SOUP} --seed 1 --soup 30% --gens 99"),
        &format!("{SOUP} --seed 1 --edges dead --gens 99"),
        &format!("{SOUP} --seed 1 --gens 29"),
        "--size 64 --seed 1 --gens 99",
        "acorn --gens 99",
    ] {
        folder.assert_refused(&format!("{other} --checkpoint c"), "--restart", "c");
    }
    folder.report("acorn --gens 5 --checkpoint c --restart");
    assert_eq!(folder.generation_in("c"), Some(5));
    folder.assert_refused("r-pentomino --gens 9 --checkpoint c", "another run", "c");
}

#[test]
fn a_checkpoint_replaces_no_other_kind_of_file() {
    let folder = Folder::new();
    folder.write("mine.txt", ".O.\n..O\nOOO\n");
    folder.report("acorn --gens 3 -o plain.lifeboard");
    folder.write("cut", &folder.read("plain.lifeboard")[..30]);
    for (arguments, words, kept) in [
        ("mine.txt --checkpoint ./mine.txt", "own file", "mine.txt"),
        (
            "mine.txt --checkpoint mine.txt --restart",
            "own file",
            "mine.txt",
        ),
        (
            "acorn --checkpoint mine.txt",
            "not a checkpoint",
            "mine.txt",
        ),
        (
            "acorn --checkpoint plain.lifeboard",
            "another run",
            "plain.lifeboard",
        ),
        ("acorn --checkpoint cut", "damaged", "cut"),
        ("acorn -o s.png --checkpoint s.png", "same file", "mine.txt"),
        (
            "acorn -o s.lifeboard --checkpoint ./s.lifeboard",
            "same file",
            "mine.txt",
        ),
    ] {
        folder.assert_refused(&format!("{arguments} --gens 9"), words, kept);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_that_was_redirected_to_standard_input_is_guarded_too() {
    let folder = Folder::new();
    folder.write("a.rle", "3o!\n\n2o$2o!\n");
    let mut command = program(folder.0.path(), "run - --gens 0 -o a.rle");
    command.stdin(fs::File::open(folder.0.path().join("a.rle")).unwrap());
    assert_eq!(finish(&mut command).status, 2);
    assert_eq!(folder.read("a.rle"), b"3o!\n\n2o$2o!\n");
}

#[test]
fn a_job_that_updates_its_own_file_can_resume_after_it_was_stopped() {
    let folder = Folder::new();
    let start = "x = 1, y = 1, rule = B12345678/S012345678\no!\n";
    folder.write("a.rle", start);
    let job = "a.rle --engine tiles --gens 1000 --checkpoint c -o a.rle";
    assert_eq!(folder.run(&format!("{job} --max-memory 300K")).status, 2);
    assert_eq!(folder.read("a.rle"), start.as_bytes());
    assert!(folder.run(job).err.contains("resuming"));
    assert_eq!(folder.generation_in("a.rle"), Some(1000));
}

#[test]
fn a_checkpoint_of_format_1_resumes() {
    let folder = Folder::new();
    folder.write("c", include_bytes!("../data/v1-checkpoint.lifeboard"));
    let outcome = folder.run("acorn --gens 5206 --checkpoint c --json");
    assert!(outcome.err.contains("at generation 100"), "{}", outcome.err);
    assert_eq!(outcome.json()[0]["population"], 633);
}

#[test]
fn a_file_that_was_read_only_in_part_is_not_written_over() {
    let folder = Folder::new();
    for text in [
        "x = 3, y = 1\n3o!\n\nx = 2, y = 2\n2o$2o!\n".as_bytes(),
        b"I found this.\nx = 3, y = 1\n3o!\n",
        b"x = 3, y = 1\n3o! which blinks\n",
        b"#N Caf\xe9\nx = 3, y = 1\n3o!\n",
        b"x = 3, y = 9\n3o$",
    ] {
        folder.write("a.rle", text);
        let arguments = "a.rle --read-as as-is --gens 0 -o";
        folder.assert_refused(&format!("{arguments} ./a.rle"), "only in part", "a.rle");
        assert_eq!(
            folder.report(&format!("{arguments} b.rle"))["population"],
            3
        );

        let path = folder.0.path().join("a.rle");
        let pattern = Pattern::open_as(&path, &["as-is"]).unwrap();
        let mut life = Simulation::new(&pattern, &Options::default()).unwrap();
        assert!(pattern.save(&path).is_err());
        assert!(life.save(&path).is_err());
        assert!(life.snapshot().unwrap().save(&path).is_err());
        assert_eq!(folder.read("a.rle"), text);
    }
    folder.report("b.rle --gens 1 -o b.rle");
    assert_eq!(folder.generation_in("b.rle"), Some(1));
}
