//! The best way to finish a placement: a largest matching of row segments with column segments.

use tremaux::{OnDemand, UndoStack, reversible};

use super::board::{Board, NONE};
use super::largest::Mates;
use super::repair::Repairs;
use super::turns::{Step, Turns};

reversible! {
    /// A largest matching among those that agree with the steps so far, as changes to the board's best.
    ///
    /// It catches up with the steps when it is asked, so a policy that never asks never pays. It takes
    /// them one by one, so the result does not depend on when it was asked. A step that was in the
    /// matching already changes nothing, so the way down to a best placement costs no repairs.
    pub(super) struct Matching {
        /// How many steps it has caught up with.
        followed: u32,
        /// How many pairs it has fewer than the board's best.
        lost: u32,
        /// Most tiny boards never need these. Kept apart, they leave a state small and quick to make.
        repairs: OnDemand<Repairs>,
    }
}

impl Matching {
    #[inline]
    pub fn new(board: &Board) -> Self {
        let mut repairs = OnDemand::default();
        // What is built below the root is dropped on the way back, and costs the board's size again.
        if board.streets.len() > 64 {
            repairs.get_or_build(Repairs::default);
        }
        Self { followed: 0, lost: 0, repairs }
    }

    /// The most blockhouses that any completion of the `steps` has.
    #[inline(always)]
    pub fn most_blockhouses(&mut self, best: &Mates, turns: Turns<'_>, steps: &[Step]) -> u32 {
        self.catch_up(best, turns, steps);
        best.pairs - self.lost
    }

    /// The step after `steps` towards such a completion.
    #[inline(always)]
    pub fn next_step(&mut self, best: &Mates, turns: Turns<'_>, steps: &[Step]) -> Step {
        self.catch_up(best, turns, steps);
        self.matched_step(best, turns)
    }

    /// Adds such steps until there are `len`.
    #[inline]
    pub fn extend(
        &mut self,
        best: &Mates,
        turns: Turns<'_>,
        steps: &mut UndoStack<Step>,
        len: usize,
    ) {
        self.catch_up(best, turns, steps);
        while steps.len() < len {
            steps.push(self.matched_step(best, turns));
            self.followed += 1;
        }
    }

    #[inline(always)]
    fn matched_step(&self, best: &Mates, turns: Turns<'_>) -> Step {
        match self.next_pair(best, turns) {
            (_, NONE) => turns.pass(),
            (one, other) => {
                turns.build_on(turns.board.cell_between(one.min(other), one.max(other)))
            }
        }
    }

    /// The segment of the next turn, and its partner unless an earlier turn has built their blockhouse.
    #[inline(always)]
    fn next_pair(&self, best: &Mates, turns: Turns<'_>) -> (u32, u32) {
        let segment = turns.segment(self.followed as usize);
        let partner = match self.repairs.get() {
            Some(repairs) => repairs.partner(&best.partners, segment),
            None => best.partners[segment as usize],
        };
        (segment, if turns.is_decided_before(partner, self.followed) { NONE } else { partner })
    }

    #[inline(always)]
    fn catch_up(&mut self, best: &Mates, turns: Turns<'_>, steps: &[Step]) {
        while let Some(&step) = steps.get(self.followed as usize) {
            let (segment, matched) = self.next_pair(best, turns);
            let partner = turns.partner_by(segment, step);
            self.followed += 1;
            if partner != matched {
                self.repair(best, turns, [segment, partner]);
            }
        }
    }

    /// Follows the last step, which left the matching.
    #[inline(never)]
    fn repair(&mut self, best: &Mates, turns: Turns<'_>, pair: [u32; 2]) {
        let is_decided = |other| turns.is_decided_before(other, self.followed);
        let repairs = self.repairs.get_or_build(Repairs::default);
        self.lost += repairs.decide(turns.board, &best.partners, pair, is_decided);
    }
}
