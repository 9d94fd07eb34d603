//! The moves to a node. Nodes share what their paths have in common, or a graph of states that lie
//! deep would take memory by the square of their number.

use std::rc::Rc;

use smallvec::SmallVec;

#[derive(Clone)]
pub(super) struct Path<M>(Option<Rc<Link<M>>>);

struct Link<M> {
    before: Path<M>,
    /// Never empty.
    moves: SmallVec<[M; 1]>,
    /// That of the whole path.
    len: usize,
}

impl<M: Copy> Path<M> {
    pub const EMPTY: Self = Self(None);

    pub fn len(&self) -> usize {
        self.0.as_ref().map_or(0, |link| link.len)
    }

    pub fn last(&self) -> Option<M> {
        self.0.as_ref()?.moves.last().copied()
    }

    pub fn followed_by(&self, moves: &[M]) -> Self {
        if moves.is_empty() {
            return self.clone();
        }
        let len = self.len() + moves.len();
        Self(Some(Rc::new(Link { before: self.clone(), moves: SmallVec::from_slice(moves), len })))
    }

    /// Its moves, and then `more`.
    pub fn to_vec_with(&self, more: &[M]) -> Vec<M> {
        let mut all = Vec::with_capacity(self.len() + more.len());
        all.extend(more.iter().rev());
        let mut path = self;
        while let Some(link) = &path.0 {
            all.extend(link.moves.iter().rev());
            path = &link.before;
        }
        all.reverse();
        all
    }
}

/// By a loop, as recursion would overflow the stack on a long path.
impl<M> Drop for Path<M> {
    fn drop(&mut self) {
        while let Some(mut link) = self.0.take().and_then(Rc::into_inner) {
            self.0 = link.before.0.take();
        }
    }
}
