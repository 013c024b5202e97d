//! The pages of Learn mode, in the order in which they are read.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Page {
    #[default]
    Rule,
    SparseStep,
    Languages,
    AtLarge,
    History,
}

impl Page {
    pub const ALL: [Self; 5] = [
        Self::Rule,
        Self::SparseStep,
        Self::Languages,
        Self::AtLarge,
        Self::History,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::Rule => "1. The rule",
            Self::SparseStep => "2. The sparse step",
            Self::Languages => "3. Eight languages",
            Self::AtLarge => "4. Patterns at large",
            Self::History => "History",
        }
    }

    pub fn next(self) -> Option<Self> {
        Self::ALL
            .into_iter()
            .skip_while(|&page| page != self)
            .nth(1)
    }

    /// The share of the window's width that the board takes. The text has the rest.
    pub fn board_share(self) -> f32 {
        match self {
            Self::Rule | Self::SparseStep => 0.5,
            Self::Languages => 0.28,
            Self::AtLarge => 0.56,
            Self::History => 0.0,
        }
    }
}
