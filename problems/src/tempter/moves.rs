//! A move, and a list of them that fits in a register.

use super::direction::{Direction, Sides};

/// One branch of the search. Only orders that sweep the maze use `Lay` and `Bar`, which decide
/// the next open edge between two cells. [`Walk::route`](super::Walk::route) gives the steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Move {
    /// The dog takes a step.
    Step(Direction),
    /// The route will use the edge.
    Lay,
    /// The route will not use the edge.
    Bar,
    /// The only move of its node: the sweep will go the narrowest way that can be found.
    Plan,
}

/// The untried moves of a node.
#[derive(Clone, Copy, Debug)]
pub struct Moves(u32);

/// Each byte of a list is a set of moves, and the lowest bit goes first. So a set of exits is already
/// a list in compass order.
const BY_BIT: [Move; 8] = {
    let [up, right, down, left] = Direction::COMPASS;
    use Move::{Bar, Lay, Plan, Step};
    [Step(up), Step(right), Step(down), Step(left), Lay, Bar, Plan, Plan]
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
            Move::Plan => 6,
        };
        Self(self.0 << 8 | 1 << bit)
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
