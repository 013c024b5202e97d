//! Matches a table's transitions 64 at a time.

use crate::life::{Around, Sight, TableLines, place};

pub struct LineMatcher {
    pub sight: Sight,
    pub states: usize,
    /// For each group of 64 transitions, for each of the sight's places, for each state: the
    /// transitions that allow it.
    pub allowing: Vec<u64>,
    pub outputs: Vec<u8>,
}

impl LineMatcher {
    pub fn new(lines: &TableLines, sight: Sight) -> Self {
        let outputs: Vec<u8> = lines.outputs().collect();
        let states = usize::from(lines.states);
        let group_length = sight.places().len() * states;
        let mut allowing = vec![0; outputs.len().div_ceil(64) * group_length];
        for transition in 0..outputs.len() {
            let group = &mut allowing[transition / 64 * group_length..];
            for (by_state, &place) in group.chunks_mut(states).zip(sight.places()) {
                for (state, transitions) in by_state.iter_mut().enumerate() {
                    let is_allowed = lines.allows(transition, place, state as u8);
                    *transitions |= u64::from(is_allowed) << (transition % 64);
                }
            }
        }
        Self {
            sight,
            states,
            allowing,
            outputs,
        }
    }

    pub fn next(&self, cells: &Around) -> u8 {
        let places = self.sight.places();
        let groups = self.allowing.chunks(places.len() * self.states);
        for (index, group) in groups.enumerate() {
            let mut matching = u64::MAX;
            for (by_state, &place) in group.chunks(self.states).zip(places) {
                matching &= by_state.get(usize::from(cells[place])).unwrap_or(&0);
            }
            if matching != 0 {
                return self.outputs[64 * index + matching.trailing_zeros() as usize];
            }
        }
        cells[place::CENTRE]
    }
}
