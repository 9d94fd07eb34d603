//! The board's streets, and one row of marks, as bits.

use smallvec::SmallVec;
use tremaux::{Key, OnDemand, UndoArray, reversible};

use crate::grid;

/// A bit for each cell, in reading order. Up to 64 cells it is one word, and needs no heap.
#[derive(Clone, Debug, Default)]
pub(super) struct Bitboard {
    full_words: SmallVec<[u64; 1]>,
    last_word: u64,
    len: usize,
}

impl Bitboard {
    /// Appends up to 8 bits.
    #[inline]
    pub fn push(&mut self, bits: u8, count: usize) {
        let used = self.len % 64;
        self.last_word |= u64::from(bits) << used;
        self.len += count;
        if used + count >= 64 {
            self.full_words.push(self.last_word);
            self.last_word = u64::from(bits) >> (64 - used);
        }
    }

    /// Appends a bit for each of the `cells`, set for those that are `marked`.
    #[inline]
    pub fn extend(&mut self, cells: &[u8], marked: u8) {
        let (eights, rest) = cells.as_chunks::<8>();
        eights.iter().for_each(|eight| self.push(grid::bits_of(eight, marked), 8));
        self.push(grid::bits_of(rest, marked), rest.len());
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    fn word(&self, index: usize) -> u64 {
        match self.full_words.get(index) {
            Some(&word) => word,
            None if index == self.len / 64 => self.last_word,
            None => 0,
        }
    }

    /// The bits of 64 cells from `first` on. Those past the end are 0.
    #[inline(always)]
    pub fn window(&self, first: usize) -> u64 {
        if self.len < 64 {
            self.last_word.unbounded_shr(first as u32)
        } else {
            self.wide_window(first)
        }
    }

    #[inline]
    fn wide_window(&self, first: usize) -> u64 {
        let pair = u128::from(self.word(first / 64 + 1)) << 64 | u128::from(self.word(first / 64));
        (pair >> (first % 64)) as u64
    }
}

/// The lowest `bits` bits of a word, for 1 or more.
#[inline]
pub(super) fn low_bits(bits: usize) -> u64 {
    u64::MAX >> 64usize.saturating_sub(bits)
}

reversible! {
    /// A bit for each column, or each slot of a plan. Up to 64 it is one word, restored by a copy; any further words
    /// are on the undo stack, so that a move on a wide board costs only what it changes.
    pub(super) struct Line {
        first: u64,
        further: OnDemand<UndoArray<u64>>,
    }
}

impl Line {
    #[inline]
    pub fn new(width: usize) -> Self {
        let mut line = Self { first: 0, further: OnDemand::default() };
        line.widen(width);
        line
    }

    #[inline]
    pub fn widen(&mut self, width: usize) {
        if width > 64 {
            self.further.get_or_build(UndoArray::default).lengthen((width - 1) / 64, 0);
        }
    }

    #[inline]
    fn further(&self) -> &[u64] {
        self.further.get().map_or(&[], |words| words)
    }

    #[inline]
    pub fn bit(&self, index: u32) -> bool {
        self.word(index as usize / 64) >> (index % 64) & 1 == 1
    }

    /// Gives what the bit was.
    #[inline(always)]
    pub fn replace_bit(&mut self, index: u32, bit: bool) -> bool {
        let (word, shift) = (self.word(index as usize / 64), index % 64);
        self.set_word(index as usize / 64, word & !(1 << shift) | u64::from(bit) << shift);
        word >> shift & 1 == 1
    }

    #[inline]
    pub fn word(&self, index: usize) -> u64 {
        index.checked_sub(1).map_or(self.first, |index| self.further()[index])
    }

    #[inline]
    pub fn set_word(&mut self, index: usize, word: u64) {
        match index.checked_sub(1) {
            None => self.first = word,
            Some(index) => _ = self.further.get_or_build(UndoArray::default).set(index, word),
        }
    }

    #[inline]
    pub fn clear(&mut self) {
        (0..=self.further().len()).for_each(|index| self.set_word(index, 0));
    }

    /// Writes the first word, and the place and content of each other word that is not empty.
    #[inline]
    pub fn write(&self, key: &mut Key) {
        key.push(self.first);
        for (place, &word) in (0..).zip(self.further()).filter(|&(_, &word)| word != 0) {
            key.extend(&[place, word]);
        }
    }
}
