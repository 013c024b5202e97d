//! The real program on a driver that fails. Its cells must still be those of the sparse step.

pub mod layer;
pub mod simulation;

use crate::Need;
use crate::desktop::{Desktop, is_live_colour};
use crate::support::*;
use layer::{FOR_EVER_MS, Fault, Kind, inject, suffered};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::Value;
use simulation::{
    a_shader_that_is_refused_costs_no_simulation_its_cells,
    a_simulation_whose_gpu_stays_away_goes_on_with_the_cpu_unless_the_engine_is_named,
    twenty_faults_in_a_simulation_cost_no_cell,
};
use std::sync::LazyLock;

const FAULTS_WANTED: usize = 50;
/// The rule never settles, so a wrong cell at any time shows at the end.
const BOARD: &str = "--size 130x70 --rule B34/S34 --seed 5";
const GENERATIONS: u64 = 600;

fn cells_at(generation: u64) -> LiveCells {
    let topology = Topology::Wrap(size(130, 70));
    let start = live_in(&soup(topology, 5));
    stepped(&start, "B34/S34".parse().unwrap(), topology, generation)
}

static CELLS_AT_THE_END: LazyLock<LiveCells> = LazyLock::new(|| cells_at(GENERATIONS));

struct Dice(TestRng);

impl Dice {
    fn new() -> Self {
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, &[15; 32]))
    }

    fn below(&mut self, limit: u64) -> u64 {
        self.0.next_u64() % limit
    }

    /// More than half are plain losses, and one in four comes with an outage.
    fn fault(&mut self, latest_moment: u64) -> Fault {
        let kinds = [Kind::Lose, Kind::Lose, Kind::Lose, Kind::Skip, Kind::Abort];
        let kind = kinds[self.below(5) as usize];
        let outage_ms = if self.below(4) == 0 { 300 } else { 0 };
        kind.at(self.below(latest_moment)).lasting(outage_ms)
    }
}

struct FaultyRun {
    outcome: Outcome,
    faults: Vec<String>,
    folder: tempfile::TempDir,
}

impl FaultyRun {
    /// `backends` are those that wgpu may use. The layer reaches only Vulkan.
    fn of(arguments: &str, plan: &[Fault], backends: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let arguments = format!("{arguments} {BOARD} --gens {GENERATIONS}");
        let mut command = program(folder.path(), &arguments);
        inject(plan, folder.path(), &mut command);
        let outcome = finish(command.env("WGPU_BACKEND", backends));
        assert!(!outcome.err.contains("panic"), "{plan:?}: {}", outcome.err);
        Self {
            outcome,
            faults: suffered(folder.path()),
            folder,
        }
    }

    /// What it wrote to the file, or for `-` to standard output.
    #[track_caller]
    fn output(&self, name: &str) -> Vec<u8> {
        assert_eq!(self.outcome.status, 0, "{}", self.outcome.err);
        let bytes = match name {
            "-" => self.outcome.out.clone().into_bytes(),
            name => std::fs::read(self.folder.path().join(name)).expect(name),
        };
        assert!(!bytes.is_empty(), "{name}");
        bytes
    }

    #[track_caller]
    fn assert_wrote_the_right_cells(&self) {
        let what = format!("after {:?}: {}", self.faults, self.outcome.err);
        assert_eq!(self.outcome.status, 0, "{what}");
        let written = Pattern::open(self.folder.path().join("out.rle")).unwrap();
        assert_same(&live_in(&written), &CELLS_AT_THE_END, &what);
    }

    #[track_caller]
    fn assert_told(&self, words: &[&str]) {
        let told = &self.outcome.err;
        for word in words {
            assert!(told.contains(word), "no '{word}' in: {told}");
        }
    }
}

fn fifty_faults_in_runs_cost_no_cell() {
    let mut dice = Dice::new();
    let mut faults = 0;
    for _ in 0..FAULTS_WANTED {
        let plan = [dice.fault(150), dice.fault(150)];
        let run = FaultyRun::of("run --engine gpu --every 50 -o out.rle", &plan, "vulkan");
        run.assert_wrote_the_right_cells();
        faults += run.faults.len();
        if faults >= FAULTS_WANTED {
            return;
        }
    }
    panic!("only {faults} faults came in time");
}

/// The last moment at which a run can lose its device.
fn last_moment_of(arguments: &str) -> u64 {
    let moments: Vec<u64> = (0..2048).collect();
    let comes_in_time = |&moment: &u64| {
        let run = FaultyRun::of(arguments, &[Kind::Lose.at(moment)], "vulkan");
        !run.faults.is_empty()
    };
    moments.partition_point(comes_in_time) as u64 - 1
}

fn a_loss_while_the_result_is_read_changes_no_output() {
    let last_moment = last_moment_of("run --engine gpu");
    for (flags, name) in [
        ("-o", "-"),
        ("-o", "out.png"),
        ("--checkpoint", "out.lifeboard"),
        ("--every 600 -o", "out.gif"),
    ] {
        let output = &format!("{flags} {name}");
        let on_cpu = FaultyRun::of(&format!("run --engine tiles {output}"), &[], "vulkan");
        for later in [0, 4] {
            // Submissions are sized by time, so a run may end a few moments sooner than the last
            // did.
            let arguments = format!("run --engine gpu {output}");
            let run_losing_at =
                |moment| FaultyRun::of(&arguments, &[Kind::Lose.at(moment)], "vulkan");
            let mut runs = (0..=last_moment + later).rev().map(run_losing_at);
            let run = runs.find(|run| run.faults.len() == 1).expect(output);
            assert!(
                run.output(name) == on_cpu.output(name),
                "{output}, {:?}",
                run.faults
            );
        }
    }
}

fn the_other_subcommands_get_over_a_loss_too() {
    let mut dice = Dice::new();
    let population = CELLS_AT_THE_END.len();
    for arguments in [
        "compare --engines gpu,tiles --json",
        "compare --engine gpu --sample 2 --json",
        "run --engine gpu --until-stable --json",
        "census --engine gpu --json",
    ] {
        let plan = [dice.fault(40), dice.fault(120)];
        let run = FaultyRun::of(arguments, &plan, "vulkan");
        assert!(!run.faults.is_empty(), "{arguments}");
        let result = &run.outcome.json()[0];
        let first_board = result.pointer("/engines/0").unwrap_or(result);
        assert_eq!(first_board["population"], population, "{arguments}");
    }
}

fn a_gpu_that_stays_away_leaves_the_run_to_the_cpu() {
    let plan = [Kind::Lose.at(80).lasting(FOR_EVER_MS)];
    let run = FaultyRun::of("run --adapter 0 --every 50 -o out.rle", &plan, "vulkan");
    run.assert_wrote_the_right_cells();
    run.assert_told(&["was reset", "going on with the CPU"]);
}

fn a_named_engine_fails_with_advice_when_its_gpu_stays_away() {
    let plan = [Kind::Lose.at(80).lasting(FOR_EVER_MS)];
    let run = FaultyRun::of("run --engine gpu --every 50 -o out.rle", &plan, "vulkan");
    assert_eq!(run.outcome.status, 2);
    run.assert_told(&["would not open", "--adapter", "WGPU_BACKEND"]);
    assert!(!run.folder.path().join("out.rle").exists());
}

fn another_adapter_takes_over_from_one_that_fails() {
    let never_opens = vec![Kind::Refuse.at(0).lasting(FOR_EVER_MS)];
    let stays_away = vec![Kind::Lose.at(80).lasting(FOR_EVER_MS)];
    let cannot_compile = |shader| vec![Kind::Reject.at(shader); 20];
    for plan in [
        never_opens,
        stays_away,
        cannot_compile(0),
        cannot_compile(2),
        cannot_compile(4),
    ] {
        let run = FaultyRun::of("run --engine gpu --every 50 -o out.rle", &plan, "vulkan,gl");
        run.assert_wrote_the_right_cells();
        run.assert_told(&["; using ", "(gl)", "--adapter", "WGPU_BACKEND"]);
    }
}

/// A window in which the board plays. It is piped in, so that it is autosaved from the start.
fn faulty_window(plan: &[Fault], backends: &str) -> Desktop {
    faulty_window_on(Desktop::new(), plan, backends, "auto")
}

fn faulty_window_on(mut desktop: Desktop, plan: &[Fault], backends: &str, engine: &str) -> Desktop {
    let folder = desktop.folder().to_owned();
    finish(&mut program(
        &folder,
        &format!("run {BOARD} --gens 0 --engine sparse -o start.rle"),
    ));
    desktop.start_with(&format!("- --engine {engine}"), |command| {
        command.stdin(std::fs::File::open(folder.join("start.rle")).unwrap());
        inject(plan, &folder, command);
        command.env("WGPU_BACKEND", backends);
    });
    desktop
}

/// Waits for all the faults, and until the board has played on after them.
fn wait_out(desktop: &Desktop, plan: &[Fault]) -> Value {
    wait_until(&format!("{plan:?} have all come"), || {
        suffered(desktop.folder()).len() >= plan.len()
    });
    let mut frame = desktop.until("there is a frame", |_| true);
    for _ in 0..2 {
        let before = frame["generation"].as_u64();
        frame = desktop.until("it plays on", |frame| {
            frame["busy"].is_null()
                && frame["generation"].as_u64() > before
                && frame["shown"] == true
        });
    }
    frame
}

/// Quits, and checks the cells of the last autosave.
#[track_caller]
fn assert_ends_with_the_right_cells(mut desktop: Desktop) {
    desktop.pause();
    desktop.until("no rebuild is left", |frame| frame["busy"].is_null());
    wait_until("the cells show", || {
        // One row might be a line of the grid.
        (404..407).flat_map(|y| desktop.row(y)).any(is_live_colour)
    });
    desktop.quit();
    let what = format!("after {:?}", suffered(desktop.folder()));
    assert_eq!(desktop.complaints(), "", "{what}");
    let save = driver::recent_saves(&desktop.store()).remove(0);
    let expected = cells_at(save.label.generation);
    assert_same(&live_in(&save.now.unwrap()), &expected, &what);
}

fn fifty_faults_in_the_window_cost_no_cell() {
    let mut dice = Dice::new();
    // Two a window, since an adapter that fails three times with no headway is given up.
    for window in 0..FAULTS_WANTED / 2 {
        let plan = [dice.fault(400), dice.fault(400)];
        // Without ages and trails, frames are drawn straight from the board's textures.
        let has_glows = window % 2 == 0;
        let settings = settings::Settings {
            colours_by_age: has_glows,
            shows_trails: has_glows,
            ..Default::default()
        };
        let desktop = Desktop::new();
        desktop.store().write_settings(&settings).unwrap();
        // On a busy machine `auto` may rightly move the board to `tiles`, out of the faults' reach.
        let desktop = faulty_window_on(desktop, &plan, "vulkan", "gpu");
        let frame = wait_out(&desktop, &plan);
        assert_eq!(frame["engine"], "gpu", "{plan:?}");
        assert_ends_with_the_right_cells(desktop);
    }
}

fn a_window_whose_presents_wait_for_the_display_plays_on() {
    let plan = [Kind::Hold.at(0)];
    let desktop = faulty_window_on(Desktop::new(), &plan, "vulkan", "gpu");
    assert_eq!(wait_out(&desktop, &plan)["engine"], "gpu");
    assert_ends_with_the_right_cells(desktop);
}

fn the_window_moves_to_another_adapter() {
    for fault in [Kind::Refuse.at(0), Kind::Lose.at(300)] {
        let plan = [fault.lasting(FOR_EVER_MS)];
        let desktop = faulty_window(&plan, "vulkan,gl");
        desktop.until("the user is told", |frame| {
            frame["notices"].to_string().contains("(gl)")
        });
        assert_eq!(wait_out(&desktop, &plan)["engine"], "gpu");
        assert_ends_with_the_right_cells(desktop);
    }
}

fn an_adapter_that_cannot_step_still_draws_the_board_from_the_cpu() {
    let plan = [Kind::Reject.at(1); 3];
    let desktop = faulty_window(&plan, "vulkan");
    desktop.until("the user is told", |frame| {
        frame["notices"].to_string().contains("with the CPU")
    });
    assert_eq!(wait_out(&desktop, &plan)["engine"], "tiles");
    assert_ends_with_the_right_cells(desktop);
}

fn the_last_board_comes_back_and_plays_on_though_the_gpu_refuses_it() {
    let mut desktop = faulty_window(&[], "vulkan");
    let before = wait_out(&desktop, &[])["generation"].as_u64();
    desktop.quit();

    let plan = [Kind::Reject.at(1); 3];
    let folder = desktop.folder().to_owned();
    desktop.start_with("", |command| {
        inject(&plan, &folder, command);
        command.env("WGPU_BACKEND", "vulkan");
    });
    let frame = wait_out(&desktop, &plan);
    assert!(frame["generation"].as_u64() > before);
    assert_eq!(frame["engine"], "tiles");
    assert_ends_with_the_right_cells(desktop);
}

fn a_window_whose_only_gpu_stays_away_keeps_the_board_and_says_why_it_closes() {
    let mut desktop = faulty_window(&[Kind::Lose.at(600).lasting(FOR_EVER_MS)], "vulkan");
    desktop.until("it goes on unseen", |frame| {
        frame["engine"] == "tiles" && frame["shown"] == false
    });
    assert_eq!(desktop.wait_for_exit(), Some(2));
    let told = desktop.complaints();
    assert!(told.contains("can no longer be drawn"), "{told}");
    assert!(told.contains("WGPU_BACKEND"), "{told}");
    let save = driver::recent_saves(&desktop.store()).remove(0);
    assert_same(
        &live_in(&save.now.unwrap()),
        &cells_at(save.label.generation),
        "the autosave",
    );
}

pub fn trials() -> Vec<libtest_mimic::Trial> {
    const X11: [Need; 2] = [Need::Program("Xvfb"), Need::Program("xdotool")];
    trials! {
        [Need::FaultLayer] =>
            fifty_faults_in_runs_cost_no_cell,
            twenty_faults_in_a_simulation_cost_no_cell,
            a_shader_that_is_refused_costs_no_simulation_its_cells,
            a_simulation_whose_gpu_stays_away_goes_on_with_the_cpu_unless_the_engine_is_named,
            a_loss_while_the_result_is_read_changes_no_output,
            the_other_subcommands_get_over_a_loss_too,
            a_gpu_that_stays_away_leaves_the_run_to_the_cpu,
            a_named_engine_fails_with_advice_when_its_gpu_stays_away;
        [Need::FaultLayer, Need::OpenGl] =>
            another_adapter_takes_over_from_one_that_fails;
        [Need::FaultLayer, X11[0], X11[1]] =>
            fifty_faults_in_the_window_cost_no_cell,
            a_window_whose_presents_wait_for_the_display_plays_on,
            the_last_board_comes_back_and_plays_on_though_the_gpu_refuses_it,
            an_adapter_that_cannot_step_still_draws_the_board_from_the_cpu,
            a_window_whose_only_gpu_stays_away_keeps_the_board_and_says_why_it_closes;
        [Need::FaultLayer, Need::OpenGl, X11[0], X11[1]] =>
            the_window_moves_to_another_adapter;
    }
}
