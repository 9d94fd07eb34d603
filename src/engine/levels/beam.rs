//! Cutting a level to a width.

use std::cmp::Reverse;

use super::batch::Child;
use super::level::Way;
use crate::engine::table::room::Room;
use crate::model::problem::NO_VALUE;

/// More is better.
type Rank = (i64, i64);

/// Of nodes with equal bounds, the better is that of whose bound less is still a hope. Without a bound, it is
/// that with the better value.
#[inline]
fn rank(bound: i64, value: i64) -> Rank {
    (
        bound,
        if bound == i64::MAX {
            value
        } else {
            -value.abs_diff(bound).min(i64::MAX as u64).cast_signed()
        },
    )
}

const LEEWAY: usize = 4;
const REVIEW: usize = 128;

pub(super) struct Beam {
    pub width: usize,
    /// The highest bound among the nodes that it has dropped.
    pub dropped: i64,
    /// Once this level has been narrowed, the rank of the worst node that was kept.
    floor: Rank,
    /// The level's nodes at that time.
    narrowed_at: usize,
    arrivals: usize,
    ranks: Vec<(Rank, u32)>,
}

impl Beam {
    /// Makes room to rank so many nodes.
    pub fn reserve(&mut self, nodes: usize, room: &Room) -> bool {
        self.ranks.clear();
        room.reserve(&mut self.ranks, nodes)
    }

    pub fn new(width: usize) -> Self {
        let floor = (NO_VALUE, NO_VALUE);
        Self { width, dropped: NO_VALUE, floor, narrowed_at: 0, arrivals: 0, ranks: Vec::new() }
    }

    /// Whether a child is worse than the worst of a level that is full already.
    #[inline]
    pub fn turns_away(&mut self, child: &Child) -> bool {
        let is_worse = rank(child.bound, child.value) < self.floor;
        if is_worse {
            self.dropped = self.dropped.max(child.bound);
        }
        is_worse
    }

    /// Reviews come after fixed numbers of children, so that pauses have no say in them.
    pub fn arrivals_to_review(&self) -> usize {
        REVIEW - self.arrivals
    }

    /// Narrows a level that is still growing if it is crowded, so that later children can be turned away.
    pub fn note_arrivals(&mut self, arrivals: usize, ways: &mut [Way]) {
        self.arrivals = (self.arrivals + arrivals) % REVIEW;
        if self.arrivals == 0 && ways.len() - self.narrowed_at > self.width.saturating_mul(2) {
            self.narrow(ways);
        }
    }

    pub fn end_level(&mut self, ways: &mut [Way]) {
        self.narrow(ways);
        self.floor = (NO_VALUE, NO_VALUE);
        self.narrowed_at = 0;
        self.arrivals = 0;
    }

    fn narrow(&mut self, ways: &mut [Way]) {
        self.narrowed_at = ways.len();
        // A beam that has dropped nothing yet may still be a proof, which is worth some wider levels.
        let leeway = if self.dropped == NO_VALUE { LEEWAY } else { 1 };
        let most = self.width.saturating_mul(leeway);
        if ways.len() <= most {
            return;
        }
        self.ranks.clear();
        let alive = ways.iter().zip(0..).filter(|(way, _)| !way.is_dropped());
        self.ranks.extend(alive.map(|(way, node)| (rank(way.bound, way.value), node)));
        if self.ranks.len() <= most {
            return;
        }
        // Of equals, half are the leftmost, as the order of moves is a ranking too. The others are from all
        // over the level, as the leftmost are much alike.
        let shift = (ways.len() as u32).leading_zeros();
        let best_first =
            |&(rank, node): &(Rank, u32)| (Reverse(rank), node.min((node << shift).reverse_bits()));
        let (_, worst, rest) = self.ranks.select_nth_unstable_by_key(self.width - 1, best_first);
        self.floor = worst.0;
        for &mut ((bound, _), node) in rest {
            self.dropped = self.dropped.max(bound);
            ways[node as usize].bound = NO_VALUE;
        }
    }
}
