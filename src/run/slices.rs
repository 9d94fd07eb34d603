//! One slice of a pass: where the task and the strategy want it to end, and what comes of it.

use super::explorer::Explorer;
use super::frontier::{Frontier, Keep, Phase};
use super::sample::Ranks;
use crate::engine::pass::{PassConfig, Pause, Slice};
use crate::engine::tally::Tally;
use crate::model::count::Count;
use crate::model::failures::{Blames, Failures};
use crate::model::policy::schedule::Schedules;

/// Down to this depth, a copy of each better solution costs little.
const LONG_DIVE: usize = 32;

/// A worker's copy of the failures that its pass sees, and the blames that it has yet to report.
pub(super) struct Learning {
    pass: u64,
    totals: Vec<u64>,
    blames: Blames,
}

impl Learning {
    /// That of the pass of `config`, if it counts failures. `last` is of the worker's last slice.
    #[inline]
    pub fn of(
        frontier: &Frontier,
        config: &PassConfig<'_>,
        last: Option<Box<Self>>,
    ) -> Option<Box<Self>> {
        let totals = frontier.failures(config)?;
        let pass = config.number;
        let new = || Box::new(Self { pass, totals: totals.to_vec(), blames: Blames::default() });
        Some(last.filter(|last| last.pass == pass).unwrap_or_else(new))
    }

    pub fn failures(&self) -> Failures<'_> {
        Failures { totals: &self.totals, blames: Some(&self.blames) }
    }

    pub fn report(&mut self, frontier: &mut Frontier, schedules: &Schedules) {
        let passes = frontier.passes(schedules);
        for (item, count) in self.blames.drain() {
            passes.note_blames(&mut frontier.pass, item, count);
        }
    }
}

impl Frontier {
    /// Whether the pass must go from left to right on one thread.
    pub(super) fn is_sequential(&self, schedules: &Schedules) -> bool {
        matches!(self.phase, Phase::Pick { .. }) || self.nodes_to_review(schedules).is_some()
    }

    #[inline]
    fn nodes_to_review(&self, schedules: &Schedules) -> Option<u64> {
        self.passes(schedules).nodes_to_review(self, schedules.plan(self.is_counting()))
    }

    /// Has a slice end at the next solution that is to be kept, and at the strategy's next review.
    #[inline]
    pub(super) fn shorten(&self, slice: &mut Slice<'_>, schedules: &Schedules, ranks: &Ranks) {
        if let Some(nodes) = self.nodes_to_review(schedules) {
            slice.budget = slice.budget.min(nodes);
        }
        if self.is_seeking() {
            slice.solutions = Some(1.into());
        } else if let Phase::Pick { .. } = self.phase {
            slice.solutions = ranks.solutions_to_next_pick(self);
            slice.is_exact = true;
        } else if let Some(missing) = self.solutions_missing() {
            slice.solutions = Some(missing.into());
        }
    }

    /// Takes in a slice that was [shortened](Self::shorten), and ends the pass if that is due.
    #[inline]
    pub(super) fn end_slice(
        &mut self,
        explorer: &mut dyn Explorer,
        (config, slice): (&PassConfig<'_>, Slice<'_>),
        (pause, tally): (Pause, Tally),
        schedules: &Schedules,
        ranks: &Ranks,
    ) {
        let is_under_review = self.nodes_to_review(schedules) == Some(tally.nodes);
        self.record(explorer, (pause, tally), schedules);
        if ranks.are_picked(self) {
            self.finish();
            explorer.abandon();
        }
        if is_under_review && pause == Pause::Found && explorer.is_busy() {
            // The depth that counts is that of the next node to enter, not of the solution.
            let backed_up =
                explorer.step(config, &Slice { budget: 0, target: self.pass.target, ..slice });
            self.record(explorer, backed_up, schedules);
        }
        if is_under_review
            && explorer.is_busy()
            && self.passes(schedules).gives_up(self, &config.schedule.plan, explorer.depth())
        {
            explorer.abandon();
            self.branches.clear();
            self.tally.cut_short = true;
        }
    }

    /// Takes in what an explorer did in one step, and has it drop a branch that no longer matters.
    #[inline(always)]
    pub(super) fn record(
        &mut self,
        explorer: &mut dyn Explorer,
        (pause, mut tally): (Pause, Tally),
        schedules: &Schedules,
    ) {
        let keep = self.keeps(schedules);
        if self.is_seeking() {
            tally.count = Count::default();
        }
        self.absorb(&tally);
        let is_picking = matches!(self.phase, Phase::Pick { .. });
        if pause == Pause::Found && (self.is_seeking() || is_picking) {
            let found = explorer.found(self.pass.number);
            let is_improvement = self.is_seeking() && Some(found.value) > self.best_value();
            // Where each step of a long dive improves on the last, one replay at the end is cheaper
            // than a copy of each state.
            let is_in_dive = found.path.len() > LONG_DIVE
                && self.best.as_ref().is_some_and(|best| found.path.starts_with(&best.path));
            if self.offer(found, keep) {
                explorer.keep_solution(!self.task.is_counting() && !is_in_dive, is_improvement);
            }
        }
        let has_leftmost = self.best.is_some() && keep == Keep::Leftmost;
        let is_past_leftmost = || {
            pause == Pause::Found || explorer.rest().is_some_and(|rest| !self.wants(&rest, keep))
        };
        if self.finished || (has_leftmost && is_past_leftmost()) {
            explorer.abandon();
        }
    }
}
