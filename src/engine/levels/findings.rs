//! The solutions that a walk has met.

use super::batch::Child;
use super::level::Nodes;
use super::links::Link;
use super::plan::Aim;
use crate::engine::memo::{Cost, Counts};
use crate::engine::tally::Tally;
use crate::model::count::Count;
use crate::model::problem::NO_VALUE;

#[derive(Default)]
pub(super) struct Findings {
    pub tally: Tally,
    /// The best solution's value, and the way to it.
    pub best: Option<(i64, Link)>,
    /// Whether any rule has been told the target, so that the tree may depend on it.
    pub target_was_read: bool,
}

impl Findings {
    /// Takes a solution that is good enough, and says whether it ends the walk.
    pub fn add(&mut self, aim: Aim, child: Child, parents: &Nodes) -> bool {
        match aim {
            Aim::Count(counts) => {
                let paths = Count::from_words(parents.counts.get(child.parent as usize));
                self.tally.count += &paths;
                if counts == Counts::ByValue {
                    self.tally.add_class(child.value, &paths);
                }
            }
            Aim::Best | Aim::Cheapest(_) if child.value > self.best_value() => {
                self.best = Some((child.value, parents.link_to(child.parent, child.index)));
            }
            _ => {}
        }
        aim == Aim::Cheapest(Cost::Depth)
    }

    #[inline]
    pub fn best_value(&self) -> i64 {
        self.best.map_or(NO_VALUE, |best| best.0)
    }

    /// Adds another thread's.
    pub fn absorb(&mut self, other: &Self) {
        self.tally.absorb(&other.tally);
        if other.best_value() > self.best_value() {
            self.best = other.best;
        }
        self.target_was_read |= other.target_was_read;
    }
}
