//! The trait that a puzzle implements.

use std::fmt::Debug;

use super::key::Key;
use super::moves::{Buffer, Cursor};
use super::rules::Rules;
use super::undo::Rewind;

/// A tree to search: a root, the moves from each state, and which states are solutions.
///
/// What is legal is decided by [`moves`](Self::moves) and [`goal`](Self::goal) alone.
/// [`prune`](Self::prune) and [`RULES`](Self::RULES) only make the search faster, so any of them can
/// be switched off without changing an answer. Each solution must be reached by exactly one path, or
/// it is counted twice.
///
/// Every hook and rule must give the same answer whenever it is asked about the same state. The engine
/// comes to a state again in a later pass, on another thread or after a resume, so a rule must not
/// remember what it has seen. To drop states that were seen before, write a [`key`](Self::key).
///
/// If the search starts in another crate than the model's, as from `main.rs` with the model in
/// `lib.rs`, mark the hooks `#[inline]`. Otherwise they may stay calls, which cheap nodes feel.
pub trait SearchProblem: Sized {
    /// A position in the search. Any `Clone` type works and is restored from snapshots; build a
    /// large one with [`reversible!`](crate::reversible), or give [`UNDO`](Self::UNDO).
    type State: Rewind;

    /// One step from a state to a child.
    type Move: Copy + Debug;

    /// How [`moves`](Self::moves) hands its result over: [`Listed`](crate::Listed) if it fills the
    /// buffer, or any small `Iterator + Clone` that borrows nothing, such as [`Bits`](crate::Bits).
    type Moves: Cursor<Self::Move>;

    /// Further prunes, by name, with any other move orders, settings and named policies.
    const RULES: Rules<Self> = Rules::new();

    /// Whether solutions have a [`score`](Self::score), and which way is better.
    const OBJECTIVE: Objective = Objective::None;

    /// Set this if a branch may go on for ever. Every policy then deepens: by cost under
    /// [`Objective::Minimize`], where each move must raise the score, and by depth otherwise.
    ///
    /// With a [`key`](Self::key), states may recur: each is searched once, and the search ends when
    /// they are spent. Without a score, the shortest solutions are then the ones that count.
    const UNBOUNDED: bool = false;

    /// A search stops if it would go deeper than this, rather than fill the memory.
    const MAX_DEPTH: usize = 2_000_000;

    /// Takes back [`apply`](Self::apply), in place of snapshots and undo stacks. It cannot take back
    /// a deduction, nor empty an undo stack, so with either of those it fails to compile.
    #[allow(clippy::type_complexity)]
    const UNDO: Option<fn(&Self, &mut Self::State, Self::Move)> = None;

    /// The state that the search starts from. It must be the same on every call, and may be a goal.
    fn root(&self) -> Self::State;

    /// The legal moves from `state`, in the order to try them. A branch ends where there are none,
    /// not at a goal. The same state must always give the same moves in the same order.
    fn moves(&self, state: &Self::State, buffer: Buffer<'_, Self::Move>) -> Self::Moves;

    /// Makes one of the moves that this state gave. The engine undoes it.
    fn apply(&self, state: &mut Self::State, step: Self::Move);

    /// Whether `state` is a solution.
    fn goal(&self, state: &Self::State) -> bool;

    /// True if no solution lies at or below `state`. Policies know it as the rule `prune`.
    ///
    /// With a [`key`](Self::key), it may read only what the key holds. To limit the score, use
    /// [`Search::within`](crate::Search::within).
    fn prune(&self, _state: &Self::State) -> bool {
        false
    }

    /// The score gathered on the way to `state`; at a goal, the solution's score. It needs an
    /// [`OBJECTIVE`](Self::OBJECTIVE).
    ///
    /// The engine does not assume that it only gets worse. If it does, say so with a
    /// [bound](Rules::bound) that returns it, or nothing will be cut.
    fn score(&self, _state: &Self::State) -> i64 {
        0
    }

    /// Writes the memo key of `state`; `key.add(state)` does for a state that derives `Hash`.
    ///
    /// States with equal keys must have the same completions with the same gains in score, so
    /// whatever `moves` and `goal` read belongs in it. A state that writes nothing is not remembered.
    fn key(&self, _state: &Self::State, key: &mut Key) {
        key.is_from_default = true;
    }
}

/// Whether the problem has a `key` of its own, which may pass part of a state to another's default.
pub(crate) fn has_key<P: SearchProblem>(problem: &P, state: &P::State) -> bool {
    let mut key = Key::default();
    problem.key(state, &mut key);
    !key.is_from_default || !key.words.is_empty()
}

/// Whether a solution's score shows that its problem, which has no objective, was meant to have one.
pub(crate) fn needs_objective(score: i64, depth: usize, is_unbounded: bool) -> bool {
    // Deepening makes the number of moves as small as it can be, whatever the objective.
    let is_depth = is_unbounded && usize::try_from(score) == Ok(depth);
    score != 0 && !is_depth
}

/// What [`SearchProblem::score`] means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Objective {
    /// All solutions are equally good.
    None,
    /// A higher score is better.
    Maximize,
    /// A lower score is better.
    Minimize,
}

/// Inside the engine a score is a *value*, of which more is always better. This one is the value
/// of having no solution.
pub(crate) const NO_VALUE: i64 = i64::MIN;
/// The target that every solution meets.
pub(crate) const ANY_VALUE: i64 = i64::MIN + 1;

impl Objective {
    /// Whether there is a score at all.
    #[inline]
    pub(crate) const fn is_scored(self) -> bool {
        !matches!(self, Self::None)
    }

    /// Turns a score into a value, or a value back into a score.
    #[inline]
    pub(crate) fn orient(self, number: i64) -> i64 {
        match self {
            Self::None => 0,
            Self::Maximize => number,
            Self::Minimize => number.saturating_neg(),
        }
    }

    /// The value of a rule's bound. The worst possible score stands for "no solution".
    #[inline]
    pub(crate) fn upper_bound(self, bound: i64) -> i64 {
        match self.orient(bound) {
            ANY_VALUE => NO_VALUE,
            value => value,
        }
    }

    /// Whether a score is worth less than `target`, which is at least `ANY_VALUE`.
    #[inline(always)]
    pub(crate) fn falls_short(self, score: i64, target: i64) -> bool {
        match self {
            Self::None => false,
            Self::Maximize => score < target,
            Self::Minimize => score > -target,
        }
    }

    /// The score that a target stands for, unless every solution meets it.
    #[inline]
    pub(crate) fn wanted_score(self, target: i64) -> Option<i64> {
        (self.is_scored() && target > ANY_VALUE).then(|| self.orient(target))
    }
}

#[inline]
pub(crate) fn value_of<P: SearchProblem>(problem: &P, state: &P::State) -> i64 {
    if const { P::OBJECTIVE.is_scored() } {
        P::OBJECTIVE.orient(problem.score(state)).max(ANY_VALUE)
    } else {
        0
    }
}

#[inline(always)]
pub(crate) fn apply<P: SearchProblem>(problem: &P, state: &mut P::State, step: P::Move) {
    problem.apply(state, step);
    state.changed();
}

/// Whether the cost so far bounds every solution below, which is what ends an unbounded branch.
pub(crate) const fn cost_is_a_bound<P: SearchProblem>() -> bool {
    P::UNBOUNDED && matches!(P::OBJECTIVE, Objective::Minimize)
}
