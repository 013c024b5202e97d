//! File operations that tolerate harmless refusals: a file that is briefly held, or a missing
//! feature.

use crate::host::{Duration, System, files};
use std::io::{self, ErrorKind};
use std::path::Path;

/// The pauses between tries, which add up to about a second and a quarter.
const PAUSES_MS: [u64; 7] = [10, 20, 40, 80, 160, 320, 640];

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    retry_while_held(System::CURRENT, || files::rename(from, to))
}

pub fn remove(path: &Path) -> io::Result<()> {
    retry_while_held(System::CURRENT, || files::remove_file(path))
}

/// On Windows, a virus scanner or a sync client holds a new file for a moment.
fn retry_while_held(system: System, mut call: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    for pause in PAUSES_MS {
        match call() {
            Err(error) if is_held(&error, system) => {
                crate::host::sleep(Duration::from_millis(pause))
            }
            outcome => return outcome,
        }
    }
    call()
}

fn is_held(error: &io::Error, system: System) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    const LOCK_VIOLATION: i32 = 33;
    let code = error.raw_os_error();
    system == System::Windows
        && matches!(
            code,
            Some(ACCESS_DENIED | SHARING_VIOLATION | LOCK_VIOLATION)
        )
}

/// Ignores the failure of a call that this file system does not have, as a network share may have
/// no sync.
pub fn if_supported(outcome: io::Result<()>) -> io::Result<()> {
    match outcome {
        Err(error) if is_unsupported(&error, System::CURRENT) => Ok(()),
        outcome => outcome,
    }
}

fn is_unsupported(error: &io::Error, system: System) -> bool {
    const MACOS_ENOTTY: i32 = 25;
    const MACOS_ENOTSUP: i32 = 45;
    const WINDOWS_INVALID_FUNCTION: i32 = 1;
    const WINDOWS_NOT_SUPPORTED: i32 = 50;
    match (system, error.raw_os_error()) {
        (System::MacOs, Some(MACOS_ENOTTY | MACOS_ENOTSUP))
        | (System::Windows, Some(WINDOWS_INVALID_FUNCTION | WINDOWS_NOT_SUPPORTED)) => true,
        _ => matches!(
            error.kind(),
            ErrorKind::Unsupported | ErrorKind::InvalidInput
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// With a call that meets error 32 twice, and then works.
    fn calls_made(system: System) -> u32 {
        let mut calls = 0;
        let outcome = retry_while_held(system, || {
            calls += 1;
            if calls <= 2 {
                Err(io::Error::from_raw_os_error(32))
            } else {
                Ok(())
            }
        });
        assert_eq!(outcome.is_ok(), calls > 2);
        calls
    }

    #[test]
    fn only_windows_waits_for_a_file_that_is_held() {
        assert_eq!(calls_made(System::Windows), 3);
        assert_eq!(calls_made(System::Linux), 1);
    }

    #[test]
    fn a_share_that_cannot_sync_is_no_failure_but_a_full_disk_is() {
        assert!(is_unsupported(
            &io::Error::from_raw_os_error(45),
            System::MacOs
        ));
        assert!(if_supported(Err(ErrorKind::Unsupported.into())).is_ok());
        assert!(if_supported(Err(ErrorKind::StorageFull.into())).is_err());
    }
}
