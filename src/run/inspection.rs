//! What replaying a frontier's paths shows: whether it belongs to a search, and what it has proved.

use std::time::Instant;

use super::Options;
use super::explorer::{Explorer, Inspector};
use super::frontier::Frontier;
use super::task::Task;
use crate::engine::pass::Branch;
use crate::model::policy::plan::Strategy;
use crate::model::policy::schedule::Schedules;
use crate::model::problem::NO_VALUE;

impl Frontier {
    /// Whether it is of this policy and these options, and all its paths are in their tree.
    pub(crate) fn fits(
        &self,
        explorer: &mut dyn Explorer,
        schedules: &Schedules,
        options: &Options,
    ) -> bool {
        let seed = options.seed();
        let has_scope = options.has_start == self.scope.has_start
            && options.within.is_none_or(|within| self.scope.within == Some(within))
            && options.horizon.is_none_or(|horizon| self.scope.horizon == Some(horizon));
        let has_origin = self.origin.as_ref().is_none_or(|(text, own_seed)| {
            schedules.has_tree_of(text) && (seed == *own_seed || !self.uses_seed(schedules))
        });
        let config = self.config(schedules, seed);
        let found = (self.best.iter().map(|best| (best, false)))
            .chain(self.kept.iter().map(|kept| (kept, true)));
        has_scope
            && has_origin
            && self.pass.nodes_before <= self.tally.nodes
            && self.total.as_ref().is_none_or(|total| *total != 0)
            && self.branches.iter().all(|branch| explorer.load(&config, branch))
            && found.into_iter().all(|(found, counting)| {
                explorer
                    .load(&self.config_of(counting, found.pass, schedules, seed), &found.below())
                    && explorer.is_at_goal()
                    && explorer.found(found.pass).value == found.value
            })
    }

    /// A value that no solution exceeds, by what has been searched and what the rules say of the rest.
    /// `None` if they set no limit, or if there is no solution. Past the deadline it settles for
    /// a looser one.
    pub(crate) fn upper_bound(
        &self,
        inspector: &mut dyn Inspector,
        schedules: &Schedules,
        seed: u64,
        deadline: Option<Instant>,
    ) -> Option<i64> {
        let is_late = &|| deadline.is_some_and(|deadline| Instant::now() >= deadline);
        let (config, strategy) = (self.config(schedules, seed), self.strategy(schedules));
        let is_complete = self.task != Task::First && (self.is_seeking() || self.best.is_some());
        let target = self.best_value().map_or(self.least_value(), |best| best.saturating_add(1));
        let open = match () {
            () if is_complete && (self.finished || (self.pass.counting && self.best.is_some())) => {
                NO_VALUE
            }
            () if strategy == Strategy::Ida && self.pass.target < i64::MAX => self.pass.target,
            () if is_complete && strategy == Strategy::DepthFirst && config.shuffle.is_none() => {
                let bounds = self
                    .branches
                    .iter()
                    .map(|branch| inspector.upper_bound(&config, branch, target, is_late));
                bounds.max().unwrap_or(NO_VALUE)
            }
            () => inspector.upper_bound(&config, &Branch::default(), target, is_late),
        };
        Some(open.max(self.best_value().unwrap_or(NO_VALUE)))
            .filter(|&most| NO_VALUE < most && most < i64::MAX)
    }
}
