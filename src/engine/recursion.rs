//! The depth-first step, as native recursion that stores nothing for a node until it must pause.
//!
//! `try_moves` loops over a node's moves, `visit` makes one and judges the child, and `descend` goes on
//! below it. `try_move` stands between the first two, and brings the state back.
//!
//! The budget of nodes is an argument and the result. Once it is `PAUSED`, each level leaves a frame
//! and returns; see `handover`.

use super::Mark;
use super::dfs::Dfs;
use super::marks::{is_small, with_copy};
use super::pass::Pause;
use super::rules::Cutoff;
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
        if (OUTER && self.is_out_of_stack()) || self.goes_too_deep(&cursor, depth) {
            self.give_back(budget);
            return self.leave_frame(state, cursor, depth, 0, None);
        }
        let mut taken = 0;
        while let Some(step) = cursor.take_move(&self.store.items) {
            taken += u32::from(!P::Moves::IS_LISTED);
            if let Some(skip) = self.skips(problem, variant, state, step) {
                if skip.rest {
                    break;
                } else if self.is_due_after_skip() {
                    self.give_back(budget);
                    return self.leave_frame(state, cursor, depth, taken, None);
                }
                continue;
            }
            budget = if variant.looks_up() && self.must_unwind {
                self.give_back(budget)
            } else {
                self.spend(budget)
            };
            if budget < 0 {
                return self.leave_frame(state, cursor, depth, taken, Some(step));
            }
            if V::KEEPS_PATH {
                put(&mut self.moves, depth, step);
            }
            let child = Child { step, depth: depth + 1, buffer_start: cursor.listed().end };
            let is_last = cursor.is_spent();
            budget = self.try_move::<V, OUTER>(problem, variant, state, child, is_last, budget);
            if budget < 0 {
                return self.leave_frame(state, cursor, depth, taken, Some(step));
            }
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
        let mut opened = None;
        if variant.looks_up() && self.recall(problem, state, child.depth, &mut opened).is_some() {
            return budget;
        }
        let is_solved = self.accepts(problem, state);
        let budget =
            if is_solved && let Some(pause) = self.take(problem, variant, state, child.depth) {
                Self::lend::<V, _>(
                    state,
                    #[inline(always)]
                    |state| {
                        self.pause_at(
                            state,
                            child.depth,
                            child.buffer_start,
                            budget,
                            pause,
                            variant.stats(),
                        )
                    },
                )
            } else {
                self.descend::<V, OUTER>(problem, variant, state, child, is_solved, budget)
            };
        match opened {
            Some(node) if budget >= 0 => self.remember(problem, state, node),
            Some(node) => self.engine.open.on_stack.push(node),
            None => {}
        }
        budget
    }

    /// Tries the moves of a child that has been judged.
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
        // The benchmark's `trees` take 6% longer on average without this, and up to 18%.
        if const { OUTER && V::IS_SMALL } {
            let cursor = self.list_moves(problem, variant, state, buffer_start);
            if cursor.is_spent() {
                return budget;
            }
            return self.try_moves::<V, false>(problem, variant, state, cursor, depth, budget);
        }
        // Most solutions are leaves, which need no call.
        if const { V::IS_SMALL } && is_solved {
            let cursor = self.list_moves(problem, variant, state, buffer_start);
            if !self.store.has_move(&cursor) {
                return budget;
            }
        }
        Self::lend::<V, _>(
            state,
            #[inline(always)]
            |state| problem.search_node(self, state, budget, variant, depth, buffer_start),
        )
    }

    /// Gives a call a copy of a tiny state. The state itself then has no address and can stay in registers.
    /// In memory, a wide copy of an array stalls on the narrow writes of the move before: the benchmark's
    /// corner-to-corner walks take 80% longer without this.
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
            with_copy(
                state,
                #[inline(always)]
                |copy| self.visit::<V, OUTER>(problem, variant, copy, child, budget),
            )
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
            RuleForm::OnlyPrune | RuleForm::All => problem.moves(state, buffer),
            RuleForm::Masked => self.rules.list_moves::<true>(problem, state, buffer),
            RuleForm::Called => self.rules.list_moves::<false>(problem, state, buffer),
        };
        self.note_moves(&cursor, variant.stats());
        cursor
    }

    #[inline(always)]
    fn cuts<V: Variant<P>>(&mut self, problem: &P, variant: &mut V, state: &mut P::State) -> bool {
        let which = V::RULES.on_nodes(&self.rules);
        let report = |_: &_, call| variant.note_call(call);
        let cutoff = self.rules.on_node(which, problem, state, self.target(), report);
        if let Some(cutoff) = cutoff.filter(|_| V::NOTES_BOUNDS) {
            self.pass_over(cutoff.upper_bound);
        }
        cutoff.is_some()
    }

    /// Why a rule skips the move, if one does.
    #[inline(always)]
    fn skips<V: Variant<P>>(
        &mut self,
        problem: &P,
        variant: &mut V,
        state: &P::State,
        step: P::Move,
    ) -> Option<Cutoff> {
        let which = V::RULES.on_moves(&self.rules);
        let report = |call| variant.note_call(call);
        let cutoff = self.rules.on_move(which, problem, state, step, self.target(), report)?;
        if V::NOTES_BOUNDS {
            self.pass_over(cutoff.upper_bound);
        }
        Some(cutoff)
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

/// The recursion's calls. As methods of the problem they land in the codegen unit of the problem's
/// hooks, which can then be inlined without link-time optimisation.
pub(super) trait Recurse: SearchProblem {
    /// Searches below the node that the explicit stack has just entered.
    #[inline(never)]
    fn search_subtree<V: Variant<Self>>(
        &self,
        dfs: &mut Dfs<'_, Self>,
        state: &mut Self::State,
        budget: i64,
        variant: &mut V,
        depth: usize,
    ) -> i64 {
        let buffer_start = dfs.buffer_end();
        self.search_node(dfs, state, budget, variant, depth, buffer_start)
    }

    /// The recursive call, below a node that has been entered.
    #[inline(never)]
    fn search_node<V: Variant<Self>>(
        &self,
        dfs: &mut Dfs<'_, Self>,
        state: &mut Self::State,
        budget: i64,
        variant: &mut V,
        depth: usize,
        buffer_start: usize,
    ) -> i64 {
        let cursor = dfs.list_moves(self, variant, state, buffer_start);
        dfs.try_moves::<V, true>(self, variant, state, cursor, depth, budget)
    }
}

impl<P: SearchProblem> Recurse for P {}
