//! A program that uses the library on a driver that fails. The layer is chosen as a process starts,
//! so the tests run their own executable again as that program.

use super::Dice;
use super::layer::{FOR_EVER_MS, Fault, Kind, inject, suffered};
use crate::support::*;
use lifeboard::{Options, Simulation};
use std::path::Path;
use std::process::Command;

/// Names the part that the child process is to play.
pub const ROLE: &str = "LIFEBOARD_TEST_ROLE";
const REFUSED: &str = "the edit's shader was refused";

fn on_first_adapter(engine: EngineKind) -> Simulation {
    // So small a budget has the edits replaced by a copy of the board several times.
    let options = Options::default().adapter("0").max_memory(1 << 19);
    Simulation::new(&restless_soup(), &options.engine(engine)).unwrap()
}

fn restless_soup() -> Pattern {
    soup(Topology::Wrap(size(130, 70)), 5).with_rule("B34/S34".parse().unwrap())
}

/// Steps, edits and reads a board, and gives all that was read.
fn use_board(life: &mut Simulation) -> Vec<String> {
    let area = Rect::at(Cell::new(-65, -35), 130, 70);
    let mut readings = Vec::new();
    for round in 0..12 {
        life.advance(20).unwrap();
        for column in 0..4 {
            let cells = [Cell::new(column, round), Cell::new(-60, column - 30)];
            life.set(cells, round % 2 == 0).unwrap();
        }
        readings.push(format!("{:?}", life.population()));
        let patch = Rect::at(Cell::new(round, -9), 8, 2);
        life.set_bitmap(&Bitmap::new(patch, vec![0x5a, 0xc3]).unwrap())
            .unwrap();
        let rule = ["B34/S345", "B34/S34"][round as usize / 4 % 2];
        life.set_rule(rule.parse().unwrap()).unwrap();
        readings.push(format!("{:?}", life.bitmap(area).unwrap().bytes()));
    }
    life.save("out.rle").unwrap();
    readings.push(std::fs::read_to_string("out.rle").unwrap());
    readings.push(format!("{:?}", life.png(area, 200).unwrap()));
    readings
}

fn reference() -> Simulation {
    let options = Options::default().engine(EngineKind::Sparse);
    Simulation::new(&restless_soup(), &options).unwrap()
}

pub fn play(role: &str) {
    match role {
        "stays on the gpu" => assert_eq!(run_beside_reference(), EngineKind::Gpu),
        "ends on the cpu" => assert_eq!(run_beside_reference(), EngineKind::Tiles),
        "fails" => run_until_failure(),
        "shares a device" => edit_one_of_two(),
        _ => panic!("no role is called '{role}'"),
    }
}

/// Gives the engine that the board ends on.
fn run_beside_reference() -> EngineKind {
    let mut reference = reference();
    let mut life = on_first_adapter(EngineKind::Auto);
    assert!(use_board(&mut life) == use_board(&mut reference));
    assert_eq!(reference.compare(&mut life).unwrap().count, 0);
    life.engine()
}

fn run_until_failure() {
    let mut life = on_first_adapter(EngineKind::Gpu);
    let failure = (0..1000).find_map(|_| life.advance(20).err());
    assert!(failure.is_some());
    // An empty board must not pass for the lost one.
    assert!(life.population().is_err());
}

/// Prints `REFUSED` if the fault came in the first edit, which compiles a shader.
fn edit_one_of_two() {
    let options = Options::default().engine(EngineKind::Gpu);
    let start = || Simulation::new(&restless_soup(), &options);
    let (Ok(mut edited), Ok(mut other)) = (start(), start()) else {
        return;
    };
    let faults = || suffered(Path::new(".")).len();
    let faults_before = faults();
    edited.set([Cell::new(0, 0)], false).unwrap();
    if faults() > faults_before {
        // The only adapter has been given up, so a board that was dropped could not be rebuilt.
        let mut edited_reference = reference();
        edited_reference.set([Cell::new(0, 0)], false).unwrap();
        assert_eq!(edited.compare(&mut edited_reference).unwrap().count, 0);
        assert!(use_board(&mut other) == use_board(&mut reference()));
        print!("{REFUSED}");
    }
}

/// Gives the number of faults that came in time, and what the child printed.
fn run_as(role: &str, plan: &[Fault]) -> (usize, String) {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(std::env::current_exe().unwrap());
    inject(plan, folder.path(), &mut command);
    command.env(ROLE, role).env("WGPU_BACKEND", "vulkan");
    let outcome = finish(command.current_dir(folder.path()));
    assert_eq!(outcome.status, 0, "{plan:?}: {}", outcome.err);
    (suffered(folder.path()).len(), outcome.out)
}

pub fn twenty_faults_in_a_simulation_cost_no_cell() {
    const FAULTS_WANTED: usize = 20;
    let mut dice = Dice::new();
    let mut all_faults = 0;
    for _ in 0..FAULTS_WANTED {
        let (faults, _) = run_as("stays on the gpu", &[dice.fault(600), dice.fault(600)]);
        all_faults += faults;
        if all_faults >= FAULTS_WANTED {
            return;
        }
    }
    panic!("only {all_faults} faults came in time");
}

pub fn a_simulation_whose_gpu_stays_away_goes_on_with_the_cpu_unless_the_engine_is_named() {
    let plan = [Kind::Lose.at(200).lasting(FOR_EVER_MS)];
    for role in ["ends on the cpu", "fails"] {
        let (faults, _) = run_as(role, &plan);
        assert_eq!(faults, 1, "{role}");
    }
}

pub fn a_shader_that_is_refused_costs_no_simulation_its_cells() {
    let hits_the_edit = |moment| {
        let (_, printed) = run_as("shares a device", &[Kind::Reject.at(moment)]);
        printed == REFUSED
    };
    assert!((0..30).any(hits_the_edit));
}
