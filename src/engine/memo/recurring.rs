//! What the memo adds where states recur: the least cost at which each was reached, and the states
//! on the path.

use super::shard::Note;
use super::{Access, MemoUse};
use crate::engine::table::keys::{Hashed, KeyForm};

/// The cost of a state from which no goal can be reached. No way to it is cheap enough.
pub(crate) const DEAD_STATE: i64 = i64::MIN + 1;
/// Costs cut whole subtrees in every pass, so they outlast most other entries.
const COST_WORK: u64 = 1 << 8;

impl MemoUse<'_> {
    /// Whether it cuts the ways that lead round in a circle, and so must see every node.
    #[inline]
    pub(super) fn guards_against_cycles(&self) -> bool {
        self.cost.is_some() || self.has_dead_states
    }
}

impl Access<'_> {
    /// Gives the least cost known of a state, and then notes `cost` if there is one.
    pub fn reach(&mut self, state: Hashed<'_>, cost: Option<i64>) -> Option<i64> {
        let key = Hashed { form: state.form.of_cost(), ..state };
        self.with_shard(key, |shard, cap| {
            let known = shard.find(key).map(|entry| entry.first as i64);
            if let Some(cost) = cost.filter(|&cost| known.is_none_or(|known| cost < known)) {
                shard.store(key, (Note::new(0, COST_WORK, false), &[cost as u64]), |_| false, cap);
            }
            known
        })
    }
}

struct Ancestor {
    depth: usize,
    start: usize,
    form: KeyForm,
    hash: u64,
    cost: i64,
}

/// Why no cheapest solution passes through a node.
#[derive(PartialEq, Eq)]
pub(super) enum Detour {
    /// There is a cheaper way to its state.
    Dearer,
    /// It has come back to an ancestor's state for nothing. That holds on this path only.
    Idle,
}

/// The states on the path. They stand in for those that a full table has dropped.
#[derive(Default)]
pub(super) struct Path {
    ancestors: Vec<Ancestor>,
    keys: Vec<u64>,
}

impl Path {
    pub fn clear(&mut self) {
        self.ancestors.clear();
        self.keys.clear();
    }

    /// Drops the nodes that are no ancestors of one at this depth.
    pub fn cut_back(&mut self, depth: usize) {
        while let Some(left) = self.ancestors.pop_if(|last| last.depth >= depth) {
            self.keys.truncate(left.start);
        }
    }

    pub fn push(&mut self, state: Hashed<'_>, depth: usize, cost: i64) {
        self.cut_back(depth);
        let start = self.keys.len();
        self.ancestors.push(Ancestor { depth, start, form: state.form, hash: state.hash, cost });
        self.keys.extend_from_slice(state.words);
    }

    /// Notes that a node has this state and cost, unless it is a detour.
    pub fn enter(
        &mut self,
        access: &mut Access<'_>,
        state: Hashed<'_>,
        depth: usize,
        cost: i64,
    ) -> Option<Detour> {
        self.cut_back(depth);
        let known = access.reach(state, Some(cost));
        if known.is_some_and(|known| known < cost) {
            return Some(Detour::Dearer);
        }
        let is_same = |ancestor: &&Ancestor| {
            (ancestor.hash, ancestor.form) == (state.hash, state.form)
                && self.keys[ancestor.start..].starts_with(state.words)
        };
        // If the table knows the state, it would have known of a cheaper ancestor.
        let may_be_same = |ancestor: &&Ancestor| known.is_none() || ancestor.cost >= cost;
        match self.ancestors.iter().rev().take_while(may_be_same).find(is_same) {
            Some(ancestor) if ancestor.cost < cost => {
                // The table lacked it, as it was replayed or evicted, and now has only this dearer way.
                access.reach(state, Some(ancestor.cost));
                Some(Detour::Dearer)
            }
            Some(_) => Some(Detour::Idle),
            None => {
                self.push(state, depth, cost);
                None
            }
        }
    }
}
