//! What each rule of a policy costs, and what would be lost without it.

use std::time::{Duration, Instant};

use super::measure::Trial;
use super::{PolicyResult, RuleWorth, Saving, without};
use crate::engine::Judge;
use crate::{Effect, MAX_RULES, Node, Observer, Plugin, Rewind, RuleCall, Verdict};

/// A call this long was most likely interrupted, unless such calls are usual for the rule.
const PREEMPTED: Duration = Duration::from_micros(500);

#[derive(Clone, Copy, Default)]
struct Sample {
    cuts: u64,
    sole_cuts: u64,
    /// The number and time of the calls that were shorter than `PREEMPTED`, and of the others.
    calls: [(u64, Duration); 2],
}

/// Times each call of a rule, and asks the other rules about whatever it cuts.
struct Lens<'a, P: Plugin> {
    judge: Judge<'a, P>,
    last_event: Instant,
    samples: &'a mut [Sample; MAX_RULES],
}

impl<P: Plugin> Lens<'_, P> {
    fn others_would_cut(&self, node: Node<'_, P>, call: RuleCall<P::Move>) -> bool {
        let (judge, schedule) = (&self.judge, self.judge.schedule);

        let mut state = match call.step {
            Some(step)
                if judge
                    .step::<false>(
                        &schedule.on_moves.without(call.rule),
                        node.state,
                        step,
                        node.target,
                        false,
                        |_| {},
                    )
                    .is_some() =>
            {
                return true;
            }
            Some(step) => judge.child(node.state, step),
            None => node.state.fork(),
        };
        judge.node_quietly(&schedule.on_nodes.without(call.rule), &mut state, node.target).is_some()
    }
}

impl<P: Plugin> Observer<P> for Lens<'_, P> {
    fn enter(&mut self, _: Node<'_, P>) {
        self.last_event = Instant::now();
    }

    fn rule(&mut self, node: Node<'_, P>, call: RuleCall<P::Move>) {
        let took = self.last_event.elapsed();
        let is_cut = matches!(call.effect, Effect::Cut | Effect::CutRest);
        let is_sole = is_cut && !self.others_would_cut(node, call);
        let sample = &mut self.samples[call.rule];
        let (calls, time) = &mut sample.calls[usize::from(took >= PREEMPTED)];
        (*calls, *time) = (*calls + 1, *time + took);
        sample.cuts += u64::from(is_cut);
        sample.sole_cuts += u64::from(is_sole);
        self.last_event = Instant::now();
    }

    fn judged(&mut self, node: Node<'_, P>, _: Verdict) {
        self.enter(node);
    }

    fn back(&mut self, node: Node<'_, P>) {
        self.enter(node);
    }
}

fn clock_cost() -> f64 {
    let batches = (0..20).map(|_| (0..100).map(|_| Instant::now().elapsed()).sum::<Duration>());
    batches.min().unwrap_or_default().as_secs_f64() / 100.0
}

fn sample<P: Plugin>(trial: &Trial<'_, P>, budget: Duration) -> [Sample; MAX_RULES] {
    let mut samples = [Sample::default(); MAX_RULES];
    let (task, started) = (trial.settings.task, Instant::now());
    for (done, attempt) in trial.attempts.iter().enumerate() {
        let left = budget.saturating_sub(started.elapsed());
        let share = (left * 8 / (trial.attempts.len() - done) as u32).min(left);
        if !share.is_zero() {
            let mut lens = Lens {
                judge: Judge::new(&attempt.case.problem, &trial.policy, task.is_counting()),
                last_event: Instant::now(),
                samples: &mut samples,
            };
            trial
                .search(attempt.case)
                .max_nodes(attempt.nodes)
                .time_limit(share)
                .run_watched(task, &mut lens);
        }
    }
    samples
}

/// What `with` saves over `without`, on the cases that it finished.
fn saving<P: Plugin>(with: &Trial<'_, P>, without: &Trial<'_, P>) -> Option<Saving> {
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

pub(super) fn weigh_rules<P: Plugin>(
    trials: &[Trial<'_, P>],
    subject: usize,
    result: &PolicyResult,
    budget: Option<Duration>,
) -> Vec<RuleWorth> {
    let trial = &trials[subject];
    let (samples, clock) = (sample(trial, budget.unwrap_or(super::POLICY_BUDGET.1)), clock_cost());
    let rules =
        trial.policy.plan(trial.settings.task.is_counting()).rules.iter().zip(&result.rules);
    let weigh = |(&rule, (&name, &stats)): (&u8, (&&'static str, &crate::RuleStats))| {
        let Sample { cuts, sole_cuts, calls: [short, long] } = samples[usize::from(rule)];
        let (calls, time) =
            if long.0 * 50 > short.0 { (short.0 + long.0, short.1 + long.1) } else { short };
        let omitted = without(&trial.policy, rule);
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
                .find(|other| other.runs_as(&omitted))
                .and_then(|other| saving(trial, other)),
        }
    };
    rules.map(weigh).collect()
}
