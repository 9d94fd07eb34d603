//! Running policies side by side, weighing each rule, and tuning.
//!
//! ```no_run
//! # use tremaux::{SearchProblem, Task, compare};
//! # fn report(problems: &[impl SearchProblem]) -> Result<(), tremaux::PolicyError> {
//! println!("{}", compare::policies(problems, Task::Solve, &["none", "default"])?);
//! # Ok(())
//! # }
//! ```

mod attempt;
pub(crate) mod bench;
mod export;
mod html;
mod neighbours;
mod profile;
mod quality;
mod render;
mod results;
pub(crate) mod side_by_side;
mod standing;
mod summary;
mod trial;
pub(crate) mod tune;
mod verdict;

use std::time::Duration;

use bench::Bench;
pub use results::{
    CaseResult, Comparison, Disagreement, Measure, PolicyResult, Quality, RankedRule, RuleWorth,
    Saving, Tuning,
};

use crate::engine::memo::DEFAULT_MEMO_BYTES;
use crate::model::policy::catalog::PolicyError;
use crate::model::policy::rulebook::Rulebook;
use crate::model::problem::SearchProblem;
use crate::run::limits::Cancel;
use crate::run::task::Task;
use crate::tools::erased::ErasedCase;
use crate::tools::erased::adapter::ProblemType;
use crate::tools::erased::request::Request;
use crate::tools::plugin::{Case, Plugin};
use crate::tools::view::{OwnedOrBorrowed, View};

/// Compares the policies with these texts on some values of any problem, as [`Compare::run`] does.
pub fn policies<P: SearchProblem>(
    problems: impl IntoIterator<Item: OwnedOrBorrowed<P>>,
    task: Task,
    policies: &[&str],
) -> Result<Comparison, PolicyError> {
    let problems = Vec::from_iter(problems);
    let compare = Compare { task, ..Compare::of(&[]) };
    side_by_side::compare(compare.bench(&compare.problem_type().problems(&problems)), policies)
}

/// Numbers some values of a problem from 1, for [`Compare::of`].
pub fn cases<P>(problems: impl IntoIterator<Item = P>) -> Vec<Case<P>> {
    (1..)
        .zip(problems)
        .map(|(number, problem)| Case { number, text: String::new(), problem })
        .collect()
}

/// Takes the share of the work that is done, and a few words on the step that is next.
pub type OnStep<'a> = &'a dyn Fn(f64, &str);

/// The settings of a comparison. Every search in it runs on one thread.
pub struct Compare<'a, P: SearchProblem> {
    /// The problem's name in reports.
    pub name: &'static str,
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

impl<'a, P: SearchProblem> Compare<'a, P> {
    /// The usual settings, for a plugin.
    pub fn new(cases: &'a [Case<P>]) -> Self
    where
        P: Plugin,
    {
        Self { name: P::NAME, ..Self::of(cases) }
    }

    /// The usual settings, for the [`cases`] of any problem.
    pub fn of(cases: &'a [Case<P>]) -> Self {
        Self {
            name: View::<P>::new().name(),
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
        side_by_side::compare(self.bench(&self.problem_type().cases(self.cases)), policies)
    }

    /// Searches subsets and orders of rules, settings, move orders, memo, levels, dominance and strategies on half of the cases,
    /// then confirms the winner on the other half. It takes 20 s unless a budget is set.
    pub fn tune(&self) -> Result<Tuning, PolicyError> {
        tune::tune(&self.bench(&self.problem_type().cases(self.cases)))
    }

    fn problem_type(&self) -> ProblemType<P> {
        ProblemType::new(&self.rules, View::new())
    }

    fn bench<'c>(&'c self, cases: &'c [ErasedCase<'c>]) -> Bench<'c> {
        let request = Request {
            max_nodes: self.max_nodes,
            time_limit: self.time_limit,
            seed: self.seed,
            memo_size: self.memo_size,
            ..Request::new(self.task, &self.cancel)
        };
        Bench {
            name: self.name,
            catalog: self.rules.catalog(),
            cases,
            request,
            budget: self.budget,
            on_step: self.on_step.unwrap_or(&|_, _| {}),
        }
    }
}
