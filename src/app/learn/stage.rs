//! The five stages in which lesson 2 shows one step of the reference engine.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// The live cells, before the step.
    OldSet,
    /// Each live cell names its neighbours.
    Name,
    /// The names are tallied.
    Count,
    /// The rule is applied to the tally.
    Keep,
    /// The live cells, after the step.
    NewSet,
}

impl Stage {
    pub const ALL: [Self; 5] = [
        Self::OldSet,
        Self::Name,
        Self::Count,
        Self::Keep,
        Self::NewSet,
    ];

    /// Its place in the order, from 1.
    pub fn number(self) -> usize {
        self as usize + 1
    }

    pub fn next(self) -> Option<Self> {
        match self {
            Self::OldSet => Some(Self::Name),
            Self::Name => Some(Self::Count),
            Self::Count => Some(Self::Keep),
            Self::Keep => Some(Self::NewSet),
            Self::NewSet => None,
        }
    }

    pub fn previous(self) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|stage| stage.next() == Some(self))
    }
}
