//! *Spares* are values that their owner can make again, such as the board of a hidden tab. They are
//! kept until somebody else needs the memory.

use crate::host::{Duration, Instant, can_wait, sleep};
use parking_lot::Mutex;
use std::collections::VecDeque;
use std::sync::{Arc, Weak};

/// The owner of a promise may be in the middle of slow work.
const LONGEST_WAIT_FOR_PROMISE: Duration = Duration::from_secs(5);

/// The spares of everybody who shares a setup. Clones share them.
#[derive(Clone, Default)]
pub struct Spares {
    oldest_first: Arc<Mutex<VecDeque<Weak<dyn Slot>>>>,
    /// It has a weak reference for each promise.
    promises: Arc<()>,
}

/// The owner's handle on a spare. Dropping it drops the value.
pub struct Spare<T>(Arc<Mutex<Option<T>>>);

/// Says that another thread is about to add spares, which are worth waiting for.
pub struct SparePromise {
    _counted: Weak<()>,
}

trait Slot: Send + Sync {
    fn empty(&self);
}

impl<T: Send> Slot for Mutex<Option<T>> {
    fn empty(&self) {
        *self.lock() = None;
    }
}

impl<T> Spare<T> {
    /// None if it has been dropped to make room.
    pub fn take_back(self) -> Option<T> {
        self.0.lock().take()
    }
}

impl Spares {
    pub fn add<T: Send + 'static>(&self, value: T) -> Spare<T> {
        let slot = Arc::new(Mutex::new(Some(value)));
        let mut slots = self.oldest_first.lock();
        slots.retain(|slot| slot.strong_count() > 0);
        slots.push_back(Arc::downgrade(&slot) as Weak<dyn Slot>);
        Spare(slot)
    }

    pub fn promise(&self) -> SparePromise {
        SparePromise {
            _counted: Arc::downgrade(&self.promises),
        }
    }

    /// Says whether there was one.
    pub fn drop_oldest(&self) -> bool {
        let deadline = Instant::now() + LONGEST_WAIT_FOR_PROMISE;
        loop {
            let is_promised = Arc::weak_count(&self.promises) > 0;
            let oldest = self.oldest_first.lock().pop_front();
            match oldest.map(|slot| slot.upgrade()) {
                Some(Some(slot)) => {
                    slot.empty();
                    return true;
                }
                // Its owner has taken it back.
                Some(None) => {}
                None if is_promised && can_wait() && Instant::now() < deadline => {
                    sleep(Duration::from_millis(2))
                }
                None => return false,
            }
        }
    }

    /// For when a device is lost: a spare may hold it, and keep it from opening again.
    pub fn drop_all(&self) {
        let slots = std::mem::take(&mut *self.oldest_first.lock());
        for slot in slots.iter().filter_map(Weak::upgrade) {
            slot.empty();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_that_has_not_been_taken_back_goes_first() {
        let spares = Spares::default();
        let [first, second, third] = [1, 2, 3].map(|value| spares.add(value));
        assert_eq!(first.take_back(), Some(1));
        assert!(spares.drop_oldest());
        assert_eq!([second.take_back(), third.take_back()], [None, Some(3)]);
        assert!(!spares.drop_oldest());
    }
}
