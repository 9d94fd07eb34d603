//! What each rule of a policy costs, and what would be lost without it.

use std::time::{Duration, Instant};

use super::results::{PolicyResult, RuleWorth, Saving};
use super::trial::{Candidate, Trial};
use crate::model::observer::{Effect, RuleCall, Verdict};
use crate::tools::erased::{AnyNode, AnyObserver, Step};

/// A call this long was most likely interrupted, unless such calls are usual for the rule.
const PREEMPTED: Duration = Duration::from_micros(500);

struct RuleProfile {
    /// The policy without this rule.
    others: Candidate,
    cuts: u64,
    sole_cuts: u64,
    /// The number and time of the calls that were shorter than `PREEMPTED`, and of the others.
    calls: [(u64, Duration); 2],
}

/// Times each call of a rule, and asks the other rules about whatever it cuts.
struct RuleProfiler<'t> {
    trial: &'t Trial<'t>,
    last_event: Instant,
    /// For each rule of the catalog.
    rules: Vec<RuleProfile>,
}

impl<'a> AnyObserver<'a> for RuleProfiler<'_> {
    fn enter(&mut self, _: &dyn AnyNode<'a>) {
        self.last_event = Instant::now();
    }

    fn rule(&mut self, node: &dyn AnyNode<'a>, call: RuleCall<()>) {
        let (took, rule) = (self.last_event.elapsed(), &mut self.rules[call.rule]);
        let (calls, time) = &mut rule.calls[usize::from(took >= PREEMPTED)];
        (*calls, *time) = (*calls + 1, *time + took);
        if matches!(call.effect, Effect::Cut | Effect::CutRest) {
            rule.cuts += 1;
            let (plan, others) =
                (self.trial.plan(), &rule.others.plan(self.trial.comparer.task).rules);
            let lets_pass = |node: &dyn AnyNode<'a>, step, target| {
                node.judge(plan, others, step, target).is_some()
            };
            let is_sole = match call.step.and_then(|()| node.child(plan, Step::Judged)) {
                Some(child) => {
                    lets_pass(node, Some(Step::Judged), node.target())
                        && lets_pass(&*child, None, node.target())
                }
                None => lets_pass(node, None, node.target()),
            };
            rule.sole_cuts += u64::from(is_sole);
        }
        self.enter(node);
    }

    fn judged(&mut self, node: &dyn AnyNode<'a>, _: Verdict) {
        self.enter(node);
    }

    fn back(&mut self, node: &dyn AnyNode<'a>) {
        self.enter(node);
    }
}

fn clock_cost() -> f64 {
    let batches = (0..20).map(|_| (0..100).map(|_| Instant::now().elapsed()).sum::<Duration>());
    batches.min().unwrap_or_default().as_secs_f64() / 100.0
}

fn profile(trial: &Trial<'_>, budget: Duration) -> Vec<RuleProfile> {
    let (catalog, started) = (trial.comparer.catalog, Instant::now());
    let rules = (0..catalog.rules.len() as u8).map(|rule| RuleProfile {
        others: trial.policy.without(catalog, rule),
        cuts: 0,
        sole_cuts: 0,
        calls: Default::default(),
    });
    let mut profiler = RuleProfiler { trial, last_event: started, rules: rules.collect() };
    for (done, attempt) in trial.attempts.iter().enumerate() {
        let left = budget.saturating_sub(started.elapsed());
        let share = (left.saturating_mul(8) / (trial.attempts.len() - done) as u32).min(left);
        if !share.is_zero() {
            let request = trial.request().limited(attempt.nodes, Some(share));
            attempt.case.problem.search(&request, Some(&mut profiler));
        }
    }
    profiler.rules
}

/// What `with` saves over `without`, on the cases that it finished.
fn saving(with: &Trial<'_>, without: &Trial<'_>) -> Option<Saving> {
    let pairs =
        with.attempts.iter().zip(&without.attempts).filter(|(with, _)| with.answer.is_some());
    let savings = pairs.map(|(with, without)| Saving {
        nodes: without.nodes as i64 - with.nodes as i64,
        seconds: without.seconds() - with.seconds(),
        at_least: without.answer.is_none(),
    });
    savings.reduce(|sum, more| Saving {
        nodes: sum.nodes + more.nodes,
        seconds: sum.seconds + more.seconds,
        at_least: sum.at_least || more.at_least,
    })
}

pub(super) fn weigh_rules(
    trials: &[Trial<'_>],
    weighed: usize,
    result: &PolicyResult,
    budget: Duration,
) -> Vec<RuleWorth> {
    let trial = &trials[weighed];
    let (profiles, clock) = (profile(trial, budget), clock_cost());
    let worth = result.rules.iter().map(|(&name, stats)| {
        let rule =
            trial.comparer.catalog.rules.get_index_of(name).expect("a plan's rules are known");
        let RuleProfile { ref others, cuts, sole_cuts, calls: [short, long] } = profiles[rule];
        let (calls, time) =
            if long.0 * 50 > short.0 { (short.0 + long.0, short.1 + long.1) } else { short };
        RuleWorth {
            rule: name,
            calls: stats.calls,
            cuts: stats.cuts,
            changes: stats.changes,
            sole_cuts: (stats.cuts as f64 * sole_cuts as f64 / cuts.max(1) as f64).round() as u64,
            sole_cuts_sampled: cuts != stats.cuts,
            seconds_per_call: (time.as_secs_f64() / calls.max(1) as f64 - clock).max(0.0),
            saving: trials
                .iter()
                .find(|other| other.runs_as(others))
                .and_then(|other| saving(trial, other)),
        }
    });
    worth.collect()
}
