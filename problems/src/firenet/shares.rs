//! What all largest placements have in common, after Dulmage and Mendelsohn.
//!
//! Each segment gets a *share*: 0 if some largest placement leaves it empty, 2 if it crosses such a
//! segment, and 1 otherwise. The shares at any cell add up to at least 2, and those of all segments to
//! twice the most blockhouses. So a placement is largest only if it builds where they add up to just 2,
//! and in every segment that has a share.

use smallvec::SmallVec;

use super::board::{Board, NONE};
use super::largest::Mates;
use super::plan::Plan;
use super::sight::Sight;
use super::turns::Step;

#[derive(Clone, Debug)]
pub(super) struct Shares {
    shares: Vec<u8>,
    /// For each turn of the plan, the crossing segments with a share whose last chance it is.
    due: Vec<SmallVec<[u32; 2]>>,
}

impl Shares {
    pub fn new(board: &Board, best: &Mates, plan: &Plan) -> Self {
        let shares = by_alternating_paths(board, best);
        let mut last_chances = vec![NONE; shares.len()];
        for (number, turn) in (0..).zip(&plan.turns) {
            for crossing in plan.crossings(turn) {
                let other = board.crossing(turn.segment, crossing.cell) as usize;
                if shares[turn.segment as usize] + shares[other] == 2 {
                    last_chances[other] = number;
                    last_chances[turn.segment as usize] = NONE;
                }
            }
        }
        let mut due = vec![SmallVec::new(); plan.turns.len()];
        for (segment, (&turn, &share)) in (0..).zip(last_chances.iter().zip(&shares)) {
            if turn != NONE && share > 0 {
                due[turn as usize].push(segment);
            }
        }
        Self { shares, due }
    }

    /// False if no largest placement takes this step at this turn, which is not the first.
    #[inline(always)]
    pub fn allow(
        &self,
        board: &Board,
        plan: &Plan,
        turn: usize,
        sight: &Sight,
        step: Step,
    ) -> bool {
        let share = |segment: u32| self.shares[segment as usize];
        let is_built_in = |segment: u32| sight.is_watched(plan.slot_of[segment as usize]);
        let segment = plan.turns[turn].segment;
        let partner = step.cell().map(|cell| board.crossing(segment, cell as u32));
        let suits_segment = match partner {
            Some(partner) => share(segment) + share(partner) == 2,
            None => share(segment) == 0 || is_built_in(segment),
        };
        suits_segment && self.due[turn].iter().all(|&due| Some(due) == partner || is_built_in(due))
    }
}

/// A segment can be left empty if pairs can shift along a path to it from one that `best` leaves empty.
fn by_alternating_paths(board: &Board, best: &Mates) -> Vec<u8> {
    let mut shares = vec![1; board.segments()];
    let segments = 0..board.segments() as u32;
    let mut stack: Vec<_> = segments.filter(|&one| best.partners[one as usize] == NONE).collect();
    while let Some(segment) = stack.pop() {
        shares[segment as usize] = 0;
        for cell in board.cells_of(segment) {
            let other = board.crossing(segment, cell) as usize;
            if std::mem::replace(&mut shares[other], 2) != 2 {
                stack.push(best.partners[other]);
            }
        }
    }
    shares
}
