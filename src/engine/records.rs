//! What the recursion and the explicit stack both tell the memo, and ask it.

use super::dfs::Dfs;
use super::memo::hits::Known;
use super::memo::open_nodes::OpenNode;
use super::pass::Pause;
use crate::model::count::Count;
use crate::model::key::Key;
use crate::model::out_of_line::drop_out_of_line;
use crate::model::problem::{ANY_VALUE, SearchProblem, value_of};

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
    /// Asks the memo about a node. If that does not settle it, the node is `opened` until [`remember`].
    ///
    /// [`remember`]: Self::remember
    #[inline(always)]
    pub(super) fn recall(
        &mut self,
        problem: &P,
        state: &P::State,
        depth: usize,
        opened: &mut Option<OpenNode>,
    ) -> Option<Known> {
        let (call, open) = (self.memo.as_mut()?, &mut self.engine.open);
        let node = (depth, value_of(problem, state));
        problem.key(state, open.new_key());
        let known = open.look_up(call, node, &mut self.values, P::OBJECTIVE.is_scored(), opened)?;
        if self.pauses_at_hits && self.has_enough_solutions() {
            self.pause = Some(Pause::Found);
            self.must_unwind = true;
        }
        Some(known)
    }

    /// Stores the subtree of an open node, which is done.
    #[inline(always)]
    pub(super) fn remember(&mut self, problem: &P, state: &P::State, node: OpenNode) {
        self.note_target_read();
        let (Some(call), open) = (&mut self.memo, &mut self.engine.open) else { return };
        if open.lacks_key(&node) {
            problem.key(state, open.new_key());
            open.restore_key(call, &node);
        }
        self.must_unwind |= !open.close(node, call, &mut self.values, P::OBJECTIVE.is_scored());
    }

    /// The same for the explicit stack's node at this depth, if that is open.
    #[inline(never)]
    pub(super) fn remember_at(&mut self, state: &P::State, depth: usize) {
        if let Some(node) = self.engine.open.pop_at(depth) {
            self.remember(self.rules.problem, state, node);
        }
    }

    /// Counts a solution for the memo, and for the call if it `is_new`. Says whether the call then has all
    /// that it wants.
    #[inline(always)]
    pub(super) fn count_solution(&mut self, problem: &P, state: &P::State, is_new: bool) -> bool {
        let sums = &mut self.engine.open.sums;
        sums.count.add_words(&[1]);
        if self.config.counts_by_value {
            sums.add_class(value_of(problem, state), &1.into(), is_new);
        }
        if !is_new {
            self.counted_before.add_words(&[1]);
            self.enough.iter_mut().for_each(|enough| enough.add_words(&[1]));
        }
        self.has_enough_solutions()
    }

    #[inline]
    fn has_enough_solutions(&self) -> bool {
        self.enough.as_ref().is_some_and(|enough| self.engine.open.sums.count >= *enough)
    }

    #[inline]
    pub(super) fn solutions_missing(&self) -> u64 {
        let missing =
            |enough: &Count| enough.saturating_sub(&self.engine.open.sums.count).saturated();
        self.enough.as_ref().map_or(u64::MAX, missing)
    }

    /// A rule that reads the target may have dropped any solution that falls short of it.
    #[inline(always)]
    pub(super) fn note_target_read(&mut self) {
        let context = &self.rules.context;
        if P::OBJECTIVE.is_scored() && context.target_was_read.get() && context.reveals_target {
            self.values.pass_over(self.target - 1);
        }
    }

    /// Whether the node has the key of an ancestor, in a search that will then go round for ever.
    #[inline(always)]
    pub(super) fn goes_round(&mut self, state: &P::State, depth: usize) -> bool {
        let landmark = &mut self.engine.landmark;
        if depth <= landmark.depth {
            landmark.depth = 0;
        }
        if const { P::UNBOUNDED }
            || depth < SUSPECT_DEPTH
            || !self.config.goes_on_regardless(self.slice)
        {
            return false;
        }
        let mut key = Key::default();
        self.rules.problem.key(state, &mut key);
        // Once there is a score to beat, a bound may end the branch.
        let is_unchecked = !P::OBJECTIVE.is_scored() || self.target == ANY_VALUE;
        is_unchecked && landmark.meets(key, depth)
    }
}

drop_out_of_line!(Landmark);

impl Landmark {
    fn meets(&mut self, key: Key, depth: usize) -> bool {
        let is_same = self.depth > 0 && !key.is_empty() && key == self.key;
        if depth >= 2 * self.depth {
            *self = Self { depth, key };
        }
        is_same
    }
}
