//! The open options of a problem with so few claims that each option is one vector of bits.
//!
//! A move there closes a large share of the open options. Copying those that are left, without a
//! branch, is then much quicker than counting down for each that is closed.

use tremaux::Rewind;
use wide::bytemuck::cast;
use wide::u64x2;

use super::Cover;

/// The bits of a vector above these hold the option's number.
const MAX_CLAIMS: usize = 112;
/// Each child of a node reads all its open options, which must not become quadratic.
const MAX_OPTIONS: usize = 1 << 13;

/// What never changes.
#[derive(Clone, Debug)]
pub(super) struct Masks {
    /// For each option, its claims and its number.
    options: Vec<u64x2>,
    /// For each option, the claims that clash with it.
    clashes: Vec<u64x2>,
    primary: u128,
}

impl Masks {
    /// `None` if the problem is too large.
    pub fn new(problem: &Cover) -> Option<Self> {
        let items = &problem.claimed_items;
        if items.len() > MAX_CLAIMS || problem.option_count() > MAX_OPTIONS {
            return None;
        }
        let mut by_item = [0u128; MAX_CLAIMS];
        (0..).zip(items).for_each(|(claim, &item)| by_item[item as usize] |= 1 << claim);
        let clashes_of = |&claim: &u32| {
            let item = items[claim as usize];
            by_item[item as usize] ^ u128::from(claim != item) << claim
        };
        let (options, clashes) = (0..problem.option_count())
            .map(|option| {
                let claims = problem.options.claims(option).iter();
                let made: u128 = claims.clone().map(|claim| 1 << claim).sum();
                (
                    vector(made | (option as u128) << MAX_CLAIMS),
                    vector(claims.map(clashes_of).sum()),
                )
            })
            .unzip();
        Some(Self { options, clashes, primary: (1 << problem.primary) - 1 })
    }
}

#[inline(always)]
fn vector(bits: u128) -> u64x2 {
    cast(bits)
}

#[inline(always)]
fn bits(vector: u64x2) -> u128 {
    cast(vector)
}

#[inline(always)]
fn number(option: u64x2) -> u32 {
    (bits(option) >> MAX_CLAIMS) as u32
}

/// A node's place in the lists, and what is known of its items.
#[derive(Clone, Copy, Default)]
pub struct Level {
    start: usize,
    end: usize,
    claimed: u128,
    uncovered: u128,
    /// The uncovered items with no option, or else those with one.
    scarce: u128,
    is_stuck: bool,
}

pub struct Narrow {
    /// The open options of each node on the path, end to end. It never shrinks.
    lists: Vec<u64x2>,
    level: Level,
}

impl Narrow {
    pub(super) fn new(masks: &Masks) -> Self {
        let lists: Vec<_> = masks
            .options
            .iter()
            .copied()
            .filter(|&option| bits(option) & masks.primary != 0)
            .collect();
        let level = Level { end: lists.len(), uncovered: masks.primary, ..Level::default() };
        let mut root = Self { lists, level };
        root.find_scarce();
        root
    }

    #[inline(always)]
    fn open(&self) -> &[u64x2] {
        &self.lists[self.level.start..self.level.end]
    }

    #[inline]
    pub(super) fn choose(&mut self, masks: &Masks, option: u32) {
        let Level { start, end, .. } = self.level;
        if self.lists.len() < 2 * end - start {
            self.lists.resize(2 * end - start, u64x2::ZERO);
        }
        let (clashes, (older, kept)) =
            (masks.clashes[option as usize], self.lists.split_at_mut(end));
        let mut len = 0;
        for &other in &older[start..] {
            kept[len] = other;
            len += usize::from(bits(other) & bits(clashes) == 0);
        }
        let made = bits(masks.options[option as usize]) & ((1 << MAX_CLAIMS) - 1);
        let Level { claimed, uncovered, .. } = self.level;
        self.level = Level {
            start: end,
            end: end + len,
            claimed: claimed | made,
            uncovered: uncovered & !made,
            ..self.level
        };
        self.find_scarce();
    }

    #[inline(always)]
    fn find_scarce(&mut self) {
        let add = |(once, twice), &option| (once | option, twice | once & option);
        let (once, twice) = self.open().iter().fold((u64x2::ZERO, u64x2::ZERO), add);
        let bare = self.level.uncovered & !bits(once);
        self.level.is_stuck = bare != 0;
        self.level.scarce = if bare != 0 { bare } else { self.level.uncovered & !bits(twice) };
    }

    /// The uncovered items with the fewest options, or none if that takes more than `BITS` bits.
    /// Each bit of all the counts is one vector.
    #[inline]
    fn tightest<const BITS: usize>(&self) -> u128 {
        let (mut counts, mut overflow) = ([u64x2::ZERO; BITS], u64x2::ZERO);
        for &option in self.open() {
            let mut carry = option;
            for bit in &mut counts {
                (*bit, carry) = (*bit ^ carry, *bit & carry);
            }
            overflow |= carry;
        }
        counts.iter().rev().fold(self.level.uncovered & !bits(overflow), |items, &bit| {
            Some(items & !bits(bit)).filter(|&fewer| fewer != 0).unwrap_or(items)
        })
    }

    #[inline]
    pub fn fewest_up_to_two(&self) -> u32 {
        if self.level.scarce == 0 { 2 } else { u32::from(!self.level.is_stuck) }
    }

    #[inline]
    pub fn tightest_item(&self) -> Option<usize> {
        first(self.level.scarce)
            .or_else(|| first(self.tightest::<3>()))
            .or_else(|| first(self.tightest::<14>()))
    }

    #[inline]
    pub fn first_item(&self) -> Option<usize> {
        first(self.level.uncovered)
    }

    #[inline]
    pub fn is_uncovered(&self, item: usize) -> bool {
        self.level.uncovered >> item & 1 != 0
    }

    pub fn is_open(&self, option: usize) -> bool {
        self.open().binary_search_by_key(&(option as u32), |&option| number(option)).is_ok()
    }

    #[inline]
    pub fn open_options(&self, item: usize) -> impl Iterator<Item = u32> {
        let item = 1 << item;
        self.open()
            .iter()
            .filter(move |&&option| bits(option) & item != 0)
            .map(|&option| number(option))
    }

    #[inline]
    pub fn claimed(&self) -> [u64; 2] {
        cast(self.level.claimed)
    }
}

#[inline(always)]
fn first(items: u128) -> Option<usize> {
    (items != 0).then(|| items.trailing_zeros() as usize)
}

impl Rewind for Narrow {
    type Mark = Level;

    #[inline(always)]
    fn mark(&mut self) -> Level {
        self.level
    }

    #[inline(always)]
    fn rewind(&mut self, level: &Level) {
        self.level = *level;
    }

    fn fork(&self) -> Self {
        let lists = self.open().to_vec();
        Self { level: Level { start: 0, end: lists.len(), ..self.level }, lists }
    }
}
