//! A plugin with its type hidden. Only this file, with `declared` and `shown`, is compiled for each
//! plugin; the rest of the command line is compiled once.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use super::args::Shared;
use super::declared::{Declared, Problem};
use super::failure::{Failure, Status};
use super::lab::Lab;
use super::shown::{Parts, Shown};
use crate::engine::variants::Visitor;
use crate::model::observer::Node;
use crate::model::policy::Policy;
use crate::model::policy::catalog::PolicyError;
use crate::model::policy::rulebook::Rulebook;
use crate::model::policy::schedule::Schedules;
use crate::run::limits::Stop;
use crate::run::task::Task;
use crate::run::ticks::Ticker;
use crate::search::any::AnySearch;
use crate::search::outcome::Solution;
use crate::search::resume::ResumeError;
use crate::search::{Call, Search};
use crate::tools::erased::adapter::ProblemType;
use crate::tools::plugin::Plugin;
use crate::tools::view::View;

pub(super) type OnImprovement = Box<dyn FnMut(i64) + Send>;
pub(super) type LabCommand<'a> = &'a dyn Fn(&Lab<'_>) -> Result<Status, Failure>;
/// Is given a solution's path, and a function that replays it to show the solution.
pub(super) type OnKept<'a> = &'a mut dyn FnMut(&[u32], &mut dyn FnMut() -> Option<Shown>);
type ReadPolicy = dyn Fn(&str) -> Result<Box<dyn AnyPolicy>, PolicyError>;

pub(super) struct AnyPlugin {
    pub declared: Declared,
    read_policy: Box<ReadPolicy>,
}

impl AnyPlugin {
    /// Without added rules, the rulebook is made only for the plugin that is asked for.
    pub fn new<P: Plugin + 'static>(rules: Option<Rulebook<P>>) -> Self {
        let read_policy = move |text: &str| -> Result<Box<dyn AnyPolicy>, PolicyError> {
            Ok(Box::new(rules.clone().unwrap_or_default().policy(text)?))
        };
        Self { declared: Declared::of::<P>(), read_policy: Box::new(read_policy) }
    }

    pub fn policy(&self, text: &str) -> Result<Box<dyn AnyPolicy>, PolicyError> {
        (self.read_policy)(text)
    }
}

/// A policy, and with it the plugin's type. A problem that it is given must be of that plugin.
pub(super) trait AnyPolicy: Sync {
    fn schedules(&self) -> &Schedules;
    /// Runs `trace`, `compare` or `check`, with any policies of the same rules.
    fn run_in_lab(
        &self,
        plugin: &Declared,
        shared: &Shared,
        command: LabCommand<'_>,
    ) -> Result<Status, Failure>;
    /// Whether `prune` cuts in a brief count of this problem.
    fn prunes(&self, problem: Problem) -> bool;
    /// A search with the `shared` options, on one thread until it is given more.
    fn search(
        &self,
        problem: Problem,
        shared: &Shared,
        on_improvement: Option<OnImprovement>,
    ) -> Box<dyn CaseSearch + '_>;
}

/// A search whose solutions can be shown.
pub(super) trait CaseSearch: AnySearch {
    fn replace_problem(&mut self, problem: Problem);
    /// Gives `take` each solution, with the number of the thread that found it. The caller's is 0.
    fn list(
        &mut self,
        parts: Parts,
        take: &(dyn Fn(usize, &Shown) + Sync),
        ticker: &mut dyn Ticker,
    ) -> Option<Stop>;
    /// The best solution, or that there is none. It fails if the frontier's path leads to no goal.
    fn show_best(&mut self, parts: Parts) -> Result<Shown, ResumeError>;
    /// Goes through the best few, or a sample's picks, until the deadline or a cancel.
    fn show_kept(
        &mut self,
        parts: Parts,
        deadline: Option<Instant>,
        each: OnKept<'_>,
    ) -> Option<Stop>;
}

fn typed<P: 'static>(problem: Problem) -> P {
    *problem.downcast().expect("a case is searched by the plugin that read it")
}

impl<P: Plugin + 'static> AnyPolicy for Policy<P> {
    fn schedules(&self) -> &Schedules {
        Policy::schedules(self)
    }

    fn run_in_lab(
        &self,
        plugin: &Declared,
        shared: &Shared,
        command: LabCommand<'_>,
    ) -> Result<Status, Failure> {
        let problem_type = ProblemType::new(self.rulebook(), View::plugin());
        let erase = &|problem| problem_type.owning(typed(problem));
        command(&Lab { plugin, catalog: self.rulebook().catalog(), erase, shared })
    }

    fn prunes(&self, problem: Problem) -> bool {
        let search = Search::owning(typed::<P>(problem)).with_policy(self);
        let mut search = search.with_stats().max_nodes(2000);
        search.run(Task::Count { limit: None });
        search.stats().rules.last().is_some_and(|(_, prune)| prune.cuts > 0)
    }

    fn search(
        &self,
        problem: Problem,
        shared: &Shared,
        on_improvement: Option<OnImprovement>,
    ) -> Box<dyn CaseSearch + '_> {
        let search = shared.configure(Search::owning(typed(problem)), self).threads(1);
        Box::new(match on_improvement {
            Some(mut report) => search.on_improvement(move |found| report(found.score)),
            None => search,
        })
    }
}

impl<P: Plugin + 'static> CaseSearch for Search<'_, P> {
    fn replace_problem(&mut self, problem: Problem) {
        self.set_problem(typed::<P>(problem));
    }

    fn list(
        &mut self,
        parts: Parts,
        take: &(dyn Fn(usize, &Shown) + Sync),
        ticker: &mut dyn Ticker,
    ) -> Option<Stop> {
        let threads = AtomicUsize::new(0);
        let visitors = |lend: &mut dyn FnMut(&mut dyn Visitor<P>)| {
            let thread = threads.fetch_add(1, Ordering::Relaxed);
            lend(&mut |node: Node<'_, P>| {
                take(thread, &Shown::of_goal(node.problem, node.state, node.moves, parts));
                ControlFlow::Continue(())
            });
        };
        let mut stop = None;
        visitors(&mut |visitor| {
            let call = Call {
                visitor: Some(visitor),
                visitors: Some(&visitors),
                ticker: Some(ticker),
                observer: None,
            };
            stop = self.call(Task::Enumerate, call);
        });
        stop
    }

    fn show_best(&mut self, parts: Parts) -> Result<Shown, ResumeError> {
        let found = self.take_solution().filter(|found| self.problem().goal(&found.state));
        if found.is_some() != self.best_score().is_some() {
            return Err(ResumeError);
        }
        Ok(Shown::of_answer(self.problem(), found.as_deref(), parts))
    }

    fn show_kept(
        &mut self,
        parts: Parts,
        deadline: Option<Instant>,
        each: OnKept<'_>,
    ) -> Option<Stop> {
        self.visit_kept(0, deadline, &mut |kept| {
            each(kept.path(), &mut || {
                let node = kept.node()?;
                Some(if parts.answer {
                    Shown::of_answer(node.problem, Some(&Solution::new(node)), parts)
                } else {
                    Shown::of_goal(node.problem, node.state, node.moves, parts)
                })
            });
        })
    }
}
