//! The items of each option, and the options of each item.

use std::sync::Arc;

use super::narrow::Masks;
use super::sweep::Sweep;

/// Choosing options so that each primary item is in exactly one of them, and each secondary item is
/// in at most one or has the same colour in all.
///
/// Items are numbered from 0, primary ones first, and options from 0 in the order added.
///
/// ```
/// use tremaux::Search;
/// use tremaux_problems::cover::Cover;
///
/// let mut builder = Cover::builder(["a", "b"], ["x"])?;
/// for option in ["a x:red", "b x:blue", "b x:red"] {
///     builder.option(option.split(' '))?;
/// }
/// let found = Search::new(&builder.build()).best().unwrap().unwrap();
/// assert_eq!(found.state.options(), [0, 2]);
/// # Ok::<(), tremaux_problems::cover::CoverError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Cover {
    pub(super) names: Vec<Box<str>>,
    pub(super) primary: usize,
    /// The state shares these, to undo its edits.
    pub(super) options: Arc<Options>,
    /// The item of each claim.
    pub(super) claimed_items: Vec<u32>,
    /// The bunches of each item, end to end, and where each item's start.
    pub(super) bunches: Vec<Bunch>,
    pub(super) bunch_starts: Vec<u32>,
    pub(super) masks: Option<Masks>,
    pub(super) sweep: Option<Sweep>,
    /// The options as they were written, end to end.
    pub(super) text: String,
    pub(super) text_starts: Vec<usize>,
}

/// What each option claims. A *claim* is an item without a colour, which has the item's own number,
/// or an item with one colour, which is numbered after all items.
#[derive(Clone, Debug, Default)]
pub(super) struct Options {
    pub claims: Vec<u32>,
    /// Where each option's claims start, where its primary items end, and where its claims end.
    pub spans: Vec<[u32; 3]>,
}

/// The options in one word of a bit set that make the same claim. An item's options as bunches take
/// no more memory than a list, and up to 64 of them are tested at once.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bunch {
    pub word: u32,
    pub claim: u32,
    pub options: u64,
}

impl Options {
    #[inline]
    pub fn primary_items(&self, option: usize) -> &[u32] {
        let [start, end, _] = self.spans[option];
        &self.claims[start as usize..end as usize]
    }

    #[inline]
    pub fn claims(&self, option: usize) -> &[u32] {
        let [start, _, end] = self.spans[option];
        &self.claims[start as usize..end as usize]
    }
}

impl Cover {
    /// The number of primary items.
    #[inline]
    pub fn primary_count(&self) -> usize {
        self.primary
    }

    /// The number of options.
    pub fn option_count(&self) -> usize {
        self.options.spans.len()
    }

    /// The name of an item.
    pub fn name(&self, item: usize) -> &str {
        &self.names[item]
    }

    /// The primary items of an option.
    #[inline]
    pub fn primary_items(&self, option: usize) -> &[u32] {
        self.options.primary_items(option)
    }

    /// An option as it was written, with single spaces.
    pub fn option_text(&self, option: usize) -> &str {
        self.text[self.text_starts[option]..self.text_starts[option + 1]].trim_end()
    }

    /// The number that a claim has in a memo key. They are numbered along any sweep.
    #[inline]
    pub(super) fn place(&self, claim: u32) -> u32 {
        self.sweep.as_ref().map_or(claim, |sweep| sweep.places[claim as usize])
    }

    #[inline]
    pub(super) fn bunches(&self, item: usize) -> &[Bunch] {
        &self.bunches[self.bunch_starts[item] as usize..self.bunch_starts[item + 1] as usize]
    }
}
