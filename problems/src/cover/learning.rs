//! The choices that learn from the failures of earlier restarts.

use tremaux::Context;

use super::odds::Odds;
use super::{Cover, Selection};

/// These choices look at every item at every node, which a larger problem could not afford.
const MOST_ITEMS: usize = 1 << 13;

impl Cover {
    /// Whether learning is worth its cost. The nodes of a small problem are too quick for it, and a long
    /// problem is better swept.
    #[inline]
    fn suits_learning(&self) -> bool {
        self.masks.is_none() && self.sweep.is_none() && self.primary <= MOST_ITEMS
    }

    /// Blames an item that has no option left, and the items of the option that took its last.
    #[inline]
    pub(super) fn blame(&self, selection: &Selection, cx: Context<'_, Self>) {
        if self.suits_learning() {
            selection.tightest_item().into_iter().for_each(|item| cx.blame(item));
            if let Some(&option) = selection.options().last() {
                self.primary_items(option as usize)
                    .iter()
                    .for_each(|&item| cx.blame(item as usize));
            }
        }
    }

    /// The first of the uncovered items with the most failures for each option that they have left.
    pub(super) fn weighted_item(
        &self,
        selection: &Selection,
        cx: Context<'_, Self>,
    ) -> Option<usize> {
        if !self.suits_learning() || cx.pass() == 0 {
            return selection.tightest_item();
        }
        let sizes = selection.sizes(self);
        first_highest(sizes.map(|(item, size)| (item, weight(item, cx) / size as f32)))
    }

    /// The item whose best option is the surest to be right, leaning to those that have failed often.
    /// With it come the odds, unless they would take too long to estimate.
    pub(super) fn surest_item(
        &self,
        selection: &Selection,
        cx: Context<'_, Self>,
    ) -> Option<(usize, Odds)> {
        if !self.suits_learning() || selection.fewest_up_to_two() < 2 || !is_early(selection) {
            return None;
        }
        let odds = Odds::estimate(self, selection, cx.pass())?;
        let merit = |(item, odds): (usize, f32)| (item, odds * weight(item, cx).sqrt().sqrt());
        Some((first_highest(odds.best_of_each_item().map(merit))?, odds))
    }
}

/// Whether three fifths of the items that needed a choice are left. Later choices soon prove right or
/// wrong, so their odds are not worth the time.
#[inline]
fn is_early(selection: &Selection) -> bool {
    5 * selection.uncovered() >= 3 * selection.uncovered_at_first_move()
}

#[inline]
fn weight(item: usize, cx: Context<'_, Cover>) -> f32 {
    1.0 + cx.failures(item) as f32
}

#[inline]
fn first_highest(merits: impl Iterator<Item = (usize, f32)>) -> Option<usize> {
    let highest = merits.reduce(|best, next| if next.1 > best.1 { next } else { best });
    highest.map(|(item, _)| item)
}
