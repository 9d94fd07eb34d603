use std::ops::Deref;

use super::{Rewind, Undo, UndoLog};

/// An array whose writes are undone on a rewind. It derefs to a slice for reading.
pub struct UndoArray<T: Copy> {
    log: UndoLog<Items<T>>,
}

#[derive(Clone)]
struct Items<T>(Vec<T>);

impl<T: Copy> Undo for Items<T> {
    type Edit = (u32, T);

    #[inline]
    fn undo(&mut self, (index, old): (u32, T)) {
        self.0[index as usize] = old;
    }
}

impl<T: Copy> UndoArray<T> {
    /// Writes one element, and returns what it held.
    #[inline]
    pub fn set(&mut self, index: usize, value: T) -> T {
        let old = self[index];
        self.log.edit(|items| {
            items.0[index] = value;
            (index as u32, old)
        });
        old
    }

    /// Replaces one element by a function of it.
    #[inline]
    pub fn update(&mut self, index: usize, change: impl FnOnce(T) -> T) {
        self.set(index, change(self[index]));
    }

    /// Makes it at least `len` long, as if the new elements had held `filler` from the start: a rewind
    /// undoes writes to them, but keeps them. So a large array can stay empty until it is needed.
    ///
    /// # Panics
    /// With 2³² elements or more.
    #[inline]
    pub fn lengthen(&mut self, len: usize, filler: T) {
        assert!(u32::try_from(len).is_ok(), "an UndoArray holds fewer than 2^32 elements");
        if len > self.len() {
            self.log.value.0.resize(len, filler);
        }
    }
}

impl<T: Copy> From<Vec<T>> for UndoArray<T> {
    /// # Panics
    /// With 2³² elements or more.
    #[inline]
    fn from(items: Vec<T>) -> Self {
        assert!(u32::try_from(items.len()).is_ok(), "an UndoArray holds fewer than 2^32 elements");
        Self { log: UndoLog::new(Items(items)) }
    }
}

impl<T: Copy> Default for UndoArray<T> {
    #[inline]
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<T: Copy> Deref for UndoArray<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.log.0
    }
}

impl<T: Copy> Rewind for UndoArray<T> {
    type Mark = usize;

    #[inline]
    fn mark(&mut self) -> usize {
        self.log.mark()
    }

    #[inline]
    fn rewind(&mut self, mark: &usize) {
        self.log.rewind(mark);
    }

    fn fork(&self) -> Self {
        Self { log: self.log.fork() }
    }
}
