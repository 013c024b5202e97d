//! The options that take one word of a list. The core gives each list, and knows nothing of clap.

use crate::engine::EngineKind;
use crate::life::Edges;
use crate::render::Theme;
use clap::ValueEnum;
use clap::builder::PossibleValue;

/// For a type with `ALL`, `name` and `description`.
macro_rules! one_word_of {
    ($choices:ty) => {
        impl ValueEnum for $choices {
            fn value_variants<'a>() -> &'a [Self] {
                &Self::ALL
            }

            fn to_possible_value(&self) -> Option<PossibleValue> {
                Some(PossibleValue::new(self.name()).help(self.description()))
            }
        }
    };
}

one_word_of!(Edges);
one_word_of!(EngineKind);
one_word_of!(Theme);
