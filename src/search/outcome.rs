//! What a search returns.

use std::fmt;

use crate::model::observer::Node;
use crate::model::problem::SearchProblem;
use crate::model::undo::Rewind;
use crate::run::limits::Stop;

/// The result of a task, which says whether the search got to the end.
#[must_use]
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome<T> {
    /// The answer.
    Finished(T),
    /// The search was stopped. Calling the task again goes on from here.
    Stopped {
        /// What stopped it.
        reason: Stop,
        /// The best solution or the count so far. It is no proof, total or optimum.
        so_far: T,
    },
}

impl<T> Outcome<T> {
    /// The answer, if the search finished.
    pub fn finished(self) -> Option<T> {
        match self {
            Self::Finished(answer) => Some(answer),
            Self::Stopped { .. } => None,
        }
    }

    /// The answer, or what stopped the search, so that `?` can pass that on.
    ///
    /// # Errors
    /// If it was stopped. What was known so far is dropped.
    pub fn into_result(self) -> Result<T, Stop> {
        match self {
            Self::Finished(answer) => Ok(answer),
            Self::Stopped { reason, .. } => Err(reason),
        }
    }

    /// The answer of a search that has no limit.
    ///
    /// # Panics
    /// If it was stopped.
    #[track_caller]
    pub fn unwrap(self) -> T {
        match self {
            Self::Finished(answer) => answer,
            Self::Stopped { reason, .. } => panic!("the search was stopped: {reason}"),
        }
    }

    /// What stopped the search, if anything did.
    pub fn stop(&self) -> Option<Stop> {
        match self {
            Self::Finished(_) => None,
            Self::Stopped { reason, .. } => Some(*reason),
        }
    }

    /// Changes the answer, or what is known so far.
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Outcome<U> {
        match self {
            Self::Finished(answer) => Outcome::Finished(change(answer)),
            Self::Stopped { reason, so_far } => Outcome::Stopped { reason, so_far: change(so_far) },
        }
    }

    #[inline]
    pub(crate) fn new(stop: Option<Stop>, value: T) -> Self {
        match stop {
            None => Self::Finished(value),
            Some(reason) => Self::Stopped { reason, so_far: value },
        }
    }
}

/// A goal and the way to it.
pub struct Solution<P: SearchProblem> {
    /// The state at the goal.
    pub state: P::State,
    /// The moves from the root. Deductions are in the state, not here.
    pub moves: Vec<P::Move>,
    /// Its score; 0 if the problem has none.
    pub score: i64,
}

impl<P: SearchProblem> Solution<P> {
    /// Copies a node out of the engine.
    pub fn new(node: Node<'_, P>) -> Self {
        Self {
            state: node.state.fork(),
            moves: node.moves.to_vec(),
            score: node.problem.score(node.state),
        }
    }

    pub(super) fn boxed(node: Node<'_, P>) -> Box<Self> {
        Box::new(Self::new(node))
    }
}

impl<P: SearchProblem> fmt::Debug for Solution<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solution")
            .field("moves", &self.moves)
            .field("score", &self.score)
            .finish_non_exhaustive()
    }
}
