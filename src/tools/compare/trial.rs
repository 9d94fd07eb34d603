//! Running one policy over the cases, within a budget.

use std::time::{Duration, Instant};

use super::attempt::Attempt;
use super::bench::Bench;
use super::results::Disagreement;
use crate::engine::stats::Stats;
use crate::model::policy::catalog::{Catalog, PolicyError};
use crate::model::policy::plan::Plan;
use crate::run::limits::Stop;
use crate::tools::erased::request::Request;
use crate::tools::erased::{ErasedCase, PolicyId};

/// No attempt at a case is given less time, as reading the clock would swamp it.
const SHORTEST_ATTEMPT: Duration = Duration::from_micros(20);
const TIMING_RUNS: usize = 7;

/// A policy, with the text that reports call it by.
#[derive(Clone)]
pub(super) struct Candidate {
    pub text: String,
    /// For solving, then for counting.
    pub plans: [Plan; 2],
}

impl Candidate {
    pub fn read(catalog: &Catalog, text: &str) -> Result<Self, PolicyError> {
        let plans = [catalog.read(text, false)?, catalog.read(text, true)?];
        Ok(Self { text: text.into(), plans })
    }

    pub fn plan(&self, bench: &Bench<'_>) -> &Plan {
        &self.plans[usize::from(bench.is_counting())]
    }

    pub fn without(&self, bench: &Bench<'_>, rule: u8) -> Self {
        let mut plans = self.plans.clone();
        plans.iter_mut().for_each(|plan| plan.rules.retain(|&other| other != rule));
        Self { text: format!("{},-{}", self.text, bench.rule_name(rule)), plans }
    }

    pub fn compile(&self, case: &ErasedCase<'_>) -> PolicyId {
        case.problem.compile(self.plans.each_ref())
    }
}

/// One policy's runs.
pub(super) struct Trial<'a> {
    pub bench: &'a Bench<'a>,
    pub policy: Candidate,
    /// One for each case.
    pub attempts: Vec<Attempt<'a>>,
}

/// The time that is left of a budget, if there is one.
struct Clock(Option<Duration>, Instant);

impl Clock {
    fn share(&self, parts: usize) -> Option<Duration> {
        self.0.map(|budget| budget.saturating_sub(self.1.elapsed()) / parts as u32)
    }
}

impl<'a> Trial<'a> {
    /// Each case gets an equal share of the time that is left, so that one hard case cannot starve the
    /// rest.
    pub fn new(
        bench: &'a Bench<'a>,
        cases: &[&'a ErasedCase<'a>],
        policy: Candidate,
        budget: Option<Duration>,
    ) -> Self {
        let mut trial = Self { bench, policy, attempts: Vec::new() };
        let clock = Clock(budget, Instant::now());
        for (done, case) in cases.iter().enumerate() {
            let share = clock.share(cases.len() - done).map(|share| share.max(SHORTEST_ATTEMPT));
            trial.attempts.push(trial.attempt(case, share));
        }
        trial.use_up(&clock);
        trial
    }

    /// Gives the cases that ran out of time a new budget.
    pub fn go_on(&mut self, budget: Duration) {
        let clock = Clock(Some(budget), Instant::now());
        self.retry(&clock, 1);
        self.use_up(&clock);
    }

    fn use_up(&mut self, clock: &Clock) {
        // By now it is better to finish some cases than to retry all, unless scores are to be compared.
        let shares = if self.bench.seeks_optimum() { 1 } else { 3 };
        while self.retry(clock, shares) {}
    }

    /// Starts again on each case that ran out of time, if so many shares are well over what it had.
    /// Says whether there was any.
    fn retry(&mut self, clock: &Clock, shares: usize) -> bool {
        let wants_more_time = |&index: &usize| self.attempts[index].wants_more_time;
        let open: Vec<_> = (0..self.attempts.len()).filter(wants_more_time).collect();
        let mut has_retried = false;
        for (done, &index) in open.iter().enumerate() {
            let share = clock.share((open.len() - done).div_ceil(shares)).unwrap_or_default();
            if share.as_secs_f64() > 1.5 * self.attempts[index].seconds() {
                let longer = self.attempt(self.attempts[index].case, Some(share));
                self.attempts[index].replace_by(longer);
                has_retried = true;
            }
        }
        has_retried
    }

    fn attempt(&self, case: &'a ErasedCase<'a>, share: Option<Duration>) -> Attempt<'a> {
        let own_limit = self.bench.request.time_limit;
        let time_limit = share.into_iter().chain(own_limit).min();
        let with_quality = self.bench.seeks_optimum();
        let mut attempt =
            self.search(case, Request { time_limit, with_quality, ..self.bench.request });
        attempt.wants_more_time =
            attempt.result.stop == Some(Stop::TimeLimit) && time_limit != own_limit;
        attempt
    }

    fn search(&self, case: &'a ErasedCase<'a>, request: Request<'_>) -> Attempt<'a> {
        let result = case.problem.search(self.policy.compile(case), &request, None);
        Attempt::new(self.bench, case, result)
    }

    pub fn repeatable(&self) -> impl Iterator<Item = &Attempt<'a>> {
        self.attempts.iter().filter(|attempt| attempt.is_repeatable())
    }

    /// Runs the cases once more, unless that would take its repeats past `budget`.
    pub fn time_again(&mut self, budget: Duration) {
        let spent: f64 = self.repeatable().flat_map(|attempt| &attempt.repeat_seconds).sum();
        let one_run: f64 = self.repeatable().map(Attempt::seconds).sum();
        if spent + one_run / 2.0 > budget.as_secs_f64() {
            return;
        }
        let request = Request { time_limit: None, ..self.bench.request };
        for index in 0..self.attempts.len() {
            if self.attempts[index].is_repeatable() {
                let repeat = self.search(self.attempts[index].case, request);
                self.attempts[index].add_repeat(&repeat);
            }
        }
    }

    /// The same searches again with statistics; an unfinished one for no longer than it took.
    pub fn stats(&self) -> Stats {
        let mut sum = Stats::default();
        for attempt in &self.attempts {
            let is_timed = !attempt.is_finished() && self.bench.request.max_nodes.is_none();
            let request = Request {
                max_nodes: Some(attempt.result.nodes),
                time_limit: is_timed.then(|| Duration::from_secs_f64(attempt.seconds())),
                with_stats: true,
                ..self.bench.request
            };
            sum.absorb(&self.search(attempt.case, request).result.stats);
        }
        sum
    }

    pub fn plan(&self) -> &Plan {
        self.policy.plan(self.bench)
    }

    /// Whether `other` would do just the same on this task.
    pub fn runs_as(&self, other: &Candidate) -> bool {
        if self.bench.is_counting() && self.bench.catalog.objective.is_scored() {
            // A count proves the optimum first.
            self.policy.plans == other.plans
        } else {
            self.plan() == other.plan(self.bench)
        }
    }

    pub fn finished(&self) -> usize {
        self.attempts.iter().filter(|attempt| attempt.is_finished()).count()
    }

    pub fn is_complete(&self) -> bool {
        self.attempts.iter().all(Attempt::is_finished)
    }

    pub fn nodes(&self) -> u64 {
        self.attempts.iter().map(|attempt| attempt.result.nodes).sum()
    }

    pub fn seconds(&self) -> f64 {
        self.attempts.iter().map(Attempt::seconds).sum()
    }

    pub fn is_suspect(&self, disagreements: &[Disagreement]) -> bool {
        disagreements.iter().any(|disagreement| disagreement.policy == self.policy.text)
    }
}

/// Takes the policies in turn, round after round, so that a busy spell of the machine hits all.
pub(super) fn time_in_turn(trials: &mut [Trial<'_>], budget: Duration) {
    let Some(bench) = trials.first().map(|trial| trial.bench) else { return };
    for round in 1..TIMING_RUNS {
        let share = 0.5 + 0.25 * round as f64 / TIMING_RUNS as f64;
        (bench.on_step)(share, &format!("timing, round {round}"));
        trials.iter_mut().for_each(|trial| trial.time_again(budget));
    }
}
