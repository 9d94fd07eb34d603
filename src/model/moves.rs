//! The two ways to hand moves to the engine: an owned cursor, or its buffer.

use std::ops::{Deref, DerefMut};

use super::dice::Dice;

/// The untried moves of one node: a [`Listed`], or any `Iterator + Clone`.
///
/// An iterator is fastest when its `size_hint` has an upper limit of 0 as soon as it is spent.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot hand over moves of type `{M}`",
    note = "write `type Moves = Listed;` and end `moves` with `buffer.fill(..)` or `buffer.finish()`",
    note = "or name a small `Iterator + Clone` that borrows nothing, such as `Range` or `Bits`"
)]
pub trait Cursor<M>: Clone {
    #[doc(hidden)]
    fn take_move(&mut self, stored: &[M]) -> Option<M>;
    /// True only if no move is left; false promises nothing.
    #[doc(hidden)]
    fn is_spent(&self) -> bool;
    #[doc(hidden)]
    const IS_LISTED: bool = false;
    /// Whether it holds all its moves in one word, as a bit mask does.
    #[doc(hidden)]
    const IS_ONE_WORD: bool = false;
    #[doc(hidden)]
    #[inline(always)]
    fn listed(&self) -> Listed {
        Listed { next: 0, end: 0 }
    }
}

impl<M, I: Iterator<Item = M> + Clone> Cursor<M> for I {
    const IS_ONE_WORD: bool =
        size_of::<I>() == size_of::<Bits>() && align_of::<I>() == align_of::<Bits>();

    #[inline(always)]
    fn take_move(&mut self, _: &[M]) -> Option<M> {
        self.next()
    }

    #[inline(always)]
    fn is_spent(&self) -> bool {
        self.size_hint().1 == Some(0)
    }
}

/// Moves that were put in the engine's [`Buffer`].
#[derive(Clone, Copy, Debug)]
pub struct Listed {
    pub(crate) next: usize,
    /// A child's moves may start here.
    pub(crate) end: usize,
}

impl<M: Copy> Cursor<M> for Listed {
    #[inline(always)]
    fn take_move(&mut self, stored: &[M]) -> Option<M> {
        (self.next < self.end).then(|| {
            self.next += 1;
            stored[self.next - 1]
        })
    }

    #[inline(always)]
    fn is_spent(&self) -> bool {
        self.next >= self.end
    }

    const IS_LISTED: bool = true;

    #[inline(always)]
    fn listed(&self) -> Listed {
        *self
    }
}

/// The lists of all nodes on the path, end to end. It never shrinks, so most pushes are plain stores.
pub(crate) struct MoveStore<M> {
    pub items: Vec<M>,
    /// The seed on offer to the node being expanded, until an order takes it.
    pub noise: Option<u64>,
}

impl<M> Default for MoveStore<M> {
    fn default() -> Self {
        Self { items: Vec::new(), noise: None }
    }
}

impl<M: Copy> MoveStore<M> {
    #[inline(always)]
    pub fn lend(&mut self, start: usize) -> Buffer<'_, M> {
        Buffer { store: self, start, end: start }
    }

    /// Whether a cursor has a move left. Unlike [`Cursor::is_spent`], this is exact.
    #[inline(always)]
    pub fn has_move(&self, cursor: &impl Cursor<M>) -> bool {
        cursor.clone().take_move(&self.items).is_some()
    }
}

/// Makes room up to `index` and some way past it, and gives that room.
#[cold]
#[inline(never)]
fn grow<T: Copy>(items: &mut Vec<T>, index: usize, filler: T) -> &mut [T; FEW] {
    items.resize(index + 32, filler);
    items[index..].first_chunk_mut().expect("there is room")
}

/// Writes `items[index]`, growing `items` if it must.
#[inline(always)]
pub(crate) fn put<T: Copy>(items: &mut Vec<T>, index: usize, item: T) {
    match items.get_mut(index) {
        Some(slot) => *slot = item,
        None => _ = grow(items, index, item),
    }
}

/// Up to this many tests are cheaper with branches, which then predict the moves that follow.
const FEW: usize = 4;

/// An empty list that the engine lends to [`moves`](crate::SearchProblem::moves), so that no node
/// allocates. It derefs to the moves pushed so far.
pub struct Buffer<'a, M> {
    store: &'a mut MoveStore<M>,
    start: usize,
    end: usize,
}

impl<M: Copy> Buffer<'_, M> {
    /// Lists all of `moves`, which may borrow the state.
    #[inline(always)]
    pub fn fill(mut self, moves: impl IntoIterator<Item = M>) -> Listed {
        moves.into_iter().for_each(|step| self.push(step));
        self.finish()
    }

    /// Lists the candidates that are `legal`. Faster than filling from a filtered iterator, as it
    /// branches on the test only if the candidates are few.
    #[inline(always)]
    pub fn filter(
        mut self,
        candidates: impl IntoIterator<Item = M>,
        mut legal: impl FnMut(M) -> bool,
    ) -> Listed {
        let mut candidates = candidates.into_iter();
        // With one check for room, `moves` stays small enough to be inlined.
        if let (FEW, Some(FEW)) | (3, Some(3)) | (2, Some(2)) = candidates.size_hint()
            && let Some(first) = candidates.next()
        {
            let items = &mut self.store.items;
            // The mask is idle, but tells the compiler that the sum cannot overflow.
            let end = self.end & (usize::MAX >> 1);
            let room = match items.get_mut(end..end + FEW) {
                Some(room) => room,
                None => grow(items, end, first),
            };
            let mut len = 0;
            for step in std::iter::once(first).chain(candidates) {
                if legal(step) {
                    room[len] = step;
                    len += 1;
                }
            }
            return Listed { next: self.start, end: self.end + len };
        }
        for step in candidates {
            put(&mut self.store.items, self.end, step);
            self.end += usize::from(legal(step));
        }
        self.finish()
    }

    /// Adds one move.
    #[inline(always)]
    pub fn push(&mut self, step: M) {
        put(&mut self.store.items, self.end, step);
        self.end += 1;
    }

    /// Adds one move if it is `legal`. For many candidates, [`filter`](Self::filter) is faster.
    #[inline(always)]
    pub fn push_if(&mut self, legal: bool, step: M) {
        if legal {
            self.push(step);
        }
    }

    /// Sorts the moves, lowest key first. Ties keep their order, except under restarts, which then
    /// shuffle only the ties.
    #[inline]
    pub fn rank_by<K: Ord>(&mut self, key: impl FnMut(&M) -> K) {
        if let Some(mut dice) = self.take_dice() {
            dice.shuffle(self);
        }
        self.sort_by_key(key);
    }

    /// Under restarts, this node's dice. An order that takes them does its own shuffling, and the
    /// engine leaves its moves as given. They may change the order of the moves, not the set.
    #[inline]
    pub fn take_dice(&mut self) -> Option<Dice> {
        self.store.noise.take().map(Dice::new)
    }

    /// Hands over the moves pushed so far.
    #[inline(always)]
    pub fn finish(self) -> Listed {
        Listed { next: self.start, end: self.end }
    }
}

impl<M> Deref for Buffer<'_, M> {
    type Target = [M];

    #[inline]
    fn deref(&self) -> &[M] {
        &self.store.items[self.start..self.end]
    }
}

impl<M> DerefMut for Buffer<'_, M> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [M] {
        &mut self.store.items[self.start..self.end]
    }
}

/// The positions of the set bits of a word, lowest first: a cursor that fits in a register.
///
/// ```
/// assert!(tremaux::Bits(0b10110).eq([1, 2, 4]));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Bits(pub u64);

impl Iterator for Bits {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        (self.0 != 0).then(|| {
            let lowest = self.0.trailing_zeros();
            self.0 &= self.0 - 1;
            lowest
        })
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.0.count_ones() as usize;
        (left, Some(left))
    }
}
