//! The explicit stack: it goes on from a pause, and takes the nodes that need a record of their own.

use super::NextMove;
use super::batches::Batched;
use super::dfs::{Dfs, PAUSED};
use super::open_nodes::Lookup;
use super::pass::{LoopKind, Pause};
use super::rules::Which;
use super::tally::Tally;
use super::variants::Visitor;
use crate::model::count::Count;
use crate::model::moves::put;
use crate::model::observer::{Effect, Node, RuleCall, Verdict};
use crate::model::problem::{NO_VALUE, SearchProblem, apply, value_of};

/// Shows the observer, if there is one, an event at the node with this state and depth.
macro_rules! observe {
    ($dfs:ident, $event:ident($state:ident, $depth:expr $(, $detail:expr)?)) => {
        if let Some(observer) = &mut $dfs.observer {
            let (problem, moves) = ($dfs.rules.problem, &$dfs.moves[..$depth]);
            observer.$event(Node { problem, state: $state, moves, target: $dfs.target } $(, $detail)?);
        }
    };
}

/// Tells the memo, the statistics and the observer of a rule's call.
macro_rules! report {
    ($dfs:ident, $state:ident, $depth:expr, $call:ident) => {{
        if $call.effect != Effect::Passed && $dfs.rules.schedule.nonlocal >> $call.rule & 1 != 0 {
            $dfs.engine.open.leave_incomplete();
        }
        if let Some(stats) = &mut $dfs.engine.stats {
            stats.note_call($call);
        }
        observe!($dfs, rule($state, $depth, $call));
    }};
}

type AnyVisitor<'a, 'v, P> = Option<&'a mut (dyn Visitor<P> + 'v)>;

impl<P: SearchProblem> Dfs<'_, P> {
    /// At the top of each turn, `state` is that of the deepest frame.
    pub(super) fn search(
        &mut self,
        state: &mut P::State,
        mut visitor: AnyVisitor<'_, '_, P>,
    ) -> Pause {
        let problem = self.rules.problem;
        loop {
            // The depth of the node to enter.
            let depth = self.engine.frames.len();
            let mut next = None;
            if depth > 0 {
                next = self.engine.next.take().or_else(|| self.next_move(state));
            }
            if depth > 0 && next.is_none() {
                self.leave(state);
            } else {
                let is_too_deep = depth > self.config.max_depth;
                self.budget = if is_too_deep { self.budget } else { self.spend(self.budget) };
                if is_too_deep || self.budget == PAUSED {
                    self.engine.next = next;
                    self.settle_values();
                    return if is_too_deep { Pause::TooDeep } else { Pause::Budget };
                }
                if let Some(NextMove { step, .. }) = next {
                    self.go_down(problem, state, step);
                }
                self.enter(state, depth, visitor.as_deref_mut());
            }
            if self.engine.frames.len() <= self.engine.min_depth {
                self.settle_values();
                return Pause::Done;
            }
            if self.engine.frames.len() <= depth {
                self.go_up(state);
            }
            if let Some(pause) = self.pause {
                self.settle_values();
                return pause;
            }
        }
    }

    /// Makes the move that the deepest frame gave last.
    #[inline(always)]
    pub(super) fn go_down(&mut self, problem: &P, state: &mut P::State, step: P::Move) {
        let (mark, depth) = (self.mark(state), self.engine.depth());
        let frame = &mut self.engine.frames[depth];
        frame.mark = mark;
        self.engine.discrepancies +=
            u64::from(frame.taken > 1 && self.config.max_discrepancies.is_some());
        put(&mut self.moves, depth, step);
        apply(problem, state, step);
    }

    /// Comes back to the deepest frame from its child.
    #[inline(always)]
    fn go_up(&mut self, state: &mut P::State) {
        let depth = self.engine.depth();
        let frame = &mut self.engine.frames[depth];
        let mut mark = frame.mark.take();
        self.engine.discrepancies -=
            u64::from(frame.taken > 1 && self.config.max_discrepancies.is_some());
        self.engine.spent_depth = self.engine.spent_depth.min(depth);
        self.undo(self.rules.problem, state, &mut mark, self.moves[depth]);
        observe!(self, back(state, depth));
    }

    /// Judges the node that `state` has just reached, and gives it a frame unless it is done with.
    #[inline(always)]
    fn enter(&mut self, state: &mut P::State, depth: usize, mut visitor: AnyVisitor<'_, '_, P>) {
        let (problem, target) = (self.rules.problem, self.target());
        self.engine.open.nodes += 1;
        self.note_target(depth, target);
        if let Some(stats) = &mut self.engine.stats {
            stats.note_node(depth);
        }
        observe!(self, enter(state, depth));

        let rules = Which::Called(&self.rules.schedule.on_nodes);
        let report = |state: &P::State, call: RuleCall<_>| report!(self, state, depth, call);
        if let Some(cutoff) = self.rules.on_node(rules, problem, state, target, report) {
            self.pass_over(cutoff.upper_bound);
            return self.close_at_once(state, depth, cutoff.verdict);
        }
        // The nodes that may follow below this one before the memo wants to see another.
        let mut unrecorded = u64::MAX;
        if let Some(memo) = &self.config.memo {
            unrecorded = self.engine.open.nodes_to_skip(memo, depth);
            if unrecorded == 0 && self.is_remembered(state, depth) {
                return;
            }
        }

        let is_solved = self.accepts(problem, state);
        if is_solved {
            self.take_solution(state, depth, visitor.as_deref_mut());
        }
        let is_watched = self.rules.schedule.nonlocal != 0 && self.engine.open.has_entries();
        if unrecorded > 1
            && self.loop_kind != LoopKind::Stack
            && self.pause.is_none()
            && !is_watched
        {
            match self.count_at_once(state, depth, unrecorded - 1, visitor.is_some()) {
                Batched::Counted(..) => return,
                Batched::Unsuited(most_nodes) => {
                    return self.recurse(state, depth, most_nodes, visitor);
                }
                Batched::TooLarge => {}
            }
        }
        self.push_frame(state);
        if self.observer.is_some() || self.engine.stats.is_some() {
            let has_moves = self.engine.has_untried(depth, &self.store);
            if let Some(stats) = &mut self.engine.stats {
                stats.note_moves(has_moves);
            }
            let verdict = match () {
                () if is_solved => Verdict::Goal,
                () if !has_moves => Verdict::DeadEnd,
                () if self.config.horizon == Some(depth as u64) => Verdict::Limit,
                () => Verdict::Branch,
            };
            observe!(self, judged(state, depth, verdict));
            if !has_moves && self.pause.is_none() {
                self.leave(state);
            }
        }
    }

    /// Asks the memo about the node, and says whether that settles it.
    #[inline(always)]
    fn is_remembered(&mut self, state: &P::State, depth: usize) -> bool {
        let Some(memo) = &self.config.memo else { return false };
        self.settle_values();
        let problem = self.rules.problem;
        let lookup = Lookup {
            depth,
            value: value_of(problem, state),
            target: self.target(),
            horizon: self.config.horizon,
            fewer_than: self.slice.is_exact.then(|| self.solutions_missing()).flatten(),
        };
        if !self.engine.open.look_up(memo, &lookup, |key| problem.key(state, key)) {
            return false;
        }
        let known = &mut self.engine.open.known;
        let solutions = known.count != 0;
        // Only what falls short of the target is passed over.
        known.upper_bound = if solutions { NO_VALUE } else { known.upper_bound };
        self.tally.absorb(known);
        if solutions && self.solutions_missing().is_some_and(|missing| missing == 0) {
            self.pause = Some(Pause::Found);
        }
        observe!(self, remembered(state, depth, &self.engine.open.known.count));
        self.close_at_once(state, depth, Verdict::Memo { solutions });
        true
    }

    #[inline(always)]
    fn close_at_once(&mut self, state: &P::State, depth: usize, verdict: Verdict) {
        observe!(self, judged(state, depth, verdict));
        if let Some(observer) = &mut self.observer {
            observer.leave(depth);
        }
    }

    fn take_solution(&mut self, state: &P::State, depth: usize, visitor: AnyVisitor<'_, '_, P>) {
        let problem = self.rules.problem;
        if let Some(stats) = &mut self.engine.stats {
            stats.note_goal();
        }
        let mut one = Tally { count: 1.into(), ..Tally::default() };
        if self.config.counts_by_value {
            one.add_class(value_of(problem, state), &1.into());
        }
        self.engine.open.credit(&one);
        if depth >= self.config.lists_from_depth {
            self.tally.absorb(&one);
            if visitor
                .is_some_and(|visitor| visitor.visit(self.node(problem, state, depth)).is_break())
            {
                self.pause = Some(Pause::Visitor);
            } else if self.solutions_missing().is_some_and(|missing| missing == 0) {
                self.pause = Some(Pause::Found);
            }
        }
    }

    #[inline]
    pub(super) fn solutions_missing(&self) -> Option<Count> {
        self.slice.solutions.as_ref().map(|wanted| wanted.saturating_sub(&self.tally.count))
    }

    /// Books the values seen since the last call, before the innermost memo entry changes.
    #[inline(always)]
    fn settle_values(&mut self) {
        if const { P::OBJECTIVE.is_scored() } {
            // A rule that reads the target may have dropped any solution that falls short of it.
            if self.rules.context.target_was_read.get() && self.rules.context.reveals_target {
                self.pass_over(self.target - 1);
            }
            let passed_over = std::mem::replace(&mut self.passed_over, NO_VALUE);
            let accepted = std::mem::replace(&mut self.accepted, NO_VALUE);
            self.tally.upper_bound = self.tally.upper_bound.max(passed_over);
            self.engine.open.raise_bound(passed_over.max(accepted));
        }
    }

    /// The next move that no rule skips and the pass allows. After `None` the node is done.
    #[inline(always)]
    fn next_move(&mut self, state: &P::State) -> Option<NextMove<P::Move>> {
        let (problem, depth) = (self.rules.problem, self.engine.depth());
        let from = self.engine.frames[depth].taken;
        loop {
            let step = self.take_move()?;
            let (rules, target) = (Which::Called(&self.rules.schedule.on_moves), self.target());
            let report = |call: RuleCall<_>| report!(self, state, depth, call);
            match self.rules.on_move(rules, problem, state, step, target, report) {
                Some(cutoff) => {
                    self.pass_over(cutoff.upper_bound);
                    if cutoff.rest {
                        return None;
                    }
                }
                None if self.is_past_limit(depth) => {
                    self.tally.cut_short = true;
                    self.engine.open.cut_short(self.config.memo.as_ref());
                    return None;
                }
                None => return Some(NextMove { step, from }),
            }
        }
    }

    /// Whether the move just taken would go deeper, or stray more often, than this pass allows.
    #[inline(always)]
    fn is_past_limit(&self, depth: usize) -> bool {
        let strays =
            |most| self.engine.frames[depth].taken > 1 && self.engine.discrepancies >= most;
        self.config.horizon.is_some_and(|most| depth as u64 >= most)
            || self.config.max_discrepancies.is_some_and(strays)
    }

    /// Ends the deepest frame, whose subtree is done.
    #[inline]
    fn leave(&mut self, state: &P::State) {
        let (problem, depth) = (self.rules.problem, self.engine.depth());
        if let Some(memo) =
            self.config.memo.as_ref().filter(|_| self.engine.open.has_entry_at(depth))
        {
            self.settle_values();
            self.engine.open.close(memo, |key| problem.key(state, key));
        }
        if let Some(observer) = &mut self.observer {
            observer.leave(depth);
        }
        self.engine.frames.truncate(depth);
    }
}
