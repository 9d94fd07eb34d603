//! Uniform samples: ranks are drawn below the count, and a last pass stops at the solutions that have
//! them. The memo lets it pass over the subtrees in between.

use super::frontier::{Frontier, Phase};
use super::task::Task;
use crate::engine::pass::Found;
use crate::model::count::Count;
use crate::model::dice::{Dice, child_seed};

/// The ranks, from the left, of a sample's picks: in order, and each once.
#[derive(Default)]
pub(super) struct Ranks(Vec<Count>);

impl Ranks {
    /// Draws them, once the solutions are counted.
    #[inline]
    pub fn draw(&mut self, frontier: &Frontier, seed: u64) {
        if matches!(frontier.phase, Phase::Pick { .. }) && self.0.is_empty() {
            self.0 = frontier.drawn_ranks(seed);
            self.0.sort_unstable();
            self.0.dedup();
        }
    }

    /// How many solutions the pass has yet to meet, up to and including the next pick.
    pub fn solutions_to_next_pick(&self, frontier: &Frontier) -> Option<Count> {
        let mut solutions = self.0.get(frontier.kept.len())?.saturating_sub(&frontier.tally.count);
        solutions += &1.into();
        Some(solutions)
    }

    #[inline]
    pub fn are_picked(&self, frontier: &Frontier) -> bool {
        !self.0.is_empty() && frontier.kept.len() == self.0.len()
    }
}

impl Frontier {
    /// The rank of each pick in turn. None until the solutions are counted.
    fn drawn_ranks(&self, seed: u64) -> Vec<Count> {
        let (Task::Sample { size }, Phase::Pick { total }) = (self.task, &self.phase) else {
            return Vec::new();
        };
        // No pass has this number, so the draws owe nothing to any shuffle.
        let dice = &mut Dice::new(child_seed(seed, u64::MAX - 1));
        (0..size).map(|_| total.draw_below(dice)).collect()
    }

    /// The solutions of a task that gives several: the best few, best first, or a finished sample's
    /// picks as they were drawn. A part of those would not be uniform.
    pub(crate) fn solutions(&self, seed: u64) -> Vec<&Found> {
        let mut kept: Vec<_> = self.kept.iter().collect();
        if !matches!(self.task, Task::Sample { .. }) {
            return kept;
        }
        kept.sort_unstable_by_key(|found| &found.path);
        let mut ranks = Ranks::default();
        ranks.draw(self, seed);
        let pick = |rank| kept.get(ranks.0.binary_search(&rank).ok()?).copied();
        self.drawn_ranks(seed).into_iter().filter_map(pick).filter(|_| self.finished).collect()
    }
}
