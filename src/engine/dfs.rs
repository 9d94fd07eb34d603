//! One call of the engine: what the recursion and the explicit stack share.

use super::Engine;
use super::marks::is_small;
use super::memo::Counts;
use super::memo::call::MemoCall;
use super::memo::sums::Values;
use super::pass::{LoopKind, PassConfig, Pause, Slice};
use super::rules::RuleRunner;
use super::stats::Stats;
use super::tally::Tally;
use crate::model::count::Count;
use crate::model::moves::{Cursor, MoveStore};
use crate::model::observer::{Node, Observer};
use crate::model::policy::plan::MoveOrder;
use crate::model::policy::schedule::PRUNE_BIT;
use crate::model::problem::{ANY_VALUE, SearchProblem, value_of};
use crate::model::undo::Rewind;

/// The budget of a search that is pausing. Any other is the nodes left before the next poll.
pub(super) const PAUSED: i64 = -1;

/// What the recursion reads at every node lies here, and not behind another pointer.
pub(crate) struct Dfs<'a, P: SearchProblem> {
    pub(super) rules: RuleRunner<'a, P>,
    pub(super) target: i64,
    pub(super) values: Values,
    /// The recursion pauses after this many solutions.
    pub(super) solutions_left: u64,
    /// It goes no lower than this address on the native stack, and no deeper than this in the tree.
    pub(super) stack_limit: usize,
    pub(super) max_depth: usize,
    /// Set where a recursion that looks up its nodes is to enter no more.
    pub(super) must_unwind: bool,
    pub(super) memo: Option<MemoCall<'a>>,
    /// The engine's, for the time of the call.
    pub(super) moves: Vec<P::Move>,
    pub(super) store: MoveStore<P::Move>,
    /// The nodes that may be entered before the next poll, and after it.
    pub(super) budget: i64,
    pub(super) reserve: u64,
    interval: u64,
    /// The moves that rules may skip before the next poll.
    skips_left: u64,
    /// Set at a solution that ends the call.
    pub(super) pause: Option<Pause>,
    /// The engine's count of solutions that are not this call's, and that at which it is to pause.
    pub(super) counted_before: Count,
    pub(super) enough: Option<Count>,
    /// Whether a hit of the memo can bring it there.
    pub(super) pauses_at_hits: bool,
    pub(super) loop_kind: LoopKind,
    pub(super) engine: &'a mut Engine<P>,
    pub(super) config: &'a PassConfig<'a>,
    pub(super) slice: &'a Slice<'a>,
    pub(super) observer: Option<&'a mut dyn Observer<P>>,
}

impl<'a, P: SearchProblem> Dfs<'a, P> {
    #[inline(always)]
    pub(super) fn new(
        engine: &'a mut Engine<P>,
        mut rules: RuleRunner<'a, P>,
        config: &'a PassConfig<'a>,
        slice: &'a Slice<'a>,
        observer: Option<&'a mut dyn Observer<P>>,
    ) -> Self {
        let needs_frames = observer.is_some()
            || config.shuffle.is_some()
            || config.horizon.is_some()
            || config.max_discrepancies.is_some();
        let loop_kind = if needs_frames {
            LoopKind::Stack
        } else if engine.stats.is_some() || !rules.can_inline() {
            LoopKind::Called
        } else {
            LoopKind::Inlined
        };
        rules.context.target_was_read.set(engine.target_was_read);
        rules.context.limits = Some(&slice.interrupts);
        let interval = slice.interrupts.interval(engine.open.nodes);
        let budget = slice.budget.min(interval);
        let counted_before = engine.open.sums.count.clone();
        Self {
            rules,
            target: slice.target.max(ANY_VALUE),
            values: Values::after(engine.open.highest),
            solutions_left: 0,
            stack_limit: 0,
            max_depth: config.max_depth,
            must_unwind: false,
            memo: None,
            moves: std::mem::take(&mut engine.moves),
            store: std::mem::take(&mut engine.store),
            budget: budget as i64,
            reserve: slice.budget - budget,
            interval,
            skips_left: interval,
            pause: None,
            enough: slice.enough_after(&counted_before),
            counted_before,
            pauses_at_hits: slice.solutions.is_some()
                && config.memo.is_some_and(|memo| memo.counts != Counts::Nothing),
            loop_kind: loop_kind.max(config.loop_kind),
            engine,
            config,
            slice,
            observer,
        }
    }

    #[inline(always)]
    pub(super) fn finish(&mut self) -> Tally {
        let nodes = self.slice.budget - self.nodes_left();
        self.engine.target_was_read = self.rules.context.target_was_read.get();
        std::mem::swap(&mut self.engine.moves, &mut self.moves);
        std::mem::swap(&mut self.engine.store, &mut self.store);
        self.note_target_read();
        let open = &mut self.engine.open;
        open.highest = self.values.highest();
        Tally {
            nodes,
            count: open.sums.count.saturating_sub(&self.counted_before),
            upper_bound: self.values.passed_over.max(self.values.passed_over_before),
            cut_short: std::mem::take(&mut open.is_cut_short),
            by_value: open.sums.take_classes(),
        }
    }

    /// Whether each child is a copy of its parent, so that nothing is rewound.
    pub(super) const COPIES: bool =
        P::UNDO.is_none() && !<P::State as Rewind>::HAS_TRAIL && is_small::<P::State>();

    /// Whether it has the cheapest nodes of all: a tiny state, a bit mask for its cursor, and no score.
    pub(super) const IS_TINY: bool = Self::COPIES
        && !P::OBJECTIVE.is_scored()
        && size_of::<P::State>() <= 32
        && P::Moves::IS_ONE_WORD;

    /// Whether the pass has the given order, and no rule but perhaps `prune`.
    #[inline]
    pub(super) fn has_only_prune(&self) -> bool {
        self.config.schedule.plan.rules.len() == usize::from(self.rules.masks.on_nodes == PRUNE_BIT)
            && self.config.order == MoveOrder::Given
    }

    #[inline]
    pub(super) fn nodes_left(&self) -> u64 {
        self.reserve + self.budget.max(0) as u64
    }

    /// Takes one node from `budget`, which is `PAUSED` if there is none to be had.
    #[inline(always)]
    pub(super) fn spend(&mut self, budget: i64) -> i64 {
        let left = budget - 1;
        if left < 0 { self.poll() } else { left }
    }

    #[cold]
    #[inline(never)]
    fn poll(&mut self) -> i64 {
        if self.slice.interrupts.are_due() {
            return PAUSED;
        }
        self.interval = self.slice.interrupts.interval(self.interval.saturating_mul(2));
        let budget = self.reserve.min(self.interval);
        self.reserve -= budget;
        budget as i64 - 1
    }

    #[inline(always)]
    pub(super) fn target(&self) -> i64 {
        if const { P::OBJECTIVE.is_scored() } { self.target } else { 0 }
    }

    /// Notes that solutions worth up to this much were passed over as not good enough.
    #[inline(always)]
    pub(super) fn pass_over(&mut self, upper_bound: i64) {
        if const { P::OBJECTIVE.is_scored() } && upper_bound > self.values.passed_over {
            std::hint::cold_path();
            self.values.passed_over = upper_bound;
        }
    }

    /// Whether the state is a solution that is good enough.
    #[inline(always)]
    pub(super) fn accepts(&mut self, problem: &P, state: &P::State) -> bool {
        if !problem.goal(state) {
            return false;
        }
        if const { P::OBJECTIVE.is_scored() } {
            let value = value_of(problem, state);
            if value < self.target {
                self.pass_over(value);
                return false;
            }
            self.values.accept(value);
        }
        true
    }

    /// Whether to pause after a move that a rule has skipped. Such a move spends no budget.
    #[inline(always)]
    pub(super) fn is_due_after_skip(&mut self) -> bool {
        self.skips_left -= 1;
        self.skips_left == 0 && self.poll_after_skips()
    }

    #[cold]
    #[inline(never)]
    fn poll_after_skips(&mut self) -> bool {
        self.skips_left = self.interval;
        let is_due = self.slice.interrupts.are_due();
        if is_due {
            self.pause.get_or_insert(Pause::Budget);
        }
        is_due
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

    #[inline(always)]
    pub(super) fn note_moves(&self, cursor: &P::Moves, stats: Option<&mut Stats>) {
        if let Some(stats) = stats {
            stats.note_moves(self.store.has_move(cursor));
        }
    }
}
