//! What the engine is told and what it answers. None of it depends on the problem's type.

use std::iter::zip;
use std::sync::atomic::{AtomicBool, Ordering};

use web_time::Instant;

use super::memo::MemoUse;
use crate::model::context::Limits;
use crate::model::count::Count;
use crate::model::failures::Failures;
use crate::model::policy::plan::MoveOrder;
use crate::model::policy::schedule::Schedule;

/// What stays the same during one pass over the tree.
#[derive(Clone, Copy)]
pub(crate) struct PassConfig<'a> {
    pub schedule: &'a Schedule,
    pub number: u64,
    pub order: MoveOrder,
    pub shuffle: Option<Shuffle>,
    pub failures: Failures<'a>,
    /// The moves of nodes this deep are left out.
    pub horizon: Option<u64>,
    pub max_discrepancies: Option<u64>,
    /// Whether a visitor is shown its solutions.
    pub lists: bool,
    /// Shallower solutions were listed by earlier passes.
    pub lists_from_depth: usize,
    pub counts_by_value: bool,
    /// Whether rules may read the target.
    pub reveals_target: bool,
    pub memo: Option<MemoUse<'a>>,
    /// The search pauses rather than go deeper.
    pub max_depth: usize,
    pub loop_kind: LoopKind,
}

impl PassConfig<'_> {
    /// Whether keys can be trusted, and neither a limit of the pass nor its solutions would end a branch
    /// that leads round in a circle.
    pub(super) fn goes_on_regardless(&self, slice: &Slice<'_>) -> bool {
        let has_limit = self.horizon.or(self.max_discrepancies).is_some() || self.shuffle.is_some();
        let may_have_enough = self.lists || slice.solutions.as_ref().is_some_and(|most| *most > 1);
        self.memo.is_some() && self.schedule.nonlocal == 0 && !has_limit && !may_have_enough
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Shuffle {
    pub seed: u64,
    /// Whether an order may do the shuffling itself, and so keep its ranking.
    pub by_order: bool,
}

/// How nodes that need no record of their own are searched, fastest first. It never changes the tree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum LoopKind {
    /// By recursion, with the rules inlined.
    #[default]
    Inlined,
    /// By recursion, with a call for each rule, so that any rules in any order cost the same.
    Called,
    /// On the explicit stack.
    Stack,
}

/// The limits of one call of the engine.
pub(crate) struct Slice<'a> {
    /// The most nodes to enter.
    pub budget: u64,
    /// The least value that a solution must have.
    pub target: i64,
    /// It pauses once it has found this many.
    pub solutions: Option<Count>,
    /// Whether it must pause at the last of those, which the memo may then not stand in for.
    pub is_exact: bool,
    pub interrupts: Interrupts<'a>,
}

impl Slice<'_> {
    /// The count at which it pauses, if it begins at this one.
    pub(super) fn enough_after(&self, counted: &Count) -> Option<Count> {
        let mut enough = self.solutions.clone()?;
        enough += counted;
        Some(enough)
    }
}

/// What ends a slice before its budget is spent.
#[derive(Clone, Copy, Default)]
pub(crate) struct Interrupts<'a> {
    pub cancel: Option<&'a AtomicBool>,
    /// Set when another worker waits for this one's report.
    pub attention: Option<&'a AtomicBool>,
    pub deadline: Option<Instant>,
}

impl Interrupts<'_> {
    /// The nodes to the next look, after so many in all. They are few enough that a search stops soon
    /// even if its nodes turn slow, and fewer at first, in case they are slow from the start.
    #[inline]
    pub fn interval(&self, nodes: u64) -> u64 {
        let has_any = self.deadline.is_some() || self.cancel.or(self.attention).is_some();
        if has_any { nodes.clamp(8, 64) } else { i64::MAX as u64 }
    }

    #[inline]
    pub fn are_due(&self) -> bool {
        self.attention.is_some_and(|flag| flag.load(Ordering::Relaxed)) || self.are_reached()
    }
}

impl Limits for Interrupts<'_> {
    #[inline]
    fn are_reached(&self) -> bool {
        self.cancel.is_some_and(|flag| flag.load(Ordering::Relaxed))
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

/// Why the engine handed control back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pause {
    /// Another node is to be entered, but the budget is spent or an interrupt is due.
    Budget,
    /// It has found the solutions that were asked for. Unless the memo gave them, it is at the last.
    Found,
    /// The visitor asked for it.
    Visitor,
    /// The next node lies below the greatest depth.
    TooDeep,
    /// Its branch is done.
    Done,
}

/// A stretch of the tree that no one has searched.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Branch {
    /// The indices, among their siblings, of the moves to the next node to enter. Branches sort by
    /// this in the order of a search on one thread. Empty for the whole tree.
    pub path: Vec<u32>,
    /// The later moves of each node on the path belong to it too, from this depth down.
    pub min_depth: u32,
    /// If a rule reads the target, a replay must show it the same: each holds from its depth down.
    pub targets: Vec<(u32, i64)>,
}

/// A solution, as the way to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Found {
    pub value: i64,
    pub path: Vec<u32>,
    /// The number of the pass that found it, which decides how its moves were ordered.
    pub pass: u64,
    /// As in a [`Branch`].
    pub targets: Vec<(u32, i64)>,
}

impl Found {
    /// The depth of the deepest node that is on both paths, and whose rules saw the same target on both.
    pub fn shared_depth(&self, other: &Self) -> Option<usize> {
        let moves = zip(&self.path, &other.path).take_while(|(a, b)| a == b).count();
        let targets = zip(&self.targets, &other.targets).take_while(|(a, b)| a == b).count();
        let changes = [self, other].into_iter().filter_map(|found| found.targets.get(targets));
        match changes.map(|&(depth, _)| depth as usize).min() {
            Some(depth) => Some(depth.checked_sub(1)?.min(moves)),
            None => Some(moves),
        }
    }

    /// The branch of its own moves.
    pub fn below(&self) -> Branch {
        let path = [&self.path[..], &[0]].concat();
        Branch { path, min_depth: 0, targets: self.targets.clone() }
    }
}
