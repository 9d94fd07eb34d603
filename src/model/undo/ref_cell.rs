use std::cell::{Ref, RefCell, RefMut};
use std::fmt::{self, Debug};
use std::hash::{Hash, Hasher};

use super::Rewind;

/// A part of a state that rules and orders bring up to date through `&`, and that is rewound with
/// the rest. It suits work that is carried from a node to its children, but only if a policy asks.
///
/// What it answers must not depend on the nodes at which it was asked.
///
/// ```
/// use tremaux::{Rewind, UndoArray, UndoRefCell};
///
/// let mut table = UndoRefCell::<UndoArray<u8>>::default();
/// let mark = table.mark();
/// table.borrow_mut().lengthen(1000, 5);
/// table.borrow_mut().set(7, 1);
/// table.rewind(&mark);
/// assert_eq!(table.borrow()[7], 5);
/// ```
#[derive(Default)]
pub struct UndoRefCell<T>(RefCell<T>);

impl<T> UndoRefCell<T> {
    /// Holds `value`.
    #[inline]
    pub fn new(value: T) -> Self {
        Self(RefCell::new(value))
    }

    /// As [`RefCell::borrow`].
    #[inline]
    pub fn borrow(&self) -> Ref<'_, T> {
        self.0.borrow()
    }

    /// As [`RefCell::borrow_mut`].
    #[inline]
    pub fn borrow_mut(&self) -> RefMut<'_, T> {
        self.0.borrow_mut()
    }
}

impl<T: Debug> Debug for UndoRefCell<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// It is worked out from the rest of the state, and may lag behind, so it hashes as nothing.
impl<T> Hash for UndoRefCell<T> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl<T: Rewind> Rewind for UndoRefCell<T> {
    type Mark = T::Mark;

    const HAS_TRAIL: bool = T::HAS_TRAIL;

    #[inline(always)]
    fn mark(&mut self) -> T::Mark {
        self.0.get_mut().mark()
    }

    #[inline(always)]
    fn rewind(&mut self, mark: &T::Mark) {
        self.0.get_mut().rewind(mark);
    }

    #[inline(always)]
    fn mark_into(&mut self, mark: &mut T::Mark) {
        self.0.get_mut().mark_into(mark);
    }

    #[inline(always)]
    fn rewind_once(&mut self, mark: &mut T::Mark) {
        self.0.get_mut().rewind_once(mark);
    }

    #[inline]
    fn fork(&self) -> Self {
        Self::new(self.borrow().fork())
    }

    #[inline(always)]
    fn changed(&mut self) {
        self.0.get_mut().changed();
    }
}
