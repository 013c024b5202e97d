//! Something that a callback will report, such as the end of a GPU's work.

use super::wake_all;
use std::sync::{Arc, Weak};

#[derive(Clone)]
pub struct Pending(Weak<()>);

impl Pending {
    /// Gives the callback too. Dropping that ends the wait just as calling it does.
    pub fn new() -> (Self, impl FnOnce() + Send + 'static) {
        let until_over = Arc::new(());
        let pending = Self(Arc::downgrade(&until_over));
        let end = move || {
            drop(until_over);
            wake_all();
        };
        (pending, end)
    }

    pub fn is_over(&self) -> bool {
        self.0.strong_count() == 0
    }
}
