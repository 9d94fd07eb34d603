//! Searching for the best policy. Each is timed in the loop that it would really run in.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use super::bench::Bench;
use super::neighbours::neighbours;
use super::quality::Yardstick;
use super::results::{Comparison, Disagreement, Measure, RankedRule, Tuning};
use super::standing::Standing;
use super::summary::{comparison, disagreements};
use super::trial::{Candidate, Trial, time_in_turn};
use crate::model::dice::Dice;
use crate::model::policy::catalog::PolicyError;
use crate::model::policy::plan::Plan;
use crate::tools::erased::ErasedCase;

const DEFAULT_BUDGET: Duration = Duration::from_secs(20);
/// The shares of the budget by which the ranking and the climb end. The rest is for confirming.
const RANKING_END: f64 = 0.4;
const CLIMB_END: f64 = 0.85;
/// Where every policy takes all the time that it is given, the budget must still last for this many.
const FEWEST_TRIALS: u32 = 30;
/// Short runs are repeated this often, for about this long.
const REPEATS: usize = 8;
const STEADY: Duration = Duration::from_millis(15);

pub(crate) fn tune(bench: &Bench<'_>) -> Result<Tuning, PolicyError> {
    let catalog = bench.catalog;
    let mut cases: Vec<_> = bench.cases.iter().collect();
    Dice::new(bench.request.seed).shuffle(&mut cases);
    let held_out = cases.split_off(cases.len().div_ceil(2));
    let default = Candidate::read(catalog, "default")?;
    let mut tuner = Tuner::new(bench, cases);

    let mut best = tuner.run(default.clone(), tuner.slice);
    tuner.rules = bench.rules_in_use(&catalog.read("all", bench.is_counting())?);
    let ranking = tuner.rank(default.plan(bench));
    for &(_, trial) in &ranking {
        if !tuner.is_suspect(trial) && (tuner.beats(trial, best) || tuner.is_suspect(best)) {
            best = trial;
        }
    }
    let best = tuner.climb(best);
    let best = &tuner.trials[best];

    let confirmation = (!held_out.is_empty()).then(|| {
        let budget = tuner.budget.mul_f64((1.0 - CLIMB_END) / 4.0);
        confirm(bench, [&best.policy, &default], &held_out, budget)
    });
    let mut disagreements = disagreements(&tuner.trials);
    disagreements.extend(confirmation.iter().flat_map(|other| other.disagreements.clone()));
    let is_repeatable = !disagreements.iter().any(Disagreement::is_with_itself);
    let confirmed = confirmation.as_ref().map(|comparison| {
        is_repeatable && comparison.winner().is_some_and(|first| first.policy == best.policy.text)
    });
    let keeps_default = confirmed == Some(false) && !tuner.trials[0].is_suspect(&disagreements);
    let winner = tuner.spell(best.plan());
    Ok(Tuning {
        policy: if keeps_default { tuner.spell(default.plan(bench)) } else { winner.clone() },
        winner,
        measure: measure(best),
        confirmed,
        confirmation,
        ranking: tuner.ranked_rules(&ranking),
        tuning_cases: tuner.cases.len(),
        tried: tuner.known.len(),
        disagreements,
    })
}

fn measure(best: &Trial<'_>) -> Option<Measure> {
    if best.is_complete() {
        Some(Measure::Time)
    } else if best.attempts.iter().any(|attempt| attempt.best().is_some()) {
        Some(Measure::PrimalIntegral)
    } else {
        (best.finished() > 0).then_some(Measure::CasesFinished)
    }
}

/// The winner beside `default`, or alone if it is `default`.
fn confirm<'a>(
    bench: &'a Bench<'a>,
    policies: [&Candidate; 2],
    cases: &[&'a ErasedCase<'a>],
    budget: Duration,
) -> Comparison {
    let mut trials: Vec<Trial<'_>> = Vec::new();
    for policy in policies {
        if !trials.iter().any(|trial| trial.runs_as(policy)) {
            trials.push(Trial::new(bench, cases, policy.clone(), Some(budget)));
        }
    }
    time_in_turn(&mut trials, budget);
    comparison(bench, &trials, disagreements(&trials))
}

/// Trials are known by their places in `trials`.
struct Tuner<'a> {
    bench: &'a Bench<'a>,
    cases: Vec<&'a ErasedCase<'a>>,
    /// Those to choose from.
    rules: Vec<u8>,
    started: Instant,
    budget: Duration,
    /// The most time for one policy.
    slice: Duration,
    trials: Vec<Trial<'a>>,
    /// The trial of each plan, and the time that it was allowed.
    known: HashMap<Plan, (usize, Duration)>,
}

impl<'a> Tuner<'a> {
    fn new(bench: &'a Bench<'a>, cases: Vec<&'a ErasedCase<'a>>) -> Self {
        let budget = bench.budget.unwrap_or(DEFAULT_BUDGET);
        let rules = bench.catalog.rules.len();
        let ranking_trials = rules * (rules + 1) / 2 + 8;
        // Most trials of the ranking are cut off early by a rival, so each may have twice its share.
        let mut slice = budget.mul_f64(2.0 * RANKING_END / ranking_trials as f64);
        if bench.seeks_optimum() {
            slice = slice.min(budget / FEWEST_TRIALS);
        }
        let started = Instant::now();
        Self {
            bench,
            cases,
            rules: Vec::new(),
            started,
            budget,
            slice,
            trials: Vec::new(),
            known: HashMap::new(),
        }
    }

    /// Without `prune`, if that is idle.
    fn spell(&self, plan: &Plan) -> String {
        let mut plan = plan.clone();
        plan.rules.retain(|rule| self.rules.contains(rule));
        self.bench.catalog.spell(&plan)
    }

    fn share_spent(&self) -> f64 {
        self.started.elapsed().div_duration_f64(self.budget)
    }

    /// Runs a plan, but not for much longer than the `rival` that it has to beat.
    fn trial(&mut self, plan: &Plan, rival: Option<usize>) -> usize {
        let rival = rival.map(|rival| &self.trials[rival]).filter(|rival| rival.is_complete());
        let allowed = rival.map_or(self.slice, |rival| {
            self.slice.min(Duration::from_secs_f64(rival.seconds() * 4.0 + 0.005))
        });
        if let Some(&(trial, had)) = self.known.get(plan)
            && (self.trials[trial].is_complete() || had * 2 > allowed)
        {
            return trial;
        }
        let catalog = self.bench.catalog;
        let plans = [false, true].map(|counting| catalog.make_sound(plan.clone(), counting));
        self.run(Candidate { text: self.spell(plan), plans }, allowed)
    }

    fn run(&mut self, policy: Candidate, allowed: Duration) -> usize {
        (self.bench.on_step)(self.share_spent(), &format!("trying {}", policy.text));
        let mut trial = Trial::new(self.bench, &self.cases, policy, Some(allowed));
        if trial.is_complete() {
            (0..REPEATS).for_each(|_| trial.time_again(STEADY.max(self.slice / 4)));
        }
        self.known.insert(trial.plan().clone(), (self.trials.len(), allowed));
        self.trials.push(trial);
        self.trials.len() - 1
    }

    /// Measures two trials against the best scores that any trial has found so far.
    fn judge(&self, pair: [usize; 2], test: fn(&Standing<'_>, &Standing<'_>) -> bool) -> bool {
        let trials = pair.map(|trial| &self.trials[trial]);
        let yardstick = Yardstick::new(&self.trials);
        let qualities = trials.map(|trial| Some(yardstick.as_ref()?.measure(trial)));
        let [first, second] = [0, 1].map(|side| Standing {
            unfinished: self.cases.len() - trials[side].finished(),
            seconds: trials[side].seconds(),
            spread: 0.0,
            quality: qualities[side].as_ref(),
        });
        test(&first, &second)
    }

    fn leads(&self, challenger: usize, holder: usize) -> bool {
        self.judge([challenger, holder], |challenger, holder| challenger.compare(holder).is_lt())
    }

    /// The same, by more than the noise.
    fn beats(&self, challenger: usize, holder: usize) -> bool {
        self.judge([challenger, holder], |challenger, holder| challenger.beats(holder))
    }

    fn is_suspect(&self, trial: usize) -> bool {
        self.trials[trial].is_suspect(&disagreements(&self.trials))
    }

    /// Adds the rule that helps most, again and again. Leaving one out at a time would make each of
    /// two overlapping rules look useless.
    fn rank(&mut self, base: &Plan) -> Vec<(Option<u8>, usize)> {
        let mut rules = self.rules.clone();
        let mut plan = Plan { rules: Vec::new(), ..base.clone() };
        let mut ranking = vec![(None, self.trial(&plan, None))];
        while !self.bench.is_cancelled() {
            let mut best: Option<(u8, usize)> = None;
            for &rule in &rules {
                // A problem declares its rules in a sensible order, most often the cheapest first.
                let mut candidate = plan.clone();
                candidate.rules.insert(plan.rules.partition_point(|&other| other < rule), rule);
                let trial = self.trial(&candidate, best.map(|(_, trial)| trial));
                if best.is_none_or(|(_, holder)| self.leads(trial, holder)) {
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

    fn ranked_rules(&self, ranking: &[(Option<u8>, usize)]) -> Vec<RankedRule> {
        let is_complete = |&(_, trial): &(_, usize)| self.trials[trial].is_complete();
        let yardstick = Yardstick::new(&self.trials).filter(|_| !ranking.iter().any(is_complete));
        let row = |&(rule, trial): &(Option<u8>, usize)| {
            let trial = &self.trials[trial];
            RankedRule {
                rule: rule.map(|rule| self.bench.rule_name(rule)),
                finished: trial.finished(),
                nodes: trial.nodes(),
                seconds: trial.seconds(),
                quality: yardstick.as_ref().map(|yardstick| yardstick.measure(trial)),
            }
        };
        ranking.iter().map(row).collect()
    }

    /// Changes one thing at a time, for as long as that gains.
    fn climb(&mut self, mut best: usize) -> usize {
        let mut since_gain = 0;
        for turn in 0.. {
            let neighbours = neighbours(self.bench, self.trials[best].plan(), &self.rules);
            let has_time = self.share_spent() < CLIMB_END && !self.bench.is_cancelled();
            if since_gain >= neighbours.len() || !has_time {
                break;
            }
            let trial = self.trial(&neighbours[turn % neighbours.len()], Some(best));
            since_gain += 1;
            if self.beats(trial, best) && !self.is_suspect(trial) {
                best = trial;
                since_gain = 0;
            }
        }
        best
    }
}
