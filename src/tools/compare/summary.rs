//! From the trials of some policies on the same cases to their comparison.

use super::attempt::Attempt;
use super::bench::Bench;
use super::quality::Yardstick;
use super::results::{Comparison, Disagreement, PolicyResult};
use super::trial::Trial;
use crate::engine::pass::LoopKind;
use crate::engine::stats::Stats;
use crate::model::policy::plan::{LevelsPlan, MemoPlan, Strategy};
use crate::run::limits::Stop;

/// The runs that differ from their own repeats, and then the answers that differ from those of the
/// policy that trusts the fewest rules.
pub(super) fn disagreements(trials: &[Trial<'_>]) -> Vec<Disagreement> {
    let mut found = Vec::new();
    for trial in trials {
        for attempt in &trial.attempts {
            found.extend(attempt.unrepeated.clone().map(|[first, again]| Disagreement {
                case: attempt.case.number,
                policy: trial.policy.text.clone(),
                answer: again,
                reference: trial.policy.text.clone(),
                reference_answer: first,
            }));
        }
    }
    let mut by_trust: Vec<_> = trials.iter().collect();
    by_trust.sort_by_key(|trial| {
        let plan = trial.plan();
        let trusts_key = plan.memo != MemoPlan::Off
            || plan.levels == LevelsPlan::On
            || plan.strategy == Strategy::Beam;
        plan.rules.len() + usize::from(trusts_key) + usize::from(trusts_key && plan.dominance)
    });
    let cases = trials.first().map_or(&[][..], |trial| &trial.attempts);
    for (index, attempt) in cases.iter().enumerate() {
        let mut answers = by_trust
            .iter()
            .filter_map(|trial| Some((&trial.policy.text, trial.attempts[index].answer.as_ref()?)));
        let Some((reference, expected)) = answers.next() else { continue };
        for (policy, answer) in answers.filter(|(_, answer)| *answer != expected) {
            found.push(Disagreement {
                case: attempt.case.number,
                policy: policy.clone(),
                answer: answer.clone(),
                reference: reference.clone(),
                reference_answer: expected.clone(),
            });
        }
    }
    found
}

/// Ranks the `listed` trials, with no rule weighed.
pub(super) fn comparison(
    bench: &Bench<'_>,
    listed: &[Trial<'_>],
    disagreements: Vec<Disagreement>,
) -> Comparison {
    let yardstick = Yardstick::new(listed);
    let mut policies = Vec::new();
    for trial in listed {
        let share = 0.75 + 0.25 * policies.len() as f64 / listed.len() as f64;
        (bench.on_step)(share, &format!("counting the cuts of {}", trial.policy.text));
        policies.push(policy_result(trial, &disagreements, yardstick.as_ref()));
    }
    policies.sort_by(|left, right| {
        right.agrees.cmp(&left.agrees).then(left.standing().compare(&right.standing()))
    });
    Comparison {
        problem: bench.name,
        task: bench.request.task.to_string(),
        policies,
        common_loop: bench.request.loop_kind == LoopKind::Called,
        weighed_in: None,
        worth: Vec::new(),
        disagreements,
    }
}

fn policy_result(
    trial: &Trial<'_>,
    disagreements: &[Disagreement],
    yardstick: Option<&Yardstick>,
) -> PolicyResult {
    let stats = if trial.plan().rules.is_empty() { Stats::default() } else { trial.stats() };
    let names = trial.plan().rules.iter().map(|&rule| trial.bench.rule_name(rule));
    let rules = names.map(|name| (name, stats.rules.get(name).copied().unwrap_or_default()));
    let is_obstacle =
        |stop: &Stop| !matches!(stop, Stop::NodeLimit | Stop::TimeLimit | Stop::Cancelled);
    let mut stops = trial.attempts.iter().filter_map(|attempt| attempt.result.stop);
    let repeats = trial.repeatable().map(|attempt| attempt.repeat_seconds.len()).min();
    PolicyResult {
        policy: trial.policy.text.clone(),
        spelled: stats.spell(trial.bench.catalog, trial.plan()),
        finished: trial.finished(),
        agrees: !trial.is_suspect(disagreements),
        obstacle: stops.find(is_obstacle).map(|stop| stop.to_string()),
        nodes: trial.nodes(),
        dominated: trial.attempts.iter().map(|attempt| attempt.result.stats.memo.dominated).sum(),
        seconds: trial.seconds(),
        spread: trial.attempts.iter().map(Attempt::spread).sum(),
        runs: 1 + repeats.unwrap_or(0),
        quality: yardstick.map(|yardstick| yardstick.measure(trial)),
        rules: rules.filter(|(name, work)| work.is_shown(name)).collect(),
        cases: trial.attempts.iter().map(Attempt::case_result).collect(),
    }
}
