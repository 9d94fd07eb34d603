//! Which nodes are looked up. It never depends on where the search paused, so node counts repeat.

use super::MemoUse;
use crate::model::policy::plan::MemoPlan;

/// Under `memo=auto` a miss costs so much credit, and a hit earns so much besides the nodes that it saves.
const MISS: u64 = 2;
const HIT: u64 = 3 * MISS;
const DEPTH: u64 = 4 * MISS;
const FIRST_CREDIT: u64 = 16 * MISS;
const MOST_CREDIT: u64 = 4096 * MISS;
/// Without credit, it looks again after the first of so many nodes, doubling up to the second.
const QUIET_NODES: (u64, u64) = (512, 1 << 14);

pub(super) struct Gate {
    credit: u64,
    deepest: usize,
    /// Without credit, only a node that is no deeper than any since the last look is looked up. Those
    /// are few, and hold the largest subtrees.
    shallowest: usize,
    next_look: u64,
    quiet_nodes: u64,
}

impl Gate {
    pub const NEW: Self = Self {
        credit: FIRST_CREDIT,
        deepest: 0,
        shallowest: 0,
        next_look: 0,
        quiet_nodes: QUIET_NODES.0,
    };

    /// Whether `memo=auto` has stopped looking up every node. Where states recur it never does.
    #[inline]
    pub fn is_shut(&self, memo: &MemoUse<'_>) -> bool {
        self.credit == 0 && memo.plan == MemoPlan::Auto && !memo.guards_against_cycles()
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
        self.credit = self.credit.wrapping_add(HIT + work);
    }

    #[inline]
    pub fn miss(&mut self, depth: usize) {
        // No key can come back before the search has backed out of its first long branch.
        if depth > self.deepest {
            self.credit += DEPTH * (depth - self.deepest) as u64;
            self.deepest = depth;
        }
        self.credit = self.credit.min(MOST_CREDIT).saturating_sub(MISS);
    }
}
