//! A comparison: which policies run, and for how long.

use std::time::Duration;

use super::bench::{Bench, GLANCE};
use super::profile::weigh_rules;
use super::results::Comparison;
use super::summary::{comparison, disagreements};
use super::trial::{Candidate, Trial, time_in_turn};
use crate::engine::pass::LoopKind;
use crate::model::policy::catalog::PolicyError;
use crate::model::policy::plan::{LevelsPlan, MemoPlan, MoveOrder, Strategy};
use crate::tools::erased::ErasedCase;

/// Unless told otherwise, the slow policies share this much time, within these limits for each.
const SHARED_BUDGET: Duration = Duration::from_secs(6);
const LEAST_BUDGET: Duration = Duration::from_millis(500);
const MOST_BUDGET: Duration = Duration::from_secs(3);

/// Compares the policies with these texts, or the usual ones.
pub(crate) fn compare(mut bench: Bench<'_>, texts: &[&str]) -> Result<Comparison, PolicyError> {
    let named = bench.catalog.policy_names().filter(|&name| name != "all");
    let given = if texts.is_empty() { named.collect() } else { texts.to_vec() };
    let given = read_all(&bench, &given)?;
    // Otherwise a policy would be timed for the order in which its rules happen to be declared.
    let inlines = |case: &ErasedCase<'_>| {
        given.iter().all(|policy| case.problem.inlines(policy.compile(case)))
    };
    if !bench.cases.first().is_none_or(inlines) {
        bench.request.loop_kind = LoopKind::Called;
    }

    let mut trials = first_runs(&bench, given);
    if texts.is_empty() {
        let variants = read_all(&bench, &variants_of_default(&bench)?)?;
        trials.extend(first_runs(&bench, variants));
    }
    let budget = share_out(&bench, &mut trials, SHARED_BUDGET);
    let listed = trials.len();
    let weighed = weighed_trial(&trials);
    if let Some(weighed) = weighed {
        let omissions = omissions(&trials, &trials[weighed]);
        trials.extend(first_runs(&bench, omissions));
        share_out(&bench, &mut trials[listed..], SHARED_BUDGET / 2);
    }
    time_in_turn(&mut trials, budget);

    let mut comparison = comparison(&bench, &trials[..listed], disagreements(&trials));
    if let Some(trial) = weighed.map(|weighed| &trials[weighed]) {
        let result = comparison.policies.iter().find(|result| result.policy == trial.policy.text);
        let rules = &result.expect("the weighed policy is listed").rules;
        comparison.worth = weigh_rules(&trials, trial, rules, budget);
        comparison.weighed_in = Some(trial.policy.text.clone());
    }
    Ok(comparison)
}

fn read_all(bench: &Bench<'_>, texts: &[impl AsRef<str>]) -> Result<Vec<Candidate>, PolicyError> {
    texts.iter().map(|text| Candidate::read(bench.catalog, text.as_ref())).collect()
}

/// `default` without each of its parts, and with a beam where that may pay.
fn variants_of_default(bench: &Bench<'_>) -> Result<Vec<String>, PolicyError> {
    let catalog = bench.catalog;
    let plan = catalog.read("default", bench.is_counting())?;
    let rules = bench.rules_in_use(&plan).into_iter();
    let mut changes: Vec<_> = rules.map(|rule| format!("-{}", bench.rule_name(rule))).collect();
    if plan.order != MoveOrder::Given || !plan.other_orders.is_empty() {
        changes.extend(catalog.order_names().next().map(|(given, _)| format!("order={given}")));
    }
    if plan.memo != MemoPlan::Off && bench.has_key() {
        changes.push("-memo".into());
        if plan.dominance && bench.has_resources() {
            changes.push("-dominance".into());
        }
        // The other strategies keep to their own passes.
        let may_use_levels = plan.strategy == Strategy::DepthFirst || catalog.unbounded;
        if plan.levels != LevelsPlan::Off && may_use_levels {
            changes.push("-levels".into());
        }
        if plan.strategy != Strategy::Beam && bench.suits_beam() {
            changes.push("strategy=beam".into());
        }
    }
    if plan.strategy != Strategy::DepthFirst && !catalog.unbounded {
        changes.push("strategy=dfs".into());
    }
    Ok(changes.iter().map(|change| format!("default,{change}")).collect())
}

fn is_limited(bench: &Bench<'_>) -> bool {
    bench.budget.is_some()
        || bench.request.max_nodes.is_some()
        || bench.request.time_limit.is_some()
}

/// Runs each policy once: within the user's limits, or else for a glance.
fn first_runs<'a>(bench: &'a Bench<'a>, policies: Vec<Candidate>) -> Vec<Trial<'a>> {
    let cases: Vec<_> = bench.cases.iter().collect();
    let budget = if is_limited(bench) { bench.budget } else { Some(GLANCE) };
    let run = |policy: Candidate| {
        (bench.on_step)(0.1, &format!("running {}", policy.text));
        Trial::new(bench, &cases, policy, budget)
    };
    policies.into_iter().map(run).collect()
}

/// Gives the policies that did not finish at a glance equal parts of the `shared` time. It gives the
/// budget of one policy.
fn share_out(bench: &Bench<'_>, trials: &mut [Trial<'_>], shared: Duration) -> Duration {
    if is_limited(bench) {
        return bench.budget.unwrap_or(MOST_BUDGET);
    }
    let slow: Vec<_> = trials.iter_mut().filter(|trial| !trial.is_complete()).collect();
    let budget = (shared / slow.len().max(1) as u32).clamp(LEAST_BUDGET, MOST_BUDGET);
    for trial in slow {
        (bench.on_step)(0.25, &format!("running {}", trial.policy.text));
        trial.go_on(budget);
    }
    budget
}

/// The policy whose rules are weighed: `default`, or else the best that has rules.
fn weighed_trial(trials: &[Trial<'_>]) -> Option<usize> {
    let with_rules = trials.iter().enumerate().filter(|(_, trial)| !trial.plan().rules.is_empty());
    let rank = |trial: &Trial<'_>| {
        let unfinished = trial.attempts.len() - trial.finished();
        (trial.policy.text != "default", unfinished, trial.seconds().to_bits())
    };
    with_rules.min_by_key(|(_, trial)| rank(trial)).map(|(index, _)| index)
}

/// The weighed policy without each of its rules, but for those that have run. Savings are counted on
/// the cases that it finished, so they are of no use if there are none.
fn omissions(trials: &[Trial<'_>], weighed: &Trial<'_>) -> Vec<Candidate> {
    if weighed.finished() == 0 {
        return Vec::new();
    }
    let rules = weighed.bench.rules_in_use(weighed.plan());
    let omissions = rules.iter().map(|&rule| weighed.policy.without(weighed.bench, rule));
    omissions.filter(|omitted| !trials.iter().any(|trial| trial.runs_as(omitted))).collect()
}
