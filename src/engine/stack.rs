//! The explicit stack: it goes on from a pause, and takes the nodes that need a record of their own.

use super::NextMove;
use super::batches::Batched;
use super::dfs::{Dfs, PAUSED};
use super::memo::hits::Known;
use super::pass::{LoopKind, Pause};
use super::rules::Which;
use super::variants::Visitor;
use crate::model::moves::put;
use crate::model::observer::{Effect, Node, RuleCall, Verdict};
use crate::model::problem::{SearchProblem, apply};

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
            if let Some(pause) = self.pause {
                return pause;
            } else if depth > 0 && next.is_none() {
                self.leave(state);
            } else {
                let is_too_deep = depth > self.config.max_depth;
                self.budget = if is_too_deep { self.budget } else { self.spend(self.budget) };
                if is_too_deep || self.budget == PAUSED {
                    self.engine.next = next;
                    return if is_too_deep { Pause::TooDeep } else { Pause::Budget };
                }
                if let Some(NextMove { step, .. }) = next {
                    self.go_down(problem, state, step);
                }
                self.enter(state, depth, visitor.as_deref_mut());
            }
            if self.engine.frames.len() <= self.engine.min_depth {
                return Pause::Done;
            }
            if self.engine.frames.len() <= depth {
                self.go_up(state);
            }
            if let Some(pause) = self.pause {
                return pause;
            }
        }
    }

    /// Makes the move that the deepest frame gave last.
    #[inline(always)]
    pub(super) fn go_down(&mut self, problem: &P, state: &mut P::State, step: P::Move) {
        let depth = self.engine.depth();
        self.engine.marks.take(depth, state, true);
        put(&mut self.moves, depth, step);
        apply(problem, state, step);
    }

    /// Comes back to the deepest frame from its child.
    #[inline(always)]
    fn go_up(&mut self, state: &mut P::State) {
        let depth = self.engine.depth();
        self.engine.spent_depth = self.engine.spent_depth.min(depth);
        self.engine.marks.undo(self.rules.problem, depth, state, self.moves[depth]);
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
        if self.config.max_discrepancies.is_some() {
            self.engine.discrepancies.enter(depth);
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
        if self.goes_round(state, depth) {
            self.pause.get_or_insert(Pause::TooDeep);
        }
        if self.pause.is_some() || !self.hand_over(state, depth, unrecorded, visitor) {
            self.open_frame(state, depth, is_solved);
        }
    }

    /// Has the recursion or batches search below the node just entered, if either can.
    #[inline(always)]
    fn hand_over(
        &mut self,
        state: &mut P::State,
        depth: usize,
        unrecorded: u64,
        visitor: AnyVisitor<'_, '_, P>,
    ) -> bool {
        let open = &self.engine.open;
        let looks_up = unrecorded == 0 && self.config.memo.is_some_and(|memo| !open.is_shut(&memo));
        // Only this loop tells the memo of a rule whose solution may lie elsewhere.
        let is_watched =
            self.rules.schedule.nonlocal != 0 && (looks_up || !open.on_stack.is_empty());
        if self.loop_kind == LoopKind::Stack || is_watched {
            return false;
        }
        let most_nodes = if looks_up {
            u64::MAX
        } else if unrecorded <= 1 || self.config.counts_by_value {
            return false;
        } else {
            match self.count_at_once(state, depth, unrecorded - 1, visitor.is_some()) {
                Batched::Counted(..) => return true,
                Batched::TooLarge => return false,
                Batched::Unsuited(most_nodes) => most_nodes,
            }
        };
        self.recurse(state, depth, most_nodes, looks_up, visitor);
        true
    }

    #[inline(always)]
    fn open_frame(&mut self, state: &P::State, depth: usize, is_solved: bool) {
        self.push_frame(state);
        if self.observer.is_none() && self.engine.stats.is_none() {
            return;
        }
        let has_moves = self.engine.has_untried(depth, &self.store);
        if let Some(stats) = &mut self.engine.stats {
            stats.note_moves(has_moves);
        }
        let verdict = if is_solved {
            Verdict::Goal
        } else if !has_moves {
            Verdict::DeadEnd
        } else if self.config.horizon == Some(depth as u64) {
            Verdict::Limit
        } else {
            Verdict::Branch
        };
        observe!(self, judged(state, depth, verdict));
        if !has_moves && self.pause.is_none() {
            self.leave(state);
        }
    }

    /// Asks the memo about the node, and says whether that settles it.
    #[inline(always)]
    fn is_remembered(&mut self, state: &P::State, depth: usize) -> bool {
        let counted = self.observer.is_some().then(|| self.engine.open.sums.count.clone());
        let mut opened = None;
        let Some(known) = self.recall(self.rules.problem, state, depth, &mut opened) else {
            self.engine.open.on_stack.extend(opened);
            return false;
        };
        if let Some(counted) = counted {
            let solutions = self.engine.open.sums.count.saturating_sub(&counted);
            observe!(self, remembered(state, depth, &solutions));
            if known == Known::Dominated {
                observe!(self, dominated(state, depth));
            }
            self.close_at_once(state, depth, Verdict::Memo { solutions: solutions != 0 });
        }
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
        let is_new = depth >= self.config.lists_from_depth;
        let has_enough = self.count_solution(problem, state, is_new);
        let visit = |visitor: &mut dyn Visitor<P>| visitor.visit(self.node(problem, state, depth));
        if is_new && visitor.is_some_and(|visitor| visit(visitor).is_break()) {
            self.pause = Some(Pause::Visitor);
        } else if is_new && has_enough {
            self.pause = Some(Pause::Found);
        }
    }

    /// The next move that no rule skips and the pass allows. After `None` the node is done, unless the
    /// search is to pause.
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
                    if cutoff.rest || self.is_due_after_skip() {
                        return None;
                    }
                }
                None if self.is_past_limit(depth) => {
                    self.engine.open.cut_short(self.config.memo.as_ref());
                    return None;
                }
                // A resumed search must not blame the skipped moves again.
                None if self.config.failures.blames.is_some() => {
                    return Some(NextMove { step, from: self.engine.frames[depth].taken - 1 });
                }
                None => return Some(NextMove { step, from }),
            }
        }
    }

    /// Whether the move just taken would go deeper, or stray more often, than this pass allows.
    #[inline(always)]
    fn is_past_limit(&self, depth: usize) -> bool {
        let strays = |most| self.engine.discrepancies.after_next_move(depth) > most;
        self.config.horizon.is_some_and(|most| depth as u64 >= most)
            || self.config.max_discrepancies.is_some_and(strays)
    }

    /// Ends the deepest frame, whose subtree is done.
    #[inline]
    fn leave(&mut self, state: &P::State) {
        let depth = self.engine.depth();
        self.remember_at(state, depth);
        if let Some(observer) = &mut self.observer {
            observer.leave(depth);
        }
        self.engine.frames.truncate(depth);
    }
}
