//! The depth-first step, as native recursion that stores nothing for a node until it must pause.
//!
//! The budget of nodes is an argument and the result. Once it is `PAUSED`, each level leaves a frame
//! and returns; see `handover`.

use super::Mark;
use super::dfs::Dfs;
use super::marks::{is_small, with_copy};
use super::pass::Pause;
use super::variants::{RuleForm, Variant};
use crate::model::moves::{Cursor, put};
use crate::model::problem::{SearchProblem, apply};
use crate::model::undo::Rewind;

/// A child that is about to be searched.
#[derive(Clone, Copy)]
struct Child<M> {
    step: M,
    depth: usize,
    /// Where its moves go in the buffer.
    buffer_start: usize,
}

impl<P: SearchProblem> Dfs<'_, P> {
    /// Tries each move of a node at this depth. A call of the recursion holds the `OUTER` loop, and may
    /// have that of the next level inlined.
    #[inline(always)]
    fn try_moves<V: Variant<P>, const OUTER: bool>(
        &mut self,
        problem: &P,
        variant: &mut V,
        state: &mut P::State,
        mut cursor: P::Moves,
        depth: usize,
        mut budget: i64,
    ) -> i64 {
        if (OUTER && self.is_out_of_stack()) || (depth >= self.max_depth && !cursor.is_spent()) {
            return self.unwind(budget).leave_frame(state, cursor, depth, 0, None);
        }
        let mut taken = 0;
        loop {
            if OUTER && P::Moves::IS_LISTED && cursor.is_spent() {
                // It is not, but this way the compiler takes the loop to be hot, and inlines longer hooks.
                std::hint::cold_path();
                break;
            }
            let Some(step) = cursor.take_move(&self.store.items) else { break };
            taken += u32::from(!P::Moves::IS_LISTED);
            match self.skips(problem, variant, state, step) {
                Some(true) => break,
                Some(false) if self.is_due_after_skip() => {
                    return self.unwind(budget).leave_frame(state, cursor, depth, taken, None);
                }
                Some(false) => continue,
                None if variant.looks_up() && self.must_unwind => {
                    return self.unwind(budget).leave_frame(
                        state,
                        cursor,
                        depth,
                        taken,
                        Some(step),
                    );
                }
                None => budget = self.spend(budget),
            }
            if budget >= 0 {
                if V::KEEPS_PATH {
                    put(&mut self.moves, depth, step);
                }
                let child = Child { step, depth: depth + 1, buffer_start: cursor.listed().end };
                let is_last = cursor.is_spent();
                budget = self.try_move::<V, OUTER>(problem, variant, state, child, is_last, budget);
            }
            if budget < 0 {
                return self.leave_frame(state, cursor, depth, taken, Some(step));
            }
        }
        budget
    }

    /// Searches a child, and brings the state back unless the search pauses there.
    #[inline(always)]
    fn try_move<V: Variant<P>, const OUTER: bool>(
        &mut self,
        problem: &P,
        variant: &mut V,
        state: &mut P::State,
        child: Child<P::Move>,
        is_last: bool,
        budget: i64,
    ) -> i64 {
        if const { Self::COPIES } {
            with_copy(state, |copy| self.visit::<V, OUTER>(problem, variant, copy, child, budget))
        } else if const { P::UNDO.is_none() && is_small::<Mark<P>>() } {
            self.visit_and_rewind::<V, OUTER>(problem, variant, state, child, budget)
        } else {
            // After the last child, an ancestor's rewind will do, which spares a large copy.
            let comes_back = P::UNDO.is_some() || !is_last || variant.looks_up();
            self.engine.marks.take(child.depth - 1, state, comes_back);
            let budget = self.visit::<V, OUTER>(problem, variant, state, child, budget);
            if budget >= 0 {
                self.engine.marks.undo(problem, child.depth - 1, state, child.step);
            }
            budget
        }
    }

    /// A function of its own, so that no other kind of state has a mark in its stack frame.
    #[inline(always)]
    fn visit_and_rewind<V: Variant<P>, const OUTER: bool>(
        &mut self,
        problem: &P,
        variant: &mut V,
        state: &mut P::State,
        child: Child<P::Move>,
        budget: i64,
    ) -> i64 {
        let mut mark = state.mark();
        let budget = self.visit::<V, OUTER>(problem, variant, state, child, budget);
        if budget >= 0 {
            state.rewind_once(&mut mark);
        } else {
            self.engine.marks.put(child.depth - 1, mark);
        }
        budget
    }

    /// Makes a move, judges the child, and searches below it.
    #[inline(always)]
    fn visit<V: Variant<P>, const OUTER: bool>(
        &mut self,
        problem: &P,
        variant: &mut V,
        state: &mut P::State,
        child: Child<P::Move>,
        budget: i64,
    ) -> i64 {
        apply(problem, state, child.step);
        self.engine.open.nodes += u64::from(variant.looks_up());
        if let Some(stats) = variant.stats() {
            stats.note_node(child.depth);
        }
        if self.cuts(problem, variant, state) {
            return budget;
        }
        if variant.looks_up() && self.recall(problem, state, child.depth).is_some() {
            return budget;
        }
        let is_solved = self.accepts(problem, state);
        if is_solved && let Some(pause) = self.take(problem, variant, state, child.depth) {
            let stats = variant.stats();
            return Self::lend::<V, _>(state, |state| {
                self.pause_at(state, (child.depth, child.buffer_start), budget, pause, stats)
            });
        }
        let budget = self.descend::<V, OUTER>(problem, variant, state, child, is_solved, budget);
        if variant.looks_up() && budget >= 0 {
            self.remember(problem, state, child.depth);
        }
        budget
    }

    /// Lists a node's moves, and tries them.
    #[inline(always)]
    fn descend<V: Variant<P>, const OUTER: bool>(
        &mut self,
        problem: &P,
        variant: &mut V,
        state: &mut P::State,
        Child { depth, buffer_start, .. }: Child<P::Move>,
        is_solved: bool,
        budget: i64,
    ) -> i64 {
        // Two levels in each call halve the calls, and give each level branches of its own to predict.
        if const { OUTER && V::IS_SMALL } {
            let cursor = self.list_moves(problem, variant, state, buffer_start);
            return self.try_moves::<V, false>(problem, variant, state, cursor, depth, budget);
        }
        // A leaf needs no call. But an iterator is best made by the callee, which then sees its constants.
        if const { P::Moves::IS_LISTED } {
            let cursor = self.list_moves(problem, variant, state, buffer_start);
            if cursor.is_spent() {
                return budget;
            }
            Self::lend::<V, _>(state, |state| {
                problem.search_moves(self, state, budget, cursor, variant, depth)
            })
        } else if V::IS_SMALL && is_solved && self.list_moves(problem, variant, state, 0).is_spent()
        {
            budget
        } else {
            Self::lend::<V, _>(state, |state| {
                problem.search_node(self, state, budget, variant, depth)
            })
        }
    }

    /// Searches below the node that the explicit stack has just entered.
    #[inline(always)]
    pub(super) fn start<V: Variant<P>>(
        &mut self,
        variant: &mut V,
        state: &mut P::State,
        depth: usize,
        budget: i64,
    ) -> i64 {
        let (problem, start) = (self.rules.problem, self.buffer_end());
        if const { P::Moves::IS_LISTED } {
            let cursor = self.rules.cursor(state, self.store.lend(start));
            self.note_moves(&cursor, variant.stats());
            problem.search_moves(self, state, budget, cursor, variant, depth)
        } else {
            problem.search_node(self, state, budget, variant, depth)
        }
    }

    /// Gives a call a copy of a tiny state. The state itself then has no address and can stay in
    /// registers; in memory, a wide copy would stall on the narrow writes of the move before.
    #[inline(always)]
    fn lend<V: Variant<P>, T>(state: &mut P::State, call: impl FnOnce(&mut P::State) -> T) -> T {
        // A rule behind a call needs the address anyway.
        if const { Self::COPIES && size_of::<P::State>() <= 64 && !matches!(V::RULES, RuleForm::Called) }
        {
            with_copy(state, call)
        } else {
            call(state)
        }
    }

    #[inline(always)]
    fn list_moves<V: Variant<P>>(
        &mut self,
        problem: &P,
        variant: &mut V,
        state: &P::State,
        start: usize,
    ) -> P::Moves {
        let buffer = self.store.lend(start);
        let cursor = match V::RULES {
            RuleForm::None | RuleForm::All => problem.moves(state, buffer),
            RuleForm::Masked => self.rules.list_moves::<true>(problem, state, buffer),
            RuleForm::Called => self.rules.list_moves::<false>(problem, state, buffer),
        };
        self.note_moves(&cursor, variant.stats());
        cursor
    }

    #[inline(always)]
    fn cuts<V: Variant<P>>(&mut self, problem: &P, variant: &mut V, state: &mut P::State) -> bool {
        let which = V::RULES.on_nodes(&self.rules);
        let report = |_: &_, call| variant.stats().map_or((), |stats| stats.note_call(call));
        let cutoff = self.rules.on_node(which, problem, state, self.target(), report);
        if let Some(cutoff) = cutoff.filter(|_| V::NOTES_BOUNDS) {
            self.pass_over(cutoff.upper_bound);
        }
        cutoff.is_some()
    }

    /// If a rule skips the move, whether it skips all later ones too.
    #[inline(always)]
    fn skips<V: Variant<P>>(
        &mut self,
        problem: &P,
        variant: &mut V,
        state: &P::State,
        step: P::Move,
    ) -> Option<bool> {
        let which = V::RULES.on_moves(&self.rules);
        let report = |call| variant.stats().map_or((), |stats| stats.note_call(call));
        let cutoff = self.rules.on_move(which, problem, state, step, self.target(), report)?;
        if V::NOTES_BOUNDS {
            self.pass_over(cutoff.upper_bound);
        }
        Some(cutoff.rest)
    }

    /// Counts a solution and shows it to the visitor, and says why to pause at it, if at all.
    #[inline(always)]
    fn take<V: Variant<P>>(
        &mut self,
        problem: &P,
        variant: &mut V,
        state: &mut P::State,
        depth: usize,
    ) -> Option<Pause> {
        if let Some(stats) = variant.stats() {
            stats.note_goal();
        }
        let has_enough = if variant.looks_up() {
            self.count_solution(problem, state, true)
        } else {
            self.solutions_left -= 1;
            self.solutions_left == 0
        };
        let visit = |state: &mut _| variant.visit(self.node(problem, state, depth));
        if V::KEEPS_PATH && Self::lend::<V, _>(state, visit).is_break() {
            return Some(Pause::Visitor);
        }
        has_enough.then_some(Pause::Found)
    }
}

/// The recursive call, below a node that has been entered. As a method of the problem it lands in the
/// codegen unit of the problem's hooks, which can then be inlined without link-time optimisation.
trait Recurse: SearchProblem {
    #[inline(never)]
    fn search_node<V: Variant<Self>>(
        &self,
        dfs: &mut Dfs<'_, Self>,
        state: &mut Self::State,
        budget: i64,
        variant: &mut V,
        depth: usize,
    ) -> i64 {
        let cursor = dfs.list_moves(self, variant, state, 0);
        dfs.try_moves::<V, true>(self, variant, state, cursor, depth, budget)
    }

    #[inline(never)]
    fn search_moves<V: Variant<Self>>(
        &self,
        dfs: &mut Dfs<'_, Self>,
        state: &mut Self::State,
        budget: i64,
        cursor: Self::Moves,
        variant: &mut V,
        depth: usize,
    ) -> i64 {
        dfs.try_moves::<V, true>(self, variant, state, cursor, depth, budget)
    }
}

impl<P: SearchProblem> Recurse for P {}
