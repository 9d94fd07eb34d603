//! Keys in the form that a table takes.

use crate::model::key::Key;

/// A key's length in words, its shape, and whether it has resources that are compared by order.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct KeyForm(pub(super) u32);

impl KeyForm {
    pub(super) const BITS: u32 = 26;
    const LEN_BITS: u32 = 16;
    const ORDERED: u32 = 1 << (Self::BITS - 1);
    const OF_COST: u32 = 1 << (Self::BITS - 2);

    #[inline(always)]
    pub fn len(self) -> usize {
        (self.0 % (1 << Self::LEN_BITS)) as usize
    }

    /// Itself, for a form that is not ordered, so that the compiler knows that too.
    #[inline(always)]
    pub fn unordered(self) -> Self {
        Self(self.0 % Self::ORDERED)
    }

    /// The form under which the memo holds the state's cost, apart from what lies below it.
    pub fn of_cost(self) -> Self {
        Self(self.0 | Self::OF_COST)
    }

    /// Whether its resources were left out of its words. Several records can then have this key.
    #[inline(always)]
    pub fn is_ordered(self) -> bool {
        self.0 & Self::ORDERED != 0
    }
}

/// The most resources that are compared by order.
const MOST_RESOURCES: usize = 255;

impl Key {
    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        self.words.truncate(0);
        self.shape = 0;
        self.wide_indices.clear();
        self.resources.clear();
    }

    /// Whether its words are all of it, so that sealing it leaves its length as the compiler knows it.
    #[inline(always)]
    pub(crate) fn is_plain(&self) -> bool {
        self.wide_indices.is_empty() && self.resources.is_empty()
    }

    /// Ends the key, and gives it with the resources that are to be compared by order. Without `dominance`
    /// they are part of it. `None` if it is empty, or too long for a table.
    #[inline(always)]
    pub(crate) fn seal(&mut self, dominance: bool) -> Option<(Hashed<'_>, &[u64])> {
        if !self.wide_indices.is_empty() {
            self.words.extend(self.wide_indices.iter().copied());
        }
        let mut len = self.words.len();
        let mut form = (self.shape << KeyForm::LEN_BITS) % KeyForm::OF_COST;
        if !self.resources.is_empty() {
            self.words.extend(self.resources.iter().map(|&resource| resource as u64));
            if dominance && self.resources.len() <= MOST_RESOURCES {
                form |= KeyForm::ORDERED;
            } else {
                len += self.resources.len();
            }
        }
        let fits = !self.words.is_empty() && len < 1 << KeyForm::LEN_BITS;
        fits.then(|| Hashed::with_resources(KeyForm(form | len as u32), &self.words))
    }
}

/// A key with its hash.
#[derive(Clone, Copy)]
pub(crate) struct Hashed<'a> {
    pub form: KeyForm,
    pub words: &'a [u64],
    pub hash: u64,
}

impl<'a> Hashed<'a> {
    #[inline(always)]
    pub fn new(form: KeyForm, words: &'a [u64]) -> Self {
        Self { form, words, hash: hash_words(words) }
    }

    /// The key of this form at the start of `words`, and the words that follow it.
    #[inline(always)]
    pub fn with_resources(form: KeyForm, words: &'a [u64]) -> (Self, &'a [u64]) {
        let (words, resources) = words.split_at(form.len());
        (Self::new(form, words), resources)
    }

    /// Which of so many tables is to hold the key with this hash. A table's index uses
    /// other bits.
    #[inline(always)]
    pub fn part_of(hash: u64, parts: usize) -> usize {
        (usize::from((hash >> 32) as u16) * parts) >> u16::BITS
    }
}

#[inline(always)]
fn hash_words(words: &[u64]) -> u64 {
    /// The first 64 bits of the fractions of π and of the golden ratio.
    const SEED: u64 = 0x243f_6a88_85a3_08d3;
    const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
    let mix = |hash: u64, word: &u64| {
        let product = u128::from(hash ^ word) * u128::from(MULTIPLIER);
        (product >> 64) as u64 ^ product as u64
    };
    match words {
        [word] => mix(SEED, word),
        _ => words.iter().fold(SEED, mix),
    }
}
