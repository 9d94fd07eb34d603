//! What a comparison found.

use serde::Serialize;

use crate::engine::stats::RuleStats;
use crate::model::policy::catalog::Names;
use crate::model::problem::Objective;

/// The result of [`Compare::run`](super::Compare::run). It displays as aligned tables.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    /// The problem's name.
    pub problem: &'static str,
    /// The task's name.
    pub task: String,
    /// The policies, best first. Those that finished every case lead, by time. The others follow by
    /// [primal integral](Quality::primal_integral) or, without one, by cases finished. Any whose answers
    /// are in doubt come last.
    pub policies: Vec<PolicyResult>,
    /// Whether all ran in the slower loop that calls each rule, because some could not have theirs
    /// inlined: those that are added, or out of declared order.
    pub common_loop: bool,
    /// The policy whose rules were weighed: `default` if it took part, else the best that has rules.
    pub weighed_in: Option<String>,
    /// Its rules, in the order that they run.
    pub worth: Vec<RuleWorth>,
    /// Empty unless some rule, key or order is wrong.
    pub disagreements: Vec<Disagreement>,
}

/// One policy over all cases. Unless it finished them all, its sums are lower bounds.
#[derive(Clone, Debug, Serialize)]
pub struct PolicyResult {
    /// Its text as given.
    pub policy: String,
    /// What that comes to for this task.
    pub spelled: String,
    /// The number of cases that it finished.
    pub finished: usize,
    /// False if it is the suspect in a [`Disagreement`].
    pub agrees: bool,
    /// What stopped a case, if a larger budget would not have helped.
    pub obstacle: Option<String>,
    /// Nodes entered.
    pub nodes: u64,
    /// The states that were cut because another had better [resources](crate::Key::less_is_better).
    pub dominated: u64,
    /// The sum of each case's shortest time.
    pub seconds: f64,
    /// How much more the sum of their median times is.
    pub spread: f64,
    /// How often each case was timed, but for those that ran out of time.
    pub runs: usize,
    /// For the best of a scored problem, if any policy left a case unfinished.
    pub quality: Option<Quality>,
    /// The work of each of its rules, from a further run that was not timed.
    #[serde(serialize_with = "as_map")]
    pub rules: Names<RuleStats>,
    /// Each case.
    pub cases: Vec<CaseResult>,
}

fn as_map<S: serde::Serializer>(
    rules: &Names<RuleStats>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(rules)
}

impl PolicyResult {
    /// Whether it finished every case.
    pub fn is_complete(&self) -> bool {
        self.finished == self.cases.len()
    }
}

/// How good a policy's solutions were, and how soon. Scores, bounds and times are sums over the cases.
#[derive(Clone, Debug, Serialize)]
pub struct Quality {
    /// The number of cases in which it found a solution.
    pub found: usize,
    /// The best score. `None` if it left a case unfinished with no solution.
    pub best_score: Option<i64>,
    /// The [proved bound](crate::Search::proved_bound). `None` if it has none for some case.
    pub bound: Option<i64>,
    /// The time to the best solution.
    pub seconds_to_best: f64,
    /// The mean gap over the cases and the time, from 0 to 1. The gap is the difference from the best
    /// score that any policy found, as a share of the larger of the two; with no solution it is 1.
    pub primal_integral: f64,
    /// Times, each with the mean gap from then on.
    #[serde(skip)]
    pub(super) curve: Vec<(f64, f64)>,
    #[serde(skip)]
    pub(super) objective: Objective,
}

/// One policy on one case.
#[derive(Clone, Debug, Serialize)]
pub struct CaseResult {
    /// The case's number.
    pub case: u64,
    /// Its verdict, count or optimum; `None` if it did not finish.
    pub answer: Option<String>,
    /// Nodes entered.
    pub nodes: u64,
    /// The shortest time.
    pub seconds: f64,
    /// For the best of a scored problem: the best score that it found.
    pub best_score: Option<i64>,
    /// The bound that it proved.
    pub bound: Option<i64>,
    /// The time to that best score.
    pub seconds_to_best: Option<f64>,
}

/// What one rule does within a policy.
#[derive(Clone, Debug, Serialize)]
pub struct RuleWorth {
    /// Its name.
    pub rule: &'static str,
    /// How often it ran.
    pub calls: u64,
    /// How often it cut a node or skipped moves.
    pub cuts: u64,
    /// How often it changed the state.
    pub changes: u64,
    /// The cuts that no other rule of the policy would have made there.
    pub sole_cuts: u64,
    /// Whether `sole_cuts` is scaled up from part of the search.
    pub sole_cuts_sampled: bool,
    /// Its mean time, with any shared work that it was first to ask for. Good to a few nanoseconds.
    pub seconds_per_call: f64,
    /// Beside the same policy without it; `None` if the policy finished no case.
    pub saving: Option<Saving>,
}

/// What a rule saves on the cases that its policy finished. It is negative if the rule is a loss.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Saving {
    /// Nodes.
    pub nodes: i64,
    /// Time.
    pub seconds: f64,
    /// Whether the search without the rule ran out of budget, so that the saving is larger.
    pub at_least: bool,
}

/// Two policies finished a case with different answers, or one did other work when it was run again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Disagreement {
    /// The case's number.
    pub case: u64,
    /// The suspect.
    pub policy: String,
    /// What it gave.
    pub answer: String,
    /// Of the policies that finished the case, the one that trusts the fewest rules and keys.
    pub reference: String,
    /// What that gave.
    pub reference_answer: String,
}

impl Disagreement {
    /// Whether it is between two runs of one policy, so that no time in the comparison can be trusted.
    pub fn is_with_itself(&self) -> bool {
        self.policy == self.reference
    }
}

/// The result of [`Compare::tune`](super::Compare::tune). It displays as a report.
#[derive(Clone, Debug, Serialize)]
pub struct Tuning {
    /// The text to use: that of the winner, unless it was not confirmed and `default` is sound.
    pub policy: String,
    /// The best policy on the tuning cases.
    pub winner: String,
    /// What it was best by; `None` if no policy finished a case or found a solution.
    pub measure: Option<Measure>,
    /// Whether it [won](Comparison::winner) against `default` on the other cases; `None` if there was only one case.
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

/// What policies are ranked by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    /// The time to finish every case.
    Time,
    /// Where none does that, the [primal integral](Quality::primal_integral).
    PrimalIntegral,
    /// Where there is no score either, the number of cases finished.
    CasesFinished,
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
    /// For the best of a scored problem, if no row finished every case.
    pub quality: Option<Quality>,
}
