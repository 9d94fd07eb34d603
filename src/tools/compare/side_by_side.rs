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
    let usual = if texts.is_empty() { usual_policies(&bench)? } else { Vec::new() };
    let texts = texts.iter().copied().chain(usual.iter().map(String::as_str));
    let listed: Vec<_> =
        texts.map(|text| Candidate::read(bench.catalog, text)).collect::<Result<_, _>>()?;
    // Otherwise a policy would be timed for the order in which its rules happen to be declared.
    let inlines = |case: &ErasedCase<'_>| {
        listed.iter().all(|policy| case.problem.inlines(policy.compile(case)))
    };
    if !bench.cases.first().is_none_or(inlines) {
        bench.request.loop_kind = LoopKind::Called;
    }

    let (mut trials, budget) = first_runs(&bench, listed, SHARED_BUDGET);
    let listed = trials.len();
    let weighed = weighed_trial(&trials);
    if let Some(weighed) = weighed {
        let omissions = omissions(&trials, &trials[weighed]);
        trials.extend(first_runs(&bench, omissions, SHARED_BUDGET / 2).0);
    }
    let budget = budget.unwrap_or(MOST_BUDGET);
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

/// The named policies, `default` without each of its parts, and with a beam where that may pay.
fn usual_policies(bench: &Bench<'_>) -> Result<Vec<String>, PolicyError> {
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
    let named = catalog.policy_names().filter(|&name| name != "all").map(String::from);
    Ok(named.chain(changes.iter().map(|change| format!("default,{change}"))).collect())
}

/// Runs each policy once, and gives the budget that each had. Unless one was set, the policies that do
/// not finish at a glance share the time in equal parts.
fn first_runs<'a>(
    bench: &'a Bench<'a>,
    policies: Vec<Candidate>,
    shared: Duration,
) -> (Vec<Trial<'a>>, Option<Duration>) {
    let cases: Vec<_> = bench.cases.iter().collect();
    let is_limited = bench.budget.is_some()
        || bench.request.max_nodes.is_some()
        || bench.request.time_limit.is_some();
    let first_budget = if is_limited { bench.budget } else { Some(GLANCE) };
    let announce = |policy: &Candidate| (bench.on_step)(0.25, &format!("running {}", policy.text));
    let mut trials = Vec::new();
    for policy in policies {
        announce(&policy);
        trials.push(Trial::new(bench, &cases, policy, first_budget));
    }
    if is_limited {
        return (trials, bench.budget);
    }
    let slow: Vec<_> = trials.iter_mut().filter(|trial| !trial.is_complete()).collect();
    let budget = (shared / slow.len().max(1) as u32).clamp(LEAST_BUDGET, MOST_BUDGET);
    for trial in slow {
        announce(&trial.policy);
        trial.go_on(budget);
    }
    (trials, Some(budget))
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
