//! An order of the segments, rows and columns alike, in which few are half decided at any time.
//!
//! Counting takes time exponential in that number. Each district is finished before the next begins,
//! and is swept down, across or along its shape, whichever is narrowest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::board::{FireNet, NONE};
use crate::wavefront;

/// Planning is one step of the search, which cannot be stopped, so larger boards go without.
pub(super) const MOST_CELLS: usize = 1 << 20;

#[derive(Clone, Debug, Default)]
pub(super) struct Plan {
    pub turns: Vec<Turn>,
    crossings: Vec<Crossing>,
    /// Each segment's turn, or `NONE` if the turns of others decide all its cells.
    pub turn_of: Vec<u32>,
    /// A half decided segment has a *slot*: a bit that says whether it has a blockhouse.
    pub slots: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Turn {
    pub segment: u32,
    pub slot: u32,
    crossings: Range<u32>,
}

/// A cell that a turn decides, and the other segment through it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Crossing {
    pub cell: u32,
    pub slot: u32,
    /// Whether that segment has no further cell to decide.
    pub is_last: bool,
}

impl Plan {
    pub fn new(board: &FireNet) -> Self {
        let segments = 0..board.segments() as u32;
        let mut plan = Self { turn_of: vec![NONE; segments.len()], ..Self::default() };
        let mut cells_left: Vec<_> =
            segments.map(|segment| board.cells_of(segment).count()).collect();
        let (mut slot_of, mut free_slots) = (vec![NONE; cells_left.len()], BinaryHeap::new());
        for segment in sequence(board) {
            if std::mem::take(&mut cells_left[segment as usize]) == 0 {
                continue;
            }
            let mut slot = |segment: u32| {
                if slot_of[segment as usize] == NONE {
                    let Reverse(lowest) = free_slots.pop().unwrap_or(Reverse(plan.slots));
                    (slot_of[segment as usize], plan.slots) = (lowest, plan.slots.max(lowest + 1));
                }
                slot_of[segment as usize]
            };
            let (own_slot, first) = (slot(segment), plan.crossings.len());
            for cell in board.cells_of(segment) {
                let other = board.crossing(segment, cell);
                if let left @ 1.. = &mut cells_left[other as usize] {
                    *left -= 1;
                    plan.crossings.push(Crossing { cell, slot: slot(other), is_last: *left == 0 });
                }
            }
            let ended = plan.crossings[first..].iter().filter(|crossing| crossing.is_last);
            free_slots.extend(ended.map(|crossing| crossing.slot).chain([own_slot]).map(Reverse));
            plan.turn_of[segment as usize] = plan.turns.len() as u32;
            let crossings = first as u32..plan.crossings.len() as u32;
            plan.turns.push(Turn { segment, slot: own_slot, crossings });
        }
        plan
    }

    #[inline]
    pub fn crossings(&self, turn: &Turn) -> &[Crossing] {
        &self.crossings[turn.crossings.start as usize..turn.crossings.end as usize]
    }
}

/// All segments, district by district.
fn sequence(board: &FireNet) -> Vec<u32> {
    let crossing = |segment| board.cells_of(segment).map(move |cell| board.crossing(segment, cell));
    let (mut sequence, mut is_seen) = (Vec::new(), vec![false; board.segments()]);
    for first in 0..board.rows.len() {
        if std::mem::replace(&mut is_seen[first], true) {
            continue;
        }
        let (mut district, mut read) = (vec![first as u32], 0);
        while let Some(&segment) = district.get(read) {
            read += 1;
            let is_new = |&other: &u32| !std::mem::replace(&mut is_seen[other as usize], true);
            district.extend(crossing(segment).filter(is_new));
        }
        district.sort_unstable();
        let mut across = district.clone();
        across.sort_by_cached_key(|&segment| {
            let x = board.cells_of(segment).next().map(|cell| cell % board.width);
            (board.is_row(segment), x)
        });
        let straight = [district.clone(), across];
        sequence.extend(
            wavefront::narrowest(&district, crossing, straight, board.streets.len(), [0, 4, 4])
                .vertices,
        );
    }
    sequence
}
