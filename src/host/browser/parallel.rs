//! The parts of rayon that we use, on one thread. rayon itself would run here, but its queue could
//! point into the stack of a fiber that is suspended.

use std::slice::{Chunks, ChunksMut, Iter, IterMut};

pub fn current_num_threads() -> usize {
    1
}

pub fn join<A, B>(first: impl FnOnce() -> A, second: impl FnOnce() -> B) -> (A, B) {
    (first(), second())
}

pub fn scope<T>(work: impl FnOnce(()) -> T) -> T {
    work(())
}

pub trait SerialSlice<T> {
    fn par_iter(&self) -> Iter<'_, T>;
    fn par_iter_mut(&mut self) -> IterMut<'_, T>;
    fn par_chunks(&self, length: usize) -> Chunks<'_, T>;
    fn par_chunks_mut(&mut self, length: usize) -> ChunksMut<'_, T>;
}

impl<T> SerialSlice<T> for [T] {
    fn par_iter(&self) -> Iter<'_, T> {
        self.iter()
    }

    fn par_iter_mut(&mut self) -> IterMut<'_, T> {
        self.iter_mut()
    }

    fn par_chunks(&self, length: usize) -> Chunks<'_, T> {
        self.chunks(length)
    }

    fn par_chunks_mut(&mut self, length: usize) -> ChunksMut<'_, T> {
        self.chunks_mut(length)
    }
}

pub trait SerialIterator: Iterator + Sized {
    fn into_par_iter(self) -> Self {
        self
    }

    fn with_min_len(self, _: usize) -> Self {
        self
    }

    fn for_each_init<T>(self, init: impl Fn() -> T, work: impl Fn(&mut T, Self::Item)) {
        let mut scratch = init();
        self.for_each(|item| work(&mut scratch, item));
    }
}

impl<I: Iterator> SerialIterator for I {}
