//! Frontiers that were stored under an earlier [version](crate::Rules::version) of a problem's tree.
//!
//! Such a tree is today's below a *lead-in*: a chain of nodes with one move each. So each of its paths
//! is some zeros and then a path of today's.

use super::explorer::Explorer;
use super::frontier::Frontier;
use super::phase::counts_only_best;
use super::task::Task;
use crate::engine::pass::{Branch, Found};
use crate::model::policy::plan::Strategy;
use crate::model::policy::schedule::Schedules;

/// The length of the lead-in, for the passes that a frontier's paths come from.
pub(crate) struct LeadIns {
    version: u32,
    /// Of the current pass, which the branches and the kept solutions are from.
    current: usize,
    best: usize,
    /// Whether the number of a pass is a depth.
    is_deepening: bool,
}

impl Frontier {
    /// Gives it the paths of today's tree. False if the problem does not know how.
    pub(crate) fn migrate(
        &mut self,
        explorer: &mut dyn Explorer,
        schedules: &Schedules,
        seed: u64,
    ) -> bool {
        let today = schedules.catalog.version;
        if self.version >= today {
            return self.version == today;
        }
        let takes_only_best = self.task == Task::Solve
            || counts_only_best(self.task, &self.scope, &schedules.catalog);
        if self.version < schedules.catalog.lesser_solutions_since && !takes_only_best {
            return false;
        }
        let restarts = matches!(self.strategy(schedules), Strategy::Restarts { .. });
        match self.lead_ins(self.version, explorer, schedules, seed) {
            Some(lead_ins) => lead_ins.remove_from(self),
            // No restart relies on the passes before it, so this one can begin again.
            None if restarts && self.wants_leftmost(schedules) => {
                self.best = None;
                self.finished = false;
                self.begin_pass(self.pass.clone());
            }
            None => return false,
        }
        self.version = today;
        true
    }

    /// Those of an earlier version's tree, unless it differs from today's in more than that.
    pub(crate) fn lead_ins(
        &self,
        version: u32,
        explorer: &mut dyn Explorer,
        schedules: &Schedules,
        seed: u64,
    ) -> Option<LeadIns> {
        let seeks_one = self.wants_leftmost(schedules);
        let mut lead_in = |counting, number| {
            let config = self.config_of(counting, number, schedules, seed);
            // A node's shuffle depends on its whole path.
            let keeps_order = |&moves: &usize| moves == 0 || config.shuffle.is_none();
            explorer.lead_in(&config, version, seeks_one).filter(keeps_order)
        };
        let has_paths = !self.finished || !self.kept.is_empty();
        Some(LeadIns {
            version,
            current: if has_paths { lead_in(self.is_counting(), self.pass.number)? } else { 0 },
            best: self.best.as_ref().map_or(Some(0), |best| lead_in(false, best.pass))?,
            is_deepening: self.strategy(schedules) == Strategy::Deepen,
        })
    }
}

impl LeadIns {
    fn remove_from(&self, frontier: &mut Frontier) {
        let moves = self.current;
        // A branch that is past the only move of a node in the lead-in has nothing left.
        frontier.branches.retain(|branch| branch.path.iter().take(moves).all(|&index| index == 0));
        for branch in &mut frontier.branches {
            shorten(&mut branch.path, &mut branch.targets, moves);
            branch.min_depth = branch.min_depth.saturating_sub(moves as u32);
        }
        self.change_solutions(frontier, shorten);
        if self.is_deepening {
            frontier.pass.number = frontier.pass.number.saturating_sub(moves as u64);
        }
    }

    /// Takes a frontier of today's back to the old tree. The jobs of one split must all be in the same
    /// tree, as their results are known by their paths.
    pub fn add_to(&self, frontier: &mut Frontier) {
        let moves = self.current;
        for branch in frontier.branches.iter_mut().filter(|branch| **branch != Branch::default()) {
            lengthen(&mut branch.path, &mut branch.targets, moves);
            branch.min_depth += moves as u32;
        }
        self.change_solutions(frontier, lengthen);
        if self.is_deepening {
            frontier.pass.number += moves as u64;
        }
        frontier.version = self.version;
    }

    /// The nodes of the current pass's lead-in.
    pub fn nodes(&self) -> u64 {
        self.current as u64
    }

    fn change_solutions(
        &self,
        frontier: &mut Frontier,
        change: fn(&mut Vec<u32>, &mut Targets, usize),
    ) {
        let changed = |mut found: Found, moves| {
            change(&mut found.path, &mut found.targets, moves);
            found
        };
        frontier.best = frontier.best.take().map(|best| changed(best, self.best));
        let kept = std::mem::take(&mut frontier.kept);
        frontier.kept = kept.into_iter().map(|kept| changed(kept, self.current)).collect();
    }
}

/// The depths on a path at which the target changes, each with its new target.
type Targets = Vec<(u32, i64)>;

fn shorten(path: &mut Vec<u32>, targets: &mut Targets, moves: usize) {
    path.drain(..moves.min(path.len()));
    let in_lead_in = targets.partition_point(|target| target.0 as usize <= moves);
    targets.drain(..in_lead_in.saturating_sub(1));
    targets.iter_mut().for_each(|target| target.0 = target.0.saturating_sub(moves as u32));
}

fn lengthen(path: &mut Vec<u32>, targets: &mut Targets, moves: usize) {
    path.splice(..0, std::iter::repeat_n(0, moves));
    targets.iter_mut().filter(|target| target.0 > 0).for_each(|target| target.0 += moves as u32);
}
