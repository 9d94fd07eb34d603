use std::ops::{Deref, DerefMut};

use super::Rewind;

/// A value that is copied on its first write after a mark, and not at all otherwise: for a large
/// part of a state that few moves change. Read and write it through `*`.
pub struct UndoCell<T> {
    value: T,
    earlier: Vec<T>,
    saved_since_mark: bool,
}

impl<T> UndoCell<T> {
    /// Holds `value`.
    pub fn new(value: T) -> Self {
        Self { value, earlier: Vec::new(), saved_since_mark: true }
    }
}

impl<T> Deref for UndoCell<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: Clone> DerefMut for UndoCell<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        if !std::mem::replace(&mut self.saved_since_mark, true) {
            self.earlier.push(self.value.clone());
        }
        &mut self.value
    }
}

impl<T: Clone> Rewind for UndoCell<T> {
    type Mark = usize;

    #[inline]
    fn mark(&mut self) -> usize {
        self.saved_since_mark = false;
        self.earlier.len()
    }

    #[inline]
    fn rewind(&mut self, &mark: &usize) {
        self.saved_since_mark = false;
        if let Some(value) = self.earlier.drain(mark..).next() {
            self.value = value;
        }
    }

    fn fork(&self) -> Self {
        Self::new(self.value.clone())
    }
}
