//! Where costs differ, the nodes that wait for their level, by the best that they can lead to.

use std::collections::BTreeMap;

use crate::engine::table::room::Room;
use crate::model::out_of_line::drop_out_of_line;

const NONE: u32 = u32::MAX;
/// About what a bound takes in the tree of them.
const BYTES_PER_BOUND: usize = 32;

/// It hands out slots, in which its owner keeps the nodes. Of nodes with equal bounds the newest is first,
/// as that is likely the nearest to a goal.
pub(super) struct Queue {
    /// The newest slot of each bound.
    newest: BTreeMap<i64, u32>,
    /// For each slot, the next older one of its bound, or the next free one.
    next: Vec<u32>,
    free: u32,
    pub len: usize,
    /// The most bounds that it has held.
    paid_for: usize,
}

drop_out_of_line!(Queue);

impl Default for Queue {
    fn default() -> Self {
        Self { newest: BTreeMap::new(), next: Vec::new(), free: NONE, len: 0, paid_for: 0 }
    }
}

impl Queue {
    /// How many of so many more nodes need a slot that it has not handed out before.
    pub fn new_slots(&self, more: usize) -> usize {
        (self.len + more).saturating_sub(self.next.len())
    }

    pub fn reserve(&mut self, new_slots: usize, room: &Room) -> bool {
        let unpaid = self.newest.len().saturating_sub(self.paid_for);
        if unpaid > 0 && !room.take(unpaid * BYTES_PER_BOUND) {
            return false;
        }
        self.paid_for += unpaid;
        room.reserve(&mut self.next, new_slots)
    }

    pub fn push(&mut self, bound: i64) -> usize {
        let slot = if self.free == NONE { self.next.len() as u32 } else { self.free };
        let older = std::mem::replace(self.newest.entry(bound).or_insert(NONE), slot);
        match self.next.get_mut(slot as usize) {
            Some(next) => self.free = std::mem::replace(next, older),
            None => self.next.push(older),
        }
        self.len += 1;
        slot as usize
    }

    pub fn best_bound(&self) -> Option<i64> {
        self.newest.last_key_value().map(|(&bound, _)| bound)
    }

    /// The slot of a best node. It is free again from the next push.
    pub fn pop(&mut self) -> Option<usize> {
        let mut best = self.newest.last_entry()?;
        let slot = *best.get();
        match std::mem::replace(&mut self.next[slot as usize], self.free) {
            NONE => _ = best.remove(),
            older => *best.get_mut() = older,
        }
        self.free = slot;
        self.len -= 1;
        Some(slot as usize)
    }
}
