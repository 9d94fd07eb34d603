//! One rule: its forms, what it promises, and what it says.

use super::context::Context;
use super::problem::SearchProblem;

pub(super) type State<P> = <P as SearchProblem>::State;
pub(super) type Move<P> = <P as SearchProblem>::Move;

/// What is known of a rule without running it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RuleInfo {
    /// Its name in a policy.
    pub name: &'static str,
    /// One line on what it does.
    pub about: &'static str,
    /// Its form.
    pub kind: RuleKind,
    /// The solutions that it promises not to lose.
    pub keeps: Keeps,
}

/// The forms of a rule, named after the methods of [`Rules`](crate::Rules) that declare them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RuleKind {
    /// Cuts a node.
    Cut,
    /// Bounds the score below a node.
    Bound,
    /// Changes the state, or fails.
    Deduce,
    /// Skips moves.
    Skip,
    /// Bounds the score after a move.
    MoveBound,
}

impl RuleKind {
    /// Whether it looks at a move before it is made, as opposed to a node.
    pub(crate) const fn is_on_moves(self) -> bool {
        matches!(self, Self::Skip | Self::MoveBound)
    }
}

/// What a rule promises not to lose. Counting and listing drop all rules but those that keep `All`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keeps {
    /// Every solution; for a bound, every solution that is good enough.
    All,
    /// One of the best solutions below the node that it is looking at, as when it skips the second
    /// of two equal pieces.
    OneBelow,
    /// One of the best solutions, somewhere in the tree. The memo cannot store the subtrees in which
    /// such a rule fires, so prefer `OneBelow` where that is true.
    One,
}

/// What a deduction did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deduced {
    /// It left the state as it was.
    Nothing,
    /// It changed the state, so the other rules run again.
    Changed,
    /// No solution lies below this state.
    Failed,
}

/// What a rule on moves says of one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skip {
    /// Make it.
    No,
    /// Leave it out.
    This,
    /// Leave out this move and all later ones. Where moves are shuffled it counts as `This`.
    Rest,
}

impl From<bool> for Skip {
    #[inline]
    fn from(skip: bool) -> Self {
        if skip { Self::This } else { Self::No }
    }
}

/// What a rule of any form said.
#[derive(Clone, Copy)]
pub(crate) enum Ruling {
    /// Of a node, anything but `No` cuts it.
    Skip(Skip),
    Deduced(Deduced),
    /// A score, and what to leave out if it is not good enough.
    Bound(i64, Skip),
}

/// A rule's function, as a pointer that inlines from a constant.
#[allow(clippy::type_complexity)]
pub(crate) enum Test<P: SearchProblem> {
    Cut(fn(&P, &State<P>) -> bool),
    CutWith(fn(&P, &State<P>, Context<'_, P>) -> bool),
    Bound(fn(&P, &State<P>) -> i64),
    BoundWith(fn(&P, &State<P>, Context<'_, P>) -> i64),
    Deduce(fn(&P, &mut State<P>) -> Deduced),
    DeduceWith(fn(&P, &mut State<P>, Context<'_, P>) -> Deduced),
    Skip(fn(&P, &State<P>, Move<P>) -> Skip),
    SkipWith(fn(&P, &State<P>, Move<P>, Context<'_, P>) -> Skip),
    MoveBound(fn(&P, &State<P>, Move<P>) -> i64, Skip),
    MoveBoundWith(fn(&P, &State<P>, Move<P>, Context<'_, P>) -> i64, Skip),
}

impl<P: SearchProblem> Test<P> {
    pub const fn kind(self) -> RuleKind {
        match self {
            Self::Cut(_) | Self::CutWith(_) => RuleKind::Cut,
            Self::Bound(_) | Self::BoundWith(_) => RuleKind::Bound,
            Self::Deduce(_) | Self::DeduceWith(_) => RuleKind::Deduce,
            Self::Skip(_) | Self::SkipWith(_) => RuleKind::Skip,
            Self::MoveBound(..) | Self::MoveBoundWith(..) => RuleKind::MoveBound,
        }
    }

    #[inline(always)]
    pub fn on_node(self, problem: &P, state: &mut State<P>, cx: Context<'_, P>) -> Ruling {
        match self {
            Self::Cut(test) => Ruling::Skip(test(problem, state).into()),
            Self::CutWith(test) => Ruling::Skip(test(problem, state, cx).into()),
            Self::Bound(test) => Ruling::Bound(test(problem, state), Skip::This),
            Self::BoundWith(test) => Ruling::Bound(test(problem, state, cx), Skip::This),
            Self::Deduce(test) => Ruling::Deduced(test(problem, state)),
            Self::DeduceWith(test) => Ruling::Deduced(test(problem, state, cx)),
            _ => Ruling::Skip(Skip::No),
        }
    }

    #[inline(always)]
    pub fn on_move(
        self,
        problem: &P,
        state: &State<P>,
        step: Move<P>,
        cx: Context<'_, P>,
    ) -> Ruling {
        match self {
            Self::Skip(test) => Ruling::Skip(test(problem, state, step)),
            Self::SkipWith(test) => Ruling::Skip(test(problem, state, step, cx)),
            Self::MoveBound(test, skip) => Ruling::Bound(test(problem, state, step), skip),
            Self::MoveBoundWith(test, skip) => Ruling::Bound(test(problem, state, step, cx), skip),
            _ => Ruling::Skip(Skip::No),
        }
    }
}

impl<P: SearchProblem> Clone for Test<P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P: SearchProblem> Copy for Test<P> {}
