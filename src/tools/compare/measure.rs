//! Running one policy over the cases, within a budget.

use std::time::{Duration, Instant};

use super::{CaseResult, Compare, Disagreement, PolicyResult};
use crate::{Case, Frontier, Plugin, Policy, Search, Stats, Stop};

/// No attempt at a case is given less time, as reading the clock would swamp it.
const SHORTEST_ATTEMPT: Duration = Duration::from_micros(20);
/// This many unfinished cases are estimated, for this long each, to stand for all of them.
const ESTIMATED: (usize, Duration) = (8, Duration::from_millis(20));

/// One policy's runs.
pub(super) struct Trial<'a, P: Plugin> {
    pub settings: &'a Compare<'a, P>,
    pub text: String,
    pub policy: Policy<P>,
    pub attempts: Vec<Attempt<'a, P>>,
}

/// The longest attempt at one case.
pub(super) struct Attempt<'a, P> {
    pub case: &'a Case<P>,
    /// What policies must agree on: the verdict, and the count or optimum. `None` if it did not finish.
    pub answer: Option<String>,
    optimum: Option<i64>,
    pub nodes: u64,
    /// One for each run; only a finished case is run again.
    seconds: Vec<f64>,
    /// Whether it was stopped by a limit on each case, so that more of the budget would not help.
    hopeless: bool,
}

fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len().saturating_sub(1) / 2).copied().unwrap_or(0.0)
}

impl<P> Attempt<'_, P> {
    pub fn seconds(&self) -> f64 {
        median(self.seconds.iter().copied())
    }
}

impl<'a, P: Plugin> Trial<'a, P> {
    /// Each case gets an equal share of the time that is left, so that one hard case cannot starve the
    /// rest. Those that did not finish start again while their share has grown.
    pub fn first_run(
        settings: &'a Compare<'a, P>,
        cases: &[&'a Case<P>],
        text: String,
        policy: Policy<P>,
        budget: Option<Duration>,
    ) -> Self {
        let attempts = cases
            .iter()
            .map(|&case| Attempt {
                case,
                answer: None,
                optimum: None,
                nodes: 0,
                seconds: Vec::new(),
                hopeless: false,
            })
            .collect();
        let mut trial = Self { settings, text, policy, attempts };
        let started = Instant::now();
        let mut open: Vec<_> = (0..cases.len()).collect();
        let (mut tried, mut is_first_round) = (true, true);
        while std::mem::take(&mut tried) && !settings.cancel.is_cancelled() {
            for (done, &index) in open.iter().enumerate() {
                let left = budget.map(|budget| budget.saturating_sub(started.elapsed()));
                let fair = left.map(|left| left / (open.len() - done) as u32);
                // Every case gets a first attempt. Later it is better to finish some than to retry all.
                let share = fair.zip(left).map(|(fair, left)| {
                    if is_first_round { fair.max(SHORTEST_ATTEMPT) } else { (fair * 3).min(left) }
                });
                if share
                    .is_none_or(|share| share.as_secs_f64() > 1.5 * trial.attempts[index].seconds())
                {
                    trial.attempt(index, share);
                    tried = true;
                }
            }
            is_first_round = false;
            open.retain(|&index| {
                trial.attempts[index].answer.is_none() && !trial.attempts[index].hopeless
            });
        }
        trial
    }

    pub fn search<'s>(&'s self, case: &'s Case<P>) -> Search<'s, P> {
        let settings = self.settings;
        Search::new(&case.problem)
            .with_policy(&self.policy)
            .seed(settings.seed)
            .memo_size(settings.memo_size)
            .cancel_on_borrowed(&settings.cancel)
    }

    fn attempt(&mut self, index: usize, share: Option<Duration>) {
        let Compare { task, max_nodes, time_limit, .. } = *self.settings;
        let started = Instant::now();
        let mut search =
            self.search(self.attempts[index].case).max_nodes(max_nodes.unwrap_or(u64::MAX));
        search.time_limit = share.into_iter().chain(time_limit).min();
        let stop = search.run(task);
        let seconds = vec![started.elapsed().as_secs_f64()];
        let answer = stop.is_none().then(|| match search.best_score() {
            Some(score) if P::OBJECTIVE.is_scored() && task.is_counting() => {
                format!("{} with score {score}", search.counted())
            }
            _ if task.is_counting() => search.counted().to_string(),
            Some(score) if P::OBJECTIVE.is_scored() && task != crate::Task::First => {
                format!("score {score}")
            }
            Some(_) => "solved".into(),
            None => "no solution".into(),
        });
        let (nodes, hopeless) =
            (search.nodes(), stop != Some(Stop::TimeLimit) || search.time_limit == time_limit);
        let optimum = search.best_score().filter(|_| stop.is_none() && P::OBJECTIVE.is_scored());
        drop(search);
        self.attempts[index] =
            Attempt { case: self.attempts[index].case, answer, optimum, nodes, seconds, hopeless };
    }

    /// Runs the finished cases once more, with no limit and nothing watching, unless that would take
    /// its runs past `budget`.
    pub fn time_again(&mut self, budget: Duration) {
        let finished: Vec<_> = (0..self.attempts.len())
            .filter(|&index| self.attempts[index].answer.is_some())
            .collect();
        let spent: f64 =
            finished.iter().flat_map(|&index| &self.attempts[index].seconds[1..]).sum();
        if spent + finished.iter().map(|&index| self.attempts[index].seconds()).sum::<f64>() / 2.0
            > budget.as_secs_f64()
        {
            return;
        }
        for index in finished {
            let started = Instant::now();
            if self.search(self.attempts[index].case).run(self.settings.task).is_none() {
                self.attempts[index].seconds.push(started.elapsed().as_secs_f64());
            }
        }
    }

    /// Whether `other` would do just the same on this task.
    pub fn runs_as(&self, other: &Policy<P>) -> bool {
        let counting = self.settings.task.is_counting();
        let proves_optimum_first = counting && P::OBJECTIVE.is_scored();
        self.policy.plan(counting) == other.plan(counting)
            && (!proves_optimum_first || self.policy.plan(false) == other.plan(false))
    }

    pub fn unfinished(&self) -> usize {
        self.attempts.iter().filter(|attempt| attempt.answer.is_none()).count()
    }

    pub fn seconds(&self) -> f64 {
        self.attempts.iter().map(Attempt::seconds).sum()
    }

    /// The runs over all cases, and the standard deviation of their times.
    fn spread(&self) -> (usize, f64) {
        let finished = || self.attempts.iter().filter(|attempt| attempt.answer.is_some());
        let runs = finished().map(|attempt| attempt.seconds.len()).min().unwrap_or(1);
        let totals: Vec<f64> =
            (0..runs).map(|run| finished().map(|attempt| attempt.seconds[run]).sum()).collect();
        let mean = totals.iter().sum::<f64>() / runs as f64;
        (
            runs,
            (totals.iter().map(|total| (total - mean).powi(2)).sum::<f64>()
                / (runs.max(2) - 1) as f64)
                .sqrt(),
        )
    }

    /// The nodes so far, and those that a sample of the unfinished cases is likely to need beyond them.
    fn estimate_nodes(&self, all: &[Self]) -> Option<f64> {
        let task = self.settings.task;
        let open: Vec<_> = (0..self.attempts.len())
            .filter(|&index| self.attempts[index].answer.is_none())
            .collect();
        let nodes_to_come = |&index: &usize| {
            // An optimum that another policy has proved says where the bounds and passes will end.
            let mut frontier = Frontier::new(task, &self.policy);
            if let Some(optimum) = all.iter().find_map(|trial| trial.attempts[index].optimum) {
                frontier.pass.target = P::OBJECTIVE.orient(optimum);
            }
            let attempt = &self.attempts[index];
            let search = self.search(attempt.case).time_limit(ESTIMATED.1).resume(frontier);
            search.map_or(0.0, |search| {
                (search.estimate(task).nodes.mean - attempt.nodes as f64).max(0.0)
            })
        };
        let sample = open.iter().step_by(open.len().div_ceil(ESTIMATED.0).max(1));
        let scale = open.len() as f64 / sample.len() as f64;
        let so_far: f64 = self.attempts.iter().map(|attempt| attempt.nodes as f64).sum();
        (!open.is_empty())
            .then(|| (so_far + scale * sample.map(nodes_to_come).sum::<f64>()).min(f64::MAX))
    }

    /// The same searches again with statistics; an unfinished one for no longer than it took.
    fn stats(&self) -> Stats {
        let mut sum = Stats::default();
        for attempt in self
            .attempts
            .iter()
            .filter(|_| !self.policy.plan(self.settings.task.is_counting()).rules.is_empty())
        {
            let mut search = self.search(attempt.case).with_stats().max_nodes(attempt.nodes);
            search.time_limit = (attempt.answer.is_none() && self.settings.max_nodes.is_none())
                .then(|| Duration::from_secs_f64(attempt.seconds()));
            search.run(self.settings.task);
            sum.absorb(&search.stats());
        }
        sum
    }

    pub fn result(&self, all: &[Self], disagreements: &[Disagreement]) -> PolicyResult {
        let (catalog, plan) =
            (self.policy.rulebook().catalog(), self.policy.plan(self.settings.task.is_counting()));
        let (stats, (runs, spread)) = (self.stats(), self.spread());
        let names = plan.rules.iter().map(|&rule| catalog.rules[usize::from(rule)].name);
        let case = |attempt: &Attempt<'_, P>| CaseResult {
            case: attempt.case.number,
            answer: attempt.answer.clone(),
            nodes: attempt.nodes,
            seconds: attempt.seconds(),
        };
        PolicyResult {
            policy: self.text.clone(),
            spelled: catalog.spell(plan),
            finished: self.attempts.len() - self.unfinished(),
            agrees: disagreements.iter().all(|disagreement| disagreement.policy != self.text),
            nodes: self.attempts.iter().map(|attempt| attempt.nodes).sum(),
            estimated_nodes: self.estimate_nodes(all),
            seconds: self.seconds(),
            spread,
            runs,
            rules: names
                .map(|name| (name, stats.rules.get(name).copied().unwrap_or_default()))
                .collect(),
            cases: self.attempts.iter().map(case).collect(),
        }
    }
}
