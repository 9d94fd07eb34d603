//! Runs a policy's rules and move order on one node.

use std::cell::Cell;
use std::marker::PhantomData;
use std::ops::ControlFlow;

use crate::model::context::{Context, PassContext};
use crate::model::failures::Failures;
use crate::model::moves::{Buffer, Cursor, MoveStore};
use crate::model::observer::{Effect, RuleCall, Verdict};
use crate::model::policy::Policy;
use crate::model::policy::plan::MoveOrder;
use crate::model::policy::rulebook::Rulebook;
use crate::model::policy::schedule::{PRUNE_BIT, RuleMasks, Schedule};
use crate::model::problem::{ANY_VALUE, NO_VALUE, SearchProblem, cost_is_a_bound, value_of};
use crate::model::rule::{Deduced, Ruling, Skip};
use crate::model::undo::Rewind;

use super::pass::PassConfig;
use super::stats::Stats;

/// Why a node or move is not searched.
#[derive(Clone, Copy)]
pub(crate) struct Cutoff {
    pub verdict: Verdict,
    /// No solution that it held has a higher value.
    pub upper_bound: i64,
    /// Whether all later moves go with it.
    pub rest: bool,
}

/// Why a node or move is not searched, or else the most that a solution through it can be worth.
pub(crate) type Judged = ControlFlow<Cutoff, i64>;

/// The rules to run.
#[derive(Clone, Copy)]
pub(crate) enum Which<'a> {
    /// The declared rules with these bits, inlined.
    Inlined(u64),
    /// These, each by a call.
    Called(&'a [u8]),
}

pub(crate) struct RuleRunner<'a, P: SearchProblem> {
    pub problem: &'a P,
    pub schedule: &'a Schedule,
    pub(super) masks: RuleMasks,
    book: &'a Rulebook<P>,
    order: MoveOrder,
    /// Whether moves come in the problem's own order, so that a rule may skip all later ones.
    is_sorted: bool,
    pub(super) context: PassContext<'a>,
}

/// Repeats `$body` for each declared rule, with its test as a constant that the compiler inlines.
macro_rules! for_declared_rules {
    ($on_moves:literal, |$rule:ident, $test:ident| $body:block) => {
        for_declared_rules!(@ $on_moves $rule $test $body
            0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31)
    };
    (@ $on_moves:literal $rule:ident $test:ident $body:block $($index:literal)*) => {$(
        if const {
            matches!(P::RULES.tests.items[$index], Some(test) if test.kind().is_on_moves() == $on_moves)
        } {
            if let Some($test) = const { P::RULES.tests.items[$index] } {
                let $rule: u8 = $index;
                $body
            }
        }
    )*};
}

impl<'a, P: SearchProblem> RuleRunner<'a, P> {
    /// For use outside a search: the policy's first order, never shuffled.
    pub fn new(problem: &'a P, policy: &'a Policy<P>, counting: bool) -> Self {
        Self::with_schedule(problem, policy.rulebook(), policy.schedules().get(counting))
    }

    #[inline(always)]
    pub fn for_pass(problem: &'a P, book: &'a Rulebook<P>, config: &PassConfig<'a>) -> Self {
        let mut rules = Self::with_schedule(problem, book, config.schedule);
        (rules.order, rules.is_sorted) = (config.order, config.shuffle.is_none());
        (rules.context.number, rules.context.reveals_target) =
            (config.number, config.reveals_target);
        rules.context.failures = config.failures;
        rules
    }

    #[inline(always)]
    fn with_schedule(problem: &'a P, book: &'a Rulebook<P>, schedule: &'a Schedule) -> Self {
        let context = PassContext {
            settings: &schedule.settings,
            number: 0,
            limits: None,
            failures: Failures::default(),
            reveals_target: true,
            target_was_read: Cell::new(false),
        };
        let (masks, order) = (schedule.masks.unwrap_or_default(), schedule.plan.order);
        Self { problem, schedule, masks, book, order, is_sorted: true, context }
    }

    #[inline(always)]
    pub fn context(&self, target: i64) -> Context<'_, P> {
        Context { pass: &self.context, target, problem: PhantomData }
    }

    /// The moves of a state in the pass's order. With `INLINED`, that must not be an added one.
    ///
    /// Here and below, `problem` is an argument so that the recursion can keep it in a register.
    #[inline(always)]
    pub fn list_moves<const INLINED: bool>(
        &self,
        problem: &P,
        state: &P::State,
        buffer: Buffer<'_, P::Move>,
    ) -> P::Moves {
        let cx = self.context(NO_VALUE);
        macro_rules! declared_orders {
            ($($index:literal)*) => {$(
                if const { INLINED && $index < P::RULES.orders.len }
                    && let Some(order) = const { P::RULES.orders.items[$index] }
                    && self.order == MoveOrder::Named($index)
                {
                    return order.moves(problem, state, buffer, cx);
                }
            )*};
        }
        declared_orders!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
        match self.order {
            MoveOrder::Named(order) if !INLINED => {
                self.book.order(order).moves(problem, state, buffer, cx)
            }
            _ => problem.moves(state, buffer),
        }
    }

    /// Whether its rules and its order can all be inlined.
    pub fn can_inline(&self) -> bool {
        let declared = const { P::RULES.orders.len };
        self.schedule.masks.is_some()
            && !matches!(self.order, MoveOrder::Named(order) if usize::from(order) >= declared)
    }

    /// Runs rules on a node until one cuts it or no deduction changes it.
    #[inline(always)]
    pub fn on_node(
        &self,
        which: Which<'_>,
        problem: &P,
        state: &mut P::State,
        target: i64,
        mut report: impl FnMut(&P::State, RuleCall<P::Move>),
    ) -> Option<Cutoff> {
        if const { cost_is_a_bound::<P>() } && value_of(problem, state) < target {
            let upper_bound = value_of(problem, state);
            return Some(Cutoff { verdict: Verdict::Limit, upper_bound, rest: false });
        }
        let cx = self.context(target);
        // A deduction does all that it can in one call, so it waits for another's change.
        let mut last_to_change = None;
        'again: loop {
            macro_rules! run {
                ($rule:expr, $ruling:expr) => {
                    if last_to_change != Some($rule) {
                        let ruling = $ruling;
                        if let Ruling::Deduced(Deduced::Changed | Deduced::Failed) = ruling {
                            state.changed();
                        }
                        let call = self.call($rule, None, ruling, target);
                        report(state, call);
                        if call.effect == Effect::Changed {
                            last_to_change = Some($rule);
                            continue 'again;
                        } else if call.effect != Effect::Passed {
                            return Some(Self::cutoff(call));
                        }
                    }
                };
            }
            match which {
                Which::Called(rules) => {
                    for &rule in rules {
                        run!(rule, self.book.on_node(rule, problem, state, cx));
                    }
                }
                Which::Inlined(mask) => {
                    for_declared_rules!(false, |rule, test| {
                        if const { P::RULES.tests.len > 3 } && mask >> rule == 0 {
                            return None;
                        } else if mask & 1 << rule != 0 {
                            run!(rule, test.on_node(problem, state, cx));
                        }
                    });
                    if mask & PRUNE_BIT != 0 {
                        run!(u8::MAX, Ruling::Skip(problem.prune(state).into()));
                    }
                }
            }
            return None;
        }
    }

    /// Runs rules on a move until one skips it.
    #[inline(always)]
    pub fn on_move(
        &self,
        which: Which<'_>,
        problem: &P,
        state: &P::State,
        step: P::Move,
        target: i64,
        mut report: impl FnMut(RuleCall<P::Move>),
    ) -> Option<Cutoff> {
        let cx = self.context(target);
        macro_rules! run {
            ($rule:expr, $ruling:expr, $is_sorted:expr) => {
                let mut call = self.call($rule, Some(step), $ruling, target);
                if call.effect == Effect::CutRest && !$is_sorted {
                    call.effect = Effect::Cut;
                }
                report(call);
                if call.effect != Effect::Passed {
                    return Some(Self::cutoff(call));
                }
            };
        }
        match which {
            Which::Called(rules) => {
                for &rule in rules {
                    run!(rule, self.book.on_move(rule, problem, state, step, cx), self.is_sorted);
                }
            }
            Which::Inlined(mask) => {
                for_declared_rules!(true, |rule, test| {
                    if mask & 1 << rule != 0 {
                        run!(rule, test.on_move(problem, state, step, cx), true);
                    }
                });
            }
        }
        None
    }

    #[inline(always)]
    fn call(
        &self,
        rule: u8,
        step: Option<P::Move>,
        ruling: Ruling,
        target: i64,
    ) -> RuleCall<P::Move> {
        let effect_of = |skip| match skip {
            Skip::No => Effect::Passed,
            Skip::This => Effect::Cut,
            Skip::Rest => Effect::CutRest,
        };
        let (effect, bound) = match ruling {
            Ruling::Skip(skip) => (effect_of(skip), None),
            Ruling::Deduced(Deduced::Nothing) => (Effect::Passed, None),
            Ruling::Deduced(Deduced::Changed) => (Effect::Changed, None),
            Ruling::Deduced(Deduced::Failed) => (Effect::Cut, None),
            Ruling::Bound(bound, skip) if P::OBJECTIVE.falls_short(bound, target) => {
                (effect_of(skip), Some(bound))
            }
            Ruling::Bound(bound, _) => (Effect::Passed, Some(bound)),
        };
        RuleCall { rule: rule.into(), step, bound, effect }
    }

    #[inline(always)]
    fn cutoff(call: RuleCall<P::Move>) -> Cutoff {
        Cutoff {
            verdict: Verdict::Cut(call.rule),
            upper_bound: call.bound.map_or(NO_VALUE, |bound| P::OBJECTIVE.upper_bound(bound)),
            rest: call.effect == Effect::CutRest,
        }
    }
}

/// For callers outside the depth-first step. Each is compiled once.
impl<P: SearchProblem> RuleRunner<'_, P> {
    /// All the moves of a state, in the pass's order but never shuffled.
    pub fn moves<'s>(
        &self,
        state: &P::State,
        store: &'s mut MoveStore<P::Move>,
    ) -> impl Iterator<Item = P::Move> + use<'s, P> {
        let mut cursor = self.cursor(state, store.lend(0));
        std::iter::from_fn(move || cursor.take_move(&store.items))
    }

    #[inline(never)]
    pub(super) fn cursor(&self, state: &P::State, buffer: Buffer<'_, P::Move>) -> P::Moves {
        self.list_moves::<false>(self.problem, state, buffer)
    }

    /// Runs these rules on a node. If none cuts it, gives the most that a solution below can be worth.
    #[inline(never)]
    pub fn judge_node(&self, rules: &[u8], state: &mut P::State, target: i64) -> Judged {
        self.bound_node(Which::Called(rules), self.problem, state, target, None)
    }

    /// The same for a move.
    #[inline(never)]
    pub fn judge_move(&self, rules: &[u8], state: &P::State, step: P::Move, target: i64) -> Judged {
        self.bound_move(Which::Called(rules), self.problem, state, step, target, None)
    }

    /// Runs the deductions on a node that has been judged before, which then has the same state again.
    pub(super) fn deduce(&self, state: &mut P::State, target: i64) -> Judged {
        self.judge_node(&self.schedule.deductions, state, target)
    }
}

/// The same steps, inlined, for a loop that takes every node.
impl<P: SearchProblem> RuleRunner<'_, P> {
    #[inline(always)]
    pub(super) fn list_moves_fastest(
        &self,
        problem: &P,
        state: &P::State,
        buffer: Buffer<'_, P::Move>,
    ) -> P::Moves {
        match self.order {
            MoveOrder::Named(_) => self.cursor(state, buffer),
            _ => problem.moves(state, buffer),
        }
    }

    #[inline(always)]
    pub(super) fn bound_node(
        &self,
        which: Which<'_>,
        problem: &P,
        state: &mut P::State,
        target: i64,
        mut stats: Option<&mut Stats>,
    ) -> Judged {
        let mut most = i64::MAX;
        let report = |_: &_, call| Self::note_call(call, &mut most, &mut stats);
        match self.on_node(which, problem, state, target.max(ANY_VALUE), report) {
            Some(cutoff) => ControlFlow::Break(cutoff),
            None if cost_is_a_bound::<P>() => {
                ControlFlow::Continue(most.min(value_of(problem, state)))
            }
            None => ControlFlow::Continue(most),
        }
    }

    #[inline(always)]
    pub(super) fn bound_move(
        &self,
        which: Which<'_>,
        problem: &P,
        state: &P::State,
        step: P::Move,
        target: i64,
        mut stats: Option<&mut Stats>,
    ) -> Judged {
        let mut most = i64::MAX;
        let report = |call| Self::note_call(call, &mut most, &mut stats);
        let cutoff = self.on_move(which, problem, state, step, target.max(ANY_VALUE), report);
        cutoff.map_or(ControlFlow::Continue(most), ControlFlow::Break)
    }

    #[inline(always)]
    fn note_call(call: RuleCall<P::Move>, most: &mut i64, stats: &mut Option<&mut Stats>) {
        if let Some(bound) = call.bound {
            *most = P::OBJECTIVE.upper_bound(bound).min(*most);
        }
        if let Some(stats) = stats {
            std::hint::cold_path();
            stats.note_call(call);
        }
    }
}
