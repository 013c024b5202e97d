//! A rule, made ready for the CPU.

use super::adders::Adders;
use super::gates::Program;
use crate::engine::circuit::compile;
use crate::life::Rule;

pub enum Logic {
    /// For a totalistic rule. Fixed code with a few masks is faster than interpreting even a short circuit.
    Adders(Adders),
    Gates(Program),
}

impl Logic {
    pub fn new(rule: Rule) -> Self {
        if rule.is_totalistic() {
            Self::Adders(Adders::new(rule))
        } else {
            Self::Gates(Program::new(&compile(rule)))
        }
    }
}
