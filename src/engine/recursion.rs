//! The depth-first step, as native recursion that stores nothing for a node until it must pause.

use std::ops::ControlFlow;

use super::dfs::{Dfs, PAUSED};
use super::pass::Pause;
use super::rules::Which;
use super::stats::Stats;
use super::{Frame, Mark, NextMove};
use crate::model::moves::{Cursor, put};
use crate::model::observer::Node;
use crate::model::problem::{SearchProblem, apply};
use crate::model::undo::Rewind;

/// How much of the native stack the recursion may use before it unwinds and starts afresh.
const STACK_BYTES: usize = 20 << 10;
/// No call takes less, so a limit on bytes is also one on depth.
const LEAST_CALL_BYTES: usize = 2 * size_of::<usize>();

/// Whether copying a `T` costs less than a mispredicted branch.
const fn is_small<T>() -> bool {
    size_of::<T>() <= 64 && !std::mem::needs_drop::<T>()
}

/// Takes each solution of a listing, and may ask for a pause.
pub(crate) trait Visitor<P: SearchProblem> {
    fn visit(&mut self, node: Node<'_, P>) -> ControlFlow<()>;

    /// The recursion with this visitor inlined.
    fn recurse(
        &mut self,
        dfs: &mut Dfs<'_, P>,
        state: &mut P::State,
        at: Level,
        budget: i64,
    ) -> i64;
}

impl<P: SearchProblem, F: FnMut(Node<'_, P>) -> ControlFlow<()>> Visitor<P> for F {
    #[inline(always)]
    fn visit(&mut self, node: Node<'_, P>) -> ControlFlow<()> {
        self(node)
    }

    fn recurse(
        &mut self,
        dfs: &mut Dfs<'_, P>,
        state: &mut P::State,
        at: Level,
        budget: i64,
    ) -> i64 {
        dfs.expand(dfs.rules.problem, state, &mut Listing(self), at, budget)
    }
}

/// A node's depth, if the variant keeps track of that, and where its moves go in the buffer.
#[derive(Clone, Copy)]
pub(crate) struct Level {
    pub(super) depth: usize,
    pub(super) buffer_start: usize,
}

/// The recursion is compiled once for each of these that a program uses, so that a search pays only
/// for what it does.
pub(super) trait Variant<P: SearchProblem> {
    const RULES: RuleForm;
    /// Whether it keeps the depth and the moves that lead to each node.
    const KEEPS_PATH: bool = false;

    #[inline(always)]
    fn visit(&mut self, _: Node<'_, P>) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn stats(&mut self) -> Option<&mut Stats> {
        None
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RuleForm {
    /// No rule, and the given order. Idle rules would still crowd the registers.
    None,
    Inlined,
    Called,
}

/// Counts solutions, or pauses at one.
pub(super) struct Counting<const HAS_RULES: bool>;

impl<P: SearchProblem, const HAS_RULES: bool> Variant<P> for Counting<HAS_RULES> {
    const RULES: RuleForm = if HAS_RULES { RuleForm::Inlined } else { RuleForm::None };
}

struct Listing<'a, V>(&'a mut V);

impl<P: SearchProblem, V: Visitor<P>> Variant<P> for Listing<'_, V> {
    const RULES: RuleForm = RuleForm::Inlined;
    const KEEPS_PATH: bool = true;

    #[inline(always)]
    fn visit(&mut self, node: Node<'_, P>) -> ControlFlow<()> {
        self.0.visit(node)
    }
}

/// Any rules in any order, any visitor, and statistics.
pub(super) struct General<'a, 'v, P: SearchProblem> {
    pub visitor: Option<&'a mut (dyn Visitor<P> + 'v)>,
    pub stats: Option<&'a mut Stats>,
}

impl<P: SearchProblem> Variant<P> for General<'_, '_, P> {
    const RULES: RuleForm = RuleForm::Called;
    const KEEPS_PATH: bool = true;

    #[inline(always)]
    fn visit(&mut self, node: Node<'_, P>) -> ControlFlow<()> {
        self.visitor.as_mut().map_or(ControlFlow::Continue(()), |visitor| visitor.visit(node))
    }

    #[inline(always)]
    fn stats(&mut self) -> Option<&mut Stats> {
        self.stats.as_deref_mut()
    }
}

impl<P: SearchProblem> Dfs<'_, P> {
    /// Searches below a node that has been entered, and gives what is left of the budget.
    #[inline(never)]
    pub(super) fn expand<V: Variant<P>>(
        &mut self,
        problem: &P,
        state: &mut P::State,
        variant: &mut V,
        at: Level,
        mut budget: i64,
    ) -> i64 {
        if stack_address() < self.stack_limit {
            return self.pause_at(state, at, budget);
        }
        let (mut cursor, mut taken) = (self.list_moves::<V>(problem, state, at), 0);
        let below = Level {
            depth: if V::KEEPS_PATH { at.depth + 1 } else { 0 },
            buffer_start: cursor.buffer_end(),
        };
        variant
            .stats()
            .map(|stats| stats.note_moves(cursor.clone().take_move(&self.store.items).is_some()));
        while let Some(step) = cursor.take_move(&self.store.items) {
            taken += 1;
            match self.skips(problem, state, variant, step) {
                Some(true) => break,
                Some(false) => continue,
                None => {}
            }
            budget = self.spend(budget);
            if budget == PAUSED {
                self.engine.next = Some(NextMove { step, from: taken - 1 });
                let mark = if Self::COPIES { Some(state.mark()) } else { None };
                return self.unwind(Frame { cursor, taken, mark }, None);
            }
            if V::KEEPS_PATH {
                put(&mut self.moves, at.depth, step);
            }
            if Self::COPIES {
                budget = self.descend(problem, &mut state.fork(), variant, step, below, budget);
                if budget < 0 {
                    return self
                        .unwind(Frame { cursor, taken, mark: Some(state.mark()) }, Some(step));
                }
            } else {
                // After the last child, an ancestor's rewind will do.
                let comes_back = const { is_small::<Mark<P>>() } || !cursor.is_spent();
                let mut mark = if comes_back { self.mark(state) } else { None };
                budget = self.descend(problem, state, variant, step, below, budget);
                if budget < 0 {
                    return self.unwind(Frame { cursor, taken, mark }, Some(step));
                }
                self.undo(problem, state, &mut mark, step);
            }
        }
        budget
    }

    /// Makes a move, enters the child and searches below it.
    #[inline(always)]
    fn descend<V: Variant<P>>(
        &mut self,
        problem: &P,
        state: &mut P::State,
        variant: &mut V,
        step: P::Move,
        at: Level,
        budget: i64,
    ) -> i64 {
        apply(problem, state, step);
        variant.stats().map(|stats| stats.note_node(at.depth));
        if self.cuts(problem, state, variant) {
            return budget;
        }
        if self.accepts(problem, state) {
            variant.stats().map(Stats::note_goal);
            self.solutions_left -= 1;
            if V::KEEPS_PATH && variant.visit(self.node(problem, state, at.depth)).is_break() {
                self.pause = Some(Pause::Visitor);
                return self.pause_at(state, at, budget);
            }
            if self.solutions_left == 0 {
                self.pause = Some(Pause::Found);
                return self.pause_at(state, at, budget);
            }
        }
        self.expand(problem, state, variant, at, budget)
    }

    /// Whether each child is a copy of its parent, so that nothing is rewound.
    pub(super) const COPIES: bool =
        P::UNDO.is_none() && !<P::State as Rewind>::HAS_TRAIL && is_small::<P::State>();

    #[inline(always)]
    pub(super) fn node<'n>(
        &'n self,
        problem: &'n P,
        state: &'n P::State,
        depth: usize,
    ) -> Node<'n, P> {
        Node { problem, state, moves: &self.moves[..depth], target: self.target }
    }

    #[inline(always)]
    fn list_moves<V: Variant<P>>(&mut self, problem: &P, state: &P::State, at: Level) -> P::Moves {
        let buffer = self.store.lend(at.buffer_start);
        match V::RULES {
            RuleForm::None => problem.moves(state, buffer),
            RuleForm::Inlined => self.rules.list_moves::<true>(problem, state, buffer),
            RuleForm::Called => self.rules.list_moves::<false>(problem, state, buffer),
        }
    }

    #[inline(always)]
    fn which<'w, V: Variant<P>>(mask: u64, rules: &'w [u8]) -> Which<'w> {
        match V::RULES {
            RuleForm::None => Which::Inlined(0),
            RuleForm::Inlined => Which::Inlined(mask),
            RuleForm::Called => Which::Called(rules),
        }
    }

    #[inline(always)]
    fn cuts<V: Variant<P>>(&mut self, problem: &P, state: &mut P::State, variant: &mut V) -> bool {
        let which = Self::which::<V>(self.rules.masks.on_nodes, &self.rules.schedule.on_nodes);
        let report = |_: &_, call| variant.stats().map_or((), |stats| stats.note_call(call));
        let cutoff = self.rules.on_node(which, problem, state, self.target(), report);
        cutoff.inspect(|cutoff| self.pass_over(cutoff.upper_bound)).is_some()
    }

    /// If a rule skips the move, whether it skips all later ones too.
    #[inline(always)]
    fn skips<V: Variant<P>>(
        &mut self,
        problem: &P,
        state: &P::State,
        variant: &mut V,
        step: P::Move,
    ) -> Option<bool> {
        let which = Self::which::<V>(self.rules.masks.on_moves, &self.rules.schedule.on_moves);
        let report = |call| variant.stats().map_or((), |stats| stats.note_call(call));
        let cutoff = self.rules.on_move(which, problem, state, step, self.target(), report)?;
        self.pass_over(cutoff.upper_bound);
        Some(cutoff.rest)
    }

    /// Pauses at a node that has been entered, before any of its moves.
    #[cold]
    #[inline(never)]
    fn pause_at(&mut self, state: &mut P::State, at: Level, budget: i64) -> i64 {
        self.reserve += budget as u64;
        let cursor = self.rules.cursor(state, self.store.lend(at.buffer_start));
        let mark = if Self::COPIES { Some(state.mark()) } else { None };
        self.unwind(Frame { cursor, taken: 0, mark }, None)
    }

    /// Leaves a node's frame for the explicit stack to go on from.
    #[cold]
    #[inline(never)]
    fn unwind(&mut self, frame: Frame<P>, step: Option<P::Move>) -> i64 {
        self.engine.unwound.push((frame, step));
        PAUSED
    }

    /// Lets the recursion go at most this many levels down from here.
    #[inline(always)]
    pub(super) fn limit_stack(&mut self, levels: usize) {
        let bytes = levels.saturating_mul(LEAST_CALL_BYTES).min(STACK_BYTES);
        self.stack_limit = stack_address().saturating_sub(bytes);
    }
}

/// Stacks grow downwards on every target that Rust has.
#[inline(always)]
fn stack_address() -> usize {
    let local = std::mem::MaybeUninit::<u8>::uninit();
    local.as_ptr().addr()
}
