use std::ops::Deref;

use super::Rewind;

/// A structure that knows how to take back its own edits.
pub trait Undo: Clone {
    /// What must be remembered of one edit.
    type Edit;

    /// Takes back the latest edit that still stands.
    fn undo(&mut self, edit: Self::Edit);
}

/// A structure with a stack of its edits, for when one short record can undo many writes, as in
/// dancing links. It derefs to the structure for reading.
pub struct UndoLog<T: Undo> {
    pub(super) value: T,
    edits: Vec<T::Edit>,
}

impl<T: Undo> UndoLog<T> {
    /// Starts with no edits.
    #[inline]
    pub fn new(value: T) -> Self {
        Self { value, edits: Vec::new() }
    }

    /// Makes an edit, which returns the record that undoes it.
    #[inline]
    pub fn edit(&mut self, edit: impl FnOnce(&mut T) -> T::Edit) {
        let record = edit(&mut self.value);
        if self.edits.len() == self.edits.capacity() {
            self.edits = grown(std::mem::take(&mut self.edits));
        }
        if self.edits.len() < self.edits.capacity() {
            self.edits.push(record);
        }
    }
}

impl<T: Undo> Deref for UndoLog<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: Undo> Rewind for UndoLog<T> {
    type Mark = usize;

    #[inline]
    fn mark(&mut self) -> usize {
        self.edits.len()
    }

    #[inline]
    fn rewind(&mut self, &mark: &usize) {
        while self.edits.len() > mark
            && let Some(edit) = self.edits.pop()
        {
            self.value.undo(edit);
        }
    }

    fn fork(&self) -> Self {
        Self::new(self.value.clone())
    }
}

/// It takes the list by value: a reference into the state would force the compiler to reload the
/// state's other fields after every write.
#[cold]
#[inline(never)]
fn grown<T>(mut edits: Vec<T>) -> Vec<T> {
    edits.reserve(1);
    edits
}
