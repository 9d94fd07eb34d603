//! Searching for the fastest policy. Each is timed in the loop that it would really run in.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use super::comparer::Comparer;
use super::results::{Comparison, GAIN, RankedRule, Tuning};
use super::trial::{Candidate, Trial, disagreements};
use crate::model::dice::Dice;
use crate::model::policy::catalog::PolicyError;
use crate::model::policy::plan::{MemoPlan, MoveOrder, Plan, Strategy};
use crate::model::policy::text::RESTART_UNIT;
use crate::tools::erased::ErasedCase;

const DEFAULT_BUDGET: Duration = Duration::from_secs(20);
/// The shares of the budget by which the ranking and the climb end. The rest is for confirming.
const RANKING_END: f64 = 0.4;
const CLIMB_END: f64 = 0.85;
/// Short runs are repeated for about this long.
const STEADY: Duration = Duration::from_millis(15);

pub(super) fn tune(comparer: &Comparer<'_>) -> Result<Tuning, PolicyError> {
    let (catalog, counting) = (comparer.catalog, comparer.task.is_counting());
    let mut cases: Vec<_> = comparer.cases.iter().collect();
    Dice::new(comparer.seed).shuffle(&mut cases);
    let held_out = cases.split_off(cases.len().div_ceil(2));
    let (default, rules) = (
        Candidate::read(catalog, "default")?,
        comparer.rules_in_use(&catalog.read("all", counting)?),
    );
    let base = default.plan(comparer.task).clone();
    let spell =
        |plan: &Plan| catalog.spell(&Plan { rules: comparer.rules_in_use(plan), ..plan.clone() });
    let budget = comparer.budget.unwrap_or(DEFAULT_BUDGET);
    // Most trials of the ranking are cut off early by a rival, so each may have twice its share.
    let slice =
        budget.mul_f64(2.0 * RANKING_END / (rules.len() * (rules.len() + 1) / 2 + 8) as f64);
    let (started, trials, known) = (Instant::now(), Vec::new(), HashMap::new());
    let mut tuner = Tuner { comparer, cases, started, budget, slice, trials, known };

    let mut best = tuner.run(default.clone(), slice);
    let ranking = tuner.rank(&base, rules.clone());
    for &(_, trial) in &ranking {
        if !tuner.is_suspect(trial) && (tuner.beats(trial, best, GAIN) || tuner.is_suspect(best)) {
            best = trial;
        }
    }
    let best = &tuner.climb(best, &rules).policy.clone();

    let confirmation = (!held_out.is_empty()).then(|| {
        confirm(comparer, [best, &default], &held_out, budget.mul_f64((1.0 - CLIMB_END) / 4.0))
    });
    let mut disagreements = disagreements(&tuner.trials);
    disagreements
        .extend(confirmation.iter().flat_map(|comparison| comparison.disagreements.clone()));
    let confirmed = confirmation.as_ref().map(|comparison| {
        comparison.winner().is_some_and(|first| first.agrees && first.policy == best.text)
    });
    let keeps_default = confirmed == Some(false) && !tuner.trials[0].is_suspect(&disagreements);
    let winner = spell(best.plan(comparer.task));
    let row = |&(rule, trial): &(Option<u8>, usize)| {
        let trial = &tuner.trials[trial];
        RankedRule {
            rule: rule.map(|rule| catalog.rules[usize::from(rule)].name),
            finished: trial.attempts.len() - trial.unfinished(),
            nodes: trial.nodes(),
            seconds: trial.seconds(),
        }
    };
    Ok(Tuning {
        policy: if keeps_default { spell(&base) } else { winner.clone() },
        ranking: ranking.iter().map(row).collect(),
        tuning_cases: tuner.cases.len(),
        tried: tuner.known.len(),
        winner,
        confirmed,
        confirmation,
        disagreements,
    })
}

/// The winner beside `default`, or alone if it is `default`.
fn confirm<'a>(
    comparer: &'a Comparer<'a>,
    policies: [&Candidate; 2],
    cases: &[&'a ErasedCase<'a>],
    budget: Duration,
) -> Comparison {
    let mut trials: Vec<Trial<'_>> = Vec::new();
    for policy in policies {
        if !trials.iter().any(|trial| trial.runs_as(policy)) {
            trials.push(Trial::first_run(comparer, cases, policy.clone(), Some(budget)));
        }
    }
    comparer.time(&mut trials, budget);
    let disagreements = disagreements(&trials);
    comparer.ranked(
        trials.iter().map(|trial| trial.result(&trials, &disagreements)).collect(),
        disagreements,
    )
}

struct Tuner<'a> {
    comparer: &'a Comparer<'a>,
    cases: Vec<&'a ErasedCase<'a>>,
    started: Instant,
    budget: Duration,
    /// The most time for one policy.
    slice: Duration,
    trials: Vec<Trial<'a>>,
    /// The trial of each plan, and the time that it was allowed.
    known: HashMap<Plan, (usize, Duration)>,
}

impl<'a> Tuner<'a> {
    fn share_spent(&self) -> f64 {
        self.started.elapsed().div_duration_f64(self.budget)
    }

    /// Runs a plan, but not for much longer than the `rival` that it has to beat.
    fn trial(&mut self, plan: &Plan, rival: Option<usize>) -> usize {
        let rival = rival.map(|rival| &self.trials[rival]).filter(|rival| rival.unfinished() == 0);
        let allowed = rival.map_or(self.slice, |rival| {
            self.slice.min(Duration::from_secs_f64(rival.seconds() * 4.0 + 0.005))
        });
        match self.known.get(plan) {
            Some(&(index, had)) if self.trials[index].unfinished() == 0 || had * 2 > allowed => {
                index
            }
            _ => {
                let catalog = self.comparer.catalog;
                let plans =
                    [false, true].map(|counting| catalog.make_sound(plan.clone(), counting));
                self.run(Candidate { text: catalog.spell(plan), plans }, allowed)
            }
        }
    }

    fn run(&mut self, policy: Candidate, allowed: Duration) -> usize {
        self.comparer.step(self.share_spent(), &format!("trying {}", policy.text));
        let mut trial = Trial::first_run(self.comparer, &self.cases, policy, Some(allowed));
        for _ in 0..if trial.unfinished() == 0 { 8 } else { 0 } {
            trial.time_again(STEADY.max(self.slice / 4));
        }
        self.known.insert(trial.plan().clone(), (self.trials.len(), allowed));
        self.trials.push(trial);
        self.trials.len() - 1
    }

    fn beats(&self, challenger: usize, holder: usize, margin: f64) -> bool {
        let [challenger, holder] = [challenger, holder].map(|index| &self.trials[index]);
        (challenger.unfinished(), challenger.seconds())
            < (holder.unfinished(), holder.seconds() * margin)
    }

    fn is_suspect(&self, trial: usize) -> bool {
        self.trials[trial].is_suspect(&disagreements(&self.trials))
    }

    /// Adds the rule that helps most, again and again. Leaving one out at a time would make each of
    /// two overlapping rules look useless.
    fn rank(&mut self, base: &Plan, mut rules: Vec<u8>) -> Vec<(Option<u8>, usize)> {
        let mut plan = Plan { rules: Vec::new(), ..base.clone() };
        let mut ranking = vec![(None, self.trial(&plan, None))];
        while !self.comparer.cancel.is_cancelled() {
            let mut best: Option<(u8, usize)> = None;
            for &rule in &rules {
                // A problem declares its rules in a sensible order, most often the cheapest first.
                let mut candidate = plan.clone();
                candidate.rules.insert(plan.rules.partition_point(|&other| other < rule), rule);
                let trial = self.trial(&candidate, best.map(|(_, trial)| trial));
                if best.is_none_or(|(_, holder)| self.beats(trial, holder, 1.0)) {
                    best = Some((rule, trial));
                }
            }
            let Some((rule, trial)) = best else { break };
            plan = self.trials[trial].plan().clone();
            rules.retain(|&other| other != rule);
            ranking.push((Some(rule), trial));
        }
        ranking
    }

    /// The plans that differ from `plan` in one thing.
    fn neighbours(&self, plan: &Plan, rules: &[u8]) -> Vec<Plan> {
        let catalog = self.comparer.catalog;
        let mut plans = Vec::new();
        let mut add = |change: &dyn Fn(&mut Plan)| {
            let mut other = plan.clone();
            change(&mut other);
            plans.push(catalog.make_sound(other, self.comparer.task.is_counting()));
        };
        for (_, order, _) in catalog.orders().filter(|order| order.1 != MoveOrder::Shuffled) {
            add(&|plan| (plan.order, plan.other_orders) = (order, Vec::new()));
        }
        for (index, setting) in catalog.settings().enumerate() {
            for &value in setting.to_try.iter().chain([&setting.default]) {
                add(&|plan| catalog.set(plan, index, value));
            }
        }
        if self.comparer.has_key() {
            for memo in [MemoPlan::Off, MemoPlan::Auto, MemoPlan::After(0)] {
                add(&|plan| plan.memo = memo);
            }
        }
        for &rule in rules {
            if plan.rules.contains(&rule) {
                add(&|plan| plan.rules.retain(|&other| other != rule));
            } else {
                add(&|plan| plan.rules.push(rule));
                add(&|plan| plan.rules.insert(0, rule));
            }
        }
        let strategies = [
            Strategy::DepthFirst,
            Strategy::Restarts { unit: RESTART_UNIT },
            Strategy::Discrepancy,
        ];
        let ida = catalog.objective.is_scored().then_some(Strategy::Ida);
        for strategy in strategies.into_iter().chain(ida).filter(|_| !catalog.unbounded) {
            add(&|plan| plan.strategy = strategy);
        }
        for index in 1..plan.rules.len() {
            add(&|plan| plan.rules.swap(index - 1, index));
            add(&|plan| plan.rules[..=index].rotate_right(1));
        }
        plans
    }

    fn climb(&mut self, mut best: usize, rules: &[u8]) -> &Trial<'a> {
        let (mut next, mut since_gain) = (0, 0);
        loop {
            let neighbours = self.neighbours(self.trials[best].plan(), rules);
            let has_time = self.share_spent() < CLIMB_END && !self.comparer.cancel.is_cancelled();
            if since_gain >= neighbours.len() || !has_time {
                return &self.trials[best];
            }
            let trial = self.trial(&neighbours[next % neighbours.len()], Some(best));
            (next, since_gain) = (next + 1, since_gain + 1);
            if self.beats(trial, best, GAIN) && !self.is_suspect(trial) {
                (best, since_gain) = (trial, 0);
            }
        }
    }
}
