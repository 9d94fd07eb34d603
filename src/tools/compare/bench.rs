//! What the policies of one comparison are run on.

use std::time::{Duration, Instant};

use crate::model::policy::catalog::Catalog;
use crate::model::policy::plan::Plan;
use crate::run::task::Task;
use crate::tools::erased::ErasedCase;
use crate::tools::erased::request::Request;

/// The time and the nodes of a first look at the cases.
pub(super) const GLANCE: Duration = Duration::from_millis(60);
const GLANCE_NODES: u64 = 5000;

#[derive(Clone, Copy)]
pub(crate) struct Bench<'a> {
    /// The problem's name.
    pub name: &'static str,
    pub catalog: &'a Catalog,
    pub cases: &'a [ErasedCase<'a>],
    /// The search of one case.
    pub request: Request<'a>,
    /// For one run of a policy over all cases, or for all of a tuning.
    pub budget: Option<Duration>,
    /// Takes the share of the work that is done, and a few words on the step that is next.
    pub on_step: &'a dyn Fn(f64, &str),
}

impl Bench<'_> {
    pub(super) fn is_counting(&self) -> bool {
        self.request.task.is_counting()
    }

    /// Whether a search that does not finish still has something to show: its best score.
    pub(super) fn seeks_optimum(&self) -> bool {
        self.request.task == Task::Solve && self.catalog.objective.is_scored()
    }

    pub(super) fn is_cancelled(&self) -> bool {
        self.request.cancel.is_cancelled()
    }

    pub(super) fn has_key(&self) -> bool {
        self.cases.first().is_some_and(|case| case.problem.has_key())
    }

    pub(super) fn has_resources(&self) -> bool {
        self.cases.first().is_some_and(|case| case.problem.has_resources())
    }

    /// Whether a beam could search the cases.
    pub(super) fn suits_beam(&self) -> bool {
        self.seeks_optimum() && !self.catalog.unbounded
    }

    pub(super) fn rule_name(&self, rule: u8) -> &'static str {
        self.catalog.rules[usize::from(rule)].name
    }

    /// A plan's rules, without `prune` unless that cuts in a glance at the cases. Run the plan first:
    /// only its very first run shows whether a rule keeps state.
    pub(super) fn rules_in_use(&self, plan: &Plan) -> Vec<u8> {
        let prune = self.catalog.prune();
        let others = self.catalog.without_prune(plan).rules;
        let prune_alone = Plan { rules: vec![prune], ..plan.clone() };
        let request = Request {
            max_nodes: Some(GLANCE_NODES),
            time_limit: Some(GLANCE),
            with_stats: true,
            ..self.request
        };
        let prunes = |case: &ErasedCase<'_>| {
            let policy = case.problem.compile([&prune_alone; 2]);
            let stats = case.problem.search(policy, &request, None).stats;
            stats.rules.last().is_some_and(|(_, prune)| prune.cuts > 0)
        };
        let end = Instant::now() + GLANCE;
        let mut cases = self.cases.iter().take_while(|_| Instant::now() < end);
        if plan.rules.contains(&prune) && cases.any(prunes) { plan.rules.clone() } else { others }
    }
}
