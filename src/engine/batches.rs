//! Counting a small subtree without branches, which beats recursion where branches are mispredicted.
//!
//! Each round gives one move to each of the top few open nodes, and keeps parent and child by adding a
//! condition to an index. That loses the order of moves, so there is no pausing: a subtree that turns
//! out too large is given up, and searched by the stack.

use super::dfs::Dfs;
use crate::model::context::Limits;
use crate::model::moves::Cursor;
use crate::model::policy::schedule::PRUNE_BIT;
use crate::model::problem::{SearchProblem, apply};
use crate::model::undo::Rewind;

const WIDTH: usize = 64;
const MOST_NODES: u64 = 1 << 14;

/// What the subtrees so far have shown.
pub(super) struct Batches<S, C> {
    /// Shallower subtrees are likely to be too large.
    min_depth: usize,
    /// The nodes that were counted in batches, the dead ends among them, and those given up.
    nodes: u64,
    dead_ends: u64,
    wasted: u64,
    /// The open nodes, then the children of one round.
    open: Vec<(S, C)>,
    /// Their depths in the subtree, where a limit on depth is near.
    depths: Vec<u32>,
}

impl<S, C> Batches<S, C> {
    pub const NEW: Self = Self {
        min_depth: 0,
        nodes: 0,
        dead_ends: 0,
        wasted: 0,
        open: Vec::new(),
        depths: Vec::new(),
    };
}

/// What to do with a subtree.
pub(super) enum Batched {
    /// It has this many nodes below its root, and solutions among them.
    Counted(u64, u64),
    TooLarge,
    /// It is for the recursion, which is to come back after so many nodes.
    Unsuited(u64),
}

impl<P: SearchProblem> Dfs<'_, P> {
    /// For a pass that has no rule but `prune`, and only counts.
    pub(super) fn try_batches(
        &mut self,
        state: &P::State,
        depth: usize,
        most_nodes: u64,
    ) -> Batched {
        let &mut Batches { min_depth, nodes, dead_ends, wasted, .. } = &mut self.engine.batches;
        // A tree with few dead ends is regular, and its branches are predicted well.
        let is_regular = nodes > MOST_NODES && dead_ends < nodes / 4;
        let room = most_nodes.min(self.nodes_left());
        // What it gives up stays a small share of the search, and less for a try at a higher level.
        let can_afford = |share| wasted + MOST_NODES / share < self.engine.open.nodes / share;
        if is_regular {
            return Batched::Unsuited(most_nodes);
        } else if room < MOST_NODES / 8 || !can_afford(16) {
            return Batched::Unsuited(most_nodes.min(MOST_NODES));
        } else if depth < min_depth && !can_afford(64) {
            return Batched::TooLarge;
        }
        let room = room.min(MOST_NODES);
        let (problem, most_depth) = (self.rules.problem, self.max_depth - depth);
        // No node is deeper than there are nodes, so a far limit needs no depths. They cost 7% to 15%.
        let counted = if (most_depth as u64) < room {
            problem.count_in_batches::<true>(self, state, room, most_depth)
        } else {
            problem.count_in_batches::<false>(self, state, room, most_depth)
        };
        let batches = &mut self.engine.batches;
        let Some([nodes, solutions, leaves]) = counted else {
            batches.wasted += room;
            if room < MOST_NODES || self.slice.interrupts.are_reached() {
                return Batched::Unsuited(most_nodes.min(MOST_NODES));
            }
            batches.min_depth = min_depth.max(depth + 1);
            return Batched::TooLarge;
        };
        (batches.min_depth, batches.nodes) = (min_depth.min(depth), batches.nodes + nodes);
        batches.dead_ends += leaves.saturating_sub(solutions);
        Batched::Counted(nodes, solutions)
    }
}

/// A method of the problem, for the same reason as the recursive call.
trait CountInBatches: SearchProblem {
    /// The nodes below `state`, and the solutions and the leaves among them.
    #[inline(never)]
    fn count_in_batches<const MINDS_DEPTH: bool>(
        &self,
        dfs: &mut Dfs<'_, Self>,
        state: &Self::State,
        most_nodes: u64,
        most_depth: usize,
    ) -> Option<[u64; 3]> {
        let prunes = dfs.rules.masks.on_nodes == PRUNE_BIT;
        let Batches { open, depths, .. } = &mut dfs.engine.batches;
        let store = &mut dfs.store;
        let root = (state.fork(), self.moves(state, store.lend(0)));
        let copy = |node: &(Self::State, Self::Moves)| (node.0.fork(), node.1.clone());
        let (mut top, [mut nodes, mut solutions, mut leaves]) = (1usize, [0u64; 3]);
        open.resize_with(open.len().max(1), || copy(&root));
        depths.resize(open.len(), 0);
        open[0] = copy(&root);
        depths[0] = 0;
        while top > 0 {
            if nodes + WIDTH as u64 > most_nodes || dfs.slice.interrupts.are_reached() {
                return None;
            }
            let bottom = top.saturating_sub(WIDTH);
            if MINDS_DEPTH
                && depths[bottom..top].iter().copied().fold(0, u32::max) as usize >= most_depth
            {
                return None;
            }
            if open.len() < bottom + 2 * WIDTH {
                open.resize_with(bottom + 4 * WIDTH, || copy(&root));
                depths.resize(open.len(), 0);
            }
            // Indices into a window of fixed size need only a mask, and no check.
            let window: &mut [_; 2 * WIDTH] = open[bottom..].first_chunk_mut()?;
            let depths: &mut [_; 2 * WIDTH] = depths[bottom..].first_chunk_mut()?;
            let (parents, mut kept, mut born) = ((top - bottom).min(WIDTH), 0, 0);
            for index in 0..parents {
                let (state, mut cursor) = copy(&window[index]);
                let Some(step) = cursor.take_move(&[]) else {
                    std::hint::cold_path();
                    nodes = nodes.wrapping_sub(1);
                    continue;
                };
                let mut child = state.fork();
                apply(self, &mut child, step);
                let moves = self.moves(&child, store.lend(0));
                let survives = !(prunes && self.prune(&child));
                solutions += u64::from(survives & self.goal(&child));
                let (is_kept, is_born) = (!cursor.is_spent(), survives & !moves.is_spent());
                window[kept % WIDTH] = (state, cursor);
                window[WIDTH + born % WIDTH] = (child, moves);
                if MINDS_DEPTH {
                    depths[WIDTH + born % WIDTH] = depths[index] + 1;
                    depths[kept % WIDTH] = depths[index];
                }
                kept += usize::from(is_kept);
                born += usize::from(is_born);
            }
            nodes = nodes.wrapping_add(parents as u64);
            leaves += (parents - born) as u64;
            for index in 0..born {
                window[(kept + index) % (2 * WIDTH)] = copy(&window[WIDTH + index % WIDTH]);
            }
            if MINDS_DEPTH {
                depths.copy_within(WIDTH..WIDTH + born, kept);
            }
            top = bottom + kept + born;
        }
        Some([nodes, solutions, leaves])
    }
}

impl<P: SearchProblem> CountInBatches for P {}
