//! The bytes that a table or a walk may still take.

use std::sync::atomic::{AtomicUsize, Ordering};

/// What is left of a cap. Lists grow through it, on any thread.
pub(crate) struct Room(AtomicUsize);

impl Room {
    pub fn new(bytes: usize) -> Self {
        Self(bytes.into())
    }

    pub fn left(&self) -> usize {
        self.0.load(Ordering::Relaxed)
    }

    /// False if so many bytes are not left.
    pub fn take(&self, bytes: usize) -> bool {
        let take = |left: usize| left.checked_sub(bytes);
        self.0.fetch_update(Ordering::Relaxed, Ordering::Relaxed, take).is_ok()
    }

    pub fn give_back(&self, bytes: usize) {
        self.0.fetch_add(bytes, Ordering::Relaxed);
    }

    /// Makes room in `list` for so many more items, and says whether there was any.
    #[inline]
    pub fn reserve<T>(&self, list: &mut Vec<T>, more: usize) -> bool {
        if list.capacity() - list.len() >= more {
            return true;
        }
        let growth = self.take_growth(list.capacity(), list.len() + more, size_of::<T>());
        growth.inspect(|growth| list.reserve_exact(list.capacity() + growth - list.len())).is_some()
    }

    /// Drops up to so many items from the start of `list`, and takes back all the memory that it does not use.
    pub fn drop_first<T>(&self, list: &mut Vec<T>, items: usize) {
        let bytes = bytes_of(list);
        list.drain(..items.min(list.len()));
        list.shrink_to_fit();
        self.give_back(bytes - bytes_of(list));
    }

    /// A list doubles, or more while it is small, but takes no more than a quarter of what is left, as other lists grow with it.
    #[cold]
    fn take_growth(&self, capacity: usize, needed: usize, item_bytes: usize) -> Option<usize> {
        const FIRST_BYTES: usize = 1 << 10;
        const SMALL_BYTES: usize = 1 << 16;
        let item_bytes = item_bytes.max(1);
        let factor = if capacity * item_bytes < SMALL_BYTES { 3 } else { 1 };
        let wanted =
            (factor * capacity).max(FIRST_BYTES / item_bytes).min(self.left() / 4 / item_bytes);
        // Smaller steps would copy the list too often.
        let growth = wanted.max(capacity / 64).max(needed - capacity);
        self.take(growth * item_bytes).then_some(growth)
    }
}

/// The memory that a list holds.
#[inline]
pub(crate) fn bytes_of<T>(list: &Vec<T>) -> usize {
    list.capacity() * size_of::<T>()
}
