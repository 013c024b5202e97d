//! Gives freed memory back to the system.
//!
//! glibc has a heap for each thread, and keeps what is freed in the middle of one. Left alone, a
//! window would come to hold the most that each of its threads has ever needed.

use crate::host::{Duration, Instant, Throttled, TimeShare};

const SHORTEST_INTERVAL: Duration = Duration::from_secs(15);
/// If a trim is slow, the wait for the next is this many times as long as it took.
const WORK_PER_TRIM: u32 = 1000;

pub struct HeapTrimmer(Throttled);

impl HeapTrimmer {
    pub fn new(now: Instant) -> Self {
        let mut schedule = Throttled::new(TimeShare::one_in(WORK_PER_TRIM), now);
        schedule.postpone(now + SHORTEST_INTERVAL);
        Self(schedule)
    }

    pub fn note_work(&mut self) {
        self.0.invalidate();
    }

    /// Never, unless there has been work since the last trim.
    pub fn due(&self) -> Option<Instant> {
        self.0.due()
    }

    pub fn trim_if_due(&mut self, now: Instant) {
        if self.0.is_due(now) {
            trim();
            self.0.refreshed(now, now.elapsed(), SHORTEST_INTERVAL);
        }
    }
}

fn trim() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code, reason = "only libc reaches the allocator")]
    // SAFETY: it takes the allocator's locks, and touches only memory that is free.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Limits what a trim does not reach: the free end of each thread's heap. Call it before threads
/// are started.
pub fn limit_free_heap_ends() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code, reason = "only libc reaches the allocator")]
    // SAFETY: each call takes the allocator's lock, and sets only a number.
    unsafe {
        // Left to itself, glibc lets an end grow to 64 MiB once it has seen a large block freed.
        const LONGEST_FREE_END: i32 = 8 << 20;
        libc::mallopt(libc::M_TRIM_THRESHOLD, LONGEST_FREE_END);
        // That also stops glibc from adjusting which blocks it maps alone. Half is the ratio that
        // it keeps itself.
        libc::mallopt(libc::M_MMAP_THRESHOLD, LONGEST_FREE_END / 2);

        // The usual limit is eight heaps a core. Past it, each autosave's thread borrows another
        // thread's heap, in turn, and leaves a free end there. Below it, they all use the same one.
        const MOST_HEAPS: i32 = 1024;
        libc::mallopt(libc::M_ARENA_MAX, MOST_HEAPS);
    }
}
