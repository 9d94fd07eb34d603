//! Running one policy over the cases, within a budget.

use std::time::{Duration, Instant};

use super::comparer::Comparer;
use super::results::{CaseResult, Disagreement, PolicyResult};
use crate::engine::pass::LoopKind;
use crate::engine::stats::Stats;
use crate::model::policy::catalog::{Catalog, PolicyError};
use crate::model::policy::plan::{MemoPlan, Plan};
use crate::run::limits::Stop;
use crate::run::task::Task;
use crate::tools::erased::{ErasedCase, Request};

/// No attempt at a case is given less time, as reading the clock would swamp it.
const SHORTEST_ATTEMPT: Duration = Duration::from_micros(20);
/// This many unfinished cases are estimated, for this long each, to stand for all of them.
const ESTIMATED: (usize, Duration) = (8, Duration::from_millis(20));

/// A policy, with the text that reports call it by.
#[derive(Clone)]
pub(super) struct Candidate {
    pub text: String,
    /// For solving, then for counting.
    pub plans: [Plan; 2],
}

impl Candidate {
    pub fn read(catalog: &Catalog, text: &str) -> Result<Self, PolicyError> {
        Ok(Self {
            text: text.into(),
            plans: [catalog.read(text, false)?, catalog.read(text, true)?],
        })
    }

    pub fn plan(&self, task: Task) -> &Plan {
        &self.plans[usize::from(task.is_counting())]
    }

    pub fn without(&self, catalog: &Catalog, rule: u8) -> Self {
        let mut plans = self.plans.clone();
        plans.iter_mut().for_each(|plan| plan.rules.retain(|&other| other != rule));
        Self { text: format!("{},-{}", self.text, catalog.rules[usize::from(rule)].name), plans }
    }
}

/// One policy's runs.
pub(super) struct Trial<'a> {
    pub comparer: &'a Comparer<'a>,
    pub policy: Candidate,
    pub attempts: Vec<Attempt<'a>>,
}

/// The longest attempt at one case.
pub(super) struct Attempt<'a> {
    pub case: &'a ErasedCase<'a>,
    /// What policies must agree on: the verdict, and the count or optimum. `None` if it did not finish.
    pub answer: Option<String>,
    optimum: Option<i64>,
    pub nodes: u64,
    /// One for each run.
    seconds: Vec<f64>,
    /// Whether it ran out of its share of the budget, as opposed to a limit on each case.
    wants_more_time: bool,
    stop: Option<Stop>,
}

impl Attempt<'_> {
    /// That of its fastest run. Every run does the same work, and the machine can only add to it.
    pub fn seconds(&self) -> f64 {
        self.seconds.iter().copied().fold(f64::INFINITY, f64::min)
    }

    fn median_seconds(&self) -> f64 {
        let mut sorted = self.seconds.clone();
        sorted.sort_by(f64::total_cmp);
        sorted[sorted.len() / 2]
    }

    /// Whether another run would do the same work.
    fn is_repeatable(&self) -> bool {
        matches!(self.stop, None | Some(Stop::NodeLimit))
    }
}

impl<'a> Trial<'a> {
    /// Each case gets an equal share of the time that is left, so that one hard case cannot starve the
    /// rest. Those that did not finish start again while their share has grown.
    pub fn first_run(
        comparer: &'a Comparer<'a>,
        cases: &[&'a ErasedCase<'a>],
        policy: Candidate,
        budget: Option<Duration>,
    ) -> Self {
        let mut trial = Self { comparer, policy, attempts: Vec::new() };
        let started = Instant::now();
        let left = || budget.map(|budget| budget.saturating_sub(started.elapsed()));
        for (done, case) in cases.iter().enumerate() {
            let share =
                left().map(|left| (left / (cases.len() - done) as u32).max(SHORTEST_ATTEMPT));
            trial.attempts.push(trial.attempt(case, share));
        }
        let mut tried = true;
        while std::mem::take(&mut tried) {
            let open: Vec<_> =
                (0..cases.len()).filter(|&index| trial.attempts[index].wants_more_time).collect();
            for (done, &index) in open.iter().enumerate() {
                // By now it is better to finish some than to retry all.
                let left = left().unwrap_or_default();
                let share = (left / (open.len() - done) as u32).saturating_mul(3).min(left);
                if share.as_secs_f64() > 1.5 * trial.attempts[index].seconds() {
                    trial.attempts[index] = trial.attempt(cases[index], Some(share));
                    tried = true;
                }
            }
        }
        trial
    }

    pub fn plan(&self) -> &Plan {
        self.policy.plan(self.comparer.task)
    }

    /// A search under this policy, with no limit and nothing watching.
    pub fn request(&self) -> Request<'_> {
        let Comparer { task, seed, memo_size, cancel, common_loop, .. } = *self.comparer;
        let mut request =
            Request { memo_size, ..Request::new(task, self.policy.plans.each_ref(), cancel) };
        request.options.seed = Some(seed);
        request.options.loop_kind = if common_loop { LoopKind::Called } else { LoopKind::Inlined };
        request
    }

    fn attempt(&self, case: &'a ErasedCase<'a>, share: Option<Duration>) -> Attempt<'a> {
        let Comparer { task, max_nodes, time_limit: own_limit, catalog, .. } = *self.comparer;
        let time_limit = share.into_iter().chain(own_limit).min();
        let request = self.request().limited(max_nodes.unwrap_or(u64::MAX), time_limit);
        let result = case.problem.search(&request, None);
        let is_finished = result.stop.is_none();
        let optimum = result
            .best_score
            .filter(|_| is_finished && catalog.objective.is_scored() && task != Task::First);
        let answer = is_finished.then(|| match optimum {
            Some(score) if task.is_counting() => format!("{} with score {score}", result.count),
            None if task.is_counting() => result.count.to_string(),
            Some(score) => format!("score {score}"),
            None if result.best_score.is_some() => "solved".into(),
            None => "no solution".into(),
        });
        let wants_more_time = result.stop == Some(Stop::TimeLimit) && time_limit != own_limit;
        Attempt {
            case,
            stop: result.stop,
            answer,
            optimum,
            nodes: result.nodes,
            seconds: vec![result.seconds],
            wants_more_time,
        }
    }

    fn finished(&self) -> impl Iterator<Item = &Attempt<'a>> {
        self.attempts.iter().filter(|attempt| attempt.answer.is_some())
    }

    /// Runs the cases once more, unless that would take its runs past `budget`.
    pub fn time_again(&mut self, budget: Duration) {
        let spent: f64 = self.repeatable().flat_map(|attempt| &attempt.seconds[1..]).sum();
        if spent + self.repeatable().map(Attempt::seconds).sum::<f64>() / 2.0 > budget.as_secs_f64()
        {
            return;
        }
        let mut attempts = std::mem::take(&mut self.attempts);
        let request = self.request().limited(self.comparer.max_nodes.unwrap_or(u64::MAX), None);
        for attempt in attempts.iter_mut().filter(|attempt| attempt.is_repeatable()) {
            let result = attempt.case.problem.search(&request, None);
            attempt.seconds.extend((result.stop == attempt.stop).then_some(result.seconds));
        }
        self.attempts = attempts;
    }

    fn repeatable(&self) -> impl Iterator<Item = &Attempt<'a>> {
        self.attempts.iter().filter(|attempt| attempt.is_repeatable())
    }

    /// Whether `other` would do just the same on this task.
    pub fn runs_as(&self, other: &Candidate) -> bool {
        let Comparer { task, catalog, .. } = *self.comparer;
        let proves_optimum_first = task.is_counting() && catalog.objective.is_scored();
        self.plan() == other.plan(task)
            && (!proves_optimum_first || self.policy.plans == other.plans)
    }

    pub fn unfinished(&self) -> usize {
        self.attempts.len() - self.finished().count()
    }

    pub fn nodes(&self) -> u64 {
        self.attempts.iter().map(|attempt| attempt.nodes).sum()
    }

    pub fn seconds(&self) -> f64 {
        self.attempts.iter().map(Attempt::seconds).sum()
    }

    /// The nodes so far, and those that a sample of the unfinished cases is likely to need beyond them.
    fn estimate_nodes(&self, all: &[Self]) -> Option<f64> {
        let open: Vec<_> = (0..self.attempts.len())
            .filter(|&index| self.attempts[index].answer.is_none())
            .collect();
        let nodes_to_come = |&index: &usize| {
            // An optimum that another policy has proved says where the bounds and passes will end.
            let optimum = all.iter().find_map(|trial| trial.attempts[index].optimum);
            let (attempt, request) =
                (&self.attempts[index], self.request().limited(u64::MAX, Some(ESTIMATED.1)));
            (attempt.case.problem.estimate(&request, optimum) - attempt.nodes as f64).max(0.0)
        };
        let sample = open.iter().step_by(open.len().div_ceil(ESTIMATED.0).max(1));
        let scale = open.len() as f64 / sample.len() as f64;
        // Without an optimum, nothing tells how many passes an unbounded tree will take.
        let has_end = |&index: &usize| {
            !self.comparer.catalog.unbounded
                || all.iter().any(|trial| trial.attempts[index].optimum.is_some())
        };
        (!open.is_empty() && open.iter().all(has_end)).then(|| {
            (self.nodes() as f64 + scale * sample.map(nodes_to_come).sum::<f64>()).min(f64::MAX)
        })
    }

    /// The same searches again with statistics; an unfinished one for no longer than it took.
    fn stats(&self) -> Stats {
        let mut sum = Stats::default();
        for attempt in self.attempts.iter().filter(|_| !self.plan().rules.is_empty()) {
            let time_limit = (attempt.answer.is_none() && self.comparer.max_nodes.is_none())
                .then(|| Duration::from_secs_f64(attempt.seconds()));
            let mut request = self.request().limited(attempt.nodes, time_limit);
            request.options.gathers_stats = true;
            sum.absorb(&attempt.case.problem.search(&request, None).stats);
        }
        sum
    }

    pub fn result(&self, all: &[Self], disagreements: &[Disagreement]) -> PolicyResult {
        let (catalog, stats) = (self.comparer.catalog, self.stats());
        let is_own_limit =
            |stop: &Stop| matches!(stop, Stop::NodeLimit | Stop::TimeLimit | Stop::Cancelled);
        let names = self.plan().rules.iter().map(|&rule| catalog.rules[usize::from(rule)].name);
        let case = |attempt: &Attempt<'_>| CaseResult {
            case: attempt.case.number,
            answer: attempt.answer.clone(),
            nodes: attempt.nodes,
            seconds: attempt.seconds(),
        };
        PolicyResult {
            policy: self.policy.text.clone(),
            spelled: stats.spell(catalog, self.plan()),
            finished: self.finished().count(),
            agrees: !self.is_suspect(disagreements),
            obstacle: self
                .attempts
                .iter()
                .filter_map(|attempt| attempt.stop)
                .find(|stop| !is_own_limit(stop))
                .map(|stop| stop.to_string()),
            nodes: self.nodes(),
            estimated_nodes: self.estimate_nodes(all),
            seconds: self.seconds(),
            spread: self
                .attempts
                .iter()
                .map(|attempt| attempt.median_seconds() - attempt.seconds())
                .sum(),
            runs: self.repeatable().map(|attempt| attempt.seconds.len()).min().unwrap_or(1),
            rules: names
                .map(|name| (name, stats.rules.get(name).copied().unwrap_or_default()))
                .filter(|(name, work)| work.is_shown(name))
                .collect(),
            cases: self.attempts.iter().map(case).collect(),
        }
    }

    pub fn is_suspect(&self, disagreements: &[Disagreement]) -> bool {
        disagreements.iter().any(|disagreement| disagreement.policy == self.policy.text)
    }
}

pub(super) fn disagreements(trials: &[Trial<'_>]) -> Vec<Disagreement> {
    let mut by_trust: Vec<_> = trials.iter().collect();
    by_trust.sort_by_key(|trial| {
        trial.plan().rules.len() + usize::from(trial.plan().memo != MemoPlan::Off)
    });
    let mut found = Vec::new();
    for (index, attempt) in
        trials.iter().take(1).flat_map(|trial| trial.attempts.iter().enumerate())
    {
        let mut answers = by_trust
            .iter()
            .filter_map(|trial| Some((&trial.policy.text, trial.attempts[index].answer.as_ref()?)));
        let Some((reference, expected)) = answers.next() else { continue };
        found.extend(answers.filter(|(_, answer)| *answer != expected).map(|(policy, answer)| {
            Disagreement {
                case: attempt.case.number,
                policy: policy.clone(),
                answer: answer.clone(),
                reference: reference.clone(),
                reference_answer: expected.clone(),
            }
        }));
    }
    found
}
