//! Work outside the tree: a table, a plan or a proof that rules and orders read.

use std::fmt;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

/// Long work that is done a slice at a time, so that a search can stop between two slices.
///
/// The same input must always give the same result, after the same number of slices.
pub trait Preparation: Sized {
    /// What the work is about, such as the problem.
    type Input: ?Sized;
    /// Its result.
    type Output;

    /// The work before its first slice.
    fn begin(input: &Self::Input) -> Self;

    /// Does some milliseconds of the work, and gives the result if that was the last of it.
    fn advance(&mut self, input: &Self::Input) -> Option<Self::Output>;
}

/// The place for a [`Preparation`] and then for its result. As a field of the problem, it serves all
/// passes, threads and searches of that problem.
///
/// A rule reads it with [`get`](Self::get), and names [`advance`](Self::advance) in
/// [`Rules::prepared_by`](crate::Rules::prepared_by) to have the work done before the search needs it.
/// Every call must give the same input. A clone starts afresh.
pub struct Prepared<W: Preparation> {
    done: OnceLock<Sliced<W::Output>>,
    under_way: Mutex<Option<Box<Sliced<W>>>>,
}

/// The work or its result, with the slices that have gone into it.
struct Sliced<T> {
    value: T,
    slices: u64,
}

impl<W: Preparation> Prepared<W> {
    /// Nothing is done yet.
    #[inline]
    pub const fn new() -> Self {
        Self { done: OnceLock::new(), under_way: Mutex::new(None) }
    }

    /// Does a slice, unless the result is there, and says whether it is there now.
    #[inline]
    pub fn advance(&self, input: &W::Input) -> bool {
        self.advance_within(input, u64::MAX)
    }

    /// The result. Whatever is left of the work is done first, and cannot be stopped.
    #[inline]
    pub fn get(&self, input: &W::Input) -> &W::Output {
        self.get_within(input, u64::MAX).expect("the slices have no limit")
    }

    /// [`advance`](Self::advance), for work that may never pay: it is also true once so many slices
    /// have been done in all. Allow more in each [pass](crate::Context::pass), and work and search take turns.
    #[inline]
    pub fn advance_within(&self, input: &W::Input, slices: u64) -> bool {
        self.done.get().is_some() || self.work(input, slices)
    }

    /// [`get`](Self::get), if the work takes no more than so many slices. What other searches have
    /// done of it makes no difference, so an order or a deduction may rely on it.
    #[inline]
    pub fn get_within(&self, input: &W::Input, slices: u64) -> Option<&W::Output> {
        let done = self.done.get().or_else(|| self.finish(input, slices))?;
        (done.slices <= slices).then_some(&done.value)
    }

    /// Frees the memory of unfinished work. It starts again if it is asked for.
    pub fn abandon(&self) {
        *self.lock() = None;
    }

    #[cold]
    fn finish(&self, input: &W::Input, slices: u64) -> Option<&Sliced<W::Output>> {
        while !self.work(input, slices) {}
        self.done.get()
    }

    /// Does a slice if one is due, and says whether none is due any more.
    fn work(&self, input: &W::Input, most_slices: u64) -> bool {
        let mut under_way = self.lock();
        let slices = under_way.as_ref().map_or(0, |work| work.slices);
        if self.done.get().is_some() || slices >= most_slices {
            return true;
        }
        // While it is taken out, a panic drops it, and so leaves nothing half changed.
        let mut work = under_way.take().map_or_else(|| W::begin(input), |work| work.value);
        let slices = slices + 1;
        if let Some(value) = work.advance(input) {
            self.done.get_or_init(|| Sliced { value, slices });
            return true;
        }
        *under_way = Some(Box::new(Sliced { value: work, slices }));
        slices == most_slices
    }

    fn lock(&self) -> MutexGuard<'_, Option<Box<Sliced<W>>>> {
        self.under_way.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<W: Preparation> Default for Prepared<W> {
    #[inline]
    fn default() -> Self {
        Self::new()
    }
}

impl<W: Preparation> Clone for Prepared<W> {
    fn clone(&self) -> Self {
        Self::new()
    }
}

impl<W: Preparation> fmt::Debug for Prepared<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}
