//! Double buffering: a pass reads one side of the board and writes the other.

use crate::life::Result;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Side {
    #[default]
    A,
    B,
}

impl Side {
    pub fn other(self) -> Self {
        match self {
            Self::A => Self::B,
            Self::B => Self::A,
        }
    }
}

/// Something that each side has one of.
pub struct Sides<T> {
    a: T,
    b: T,
}

impl<T> Sides<T> {
    pub fn try_new(mut make: impl FnMut(Side) -> Result<T>) -> Result<Self> {
        let a = make(Side::A)?;
        let b = make(Side::B)?;
        Ok(Self { a, b })
    }

    pub fn get(&self, side: Side) -> &T {
        match side {
            Side::A => &self.a,
            Side::B => &self.b,
        }
    }
}
