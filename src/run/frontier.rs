//! All that a search has found and has yet to do, as plain data. Threads, checkpoints and cluster
//! jobs all use it, and it alone decides which solutions to keep and which branches still matter.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeSet;

pub(crate) use super::levels::short_cut::ShortCut;
use super::task::{Scope, Task};
use crate::engine::pass::{Branch, Found};
use crate::engine::tally::Tally;
use crate::model::count::Count;

/// One stage of a task, which a strategy takes one pass or several over. `phase.rs` has their order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    /// Finds a first solution, or a best one and the proof that it is.
    Prove,
    /// Meets every solution that is good enough: to count it, list it, or keep it among the best few.
    Count,
    /// Walks to a sample's picks among so many solutions.
    Pick { total: Count },
}

/// One pass over the tree.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Pass {
    /// From 0 in each phase, unless the strategy starts elsewhere.
    pub number: u64,
    /// The least value that a solution must have.
    pub target: i64,
    /// The nodes of earlier passes.
    pub nodes_before: u64,
    /// Whatever else the strategy must save. No one else reads it.
    pub saved: Vec<u64>,
}

/// Which of its solutions a pass keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keep {
    /// The leftmost, which ends the pass.
    Leftmost,
    /// Each that beats the last.
    Best,
    /// The best so many. If `any_will_do`, none beats another, so that many end the search.
    Top { size: u64, any_will_do: bool },
    /// All that it is offered.
    Offered,
}

/// All that a search has found and has yet to do, in space linear in its depth.
///
/// Take it with [`Search::frontier`](crate::Search::frontier), and go on from it with
/// [`Search::resume`](crate::Search::resume) on the same problem.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frontier {
    pub(crate) task: Task,
    pub(crate) scope: Scope,
    pub(crate) phase: Phase,
    pub(crate) short_cut: ShortCut,
    pub(crate) pass: Pass,
    /// Sorted so that the leftmost is last.
    pub(crate) branches: Vec<Branch>,
    pub(crate) tally: Tally,
    pub(crate) best: Option<Found>,
    /// The best few solutions, or a sample's picks.
    pub(crate) kept: BTreeSet<Found>,
    pub(crate) finished: bool,
    /// The policy, spelled out, and the seed, in one that was taken out of its search.
    pub(crate) origin: Option<(String, u64)>,
    /// The [version](crate::Rules::version) of the tree that its paths are in.
    pub(crate) version: u32,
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

    /// Whether the phase needs every solution, and so runs under the policy's terms for counting.
    #[inline]
    pub(crate) fn is_counting(&self) -> bool {
        self.phase != Phase::Prove
    }

    /// Whether the engine is to pause at each solution, which is then offered and not counted.
    #[inline]
    pub(crate) fn is_seeking(&self) -> bool {
        !self.is_counting() || matches!(self.task, Task::Top { .. })
    }

    /// The solutions counted or listed so far.
    pub(crate) fn counted(&self) -> Count {
        match (&self.phase, self.task) {
            (Phase::Pick { total }, _) => total.clone(),
            (_, Task::Count { limit: Some(limit) }) => self.tally.count.clone().min(limit.into()),
            _ => self.tally.count.clone(),
        }
    }

    /// How many more solutions a count with a limit needs.
    pub(super) fn solutions_missing(&self) -> Option<u64> {
        match self.task {
            Task::Count { limit: Some(limit) } if self.is_counting() => {
                Some(limit.saturating_sub(self.tally.count.saturated()))
            }
            _ => None,
        }
    }

    pub(crate) fn best_value(&self) -> Option<i64> {
        self.best.iter().chain(self.kept.first()).map(|found| found.value).max()
    }

    pub(crate) fn pass_nodes(&self) -> u64 {
        self.tally.nodes - self.pass.nodes_before
    }

    /// Whether a branch can still change the answer. Nothing right of the leftmost solution can.
    pub(crate) fn wants(&self, branch: &Branch, keep: Keep) -> bool {
        let leftmost = self.best.as_ref().filter(|_| keep == Keep::Leftmost);
        !self.finished && leftmost.is_none_or(|leftmost| branch.path <= leftmost.path)
    }

    pub(super) fn sort_branches(&mut self) {
        self.branches.sort_unstable_by(|left, right| right.cmp(left));
    }

    /// Adds a branch, if it is wanted, and says whether it was.
    pub(crate) fn add_branch(&mut self, branch: Branch, keep: Keep) -> bool {
        let is_wanted = self.wants(&branch, keep);
        if is_wanted {
            self.branches.insert(self.branches.partition_point(|other| *other > branch), branch);
        }
        is_wanted
    }

    /// Keeps a solution of this pass if it is wanted, and says whether it was.
    pub(crate) fn offer(&mut self, found: Found, keep: Keep) -> bool {
        match keep {
            Keep::Leftmost => self.offer_as_leftmost(found),
            Keep::Best => self.offer_as_best(found),
            Keep::Top { size, any_will_do } => self.offer_to_top(found, size, any_will_do),
            Keep::Offered => self.kept.insert(found),
        }
    }

    fn offer_as_leftmost(&mut self, found: Found) -> bool {
        let is_leftmost = self.best.as_ref().is_none_or(|held| found.path < held.path);
        if is_leftmost {
            self.branches.retain(|branch| branch.path <= found.path);
            self.best = Some(found);
        }
        is_leftmost
    }

    fn offer_as_best(&mut self, found: Found) -> bool {
        let is_best = self.best.as_ref().is_none_or(|held| found.value > held.value);
        if is_best {
            self.pass.target = self.pass.target.max(found.value.saturating_add(1));
            self.best = Some(found);
        }
        is_best
    }

    fn offer_to_top(&mut self, found: Found, size: u64, any_will_do: bool) -> bool {
        let is_new = self.kept.insert(found);
        if self.kept.len() as u64 > size {
            self.kept.pop_last();
        }
        if let Some(worst) = self.kept.last().filter(|_| self.kept.len() as u64 == size) {
            match worst.value.checked_add(1).filter(|_| !any_will_do) {
                Some(target) => self.pass.target = self.pass.target.max(target),
                None => self.finish(),
            }
        }
        is_new
    }

    /// Adds what searching some of its branches has shown.
    #[inline]
    pub(crate) fn absorb(&mut self, tally: &Tally) {
        self.tally.absorb(tally);
        if self.solutions_missing() == Some(0) {
            self.finish();
        }
    }

    /// Starts a pass over the whole tree.
    #[inline]
    pub(super) fn begin_pass(&mut self, pass: Pass) {
        // A deeper pass counts the shallow solutions again, but does not list them again.
        let listed = std::mem::take(&mut self.tally.count);
        let count = if self.task == Task::Enumerate { listed } else { 0.into() };
        self.tally = Tally { nodes: self.tally.nodes, count, ..Tally::default() };
        self.pass = Pass { nodes_before: self.tally.nodes, ..pass };
        self.branches.clear();
        self.branches.push(Branch::default());
    }

    pub(crate) fn finish(&mut self) {
        self.branches.clear();
        self.finished = true;
    }
}
