//! A problem and its states without their types, so that `check` and `compare` are compiled once,
//! in this crate. Only the `adapter` is compiled for each problem.

mod adapter;

use std::ops::ControlFlow;
use std::time::Duration;

pub(crate) use adapter::Instance;

use crate::count::Count;
use crate::frontier::Task;
use crate::key::Key;
use crate::memo::DEFAULT_MEMO_BYTES;
use crate::observer::{RuleCall, Verdict};
use crate::policy::Plan;
use crate::search::{Cancel, Stop};
use crate::stats::Stats;

/// One instance of a problem, with its rules.
pub(crate) trait AnyProblem {
    /// Its `Debug` text, or nothing.
    fn describe(&self) -> String;
    fn root(&self) -> Snapshot<'_>;
    fn run<'a>(&'a self, run: &Run<'_>, observer: Option<&mut dyn AnyObserver<'a>>) -> RunResult;
    /// The nodes that `run` is likely to take, if its bounds and passes end at the score `optimum`.
    fn estimate(&self, run: &Run<'_>, optimum: Option<i64>) -> f64;
}

pub(crate) struct ErasedCase<'a> {
    pub number: u64,
    /// Its text, if it came from a file.
    pub text: Option<&'a str>,
    pub problem: Box<dyn AnyProblem + 'a>,
}

/// A whole search, on one thread.
#[derive(Clone, Copy)]
pub(crate) struct Run<'a> {
    pub task: Task,
    /// For solving, then for counting.
    pub plans: &'a [Plan; 2],
    pub seed: u64,
    pub memo_size: usize,
    pub max_nodes: u64,
    pub time_limit: Option<Duration>,
    pub cancel: &'a Cancel,
    pub with_stats: bool,
}

impl<'a> Run<'a> {
    /// Without limits.
    pub fn new(task: Task, plans: &'a [Plan; 2], cancel: &'a Cancel) -> Self {
        Self {
            task,
            plans,
            seed: 0,
            memo_size: DEFAULT_MEMO_BYTES,
            max_nodes: u64::MAX,
            time_limit: None,
            cancel,
            with_stats: false,
        }
    }
}

pub(crate) struct RunResult {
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
    /// Whether the rules of `plan` cut this node or, if a rule is judging a move, that move or its child.
    fn is_cut_by(&self, plan: &Plan) -> bool;

    /// Shows `observer` one depth-first pass over the tree below, with every solution worth the target.
    fn list(&self, listing: &Listing<'_>, observer: &mut dyn AnyObserver<'a>) -> Listed;
}

#[derive(Clone, Copy)]
pub(crate) enum Step {
    /// The move that a rule has just judged.
    Judged,
    Nth(usize),
}

pub(crate) struct Listing<'a> {
    pub plan: &'a Plan,
    pub target: i64,
    /// Counted from the node that the listing starts at.
    pub max_depth: Option<u64>,
    pub max_nodes: u64,
}

pub(crate) struct Listed {
    pub nodes: u64,
    /// Whether it ran out of nodes, or was stopped by its observer.
    pub stopped: bool,
    pub reached_max_depth: bool,
}

/// An [`Observer`](crate::observer::Observer) of any problem.
#[allow(unused_variables)]
pub(crate) trait AnyObserver<'a> {
    fn enter(&mut self, node: &dyn AnyNode<'a>) {}
    fn rule(&mut self, node: &dyn AnyNode<'a>, call: RuleCall<()>) {}
    fn judged(&mut self, node: &dyn AnyNode<'a>, verdict: Verdict) {}
    fn back(&mut self, node: &dyn AnyNode<'a>) {}

    /// A listing asks this now and then, and after each solution.
    fn poll(&mut self) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}
