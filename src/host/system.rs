//! The operating system as a value, so that each one's rules can be tested on any other.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    /// Linux, or any other Unix but macOS.
    Linux,
    MacOs,
    Windows,
    /// A web page, on any of those or on a phone.
    Browser,
}

impl System {
    pub const CURRENT: Self = if cfg!(target_family = "wasm") {
        Self::Browser
    } else if cfg!(windows) {
        Self::Windows
    } else if cfg!(target_os = "macos") {
        Self::MacOs
    } else {
        Self::Linux
    };
}
