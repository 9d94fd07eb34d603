//! The open options of any problem, with a count for each item that a move keeps up.

use std::borrow::Cow;
use std::iter::once;
use std::sync::Arc;

use tremaux::{Bits, Key, PerNode, Rewind, Undo, UndoArray, UndoLog, reversible};

use super::Cover;
use super::matrix::{Bunch, Options};
use super::rivals::Rivals;
use super::scarce::Scarce;
use super::sizes::{COVERED, Sizes};

/// A state whose key would be longer is not remembered, so that keys cost a node little.
const MAX_KEY_WORDS: usize = 64;
/// The options of an item that has this many are closed once for all of them.
const CROWDED: i32 = 64;

reversible! {
    pub struct Counted {
        // A bit for each claim that a chosen option makes, at the claim's place.
        claimed: UndoArray<u64>,
        last_claimed: u32,
        left: UndoLog<Left>,
        scarce: Scarce,
        // It is up to date in a long problem, until a crowd is closed. In any other, the order in
        // which options are forced decides what is blamed.
        knows_scarce: bool,
        fewest: PerNode<i32>,
        rivals: PerNode<Rivals>,
    }
}

/// The options that clash with no chosen one.
#[derive(Clone)]
struct Left {
    options: Arc<Options>,
    open: Vec<u64>,
    sizes: Sizes,
    /// Options that stay closed after their move is undone, as the next move would close them again.
    still_closed: Option<Box<Crowd>>,
}

/// The open options of one item, as words of a bit set.
#[derive(Clone)]
struct Crowd {
    item: u32,
    words: Vec<(u32, u64)>,
}

/// One record undoes the counting of up to 64 options, where a log of writes would hold hundreds.
enum Edit {
    ClosedCrowd(Box<Crowd>),
    Chose(u32),
    Closed { word: u32, options: u64 },
    Settled,
}

impl Options {
    /// The primary items of each of the `options` in a word of a bit set.
    #[inline(always)]
    fn each(&self, word: u32, options: u64) -> impl Iterator<Item = &[u32]> + Clone {
        Bits(options).map(move |bit| self.primary_items((64 * word + bit) as usize))
    }
}

impl Left {
    /// Closes a crowd with a `change` of -1, or opens it with 1.
    #[cold]
    fn toggle(&mut self, crowd: &Crowd, change: i32) {
        for &(word, options) in &crowd.words {
            self.open[word as usize] ^= options;
            self.sizes.add(self.options.each(word, options), change);
        }
        self.sizes.settle();
    }

    #[inline]
    fn reopen(&mut self) {
        if let Some(crowd) = self.still_closed.take() {
            self.toggle(&crowd, 1);
        }
    }

    /// Closes the options of whichever of these items the node is likely to branch on, if it is crowded.
    #[inline]
    fn close_crowd(&mut self, problem: &Cover, items: &[u32]) -> Option<Box<Crowd>> {
        if let Some(crowd) = self.still_closed.take_if(|crowd| items.contains(&crowd.item)) {
            return Some(crowd);
        }
        self.reopen();
        let size = |item: &u32| self.sizes.get(*item as usize);
        items.iter().all(|item| size(item) >= CROWDED).then_some(())?;
        let item = items.iter().copied().min_by_key(size)?;
        let open = |bunch: &Bunch| (bunch.word, bunch.options & self.open[bunch.word as usize]);
        let crowd =
            Crowd { item, words: problem.bunches(item as usize).iter().map(open).collect() };
        self.toggle(&crowd, -1);
        Some(crowd.into())
    }
}

impl Undo for Left {
    type Edit = Edit;

    #[inline]
    fn undo(&mut self, edit: Edit) {
        match edit {
            Edit::ClosedCrowd(crowd) => self.still_closed = Some(crowd),
            Edit::Chose(option) => {
                self.sizes.take_back(once(self.options.primary_items(option as usize)), COVERED);
                self.sizes.restore();
            }
            Edit::Closed { word, options } => {
                self.open[word as usize] ^= options;
                self.sizes.take_back(self.options.each(word, options), -1);
            }
            Edit::Settled => self.reopen(),
        }
    }
}

impl Counted {
    pub(super) fn new(problem: &Cover) -> Self {
        let mut open = vec![0; problem.option_count().div_ceil(64)];
        let mut sizes = vec![0; problem.primary];
        for (item, size) in sizes.iter_mut().enumerate() {
            for bunch in problem.bunches(item) {
                open[bunch.word as usize] |= bunch.options;
                *size += bunch.options.count_ones() as i32;
            }
        }
        let knows_scarce = problem.sweep.is_some();
        let scarce = Scarce::new(if knows_scarce { &sizes } else { &[] });
        let (options, sizes) = (problem.options.clone(), Sizes::new(sizes));
        Self {
            claimed: vec![0; problem.claimed_items.len().div_ceil(64)].into(),
            last_claimed: 0,
            left: UndoLog::new(Left { options, open, sizes, still_closed: None }),
            scarce,
            knows_scarce,
            fewest: PerNode::default(),
            rivals: PerNode::default(),
        }
    }

    /// The search itself never asks about a node that it has come back to, so a copy will do there.
    #[inline]
    fn left(&self) -> Cow<'_, Left> {
        let mut left = Cow::Borrowed(&*self.left);
        if left.still_closed.is_some() {
            left.to_mut().reopen();
        }
        left
    }

    /// The open options in one word of the bit set.
    #[inline(always)]
    fn open_word(&self, word: u32) -> u64 {
        let in_crowd = |crowd: &Crowd| {
            let at = crowd.words.binary_search_by_key(&word, |&(word, _)| word);
            at.map_or(0, |at| crowd.words[at].1)
        };
        self.left.open[word as usize] | self.left.still_closed.as_deref().map_or(0, in_crowd)
    }

    #[inline]
    pub(super) fn is_open(&self, option: usize) -> bool {
        self.open_word(option as u32 / 64) >> (option % 64) & 1 != 0
    }

    #[inline]
    pub(super) fn is_uncovered(&self, item: usize) -> bool {
        self.left.sizes.get(item) < COVERED
    }

    #[inline]
    pub(super) fn options_left(&self, item: usize) -> Option<usize> {
        Some(self.left().sizes.get(item)).filter(|&size| size < COVERED).map(|size| size as usize)
    }

    #[inline]
    pub(super) fn sizes(&self, problem: &Cover) -> impl Iterator<Item = (usize, usize)> {
        let left = self.left();
        (0..problem.primary).filter_map(move |item| {
            let size = left.sizes.get(item);
            (size < COVERED).then_some((item, size as usize))
        })
    }

    /// The fewest options that an uncovered item has left, or a huge number if all are covered.
    #[inline]
    fn fewest(&self) -> i32 {
        *self.fewest.get(|fewest| *fewest = self.left().sizes.least())
    }

    #[inline]
    pub(super) fn fewest_up_to_two(&self) -> u32 {
        if self.knows_scarce { self.scarce.fewest_up_to_two() } else { self.fewest().min(2) as u32 }
    }

    #[inline]
    pub(super) fn scarce_item(&self) -> Option<usize> {
        if self.knows_scarce { self.scarce.first() } else { self.tightest_item() }
    }

    #[inline]
    pub(super) fn first_item(&self) -> Option<usize> {
        self.left.sizes.first_with(COVERED)
    }

    #[inline]
    pub(super) fn tightest_item(&self) -> Option<usize> {
        self.left().sizes.first_with(self.fewest())
    }

    #[inline]
    pub(super) fn open_options(&self, problem: &Cover, item: usize) -> impl Iterator<Item = u32> {
        problem.bunches(item).iter().flat_map(|bunch| {
            Bits(bunch.options & self.open_word(bunch.word)).map(|bit| 64 * bunch.word + bit)
        })
    }

    /// Chooses an option, and unless it `is_last` closes all that clash with it.
    #[inline]
    pub(super) fn choose(&mut self, problem: &Cover, option: u32, is_last: bool) {
        let covered = problem.primary_items(option as usize);
        let placed =
            if problem.sweep.is_some() { problem.options.claims(option as usize) } else { covered };
        let places = placed.iter().map(|&claim| problem.place(claim));
        self.last_claimed = places.fold(self.last_claimed, u32::max);
        let mut closed_item = None;
        self.left.edit(|left| {
            let crowd = left.close_crowd(problem, if is_last { &[] } else { covered });
            closed_item = crowd.as_ref().map(|crowd| crowd.item);
            crowd.map_or(Edit::Settled, Edit::ClosedCrowd)
        });
        self.left.edit(|left| {
            left.sizes.save();
            left.sizes.add(once(covered), COVERED);
            Edit::Chose(option)
        });
        self.knows_scarce &= closed_item.is_none();
        let rivals = self.rivals.scratch();
        for &claim in problem.options.claims(option as usize) {
            let (place, bit) =
                (problem.place(claim) as usize / 64, 1 << (problem.place(claim) % 64));
            // A colour that was given before has closed its rivals already.
            if !is_last && self.claimed[place] & bit == 0 {
                self.claimed.update(place, |word| word | bit);
                if closed_item != Some(claim) {
                    rivals.gather(problem, claim, &self.left.open);
                }
            }
        }
        for (word, options) in rivals.drain() {
            self.left.edit(|left| {
                left.open[word as usize] ^= options;
                let closed = problem.options.each(word, options);
                if self.knows_scarce {
                    left.sizes.add_and_tell(closed, -1, |item, size| self.scarce.note(item, size));
                } else {
                    left.sizes.add(closed, -1);
                }
                Edit::Closed { word, options }
            });
        }
        self.left.edit(|left| {
            left.sizes.settle();
            Edit::Settled
        });
        self.scarce.pass_covered(|item| self.left.sizes.get(item) >= COVERED);
        self.fewest.changed();
    }

    /// Writes the claims made from `first`, the first uncovered item, to the last that is made. So a
    /// long problem that is covered from one end has short keys. Without a sweep, which has a place
    /// for them, those of secondary items follow whole.
    #[inline]
    pub(super) fn write_key(&self, problem: &Cover, first: usize, key: &mut Key) {
        let first = problem.place(first as u32) as usize;
        let last = first.max(self.last_claimed as usize);
        let has_rest = problem.sweep.is_none() && problem.names.len() > problem.primary;
        let rest = if has_rest { &self.claimed[problem.primary / 64..] } else { &[] };
        if (last - first) / 64 + rest.len() < MAX_KEY_WORDS {
            key.push(self.claimed_from(first) << 32 | first as u64);
            (first + 32..last + 1).step_by(64).for_each(|place| key.push(self.claimed_from(place)));
            key.extend(rest);
        }
    }

    /// The bits of the 64 claims from this place on.
    #[inline(always)]
    fn claimed_from(&self, place: usize) -> u64 {
        let word = |index: usize| u128::from(self.claimed.get(index).copied().unwrap_or(0));
        ((word(place / 64 + 1) << 64 | word(place / 64)) >> (place % 64)) as u64
    }
}
