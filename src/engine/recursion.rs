//! The depth-first step, as native recursion that stores nothing for a node until it must pause.
//!
//! The budget of nodes is an argument and the result. Once it is `PAUSED`, each level leaves a frame
//! and returns.

use super::dfs::{Dfs, PAUSED};
use super::pass::Pause;
use super::stats::Stats;
use super::variants::{RuleForm, Variant};
use super::{Engine, Mark};
use crate::model::moves::{Cursor, put};
use crate::model::observer::Node;
use crate::model::problem::{SearchProblem, apply};
use crate::model::undo::Rewind;

/// How much of the native stack the recursion may use before it unwinds and starts afresh.
const STACK_BYTES: usize = 20 << 10;
/// A call goes down two levels at most and takes two words at least, so a limit on bytes is also one
/// on depth.
const LEAST_BYTES_PER_LEVEL: usize = size_of::<usize>();

/// Whether a `T` is copied in a few instructions.
const fn is_small<T>() -> bool {
    size_of::<T>() <= 256 && !std::mem::needs_drop::<T>()
}

impl<P: SearchProblem> Dfs<'_, P> {
    /// Whether each child is a copy of its parent, so that nothing is rewound.
    pub(super) const COPIES: bool =
        P::UNDO.is_none() && !<P::State as Rewind>::HAS_TRAIL && is_small::<P::State>();

    /// Tries each move of a node at this depth.
    #[inline(always)]
    fn try_moves<V: Variant<P>, const IS_OUTER: bool>(
        &mut self,
        problem: &P,
        variant: &mut V,
        state: &mut P::State,
        mut cursor: P::Moves,
        depth: usize,
        mut budget: i64,
    ) -> i64 {
        if IS_OUTER && stack_address() < self.stack_limit {
            self.reserve += budget as u64;
            return self.leave_frame(state, cursor, 0, None, None);
        }
        let mut taken = 0;
        loop {
            if IS_OUTER && P::Moves::IS_LISTED && cursor.is_spent() {
                // It is not, but this way the compiler takes the loop to be hot, and inlines longer hooks.
                std::hint::cold_path();
                break;
            }
            let Some(step) = cursor.take_move(&self.store.items) else { break };
            taken += u32::from(!P::Moves::IS_LISTED);
            match self.skips(problem, variant, state, step) {
                Some(true) => break,
                Some(false) => continue,
                None => budget = self.spend(budget),
            }
            if budget < 0 {
                return self.leave_frame(state, cursor, taken, None, Some(step));
            }
            if V::KEEPS_PATH {
                put(&mut self.moves, depth, step);
            }
            let child = (depth + usize::from(V::KEEPS_PATH), cursor.listed().end);
            // After the last child, an ancestor's rewind will do, which spares a large copy.
            let comes_back = const { is_small::<Mark<P>>() } || !cursor.is_spent();
            let mut mark = if !Self::COPIES && comes_back { self.mark(state) } else { None };
            budget = if const { Self::COPIES } {
                self.visit::<V, IS_OUTER>(problem, variant, &mut state.fork(), step, child, budget)
            } else {
                self.visit::<V, IS_OUTER>(problem, variant, state, step, child, budget)
            };
            if budget < 0 {
                return self.leave_frame(state, cursor, taken, mark, Some(step));
            }
            self.undo(problem, state, &mut mark, step);
        }
        budget
    }

    /// Makes a move, and searches the child, given its depth and where its moves go in the buffer.
    #[inline(always)]
    fn visit<V: Variant<P>, const IS_OUTER: bool>(
        &mut self,
        problem: &P,
        variant: &mut V,
        state: &mut P::State,
        step: P::Move,
        (depth, start): (usize, usize),
        budget: i64,
    ) -> i64 {
        apply(problem, state, step);
        if let Some(stats) = variant.stats() {
            stats.note_node(depth);
        }
        if self.cuts(problem, variant, state) {
            return budget;
        }
        let is_solved = self.accepts(problem, state);
        if is_solved && let Some(pause) = self.take(problem, variant, state, depth) {
            let stats = variant.stats();
            return Self::lend::<V, _>(state, |state| {
                self.pause_at(state, start, budget, pause, stats)
            });
        }
        // Two levels in each call halve the calls, and give each level branches of its own to predict.
        if const { IS_OUTER && V::IS_SMALL } {
            let cursor = self.list_moves(problem, variant, state, start);
            return self.try_moves::<V, false>(problem, variant, state, cursor, depth, budget);
        }
        // A leaf needs no call. But an iterator is best made by the callee, which then sees its constants.
        if const { P::Moves::IS_LISTED } {
            let cursor = self.list_moves(problem, variant, state, start);
            if cursor.is_spent() {
                return budget;
            }
            Self::lend::<V, _>(state, |state| {
                problem.search_moves(self, state, budget, cursor, variant, depth)
            })
        } else if V::IS_SMALL
            && is_solved
            && self.list_moves(problem, variant, state, start).is_spent()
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
            call(&mut state.fork())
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
    fn note_moves(&self, cursor: &P::Moves, stats: Option<&mut Stats>) {
        if let Some(stats) = stats {
            stats.note_moves(cursor.clone().take_move(&self.store.items).is_some());
        }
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
        self.solutions_left -= 1;
        let visit = |state: &mut _| variant.visit(self.node(problem, state, depth));
        if V::KEEPS_PATH && Self::lend::<V, _>(state, visit).is_break() {
            return Some(Pause::Visitor);
        }
        (self.solutions_left == 0).then_some(Pause::Found)
    }

    #[inline(always)]
    pub(super) fn node<'n>(
        &'n self,
        problem: &'n P,
        state: &'n P::State,
        depth: usize,
    ) -> Node<'n, P> {
        Node { problem, state, moves: &self.moves[..depth], target: self.target }
    }

    /// Pauses at a solution, before any of its moves.
    #[cold]
    #[inline(never)]
    fn pause_at(
        &mut self,
        state: &P::State,
        start: usize,
        budget: i64,
        pause: Pause,
        stats: Option<&mut Stats>,
    ) -> i64 {
        (self.pause, self.reserve) = (Some(pause), self.reserve + budget as u64);
        let cursor = self.rules.cursor(state, self.store.lend(start));
        self.note_moves(&cursor, stats);
        self.leave_frame(state, cursor, 0, None, None)
    }

    /// Leaves a node's frame for the explicit stack to go on from, with the move that it is making.
    #[inline(always)]
    fn leave_frame(
        &mut self,
        state: &P::State,
        cursor: P::Moves,
        taken: u32,
        mark: Option<Mark<P>>,
        step: Option<P::Move>,
    ) -> i64 {
        #[cold]
        #[inline(never)]
        fn push<P: SearchProblem>(
            engine: &mut Engine<P>,
            cursor: P::Moves,
            taken: u32,
            mark: Option<Mark<P>>,
            step: Option<P::Move>,
        ) {
            engine.push_frame(cursor, taken, mark);
            engine.unwound_moves.push(step);
        }
        push(
            self.engine,
            cursor,
            taken,
            if Self::COPIES { Some(state.fork().mark()) } else { mark },
            step,
        );
        PAUSED
    }

    /// Lets the recursion go at most this many levels down from here.
    #[inline(always)]
    pub(super) fn limit_stack(&mut self, levels: usize) {
        let bytes = levels.saturating_mul(LEAST_BYTES_PER_LEVEL).min(STACK_BYTES);
        self.stack_limit = stack_address().saturating_sub(bytes);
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

/// Stacks grow downwards on every target that Rust has.
#[inline(always)]
fn stack_address() -> usize {
    let local = std::mem::MaybeUninit::<u8>::uninit();
    local.as_ptr().addr()
}
