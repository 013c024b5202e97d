//! Files of rules with more states than dead and alive.

/// What becomes of a cell whose state is above 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HigherStates {
    /// The rule has only dead and live cells.
    Refused,
    /// The states only mark cells, as in LifeHistory.
    AliveIfOdd,
    /// The caller has replaced the rule, so the states have lost their meaning.
    Alive,
}

impl HigherStates {
    /// Whether a cell of a state from 1 up is alive; none if there can be no such state.
    pub fn is_alive(self, state: u32) -> Option<bool> {
        match self {
            Self::Refused => (state == 1).then_some(true),
            Self::AliveIfOdd => Some(state % 2 == 1),
            Self::Alive => Some(true),
        }
    }

    /// Whether it is the one mark that acts on other cells: it kills its neighbours.
    pub fn is_boundary(self, state: u32) -> bool {
        self == Self::AliveIfOdd && state == 6
    }
}
