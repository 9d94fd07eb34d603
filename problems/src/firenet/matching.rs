//! The best way to finish a placement: a largest matching of row segments with column segments.

use std::cell::RefMut;

use tremaux::{OnDemand, PerNode, reversible};

use super::board::{FireNet, NONE};
use super::largest::{Matcher, Mates};
use super::repair::Repairs;
use super::{Placement, Step};

reversible! {
    /// A largest matching among those that agree with the steps so far.
    ///
    /// It catches up with the steps when it is asked, so a policy that never asks never pays. It takes
    /// them one by one, so the result does not depend on when it was asked. A step that was in the
    /// matching already changes nothing, so the way down to a best placement costs no repairs.
    pub(super) struct Matching {
        /// How many steps it has caught up with.
        followed: u32,
        /// How many pairs it has fewer than the board's best.
        lost: u32,
        work: OnDemand<Work>,
    }
}

reversible! {
    /// What most tiny boards never need. Kept apart, it leaves their states small and quick to make.
    #[derive(Default)]
    struct Work {
        repairs: Repairs,
        /// The board's best, while it is being found in slices. A rewind does not undo that work.
        matcher: PerNode<Option<Matcher>>,
    }
}

impl Matching {
    #[inline]
    pub fn new(board: &FireNet) -> Self {
        let mut work = OnDemand::default();
        // What is built below the root is dropped on the way back, and costs the board's size again.
        if board.streets.len() > 64 {
            work.get_or_build(Work::default);
        }
        Self { followed: 0, lost: 0, work }
    }
}

impl FireNet {
    /// The most blockhouses that any completion of `placement` has, by a largest matching.
    #[inline]
    pub fn most_blockhouses(&self, placement: &Placement) -> usize {
        let (best, matching) = self.caught_up(placement);
        (best.pairs - matching.lost) as usize
    }

    /// The segment to be decided next, and its partner or `NONE`.
    #[inline(always)]
    pub(super) fn next_pair(&self, placement: &Placement) -> (u32, u32) {
        let (best, matching) = self.caught_up(placement);
        self.pair_at(placement, best, &matching, placement.steps.len() as u32)
    }

    /// The partner that a step gives `segment`, or `NONE` for a pass.
    #[inline(always)]
    pub(super) fn partner_by(&self, segment: u32, step: Step) -> u32 {
        step.cell().map_or(NONE, |cell| self.crossing(segment, cell as u32))
    }

    /// The segment of a turn, and its partner unless an earlier turn has built their blockhouse.
    #[inline(always)]
    fn pair_at(
        &self,
        placement: &Placement,
        best: &Mates,
        matching: &Matching,
        turn: u32,
    ) -> (u32, u32) {
        let segment = self.segment_at(placement, turn as usize);
        let partner = match matching.work.get() {
            Some(work) => work.repairs.partner(&best.partners, segment),
            None => best.partners[segment as usize],
        };
        (segment, if self.turn_of(placement, partner) < turn { NONE } else { partner })
    }

    /// Does the slices that `placement` has waited for, and says whether the matching needs more.
    pub(super) fn needs_more_slices(&self, placement: &Placement) -> bool {
        self.sliced_best(placement, placement.waits)
            .is_none_or(|best| best.slices > placement.waits)
    }

    #[inline(never)]
    fn sliced_best(&self, placement: &Placement, slices: u32) -> Option<&Mates> {
        let mut matching = placement.matching.borrow_mut();
        let matcher = matching.work.get_or_build(Work::default).matcher.scratch();
        while self.best_in_slices.get().is_none()
            && slices > matcher.as_ref().map_or(0, |matcher| matcher.slices)
        {
            if let Some(best) = matcher.get_or_insert_with(|| Matcher::new(self)).advance(self) {
                self.best_in_slices.get_or_init(|| best.into());
                *matcher = None;
            }
        }
        self.best_in_slices.get().map(|best| &**best)
    }

    /// The board's best matching, and what the steps have made of it.
    #[inline(always)]
    fn caught_up<'a>(&'a self, placement: &'a Placement) -> (&'a Mates, RefMut<'a, Matching>) {
        let best = match (placement.waits, self.best_in_slices.get()) {
            (0, _) => self.best.get_or_init(|| Matcher::at_once(self)),
            (_, Some(best)) => best,
            (_, None) => self.sliced_best(placement, u32::MAX).expect("all slices are done"),
        };
        let mut matching = placement.matching.borrow_mut();
        while let Some(&step) = placement.steps.get(matching.followed as usize) {
            let turn = matching.followed;
            let (segment, matched) = self.pair_at(placement, best, &matching, turn);
            let partner = self.partner_by(segment, step);
            matching.followed += 1;
            if partner != matched {
                matching.lost += self.repair(placement, best, &mut matching, [segment, partner]);
            }
        }
        (best, matching)
    }

    /// Follows the last step, which left the matching, and says how many pairs that costs.
    #[inline(never)]
    fn repair(
        &self,
        placement: &Placement,
        best: &Mates,
        matching: &mut Matching,
        pair: [u32; 2],
    ) -> u32 {
        let is_decided = |other| self.turn_of(placement, other) < matching.followed;
        let repairs = &mut matching.work.get_or_build(Work::default).repairs;
        repairs.decide(self, &best.partners, pair, is_decided)
    }
}
