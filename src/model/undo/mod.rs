//! Restoring a state after a move: snapshots for small states, undo stacks for large ones.

mod array;
mod cell;
mod log;
mod on_demand;
mod per_node;
mod ref_cell;
mod reversible;
mod stack;

pub use array::UndoArray;
pub use cell::UndoCell;
pub use log::{Undo, UndoLog};
pub use on_demand::OnDemand;
pub use per_node::PerNode;
pub use ref_cell::UndoRefCell;
pub use stack::UndoStack;

/// A state that the engine can mark and later rewind to the mark.
///
/// Every `Clone` type has this, by snapshot. For a large state, use [`reversible!`](crate::reversible).
/// Marks are used like a stack: rewinding to one discards those taken after it.
pub trait Rewind: Sized {
    /// What it takes to come back.
    type Mark;

    /// Whether it records its changes, so that only a rewind frees their memory.
    #[doc(hidden)]
    const HAS_TRAIL: bool = true;

    /// Marks the present state.
    fn mark(&mut self) -> Self::Mark;

    /// Returns to a marked state. The mark stays good.
    fn rewind(&mut self, mark: &Self::Mark);

    /// An independent copy of the present state, without its history.
    fn fork(&self) -> Self;

    /// [`mark`](Self::mark), reusing the memory of an old one.
    #[inline(always)]
    fn mark_into(&mut self, mark: &mut Self::Mark) {
        *mark = self.mark();
    }

    /// [`rewind`](Self::rewind), where the mark is not needed again and may be left spoilt.
    #[inline(always)]
    fn rewind_once(&mut self, mark: &mut Self::Mark) {
        self.rewind(mark);
    }

    /// Drops whatever was worked out from the state. The engine calls it after a move or deduction.
    #[inline(always)]
    fn changed(&mut self) {}
}

impl<T: Clone> Rewind for T {
    type Mark = T;

    const HAS_TRAIL: bool = false;

    #[inline(always)]
    fn mark(&mut self) -> T {
        self.clone()
    }

    #[inline(always)]
    fn rewind(&mut self, mark: &T) {
        self.clone_from(mark);
    }

    #[inline]
    fn fork(&self) -> T {
        self.clone()
    }

    #[inline(always)]
    fn mark_into(&mut self, mark: &mut T) {
        mark.clone_from(self);
    }

    #[inline(always)]
    fn rewind_once(&mut self, mark: &mut T) {
        // A swap spares a state that owns heap memory a second copy.
        if std::mem::needs_drop::<T>() {
            std::mem::swap(self, mark);
        } else {
            self.clone_from(mark);
        }
    }
}

/// Implements `Debug` and `Hash` for an undo type as for the value that it derefs to.
macro_rules! show_and_hash_as_value {
    ($name:ident $(: $bound:path)?) => {
        impl<T: std::fmt::Debug $(+ $bound)?> std::fmt::Debug for $name<T> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                (**self).fmt(f)
            }
        }

        impl<T: std::hash::Hash $(+ $bound)?> std::hash::Hash for $name<T> {
            #[inline]
            fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
                (**self).hash(hasher);
            }
        }
    };
}

show_and_hash_as_value!(UndoArray: Copy);
show_and_hash_as_value!(UndoCell);
show_and_hash_as_value!(UndoLog: Undo);
show_and_hash_as_value!(UndoStack);
