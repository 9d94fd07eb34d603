//! A problem and its states without their types, so that `check` and `compare` are compiled once,
//! in this crate. Only the `adapter` is compiled for each problem.

mod adapter;

use std::any::Any;
use std::borrow::Cow;
use std::time::Duration;

pub(crate) use adapter::ProblemType;

use crate::engine::memo::DEFAULT_MEMO_BYTES;
use crate::engine::stats::Stats;
use crate::model::count::Count;
use crate::model::key::Key;
use crate::model::observer::{RuleCall, Verdict};
use crate::model::policy::catalog::Catalog;
use crate::model::policy::plan::Plan;
use crate::run::limits::{Cancel, Stop};
use crate::run::options::Options;
use crate::run::task::Task;
use crate::search::any::AnySearch;
use crate::tools::estimate::estimate;

/// A type of problem, with its rules and its view.
pub(crate) trait AnyProblemType {
    fn catalog(&self) -> &Catalog;
    /// `problem` must be of this type.
    fn instance(&self, problem: Box<dyn Any>) -> Box<dyn AnyProblem + '_>;
}

/// One instance of a problem, with its rules.
pub(crate) trait AnyProblem {
    /// Its `Debug` text, or nothing.
    fn describe(&self) -> String;
    fn has_key(&self) -> bool;
    fn has_undo(&self) -> bool;
    /// Whether searches under these plans can use the loop that has the rules inlined.
    fn inlines(&self, plans: [&Plan; 2]) -> bool;
    fn root(&self) -> Snapshot<'_>;
    fn search<'a>(
        &'a self,
        request: &Request<'_>,
        observer: Option<&mut dyn AnyObserver<'a>>,
    ) -> SearchResult;
    /// The nodes that a search is likely to take, if its bounds and passes end at the score `optimum`.
    fn estimate(&self, request: &Request<'_>, optimum: Option<i64>) -> f64;
}

pub(crate) struct ErasedCase<'a> {
    pub number: u64,
    /// Empty unless it came from a file.
    pub text: Cow<'a, str>,
    pub problem: Box<dyn AnyProblem + 'a>,
}

/// A search to run, on one thread.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub task: Task,
    /// For solving, then for counting. They run as they are, sound or not.
    pub plans: [&'a Plan; 2],
    pub options: Options,
    pub memo_size: usize,
    pub cancel: &'a Cancel,
}

impl<'a> Request<'a> {
    /// Without limits, but for the problem's own on depth.
    pub fn new(task: Task, plans: [&'a Plan; 2], cancel: &'a Cancel) -> Self {
        Self {
            task,
            plans,
            options: Options::new(usize::MAX),
            memo_size: DEFAULT_MEMO_BYTES,
            cancel,
        }
    }

    pub fn limited(mut self, max_nodes: u64, time_limit: Option<Duration>) -> Self {
        (self.options.max_nodes, self.options.time_limit) = (max_nodes, time_limit);
        self
    }

    fn configure(&self, search: &mut dyn AnySearch) {
        let max_depth = search.options().max_depth;
        search.set_options(Options { max_depth, memo_size: self.memo_size, ..self.options });
    }
}

fn estimate_nodes(search: &mut dyn AnySearch, task: Task, optimum: Option<i64>) -> f64 {
    if let Some(score) = optimum {
        let mut frontier = search.begin(task).clone();
        frontier.pass.target = search.schedules().catalog.objective.orient(score);
        search.adopt(frontier);
    }
    estimate(search, task).nodes.mean
}

pub(crate) struct SearchResult {
    pub stop: Option<Stop>,
    pub nodes: u64,
    pub count: Count,
    pub best_score: Option<i64>,
    pub stats: Stats,
    pub seconds: f64,
}

/// A copy of a node that no search holds.
pub(crate) type Snapshot<'a> = Box<dyn AnyNode<'a> + 'a>;

/// A state with the moves that led to it.
pub(crate) trait AnyNode<'a> {
    fn depth(&self) -> usize;
    fn is_goal(&self) -> bool;
    fn score(&self) -> i64;
    fn key(&self) -> Key;
    /// The least value that its search accepts at the moment.
    fn target(&self) -> i64;

    /// The label of the move made at this depth of its path.
    fn label(&self, depth: usize) -> String;
    /// The `Debug` text of that move, by which moves are told apart.
    fn move_text(&self, depth: usize) -> String;
    fn draw(&self) -> String;
    /// The author's own picture, which unlike `Debug` shows nothing but what matters.
    fn own_drawing(&self) -> Option<String>;
    /// The name of this solution, if solutions have names.
    fn solution_name(&self) -> Option<String>;

    /// The `Debug` texts of its first moves, in the order of `plan` but never shuffled.
    fn moves(&self, plan: &Plan, most: usize) -> Vec<String>;
    fn snapshot(&self) -> Snapshot<'a>;
    /// A child, before any rule has run on it.
    fn child(&self, plan: &Plan, step: Step) -> Option<Snapshot<'a>>;
    /// All of them.
    fn children(&self, plan: &Plan) -> Vec<Snapshot<'a>>;
    /// A copy on which `step` was made and then taken back by `UNDO`.
    fn undone(&self, plan: &Plan, step: Step) -> Option<Snapshot<'a>>;
    /// Runs `rules` on a copy of this node, or on a move. Unless they cut it, gives their tightest bound.
    fn judge(&self, plan: &Plan, rules: &[u8], step: Option<Step>, target: i64) -> Option<i64>;

    /// Searches the tree below it.
    fn search(
        &self,
        request: &Request<'_>,
        observer: Option<&mut dyn AnyObserver<'a>>,
    ) -> SearchResult;
}

#[derive(Clone, Copy)]
pub(crate) enum Step {
    /// The move that a rule has just judged.
    Judged,
    Nth(usize),
}

/// An [`Observer`](crate::model::observer::Observer) of any problem.
#[allow(unused_variables)]
pub(crate) trait AnyObserver<'a> {
    fn enter(&mut self, node: &dyn AnyNode<'a>) {}
    fn rule(&mut self, node: &dyn AnyNode<'a>, call: RuleCall<()>) {}
    fn judged(&mut self, node: &dyn AnyNode<'a>, verdict: Verdict) {}
    fn back(&mut self, node: &dyn AnyNode<'a>) {}
}
