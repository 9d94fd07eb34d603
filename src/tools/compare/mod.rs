//! Running policies side by side, weighing each rule, and tuning.
//!
//! ```no_run
//! # use tremaux::{Case, compare::Compare};
//! # fn report<Tempter: tremaux::Plugin>(text: &str) -> Result<(), Box<dyn std::error::Error>> {
//! let cases = Case::<Tempter>::parse_all(text)?;
//! println!("{}", Compare::new(&cases).run(&["classic", "default"])?);
//! # Ok(())
//! # }
//! ```

mod html;
mod lens;
mod measure;
mod render;
mod results;
mod table;
mod tune;

use std::time::Duration;

use measure::Trial;
pub use results::{CaseResult, Comparison, Disagreement, PolicyResult, RuleWorth, Saving};
pub use tune::{RankedRule, Tuning};

use crate::{
    Cancel, Case, DEFAULT_MEMO_BYTES, MoveOrder, Plugin, Policy, PolicyError, Rulebook, Strategy,
    Task,
};

/// Unless told otherwise, the slow policies share this much time, within these limits for each.
const SHARED_BUDGET: Duration = Duration::from_secs(6);
const POLICY_BUDGET: (Duration, Duration) = (Duration::from_millis(500), Duration::from_secs(3));
const GLANCE: Duration = Duration::from_millis(60);
const TIMING_RUNS: usize = 7;

/// Takes the share of the work that is done, and a few words on the step that is next.
pub type OnStep<'a> = &'a dyn Fn(f64, &str);

/// The settings of a comparison. Every search in it runs on one thread.
pub struct Compare<'a, P: Plugin> {
    /// The cases.
    pub cases: &'a [Case<P>],
    /// The rules that policies choose from.
    pub rules: Rulebook<P>,
    /// The task; [`Task::Solve`] unless set.
    pub task: Task,
    /// The time for one run of a policy over all cases, or for all of [`tune`](Self::tune). If neither
    /// this nor a limit on each case is set, a comparison picks one that ends it in seconds.
    pub budget: Option<Duration>,
    /// The most nodes for each case.
    pub max_nodes: Option<u64>,
    /// The most time for each case.
    pub time_limit: Option<Duration>,
    /// The seed of every search.
    pub seed: u64,
    /// The memo's cap.
    pub memo_size: usize,
    /// Ends the comparison early, with what it has.
    pub cancel: Cancel,
    /// Told of each step.
    pub on_step: Option<OnStep<'a>>,
}

impl<'a, P: Plugin> Compare<'a, P> {
    /// The usual settings.
    pub fn new(cases: &'a [Case<P>]) -> Self {
        Self {
            cases,
            rules: Rulebook::new(),
            task: Task::Solve,
            budget: None,
            max_nodes: None,
            time_limit: None,
            seed: 0,
            memo_size: DEFAULT_MEMO_BYTES,
            cancel: Cancel::new(),
            on_step: None,
        }
    }

    /// Compares the policies with these texts. Given none, it takes the problem's named policies,
    /// and `default` without each of its parts in turn.
    pub fn run(&self, policies: &[&str]) -> Result<Comparison, PolicyError> {
        let texts = if policies.is_empty() {
            self.usual_policies()?
        } else {
            policies.iter().map(|&text| text.into()).collect()
        };
        let policies = texts
            .into_iter()
            .map(|text| Ok((self.rules.policy(&text)?, text)))
            .collect::<Result<Vec<_>, PolicyError>>()?;
        let cases: Vec<_> = self.cases.iter().collect();
        let listed = policies.len();
        let (mut trials, budget) = self.first_runs(&cases, policies, SHARED_BUDGET);
        let subject = self.weighed_trial(&trials);
        let omissions = subject.map(|subject| self.omissions(&trials, subject)).unwrap_or_default();
        trials.extend(self.first_runs(&cases, omissions, SHARED_BUDGET / 2).0);
        self.time(&mut trials, budget);

        let disagreements = results::disagreements(&trials);
        let mut policies = Vec::new();
        for trial in &trials[..listed] {
            self.step(
                0.75 + 0.25 * policies.len() as f64 / listed as f64,
                format_args!("counting the cuts of {}", trial.text),
            );
            policies.push(trial.result(&trials, &disagreements));
        }
        let worth = subject
            .map(|subject| lens::weigh_rules(&trials, subject, &policies[subject], budget))
            .unwrap_or_default();
        let weighed_in = subject.map(|subject| trials[subject].text.clone());
        Ok(Comparison { weighed_in, worth, ..self.ranked(policies, disagreements) })
    }

    fn ranked(
        &self,
        mut policies: Vec<PolicyResult>,
        disagreements: Vec<Disagreement>,
    ) -> Comparison {
        policies.sort_by(|left, right| {
            right.finished.cmp(&left.finished).then(left.seconds.total_cmp(&right.seconds))
        });
        Comparison {
            problem: P::NAME,
            task: self.task.to_string(),
            policies,
            weighed_in: None,
            worth: Vec::new(),
            disagreements,
        }
    }

    fn step(&self, share: f64, doing: std::fmt::Arguments<'_>) {
        self.on_step.inspect(|tell| tell(share, &doing.to_string()));
    }

    fn usual_policies(&self) -> Result<Vec<String>, PolicyError> {
        let (catalog, default) = (self.rules.catalog(), self.rules.policy("default")?);
        let plan = default.plan(self.task.is_counting());
        let mut texts: Vec<String> =
            catalog.policy_names().filter(|&name| name != "all").map(String::from).collect();
        texts.extend(
            plan.rules
                .iter()
                .map(|&rule| format!("default,-{}", catalog.rules[usize::from(rule)].name)),
        );
        texts.extend(
            catalog
                .orders
                .keys()
                .next()
                .filter(|_| plan.order != MoveOrder::Given)
                .map(|given| format!("default,order={given}")),
        );
        let has_key = self
            .cases
            .first()
            .is_some_and(|case| crate::problem::has_key(&case.problem, &case.problem.root()));
        texts.extend(plan.memo_after.filter(|_| has_key).map(|_| "default,-memo".into()));
        texts.extend(
            (plan.strategy != Strategy::DepthFirst && !P::UNBOUNDED)
                .then(|| "default,strategy=dfs".into()),
        );
        Ok(texts)
    }

    /// Runs each policy once, and gives the budget that each had. Unless one was set, the policies
    /// that do not finish at a glance share the time in equal parts.
    fn first_runs<'t>(
        &'t self,
        cases: &[&'t Case<P>],
        policies: Vec<(Policy<P>, String)>,
        shared: Duration,
    ) -> (Vec<Trial<'t, P>>, Option<Duration>) {
        let is_limited =
            self.budget.is_some() || self.max_nodes.is_some() || self.time_limit.is_some();
        let run = |(policy, text): (Policy<P>, String), budget| {
            self.step(0.25, format_args!("running {text}"));
            Trial::first_run(self, cases, text, policy, budget)
        };
        let first_budget = if is_limited { self.budget } else { Some(GLANCE) };
        let trials: Vec<_> = policies.into_iter().map(|policy| run(policy, first_budget)).collect();
        if is_limited {
            return (trials, self.budget);
        }
        let slow = trials.iter().filter(|trial| trial.unfinished() > 0).count();
        let budget = Some((shared / slow.max(1) as u32).clamp(POLICY_BUDGET.0, POLICY_BUDGET.1));
        let again = |trial: Trial<'t, P>| {
            if trial.unfinished() > 0 { run((trial.policy, trial.text), budget) } else { trial }
        };
        (trials.into_iter().map(again).collect(), budget)
    }

    /// The policy whose rules are weighed.
    fn weighed_trial(&self, trials: &[Trial<'_, P>]) -> Option<usize> {
        let has_rules =
            |&index: &usize| !trials[index].policy.plan(self.task.is_counting()).rules.is_empty();
        let rank = |index: usize| {
            (
                trials[index].text != "default",
                trials[index].unfinished(),
                trials[index].seconds().to_bits(),
            )
        };
        (0..trials.len()).filter(has_rules).min_by_key(|&index| rank(index))
    }

    /// That policy without each of its rules, where no trial is the same already.
    fn omissions(&self, trials: &[Trial<'_, P>], subject: usize) -> Vec<(Policy<P>, String)> {
        let Trial { policy, text, .. } = &trials[subject];
        let omit = |&rule: &u8| {
            (
                without(policy, rule),
                format!("{text},-{}", self.rules.catalog().rules[usize::from(rule)].name),
            )
        };
        let omissions = policy.plan(self.task.is_counting()).rules.iter().map(omit);
        omissions
            .filter(|(omitted, _)| !trials.iter().any(|trial| trial.runs_as(omitted)))
            .collect()
    }

    /// Takes the policies in turn, round after round, so that a busy spell of the machine hits all.
    fn time(&self, trials: &mut [Trial<'_, P>], budget: Option<Duration>) {
        for round in 1..TIMING_RUNS {
            self.step(
                0.5 + 0.25 * round as f64 / TIMING_RUNS as f64,
                format_args!("timing, round {round}"),
            );
            trials.iter_mut().for_each(|trial| trial.time_again(budget.unwrap_or(POLICY_BUDGET.1)));
        }
    }
}

fn without<P: Plugin>(policy: &Policy<P>, rule: u8) -> Policy<P> {
    let [solving, counting] = [false, true].map(|counting| {
        let mut plan = policy.plan(counting).clone();
        plan.rules.retain(|&other| other != rule);
        plan
    });
    policy.rulebook().compile(solving, counting)
}
