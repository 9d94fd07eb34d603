//! The sequence in which segments are decided, and what is done with each.

use super::board::{Board, NONE};
use super::plan::Plan;

/// What is done with the next segment: a blockhouse on one of its cells, or a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step(u32);

impl Step {
    /// This bit says that the segment is the next of the plan, and not the next row segment.
    const PLANNED: u32 = 1 << 31;
    const PASS: u32 = Self::PLANNED - 1;

    /// The cell that gets a blockhouse, numbered in reading order, unless the segment stays empty.
    #[inline]
    pub fn cell(self) -> Option<usize> {
        let cell = self.0 & !Self::PLANNED;
        (cell != Self::PASS).then_some(cell as usize)
    }

    #[inline]
    pub(super) fn is_planned(self) -> bool {
        self.0 & Self::PLANNED != 0
    }
}

/// A board with a *turn* for each segment to be decided: those of the plan, or else the row segments.
#[derive(Clone, Copy)]
pub(super) struct Turns<'a> {
    pub board: &'a Board,
    pub plan: Option<&'a Plan>,
}

impl Turns<'_> {
    #[inline(always)]
    pub fn len(self) -> usize {
        self.plan.map_or(self.board.rows.len(), |plan| plan.turns.len())
    }

    /// The segment that a turn decides.
    #[inline(always)]
    pub fn segment(self, turn: usize) -> u32 {
        self.plan.map_or(turn as u32, |plan| plan.turns[turn].segment)
    }

    /// Whether one of the turns before this one decides the segment, which may be `NONE`.
    #[inline(always)]
    pub fn is_decided_before(self, segment: u32, turn: u32) -> bool {
        let by_plan = |plan: &Plan| plan.turn_of.get(segment as usize).copied().unwrap_or(NONE);
        self.plan.map_or(segment, by_plan) < turn
    }

    #[inline(always)]
    pub fn build_on(self, cell: u32) -> Step {
        Step(if self.plan.is_some() { cell | Step::PLANNED } else { cell })
    }

    #[inline(always)]
    pub fn pass(self) -> Step {
        self.build_on(Step::PASS)
    }

    /// The other segment through a step's blockhouse, or `NONE` for a pass.
    #[inline(always)]
    pub fn partner_by(self, segment: u32, step: Step) -> u32 {
        step.cell().map_or(NONE, |cell| self.board.crossing(segment, cell as u32))
    }
}
