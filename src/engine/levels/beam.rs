//! Cutting a level to a width.

use super::batch::Child;
use super::level::Way;
use crate::model::problem::NO_VALUE;

/// A node's bound, and its value to break ties. More is better.
type Rank = (i64, i64);

pub(super) struct Beam {
    pub width: usize,
    /// The highest bound among the nodes that it has dropped.
    pub dropped: i64,
    /// Once this level has been narrowed, the rank of the worst node that was kept.
    floor: Rank,
    /// The level's nodes at that time.
    narrowed_at: usize,
    ranks: Vec<(Rank, u32)>,
}

impl Beam {
    pub fn new(width: usize) -> Self {
        let floor = (NO_VALUE, NO_VALUE);
        Self { width, dropped: NO_VALUE, floor, narrowed_at: 0, ranks: Vec::new() }
    }

    /// Whether a child is no better than the worst of a level that is full already.
    #[inline]
    pub fn turns_away(&mut self, child: &Child) -> bool {
        let is_worse = (child.bound, child.value) <= self.floor;
        if is_worse {
            self.dropped = self.dropped.max(child.bound);
        }
        is_worse
    }

    /// Narrows a level that is still growing, so that its later children can be turned away.
    pub fn narrow_if_crowded(&mut self, ways: &mut [Way]) {
        if ways.len() - self.narrowed_at > self.width.saturating_mul(3) {
            self.narrow(ways);
        }
    }

    pub fn end_level(&mut self, ways: &mut [Way]) {
        self.narrow(ways);
        self.floor = (NO_VALUE, NO_VALUE);
        self.narrowed_at = 0;
    }

    fn narrow(&mut self, ways: &mut [Way]) {
        self.narrowed_at = ways.len();
        if ways.len() <= self.width {
            return;
        }
        self.ranks.clear();
        let alive = ways.iter().zip(0..).filter(|(way, _)| !way.is_dropped());
        self.ranks.extend(alive.map(|(way, node)| ((way.bound, way.value), node)));
        if self.ranks.len() <= self.width {
            return;
        }
        // Of equals, the leftmost stay, as the order of moves is a ranking too.
        let best_first = |&(rank, node): &(Rank, u32)| (std::cmp::Reverse(rank), node);
        let (_, worst, rest) = self.ranks.select_nth_unstable_by_key(self.width - 1, best_first);
        self.floor = worst.0;
        for &mut ((bound, _), node) in rest {
            self.dropped = self.dropped.max(bound);
            ways[node as usize].bound = NO_VALUE;
        }
    }
}
