use std::ops::Deref;

use super::Rewind;

/// A list that moves only add to, and that a rewind cuts back: the choices so far, or data for each
/// depth. It derefs to a slice for reading.
pub struct UndoStack<T>(Vec<T>);

impl<T> UndoStack<T> {
    /// Adds one item.
    #[inline]
    pub fn push(&mut self, item: T) {
        self.0.push(item);
    }

    /// Adds `len` copies of `filler`, and lends the older items and the new ones to write to.
    #[inline]
    pub fn grow(&mut self, len: usize, filler: T) -> (&[T], &mut [T])
    where
        T: Clone,
    {
        let start = self.0.len();
        self.0.resize(start + len, filler);
        let (older, new) = self.0.split_at_mut(start);
        (older, new)
    }
}

impl<T> Default for UndoStack<T> {
    #[inline]
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> From<Vec<T>> for UndoStack<T> {
    #[inline]
    fn from(items: Vec<T>) -> Self {
        Self(items)
    }
}

impl<T> Extend<T> for UndoStack<T> {
    #[inline]
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        self.0.extend(items);
    }
}

impl<T> Deref for UndoStack<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T: Clone> Rewind for UndoStack<T> {
    type Mark = usize;

    #[inline]
    fn mark(&mut self) -> usize {
        self.0.len()
    }

    #[inline]
    fn rewind(&mut self, &mark: &usize) {
        self.0.truncate(mark);
    }

    fn fork(&self) -> Self {
        Self(self.0.clone())
    }
}
