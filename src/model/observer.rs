//! The hook for watching a search.

use super::count::Count;
use super::problem::SearchProblem;

/// Watches a search; see [`Search::observe`](crate::Search::observe). Every method may be left out.
///
/// Each node gets `enter`, a `rule` for each rule that runs on it, `judged`, then the events of its
/// children and of the rules on its moves, and `leave`. A search without an observer runs a copy of
/// the loop that has no such calls.
#[allow(unused_variables)]
pub trait Observer<P: SearchProblem> {
    /// A node was reached, and no rule has run on it. Each pass of a strategy enters the root anew.
    fn enter(&mut self, node: Node<'_, P>) {}

    /// A rule ran on the node or on one of its moves.
    fn rule(&mut self, node: Node<'_, P>, call: RuleCall<P::Move>) {}

    /// The memo knew the node's subtree, which adds this many solutions to the count.
    fn remembered(&mut self, node: Node<'_, P>, solutions: &Count) {}

    /// It knew that from a state with the same key and better [resources](crate::Key::less_is_better).
    fn dominated(&mut self, node: Node<'_, P>) {}

    /// The rules and the memo have had their say. The state now holds any deductions.
    fn judged(&mut self, node: Node<'_, P>, verdict: Verdict) {}

    /// The subtree of the node at this depth is done. Open nodes get no `leave` when a search or a
    /// pass ends early.
    fn leave(&mut self, depth: usize) {}

    /// The state was rewound to this node, after one of its children.
    fn back(&mut self, node: Node<'_, P>) {}
}

/// A node of the tree, borrowed from the engine.
pub struct Node<'a, P: SearchProblem> {
    /// The problem being searched.
    pub problem: &'a P,
    /// Its state.
    pub state: &'a P::State,
    /// The moves from the root; their number is the depth.
    pub moves: &'a [P::Move],
    /// The least value that the search accepts at the moment.
    pub(crate) target: i64,
}

impl<P: SearchProblem> Node<'_, P> {
    /// The worst score that the search accepts at the moment, if it has such a limit.
    pub fn wanted_score(&self) -> Option<i64> {
        P::OBJECTIVE.wanted_score(self.target)
    }
}

impl<P: SearchProblem> Clone for Node<'_, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P: SearchProblem> Copy for Node<'_, P> {}

/// One run of one rule.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RuleCall<M> {
    /// The rule's place in the [`Catalog`](crate::Catalog).
    pub rule: usize,
    /// The move that it looked at, if it is a rule on moves.
    pub step: Option<M>,
    /// The score that it gave, if it is a bound.
    pub bound: Option<i64>,
    /// What came of it.
    pub effect: Effect,
}

/// What came of running a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Nothing.
    Passed,
    /// A deduction changed the state.
    Changed,
    /// It cut the node, or skipped the move.
    Cut,
    /// It skipped the move and all later ones.
    CutRest,
}

/// What the engine made of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It has moves.
    Branch,
    /// It is a solution that is good enough. It may have moves too.
    Goal,
    /// It has no moves, and is no such solution.
    DeadEnd,
    /// The rule with this place in the [`Catalog`](crate::Catalog) cut it.
    Cut(usize),
    /// The memo knew its subtree, or a cheaper way to its state.
    Memo {
        /// Whether that subtree adds solutions to the count.
        solutions: bool,
    },
    /// It is at or past this pass's limit of depth or cost.
    Limit,
}
