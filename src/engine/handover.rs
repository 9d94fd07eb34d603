//! Handing a subtree from the explicit stack to the recursion or to batches, and taking back the rest.

use super::batches::Batched;
use super::dfs::{Dfs, PAUSED};
use super::marks::with_copy;
use super::pass::{LoopKind, Pause};
use super::stats::Stats;
use super::variants::{Visitor, start_recursion};
use super::{Engine, NextMove};
use crate::model::moves::{Cursor, put};
use crate::model::problem::SearchProblem;
use crate::model::undo::Rewind;

/// How much of the native stack the recursion may use before it unwinds and starts afresh.
const STACK_BYTES: usize = 32 << 10;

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
                self.reserve = self.nodes_left() - nodes;
                self.budget = 0;
                self.book(nodes, solutions);
            }
            return batched;
        }
        Batched::Unsuited(most_nodes)
    }

    /// Adds what was searched without the memo.
    #[inline(always)]
    fn book(&mut self, nodes: u64, solutions: u64) {
        self.engine.open.sums.count.add_words(&[solutions]);
        self.engine.open.nodes += nodes;
    }

    /// Hands the subtree of the node just entered to the recursion, for at most so many nodes. If that
    /// pauses, its frames go on the stack.
    pub(super) fn recurse(
        &mut self,
        state: &mut P::State,
        depth: usize,
        most_nodes: u64,
        looks_up: bool,
        visitor: Option<&mut (dyn Visitor<P> + '_)>,
    ) {
        let nodes_left = self.nodes_left();
        let granted = nodes_left.min(most_nodes);
        let budget = granted.min(self.budget as u64) as i64;
        self.reserve = granted - budget as u64;
        let solutions = self.solutions_missing();
        self.solutions_left = solutions;
        self.must_unwind = false;
        self.stack_limit = stack_address().saturating_sub(STACK_BYTES);
        let open_above = self.engine.open.on_stack.len();

        let budget = start_recursion(self, state, (depth, budget), looks_up, visitor);

        self.budget = budget.max(0);
        let spent = granted - self.nodes_left();
        self.reserve = nodes_left - spent - self.budget as u64;
        if !looks_up {
            self.book(spent, solutions - self.solutions_left);
        }
        if budget == PAUSED {
            self.adopt_frames(state, depth);
            self.engine.open.on_stack[open_above..].reverse();
        } else if looks_up {
            self.remember_at(state, depth);
        }
    }

    #[inline(always)]
    pub(super) fn is_out_of_stack(&self) -> bool {
        stack_address() < self.stack_limit
    }

    /// Whether a node at the limit on depth has a move. The explicit stack then reports it.
    #[inline(always)]
    pub(super) fn goes_too_deep(&self, cursor: &P::Moves, depth: usize) -> bool {
        depth >= self.max_depth && self.store.has_move(cursor)
    }

    /// Gives back the budget of a recursion that is about to pause, and says that it is.
    #[inline(always)]
    pub(super) fn give_back(&mut self, budget: i64) -> i64 {
        self.reserve += budget as u64;
        PAUSED
    }

    /// Pauses at a solution, before any of its moves, which go in the buffer from `start`.
    #[cold]
    #[inline(never)]
    pub(super) fn pause_at(
        &mut self,
        state: &P::State,
        depth: usize,
        start: usize,
        budget: i64,
        pause: Pause,
        stats: Option<&mut Stats>,
    ) -> i64 {
        self.pause = Some(pause);
        let cursor = self.rules.cursor(state, self.store.lend(start));
        self.note_moves(&cursor, stats);
        self.give_back(budget);
        self.leave_frame(state, cursor, depth, 0, None)
    }

    /// Leaves a node's frame for the explicit stack to go on from, with the move that it is making.
    #[inline(always)]
    pub(super) fn leave_frame(
        &mut self,
        state: &P::State,
        cursor: P::Moves,
        depth: usize,
        taken: u32,
        step: Option<P::Move>,
    ) -> i64 {
        std::hint::cold_path();
        if const { Self::COPIES } {
            // A copy, so that the state itself needs no address.
            with_copy(
                state,
                #[inline(always)]
                |state| self.engine.push_unwound_copy(state, depth, cursor, taken, step),
            );
        } else {
            self.engine.push_unwound(cursor, taken, step);
        }
        PAUSED
    }

    /// Puts in order the frames that the recursion has left, deepest first, from this depth down.
    fn adopt_frames(&mut self, state: &mut P::State, top: usize) {
        let Engine { frames, marks, unwound_moves, next, .. } = &mut *self.engine;
        let mut start = frames[..top].last().map_or(0, |parent| parent.cursor.listed().end);
        frames[top..].reverse();
        for (depth, frame) in frames.iter_mut().enumerate().skip(top) {
            // A list's moves were not counted as they were taken.
            if P::Moves::IS_LISTED {
                let listed = frame.cursor.listed();
                frame.taken = (listed.next - start) as u32;
                start = listed.end;
            }
            match unwound_moves.pop().flatten() {
                Some(step) if !unwound_moves.is_empty() => put(&mut self.moves, depth, step),
                step => *next = step.map(|step| NextMove { step, from: frame.taken - 1 }),
            }
        }
        if const { Self::COPIES } {
            marks.rewind(frames.len() - 1, state);
        }
    }
}

impl<P: SearchProblem> Engine<P> {
    #[cold]
    #[inline(never)]
    fn push_unwound_copy(
        &mut self,
        state: &P::State,
        depth: usize,
        cursor: P::Moves,
        taken: u32,
        step: Option<P::Move>,
    ) {
        self.marks.put(depth, state.fork().mark());
        self.push_unwound(cursor, taken, step);
    }

    #[cold]
    #[inline(never)]
    fn push_unwound(&mut self, cursor: P::Moves, taken: u32, step: Option<P::Move>) {
        self.push_frame(cursor, taken);
        self.unwound_moves.push(step);
    }
}

/// Stacks grow downwards on every target that Rust has.
#[inline(always)]
fn stack_address() -> usize {
    let local = std::mem::MaybeUninit::<u8>::uninit();
    local.as_ptr().addr()
}
