//! The strategies: what each pass looks for, and which pass comes next.

use std::collections::BTreeSet;

use super::frontier::{Frontier, Pass, Scope, SurveyState};
use super::task::Task;
use crate::engine::open_nodes::{Cost, Counts};
use crate::engine::pass::{Branch, LoopKind, PassConfig, Shuffle};
use crate::engine::survey::Surveyed;
use crate::engine::tally::Tally;
use crate::model::dice::child_seed;
use crate::model::policy::plan::{MoveOrder, Strategy};
use crate::model::policy::schedule::Schedules;
use crate::model::problem::{ANY_VALUE, Objective};

impl Frontier {
    /// A search that has not begun.
    pub(crate) fn new(task: Task, scope: Scope, schedules: &Schedules) -> Self {
        let catalog = &schedules.catalog;
        let mut frontier = Self {
            task,
            pass: Pass { counting: false, number: 0, target: 0, nodes_before: 0 },
            branches: vec![Branch::default()],
            tally: Tally::default(),
            best: None,
            finished: false,
            scope,
            kept: BTreeSet::new(),
            total: None,
            survey: SurveyState::default(),
            origin: None,
        };
        // Where a branch may not end, only a search for one solution can tell that there is none.
        let solves_first = frontier.counts_only_best(schedules)
            || (catalog.unbounded && matches!(task, Task::Top { .. }));
        frontier.pass.counting = task.is_counting() && !solves_first;
        let strategy = frontier.strategy(schedules);
        if catalog.objective.is_scored() {
            frontier.pass.target =
                if strategy == Strategy::Ida { i64::MAX } else { frontier.least_value() };
        }
        frontier.survey.is_running = (frontier.cost(schedules))
            .is_some_and(|cost| cost == Cost::Depth || strategy == Strategy::Ida);
        if let Task::Count { limit: Some(0) } | Task::Top { size: 0 } | Task::Sample { size: 0 } =
            task
        {
            frontier.finish();
        }
        frontier
    }

    pub(super) fn least_value(&self) -> i64 {
        self.scope.within.unwrap_or(ANY_VALUE)
    }

    /// Whether it first proves the optimum, to count or list the solutions that reach it.
    fn counts_only_best(&self, schedules: &Schedules) -> bool {
        match self.task {
            Task::First | Task::Solve | Task::Top { .. } => false,
            _ if self.scope.shortest => true,
            Task::CountByScore => false,
            _ => schedules.catalog.objective.is_scored() && self.scope.within.is_none(),
        }
    }

    #[inline]
    pub(crate) fn strategy(&self, schedules: &Schedules) -> Strategy {
        let catalog = &schedules.catalog;
        match (schedules.plan(self.pass.counting).strategy, self.task) {
            (Strategy::Ida, Task::First) if !catalog.unbounded => Strategy::DepthFirst,
            (Strategy::DepthFirst, Task::Top { .. }) if catalog.unbounded => Strategy::Ida,
            (strategy, _) => strategy,
        }
    }

    /// Whether all the solutions that this pass accepts are as good as each other.
    pub(super) fn takes_any_solution(&self, schedules: &Schedules) -> bool {
        !schedules.catalog.objective.is_scored()
            || self.task == Task::First
            || self.strategy(schedules) == Strategy::Ida
    }

    /// Whether the leftmost solution of this pass ends it.
    #[inline]
    pub(crate) fn wants_leftmost(&self, schedules: &Schedules) -> bool {
        !self.pass.counting && self.takes_any_solution(schedules)
    }

    /// Whether the seed has a say in its tree or its answer.
    pub(crate) fn uses_seed(&self, schedules: &Schedules) -> bool {
        let shuffles =
            |counting| self.config_of(counting, u32::MAX.into(), schedules, 0).shuffle.is_some();
        matches!(self.task, Task::Sample { .. }) || shuffles(false) || shuffles(true)
    }

    /// Whether the pass must go from left to right on one thread.
    pub(super) fn is_sequential(&self, schedules: &Schedules) -> bool {
        self.total.is_some() || self.restart_quota(schedules).is_some()
    }

    /// Where states may recur and only the cheapest way to each matters, what its cost is.
    pub(super) fn cost(&self, schedules: &Schedules) -> Option<Cost> {
        let catalog = &schedules.catalog;
        if !catalog.unbounded || (self.pass.counting && !self.counts_only_best(schedules)) {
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

    /// The current pass, without the memo.
    #[inline(always)]
    pub(crate) fn config<'a>(&self, schedules: &'a Schedules, seed: u64) -> PassConfig<'a> {
        self.config_of(self.pass.counting, self.pass.number, schedules, seed)
    }

    #[inline(always)]
    pub(crate) fn config_of<'a>(
        &self,
        counting: bool,
        number: u64,
        schedules: &'a Schedules,
        seed: u64,
    ) -> PassConfig<'a> {
        let minds_depth = self.scope.shortest || self.scope.horizon.is_some();
        let schedule =
            if minds_depth && !counting { schedules.by_depth() } else { schedules.get(counting) };
        let strategy = schedule.plan.strategy;
        let restart = if matches!(strategy, Strategy::Restarts { .. }) { number } else { 0 };
        let (round, order) = schedule.plan.turn(restart);
        let by_order = order != MoveOrder::Shuffled;
        let is_deepening = strategy == Strategy::Deepen;
        let lists = counting && self.task == Task::Enumerate;
        // IDA* needs the true worth of what is dropped. The best few are told apart by their paths.
        let keeps_its_tree = strategy == Strategy::Ida
            || (matches!(self.task, Task::Top { .. })
                && (is_deepening || schedules.catalog.unbounded));
        PassConfig {
            schedule,
            // Every counting pass has the same tree, so that a path means one solution.
            number: if counting { 0 } else { number },
            order,
            shuffle: (round > 0 || !by_order)
                .then(|| Shuffle { seed: child_seed(seed, restart), by_order }),
            horizon: if is_deepening { Some(number) } else { self.scope.horizon },
            max_discrepancies: (strategy == Strategy::Discrepancy).then_some(number),
            lists,
            lists_from_depth: if lists && is_deepening && !self.scope.shortest {
                number as usize
            } else {
                0
            },
            counts_by_value: counting && self.task == Task::CountByScore,
            reveals_target: !keeps_its_tree,
            memo: None,
            max_depth: usize::MAX,
            loop_kind: LoopKind::default(),
        }
    }

    /// Takes in how far the survey has got: the first pass starts from the cost that it has proved.
    pub(super) fn record_survey(&mut self, surveyed: Surveyed, cost: Cost) {
        self.tally.nodes += surveyed.nodes.saturating_sub(self.survey.nodes);
        self.pass.nodes_before = self.tally.nodes;
        self.survey = SurveyState {
            nodes: self.survey.nodes.max(surveyed.nodes),
            is_running: !surveyed.is_over,
        };
        match (surveyed.least_cost, cost) {
            (Some(least), Cost::Score) => {
                self.pass.target = self.pass.target.min(least.saturating_neg())
            }
            (Some(least), Cost::Depth) => {
                self.pass.number = self.pass.number.max(least.max(0) as u64)
            }
            (None, _) => self.finish(),
        }
        if self.scope.horizon.is_some_and(|horizon| self.pass.number > horizon) {
            self.finish();
        }
    }

    /// With no branch of this pass left, starts the next pass or finishes.
    pub(crate) fn end_pass(&mut self, schedules: &Schedules) {
        let has_answer = match self.pass.counting {
            false => self.best.is_some() && self.wants_leftmost(schedules),
            true => self.scope.shortest && self.tally.count != 0,
        };
        let mut next =
            Pass { number: self.pass.number + 1, nodes_before: self.tally.nodes, ..self.pass };
        let is_incomplete = match self.strategy(schedules) {
            Strategy::DepthFirst => false,
            Strategy::Ida => {
                next.target = self.tally.upper_bound;
                next.target >= self.least_value()
            }
            Strategy::Deepen if self.scope.horizon.is_some_and(|most| next.number > most) => false,
            _ => self.tally.cut_short,
        };
        if has_answer || !is_incomplete || self.total.is_some() {
            match (&self.best, self.task) {
                (Some(best), task) if task.is_counting() && !self.pass.counting => {
                    let is_open_ended = matches!(task, Task::Top { .. })
                        && schedules.catalog.objective == Objective::Maximize;
                    next.counting = true;
                    next.number = if self.scope.shortest { self.pass.number } else { 0 };
                    next.target = if is_open_ended { self.least_value() } else { best.value };
                }
                (_, Task::Sample { .. }) if self.total.is_none() && self.tally.count != 0 => {
                    self.total = Some(self.tally.count.clone());
                    // In a bounded tree, the memo may have counted solutions below the last pass's depth.
                    let whole = self.scope.horizon.unwrap_or(u32::MAX.into());
                    next.number =
                        if schedules.catalog.unbounded { self.pass.number } else { whole };
                }
                _ => return self.finish(),
            }
        }
        // A deeper pass counts the shallow solutions again, but does not list them again.
        let listed = std::mem::take(&mut self.tally.count);
        let count = if self.task == Task::Enumerate { listed } else { 0.into() };
        self.tally = Tally { nodes: self.tally.nodes, count, ..Tally::default() };
        self.pass = next;
        self.branches.push(Branch::default());
    }

    /// Under restarts, how many nodes this pass may back out of.
    #[inline]
    pub(super) fn restart_quota(&self, schedules: &Schedules) -> Option<u64> {
        let plan = schedules.plan(self.pass.counting);
        let Strategy::Restarts { unit } = plan.strategy else { return None };
        Some(luby(plan.turn(self.pass.number).0 + 1).saturating_mul(unit.into()))
    }
}

/// Term `index`, from 1, of 1, 1, 2, 1, 1, 2, 4, …
fn luby(mut index: u64) -> u64 {
    loop {
        let half = 1 << index.ilog2();
        if index == 2 * half - 1 {
            return half;
        }
        index -= half - 1;
    }
}

#[test]
fn luby_sequence_starts_as_published() {
    let terms: Vec<_> = (1..=15).map(luby).collect();
    assert_eq!(terms, [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]);
}
