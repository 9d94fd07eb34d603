//! Takes a frontier through its task: from phase to phase, and within each through the passes of the
//! policy's strategy.

use std::collections::BTreeSet;

use super::frontier::{Frontier, Keep, Pass, Phase, ShortCut};
use super::phase::{first_phase, first_target, next_phase};
use super::strategy::{Passes, passes_of};
use super::task::{Scope, Task};
use crate::engine::pass::{LoopKind, PassConfig, Shuffle};
use crate::engine::tally::Tally;
use crate::model::dice::child_seed;
use crate::model::failures::Failures;
use crate::model::policy::plan::{MoveOrder, Strategy};
use crate::model::policy::schedule::Schedules;

impl Frontier {
    /// A search that has not begun.
    pub(crate) fn new(task: Task, scope: Scope, schedules: &Schedules) -> Self {
        let mut frontier = Self {
            task,
            scope,
            phase: first_phase(task, &scope, &schedules.catalog),
            short_cut: ShortCut::default(),
            pass: Pass::default(),
            branches: Vec::new(),
            tally: Tally::default(),
            best: None,
            kept: BTreeSet::new(),
            finished: false,
            origin: None,
            version: schedules.catalog.version,
        };
        frontier.begin_phase(schedules);
        if let Task::Count { limit: Some(0) } | Task::Top { size: 0 } | Task::Sample { size: 0 } =
            task
        {
            frontier.finish();
        }
        frontier
    }

    fn begin_phase(&mut self, schedules: &Schedules) {
        let target = first_target(self, &schedules.catalog);
        let mut pass = self.passes(schedules).first(self, &schedules.catalog, target);
        if self.best.is_some() && pass.saved.is_empty() {
            // The path of the best solution may need what its strategy has saved.
            pass.saved = std::mem::take(&mut self.pass.saved);
        }
        self.begin_pass(pass);
        // Where states recur, a count goes on from what the walk of the first phase has found.
        if !schedules.catalog.unbounded {
            self.short_cut = ShortCut::default();
        }
    }

    /// With no branch of this pass left, starts the next pass or the next phase, or finishes.
    pub(crate) fn end_pass(&mut self, schedules: &Schedules) {
        let has_answer = match self.phase {
            Phase::Prove => self.best.is_some() && self.wants_leftmost(schedules),
            Phase::Count => false,
            Phase::Pick { .. } => true,
        };
        let next = if has_answer { None } else { self.passes(schedules).next(self) };
        match next {
            Some(pass) => self.begin_pass(pass),
            None => self.end_phase(schedules),
        }
    }

    /// With the phase's answer in `best` or `tally`, starts the next phase or finishes.
    pub(super) fn end_phase(&mut self, schedules: &Schedules) {
        match next_phase(self) {
            Some(phase) => {
                self.phase = phase;
                self.begin_phase(schedules);
            }
            None => self.finish(),
        }
    }

    /// The strategy of the current phase: the policy's, where that suits the task.
    #[inline]
    pub(crate) fn strategy(&self, schedules: &Schedules) -> Strategy {
        let is_unbounded = schedules.catalog.unbounded;
        match (schedules.plan(self.is_counting()).strategy, self.task) {
            (Strategy::Ida, Task::First) if !is_unbounded => Strategy::DepthFirst,
            (Strategy::DepthFirst, Task::Top { .. }) if is_unbounded => Strategy::Ida,
            (strategy, _) => strategy,
        }
    }

    #[inline]
    pub(super) fn passes(&self, schedules: &Schedules) -> &'static dyn Passes {
        passes_of(self.strategy(schedules))
    }

    /// Which of its solutions the current pass keeps.
    #[inline]
    pub(crate) fn keeps(&self, schedules: &Schedules) -> Keep {
        let any_will_do = || {
            !schedules.catalog.objective.is_scored()
                || self.task == Task::First
                || self.passes(schedules).fixes_the_score()
        };
        match (&self.phase, self.task) {
            (Phase::Prove, _) if any_will_do() => Keep::Leftmost,
            (Phase::Prove, _) => Keep::Best,
            (_, Task::Top { size }) => Keep::Top { size, any_will_do: any_will_do() },
            _ => Keep::Offered,
        }
    }

    /// Whether the leftmost solution of this pass ends it.
    #[inline]
    pub(crate) fn wants_leftmost(&self, schedules: &Schedules) -> bool {
        self.keeps(schedules) == Keep::Leftmost
    }

    /// Whether the seed has a say in its tree or its answer.
    pub(crate) fn uses_seed(&self, schedules: &Schedules) -> bool {
        let late_pass = u32::MAX.into();
        let shuffles =
            |counting| self.config_of(counting, late_pass, schedules, 0).shuffle.is_some();
        matches!(self.task, Task::Sample { .. }) || shuffles(false) || shuffles(true)
    }

    /// The current pass, without the memo.
    #[inline(always)]
    pub(crate) fn config<'a>(&'a self, schedules: &'a Schedules, seed: u64) -> PassConfig<'a> {
        self.config_of(self.is_counting(), self.pass.number, schedules, seed)
    }

    /// The same for any pass, of a phase that counts or of the one that proves.
    pub(crate) fn config_of<'a>(
        &'a self,
        counting: bool,
        number: u64,
        schedules: &'a Schedules,
        seed: u64,
    ) -> PassConfig<'a> {
        let mut config = self.config_without_failures(counting, number, schedules, seed);
        config.failures.totals = self.failures(&config).unwrap_or_default();
        config
    }

    /// For each item, the failures that a pass sees, if its strategy counts them.
    #[inline]
    pub(super) fn failures(&self, config: &PassConfig<'_>) -> Option<&[u64]> {
        passes_of(config.schedule.plan.strategy).failures(&self.pass.saved, config.number)
    }

    /// All of a pass that borrows nothing from the frontier, which may then change.
    #[inline(always)]
    pub(super) fn config_without_failures<'a>(
        &self,
        counting: bool,
        number: u64,
        schedules: &'a Schedules,
        seed: u64,
    ) -> PassConfig<'a> {
        let minds_depth = self.scope.shortest || self.scope.horizon.is_some();
        let schedule =
            if minds_depth && !counting { schedules.by_depth() } else { schedules.get(counting) };
        let order = schedule.plan.order;
        // The best few are told apart by their paths, so every pass must have the same tree.
        let keeps_its_tree = matches!(self.task, Task::Top { .. }) && schedules.catalog.unbounded;
        let mut config = PassConfig {
            schedule,
            // Every counting pass has the same tree, so that a path means one solution.
            number: if counting { 0 } else { number },
            order,
            shuffle: (order == MoveOrder::Shuffled)
                .then(|| Shuffle { seed: child_seed(seed, 0), by_order: false }),
            failures: Failures::default(),
            horizon: self.scope.horizon,
            max_discrepancies: None,
            lists: counting && self.task == Task::Enumerate,
            lists_from_depth: 0,
            counts_by_value: counting && self.task == Task::CountByScore,
            reveals_target: !keeps_its_tree,
            memo: None,
            max_depth: usize::MAX,
            loop_kind: LoopKind::default(),
        };
        // The policy's own strategy shapes the tree, even for a task that takes the passes of another.
        passes_of(schedule.plan.strategy).configure(&mut config, number, self, seed);
        config
    }
}
