//! What each rule of a policy costs, and what would be lost without it.

use std::time::{Duration, Instant};

use super::results::{RuleWorth, Saving};
use super::trial::{Candidate, Trial};
use crate::engine::stats::RuleStats;
use crate::model::observer::{Effect, RuleCall};
use crate::model::policy::catalog::Names;
use crate::tools::erased::request::Request;
use crate::tools::erased::{AnyNode, Event, PolicyId, Step};

/// A call this long was most likely interrupted, unless such calls are usual for the rule.
const PREEMPTED: Duration = Duration::from_micros(500);
/// They are usual if more than one in so many is that long.
const USUAL: u64 = 50;

#[derive(Clone, Copy, Default)]
struct Calls {
    number: u64,
    seconds: f64,
}

struct RuleProfile {
    /// The policy without this rule.
    others: Candidate,
    cuts: u64,
    sole_cuts: u64,
    /// The calls that were shorter than `PREEMPTED`, and the others.
    short: Calls,
    long: Calls,
}

impl RuleProfile {
    fn time(&mut self, took: Duration) {
        let calls = if took < PREEMPTED { &mut self.short } else { &mut self.long };
        calls.number += 1;
        calls.seconds += took.as_secs_f64();
    }

    fn seconds_per_call(&self) -> f64 {
        let long =
            if self.long.number * USUAL > self.short.number { self.long } else { Calls::default() };
        (self.short.seconds + long.seconds) / (self.short.number + long.number).max(1) as f64
    }
}

/// Whether `others` would let pass what a rule has just cut.
fn is_sole_cut(
    node: &dyn AnyNode<'_>,
    call: RuleCall<()>,
    policy: PolicyId,
    others: &[u8],
) -> bool {
    let target = node.target();
    let lets_pass =
        |node: &dyn AnyNode<'_>, step| node.judge(policy, others, step, target).is_some();
    match call.step.and_then(|()| node.child(policy, Step::Judged)) {
        Some(child) => lets_pass(node, Some(Step::Judged)) && lets_pass(&*child, None),
        None => lets_pass(node, None),
    }
}

fn clock_cost() -> f64 {
    let batches = (0..20).map(|_| (0..100).map(|_| Instant::now().elapsed()).sum::<Duration>());
    batches.min().unwrap_or_default().as_secs_f64() / 100.0
}

/// Times each call of a rule, and asks the other rules about whatever it cuts. It gives a profile for
/// each rule of the catalog.
fn profile(trial: &Trial<'_>, budget: Duration) -> Vec<RuleProfile> {
    let bench = trial.bench;
    let new_profile = |rule| RuleProfile {
        others: trial.policy.without(bench, rule),
        cuts: 0,
        sole_cuts: 0,
        short: Calls::default(),
        long: Calls::default(),
    };
    let mut profiles: Vec<_> = (0..bench.catalog.rules.len() as u8).map(new_profile).collect();
    let started = Instant::now();
    for (done, attempt) in trial.attempts.iter().enumerate() {
        let left = budget.saturating_sub(started.elapsed());
        if left.is_zero() {
            break;
        }
        let share = (left.saturating_mul(8) / (trial.attempts.len() - done) as u32).min(left);
        let max_nodes = Some(attempt.result.nodes);
        let request = Request { max_nodes, time_limit: Some(share), ..bench.request };
        let problem = &attempt.case.problem;
        let judging = problem.compile([trial.plan(); 2]);
        let mut last_event = Instant::now();
        let mut watcher = |node: &dyn AnyNode<'_>, event: Event<'_>| {
            if let Event::Rule(call) = event {
                let profile = &mut profiles[call.rule];
                profile.time(last_event.elapsed());
                if matches!(call.effect, Effect::Cut | Effect::CutRest) {
                    let others = &profile.others.plan(bench).rules;
                    profile.cuts += 1;
                    profile.sole_cuts += u64::from(is_sole_cut(node, call, judging, others));
                }
            }
            last_event = Instant::now();
        };
        problem.search(trial.policy.compile(attempt.case), &request, Some(&mut watcher));
    }
    profiles
}

/// What `with` saves over `without`, on the cases that it finished.
fn saving(with: &Trial<'_>, without: &Trial<'_>) -> Option<Saving> {
    let pairs = with.attempts.iter().zip(&without.attempts).filter(|(with, _)| with.is_finished());
    let savings = pairs.map(|(with, without)| Saving {
        nodes: without.result.nodes as i64 - with.result.nodes as i64,
        seconds: without.seconds() - with.seconds(),
        at_least: !without.is_finished(),
    });
    savings.reduce(|sum, more| Saving {
        nodes: sum.nodes + more.nodes,
        seconds: sum.seconds + more.seconds,
        at_least: sum.at_least || more.at_least,
    })
}

/// `rules` are those of the `weighed` trial, with their work.
pub(super) fn weigh_rules(
    trials: &[Trial<'_>],
    weighed: &Trial<'_>,
    rules: &Names<RuleStats>,
    budget: Duration,
) -> Vec<RuleWorth> {
    let profiles = profile(weighed, budget);
    let clock = clock_cost();
    let worth = rules.iter().map(|(&name, stats)| {
        let rule =
            weighed.bench.catalog.rules.get_index_of(name).expect("a plan's rules are known");
        let profile = &profiles[rule];
        let sole_share = profile.sole_cuts as f64 / profile.cuts.max(1) as f64;
        let without = trials.iter().find(|other| other.runs_as(&profile.others));
        RuleWorth {
            rule: name,
            calls: stats.calls,
            cuts: stats.cuts,
            changes: stats.changes,
            sole_cuts: (stats.cuts as f64 * sole_share).round() as u64,
            sole_cuts_sampled: profile.cuts != stats.cuts,
            seconds_per_call: (profile.seconds_per_call() - clock).max(0.0),
            saving: without.and_then(|without| saving(weighed, without)),
        }
    });
    worth.collect()
}
