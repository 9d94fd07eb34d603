//! A comparison without its problem's type: which policies run, and for how long.

use std::time::{Duration, Instant};

use super::results::{Comparison, Disagreement, PolicyResult, Tuning};
use super::trial::{Candidate, Trial, disagreements};
use super::{OnStep, profile, tune};
use crate::model::policy::catalog::{Catalog, PolicyError};
use crate::model::policy::plan::{MemoPlan, MoveOrder, Plan, Strategy};
use crate::run::limits::Cancel;
use crate::run::task::Task;
use crate::tools::erased::{ErasedCase, Request};

/// Unless told otherwise, the slow policies share this much time, within these limits for each.
const SHARED_BUDGET: Duration = Duration::from_secs(6);
const POLICY_BUDGET: (Duration, Duration) = (Duration::from_millis(500), Duration::from_secs(3));
const GLANCE: Duration = Duration::from_millis(60);
const GLANCE_NODES: u64 = 5000;
const TIMING_RUNS: usize = 7;

/// The fields are those of [`Compare`](super::Compare).
pub(crate) struct Comparer<'a> {
    pub name: &'static str,
    pub catalog: &'a Catalog,
    pub cases: &'a [ErasedCase<'a>],
    pub task: Task,
    pub budget: Option<Duration>,
    pub max_nodes: Option<u64>,
    pub time_limit: Option<Duration>,
    pub seed: u64,
    pub memo_size: usize,
    pub cancel: &'a Cancel,
    pub on_step: Option<OnStep<'a>>,
    /// Whether every policy runs in the loop that calls its rules.
    pub common_loop: bool,
}

impl Comparer<'_> {
    pub fn run(mut self, texts: &[&str]) -> Result<Comparison, PolicyError> {
        let usual = if texts.is_empty() { self.usual_policies()? } else { Vec::new() };
        let texts = texts.iter().copied().chain(usual.iter().map(String::as_str));
        let listed: Vec<_> =
            texts.map(|text| Candidate::read(self.catalog, text)).collect::<Result<_, _>>()?;
        // Otherwise a policy would be timed for the order in which its rules happen to be declared.
        let inlines = |case: &ErasedCase<'_>| {
            listed.iter().all(|policy| case.problem.inlines(policy.plans.each_ref()))
        };
        self.common_loop = !self.cases.first().is_none_or(inlines);
        let (mut trials, budget) = self.first_runs(listed, SHARED_BUDGET);
        let (listed, weighed) = (trials.len(), weighed_trial(&trials));
        if let Some(Trial { policy, .. }) = weighed.map(|weighed| &trials[weighed]) {
            let rules = self.rules_in_use(policy.plan(self.task));
            let omissions = rules.iter().map(|&rule| policy.without(self.catalog, rule));
            let new =
                omissions.filter(|omitted| !trials.iter().any(|trial| trial.runs_as(omitted)));
            trials.extend(self.first_runs(new.collect(), SHARED_BUDGET / 2).0);
        }
        let budget = budget.unwrap_or(POLICY_BUDGET.1);
        self.time(&mut trials, budget);

        let disagreements = disagreements(&trials);
        let mut policies = Vec::new();
        for trial in &trials[..listed] {
            let share = 0.75 + 0.25 * policies.len() as f64 / listed as f64;
            self.step(share, &format!("counting the cuts of {}", trial.policy.text));
            policies.push(trial.result(&trials, &disagreements));
        }
        let worth =
            weighed.map(|index| profile::weigh_rules(&trials, index, &policies[index], budget));
        Ok(Comparison {
            weighed_in: weighed.map(|index| trials[index].policy.text.clone()),
            worth: worth.unwrap_or_default(),
            ..self.ranked(policies, disagreements)
        })
    }

    pub fn tune(&self) -> Result<Tuning, PolicyError> {
        tune::tune(self)
    }

    pub(super) fn ranked(
        &self,
        mut policies: Vec<PolicyResult>,
        disagreements: Vec<Disagreement>,
    ) -> Comparison {
        policies.sort_by(|left, right| {
            right.finished.cmp(&left.finished).then(left.seconds.total_cmp(&right.seconds))
        });
        let (problem, task) = (self.name, self.task.to_string());
        Comparison {
            problem,
            task,
            policies,
            common_loop: self.common_loop,
            weighed_in: None,
            worth: Vec::new(),
            disagreements,
        }
    }

    pub fn step(&self, share: f64, doing: &str) {
        self.on_step.inspect(|tell| tell(share, doing));
    }

    pub fn has_key(&self) -> bool {
        self.cases.first().is_some_and(|case| case.problem.has_key())
    }

    /// A plan's rules, without `prune` unless that cuts in a glance at the cases.
    pub(super) fn rules_in_use(&self, plan: &Plan) -> Vec<u8> {
        let (others, prune) = (self.catalog.without_prune(plan).rules, self.catalog.prune());
        let prune_first = Plan { rules: [&[prune], &others[..]].concat(), ..plan.clone() };
        let end = Instant::now() + GLANCE;
        let prunes = |case: &ErasedCase<'_>| {
            let request = Request::new(self.task, [&prune_first; 2], self.cancel);
            let mut request = request.limited(GLANCE_NODES, None);
            request.options.gathers_stats = true;
            let stats = case.problem.search(&request, None).stats;
            stats.rules.last().is_some_and(|(_, prune)| prune.cuts > 0)
        };
        let mut cases = self.cases.iter().take_while(|_| Instant::now() < end);
        if plan.rules.contains(&prune) && cases.any(prunes) { plan.rules.clone() } else { others }
    }

    fn usual_policies(&self) -> Result<Vec<String>, PolicyError> {
        let catalog = self.catalog;
        let plan = catalog.read("default", self.task.is_counting())?;
        let mut changes: Vec<_> = self
            .rules_in_use(&plan)
            .iter()
            .map(|&rule| format!("-{}", catalog.rules[usize::from(rule)].name))
            .collect();
        let given = catalog
            .orders()
            .map(|order| order.0)
            .next()
            .filter(|_| plan.order != MoveOrder::Given || !plan.other_orders.is_empty());
        changes.extend(given.map(|given| format!("order={given}")));
        changes.extend((plan.memo != MemoPlan::Off && self.has_key()).then(|| "-memo".into()));
        changes.extend(
            (plan.strategy != Strategy::DepthFirst && !catalog.unbounded)
                .then(|| "strategy=dfs".into()),
        );
        let named = catalog.policy_names().filter(|&name| name != "all").map(String::from);
        Ok(named.chain(changes.iter().map(|change| format!("default,{change}"))).collect())
    }

    /// Runs each policy once, and gives the budget that each had. Unless one was set, the policies
    /// that do not finish at a glance share the time in equal parts.
    fn first_runs(
        &self,
        policies: Vec<Candidate>,
        shared: Duration,
    ) -> (Vec<Trial<'_>>, Option<Duration>) {
        let cases: Vec<_> = self.cases.iter().collect();
        let is_limited =
            self.budget.is_some() || self.max_nodes.is_some() || self.time_limit.is_some();
        let run = |policy: Candidate, budget| {
            self.step(0.25, &format!("running {}", policy.text));
            Trial::first_run(self, &cases, policy, budget)
        };
        let first_budget = if is_limited { self.budget } else { Some(GLANCE) };
        let mut trials: Vec<_> =
            policies.into_iter().map(|policy| run(policy, first_budget)).collect();
        if is_limited {
            return (trials, self.budget);
        }
        let slow: Vec<_> = trials.iter_mut().filter(|trial| trial.unfinished() > 0).collect();
        let budget =
            Some((shared / slow.len().max(1) as u32).clamp(POLICY_BUDGET.0, POLICY_BUDGET.1));
        for trial in slow {
            *trial = run(trial.policy.clone(), budget);
        }
        (trials, budget)
    }

    /// Takes the policies in turn, round after round, so that a busy spell of the machine hits all.
    pub(super) fn time(&self, trials: &mut [Trial<'_>], budget: Duration) {
        for round in 1..TIMING_RUNS {
            self.step(
                0.5 + 0.25 * round as f64 / TIMING_RUNS as f64,
                &format!("timing, round {round}"),
            );
            trials.iter_mut().for_each(|trial| trial.time_again(budget));
        }
    }
}

/// The policy whose rules are weighed: `default`, or else the best that has rules.
fn weighed_trial(trials: &[Trial<'_>]) -> Option<usize> {
    let with_rules = trials.iter().enumerate().filter(|(_, trial)| !trial.plan().rules.is_empty());
    let rank = |trial: &Trial<'_>| {
        (trial.policy.text != "default", trial.unfinished(), trial.seconds().to_bits())
    };
    with_rules.min_by_key(|(_, trial)| rank(trial)).map(|(index, _)| index)
}
