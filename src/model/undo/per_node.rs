use std::cell::{Cell, Ref, RefCell};

use super::Rewind;

/// Work that rules, key and move order share, such as a flood fill: done when first asked for at a
/// node, and forgotten when the state changes. Make it a field of a
/// [`reversible!`](crate::reversible) state.
#[derive(Default)]
pub struct PerNode<T> {
    fresh: Cell<bool>,
    value: RefCell<T>,
}

impl<T> PerNode<T> {
    /// This node's value. If there is none yet, `compute` writes it over an old one, whose memory
    /// it can reuse.
    #[inline]
    pub fn get(&self, compute: impl FnOnce(&mut T)) -> Ref<'_, T> {
        if !self.fresh.replace(true) {
            compute(&mut self.value.borrow_mut());
        }
        self.value.borrow()
    }

    /// The memory, as working space for a move or a deduction. The value is forgotten.
    #[inline]
    pub fn scratch(&mut self) -> &mut T {
        self.fresh.set(false);
        self.value.get_mut()
    }
}

/// It is no part of the state's value, so it shows and hashes as nothing.
impl<T> std::fmt::Debug for PerNode<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("..")
    }
}

impl<T> std::hash::Hash for PerNode<T> {
    fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
}

impl<T: Default> Rewind for PerNode<T> {
    type Mark = ();

    const HAS_TRAIL: bool = false;

    #[inline(always)]
    fn mark(&mut self) {}

    #[inline(always)]
    fn rewind(&mut self, (): &()) {
        self.changed();
    }

    fn fork(&self) -> Self {
        Self::default()
    }

    #[inline(always)]
    fn changed(&mut self) {
        self.fresh.set(false);
    }
}
