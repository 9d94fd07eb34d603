//! Which nodes are looked up. It never depends on where the search paused, so node counts repeat.

use super::MemoUse;
use crate::model::policy::plan::MemoPlan;

/// Under `memo=auto` each miss costs one of these, and each hit earns them.
const FIRST_CREDIT: i64 = 64;
const MOST_CREDIT: i64 = 1 << 12;
/// Without credit, it looks again after the first of so many nodes, doubling up to the second.
const QUIET_NODES: (u64, u64) = (512, 1 << 14);

pub(super) struct Gate {
    credit: i64,
    /// Without credit, only a node that is no deeper than any since the last look is looked up. Those
    /// are few, and hold the largest subtrees.
    shallowest: usize,
    next_look: u64,
    quiet_nodes: u64,
}

impl Gate {
    pub const NEW: Self =
        Self { credit: FIRST_CREDIT, shallowest: 0, next_look: 0, quiet_nodes: QUIET_NODES.0 };

    /// Whether `memo=auto` has stopped looking up every node. Where states recur it never does.
    #[inline]
    pub fn is_shut(&self, memo: &MemoUse<'_>) -> bool {
        self.credit <= 0 && memo.plan == MemoPlan::Auto && !memo.guards_against_cycles()
    }

    /// How many nodes are not to be looked up, from the one just entered and within its subtree.
    #[inline]
    pub fn nodes_to_skip(&mut self, memo: &MemoUse<'_>, nodes: u64, depth: usize) -> u64 {
        if let MemoPlan::After(first) = memo.plan
            && !memo.guards_against_cycles()
        {
            return (u64::from(first) + 1).saturating_sub(nodes);
        } else if !self.is_shut(memo) {
            return 0;
        }
        if nodes >= self.next_look {
            self.shallowest = depth;
            self.next_look = nodes + self.quiet_nodes;
            self.quiet_nodes = (2 * self.quiet_nodes).min(QUIET_NODES.1);
        }
        self.shallowest = self.shallowest.min(depth);
        if depth == self.shallowest { 0 } else { self.next_look - nodes }
    }

    /// Notes a hit that saved about so many nodes.
    #[inline]
    pub fn hit(&mut self, work: u64) {
        self.credit = (self.credit.max(0) + 3 + (work / 2) as i64).min(MOST_CREDIT);
    }

    #[inline]
    pub fn miss(&mut self) {
        self.credit -= 1;
    }
}
