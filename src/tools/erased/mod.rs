//! A problem and its nodes without their types, so that `check` and `compare` are compiled once, in
//! this crate. Only the `adapter` is compiled for each problem.

pub(crate) mod adapter;
mod path;
pub(crate) mod request;

use std::borrow::Cow;

use request::{Request, SearchResult};

use crate::model::count::Count;
use crate::model::key::Key;
use crate::model::observer::{RuleCall, Verdict};
use crate::model::policy::plan::Plan;
#[cfg(feature = "cli")]
use crate::tools::trace::{Record, Setup};

/// One instance of a problem, with its rules and its view.
pub(crate) trait AnyProblem {
    /// Its `Debug` text, or nothing.
    fn describe(&self) -> String;
    fn has_key(&self) -> bool;
    /// Whether the key of its root has resources.
    fn has_resources(&self) -> bool;
    fn has_undo(&self) -> bool;

    /// The policy with these plans, for solving and for counting. They run as they are, sound or not.
    fn compile(&self, plans: [&Plan; 2]) -> PolicyId;
    /// Whether its searches can use the loop that has the rules inlined.
    fn inlines(&self, policy: PolicyId) -> bool;

    fn root(&self) -> Snapshot<'_>;
    fn search<'a>(
        &'a self,
        policy: PolicyId,
        request: &Request<'_>,
        watcher: Option<Watcher<'_, 'a>>,
    ) -> SearchResult;
    #[cfg(feature = "cli")]
    fn record(&self, policy: PolicyId, request: &Request<'_>, setup: Setup) -> Record;
}

/// A compiled policy. It holds for all the instances of one check or comparison.
#[derive(Clone, Copy)]
pub(crate) struct PolicyId(usize);

pub(crate) struct ErasedCase<'a> {
    pub number: u64,
    /// Empty unless it came from a file.
    pub text: Cow<'a, str>,
    pub problem: Box<dyn AnyProblem + 'a>,
}

/// A copy of a node that no search holds.
pub(crate) type Snapshot<'a> = Box<dyn AnyNode<'a> + 'a>;

/// A state with the moves that led to it.
pub(crate) trait AnyNode<'a> {
    fn depth(&self) -> usize;
    fn is_goal(&self) -> bool;
    fn score(&self) -> i64;
    /// `None` if it writes none.
    fn key(&self) -> Option<Key>;
    /// The least value that its search accepts at the moment.
    fn target(&self) -> i64;

    /// The labels of the moves from the root.
    fn labels(&self) -> Vec<String>;
    /// The label of the move to it.
    fn last_label(&self) -> Option<String>;
    /// The `Debug` text of that move, by which moves are told apart.
    fn last_move(&self) -> Option<String>;
    fn draw(&self) -> String;
    /// The author's own picture, which unlike `Debug` shows nothing but what matters.
    fn own_drawing(&self) -> Option<String>;
    /// The name of this solution, if solutions have names.
    fn solution_name(&self) -> Option<String>;

    /// The `Debug` texts of its first moves, in the policy's order but never shuffled.
    fn moves(&self, policy: PolicyId, most: usize) -> Vec<String>;
    fn snapshot(&self) -> Snapshot<'a>;
    /// A child, before any rule has run on it.
    fn child(&self, policy: PolicyId, step: Step) -> Option<Snapshot<'a>>;
    /// All of them.
    fn children(&self, policy: PolicyId) -> Vec<Snapshot<'a>>;
    /// A copy on which `step` was made and then taken back by `UNDO`.
    fn undone(&self, policy: PolicyId, step: Step) -> Option<Snapshot<'a>>;
    /// Runs `rules` on a copy of this node, or on a move. Unless they cut it, gives their tightest bound.
    fn judge(&self, policy: PolicyId, rules: &[u8], step: Option<Step>, target: i64)
    -> Option<i64>;

    /// Searches the tree below it.
    fn search(
        &self,
        policy: PolicyId,
        request: &Request<'_>,
        watcher: Option<Watcher<'_, 'a>>,
    ) -> SearchResult;
}

#[derive(Clone, Copy)]
pub(crate) enum Step {
    /// The move that a rule has just judged.
    Judged,
    Nth(usize),
}

/// What an [`Observer`](crate::model::observer::Observer) is told of a node.
#[derive(Clone, Copy)]
pub(crate) enum Event<'e> {
    Enter,
    Rule(RuleCall<()>),
    Remembered(&'e Count),
    Dominated,
    Judged(Verdict),
    Back,
}

pub(crate) type Watcher<'w, 'a> = &'w mut dyn FnMut(&dyn AnyNode<'a>, Event<'_>);
