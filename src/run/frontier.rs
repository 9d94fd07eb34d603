//! All that a search has found and has yet to do, as plain data. Threads, checkpoints and cluster
//! jobs all use it, and it alone decides which solutions to keep and which branches still matter.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeSet;

use super::explorer::Explorer;
use super::task::Task;
use crate::engine::pass::{Branch, Found, Pause};
use crate::engine::tally::Tally;
use crate::model::count::Count;
use crate::model::policy::schedule::Schedules;

/// One pass over the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Pass {
    /// Whether it needs every solution, as opposed to a first or best one.
    pub counting: bool,
    /// From 0. It is the limit of depth or discrepancies, or the number of the restart.
    pub number: u64,
    /// The least value that a solution must have.
    pub target: i64,
    /// The nodes of earlier passes.
    pub nodes_before: u64,
}

/// The solutions that a task is about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Scope {
    /// Those with at least this value, and not just the best of them.
    pub within: Option<i64>,
    /// Those no deeper than this.
    pub horizon: Option<u64>,
    /// Only the shallowest, as states recur and there is no score.
    pub shortest: bool,
    /// Those below a state that stands in for the root.
    pub has_start: bool,
}

/// How far the survey of a problem's states has got. Its fringe is not kept, so a resumed search
/// repeats these nodes without counting them again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct SurveyState {
    pub nodes: u64,
    pub is_running: bool,
}

/// All that a search has found and has yet to do, in space linear in its depth.
///
/// Take it with [`Search::frontier`](crate::Search::frontier), and go on from it with
/// [`Search::resume`](crate::Search::resume) on the same problem.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Frontier {
    pub(crate) task: Task,
    pub(crate) pass: Pass,
    /// Sorted so that the leftmost is last.
    pub(crate) branches: Vec<Branch>,
    pub(crate) tally: Tally,
    pub(crate) best: Option<Found>,
    pub(crate) finished: bool,
    #[cfg_attr(feature = "serde", serde(default))]
    pub(crate) scope: Scope,
    /// The best few solutions, or a sample's picks.
    #[cfg_attr(feature = "serde", serde(default))]
    pub(crate) kept: BTreeSet<Found>,
    /// A sample's count, once its last pass is picking from that.
    #[cfg_attr(feature = "serde", serde(default))]
    pub(crate) total: Option<Count>,
    #[cfg_attr(feature = "serde", serde(default))]
    pub(crate) survey: SurveyState,
    /// The policy, spelled out, and the seed, in one that was taken out of its search.
    #[cfg_attr(feature = "serde", serde(default))]
    pub(crate) origin: Option<(String, u64)>,
}

/// Better solutions sort first; then shorter ones, then the leftmost.
impl Ord for Found {
    fn cmp(&self, other: &Self) -> Ordering {
        let rank = |found: &Self| (Reverse(found.value), found.path.len());
        rank(self).cmp(&rank(other)).then_with(|| self.path.cmp(&other.path))
    }
}

impl PartialOrd for Found {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Frontier {
    /// What the search was asked for.
    pub fn task(&self) -> Task {
        self.task
    }

    /// Whether the search is over.
    pub fn is_finished(&self) -> bool {
        self.finished
    }

    /// The solutions counted or listed so far.
    pub(crate) fn counted(&self) -> Count {
        match self.task {
            Task::Count { limit: Some(limit) } => self.tally.count.clone().min(limit.into()),
            _ => self.total.as_ref().unwrap_or(&self.tally.count).clone(),
        }
    }

    pub(crate) fn best_value(&self) -> Option<i64> {
        self.best.iter().chain(self.kept.first()).map(|found| found.value).max()
    }

    pub(crate) fn pass_nodes(&self) -> u64 {
        self.tally.nodes - self.pass.nodes_before
    }

    /// Whether a branch can still change the answer. Nothing right of the first solution can.
    pub(crate) fn wants(&self, branch: &Branch, schedules: &Schedules) -> bool {
        let first = self.best.as_ref().filter(|_| self.wants_leftmost(schedules));
        !self.finished && first.is_none_or(|first| branch.path <= first.path)
    }

    pub(super) fn sort_branches(&mut self) {
        self.branches.sort_unstable_by(|left, right| right.cmp(left));
    }

    /// Adds a branch, if it is wanted, and says whether it was.
    pub(crate) fn add_branch(&mut self, branch: Branch, schedules: &Schedules) -> bool {
        let is_wanted = self.wants(&branch, schedules);
        if is_wanted {
            self.branches.insert(self.branches.partition_point(|other| *other > branch), branch);
        }
        is_wanted
    }

    /// Keeps a solution of this pass if the task wants it, and says whether it did.
    pub(crate) fn offer(&mut self, found: Found, schedules: &Schedules) -> bool {
        match self.task {
            Task::Top { size } if self.pass.counting => {
                return self.offer_to_top(found, size, schedules);
            }
            _ if self.pass.counting => return self.kept.insert(found),
            _ => {}
        }
        let leftmost = self.wants_leftmost(schedules);
        let is_better =
            |held: &Found| if leftmost { found.path < held.path } else { found.value > held.value };
        if !self.best.as_ref().is_none_or(is_better) {
            return false;
        }
        if !leftmost {
            self.pass.target = self.pass.target.max(found.value.saturating_add(1));
        }
        self.best = Some(found);
        let mut branches = std::mem::take(&mut self.branches);
        branches.retain(|branch| self.wants(branch, schedules));
        self.branches = branches;
        true
    }

    fn offer_to_top(&mut self, found: Found, size: u64, schedules: &Schedules) -> bool {
        let is_new = self.kept.insert(found);
        if self.kept.len() as u64 > size {
            self.kept.pop_last();
        }
        if let Some(worst) = self.kept.last().filter(|_| self.kept.len() as u64 == size) {
            match worst.value.checked_add(1).filter(|_| !self.takes_any_solution(schedules)) {
                Some(target) => self.pass.target = self.pass.target.max(target),
                None => self.finish(),
            }
        }
        is_new
    }

    /// Adds what searching some of its branches has shown.
    pub(crate) fn absorb(&mut self, tally: &Tally) {
        self.tally.absorb(tally);
        if self.solutions_missing() == Some(0) {
            self.finish();
        }
    }

    pub(crate) fn finish(&mut self) {
        self.branches.clear();
        self.finished = true;
    }

    /// Whether the engine is to pause at each solution, which is then offered and not counted.
    pub(crate) fn is_seeking(&self) -> bool {
        !self.pass.counting || matches!(self.task, Task::Top { .. })
    }

    /// How many more solutions a count with a limit needs.
    pub(crate) fn solutions_missing(&self) -> Option<u64> {
        match self.task {
            Task::Count { limit: Some(limit) } if self.pass.counting => {
                Some(limit.saturating_sub(self.tally.count.saturated()))
            }
            _ => None,
        }
    }

    /// Takes in what an explorer did in one step, and has it drop a branch that no longer matters.
    #[inline(always)]
    pub(super) fn record(
        &mut self,
        explorer: &mut dyn Explorer,
        (pause, mut tally): (Pause, Tally),
        schedules: &Schedules,
    ) {
        if self.is_seeking() {
            tally.count = Count::default();
        }
        self.absorb(&tally);
        if pause == Pause::Found && (self.is_seeking() || self.total.is_some()) {
            let found = explorer.found(self.pass.number);
            let is_improvement = self.is_seeking() && Some(found.value) > self.best_value();
            if self.offer(found, schedules) {
                explorer.keep_solution(!self.task.is_counting(), is_improvement);
            }
        }
        let has_first = self.best.is_some() && self.wants_leftmost(schedules);
        let is_past_first = || {
            pause == Pause::Found
                || explorer.rest().is_some_and(|rest| !self.wants(&rest, schedules))
        };
        if self.finished || (has_first && is_past_first()) {
            explorer.abandon();
        }
    }
}
