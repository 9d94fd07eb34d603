//! Handing a subtree from the explicit stack to the recursion or to batches, and taking back the rest.

use super::batches::Batched;
use super::dfs::{Dfs, PAUSED};
use super::pass::LoopKind;
use super::tally::Tally;
use super::variants::{Visitor, start_recursion};
use super::{Engine, NextMove};
use crate::model::moves::{Cursor, put};
use crate::model::problem::SearchProblem;
use crate::model::undo::Rewind;

impl<P: SearchProblem> Dfs<'_, P> {
    /// Counts the subtree of the node just entered in batches, if that suits it.
    #[inline(always)]
    pub(super) fn count_at_once(
        &mut self,
        state: &P::State,
        depth: usize,
        most_nodes: u64,
        has_visitor: bool,
    ) -> Batched {
        let only_counts = || {
            self.has_only_prune()
                && self.loop_kind == LoopKind::Inlined
                && self.slice.solutions.is_none()
                && !has_visitor
        };
        if const { Self::IS_TINY } && only_counts() {
            let batched = self.try_batches(state, depth, most_nodes);
            if let Batched::Counted(nodes, solutions) = batched {
                (self.reserve, self.budget) = (self.nodes_left() - nodes, 0);
                self.book(nodes, solutions);
            }
            return batched;
        }
        Batched::Unsuited(most_nodes)
    }

    /// Adds what was searched off the stack.
    #[inline(always)]
    fn book(&mut self, nodes: u64, solutions: u64) {
        let found = Tally { count: solutions.into(), ..Tally::default() };
        self.tally.count += &found.count;
        self.engine.open.credit(&found);
        self.engine.open.nodes += nodes;
    }

    /// Hands the subtree of the node just entered to the recursion, for at most so many nodes. If that
    /// pauses, its frames go on the stack.
    pub(super) fn recurse(
        &mut self,
        state: &mut P::State,
        depth: usize,
        most_nodes: u64,
        visitor: Option<&mut (dyn Visitor<P> + '_)>,
    ) {
        let nodes_left = self.nodes_left();
        let granted = nodes_left.min(most_nodes);
        let budget = granted.min(self.budget as u64) as i64;
        self.reserve = granted - budget as u64;
        let solutions = self.solutions_missing().map_or(u64::MAX, |missing| missing.saturated());
        self.solutions_left = solutions;
        self.limit_stack(self.config.max_depth - depth);

        let budget = start_recursion(self, state, depth, budget, visitor);

        self.budget = budget.max(0);
        let spent = granted - self.nodes_left();
        self.reserve = nodes_left - spent - self.budget as u64;
        self.book(spent, solutions - self.solutions_left);
        if budget == PAUSED {
            self.adopt_frames(state, depth);
        }
    }

    /// Puts in order the frames that the recursion has left, deepest first, from this depth down.
    fn adopt_frames(&mut self, state: &mut P::State, top: usize) {
        let Engine { frames, unwound_moves, next, .. } = &mut *self.engine;
        let mut start = frames[..top].last().map_or(0, |parent| parent.cursor.listed().end);
        frames[top..].reverse();
        for (depth, frame) in frames.iter_mut().enumerate().skip(top) {
            // A list's moves were not counted as they were taken.
            if P::Moves::IS_LISTED {
                let listed = frame.cursor.listed();
                (frame.taken, start) = ((listed.next - start) as u32, listed.end);
            }
            match unwound_moves.pop().flatten() {
                Some(step) if !unwound_moves.is_empty() => put(&mut self.moves, depth, step),
                step => {
                    *next = step.map(|step| NextMove { step, from: frame.taken - 1 });
                    if let Some(copy) = &frame.mark {
                        state.rewind(copy);
                    }
                }
            }
        }
    }
}
