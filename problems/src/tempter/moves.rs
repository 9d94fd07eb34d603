//! A move, and a list of them that fits in a register.

use super::direction::{Direction, Sides};

/// One branch of the search. Only orders that sweep the maze use those other than `Step`, which
/// decide the sweep's next open edge between two cells. [`Walk::route`](super::Walk::route) gives the steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Move {
    /// The dog takes a step.
    Step(Direction),
    /// The route will use the edge.
    Lay,
    /// The route will not use the edge.
    Bar,
    /// `Lay`, of the first edge of a sweep that follows the shape of the maze, not straight lines.
    LayNarrow,
    /// `Bar`, of that edge.
    BarNarrow,
}

/// The untried moves of a node.
#[derive(Clone, Copy, Debug)]
pub struct Moves(u32);

/// Each byte of a list is a set of moves, and the lowest bit goes first. So a set of exits is already
/// a list in compass order.
const BY_BIT: [Move; 8] = {
    let [up, right, down, left] = Direction::COMPASS;
    use Move::{Bar, BarNarrow, Lay, LayNarrow, Step};
    [Step(up), Step(right), Step(down), Step(left), Lay, Bar, LayNarrow, BarNarrow]
};

impl Moves {
    pub(super) const NONE: Self = Self(0);

    /// These moves, after `first`.
    #[inline(always)]
    pub(super) fn after(self, first: Move) -> Self {
        let bit = match first {
            Move::Step(exit) => exit as u32,
            Move::Lay => 4,
            Move::Bar => 5,
            Move::LayNarrow => 6,
            Move::BarNarrow => 7,
        };
        Self(self.0 << 8 | 1 << bit)
    }

    /// Set after set, each in compass order.
    #[inline(always)]
    pub(super) fn in_sets(sets: [Sides; 4]) -> Self {
        Self(u32::from_le_bytes(sets))
    }

    #[inline(always)]
    pub(super) fn in_compass_order(exits: Sides) -> Self {
        Self(exits.into())
    }
}

impl Iterator for Moves {
    type Item = Move;

    #[inline(always)]
    fn next(&mut self) -> Option<Move> {
        (self.0 != 0).then(|| {
            let lowest = self.0.trailing_zeros();
            self.0 &= self.0 - 1;
            BY_BIT[lowest as usize % 8]
        })
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, Some(self.0 as usize))
    }
}
