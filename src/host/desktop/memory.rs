//! How much memory there is.

use std::sync::LazyLock;

/// What is assumed where the system does not say.
const ASSUMED_BYTES: u64 = 4 << 30;

/// The machine's memory, or the container's share of it.
pub fn host_memory() -> u64 {
    static BYTES: LazyLock<u64> = LazyLock::new(|| {
        ask_the_system().unwrap_or_else(|| {
            log::warn!("the size of memory is unknown; assuming {ASSUMED_BYTES} bytes");
            ASSUMED_BYTES
        })
    });
    *BYTES
}

fn ask_the_system() -> Option<u64> {
    let mut system = sysinfo::System::new().ok()?;
    system.refresh_memory();
    let mut bytes = system.total_memory();
    if let Some(container) = system.cgroup_limits() {
        bytes = bytes.min(container.total_memory);
    }
    (bytes > 0).then_some(bytes)
}
