//! Keeps a search's tree in bounded memory, by folding its smallest subtrees as it grows.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::LazyLock;

use smallvec::SmallVec;

use crate::model::count::Count;
use crate::model::observer::Verdict;

/// The paths to this many solutions are kept, besides those that improve the score.
const FIRST_SOLUTIONS: u64 = 20;
const MOST_IMPROVEMENTS: u64 = 200;
/// The paths to about this many of the largest failed subtrees are kept.
const LARGEST_FAILURES: usize = 20;
/// In a folded tree, small children past this many are lumped together.
const SEPARATE_CHILDREN: u64 = 64;

/// What became of a node.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Outcome {
    #[default]
    Branch,
    Goal,
    /// A solution that only ties with the best so far, or is worse than is wanted.
    WeakGoal,
    DeadEnd,
    Cut(u8),
    Memo,
    /// A hit of the memo on a state with better resources.
    Dominated,
    Limit,
    /// Not one node, but several siblings.
    Lump,
}

impl Outcome {
    /// To the engine, a solution that has no moves and is not good enough is one more dead end.
    #[inline]
    pub fn new(verdict: Verdict, is_dominated: bool, is_goal: impl FnOnce() -> bool) -> Self {
        match verdict {
            Verdict::Branch => Self::Branch,
            Verdict::Goal => Self::Goal,
            Verdict::DeadEnd if is_goal() => Self::WeakGoal,
            Verdict::DeadEnd => Self::DeadEnd,
            Verdict::Cut(rule) => Self::Cut(rule as u8),
            Verdict::Memo { .. } if is_dominated => Self::Dominated,
            Verdict::Memo { .. } => Self::Memo,
            Verdict::Limit => Self::Limit,
        }
    }

    /// The word for it in all three formats.
    pub fn name(self) -> &'static str {
        match self {
            Self::Branch => "branch",
            Self::Goal => "goal",
            Self::WeakGoal => "weak_goal",
            Self::DeadEnd => "dead_end",
            Self::Cut(_) => "cut",
            Self::Memo => "memo",
            Self::Dominated => "dominated",
            Self::Limit => "limit",
            Self::Lump => "lump",
        }
    }

    pub fn rule(self) -> Option<usize> {
        if let Self::Cut(rule) = self { Some(rule.into()) } else { None }
    }
}

/// The sums over a whole subtree, folded or not.
#[derive(Default)]
pub(super) struct Totals {
    pub nodes: u64,
    /// Goals, and what memo hits stand for.
    pub solutions: Count,
    /// A bit for each rule that cut, skipped or deduced, and [`MEMO_BIT`].
    pub fired: u64,
    /// The nodes of the largest subtree in it that has no solution.
    largest_failure: u64,
    /// Whether it holds a node that must be shown.
    pinned: bool,
}

pub(super) const MEMO_BIT: u64 = 1 << (crate::model::rules::MAX_RULES + 1);

impl Totals {
    fn add(&mut self, other: &Self) {
        self.nodes += other.nodes;
        self.solutions += &other.solutions;
        self.fired |= other.fired;
        self.largest_failure = self.largest_failure.max(other.largest_failure);
        self.pinned |= other.pinned;
    }
}

/// A node that is kept. They are listed parents first, under one that stands for the whole search.
#[derive(Default)]
pub(super) struct Kept {
    /// 0 for the whole search, 1 for the root of a pass.
    pub level: usize,
    pub outcome: Outcome,
    /// Most nodes have none, and the smaller this struct, the faster the recording.
    notes: Option<Box<Notes>>,
    pub totals: Totals,
    /// How many siblings it stands for.
    pub lumped: u64,
    /// Whether its pass ended before its subtree did.
    pub unfinished: bool,
}

/// What the rules did to a node, short of cutting it.
#[derive(Default)]
pub(super) struct Notes {
    /// The deductions that acted on it, in turn, and the least value that was wanted then.
    pub deductions: SmallVec<[u8; 16]>,
    pub target: i64,
    /// How often each rule skipped moves of it.
    pub skips: SmallVec<[(u8, u32); 2]>,
}

impl Kept {
    pub fn notes(&self) -> &Notes {
        static NONE: LazyLock<Notes> = LazyLock::new(Notes::default);
        self.notes.as_deref().unwrap_or(&NONE)
    }
}

#[derive(Default)]
struct OpenNode {
    index: usize,
    children: u64,
    /// Its last child, if later small ones may be lumped into that.
    lump: Option<usize>,
    largest_failed_child: u64,
}

pub(super) struct Recorder {
    /// The first `len` are in use. Writing over the others is much faster than dropping and pushing.
    nodes: Vec<Kept>,
    len: usize,
    open: Vec<OpenNode>,
    /// Those of the node that is being judged.
    notes: Option<Box<Notes>>,
    /// What the memo has for that node.
    pub remembered: Count,
    /// A subtree with fewer nodes is folded.
    pub threshold: u64,
    /// Folding is tried again at this many nodes; above `keep` only if the pinned ones are that many.
    fold_at: usize,
    keep: usize,
    /// For the nodes with solutions, the sizes of their largest failed children.
    failures: BinaryHeap<Reverse<u64>>,
    /// No larger failed subtree is folded into one with solutions.
    pub failure_floor: u64,
    last_target: Option<i64>,
    pinned_solutions: u64,
    pub weak_goals: u64,
}

impl Recorder {
    pub fn new(keep: usize) -> Self {
        let mut recorder = Self {
            nodes: Vec::new(),
            len: 0,
            open: Vec::new(),
            notes: None,
            remembered: Count::default(),
            threshold: 1,
            fold_at: keep,
            keep,
            failures: BinaryHeap::new(),
            failure_floor: 0,
            last_target: None,
            pinned_solutions: 0,
            weak_goals: 0,
        };
        recorder.open_slot();
        recorder.nodes[0].lumped = 1;
        recorder
    }

    /// For the same search again: it folds what an earlier recorder did, but for any further pins.
    pub fn repeating(threshold: u64, failure_floor: u64) -> Self {
        Self { threshold, failure_floor, ..Self::new(usize::MAX) }
    }

    pub fn deduced(&mut self, rule: usize) {
        self.notes.get_or_insert_default().deductions.push(rule as u8);
    }

    pub fn skipped(&mut self, depth: usize, rule: usize) {
        let Some(open) = self.open.get(depth + 1) else { return };
        let node = &mut self.nodes[open.index];
        node.totals.fired |= 1 << rule;
        let all = &mut node.notes.get_or_insert_default().skips;
        match all.iter_mut().find(|skips| usize::from(skips.0) == rule) {
            Some(skips) => skips.1 = skips.1.saturating_add(1),
            None => all.push((rule as u8, 1)),
        }
    }

    /// Adds a node, and gives its index. The nodes before that are as they were.
    pub fn judged(&mut self, depth: usize, outcome: Outcome, target: i64) -> usize {
        if depth == 0 {
            self.end_pass();
        }
        let index = self.open_slot();
        let node = &mut self.nodes[index];
        node.level = depth + 1;
        node.outcome = outcome;
        node.lumped = 1;
        node.unfinished = false;
        node.notes = self.notes.take();
        node.totals = Totals { nodes: 1, ..Totals::default() };
        let totals = &mut node.totals;
        if let Some(notes) = &mut node.notes {
            totals.fired = notes.deductions.iter().fold(0, |bits, rule| bits | 1 << rule);
            notes.target = target;
        }
        match outcome {
            Outcome::Cut(rule) => totals.fired |= 1 << rule,
            Outcome::Dominated => totals.fired |= MEMO_BIT,
            Outcome::WeakGoal => self.weak_goals += 1,
            Outcome::Memo => {
                totals.fired |= MEMO_BIT;
                totals.solutions = std::mem::take(&mut self.remembered);
            }
            Outcome::Goal => {
                // Only a solution that improves the score raises the target for the next.
                let improves = self.last_target.replace(target) < Some(target);
                let most = if improves { MOST_IMPROVEMENTS } else { FIRST_SOLUTIONS };
                totals.solutions = 1.into();
                totals.pinned = self.pinned_solutions < most;
                self.pinned_solutions += u64::from(totals.pinned);
            }
            _ => {}
        }
        index
    }

    /// Keeps the node at `index` unfolded.
    pub fn pin(&mut self, index: usize) {
        self.nodes[index].totals.pinned = true;
    }

    pub fn finish(&mut self) -> Vec<Kept> {
        self.end_pass();
        self.nodes.truncate(self.len);
        std::mem::take(&mut self.nodes)
    }

    fn end_pass(&mut self) {
        while let [_, .., open] = &self.open[..] {
            self.nodes[open.index].unfinished = true;
            self.close();
        }
    }

    /// Opens a node, and gives its index. Its slot may hold an old one.
    #[inline(always)]
    fn open_slot(&mut self) -> usize {
        let index = self.len;
        if index == self.nodes.len() {
            std::hint::cold_path();
            self.nodes.push(Kept::default());
        }
        self.open.push(OpenNode { index, ..OpenNode::default() });
        self.len += 1;
        index
    }

    /// Adds the innermost open node's totals to its parent's, and folds it if it is small.
    pub fn close(&mut self) {
        let [.., parent, open] = &mut self.open[..] else { return };
        let (above, below) = self.nodes.split_at_mut(open.index);
        let totals = &mut below[0].totals;
        if totals.solutions == 0 {
            totals.largest_failure = totals.nodes;
            parent.largest_failed_child = parent.largest_failed_child.max(totals.nodes);
        } else if open.largest_failed_child > self.failure_floor {
            self.failures.push(Reverse(open.largest_failed_child));
            if self.failures.len() > LARGEST_FAILURES {
                let least = self.failures.pop().map_or(0, |least| least.0);
                self.failure_floor = self.failure_floor.max(least);
            }
        }
        above[parent.index].totals.add(totals);
        self.fold_if_small();
    }

    #[inline(always)]
    fn fold_if_small(&mut self) {
        let (Some(OpenNode { index, .. }), Some(parent)) = (self.open.pop(), self.open.last_mut())
        else {
            return;
        };
        let totals = &self.nodes[index].totals;
        let is_small = totals.nodes < self.threshold
            && !totals.pinned
            && (totals.largest_failure <= self.failure_floor || totals.solutions == 0);
        if is_small {
            self.len = index + 1;
        }
        parent.children += 1;
        let has_room = |&lump: &usize| is_small && self.nodes[lump].totals.nodes < self.threshold;
        if let Some(lump) = parent.lump.filter(has_room) {
            self.len = index;
            let node = std::mem::take(&mut self.nodes[index]);
            let lump = &mut self.nodes[lump];
            lump.totals.add(&node.totals);
            lump.outcome = Outcome::Lump;
            lump.lumped += node.lumped;
            lump.notes = None;
        } else {
            parent.lump = (is_small && parent.children >= SEPARATE_CHILDREN).then_some(index);
        }
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        // The first entry is not a node.
        self.len - 1 > self.fold_at
    }

    /// Folds until there is room, and gives the former index of each node that is left.
    pub fn fold(&mut self) -> Vec<usize> {
        let searched: u64 = self.open.iter().map(|open| self.nodes[open.index].totals.nodes).sum();
        let mut former: Vec<_> = (0..self.len).collect();
        loop {
            // Past the size of the search, a higher threshold folds nothing more.
            let is_last = self.threshold > searched;
            self.threshold *= if is_last { 1 } else { 2 };
            let (nodes, open) = (std::mem::take(&mut self.nodes), std::mem::take(&mut self.open));
            self.len = 0;
            for (node, index) in nodes.into_iter().zip(std::mem::take(&mut former)) {
                while self.open.len() > node.level {
                    self.fold_if_small();
                }
                let slot = self.open_slot();
                self.nodes[slot] = node;
                former.truncate(slot);
                former.push(index);
            }
            for (now, before) in self.open.iter_mut().zip(open) {
                now.largest_failed_child = before.largest_failed_child;
            }
            if is_last || self.len <= self.keep / 4 * 3 {
                self.fold_at = self.keep.max(self.len / 3 * 4);
                return former;
            }
        }
    }
}
