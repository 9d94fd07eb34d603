//! What the recursion and the explicit stack both tell the memo, and ask it.

use super::dfs::Dfs;
use super::memo::hits::Known;
use super::pass::Pause;
use crate::model::count::Count;
use crate::model::key::Key;
use crate::model::problem::{ANY_VALUE, NO_VALUE, SearchProblem, value_of};

/// Below this depth, a problem that does not declare `UNBOUNDED` is watched for cycles.
const SUSPECT_DEPTH: usize = 1 << 10;

/// A node on the path, with which deeper ones are compared. It moves down each time that the depth
/// doubles, as in Brent's way of finding a cycle.
#[derive(Default)]
pub(super) struct Landmark {
    pub depth: usize,
    key: Key,
}

impl<P: SearchProblem> Dfs<'_, P> {
    /// Asks the memo about a node. If that does not settle it, the node is open until [`remember`].
    ///
    /// [`remember`]: Self::remember
    #[inline(always)]
    pub(super) fn recall(&mut self, problem: &P, state: &P::State, depth: usize) -> Option<Known> {
        self.settle_values();
        let node = (depth, value_of(problem, state));
        let write_key = |key: &mut _| problem.key(state, key);
        let known = self.engine.open.look_up(self.memo.as_mut()?, node, &mut self.tally, write_key);
        if known == Some(Known::Solutions) && self.has_enough_solutions() {
            self.pause = Some(Pause::Found);
            self.must_unwind = true;
        }
        known
    }

    /// Stores the subtree that is done, if its node is open.
    #[inline(always)]
    pub(super) fn remember(&mut self, problem: &P, state: &P::State, depth: usize) {
        if self.engine.open.is_open_at(depth) {
            self.settle_values();
            let Some(call) = &mut self.memo else { return };
            self.must_unwind |= !self.engine.open.close(call, |key| problem.key(state, key));
        }
    }

    /// Counts a solution for the innermost open node, and for the call if it `is_new`. Says whether the
    /// call then has all that it wants.
    #[inline(always)]
    pub(super) fn count_solution(&mut self, problem: &P, state: &P::State, is_new: bool) -> bool {
        let class = self.config.counts_by_value.then(|| value_of(problem, state));
        if let Some(below) = self.engine.open.below() {
            below.add_solution(class);
        }
        if is_new {
            self.tally.add_solution(class);
        }
        self.has_enough_solutions()
    }

    #[inline]
    fn has_enough_solutions(&self) -> bool {
        self.slice.solutions.as_ref().is_some_and(|wanted| self.tally.count >= *wanted)
    }

    #[inline]
    pub(super) fn solutions_missing(&self) -> Option<Count> {
        self.slice.solutions.as_ref().map(|wanted| wanted.saturating_sub(&self.tally.count))
    }

    /// Books the values seen since the last call, before the innermost open node changes.
    #[inline(always)]
    pub(super) fn settle_values(&mut self) {
        if const { P::OBJECTIVE.is_scored() } {
            // A rule that reads the target may have dropped any solution that falls short of it.
            if self.rules.context.target_was_read.get() && self.rules.context.reveals_target {
                self.pass_over(self.target - 1);
            }
            let passed_over = std::mem::replace(&mut self.passed_over, NO_VALUE);
            let accepted = std::mem::replace(&mut self.accepted, NO_VALUE);
            self.tally.upper_bound = self.tally.upper_bound.max(passed_over);
            if let Some(below) = self.engine.open.below() {
                below.upper_bound = below.upper_bound.max(passed_over).max(accepted);
            }
        }
    }

    /// Whether the node has the key of an ancestor, in a search that will then go round for ever.
    #[inline(always)]
    pub(super) fn goes_round(&mut self, state: &P::State, depth: usize) -> bool {
        let landmark = &mut self.engine.landmark;
        if depth <= landmark.depth {
            landmark.depth = 0;
        }
        if P::UNBOUNDED || depth < SUSPECT_DEPTH || !self.config.goes_on_regardless(self.slice) {
            return false;
        }
        let mut key = Key::default();
        self.rules.problem.key(state, &mut key);
        // Once there is a score to beat, a bound may end the branch.
        let is_unchecked = !P::OBJECTIVE.is_scored() || self.target == ANY_VALUE;
        is_unchecked && landmark.meets(key, depth)
    }
}

impl Landmark {
    fn meets(&mut self, key: Key, depth: usize) -> bool {
        let is_same = self.depth > 0 && !key.is_empty() && key == self.key;
        if depth >= 2 * self.depth {
            *self = Self { depth, key };
        }
        is_same
    }
}
