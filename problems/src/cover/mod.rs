//! Exact cover with secondary items and colours, as in Knuth's Algorithm C.
//!
//! Each node picks a primary item that is not covered, and tries each option that could cover it. The
//! state is as large as the problem, so it lives on the undo stack and a move costs what it changes.

mod builder;
mod counted;
mod format;
mod learning;
mod matrix;
mod narrow;
mod odds;
mod rivals;
mod scarce;
mod sizes;
mod state;
mod sweep;

use std::cmp::Reverse;

use tremaux::{Buffer, Context, Deduced, Key, Listed, Rules, SearchProblem};

pub use builder::{CoverBuilder, CoverError, MAX_ENTRIES, MAX_ITEMS};
pub use matrix::Cover;
pub use state::Selection;

impl Cover {
    #[inline]
    fn branch(
        &self,
        selection: &Selection,
        item: Option<usize>,
        buffer: Buffer<'_, u32>,
    ) -> Listed {
        match item {
            Some(item) => buffer.fill(selection.open_options(self, item)),
            None => buffer.finish(),
        }
    }

    #[inline]
    fn likeliest_first(
        &self,
        selection: &Selection,
        mut buffer: Buffer<'_, u32>,
        cx: Context<'_, Self>,
    ) -> Listed {
        let Some((item, odds)) = self.surest_item(selection, cx) else {
            let item = selection.swept_item(self).or_else(|| self.weighted_item(selection, cx));
            return self.branch(selection, item, buffer);
        };
        selection.open_options(self, item).for_each(|option| buffer.push(option));
        // Positive floats sort as their bits do.
        buffer.rank_by(|&option| Reverse(odds.of(option).to_bits()));
        buffer.finish()
    }

    #[inline]
    fn has_bare_item(&self, selection: &Selection, cx: Context<'_, Self>) -> bool {
        let is_bare = selection.fewest_up_to_two() == 0;
        if is_bare {
            self.blame(selection, cx);
        }
        is_bare
    }

    #[inline]
    fn choose_forced(&self, selection: &mut Selection, cx: Context<'_, Self>) -> Deduced {
        let mut deduced = Deduced::Nothing;
        while selection.fewest_up_to_two() <= 1 {
            let only = |item| selection.open_options(self, item).next();
            let Some(option) = selection.scarce_item().and_then(only) else {
                self.blame(selection, cx);
                return Deduced::Failed;
            };
            selection.choose(self, option);
            deduced = Deduced::Changed;
        }
        deduced
    }
}

impl SearchProblem for Cover {
    type State = Selection;
    /// An option, from 0.
    type Move = u32;
    type Moves = Listed;

    const RULES: Rules<Self> = Rules::<Self>::new()
        .cut_with("bare", "an item has no option left", Self::has_bare_item)
        .deduce_with("forced", "an item's only option is chosen", Self::choose_forced)
        .given_order("first", "the options of the first item that is not covered")
        .order("fewest", "the options of the item that has fewest", |problem, selection, buffer| {
            problem.branch(selection, selection.tightest_item(), buffer)
        })
        .order("sweep", "across a long problem from one end; otherwise `fewest`", |problem, selection, buffer| {
            problem.branch(selection, selection.swept_item(problem).or_else(|| selection.tightest_item()), buffer)
        })
        .order_with("weighted", "the options of the item that has failed most, for their number", |problem, selection, buffer, cx| {
            problem.branch(selection, problem.weighted_item(selection, cx), buffer)
        })
        .order_with("likely", "the likeliest option first; on a long problem, `sweep`", Self::likeliest_first)
        .policy("dlx", "order=fewest")
        .policy("default", "forced,memo=1000,count:order=sweep,solve:order=weighted/likely,solve:strategy=restarts/100");

    const MAX_DEPTH: usize = MAX_ITEMS;

    fn root(&self) -> Selection {
        Selection::empty(self)
    }

    #[inline]
    fn moves(&self, selection: &Selection, buffer: Buffer<'_, u32>) -> Listed {
        self.branch(selection, selection.first_item(), buffer)
    }

    #[inline]
    fn apply(&self, selection: &mut Selection, option: u32) {
        selection.make_move(self, option);
    }

    #[inline]
    fn goal(&self, selection: &Selection) -> bool {
        selection.uncovered() == 0
    }

    #[inline]
    fn key(&self, selection: &Selection, key: &mut Key) {
        selection.write_key(self, key);
    }
}
