//! What to do about an error, in terms of flags. The core names none.

use crate::life::{Cause, Error};

/// The error's message, followed by the flags that would avoid it.
pub fn with_advice(error: &Error) -> String {
    let advice = match error.cause() {
        Cause::OverBudget { .. } => "raise it with --max-memory".to_owned(),
        Cause::OffTheBoard {
            roomy_side: Some(side),
            ..
        } => format!("use --size {side} or --edges none"),
        Cause::OffTheBoard { .. } => "use --edges none".to_owned(),
        Cause::NeedsPlane { .. } => "use --edges none, or --engine auto".to_owned(),
        Cause::NeedsBoundedBoard { .. } => {
            "give a --size with --edges wrap or dead, or use --engine auto".to_owned()
        }
        Cause::PictureTooLarge { .. } => "use a smaller --scale or --rect".to_owned(),
        _ => return error.to_string(),
    };
    format!("{error}; {advice}")
}
