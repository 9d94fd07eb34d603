//! Testing a problem against the contract of [`SearchProblem`].
//!
//! Every claim that a rule, bound, deduction or key makes during a search of a small instance is
//! put to an unpruned search from the same state. In a test, one call does it: [`check!`](crate::check!)
//! for any problem, or [`assert_sound`] for a plugin, on the instances that it generates.

mod answers;
mod budget;
mod causes;
mod claims;
mod dominance;
mod examination;
pub(crate) mod examiner;
mod fault;
pub(crate) mod given;
mod graph;
mod keys;
mod oracle;
pub(crate) mod random;
mod repeats;
mod report;
mod solutions;
mod states;
mod suites;

use std::ops::RangeInclusive;
use std::time::Duration;

use examiner::{Examiner, MAX_NODES};
pub use fault::{Fault, FaultKind, Place};
use given::check_given;
use proptest::strategy::Strategy;
use random::{Generated, Sample, check_generated, check_random};
pub use report::Report;

use crate::model::policy::rulebook::Rulebook;
use crate::model::problem::SearchProblem;
use crate::run::limits::Cancel;
use crate::tools::erased::adapter::ProblemType;
use crate::tools::plugin::Plugin;
use crate::tools::view::{OwnedOrBorrowed, View};

/// Checks some values of a problem, or with `any:` those of a proptest `Strategy`, through which a
/// counterexample is shrunk. It gives the [`Report`](crate::check::Report).
///
/// ```no_run
/// # use proptest::strategy::Strategy;
/// # fn test<Queens: tremaux::SearchProblem + std::fmt::Debug>(queens: fn(u32) -> Queens) {
/// tremaux::check!((1..=6).map(queens));
/// tremaux::check!(any: (1..=6u32).prop_map(queens));
/// # }
/// ```
///
/// The problem is shown as by [`view!`](crate::view). [`Check`](crate::check::Check) has the settings.
///
/// # Panics
/// With the counterexample, if there is a fault; also if a rule never fired, and so was not checked.
#[macro_export]
macro_rules! check {
    (any: $strategy:expr $(,)?) => {{
        let strategy = $strategy;
        let view = $crate::view!(@probe $crate::probe::Probe::of_strategy(&strategy));
        let report = $crate::check::Check::with_view(view).any(strategy);
        report.assert_sound();
        report
    }};
    ($problems:expr $(,)?) => {{
        let problems = $problems;
        let view = $crate::view!(@probe $crate::probe::Probe::of_items(&problems));
        let report = $crate::check::Check::with_view(view).problems(problems);
        report.assert_sound();
        report
    }};
}

/// Checks `P` on generated instances.
///
/// # Panics
/// With the counterexample, if there is a fault; also if a rule never fired, and so was not checked.
#[track_caller]
pub fn assert_sound<P: Plugin>() {
    Check::<P>::default().generated().assert_sound();
}

/// The settings of a check.
pub struct Check<P: SearchProblem> {
    /// The rules to check, with any that were added.
    pub rules: Rulebook<P>,
    /// How a counterexample is shown, and how solutions are told apart.
    pub view: View<P>,
    /// The sizes that a plugin generates.
    pub sizes: RangeInclusive<usize>,
    /// How many instances to generate. Unless set, up to 400, as far as 12 million nodes go.
    pub instances: Option<usize>,
    /// The seed of the generated instances.
    pub seed: u64,
    /// The most nodes in any one search.
    pub max_nodes: u64,
    /// The most time for one instance.
    pub time_limit: Option<Duration>,
}

impl<P: Plugin> Default for Check<P> {
    fn default() -> Self {
        Self::new(Rulebook::new())
    }
}

impl<P: Plugin> Check<P> {
    /// The usual settings, for these rules of a plugin.
    pub fn new(rules: Rulebook<P>) -> Self {
        Self { rules, sizes: P::CHECK_SIZES, ..Self::with_view(View::plugin()) }
    }

    /// Checks generated instances of each size in turn, and shrinks the first that shows a fault.
    pub fn generated(&self) -> Report {
        let problem_type = self.problem_type();
        let sample = self.sample(self.sizes.clone());
        check_generated(self.examiner(&Cancel::new()), &sample, P::generate, &|input| {
            Ok(input.next_case()?.map(|problem| problem_type.owning(problem)))
        })
    }
}

impl<P: SearchProblem> Check<P> {
    /// The usual settings, for the declared rules of any problem: `Check::with_view(view!(Queens))`.
    pub fn with_view(view: View<P>) -> Self {
        Self {
            rules: Rulebook::new(),
            view,
            sizes: 1..=1,
            instances: None,
            seed: 0,
            max_nodes: MAX_NODES,
            time_limit: None,
        }
    }

    /// Checks the given values, which are numbered from 1. Where one is too large for an unpruned
    /// search, the claims near the leaves are still tested, and the report says that it was cut short.
    pub fn problems(&self, problems: impl IntoIterator<Item: OwnedOrBorrowed<P>>) -> Report {
        let problems = Vec::from_iter(problems);
        check_given(self.examiner(&Cancel::new()), &self.problem_type().problems(&problems), None)
    }

    /// Checks values of a proptest strategy, and shrinks the first that shows a fault through it.
    pub fn any(&self, strategy: impl Strategy<Value = P>) -> Report {
        let problem_type = self.problem_type();
        let strategy = strategy.prop_map(|problem| {
            let problems = Ok(vec![problem_type.owning(problem)]);
            Generated { text: None, problems }
        });
        check_random(self.examiner(&Cancel::new()), &self.sample(1..=1), &|_, runner| {
            Ok(Box::new(strategy.new_tree(runner).map_err(|reason| reason.to_string())?))
        })
    }

    fn problem_type(&self) -> ProblemType<P> {
        ProblemType::new(&self.rules, self.view)
    }

    fn sample(&self, sizes: RangeInclusive<usize>) -> Sample {
        Sample { sizes, instances: self.instances, seed: self.seed }
    }

    fn examiner<'a>(&'a self, cancel: &'a Cancel) -> Examiner<'a> {
        Examiner {
            catalog: self.rules.catalog(),
            max_nodes: self.max_nodes,
            time_limit: self.time_limit,
            cancel,
            on_instance: &|_| {},
        }
    }
}
