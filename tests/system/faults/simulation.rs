//! A program that uses the library on a driver that fails. The layer is chosen as a process starts,
//! so the tests run their own executable again as that program.

use super::Dice;
use super::layer::{FOR_EVER_MS, Fault, Kind, inject, suffered};
use crate::support::*;
use lifeboard::{Options, Simulation};
use std::process::Command;

/// Names the part that the child process is to play.
pub const ROLE: &str = "LIFEBOARD_TEST_ROLE";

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

pub fn play(role: &str) {
    let options = Options::default().engine(EngineKind::Sparse);
    let mut reference = Simulation::new(&restless_soup(), &options).unwrap();
    let expected = use_board(&mut reference);
    match role {
        "stays on the gpu" | "ends on the cpu" => {
            let mut life = on_first_adapter(EngineKind::Auto);
            assert!(use_board(&mut life) == expected);
            assert_eq!(reference.compare(&mut life).unwrap().count, 0);
            assert_eq!(life.engine() == EngineKind::Gpu, role == "stays on the gpu");
        }
        "fails" => {
            let mut life = on_first_adapter(EngineKind::Gpu);
            let failure = (0..1000).find_map(|_| life.advance(20).err());
            assert!(failure.is_some());
            // An empty board must not pass for the lost one.
            assert!(life.population().is_err());
        }
        _ => panic!("no role is called '{role}'"),
    }
}

/// Gives the number of faults that came in time.
fn run_as(role: &str, plan: &[Fault]) -> usize {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(std::env::current_exe().unwrap());
    inject(plan, folder.path(), &mut command);
    command.env(ROLE, role).env("WGPU_BACKEND", "vulkan");
    let output = command.current_dir(folder.path()).output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{plan:?}: {errors}");
    suffered(folder.path()).len()
}

pub fn twenty_faults_in_a_simulation_cost_no_cell() {
    const FAULTS_WANTED: usize = 20;
    let mut dice = Dice::new();
    let mut faults = 0;
    for _ in 0..FAULTS_WANTED {
        faults += run_as("stays on the gpu", &[dice.fault(600), dice.fault(600)]);
        if faults >= FAULTS_WANTED {
            return;
        }
    }
    panic!("only {faults} faults came in time");
}

pub fn a_simulation_whose_gpu_stays_away_goes_on_with_the_cpu_unless_the_engine_is_named() {
    let plan = [Kind::Lose.at(200).lasting(FOR_EVER_MS)];
    assert_eq!(run_as("ends on the cpu", &plan), 1);
    assert_eq!(run_as("fails", &plan), 1);
}
