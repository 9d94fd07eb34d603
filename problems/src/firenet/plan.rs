//! An order of the segments, rows and columns alike, in which few are half decided at any time.
//!
//! Counting takes time exponential in that number. Each district is finished before the next begins,
//! and is swept down, across or along its shape, whichever is narrowest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use tremaux::Preparation;

use super::board::{Board, NONE};
use crate::wavefront;

/// A slice plans whole districts, so a larger board could keep a search from stopping for seconds.
pub(super) const MOST_CELLS: usize = 1 << 20;
const SEGMENTS_PER_SLICE: usize = 1 << 12;

#[derive(Clone, Debug, Default)]
pub(super) struct Plan {
    pub turns: Vec<Turn>,
    crossings: Vec<Crossing>,
    ended: Vec<u32>,
    /// Each segment's turn, or `NONE` if the turns of others decide all its cells.
    pub turn_of: Vec<u32>,
    /// A half decided segment has a *slot*: a bit that says whether it has a blockhouse.
    pub slots: u32,
    pub slot_of: Vec<u32>,
}

#[derive(Clone, Debug)]
pub(super) struct Turn {
    pub segment: u32,
    pub slot: u32,
    crossings: Range<u32>,
    ended: Range<u32>,
}

/// A cell that a turn decides, and the other segment through it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Crossing {
    pub cell: u32,
    pub slot: u32,
}

impl Plan {
    #[inline]
    pub fn crossings(&self, turn: &Turn) -> &[Crossing] {
        &self.crossings[turn.crossings.start as usize..turn.crossings.end as usize]
    }

    /// The slots of the crossing segments whose last cell the turn decides.
    #[inline]
    pub fn ended(&self, turn: &Turn) -> &[u32] {
        &self.ended[turn.ended.start as usize..turn.ended.end as usize]
    }
}

pub(super) struct Planner {
    plan: Plan,
    /// The districts of all row segments before this one are planned.
    next_row: usize,
    /// For each segment: whether its district has been found, and its undecided cells.
    is_seen: Vec<bool>,
    cells_left: Vec<usize>,
    free_slots: BinaryHeap<Reverse<u32>>,
}

impl Preparation for Planner {
    type Input = Board;
    type Output = Plan;

    fn begin(board: &Board) -> Self {
        let segments = board.segments();
        Self {
            plan: Plan {
                turn_of: vec![NONE; segments],
                slot_of: vec![NONE; segments],
                ..Plan::default()
            },
            next_row: 0,
            is_seen: vec![false; segments],
            cells_left: (0..segments as u32)
                .map(|segment| board.cells_of(segment).count())
                .collect(),
            free_slots: BinaryHeap::new(),
        }
    }

    fn advance(&mut self, board: &Board) -> Option<Plan> {
        let mut planned = 0;
        while planned < SEGMENTS_PER_SLICE {
            if self.next_row == board.rows.len() {
                return Some(std::mem::take(&mut self.plan));
            }
            if !std::mem::replace(&mut self.is_seen[self.next_row], true) {
                let district = self.sweep_district(board, self.next_row as u32);
                planned += district.len();
                district.into_iter().for_each(|segment| self.add_turn(board, segment));
            }
            self.next_row += 1;
        }
        None
    }
}

impl Planner {
    /// The segments of the district that holds `first`, in the order to decide them.
    fn sweep_district(&mut self, board: &Board, first: u32) -> Vec<u32> {
        let crossing =
            |segment| board.cells_of(segment).map(move |cell| board.crossing(segment, cell));
        let (mut district, mut read) = (vec![first], 0);
        while let Some(&segment) = district.get(read) {
            read += 1;
            let is_new = |&other: &u32| !std::mem::replace(&mut self.is_seen[other as usize], true);
            district.extend(crossing(segment).filter(is_new));
        }
        district.sort_unstable();
        let mut across = district.clone();
        across.sort_by_cached_key(|&segment| {
            let x = board.cells_of(segment).next().map(|cell| cell % board.width);
            (board.is_row(segment), x)
        });
        let straight = [district.clone(), across];
        wavefront::narrowest(&district, crossing, straight, board.streets.len(), [0, 4, 4]).vertices
    }

    /// Gives a segment its turn, unless the turns of others have decided all its cells.
    fn add_turn(&mut self, board: &Board, segment: u32) {
        if std::mem::take(&mut self.cells_left[segment as usize]) == 0 {
            return;
        }
        let own_slot = self.slot(segment);
        let (first_crossing, first_ended) = (self.plan.crossings.len(), self.plan.ended.len());
        for cell in board.cells_of(segment) {
            let other = board.crossing(segment, cell);
            if self.cells_left[other as usize] > 0 {
                let slot = self.slot(other);
                self.plan.crossings.push(Crossing { cell, slot });
                self.cells_left[other as usize] -= 1;
                if self.cells_left[other as usize] == 0 {
                    self.plan.ended.push(slot);
                }
            }
        }
        let plan = &mut self.plan;
        let freed = plan.ended[first_ended..].iter().copied().chain([own_slot]);
        self.free_slots.extend(freed.map(Reverse));
        plan.turn_of[segment as usize] = plan.turns.len() as u32;
        let crossings = first_crossing as u32..plan.crossings.len() as u32;
        let ended = first_ended as u32..plan.ended.len() as u32;
        plan.turns.push(Turn { segment, slot: own_slot, crossings, ended });
    }

    /// A segment's slot. One that has none yet gets the lowest that is free.
    fn slot(&mut self, segment: u32) -> u32 {
        let Plan { slots, slot_of, .. } = &mut self.plan;
        let slot = &mut slot_of[segment as usize];
        if *slot == NONE {
            Reverse(*slot) = self.free_slots.pop().unwrap_or(Reverse(*slots));
            *slots = (*slot + 1).max(*slots);
        }
        *slot
    }
}
