//! A plugin with its type hidden. Only this file is compiled for each plugin; the rest of the
//! command line is compiled once.

use std::any::Any;
use std::ops::{ControlFlow, RangeInclusive};

use super::args::{Command, Shared};
use super::lab::Lab;
use super::{Failure, Status, check, compare, trace};
use crate::engine::variants::Visitor;
use crate::model::dice::Dice;
use crate::model::observer::Node;
use crate::model::policy::Policy;
use crate::model::policy::catalog::PolicyError;
use crate::model::policy::rulebook::Rulebook;
use crate::model::policy::schedule::Schedules;
use crate::model::problem::Objective;
use crate::run::limits::Stop;
use crate::run::task::Task;
use crate::run::ticks::Ticker;
use crate::search::any::AnySearch;
use crate::search::outcome::Solution;
use crate::search::{Call, Search};
use crate::tools::erased::adapter::ProblemType;
use crate::tools::persist::SearchId;
use crate::tools::plugin::{Input, InputError, Plugin, Setting};
use crate::tools::view::View;

/// An instance of some plugin.
pub(super) type Problem = Box<dyn Any + Send>;
pub(super) type Parse = fn(&mut Input<'_>) -> Result<Option<Problem>, InputError>;
pub(super) type OnImprovement = Box<dyn FnMut(i64) + Send>;

/// What a [`Plugin`] declares.
pub(super) struct Declared {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub about: &'static str,
    pub format: &'static str,
    pub version: u32,
    pub sizes: RangeInclusive<usize>,
    pub check_sizes: RangeInclusive<usize>,
    pub one_case_a_file: bool,
    pub terminator: &'static str,
    pub settings: &'static [Setting],
    pub answer_is_verdict: bool,
    pub objective: Objective,
    pub unbounded: bool,
    pub parse: Parse,
    pub generate: fn(usize, &mut Dice) -> String,
}

impl Declared {
    pub fn of<P: Plugin + 'static>() -> Self {
        Self {
            name: P::NAME,
            aliases: P::ALIASES,
            about: P::ABOUT,
            format: P::FORMAT,
            version: P::VERSION,
            sizes: P::SIZES,
            check_sizes: P::CHECK_SIZES,
            one_case_a_file: P::ONE_CASE_A_FILE,
            terminator: P::TERMINATOR,
            settings: P::SETTINGS,
            answer_is_verdict: P::ANSWER_IS_VERDICT,
            objective: P::OBJECTIVE,
            unbounded: P::UNBOUNDED,
            parse: |input| Ok(input.next_case::<P>()?.map(|problem| Box::new(problem) as _)),
            generate: P::generate,
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        [self.name].into_iter().chain(self.aliases.iter().copied())
    }

    /// The identity of a search, but for its input.
    pub fn search_id(&self, task: Task, policy: &dyn AnyPolicy, shared: &Shared) -> SearchId {
        SearchId {
            problem: self.name.into(),
            problem_version: self.version,
            task,
            policy: policy.schedules().to_string(),
            seed: shared.seed,
            input: String::new(),
            within: shared.within,
        }
    }
}

pub(super) struct AnyPlugin {
    pub declared: Declared,
    pub rules: Box<dyn AnyRules>,
}

pub(super) trait AnyRules {
    fn policy(&self, text: &str) -> Result<Box<dyn AnyPolicy>, PolicyError>;
    /// Runs `trace`, `compare` or `check`.
    fn run_tool(&self, command: &Command, shared: &Shared) -> Result<Status, Failure>;
}

pub(super) trait AnyPolicy: Sync {
    fn schedules(&self) -> &Schedules;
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

/// Takes a listing's solutions.
pub(super) trait Sink: Sync {
    /// A number for the calling thread to give with its solutions.
    fn join(&self) -> usize;
    fn take(&self, thread: usize, solution: &dyn Shown);
}

/// Is given an answer line, with its solution if there is one.
pub(super) type Show<'a> = &'a mut dyn FnMut(String, Option<&dyn Shown>);

pub(super) trait CaseSearch: AnySearch {
    fn replace_problem(&mut self, problem: Problem);
    fn list(&mut self, sink: &dyn Sink, ticker: &mut dyn Ticker) -> Option<Stop>;
    /// Shows the best solution, or that there is none. False if the frontier's path leads to no goal.
    fn show_best(&mut self, show: Show<'_>) -> bool;
    /// Shows the best few, or a sample's picks.
    fn show_kept(&mut self, show: Show<'_>);
}

pub(super) trait Shown {
    fn text(&self) -> String;
    fn drawing(&self) -> String;
    fn score(&self) -> i64;
}

struct Goal<'a, P: Plugin>(&'a P, &'a P::State, &'a [P::Move]);

impl<P: Plugin> Shown for Goal<'_, P> {
    fn text(&self) -> String {
        self.0.solution(self.1, self.2)
    }

    fn drawing(&self) -> String {
        self.0.draw(self.1, self.2)
    }

    fn score(&self) -> i64 {
        self.0.score(self.1)
    }
}

fn show_answer<P: Plugin>(problem: &P, found: Option<&Solution<P>>, show: Show<'_>) {
    let goal = found.map(|found| Goal(problem, &found.state, &found.moves));
    show(problem.answer(found), goal.as_ref().map(|goal| goal as _));
}

fn typed<P: 'static>(problem: Problem) -> P {
    *problem.downcast().expect("a case is searched by the plugin that read it")
}

/// Without added rules, the rulebook is made only for the plugin that is asked for.
pub(super) struct Registered<P: Plugin>(pub Option<Rulebook<P>>);

impl<P: Plugin> Registered<P> {
    fn book(&self) -> Rulebook<P> {
        self.0.clone().unwrap_or_default()
    }
}

impl<P: Plugin + 'static> AnyRules for Registered<P> {
    fn policy(&self, text: &str) -> Result<Box<dyn AnyPolicy>, PolicyError> {
        Ok(Box::new(self.book().policy(text)?))
    }

    fn run_tool(&self, command: &Command, shared: &Shared) -> Result<Status, Failure> {
        let book = self.book();
        let problem_type = ProblemType::new(&book, View::plugin());
        let lab = &Lab {
            plugin: &Declared::of::<P>(),
            catalog: book.catalog(),
            erase: &|problem| problem_type.owning(typed(problem)),
            shared,
        };
        match command {
            Command::Trace(args) => trace::run(lab, args),
            Command::Compare(args) => compare::run(lab, args),
            Command::Check { cases, instances, size } => check::run(lab, cases, *instances, *size),
            _ => unreachable!("no other command needs the plugin's type"),
        }
    }
}

impl<P: Plugin + 'static> AnyPolicy for Policy<P> {
    fn schedules(&self) -> &Schedules {
        Policy::schedules(self)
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

    fn list(&mut self, sink: &dyn Sink, ticker: &mut dyn Ticker) -> Option<Stop> {
        let visitors = |lend: &mut dyn FnMut(&mut dyn Visitor<P>)| {
            let thread = sink.join();
            lend(&mut |node: Node<'_, P>| {
                sink.take(thread, &Goal(node.problem, node.state, node.moves));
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

    fn show_best(&mut self, show: Show<'_>) -> bool {
        let found = self.take_solution().filter(|found| self.problem().goal(&found.state));
        show_answer(self.problem(), found.as_ref(), show);
        found.is_some() == self.best_score().is_some()
    }

    fn show_kept(&mut self, show: Show<'_>) {
        self.replay_kept(0, &|| None, &mut |node| {
            show_answer(node.problem, Some(&Solution::new(node)), show);
        });
    }
}
