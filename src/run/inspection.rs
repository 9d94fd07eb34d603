//! What replaying a frontier's paths shows: whether it belongs to a search, and what it has proved.

use web_time::Instant;

use super::explorer::Explorer;
use super::frontier::{Frontier, Phase};
use super::options::Options;
use super::strategy::Unproved;
use super::task::Task;
use crate::engine::pass::Branch;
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
            && self.phase != Phase::Pick { total: 0.into() }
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
        explorer: &mut dyn Explorer,
        schedules: &Schedules,
        seed: u64,
        deadline: Option<Instant>,
    ) -> Option<i64> {
        let is_late = &|| deadline.is_some_and(|deadline| Instant::now() >= deadline);
        let config = self.config(schedules, seed);
        let target =
            self.best_value().map_or(self.scope.least_value(), |best| best.saturating_add(1));
        // A search that was stopped while it prepared does not finish that work for a bound.
        let mut bound_of = |branch: &Branch| match explorer.prepare(&config, target) {
            true => explorer.upper_bound(&config, branch, target, is_late),
            false => i64::MAX,
        };
        // Neither a search for the first solution nor a count of all scores rules out a better one.
        let seeks_best = self.task != Task::First && (self.is_seeking() || self.best.is_some());
        let is_proved = self.finished || (self.is_counting() && self.best.is_some());
        let open = match self.passes(schedules).unproved(self) {
            _ if seeks_best && is_proved => NO_VALUE,
            Unproved::UpTo(value) => value,
            Unproved::Branches if seeks_best && config.shuffle.is_none() => {
                self.branches.iter().map(bound_of).max().unwrap_or(NO_VALUE)
            }
            Unproved::Branches | Unproved::WholeTree => bound_of(&Branch::default()),
        };
        let open = self.short_cut.bound.map_or(open, |bound| open.min(bound));
        Some(open.max(self.best_value().unwrap_or(NO_VALUE)))
            .filter(|&most| NO_VALUE < most && most < i64::MAX)
    }
}
