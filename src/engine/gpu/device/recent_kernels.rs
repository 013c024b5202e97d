//! Step kernels that a later board may want again.
//!
//! Each rule, kind of edge and length of pass has its own, and lavapipe holds a few MiB for each, so not
//! all can stay. A board keeps those that it steps with, whatever is forgotten here.

use parking_lot::Mutex;

pub struct RecentKernels<Kernel> {
    /// Each with its source, the one that was last wanted first.
    entries: Mutex<Vec<(String, Kernel)>>,
}

impl<Kernel: Clone> RecentKernels<Kernel> {
    pub fn new() -> Self {
        Self {
            entries: Mutex::default(),
        }
    }

    pub fn get(&self, source: &str) -> Option<Kernel> {
        let mut entries = self.entries.lock();
        let place = entries.iter().position(|(kept, _)| kept == source)?;
        entries[..=place].rotate_right(1);
        Some(entries[0].1.clone())
    }

    pub fn insert(&self, source: &str, kernel: Kernel) {
        self.entries.lock().insert(0, (source.to_owned(), kernel));
    }

    pub fn keep_latest(&self, count: usize) {
        self.entries.lock().truncate(count);
    }

    #[cfg(feature = "internals")]
    pub fn count(&self) -> usize {
        self.entries.lock().len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_kernel_that_has_gone_unwanted_for_longest_is_forgotten() {
        let kernels = RecentKernels::new();
        kernels.insert("life", 1);
        kernels.insert("seeds", 2);
        kernels.insert("maze", 3);
        assert_eq!(kernels.get("life"), Some(1));

        kernels.keep_latest(2);
        let kept = ["life", "seeds", "maze"].map(|source| kernels.get(source));
        assert_eq!(kept, [Some(1), None, Some(3)]);
    }
}
