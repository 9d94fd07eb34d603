//! Exact cover with secondary items and colours, as in Knuth's Algorithm C.
//!
//! Each node picks a primary item that is not covered, and tries each option that could cover it. The
//! state is as large as the problem, so it lives on the undo stack and a move costs what it changes.

mod builder;
mod counted;
mod format;
mod matrix;
mod narrow;
mod rivals;
mod sizes;
mod state;
mod sweep;

use tremaux::{Buffer, Deduced, Key, Listed, Rules, SearchProblem};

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
    fn choose_forced(&self, selection: &mut Selection) -> Deduced {
        let mut deduced = Deduced::Nothing;
        while selection.fewest_up_to_two() <= 1 {
            let only = |item| selection.open_options(self, item).next();
            let Some(option) = selection.tightest_item().and_then(only) else {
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
        .cut("bare", "an item has no option left", |_, selection| selection.fewest_up_to_two() == 0)
        .deduce("forced", "an item's only option is chosen", Self::choose_forced)
        .given_order("first", "the options of the first item that is not covered")
        .order("fewest", "the options of the item that has fewest", |problem, selection, buffer| {
            problem.branch(selection, selection.tightest_item(), buffer)
        })
        .order("sweep", "across a long problem from one end; otherwise `fewest`", |problem, selection, buffer| {
            problem.branch(selection, selection.swept_item(problem).or_else(|| selection.tightest_item()), buffer)
        })
        .policy("dlx", "order=fewest")
        .policy("default", "forced,memo=1000,count:order=sweep,solve:order=fewest/sweep,solve:strategy=restarts/1000");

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
        selection.choose(self, option);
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
