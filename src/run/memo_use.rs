//! How the current pass may use the memo.

use super::frontier::Frontier;
use super::phase::counts_only_best;
use super::task::Task;
use crate::engine::memo::{Cost, Counts, Memo, MemoUse};
use crate::engine::pass::PassConfig;
use crate::model::policy::plan::{MemoPlan, Strategy};
use crate::model::policy::schedule::Schedules;
use crate::model::problem::Objective;

impl Frontier {
    /// Gives the pass of a problem that has a key the memo, if its plan asks for that.
    #[inline]
    pub(super) fn attach_memo<'a>(
        &self,
        config: &mut PassConfig<'a>,
        table: &'a Memo,
        schedules: &'a Schedules,
        (workers, has_dead_states): (usize, bool),
    ) {
        let plan = config.schedule.plan.memo;
        if plan == MemoPlan::Off {
            return;
        }
        let cost = self.cost(schedules);
        if cost == Some(Cost::Depth) && !self.is_counting() {
            config.schedule = schedules.by_depth();
        }
        config.memo = Some(MemoUse {
            table,
            plan,
            counts: self.memo_counts(schedules),
            is_scored: schedules.catalog.objective.is_scored(),
            is_unbounded: schedules.catalog.unbounded,
            cost,
            is_counting: self.is_counting(),
            has_dead_states,
            threads: workers,
        });
    }

    /// Where states may recur and only the cheapest way to each matters, what its cost is.
    pub(super) fn cost(&self, schedules: &Schedules) -> Option<Cost> {
        let catalog = &schedules.catalog;
        if !catalog.unbounded
            || (self.is_counting() && !counts_only_best(self.task, &self.scope, catalog))
        {
            return None;
        }
        match catalog.objective {
            Objective::None => Some(Cost::Depth),
            _ if self.task == Task::First && self.strategy(schedules) == Strategy::Deepen => {
                self.scope.within.is_none().then_some(Cost::Depth)
            }
            Objective::Minimize => Some(Cost::Score),
            Objective::Maximize => None,
        }
    }

    /// The solutions that the memo may stand in for in this pass.
    pub(super) fn memo_counts(&self, schedules: &Schedules) -> Counts {
        match self.task {
            _ if self.is_seeking() => Counts::Nothing,
            Task::Enumerate => Counts::Nothing,
            Task::CountByScore => Counts::ByValue,
            _ if schedules.catalog.objective.is_scored() && self.scope.within.is_some() => {
                Counts::FromTarget
            }
            _ => Counts::AtTarget,
        }
    }
}
