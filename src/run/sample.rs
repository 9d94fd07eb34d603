//! Uniform samples: ranks are drawn below the count, and a last pass stops at the solutions that have
//! them. The memo lets it pass over the subtrees in between.

use super::frontier::Frontier;
use super::task::Task;
use crate::engine::pass::Found;
use crate::model::count::Count;
use crate::model::dice::{Dice, child_seed};

impl Frontier {
    /// The rank, from the left, of each pick in turn. None until the solutions are counted.
    fn drawn_ranks(&self, seed: u64) -> Vec<Count> {
        let (Task::Sample { size }, Some(total)) = (self.task, &self.total) else {
            return Vec::new();
        };
        // No pass has this number, so the draws owe nothing to any shuffle.
        let dice = &mut Dice::new(child_seed(seed, u64::MAX - 1));
        (0..size).map(|_| total.draw_below(dice)).collect()
    }

    /// Those ranks in order, each once.
    pub(super) fn ranks(&self, seed: u64) -> Vec<Count> {
        let mut ranks = self.drawn_ranks(seed);
        ranks.sort_unstable();
        ranks.dedup();
        ranks
    }

    /// The solutions of a task that gives several: the best few, best first, or a finished sample's
    /// picks as they were drawn. A part of those would not be uniform.
    pub(crate) fn solutions(&self, seed: u64) -> Vec<&Found> {
        let mut kept: Vec<_> = self.kept.iter().collect();
        if !matches!(self.task, Task::Sample { .. }) {
            return kept;
        }
        kept.sort_unstable_by_key(|found| &found.path);
        let ranks = self.ranks(seed);
        let pick = |rank| kept.get(ranks.binary_search(&rank).ok()?).copied();
        self.drawn_ranks(seed).into_iter().filter_map(pick).filter(|_| self.finished).collect()
    }
}
