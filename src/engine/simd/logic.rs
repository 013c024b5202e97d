//! A rule, made ready for the CPU.

use super::adders::Adders;
use crate::engine::circuit::{Circuit, compile};
use crate::life::Rule;
use std::sync::Arc;

pub enum Logic {
    /// For a totalistic rule. Fixed code with a few masks is faster than interpreting even a short circuit.
    Adders(Adders),
    Gates(Arc<Circuit>),
}

impl Logic {
    pub fn new(rule: Rule) -> Self {
        if rule.is_totalistic() {
            Self::Adders(Adders::new(rule))
        } else {
            Self::Gates(compile(rule))
        }
    }
}
