//! Keeps a search's tree in bounded memory, by folding its smallest subtrees as it grows.

use smallvec::SmallVec;

use crate::{Catalog, Effect, Node, Observer, RuleCall, SearchProblem, Stats, Verdict};

/// The paths to this many solutions are kept, besides those that improve the score.
const FIRST_SOLUTIONS: u64 = 20;
const MOST_IMPROVEMENTS: u64 = 200;
/// In a folded tree, small children past this many are lumped together.
const SEPARATE_CHILDREN: u64 = 64;

/// A node that is kept. They are listed parents first, under one that stands for the whole search.
pub(super) struct Kept<M> {
    /// 0 for the whole search, 1 for the root of a pass.
    pub level: usize,
    pub step: Option<M>,
    pub verdict: Verdict,
    /// The deductions that acted on it, in turn.
    pub deductions: SmallVec<[u8; 8]>,
    /// How often each rule skipped moves of it.
    pub skips: SmallVec<[(u8, u32); 1]>,
    /// In its whole subtree, folded or not.
    pub nodes: u64,
    pub goals: u64,
    /// How many siblings it stands for.
    pub lumped: u64,
    /// Whether a solution that must be shown lies at or below it.
    pinned: bool,
}

pub(super) struct Recorder<M> {
    tree: Folding<M>,
    stats: Stats,
    deductions: SmallVec<[u8; 8]>,
    keep: usize,
    /// Folding is tried again at this many nodes; above `keep` only if a path alone is that long.
    fold_at: usize,
    best_value: Option<i64>,
    pinned: u64,
}

struct Folding<M> {
    nodes: Vec<Kept<M>>,
    open: Vec<OpenNode>,
    /// A subtree with fewer nodes is folded.
    threshold: u64,
}

struct OpenNode {
    index: usize,
    children: u64,
    /// Its last child, if later small ones may be lumped into that.
    lump: Option<usize>,
}

impl<M> Folding<M> {
    /// Adds a node, whose totals are its own unless it was folded already.
    fn push(&mut self, node: Kept<M>) {
        self.close_to(node.level);
        self.open.push(OpenNode { index: self.nodes.len(), children: 0, lump: None });
        self.nodes.push(node);
    }

    fn close_to(&mut self, level: usize) {
        while self.open.len() > level.max(1)
            && let (Some(OpenNode { index, .. }), Some(parent)) =
                (self.open.pop(), self.open.last_mut())
        {
            let Kept { nodes, goals, pinned, lumped, .. } = self.nodes[index];
            let above = &mut self.nodes[parent.index];
            (above.nodes, above.goals, above.pinned) =
                (above.nodes + nodes, above.goals + goals, above.pinned || pinned);
            parent.children += 1;
            let is_small = nodes < self.threshold && !pinned;
            if is_small {
                self.nodes.truncate(index + 1);
            }
            match parent.lump.filter(|&lump| is_small && self.nodes[lump].nodes < self.threshold) {
                Some(lump) => {
                    self.nodes.pop();
                    let lump = &mut self.nodes[lump];
                    (lump.nodes, lump.goals, lump.lumped) =
                        (lump.nodes + nodes, lump.goals + goals, lump.lumped + lumped);
                }
                None => {
                    parent.lump =
                        (is_small && parent.children >= SEPARATE_CHILDREN).then_some(index)
                }
            }
        }
    }

    /// Puts the tree through the same steps again with twice the threshold.
    fn fold_more(&mut self) {
        let mut nodes = std::mem::take(&mut self.nodes);
        let open: Vec<_> = self.open.drain(..).map(|open| open.index).collect();
        // Closing a child adds its totals to its parent, so those that are in already come out first.
        let mut path: Vec<usize> = Vec::new();
        for index in 0..nodes.len() {
            path.truncate(nodes[index].level);
            let Kept { nodes: size, goals, level, .. } = nodes[index];
            if let Some(&parent) = path.last().filter(|_| open.get(level) != Some(&index)) {
                nodes[parent].nodes -= size;
                nodes[parent].goals -= goals;
            }
            path.push(index);
        }
        self.threshold = self.threshold.saturating_mul(2);
        nodes.into_iter().for_each(|node| self.push(node));
    }
}

impl<M> Kept<M> {
    fn new(level: usize, step: Option<M>, verdict: Verdict) -> Self {
        let (nodes, goals) = (
            u64::from(level > 0),
            u64::from(matches!(verdict, Verdict::Goal | Verdict::Memo { solutions: true })),
        );
        Self {
            level,
            step,
            verdict,
            deductions: SmallVec::new(),
            skips: SmallVec::new(),
            nodes,
            goals,
            lumped: 1,
            pinned: false,
        }
    }
}

impl<M> Recorder<M> {
    pub fn new(catalog: &Catalog, keep: usize) -> Self {
        let mut tree = Folding { nodes: Vec::new(), open: Vec::new(), threshold: 1 };
        tree.push(Kept::new(0, None, Verdict::Branch));
        Self {
            tree,
            stats: Stats::new(catalog),
            deductions: SmallVec::new(),
            keep,
            fold_at: keep,
            best_value: None,
            pinned: 0,
        }
    }

    pub fn finish(mut self) -> (Vec<Kept<M>>, Stats) {
        self.tree.close_to(1);
        (self.tree.nodes, self.stats)
    }
}

impl<P: SearchProblem> Observer<P> for Recorder<P::Move> {
    fn rule(&mut self, node: Node<'_, P>, call: RuleCall<P::Move>) {
        self.stats.rule(node, call);
        let rule = call.rule as u8;
        match (call.effect, call.step) {
            (Effect::Changed, _) => self.deductions.push(rule),
            (Effect::Cut | Effect::CutRest, Some(_)) => {
                let Some(open) = self.tree.open.get(node.moves.len() + 1) else { return };
                let skips = &mut self.tree.nodes[open.index].skips;
                match skips.iter_mut().find(|skips| skips.0 == rule) {
                    Some(skips) => skips.1 = skips.1.saturating_add(1),
                    None => skips.push((rule, 1)),
                }
            }
            _ => {}
        }
    }

    fn judged(&mut self, node: Node<'_, P>, verdict: Verdict) {
        self.stats.judged(node, verdict);
        let mut kept = Kept::new(node.moves.len() + 1, node.moves.last().copied(), verdict);
        kept.deductions = std::mem::take(&mut self.deductions);
        if verdict == Verdict::Goal {
            // Only a solution that improves the score raises the target for the next.
            let improves = self.best_value.replace(node.target) < Some(node.target);
            kept.pinned = self.pinned < if improves { MOST_IMPROVEMENTS } else { FIRST_SOLUTIONS };
            self.pinned += u64::from(kept.pinned);
        }
        self.tree.push(kept);
        // The first entry is not a node.
        if self.tree.nodes.len() - 1 > self.fold_at {
            while self.tree.nodes.len() > self.keep / 4 * 3
                && self.tree.threshold < 2 * self.stats.nodes()
            {
                self.tree.fold_more();
            }
            self.fold_at = self.keep.max(self.tree.nodes.len() / 3 * 4);
        }
    }
}
