//! Running policies side by side, weighing each rule, and tuning.
//!
//! ```no_run
//! # use tremaux::{SearchProblem, Task, compare};
//! # fn report(problems: &[impl SearchProblem]) -> Result<(), tremaux::PolicyError> {
//! println!("{}", compare::policies(problems, Task::Solve, &["none", "default"])?);
//! # Ok(())
//! # }
//! ```

mod comparer;
mod html;
mod profile;
mod render;
mod results;
mod table;
mod trial;
mod tune;

use std::time::Duration;

pub(crate) use comparer::Comparer;
pub use results::{
    CaseResult, Comparison, Disagreement, PolicyResult, RankedRule, RuleWorth, Saving, Tuning,
};

use crate::engine::memo::DEFAULT_MEMO_BYTES;
use crate::model::policy::catalog::PolicyError;
use crate::model::policy::rulebook::Rulebook;
use crate::model::problem::SearchProblem;
use crate::run::limits::Cancel;
use crate::run::task::Task;
use crate::tools::erased::{ErasedCase, ProblemType};
use crate::tools::plugin::{Case, Plugin};
use crate::tools::view::{OwnedOrBorrowed, View};

/// Compares the policies with these texts on some values of any problem, as [`Compare::run`] does.
pub fn policies<P: SearchProblem>(
    problems: impl IntoIterator<Item: OwnedOrBorrowed<P>>,
    task: Task,
    policies: &[&str],
) -> Result<Comparison, PolicyError> {
    let (problems, compare) = (Vec::from_iter(problems), Compare { task, ..Compare::of(&[]) });
    compare.comparer(&compare.problem_type().problems(&problems)).run(policies)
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
        self.comparer(&self.problem_type().cases(self.cases)).run(policies)
    }

    /// Searches subsets and orders of rules, settings, move orders, memo and strategies on half of the cases,
    /// then confirms the winner on the other half. It takes 20 s unless a budget is set.
    pub fn tune(&self) -> Result<Tuning, PolicyError> {
        self.comparer(&self.problem_type().cases(self.cases)).tune()
    }

    fn problem_type(&self) -> ProblemType<P> {
        ProblemType::new(&self.rules, View::new())
    }

    fn comparer<'c>(&'c self, cases: &'c [ErasedCase<'c>]) -> Comparer<'c> {
        Comparer {
            name: self.name,
            catalog: self.rules.catalog(),
            cases,
            task: self.task,
            budget: self.budget,
            max_nodes: self.max_nodes,
            time_limit: self.time_limit,
            seed: self.seed,
            memo_size: self.memo_size,
            cancel: &self.cancel,
            on_step: self.on_step,
            common_loop: false,
        }
    }
}
