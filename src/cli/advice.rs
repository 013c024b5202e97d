//! What to do about an error, in terms of flags. The core names none.
//!
//! Advice is chosen by the error's `Cause`, which formatting the error into another message would
//! lose. So add a place with `Error::at` or `Error::in_file`, and a remark with `with_remark`.

use crate::host::System;
use crate::life::{Cause, Error};

/// The error's message, followed by the flags that would avoid it.
pub fn with_advice(error: &Error) -> String {
    match advice_for(error.cause()).or_else(|| advice_for_gpu(error)) {
        Some(advice) => format!("{error}; {advice}"),
        None => error.to_string(),
    }
}

/// The error's message and its advice, followed by a remark of the caller's.
pub fn with_remark(error: &Error, remark: &str) -> String {
    format!("{}; {remark}", with_advice(error))
}

fn advice_for(cause: &Cause) -> Option<String> {
    let advice = match cause {
        Cause::InDoubt { readings, .. } => &match readings.as_slice() {
            [only] => format!("pick it with --read-as {}", only.word),
            _ => "pick one with --read-as".to_owned(),
        },
        Cause::OverBudget { .. } => "raise it with --max-memory",
        Cause::OffTheBoard {
            roomy_side: Some(side),
            ..
        } => &format!("use --size {side} or --edges none"),
        Cause::OffTheBoard { .. } => "use --edges none",
        Cause::NeedsPlane { .. } => "use --edges none, or --engine auto",
        Cause::NeedsBoundedBoard { .. } => {
            "give a --size with --edges wrap or dead, or use --engine auto"
        }
        Cause::NeedsOtherEngine { .. } => "use --engine tiles or auto",
        Cause::RuleNotFound { .. } => "name its folder with --rules",
        Cause::StatesWouldBeLost => "or add --drop-states",
        Cause::PictureTooLarge { .. } => "use a smaller --scale or --rect",
        _ => return None,
    };
    Some(advice.to_owned())
}

fn advice_for_gpu(error: &Error) -> Option<String> {
    if !error.is_gpu_failure() {
        return None;
    }
    if matches!(error.cause(), Cause::NoAdapter) {
        let is_narrowed = std::env::var_os("WGPU_BACKEND").is_some();
        return is_narrowed
            .then(|| "or unset WGPU_BACKEND, which hides the other back ends".to_owned());
    }
    let backends = match System::CURRENT {
        System::Linux => "vulkan or gl",
        System::Windows => "dx12, vulkan or gl",
        System::MacOs => "metal",
        System::Browser => return None,
    };
    Some(format!(
        "--adapter picks a GPU from `lifeboard adapters`, and WGPU_BACKEND a back end ({backends})"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::path::Path;

    fn needs_plane() -> Error {
        Cause::NeedsPlane { engine: "hashlife" }.into()
    }

    #[test]
    fn an_error_that_no_flag_would_avoid_is_left_as_it_is() {
        assert_eq!(with_advice(&Error::invalid("a typo")), "a typo");
    }

    #[test]
    fn advice_survives_the_places_that_are_put_before_an_error() {
        let error = needs_plane().in_file(Path::new("a.rle")).at("stopped");
        assert_eq!(
            with_advice(&error),
            "stopped: a.rle: the hashlife engine runs only on the unbounded plane; \
             use --edges none, or --engine auto"
        );
    }

    #[test]
    fn a_remark_comes_after_the_advice() {
        let text = with_remark(&needs_plane(), "going on");
        assert!(text.ends_with("or --engine auto; going on"), "{text}");
    }

    #[test]
    fn no_size_is_suggested_when_no_board_is_large_enough() {
        let cause = Cause::OffTheBoard {
            pattern: "3000000000×1".to_owned(),
            board: "8×8".to_owned(),
            roomy_side: None,
        };
        assert_eq!(advice_for(&cause).as_deref(), Some("use --edges none"));
    }
}
