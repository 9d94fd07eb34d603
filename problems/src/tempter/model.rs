//! The search tree.

use tremaux::{Buffer, Key, Rules, SearchProblem};

use super::board::Board;
use super::walk::on_board;
use super::{MAX_CELLS, Move, Moves, Tempter, Walk, orders, rules};

impl SearchProblem for Tempter {
    type State = Walk;
    type Move = Move;
    type Moves = Moves;

    /// A sweep decides up to two edges for each cell, after its plan.
    const MAX_DEPTH: usize = 2 * MAX_CELLS + 1;
    const RULES: Rules<Self> = rules::RULES;

    #[inline]
    fn root(&self) -> Walk {
        Walk::new(self)
    }

    #[inline(always)]
    fn moves(&self, walk: &Walk, _: Buffer<'_, Move>) -> Moves {
        orders::compass(walk)
    }

    #[inline(always)]
    fn apply(&self, walk: &mut Walk, step: Move) {
        match step {
            Move::Step(exit) => on_board!(mut walk, |board| board.step(exit)),
            Move::Lay | Move::Bar | Move::Plan => {
                std::hint::cold_path();
                walk.enlarge(self).sweep(step);
            }
        }
    }

    #[inline(always)]
    fn goal(&self, walk: &Walk) -> bool {
        walk.steps_left() == 0 && walk.manhattan_distance() == 0
    }

    #[inline]
    fn key(&self, walk: &Walk, key: &mut Key) {
        on_board!(walk, |board| board.key(key));
    }
}
