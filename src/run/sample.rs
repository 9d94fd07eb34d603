//! Uniform samples: ranks are drawn below the count, and a last pass stops at the solutions that have
//! them. The memo lets it pass over the subtrees in between.

use std::collections::BTreeSet;

use super::frontier::{Frontier, Phase};
use super::task::Task;
use crate::engine::pass::Found;
use crate::model::count::Count;
use crate::model::dice::{Dice, child_seed};

/// So many ranks are drawn between two looks at the limits.
const DRAWS_AT_ONCE: u64 = 4096;

/// The ranks, from the left, of a sample's picks.
#[derive(Default)]
pub(super) enum Ranks {
    #[default]
    Unknown,
    Drawing {
        dice: Box<Dice>,
        draws_left: u64,
        drawn: BTreeSet<Count>,
    },
    /// In order, and each once.
    Drawn(Vec<Count>),
}

fn dice(seed: u64) -> Dice {
    // No pass has this number, so the draws owe nothing to any shuffle.
    Dice::new(child_seed(seed, u64::MAX - 1))
}

impl Ranks {
    /// Whether the frontier is picking, and they are not all drawn.
    #[inline]
    pub fn are_due(&self, frontier: &Frontier) -> bool {
        matches!(frontier.phase, Phase::Pick { .. }) && !matches!(self, Self::Drawn(_))
    }

    /// Draws some more.
    pub fn draw(&mut self, frontier: &Frontier, seed: u64) {
        let (Task::Sample { size }, Phase::Pick { total }) = (frontier.task, &frontier.phase)
        else {
            return;
        };
        if let Self::Unknown = self {
            *self =
                Self::Drawing { dice: dice(seed).into(), draws_left: size, drawn: BTreeSet::new() };
        }
        if let Self::Drawing { dice, draws_left, drawn } = self {
            let draws = DRAWS_AT_ONCE.min(*draws_left);
            drawn.extend((0..draws).map(|_| total.draw_below(dice)));
            *draws_left -= draws;
            if *draws_left == 0 || *total == drawn.len() as u64 {
                *self = Self::Drawn(std::mem::take(drawn).into_iter().collect());
            }
        }
    }

    fn in_order(&self) -> &[Count] {
        if let Self::Drawn(ranks) = self { ranks } else { &[] }
    }

    /// How many solutions the pass has yet to meet, up to and including the next pick.
    pub fn solutions_to_next_pick(&self, frontier: &Frontier) -> Option<Count> {
        let rank = self.in_order().get(frontier.kept.len())?;
        let mut solutions = rank.saturating_sub(&frontier.tally.count);
        solutions += &1.into();
        Some(solutions)
    }

    #[inline]
    pub fn are_picked(&self, frontier: &Frontier) -> bool {
        matches!(self, Self::Drawn(ranks) if ranks.len() == frontier.kept.len())
    }

    /// A finished sample's picks, as they were drawn. A part of them would not be uniform.
    pub fn picks<'a>(
        &'a self,
        frontier: &'a Frontier,
        seed: u64,
    ) -> Option<impl Iterator<Item = &'a Found>> {
        let (Task::Sample { size }, Phase::Pick { total }) = (frontier.task, &frontier.phase)
        else {
            return None;
        };
        let mut from_left: Vec<_> = frontier.kept.iter().collect();
        from_left.sort_unstable_by_key(|found| &found.path);
        let mut dice = dice(seed);
        let pick = move |_| {
            let place = self.in_order().binary_search(&total.draw_below(&mut dice)).ok()?;
            from_left.get(place).copied()
        };
        frontier.finished.then(|| (0..size).filter_map(pick))
    }
}
