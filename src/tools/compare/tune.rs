//! Searching for the fastest policy.

use std::collections::HashMap;
use std::fmt;
use std::time::{Duration, Instant};

use serde::Serialize;

use super::measure::Trial;
use super::render::{Block, describe_disagreements, write_blocks};
use super::table::Table;
use super::{Compare, Comparison, Disagreement, results};
use crate::policy::{LATE_MEMO, RESTART_UNIT};
use crate::tools::figures::{grouped, plural, time};
use crate::{Case, Dice, MoveOrder, Plan, Plugin, PolicyError, Strategy};

const DEFAULT_BUDGET: Duration = Duration::from_secs(20);
/// The shares of the budget by which the ranking and the climb end. The rest is for confirming.
const RANKING_END: f64 = 0.4;
const CLIMB_END: f64 = 0.85;
/// A change must be this much faster, or it is taken for noise.
const GAIN: f64 = 0.96;
/// Short runs are repeated for about this long.
const STEADY: Duration = Duration::from_millis(15);

/// The result of [`Compare::tune`]. It displays as a report.
#[derive(Clone, Debug, Serialize)]
pub struct Tuning {
    /// The text to use: that of the winner if it held up, and that of `default` if not.
    pub policy: String,
    /// The fastest policy on the tuning cases.
    pub winner: String,
    /// Whether it matched or beat `default` on the other cases; `None` if there was only one case.
    pub confirmed: Option<bool>,
    /// The winner beside `default` on those cases.
    pub confirmation: Option<Comparison>,
    /// The rules in order of worth, each added to those before it.
    pub ranking: Vec<RankedRule>,
    /// The number of cases that it tuned on.
    pub tuning_cases: usize,
    /// The number of policies that it tried.
    pub tried: usize,
    /// Empty unless some rule, key or order is wrong. A suspect policy cannot win.
    pub disagreements: Vec<Disagreement>,
}

/// A rule, and how the tuning cases fare with it and all rules ranked above it.
#[derive(Clone, Debug, Serialize)]
pub struct RankedRule {
    /// Its name; `None` for the first row, which has no rule.
    pub rule: Option<&'static str>,
    /// Cases finished. Unless that is all of them, nodes and time are lower bounds.
    pub finished: usize,
    /// Nodes.
    pub nodes: u64,
    /// Time.
    pub seconds: f64,
}

struct Tuner<'a, P: Plugin> {
    settings: &'a Compare<'a, P>,
    cases: Vec<&'a Case<P>>,
    started: Instant,
    budget: Duration,
    /// The most time for one policy.
    slice: Duration,
    trials: Vec<Trial<'a, P>>,
    /// The trial of each plan, and the time that it was allowed.
    known: HashMap<Plan, (usize, Duration)>,
}

impl<P: Plugin> Tuner<'_, P> {
    fn is_past(&self, share: f64) -> bool {
        self.started.elapsed().as_secs_f64() > self.budget.as_secs_f64() * share
            || self.settings.cancel.is_cancelled()
    }

    /// Runs a plan, but not for much longer than the `rival` that it has to beat.
    fn trial(&mut self, plan: &Plan, rival: Option<usize>) -> usize {
        let rival = rival.map(|rival| &self.trials[rival]).filter(|rival| rival.unfinished() == 0);
        let allowed = rival.map_or(self.slice, |rival| {
            self.slice
                .min(Duration::from_secs_f64(rival.seconds() * 4.0) + Duration::from_millis(5))
        });
        if let Some(&(index, _)) = self
            .known
            .get(plan)
            .filter(|(index, had)| self.trials[*index].unfinished() == 0 || *had * 2 > allowed)
        {
            return index;
        }
        let book = &self.settings.rules;
        let text = book.catalog().spell(plan);
        self.settings.step(
            self.started.elapsed().div_duration_f64(self.budget),
            format_args!("trying {text}"),
        );
        let mut trial = Trial::first_run(
            self.settings,
            &self.cases,
            text,
            book.compile(plan.clone(), plan.clone()),
            Some(allowed),
        );
        for _ in 0..if trial.unfinished() == 0 { 8 } else { 0 } {
            trial.time_again(STEADY.max(self.slice / 4));
        }
        self.trials.push(trial);
        self.known.insert(plan.clone(), (self.trials.len() - 1, allowed));
        self.trials.len() - 1
    }

    fn beats(&self, challenger: usize, holder: usize, margin: f64) -> bool {
        let [challenger, holder] = [challenger, holder].map(|index| &self.trials[index]);
        (challenger.unfinished(), challenger.seconds())
            < (holder.unfinished(), holder.seconds() * margin)
    }

    /// Adds the rule that helps most, again and again. Leaving one out at a time would make each of
    /// two overlapping rules look useless.
    fn rank(&mut self, base: &Plan, mut rules: Vec<u8>) -> Vec<(Option<u8>, usize)> {
        let mut plan = Plan { rules: Vec::new(), ..base.clone() };
        let mut ranking = vec![(None, self.trial(&plan, None))];
        while !rules.is_empty() && !self.settings.cancel.is_cancelled() {
            let mut best: Option<(Plan, u8, usize)> = None;
            for &rule in &rules {
                // A plugin declares its rules in a sensible order, most often the cheapest first.
                let mut candidate = plan.clone();
                candidate.rules.insert(plan.rules.partition_point(|&other| other < rule), rule);
                let trial = self.trial(&candidate, best.as_ref().map(|best| best.2));
                if best.as_ref().is_none_or(|best| self.beats(trial, best.2, 1.0)) {
                    best = Some((candidate, rule, trial));
                }
            }
            let Some((chosen, rule, trial)) = best else { break };
            plan = chosen;
            rules.retain(|&other| other != rule);
            ranking.push((Some(rule), trial));
        }
        ranking
    }

    /// The plans that differ from `plan` in one thing.
    fn neighbours(&self, plan: &Plan, rules: &[u8]) -> Vec<Plan> {
        let catalog = self.settings.rules.catalog();
        let with_rules = |change: &dyn Fn(&mut Vec<u8>)| {
            let mut other = plan.clone();
            change(&mut other.rules);
            other
        };
        let orders = catalog
            .orders
            .values()
            .map(|order| order.0)
            .filter(|&order| order != MoveOrder::Shuffled);
        let mut plans: Vec<_> = orders.map(|order| Plan { order, ..plan.clone() }).collect();
        plans.extend(
            [None, Some(LATE_MEMO), Some(0)].map(|memo_after| Plan { memo_after, ..plan.clone() }),
        );
        for &rule in rules {
            if plan.rules.contains(&rule) {
                plans.push(with_rules(&|rules| rules.retain(|&other| other != rule)));
            } else {
                plans.extend([
                    with_rules(&|rules| rules.push(rule)),
                    with_rules(&|rules| rules.insert(0, rule)),
                ]);
            }
        }
        let ida = P::OBJECTIVE.is_scored().then_some(Strategy::Ida);
        let strategies = [
            Strategy::DepthFirst,
            Strategy::Restarts { unit: RESTART_UNIT },
            Strategy::Discrepancy,
        ]
        .into_iter()
        .chain(ida);
        plans.extend(
            strategies.filter(|_| !P::UNBOUNDED).map(|strategy| Plan { strategy, ..plan.clone() }),
        );
        for place in 1..plan.rules.len() {
            plans.extend([
                with_rules(&|rules| rules.swap(place - 1, place)),
                with_rules(&|rules| rules[..=place].rotate_right(1)),
            ]);
        }
        plans
            .into_iter()
            .map(|plan| catalog.make_sound(plan, self.settings.task.is_counting()))
            .collect()
    }

    fn plan_of(&self, trial: usize) -> Plan {
        self.trials[trial].policy.plan(self.settings.task.is_counting()).clone()
    }

    fn is_suspect(&self, trial: usize) -> bool {
        results::disagreements(&self.trials)
            .iter()
            .any(|found| found.policy == self.trials[trial].text)
    }

    fn climb(&mut self, mut best: usize, rules: &[u8]) -> usize {
        let mut next = 0;
        let mut since_gain = 0;
        loop {
            let neighbours = self.neighbours(&self.plan_of(best), rules);
            if since_gain >= neighbours.len() || self.is_past(CLIMB_END) {
                return best;
            }
            let trial = self.trial(&neighbours[next % neighbours.len()], Some(best));
            (next, since_gain) = (next + 1, since_gain + 1);
            if self.beats(trial, best, GAIN) && !self.is_suspect(trial) {
                (best, since_gain) = (trial, 0);
            }
        }
    }
}

impl<P: Plugin> Compare<'_, P> {
    /// Searches subsets and orders of rules, move orders, memo and strategies on half of the cases,
    /// then confirms the winner on the other half. It takes 20 s unless a budget is set.
    pub fn tune(&self) -> Result<Tuning, PolicyError> {
        let (catalog, counting) = (self.rules.catalog(), self.task.is_counting());
        let mut cases: Vec<_> = self.cases.iter().collect();
        Dice::new(self.seed).shuffle(&mut cases);
        let held_out = cases.split_off(cases.len().div_ceil(2));
        let (default, rules) =
            (catalog.read("default", counting)?, catalog.read("all", counting)?.rules);
        let budget = self.budget.unwrap_or(DEFAULT_BUDGET);
        // Most trials of the ranking are cut off early by a rival, so each may have twice its share.
        let slice =
            budget.mul_f64(2.0 * RANKING_END / (rules.len() * (rules.len() + 1) / 2 + 8) as f64);
        let mut tuner = Tuner {
            settings: self,
            cases,
            started: Instant::now(),
            budget,
            slice,
            trials: Vec::new(),
            known: HashMap::new(),
        };

        let mut best = tuner.trial(&default, None);
        let ranking = tuner.rank(&default, rules.clone());
        for &(_, trial) in &ranking {
            if !tuner.is_suspect(trial)
                && (tuner.beats(trial, best, GAIN) || tuner.is_suspect(best))
            {
                best = trial;
            }
        }
        let best = tuner.climb(best, &rules);
        let winner = tuner.trials[best].text.clone();

        let mut disagreements = results::disagreements(&tuner.trials);
        let default_is_suspect = tuner.is_suspect(0);
        let confirmation = (!held_out.is_empty())
            .then(|| self.confirm(&winner, &held_out, budget.mul_f64((1.0 - CLIMB_END) / 4.0)))
            .transpose()?;
        disagreements
            .extend(confirmation.iter().flat_map(|comparison| comparison.disagreements.clone()));
        let confirmed = confirmation.as_ref().map(|comparison| {
            comparison
                .policies
                .iter()
                .find(|result| result.agrees)
                .is_some_and(|first| first.spelled == winner)
        });
        let row = |&(rule, trial): &(Option<u8>, usize)| {
            let trial = &tuner.trials[trial];
            RankedRule {
                rule: rule.map(|rule| catalog.rules[usize::from(rule)].name),
                finished: trial.attempts.len() - trial.unfinished(),
                nodes: trial.attempts.iter().map(|attempt| attempt.nodes).sum(),
                seconds: trial.seconds(),
            }
        };
        Ok(Tuning {
            policy: if confirmed == Some(false) && !default_is_suspect {
                catalog.spell(&default)
            } else {
                winner.clone()
            },
            ranking: ranking.iter().map(row).collect(),
            tuning_cases: tuner.cases.len(),
            tried: tuner.known.len(),
            winner,
            confirmed,
            confirmation,
            disagreements,
        })
    }

    fn confirm(
        &self,
        winner: &str,
        cases: &[&Case<P>],
        budget: Duration,
    ) -> Result<Comparison, PolicyError> {
        let mut trials = Vec::new();
        for text in [winner, "default"] {
            trials.push(Trial::first_run(
                self,
                cases,
                text.into(),
                self.rules.policy(text)?,
                Some(budget),
            ));
        }
        self.time(&mut trials, Some(budget));
        let disagreements = results::disagreements(&trials);
        Ok(self.ranked(
            trials.iter().map(|trial| trial.result(&trials, &disagreements)).collect(),
            disagreements,
        ))
    }
}

impl fmt::Display for Tuning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |ranked: &RankedRule| {
            let bound = if ranked.finished < self.tuning_cases { "≥ " } else { "" };
            let name = ranked.rule.map_or("no rule".into(), |rule| format!("+ {rule}"));
            [
                name,
                format!("{bound}{}", grouped(ranked.nodes)),
                format!("{bound}{}", time(ranked.seconds)),
                format!("{}/{}", ranked.finished, self.tuning_cases),
            ]
        };
        let cases = plural(self.tuning_cases as u64, "case");
        let mut blocks = vec![
            Block::Text(format!(
                "The rules in order of worth on {cases}, each added to those above it:"
            )),
            Block::Table(Table::new(
                ["rule", "nodes", "time", "finished"],
                self.ranking.iter().map(row),
            )),
            Block::Text(format!(
                "The fastest of {} policies tried was {}.",
                self.tried, self.winner
            )),
        ];
        if let Some(comparison) = &self.confirmation {
            blocks.push(Block::Text(format!(
                "On the {} that it was not tuned on:",
                plural(comparison.policies[0].cases.len() as u64, "case")
            )));
            blocks.extend(comparison.blocks().into_iter().take(1));
        }
        blocks.extend(
            (!self.disagreements.is_empty())
                .then(|| Block::Text(describe_disagreements(&self.disagreements))),
        );
        let verdict = match self.confirmed {
            Some(true) => "Confirmed. Use:",
            Some(false) => "Not confirmed, so there is no reason to change. Use:",
            None => "Not confirmed, as that needs a second case. Try:",
        };
        blocks.push(Block::Text(format!("{verdict}\n--policy {}", self.policy)));
        write_blocks(f, &blocks)
    }
}
