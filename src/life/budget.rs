//! The one memory budget. Every reader, copy and engine reserves what it holds, and gives it back
//! by dropping the reservation, so that together they stay inside one limit.

use super::error::{Cause, Error, Result};
use super::numbers::format_bytes;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A number of bytes to draw on. Clones draw on the same bytes.
#[derive(Clone, Debug)]
pub struct Budget(Arc<Account>);

#[derive(Debug)]
struct Account {
    limit: u64,
    /// The sum of the live reservations, including those of parts. Never more than `limit`.
    used: AtomicU64,
    /// The budget that this one is a part of.
    whole: Option<Budget>,
}

impl Budget {
    pub fn new(limit: u64) -> Self {
        Self::with_account(limit, None)
    }

    /// For what is known to be small, such as a built-in pattern.
    pub fn unlimited() -> Self {
        Self::new(u64::MAX)
    }

    /// A budget with a lower limit of its own. What is reserved in it is reserved in this one too.
    pub fn part(&self, limit: u64) -> Self {
        Self::with_account(limit, Some(self.clone()))
    }

    fn with_account(limit: u64, whole: Option<Self>) -> Self {
        let used = AtomicU64::new(0);
        Self(Arc::new(Account { limit, used, whole }))
    }

    /// The budget that this one is a part of, however deep; or itself, if it is not a part.
    pub fn outermost(&self) -> &Self {
        match &self.0.whole {
            Some(whole) => whole.outermost(),
            None => self,
        }
    }

    pub fn limit(&self) -> u64 {
        self.0.limit
    }

    pub fn used(&self) -> u64 {
        self.0.used.load(Relaxed)
    }

    /// The most that could be reserved now.
    pub fn available(&self) -> u64 {
        let in_whole = self.0.whole.as_ref().map_or(u64::MAX, Self::available);
        in_whole.min(self.limit() - self.used())
    }

    /// `what` is the subject of the refusal, as in "the pattern needs …".
    pub fn reserve(&self, bytes: u64, what: &'static str) -> Result<Reservation> {
        let mut reservation = self.empty_reservation(what);
        reservation.resize(bytes)?;
        Ok(reservation)
    }

    /// A reservation to be resized as its owner grows.
    pub fn empty_reservation(&self, what: &'static str) -> Reservation {
        Reservation {
            budget: self.clone(),
            bytes: 0,
            what,
        }
    }

    /// Refuses, before any of the work is done, what could not be reserved now.
    pub fn check(&self, bytes: u64, what: &'static str) -> Result<()> {
        self.empty_reservation(what).check_room(bytes)
    }

    /// Takes bytes from this budget and from all that it is a part of, or else from none of them.
    /// The error is the budget that had no room.
    fn take(&self, bytes: u64) -> Result<(), &Self> {
        let add = |used: u64| used.checked_add(bytes).filter(|&sum| sum <= self.limit());
        let added = self.0.used.fetch_update(Relaxed, Relaxed, add);
        if added.is_err() {
            return Err(self);
        }
        let Some(whole) = &self.0.whole else {
            return Ok(());
        };
        let taken = whole.take(bytes);
        if taken.is_err() {
            self.0.used.fetch_sub(bytes, Relaxed);
        }
        taken
    }

    fn give_back(&self, bytes: u64) {
        let used_before = self.0.used.fetch_sub(bytes, Relaxed);
        debug_assert!(used_before >= bytes);
        if let Some(whole) = &self.0.whole {
            whole.give_back(bytes);
        }
    }
}

/// Bytes of a budget, held until this is dropped.
#[derive(Debug)]
pub struct Reservation {
    budget: Budget,
    bytes: u64,
    what: &'static str,
}

impl Reservation {
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    /// The most that this reservation could be resized to now.
    pub fn room(&self) -> u64 {
        self.bytes.saturating_add(self.budget.available())
    }

    /// Fails if `resize(bytes)` would fail now, but reserves nothing.
    pub fn check_room(&self, bytes: u64) -> Result<()> {
        let more = bytes.saturating_sub(self.bytes);
        let mut next = Some(&self.budget);
        while let Some(budget) = next {
            if more > budget.limit() - budget.used() {
                return Err(self.refusal(budget, bytes));
            }
            next = budget.0.whole.as_ref();
        }
        Ok(())
    }

    /// A refusal leaves the reservation as it was.
    pub fn resize(&mut self, bytes: u64) -> Result<()> {
        if bytes < self.bytes {
            self.budget.give_back(self.bytes - bytes);
        } else if bytes > self.bytes {
            let taken = self.budget.take(bytes - self.bytes);
            taken.map_err(|full| self.refusal(full, bytes))?;
        }
        self.bytes = bytes;
        Ok(())
    }

    fn refusal(&self, full: &Budget, needed: u64) -> Error {
        let what = self.what;
        if full.0.whole.is_some() {
            // The program sets a part's limit, so a larger budget would not help.
            let limit = format_bytes(full.limit());
            let message = format!("{what} would take more than the limit of {limit}");
            return Error::out_of_memory(message);
        }
        let available = self.bytes + full.available();
        Cause::OverBudget {
            what,
            needed,
            available,
            limit: full.limit(),
        }
        .into()
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.budget.give_back(self.bytes);
    }
}

/// The reservation of a value that can be cloned, such as a set of cells. A clone has reserved
/// nothing, and the charge has no part in whether two values are equal.
#[derive(Debug, Default)]
pub struct Charge(Option<Reservation>);

impl Charge {
    /// Holds exactly `bytes` of `budget`, in place of what was held before.
    pub fn set(&mut self, budget: &Budget, bytes: u64, what: &'static str) -> Result<()> {
        match &mut self.0 {
            Some(held) if Arc::ptr_eq(&held.budget.0, &budget.0) => held.resize(bytes),
            held => {
                *held = None;
                *held = Some(budget.reserve(bytes, what)?);
                Ok(())
            }
        }
    }

    /// Whether the budget that pays has other things to pay for too.
    pub fn is_on_shared_budget(&self) -> bool {
        let is_shared = |held: &Reservation| held.budget.outermost().used() > held.bytes;
        self.0.as_ref().is_some_and(is_shared)
    }

    /// The budget that pays, if any does.
    pub fn budget(&self) -> Option<&Budget> {
        self.0.as_ref().map(Reservation::budget)
    }
}

impl Clone for Charge {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PartialEq for Charge {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Charge {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clones_draw_on_the_same_bytes_until_they_are_given_back() {
        let budget = Budget::new(100);
        let first = budget.clone().reserve(60, "one").unwrap();
        assert!(budget.reserve(41, "another").is_err());
        drop(first);
        assert_eq!(budget.available(), 100);
    }

    #[test]
    fn a_refused_resize_keeps_what_was_held_and_gives_the_figures() {
        let budget = Budget::new(100);
        let _other = budget.reserve(30, "another").unwrap();
        let mut held = budget.reserve(50, "the pattern").unwrap();
        let error = held.resize(71).unwrap_err();
        assert!(matches!(
            error.cause(),
            Cause::OverBudget {
                needed: 71,
                available: 70,
                limit: 100,
                ..
            }
        ));
        assert_eq!(held.bytes(), 50);
        assert_eq!(budget.used(), 80);
    }

    #[test]
    fn a_check_of_room_counts_what_is_held_and_reserves_nothing() {
        let budget = Budget::new(100);
        let held = budget.reserve(60, "the pattern").unwrap();
        assert!(held.check_room(100).is_ok());
        assert!(held.check_room(101).is_err());
        assert_eq!(budget.used(), 60);
    }

    #[test]
    fn a_part_keeps_to_its_own_limit_and_to_the_whole() {
        let whole = Budget::new(100);
        let part = whole.part(40);
        assert!(part.check(41, "a copy").is_err());
        let _other = whole.reserve(80, "an engine").unwrap();
        assert!(part.check(21, "a copy").is_err());
        assert_eq!(part.used(), 0);
        let _copy = part.reserve(20, "a copy").unwrap();
        assert_eq!(whole.available(), 0);
    }
}
