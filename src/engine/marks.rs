//! The ways back to the nodes on the path. They lie on the heap, however large a state is.

use super::Mark;
use crate::model::problem::SearchProblem;
use crate::model::undo::Rewind;

/// Whether a `T` is copied in a few instructions.
pub(super) const fn is_small<T>() -> bool {
    size_of::<T>() <= 256 && !std::mem::needs_drop::<T>()
}

/// A function of its own, so that only those who call it have a state in their stack frame.
#[inline(always)]
pub(super) fn with_copy<S: Rewind, T>(state: &S, call: impl FnOnce(&mut S) -> T) -> T {
    call(&mut state.fork())
}

/// One for each depth. A mark that is spent stays, so that its memory can be used again.
pub(super) struct Marks<P: SearchProblem>(Vec<Option<Slot<P>>>);

struct Slot<P: SearchProblem> {
    mark: Mark<P>,
    is_live: bool,
}

impl<P: SearchProblem> Marks<P> {
    pub const NEW: Self = Self(Vec::new());

    /// Marks the node at this depth before a move, if the search `comes_back` to it.
    #[inline(always)]
    pub fn take(&mut self, depth: usize, state: &mut P::State, comes_back: bool) {
        if const { P::UNDO.is_some() } {
            return;
        }
        match self.0.get_mut(depth) {
            Some(Some(slot)) => {
                slot.is_live = comes_back;
                if comes_back {
                    state.mark_into(&mut slot.mark);
                }
            }
            _ if comes_back => self.take_first(depth, state),
            _ => {}
        }
    }

    #[cold]
    #[inline(never)]
    fn take_first(&mut self, depth: usize, state: &mut P::State) {
        self.put(depth, state.mark());
    }

    #[cold]
    #[inline(never)]
    pub fn put(&mut self, depth: usize, mark: Mark<P>) {
        while self.0.len() <= depth {
            self.0.push(None);
        }
        self.0[depth] = Some(Slot { mark, is_live: true });
    }

    /// Takes back the move that was made at this depth.
    #[inline(always)]
    pub fn undo(&mut self, problem: &P, depth: usize, state: &mut P::State, step: P::Move) {
        if let Some(undo) = const { P::UNDO } {
            undo(problem, state, step);
            state.changed();
        } else if let Some(Some(Slot { mark, is_live: true })) = self.0.get_mut(depth) {
            state.rewind_once(mark);
        }
    }

    /// Goes back to the node at this depth, whose mark stays good.
    pub fn rewind(&self, depth: usize, state: &mut P::State) {
        if let Some(Some(slot)) = self.0.get(depth) {
            state.rewind(&slot.mark);
        }
    }
}
